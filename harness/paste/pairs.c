#include "paste/pairs.h"

#define HOW_TO_ORDER                                                                               \
    "label each grid, as in \"lock = [[…]]\" and \"key = [[…]]\", or put a table under the "       \
    "header \"lock,key\""

void kf_set_heading(kf_pairs *pairs, kf_sense heading) {
    pairs->heading = heading;
    pairs->heading_grids = pairs->grids;
    pairs->first_row = (kf_lead){0};
}

void kf_end_table(kf_pairs *pairs) {
    pairs->keys_line = 0;
    if (pairs->heading.kind == KF_LIST && pairs->first_row.joint) {
        kf_set_heading(pairs, (kf_sense){0});
    }
}

kf_draft_grid kf_start_grid(kf_pairs *pairs, kf_lead lead) {
    if (pairs->is_whole || lead.label.kind == KF_LABEL) {
        kf_release_pair(pairs);
    }
    kf_draft_grid draft = {.lead = lead, .likely = KF_KEY, .line = pairs->source->line};
    kf_sense order = lead.order.kind ? lead.order : pairs->heading;
    if (lead.label.kind == KF_LABEL) {
        draft.likely = lead.label.role;
    } else if (pairs->count == 1) {
        draft.likely = kf_other_role(pairs->held[0].likely);
    } else if (order.kind == KF_LIST) {
        draft.likely = order.role;
    }
    return draft;
}

// Refuses "key" above several grids, and then "lock" above more.
static void check_for_lists(kf_pairs *pairs, kf_lead lead) {
    if (lead.label.kind != KF_LABEL) {
        return;
    }
    bool has_own_key = pairs->count == 1 && pairs->held[0].lead.label.kind == KF_LABEL;
    if (lead.label.role == KF_KEY && !pairs->count) {
        pairs->keys_line = lead.label.line;
    } else if (lead.label.role == KF_KEY || has_own_key) {
        pairs->keys_line = 0;
    } else if (pairs->keys_line) {
        pairs->is_overturned |= !pairs->source->stopped;
        kf_refuse(pairs->source, lead.label.line,
                  "ambiguous layout: the grids from line %ld to here may all be keys, so do not "
                  "trust any answer to them; write each key next to its own lock",
                  pairs->keys_line);
    }
}

void kf_add_grid(kf_pairs *pairs, const kf_draft_grid *draft) {
    kf_finish_grid(pairs->source, draft);
    check_for_lists(pairs, draft->lead);
    if (pairs->count == 2) {
        kf_refuse(pairs->source, draft->line,
                  "ambiguous layout: a third grid follows the two from line %ld; a puzzle is one "
                  "key and one lock",
                  pairs->held[0].line);
    }
    if (!pairs->source->stopped) {
        pairs->held[pairs->count++] = *draft;
        pairs->grids++;
        pairs->last_line = pairs->source->line;
    }
}

void kf_label_last_grid(kf_pairs *pairs, kf_sense label) {
    if (!pairs->count || pairs->is_whole) {
        return;
    }
    kf_lead *first = &pairs->held[0].lead;
    kf_lead *last = &pairs->held[pairs->count - 1].lead;
    bool is_about_both = label.kind == KF_MENTION && last != first && !first->label.kind;
    if (last->label.kind == KF_LABEL && last->label.role != label.role) {
        first->order = (kf_sense){KF_UNCLEAR, .line = label.line}; // [[…]] the lock, [[…]] the key
    } else if (label.kind > last->label.kind && !is_about_both) {
        last->label = label;
    }
}

static void refuse_lone_grid(kf_pairs *pairs, int role, const char *what_follows) {
    const kf_draft_grid *lone = &pairs->held[0];
    kf_refuse(pairs->source, lone->line, "the %s is missing: the %d×%d %s here %s",
              kf_role_name(kf_other_role(role)), lone->grid.size, lone->grid.size,
              kf_role_name(role), what_follows);
}

// A header rules the rows of its table: grids that stand side by side, parted as the first two are.
static bool is_in_table(kf_pairs *pairs) {
    const kf_draft_grid *held = pairs->held;
    if (pairs->heading.kind != KF_LIST || held[0].lead.in_code || held[0].form == KF_STACKED) {
        return false;
    }
    if (!pairs->first_row.joint) {
        pairs->first_row = held[1].lead;
    }
    return pairs->first_row.joint == held[1].lead.joint &&
           pairs->first_row.is_quoted == held[1].lead.is_quoted;
}

// The role of the first grid, where the labels do not give it.
static int order_around(kf_pairs *pairs) {
    const kf_lead *first = &pairs->held[0].lead;
    const kf_lead *second = &pairs->held[1].lead;
    if (first->order.kind == KF_LIST) {
        return first->order.role;
    }
    if (is_in_table(pairs)) {
        return pairs->heading.role;
    }
    kf_sense doubt = first->order.kind ? first->order : pairs->heading;
    bool second_may_be_key =
        second->label.kind && second->label.role == KF_KEY &&
        (second->label.kind == KF_MENTION || (first->label.kind && first->label.role == KF_LOCK));
    if (second_may_be_key || (second->order.kind && !first->order.kind &&
                              first->label.kind != KF_LABEL)) { // or a call holds it alone
        doubt = (kf_sense){KF_UNCLEAR,
                           .line = second_may_be_key ? second->label.line : pairs->held[1].line};
    }
    if (doubt.kind == KF_UNCLEAR) {
        kf_refuse(pairs->source, doubt.line,
                  "ambiguous layout: this line leaves it unclear which of the grids from line %ld "
                  "is the key; " HOW_TO_ORDER,
                  pairs->held[0].line);
    } else if (kf_may_put_lock_first(doubt)) {
        kf_refuse(pairs->source, pairs->held[0].line,
                  "ambiguous layout: a header names the lock first, on line %ld, but these grids "
                  "are not in its columns; label each grid",
                  doubt.line);
    }
    pairs->assumed_line = pairs->held[0].line;
    return KF_KEY;
}

