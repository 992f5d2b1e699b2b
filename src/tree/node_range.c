#include "tree/node_range.h"

#include <errno.h>

#include "base/memory.h"
#include "tree/source/source.h"

enum {
    LAST_ID = INT32_MAX, /* nodes double as cache owners, whose top bit is the cache's */
    NESTED_COLUMNS = FACET_COUNT,
    SIZE_BIAS = 2, /* a cell is 0 until known, and SIZE_ABSENT wraps round to 1 */
};

/* One number for each row: the sizes of a facet, or the units nested at it. */
struct column {
    struct column *next;
    uint32_t key, count;
    atomic_uint cells[];
};

static uint64_t id_of(struct hash_link *link)
{
    return CONTAINER_OF(link, struct unit, link)->id;
}

bool registry_init(struct registry *registry)
{
    *registry = (struct registry){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    return hash_table_init(&registry->units, id_of);
}

void registry_free(struct registry *registry)
{
    hash_table_free(&registry->units);
}

static struct unit *find_unit(const struct registry *registry, uint32_t id)
{
    struct hash_link *link = hash_table_chain(&registry->units, id);
    while (link && id_of(link) != id)
        link = link->next;
    return link ? CONTAINER_OF(link, struct unit, link) : NULL;
}

static struct unit *add_unit(struct registry *registry, size_t size, enum unit_kind kind,
                             struct unit *parent)
{
    if (registry->next_id == LAST_ID) {
        trouble_note(ENOMEM);
        return NULL;
    }
    struct unit *unit = memory_zeroed(1, size);
    if (!unit)
        return NULL;
    unit->registry = registry;
    unit->parent = parent ? unit_retain(parent) : NULL;
    unit->id = registry->next_id++;
    registry->next_id += registry->next_id == CONTROL_UNIT;
    unit->references = 2;
    unit->footprint = (uint16_t)size;
    unit->kind = (uint8_t)kind;
    registry->footprint += size;
    hash_table_insert(&registry->units, &unit->link);
    return unit;
}

void *unit_new(struct registry *registry, size_t size, enum unit_kind kind, struct unit *parent)
{
    pthread_mutex_lock(&registry->lock);
    struct unit *unit = add_unit(registry, size, kind, parent);
    pthread_mutex_unlock(&registry->lock);
    return unit;
}

struct unit *unit_find(struct registry *registry, uint32_t id)
{
    pthread_mutex_lock(&registry->lock);
    struct unit *unit = find_unit(registry, id);
    if (unit)
        unit_retain(unit);
    pthread_mutex_unlock(&registry->lock);
    return unit;
}

struct unit *unit_retain(struct unit *unit)
{
    unit->references++;
    return unit;
}

static size_t column_size(size_t count)
{
    return sizeof(struct column) + count * sizeof(atomic_uint);
}

void unit_release(struct unit *unit)
{
    while (unit && --unit->references == 0) {
        for (struct column *column = unit->columns, *next; column; column = next) {
            next = column->next;
            unit->registry->footprint -= column_size(column->count);
            free(column);
        }
        if (unit->kind != UNIT_NESTED)
            source_destroy((struct source *)unit);
        unit->registry->footprint -= unit->footprint;
        struct unit *parent = unit->parent;
        free(unit);
        unit = parent;
    }
}

static void retire(struct unit *unit, struct unit **list)
{
    if (atomic_exchange(&unit->is_retired, true))
        return;
    hash_table_remove(&unit->registry->units, &unit->link);
    unit->next = *list;
    *list = unit;
    for (struct column *column = unit->columns; column; column = column->next) {
        for (size_t row = 0; column->key >= NESTED_COLUMNS && row < column->count; row++) {
            uint32_t id = column->cells[row];
            struct unit *nested = id != 0 ? find_unit(unit->registry, id) : NULL;
            if (nested)
                retire(nested, list);
        }
    }
}

void unit_retire(struct unit *unit, struct unit **list)
{
    pthread_mutex_lock(&unit->registry->lock);
    retire(unit, list);
    pthread_mutex_unlock(&unit->registry->lock);
}

static atomic_uint *find_cell(const struct unit *unit, unsigned key, row_id row)
{
    for (struct column *column = unit->columns; column; column = column->next) {
        if (column->key == key && row < column->count)
            return &column->cells[row];
    }
    return NULL;
}

/* Needs the registry's lock. Columns are only ever added, so reading them needs none. */
static atomic_uint *make_cell(struct unit *unit, unsigned key, row_id row)
{
    atomic_uint *cell = find_cell(unit, key, row);
    if (cell)
        return cell;
    uint32_t count = MAX(unit->row_count, row + 1);
    struct column *column = calloc(1, column_size(count));
    if (!column)
        return NULL;
    column->next = unit->columns;
    column->key = key;
    column->count = count;
    unit->columns = column;
    unit->registry->footprint += column_size(count);
    return &column->cells[row];
}

struct unit *unit_nested(struct unit *unit, row_id row, unsigned facet, struct error *error)
{
    struct registry *registry = unit->registry;
    struct unit *nested = NULL;
    pthread_mutex_lock(&registry->lock);
    atomic_uint *cell = unit->is_retired ? NULL : make_cell(unit, NESTED_COLUMNS + facet, row);
    if (cell && *cell != 0 && (nested = find_unit(registry, *cell))) {
        unit_retain(nested);
    } else if (cell && (nested = add_unit(registry, sizeof *nested, UNIT_NESTED, unit))) {
        nested->origin = (uint32_t)node_of(0, row, facet);
        *cell = nested->id;
    }
    pthread_mutex_unlock(&registry->lock);
    if (!nested && unit->is_retired)
        error_stale(error);
    else if (!nested)
        error_no_memory(error);
    return nested;
}

bool unit_recall_size(const struct unit *unit, row_id row, unsigned facet, uint64_t *size)
{
    const atomic_uint *cell = find_cell(unit, facet, row);
    uint64_t stored = cell ? *cell : 0;
    *size = stored - SIZE_BIAS;
    return stored != 0;
}

void unit_remember_size(struct unit *unit, row_id row, unsigned facet, uint64_t size)
{
    if (size + SIZE_BIAS > UINT32_MAX)
        return;
    atomic_uint *cell = find_cell(unit, facet, row);
    if (!cell) {
        pthread_mutex_lock(&unit->registry->lock);
        cell = make_cell(unit, facet, row);
        pthread_mutex_unlock(&unit->registry->lock);
    }
    if (cell)
        *cell = (uint32_t)(size + SIZE_BIAS);
}
