#include "plugin/choose.h"

#include "base/files.h"
#include "plugin/adapter/entry.h"
#include "plugin/adapter/source.h"
#include "plugin/revision.h"

#include <string.h>

static void take(kf_compilation *file, const char *check, const char *code) {
    bool is_solution = g_str_equal(check, KF_SOLUTION);
    file->entry = is_solution ? KF_CALLER : check;
    file->unit.call = is_solution ? check : NULL;
    if (is_solution && file->unit.language == KF_CXX) {
        file->unit.call = kf_with_its_class(check, code);
    }
}

// The text alone will do if all that it shows is the check named after the file. Otherwise #if,
// macros and included files may decide, so the preprocessor is asked.
bool kf_choose_check(const kf_target *target, kf_compilation *file) {
    const char *path = file->unit.file;
    const char *own = kf_entry_named_after(path);
    g_autofree char *text = kf_read_source(path);
    g_autoptr(GPtrArray) shown = kf_checks_in(text, path);
    file->entry = own;
    if (shown->len == 1 && g_str_equal(shown->pdata[0], own)) {
        return true;
    }
    bool may_be_solution = kf_mentions(text, KF_SOLUTION) && !kf_mentions(text, own);
    file->unit.call = may_be_solution ? KF_SOLUTION : NULL; // its headers may be missing
    g_autofree char *code = kf_preprocess(target, file);
    if (!code) {
        return false;
    }
    g_autoptr(GPtrArray) checks = kf_checks_in(code, path);
    if (checks->len > 1 && !kf_is_named_after(checks->pdata[0], path)) {
        g_autofree char *names = g_strjoinv(", ", (GStrv)checks->pdata);
        const char *last = checks->pdata[checks->len - 1];
        kf_note("%s defines several checks: %s.\nThe one named after the file would win: as %s%s, "
                "it would be %s",
                kf_short_path(target->build->source), names, last + strlen("kf_"),
                strrchr(path, '.'), last);
        return false;
    }
    // A lambda, a macro or assembly may define one where no pattern sees it.
    const char *unseen = may_be_solution ? KF_SOLUTION : own;
    take(file, checks->len ? checks->pdata[0] : unseen, code);
    return true;
}

void kf_note_lack_of_check(const kf_build *build) {
    const char *path = kf_short_path(build->source);
    const char *signature =
        kf_intern("bool %s(const kf_grid *key, const kf_grid *lock)", build->entry);
    if (!kf_is_source(build->language)) {
        kf_note("%s must define: %s", path, signature);
        return;
    }
    g_autofree char *text = kf_read_source(kf_in_revision(build, build->source));
    const char *functions = kf_functions_in(text);
    kf_note("%s defines no check, %s%s.\nIt must define: %s%s\n            or: %s", path,
            *functions ? "only " : "nor any other function", functions,
            build->language == KF_CXX ? "extern \"C\" " : "", signature,
            kf_signature_of_solution(build->language));
}
