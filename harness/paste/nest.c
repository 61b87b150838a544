#include "paste/nest.h"

#include "paste/literal.h"
#include "paste/scan.h"

#include <stdio.h>

static size_t past_name(kf_source *source, size_t at) {
    return kf_is_quote(kf_peek(source, at)) ? kf_past_string(source, at, KF_MOST_TEXT)
                                            : kf_past_word(source, at);
}

static kf_span unquoted(const kf_source *source, size_t from, size_t to) {
    return kf_trimmed(kf_span_ahead(source, from, to), "\"'\1\2 ");
}

static bool is_in_list(const kf_nest *nest) {
    return nest->depth && nest->frames[nest->depth - 1].kind == KF_LIST;
}

static bool starts_outer_line(const kf_nest *nest) {
    return !nest->depth && nest->pairs->source->previous == '\n';
}

static kf_frame_kind kind_ahead(const kf_nest *nest) {
    kf_source *source = nest->pairs->source;
    int opener = kf_peek(source, 0);
    size_t at = kf_past_blanks(source, 1);
    if (opener != '{') {
        return opener == '[' && kf_is_opener(kf_peek(source, at)) ? KF_LIST : KF_REMARK;
    }
    if (kf_peek(source, at) == '}') { // an object only where a puzzle would stand
        return is_in_list(nest) || starts_outer_line(nest) ? KF_JSON_OBJECT : KF_BLOCK;
    }
    size_t end = past_name(source, at);
    size_t colon = kf_past_blanks(source, end);
    bool is_field = end > at && kf_peek(source, colon) == ':' &&
                    kf_peek(source, colon + 1) != ':' &&
                    !kf_is_word(kf_span_ahead(source, at, end), "public private protected default");
    return is_field ? KF_JSON_OBJECT : KF_BLOCK;
}

static bool is_ignored(const kf_nest *nest) {
    return nest->depth && nest->frames[nest->depth - 1].ignored;
}

static void push(kf_nest *nest, kf_frame_kind kind, bool ignored) {
    kf_pairs *pairs = nest->pairs;
    kf_source *source = pairs->source;
    if (kind == KF_JSON_OBJECT && !nest->objects) {
        kf_end_pair(pairs);
        pairs->after_drawing = pairs->lock_first = pairs->lock_first_once = false;
    } else if (kind == KF_JSON_OBJECT && pairs->settled) {
        kf_release_pair(pairs);
    }
    if (nest->depth == KF_MOST_DEPTH) {
        kf_refuse(source, source->line, "brackets are nested %d deep; the limit is %d",
                  KF_MOST_DEPTH + 1, KF_MOST_DEPTH);
        return;
    }
    if (kind == KF_JSON_OBJECT) {
        nest->objects++;
        pairs->label = (kf_label){0};
    }
    // A "{" that starts a line may be an object that was cut short.
    bool must_close =
        kind == KF_JSON_OBJECT || kind == KF_LIST || (kind == KF_BLOCK && starts_outer_line(nest));
    nest->frames[nest->depth++] = (kf_frame){.kind = kind,
                                             .opener = kf_peek(source, 0),
                                             .line = source->line,
                                             .grids_before = pairs->grids,
                                             .must_close = must_close,
                                             .ignored = ignored};
    kf_take(source, 1);
}

void kf_open_bracket(kf_nest *nest, bool is_call) {
    push(nest, is_call ? KF_CALL : kind_ahead(nest), is_ignored(nest));
}

// They belong to a puzzle only if the object holds no other.
static void pass_on_call_fields(const kf_frame *frame, kf_pairs *pairs) {
    kf_record *record = &pairs->record;
    bool holds_one_puzzle = pairs->count == 2 && pairs->grids == frame->grids_before + 2;
    if (frame->has_call_fields && holds_one_puzzle && !record->has_call_fields) {
        record->has_call_fields = true;
        memcpy(record->call_fields, frame->call_fields, sizeof record->call_fields);
    }
}

static void end_object(kf_nest *nest, const kf_frame *frame) {
    kf_pairs *pairs = nest->pairs;
    bool among_puzzles =
        is_in_list(nest) && pairs->grids > nest->frames[nest->depth - 1].grids_before;
    if (pairs->grids > frame->grids_before) {
        if (frame->has_opens && pairs->count == 2) {
            kf_state_answer(pairs, frame->opens);
        }
        pass_on_call_fields(frame, pairs);
    } else if (!nest->objects || among_puzzles) {
        kf_refuse(pairs->source, frame->line,
                  "the key and the lock are missing from this object; expected the fields \"key\" "
                  "and \"lock\", each a list of rows");
    }
    if (!nest->objects) {
        kf_release_pair(pairs);
    }
}

static void refuse_unclosed(kf_source *source, const kf_frame *frame) {
    kf_refuse(source, frame->line, "\"%c\" is never closed; expected \"%c\"", frame->opener,
              kf_closer_of(frame->opener));
}

void kf_close_bracket(kf_nest *nest) {
    kf_pairs *pairs = nest->pairs;
    int closer = kf_peek(pairs->source, 0);
    kf_take(pairs->source, 1);
    if (!nest->depth || kf_closer_of(nest->frames[nest->depth - 1].opener) != closer) {
        if (nest->objects) {
            refuse_unclosed(pairs->source, &nest->frames[nest->depth - 1]);
        }
        return; // as in the title "1) Example"
    }
    nest->depth--;
    const kf_frame *frame = &nest->frames[nest->depth];
    long grids_inside = pairs->grids - frame->grids_before;
    // A puzzle that starts in such brackets must end in them.
    bool encloses_puzzles = frame->kind == KF_JSON_OBJECT || frame->kind == KF_CALL ||
                            (frame->kind == KF_LIST && !pairs->held[0].label.firm);
    if (grids_inside && encloses_puzzles && pairs->count == 1) {
        kf_end_pair(pairs);
    } else if (grids_inside >= 2 && (encloses_puzzles || !nest->objects)) {
        kf_settle_pair(pairs);
    }
    if (frame->kind == KF_JSON_OBJECT) {
        nest->objects--;
        end_object(nest, frame);
    }
}

