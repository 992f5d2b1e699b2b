/*
 * The framing of an Oodle stream. Headers are big-endian, and their fields are given high to low:
 *
 *     block      restart:1 stored:1 0x0C:6, checksum:1 codec:7; then its bytes, or a quantum
 *     quantum    kind:6 size-1:18, or in LZB16 kind:2 size-1:14; 3 checksum bytes if announced;
 *                then the segments. A size field of all ones announces a special kind instead.
 *     segment    1:1 mode:4 size:19, then its body; or one array, whose first bit is 0
 *
 * A quantum or a body that is as large as its output is not compressed. The checksum's algorithm
 * is not public, so it is skipped.
 */
#include "codec/oodle.h"

#include "base/memory.h"
#include "codec/oodle/array.h"

enum {
    BLOCK_SIZE = 1 << 18,
    SEGMENT_SIZE = 1 << 17,
    MAX_LZB16_SIZE = 1 << 14,
    BLOCK_HEADER_SIZE = 2,
    CHECKSUM_SIZE = 3,

    SIGNATURE_MASK = 0x3F,
    SIGNATURE = 0x0C,
    FLAG_STORED = 0x40,
    FLAG_RESTART = 0x80,
    FLAG_CHECKSUM = 0x80,

    QUANTUM_FILL = 1,
    QUANTUM_STORED = 2, /* only in LZB16 */
    MAX_QUANTUM_KIND = 3,
};

struct codec {
    unsigned number;
    const char *name;
    bool (*decode)(struct oodle_decoder *, struct cursor *, const struct oodle_segment *);
    unsigned mode_count; /* 0 if it has no segments */
};

static const struct codec codecs[] = {
    {2, "LZB16", lzb16_decode, 0},
    {6, "Kraken", kraken_decode, 2},
    {10, "Mermaid", mermaid_decode, 2},
    {12, "Leviathan", leviathan_decode, 6},
};

struct frame {
    struct oodle_decoder decoder;
    struct cursor in;
    const struct codec *codec; /* of the block being decoded, once known */
    uint64_t offset;           /* of the block or segment being decoded */
    const uint8_t *origin;
};

static bool copy_stored(struct cursor *in, uint8_t *out, size_t size)
{
    cursor_copy(in, out, size);
    return cursor_ok(in);
}

static bool decode_segment(struct frame *frame, struct cursor *in, uint8_t *out, size_t size)
{
    struct oodle_decoder *decoder = &frame->decoder;
    if (!oodle_peek_flag(in)) {
        size_t decoded;
        return oodle_read_array_into(decoder, in, out, size, &decoded) &&
               (decoded == size || oodle_fail(decoder, "an array does not fill its segment"));
    }

    uint64_t header = oodle_read_header(in, 3);
    unsigned mode = header >> 19 & 0xF;
    struct bytes coded = cursor_bytes(in, header & 0x7FFFF);
    struct cursor body = oodle_cursor(decoder, coded);
    if (!cursor_ok(in))
        return false;
    if (coded.size > size)
        return oodle_fail(decoder, "a segment is larger than its output");
    if (mode >= (coded.size == size ? 1 : frame->codec->mode_count))
        return cursor_fail(in, "a segment has the unknown mode %u", mode);
    if (coded.size == size)
        return copy_stored(&body, out, size);

    size_t seed_size = out == frame->origin ? OODLE_SEED_SIZE : 0;
    if (coded.size < seed_size)
        return oodle_fail(decoder, "the first segment is too short");
    struct oodle_segment segment = {frame->origin, out, out + size, out + seed_size, mode};
    return copy_stored(&body, out, seed_size) && frame->codec->decode(decoder, &body, &segment);
}

static bool decode_quantum(struct frame *frame, struct bytes quantum, uint8_t *out, size_t size)
{
    struct oodle_decoder *decoder = &frame->decoder;
    uint64_t start = cursor_offset(&frame->in) - quantum.size;

    /* The copy has the slack that the caller's bytes may lack. */
    scratch_rewind(&decoder->scratch, 0);
    uint8_t *copy = oodle_alloc(decoder, quantum.size);
    if (!copy)
        return false;
    memcpy(copy, quantum.data, quantum.size);
    struct cursor in = oodle_cursor(decoder, bytes_of(copy, quantum.size));
    size_t used = decoder->scratch.used;

    if (frame->codec->mode_count == 0) {
        struct oodle_segment whole = {frame->origin, out, out + size, out, 0};
        if (!frame->codec->decode(decoder, &in, &whole))
            return false;
    } else {
        for (size_t done = 0; done < size; done += SEGMENT_SIZE) {
            frame->offset = start + cursor_offset(&in);
            scratch_rewind(&decoder->scratch, used);
            if (!decode_segment(frame, &in, out + done, MIN(size - done, SEGMENT_SIZE)))
                return false;
        }
    }
    return cursor_remaining(&in) == 0 || oodle_fail(decoder, "a block has bytes left over");
}

