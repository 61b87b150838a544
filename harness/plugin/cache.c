// Under the cache folder:
//
//   plugins/NAME.DIGEST.ENDING   what a step made, by the digest of its contents
//   copies/DIGEST/PATH           files that were compiled already
//   stamps/KEY                   a line with the name of a step's file, and then its messages
#include "plugin/cache.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "plugin/places.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { DAYS_KEPT_UNUSED = 7, DIGITS_IN_A_NAME = 16 };

static kf_text own_stamps; // a folder for those of this command, by their command lines alone

static kf_text in_cache(const char *part, const char *name) {
    return kf_format("%s/%s/%s", kf_cache_folder(), part, name);
}

bool kf_is_cached(const char *path) {
    return kf_starts_with(path, in_cache("plugins", "").text) ||
           kf_starts_with(path, in_cache("copies", "").text);
}

static void add_text(GChecksum *digest, const char *text) {
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_file(GChecksum *digest, const char *path) {
    size_t length = 0;
    g_autofree char *bytes = kf_read_file(path, &length);
    g_checksum_update(digest, (const guchar *)&length, sizeof length);
    g_checksum_update(digest, (const guchar *)bytes, (gssize)length);
}

static void add_cpu(GChecksum *digest) {
    g_autofree char *cpuinfo = kf_read_file("/proc/cpuinfo", NULL);
    const char *features = cpuinfo ? strstr(cpuinfo, "\nflags") : NULL;
    if (features) {
        g_checksum_update(digest, (const guchar *)features, (gssize)strcspn(features + 1, "\n"));
    }
}

char *kf_digest_of_files(const kf_argv *paths) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (int i = 0; i < paths->count; i++) {
        add_text(digest, paths->words[i]);
        add_file(digest, paths->words[i]);
    }
    return g_strdup(g_checksum_get_string(digest));
}

// Runs the step's command with more arguments. `said` gets what it printed, to be freed.
static bool run_with(const kf_step *step, const char *flag, const char *operand, char **said) {
    g_auto(kf_argv) argv = {0};
    kf_argv_add(&argv, step->compiler->path);
    kf_argv_extend(&argv, &step->arguments);
    kf_argv_add(&argv, flag);
    if (operand) {
        kf_argv_add(&argv, operand);
    }
    return kf_run_capturing(argv.words, said) == 0;
}

