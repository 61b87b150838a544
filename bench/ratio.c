#include "bench/ratio.h"

kf_speed_verdict kf_verdict_on(kf_estimate ratio, double margin) {
    double lowest = 1 / (1 + margin);
    if (ratio.low >= lowest && ratio.high <= 1 + margin) {
        return KF_TIE;
    }
    if (ratio.high < lowest) {
        return KF_FASTER;
    }
    return ratio.low > 1 + margin ? KF_SLOWER : KF_UNSURE;
}

double kf_confidence_among(int comparisons) {
    return 1 - (1 - KF_CONFIDENCE) / comparisons;
}

double kf_confidence_among_pairs(int builds) {
    int pairs = builds * (builds - 1) / 2;
    return kf_confidence_among(pairs);
}

kf_figure kf_ratio_between(const kf_timer *timer, int over, int under, unsigned streams,
                           double confidence) {
    return kf_ratio_of(timer->entries[over].streams, timer->entries[under].streams, streams,
                       confidence);
}

json_t *kf_json_of_ratio(const kf_timer *timer, kf_figure ratio, double margin) {
    static const char *const words[] = {
        [KF_UNSURE] = "unsure", [KF_TIE] = "tie", [KF_FASTER] = "faster", [KF_SLOWER] = "slower"};
    kf_estimate e = ratio.estimate;
    kf_speed_verdict verdict = timer->cut_short ? KF_UNSURE : kf_verdict_on(e, margin);
    return json_pack("{s:f, s:f, s:f, s:s}", "ratio", e.value, "low", e.low, "high", e.high,
                     "verdict", words[verdict]);
}
