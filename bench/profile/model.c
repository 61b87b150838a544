#include "bench/profile/model.h"

#include "base/pattern.h"
#include "base/spawn.h"

#include <stdlib.h>

// As x86-64 and AArch64 have them.
#define TARGET "\\b((?:0x)?[0-9a-f]+) <.*"
#define JUMP "^(?:j|b\\s|b\\.|[ct]bn?z).*?" TARGET
#define NEVER_GOES_ON "^(ret|jmp|br?\\s)"
#define CALL "^(call|blr?\\s)"
#define COMMENT "\\s(# |//).*"

typedef struct {
    kf_listed *first, *last;
    double weight;
    bool is_loop;
} stretch;

static bool is_on_usual_path(const kf_listed *line, const stretch *code) {
    return line->at->count > code->last->at->count / 2;
}

// 0 unless it is a jump to a fixed place.
static uint64_t target_of(const kf_listed *line) {
    return strtoull(kf_first_group(JUMP, line->text), NULL, 16);
}

// It has no weight if a hotter loop lies in it, or if its jump back is one to a shared way out.
static stretch loop_of(kf_listed *first, kf_listed *last) {
    stretch code = {first, last, .is_loop = true};
    for (const kf_listed *line = code.first; line <= code.last; line++) {
        bool is_usual = is_on_usual_path(line, &code);
        bool leaves =
            kf_matches(NEVER_GOES_ON, line->text) &&
            (target_of(line) < code.first->at->address || target_of(line) > code.last->at->address);
        bool breaks_loop = is_usual ? leaves : line == code.first;
        if (line->at->count > 2 * code.last->at->count || breaks_loop) {
            return (stretch){0};
        }
        code.weight += is_usual ? line->at->count : 0;
    }
    return code;
}

// A loop ends with a jump back, and a block is a run of instructions with one count.
static stretch find_hottest(kf_listed *listing, int count) {
    stretch hottest = {0};
    for (kf_listed *last = listing, *block = listing; last < listing + count; last++) {
        bool goes_on = last->at->count == block->at->count && last->function == block->function;
        block = goes_on ? block : last;
        uint64_t target = target_of(last);
        kf_listed *head = last;
        while (target && head > listing && head->at->address > target) {
            head--;
        }
        bool is_loop = head->at->address == target && head->function == last->function;
        stretch loop = is_loop ? loop_of(head, last) : (stretch){0};
        stretch straight = {block, last, .weight = (double)(last - block + 1) * last->at->count};
        stretch better = loop.weight >= 0.9 * straight.weight ? loop : straight;
        hottest = better.weight > hottest.weight ? better : hottest;
    }
    return hottest;
}

static double figure(const char *report, const char *name) {
    return g_ascii_strtod(kf_first_group(kf_intern("%s[: []+([0-9.]+)", name), report), NULL);
}

// The block's reciprocal throughput is the time that it would take if nothing had to wait.
static const char *limit_in(const char *report, double cycles) {
    if (figure(report, "uOps Per Cycle") > 0.85 * figure(report, "Dispatch Width")) {
        return "how many operations the CPU can start in a cycle";
    }
    if (cycles > 1.15 * figure(report, "Block RThroughput") &&
        figure(report, "Data Dependencies") >= figure(report, "Resource Pressure")) {
        return "instructions that wait for earlier results";
    }
    const char *busiest = "";
    g_auto(GStrv) parts = g_regex_split(kf_regex("^  - (\\S+) +\\["), report, 0);
    for (char **unit = parts + 1; *unit; unit += 2) {
        busiest = !*busiest || figure(report, *unit) > figure(report, busiest) ? *unit : busiest;
    }
    return kf_intern("busy execution units%s%s", *busiest ? ", above all " : "", busiest);
}

// llvm-mca takes no jump, so any label will do for a target. It would guess at what a call costs.
const char *kf_model_hottest(kf_listed *listing, int count, double total_instructions) {
    stretch hottest = find_hottest(listing, count);
    g_autoptr(GString) code = g_string_new("");
    for (kf_listed *line = hottest.first; line && line <= hottest.last; line++) {
        line->is_hottest = is_on_usual_path(line, &hottest);
        g_autofree char *bare = kf_replaced(CALL ".*|" COMMENT, line->text, "");
        g_autofree char *text = kf_replaced(TARGET, bare, "there");
        g_string_append_printf(code, "%s\n", line->is_hottest ? text : "");
    }
    GStrv command =
        KF_WORDS("llvm-mca", "-mcpu=native", "--bottleneck-analysis", "-iterations=500");
    g_autofree char *report = kf_filter(command, code->str);
    double passes = figure(report, "Iterations");
    if (passes == 0) {
        return "llvm-mca is not on PATH, or has no model of the code marked * on this CPU.";
    }
    double cycles = figure(report, "Total Cycles") / passes;
    return kf_intern(
        "The hottest %s is marked *: %.0f instructions, which make up %.0f%% of the count. "
        "llvm-mca gives it %.1f cycles a pass, limited by %s. That is a model of this CPU, and no "
        "measurement: it repeats the code with no cache miss, misprediction or call.",
        hottest.is_loop ? "loop" : "block", figure(report, "Instructions") / passes,
        100 * hottest.weight / total_instructions, cycles, limit_in(report, cycles));
}
