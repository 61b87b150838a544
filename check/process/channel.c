#include "check/process/channel.h"

#include "base/spawn.h"
#include "check/process/descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The first READ_PIPES are read by us, the others written.
enum { ANSWERS, ERRORS, PRINTS, READ_PIPES, PUZZLES = READ_PIPES, LIFELINE, PIPES };
enum { CHUNK = 1 << 16, KEPT_ERRORS = 1 << 18 };

struct kf_channel {
    pid_t leader;
    int ends[PIPES];
    int puzzles_reader; // held open, so that writing to a dead process raises no SIGPIPE
    size_t output;      // bytes that this call has written, to any pipe
    bool overdue;       // this call's deadline had passed at the last look
    double next_memory_check;
    char answers[2 * CHUNK];
    size_t answers_start, answers_end; // of what is not yet taken
    char errors[KEPT_ERRORS + CHUNK + 1];
    size_t errors_length;
};

// Where a driver finds its pipes.
enum { PUZZLES_FILE = 3, ANSWERS_FILE = 4, LIFELINE_FILE = 9 };

static void isolate(const void *context) {
    (void)context;
    setsid();
    kf_die_with_pipe(LIFELINE_FILE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static pid_t start_program(const kf_argv *program, const char *folder, bool standard,
                           const int *ends) {
    kf_launch launch = {
        program->words,
        .output = -1,
        .folder = folder,
        .files = {{ends[PUZZLES], standard ? STDIN_FILENO : PUZZLES_FILE},
                  {ends[ANSWERS], standard ? STDOUT_FILENO : ANSWERS_FILE},
                  {ends[ERRORS], STDERR_FILENO},
                  {ends[LIFELINE], LIFELINE_FILE}},
        .file_count = 4,
        .prepare = isolate,
    };
    if (!standard) {
        launch.files[launch.file_count++] = (kf_passed_file){ends[PRINTS], STDOUT_FILENO};
    }
    return kf_spawn(&launch);
}

kf_channel *kf_channel_open(const kf_argv *program, const char *folder, bool standard) {
    kf_adopt_orphans();
    kf_channel *channel = kf_allocate(1, sizeof *channel);
    int theirs[PIPES];
    for (int i = 0; i < PIPES; i++) {
        int pair[2];
        if (pipe2(pair, O_CLOEXEC) != 0) {
            kf_die("cannot create a pipe: %s", strerror(errno));
        }
        bool we_read = i < READ_PIPES;
        channel->ends[i] = we_read ? pair[0] : pair[1];
        theirs[i] = we_read ? pair[1] : pair[0];
        fcntl(channel->ends[i], F_SETFL, O_NONBLOCK);
    }
    channel->leader = start_program(program, folder, standard, theirs);
    for (int i = 0; i < PIPES; i++) {
        if (i != PUZZLES) {
            close(theirs[i]);
        }
    }
    channel->puzzles_reader = theirs[PUZZLES];
    channel->next_memory_check = kf_watched_time() + 0.05;
    return channel;
}

static void close_end(kf_channel *channel, int which) {
    if (channel->ends[which] >= 0) {
        close(channel->ends[which]);
        channel->ends[which] = -1;
    }
}

int kf_channel_close(kf_channel *channel) {
    kill(-channel->leader, SIGKILL);
    kill(channel->leader, SIGKILL); // it may not have made its group yet
    int status = 0;
    while (waitpid(channel->leader, &status, 0) < 0 && errno == EINTR) {
    }
    while (waitpid(-channel->leader, NULL, 0) > 0) {
    }
    for (int i = 0; i < PIPES; i++) {
        close_end(channel, i);
    }
    close(channel->puzzles_reader);
    free(channel);
    return status;
}

void kf_channel_send(kf_channel *channel, const char *text, bool last) {
    channel->output = 0;
    channel->overdue = false;
    channel->errors_length = 0;
    channel->errors[0] = '\0';
    // A line is written whole or not at all. The pipe is full only if it has stopped reading.
    if (write(channel->ends[PUZZLES], text, strlen(text)) < 0 || last) {
        close_end(channel, PUZZLES);
    }
}

// Reads up to CHUNK bytes of what one pipe holds, and returns how many.
static size_t read_pipe(kf_channel *channel, int which, char *to) {
    if (channel->ends[which] < 0) {
        return 0;
    }
    ssize_t count = read(channel->ends[which], to, CHUNK);
    if (count == 0) {
        close_end(channel, which);
    }
    if (count <= 0) {
        return 0;
    }
    channel->output += (size_t)count;
    return (size_t)count;
}

// This and the next return false if the pipe held nothing.
static bool read_answers(kf_channel *channel) {
    size_t waiting = channel->answers_end - channel->answers_start;
    if (waiting > CHUNK) {
        waiting = CHUNK; // the end of an endless line will do
    }
    memmove(channel->answers, channel->answers + channel->answers_end - waiting, waiting);
    size_t count = read_pipe(channel, ANSWERS, channel->answers + waiting);
    channel->answers_start = 0;
    channel->answers_end = waiting + count;
    return count > 0;
}

static bool read_errors(kf_channel *channel) {
    if (channel->errors_length > KEPT_ERRORS) {
        channel->errors_length -= KEPT_ERRORS / 2;
        memmove(channel->errors, channel->errors + KEPT_ERRORS / 2, channel->errors_length);
    }
    size_t count = read_pipe(channel, ERRORS, channel->errors + channel->errors_length);
    channel->errors_length += count;
    channel->errors[channel->errors_length] = '\0';
    return count > 0;
}

static bool take_line(kf_channel *channel, bool unfinished_too, kf_text *line) {
    const char *start = channel->answers + channel->answers_start;
    size_t length = channel->answers_end - channel->answers_start;
    const char *end = memchr(start, '\n', length);
    if (end) {
        length = (size_t)(end - start);
        channel->answers_start += length + 1;
    } else if (unfinished_too && length) {
        channel->answers_start += length;
    } else {
        return false;
    }
    snprintf(line->text, sizeof line->text, "%.*s", (int)length, start);
    return true;
}

static bool has_ended(const kf_channel *channel) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)channel->leader, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid != 0;
}

