// What a cell of a table can hold, and its text.
#ifndef KF_CELLS_H
#define KF_CELLS_H

#include "bench/result/result.h"

typedef enum {
    KF_NO_CONTENT,

    // Words, which are aligned to the left.
    KF_LABEL,
    KF_TITLE,
    KF_RANKING_TITLE,
    KF_SCOPE_TITLE,
    KF_REVISION,
    KF_SUBJECT,
    KF_IDEA,
    KF_COMPILER,
    KF_FLAGS,
    KF_COMMIT,
    KF_DIRECTION,
    KF_PASSES_MARGIN,
    KF_UNSETTLED,

    // Figures.
    KF_TIME,
    KF_TIME_WITH_INTERVAL,
    KF_TIME_OF_A,
    KF_RATIO,
    KF_INTERVAL,
    KF_SPEED_UP,
    KF_OVER_FLOOR,
    KF_MOST_OVER_FLOOR,
    KF_MET,
    KF_WHOLE_PUZZLES,
    KF_WHOLE_TIME,
    KF_WHOLE_TIME_A_PUZZLE,
    KF_SET_UP,
    KF_SHARE_OF_SET_UP,
} kf_content;

static inline bool kf_is_figure(kf_content content) {
    return content >= KF_TIME;
}

// In place of a scope: the overall ratio to the revision before, and not to A.
enum { KF_STEP = KF_SCOPES };

// To be freed; empty if there is none.
char *kf_cell_text(kf_content content, const kf_result *result, const kf_row *row, int scope);

#endif
