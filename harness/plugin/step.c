// A step's key covers its command and the files that this names. Its headers are known only once
// it has run, so its stamp watches them: those that the compiler read, and every other place where
// it would look for one. With -Iinclude, a line #include "bits.h" in ideas/mine.c has it watch
//
//   ideas/bits.h   include/bits.h   /usr/local/include/bits.h   /usr/include/bits.h
//
// whichever of them exist. So a header that comes to shadow another is noticed, and no compiler has
// to start for that.
#include "plugin/step.h"

#include "base/files.h"
#include "plugin/places.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *own_stamps; // a folder for those of this command, by their command lines alone

// What a step depends on.
typedef struct {
    const kf_step *step;
    GHashTable *named;   // the set of files that its arguments name
    GHashTable *watched; // the set of paths where it read a header, or looked for one
    bool is_known;       // it depends on nothing else, and so may be cached
} inputs;

static GRegex *new_regex(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
}

// Does it have the assembler read files, ask for the time, or name a header by a macro?
static bool reads_the_unknown(const char *text) {
    static GRegex *signs;
    if (!signs) {
        signs = new_regex("\\.inc(bin|lude)\\b|__(DATE|TIME|TIMESTAMP)__|"
                          "^[ \t]*#[ \t]*(include|include_next|import|embed)[ \t]+\\w|"
                          "__has_(include|include_next|embed)\\s*\\(\\s*\\w");
    }
    return g_regex_match(signs, text, 0, NULL);
}

// `beside` is a folder that is searched first, or NULL.
static void watch_for_header(inputs *in, const char *name, const char *beside) {
    if (g_path_is_absolute(name)) {
        g_hash_table_add(in->watched, g_strdup(name));
        return;
    }
    if (beside) {
        g_hash_table_add(in->watched, g_build_filename(beside, name, NULL));
    }
    for (char **folder = in->step->header_folders; *folder; folder++) {
        g_hash_table_add(in->watched, g_build_filename(*folder, name, NULL));
    }
}

// Watches the file, and for all that it asks for by #include or __has_include. One that it asks for
// only in a comment or under a false #if does no harm.
static void watch_file(inputs *in, const char *path) {
    static GRegex *request;
    if (!request) {
        request = new_regex("(?:include|include_next|import|embed)[\\s(]*([<\"])([^>\"\n]+)");
    }
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || reads_the_unknown(text)) {
        in->is_known = false;
        return;
    }
    if (!g_hash_table_contains(in->named, path)) {
        g_hash_table_add(in->watched, g_strdup(path));
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(request, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *mark = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        watch_for_header(in, name, *mark == '"' ? folder : NULL);
    }
}

// clang lists a path with slashes in place of its backslashes.
static void restore_backslashes(char *path, const char *folder) {
    g_autofree char *slashed = g_strdelimit(g_strdup(folder), "\\", '/');
    if (g_str_has_prefix(path, slashed)) {
        for (size_t i = 0; folder[i]; i++) {
            path[i] = folder[i];
        }
    }
}

// The compiler lists the files that it read as a rule for make: "object: a.c b\ c.h \".
static void watch_listed_files(inputs *in, const char *listing) {
    g_autofree char *rule = NULL;
    if (!g_file_get_contents(listing, &rule, NULL, NULL) || !g_str_has_prefix(rule, "object:")) {
        in->is_known = false;
        return;
    }
    g_autoptr(GRegex) gap = new_regex("(?<!\\\\)\\s(?:\\s|\\\\\n)*");
    g_autoptr(GRegex) escape = new_regex("\\\\(?=[ #:])|\\$(?=\\$)");
    g_auto(GStrv) words = g_regex_split(gap, rule + strlen("object:"), 0);
    g_autofree char *own_folder = g_path_get_dirname(in->step->source);
    for (char **word = words; *word && in->is_known; word++) {
        g_autofree char *path = g_regex_replace_literal(escape, *word, -1, 0, "", 0, NULL);
        restore_backslashes(path, own_folder);
        for (char **folder = in->step->header_folders; *folder; folder++) {
            restore_backslashes(path, *folder);
        }
        if (*path) {
            watch_file(in, path);
        }
    }
}

