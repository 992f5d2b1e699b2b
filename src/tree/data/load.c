#include "tree/data/load.h"

#include <errno.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "text/text.h"
#include "tree/data/unpack.h"

/* Past this much of a file of unknown size, the rest is counted before any more is kept. */
#define MAX_UNCOUNTED_SIZE (64 * MIB)

/* A data file that is being read. It has either `file` or `unpacker`. */
struct input {
    gzFile file;
    struct unpacker *unpacker;
    uint64_t least_size; /* what it is known or stated to have; 0 if nothing says */
};

bool data_finish(struct buffer *content, bool is_text, struct error *error)
{
    if (is_text)
        text_convert_saved(content);
    buffer_string(content);
    return buffer_check(content, error);
}

static bool open_file(struct input *input, const char *path, struct error *error)
{
    struct stat status;
    errno = ENOMEM; /* the one failure for which zlib sets none */
    input->file = stat(path, &status) == 0 ? gzopen(path, "rbe") : NULL;
    if (!input->file && (errno == ENOMEM || errno == EMFILE))
        return transient_error(error, errno, "%s", strerror(errno));
    if (!input->file)
        return format_error(error, NO_OFFSET, "it cannot be opened: %s", strerror(errno));
    /* The size in a gzip trailer is of no use: a file that is cut short ends in any four bytes. */
    input->least_size = gzdirect(input->file) ? (uint64_t)status.st_size : 0;
    return true;
}

static bool open_member(struct input *input, const struct data_location *location,
                        struct error *error)
{
    input->unpacker = unpack_open(location->path, error);
    if (!input->unpacker)
        return false;
    for (unsigned i = 0; i <= location->member; i++) {
        if (!unpack_next(input->unpacker, error))
            return format_error(error, NO_OFFSET, "it has changed");
    }
    input->least_size = unpack_stated_size(input->unpacker);
    return true;
}

/* Close it also on failure. */
static bool input_open(struct input *input, const struct data_location *location,
                       struct error *error)
{
    *input = (struct input){0};
    return location->is_packed ? open_member(input, location, error)
                               : open_file(input, location->path, error);
}

static void input_close(struct input *input)
{
    if (input->file)
        gzclose(input->file);
    unpack_close(input->unpacker);
}

static bool check_gzip(gzFile file, struct error *error)
{
    int code;
    gzerror(file, &code);
    if (code == Z_OK)
        return true;
    if (code == Z_MEM_ERROR)
        return error_no_memory(error);
    uint64_t offset = (uint64_t)gztell(file);
    if (code == Z_ERRNO)
        return format_error(error, offset, "it cannot be read: %s", strerror(errno));
    format_error(error, offset, "its gzip data is damaged or cut short");
    return error_remedy(error, "download it again");
}

/* Appends up to `wanted` bytes. zlib reads ahead, so an error that lies beyond them is ignored. */
static bool input_read(struct input *input, size_t wanted, struct buffer *content,
                       struct error *error)
{
    if (input->unpacker)
        return unpack_read(input->unpacker, wanted, content, error);
    while (wanted > 0) {
        size_t step = MIN(wanted, MAX(content->size, DATA_HEAD_SIZE));
        uint8_t *to = buffer_reserve(content, step);
        if (!to)
            return buffer_check(content, error);
        int count = gzread(input->file, to, (unsigned)step);
        if (count <= 0)
            return check_gzip(input->file, error);
        content->size += (size_t)count;
        wanted -= (size_t)count;
    }
    return true;
}

static bool check_size(uint64_t size, struct error *error)
{
    if (size <= MAX_DATA_FILE_SIZE)
        return true;
    format_error(error, NO_OFFSET, "it holds more than the limit of %zu MiB for a data file",
                 MAX_DATA_FILE_SIZE / MIB);
    return error_remedy(error, "take it out of the data folder, or split it if it is a list");
}

/* Adds the number of bytes that are left to `size`, and keeps none of them. */
static bool count_rest(struct input *input, size_t *size, struct error *error)
{
    SCOPED(buffer_free) struct buffer piece = buffer_empty(SIZE_MAX);
    do {
        buffer_rewind(&piece, 0);
        if (!input_read(input, MIB, &piece, error))
            return false;
        *size += piece.size;
    } while (piece.size == MIB && *size <= MAX_DATA_FILE_SIZE);
    return check_size(*size, error);
}

static bool read_start(const struct data_location *location, size_t wanted, struct buffer *content,
                       struct error *error)
{
    SCOPED(input_close) struct input input;
    return input_open(&input, location, error) && input_read(&input, wanted, content, error);
}

/* Gives the file's size. `content` gets all of it, unless it is both large and more than stated. */
static bool read_and_measure(const struct data_location *location, struct buffer *content,
                             size_t *size, struct error *error)
{
    SCOPED(input_close) struct input input;
    if (!input_open(&input, location, error) || !check_size(input.least_size, error))
        return false;
    size_t kept = MAX((size_t)input.least_size, MAX_UNCOUNTED_SIZE);
    if (!input_read(&input, kept, content, error))
        return false;
    *size = content->size;
    return *size < kept || count_rest(&input, size, error);
}

bool data_read(const struct data_location *location, size_t wanted, struct buffer *content,
               struct error *error)
{
    *content = buffer_empty(MAX_DATA_FILE_SIZE + 1);
    if (wanted > MAX_DATA_FILE_SIZE) {
        if (!read_and_measure(location, content, &wanted, error))
            return false;
        if (content->size == wanted)
            return true;
        buffer_rewind(content, 0);
    }
    return read_start(location, wanted, content, error);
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
