#ifndef KF_ARRAY_H
#define KF_ARRAY_H

// The number of elements in an array.
#define KF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
