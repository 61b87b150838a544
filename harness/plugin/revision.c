#include "plugin/revision.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/places.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A git hook that runs keyfit has these variables set, for a repository that may not be this one.
// The user's own hooks and helpers have no part in a copy of ours.
static kf_argv git_in(const char *folder, const char *index, const char *arguments) {
    kf_argv argv = {0};
    kf_argv_split(&argv, "env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE -u GIT_TRACE");
    if (index) {
        kf_argv_add(&argv, kf_format("GIT_INDEX_FILE=%s", index).text);
    }
    kf_argv_split(&argv, "git --no-optional-locks -c core.hooksPath=/dev/null -c core.fsmonitor= "
                         "-c core.splitIndex=false -c core.sparseCheckout=false -c "
                         "submodule.recurse=false -c core.warnAmbiguousRefs=false -C");
    kf_argv_add(&argv, folder);
    kf_argv_split(&argv, arguments);
    return argv;
}

// Runs and frees the command. `said` gets what it printed, without the last newline.
static bool ask(kf_argv argv, const char *last_word, kf_text *said) {
    if (last_word) {
        kf_argv_add(&argv, last_word);
    }
    char *output = NULL;
    bool succeeded = kf_run_capturing(argv.words, &output) == 0;
    *said = (kf_text){0};
    kf_append(said, "%.*s", (int)strlen(output) - kf_ends_with(output, "\n"), output);
    free(output);
    kf_argv_free(&argv);
    return succeeded;
}

// An index of our own lets git mend the copy if it has been changed since it was made.
static void fill_tree(const kf_build *build) {
    kf_text folder = kf_folder_of(build->tree);
    kf_text index = kf_format("%s/index", folder.text);
    kf_make_folder(build->tree);
    int turn = open(folder.text, O_RDONLY | O_CLOEXEC);
    flock(turn, LOCK_EX);
    utimensat(AT_FDCWD, folder.text, NULL, 0); // in use, so not to be pruned
    unlink(kf_format("%s.lock", index.text).text);
    kf_text said;
    for (int attempt = 0;; attempt++) {
        kf_argv argv = git_in(build->top, index.text, "--work-tree");
        kf_argv_add(&argv, build->tree);
        kf_argv_split(&argv, "read-tree --reset -u");
        if (ask(argv, build->commit, &said)) {
            break;
        }
        if (attempt > 0) {
            kf_die("cannot take %s out of git: %s", build->revision, said.text);
        }
        unlink(index.text);
    }
    if (turn >= 0) {
        close(turn);
    }
}

static _Noreturn void die_of_unknown_revision(const kf_build *build) {
    kf_text said;
    ask(git_in(build->top, NULL, "rev-parse --is-shallow-repository"), NULL, &said);
    bool is_shallow = strcmp(said.text, "true") == 0;
    kf_die("the repository in %s has no revision \"%s\"%s", build->top, build->revision,
           is_shallow ? ": it is a shallow clone, so run `git fetch --unshallow` there" : "");
}

void kf_check_out(kf_build *build, const char *folder) {
    kf_text nearest = kf_format("%s", folder);
    while (!kf_exists(nearest.text)) {
        nearest = kf_folder_of(nearest.text);
    }
    kf_text top;
    bool found = ask(git_in(nearest.text, NULL, "rev-parse --show-toplevel"), NULL, &top);
    build->top = g_intern_string(top.text);
    if (!found) {
        kf_die("@%s needs a git repository, and found none that holds %s: %s", build->revision,
               folder, build->top);
    }
    kf_text said;
    if (*build->revision == '-' || !ask(git_in(build->top, NULL, "rev-parse --verify --quiet"),
                                        kf_format("%s^{commit}", build->revision).text, &said)) {
        die_of_unknown_revision(build);
    }
    const char *last_line = strrchr(said.text, '\n');
    snprintf(build->commit, sizeof build->commit, "%.64s", last_line ? last_line + 1 : said.text);
    ask(git_in(build->top, NULL, "rev-list --count"), build->commit, &said);
    build->depth = strtol(said.text, NULL, 10);
    build->tree = kf_intern("%s/revisions/%.12s/files", kf_cache_folder(), build->commit);
    fill_tree(build);
}

const char *kf_in_revision(const kf_build *build, const char *path) {
    size_t length = build->top ? strlen(build->top) : 0;
    bool inside =
        length && kf_starts_with(path, build->top) && (path[length] == '/' || path[length] == '\0');
    return inside ? kf_intern("%s%s", build->tree, path + length) : g_intern_string(path);
}

const char *kf_path_for(const kf_build *build, const char *path) {
    kf_text real;
    if (!build->revision || !realpath(path, real.text)) {
        return kf_intern("%s", path);
    }
    const char *then = kf_in_revision(build, real.text);
    return kf_exists(then) ? then : g_intern_string(real.text);
}

const char *kf_find_in_revision(const kf_build *build, const char *ending) {
    kf_text path[1] = {0};
    if (!build->revision) {
        return NULL;
    }
    kf_text index = kf_format("%s/index", kf_folder_of(build->tree).text);
    kf_text listed;
    ask(git_in(build->top, index.text, "-c core.quotePath=false ls-files"),
        kf_format(":(glob)**/%s", ending).text, &listed);
    for (char *rest = listed.text; rest;) {
        kf_text file = kf_format("%s/%s", build->tree, strsep(&rest, "\n"));
        if (kf_is_file(file.text) && (!path->text[0] || strlen(file.text) < strlen(path->text))) {
            *path = file;
        }
    }
    return path->text[0] ? g_intern_string(path->text) : NULL;
}

const char *kf_build_commit(const kf_build *build) {
    kf_text folder = kf_folder_of(build->source);
    kf_text commit = kf_format("%.12s", build->commit);
    kf_text changes = {0};
    if (build->revision) {
        return g_intern_string(commit.text);
    }
    if ((!kf_in_checkout() && kf_starts_with(folder.text, kf_source_path(""))) ||
        !ask(git_in(folder.text, NULL, "rev-parse --short=12 HEAD"), NULL, &commit)) {
        return kf_intern("%s", "");
    }
    ask(git_in(folder.text, NULL,
               "status --porcelain -- :/ :(top,exclude)results :(top,exclude)docs "
               ":(top,exclude)*.md"),
        NULL, &changes);
    return kf_intern("%s%s", commit.text, changes.text[0] ? " with changes" : "");
}

const char *kf_commit_subject(const kf_build *build) {
    kf_text said;
    kf_argv log =
        git_in(build->top, NULL, "log -1 --no-show-signature --encoding=UTF-8 --format=%s");
    return kf_intern("%.300s", ask(log, build->commit, &said) ? said.text : "");
}
