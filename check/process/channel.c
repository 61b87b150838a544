#include "check/process/channel.h"

#include "base/spawn.h"
#include "check/process/descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The first READ_PIPES are read by us, the others written.
enum { ANSWERS, ERRORS, PRINTS, READ_PIPES, PUZZLES = READ_PIPES, LIFELINE, PIPES };
enum { CHUNK = 1 << 16, KEPT_ERRORS = 1 << 18, LONGEST_LINE = 4095 };
#define SECONDS_BETWEEN_MEMORY_CHECKS 0.05

struct kf_channel {
    pid_t leader;
    int ends[PIPES];
    int puzzles_reader; // held open, so that writing to a dead process raises no SIGPIPE
    size_t output;      // bytes that this call has written, to any pipe
    bool overdue;       // this call's deadline had passed at the last look
    double next_memory_check;
    char answers[2 * CHUNK + 1];
    size_t answers_start, answers_end; // of what is not yet taken
    char errors[KEPT_ERRORS + CHUNK + 1];
    size_t errors_length;
};

// Where a driver finds its pipes.
enum { PUZZLES_FILE = 3, ANSWERS_FILE = 4, LIFELINE_FILE = 9 };

static void lead_a_group(const void *unused) {
    (void)unused;
    setsid();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    // When our end of the lifeline closes, the kernel kills the whole group. That holds even if
    // keyfit itself is killed outright.
    fcntl(LIFELINE_FILE, F_SETOWN, -getpid());
    fcntl(LIFELINE_FILE, F_SETSIG, SIGKILL);
    fcntl(LIFELINE_FILE, F_SETFL, O_ASYNC);
}

kf_channel *kf_channel_open(GStrv program, const char *folder, bool standard) {
    kf_adopt_orphans();
    kf_channel *channel = g_new0(kf_channel, 1);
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
    channel->leader = kf_spawn(&(kf_launch){
        .argv = program,
        .output = -1,
        .folder = folder,
        .files = {{theirs[PUZZLES], standard ? STDIN_FILENO : PUZZLES_FILE},
                  {theirs[ANSWERS], standard ? STDOUT_FILENO : ANSWERS_FILE},
                  {theirs[ERRORS], STDERR_FILENO},
                  {theirs[LIFELINE], LIFELINE_FILE},
                  {theirs[PRINTS], STDOUT_FILENO}},
        .file_count = standard ? PIPES - 1 : PIPES, // what a command prints is its answers
        .prepare = lead_a_group,
    });
    for (int i = 0; i < PIPES; i++) {
        if (i != PUZZLES) {
            close(theirs[i]);
        }
    }
    channel->puzzles_reader = theirs[PUZZLES];
    channel->next_memory_check = kf_watched_time() + SECONDS_BETWEEN_MEMORY_CHECKS;
    return channel;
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
        g_clear_fd(&channel->ends[i], NULL);
    }
    close(channel->puzzles_reader);
    g_free(channel);
    return status;
}

void kf_channel_send(kf_channel *channel, const char *text, bool last) {
    channel->output = 0;
    channel->overdue = false;
    channel->errors_length = 0;
    channel->errors[0] = '\0';
    // A line is written whole or not at all. The pipe is full only if it has stopped reading.
    if (write(channel->ends[PUZZLES], text, strlen(text)) < 0 || last) {
        g_clear_fd(&channel->ends[PUZZLES], NULL);
    }
}

// Reads up to CHUNK bytes of what one pipe holds, and returns how many.
static size_t read_pipe(kf_channel *channel, int which, char *to) {
    if (channel->ends[which] < 0) {
        return 0;
    }
    ssize_t count = read(channel->ends[which], to, CHUNK);
    if (count == 0) {
        g_clear_fd(&channel->ends[which], NULL);
    }
    if (count <= 0) {
        return 0;
    }
    channel->output += (size_t)count;
    return (size_t)count;
}

// This and the next return false if the pipe held nothing.
static bool read_answers(kf_channel *channel) {
    // The end of an endless line will do.
    size_t waiting = MIN(channel->answers_end - channel->answers_start, CHUNK);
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

static bool take_line(kf_channel *channel, bool unfinished_too, char **line) {
    char *start = channel->answers + channel->answers_start;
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
    start[MIN(length, LONGEST_LINE)] = '\0'; // a message may be of any length
    *line = start;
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

kf_channel_event kf_channel_read(kf_channel *channel, double deadline, char **line) {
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
            channel->next_memory_check = kf_watched_time() + SECONDS_BETWEEN_MEMORY_CHECKS;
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
