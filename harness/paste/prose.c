#include "paste/prose.h"

#include "paste/literal.h"
#include "paste/object.h"
#include "paste/rows.h"
#include "paste/tokens.h"

static void read_text(kf_context *context, kf_scope *in);

// Takes a bracket that opens neither a grid nor an object, and all that it holds.
static void read_inside(kf_context *context, kf_scope *out, kf_scope in) {
    kf_pairs *pairs = context->pairs;
    kf_source *source = pairs->source;
    int opener = kf_peek(source, 0);
    long line = source->line;
    // A "{" that starts a line may be an object that was cut short.
    bool must_close =
        in.kind == KF_ARRAY || (opener == '{' && !out->depth && kf_peek_before(source, 0) == '\n');
    kf_sense waiting = context->label;
    kf_lead lead = in.lead;
    context->label = (kf_sense){0};
    if (lead.label.kind != KF_LABEL) { // a mention is of the first grid at most
        context->label = lead.label;
        in.lead.label = (kf_sense){0};
    }
    if (lead.order.is_plural) { // the brackets in "locks, keys = […], […]" hold no puzzles
        in.lead.order.kind = KF_UNCLEAR;
    }
    kf_enter_bracket(source, out->depth);
    read_text(context, &in);
    if (kf_peek(source, 0) == in.closer) {
        kf_take(source, 1);
    } else if (must_close) {
        kf_refuse_unclosed(source, opener, line);
    }
    if (kf_holds_grids(context, &in)) {
        kf_end_phrase(context, &in);
        kf_pass_grids(context, out, lead);
        bool is_labelled = pairs->held[0].lead.label.kind == KF_LABEL;
        if (in.kind == KF_SOLUTION) {
            kf_end_table(pairs);
            context->solution_line =
                context->solution.line || is_labelled ? context->solution_line : line;
        }
        kf_end_bracket(pairs, in.grids_before,
                       in.kind == KF_SOLUTION || (in.kind == KF_ARRAY && !is_labelled));
        if (pairs->is_whole) {
            kf_release_pair(pairs);
        }
        return;
    }
    context->label = waiting;
    kf_pass_bracket(context, out, &in);
}

// `in` has the kind KF_ASIDE, unless a function's name has come before the bracket.
static void read_bracket(kf_context *context, kf_scope *out, kf_scope in) {
    kf_pairs *pairs = context->pairs;
    kf_source *source = pairs->source;
    const kf_phrase *phrase = &out->phrase;
    int opener = kf_peek(source, 0);
    kf_lead lead = kf_lead_of(context, out);
    bool wants_grid = phrase->last ? kf_among(phrase->last, ":=") && lead.label.kind == KF_LABEL &&
                                         !phrase->is_plural && !phrase->has_part
                                   : out->kind == KF_SOLUTION && !kf_holds_grids(context, out);
    if (kf_is_literal(source, 0) || (wants_grid && kf_is_flat_list(source))) {
        kf_read_literal(pairs, lead);
        context->has_grids = true;
        kf_pass_grids(context, out, lead);
        return;
    }
    if (kf_is_object(source,
                     out->kind == KF_ARRAY || (!out->depth && kf_peek_before(source, 0) == '\n'))) {
        kf_read_object(pairs, out->depth);
        kf_pass_grids(context, out, (kf_lead){0});
        return;
    }
    bool holds_brackets = kf_code_at(source, 1).kind == KF_OPENER;
    in.lead = lead;
    in.lead.in_code |= in.kind >= KF_CALL;
    if (opener == '{') {
        in.kind = KF_BLOCK;
        if (!holds_brackets && !kf_among(phrase->last, ":=y")) { // it is code, and no value
            in.lead = (kf_lead){.label = lead.label, .in_code = true};
            in.lead.label.kind = lead.label.kind == KF_LABEL ? KF_MENTION : lead.label.kind;
        }
    } else if (opener == '[' && holds_brackets) {
        in.kind = KF_ARRAY;
    } else if (in.kind == KF_SOLUTION) {
        in.lead.label = (kf_sense){0};
        in.lead.order =
            context->solution.line ? context->solution : (kf_sense){KF_LIST, .role = KF_KEY};
    } else if (in.kind == KF_CALL && in.function == context->lock_first) {
        in.lead.order = (kf_sense){KF_LIST, .role = KF_LOCK};
    }
    in.closer = kf_closer_of(opener);
    in.depth = out->depth + 1;
    in.grids_before = pairs->grids;
    read_inside(context, out, in);
}