// The command line, and all that changes what it means: the compiler, its environment and the CPU.
static GChecksum *digest_of_command(const kf_step *step) {
    static const char *const variables[] = {
        "CPATH",         "C_INCLUDE_PATH",  "CPLUS_INCLUDE_PATH",   "LIBRARY_PATH",
        "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "LD_RUN_PATH"};
    const kf_compiler *compiler = step->compiler;
    struct stat program = {0};
    stat(compiler->path, &program);
    const int64_t status[] = {program.st_size, program.st_mtim.tv_sec, program.st_mtim.tv_nsec};
    GChecksum *digest = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(digest, (const guchar *)status, sizeof status);
    add_text(digest, compiler->path);
    add_text(digest, compiler->version);
    add_text(digest, compiler->report);
    add_text(digest, step->name);
    for (int i = 0; i < step->arguments.count; i++) {
        add_text(digest, step->arguments.words[i]);
        if (g_str_has_suffix(step->arguments.words[i], "=native")) {
            add_cpu(digest);
        }
    }
    for (int i = 0; i < KF_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        add_text(digest, value ? value : "");
    }
    return digest;
}

// All that a step reads.
typedef struct {
    GChecksum *digest;
    kf_argv files;
} reading;

// An argument may be a file, or name one, as -fprofile-use=FILE does. False if it names a folder,
// or leaves the compiler to look for a profile: then what is read cannot be known.
static bool read_argument(reading *r, const char *argument) {
    const char *equals = *argument == '-' ? strchr(argument, '=') : NULL;
    const char *path = equals ? equals + 1 : argument;
    if (kf_is_file(path)) {
        add_file(r->digest, path);
        kf_argv_add(&r->files, path);
        return true;
    }
    bool looks = (equals && kf_exists(path)) || g_str_has_suffix(argument, "-use") ||
                 g_str_equal(argument, "-fauto-profile") ||
                 g_str_equal(argument, "-fbranch-probabilities");
    return !(looks && g_str_has_prefix(argument, "-f"));
}

// The preprocessor marks the start of each header with a line: # 1 "PATH". False if the source has
// the assembler read files of its own.
static bool read_preprocessed_source(reading *r, const kf_step *step) {
    static const char mark[] = "\n# 1 \"";
    g_autofree char *source = NULL;
    bool ran = run_with(step, "-E", NULL, &source);
    add_text(r->digest, source);
    for (const char *at = strstr(source, mark); at; at = strstr(at, mark)) {
        at += strlen(mark);
        g_autofree char *escaped = g_strndup(at, strcspn(at, "\"\n"));
        g_autofree char *path = g_strcompress(escaped);
        kf_argv_add(&r->files, path);
    }
    return ran && !strstr(source, ".incbin") && !strstr(source, ".include");
}

// False if the step may not be cached.
static bool read_input(reading *r, const kf_step *step) {
    bool is_known = !step->always;
    for (int i = 0; is_known && i < step->arguments.count; i++) {
        is_known = read_argument(r, step->arguments.words[i]);
    }
    return is_known && (!step->compiles || read_preprocessed_source(r, step));
}

// Those in the cache are named by their contents, and so cannot have changed.
static bool any_saved_since(const kf_argv *files, struct timespec time) {
    for (int i = 0; i < files->count; i++) {
        struct stat file;
        if (kf_is_cached(files->words[i]) || stat(files->words[i], &file) != 0 ||
            !S_ISREG(file.st_mode)) {
            continue;
        }
        if (file.st_ctim.tv_sec > time.tv_sec ||
            (file.st_ctim.tv_sec == time.tv_sec && file.st_ctim.tv_nsec >= time.tv_nsec)) {
            return true;
        }
    }
    return false;
}

static kf_word digest_of_contents(const char *path) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    add_file(digest, path);
    kf_word word;
    g_strlcpy(word.text, g_checksum_get_string(digest), DIGITS_IN_A_NAME + 1);
    return word;
}

static bool is_intact(const char *made) {
    return strstr(kf_base_name(made), digest_of_contents(made).text);
}

