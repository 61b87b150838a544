#include "whole.h"

#include "family.h"
#include "files.h"
#include "places.h"
#include "write.h"

// The largest batch takes well over 5 ms at any speed, so that start-up is not what is timed.
enum { LARGEST_BATCH = 6 * 4096, SMALLEST_BATCH = 6 };
static const double LONGEST_BATCH = 0.2;

static void generate(FILE *out, const kf_pool_choice *choice, int count) {
    kf_argv gen = {0};
    kf_argv_add(&gen, kf_prefix_path("bin/keyfit").text);
    kf_argv_split(&gen, kf_format("gen --size %d --count %d", choice->size, count).text);
    if (choice->family >= 0) {
        kf_argv_split(&gen, kf_format("--family %s", kf_families[choice->family].name).text);
    }
    if (kf_run(&gen, fileno(out)) != 0) {
        kf_die("cannot write a batch of puzzles under %s", kf_cache_folder());
    }
    kf_argv_free(&gen);
}

static kf_text batch_of(const kf_pool *own, const kf_pool_choice *choice, int count) {
    static kf_text folder;
    folder = folder.text[0] ? folder : kf_scratch_folder();
    kf_text path = kf_format("%s/%d.jsonl", folder.text, count);
    if (!kf_exists(path.text)) {
        kf_draft draft = kf_draft_open(path.text);
        for (int i = 0; choice->file && i < count; i++) {
            kf_write_puzzle(draft.stream, &own->puzzles[i % own->count], NULL);
        }
        if (!choice->file) {
            generate(draft.stream, choice, count);
        }
        kf_draft_commit(&draft);
    }
    return path;
}

int kf_time_whole_process(const kf_measurement *m, int who, const kf_pool_choice *choice,
                          kf_wall_time *time) {
    double cost = 0;
    for (int pool = 0; pool < m->pool_count; pool++) {
        cost += m->rows[who].paces[pool].seconds_a_call / m->pool_count;
    }
    int count = LARGEST_BATCH;
    while (count > SMALLEST_BATCH && count * cost > LONGEST_BATCH) {
        count /= 4;
    }
    kf_argv solve = {0};
    kf_argv_add(&solve, kf_prefix_path("bin/keyfit").text);
    kf_argv_split(&solve, kf_format("solve --timeout %g --impl", m->timeout).text);
    kf_argv_add(&solve, m->builds.items[who].plugins[KF_TIMED][0]);
    kf_argv_add(&solve, batch_of(&m->pools[0], choice, count).text);
    bool timed = kf_hyperfine(&solve, NULL, 0.6, time);
    kf_argv_free(&solve);
    return timed ? count : 0;
}
