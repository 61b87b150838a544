// Builds whose answer to one puzzle tells how they were built.
#ifndef KF_TEST_ANSWERS_H
#define KF_TEST_ANSWERS_H

#include "tests/ideas.h"

#define OPENS "{\"key\":[[0,0,0],[1,0,0],[0,1,1]],\"lock\":[[1,1,1],[1,1,0],[1,0,1]]}\n"
#define SIGNATURE "(const kf_grid *key, const kf_grid *lock)"

// A right check that is quick to compile, as kf_opens is not.
#define RIGHT "bool kf_skyline" SIGNATURE ";"

#define assert_answer(build, expected)                                                             \
    do {                                                                                           \
        outcome answer = keyfit_with_input(OPENS, "solve", "--impl", build);                       \
        assert_status(answer, 0);                                                                  \
        assert_string_equal(answer.out, expected "\n");                                            \
    } while (0)

static inline outcome refusal_of(const char *build) {
    outcome result = keyfit_with_input(OPENS, "solve", "--impl", build);
    assert_status(result, 2);
    return result;
}

// NAME.c, which answers with the expression.
static inline void answer_with(const char *folder, const char *name, const char *top,
                               const char *expression) {
    write_file(folder, kf_intern("%s.c", name),
               kf_intern("#include \"keyfit.h\"\n%s\nbool kf_%s" SIGNATURE
                         " { (void)key, (void)lock; return %s; }\n",
                         top, name, expression));
}

#endif
