#include "base/console.h"

bool kf_is_utf8(const char *text, size_t length) {
    return g_utf8_validate_len(text, length, NULL);
}

char *kf_valid_utf8(const char *text) {
    return g_utf8_make_valid(text, -1);
}

kf_text kf_as_utf8(const char *text) {
    g_autofree char *valid = kf_valid_utf8(text);
    return kf_format("%s", valid);
}
