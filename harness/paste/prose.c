#include "paste/prose.h"

#include "paste/literal.h"
#include "paste/object.h"
#include "paste/rows.h"
#include "paste/tokens.h"

// A list starts with another bracket. Any bracket from ASIDE on may be a title's, and never close.
typedef enum { OUTSIDE, BLOCK, LIST, ASIDE, CALL, SOLUTION } scope_kind;

// The inside of a bracket, or the text outside any.
typedef struct {
    scope_kind kind;
    int closer, depth;
    long grids_before;
    uint64_t function; // of a call
    kf_lead lead;      // what the text before the bracket says of the grids in it
    kf_phrase phrase;  // since the last grid or the line's start
    bool follows_grid; // that phrase does
    kf_sense reach;    // that grid's label, which reaches over a comma: "key: [[…]], [[…]]"
} scope;

static void read_text(kf_prose *prose, scope *in);

static bool holds_grids(const kf_prose *prose, const scope *in) {
    return prose->pairs->grids > in->grids_before;
}

static kf_sense firmer(kf_sense near, kf_sense far) {
    return far.kind > near.kind ? far : near;
}

// What is said of a grid that starts here.
static kf_lead lead_of(const kf_prose *prose, const scope *in) {
    const kf_phrase *phrase = &in->phrase;
    long line = prose->pairs->source->line;
    kf_lead lead = in->lead;
    lead.label = firmer(prose->label, lead.label);
    lead.in_code |= strchr(phrase->letters, '=') != NULL;
    lead.joint = phrase->joint ? phrase->joint : ' ';
    lead.joint = prose->pairs->last_line == line ? lead.joint : '\n';
    kf_sense own = kf_sense_of(phrase, true, line);
    if (own.kind >= KF_UNCLEAR) {
        lead.order = firmer(own, lead.order);
        lead.label = (kf_sense){0};
    } else if (kf_holds_only(phrase->letters, ",&")) {
        lead.label = firmer(lead.label, in->reach);
    } else if (in->kind != SOLUTION || phrase->last != ',') { // solution(key, [[…]])
        lead.label = firmer(own, lead.label);
    }
    return lead;
}

// Starts a new phrase after grids that had this lead.
static void pass_grids(kf_prose *prose, scope *in, kf_lead lead) {
    if (lead.order.kind == KF_LIST && lead.order.role == KF_LOCK && !in->depth && !lead.in_code) {
        // "lock, key: [[…]], [[…]]" may be meant for the next lines too.
        prose->pairs->heading = (kf_sense){KF_UNCLEAR, .line = lead.order.line};
        prose->pairs->heading_grids = -1;
    }
    in->reach = lead.label.kind == KF_LABEL ? lead.label : (kf_sense){0};
    prose->label = lead.label.is_plural && !in->depth ? in->reach : (kf_sense){0};
    prose->above = in->phrase = (kf_phrase){0};
    in->follows_grid = true;
}

// A phrase that leads to no grid on its line is a label or a header for those below, or a title.
// Two labels in a row are a header that was pasted a cell to a line, or the fields of a struct.
static void look_below(kf_prose *prose, const kf_phrase *phrase, kf_sense said) {
    kf_sense heading = said;
    if (kf_names_grid(said) && prose->above.letters[0] && said.role != prose->label.role) {
        kf_add_letters(&prose->above, ",");
        kf_add_letters(&prose->above, phrase->letters);
        heading = kf_sense_of(&prose->above, false, prose->label.line);
    }
    if (heading.kind == KF_LIST || heading.kind == KF_UNCLEAR) {
        kf_set_heading(prose->pairs, heading);
    }
    if (said.kind >= KF_LABEL || prose->label.kind != KF_LABEL) {
        bool is_label = said.kind <= KF_LABEL && heading.kind != KF_LIST;
        prose->label = is_label ? said : (kf_sense){0};
        prose->above = is_label && kf_names_grid(said) ? *phrase : (kf_phrase){0};
    }
}

static void end_phrase(kf_prose *prose, scope *in) {
    kf_pairs *pairs = prose->pairs;
    const kf_phrase *phrase = &in->phrase;
    kf_sense said = kf_sense_of(phrase, false, pairs->source->line);
    bool trails = in->follows_grid && phrase->last != ':';
    bool is_cell = trails && phrase->joint &&
                   (in->lead.order.kind == KF_LIST || pairs->heading.kind == KF_LIST);
    if (trails && !is_cell && kf_names_grid(said)) {
        kf_label_last_grid(pairs, said);
    } else if (!is_cell && strpbrk(phrase->letters, "KLTw")) {
        look_below(prose, phrase, said);
    }
    if (!in->follows_grid && strchr(phrase->letters, 'w') && !strpbrk(phrase->letters, "KLtf")) {
        pairs->early_answer = 0; // it was a variable in some code
    }
    in->phrase = (kf_phrase){0};
}

