#include "paste/prose.h"

#include "paste/literal.h"
#include "paste/scan.h"

static bool follows_grid(const kf_pairs *pairs) {
    return pairs->grids && pairs->last_line == pairs->source->line;
}

static void read_label(kf_prose *prose, kf_pairs *pairs, kf_role role, bool exact) {
    bool beside_last = prose->last_role && !prose->assigned && prose->words_after <= 1;
    if (beside_last && prose->last_role == role) { // 열쇠(key)
        return;
    }
    bool is_header =
        exact && !prose->in_column && prose->column && prose->column != role && !prose->assigned;
    if (is_header) { // key (int[][]) | lock (int[][])
        pairs->lock_first = role == KF_KEY;
    }
    prose->column = exact && !prose->in_column ? role : KF_NO_ROLE;
    prose->listed = beside_last || is_header;
    prose->joined = beside_last && (prose->joined || prose->words_after);
    prose->last_role = role;
    prose->words_after = 0;
    prose->exact = exact;
    prose->assigned = false;
    pairs->label = (kf_label){prose->listed ? KF_NO_ROLE : role, false};
}

static void read_assignment(kf_prose *prose, kf_pairs *pairs, int mark) {
    if (!prose->last_role) {
        return;
    }
    if (mark == '=' && prose->listed && !prose->joined && !prose->assigned && !prose->words_after) {
        kf_settle_pair(pairs);
        pairs->lock_first_once = prose->last_role == KF_KEY; // lock, key = …
    }
    // "key: int[][] =" names a grid, and so does "myKey ="; before a colon only the bare label
    // does.
    bool names_grid = !prose->words_after && prose->exact;
    if (mark == '=') {
        names_grid = !prose->words_after || prose->assigned;
    }
    if (pairs->label.role && names_grid) {
        pairs->label.firm = true;
    }
    prose->assigned = true;
    prose->wants_grid = pairs->label.firm && prose->exact;
}

static void read_answer(const kf_prose *prose, kf_pairs *pairs, bool opens) {
    kf_source *source = pairs->source;
    if (prose->after_answer_label) {
        if (pairs->grids < 2) {
            pairs->answers_lead = true;
        }
        if (pairs->answers_lead && !follows_grid(pairs)) {
            kf_release_pair(pairs);
        }
        if (pairs->answers_lead || pairs->count == 2) {
            kf_state_answer(pairs, opens);
        }
    } else if (!prose->words && follows_grid(pairs)) {
        if (pairs->count == 2) {
            kf_state_answer(pairs, opens);
        }
        kf_end_pair(pairs);
    } else if (!prose->words && pairs->count == 2 && source->line <= pairs->last_line + 1) {
        int next = kf_peek(source, kf_past_any(source, 0, " \t,;\""));
        if (next == '\n' || next == KF_END) {
            kf_state_answer(pairs, opens);
        }
    }
}

static void read_word(kf_prose *prose, kf_pairs *pairs, size_t length) {
    kf_span word = kf_span_ahead(pairs->source, 0, length);
    kf_role role = kf_role_within(word);
    bool exact = kf_role_of(kf_trimmed(word, "_0123456789"));
    int truth = kf_truth_of(word);
    bool is_number = kf_is_digit(word.text[0]) || kf_is_word(word, "x m n mxm nxn");
    bool is_call = kf_is_word(word, "solution");
    bool is_answer_label = kf_is_answer_label(word);
    kf_take(pairs->source, length);
    if (role) {
        read_label(prose, pairs, role, exact);
    } else if (truth >= 0) {
        read_answer(prose, pairs, truth);
    } else if (is_call) {
        *prose = (kf_prose){.words = 1};
        pairs->lock_first = false;
        pairs->label = (kf_label){0};
    } else if (!is_number) {
        prose->words++;
        prose->words_after++;
    }
    prose->in_column = true;
    prose->after_call = is_call;
    prose->after_answer_label = is_answer_label;
}

// A literal's first row, or a bare row of cells.
static bool looks_like_cells(kf_span text) {
    int cells = 0;
    bool opened = true;
    for (size_t i = 0; i < text.length && cells < KF_MIN_SIZE; i++) {
        if (text.text[i] == '0' || text.text[i] == '1') {
            if (opened) {
                cells++;
            }
        } else if (!kf_among(text.text[i], "#/*,;| \t")) {
            opened = kf_is_opener(text.text[i]) || text.text[i] == '\n';
            cells = 0;
        }
    }
    return cells == KF_MIN_SIZE;
}

// A comment counts only if it is a label or an answer and nothing more.
static void read_comment(kf_prose *prose, kf_pairs *pairs, size_t length) {
    kf_source *source = pairs->source;
    bool before_grid = kf_is_opener(kf_peek(source, kf_past_any(source, length, " ")));
    kf_span text = kf_trimmed(kf_span_ahead(source, 0, length), "#/*=:->()0123456789x \t");
    if (!source->commented_grid && looks_like_cells(kf_span_ahead(source, 0, length))) {
        source->commented_grid = source->line;
    }
    kf_role role = kf_role_of(text);
    if (role && follows_grid(pairs) && !before_grid) {
        if (pairs->count && !pairs->held[pairs->count - 1].label.firm) {
            pairs->held[pairs->count - 1].label = (kf_label){role, true};
        }
    } else if (role && !prose->last_role) {
        pairs->label = (kf_label){role, true};
    } else if (kf_truth_of(text) >= 0 && follows_grid(pairs) && pairs->count == 2) {
        kf_state_answer(pairs, kf_truth_of(text));
    }
    prose->after_answer_label = false;
    kf_take(source, length);
}

