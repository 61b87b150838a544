#include "check/sources/blocks.h"

#include "plugin/adapter/source.h"

#include <string.h>

static void free_block(void *data) {
    kf_block *block = data;
    g_string_free(block->text, true);
    g_array_unref(block->locations);
    g_free(block);
}

GPtrArray *kf_blocks_new(void) {
    return g_ptr_array_new_with_free_func(free_block);
}

kf_block *kf_start_block(GPtrArray *blocks) {
    kf_block *block = g_new(kf_block, 1);
    block->text = g_string_new(NULL);
    block->locations = g_array_new(false, false, sizeof(kf_location));
    g_ptr_array_add(blocks, block);
    return block;
}

void kf_add_line(kf_block *block, const char *line, size_t length, kf_location location) {
    g_autofree char *tidied = g_strdup_printf("%.*s\n", (int)length, line);
    kf_tidy(tidied);
    g_string_append(block->text, tidied);
    for (const char *end = strchr(tidied, '\n'); end; end = strchr(end + 1, '\n')) {
        g_array_append_val(block->locations, location);
    }
}

bool kf_is_blank(const char *text) {
    return !text[strspn(text, " \t\n")];
}
