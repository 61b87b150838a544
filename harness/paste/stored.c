#include "paste/stored.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint8_t bytes __attribute__((vector_size(16)));

// How a grid is spelled. XOR with `zeros` turns a good row's cells into 0 or 1 and the rest into 0.
typedef struct {
    size_t step; // from one cell to the next
    char zeros[65], joint[5];
} spelling;

static const spelling compact = {
    2, "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,", "],["};
static const spelling spaced = {
    3, "0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0", "], ["};

#define INLINE static inline __attribute__((always_inline))

INLINE bytes load(const void *from) {
    bytes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE uint32_t load_word(const void *from) {
    uint32_t loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

// All ones in the bytes of a row's `part`th vector that come before byte `length`.
INLINE bytes before(size_t length, size_t part) {
    typedef int8_t counts __attribute__((vector_size(16)));
    const counts place = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (bytes)(place + (int8_t)(16 * part) < (int8_t)length);
}

INLINE void store_row(uint8_t *cells, const uint8_t *text, const bytes *parts, size_t size,
                      size_t step) {
#ifdef __SSE2__
    if (step == 2) {
        // Each 16-bit lane is a cell below a comma that is now 0, so narrowing drops the commas.
        __m128i first = _mm_packus_epi16((__m128i)parts[0], (__m128i)parts[1]);
        __m128i last = _mm_packus_epi16((__m128i)parts[2], (__m128i)parts[2]);
        memcpy(cells, &first, 16);
        memcpy(cells + 16, &last, 4);
        return;
    }
#endif
    (void)parts;
    for (size_t column = 0; column < size; column++) {
        cells[column] = text[column * step] & 1;
    }
}

// `text` is the first cell. Checks without a branch, since nearly every grid is good.
INLINE bool read_rows(const uint8_t *text, size_t size, const spelling *form, kf_grid *grid) {
    const size_t step = form->step;
    const size_t length = step * (size - 1) + 1;
    const uint32_t joint = load_word(form->joint);
    uint32_t wrong_joints = 0;
    bytes seen[4] = {0};
    for (size_t row = 0; row < size; row++, text += length + step + 1) {
        bytes parts[4];
        for (size_t part = 0; part <= step; part++) {
            parts[part] =
                (load(text + 16 * part) ^ load(form->zeros + 16 * part)) & before(length, part);
            seen[part] |= parts[part];
        }
        store_row(grid->cell[row], text, parts, size, step);
        if (row > 0) {
            wrong_joints |= load_word(text - step - 1) ^ joint;
        }
    }
    // A cell may differ from "0" in its lowest bit, and nothing else may differ at all.
    bytes wrong = {0};
    for (size_t part = 0; part <= step; part++) {
        wrong |= seen[part] & ~((bytes)(load(form->zeros + 16 * part) == '0') & 1);
    }
    uint64_t halves[2];
    memcpy(halves, &wrong, sizeof halves);
    // A compact joint has three bytes, so the fourth that was loaded is a cell.
    wrong_joints &= load_word(step == 2 ? "\xff\xff\xff" : "\xff\xff\xff\xff");
    return !(halves[0] | halves[1] | wrong_joints);
}

// These return what follows the text that they match; NULL if they do not, or are given NULL.
INLINE const uint8_t *past(const uint8_t *text, const uint8_t *end, const char *word) {
    size_t length = strlen(word);
    if (!text || (size_t)(end - text) < length || memcmp(text, word, length) != 0) {
        return NULL;
    }
    return text + length;
}

INLINE const uint8_t *past_grid(const uint8_t *text, const uint8_t *end, const spelling *form,
                                kf_grid *grid) {
    const size_t step = form->step;
    const uint8_t *row_end = text ? memchr(text, ']', step * KF_MAX_SIZE) : NULL;
    if (!row_end) {
        return NULL;
    }
    size_t size = (size_t)(row_end - text) / step + 1;
    size_t length = size * (step * size + 2) - step - 1;
    if (size < KF_MIN_SIZE || size > KF_MAX_SIZE || length > (size_t)(end - text)) {
        return NULL;
    }
    bool good = false;
    if (size == KF_MAX_SIZE) { // with the size known, the masks fold away
        good = read_rows(text, KF_MAX_SIZE, form, grid);
    } else {
        memset(grid, 0, sizeof *grid);
        good = read_rows(text, size, form, grid);
    }
    grid->size = (int)size;
    return good ? past(text + length, end, "]]") : NULL;
}

// A leading "name" field is skipped if it is there and holds no escape.
INLINE const uint8_t *past_name(const uint8_t *text, const uint8_t *end, bool wide) {
    const uint8_t *name = past(text, end, wide ? "\"name\": \"" : "\"name\":\"");
    if (!name) {
        return text;
    }
    while (name < end && *name >= ' ' && *name != '"' && *name != '\\') {
        name++;
    }
    return past(name, end, wide ? "\", " : "\",");
}

INLINE const uint8_t *past_line(const uint8_t *text, const uint8_t *end, bool wide,
                                kf_record *record) {
    const spelling *form = wide ? &spaced : &compact;
    text = past_name(past(text, end, "{"), end, wide);
    text = past(text, end, wide ? "\"key\": [[" : "\"key\":[[");
    text = past_grid(text, end, form, &record->puzzle.key);
    text = past(text, end, wide ? ", \"lock\": [[" : ",\"lock\":[[");
    text = past_grid(text, end, form, &record->puzzle.lock);
    const uint8_t *answer = past(text, end, wide ? ", \"opens\": " : ",\"opens\":");
    record->has_opens = answer != NULL;
    record->opens = past(answer, end, "true") != NULL;
    if (answer) {
        text = record->opens ? answer + strlen("true") : past(answer, end, "false");
    }
    const uint8_t *next = past(text, end, "}\n");
    return next ? next : past(text, end, "}\r\n");
}

size_t kf_read_stored(const uint8_t *text, size_t length, kf_record *record) {
    const uint8_t *next = past_line(text, text + length, false, record);
    if (!next) {
        next = past_line(text, text + length, true, record);
    }
    if (!next || record->puzzle.key.size > record->puzzle.lock.size) {
        return 0;
    }
    return (size_t)(next - text);
}
