#include "base/console.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static bool bar_is_shown;
static bool any_failure;
static bool any_undone;
static int flush_error; // of the first flush that failed

void kf_make_printable(char *text, bool keep_lines) {
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) { // U+0080 to U+009F
            at[0] = at[1] = '?';
        } else if (iscntrl(*at) && !(keep_lines && (*at == '\n' || *at == '\t'))) {
            *at = '?';
        }
    }
}

static void say(const char *format, va_list arguments) {
    char *text = NULL;
    bool made = vasprintf(&text, format, arguments) >= 0;
    if (made) {
        kf_make_printable(text, true);
    }
    kf_progress_clear();
    kf_flush_all();
    fprintf(stderr, "keyfit: %s\n", made ? text : "out of memory");
    free(made ? text : NULL);
}

void kf_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void kf_note_undone(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    any_undone = true;
}

void kf_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(KF_EXIT_UNABLE);
}

void *kf_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        kf_die("out of memory");
    }
    return memory;
}

void kf_hold_standard_files(void) {
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0) {
        kf_die("cannot write to standard output: it is closed");
    }
    // open takes the lowest free number.
    int file = STDIN_FILENO;
    while (file >= 0 && file <= STDERR_FILENO) {
        file = open("/dev/null", O_WRONLY);
    }
    if (file >= 0) {
        close(file);
    }
}

bool kf_input_is_closed(void) {
    return (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

void kf_flush_all(void) {
    if (fflush(NULL) != 0 && !flush_error) {
        flush_error = errno;
    }
}

void kf_flush_output(void) {
    kf_flush_to(stdout);
}

void kf_flush_to(FILE *output) {
    if (fflush(output) != 0 || ferror(output)) {
        kf_die("cannot write to standard output: %s", strerror(flush_error ? flush_error : errno));
    }
}

static bool is_terminal(FILE *stream) {
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

bool kf_wants_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour);
}

static void draw_bar(double fraction, const char *text) {
    enum { BAR = 20, MARGIN = BAR + 4 };
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    char bar[BAR + 1] = {0};
    for (int i = 0; i < BAR; i++) {
        bar[i] = i < fraction * (double)BAR ? '=' : ' ';
    }
    int room = (window.ws_col > MARGIN ? window.ws_col : 80) - MARGIN;
    fprintf(stderr, "\r[%s] %.*s\033[K", bar, room, text);
    bar_is_shown = true;
}

void kf_progress(double fraction, const char *format, ...) {
    static double next;
    static int terminal = -1;
    double now = kf_now();
    if (terminal < 0) {
        terminal = is_terminal(stderr);
        next = terminal ? now : now + 2;
    }
    if (now < next) {
        return;
    }
    next = now + (terminal ? 0.1 : 5);
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    kf_make_printable(text, false);
    if (terminal) {
        draw_bar(fraction, text);
    } else {
        fprintf(stderr, "%3.0f%%  %s\n", 100 * (fraction < 1 ? fraction : 1), text);
    }
}

void kf_progress_clear(void) {
    if (bar_is_shown) {
        fputs("\r\033[K", stderr);
        bar_is_shown = false;
    }
}

static void on_interrupt(int signal) {
    (void)signal;
    interrupted = 1;
}

void kf_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) { // under nohup it stays ignored
        sigaction(SIGHUP, &action, NULL);
    }
}

bool kf_interrupted(void) {
    return interrupted;
}

int kf_exit_status(bool wrong) {
    if (wrong) {
        return KF_EXIT_WRONG;
    }
    if (interrupted) {
        return KF_EXIT_INTERRUPTED;
    }
    return any_undone ? KF_EXIT_UNABLE : KF_EXIT_OK;
}

void kf_remember_failure(void) {
    any_failure = true;
}

void kf_exit_interrupted(void) {
    kf_progress_clear();
    exit(kf_exit_status(any_failure));
}

double kf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double kf_watched_time(void) {
    static const double LONGEST_STEP = 0.05;
    static double last;
    static double watched;
    double now = kf_now();
    watched += fmin(now - last, LONGEST_STEP);
    last = now;
    return watched;
}

void kf_sleep(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}
