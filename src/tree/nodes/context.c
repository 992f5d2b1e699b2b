#include "tree/nodes/context.h"

#include "base/memory.h"
#include "stream/cache.h"
#include "tree/data/load.h"
#include "tree/data/registry.h"
#include "tree/nodes/content.h"
#include "tree/nodes/find_related.h"
#include "tree/state.h"

struct settings context_settings(const struct context *context)
{
    const struct corefs *tree = context->node->tree;
    return (struct settings){tree->options.titles, tree->options.verify,
                             tree->oodle.decompress ? &tree->oodle : NULL};
}

struct cache *context_cache(const struct context *context)
{
    return context->node->tree->cache;
}

bool context_data_file(struct context *context, const struct data_kind *kind, size_t number,
                       struct loaded_data *data)
{
    return data_registry_get(context->node->tree, kind, number, data);
}

static void *open_found(const struct open_node *found, void *argument, struct error *error)
{
    (void)argument;
    return content_stream(found, error);
}

struct stream *context_open(struct context *context, enum find_scope scope, const char *path,
                            struct error *error)
{
    return find_related(context, scope, path, open_found, NULL, error);
}

struct load_request {
    const struct data_kind *kind;
    const struct open_node *found;
};

static bool fill_data(void *argument, struct cache_item *item, struct error *error)
{
    const struct load_request *request = argument;
    struct buffer content = buffer_empty(0);
    *item = (struct cache_item){.kind = CACHE_TABLE, .destroy = request->kind->free};
    int outer = transient_watch();
    struct stream *stream = content_stream(request->found, error);
    if (stream && data_read_stream(stream, &content, error) &&
        data_finish(&content, request->kind->is_text, error))
        item->value = request->kind->load(&content, &item->size, error);
    stream_release(stream);
    buffer_free(&content);
    if (!transient_seen(outer, error))
        return item->value != NULL;
    if (item->value)
        item->destroy(item->value);
    return false;
}

static void *load_found(const struct open_node *found, void *argument, struct error *error)
{
    struct load_request *request = argument;
    request->found = found;
    /* No snapshot's version is as large as an address. */
    struct cache_key key = {node_id(found), (uintptr_t)request->kind | (uint64_t)1 << 63};
    return cache_get(found->tree->cache, key, fill_data, request, error);
}

const void *context_load(struct context *context, enum find_scope scope, const char *path,
                         const struct data_kind *kind, struct loan *hold, struct error *error)
{
    struct load_request request = {.kind = kind};
    *hold = (struct loan){.pin = find_related(context, scope, path, load_found, &request, error)};
    return hold->pin ? cache_item(hold->pin)->value : NULL;
}
