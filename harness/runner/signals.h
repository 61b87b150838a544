// Catching the faults of a build, in the process that calls it.
#ifndef KF_SIGNALS_H
#define KF_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

// The handler runs even once the stack has overflowed. `earlier` may be NULL.
void kf_catch_signal(int number, void (*handler)(int, siginfo_t *, void *),
                     struct sigaction *earlier);

// Did the signal come of an instruction that this CPU lacks?
bool kf_cpu_lacks_instruction(const siginfo_t *info);
#define KF_CPU_LACKS "it was built with instructions that this CPU lacks: check its flags"

#endif