static uint64_t hash_of(kf_span name) {
    g_autofree char *digits =
        g_compute_checksum_for_string(G_CHECKSUM_SHA1, name.text, (gssize)name.length);
    digits[2 * sizeof(uint64_t)] = '\0';
    return g_ascii_strtoull(digits, NULL, 16);
}

static void read_word(kf_context *context, kf_scope *in, kf_span word) {
    kf_source *source = context->pairs->source;
    kf_letters letters = kf_letters_of(word);
    bool is_solution = kf_is_word(word, " solution ");
    kf_take(source, word.length);
    kf_token next = kf_token_at(source, 0);
    if (next.first == '(' && (!next.start || is_solution) &&
        !kf_holds_only(letters.text, "yse0c")) {
        // A function's name is a mere mention, if it holds one label.
        const char *label = strchr(letters.text, '-') ? NULL : strpbrk(letters.text, "KL");
        kf_add_letters(&in->phrase, label ? (char[]){*label, 'w', '\0'} : "w");
        kf_take(source, next.start);
        read_bracket(context, in,
                     (kf_scope){is_solution ? KF_SOLUTION : KF_CALL, .function = hash_of(word)});
        return;
    }
    if (is_solution && next.first == '=') { // a lambda, whose parameters may be in any order
        context->solution = (kf_sense){.line = source->line};
    }
    if (kf_among(letters.text[0], "tf") && !strchr(letters.text, 'w')) {
        kf_note_truth(context, in, letters.text[0]);
    }
    kf_add_letters(&in->phrase, letters.text);
}

// False if the scope ends with the line. A statement goes on after "=", and a bracket without grids
// after a comma.
static bool read_line_end(kf_context *context, kf_scope *in) {
    char last = in->phrase.last;
    bool may_be_title = in->kind >= KF_ASIDE && !kf_holds_grids(context, in);
    bool goes_on = last == '=' || (may_be_title && (!last || last == ','));
    if (may_be_title && !goes_on) {
        return false;
    }
    if (!goes_on) {
        kf_end_phrase(context, in);
    }
    in->follows_grid = false;
    in->reach = (kf_sense){0};
    kf_take(context->pairs->source, 1);
    kf_release_pair(context->pairs);
    return goes_on || in->depth;
}

// True if it took any lines.
static bool read_rows(kf_context *context, kf_scope *in) {
    kf_pairs *pairs = context->pairs;
    long grids_before = pairs->grids;
    bool took =
        kf_peek_before(pairs->source, 0) == '\n' && kf_read_rows(pairs, kf_lead_of(context, in));
    if (pairs->grids > grids_before) {
        context->has_grids = true;
        kf_pass_grids(context, in, pairs->held[pairs->count ? 0 : 1].lead);
        in->follows_grid = false;
        in->reach = (kf_sense){0};
    }
    return took;
}

// Up to the scope's closer, which it leaves.
static void read_text(kf_context *context, kf_scope *in) {
    enum { LONGEST_STRING = 200, WIDE_GAP = 2 };
    kf_source *source = context->pairs->source;
    for (bool goes_on = true; goes_on;) {
        if (read_rows(context, in)) {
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
            goes_on = read_line_end(context, in);
        } else if (token.kind == KF_WORD) {
            read_word(context, in, text);
        } else if (token.kind == KF_OPENER) {
            read_bracket(context, in, (kf_scope){.kind = KF_ASIDE});
        } else if (token.kind == KF_COMMENT) {
            kf_read_comment(context, in, text);
        } else {
            source->quoted =
                source->quoted ? source->quoted : kf_past_string(source, 0, LONGEST_STRING);
            kf_add_text(&in->phrase, text);
            kf_take(source, text.length);
        }
    }
}

void kf_read_line(kf_context *context) {
    kf_scope outside = {KF_OUTSIDE, .grids_before = context->pairs->grids};
    read_text(context, &outside);
    kf_end_phrase(context, &outside); // the last line may have no end
}
