// Talking to the user: exit statuses, messages, progress, and Ctrl-C.
#ifndef KF_CONSOLE_H
#define KF_CONSOLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define KF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

enum {
    KF_EXIT_OK = 0,
    KF_EXIT_WRONG = 1,  // something under test is wrong, crashed or hung
    KF_EXIT_UNABLE = 2, // the command could not do its job
    KF_EXIT_INTERRUPTED = 130,
};

// Puts ? for each control character, since a file's name or text must not move the cursor.
void kf_make_printable(char *text, bool keep_lines);

// Both write "keyfit: …" and a newline to standard error. kf_die exits with KF_EXIT_UNABLE.
KF_PRINTF(1) void kf_note(const char *format, ...);
KF_PRINTF(1) _Noreturn void kf_die(const char *format, ...);

// A note that a part of the job was not done. The command goes on, but can no longer exit with 0.
KF_PRINTF(1) void kf_note_undone(const char *format, ...);

// For workers, which have no g_new0. Zeroed, and never NULL.
void *kf_allocate(size_t count, size_t size);

// Dies if standard output is closed. A closed standard input or error gets a stand-in, so that no
// file which is opened later takes its number.
void kf_hold_standard_files(void);
bool kf_input_is_closed(void);

// Flushes every stream. If that fails, the cause is kept for kf_flush_output to give.
void kf_flush_all(void);

// Flushes standard output, and dies if any of it could not be written.
void kf_flush_output(void);
void kf_flush_to(FILE *output); // for a stream that has taken its place

// True on a terminal, unless NO_COLOR is set.
bool kf_wants_colour(FILE *stream);

// Progress on standard error: a bar redrawn in place on a terminal, else a line every few seconds.
KF_PRINTF(2) void kf_progress(double fraction, const char *format, ...);
void kf_progress_clear(void);

// From here on, SIGINT, SIGTERM and SIGHUP only set a flag, which the caller must poll.
void kf_catch_interrupts(void);
bool kf_interrupted(void);

// The first that applies: KF_EXIT_WRONG if `wrong`, KF_EXIT_INTERRUPTED after Ctrl-C,
// KF_EXIT_UNABLE after kf_note_undone, and KF_EXIT_OK.
int kf_exit_status(bool wrong);

// Stops at once after Ctrl-C. The status is KF_EXIT_WRONG if a failure has been remembered.
void kf_remember_failure(void);
_Noreturn void kf_exit_interrupted(void);

// Seconds on a clock that never goes back.
double kf_now(void);

// The same, but it stands still while this process does, as after Ctrl-Z: of a gap between two
// readings, at most 50 ms counts. So it serves only those who read it more often than that.
double kf_watched_time(void);

void kf_sleep(double seconds);

#endif