// So that it is not pruned.
static void mark_as_used(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

static _Noreturn void die_writing(const char *path) {
    int error = errno;
    kf_die_if_cache_is_full();
    kf_die("cannot write %s: %s", path, strerror(error));
}

static bool read_stamp(const char *stamp, kf_text *made, char **messages) {
    g_autofree char *text = kf_read_file(stamp, NULL);
    char *rest = text;
    const char *name = strsep(&rest, "\n");
    if (!rest || strlen(name) > NAME_MAX) {
        return false;
    }
    *made = in_cache("plugins", name);
    if (!is_intact(made->text)) {
        return false;
    }
    mark_as_used(made->text);
    mark_as_used(stamp);
    if (messages) {
        *messages = g_strdup(rest);
    }
    return true;
}

static void write_stamp(const char *stamp, const char *made, const char *messages) {
    g_autofree char *text = g_strconcat(kf_base_name(made), "\n", messages, NULL);
    if (!kf_old_write_file(stamp, text, strlen(text))) {
        die_writing(stamp);
    }
}

bool kf_recall(const char *key, kf_text *made) {
    return read_stamp(in_cache("stamps", key).text, made, NULL);
}

void kf_remember(const char *key, const char *made) {
    write_stamp(in_cache("stamps", key).text, made, "");
}

static bool make(const kf_step *step, kf_text *made, char **messages) {
    kf_text fresh = kf_format("%s/fresh-%d", own_stamps.text, (int)getpid());
    if (!run_with(step, "-o", fresh.text, messages) || !kf_exists(fresh.text)) {
        kf_die_if_cache_is_full();
        return false;
    }
    int stem = (int)strcspn(step->name, ".");
    kf_text name = kf_format("%.*s.%s%s", stem, step->name, digest_of_contents(fresh.text).text,
                             step->name + stem);
    *made = in_cache("plugins", name.text);
    kf_make_folder(kf_folder_of(made->text).text);
    if (!is_intact(made->text) && rename(fresh.text, made->text) != 0) {
        die_writing(made->text);
    }
    mark_as_used(made->text);
    unlink(fresh.text);
    return true;
}

// If a file is saved during the step, the key may not be that of what the compiler read.
static bool recall_or_make(const kf_step *step, kf_text *made, char **messages) {
    struct timespec began;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that dates files
    g_autoptr(GChecksum) digest = digest_of_command(step);
    reading input = {digest, {0}};
    bool is_known = read_input(&input, step);
    g_auto(kf_argv) files = input.files;
    kf_text stamp = in_cache("stamps", g_checksum_get_string(digest));
    if (is_known && read_stamp(stamp.text, made, messages)) {
        return true;
    }
    bool ran = make(step, made, messages);
    if (ran && is_known && !any_saved_since(&files, began)) {
        write_stamp(stamp.text, made->text, *messages);
    }
    return ran;
}

void kf_begin_steps(void) {
    own_stamps = kf_format("%s", kf_scratch_folder());
}

// Builds share callees, so one waits for the other instead of doing its work again.
bool kf_run_cached(kf_step step, kf_text *made, char **messages) {
    g_autoptr(GChecksum) command = digest_of_command(&step);
    kf_text stamp = kf_format("%s/%s", own_stamps.text, g_checksum_get_string(command));
    int lock = open(kf_format("%s.lock", stamp.text).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    flock(lock, LOCK_EX);
    bool ran = read_stamp(stamp.text, made, messages) || recall_or_make(&step, made, messages);
    if (ran) {
        write_stamp(stamp.text, made->text, *messages);
    }
    if (lock >= 0) {
        close(lock);
    }
    kf_argv_free(&step.arguments);
    return ran;
}

bool kf_same_bytes(const char *one, const char *other) {
    size_t lengths[2] = {0};
    g_autofree char *first = kf_read_file(one, &lengths[0]);
    g_autofree char *second = kf_read_file(other, &lengths[1]);
    return first && second && lengths[0] == lengths[1] && memcmp(first, second, lengths[0]) == 0;
}

kf_text kf_cache_files(const kf_argv *paths) {
    g_autofree char *digest = kf_digest_of_files(paths);
    kf_text folder = in_cache("copies", digest);
    for (int i = 0; i < paths->count; i++) {
        const char *path = paths->words[i];
        kf_text copy = kf_format("%s%s", folder.text, path);
        if (kf_same_bytes(copy.text, path)) {
            continue;
        }
        size_t length = 0;
        g_autofree char *bytes = kf_read_file(path, &length);
        if (!bytes) {
            kf_die("cannot read %s: %s", path, strerror(errno));
        }
        if (!kf_old_write_file(copy.text, bytes, length)) {
            die_writing(copy.text);
        }
    }
    mark_as_used(folder.text);
    return kf_format("%s%s", folder.text, paths->words[0]);
}

void kf_die_if_cache_is_full(void) {
    if (kf_disk_is_full(kf_cache_folder())) {
        kf_die("the disk that holds keyfit's cache, %s, is full", kf_cache_folder());
    }
}

void kf_prune_cache(void) {
    static const char *const parts[] = {"plugins", "copies", "stamps", "revisions"};
    for (int i = 0; i < KF_COUNT(parts); i++) {
        g_autoptr(GDir) folder = g_dir_open(in_cache(parts[i], "").text, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));) {
            kf_text path = in_cache(parts[i], name);
            struct stat file;
            if (lstat(path.text, &file) == 0 &&
                file.st_mtime < time(NULL) - DAYS_KEPT_UNUSED * 86400L) {
                kf_remove_tree(path.text);
            }
        }
    }
}
