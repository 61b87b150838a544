#include "paste/pairs.h"

static kf_role usual_first(const kf_pairs *pairs) {
    return pairs->lock_first || pairs->lock_first_once ? KF_LOCK : KF_KEY;
}

kf_grid_draft kf_start_grid(kf_pairs *pairs, kf_form form) {
    kf_grid_draft draft = {.label = pairs->label, .form = form, .line = pairs->source->line};
    if (draft.label.firm) {
        draft.likely = draft.label.role;
    } else if (pairs->count == 1) {
        draft.likely = kf_other_role(pairs->held[0].likely);
    } else {
        draft.likely = usual_first(pairs);
    }
    pairs->label = (kf_label){0};
    return draft;
}

static void refuse_lone_grid(kf_pairs *pairs) {
    const kf_grid_draft *lone = &pairs->held[0];
    kf_refuse(pairs->source, lone->line,
              "the %s is missing: the %d×%d %s here has none to go with it",
              kf_role_name(kf_other_role(lone->likely)), lone->grid.size, lone->grid.size,
              kf_role_name(lone->likely));
}

void kf_add_grid(kf_pairs *pairs, const kf_grid_draft *draft) {
    kf_finish_grid(pairs->source, draft);
    if (pairs->count == 2 && !pairs->settled) {
        kf_refuse(
            pairs->source, draft->line,
            "ambiguous layout: a third grid follows the two from line %ld; a puzzle is one key "
            "and one lock",
            pairs->held[0].line);
    }
    kf_release_pair(pairs);
    if (pairs->count == 1 && draft->label.firm && pairs->held[0].label.firm &&
        draft->label.role == pairs->held[0].label.role) {
        refuse_lone_grid(pairs);
    }
    if (!pairs->source->failed) {
        pairs->held[pairs->count++] = *draft;
        pairs->grids++;
        pairs->last_line = pairs->source->line;
    }
}

// Only two labels that agree can overturn the usual order.
static kf_role first_role(kf_pairs *pairs) {
    kf_label first = pairs->held[0].label;
    kf_label second = pairs->held[1].label;
    kf_role usual = usual_first(pairs);
    if (first.role && second.role && first.role != second.role) {
        return first.role;
    }
    if ((first.firm && first.role != usual) || (second.firm && second.role == usual)) {
        const kf_grid_draft *labelled = &pairs->held[first.firm ? 0 : 1];
        kf_refuse(pairs->source, labelled->line,
                  "ambiguous layout: the %s grid is labelled %s, but the other has no label; label "
                  "both, or put the %s first",
                  first.firm ? "first" : "second", kf_role_name(labelled->label.role),
                  kf_role_name(usual));
    }
    return usual;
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

void kf_settle_pair(kf_pairs *pairs) {
    if (pairs->count < 2 || pairs->settled) {
        return;
    }
    kf_puzzle puzzle = {.key = pairs->held[0].grid, .lock = pairs->held[1].grid};
    if (first_role(pairs) == KF_LOCK) {
        puzzle = (kf_puzzle){.key = pairs->held[1].grid, .lock = pairs->held[0].grid};
    }
    check_sizes(pairs, puzzle.key.size, puzzle.lock.size);
    if (pairs->source->failed) {
        return;
    }
    pairs->is_repeat = pairs->after_drawing && pairs->held[0].form == KF_LITERAL &&
                       pairs->held[0].label.firm && kf_puzzle_equal(&puzzle, &pairs->record.puzzle);
    pairs->after_drawing = pairs->held[0].form == KF_DRAWN;
    pairs->record.puzzle = puzzle;
    pairs->record.line = pairs->held[0].line;
    pairs->settled = true;
    pairs->lock_first_once = false;
    pairs->source->spent = 0;
}

void kf_release_pair(kf_pairs *pairs) {
    kf_settle_pair(pairs);
    if (!pairs->settled) {
        return;
    }
    if (!pairs->is_repeat) {
        pairs->ready[pairs->ready_count++] = pairs->record;
    }
    pairs->record.has_opens = false;
    pairs->record.opens = false;
    pairs->record.has_call_fields = false;
    pairs->settled = false;
    pairs->count = 0;
}

void kf_end_pair(kf_pairs *pairs) {
    kf_release_pair(pairs);
    if (pairs->count == 1) {
        refuse_lone_grid(pairs);
    } else if (pairs->sizes[0]) {
        kf_refuse(pairs->source, pairs->sizes_line,
                  "the key and the lock are missing after the sizes %d and %d", pairs->sizes[0],
                  pairs->sizes[1]);
    }
}

void kf_state_answer(kf_pairs *pairs, bool opens) {
    if (!pairs->record.has_opens) {
        pairs->record.has_opens = true;
        pairs->record.opens = opens;
    }
}
