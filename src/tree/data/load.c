#include "tree/data/load.h"

#include <errno.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "text/text.h"
#include "tree/data/unpack.h"

bool data_finish(struct buffer *content, bool is_text, struct error *error)
{
    struct bytes bytes = bytes_of(buffer_string(content), content->failed ? 0 : content->size);
    bool is_big = bytes_start_with(bytes, "\xFE\xFF");
    if (is_text && (is_big || bytes_start_with(bytes, "\xFF\xFE"))) {
        struct buffer utf8 = buffer_empty(content->limit);
        text_append_utf16(&utf8, bytes_of(bytes.data + 2, bytes.size - 2),
                          is_big ? ORDER_BIG : ORDER_LITTLE);
        buffer_free(content);
        *content = utf8;
    } else if (is_text && bytes_start_with(bytes, "\xEF\xBB\xBF")) {
        content->size -= 3;
        memmove(content->data, content->data + 3, content->size);
    }
    buffer_string(content);
    return buffer_check(content, error);
}

static bool check_gzip(gzFile file, size_t offset, struct error *error)
{
    int code;
    gzerror(file, &code);
    if (code == Z_OK)
        return true;
    if (code == Z_MEM_ERROR)
        return error_no_memory(error);
    if (code == Z_ERRNO)
        return format_error(error, offset, "it cannot be read: %s", strerror(errno));
    format_error(error, offset, "its gzip data is damaged or cut short");
    return error_remedy(error, "download it again");
}

static bool read_file(const char *path, size_t wanted, struct buffer *content, struct error *error)
{
    errno = ENOMEM; /* the one failure for which zlib sets none */
    gzFile file = gzopen(path, "rbe");
    if (!file && (errno == ENOMEM || errno == EMFILE))
        return transient_error(error, errno, "%s", strerror(errno));
    if (!file)
        return format_error(error, NO_OFFSET, "it cannot be opened: %s", strerror(errno));
    gzbuffer(file, (unsigned)MIN(wanted, 128 * KIB));
    for (int count = 1; count > 0 && content->size < wanted;) {
        size_t step = MIN(wanted - content->size, MIB);
        uint8_t *to = buffer_reserve(content, step);
        count = to ? gzread(file, to, (unsigned)step) : 0;
        content->size += (size_t)MAX(count, 0);
    }
    /* zlib reads ahead, so ignore an error that lies beyond the wanted bytes. */
    bool is_read = content->size == wanted || check_gzip(file, content->size, error);
    gzclose(file);
    return is_read;
}

static bool read_member(const struct data_location *location, size_t wanted, struct buffer *content,
                        struct error *error)
{
    struct unpacker *unpacker = unpack_open(location->path, error);
    bool is_found = unpacker != NULL;
    for (unsigned i = 0; is_found && i <= location->member; i++)
        is_found = unpack_next(unpacker, error) || format_error(error, NO_OFFSET, "it has changed");
    bool is_read = is_found && unpack_read(unpacker, wanted, content, error);
    unpack_close(unpacker);
    return is_read;
}

bool data_read(const struct data_location *location, size_t wanted, struct buffer *content,
               struct error *error)
{
    *content = buffer_empty(MAX_DATA_FILE_SIZE);
    return location->is_packed ? read_member(location, wanted, content, error)
                               : read_file(location->path, wanted, content, error);
}

bool data_read_stream(struct stream *stream, struct buffer *content, struct error *error)
{
    *content = buffer_empty(MAX_BLOCK_SIZE);
    uint8_t *to = buffer_reserve(content, (size_t)MIN(stream->size, MAX_BLOCK_SIZE));
    if (!to)
        return buffer_check(content, error);
    content->size = (size_t)stream->size;
    return stream_read(stream, 0, to, content->size, error);
}

void *data_load(const struct data_location *location, const struct data_kind *kind, size_t *size,
                struct error *error)
{
    SCOPED(buffer_free) struct buffer content;
    bool is_read = data_read(location, SIZE_MAX, &content, error) &&
                   data_finish(&content, kind->is_text, error);
    return is_read ? kind->load(&content, size, error) : NULL;
}
