// On its way out: nothing new may use these. Beside each is what replaces it.
#ifndef KF_LEGACY_H
#define KF_LEGACY_H

#include <glib.h>

typedef struct { // g_autofree char *, GString; in a worker snprintf or asprintf
    char text[4096];
} kf_text;
KF_PRINTF(1) kf_text kf_format(const char *format, ...);           // g_strdup_printf
KF_PRINTF(2) void kf_append(kf_text *to, const char *format, ...); // g_string_append_printf
void kf_add_to_list(kf_text *list, const char *item);              // kf_list_item, g_strjoinv
kf_text kf_shell_word(const char *text);                           // g_shell_quote
bool kf_starts_with(const char *text, const char *start);          // g_str_has_prefix
bool kf_ends_with(const char *text, const char *ending);           // g_str_has_suffix
#define KF_HASH_START 0xcbf29ce484222325U
uint64_t kf_hash(uint64_t hash, const void *bytes, size_t length); // GChecksum, GHashTable
void *kf_reallocate(void *memory, size_t count, size_t size);      // GArray, GPtrArray

bool kf_exists(const char *path);                     // g_file_test
bool kf_is_file(const char *path);                    // g_file_test
const char *kf_base_name(const char *path);           // basename, from <string.h>
kf_text kf_folder_of(const char *path);               // g_path_get_dirname
kf_text kf_absolute_path(const char *path);           // g_canonicalize_filename, which folds ".."
char *kf_read_file(const char *path, size_t *length); // g_file_get_contents
kf_text *kf_list_files(const char *folder, const char *ending, int *count); // kf_files_in
bool kf_old_write_file(const char *path, const void *bytes, size_t length); // kf_write_file
typedef struct {                                                            // kf_write_file
    FILE *stream;
    kf_text path, temporary;
} kf_draft;
kf_draft kf_draft_open(const char *path);
void kf_draft_commit(kf_draft *draft);
typedef struct { // all or none; it belongs with its one user
    const char *folder;
    kf_draft *items;
    int count;
} kf_drafts;
FILE *kf_drafts_add(kf_drafts *drafts, const char *name);
void kf_drafts_commit(kf_drafts *drafts);

typedef struct { // GStrvBuilder and GStrv, or an array literal
    char **words;
    int count;
} kf_argv;
void kf_argv_add(kf_argv *argv, const char *word);
bool kf_argv_has(const kf_argv *argv, const char *word); // g_strv_contains
void kf_argv_extend(kf_argv *argv, const kf_argv *more); // g_strv_builder_addv
void kf_argv_split(kf_argv *argv, const char *flags);    // g_strv_builder_add_many, kf_add_words
void kf_argv_free(kf_argv *argv);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(kf_argv, kf_argv_free)
bool kf_find_program(const char *name, kf_text *path); // g_find_program_in_path

bool kf_old_found(const char *found, kf_text *path); // use what kf_fetch returns

bool kf_is_utf8(const char *text, size_t length); // g_utf8_validate
char *kf_valid_utf8(const char *text);            // g_utf8_make_valid
kf_text kf_as_utf8(const char *text);             // g_utf8_make_valid

#endif
