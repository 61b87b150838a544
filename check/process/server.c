#include "check/process/server.h"

#include "base/array.h"
#include "check/languages/program.h"
#include "check/process/crash.h"
#include "puzzle/write.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

GStrv kf_driver_command(const kf_server *server, const char *puzzles, const char *answers,
                        long rounds) {
    const kf_solution *solution = server->solution;
    GStrv program =
        server->optimised && solution->optimised ? solution->optimised : solution->program;
    const char *mode = server->isolation == KF_ISOLATED ? "isolated" : "shared";
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)program);
    g_strv_builder_add_many(command, puzzles, answers, server->profiles ? "profiled" : mode, NULL);
    g_strv_builder_take(command, g_strdup_printf("%ld", rounds));
    return g_strv_builder_end(command);
}

static void add_cells(GString *text, const kf_grid *grid) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            g_string_append_c(text, grid->cell[row][column] ? '1' : '0');
        }
    }
}

void kf_add_driver_line(GString *text, const kf_puzzle *puzzle) {
    add_cells(text, &puzzle->key);
    g_string_append_c(text, ' ');
    add_cells(text, &puzzle->lock);
}

// The line that asks this solution about the puzzle, to be freed.
static char *question_for(const kf_solution *solution, const kf_puzzle *puzzle,
                          kf_grid_offsets offsets) {
    if (solution->is_command) {
        char *json = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&json, &length);
        if (!stream) {
            kf_die("out of memory");
        }
        kf_write_puzzle(stream, puzzle, NULL);
        fclose(stream);
        return json;
    }
    GString *line = g_string_new(NULL);
    kf_add_driver_line(line, puzzle);
    if (solution->optimised) {
        g_string_append_printf(line, " %d %d %d", offsets.key_offset, offsets.lock_offset,
                               offsets.one_grid);
    }
    return g_string_free_and_steal(g_string_append(line, "\n"));
}

void kf_server_stop(kf_server *server) {
    if (server->channel) {
        kf_channel_close(server->channel);
        server->channel = NULL;
    }
}

static kf_reply reply_to_end(kf_server *server) {
    enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; // a shell's statuses
    const kf_solution *solution = server->solution;
    g_autofree char *said =
        kf_crash_summary(solution->language, kf_channel_errors(server->channel));
    int status = kf_channel_close(server->channel);
    server->channel = NULL;
    int code = WEXITSTATUS(status);
    kf_reply reply = {.kind = KF_DIED, .left_quietly = status == 0};
    g_autofree char *how = NULL;
    if (WIFSIGNALED(status)) {
        how = g_strdup_printf("it was killed by a signal: %s", strsignal(WTERMSIG(status)));
    } else if (solution->is_command && (code == NOT_EXECUTABLE || code == NOT_FOUND)) {
        reply.kind = KF_CANNOT_RUN;
        how = g_strdup("the command cannot be run");
    } else {
        how = g_strdup_printf("it exited with status %d and no answer", code);
    }
    reply.message = strstr(said, "  at ") // a report that names lines needs no preface
                        ? kf_keep_message(solution, "%s", said)
                        : kf_keep_message(solution, "%s%s%s", how, *said ? "\n" : "", said);
    return reply;
}

// The reply for anything but a line. It stops the process.
static kf_reply reply_to_silence(kf_server *server, kf_channel_event event, double limit) {
    const kf_solution *solution = server->solution;
    kf_reply reply = {.kind = KF_WAS_INTERRUPTED, .message = ""};
    if (event == KF_GOT_END) {
        reply = reply_to_end(server);
    } else if (event == KF_GOT_TIMEOUT) {
        reply.kind = KF_USED_TIME;
        reply.message =
            kf_keep_message(solution, "it gave no answer within the time limit of %.3g s", limit);
    } else if (event == KF_GOT_FLOOD) {
        reply.kind = KF_USED_OUTPUT;
        reply.message = kf_keep_message(
            solution, "it passed the output limit of %d MB with no answer", KF_OUTPUT_LIMIT_MB);
    } else if (event == KF_GOT_MEMORY) {
        reply.kind = KF_USED_MEMORY;
        reply.message =
            kf_keep_message(solution, "it passed the memory limit of %d MB", KF_SOLUTION_MEMORY_MB);
    }
    kf_server_stop(server);
    return reply;
}

