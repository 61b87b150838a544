#include "paste/literal.h"

#include "paste/scan.h"

// What may stand before a row's bracket: new int[], vector<int>, intArrayOf, vec!.
static size_t past_row_type(kf_source *source, size_t at) {
    static const char types[] = "new int integer byte short long uint8_t std vector array arrays "
                                "aslist list listof of arrayof intarrayof mutablelistof vec np";
    for (;;) {
        size_t end = kf_past_word(source, at);
        if (end == at || !kf_is_word(kf_span_ahead(source, at, end), types)) {
            return at;
        }
        at = kf_past_any(source, end, " \t\n.:<>!");
        if (kf_peek(source, at) == '[') { // int[] or int[3]
            size_t closer = kf_past_any(source, at + 1, " 0123456789");
            if (kf_peek(source, closer) == ']') {
                at = kf_past_any(source, closer + 1, " \t\n");
            }
        }
    }
}

static size_t past_value(kf_source *source, size_t at) {
    for (;; at++) {
        int byte = kf_peek(source, at);
        if (kf_is_digit(byte)) {
            continue;
        }
        if (byte == KF_END || kf_among(byte, ", \t\n;[]{}()") || kf_past_comment(source, at) > at) {
            return at;
        }
    }
}

static bool is_row_string(kf_source *source, size_t at) {
    size_t end = kf_past_any(source, at + 1, "01#.");
    return end - at > KF_MIN_SIZE && kf_peek(source, end) == kf_peek(source, at) &&
           kf_peek(source, end + 1) == ',';
}

bool kf_at_literal(kf_source *source) {
    int outer = kf_peek(source, 0);
    size_t at = past_row_type(source, kf_past_blanks(source, 1));
    int inner = kf_peek(source, at);
    if (kf_is_quote(inner)) {
        return outer != '(' && is_row_string(source, at);
    }
    if (!kf_is_opener(inner)) {
        return false;
    }
    size_t start = kf_past_blanks(source, at + 1);
    at = past_row_type(source, start);
    int first = kf_peek(source, at);
    if (kf_is_opener(first) || (kf_is_quote(first) && is_row_string(source, at))) {
        return false;
    }
    if (outer == '[' && inner == '[' && at == start) {
        // A longer string is more likely a test's name than a bad cell.
        return !kf_is_quote(first) || kf_past_string(source, at, strlen("'1.0'")) > at;
    }
    // Other brackets also hold code and remarks, so ask for more.
    if (!kf_is_digit(first) && first != '-') {
        return false;
    }
    return outer == '{' || kf_peek(source, kf_past_blanks(source, past_value(source, at))) == ',';
}

static void refuse_next(kf_source *source, const kf_grid_draft *draft, const char *expected) {
    const char *name = kf_role_name(draft->likely);
    if (kf_peek(source, 0) == KF_END) {
        kf_refuse(source, draft->line, "the text ends before the %s's brackets close", name);
        return;
    }
    size_t end = past_value(source, 0);
    kf_refuse(source, source->line, "%s in the %s; expected %s",
              kf_quotation_of(kf_span_ahead(source, 0, end ? end : 1)).text, name, expected);
}

// Moves to the next item of a list. False at its end, or after an error.
static bool next_item(kf_source *source, int closer, bool first) {
    kf_take(source, kf_past_blanks(source, 0));
    if (!first && (kf_peek(source, 0) == ',' || kf_peek(source, 0) == ';')) {
        kf_take(source, kf_past_blanks(source, 1));
    }
    if (kf_peek(source, 0) == closer) {
        kf_take(source, 1);
        return false;
    }
    return !source->failed;
}

static void read_row(kf_source *source, kf_grid_draft *draft) {
    int closer = kf_closer_of(kf_peek(source, 0));
    kf_take(source, 1);
    while (next_item(source, closer, draft->cells == 0)) {
        size_t end = past_value(source, 0);
        if (end == 0) {
            refuse_next(source, draft, "a cell, 0 or 1, or the bracket that ends the row");
        } else {
            kf_add_cell(source, draft, kf_trimmed(kf_span_ahead(source, 0, end), "\"'"));
            kf_take(source, end);
        }
    }
}

void kf_read_literal(kf_pairs *pairs) {
    kf_source *source = pairs->source;
    kf_grid_draft draft = kf_start_grid(pairs, KF_LITERAL);
    int closer = kf_closer_of(kf_peek(source, 0));
    kf_take(source, 1);
    while (next_item(source, closer, draft.rows == 0)) {
        kf_take(source, past_row_type(source, 0));
        size_t end = kf_past_string(source, 0, KF_MOST_TEXT);
        if (end) {
            draft.form = kf_among(kf_peek(source, 1), ".#") ? KF_DRAWN : KF_LITERAL;
            kf_add_cells(source, &draft, kf_span_ahead(source, 1, end - 1));
            kf_take(source, end);
        } else if (kf_is_opener(kf_peek(source, 0))) {
            read_row(source, &draft);
        } else {
            refuse_next(source, &draft, "a row, or the bracket that ends the grid");
        }
        kf_finish_row(source, &draft);
    }
    draft.form = KF_LITERAL;
    kf_add_grid(pairs, &draft);
}
