/* Arrays: sequences of bytes, each coded by itself in one of six ways. */
#ifndef CODEC_OODLE_ARRAY_H
#define CODEC_OODLE_ARRAY_H

#include "codec/oodle/decoder.h"

/* Reads an array of at most `limit` bytes. It lasts until the segment ends. */
bool oodle_read_array(struct oodle_decoder *decoder, struct cursor *in, size_t limit,
                      struct bytes *array);

/* The same into `out`, which has room for `limit` bytes and slack. */
bool oodle_read_array_into(struct oodle_decoder *decoder, struct cursor *in, uint8_t *out,
                           size_t limit, size_t *size);

/*
 * Reads `count` arrays that are coded together, of at most `limit` bytes in all. They are left in
 * `out`, one after another, and it has room as above.
 */
bool oodle_read_multi_array(struct oodle_decoder *decoder, struct cursor *in, uint8_t *out,
                            size_t limit, struct bytes *arrays, size_t count);

/* The codings. Each uses up `payload` and writes exactly `size` bytes, which is not 0. */
bool oodle_decode_huffman(struct oodle_decoder *decoder, struct bytes payload, bool has_two_groups,
                          uint8_t *out, size_t size);
bool oodle_decode_tans(struct oodle_decoder *decoder, struct bytes payload, uint8_t *out,
                       size_t size);
bool oodle_decode_run_lengths(struct oodle_decoder *decoder, struct bytes payload, uint8_t *out,
                              size_t size);

#endif
