#include "plugin/cpu_name.h"

#include "base/files.h"
#include "base/spawn.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

// Of the first line "NAME: VALUE" whose start matches.
static kf_text field_of(const char *lines, const char *start) {
    const char *line = lines ? strstr(lines, start) : NULL;
    const char *value = line ? strchr(line, ':') : NULL;
    value = value ? value + 1 + strspn(value + 1, " ") : "";
    return kf_format("%.*s", (int)strcspn(value, "\n"), value);
}

static kf_text architecture(void) {
    struct utsname system;
    return kf_format("%s", uname(&system) == 0 ? system.machine : "unknown");
}

// To be freed. If lscpu is missing or fails, this holds only a complaint.
static char *output_of_lscpu(const char *root) {
    kf_argv argv = {0};
    kf_argv_split(&argv, "env LC_ALL=C lscpu --sysroot");
    kf_argv_add(&argv, root);
    char *output = NULL;
    kf_run_capturing(argv.words, &output);
    kf_argv_free(&argv);
    return output;
}

// Linux gives only numbers for an Arm core, and lscpu knows their names. It lists each kind of
// core, with "-" for one that it does not know, as in a virtual machine on Apple silicon.
static kf_text arm_name(const char *root, const char *cpuinfo) {
    static const char model_line[] = "\nModel name:";
    char *listing = output_of_lscpu(root);
    kf_text name = field_of(listing, "\nVendor ID:");
    if (!name.text[0] || kf_starts_with(name.text, "0x")) {
        name = architecture();
    }
    kf_text models = {0};
    bool knows_any = false;
    for (const char *at = strstr(listing, model_line); at; at = strstr(at + 1, model_line)) {
        kf_text model = field_of(at, model_line);
        bool known = strcmp(model.text, "-") != 0;
        kf_append(&models, "%s%s", models.text[0] ? " + " : "", known ? model.text : "unknown");
        knows_any |= known;
    }
    if (knows_any) {
        kf_append(&name, " %s", models.text);
    } else {
        kf_append(&name, " (implementer %s, part %s)", field_of(cpuinfo, "\nCPU implementer").text,
                  field_of(cpuinfo, "\nCPU part").text);
    }
    free(listing);
    return name;
}

const char *kf_cpu_name(const char *root) {
    char *cpuinfo = kf_read_file(kf_format("%s/proc/cpuinfo", root).text, NULL);
    kf_text name = field_of(cpuinfo, "\nmodel name");
    if (field_of(cpuinfo, "\nCPU implementer").text[0]) {
        name = arm_name(root, cpuinfo);
    } else if (name.text[0]) {
        // A virtual machine may give a vague name, so the family and model go beside it.
        kf_append(&name, " (family %s, model %s)", field_of(cpuinfo, "\ncpu family").text,
                  field_of(cpuinfo, "\nmodel\t").text);
    } else {
        name = architecture();
    }
    free(cpuinfo);
    return g_intern_string(name.text);
}
