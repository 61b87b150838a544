#include "check/race.h"

#include "base/files.h"
#include "base/hyperfine.h"
#include "base/spawn.h"
#include "check/check.h"
#include "check/check_report.h"
#include "check/process/descendants.h"
#include "check/puzzles.h"
#include "check/sources/load.h"
#include "plugin/places.h"
#include "puzzle/family.h"
#include "reference/reference.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The batch holds each headline family equally often. The drivers take up to 1,024 puzzles.
enum { FEWEST = KF_HEADLINE_FAMILIES, MOST = 170 * KF_HEADLINE_FAMILIES };

typedef struct {
    kf_solution solution;
    kf_isolation isolation;
    bool running;         // it has passed, and has not been withdrawn
    bool slow;            // it has that note
    double batch_seconds; // roughly
    double start_up;      // seconds, as are the next two
    double per_puzzle;
    double deviation;
} racer;

typedef struct {
    const kf_check_options *options;
    double timing;
    kf_puzzle batch[MOST];
    int size;   // of the batch
    int status; // the exit status so far
} race;

static bool checks_out(race *r, racer *who, const kf_puzzle *suspect) {
    kf_check_options options = *r->options;
    options.suspect = suspect;
    kf_check_result *result = kf_check_solution(&who->solution, &options);
    if (result->verdict != KF_CHECK_INTERRUPTED) {
        kf_check_print(&who->solution, result);
        putchar('\n');
        kf_flush_output();
    }
    r->status = kf_check_status(r->status, result, false);
    who->isolation = result->keeps_state ? KF_ISOLATED : KF_SHARED;
    who->slow = result->slow;
    bool passes = result->verdict == KF_CHECK_PASS;
    free(result);
    return passes;
}

static void withdraw(race *r, racer *who, int status, const char *why) {
    if (!kf_interrupted()) {
        kf_note("%s is not timed: %s", kf_solution_label(&who->solution).text, why);
        r->status = kf_max(r->status, status);
    }
    who->running = false;
}

// Adds a racer for each solution in the file.
static racer *add_racers(racer *racers, int *count, const char *path, const char *entry) {
    int found = 0;
    kf_solution *solutions = kf_read_solutions(path, entry, &found);
    racers = kf_reallocate(racers, (size_t)*count + (size_t)found, sizeof *racers);
    for (int i = 0; i < found; i++) {
        racers[(*count)++] = (racer){.solution = solutions[i]};
    }
    free(solutions);
    return racers;
}

static const char *right_answer(const kf_puzzle *puzzle) {
    return kf_reference(&puzzle->key, &puzzle->lock) ? "true\n" : "false\n";
}

static kf_server server_of(const racer *who) {
    return (kf_server){.solution = &who->solution, .isolation = who->isolation, .optimised = true};
}

// Runs part of the batch under the limits, which hyperfine does not enforce.
static void dry_run(race *r, racer *who, int from, int to) {
    kf_server server = server_of(who);
    server.load_limit = kf_longest_load(r->options);
    // One that is known to be slow is timed all the same, if it can be waited for.
    double limit = r->options->timeout > 0 ? r->options->timeout : 60;
    for (int i = from; who->running && i < to; i++) {
        kf_reply reply = kf_server_ask(&server, &r->batch[i], (kf_grid_offsets){0}, limit);
        who->batch_seconds += reply.seconds;
        bool opens = kf_reference(&r->batch[i].key, &r->batch[i].lock);
        if (reply.kind == KF_USED_TIME && who->slow) {
            withdraw(r, who, KF_EXIT_UNABLE, "it is too slow at 20×20");
        } else if (reply.kind != (opens ? KF_SAID_TRUE : KF_SAID_FALSE)) {
            kf_server_stop(&server);
            // A second check starts from this puzzle. It passes if kept state was the cause.
            who->running = !kf_interrupted() && checks_out(r, who, &r->batch[i]);
            if (who->running && who->isolation == server.isolation) {
                withdraw(r, who, KF_EXIT_WRONG, "it failed a puzzle of the batch, but not twice");
            }
            server.isolation = who->isolation;
        }
    }
    kf_server_stop(&server);
}

