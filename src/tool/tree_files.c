#include "tool/tree_files.h"

#include <errno.h>
#include <strings.h>

size_t path_push(struct buffer *path, const char *name)
{
    size_t size = path->size;
    if (size > 0)
        buffer_append_byte(path, '/');
    buffer_append_string(path, name);
    return size;
}

bool path_ends_with(struct bytes path, struct bytes end)
{
    if (end.size == 0 || end.size > path.size)
        return false;
    size_t start = path.size - end.size;
    return (start == 0 || path.data[start - 1] == '/') &&
           strncasecmp((const char *)path.data + start, (const char *)end.data, end.size) == 0;
}

struct relay {
    corefs_consumer *consume;
    void *argument;
    uint64_t size;
};

static void relay_pieces(void *argument, const struct iovec *pieces, int count)
{
    struct relay *relay = argument;
    for (int i = 0; i < count; i++)
        relay->size += pieces[i].iov_len;
    relay->consume(relay->argument, pieces, count);
}

int file_stream(struct corefs *tree, corefs_node file, corefs_consumer *consume, void *argument)
{
    struct relay relay = {consume, argument, 0};
    for (;;) {
        uint64_t offset = relay.size;
        int result = corefs_lend(tree, file, offset, READ_STEP, relay_pieces, &relay);
        if (result != 0 || relay.size - offset < READ_STEP)
            return result;
    }
}

void append_pieces(void *content, const struct iovec *pieces, int count)
{
    for (int i = 0; i < count; i++)
        buffer_append(content, pieces[i].iov_base, pieces[i].iov_len);
}

int file_load(struct corefs *tree, corefs_node file, struct buffer *content)
{
    buffer_rewind(content, 0);
    int result = file_stream(tree, file, append_pieces, content);
    return content->failed ? -ENOMEM : result;
}
