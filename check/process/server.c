#include "check/process/server.h"

#include "adapter/program.h"
#include "base/array.h"
#include "check/process/crash_text.h"
#include "puzzle/write.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

kf_argv kf_driver_command(const kf_server *server, const char *puzzles, const char *answers,
                          long rounds) {
    const kf_solution *solution = server->solution;
    kf_argv argv = {0};
    kf_argv_extend(&argv, server->optimised && solution->optimised.count ? &solution->optimised
                                                                         : &solution->program);
    kf_argv_add(&argv, puzzles);
    kf_argv_add(&argv, answers);
    const char *mode = server->isolation == KF_ISOLATED ? "isolated" : "shared";
    kf_argv_add(&argv, server->profiles ? "profiled" : mode);
    kf_argv_add(&argv, kf_format("%ld", rounds).text);
    return argv;
}

static char *put_cells(char *to, const kf_grid *grid, char end) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            *to++ = grid->cell[row][column] ? '1' : '0';
        }
    }
    *to = end;
    return to + 1;
}

kf_text kf_driver_line(const kf_puzzle *puzzle) {
    kf_text line = {0};
    char *after_key = put_cells(line.text, &puzzle->key, ' ');
    put_cells(after_key, &puzzle->lock, '\n');
    return line;
}

static kf_text json_line(const kf_puzzle *puzzle) {
    kf_text line = {0};
    FILE *stream = fmemopen(line.text, sizeof line.text, "w");
    if (!stream) {
        kf_die("out of memory");
    }
    kf_write_puzzle(stream, puzzle, NULL);
    fclose(stream);
    return line;
}

void kf_server_stop(kf_server *server) {
    if (server->channel) {
        kf_channel_close(server->channel);
        server->channel = NULL;
    }
}

static void describe_end(kf_server *server, kf_reply *reply) {
    kf_text said = kf_crash_summary(server->solution, kf_channel_errors(server->channel));
    int status = kf_channel_close(server->channel);
    server->channel = NULL;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    bool not_started = server->solution->is_command && (code == 126 || code == 127);
    reply->left_quietly = status == 0;
    reply->kind = not_started ? KF_CANNOT_RUN : KF_DIED;
    if (strstr(said.text, "  at ")) { // a report that names lines needs no preface
        reply->message = kf_format("%.3000s", said.text);
        return;
    }
    if (not_started) {
        reply->message = kf_format("the command cannot be run");
    } else if (WIFSIGNALED(status)) {
        reply->message = kf_format("it was killed by a signal: %s", strsignal(WTERMSIG(status)));
    } else {
        reply->message = kf_format("it exited with status %d and no answer", code);
    }
    if (said.text[0]) {
        kf_append(&reply->message, "\n%.3000s", said.text);
    }
}

// Fills in the reply for anything but a line, and stops the process.
static void describe_silence(kf_server *server, kf_channel_event event, double limit,
                             kf_reply *reply) {
    if (event == KF_GOT_END) {
        describe_end(server, reply);
    } else if (event == KF_GOT_TIMEOUT) {
        reply->kind = KF_USED_TIME;
        reply->message = kf_format("it gave no answer within the time limit of %.3g s", limit);
    } else if (event == KF_GOT_FLOOD) {
        reply->kind = KF_USED_OUTPUT;
        reply->message =
            kf_format("it passed the output limit of %d MB with no answer", KF_OUTPUT_LIMIT_MB);
    } else if (event == KF_GOT_MEMORY) {
        reply->kind = KF_USED_MEMORY;
        reply->message = kf_format("it passed the memory limit of %d MB", KF_SOLUTION_MEMORY_MB);
    } else {
        reply->kind = KF_WAS_INTERRUPTED;
    }
    kf_server_stop(server);
}

kf_reply kf_server_cut_off(kf_server *server, double limit) {
    kf_reply reply = {0};
    describe_silence(server, KF_GOT_TIMEOUT, limit, &reply);
    return reply;
}