static int first_role(kf_pairs *pairs) {
    kf_sense first = pairs->held[0].lead.label;
    kf_sense second = pairs->held[1].lead.label;
    bool is_under_title =
        first.kind == KF_MENTION && second.kind == KF_LABEL && second.role == KF_LOCK;
    if (kf_names_grid(first) && kf_names_grid(second) && first.role != second.role) {
        return first.role;
    }
    if (kf_names_grid(first) && kf_names_grid(second) && !is_under_title) {
        refuse_lone_grid(pairs, first.role,
                         "is followed by another; write each key next to its own lock");
    }
    int role = order_around(pairs);
    bool first_differs = first.kind == KF_LABEL && first.role != role;
    if (first_differs || (second.kind == KF_LABEL && second.role == role)) {
        kf_refuse(pairs->source, pairs->held[first_differs ? 0 : 1].line,
                  "ambiguous layout: the %s grid is labelled %s, but the other has no label; label "
                  "both, or put the %s first",
                  first_differs ? "first" : "second",
                  kf_role_name(first_differs ? first.role : second.role), kf_role_name(role));
    }
    return role;
}

static void check_sizes(kf_pairs *pairs, int key, int lock) {
    if (pairs->sizes[0] && (key != pairs->sizes[0] || lock != pairs->sizes[1])) {
        kf_refuse(pairs->source, pairs->sizes_line,
                  "the sizes are given as %d and %d, but the key is %d×%d and the lock %d×%d",
                  pairs->sizes[0], pairs->sizes[1], key, key, lock, lock);
    } else if (key > lock) {
        kf_refuse(pairs->source, pairs->held[0].line,
                  "the key is %d×%d, larger than the %d×%d lock; the limit is M ≤ N", key, key,
                  lock, lock);
    }
    pairs->sizes[0] = pairs->sizes[1] = 0;
}

// If two grids are held, makes a record of them, which an answer may still join.
static void settle_pair(kf_pairs *pairs) {
    const kf_draft_grid *held = pairs->held;
    if (pairs->count < 2 || pairs->is_whole) {
        return;
    }
    int key = first_role(pairs) == KF_KEY ? 0 : 1;
    kf_puzzle puzzle = {held[key].grid, held[1 - key].grid};
    check_sizes(pairs, puzzle.key.size, puzzle.lock.size);
    if (pairs->source->stopped) {
        return;
    }
    pairs->is_repeat = pairs->was_drawn && held[0].form == KF_LITERAL &&
                       held[0].lead.label.kind == KF_LABEL &&
                       kf_puzzle_equal(&puzzle, &pairs->record.puzzle);
    pairs->was_drawn = held[0].is_drawn && held[0].form != KF_LITERAL;
    if (!pairs->is_repeat) {
        pairs->record = (kf_record){.puzzle = puzzle,
                                    .line = held[0].line,
                                    .has_opens = pairs->early_answer != 0,
                                    .opens = pairs->early_answer == 't'};
    }
    pairs->answers_lead |= pairs->early_answer != 0;
    pairs->early_answer = 0;
    pairs->is_whole = true;
    kf_forget(pairs->source);
}

void kf_tell_listener(kf_pairs *pairs, const kf_record *record) {
    const kf_listener *listener = pairs->listener;
    if (pairs->source->stopped || !listener->on_puzzle(record, listener->context)) {
        pairs->source->stopped = true;
    } else if (record->has_opens) {
        listener->on_answer(record, listener->context);
    }
}

void kf_release_pair(kf_pairs *pairs) {
    settle_pair(pairs);
    if (!pairs->is_whole) {
        return;
    }
    pairs->is_whole = false;
    pairs->count = 0;
    if (!pairs->is_repeat) {
        kf_tell_listener(pairs, &pairs->record);
    }
}

void kf_end_pair(kf_pairs *pairs) {
    kf_release_pair(pairs);
    if (pairs->count == 1) {
        refuse_lone_grid(pairs, pairs->held[0].likely, "has none to go with it");
    } else if (pairs->sizes[0]) {
        kf_refuse(pairs->source, pairs->sizes_line,
                  "the key and the lock are missing after the sizes %d and %d", pairs->sizes[0],
                  pairs->sizes[1]);
    }
}

void kf_end_bracket(kf_pairs *pairs, long grids_before, bool holds_whole_puzzles) {
    long grids = pairs->grids - grids_before;
    if (grids && pairs->count == 1 && holds_whole_puzzles) {
        kf_end_pair(pairs);
    } else if (grids >= 2) {
        settle_pair(pairs);
    }
}

void kf_state_answer(kf_pairs *pairs, bool opens) {
    settle_pair(pairs);
    if (pairs->record.has_opens || pairs->count == 1 || pairs->source->stopped) {
        return;
    }
    pairs->record.has_opens = true;
    pairs->record.opens = opens;
    if (!pairs->is_whole) {
        pairs->listener->on_answer(&pairs->record, pairs->listener->context);
    }
}

void kf_refuse_late_order(kf_pairs *pairs, long line, long pair_line) {
    pairs->is_overturned |= !pairs->source->stopped;
    kf_refuse(pairs->source, line,
              "ambiguous layout: this line may put the lock first, but comes after the grids from "
              "line %ld, so do not trust any answer to them; " HOW_TO_ORDER,
              pair_line);
}