static bool read_quantum(struct frame *frame, bool has_checksum, uint8_t *out, size_t size)
{
    struct cursor *in = &frame->in;
    bool is_lzb16 = frame->codec->mode_count == 0;
    if (is_lzb16 && size > MAX_LZB16_SIZE)
        return cursor_fail(in, "blocks of over %d bytes are not supported", MAX_LZB16_SIZE);

    uint64_t max_size = is_lzb16 ? MAX_LZB16_SIZE : BLOCK_SIZE;
    uint64_t header = oodle_read_header(in, is_lzb16 ? 2 : 3);
    uint64_t coded_size = header % max_size + 1;
    uint64_t kind = header / max_size;
    if (coded_size == max_size && kind == QUANTUM_FILL) {
        memset(out, cursor_u8(in), size);
        return cursor_ok(in);
    }
    if (coded_size == max_size && kind == QUANTUM_STORED && is_lzb16)
        return copy_stored(in, out, size);
    if (coded_size == max_size || kind > MAX_QUANTUM_KIND)
        return cursor_fail(in, "a block is of the unknown kind %u", (unsigned)kind);
    if (coded_size > size)
        return cursor_fail(in, "a block is larger than its output");

    cursor_skip(in, has_checksum ? CHECKSUM_SIZE : 0);
    if (coded_size == size)
        return copy_stored(in, out, size);
    struct bytes quantum = cursor_bytes(in, coded_size);
    return cursor_ok(in) && decode_quantum(frame, quantum, out, size);
}

static bool decode_block(struct frame *frame, uint8_t *out, size_t size)
{
    struct cursor *in = &frame->in;
    frame->offset = cursor_offset(in);
    frame->codec = NULL;

    uint8_t flags = cursor_u8(in);
    uint8_t second = cursor_u8(in);
    if (!cursor_ok(in) || (flags & SIGNATURE_MASK) != SIGNATURE)
        return cursor_fail(in, "it is not an Oodle stream: a block starts with %02x %02x", flags,
                           second);
    if (flags & FLAG_RESTART)
        frame->origin = out;
    if (flags & FLAG_STORED)
        return copy_stored(in, out, size);

    unsigned number = second & (FLAG_CHECKSUM - 1);
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i].number == number)
            frame->codec = &codecs[i];
    }
    if (!frame->codec) {
        cursor_fail(in, "Oodle codec %u is not supported", number);
        return error_remedy(in->error, "please report that number; -o oodle=FILE can read it with "
                                       "your own Oodle library");
    }
    return read_quantum(frame, second & FLAG_CHECKSUM, out, size);
}

static bool decode(struct bytes stream, uint8_t *out, size_t size, bool use_avx2,
                   struct error *error)
{
    struct frame frame = {.decoder.use_avx2 = use_avx2, .origin = out};
    struct oodle_decoder *decoder = &frame.decoder;
    if (!scratch_open(&decoder->scratch))
        return error_no_memory(error);

    frame.in = oodle_cursor(decoder, stream);
    bool is_decoded = true;
    for (size_t done = 0; is_decoded && done < size; done += BLOCK_SIZE)
        is_decoded = decode_block(&frame, out + done, MIN(size - done, BLOCK_SIZE));
    scratch_close(&decoder->scratch);
    if (is_decoded)
        return true;

    decoder->error.offset = frame.offset;
    if (frame.codec)
        error_prefix(&decoder->error, "%s: ", frame.codec->name);
    return error_copy(error, &decoder->error);
}

bool oodle_decode(struct bytes stream, uint8_t *out, size_t size, struct error *error)
{
    return decode(stream, out, size, cpu_has_avx2(), error);
}

bool oodle_is_stored(struct bytes stream, size_t size)
{
    return stream.size == size + BLOCK_HEADER_SIZE &&
           (stream.data[0] & (SIGNATURE_MASK | FLAG_STORED)) == (SIGNATURE | FLAG_STORED);
}

bool oodle_decode_portable(struct bytes stream, uint8_t *out, size_t size, struct error *error)
{
    return decode(stream, out, size, false, error);
}
