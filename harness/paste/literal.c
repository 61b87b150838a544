#include "paste/literal.h"

#include "paste/tokens.h"

#define DIGITS "0123456789"

// The token after what may stand before a row's bracket: new int[], vector<int>, intArrayOf, vec!.
static kf_token past_type(kf_source *source, size_t at) {
    kf_token word = kf_code_at(source, at);
    while (kf_is_letter(word.first) &&
           kf_holds_only(kf_letters_of(kf_text_of(source, word)).text, "ys0")) {
        at = kf_past_any(source, word.end, " \t\n.:<>!");
        if (kf_peek(source, at) == '[') { // int[] or int[3]
            size_t closer = kf_past_any(source, at + 1, " " DIGITS);
            at = kf_peek(source, closer) == ']' ? closer + 1 : at;
        }
        word = kf_code_at(source, at);
    }
    return word;
}

// A cell, good or bad, runs up to a space, a separator, a bracket or a comment.
static size_t past_cell(kf_source *source, size_t at) {
    while (!kf_among(kf_peek(source, at), ",;\t")) {
        kf_token next = kf_token_at(source, at);
        bool goes_on = next.kind == KF_WORD || next.kind == KF_QUOTE || next.kind == KF_SYMBOL;
        if (next.start > at || !goes_on) {
            break;
        }
        at = next.end;
    }
    return at;
}

static bool is_row_string(kf_source *source, kf_token quote) {
    size_t end = kf_past_any(source, quote.end, "01#.");
    return quote.kind == KF_QUOTE && end - quote.end >= KF_MIN_SIZE &&
           kf_peek(source, end) == quote.first && kf_peek(source, end + 1) == ',';
}

bool kf_is_literal(kf_source *source, size_t at) {
    int outer = kf_peek(source, at);
    if (!kf_among(outer, "([{")) {
        return false;
    }
    kf_token inner = past_type(source, at + 1);
    if (inner.kind != KF_OPENER) {
        return outer != '(' && inner.kind == KF_QUOTE && is_row_string(source, inner);
    }
    kf_token cell = past_type(source, inner.end);
    if (cell.kind == KF_OPENER || (cell.kind == KF_QUOTE && is_row_string(source, cell))) {
        return false; // a list of grids
    }
    if (outer == '[' && inner.first == '[' && cell.start == kf_code_at(source, inner.end).start) {
        // A longer string is more likely a test's name than a bad cell.
        size_t string_end = kf_past_string(source, cell.start, strlen("'1.0'"));
        return cell.kind != KF_QUOTE || string_end > cell.start;
    }
    // Other brackets also hold code and remarks, so ask for more.
    return (kf_is_digit(cell.first) || cell.first == '-') &&
           (outer == '{' || kf_code_at(source, past_cell(source, cell.start)).first == ',');
}

bool kf_is_flat_list(kf_source *source) {
    if (kf_peek(source, 0) == '(') {
        return false;
    }
    kf_token first = kf_code_at(source, 1);
    size_t end = kf_past_any(source, first.start, DIGITS);
    bool is_type = kf_peek(source, end) == ']' && // as in Go's [][]int and [3][3]int
                   (kf_peek(source, end + 1) == '[' || kf_is_letter(kf_peek(source, end + 1)));
    return !is_type && (kf_is_digit(first.first) || kf_among(first.first, "]}"));
}

static void refuse_next(kf_source *source, const kf_draft_grid *draft, const char *expected) {
    const char *name = kf_role_name(draft->likely);
    if (kf_peek(source, 0) == KF_END) {
        kf_refuse(source, draft->line, "the text ends before the %s's brackets close", name);
        return;
    }
    size_t end = past_cell(source, 0);
    kf_refuse(source, source->line, "%s in the %s; expected %s",
              kf_quotation_of(kf_text_ahead(source, 0, end ? end : 1)).text, name, expected);
}

// Moves to the next item of a list. False at its end, or after a refusal.
static bool next_item(kf_source *source, int closer, bool is_first) {
    kf_token next = kf_code_at(source, 0);
    if (!is_first && (next.first == ',' || next.first == ';')) {
        next = kf_code_at(source, next.end);
    }
    kf_take(source, next.first == closer ? next.end : next.start);
    return next.first != closer && !source->stopped;
}

static void read_row(kf_source *source, kf_draft_grid *draft) {
    int closer = kf_closer_of(kf_peek(source, 0));
    kf_take(source, 1);
    while (next_item(source, closer, draft->cells == 0)) {
        size_t end = past_cell(source, 0);
        if (end == 0) {
            refuse_next(source, draft, "a cell, 0 or 1, or the bracket that ends the row");
        } else {
            kf_add_cell(source, draft, kf_trimmed(kf_text_ahead(source, 0, end), KF_QUOTES));
            kf_take(source, end);
        }
    }
}

static void read_row_string(kf_source *source, kf_draft_grid *draft, size_t end) {
    draft->is_drawn = kf_among(kf_peek(source, 1), ".#");
    for (kf_span cells = kf_text_ahead(source, 1, end - 1); cells.length;) {
        kf_span cell = kf_first_character(cells);
        kf_add_cell(source, draft, cell);
        cells = kf_after(cells, cell.length);
    }
    kf_take(source, end);
}

void kf_read_literal(kf_pairs *pairs, kf_lead lead) {
    kf_source *source = pairs->source;
    int closer = kf_closer_of(kf_peek(source, 0));
    kf_draft_grid draft = kf_start_grid(pairs, lead);
    kf_take(source, 1);
    while (next_item(source, closer, draft.rows == 0)) {
        kf_take(source, past_type(source, 0).start);
        size_t string_end = kf_past_string(source, 0, KF_MOST_TEXT);
        if (string_end) {
            read_row_string(source, &draft, string_end);
        } else if (kf_among(kf_peek(source, 0), "([{")) {
            read_row(source, &draft);
        } else {
            refuse_next(source, &draft, "a row, or the bracket that ends the grid");
        }
        kf_finish_row(source, &draft);
    }
    kf_add_grid(pairs, &draft);
}
