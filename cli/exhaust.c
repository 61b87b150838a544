#include "cli/commands.h"

#include "base/process.h"
#include "cli/shared_options.h"
#include "fuzz/exhaust.h"
#include "fuzz/pairs.h"
#include "runner/pool.h"

#include <math.h>
#include <string.h>

// 2^36 pairs take the fastest check about an hour a core; the next size up has 2^41.
enum { MOST_BITS = 36 };

static void parse_shard(const char *text, kf_exhaust_options *exhaust) {
    const char *slash = strchr(text, '/');
    if (!slash) {
        kf_die("--shard expects I/K, such as 2/8, not \"%s\"", text);
    }
    exhaust->shards = kf_parse_integer("K in --shard I/K", slash + 1, 1, 1 << 30);
    g_autofree char *shard = g_strndup(text, (size_t)(slash - text));
    exhaust->shard = kf_parse_integer("I in --shard I/K", shard, 1, exhaust->shards);
}

static void refuse_if_endless_or_empty(const kf_exhaust_options *options) {
    int m = options->key_size;
    int n = options->lock_size;
    int bits = m * m + n * n;
    if (bits - log2(options->shards) > (double)MOST_BITS || bits >= 63) {
        g_autofree char *count = bits < 64 ? g_strdup(kf_commas(UINT64_C(1) << bits).text)
                                           : g_strdup_printf("about %.1e", ldexp(1, bits));
        kf_die("M = %d, N = %d has 2^%d pairs (%s), which cannot finish. The limit is 2^%d pairs a "
               "shard; `fuzz` covers larger sizes",
               m, n, bits, count, MOST_BITS);
    }
    uint64_t blocks = kf_blocks_of_pairs(m, n);
    if ((uint64_t)options->shard > blocks) {
        kf_die("shard %d/%d is empty: M = %d, N = %d has pairs for at most %s shards",
               options->shard, options->shards, m, n, kf_commas(blocks).text);
    }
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
        kf_timeout_option(&exhaust.judge.timeout),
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
    refuse_if_endless_or_empty(&exhaust);
    exhaust.judge.shrink_seconds = KF_SHRINK_SECONDS;
    exhaust.judge.out = exhaust.json ? stderr : stdout;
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
