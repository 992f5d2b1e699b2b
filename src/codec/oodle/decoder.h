/*
 * What the parts of the Oodle decoder share.
 *
 * A stream is blocks of 256 KiB, and a block is segments of 128 KiB (stream.c). A segment's body is
 * a few entropy-coded arrays of bytes (array.h), and commands that copy literals and matches.
 *
 * Inner loops move 8 or 16 bytes where fewer are needed. That is safe because all coded bytes and
 * all arrays lie in scratch memory, which has slack at both ends, and the output has slack too.
 */
#ifndef CODEC_OODLE_DECODER_H
#define CODEC_OODLE_DECODER_H

#include "base/cursor.h"
#include "codec/cpu.h"
#include "codec/scratch.h"

enum {
    OODLE_SEED_SIZE = 8, /* plain bytes at the origin, and so every segment's first distance */
};

struct oodle_decoder {
    struct scratch scratch;
    struct error error;
    unsigned depth; /* of the array being decoded */
    bool use_avx2;
};

struct oodle_segment {
    const uint8_t *origin; /* matches do not reach before it */
    uint8_t *start, *end;
    uint8_t *out; /* `start`, or just after the seed */
    unsigned mode;
};

/* Records why the stream is invalid, and returns false. */
static inline bool oodle_fail(struct oodle_decoder *decoder, const char *cause)
{
    format_error(&decoder->error, NO_OFFSET, "%s", cause);
    return false;
}

/*
 * Lasts until the segment ends. Nothing is freed earlier, so that the size of the scratch memory
 * also bounds the work that nested arrays can ask for. NULL is a failure, and is recorded.
 */
static inline void *oodle_alloc(struct oodle_decoder *decoder, size_t size)
{
    void *memory = scratch_alloc(&decoder->scratch, size);
    if (!memory)
        format_error(&decoder->error, NO_OFFSET, "its arrays pass the limit of %zu MiB",
                     SCRATCH_SIZE / MIB);
    return memory;
}

static inline struct cursor oodle_cursor(struct oodle_decoder *decoder, struct bytes bytes)
{
    return cursor_over(bytes, ORDER_LITTLE, &decoder->error);
}

static inline struct bytes oodle_read_rest(struct cursor *in)
{
    return cursor_bytes(in, cursor_remaining(in));
}

/* Headers are big-endian. */
static inline uint64_t oodle_read_header(struct cursor *in, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | cursor_u8(in);
    return value;
}

/* Whether the next byte has bit 7 set, which in many places announces another form. */
static inline bool oodle_peek_flag(const struct cursor *in)
{
    return cursor_remaining(in) > 0 && *in->next & 0x80;
}

/* Each fills the segment from `in`, which is its body after the seed. LZB16 has only one. */
bool kraken_decode(struct oodle_decoder *decoder, struct cursor *in,
                   const struct oodle_segment *segment);
bool mermaid_decode(struct oodle_decoder *decoder, struct cursor *in,
                    const struct oodle_segment *segment);
bool leviathan_decode(struct oodle_decoder *decoder, struct cursor *in,
                      const struct oodle_segment *segment);
bool lzb16_decode(struct oodle_decoder *decoder, struct cursor *in,
                  const struct oodle_segment *segment);

#endif
