#include "check/sources/blocks.h"

#include "base/encoding.h"

#include <stdlib.h>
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

void kf_start_block(kf_blocks *blocks) {
    blocks->items = kf_reallocate(blocks->items, (size_t)blocks->count + 1, sizeof *blocks->items);
    blocks->items[blocks->count++] = (kf_block){.text = kf_allocate(1, 1)};
}

void kf_add_line(kf_block *block, const char *line, size_t length, kf_origin origin) {
    block->text = kf_reallocate(block->text, block->length + length + 2, 1);
    char *added = memcpy(block->text + block->length, line, length);
    added[length] = '\n';
    added[length + 1] = '\0';
    kf_tidy(added);
    block->length += strlen(added);
    for (const char *end = strchr(added, '\n'); end; end = strchr(end + 1, '\n')) {
        block->origins =
            kf_reallocate(block->origins, (size_t)block->line_count + 1, sizeof origin);
        block->origins[block->line_count++] = origin;
    }
}

void kf_free_blocks(kf_blocks *blocks) {
    for (int i = 0; i < blocks->count; i++) {
        free(blocks->items[i].text);
        free(blocks->items[i].origins);
    }
    free(blocks->items);
}