// Some exporters put the whole grid in a string.
static void read_grid_field(kf_nest *nest, kf_role role) {
    kf_source *source = nest->pairs->source;
    kf_frame *frame = &nest->frames[nest->depth - 1];
    int quote = kf_peek(source, 0);
    bool in_string = kf_is_quote(quote) && kf_peek(source, 1) == '[' && kf_peek(source, 2) == '[';
    if (in_string) {
        kf_take(source, 1);
    }
    if (frame->named[role]) {
        kf_refuse(source, source->line, "a second \"%s\" in the object from line %ld; expected one",
                  kf_role_name(role), frame->line);
    }
    frame->named[role] = true;
    nest->pairs->label = (kf_label){role, true};
    if (kf_peek(source, 0) == '[' || (kf_is_opener(kf_peek(source, 0)) && kf_at_literal(source))) {
        kf_read_literal(nest->pairs);
        if (in_string && kf_peek(source, 0) == quote) {
            kf_take(source, 1);
        }
    } else if (!kf_is_letter(kf_peek(source, 0))) { // a word may be np.array
        nest->pairs->label = (kf_label){0};
    }
}

static const char *const call_field_names[KF_CALL_FIELDS] = {
    [KF_FIELD_TIMES] = "times",
    [KF_FIELD_VARIED] = "varied",
    [KF_FIELD_KEY_ADDRESS] = "key_address",
    [KF_FIELD_LOCK_ADDRESS] = "lock_address",
    [KF_FIELD_SAME_GRID] = "same_grid",
    [KF_FIELD_STACK] = "stack",
};

// KF_CALL_FIELDS if it is none of them.
static int call_field_named(kf_span name) {
    int field = 0;
    while (field < KF_CALL_FIELDS && !kf_is_word(name, call_field_names[field])) {
        field++;
    }
    return field;
}

// Copies the value that comes next, without taking it. All up to the next comma counts, so that
// "1 000" does not pass for 1.
static void note_call_field(kf_source *source, kf_frame *frame, int field) {
    kf_value *value = &frame->call_fields[field];
    size_t end = 0;
    while (end < sizeof value->text - 1 && kf_peek(source, end) != KF_END &&
           !kf_among(kf_peek(source, end), ",}\n#/")) {
        end++;
    }
    kf_span text = kf_trimmed(kf_span_ahead(source, 0, end), " \t");
    snprintf(value->text, sizeof value->text, "%.*s", (int)text.length, text.text);
    value->repeated = value->name != NULL;
    value->name = call_field_names[field];
    value->line = source->line;
    frame->has_call_fields = true;
}

// The name is the first `length` bytes ahead, and the value starts at `value`.
static void read_field(kf_nest *nest, size_t length, size_t value) {
    kf_pairs *pairs = nest->pairs;
    kf_source *source = pairs->source;
    kf_frame *frame = &nest->frames[nest->depth - 1];
    kf_span name = unquoted(source, 0, length);
    kf_role role = kf_role_of(name);
    int call_field = call_field_named(name);
    bool is_answer = kf_is_word(name, "opens") || (kf_is_answer_label(name) && !frame->has_opens);
    bool beside_grid = frame->named[KF_KEY] || frame->named[KF_LOCK];
    pairs->label = (kf_label){0};
    kf_take(source, value);
    if (call_field < KF_CALL_FIELDS) {
        note_call_field(source, frame, call_field);
    }
    if (role) {
        read_grid_field(nest, role);
    } else if (kf_is_opener(kf_peek(source, 0))) {
        // Any other field may wrap puzzles, unless it is one grid or is part of a puzzle.
        bool ignored = (beside_grid && pairs->grids > frame->grids_before) || kf_at_literal(source);
        push(nest, kind_ahead(nest), ignored);
    } else if (is_answer) {
        size_t end = past_name(source, 0);
        kf_span word = unquoted(source, 0, end);
        int truth = kf_truth_of(word);
        if (truth < 0) {
            truth = kf_cell_of(word);
        }
        frame->has_opens = truth >= 0;
        frame->opens = truth > 0;
    }
}

void kf_step_in_object(kf_nest *nest) {
    kf_source *source = nest->pairs->source;
    int byte = kf_peek(source, 0);
    size_t end = past_name(source, 0);
    if (end) {
        size_t colon = kf_past_blanks(source, end);
        if (kf_peek(source, colon) == ':' && !is_ignored(nest)) {
            read_field(nest, end, kf_past_blanks(source, colon + 1));
        } else {
            kf_take(source, end);
        }
    } else if (kf_is_quote(byte)) {
        kf_refuse(source, source->line, "a string is not closed on its line; expected a quote");
    } else if (kf_is_opener(byte) && !is_ignored(nest) && kf_at_literal(source)) {
        kf_read_literal(nest->pairs);
    } else if (kf_is_opener(byte)) {
        kf_open_bracket(nest, false);
    } else if (kf_among(byte, ")]}")) {
        kf_close_bracket(nest);
    } else {
        end = kf_past_blanks(source, 0);
        kf_take(source, end ? end : 1);
    }
}

void kf_end_nest(kf_nest *nest) {
    for (int i = nest->depth - 1; i >= 0; i--) {
        if (nest->frames[i].must_close) {
            refuse_unclosed(nest->pairs->source, &nest->frames[i]);
        }
    }
}
