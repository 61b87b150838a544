#include "script.h"

#include "files.h"
#include "json.h"
#include "places.h"
#include "process.h"
#include "read.h"
#include "reference.h"
#include "write.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// At 0 a grid starts with its page, and at this address it ends with it.
enum { FLUSH = 64 - sizeof(kf_grid) % 64 };

static uint8_t address_from(uint64_t bits) {
    return (uint8_t)(bits % 4 == 0 ? FLUSH : bits / 4 % 16 * 4);
}

kf_addresses kf_addresses_from(uint64_t bits) {
    bits = kf_random_next(&(kf_random){bits});
    return (kf_addresses){.key = address_from(bits),
                          .lock = address_from(bits >> 8),
                          .stack = (uint8_t)((bits >> 16) % KF_STACKS)};
}

kf_call kf_call_of(const kf_puzzle *puzzle) {
    return (kf_call){*puzzle, .opens = kf_reference(&puzzle->key, &puzzle->lock), .times = 1};
}

kf_call kf_filler(uint64_t times) {
    kf_call call = kf_call_of(&(kf_puzzle){{3, {{1}}}, {3, {{0, 1, 1}, {1, 1, 1}, {1, 1, 1}}}});
    call.times = times;
    return call;
}

kf_call kf_variation(const kf_call *call, uint64_t time) {
    kf_puzzle puzzle = call->puzzle;
    uint64_t flips = time * 0x9e3779b97f4a7c15U; // odd, so its low bits take every value in turn
    for (int which = 0; which < 2; which++) {
        kf_grid *grid = which ? &puzzle.lock : &puzzle.key;
        for (int i = 0; i < grid->size * grid->size; i++, flips >>= 1) {
            grid->cell[i / grid->size][i % grid->size] ^= flips & 1;
        }
    }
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
        total += script->calls[i].times;
    }
    return total;
}

// The fields that only a saved failure has.
static void read_circumstances(kf_call *call, const char *line) {
    size_t length = strcspn(line, "\n");
    json_t *fields =
        memmem(line, length, "\"times\"", 7) ? json_loadb(line, length, 0, NULL) : NULL;
    json_int_t times = json_integer_value(json_object_get(fields, "times"));
    call->times = times > 1 ? (uint64_t)times : 1;
    call->at = (kf_addresses){
        .key = (uint8_t)(json_integer_value(json_object_get(fields, "key_address")) & 60),
        .lock = (uint8_t)(json_integer_value(json_object_get(fields, "lock_address")) & 60),
        .stack =
            (uint8_t)((uint64_t)json_integer_value(json_object_get(fields, "stack")) % KF_STACKS),
        .same = json_is_true(json_object_get(fields, "same_grid")) &&
                memcmp(&call->puzzle.key, &call->puzzle.lock, sizeof(kf_grid)) == 0};
    call->varied = json_is_true(json_object_get(fields, "varied"));
    json_decref(fields);
}

bool kf_load_script(const char *path, kf_script *script, kf_text *error) {
    *script = (kf_script){0};
    *error = (kf_text){0};
    size_t length = 0;
    char *text = kf_read_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &length);
    int copy = kf_memory_file(); // a pipe can be read only once
    kf_reader *reader =
        text && pwrite(copy, text, length, 0) == (ssize_t)length ? kf_reader_open(copy) : NULL;
    if (!reader) {
        kf_append(error, "cannot read %s: %s", path, strerror(errno));
    }
    const char *line = text;
    long number = 1;
    kf_record record;
    kf_read_status status = KF_READ_END;
    while (reader && !error->text[0] &&
           (status = kf_reader_next(reader, &record)) == KF_READ_PUZZLE) {
        for (; number < record.line && strchr(line, '\n'); number++) {
            line = strchr(line, '\n') + 1;
        }
        kf_call call = kf_call_of(&record.puzzle);
        read_circumstances(&call, number == record.line ? line : "");
        kf_script_add(script, call);
        if (script->count > 2 * KF_LONGEST_SCRIPT) {
            kf_append(error, "%s: line %ld: this command takes at most %s puzzles", path,
                      record.line, kf_commas(2 * KF_LONGEST_SCRIPT).text);
        }
    }
    if (status == KF_READ_ERROR) {
        kf_append(error, "%s: %s", path, kf_reader_error(reader));
    }
    if (reader) {
        kf_reader_close(reader);
    }
    close(copy);
    free(text);
    return !error->text[0];
}

kf_script *kf_load_saved(const char *folder, int *count) {
    if (access(folder, R_OK | X_OK) != 0 && errno == EACCES) {
        kf_note("warning: passed over %s: %s", folder, strerror(errno));
    }
    int files = 0;
    kf_text *paths = kf_list_files(folder, ".json", &files);
    kf_script *scripts = kf_allocate((size_t)files, sizeof *scripts);
    *count = 0;
    for (int i = 0; i < files; i++) {
        kf_text error;
        if (kf_load_script(kf_short_path(paths[i].text).text, &scripts[*count], &error)) {
            ++*count;
        } else {
            kf_note("passed over a damaged file, and left it in place. %s", error.text);
            free(scripts[*count].calls);
        }
    }
    free(paths);
    return scripts;
}

static void write_call(FILE *out, const kf_call *call) {
    fputc('{', out);
    kf_write_fields(out, &call->puzzle, &call->opens);
    bool placed = call->at.key || call->at.lock || call->at.same || call->at.stack;
    if (placed) {
        fprintf(out, ",\"key_address\":%d,\"lock_address\":%d,\"same_grid\":%s,\"stack\":%d",
                call->at.key, call->at.lock, call->at.same ? "true" : "false", call->at.stack);
    }
    if (placed || call->times > 1) {
        fprintf(out, ",\"times\":%" PRIu64 "%s", call->times,
                call->varied ? ",\"varied\":true" : "");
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
