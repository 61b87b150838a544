#include "check/race.h"

#include "base/files.h"
#include "base/hyperfine.h"
#include "base/spawn.h"
#include "check/check.h"
#include "check/process/descendants.h"
#include "check/puzzles.h"
#include "check/report.h"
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
    kf_solution *solution;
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
} race_state;

static bool checks_out(race_state *race, racer *who, const kf_puzzle *suspect) {
    g_autofree kf_check_result *result = kf_check_solution(who->solution, race->options, suspect);
    if (result->verdict != KF_CHECK_INTERRUPTED) {
        kf_check_print(who->solution, result);
        putchar('\n');
        kf_flush_output();
    }
    race->status = kf_check_status(race->status, result, false);
    who->isolation = result->keeps_state ? KF_ISOLATED : KF_SHARED;
    who->slow = result->slow;
    return result->verdict == KF_CHECK_PASS;
}

static void withdraw(race_state *race, racer *who, int status, const char *why) {
    if (!kf_interrupted()) {
        kf_note("%s is not timed: %s", kf_solution_label(who->solution), why);
        race->status = kf_max(race->status, status);
    }
    who->running = false;
}

static kf_server server_of(const racer *who) {
    return (kf_server){.solution = who->solution, .isolation = who->isolation, .optimised = true};
}

// Runs part of the batch under the limits, which hyperfine does not enforce.
static void dry_run(race_state *race, racer *who, int from, int to) {
    kf_server server = server_of(who);
    server.load_limit = kf_longest_load(race->options);
    // One that is known to be slow is timed all the same, if it can be waited for.
    double limit = race->options->timeout > 0 ? race->options->timeout : 60;
    for (int i = from; who->running && i < to; i++) {
        kf_reply reply = kf_server_ask(&server, &race->batch[i], (kf_grid_offsets){0}, limit);
        who->batch_seconds += reply.seconds;
        bool opens = kf_reference(&race->batch[i].key, &race->batch[i].lock);
        if (reply.kind == KF_USED_TIME && who->slow) {
            withdraw(race, who, KF_EXIT_UNABLE, "it is too slow at 20×20");
        } else if (reply.kind != (opens ? KF_SAID_TRUE : KF_SAID_FALSE)) {
            kf_server_stop(&server);
            // A second check starts from this puzzle. It passes if kept state was the cause.
            who->running = !kf_interrupted() && checks_out(race, who, &race->batch[i]);
            if (who->running && who->isolation == server.isolation) {
                withdraw(race, who, KF_EXIT_WRONG,
                         "it failed a puzzle of the batch, but not twice");
            }
            server.isolation = who->isolation;
        }
    }
    kf_server_stop(&server);
}

// As many puzzles as the slowest solution gets through in half of its time.
static void choose_batch(race_state *race, racer *racers, int count) {
    kf_random random = {race->options->seed};
    for (int i = 0; i < MOST; i++) {
        do {
            race->batch[i] = kf_sample_puzzle(&random, i % FEWEST, KF_MAX_SIZE, KF_MAX_SIZE);
        } while (!kf_has_holes(&race->batch[i]));
    }
    double slowest = 1e-9;
    for (int i = 0; i < count; i++) {
        dry_run(race, &racers[i], 0, FEWEST);
        if (racers[i].running) {
            slowest = fmax(slowest, racers[i].batch_seconds);
        }
    }
    double affordable = race->timing / 2 / slowest; // in sets of one puzzle from each family
    race->size = FEWEST * (int)fmax(1, fmin(affordable, (double)MOST / (double)FEWEST));
    for (int i = 0; i < count; i++) {
        dry_run(race, &racers[i], FEWEST, race->size);
    }
}

// To be run in the solution's scratch folder.
static GStrv command_of(const racer *who, const char *puzzles, long rounds) {
    kf_server server = server_of(who);
    return kf_driver_command(&server, puzzles, "answers", rounds);
}

// Enough rounds of the batch for the work to stand well clear of start-up.
static long choose_rounds(const race_state *race, const racer *who) {
    double wanted = fmax(fmin(race->timing / 8, 0.3), 3 * who->start_up);
    long rounds = (long)fmax(1, wanted / who->batch_seconds);
    while (who->batch_seconds < wanted && !kf_interrupted()) {
        g_auto(GStrv) command = command_of(who, "batch", rounds);
        double start = kf_now();
        kf_run(&(kf_launch){.argv = command, .output = -1});
        double work = kf_now() - start - who->start_up;
        if (work > wanted / 2 || rounds > 100000000) {
            break;
        }
        rounds *= (long)fmin(20, wanted / fmax(work, 1e-6));
    }
    return rounds;
}

static bool time_driver(const racer *who, const char *puzzles, long rounds, double seconds,
                        kf_wall_time *time) {
    g_auto(GStrv) command = command_of(who, puzzles, rounds);
    return kf_hyperfine(command, seconds, time);
}