// "true" or "false" has just been taken. It is an answer after an answer's label, or by itself.
static void read_truth(kf_prose *prose, scope *in, char truth) {
    kf_pairs *pairs = prose->pairs;
    const char *letters = in->phrase.letters;
    bool has_label = strchr(letters, 'a') && in->phrase.last != 'w' &&
                     (in->kind != BLOCK || holds_grids(prose, in));
    if (strchr(letters, '!') || !(has_label || !strpbrk(letters, in->follows_grid ? "w" : "w="))) {
        return;
    }
    if (in->follows_grid) {
        end_phrase(prose, in);
    }
    size_t end = kf_past_any(pairs->source, 0, " \t,;|." KF_QUOTES);
    bool starts_row = !has_label && !kf_is_line_end(kf_peek(pairs->source, end));
    if (in->follows_grid && !has_label && pairs->count == 1) {
        kf_end_pair(pairs);
    } else if (pairs->count == 1 || !pairs->grids ||
               (!in->follows_grid && (pairs->answers_lead || starts_row))) {
        kf_release_pair(pairs);
        pairs->early_answer = truth;
    } else {
        kf_state_answer(pairs, truth == 't');
    }
}

static void read_comment(kf_prose *prose, scope *in, kf_span text) {
    kf_source *source = prose->pairs->source;
    bool is_row =
        text.length > 6 && kf_is_made_of(text, "#/*01, \t\n") && !kf_is_made_of(text, "#/* \t\n");
    if (!prose->commented_grid && (is_row || memmem(text.text, text.length, "[[", 2) ||
                                   memmem(text.text, text.length, "{{", 2))) {
        prose->commented_grid = source->line;
    }
    kf_sense said = kf_sense_of_comment(text, source->line);
    kf_span word = kf_trimmed(text, "#/*=:->() \t");
    kf_take(source, text.length);
    bool trails = in->follows_grid && kf_token_at(source, 0).kind != KF_OPENER;
    if (trails && kf_is_word(word, " true false ")) {
        read_truth(prose, in, kf_letters_of(word).text[0]);
    } else if (trails && said.kind && said.kind <= KF_LABEL) {
        kf_label_last_grid(prose->pairs, said);
    } else if (said.kind && !trails && !strpbrk(in->phrase.letters, "KL")) {
        look_below(prose, &(kf_phrase){.letters = {(char)said.role}}, said);
    }
}

// A function's brackets hold no grid, but they may list its parameters. If the lock is first,
// that also leaves the order of any bare grids in doubt.
static void note_parameters(kf_prose *prose, const scope *in) {
    kf_pairs *pairs = prose->pairs;
    const char *letters = in->phrase.letters;
    if (!strchr(letters, KF_KEY) || !strchr(letters, KF_LOCK)) {
        return;
    }
    kf_sense list = {KF_LIST, *strpbrk(letters, "KL"), .line = pairs->source->line};
    if (in->kind == SOLUTION && list.role == KF_LOCK && prose->solution_line) {
        kf_refuse_late_order(pairs->source, list.line, prose->solution_line);
    } else if (in->kind == SOLUTION) {
        bool is_plain = prose->solution.kind
                            ? prose->solution.kind == KF_LIST && prose->solution.role == list.role
                            : list.role == KF_KEY || !strchr(letters, '=');
        prose->solution = is_plain ? list : (kf_sense){KF_UNCLEAR, .line = list.line};
    }
    if (list.role == KF_LOCK && !strchr(letters, '=')) {
        prose->lock_first = in->function;
    }
    // Once grids have had those labels, these are their variables.
    bool are_variables = pairs->grids && pairs->assumed_line != pairs->record.line;
    if (list.role == KF_LOCK && !are_variables) {
        kf_set_heading(pairs, (kf_sense){KF_UNCLEAR, .line = list.line});
    }
}

