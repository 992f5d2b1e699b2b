#include "tree/nodes/context.h"

#include <assert.h>

#include "base/memory.h"
#include "stream/cache.h"
#include "tree/data/load.h"
#include "tree/data/registry.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/find_related.h"
#include "tree/nodes/member.h"
#include "tree/source/unreadable.h"
#include "tree/state.h"

struct settings context_settings(const struct context *context)
{
    const struct corefs *tree = context->node->tree;
    return (struct settings){
        .titles = tree->options.titles,
        .verify = tree->options.verify,
        .has_mods = tree->mods != NULL,
        .oodle = tree->oodle.decompress ? &tree->oodle : NULL,
        .for_diff = tree->options.for_diff,
    };
}

void context_log(const struct context *context, const struct error *fault)
{
    node_log(context->node, fault);
}

void context_notice(const struct context *context, const struct error *notice)
{
    node_notice(context->node, notice);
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

/* The cache key part for a parser's or data kind's result. No other part has the top bit. */
static uint64_t part_of(const void *descriptor)
{
    return (uintptr_t)descriptor | (uint64_t)1 << 63;
}

struct cache_key context_cache_key(const struct context *context, const void *descriptor)
{
    const struct open_node *node = context->node;
    return (struct cache_key){node_id_make(node->range->id, node->row, SLOT_MAIN),
                              part_of(descriptor)};
}

uint64_t context_unpack_limit(const struct context *context)
{
    return member_limit_unpacked(context->node);
}

struct parsed {
    const struct parser *parser;
    max_align_t state[];
};

static void free_parsed(void *value)
{
    SCOPED_FREE struct parsed *parsed = value;
    if (parsed->parser->clear)
        parsed->parser->clear(parsed->state);
}

static bool fill_parsed(void *argument, struct cache_item *item, struct error *error)
{
    const struct subject *subject = argument;
    const struct parser *parser = subject->reader->parser;
    struct parsed *parsed = memory_zeroed(1, sizeof *parsed + parser->state_size);
    if (!parsed)
        return error_no_memory(error);
    parsed->parser = parser;
    size_t size = 0;
    int outer = transient_watch();
    bool is_parsed = parser->parse(subject, parsed->state, &size, error);
    if (transient_seen(outer, error) || !is_parsed) {
        free_parsed(parsed);
        return false;
    }
    *item = (struct cache_item){parsed, sizeof *parsed + parser->state_size + size, CACHE_TABLE,
                                free_parsed};
    return true;
}

const void *context_parsed(const struct subject *subject, struct error *error)
{
    struct context *context = subject->context;
    const struct open_node *node = context->node;
    struct cache_key key = context_cache_key(context, subject->reader->parser);
    if (!context->parsed)
        context->parsed = cache_get(node->tree->cache, key, fill_parsed, (void *)subject, error);
    return context->parsed ? ((const struct parsed *)cache_item(context->parsed)->value)->state
                           : NULL;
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

struct stream *context_open_mod_part(struct context *context, const struct mod_part *part,
                                     struct error *error)
{
    SCOPED(node_close) struct open_node file;
    bool is_open = node_open_unidentified(context->node->tree, part->handle, &file, error) &&
                   unreadable_check(source_of(context->node->range), source_of(file.range), error);
    return is_open ? member_open_stored(&file, error) : NULL;
}

static void *pin_directory(const struct open_node *found, void *reader, struct error *error)
{
    if (found->reader != reader || found->slot != SLOT_MAIN)
        return NULL;
    struct open_node container = *found;
    container.type = COREFS_FOLDER; /* whatever depth= says */
    SCOPED(node_close) struct open_node inside;
    struct cache_entry *pin = NULL;
    if (node_enter(&container, &inside, error) && inside.directory->reader == reader) {
        pin = inside.directory_pin;
        inside.directory_pin = NULL;
    }
    return pin;
}

const void *context_borrow(struct context *context, enum find_scope scope, const char *path,
                           const struct reader *reader, struct loan *hold, struct error *error)
{
    assert(context->stage > STAGE_INDEX);
    *hold = (struct loan){
        .pin = find_related(context, scope, path, pin_directory, (void *)reader, error)};
    return hold->pin ? ((const struct directory *)cache_item(hold->pin)->value)->state : NULL;
}

struct load_request {
    const struct data_kind *kind;
    const struct open_node *found;
};

static bool fill_data(void *argument, struct cache_item *item, struct error *error)
{
    const struct load_request *request = argument;
    SCOPED(buffer_free) struct buffer content = buffer_empty(0);
    *item = (struct cache_item){.kind = CACHE_TABLE, .destroy = request->kind->free};
    int outer = transient_watch();
    SCOPED_STREAM struct stream *stream = content_stream(request->found, error);
    if (stream && data_read_stream(stream, &content, error) &&
        data_finish(&content, request->kind->is_text, error))
        item->value = request->kind->load(&content, &item->size, error);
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
    struct cache_key key = {node_id(found), part_of(request->kind)};
    return cache_get(found->tree->cache, key, fill_data, request, error);
}

const void *context_load(struct context *context, enum find_scope scope, const char *path,
                         const struct data_kind *kind, struct loan *hold, struct error *error)
{
    struct load_request request = {.kind = kind};
    *hold = (struct loan){.pin = find_related(context, scope, path, load_found, &request, error)};
    return hold->pin ? cache_item(hold->pin)->value : NULL;
}
