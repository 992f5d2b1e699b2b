/* The public calls that give a file's bytes. */
#include <errno.h>

#include "base/memory.h"
#include "corefs/serve.h"
#include "tree/api/list.h"
#include "tree/api/stat.h"
#include "tree/api/stats_file.h"
#include "tree/nodes/content.h"
#include "tree/nodes/render.h"

enum {
    MAX_PIECES = 32,
};

struct request {
    uint64_t offset;
    size_t size;
    corefs_consumer *consume;
    void *argument;
};

static bool lend_stream(struct stream *stream, const struct request *request, struct error *error)
{
    struct loan loans[MAX_PIECES];
    struct iovec pieces[MAX_PIECES];
    int count = 0;
    size_t done = 0;
    for (; done < request->size; count++) {
        uint64_t offset = request->offset + done;
        struct loan *loan = &loans[count];
        if (count + 1 < MAX_PIECES
                ? !stream_lend(stream, offset, request->size - done, loan, error)
                : !stream_borrow(stream, offset, request->size - done, loan, error))
            break;
        pieces[count] = (struct iovec){(void *)loan->bytes.data, loan->bytes.size};
        done += loan->bytes.size;
    }
    if (done == request->size)
        request->consume(request->argument, pieces, count);
    while (count > 0)
        loan_return(&loans[--count]);
    return done == request->size;
}

static bool lend_content(const struct content *content, struct request request, struct error *error)
{
    request.offset = MIN(request.offset, content->range.size);
    request.size = (size_t)MIN(request.size, content->range.size - request.offset);
    request.offset += content->range.offset;
    if (content->stream)
        return lend_stream(content->stream, &request, error);
    struct iovec piece = {(void *)(content->memory + request.offset), request.size};
    request.consume(request.argument, &piece, request.size > 0);
    return true;
}

static int lend_node(const struct open_node *node, const struct request *request)
{
    if (node->type != COREFS_FILE)
        return node->type == COREFS_FOLDER ? -EISDIR : -EINVAL;
    uint64_t slot_bit = (uint64_t)1 << node->slot;
    if (!(node->range->slots_read & slot_bit))
        node->range->slots_read |= slot_bit;
    struct error error = {0};
    SCOPED(content_close) struct content content = {0};
    /* Checked after setting the bit, so either this read fails or the watcher invalidates it. */
    if (node->range->is_retired)
        error_stale(&error);
    else if (!content_open(node, &content, &error) || !lend_content(&content, *request, &error))
        format_error(&error, NO_OFFSET, "there is no such view");
    return node_result(node, &error);
}

int corefs_lend(struct corefs *tree, corefs_node file, uint64_t offset, size_t size,
                corefs_consumer *consume, void *argument)
{
    struct request request = {offset, size, consume, argument};
    struct error error = {0};
    if (node_id_range(file) == STATS_RANGE) {
        char text[STATS_TEXT_SIZE];
        int length = stats_file_read(tree, file, text);
        struct content content = {.memory = (uint8_t *)text, .range.size = (uint64_t)length};
        return length < 0 || !lend_content(&content, request, &error) ? length : 0;
    }
    SCOPED(node_close) struct open_node node;
    return node_open(tree, file, &node, &error) ? lend_node(&node, &request) : -error_errno(&error);
}

int corefs_entry_lend(const struct corefs_entry *entry, uint64_t offset, size_t size,
                      corefs_consumer *consume, void *argument)
{
    if (entry->error != 0)
        return entry->error;
    return lend_node(entry_node(entry), &(struct request){offset, size, consume, argument});
}

void corefs_entry_done(const struct corefs_entry *entry)
{
    const struct open_node *node = entry_node(entry);
    if (node->view || !node->reader) /* a document's views will need its bytes */
        content_discard(node);
}

static void copy_pieces(void *argument, const struct iovec *pieces, int count)
{
    char **end = argument;
    for (int i = 0; i < count; i++)
        *end = mempcpy(*end, pieces[i].iov_base, pieces[i].iov_len);
}

ssize_t corefs_read(struct corefs *tree, corefs_node file, uint64_t offset, void *buffer,
                    size_t size)
{
    const size_t step = 1 << 20; /* bounds how much is pinned at once */
    char *start = buffer;
    char *end = start;
    for (;;) {
        size_t done = (size_t)(end - start);
        size_t wanted = MIN(size - done, step);
        int result = corefs_lend(tree, file, offset + done, wanted, copy_pieces, &end);
        if (result != 0)
            return result;
        if ((size_t)(end - start) < done + step)
            return end - start;
    }
}

int corefs_prefetch(struct corefs *tree, corefs_node file, uint64_t offset, size_t size)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    SCOPED(content_close) struct content content = {0};
    if (node_open(tree, file, &node, &error) && node.type == COREFS_FILE &&
        content_open(&node, &content, &error) && content.stream && content.stream->is_cached) {
        uint64_t end = MIN(offset + size, content.range.size);
        struct loan loan;
        while (offset < end && stream_lend(content.stream, content.range.offset + offset,
                                           (size_t)(end - offset), &loan, &error)) {
            offset += loan.bytes.size;
            loan_return(&loan);
        }
    }
    return error.code == 0 ? 0 : -error_errno(&error);
}

void corefs_evict(struct corefs *tree, corefs_node file, uint64_t offset, size_t size)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    SCOPED(content_close) struct content content = {0};
    if (node_open(tree, file, &node, &error) && node.type == COREFS_FILE &&
        !node_is_rendered(&node) && content_open(&node, &content, &error) && content.stream &&
        offset < content.range.size)
        stream_evict(content.stream, content.range.offset + offset,
                     MIN(size, content.range.size - offset));
}
