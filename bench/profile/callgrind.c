#include "callgrind.h"

#include "fetch.h"
#include "files.h"
#include "places.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define DRIVER "libexec/keyfit/keyfit-counted"

static const char *valgrind(void) {
    static kf_text path;
    kf_text found;
    if (!path.text[0]) {
        if (!kf_fetch("profile", "valgrind", &found) && !kf_find_program("valgrind", &found)) {
            kf_die("profile needs valgrind, which is not on PATH. Install it, or use ./run in a "
                   "checkout: it fetches it.");
        }
        path = kf_absolute_path(found.text);
    }
    return path.text;
}

static int input_of(const kf_script *script) {
    size_t size = (size_t)script->count * sizeof(kf_call);
    int input = kf_memory_file();
    if (write(input, script->calls, size) != (ssize_t)size) {
        kf_die("cannot hand the puzzles to callgrind: %s", strerror(errno));
    }
    return input;
}

// The environment and the folder are the same in every run, since they move the stack.
static char *run_callgrind(const kf_build *build, const kf_script *script, int warm_up) {
    kf_text folder = kf_scratch_folder();
    kf_argv argv = {0};
    kf_argv_add(&argv, valgrind());
    kf_argv_split(&argv, kf_format("--tool=callgrind --command-line-only=yes --vgdb=no "
                                   "--toggle-collect=kf_counted --separate-recs%d=kf_walk "
                                   "--branch-sim=yes --dump-instr=yes --compress-strings=no "
                                   "--compress-pos=no --callgrind-out-file=%%q{OUT}",
                                   KF_MOST_PROFILED)
                             .text);
    kf_argv_add(&argv, kf_prefix_path(DRIVER).text);
    kf_argv_add(&argv, build->plugins[KF_TIMED][0]);
    kf_argv_add(&argv, kf_format("kf_%s", build->name).text);
    kf_argv_add(&argv, kf_format("%d", warm_up).text);
    kf_text out = kf_format("OUT=%s/callgrind.out", folder.text);
    int input = input_of(script);
    int log = kf_memory_file();
    pid_t child = kf_fork(log);
    if (child == 0) {
        if (dup2(input, STDIN_FILENO) >= 0 && chdir("/") == 0) {
            execve(argv.words[0], argv.words, (char *[]){out.text, NULL});
        }
        _exit(127);
    }
    for (siginfo_t ended = {0}; !ended.si_pid; kf_sleep(0.005)) {
        if (kf_interrupted()) {
            kill(child, SIGKILL);
        }
        waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    int status = kf_wait(child);
    char *said = kf_memory_file_text(log);
    char *text = kf_read_file(out.text + strlen("OUT="), NULL);
    if (kf_interrupted()) {
        exit(KF_EXIT_INTERRUPTED);
    }
    if (strstr(said, "unhandled instruction bytes: 0x62")) {
        kf_die("cannot profile %s: " KF_NO_AVX512, build->label);
    }
    if (!text || (status != KF_EXIT_OK && !(status == KF_EXIT_WRONG && build->is_floor))) {
        kf_die("%s is right on these puzzles, but its run under valgrind failed (status %d):\n%s",
               build->label, status, said + kf_max(0, (int)strlen(said) - 1500));
    }
    free(said);
    close(input);
    close(log);
    kf_argv_free(&argv);
    return text;
}

typedef struct {
    kf_counts *counts;
    int puzzles;
    const char *object, *file, *function, *callee;
    bool is_call; // the next line of costs is that of a call, with all that it calls
    int line;
} reading;

static bool take(const char *line, const char *key, const char **value) {
    *value = kf_starts_with(line, key) ? line + strlen(key) : *value;
    return kf_starts_with(line, key);
}

// ADDRESS LINE, then the events Ir Bc Bcm Bi Bim; zeros at the end are left out.
static void read_costs(reading *r, char *line) {
    kf_counts *counts = r->counts;
    uint64_t address = strtoull(line, &line, 16);
    int number = (int)strtol(line, &line, 10);
    double events[5];
    for (int i = 0; i < KF_COUNT(events); i++) {
        events[i] = strtod(line, &line);
    }
    if (r->is_call && kf_starts_with(r->function, "kf_walk") &&
        !kf_starts_with(r->callee, "kf_walk")) {
        const char *depth = strchr(r->function, '\'');
        long index = depth ? strtol(depth + 1, NULL, 10) - 1 : 0;
        if (index >= 0 && index < r->puzzles) {
            counts->puzzles[index] =
                (kf_cost){events[0], events[1] + events[3], events[2] + events[4]};
        }
    } else if (!r->is_call && !kf_ends_with(r->object, DRIVER) && events[0] > 0) {
        // What the compiler made up has line 0, and goes with the line before it.
        r->line = number ? number : r->line;
        counts->code[counts->code_count++] = (kf_instruction){
            .address = address,
            .in_plugin = kf_ends_with(r->object, kf_base_name(counts->build->plugins[KF_TIMED][0])),
            .file = r->line && strcmp(r->file, "???") != 0 ? r->file : NULL,
            .function = r->function,
            .line = r->line,
            .count = events[0]};
        counts->total += events[0];
    }
    r->is_call = false;
}

kf_counts kf_count(kf_build *build, const kf_script *script, int warm_up) {
    int puzzles = script->count - warm_up;
    kf_counts counts = {.build = build, .text = run_callgrind(build, script, warm_up)};
    size_t lines = 1;
    for (const char *at = counts.text; (at = strchr(at, '\n')); at++) {
        lines++;
    }
    counts.puzzles = kf_allocate((size_t)puzzles, sizeof *counts.puzzles);
    counts.code = kf_allocate(lines, sizeof *counts.code);
    char *kept = counts.record = kf_allocate(strlen(counts.text) + 2, 1);
    reading r = {&counts, puzzles, "", "", "", "", false, 0};
    for (char *rest = counts.text; rest;) {
        char *line = strsep(&rest, "\n");
        if (take(line, "fl=", &r.file) || take(line, "fi=", &r.file) ||
            take(line, "fe=", &r.file) || take(line, "fn=", &r.function)) {
            r.line = 0;
        }
        take(line, "ob=", &r.object);
        take(line, "cfn=", &r.callee);
        bool is_sum = kf_starts_with(line, "summary:") || kf_starts_with(line, "totals:");
        if (!kf_ends_with(r.object, DRIVER) && !is_sum) {
            kept = stpcpy(stpcpy(kept, line), "\n");
        }
        r.is_call |= kf_starts_with(line, "calls=");
        if (isdigit((unsigned char)*line)) {
            read_costs(&r, line);
        }
    }
    for (int i = 0; i < puzzles; i++) {
        if (counts.puzzles[i].instructions <= 0) {
            kf_die("callgrind's file has no count for puzzle %d of %s", i + 1, build->label);
        }
    }
    return counts;
}

void kf_counts_free(kf_counts *counts) {
    free(counts->puzzles);
    free(counts->code);
    free(counts->record);
    free(counts->text);
}
