#include "paste/stray.h"

#include "paste/scan.h"

void kf_watch_for_stray(kf_stray *stray, kf_pairs *pairs) {
    kf_source *source = pairs->source;
    if (stray->line && pairs->grids > stray->grids) { // a grid followed it, so it was a title
        stray->ruled_out = true;
    }
    if (stray->ruled_out) {
        return;
    }
    size_t start = kf_past_any(source, 0, " \t,;");
    int first = kf_peek(source, start);
    if (first == '{' || first == KF_END) {
        if (stray->line) {
            kf_refuse(source, stray->line,
                      "%s is not a puzzle; the lines before it are JSON, so expected "
                      "{\"key\":[[…]],\"lock\":[[…]]}, or a comment after #",
                      stray->text.text);
        }
        return;
    }
    if (first == '\n' || stray->line || kf_past_comment(source, start) > start) {
        return;
    }
    if (pairs->grids == 0) {
        stray->ruled_out = true;
        return;
    }
    size_t end = start;
    while (end < start + sizeof stray->text.text && kf_peek(source, end) > '\n') {
        end++;
    }
    size_t word_end = start;
    while (word_end < end && kf_is_letter(kf_peek(source, word_end))) {
        word_end++;
    }
    kf_span word = kf_span_ahead(source, start, word_end);
    if (kf_truth_of(word) < 0 && !kf_is_answer_label(word)) {
        *stray = (kf_stray){.line = source->line,
                            .grids = pairs->grids,
                            .text = kf_quotation_of(kf_span_ahead(source, start, end))};
    }
}
