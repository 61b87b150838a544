#include "runner/script.h"

#include "base/encoding.h"
#include "base/files.h"
#include "paste/puzzles.h"
#include "plugin/places.h"
#include "puzzle/write.h"
#include "reference/reference.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// At 0 a grid starts with its page, and at this address it ends with it.
enum { FLUSH = 64 - sizeof(kf_grid) % 64 };

// Also a mask: its bits make the multiples of 4 below 64.
enum { LAST_ADDRESS = 60 };

static uint8_t address_from(uint64_t bits) {
    if (bits % 4 == 0) {
        return FLUSH;
    }
    return (uint8_t)(bits & LAST_ADDRESS);
}

kf_addresses kf_addresses_from(uint64_t seed, uint64_t stretch) {
    uint64_t bits = kf_random_next(&(kf_random){seed + stretch});
    kf_addresses at = {.key = address_from(bits),
                       .lock = address_from(bits >> 8),
                       .filling = (uint8_t)((bits >> 16) % KF_FILLINGS)};
    return stretch ? at : (kf_addresses){0};
}

kf_addresses kf_addresses_in_series(uint64_t seed, uint64_t number) {
    enum { FILLED_EVERY = 16 };
    uint64_t stretch = number / KF_STRETCH;
    kf_addresses at = kf_addresses_from(seed, stretch);
    if (stretch % FILLED_EVERY != 0) {
        at.filling = KF_AS_LEFT;
    }
    return at;
}

kf_addresses kf_addresses_at_step(int step) {
    return (kf_addresses){.key = (uint8_t)(step * 4 % 64),
                          .lock = (uint8_t)(step * 28 % 64),
                          .filling = (uint8_t)(step % KF_FILLINGS)};
}

kf_call kf_call_of(const kf_puzzle *puzzle) {
    return (kf_call){*puzzle, .opens = kf_reference(&puzzle->key, &puzzle->lock), .times = 1};
}

kf_call kf_filler(uint64_t times) {
    kf_call call = kf_call_of(&(kf_puzzle){{3, {{1}}}, {3, {{0, 1, 1}, {1, 1, 1}, {1, 1, 1}}}});
    call.times = times;
    return call;
}

// Flips a cell for each set bit, lowest first. Returns the bits that are left over.
static uint64_t flip_cells(kf_grid *grid, uint64_t flips) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            grid->cell[row][column] ^= flips & 1;
            flips >>= 1;
        }
    }
    return flips;
}

kf_call kf_variation(const kf_call *call, uint64_t time) {
    kf_puzzle puzzle = call->puzzle;
    uint64_t flips = time * 0x9e3779b97f4a7c15U; // odd, so its low bits take every value in turn
    flips = flip_cells(&puzzle.key, flips);
    flip_cells(&puzzle.lock, flips);
    return kf_call_of(&puzzle);
}

void kf_script_add(kf_script *script, kf_call call) {
    if (script->count >= script->room) {
        script->room = 2 * script->count + 4;
        script->calls = kf_reallocate(script->calls, (size_t)script->room, sizeof call);
    }
    script->calls[script->count++] = call;
}

kf_script kf_script_copy(const kf_call *calls, int count) {
    kf_script script = {0};
    for (int i = 0; i < count; i++) {
        kf_script_add(&script, calls[i]);
    }
    return script;
}

uint64_t kf_total_calls(const kf_script *script) {
    uint64_t total = 0;
    for (int i = 0; i < script->count; i++) {
        if (__builtin_add_overflow(total, script->calls[i].times, &total)) {
            return UINT64_MAX;
        }
    }
    return total;
}

// The first refusal stands.
static void refuse_value(const kf_value *value, const char *expected, kf_text *error) {
    if (!error->text[0]) {
        kf_append(error, "line %ld: \"%s\" is %s; expected %s", value->line, value->name,
                  value->text[0] ? kf_as_utf8(value->text).text : "empty", expected);
    }
}

static bool flag_in(const kf_value *value, kf_text *error) {
    if (!value->name || strcasecmp(value->text, "false") == 0) {
        return false;
    }
    if (strcasecmp(value->text, "true") != 0) {
        refuse_value(value, "true or false", error);
    }
    return true;
}

// `low` if the field is absent. A tool that holds numbers as floats may write 256.0 or 1e+06.
static uint64_t number_in(const kf_value *value, uint64_t low, uint64_t high, kf_text *error) {
    if (!value->name) {
        return low;
    }
    char *end = NULL;
    long double number = strtold(value->text, &end);
    bool is_whole = end != value->text && !*end && number == floorl(number);
    if (!is_whole || number < low || number > high) {
        refuse_value(
            value, kf_format("a whole number from %" PRIu64 " to %" PRIu64, low, high).text, error);
        return low;
    }
    return (uint64_t)number;
}