// In the solution's scratch folder.
static void time_racer(race_state *race, racer *who) {
    g_autoptr(GString) puzzles = g_string_new(NULL);
    g_autoptr(GString) right = g_string_new(NULL);
    for (const kf_puzzle *puzzle = race->batch; puzzle < race->batch + race->size; puzzle++) {
        kf_add_driver_line(puzzles, puzzle);
        g_string_append_c(puzzles, '\n');
        g_string_append(right, kf_reference(&puzzle->key, &puzzle->lock) ? "true\n" : "false\n");
    }
    kf_write_or_die("./batch", puzzles->str);
    g_autofree char *said = NULL;
    kf_wall_time idle;
    kf_wall_time busy;
    if (!time_driver(who, "/dev/null", 1, race->timing / 4, &idle)) {
        withdraw(race, who, KF_EXIT_UNABLE, "hyperfine failed");
        return;
    }
    who->start_up = idle.mean;
    long rounds = choose_rounds(race, who);
    if (kf_interrupted() || !time_driver(who, "batch", rounds, race->timing * 3 / 4, &busy)) {
        withdraw(race, who, KF_EXIT_UNABLE, "hyperfine failed");
    } else if (!g_file_get_contents("answers", &said, NULL, NULL) ||
               !g_str_has_suffix(said, right->str)) {
        withdraw(race, who, KF_EXIT_WRONG, "it gave a wrong answer in a timed run");
    } else {
        double calls = (double)rounds * race->size;
        who->per_puzzle = fmax(busy.mean - idle.mean, 0) / calls;
        who->deviation = hypot(busy.deviation, idle.deviation) / calls;
    }
}

static int by_speed(const void *a, const void *b) {
    double difference = ((const racer *)a)->per_puzzle - ((const racer *)b)->per_puzzle;
    return (difference > 0) - (difference < 0);
}

static void print_table(const race_state *race, racer *racers, int count) {
    double baseline = racers[count - 1].per_puzzle;
    qsort(racers, (size_t)count, sizeof *racers, by_speed);
    kf_table table = {.alignment = "llrrrrl"};
    kf_cells(&table, "solution|language|per puzzle|±|vs kf_opens|start-up|");
    for (const racer *who = racers; who < racers + count; who++) {
        if (who->running) {
            kf_cell(&table, "%s", kf_solution_label(who->solution));
            kf_cell(&table, "%s", who->solution->language->title);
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
           kf_commas((uint64_t)race->size).text);
    kf_table_print(&table, stdout, false);
}

// The last of the racers is kf_opens.
static void run_race(race_state *race, racer *racers, int count) {
    racer *baseline = &racers[count - 1];
    kf_build_solution(baseline->solution);
    baseline->solution->name = "kf_opens";
    baseline->running = true;
    if (baseline->solution->error) {
        withdraw(race, baseline, KF_EXIT_UNABLE, baseline->solution->error);
    }
    choose_batch(race, racers, count);
    int home = open(".", O_PATH | O_CLOEXEC);
    for (int i = 0; i < count && !kf_interrupted(); i++) {
        kf_progress((double)i / count, "timing %d of %d", i + 1, count);
        if (racers[i].running && chdir(racers[i].solution->folder) != 0) {
            withdraw(race, &racers[i], KF_EXIT_UNABLE, "its scratch folder has gone");
        } else if (racers[i].running) {
            time_racer(race, &racers[i]);
        }
        kf_kill_descendants();
    }
    if (home < 0 || fchdir(home) != 0) {
        kf_die("cannot return to the current folder");
    }
    close(home);
    kf_progress_clear();
    if (!kf_interrupted()) {
        print_table(race, racers, count);
    }
}

int kf_race(char *const *paths, int path_count, const kf_check_options *options, double timing) {
    race_state race = {.options = options, .timing = timing};
    g_autoptr(GPtrArray) solutions = kf_read_solutions(paths[0], options->entry);
    for (int i = 1; i < path_count; i++) {
        g_ptr_array_extend_and_steal(solutions, kf_read_solutions(paths[i], options->entry));
    }
    g_ptr_array_extend_and_steal(solutions,
                                 kf_read_solutions(kf_source_path("check/drivers/opens.c"), NULL));
    int count = (int)solutions->len;
    racer *racers = g_new0(racer, solutions->len);
    bool any = false;
    for (int i = 0; i < count; i++) {
        racers[i].solution = solutions->pdata[i];
        if (i < count - 1 && !kf_interrupted()) {
            kf_build_solution(racers[i].solution);
            racers[i].running = checks_out(&race, &racers[i], NULL);
            any |= racers[i].running;
        }
    }
    if (any && !kf_interrupted()) {
        run_race(&race, racers, count);
    } else if (!kf_interrupted()) {
        puts("No file passed, so nothing was timed.");
    }
    g_free(racers);
    return race.status ? race.status : kf_exit_status(false);
}