// False if the line is no answer.
static bool parse_reply(const kf_server *server, char *line, kf_reply *reply) {
    static const struct {
        const char *word;
        kf_reply_kind kind;
    } words[] = {{"other", KF_SAID_OTHER}, {"crash", KF_DIED}, {"error", KF_CANNOT_RUN}};
    line += strspn(line, " \t");
    size_t length = strlen(line);
    while (length && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    if (strcasecmp(line, "true") == 0 || strcasecmp(line, "false") == 0) {
        reply->kind = strcasecmp(line, "true") == 0 ? KF_SAID_TRUE : KF_SAID_FALSE;
        return true;
    }
    if (server->solution->is_command) {
        return false;
    }
    size_t word_length = strcspn(line, " ");
    const char *text = line[word_length] ? line + word_length + 1 : "";
    for (int i = 0; i < KF_COUNT(words); i++) {
        if (word_length == strlen(words[i].word) && kf_starts_with(line, words[i].word)) {
            reply->kind = words[i].kind;
            reply->message = kf_format("%s", text);
            for (char *at = strchr(reply->message.text, '\v'); at; at = strchr(at, '\v')) {
                *at = '\n';
            }

            return true;
        }
    }
    return false;
}

// Waits for the driver's first line. A sanitizer that fails to start may say so without end.
static kf_channel_event await_runtime(kf_server *server, kf_text *line) {
    double deadline = kf_watched_time() + server->load_limit;
    kf_channel_event event = KF_GOT_TIMEOUT;
    while (event == KF_GOT_TIMEOUT && kf_watched_time() < deadline) {
        event = kf_channel_read(server->channel, kf_watched_time() + 0.1, line);
        if (event != KF_GOT_LINE && strstr(kf_channel_errors(server->channel), "DEADLYSIGNAL")) {
            return KF_GOT_END;
        }
    }
    return event;
}

// Until the driver's first line none of the solution has run, so a death is not its fault.
static bool start_runtime(kf_server *server, kf_text *line, kf_reply *reply) {
    // Finding a report's lines is slow, and only that of a fresh process is shown.
    kf_text options = kf_format("symbolize=%d:detect_leaks=0:handle_abort=1:handle_sigill=1:"
                                "quarantine_size_mb=16:malloc_context_size=0:print_legend=0:"
                                "detect_stack_use_after_return=0:alloc_dealloc_mismatch=0",
                                server->isolation == KF_FRESH);
    setenv("ASAN_OPTIONS", options.text, 1);
    setenv("UBSAN_OPTIONS", server->isolation == KF_FRESH ? "print_stacktrace=1" : "symbolize=0",
           1);
    kf_argv argv = kf_driver_command(server, "/dev/fd/3", "/dev/fd/4", 1);
    kf_channel_event event = KF_GOT_END;
    for (int start = 0; event == KF_GOT_END && start < KF_MOST_STARTS; start++) {
        kf_server_stop(server);
        server->channel = kf_channel_open(&argv, server->solution->folder.text, false);
        event = await_runtime(server, line);
    }
    kf_argv_free(&argv);
    if (event != KF_GOT_LINE) {
        describe_silence(server, event, server->load_limit, reply);
        reply->kind = event == KF_GOT_INTERRUPT ? KF_WAS_INTERRUPTED : KF_CANNOT_RUN;
        reply->message = kf_format("its runtime does not start: %.3500s", reply->message.text);
    }
    return event == KF_GOT_LINE;
}

// False if the line is no part of a greeting.
static bool parse_greeting(const char *line, kf_greeting *greeting) {
    const char *text = line + strcspn(line, " ");
    kf_findings *found = &greeting->findings;
    if (kf_starts_with(line, "runtime ")) {
        snprintf(greeting->runtime, sizeof greeting->runtime, "%s", text + 1);
    } else if (kf_starts_with(line, "input ")) {
        snprintf(found->input_globals, sizeof found->input_globals, "%s", text + 1);
    } else if (kf_starts_with(line, "example ")) {
        snprintf(found->example_globals, sizeof found->example_globals, "%s", text + 1);
    } else if (kf_starts_with(line, "defined ")) {
        char *rest = NULL;
        found->definitions = (int)strtol(text, &rest, 10);
        found->checked_line = (int)strtol(rest, &rest, 10);
        snprintf(found->entry, sizeof found->entry, "%s", rest + strspn(rest, " "));
    } else if (kf_starts_with(line, "skipped ")) {
        kf_append(&greeting->skipped, "%s%.*s", greeting->skipped.text[0] ? "\n" : "",
                  (int)strcspn(text + 1, "\v"), text + 1);
    } else if (kf_starts_with(line, "remark ")) {
        kf_append(&greeting->remarks, "%s\n", text + 1);
    } else {
        return false;
    }
    return true;
}

// False, with the reply filled in, if it does not get ready.
static bool start_driver(kf_server *server, kf_reply *reply) {
    double start = kf_watched_time();
    kf_text line;
    if (!start_runtime(server, &line, reply)) {
        return false;
    }
    kf_greeting greeting = {.findings = server->solution->findings};
    kf_channel_event event = KF_GOT_LINE;
    double deadline = kf_watched_time() + server->load_limit;
    while (event == KF_GOT_LINE && parse_greeting(line.text, &greeting)) {
        event = kf_channel_read(server->channel, deadline, &line);
    }
    server->load_seconds = kf_watched_time() - start;
    if (server->greeting) {
        *server->greeting = greeting;
    }
    if (event != KF_GOT_LINE) {
        describe_silence(server, event, server->load_limit, reply);
    } else if (parse_reply(server, line.text, reply)) {
        kf_server_stop(server);
    }
    reply->while_loading = !server->channel;
    return server->channel != NULL;
}

kf_reply kf_server_ask(kf_server *server, const kf_puzzle *puzzle, kf_grid_offsets offsets,
                       double limit) {
    const kf_solution *solution = server->solution;
    kf_reply reply = {0};
    if (!server->channel && solution->is_command) {
        server->channel = kf_channel_open(&solution->program, solution->folder.text, true);
        limit += server->load_limit; // a command does not say when it is ready
    } else if (!server->channel && !start_driver(server, &reply)) {
        return reply;
    }
    bool is_last = server->isolation == KF_FRESH;
    kf_text line = solution->is_command ? json_line(puzzle) : kf_driver_line(puzzle);
    if (solution->optimised.count) {
        *strchr(line.text, '\n') = '\0';
        kf_append(&line, " %d %d %d\n", offsets.key_offset, offsets.lock_offset, offsets.one_grid);
    }
    double start = kf_watched_time();
    kf_channel_send(server->channel, line.text, is_last && solution->is_command);
    char ignored[80] = "";
    kf_channel_event event = kf_channel_read(server->channel, start + limit, &line);
    while (event == KF_GOT_LINE && !parse_reply(server, line.text, &reply)) {
        snprintf(ignored, sizeof ignored, "%.79s", line.text);
        event = kf_channel_read(server->channel, start + limit, &line);
    }
    reply.seconds = kf_watched_time() - start;
    if (event != KF_GOT_LINE) {
        describe_silence(server, event, limit, &reply);
        if (*ignored) {
            kf_append(&reply.message, "\nExpected a line that says true or false; its last was: %s",
                      ignored);
        }
    }
    if (is_last) {
        kf_server_stop(server);
    }
    return reply;
}
