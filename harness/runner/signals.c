#include "runner/signals.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

void kf_catch_signal(int number, void (*handler)(int, siginfo_t *, void *),
                     struct sigaction *earlier) {
    static char spare_stack[1 << 18];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigaction(number, &action, earlier);
}

// Is the instruction illegal on purpose, as after a failed check?
static bool is_trap(const uint8_t *code) {
#ifdef __x86_64__
    if (*code == 0x67) { // a prefix
        code++;
    }
    // ud2, ud1 and ud0
    return code[0] == 0x0f && (code[1] == 0x0b || code[1] == 0xb9 || code[1] == 0xff);
#else
    return code[2] == 0 && code[3] == 0; // udf, which is also what a run of zeros means
#endif
}

bool kf_cpu_lacks_instruction(const siginfo_t *info) {
    Dl_info place;
    return info->si_signo == SIGILL && info->si_code > 0 && dladdr(info->si_addr, &place) &&
           !is_trap(info->si_addr);
}
