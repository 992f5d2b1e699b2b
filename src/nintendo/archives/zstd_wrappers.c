/*
 * The two wrappers that are a Zstandard frame. A .zs file is a bare frame. A packed model is:
 *
 *     "MCPK", u32 version, u32 buffer size, a frame without its magic, perhaps geometry
 *
 * The geometry is in a private codec, and is left out.
 */
#include <inttypes.h>

#include "base/memory.h"
#include "codec/zstd.h"
#include "format/formats.h"
#include "nintendo/archives/dictionaries.h"
#include "stream/blocks.h"
#include "stream/compose.h"
#include "text/text.h"

enum {
    MCPK_HEADER_SIZE = 12,
};

struct zstd_state {
    const ZSTD_DDict *dictionary; /* NULL if the frame needs none */
    struct loan hold;
};

static bool decode(const struct block_job *job, struct error *error)
{
    const struct zstd_state *decoder = job->state;
    return zstd_decode(job->stored, decoder->dictionary, job->out, job->block->size, error);
}

static bool peek(const struct block_job *job, size_t size)
{
    const struct zstd_state *decoder = job->state;
    return zstd_decode_start(job->stored, decoder->dictionary, job->out, size);
}

static void free_decoder(void *state)
{
    SCOPED_FREE struct zstd_state *decoder = state;
    loan_return(&decoder->hold);
}

/* Finds the dictionary and the content's size, from the header alone if it can. */
static bool prepare(struct context *context, struct stream *frame, struct zstd_state *decoder,
                    size_t *size, struct error *error)
{
    uint8_t storage[MAX_ZSTD_HEADER];
    struct bytes head = bytes_of(storage, (size_t)MIN(frame->size, sizeof storage));
    if (!stream_read(frame, 0, storage, head.size, error))
        return false;
    unsigned id = ZSTD_getDictID_fromFrame(head.data, head.size);
    if (id != 0)
        decoder->dictionary = dictionary_find(context, id, &decoder->hold, error);
    if (id != 0 && !decoder->dictionary)
        return false;
    if (zstd_states_size(head))
        return zstd_measure(head, NULL, size, error) &&
               (*size / MAX_ZSTD_RATIO <= frame->size ||
                format_error(error, 0, "%" PRIu64 " bytes of zstd cannot hold %zu", frame->size,
                             *size));
    SCOPED(loan_return) struct loan whole = {0};
    return stream_borrow_all(frame, &whole, error) &&
           zstd_measure(whole.bytes, decoder->dictionary, size, error);
}

static struct stream *unwrap_frame(struct context *context, struct stream *frame,
                                   struct wrapping *wrapping, struct error *error)
{
    static const struct block_codec codec = {
        .decode = decode, .peek = peek, .free_state = free_decoder};
    struct zstd_state *decoder = memory_zeroed_or_error(1, sizeof *decoder, error);
    if (!decoder)
        return NULL;
    size_t size = 0;
    if (!prepare(context, frame, decoder, &size, error)) {
        free_decoder(decoder);
        return NULL;
    }
    wrapping->codec = "zstd";
    return block_stream_single(context_cache(context), frame, size, &codec, decoder, error);
}

static struct stream *unwrap_model(struct context *context, struct stream *stored,
                                   struct wrapping *wrapping, struct error *error)
{
    struct stream *parts[] = {
        stream_copy_of(bytes_of_string(ZSTD_FRAME_MAGIC), error),
        stream_slice(stored, MCPK_HEADER_SIZE, stored->size - MCPK_HEADER_SIZE, error),
    };
    SCOPED_STREAM struct stream *frame =
        parts[0] && parts[1] ? stream_join(parts, COUNT_OF(parts), error) : NULL;
    struct stream *content = frame ? unwrap_frame(context, frame, wrapping, error) : NULL;
    stream_release(parts[0]);
    stream_release(parts[1]);
    return content;
}

static game_set guess_games(const char *name, struct stream *stored)
{
    uint8_t head[MAX_ZSTD_HEADER];
    size_t size = (size_t)MIN(stored->size, sizeof head);
    if (!text_ends_with_nocase(name, ".zs") ||
        !stream_read(stored, 0, head, size, &(struct error){0}))
        return 0;
    return FROM_TEARS_OF_THE_KINGDOM |
           (ZSTD_getDictID_fromFrame(head, size) ? NEEDS_DICTIONARY : 0);
}

const struct reader zstd_reader = {
    .name = "Zstandard frame",
    .guess_games = guess_games,
    .magic = ZSTD_FRAME_MAGIC,
    .unwrap = unwrap_frame,
    .dropped_suffix = ".zs",
};

const struct reader mcpk_reader = {
    .name = "MCPK packed model",
    .magic = "MCPK",
    .min_size = MCPK_HEADER_SIZE + 1,
    .unwrap = unwrap_model,
    .always_holds = &nintendo_bfres_reader,
};