// As many puzzles as the slowest solution gets through in half of its time.
static void choose_batch(race *r, racer *racers, int count) {
    kf_random random = {r->options->seed};
    for (int i = 0; i < MOST; i++) {
        do {
            r->batch[i] = kf_draw_grids(&random, i % FEWEST, KF_MAX_SIZE, KF_MAX_SIZE);
        } while (!kf_has_holes(&r->batch[i]));
    }
    double slowest = 1e-9;
    for (int i = 0; i < count; i++) {
        dry_run(r, &racers[i], 0, FEWEST);
        if (racers[i].running) {
            slowest = fmax(slowest, racers[i].batch_seconds);
        }
    }
    double affordable = r->timing / 2 / slowest; // in sets of one puzzle from each family
    r->size = FEWEST * (int)fmax(1, fmin(affordable, (double)MOST / (double)FEWEST));
    for (int i = 0; i < count; i++) {
        dry_run(r, &racers[i], FEWEST, r->size);
    }
}

static double run_once(const racer *who, const char *puzzles, long rounds) {
    kf_server server = server_of(who);
    kf_argv argv = kf_driver_command(&server, puzzles, "answers", rounds);
    double start = kf_now();
    kf_run(&(kf_launch){argv.words, .output = -1});
    kf_argv_free(&argv);
    return kf_now() - start;
}

// Enough rounds of the batch for the work to stand well clear of start-up.
static long choose_rounds(const race *r, const racer *who) {
    double wanted = fmax(fmin(r->timing / 8, 0.3), 3 * who->start_up);
    long rounds = (long)fmax(1, wanted / who->batch_seconds);
    while (who->batch_seconds < wanted && !kf_interrupted()) {
        double work = run_once(who, "batch", rounds) - who->start_up;
        if (work > wanted / 2 || rounds > 100000000) {
            break;
        }
        rounds *= (long)fmin(20, wanted / fmax(work, 1e-6));
    }
    return rounds;
}

static bool time_driver(const racer *who, const char *puzzles, long rounds, double seconds,
                        kf_wall_time *time) {
    kf_server server = server_of(who);
    kf_argv argv = kf_driver_command(&server, puzzles, "answers", rounds);
    bool timed = kf_hyperfine(argv.words, seconds, time);
    kf_argv_free(&argv);
    return timed;
}

static bool last_round_was_right(const race *r) {
    char *right = kf_allocate((size_t)r->size, sizeof "false\n");
    char *end = right;
    for (int i = 0; i < r->size; i++) {
        end = stpcpy(end, right_answer(&r->batch[i]));
    }
    char *said = kf_read_file("answers", NULL);
    bool same = said && kf_ends_with(said, right);
    free(said);
    free(right);
    return same;
}

// In the solution's scratch folder.
static void time_racer(race *r, racer *who) {
    kf_draft draft = kf_draft_open("batch");
    for (int i = 0; i < r->size; i++) {
        fputs(kf_driver_line(&r->batch[i]).text, draft.stream);
    }
    kf_draft_commit(&draft);
    kf_wall_time idle;
    kf_wall_time busy;
    if (!time_driver(who, "/dev/null", 1, r->timing / 4, &idle)) {
        withdraw(r, who, KF_EXIT_UNABLE, "hyperfine failed");
        return;
    }
    who->start_up = idle.mean;
    long rounds = choose_rounds(r, who);
    if (kf_interrupted() || !time_driver(who, "batch", rounds, r->timing * 3 / 4, &busy)) {
        withdraw(r, who, KF_EXIT_UNABLE, "hyperfine failed");
    } else if (!last_round_was_right(r)) {
        withdraw(r, who, KF_EXIT_WRONG, "it gave a wrong answer in a timed run");
    } else {
        double calls = (double)rounds * r->size;
        who->per_puzzle = fmax(busy.mean - idle.mean, 0) / calls;
        who->deviation = hypot(busy.deviation, idle.deviation) / calls;
    }
}

