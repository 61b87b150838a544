#include "paste/context.h"

#include "paste/tokens.h"

static kf_sense firmer(kf_sense near, kf_sense far) {
    return far.kind > near.kind ? far : near;
}

kf_lead kf_lead_of(const kf_context *context, const kf_scope *in) {
    const kf_phrase *phrase = &in->phrase;
    long line = context->pairs->source->line;
    kf_lead lead = in->lead;
    lead.label = firmer(context->label, lead.label);
    lead.in_code |= strchr(phrase->letters, '=') != NULL;
    lead.joint = phrase->joint ? phrase->joint : ' ';
    lead.joint = context->pairs->last_line == line ? lead.joint : '\n';
    lead.is_quoted = kf_among(kf_peek_before(context->pairs->source, 0), KF_QUOTES);
    kf_sense own = kf_sense_of(phrase, true, line);
    if (own.kind >= KF_UNCLEAR) {
        lead.order = firmer(own, lead.order);
        lead.label = (kf_sense){0};
    } else if (kf_holds_only(phrase->letters, ",&")) {
        lead.label = firmer(lead.label, in->reach);
    } else if (in->kind != KF_SOLUTION || phrase->last != ',') { // solution(key, [[…]])
        lead.label = firmer(own, lead.label);
    }
    return lead;
}

void kf_pass_grids(kf_context *context, kf_scope *in, kf_lead lead) {
    if (lead.order.kind == KF_LIST && lead.order.role == KF_LOCK && !in->depth && !lead.in_code) {
        // "lock, key: [[…]], [[…]]" may be meant for the next lines too.
        context->pairs->heading = (kf_sense){KF_UNCLEAR, .line = lead.order.line};
        context->pairs->heading_grids = -1;
    }
    in->reach = lead.label.kind == KF_LABEL ? lead.label : (kf_sense){0};
    // A label above a bullet or a quoted cell heads a list, as a plural does.
    bool is_item = !in->phrase.letters[0] && (in->phrase.last == '-' || lead.is_quoted);
    context->label = (lead.label.is_plural || is_item) && !in->depth ? in->reach : (kf_sense){0};
    context->above = in->phrase = (kf_phrase){0};
    in->follows_grid = true;
}

// A phrase that leads to no grid on its line is a label or a header for those below, or a title.
// Two labels in a row are a header that was pasted a cell to a line, or the fields of a struct.
static void look_below(kf_context *context, const kf_phrase *phrase, kf_sense said) {
    kf_sense heading = said;
    if (kf_names_grid(said) && context->above.letters[0] && said.role != context->label.role) {
        kf_add_letters(&context->above, ",");
        kf_add_letters(&context->above, phrase->letters);
        heading = kf_sense_of(&context->above, false, context->label.line);
    }
    if (heading.kind == KF_LIST || heading.kind == KF_UNCLEAR) {
        kf_set_heading(context->pairs, heading);
    }
    bool is_waiting =
        context->label.kind == KF_LABEL && context->label.line > context->pairs->last_line;
    if (heading.kind == KF_LIST || said.kind == KF_UNCLEAR) {
        context->label = (kf_sense){0};
    } else if (said.kind == KF_LABEL || (said.kind && !is_waiting)) {
        context->label = said;
    } else if (context->label.kind == KF_MENTION) { // other text has come between
        context->label.kind = KF_REMARK;
    }
    bool is_label = kf_names_grid(context->label) && context->label.line == said.line;
    context->above = is_label ? *phrase : (kf_phrase){0};
}

void kf_end_phrase(kf_context *context, kf_scope *in) {
    kf_pairs *pairs = context->pairs;
    const kf_phrase *phrase = &in->phrase;
    kf_sense said = kf_sense_of(phrase, false, pairs->source->line);
    bool trails = in->follows_grid && phrase->last != ':';
    bool is_cell = trails && phrase->joint &&
                   (in->lead.order.kind == KF_LIST || pairs->heading.kind == KF_LIST);
    if (trails && !is_cell && kf_names_grid(said)) {
        kf_label_last_grid(pairs, said);
    } else if (!is_cell && strpbrk(phrase->letters, "KLTw")) {
        look_below(context, phrase, said);
    }
    if (!in->follows_grid && strchr(phrase->letters, 'w') && !strpbrk(phrase->letters, "KLtf")) {
        pairs->early_answer = 0; // it was a variable in some code
    }
    in->phrase = (kf_phrase){0};
}

