// The fast path: a line in the stored form, compact or spaced as Python's json.dumps spaces it.
#ifndef KF_READ_STORED_H
#define KF_READ_STORED_H

#include "paste/record.h"

#include <stddef.h>

// The length of the line with its line end, or 0 if it is anything but a good puzzle in that form.
// The general path then reads it, and words any refusal. It loads up to 64 bytes past `length`.
size_t kf_read_stored(const uint8_t *text, size_t length, kf_record *record);

#endif
