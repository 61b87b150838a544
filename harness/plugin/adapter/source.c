#include "plugin/adapter/source.h"

#include "base/encoding.h"

#include <string.h>

static bool is_odd_space(unsigned code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
}

void kf_tidy(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        gunichar code = g_utf8_get_char_validated(from, -1);
        // A byte that is not UTF-8 stays.
        int size = g_unichar_validate(code) ? g_unichar_to_utf8(code, NULL) : 1;
        bool is_invisible = code == 0xfeff || code == 0x200b || code == 0x1a;
        if (is_odd_space(code)) {
            *to++ = ' ';
        } else if (code == '\r' && from[1] != '\n') {
            *to++ = '\n';
        } else if (code != '\r' && !is_invisible) {
            to = (char *)memmove(to, from, (size_t)size) + size;
        }
        from += size;
    }
    *to = '\0';
}

char *kf_read_source(const char *path) {
    g_autofree char *bytes = NULL;
    size_t length = 0;
    bool was_read = g_file_get_contents(path, &bytes, &length, NULL);
    char *text = was_read ? kf_decode_text(bytes, length) : NULL;
    if (!text) {
        return g_strdup("");
    }
    kf_tidy(text);
    return text;
}

const char *kf_line_of_file(const char *path, int number) {
    static GHashTable *files; // their lines
    files = files ? files : g_hash_table_new(g_str_hash, g_str_equal);
    GStrv lines = (GStrv)g_hash_table_lookup(files, path);
    if (!lines) {
        g_autofree char *text = kf_read_source(path);
        lines = g_strsplit(text, "\n", -1);
        g_hash_table_insert(files, g_strdup(path), (void *)lines);
    }
    bool exists = number > 0 && number <= (int)g_strv_length(lines);
    return g_intern_string(exists ? g_strchug(lines[number - 1]) : "");
}

// Writes a run of bytes beyond ASCII. It is judged whole, since two bytes of CP949 may pass for
// UTF-8, and not as a letter: 짝 is ¦. Korean that really is UTF-8 takes three bytes a syllable.
static void spell_out_run(GString *text, const unsigned char *run, int length, bool is_char) {
    if (run[0] >= 0xe0 && g_utf8_validate((const char *)run, length, NULL)) {
        g_string_append_len(text, (const char *)run, length);
    } else if (is_char) {
        g_string_append_printf(text, "\\u%02X%02X", length == 2 ? run[0] : 0, run[length - 1]);
    } else {
        for (int i = 0; i < length; i++) {
            g_string_append_printf(text, "_x%02X", run[i]);
        }
    }
}

char *kf_spell_out_bytes(const char *text, bool wide_chars) {
    const unsigned char *bytes = (const unsigned char *)text;
    GString *spelled = g_string_new(NULL);
    for (const unsigned char *from = bytes; *from;) {
        int length = 0;
        while (from[length] >= 0x80) {
            length++;
        }
        if (length) {
            bool is_quoted = from > bytes && from[-1] == '\'' && from[length] == '\'';
            spell_out_run(spelled, from, length, wide_chars && is_quoted && length <= 2);
            from += length;
        } else {
            g_string_append_c(spelled, (char)*from++);
        }
    }
    return g_string_free_and_steal(spelled);
}
