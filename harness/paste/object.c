#include "paste/object.h"

#include "paste/literal.h"
#include "paste/tokens.h"

typedef struct {
    kf_span name;
    size_t value; // where it starts; 0 if this is no field
} field;

// What is known of the field whose value is being read.
typedef struct {
    kf_lead lead;
    bool is_ignored, is_name;
    kf_phrase strings;
} value;

typedef struct {
    long line, grids_before;
    bool has_grid[2],
        has_exact[2]; // of the key and the lock: a field for it, and one named just so
    bool has_opens, opens;
    bool has_call_fields;
    kf_value call_fields[KF_CALL_FIELDS];
} object;

static size_t past_name(kf_source *source, kf_token name) {
    return name.kind == KF_WORD ? name.end : kf_past_string(source, name.start, KF_MOST_TEXT);
}

static kf_span unquoted(const kf_source *source, size_t start, size_t end) {
    return kf_trimmed(kf_text_ahead(source, start, end), KF_QUOTES " ");
}

static field field_at(kf_source *source, kf_token name) {
    size_t end = past_name(source, name);
    kf_token colon = kf_code_at(source, end);
    if (end == name.start || colon.first != ':' || kf_among(kf_peek(source, colon.end), ":=")) {
        return (field){0};
    }
    return (field){unquoted(source, name.start, end), kf_code_at(source, colon.end).start};
}

bool kf_is_object(kf_source *source, bool puzzle_would_stand) {
    if (kf_peek(source, 0) != '{') {
        return false;
    }
    kf_token name = kf_code_at(source, 1);
    field first = field_at(source, name);
    return first.value ? !kf_is_word(first.name, " public private protected default ")
                       : name.first == '}' && puzzle_would_stand;
}

// Is it "key" or "lock", as `role` has it, and no longer name?
static bool is_exact(kf_span name, int role) {
    return name.length && kf_token_length(name) == name.length &&
           strcmp(kf_letters_of(name).text, role == KF_KEY ? "K" : "L") == 0;
}

static bool has_exact_field_ahead(kf_source *source, int role) {
    kf_token token = kf_code_at(source, 0);
    for (int depth = 0; depth >= 0 && token.kind != KF_TEXT_END;) {
        if (depth == 0 && is_exact(field_at(source, token).name, role)) {
            return true;
        }
        depth += (token.kind == KF_OPENER) - (token.kind == KF_CLOSER);
        size_t end = past_name(source, token);
        token = kf_code_at(source, end > token.end ? end : token.end);
    }
    return false;
}

// Copies the value that comes next, without taking it. All up to the next comma counts, so that
// "1 000" does not pass for 1.
static void note_call_field(kf_source *source, object *into, kf_span name) {
    static const char *const names[KF_CALL_FIELDS] = {
        [KF_FIELD_TIMES] = "times",
        [KF_FIELD_VARIED] = "varied",
        [KF_FIELD_KEY_ADDRESS] = "key_address",
        [KF_FIELD_LOCK_ADDRESS] = "lock_address",
        [KF_FIELD_SAME_GRID] = "same_grid",
        [KF_FIELD_STACK] = "stack",
    };
    for (int i = 0; i < KF_CALL_FIELDS; i++) {
        if (name.length != strlen(names[i]) || strncasecmp(name.text, names[i], name.length) != 0) {
            continue;
        }
        kf_value *noted = &into->call_fields[i];
        size_t end = 0;
        while (end < sizeof noted->text - 1 && kf_peek(source, end) != KF_END &&
               !kf_among(kf_peek(source, end), ",}\n#/")) {
            end++;
        }
        kf_span text = kf_trimmed(kf_text_ahead(source, 0, end), " \t");
        *noted = (kf_value){names[i], source->line, .repeated = noted->name != NULL};
        memcpy(noted->text, text.text, text.length);
        into->has_call_fields = true;
    }
}

// Takes the value if it is a grid. A longer name, such as "turned_key", counts only in an object
// that lacks the exact one. False if this field does not count.
static bool read_grid_field(kf_pairs *pairs, object *into, kf_span name, kf_lead lead) {
    kf_source *source = pairs->source;
    int role = lead.label.role;
    bool *has_exact = &into->has_exact[role == KF_LOCK];
    int quote = kf_among(kf_peek(source, 0), KF_QUOTES); // some exporters put a grid in a string
    bool is_grid = kf_is_literal(source, (size_t)quote);
    if (is_exact(name, role)) {
        *has_exact = true;
        is_grid |= kf_peek(source, 0) == '[' && kf_is_flat_list(source);
    } else if (!is_grid || *has_exact || has_exact_field_ahead(source, role)) {
        *has_exact |= is_grid;
        return false;
    }
    if (into->has_grid[role == KF_LOCK]) {
        kf_refuse(source, source->line, "a second \"%s\" in the object from line %ld; expected one",
                  kf_role_name(role), into->line);
    }
    into->has_grid[role == KF_LOCK] = true;
    if (is_grid) {
        kf_take(source, (size_t)quote);
        kf_read_literal(pairs, lead);
        kf_take(source, quote && kf_among(kf_peek(source, 0), KF_QUOTES));
    }
    return true;
}

