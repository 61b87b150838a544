// A sketch as libFuzzer's bytes: version 1 of the corpus format.
//
//   byte 0   N - 3, modulo 18
//   byte 1   M - 3, modulo N - 2
//   byte 2   the turn, modulo 4
//   3 and 4  down + M - 1 and right + M - 1, modulo M + N - 1
//   then     a bit for each cell, in reading order, lowest bit first: the key's bumps, then the
//            lock's holes
//
// Missing bytes are 0, so every string of bytes is a legal puzzle.
#ifndef KF_BYTES_H
#define KF_BYTES_H

#include "search/sketch.h"

#define KF_CORPUS_FOLDER "fuzz/corpus/v1"

enum { KF_MAX_BYTES = 5 + 2 * KF_MAX_SIZE * KF_MAX_SIZE / 8 };

size_t kf_encode(const kf_sketch *sketch, uint8_t encoded[KF_MAX_BYTES]);
kf_sketch kf_decode(const uint8_t *bytes, size_t length);

#endif
