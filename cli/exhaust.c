#include "cli/commands.h"

#include "base/process.h"
#include "cli/shared_options.h"
#include "fuzz/exhaust.h"
#include "runner/pool.h"

#include <string.h>

static void parse_shard(const char *text, kf_exhaust_options *exhaust) {
    const char *slash = strchr(text, '/');
    if (!slash) {
        kf_die("--shard expects I/K, such as 2/8, not \"%s\"", text);
    }
    exhaust->shards = kf_parse_integer("K in --shard I/K", slash + 1, 1, 1 << 30);
    exhaust->shard = kf_parse_integer(
        "I in --shard I/K", kf_format("%.*s", (int)(slash - text), text).text, 1, exhaust->shards);
}

static int run(const kf_command *command, int argc, char **argv) {
    kf_exhaust_options exhaust = {.against = "reference", .jobs = kf_min(kf_cores(), KF_MAX_JOBS)};
    const char *shard = "1/1";
    const kf_option options[] = {
        kf_only_option(&exhaust.only),
        {"--against", "NAME", "the oracle (default: reference)", .text = &exhaust.against},
        {"--jobs", "J", "cores to run on (default: all)", .integer = &exhaust.jobs, .low = 1,
         .high = KF_MAX_JOBS},
        {"--shard", "I/K", "run only part I of K; I counts from 1", .text = &shard},
        kf_timeout_option(&exhaust.timeout),
        kf_json_option(&exhaust.json),
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    exhaust.key_size = kf_parse_integer("M", argv[0], KF_MIN_SIZE, KF_MAX_SIZE);
    exhaust.lock_size = kf_parse_integer("N", argv[1], KF_MIN_SIZE, KF_MAX_SIZE);
    if (exhaust.key_size > exhaust.lock_size) {
        kf_die("M = %s, N = %s: the key may not be larger than the lock", argv[0], argv[1]);
    }
    parse_shard(shard, &exhaust);
    return kf_exhaust(&exhaust);
}

const kf_command kf_exhaust_command = {
    .name = "exhaust",
    .operands = "M N",
    .summary = "Run every M×M key against every N×N lock.",
    .example = "exhaust 3 4 --only sieve --shard 1/2",
    .fewest = 2,
    .most = 2,
    .run = run,
};
