// A leak is memory that is lost again when the calls are repeated. LeakSanitizer alone would also
// report a table that is made once, if it cannot see the pointer to it.
#ifndef KF_LEAKS_H
#define KF_LEAKS_H

#include "runner/worker/script.h"

// Call it KF_BEFORE_LOADING. A leak ends the worker; or else it is left for libFuzzer to report.
void kf_begin_watching_for_leaks(bool ends_worker);

// Presents the call and makes it once. False, with the failure recorded, unless it is answered
// rightly.
bool kf_call_watching_for_leaks(int who, const kf_call *call);

// Now, and not only after so many calls.
void kf_look_for_leaks(void);

#endif