// Waits a moment for any of the pipes. True if answers came.
static bool poll_pipes(kf_channel *channel) {
    struct pollfd pipes[READ_PIPES];
    for (int i = 0; i < READ_PIPES; i++) {
        pipes[i] = (struct pollfd){.fd = channel->ends[i], .events = POLLIN};
    }
    poll(pipes, READ_PIPES, channel->ends[ANSWERS] < 0 ? 1 : 20);
    if (pipes[ERRORS].revents) {
        read_errors(channel);
    }
    if (pipes[PRINTS].revents) {
        static char dropped[CHUNK];
        read_pipe(channel, PRINTS, dropped);
    }
    return pipes[ANSWERS].revents && read_answers(channel);
}

kf_channel_event kf_channel_read(kf_channel *channel, double deadline, kf_text *line) {
    while (!take_line(channel, false, line)) {
        double now = kf_watched_time();
        if (kf_interrupted()) {
            return KF_GOT_INTERRUPT;
        }
        if (channel->output >> 20 >= KF_OUTPUT_LIMIT_MB) {
            return KF_GOT_FLOOD;
        }
        if (now > channel->next_memory_check) {
            if (kf_group_memory(channel->leader) >> 20 >= KF_SOLUTION_MEMORY_MB) {
                return KF_GOT_MEMORY;
            }
            channel->next_memory_check = kf_watched_time() + 0.05;
        }
        bool answered = poll_pipes(channel);
        if (!answered && has_ended(channel) && !read_answers(channel)) {
            // Its last words may be waiting, but a child that it left may write without end.
            for (int i = 0; i < 4 && read_errors(channel); i++) {
            }
            return take_line(channel, true, line) ? KF_GOT_LINE : KF_GOT_END;
        }
        // One more look comes before giving up, in case it was keyfit that was held up.
        if (now > deadline) {
            if (channel->overdue) {
                return KF_GOT_TIMEOUT;
            }
            channel->overdue = true;
        }
    }
    return KF_GOT_LINE;
}

const char *kf_channel_errors(const kf_channel *channel) {
    return channel->errors;
}