static int by_speed(const void *a, const void *b) {
    double difference = ((const racer *)a)->per_puzzle - ((const racer *)b)->per_puzzle;
    return (difference > 0) - (difference < 0);
}

static void print_table(const race *r, racer *racers, int count) {
    double baseline = racers[count - 1].per_puzzle;
    qsort(racers, (size_t)count, sizeof *racers, by_speed);
    kf_table table = {.alignment = "llrrrrl"};
    kf_cells(&table, "solution|language|per puzzle|±|vs kf_opens|start-up|");
    for (const racer *who = racers; who < racers + count; who++) {
        if (who->running) {
            kf_cell(&table, "%s", kf_solution_label(&who->solution).text);
            kf_cell(&table, "%s", who->solution.language->title);
            kf_cell(&table, "%s", kf_duration(who->per_puzzle * 1e9).text);
            kf_cell(&table, "%s", kf_duration(who->deviation * 1e9).text);
            kf_cell(&table, "%s", baseline > 0 ? kf_times(who->per_puzzle / baseline).text : "");
            kf_cell(&table, "%s", kf_duration(who->start_up * 1e9).text);
            kf_cell(&table, "%s",
                    who->isolation == KF_ISOLATED ? "includes isolating each call" : "");
        }
    }
    printf("One batch of %s puzzles at 20×20, timed with hyperfine. Time per puzzle leaves out "
           "start-up.\n\n",
           kf_commas((uint64_t)r->size).text);
    kf_table_print(&table, stdout, false);
}

// The last of the racers is kf_opens.
static void run_race(race *r, racer *racers, int count) {
    kf_build_solution(&racers[count - 1].solution);
    racers[count - 1].solution.name = "kf_opens";
    racers[count - 1].running = true;
    for (racer *who = racers; who < racers + count; who++) {
        if (who->running && who->solution.error.text[0]) {
            withdraw(r, who, KF_EXIT_UNABLE, who->solution.error.text);
        }
    }
    choose_batch(r, racers, count);
    int home = open(".", O_PATH | O_CLOEXEC);
    for (int i = 0; i < count && !kf_interrupted(); i++) {
        kf_progress((double)i / count, "timing %d of %d", i + 1, count);
        if (racers[i].running && chdir(racers[i].solution.folder.text) != 0) {
            withdraw(r, &racers[i], KF_EXIT_UNABLE, "its scratch folder has gone");
        } else if (racers[i].running) {
            time_racer(r, &racers[i]);
        }
        kf_kill_descendants();
    }
    if (home < 0 || fchdir(home) != 0) {
        kf_die("cannot return to the current folder");
    }
    close(home);
    kf_progress_clear();
    if (!kf_interrupted()) {
        print_table(r, racers, count);
    }
}

int kf_race(char *const *paths, int path_count, const kf_check_options *options, double timing) {
    race *r = kf_allocate(1, sizeof *r);
    r->options = options;
    r->timing = timing;
    racer *racers = NULL;
    int count = 0;
    for (int i = 0; i < path_count; i++) {
        racers = add_racers(racers, &count, paths[i], options->entry);
    }
    const char *baseline = kf_source_path("check/drivers/opens.c");
    racers = add_racers(racers, &count, baseline, NULL);
    bool any = false;
    for (int i = 0; i < count - 1 && !kf_interrupted(); i++) {
        kf_build_solution(&racers[i].solution);
        racers[i].running = checks_out(r, &racers[i], NULL);
        any |= racers[i].running;
    }
    if (any && !kf_interrupted()) {
        run_race(r, racers, count);
    } else if (!kf_interrupted()) {
        puts("No file passed, so nothing was timed.");
    }
    for (int i = 0; i < count; i++) {
        kf_solution_free(&racers[i].solution);
    }
    int status = r->status ? r->status : kf_exit_status(false);
    free(racers);
    free(r);
    return status;
}
