#include "tree/nodes/content.h"

#include <errno.h>

#include "stream/cache.h"
#include "stream/compose.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"
#include "tree/nodes/nature.h"
#include "tree/nodes/render.h"
#include "tree/state.h"

static bool is_rendered(const struct place *place)
{
    return place->view && (place->view->json || place->view->text);
}

static void release_stream(void *stream)
{
    stream_release(stream);
}

struct stream *content_open_view(const struct place *place, struct error *error)
{
    struct view_call call;
    struct stream *stream = NULL;
    if (view_call_begin(&call, place, error) && call.subject.view->open)
        stream = call.subject.view->open(&call.subject, error);
    view_call_end(&call);
    return stream;
}

static struct stream *open_stream(const struct place *place, struct error *error)
{
    if (place->view)
        return content_open_view(place, error);
    if (place->facet == FACET_STORED)
        return member_open_stored(place, error);
    struct wrapping wrapping = {0};
    struct stream *stream = member_open(place, &wrapping, error);
    if (wrapping.fault.code != 0)
        place_log(place, &wrapping.fault);
    return stream;
}

static bool fill_stream(void *place, struct cache_item *item, struct error *error)
{
    int outer = trouble_watch();
    struct stream *stream = open_stream(place, error);
    if (trouble_seen(outer, error) || !stream) {
        stream_release(stream);
        return false;
    }
    *item = (struct cache_item){stream, stream->footprint, CACHE_TABLE, release_stream};
    return true;
}

static struct range range_of(const struct place *place)
{
    struct view_call call;
    view_call_begin_entry(&call, place);
    return place->view->range(&call.subject);
}

static bool is_entry_range(const struct place *place)
{
    return place->facet >= FACET_ENTRY_VIEWS && place->view->range;
}

static struct cache_key key_of(const struct place *place)
{
    return (struct cache_key){node_of(place->unit->id, place->row, place->facet), PART_CONTENT};
}

bool content_open(const struct place *place, struct content *content, struct error *error)
{
    *content = (struct content){0};
    if (is_entry_range(place)) {
        content->stream = place->table->content;
        content->range = range_of(place);
        return true;
    }
    struct place wanted = *place;
    content->pin = cache_get(place->tree->cache, key_of(place),
                             is_rendered(place) ? render_view : fill_stream, &wanted, error);
    if (!content->pin)
        return false;
    const struct cache_item *item = cache_item(content->pin);
    if (is_rendered(place)) {
        content->memory = item->value;
        content->range.size = item->size;
    } else {
        content->stream = item->value;
        content->range.size = content->stream->size;
    }
    /* A companion may just have changed. Never serve bytes of another size than stated. */
    uint64_t stated;
    return !unit_recall_size(place->unit, place->row, place->facet, &stated) ||
           stated == content->range.size || error_stale(error);
}

void content_close(struct content *content)
{
    cache_release(content->pin);
    *content = (struct content){0};
}

void content_discard(const struct place *place)
{
    if (!is_entry_range(place))
        cache_discard(place->tree->cache, key_of(place));
}

struct stream *content_stream(const struct place *place, struct error *error)
{
    struct content content;
    struct stream *stream = NULL;
    if (content_open(place, &content, error)) {
        if (!content.stream)
            stream = stream_copy_of(bytes_of(content.memory, (size_t)content.range.size), error);
        else if (content.range.size == content.stream->size)
            stream = stream_retain(content.stream);
        else
            stream = stream_slice(content.stream, content.range.offset, content.range.size, error);
    }
    content_close(&content);
    return stream;
}

static bool measure(const struct place *place, uint64_t *size, struct error *error)
{
    struct error fault = {0};
    struct content content;
    int outer = trouble_watch();
    bool is_open = content_open(place, &content, &fault);
    *size = content.range.size;
    content_close(&content);
    if (fault.code == EACCES && !is_rendered(place))
        trouble_dismiss(outer);
    else if (trouble_seen(outer, &fault))
        return error_copy(error, &fault);
    if (fault.code != 0)
        place_log(place, &fault);
    /* Bytes that cannot be had keep a size, so that a read is tried and gives the error. */
    if (!is_open)
        *size = place->view ? SIZE_ABSENT : member_stored_size(place);
    unit_remember_size(place->unit, place->row, place->facet, *size);
    return true;
}

bool content_size(const struct place *place, uint64_t *size, struct error *error)
{
    if (is_entry_range(place))
        *size = range_of(place).size;
    else if (!place->view && (place->facet == FACET_STORED || nature_so_far(place) == NATURE_PLAIN))
        *size = member_stored_size(place);
    else if (!unit_recall_size(place->unit, place->row, place->facet, size))
        return measure(place, size, error);
    return true;
}

bool content_exists(const struct place *place, bool *exists, struct error *error)
{
    uint64_t size = 0;
    bool is_known = !place->view || !place->view->open || content_size(place, &size, error);
    *exists = size != SIZE_ABSENT;
    return is_known;
}
