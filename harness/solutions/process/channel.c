#include "channel.h"

#include "descendants.h"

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
    size_t output;
    int overdue;
    double next_memory_check;
    size_t answers_start, answers_end, errors_length;
    char answers[2 * CHUNK];
    char errors[KEPT_ERRORS + CHUNK + 1];
};

static _Noreturn void exec_program(const kf_argv *program, const char *folder, bool standard,
                                   const int *ends) {
    const int places[PIPES] = {[ANSWERS] = standard ? STDOUT_FILENO : 4,
                               [ERRORS] = STDERR_FILENO,
                               [PRINTS] = standard ? -1 : STDOUT_FILENO,
                               [PUZZLES] = standard ? STDIN_FILENO : 3,
                               [LIFELINE] = 9};
    int clear[PIPES]; // above every place, so that no move overwrites a later one
    for (int i = 0; i < PIPES; i++) {
        clear[i] = fcntl(ends[i], F_DUPFD_CLOEXEC, 10);
    }
    for (int i = 0; i < PIPES; i++) {
        if (places[i] >= 0) {
            dup2(clear[i], places[i]);
        }
    }
    setsid();
    kf_die_with_pipe(places[LIFELINE]);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (chdir(folder) == 0) {
        execv(program->words[0], program->words);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program->words[0], strerror(errno));
    _exit(127);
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
        channel->ends[i] = pair[i >= READ_PIPES];
        theirs[i] = pair[i < READ_PIPES];
        fcntl(channel->ends[i], F_SETFL, O_NONBLOCK);
    }
    channel->leader = kf_fork(-1);
    if (channel->leader == 0) {
        exec_program(program, folder, standard, theirs);
    }
    for (int i = 0; i < PIPES; i++) {
        if (i != PUZZLES) {
            close(theirs[i]);
        }
    }
    channel->puzzles_reader = theirs[PUZZLES];
    channel->next_memory_check = kf_now() + 0.05;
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
    channel->output = channel->errors_length = 0;
    channel->overdue = 0;
    channel->errors[0] = '\0';
    // A line is written whole or not at all. The pipe is full only if it has stopped reading.
    if (write(channel->ends[PUZZLES], text, strlen(text)) < 0 || last) {
        close_end(channel, PUZZLES);
    }
}

// Reads what one pipe holds. False if that is nothing.
static bool drain(kf_channel *channel, int which) {
    static char dropped[CHUNK];
    char *to = dropped;
    if (which == ANSWERS) {
        size_t waiting = channel->answers_end - channel->answers_start;
        waiting = waiting > CHUNK ? CHUNK : waiting; // the end of an endless line will do
        memmove(channel->answers, channel->answers + channel->answers_end - waiting, waiting);
        channel->answers_start = 0;
        channel->answers_end = waiting;
        to = channel->answers + waiting;
    } else if (which == ERRORS) {
        if (channel->errors_length > KEPT_ERRORS) {
            channel->errors_length -= KEPT_ERRORS / 2;
            memmove(channel->errors, channel->errors + KEPT_ERRORS / 2, channel->errors_length + 1);
        }
        to = channel->errors + channel->errors_length;
    }
    ssize_t count = channel->ends[which] < 0 ? -1 : read(channel->ends[which], to, CHUNK);
    if (count == 0) {
        close_end(channel, which);
    }
    if (count <= 0) {
        return false;
    }
    channel->output += (size_t)count;
    channel->answers_end += which == ANSWERS ? (size_t)count : 0;
    channel->errors_length += which == ERRORS ? (size_t)count : 0;
    channel->errors[channel->errors_length] = '\0';
    return true;
}

static bool take_line(kf_channel *channel, bool unfinished_too, kf_text *line) {
    const char *start = channel->answers + channel->answers_start;
    size_t waiting = channel->answers_end - channel->answers_start;
    const char *end = memchr(start, '\n', waiting);
    if (!end && !(unfinished_too && waiting)) {
        return false;
    }
    size_t length = end ? (size_t)(end - start) : waiting;
    channel->answers_start += length + (end != NULL);
    length = length < sizeof line->text ? length : sizeof line->text - 1;
    memcpy(line->text, start, length);
    line->text[length] = '\0';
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
    bool answered = false;
    for (int i = 0; i < READ_PIPES; i++) {
        answered |= pipes[i].revents && drain(channel, i) && i == ANSWERS;
    }
    return answered;
}

kf_channel_event kf_channel_read(kf_channel *channel, double deadline, kf_text *line) {
    while (!take_line(channel, false, line)) {
        double now = kf_now();
        if (kf_interrupted()) {
            return KF_GOT_INTERRUPT;
        }
        if (channel->output >> 20 >= KF_OUTPUT_LIMIT_MB) {
            return KF_GOT_FLOOD;
        }
        if (now > channel->next_memory_check) {
            if (kf_group_memory(channel->leader) >> 20 >= KF_MEMORY_LIMIT_MB) {
                return KF_GOT_MEMORY;
            }
            channel->next_memory_check = kf_now() + 0.05;
        }
        bool answered = poll_pipes(channel);
        if (!answered && has_ended(channel) && !drain(channel, ANSWERS)) {
            for (int i = 0; i < 4 && drain(channel, ERRORS); i++) {
            }
            return take_line(channel, true, line) ? KF_GOT_LINE : KF_GOT_END;
        }
        // One more look comes before giving up, in case it was keyfit that was held up.
        if (now > deadline && channel->overdue++ > 0) {
            return KF_GOT_TIMEOUT;
        }
    }
    return KF_GOT_LINE;
}

const char *kf_channel_errors(const kf_channel *channel) {
    return channel->errors;
}
