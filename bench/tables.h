// Tables from the result of `bench --json`, so that the terminal and results/ show the same.
#ifndef KF_TABLES_H
#define KF_TABLES_H

#include <jansson.h>
#include <stdbool.h>

void kf_print_bench(FILE *out, const json_t *result, bool markdown);

// A row for each implementation: its mean, speed-up, distance from the floor, and idea.
void kf_print_headline(FILE *out, const json_t *result, bool markdown);

#endif