// Where a grid must come, a flat or empty list is a bad one. Go's [][]int and [3][3]int are types.
static bool at_flat_list(kf_source *source) {
    if (kf_peek(source, 0) == '(') {
        return false;
    }
    size_t first = kf_past_blanks(source, 1);
    int byte = kf_peek(source, first);
    size_t end = kf_past_any(source, first, "0123456789");
    bool is_type = kf_peek(source, end) == ']' &&
                   (kf_peek(source, end + 1) == '[' || kf_is_letter(kf_peek(source, end + 1)));
    return !is_type && (kf_is_digit(byte) || byte == ']' || byte == '}');
}

static void read_opener(kf_prose *prose, kf_nest *nest, bool wants_grid) {
    kf_pairs *pairs = nest->pairs;
    kf_source *source = pairs->source;
    bool is_call = prose->after_call && kf_peek(source, 0) == '(';
    if ((wants_grid && at_flat_list(source)) || kf_at_literal(source)) {
        if (pairs->label.role && prose->exact && !prose->words) {
            pairs->label.firm = true; // "key [[…]]" is as firm as "key = [[…]]"
        }
        if (pairs->label.firm) {
            kf_settle_pair(pairs);
        }
        kf_read_literal(pairs);
        *prose = (kf_prose){0};
        return;
    }
    kf_open_bracket(nest, is_call);
    prose->after_call = false;
    prose->wants_grid = is_call;
    if (nest->objects) {
        *prose = (kf_prose){0};
    }
}

// Quotes mean nothing here, since a table may quote its grids. But "a # b" starts no comment.
static size_t past_quote(kf_source *source) {
    size_t end = kf_past_string(source, 0, 200);
    const char *text = kf_ahead(source);
    bool hides_comment = memchr(text, '#', end) || memchr(text, '/', end);
    bool holds_grid = memmem(text, end, "[[", 2) || memmem(text, end, "{{", 2);
    return hides_comment && !holds_grid ? end : 1;
}

static void read_mark(kf_prose *prose, kf_pairs *pairs, int mark) {
    kf_source *source = pairs->source;
    bool compares = mark == '=' && prose->last_role && prose->words &&
                    (kf_among(source->previous, "=!") || kf_peek(source, 1) == '=');
    if ((mark == '=' && !compares) || mark == ':') {
        read_assignment(prose, pairs, mark);
    } else if (mark == '!' && !prose->last_role) { // != true
        prose->words++;
    } else if (mark == ';' && prose->assigned) {
        pairs->label.firm = false;
    }
    prose->joined = true;
    kf_take(source, kf_is_quote(mark) ? past_quote(source) : 1);
}

void kf_step_in_prose(kf_prose *prose, kf_nest *nest) {
    kf_pairs *pairs = nest->pairs;
    kf_source *source = pairs->source;
    int byte = kf_peek(source, 0);
    if (byte == '\t' || byte == '|') {
        prose->in_column = false;
    }
    if (byte == ' ' || byte == '\t' || byte == ',') {
        kf_take(source, 1);
        return;
    }
    bool wants_grid = prose->wants_grid;
    prose->wants_grid = false;
    size_t word = kf_past_word(source, 0);
    size_t comment = kf_past_comment(source, 0);
    if (word) {
        if (prose->assigned && !prose->words_after && kf_is_digit(byte) && !prose->exact) {
            pairs->label.firm = false; // lock_size = 3
        }
        read_word(prose, pairs, word);
    } else if (comment) {
        read_comment(prose, pairs, comment);
    } else if (kf_is_opener(byte)) {
        read_opener(prose, nest, wants_grid);
    } else if (kf_among(byte, ")]}")) {
        kf_close_bracket(nest);
        prose->joined = true;
    } else {
        read_mark(prose, pairs, byte);
    }
}

void kf_end_prose_line(kf_prose *prose, kf_nest *nest) {
    kf_pairs *pairs = nest->pairs;
    kf_role alone = KF_NO_ROLE; // the label, if the line holds nothing else
    if (prose->exact && !prose->assigned && !prose->words) {
        alone = pairs->label.role;
    }
    if (alone && prose->above && alone != prose->above) { // a table pasted one cell to a line
        pairs->lock_first = prose->above == KF_LOCK;
    } else if (alone) {
        pairs->label.firm = true;
    }
    if (prose->words && !prose->last_role && !pairs->label.firm) {
        pairs->label = (kf_label){0};
    }
    // A title's bracket ends with its line.
    while (nest->depth && nest->frames[nest->depth - 1].kind == KF_REMARK &&
           nest->frames[nest->depth - 1].grids_before == pairs->grids) {
        nest->depth--;
    }
    kf_settle_pair(pairs);
    *prose = (kf_prose){.above = alone};
}