kf_reply kf_server_cut_off(kf_server *server, double limit) {
    return reply_to_silence(server, KF_GOT_TIMEOUT, limit);
}

// What follows the word, if the line starts with it; else NULL.
static const char *after_word(const char *line, const char *word) {
    size_t length = strcspn(line, " ");
    bool starts = length == strlen(word) && g_str_has_prefix(line, word);
    return starts ? line + length + (line[length] == ' ') : NULL;
}

// False if the line is no answer.
static bool parse_reply(const kf_solution *solution, char *line, kf_reply *reply) {
    static const char *const words[] = {
        [KF_SAID_OTHER] = "other", [KF_DIED] = "crash", [KF_CANNOT_RUN] = "error"};
    line = g_strchomp(g_strdelimit(line + strspn(line, " \t"), "\v", '\n'));
    if (strcasecmp(line, "true") == 0 || strcasecmp(line, "false") == 0) {
        *reply = (kf_reply){.kind = strcasecmp(line, "true") == 0 ? KF_SAID_TRUE : KF_SAID_FALSE};
        return true;
    }
    for (kf_reply_kind kind = 0; !solution->is_command && kind < KF_COUNT(words); kind++) {
        const char *text = words[kind] ? after_word(line, words[kind]) : NULL;
        if (text) {
            *reply = (kf_reply){.kind = kind, .message = kf_keep_message(solution, "%s", text)};
            return true;
        }
    }
    return false;
}

