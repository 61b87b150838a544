// One line, cut into fields as a spreadsheet or a person would part them.
#ifndef KF_READ_LINE_H
#define KF_READ_LINE_H

#include "paste/draft.h"

enum { KF_LONGEST_LINE = 1 << 14, KF_MOST_FIELDS = 1 << 10 };

typedef struct {
    kf_span text;
    int gap; // before it: spaces, or KF_DELIMITER for each tab, comma, semicolon or bar
} kf_field;

enum { KF_DELIMITER = KF_LONGEST_LINE };

typedef struct {
    size_t length; // without its end
    kf_role label; // that leads the line, and is not among the fields
    int count, narrowest_gap;
    kf_field fields[KF_MOST_FIELDS];
} kf_line;

// Peeks at the next line. False if it is code, or too long for a row. Fields last until the next
// peek past the line.
bool kf_peek_line(kf_source *source, kf_line *line);

// What the fields would be as a row.
typedef struct {
    int cells;
    int good, numbers; // of those: how many are legal cells, and how many are any number
    bool drawn;
    kf_quotation first_bad;
} kf_survey;
kf_survey kf_survey_of(const kf_line *line);

// A whole row in one field: 0110 or .##.
bool kf_is_bare_row(kf_span text);

// The field after the picture that starts at field `first`. Wider gaps part pictures.
int kf_picture_end(const kf_line *line, int first);

// Adds the fields from `first` up to `end` as one row.
void kf_add_fields(kf_source *source, kf_grid_draft *draft, const kf_line *line, int first,
                   int end);

// The first of the two columns, if the line is a header that names both. Else KF_NO_ROLE.
kf_role kf_header_of(const kf_line *line);

#endif
