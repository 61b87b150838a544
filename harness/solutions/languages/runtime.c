#include "languages.h"
#include "places.h"

// C comes before C++, and JavaScript last, since their entry points are told apart in this order.
const kf_language *const kf_languages[] = {&kf_python, &kf_kotlin, &kf_swift,      &kf_java,
                                           &kf_c,      &kf_cpp,    &kf_javascript, NULL};

bool kf_runtime_missing(kf_solution *solution, const char *what) {
    const char *advice =
        kf_in_checkout() ? "Install it, or use ./run, which fetches it" : "Install it";
    return kf_solution_fails(solution, "%s needs %s, which is not on PATH. %s",
                             solution->language->title, what,
                             kf_may_fetch() ? "It could not be fetched either" : advice);
}

bool kf_runtime_on_path(const char *program, const char *flag, const char *script, kf_text *path) {
    if (!kf_find_program(program, path)) {
        return false;
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, path->text);
    kf_argv_split(&argv, flag);
    kf_argv_add(&argv, script);
    kf_text itself = kf_first_line(&argv);
    kf_argv_free(&argv);
    return itself.text[0] == '/' && kf_find_program(itself.text, path);
}

void kf_add_driver(kf_solution *solution, const char *driver) {
    kf_argv_add(&solution->program, kf_source_path(driver).text);
    kf_argv_add(&solution->program, solution->language->copy);
    kf_argv_add(&solution->program, solution->home.text);
    kf_argv_add(&solution->program, solution->entry ? solution->entry : "");
}
