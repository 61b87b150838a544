#include "check/hints/evidence.h"

#include "reference/reference.h"

#include <stdarg.h>

void kf_observe(kf_observation *seen, const kf_puzzle *puzzle, kf_reply_kind reply) {
    seen->puzzle = *puzzle;
    seen->opens = kf_reference(&puzzle->key, &puzzle->lock);
    seen->reply = reply;
    kf_find_fits(puzzle, &seen->fits);
}

kf_claim *kf_add_claim(kf_evidence *evidence, const char *name, const char *format, ...) {
    kf_claim *claim = &evidence->claims[evidence->claim_count++];
    *claim = (kf_claim){.hint.name = name, .model = evidence->model, .alone = evidence->model};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    claim->hint.text = g_intern_string(text); // there are a few for each solution
    return claim;
}
