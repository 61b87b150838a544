// Under the cache folder, revisions/COMMIT/ holds files/, and the index by which git knows them.
#include "plugin/revision.h"

#include "base/files.h"
#include "plugin/cache.h"
#include "plugin/places.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    bool succeeded;
    const char *text; // what it printed, without the last newline
} answer;

// A git hook that runs keyfit has these variables set, for a repository that may not be this one.
// The user's own hooks and helpers have no part in a copy of ours. `index` may be NULL.
static answer ask_git(const char *folder, const char *index, GStrv arguments) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    kf_add_words(command, "env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE -u GIT_TRACE");
    if (index) {
        g_strv_builder_take(command, g_strconcat("GIT_INDEX_FILE=", index, NULL));
    }
    kf_add_words(command, "git --no-optional-locks -c core.hooksPath=/dev/null -c core.fsmonitor= "
                          "-c core.splitIndex=false -c core.sparseCheckout=false "
                          "-c submodule.recurse=false -c core.warnAmbiguousRefs=false "
                          "-c core.quotePath=false -C");
    g_strv_builder_add(command, folder);
    g_strv_builder_addv(command, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_autofree char *said = NULL;
    bool succeeded = kf_run_capturing(argv, &said) == 0;
    if (g_str_has_suffix(said, "\n")) {
        said[strlen(said) - 1] = '\0';
    }
    return (answer){succeeded, g_intern_string(said)};
}

static const char *in_copy(const kf_build *build, const char *name) {
    return kf_intern("%s/revisions/%.12s/%s", kf_cache_folder(), build->commit, name);
}

// An index of our own lets git mend the copy if it has been changed since it was made.
static void fill_tree(const kf_build *build) {
    const char *index = in_copy(build, "index");
    kf_make_folder(build->tree);
    G_GNUC_UNUSED g_autofd int lock = kf_lock_file(in_copy(build, "lock"));
    kf_mark_as_used(in_copy(build, ""));
    unlink(in_copy(build, "index.lock")); // a git that was killed leaves it
    GStrv fill = KF_WORDS("--work-tree", build->tree, "read-tree", "--reset", "-u", build->commit);
    answer filled = ask_git(build->top, index, fill);
    if (!filled.succeeded) {
        unlink(index); // it may be damaged
        filled = ask_git(build->top, index, fill);
    }
    if (!filled.succeeded) {
        kf_die("cannot take %s out of git: %s", build->revision, filled.text);
    }
}

// At a revision, the folder may be one that is gone.
static const char *top_of_repository(const char *revision, const char *folder) {
    g_autofree char *nearest = g_strdup(folder);
    while (!g_file_test(nearest, G_FILE_TEST_EXISTS)) {
        g_autofree char *gone = nearest;
        nearest = g_path_get_dirname(gone);
    }
    answer top = ask_git(nearest, NULL, KF_WORDS("rev-parse", "--show-toplevel"));
    if (!top.succeeded) {
        kf_die("@%s needs a git repository, and found none that holds %s: %s", revision, folder,
               top.text);
    }
    return top.text;
}

static const char *commit_named(const char *revision, const char *top) {
    g_autofree char *name = g_strconcat(revision, "^{commit}", NULL);
    answer commit = {.succeeded = false};
    if (*revision != '-') {
        commit = ask_git(top, NULL, KF_WORDS("rev-parse", "--verify", "--quiet", name));
    }
    if (!commit.succeeded) {
        answer shallow = ask_git(top, NULL, KF_WORDS("rev-parse", "--is-shallow-repository"));
        kf_die("the repository in %s has no revision \"%s\"%s", top, revision,
               g_str_equal(shallow.text, "true")
                   ? ": it is a shallow clone, so run `git fetch --unshallow` there"
                   : "");
    }
    const char *end_of_warnings = strrchr(commit.text, '\n');
    return end_of_warnings ? g_intern_string(end_of_warnings + 1) : commit.text;
}

void kf_check_out(kf_build *build, const char *revision, const char *folder) {
    build->revision = revision;
    build->top = top_of_repository(revision, folder);
    build->commit = commit_named(revision, build->top);
    answer depth = ask_git(build->top, NULL, KF_WORDS("rev-list", "--count", build->commit));
    build->depth = strtol(depth.text, NULL, 10);
    build->tree = in_copy(build, "files");
    fill_tree(build);
}

const char *kf_in_revision(const kf_build *build, const char *path) {
    const char *rest =
        build->revision && g_str_has_prefix(path, build->top) ? path + strlen(build->top) : NULL;
    bool is_inside = rest && (*rest == '/' || *rest == '\0');
    return is_inside ? kf_intern("%s%s", build->tree, rest) : g_intern_string(path);
}

const char *kf_in_work_tree(const kf_build *build, const char *path) {
    bool in_tree = build->revision && g_str_has_prefix(path, build->tree);
    return in_tree ? kf_intern("%s%s", build->top, path + strlen(build->tree)) : path;
}

const char *kf_path_for(const kf_build *build, const char *path) {
    g_autofree char *real = build->revision ? realpath(path, NULL) : NULL;
    if (!real) {
        return g_intern_string(path);
    }
    const char *then = kf_in_revision(build, real);
    return g_file_test(then, G_FILE_TEST_EXISTS) ? then : g_intern_string(real);
}

const char *kf_find_in_revision(const kf_build *build, const char *ending) {
    if (!build->revision) {
        return NULL;
    }
    g_autofree char *pattern = g_strconcat(":(glob)**/", ending, NULL);
    answer listed = ask_git(build->top, in_copy(build, "index"), KF_WORDS("ls-files", pattern));
    g_auto(GStrv) names = g_strsplit(listed.text, "\n", -1);
    const char *shortest = NULL;
    for (char **name = names; *name; name++) {
        const char *path = kf_intern("%s/%s", build->tree, *name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            (!shortest || strlen(path) < strlen(shortest))) {
            shortest = path;
        }
    }
    return shortest;
}

static const char *ask_for_commit(const char *folder) {
    answer head = ask_git(folder, NULL, KF_WORDS("rev-parse", "--short=12", "HEAD"));
    if (!head.succeeded) {
        return "";
    }
    answer changes =
        ask_git(folder, NULL,
                KF_WORDS("status", "--porcelain", "--untracked-files=normal", "--", ":/",
                         ":(top,exclude)results", ":(top,exclude)docs", ":(top,exclude)*.md"));
    return *changes.text ? kf_intern("%s with changes", head.text) : head.text;
}

// Most builds of a command lie in one folder, so git is asked once for each.
const char *kf_commit_of_folder(const char *folder) {
    static GData *commits;
    if (!kf_in_checkout() && g_str_has_prefix(folder, kf_source_path(""))) {
        return "";
    }
    if (!g_datalist_get_data(&commits, folder)) {
        g_datalist_set_data(&commits, folder, (char *)ask_for_commit(folder));
    }
    return g_datalist_get_data(&commits, folder);
}

const char *kf_build_commit(const kf_build *build) {
    g_autofree char *folder = g_path_get_dirname(build->source);
    return build->revision ? kf_intern("%.12s", build->commit) : kf_commit_of_folder(folder);
}

const char *kf_commit_subject(const kf_build *build) {
    answer subject = ask_git(build->top, NULL,
                             KF_WORDS("log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                      "--format=%s", build->commit));
    return subject.succeeded ? kf_intern("%.300s", subject.text) : "";
}
