// Under the cache folder:
//
//   plugins/NAME.HASH.ENDING   what a step made, by the hash of its contents
//   stamps/HASH                by the hash of a step's command line. It holds, parted by NULs: the
//                              digests of its inputs' status and contents, the step's messages, its
//                              file, and the paths of its inputs
#include "plugin/cache.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/inputs.h"
#include "plugin/places.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { DAYS_KEPT_UNUSED = 7 };

// A step's record is a list: its messages, the file that it made, and then its inputs.
enum { MESSAGES = 0, MADE = 1, FIRST_INPUT = 2 };

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
    return XXH3_64bits_withSeed(bytes, length, hash);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

// A missing file has a hash too, so that a stamp can depend on its absence.
static uint64_t hash_file(uint64_t hash, const char *path) {
    size_t length = 0;
    char *bytes = kf_is_file(path) ? kf_read_file(path, &length) : NULL;
    hash = bytes ? hash_bytes(hash, bytes, length) : hash_text(~hash, "missing");
    free(bytes);
    return hash;
}

// The kernel moves a file's ctime at every write, so the same status means the same contents.
static uint64_t hash_status(uint64_t hash, const char *path) {
    struct stat file = {0};
    stat(path, &file);
    const int64_t status[] = {(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                              file.st_ctim.tv_nsec};
    return hash_bytes(hash, status, sizeof status);
}

static uint64_t hash_cpu(uint64_t hash) {
    char *cpuinfo = kf_read_file("/proc/cpuinfo", NULL);
    const char *features = cpuinfo ? strstr(cpuinfo, "\nflags") : NULL;
    if (features) {
        hash = hash_bytes(hash, features, strcspn(features + 1, "\n"));
    }
    free(cpuinfo);
    return hash;
}

// The command line, and all that changes what it means: the program, its environment and the CPU.
static kf_text stamp_of(const kf_step *step) {
    static const char *const variables[] = {
        "CPATH",         "C_INCLUDE_PATH",  "CPLUS_INCLUDE_PATH",   "LIBRARY_PATH",
        "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "LD_RUN_PATH"};
    struct stat program = {0};
    stat(step->command.words[0], &program);
    const int64_t version[] = {program.st_size, program.st_mtim.tv_sec, program.st_mtim.tv_nsec};
    uint64_t hash = hash_text(hash_bytes(0, version, sizeof version), step->name);
    for (int i = 0; i < step->command.count; i++) {
        hash = hash_text(hash, step->command.words[i]);
        if (kf_ends_with(step->command.words[i], "=native")) {
            hash = hash_cpu(hash);
        }
    }
    for (int i = 0; i < KF_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        hash = hash_text(hash, value ? value : "");
    }
    return kf_format("%s/stamps/%016" PRIx64, kf_cache_folder(), hash);
}

static kf_word digest(const kf_argv *record, uint64_t (*hash_input)(uint64_t, const char *)) {
    uint64_t hash = hash_file(0, record->words[MADE]);
    for (int i = 0; i < record->count; i++) {
        hash = hash_text(hash, record->words[i]);
        if (i >= FIRST_INPUT) {
            hash = hash_input(hash, record->words[i]);
        }
    }
    kf_word word;
    snprintf(word.text, sizeof word.text, "%016" PRIx64, hash);
    return word;
}

// Empty unless the stamp and every file in it are as they were. The inputs' status is quick to
// check; their contents are read only if that has changed.
static kf_argv read_stamp(const char *stamp) {
    kf_argv record = {0};
    size_t length = 0;
    char *digests = kf_read_file(stamp, &length);
    if (!digests) {
        return record;
    }
    for (size_t at = strlen(digests) + 1; at < length; at += strlen(digests + at) + 1) {
        kf_argv_add(&record, digests + at);
    }
    bool holds =
        record.count > MADE && (kf_starts_with(digests, digest(&record, hash_status).text) ||
                                kf_ends_with(digests, digest(&record, hash_file).text));
    if (!holds) {
        kf_argv_free(&record);
    }
    free(digests);
    return record;
}

static bool has_changed_since(const char *path, struct timespec time) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return false;
    }
    if (file.st_ctim.tv_sec != time.tv_sec) {
        return file.st_ctim.tv_sec > time.tv_sec;
    }
    return file.st_ctim.tv_nsec >= time.tv_nsec;
}

// None is written if an input has changed since the step `began`, for it may have seen the old one.
static void write_stamp(const char *stamp, const kf_argv *record, struct timespec began) {
    kf_text digests =
        kf_format("%s %s", digest(record, hash_status).text, digest(record, hash_file).text);
    for (int i = FIRST_INPUT; i < record->count; i++) {
        if (has_changed_since(record->words[i], began)) {
            return;
        }
    }
    kf_draft draft = kf_draft_open(stamp);
    fprintf(draft.stream, "%s%c", digests.text, '\0');
    for (int i = 0; i < record->count; i++) {
        fprintf(draft.stream, "%s%c", record->words[i], '\0');
    }
    kf_draft_commit(&draft);
}

