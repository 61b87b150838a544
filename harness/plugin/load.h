// Loading a plug-in as a plain program loads its libraries: before main, by LD_PRELOAD. dlopen
// would hold a lock while its constructors run, and has little room for its thread-locals.
// Workers use this, so it needs no GLib.
#ifndef KF_LOAD_H
#define KF_LOAD_H

#include "base/console.h"
#include "puzzle/grid.h"

// Has the program that this process becomes next load the plug-in as it starts.
void kf_preload(const char *plugin);

// Runs `function(argc, argv, environment)` before the constructors of any library. The C library
// works by then, but getenv does only once `environ` has been set.
#define KF_BEFORE_LOADING(function)                                                                \
    __attribute__((used, section(".preinit_array"))) static void (*const function##_entry)(        \
        int, char **, char **) = function

// Takes the plug-ins out of LD_PRELOAD, so that no child inherits them. False if there were none.
bool kf_forget_preloads(char **environment);

// The address of a symbol of that plug-in, or NULL. It is loaded now if it was not preloaded.
void *kf_symbol_in(const char *plugin, const char *symbol);

// The same for its check. If that is NULL, dlerror says why.
kf_check_fn *kf_open_plugin(const char *plugin, const char *entry);

#endif
