// The CPU's name, from the files of other machines and this machine's lscpu.
#include "tests/support.h"

#include "plugin/record.h"

#include <stdlib.h>

static const char *arm_core(int number, const char *implementer, const char *part) {
    return kf_intern("processor\t: %d\nBogoMIPS\t: 48.00\nFeatures\t: fp asimd\n"
                     "CPU implementer\t: %s\nCPU architecture: 8\nCPU variant\t: 0x0\n"
                     "CPU part\t: %s\nCPU revision\t: 0\n\n",
                     number, implementer, part);
}

static const char *name_of_two_cores(const char *cpuinfo) {
    const char *root = fresh_folder();
    write_file(root, "proc/cpuinfo", cpuinfo);
    write_file(root, "sys/devices/system/cpu/possible", "0-1\n");
    write_file(root, "sys/devices/system/cpu/present", "0-1\n");
    write_file(root, "sys/devices/system/cpu/online", "0-1\n");
    return kf_cpu_name(root);
}

static const char *name_of_arm(const char *implementer, const char *first, const char *second) {
    return name_of_two_cores(
        kf_intern("%s%s", arm_core(0, implementer, first), arm_core(1, implementer, second)));
}

TEST(x86_has_its_family_and_model) {
    assert_string_equal(name_of_two_cores("processor\t: 0\ncpu family\t: 26\nmodel\t\t: 2\n"
                                          "model name\t: AMD EPYC\n"),
                        "AMD EPYC (family 26, model 2)");
}

TEST(an_arm_core_has_its_name) {
    assert_string_equal(name_of_arm("0x41", "0xd0c", "0xd0c"),
                        "ARM Neoverse-N1"); // Graviton 2
    assert_string_equal(name_of_arm("0x41", "0xd05", "0xfff"), "ARM Cortex-A55 + unknown");
}

TEST(a_core_with_no_name_has_its_maker_and_numbers) {
    assert_string_equal(name_of_arm("0x61", "0x000", "0x000"), // Docker on a Mac
                        "Apple (implementer 0x61, part 0x000)");
}

TEST(without_lscpu_the_numbers_remain) {
    setenv("PATH", "/no/such", 1);
    assert_has(name_of_arm("0x41", "0xd40", "0xd40"), "64 (implementer 0x41, part 0xd40)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x86_has_its_family_and_model),
        cmocka_unit_test(an_arm_core_has_its_name),
        cmocka_unit_test(a_core_with_no_name_has_its_maker_and_numbers),
        cmocka_unit_test(without_lscpu_the_numbers_remain), // last, since it changes PATH
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
