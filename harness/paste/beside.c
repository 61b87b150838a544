#include "paste/beside.h"

static bool is_picture(const kf_line *line, int first, int end) {
    return end - first > 1 || (end > first && kf_is_bare_row(line->fields[first].text));
}

bool kf_start_beside(kf_pairs *pairs, kf_grid_draft drafts[2], const kf_line *line,
                     bool under_header) {
    int middle = kf_picture_end(line, 0);
    int end = kf_picture_end(line, middle);
    if (!is_picture(line, 0, middle) || !is_picture(line, middle, end) || line->label) {
        return false;
    }
    kf_span first = line->fields[0].text;
    bool drawn = kf_is_made_of(first, ".#");
    bool plainly_drawn = drawn && middle >= KF_MIN_SIZE && end - middle >= KF_MIN_SIZE;
    if (!plainly_drawn && !(under_header && (drawn || kf_is_digit(first.text[0])))) {
        return false;
    }
    if (pairs->count) {
        kf_end_pair(pairs);
    }
    pairs->label = (kf_label){0};
    drafts[0] = kf_start_grid(pairs, drawn ? KF_DRAWN : KF_DIGITS);
    drafts[1] = drafts[0];
    drafts[1].likely = kf_other_role(drafts[0].likely);
    return true;
}

void kf_add_beside(kf_source *source, kf_grid_draft drafts[2], const kf_line *line) {
    int first = 0;
    for (int i = 0; i < 2; i++) {
        kf_grid_draft *draft = &drafts[i];
        if (first < line->count && (!draft->rows || !kf_is_square(draft))) {
            int end = kf_picture_end(line, first);
            kf_add_fields(source, draft, line, first, end);
            first = end;
        }
    }
    // What is left can only be the placement and its legend. A placement has no "." and no digit.
    for (int i = first; i < line->count; i++) {
        if (!first || kf_among(line->fields[i].text.text[0], ".01")) {
            kf_refuse(source, source->line,
                      "ambiguous layout: %s belongs to neither grid of the two side by side, which "
                      "are %d and %d wide and must be square",
                      kf_quotation_of(line->fields[i].text).text, drafts[0].grid.size,
                      drafts[1].grid.size);
        }
    }
}