// Takes a bracket that opens neither a grid nor an object, and all that it holds.
static void read_inside(kf_prose *prose, scope *out, scope in) {
    kf_pairs *pairs = prose->pairs;
    kf_source *source = pairs->source;
    int opener = kf_peek(source, 0);
    long line = source->line;
    // A "{" that starts a line may be an object that was cut short.
    bool must_close =
        in.kind == LIST || (opener == '{' && !out->depth && kf_peek_before(source, 0) == '\n');
    kf_sense waiting = prose->label;
    kf_lead lead = in.lead;
    prose->label = (kf_sense){0};
    if (lead.label.kind != KF_LABEL) { // a mention is of the first grid at most
        prose->label = lead.label;
        in.lead.label = (kf_sense){0};
    }
    if (lead.order.is_plural) { // the brackets in "locks, keys = […], […]" hold no puzzles
        in.lead.order.kind = KF_UNCLEAR;
    }
    kf_enter_bracket(source, out->depth);
    read_text(prose, &in);
    if (kf_peek(source, 0) == in.closer) {
        kf_take(source, 1);
    } else if (must_close) {
        kf_refuse_unclosed(source, opener, line);
    }
    if (holds_grids(prose, &in)) {
        end_phrase(prose, &in);
        pass_grids(prose, out, lead);
        bool is_labelled = pairs->held[0].lead.label.kind == KF_LABEL;
        if (in.kind == SOLUTION) {
            kf_end_table(pairs);
            prose->solution_line =
                prose->solution.line || is_labelled ? prose->solution_line : line;
        }
        kf_end_bracket(pairs, in.grids_before,
                       in.kind == SOLUTION || (in.kind == LIST && !is_labelled));
        if (pairs->is_whole) {
            kf_release_pair(pairs);
        }
        return;
    }
    prose->label = waiting;
    if (in.kind >= CALL) {
        note_parameters(prose, &in);
    } else { // without a label, it is a unit or a remark
        kf_add_letters(&out->phrase, strpbrk(in.phrase.letters, "KLo") ? in.phrase.letters : "y");
        out->phrase.is_plural |= in.phrase.is_plural && strpbrk(in.phrase.letters, "KL");
    }
}

// `kind` is ASIDE, unless a function's name has come before it.
static void read_bracket(kf_prose *prose, scope *out, scope_kind kind) {
    kf_pairs *pairs = prose->pairs;
    kf_source *source = pairs->source;
    const kf_phrase *phrase = &out->phrase;
    int opener = kf_peek(source, 0);
    kf_lead lead = lead_of(prose, out);
    bool wants_grid = phrase->last ? kf_among(phrase->last, ":=") && lead.label.kind == KF_LABEL &&
                                         !phrase->is_plural && !phrase->has_part
                                   : out->kind == SOLUTION && !holds_grids(prose, out);
    if (kf_is_literal(source, 0) || (wants_grid && kf_is_flat_list(source))) {
        kf_read_literal(pairs, lead);
        prose->has_grids = true;
        pass_grids(prose, out, lead);
        return;
    }
    if (kf_is_object(source,
                     out->kind == LIST || (!out->depth && kf_peek_before(source, 0) == '\n'))) {
        kf_read_object(pairs, out->depth);
        pass_grids(prose, out, (kf_lead){0});
        return;
    }
    bool holds_brackets = kf_code_at(source, 1).kind == KF_OPENER;
    if (opener == '{') {
        kind = BLOCK; // of code, which no label reaches into, unless it is a value
        lead = holds_brackets || kf_among(phrase->last, ":=y") ? lead : (kf_lead){.in_code = true};
    } else if (opener == '[' && holds_brackets) {
        kind = LIST;
    } else if (kind == SOLUTION) {
        lead.label = (kf_sense){0};
        lead.order = prose->solution.line ? prose->solution : (kf_sense){KF_LIST, .role = KF_KEY};
    } else if (kind == CALL && prose->called == prose->lock_first) {
        lead.order = (kf_sense){KF_LIST, .role = KF_LOCK};
    }
    lead.in_code |= kind >= CALL;
    read_inside(prose, out,
                (scope){kind, kf_closer_of(opener), out->depth + 1, pairs->grids, prose->called,
                        .lead = lead});
}

