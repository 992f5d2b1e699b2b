#include "tree/nodes/content.h"

#include <errno.h>

#include "stream/cache.h"
#include "stream/compose.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"
#include "tree/nodes/render.h"
#include "tree/state.h"

static void release_stream(void *stream)
{
    stream_release(stream);
}

struct stream *content_open_view(const struct open_node *node, struct error *error)
{
    SCOPED(view_call_end) struct view_call call;
    bool opens = view_call_begin(&call, node, error) && call.subject.view->open;
    return opens ? call.subject.view->open(&call.subject, error) : NULL;
}

static struct stream *open_stream(const struct open_node *node, struct error *error)
{
    if (node->view)
        return content_open_view(node, error);
    if (node->slot == SLOT_STORED)
        return member_open_stored(node, error);
    struct wrapping wrapping = {0};
    struct stream *stream = member_open(node, &wrapping, error);
    if (wrapping.fault.code != 0)
        node_log(node, &wrapping.fault);
    return stream;
}

static bool fill_stream(void *node, struct cache_item *item, struct error *error)
{
    int outer = transient_watch();
    struct stream *stream = open_stream(node, error);
    if (transient_seen(outer, error) || !stream) {
        stream_release(stream);
        return false;
    }
    *item = (struct cache_item){stream, stream->footprint, CACHE_TABLE, release_stream};
    return true;
}

static struct range entry_range(const struct open_node *node)
{
    struct view_call call;
    view_call_begin_entry(&call, node);
    return node->view->range(&call.subject);
}

static bool is_entry_range(const struct open_node *node)
{
    return node->slot >= SLOT_ENTRY_VIEWS && node->view->range;
}

static struct cache_key key_of(const struct open_node *node)
{
    return (struct cache_key){node_id_make(node->range->id, node->row, node->slot), PART_CONTENT};
}

bool content_open(const struct open_node *node, struct content *content, struct error *error)
{
    *content = (struct content){0};
    if (is_entry_range(node)) {
        content->stream = node->directory->content;
        content->range = entry_range(node);
        return true;
    }
    struct open_node wanted = *node;
    content->pin = cache_get(node->tree->cache, key_of(node),
                             node_is_rendered(node) ? render_view : fill_stream, &wanted, error);
    if (!content->pin)
        return false;
    const struct cache_item *item = cache_item(content->pin);
    if (node_is_rendered(node)) {
        content->memory = item->value;
        content->range.size = item->size;
    } else {
        content->stream = item->value;
        content->range.size = content->stream->size;
    }
    /* A related file may just have changed. The size must match what stat reported. */
    uint64_t stated;
    return !size_memo_get(node->range, node->row, node->slot, &stated) ||
           stated == content->range.size || error_stale(error);
}

void content_close(struct content *content)
{
    cache_release(content->pin);
    *content = (struct content){0};
}

void content_discard(const struct open_node *node)
{
    if (!is_entry_range(node))
        cache_discard(node->tree->cache, key_of(node));
}

struct stream *content_stream(const struct open_node *node, struct error *error)
{
    SCOPED(content_close) struct content content;
    if (!content_open(node, &content, error))
        return NULL;
    if (!content.stream)
        return stream_copy_of(bytes_of(content.memory, (size_t)content.range.size), error);
    if (content.range.size == content.stream->size)
        return stream_retain(content.stream);
    return stream_slice(content.stream, content.range.offset, content.range.size, error);
}

static bool measure(const struct open_node *node, uint64_t *size, struct error *error)
{
    struct error fault = {0};
    SCOPED(content_close) struct content content;
    int outer = transient_watch();
    bool is_open = content_open(node, &content, &fault);
    *size = content.range.size;
    if (fault.code == EACCES && !node_is_rendered(node))
        transient_dismiss(outer);
    else if (transient_seen(outer, &fault))
        return error_copy(error, &fault);
    if (fault.code != 0)
        node_log(node, &fault);
    /* An unreadable file keeps its stored size, so that callers try a read and get the error. */
    if (!is_open)
        *size = node->view ? SIZE_ABSENT : member_stored_size(node);
    size_memo_set(node->range, node->row, node->slot, *size);
    return true;
}

bool content_size(const struct open_node *node, uint64_t *size, struct error *error)
{
    if (is_entry_range(node))
        *size = entry_range(node).size;
    else if (!node->view &&
             (node->slot == SLOT_STORED || member_known_format(node) == FORMAT_PLAIN))
        *size = member_stored_size(node);
    else if (!size_memo_get(node->range, node->row, node->slot, size))
        return measure(node, size, error);
    return true;
}

bool content_exists(const struct open_node *node, struct error *error)
{
    if (!node->view || !node->view->open)
        return true;
    uint64_t size;
    if (size_memo_get(node->range, node->row, node->slot, &size))
        return size != SIZE_ABSENT;
    enum presence presence = view_presence(node);
    if (presence == VIEW_UNKNOWN)
        return measure(node, &size, error) && size != SIZE_ABSENT;
    if (presence == VIEW_ABSENT)
        size_memo_set(node->range, node->row, node->slot, SIZE_ABSENT);
    return presence == VIEW_PRESENT;
}