// An argument may be a file, or name one, as -fprofile-use=FILE does. What is read cannot be known
// if it names a folder, leaves the compiler to look for a profile, or upsets its list of headers.
static void read_argument(inputs *in, GChecksum *key, const char *argument) {
    const char *equals = *argument == '-' ? strchr(argument, '=') : NULL;
    const char *path = equals ? equals + 1 : argument;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        kf_key_file(key, path);
        g_hash_table_add(in->named, g_strdup(path));
    } else if (g_str_has_prefix(argument, "-f")) {
        in->is_known &= !(equals && g_file_test(path, G_FILE_TEST_EXISTS)) &&
                        !g_str_has_suffix(argument, "-use") &&
                        !g_str_equal(argument, "-fauto-profile") &&
                        !g_str_equal(argument, "-fbranch-probabilities");
    } else if (g_str_has_prefix(argument, "-M") || g_str_has_prefix(argument, "-Wp,-M") ||
               (g_str_has_prefix(argument, "-D") && reads_the_unknown(argument))) {
        in->is_known = false;
    }
}

// Those that flags such as -includeNAME ask for.
static void watch_forced_headers(inputs *in) {
    static const char *const flags[] = {"-include", "--include=", "-imacros", NULL};
    for (char **argument = in->step->arguments; *argument; argument++) {
        for (const char *const *flag = flags; *flag; flag++) {
            if (g_str_has_prefix(*argument, *flag) && !g_str_equal(*argument, *flag)) {
                watch_for_header(in, *argument + strlen(*flag), ".");
            }
        }
    }
}

// Those in the cache are named by their contents, and so cannot have changed.
static gboolean was_saved_since(void *path, G_GNUC_UNUSED void *value, void *time) {
    const struct timespec *since = time;
    struct stat file;
    if (stat(path, &file) != 0 || kf_is_cached(path)) {
        return false;
    }
    return file.st_ctim.tv_sec > since->tv_sec ||
           (file.st_ctim.tv_sec == since->tv_sec && file.st_ctim.tv_nsec >= since->tv_nsec);
}

static kf_product make(inputs *in) {
    const kf_step *step = in->step;
    g_autofree char *fresh = g_strdup_printf("%s/fresh-%d", own_stamps, (int)getpid());
    g_autofree char *listing = g_strconcat(fresh, ".d", NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, step->compiler->path);
    g_strv_builder_addv(command, (const char **)step->arguments);
    g_strv_builder_add_many(command, "-o", fresh, NULL);
    bool lists_headers = step->header_folders && in->is_known;
    if (lists_headers) {
        g_strv_builder_add_many(command, "-MD", "-MT", "object", "-MF", listing, NULL);
    }
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_autofree char *messages = NULL;
    if (kf_run_capturing(argv, &messages) != 0 || !g_file_test(fresh, G_FILE_TEST_EXISTS)) {
        kf_die_if_cache_is_full();
        return (kf_product){.text = g_intern_string(messages)};
    }
    if (lists_headers) {
        watch_listed_files(in, listing);
        watch_forced_headers(in);
        unlink(listing);
    }
    return (kf_product){kf_cache_product(fresh, step->name), g_intern_string(messages)};
}

// `key` starts as that of the command line.
static kf_product recall_or_make(const kf_step *step, GChecksum *key) {
    struct timespec began;
    clock_gettime(CLOCK_REALTIME_COARSE, &began); // the clock that dates files
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    inputs in = {step, named, watched, .is_known = !step->always};
    for (char **argument = step->arguments; *argument; argument++) {
        read_argument(&in, key, *argument);
    }
    for (char **folder = step->header_folders; folder && *folder; folder++) {
        kf_key_text(key, *folder);
    }
    const char *stamp = kf_stamp_path(key);
    kf_product product;
    if (in.is_known && kf_read_stamp(stamp, &product)) {
        return product;
    }
    product = make(&in);
    g_autofree GStrv paths = (GStrv)g_hash_table_get_keys_as_array(watched, NULL);
    kf_watch watch = kf_watch_paths(paths);
    // If a file was saved between the start and that look, the compiler may have read either text.
    if (product.file && in.is_known && !g_hash_table_find(named, was_saved_since, &began) &&
        !g_hash_table_find(watched, was_saved_since, &began)) {
        kf_write_stamp(stamp, product, &watch);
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
    G_GNUC_UNUSED g_auto(kf_file_lock) lock = kf_lock_file(lock_path);
    kf_product product;
    if (kf_read_stamp(stamp, &product)) {
        return product;
    }
    product = recall_or_make(step, key);
    if (product.file) {
        kf_write_stamp(stamp, product, NULL);
    }
    return product;
}
