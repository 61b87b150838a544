// A step's key is the digest of all that it reads: its command, the files that this names, and for
// a source, what the preprocessor makes of it. So the compiler itself says which headers count.
#include "plugin/step.h"

#include "base/files.h"
#include "plugin/places.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *own_stamps; // a folder for those of this command, by their command lines alone

// Runs the step's command with more arguments. `said` gets what it printed, to be freed.
static bool run_with(const kf_step *step, GStrv more, char **said) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, step->compiler->path);
    g_strv_builder_addv(command, (const char **)step->arguments);
    g_strv_builder_addv(command, (const char **)more);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    return kf_run_capturing(argv, said) == 0;
}

// An argument may be a file, or name one, as -fprofile-use=FILE does. False if it names a folder,
// or leaves the compiler to look for a profile: then what is read cannot be known.
static bool read_argument(const char *argument, GChecksum *key, GPtrArray *files) {
    const char *equals = *argument == '-' ? strchr(argument, '=') : NULL;
    const char *path = equals ? equals + 1 : argument;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        kf_key_file(key, path);
        g_ptr_array_add(files, g_strdup(path));
        return true;
    }
    bool looks = (equals && g_file_test(path, G_FILE_TEST_EXISTS)) ||
                 g_str_has_suffix(argument, "-use") || g_str_equal(argument, "-fauto-profile") ||
                 g_str_equal(argument, "-fbranch-probabilities");
    return !(looks && g_str_has_prefix(argument, "-f"));
}

// The preprocessor marks the start of each header with a line: # 1 "PATH". False if the source has
// the assembler read files of its own.
static bool read_preprocessed_source(const kf_step *step, GChecksum *key, GPtrArray *files) {
    static const char mark[] = "\n# 1 \"";
    g_autofree char *source = NULL;
    bool ran = run_with(step, KF_WORDS("-E"), &source);
    kf_key_text(key, source);
    for (const char *at = strstr(source, mark); at; at = strstr(at, mark)) {
        at += strlen(mark);
        g_autofree char *escaped = g_strndup(at, strcspn(at, "\"\n"));
        g_ptr_array_add(files, g_strcompress(escaped));
    }
    return ran && !strstr(source, ".incbin") && !strstr(source, ".include");
}

// Adds all that the step reads to the key, and the paths to `files`. False if it may not be cached.
static bool read_inputs(const kf_step *step, GChecksum *key, GPtrArray *files) {
    bool is_known = !step->always;
    for (char **argument = step->arguments; is_known && *argument; argument++) {
        is_known = read_argument(*argument, key, files);
    }
    bool needs_headers = step->has_headers && !kf_has_digest_of_headers();
    return is_known && (!needs_headers || read_preprocessed_source(step, key, files));
}

// Those in the cache are named by their contents, and so cannot have changed.
static bool any_saved_since(const GPtrArray *files, struct timespec time) {
    for (guint i = 0; i < files->len; i++) {
        struct stat file;
        if (kf_is_cached(files->pdata[i]) || stat(files->pdata[i], &file) != 0 ||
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

static kf_product make(const kf_step *step) {
    g_autofree char *fresh = g_strdup_printf("%s/fresh-%d", own_stamps, (int)getpid());
    g_autofree char *messages = NULL;
    if (!run_with(step, KF_WORDS("-o", fresh), &messages) ||
        !g_file_test(fresh, G_FILE_TEST_EXISTS)) {
        kf_die_if_cache_is_full();
        return (kf_product){.text = g_intern_string(messages)};
    }
    return (kf_product){kf_cache_product(fresh, step->name), g_intern_string(messages)};
}

// `key` starts as that of the command line. If a file is saved during the step, the key may not be
// that of what the compiler read.
static kf_product recall_or_make(const kf_step *step, GChecksum *key) {
    struct timespec began;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that dates files
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    bool is_known = read_inputs(step, key, files);
    const char *stamp = kf_stamp_path(key);
    kf_product product;
    if (is_known && kf_read_stamp(stamp, &product)) {
        return product;
    }
    product = make(step);
    if (product.file && is_known && !any_saved_since(files, began)) {
        kf_write_stamp(stamp, product);
    }
    return product;
}

void kf_begin_steps(void) {
    own_stamps = kf_scratch_folder();
}

kf_product kf_run_step(const kf_step *step) {
    g_autoptr(GChecksum) key = kf_key_of_command(step->compiler, step->arguments);
    kf_key_text(key, step->name);
    g_autoptr(GChecksum) command = g_checksum_copy(key); // reading a digest closes it
    g_autofree char *stamp = g_build_filename(own_stamps, g_checksum_get_string(command), NULL);

    // Builds share callees, so one waits for the other instead of doing its work again.
    g_autofree char *lock_path = g_strconcat(stamp, ".lock", NULL);
    G_GNUC_UNUSED g_autofd int lock = kf_lock_file(lock_path);
    kf_product product;
    if (kf_read_stamp(stamp, &product)) {
        return product;
    }
    product = recall_or_make(step, key);
    if (product.file) {
        kf_write_stamp(stamp, product);
    }
    return product;
}
