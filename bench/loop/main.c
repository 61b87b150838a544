// keyfit-loop PLUGIN ENTRY FILE CALLS SECONDS: the program that hyperfine times. It reads a file of
// packed puzzles, and calls the build on each, going round until it has made CALLS calls. It reads
// no clock, and is ended if it takes SECONDS.
#include "base/console.h"
#include "plugin/load.h"
#include "puzzle/packed.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

// A few are unpacked at once, so that a call does not wait for the stores before it.
enum { AT_ONCE = 16 };

static bool is_loaded;

static void see_whether_loaded(int argc, char **argv, char **environment) {
    (void)argc, (void)argv;
    is_loaded = kf_forget_preloads(environment);
}
KF_BEFORE_LOADING(see_whether_loaded);

static long count_opened(kf_check_fn *check, const kf_packed *file, long length, long calls) {
    static _Alignas(64) kf_puzzle puzzles[AT_ONCE];
    long opened = 0;
    for (long next = 0; calls > 0; calls -= AT_ONCE) {
        int count = calls < AT_ONCE ? (int)calls : AT_ONCE;
        for (int i = 0; i < count; i++) {
            kf_unpack(&file[next], &puzzles[i].key, &puzzles[i].lock);
            next = next + 1 < length ? next + 1 : 0;
        }
        for (int i = 0; i < count; i++) {
            opened += check(&puzzles[i].key, &puzzles[i].lock);
        }
    }
    return opened;
}

int main(int argc, char **argv) {
    if (argc != 6) {
        kf_die("this program is one of keyfit's workers: run keyfit instead");
    }
    if (!is_loaded) { // hyperfine cannot set LD_PRELOAD for its commands alone
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm((unsigned)strtoul(argv[5], NULL, 10));
        kf_preload(argv[1]);
        execv(argv[0], argv);
        kf_die("cannot start %s again", argv[0]);
    }

    kf_check_fn *check = kf_open_plugin(argv[1], argv[2]);
    if (!check) {
        kf_die("cannot be loaded: %s", dlerror());
    }
    struct stat status;
    int input = open(argv[3], O_RDONLY | O_CLOEXEC);
    const kf_packed *file =
        input >= 0 && fstat(input, &status) == 0
            ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, input, 0)
            : MAP_FAILED;
    if (file == MAP_FAILED) {
        kf_die("cannot read %s", argv[3]);
    }
    long length = status.st_size / (long)sizeof *file;
    printf("%ld open\n", count_opened(check, file, length, strtol(argv[4], NULL, 10)));
    return KF_EXIT_OK;
}