void kf_die_if_cache_is_full(void) {
    if (kf_disk_is_full(kf_cache_folder())) {
        kf_die("the disk that holds keyfit's cache, %s, is full", kf_cache_folder());
    }
}

static kf_text keep(const char *fresh, const char *name) {
    int stem = (int)strcspn(name, ".");
    kf_text path = kf_format("%s/plugins/%.*s.%016" PRIx64 "%s", kf_cache_folder(), stem, name,
                             hash_file(0, fresh), name + stem);
    kf_make_folder(kf_folder_of(path.text).text);
    if (rename(fresh, path.text) != 0) {
        kf_die("cannot write %s: %s", path.text, strerror(errno));
    }
    return path;
}

kf_text kf_cache_copy(const char *path, const char *name, size_t padding) {
    size_t length = 0;
    char *bytes = kf_read_file(path, &length);
    if (!bytes) {
        kf_die("cannot read %s: %s", path, strerror(errno));
    }
    bytes = kf_reallocate(bytes, length + padding + 1, 1);
    memset(bytes + length, 0, padding);
    kf_text fresh = kf_format("%s/stamps/copy-%d", kf_cache_folder(), (int)getpid());
    if (!kf_write_file(fresh.text, bytes, length + padding)) {
        kf_die("cannot write %s: %s", fresh.text, strerror(errno));
    }
    free(bytes);
    return keep(fresh.text, name);
}

static void prune(const char *part) {
    kf_text folder = kf_format("%s/%s", kf_cache_folder(), part);
    DIR *entries = opendir(folder.text);
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        kf_text path = kf_format("%s/%s", folder.text, entry->d_name);
        struct stat file;
        if (entry->d_name[strspn(entry->d_name, ".")] && lstat(path.text, &file) == 0 &&
            file.st_mtime < time(NULL) - DAYS_KEPT_UNUSED * 86400L) {
            kf_remove_tree(path.text);
        }
    }
    if (entries) {
        closedir(entries);
    }
}

void kf_prune_cache(void) {
    prune("plugins");
    prune("stamps");
    prune("revisions");
}

// A flag may name a file, as -fprofile-use=FILE does. If it names a folder, or leaves the compiler
// to look for a profile, what is read cannot be known.
static void note_input_of_flag(kf_step *step, const char *flag, kf_argv *inputs) {
    const char *equals = strchr(flag, '=');
    if (equals && kf_is_file(equals + 1)) {
        kf_argv_add(inputs, equals + 1);
    } else if (kf_starts_with(flag, "-f") &&
               ((equals && kf_exists(equals + 1)) || kf_ends_with(flag, "-use") ||
                strcmp(flag, "-fauto-profile") == 0 ||
                strcmp(flag, "-fbranch-probabilities") == 0)) {
        step->always = true;
    }
}

// Returns the record of the run, which lacks its file if it failed.
static kf_argv run_step(kf_step *step, const char *stamp) {
    kf_text fresh = kf_format("%s-%d", stamp, (int)getpid());
    kf_text rule = kf_format("%s.d", fresh.text);
    kf_argv inputs = {0};
    for (int i = 1; i < step->command.count; i++) {
        note_input_of_flag(step, step->command.words[i], &inputs);
    }
    if (step->searched) {
        kf_argv_split(&step->command, "-MD -MT object -MF");
        kf_argv_add(&step->command, rule.text);
    }
    kf_argv_add(&step->command, "-o");
    kf_argv_add(&step->command, fresh.text);
    struct timespec began;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that dates files
    char *messages = NULL;
    bool ran = kf_run_capturing(&step->command, &messages) == 0 && kf_exists(fresh.text);
    kf_argv record = {0};
    kf_argv_add(&record, messages);
    if (ran) {
        bool known = !step->searched || kf_add_inputs(&inputs, rule.text, step->searched);
        kf_argv_add(&record, keep(fresh.text, step->name).text);
        kf_argv_extend(&record, &inputs);
        if (known && !step->always) {
            write_stamp(stamp, &record, began);
        }
    } else {
        kf_die_if_cache_is_full();
    }
    unlink(fresh.text);
    unlink(rule.text);
    kf_argv_free(&inputs);
    free(messages);
    return record;
}

bool kf_run_cached(kf_step step, kf_text *made, char **messages) {
    kf_text stamp = stamp_of(&step);
    kf_make_folder(kf_folder_of(stamp.text).text);
    // Builds share callees, so one waits for the other instead of doing its work again.
    int turn = open(kf_format("%s.lock", stamp.text).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    flock(turn, LOCK_EX);
    kf_argv record = read_stamp(stamp.text);
    if (!record.count) {
        record = run_step(&step, stamp.text);
    }
    bool ran = record.count > MADE;
    *messages = strdup(record.words[MESSAGES]);
    if (ran) {
        *made = kf_format("%s", record.words[MADE]);
        utimensat(AT_FDCWD, made->text, NULL, 0); // in use, so not to be pruned
        utimensat(AT_FDCWD, stamp.text, NULL, 0);
    }
    if (turn >= 0) {
        close(turn);
    }
    kf_argv_free(&record);
    kf_argv_free(&step.command);
    return ran;
}
