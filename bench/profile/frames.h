// Where each instruction came from, by the debug information: its function and line, and those of
// the calls by which that was inlined.
#ifndef KF_FRAMES_H
#define KF_FRAMES_H

#include "base/text.h"

// Its names are interned, so == compares them.
typedef struct {
    const char *function; // without parameters or template arguments
    const char *file;     // NULL if it has no line number
    int line;
    bool is_helper; // it is inlined, and is a library's, or else one line with no loop
} kf_frame;

// One instruction of the code, and how often it ran.
typedef struct {
    const char *object; // interned
    uint64_t address;   // in that object
    double count;
    bool in_plugin;
    kf_frame *frames; // the innermost first; the last is the function that was compiled
    int depth;
} kf_instruction;

// For instructions of one object, in order. False if none has a line number.
bool kf_find_frames(kf_instruction *code, int count);

// "skyline.c:52", or "no line". It is interned.
const char *kf_place_of(const kf_frame *frame);

#endif