static value read_field(kf_pairs *pairs, object *into, field next) {
    kf_source *source = pairs->source;
    kf_take(source, next.value);
    note_call_field(source, into, next.name);
    kf_phrase name = {0};
    kf_add_text(&name, next.name);
    if (strcmp(name.letters, "a") == 0 && (!into->has_opens || kf_is_word(next.name, " opens "))) {
        kf_span word = unquoted(source, 0, past_name(source, kf_token_at(source, 0)));
        into->has_opens = kf_is_word(word, " true 1 false 0 ");
        into->opens = kf_is_word(word, " true 1 ");
    }
    value read = {.lead.in_code = true, .is_name = kf_is_word(next.name, " name ")};
    kf_sense said = kf_sense_of(&name, true, source->line);
    if (kf_names_grid(said)) {
        read.lead.label = (kf_sense){KF_LABEL, said.role, .line = said.line};
    }
    if (!kf_names_grid(said) || !read_grid_field(pairs, into, next.name, read.lead)) {
        // Any other field may wrap puzzles, unless it is one grid or is part of a puzzle.
        bool is_beside_grid =
            (into->has_grid[0] || into->has_grid[1]) && pairs->grids > into->grids_before;
        read.is_ignored = is_beside_grid || kf_is_literal(source, 0);
    }
    return read;
}

// Strings may list the names of unlabelled grids, as "columns": ["lock", "key"] does.
static void read_string(kf_pairs *pairs, value *of) {
    kf_source *source = pairs->source;
    size_t end = kf_past_string(source, 0, KF_MOST_TEXT);
    if (!end) {
        kf_refuse(source, source->line, "a string is not closed on its line; expected a quote");
    } else if (!of->is_ignored && !of->is_name) {
        kf_add_text(&of->strings, kf_text_ahead(source, 0, end));
        kf_sense said = kf_sense_of(&of->strings, false, source->line);
        if (said.kind == KF_LIST && said.role == KF_LOCK) {
            kf_set_heading(pairs, (kf_sense){KF_UNCLEAR, .line = source->line});
        }
    }
    kf_take(source, end);
}

// Moves to the next token in a bracket. False once that has closed, or after a refusal.
static bool next_item(kf_source *source, int opener, long line) {
    kf_token next = kf_code_at(source, 0);
    bool closes = next.first == kf_closer_of(opener);
    if (!closes && (next.kind == KF_CLOSER || next.kind == KF_TEXT_END)) {
        kf_refuse_unclosed(source, opener, line);
    }
    kf_take(source, closes ? next.end : next.start);
    return !closes && !source->stopped;
}

static void read_object(kf_pairs *pairs, int depth, bool must_hold_grids);

// Takes one token, or one bracket with all that it holds.
static void read_item(kf_pairs *pairs, int depth, value *of, bool among_puzzles) {
    kf_source *source = pairs->source;
    kf_token token = kf_token_at(source, 0);
    if (token.kind == KF_QUOTE) {
        read_string(pairs, of);
    } else if (token.kind != KF_OPENER) {
        kf_take(source, token.end);
    } else if (!of->is_ignored && kf_is_literal(source, 0)) {
        kf_read_literal(pairs, of->lead);
    } else if (!of->is_ignored && kf_is_object(source, true)) {
        read_object(pairs, depth, among_puzzles);
    } else {
        long line = source->line;
        long grids_before = pairs->grids;
        bool is_list = token.first == '[';
        kf_enter_bracket(source, depth);
        while (next_item(source, token.first, line)) {
            read_item(pairs, depth + 1, of, is_list && pairs->grids > grids_before);
        }
        kf_end_bracket(pairs, grids_before, is_list && !of->lead.label.kind);
    }
}

static void read_object(kf_pairs *pairs, int depth, bool must_hold_grids) {
    kf_source *source = pairs->source;
    object read = {.line = source->line, .grids_before = pairs->grids};
    value current = {0};
    kf_enter_bracket(source, depth);
    while (next_item(source, '{', read.line)) {
        field next = field_at(source, kf_token_at(source, 0));
        if (next.value) {
            current = read_field(pairs, &read, next);
        } else {
            read_item(pairs, depth + 1, &current, false);
        }
    }
    kf_end_bracket(pairs, read.grids_before, true);
    if (pairs->grids == read.grids_before && must_hold_grids) {
        kf_refuse(source, read.line,
                  "the key and the lock are missing from this object; expected the fields \"key\" "
                  "and \"lock\", each a list of rows");
    }
    // Its other fields belong to a puzzle only if it holds no other.
    if (pairs->grids != read.grids_before + 2 || !pairs->is_whole) {
        return;
    }
    if (read.has_opens) {
        kf_state_answer(pairs, read.opens);
    }
    if (read.has_call_fields && !pairs->record.has_call_fields) {
        pairs->record.has_call_fields = true;
        memcpy(pairs->record.call_fields, read.call_fields, sizeof read.call_fields);
    }
}

void kf_start_object(kf_pairs *pairs) {
    kf_end_pair(pairs);
    kf_end_table(pairs);
    pairs->was_drawn = false;
    pairs->early_answer = 0;
}

void kf_read_object(kf_pairs *pairs, int depth) {
    kf_start_object(pairs);
    read_object(pairs, depth, true);
    kf_release_pair(pairs);
}