static uint8_t address_in(const kf_value *value, kf_text *error) {
    uint64_t address = number_in(value, 0, LAST_ADDRESS, error);
    if (address % 4 != 0) {
        refuse_value(value, "a multiple of 4", error);
    }
    return (uint8_t)address;
}

static void read_call_fields(const kf_value *fields, kf_call *call, kf_text *error) {
    for (int i = 0; i < KF_CALL_FIELDS; i++) {
        if (fields[i].repeated) {
            kf_append(error, "line %ld: a second \"%s\" in one object; expected one",
                      fields[i].line, fields[i].name);
            return;
        }
    }
    call->times = number_in(&fields[KF_FIELD_TIMES], 1, INT64_MAX, error);
    call->varied = flag_in(&fields[KF_FIELD_VARIED], error);
    call->at.key = address_in(&fields[KF_FIELD_KEY_ADDRESS], error);
    call->at.lock = address_in(&fields[KF_FIELD_LOCK_ADDRESS], error);
    call->at.filling = (uint8_t)number_in(&fields[KF_FIELD_STACK], 0, KF_FILLINGS - 1, error);
    call->at.same = flag_in(&fields[KF_FIELD_SAME_GRID], error);
    if (call->at.same && memcmp(&call->puzzle.key, &call->puzzle.lock, sizeof(kf_grid)) != 0) {
        refuse_value(&fields[KF_FIELD_SAME_GRID], "false, since the key and the lock differ",
                     error);
    }
}

static void keep_call(const kf_record *record, void *script, kf_text *error) {
    kf_call call = {.puzzle = record->puzzle, .times = 1};
    if (record->has_call_fields) {
        read_call_fields(record->call_fields, &call, error);
    }
    kf_script_add(script, call);
}

bool kf_load_script(const char *path, int most, kf_script *script, kf_text *error) {
    *script = (kf_script){0};
    if (!kf_load_records(path, most, keep_call, script, error)) {
        free(script->calls);
        *script = (kf_script){0};
        return false;
    }
    for (int i = 0; i < script->count; i++) {
        kf_call *call = &script->calls[i];
        call->opens = kf_reference(&call->puzzle.key, &call->puzzle.lock);
    }
    return true;
}

kf_saved *kf_load_saved(const char *folder, int *count) {
    if (access(folder, R_OK | X_OK) != 0 && errno == EACCES) {
        kf_note("warning: passed over %s: %s", folder, strerror(errno));
    }
    int files = 0;
    kf_text *paths = kf_list_files(folder, ".json", &files);
    kf_saved *saved = kf_allocate((size_t)files, sizeof *saved);
    *count = 0;
    for (int i = 0; i < files; i++) {
        kf_text error;
        kf_saved *next = &saved[*count];
        next->path = kf_short_path(paths[i].text);
        if (kf_load_script(next->path.text, KF_MOST_LOADED, &next->script, &error)) {
            *count += 1;
        } else {
            kf_note("passed over a damaged file, and left it in place. %s", error.text);
        }
    }
    free(paths);
    return saved;
}

static void write_call(FILE *out, const kf_call *call) {
    fputc('{', out);
    kf_write_fields(out, &call->puzzle, &call->opens);
    bool placed = call->at.key || call->at.lock || call->at.same || call->at.filling;
    if (placed) {
        fprintf(out, ",\"key_address\":%d,\"lock_address\":%d,\"same_grid\":%s,\"stack\":%d",
                call->at.key, call->at.lock, call->at.same ? "true" : "false", call->at.filling);
    }
    if (placed || call->times > 1) {
        fprintf(out, ",\"times\":%" PRIu64, call->times);
        if (call->varied) {
            fputs(",\"varied\":true", out);
        }
    }
    fputs("}\n", out);
}

kf_text kf_save_script(const char *folder, const char *name, const kf_script *script) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (int i = 0; out && i < script->count; i++) {
        write_call(out, &script->calls[i]);
    }
    if (!out || fclose(out) != 0) {
        kf_die("out of memory");
    }
    kf_text path = kf_format("%s/%s-%08x.json", kf_save_path(folder).text, name,
                             (unsigned)(kf_hash(KF_HASH_START, text, length) >> 32));
    if (!kf_write_file(path.text, text, length)) {
        kf_note("warning: not saved: cannot write %s: %s", path.text, strerror(errno));
        path.text[0] = '\0';
    }
    free(text);
    return path;
}
