// Reading source code just well enough to find names in it.
#ifndef KF_LANGUAGES_SCAN_H
#define KF_LANGUAGES_SCAN_H

#include "check/languages/solution.h"

// A regular expression for any name, in any script.
#define KF_ANY_NAME "[^][[:space:](){}<>.,;:=+*/%&|!?\"'#@~^\\\\-]+"

// A function's definition in the languages that descend from C. In a call that is a condition,
// another parenthesis comes before the brace.
#define KF_C_LIKE_DEFINITION "\\b@ *\\(([^;{}()]|\n)*\\)([^;{}()=]|\n)*\\{"

// A copy, to be freed, with spaces in place of comments and of the insides of strings.
char *kf_bare_code(const kf_language *language, const char *source);

// The end of the first match of the POSIX regular expression, in which each @ stands for `name`;
// NULL if there is none.
const char *kf_match_end(const char *pattern, const char *name, const char *text);

// The first group of the pattern's first match, to be freed; NULL if there is none.
char *kf_captured(const char *pattern, const char *text);

// Every name in the code, in order and as often as it occurs.
GPtrArray *kf_names_in(const char *code);

// Is it fit to go into source code, or to be looked for there? It may have a class before a dot.
bool kf_is_entry_name(const char *text);

// Just past the bracket that closes the one at `open`, or the end of the text.
const char *kf_past_brackets(const char *open);

#endif