// A function's name is a mere mention, and none at all where another word defines or asserts it.
static void read_word(kf_prose *prose, scope *in, kf_span word) {
    kf_source *source = prose->pairs->source;
    kf_letters letters = kf_letters_of(word);
    bool is_solution = kf_is_word(word, " solution ");
    kf_take(source, word.length);
    kf_token next = kf_token_at(source, 0);
    if (next.first == '(' && (!next.start || is_solution) &&
        !kf_holds_only(letters.text, "yse0c")) {
        bool is_mention =
            in->phrase.last != 'w' && strpbrk(letters.text, "KL") && !strchr(letters.text, '-');
        prose->called = kf_hash(KF_HASH_START, word.text, word.length);
        kf_add_letters(&in->phrase, is_mention ? letters.text : "");
        kf_add_letters(&in->phrase, "w");
        kf_take(source, next.start);
        read_bracket(prose, in, is_solution ? SOLUTION : CALL);
        return;
    }
    if (is_solution && next.first == '=') { // a lambda, whose parameters may be in any order
        prose->solution = (kf_sense){.line = source->line};
    }
    if (kf_among(letters.text[0], "tf") && !strchr(letters.text, 'w')) {
        read_truth(prose, in, letters.text[0]);
    }
    kf_add_letters(&in->phrase, letters.text);
}

// False if the scope ends with the line. A statement goes on after "=", and a bracket without grids
// after a comma.
static bool read_line_end(kf_prose *prose, scope *in) {
    char last = in->phrase.last;
    bool may_be_title = in->kind >= ASIDE && !holds_grids(prose, in);
    bool goes_on = last == '=' || (may_be_title && (!last || last == ','));
    if (may_be_title && !goes_on) {
        return false;
    }
    if (!goes_on) {
        end_phrase(prose, in);
    }
    in->follows_grid = false;
    in->reach = (kf_sense){0};
    kf_take(prose->pairs->source, 1);
    kf_release_pair(prose->pairs);
    return goes_on || in->depth;
}

// True if it took any lines.
static bool read_rows(kf_prose *prose, scope *in) {
    kf_pairs *pairs = prose->pairs;
    long grids_before = pairs->grids;
    bool took = kf_peek_before(pairs->source, 0) == '\n' && kf_read_rows(pairs, lead_of(prose, in));
    if (pairs->grids > grids_before) {
        prose->has_grids = true;
        pass_grids(prose, in, pairs->held[pairs->count ? 0 : 1].lead);
        in->follows_grid = false;
        in->reach = (kf_sense){0};
    }
    return took;
}

// Up to the scope's closer, which it leaves.
static void read_text(kf_prose *prose, scope *in) {
    enum { LONGEST_STRING = 200, WIDE_GAP = 2 };
    kf_source *source = prose->pairs->source;
    for (bool goes_on = true; goes_on;) {
        if (read_rows(prose, in)) {
            goes_on = in->depth;
            continue;
        }
        kf_token token = kf_token_at(source, 0);
        kf_span text = kf_text_of(source, token);
        if (token.start >= WIDE_GAP && token.kind == KF_WORD && in->phrase.last &&
            !kf_among(in->phrase.last, ":=")) {
            kf_add_letters(&in->phrase, ",");
        }
        kf_take(source, token.start);
        if (token.kind == KF_TEXT_END || (in->depth && token.first == in->closer)) {
            goes_on = false;
        } else if (token.kind == KF_LINE_END) {
            goes_on = read_line_end(prose, in);
        } else if (token.kind == KF_WORD) {
            read_word(prose, in, text);
        } else if (token.kind == KF_OPENER) {
            read_bracket(prose, in, ASIDE);
        } else if (token.kind == KF_COMMENT) {
            read_comment(prose, in, text);
        } else {
            source->quoted =
                source->quoted ? source->quoted : kf_past_string(source, 0, LONGEST_STRING);
            kf_add_text(&in->phrase, text);
            kf_take(source, text.length);
        }
    }
}

void kf_read_line(kf_prose *prose) {
    scope outside = {OUTSIDE, .grids_before = prose->pairs->grids};
    read_text(prose, &outside);
    end_phrase(prose, &outside); // the last line may have no end
}

// Text after the last grid may show that an order was wrongly assumed: a loop over "lock, key", or
// labels that stand under their grids.
void kf_end_prose(kf_prose *prose) {
    kf_pairs *pairs = prose->pairs;
    kf_end_pair(pairs);
    bool is_list = kf_may_put_lock_first(pairs->heading) && pairs->heading_grids == pairs->grids;
    bool is_caption = prose->label.kind == KF_LABEL && prose->label.role == KF_KEY &&
                      pairs->held[1].lead.label.kind == KF_LABEL;
    if (pairs->assumed_line && (is_list || (is_caption && prose->label.line > pairs->last_line))) {
        kf_refuse_late_order(pairs->source, is_list ? pairs->heading.line : prose->label.line,
                             pairs->assumed_line);
    }
}