// "true" or "false" has just been taken. It is an answer after an answer's label, or by itself.
void kf_note_truth(kf_context *context, kf_scope *in, char truth) {
    kf_pairs *pairs = context->pairs;
    const char *letters = in->phrase.letters;
    bool has_label = strchr(letters, 'a') && in->phrase.last != 'w' &&
                     (in->kind != KF_BLOCK || kf_holds_grids(context, in));
    if (strchr(letters, '!') || !(has_label || !strpbrk(letters, in->follows_grid ? "w" : "w="))) {
        return;
    }
    if (in->follows_grid) {
        kf_end_phrase(context, in);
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

void kf_read_comment(kf_context *context, kf_scope *in, kf_span text) {
    kf_source *source = context->pairs->source;
    bool is_row =
        text.length > 6 && kf_is_made_of(text, "#/*01, \t\n") && !kf_is_made_of(text, "#/* \t\n");
    if (!context->commented_grid && (is_row || memmem(text.text, text.length, "[[", 2) ||
                                     memmem(text.text, text.length, "{{", 2))) {
        context->commented_grid = source->line;
    }
    kf_sense said = kf_sense_of_comment(text, source->line);
    kf_span word = kf_trimmed(text, "#/*=:->() \t");
    kf_take(source, text.length);
    bool trails = in->follows_grid && kf_token_at(source, 0).kind != KF_OPENER;
    if (trails && kf_is_word(word, " true false ")) {
        kf_note_truth(context, in, kf_letters_of(word).text[0]);
    } else if (trails && said.kind && said.kind <= KF_LABEL) {
        kf_label_last_grid(context->pairs, said);
    } else if (said.kind && !trails && !strpbrk(in->phrase.letters, "KL")) {
        look_below(context, &(kf_phrase){.letters = {(char)said.role}}, said);
    }
}

// A function's brackets hold no grid, but they may list its parameters. If the lock is first,
// that also leaves the order of any bare grids in doubt.
static void note_parameters(kf_context *context, const kf_scope *in) {
    kf_pairs *pairs = context->pairs;
    const char *letters = in->phrase.letters;
    kf_sense list = {KF_LIST, *strpbrk(letters, "KL"), .line = pairs->source->line};
    if (in->kind == KF_SOLUTION && list.role == KF_LOCK && context->solution_line) {
        kf_refuse_late_order(pairs, list.line, context->solution_line);
    } else if (in->kind == KF_SOLUTION) {
        bool is_plain = context->solution.kind ? context->solution.kind == KF_LIST &&
                                                     context->solution.role == list.role
                                               : list.role == KF_KEY || !strchr(letters, '=');
        context->solution = is_plain ? list : (kf_sense){KF_UNCLEAR, .line = list.line};
    }
    if (list.role == KF_LOCK && !strchr(letters, '=')) {
        context->lock_first = in->function;
    }
    // Once grids have had those labels, these are their variables.
    bool are_variables = pairs->grids && pairs->assumed_line != pairs->record.line;
    if (list.role == KF_LOCK && !are_variables) {
        kf_set_heading(pairs, (kf_sense){KF_UNCLEAR, .line = list.line});
    }
}

void kf_pass_bracket(kf_context *context, kf_scope *out, const kf_scope *in) {
    const char *letters = in->phrase.letters;
    char *before = out->phrase.letters;
    bool has_label = strpbrk(letters, "KL");
    out->phrase.is_plural |= has_label && in->phrase.is_plural;
    if (in->kind < KF_CALL) { // without a label, it is a unit or a remark
        kf_add_letters(&out->phrase, has_label || strchr(letters, 'o') ? letters : "y");
    } else if (strchr(letters, KF_KEY) && strchr(letters, KF_LOCK)) {
        note_parameters(context, in);
    } else if (in->phrase.last && kf_holds_only(letters, "KLy") &&
               (g_str_has_suffix(before, "Kw") || g_str_has_suffix(before, "Lw"))) {
        before[strlen(before) - 1] = 'y';  // it was no call, but a unit: lock(N×N), 자물쇠(lock)
    } else if (has_label && !letters[1]) { // print(lock)
        kf_add_letters(&out->phrase, (char[]){letters[0], 'w', '\0'});
    }
}

// Text after the last grid may show that an order was wrongly assumed: a loop over "lock, key", or
// labels that stand under their grids.
void kf_end_context(kf_context *context) {
    kf_pairs *pairs = context->pairs;
    kf_end_pair(pairs);
    bool is_list = kf_may_put_lock_first(pairs->heading) && pairs->heading_grids == pairs->grids;
    bool is_caption = kf_names_grid(context->label) && context->label.role == KF_KEY &&
                      kf_names_grid(pairs->held[1].lead.label);
    if (pairs->assumed_line &&
        (is_list || (is_caption && context->label.line > pairs->last_line))) {
        kf_refuse_late_order(pairs, is_list ? pairs->heading.line : context->label.line,
                             pairs->assumed_line);
    }
}
