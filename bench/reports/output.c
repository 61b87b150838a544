#include "bench/reports/output.h"

#include "bench/reports/csv.h"
#include "bench/reports/text.h"
#include "bench/result/json.h"

void kf_print_result(const kf_output *output, const kf_result *result, bool is_first) {
    if (output->json) {
        kf_print_json(stdout, result);
    } else if (output->csv) {
        kf_print_csv(stdout, result, is_first);
        kf_flush_all();
        kf_print_beside_csv(stderr, result);
    } else {
        fputs(is_first ? "" : "\n", stdout);
        kf_print_text((kf_document){stdout, output->markdown ? KF_MARKDOWN : KF_PLAIN}, result,
                      output->full);
    }
}
