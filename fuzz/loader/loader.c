// Gives target.c its checks in keyfit-libfuzzer: the plug-ins that `fuzz --libfuzzer` names.
#include "fuzz/libfuzzer.h"
#include "fuzz/target.h"
#include "runner/call.h"

#include <stdlib.h>

kf_named_check kf_checks[KF_MAX_PLUGINS + 1];

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    for (int i = 0; i < KF_MAX_PLUGINS; i++) {
        const char *label = getenv(kf_format(KF_LABEL_VARIABLE, i).text);
        const char *path = getenv(kf_format(KF_PLUGIN_VARIABLE, i).text);
        const char *entry = getenv(kf_format(KF_ENTRY_VARIABLE, i).text);
        if (!label || !path || !entry) {
            break;
        }
        kf_text error;
        kf_checks[i] = (kf_named_check){label, kf_open_plugin(path, entry, &error)};
        if (!kf_checks[i].check) {
            kf_die("%s: %s", label, error.text);
        }
    }
    if (!kf_checks[0].check) {
        kf_die("this program needs builds: run `keyfit fuzz BUILD… --libfuzzer ARG…`");
    }
    return 0;
}
