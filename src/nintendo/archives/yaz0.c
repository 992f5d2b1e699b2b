/* A file that is compressed with Yaz0. */
#include <inttypes.h>

#include "codec/yaz0.h"
#include "format/formats.h"

static struct stream *unwrap(struct context *context, struct stream *stored,
                             struct wrapping *wrapping, struct error *error)
{
    uint8_t header[YAZ0_HEADER_SIZE];
    if (!stream_read(stored, 0, header, sizeof header, error))
        return NULL;
    uint32_t size = load_u32(header + YAZ0_SIZE_OFFSET, ORDER_BIG);
    if (size / MAX_YAZ0_RATIO > stored->size) {
        format_error(error, YAZ0_SIZE_OFFSET, "%" PRIu64 " bytes of Yaz0 cannot hold %" PRIu32,
                     stored->size, size);
        return NULL;
    }
    wrapping->codec = "yaz0";
    return block_stream_single(context_cache(context), stored, size, &yaz0_codec, NULL, error);
}

const struct reader yaz0_reader = {
    .name = "Yaz0",
    .magic = "Yaz0",
    .unwrap = unwrap,
};
