// Asking a solution about puzzles. Its process is started when needed, and again after it dies.
//
// A driver in check/drivers/ takes the arguments PUZZLES ANSWERS MODE ROUNDS. To the
// file ANSWERS it writes "runtime VERSION" before any of the solution's code runs, then any of the
// lines "remark TEXT", "skipped ERROR", "input NAMES", "example NAMES" and "defined COUNT LINE
// NAME" (see kf_greeting), and "ready" once the solution is loaded.
//
// Then it writes a line for each line of the file PUZZLES, which it goes through ROUNDS times. A
// puzzle is the key's cells as digits, a space, and the lock's; for C and C++ the three numbers of
// kf_grid_offsets may follow. An answer is "true", "false", "other VALUE", "crash TEXT" or "error
// TEXT", with a vertical tab for each line break. MODE is "shared", or "isolated" if every call
// must find the solution as it was when just loaded. In the mode "profiled" the answer is "other",
// and a row of "LINE PERCENT" for each of the hottest lines.
//
// A --command speaks the protocol in docs/check.md instead.
#ifndef KF_SERVER_H
#define KF_SERVER_H

#include "check/languages/solution.h"
#include "check/process/channel.h"
#include "puzzle/grid.h"

typedef enum {
    KF_SHARED,   // one process, in which a call sees what earlier ones left
    KF_ISOLATED, // one process, and a fork, class loader or context for each call
    KF_FRESH,    // a new process for each call
    KF_ISOLATIONS,
} kf_isolation;

// Where a C solution finds its grids.
typedef struct {
    int key_offset, lock_offset; // from a multiple of 64
    bool one_grid;               // the lock is passed as the key too, so they must be equal
} kf_grid_offsets;

static inline bool kf_has_offsets(kf_grid_offsets offsets) {
    return offsets.key_offset || offsets.lock_offset || offsets.one_grid;
}

typedef enum {
    KF_SAID_FALSE,
    KF_SAID_TRUE,
    KF_SAID_OTHER,
    KF_DIED,
    KF_USED_MEMORY,
    KF_USED_TIME,
    KF_USED_OUTPUT,
    KF_CANNOT_RUN,
    KF_WAS_INTERRUPTED,
} kf_reply_kind;

static inline bool kf_is_answer(kf_reply_kind kind) {
    return kind == KF_SAID_FALSE || kind == KF_SAID_TRUE;
}

typedef struct {
    kf_reply_kind kind;
    bool while_loading; // the puzzle never reached it
    bool left_quietly;  // it died by exiting with status 0
    bool optimised;     // that build failed, where the sanitised one was right
    double seconds;
    const char *message; // NULL for true and false; the solution keeps it
} kf_reply;

// What a driver says before it is ready. The texts are NULL until it has.
typedef struct {
    const char *runtime; // "Python 3.13.1"
    const char *remarks; // for the report, a line each
    const char *skipped; // the errors of top-level statements that were passed over
    kf_findings findings;
} kf_greeting;

typedef struct {
    const kf_solution *solution;
    kf_isolation isolation;
    double load_limit;     // seconds for a new process to get ready
    bool optimised;        // it runs that build, where the solution has two
    bool profiles;         // it runs in the mode "profiled"
    kf_greeting *greeting; // is filled in, unless it is NULL
    double load_seconds;   // that the last process took to get ready
    kf_channel *channel;
} kf_server;

kf_reply kf_server_ask(kf_server *server, const kf_puzzle *puzzle, kf_grid_offsets offsets,
                       double limit);
void kf_server_stop(kf_server *server);

// Stops the process, and gives the reply for a call that has passed its limit.
kf_reply kf_server_cut_off(kf_server *server, double limit);

// The command that starts the solution's driver, to be freed.
GStrv kf_driver_command(const kf_server *server, const char *puzzles, const char *answers,
                        long rounds);

// Adds a line of its PUZZLES, all but the line feed.
void kf_add_driver_line(GString *text, const kf_puzzle *puzzle);

#endif