// Waits for the driver's first line. A sanitizer that fails to start may say so without end.
static kf_channel_event await_runtime(kf_server *server, char **line) {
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

#define SANITIZER_OPTIONS                                                                          \
    "detect_leaks=0:handle_abort=1:handle_sigill=1:quarantine_size_mb=16:malloc_context_size=0:"   \
    "print_legend=0:detect_stack_use_after_return=0:alloc_dealloc_mismatch=0"

// Until the driver's first line none of the solution has run, so a death is worth another start.
static kf_channel_event start_runtime(kf_server *server, char **line) {
    // Finding a report's lines is slow, and only that of a fresh process is shown.
    bool shown = server->isolation == KF_FRESH;
    setenv("ASAN_OPTIONS", shown ? SANITIZER_OPTIONS : SANITIZER_OPTIONS ":symbolize=0", 1);
    setenv("UBSAN_OPTIONS", shown ? "print_stacktrace=1" : "symbolize=0", 1);
    g_auto(GStrv) command = kf_driver_command(server, "/dev/fd/3", "/dev/fd/4", 1);
    kf_channel_event event = KF_GOT_END;
    for (int start = 0; event == KF_GOT_END && start < KF_MOST_STARTS; start++) {
        kf_server_stop(server);
        server->channel = kf_channel_open(command, server->solution->folder, false);
        event = await_runtime(server, line);
    }
    return event;
}

// Reads from `line` up to the first that is no part of a greeting.
static kf_channel_event read_greeting(kf_server *server, char **line) {
    const kf_solution *solution = server->solution;
    kf_greeting greeting = {.findings = solution->findings};
    kf_findings *found = &greeting.findings;
    g_autoptr(GString) remarks = g_string_new(NULL);
    g_autoptr(GString) skipped = g_string_new(NULL);
    double deadline = kf_watched_time() + server->load_limit;
    kf_channel_event event = KF_GOT_LINE;
    for (; event == KF_GOT_LINE; event = kf_channel_read(server->channel, deadline, line)) {
        char *text = *line + strcspn(*line, " ") + 1;
        if (g_str_has_prefix(*line, "runtime ")) {
            greeting.runtime = kf_keep_message(solution, "%s", text);
        } else if (g_str_has_prefix(*line, "input ")) {
            found->input_globals = kf_keep_message(solution, "%s", text);
        } else if (g_str_has_prefix(*line, "example ")) {
            found->example_globals = kf_keep_message(solution, "%s", text);
        } else if (g_str_has_prefix(*line, "defined ")) {
            found->definitions = (int)strtol(text, &text, 10);
            found->checked_line = (int)strtol(text, &text, 10);
            found->entry = kf_keep_message(solution, "%s", g_strchug(text));
        } else if (g_str_has_prefix(*line, "skipped ")) {
            g_string_append_printf(skipped, "%s%.*s", skipped->len ? "\n" : "",
                                   (int)strcspn(text, "\v"), text);
        } else if (g_str_has_prefix(*line, "remark ")) {
            g_string_append_printf(remarks, "%s\n", text);
        } else {
            break;
        }
    }
    greeting.remarks = kf_keep_message(solution, "%s", remarks->str);
    greeting.skipped = kf_keep_message(solution, "%s", skipped->str);
    if (server->greeting) {
        *server->greeting = greeting;
    }
    return event;
}

// False, with the reply filled in, if it does not get ready.
static bool start_driver(kf_server *server, kf_reply *reply) {
    double start = kf_watched_time();
    char *line = NULL;
    kf_channel_event event = start_runtime(server, &line);
    if (event != KF_GOT_LINE) {
        *reply = reply_to_silence(server, event, server->load_limit);
        reply->kind = event == KF_GOT_INTERRUPT ? KF_WAS_INTERRUPTED : KF_CANNOT_RUN;
        reply->message =
            kf_keep_message(server->solution, "its runtime does not start: %s", reply->message);
        return false;
    }
    event = read_greeting(server, &line);
    server->load_seconds = kf_watched_time() - start;
    if (event != KF_GOT_LINE) {
        *reply = reply_to_silence(server, event, server->load_limit);
    } else if (parse_reply(server->solution, line, reply)) {
        kf_server_stop(server);
    }
    reply->while_loading = !server->channel;
    return server->channel != NULL;
}

static kf_reply await_reply(kf_server *server, double start, double limit) {
    kf_reply reply = {0};
    char ignored[80] = ""; // the start of the last line that was no answer
    char *line = NULL;
    kf_channel_event event = kf_channel_read(server->channel, start + limit, &line);
    while (event == KF_GOT_LINE && !parse_reply(server->solution, line, &reply)) {
        g_strlcpy(ignored, line, sizeof ignored);
        event = kf_channel_read(server->channel, start + limit, &line);
    }
    double seconds = kf_watched_time() - start;
    if (event != KF_GOT_LINE) {
        reply = reply_to_silence(server, event, limit);
    }
    if (event != KF_GOT_LINE && *ignored) {
        reply.message = kf_keep_message(
            server->solution, "%s\nExpected a line that says true or false; its last was: %s",
            reply.message, ignored);
    }
    reply.seconds = seconds;
    return reply;
}

kf_reply kf_server_ask(kf_server *server, const kf_puzzle *puzzle, kf_grid_offsets offsets,
                       double limit) {
    const kf_solution *solution = server->solution;
    kf_reply reply = {0};
    if (!server->channel && solution->is_command) {
        server->channel = kf_channel_open(solution->program, NULL, true);
        limit += server->load_limit; // a command does not say when it is ready
    } else if (!server->channel && !start_driver(server, &reply)) {
        return reply;
    }
    bool is_last = server->isolation == KF_FRESH;
    g_autofree char *question = question_for(solution, puzzle, offsets);
    double start = kf_watched_time();
    kf_channel_send(server->channel, question, is_last && solution->is_command);
    reply = await_reply(server, start, limit);
    if (is_last) {
        kf_server_stop(server);
    }
    return reply;
}
