#include "bench/profile/costs.h"

#include <math.h>

static kf_cost *cost_of(GHashTable *by_key, const char *key, GPtrArray *costs) {
    if (!g_hash_table_contains(by_key, key)) {
        g_ptr_array_add(costs, g_new0(kf_cost, 1));
        g_hash_table_insert(by_key, (char *)key, costs->pdata[costs->len - 1]);
    }
    return g_hash_table_lookup(by_key, key);
}

static int hottest_first(const void *first, const void *second) {
    const double *a = ((const kf_cost *)first)->counts;
    const double *b = ((const kf_cost *)second)->counts;
    double lead = fmax(a[0], a[1]) - fmax(b[0], b[1]);
    return (lead < 0) - (lead > 0);
}

static bool runs(const kf_counts *side, const char *function) {
    for (const kf_instruction *at = side->code; at < side->code + side->code_count; at++) {
        if (at->frames[at->depth - 1].function == function) {
            return true;
        }
    }
    return false;
}

// The two checks share a row, whatever their names, unless one calls the other or is an adapter.
GPtrArray *kf_costs_by_function(const kf_counts *sides, int side_count) {
    GPtrArray *costs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    const kf_counts *last = &sides[side_count - 1];
    bool share_a_row = !runs(sides, last->build->entry) && !runs(last, sides->build->entry) &&
                       !kf_takes_vectors(sides->build) && !kf_takes_vectors(last->build);
    for (const kf_counts *side = sides; side <= last; side++) {
        for (const kf_instruction *at = side->code; at < side->code + side->code_count; at++) {
            kf_cost *caller = NULL;
            for (int i = at->depth - 1; i >= 0; i--) {
                const kf_frame *frame = &at->frames[i];
                bool is_check = share_a_row && frame->function == side->build->entry;
                if (!frame->is_helper) {
                    const char *key =
                        kf_intern("%p %s", (void *)caller, is_check ? "" : frame->function);
                    kf_cost *cost = cost_of(by_key, key, costs);
                    cost->at = *frame;
                    cost->caller = caller;
                    cost->counts[side - sides] += at->count;
                    caller = cost;
                }
            }
        }
    }
    g_ptr_array_sort_values(costs, hottest_first);
    return costs;
}

GPtrArray *kf_costs_by_line(const kf_counts *side, bool with_helpers) {
    GPtrArray *costs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    for (const kf_instruction *at = side->code; at < side->code + side->code_count; at++) {
        const kf_frame *frame = at->frames;
        while (with_helpers && frame->is_helper) {
            frame++;
        }
        const char *key =
            frame->file ? kf_intern("%s:%d", frame->file, frame->line) : frame->function;
        kf_cost *cost = cost_of(by_key, key, costs);
        cost->at = *frame;
        cost->counts[0] += at->count;
    }
    g_ptr_array_sort_values(costs, hottest_first);
    return costs;
}
