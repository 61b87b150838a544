#include "plugin/load.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "LD_PRELOAD"

// What comes before each plug-in there. The C library stays ahead of it, so that a helper which is
// called `read` or `round` does not capture the calls of its worker.
#define OURS " libc.so.6 libm.so.6 /proc/"

// The variable cannot hold a space or a colon, so the plug-in's folder is named by an open file.
// The sanitizers' symbolizer is another process, so /proc/self would not do.
void kf_preload(const char *plugin) {
    enum { ABOVE_PASSED_FILES = 10 };
    const char *name = basename(plugin);
    char *path = name == plugin ? strdup(".") : strndup(plugin, (size_t)(name - plugin));
    int opened = path ? open(path, O_PATH | O_CLOEXEC) : -1;
    int folder = opened < 0 ? -1 : fcntl(opened, F_DUPFD, ABOVE_PASSED_FILES);
    const char *earlier = getenv(VARIABLE);
    char *value = NULL;
    if (folder < 0 || asprintf(&value, "%s" OURS "%d/fd/%d/%s", earlier ? earlier : "",
                               (int)getpid(), folder, name) < 0) {
        kf_die("cannot load %s: %s", plugin, strerror(errno));
    }
    setenv(VARIABLE, value, 1);
    free(value);
    free(path);
    close(opened);
}

bool kf_forget_preloads(char **environment) {
    for (char **variable = environment; *variable; variable++) {
        bool is_it = strncmp(*variable, VARIABLE "=", strlen(VARIABLE "=")) == 0;
        char *ours = is_it ? strstr(*variable, OURS) : NULL;
        if (ours) {
            *ours = '\0';
            return true;
        }
    }
    return false;
}

void *kf_symbol_in(const char *plugin, const char *symbol) {
    void *handle = dlopen(plugin, RTLD_NOW);
    return handle ? dlsym(handle, symbol) : NULL;
}

kf_check_fn *kf_open_plugin(const char *plugin, const char *entry) {
    union {
        void *object;
        kf_check_fn *function;
    } check = {kf_symbol_in(plugin, entry)};
    return check.function;
}
