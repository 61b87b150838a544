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

kf_speed_verdict kf_direction_of(kf_ratio ratio) {
    if (ratio.value > 0 && ratio.high < 1) {
        return KF_FASTER;
    }
    return ratio.low > 1 ? KF_SLOWER : ratio.verdict;
}

kf_ratio kf_inverse_of(kf_ratio ratio) {
    static const kf_speed_verdict opposites[] = {[KF_UNSURE] = KF_UNSURE,
                                                 [KF_TIE] = KF_TIE,
                                                 [KF_FASTER] = KF_SLOWER,
                                                 [KF_SLOWER] = KF_FASTER};
    return (kf_ratio){.value = 1 / ratio.value,
                      .low = 1 / ratio.high,
                      .high = 1 / ratio.low,
                      .disturbed = ratio.disturbed,
                      .verdict = opposites[ratio.verdict]};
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

kf_figure kf_against_a(const kf_timer *timer, int who, unsigned streams) {
    return kf_ratio_between(timer, who, 0, streams, kf_confidence_among(timer->builds->count - 1));
}
