// The grammar of labels: what the text between two grids or line ends says of the grids.
#ifndef KF_READ_PHRASE_H
#define KF_READ_PHRASE_H

#include "paste/words.h"

typedef struct {
    char letters[128]; // as in words.h, without those that change nothing; T is the puzzle's title
    char last;         // that was added, whether or not it was kept
    char joint;        // the first mark that parts columns
    bool is_plural, has_part;
} kf_phrase;

void kf_add_letters(kf_phrase *phrase, const char *letters);
void kf_add_text(kf_phrase *phrase, kf_span text);

typedef enum {
    KF_SILENT,
    KF_REMARK,  // a short comment mentions one grid
    KF_MENTION, // of one grid, perhaps by a title. It counts only if the other grid is named too.
    KF_LABEL,
    KF_UNCLEAR, // it may put the lock first
    KF_LIST,    // of both names: a header, or parameters
} kf_sense_kind;

typedef struct {
    kf_sense_kind kind;
    int role; // of the label, or of the list's first name
    long line;
    bool is_plural;
} kf_sense;

// `leads` if a grid or a bracket follows on the phrase's line.
kf_sense kf_sense_of(const kf_phrase *phrase, bool leads, long line);

// A comment is a label only if it holds nothing else.
kf_sense kf_sense_of_comment(kf_span comment, long line);

static inline bool kf_names_grid(kf_sense sense) {
    return sense.kind == KF_LABEL || sense.kind == KF_MENTION;
}

static inline bool kf_may_put_lock_first(kf_sense sense) {
    return sense.kind == KF_UNCLEAR || (sense.kind == KF_LIST && sense.role == KF_LOCK);
}

#endif
