#include "tree/node_range.h"

#include <errno.h>

#include "base/memory.h"

enum {
    LAST_ID = INT32_MAX, /* node ids are also cache owners, whose top bit is reserved */
    NESTED_COLUMNS = SLOT_COUNT,
};

/* One number for each row: the size of one view slot, or the id of the range nested at it. */
struct column {
    struct column *next;
    uint32_t key, count;
    atomic_uint cells[];
};

static uint64_t id_of(struct hash_link *link)
{
    return CONTAINER_OF(link, struct node_range, link)->id;
}

bool range_registry_init(struct range_registry *registry, void (*destroy)(struct node_range *range))
{
    *registry =
        (struct range_registry){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .destroy = destroy};
    return hash_table_init(&registry->ranges, id_of);
}

void range_registry_free(struct range_registry *registry)
{
    hash_table_free(&registry->ranges);
}

static struct node_range *find_range(const struct range_registry *registry, uint32_t id)
{
    struct hash_link *link = hash_table_chain(&registry->ranges, id);
    while (link && id_of(link) != id)
        link = link->next;
    return link ? CONTAINER_OF(link, struct node_range, link) : NULL;
}

static struct node_range *add_range(struct range_registry *registry, size_t size,
                                    enum range_kind kind, struct node_range *parent)
{
    if (registry->next_id == LAST_ID) {
        transient_note(ENOMEM);
        return NULL;
    }
    struct node_range *range = memory_zeroed(1, size);
    if (!range)
        return NULL;
    range->registry = registry;
    range->parent = parent ? node_range_retain(parent) : NULL;
    range->id = registry->next_id++;
    registry->next_id += registry->next_id == STATS_RANGE;
    range->references = 2;
    range->footprint = (uint16_t)size;
    range->kind = (uint8_t)kind;
    registry->footprint += size;
    hash_table_insert(&registry->ranges, &range->link);
    return range;
}

void *node_range_new(struct range_registry *registry, size_t size, enum range_kind kind,
                     struct node_range *parent)
{
    pthread_mutex_lock(&registry->lock);
    struct node_range *range = add_range(registry, size, kind, parent);
    pthread_mutex_unlock(&registry->lock);
    return range;
}

struct node_range *node_range_find(struct range_registry *registry, uint32_t id)
{
    pthread_mutex_lock(&registry->lock);
    struct node_range *range = find_range(registry, id);
    if (range)
        node_range_retain(range);
    pthread_mutex_unlock(&registry->lock);
    return range;
}

struct node_range *node_range_retain(struct node_range *range)
{
    range->references++;
    return range;
}

static size_t column_size(size_t count)
{
    return sizeof(struct column) + count * sizeof(atomic_uint);
}

void node_range_release(struct node_range *range)
{
    while (range && --range->references == 0) {
        for (struct column *column = range->columns, *next; column; column = next) {
            next = column->next;
            range->registry->footprint -= column_size(column->count);
            free(column);
        }
        if (range->kind != RANGE_NESTED)
            range->registry->destroy(range);
        range->registry->footprint -= range->footprint;
        struct node_range *parent = range->parent;
        free(range);
        range = parent;
    }
}

static void retire(struct node_range *range, struct node_range **list)
{
    if (atomic_exchange(&range->is_retired, true))
        return;
    hash_table_remove(&range->registry->ranges, &range->link);
    range->next = *list;
    *list = range;
    for (struct column *column = range->columns; column; column = column->next) {
        for (size_t row = 0; column->key >= NESTED_COLUMNS && row < column->count; row++) {
            uint32_t id = column->cells[row];
            struct node_range *nested = id != 0 ? find_range(range->registry, id) : NULL;
            if (nested)
                retire(nested, list);
        }
    }
}

void node_range_retire(struct node_range *range, struct node_range **list)
{
    pthread_mutex_lock(&range->registry->lock);
    retire(range, list);
    pthread_mutex_unlock(&range->registry->lock);
}

static atomic_uint *find_cell(const struct node_range *range, unsigned key, row_id row)
{
    for (struct column *column = range->columns; column; column = column->next) {
        if (column->key == key && row < column->count)
            return &column->cells[row];
    }
    return NULL;
}

/* Needs the registry's lock. Columns are only ever added, so reading them needs none. */
static atomic_uint *make_cell(struct node_range *range, unsigned key, row_id row)
{
    atomic_uint *cell = find_cell(range, key, row);
    if (cell)
        return cell;
    uint32_t count = MAX(range->row_count, row + 1);
    struct column *column = calloc(1, column_size(count));
    if (!column)
        return NULL;
    column->next = range->columns;
    column->key = key;
    column->count = count;
    range->columns = column;
    range->registry->footprint += column_size(count);
    return &column->cells[row];
}

struct node_range *node_range_nested(struct node_range *range, row_id row, unsigned slot,
                                     struct error *error)
{
    struct range_registry *registry = range->registry;
    struct node_range *nested = NULL;
    pthread_mutex_lock(&registry->lock);
    atomic_uint *cell = range->is_retired ? NULL : make_cell(range, NESTED_COLUMNS + slot, row);
    if (cell && *cell != 0 && (nested = find_range(registry, *cell))) {
        node_range_retain(nested);
    } else if (cell && (nested = add_range(registry, sizeof *nested, RANGE_NESTED, range))) {
        nested->origin = (uint32_t)node_id_make(0, row, slot);
        *cell = nested->id;
    }
    pthread_mutex_unlock(&registry->lock);
    if (!nested && range->is_retired)
        error_stale(error);
    else if (!nested)
        error_no_memory(error);
    return nested;
}

atomic_uint *node_range_size_cell(struct node_range *range, row_id row, unsigned slot, bool create)
{
    atomic_uint *cell = find_cell(range, slot, row);
    if (!cell && create) {
        pthread_mutex_lock(&range->registry->lock);
        cell = make_cell(range, slot, row);
        pthread_mutex_unlock(&range->registry->lock);
    }
    return cell;
}
