#include "bench/profile/frames.h"

#include "base/pattern.h"
#include "base/spawn.h"
#include "plugin/adapter/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Of a function's name: brackets of any kind but an operator's own, and the ending of a clone.
#define DECORATION                                                                                 \
    "operator *(\\(\\)|[^(]+)(*SKIP)(*FAIL)|\\(anonymous namespace\\)::|\\.\\w+|"                  \
    "(?<brackets> ?[<([](?:[^][<>()]++|(?&brackets))*[])>])( const)?"

// Where intrinsics and the standard libraries lie.
#define LIBRARY_HEADER "/(usr|gcc/.*|clang/.*)/include/|/include/c\\+\\+/"

// From addr2line's "FUNCTION" and "FILE:LINE".
static kf_frame frame_of(const char *function, const char *place, const char *object) {
    g_autofree char *bare = kf_replaced(DECORATION, function, "");
    const char *name = kf_first_group("([^ ?]*operator.*|[^ ?]+)$", bare); // past a return type
    int line = (int)strtol(kf_first_group(":(\\d+)[^:]*$", place), NULL, 10);
    return (kf_frame){.function = *name ? name : g_intern_string(basename(object)),
                      .file = line ? kf_first_group("(.*):", place) : NULL,
                      .line = line};
}

// An address is followed by two lines for each of its frames.
static void read_frames(kf_instruction *at, char **rest) {
    GArray *frames = g_array_new(false, false, sizeof(kf_frame));
    strsep(rest, "\n");
    do {
        const char *function = *rest ? strsep(rest, "\n") : "";
        kf_frame frame = frame_of(function, *rest ? strsep(rest, "\n") : "", at->object);
        g_array_append_val(frames, frame);
    } while (*rest && **rest && !g_str_has_prefix(*rest, "0x"));
    at->depth = (int)frames->len;
    at->frames = (void *)g_array_free(frames, false);
}

static void mark_helpers(kf_instruction *code, int count) {
    enum { STAGE = -1 }; // stands for a function's only line if it has several, or a loop
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    for (kf_instruction *at = code; at < code + count; at++) {
        for (kf_frame *frame = at->frames; frame < at->frames + at->depth; frame++) {
            int known = GPOINTER_TO_INT(g_hash_table_lookup(lines, frame->function));
            if (frame->file && known != frame->line && !kf_matches(LIBRARY_HEADER, frame->file)) {
                bool loops =
                    kf_matches("\\b(for|while)\\b", kf_line_of_file(frame->file, frame->line));
                g_hash_table_insert(lines, (char *)frame->function,
                                    GINT_TO_POINTER(known || loops ? STAGE : frame->line));
            }
        }
    }
    for (kf_instruction *at = code; at < code + count; at++) {
        for (kf_frame *frame = at->frames; frame < at->frames + at->depth - 1; frame++) {
            frame->is_helper =
                GPOINTER_TO_INT(g_hash_table_lookup(lines, frame->function)) != STAGE;
        }
    }
}

bool kf_find_frames(kf_instruction *code, int count) {
    g_autoptr(GString) addresses = g_string_new("");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(addresses, "0x%" PRIx64 "\n", code[i].address);
    }
    g_autofree char *text = kf_filter(
        KF_WORDS(kf_binary_tool("addr2line"), "-afiC", "-e", code->object), addresses->str);
    bool has_lines = kf_matches(":[1-9]\\d*( |$)", text);
    char *rest = text;
    for (kf_instruction *at = code; at < code + count; at++) {
        read_frames(at, &rest);
        // What the compiler made up has no line, and goes with the instruction before it.
        if (!at->frames->file && at > code && at[-1].frames->function == at->frames->function) {
            *at->frames = *at[-1].frames;
        }
    }
    mark_helpers(code, count);
    return has_lines;
}

const char *kf_place_of(const kf_frame *frame) {
    return frame->file ? kf_intern("%s:%d", basename(frame->file), frame->line) : "no line";
}
