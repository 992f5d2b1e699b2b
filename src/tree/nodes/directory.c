#include "tree/nodes/directory.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/cache.h"
#include "stream/paged.h"
#include "tree/catalog/build.h"
#include "tree/identify.h"
#include "tree/nodes/content.h"
#include "tree/nodes/context.h"
#include "tree/nodes/member.h"
#include "tree/source/folder.h"
#include "tree/state.h"

static void free_table(void *value)
{
    struct table *table = value;
    if (table->state && table->reader->free_state)
        table->reader->free_state(table->state);
    catalog_free(&table->catalog);
    stream_release(table->content);
    snapshot_release(table->snapshot);
    free(table->slots);
    free(table);
}

static struct table *new_table(const char *name, struct error *error)
{
    size_t name_size = strlen(name) + 1;
    struct table *table = memory_zeroed(1, sizeof *table + name_size);
    if (!table) {
        error_no_memory(error);
        return NULL;
    }
    table->by_id_row = NO_ROW;
    memcpy(table->name, name, name_size);
    return table;
}

static struct cache_item item_of(struct table *table, size_t state_size)
{
    size_t size = sizeof *table + strlen(table->name) + catalog_footprint(&table->catalog) +
                  state_size + (table->content ? table->content->footprint : 0);
    return (struct cache_item){table, size, CACHE_TABLE, free_table};
}

static bool index_slots(struct table *table, struct error *error)
{
    table->slots = memory_zeroed(table->snapshot->slot_count, sizeof *table->slots);
    if (!table->slots)
        return error_no_memory(error);
    for (row_id id = 1; id < table->catalog.row_count; id++) {
        const struct row *row = &table->catalog.rows[id];
        if (!(row->flags & ROW_STORED))
            table->slots[table->snapshot->entries[row->item]->slot] = id;
    }
    return true;
}

static bool fill_folder_table(void *snapshot, struct cache_item *item, struct error *error)
{
    struct table *table = new_table("", error);
    if (!table)
        return false;
    table->snapshot = snapshot_retain(snapshot);
    if (!snapshot_catalog(snapshot, &table->catalog, error) || !index_slots(table, error)) {
        free_table(table);
        return false;
    }
    *item = item_of(table, table->snapshot->slot_count * sizeof *table->slots);
    return true;
}

static struct range whole_content(const struct subject *subject)
{
    return (struct range){0, subject->content->size};
}

static struct range unsplit_range(const struct subject *subject)
{
    return subject->context->place->table->catalog.unsplit;
}

static bool write_faults(const struct subject *subject, struct buffer *out, struct error *error)
{
    (void)error;
    const struct buffer *faults = &subject->context->place->table->catalog.faults;
    buffer_append(out, faults->data, faults->size);
    return true;
}

static void add_file(struct table *table, const char *name, const struct view *views)
{
    catalog_add_views(&table->catalog,
                      &(struct entry){.name = bytes_of_string(name), .views = views});
}

/* The files that every container has, whatever its format. */
static void add_own_files(struct table *table, bool is_unwrapped)
{
    static const struct view raw[] = {{.suffix = "", .listing = LIST_NEVER, .range = whole_content},
                                      {0}};
    static const struct view unsplit[] = {
        {.suffix = "", .listing = LIST_RAW, .range = unsplit_range}, {0}};
    static const struct view faults[] = {{.suffix = "", .text = write_faults}, {0}};
    struct catalog *catalog = &table->catalog;
    if (table->content && catalog->unsplit.size > 0)
        add_file(table, "unsplit.bin", unsplit);
    if (catalog->faults.size > 0)
        add_file(table, "ERROR.txt", faults);
    if (is_unwrapped)
        add_file(table, ".raw", raw);
    if (table->state && table->reader->find_id)
        table->by_id_row = catalog_add_folder(
            catalog, &(struct entry){.name = bytes_of_string(".by-id")}, LIST_NEVER);
}

static bool index_merged(const struct source *merged, struct table *table,
                         struct container *container, struct error *error)
{
    const char **parts = NULL;
    size_t capacity = 0;
    for (const char *name = merged->target; *name != '\0'; name += strlen(name) + 1) {
        if (!ARRAY_RESERVE(parts, capacity, container->part_count + 1)) {
            free(parts);
            return error_no_memory(error);
        }
        parts[container->part_count++] = name;
    }
    container->parts = parts;
    table->reader = reader_of_nature(merged->nature);
    bool indexed = table->reader->index(container, error);
    free(parts);
    return indexed;
}

static bool index_content(const struct unit *unit, struct table *table, struct container *container,
                          struct error *error)
{
    if (unit_depth(unit) > MAX_CONTAINER_DEPTH)
        return error_damage(error, NO_OFFSET, "containers are nested past the limit of %d",
                            MAX_CONTAINER_DEPTH);
    uint8_t storage[PROBE_SIZE];
    struct bytes head;
    if (!read_head(table->content, storage, &head, error))
        return false;
    table->reader = reader_for_content(head, table->content->size, ROLE_CONTAINER, table->reader);
    container->content = table->content;
    return table->reader->index(container, error);
}

/* Damage ends up in the table, as ERROR.txt and unsplit.bin. Returns the size of the state. */
static size_t read_container(const struct place *origin, const struct unit *unit,
                             struct table *table)
{
    struct error fault = {0};
    struct wrapping wrapping = {0};
    struct context context = context_of_member(origin, origin->view ? RANK_DOCUMENT : RANK_INDEX);
    struct container container = {
        .context = &context,
        .wrapping = &wrapping,
        .name = table->name,
        .catalog = &table->catalog,
    };
    table->reader = origin->view ? origin->view->folder : origin->reader;
    if (unit->kind != UNIT_MERGED)
        table->content = origin->view ? content_open_view(origin, &fault)
                                      : member_open(origin, &wrapping, &fault);
    if (table->content && table->reader->has_tiny_entries)
        table->content = stream_paged(origin->tree->cache, table->content, &fault);
    if (wrapping.fault.code != 0)
        catalog_add_fault(&table->catalog, &wrapping.fault);

    bool is_unwrapped = table->content != NULL;
    bool indexed = false;
    if (unit->kind == UNIT_MERGED)
        indexed = index_merged((const struct source *)unit, table, &container, &fault);
    else if (is_unwrapped)
        indexed = index_content(unit, table, &container, &fault);
    else if (error_is_damage(&fault) && !origin->view)
        table->content = member_open_stored(origin, &fault);
    table->state = container.state;

    catalog_end_reading(&table->catalog);
    if (error_is_damage(&fault)) {
        catalog_add_fault(&table->catalog, &fault);
        place_log(origin, &fault);
    }
    if (!indexed && !table->catalog.knows_unsplit && table->content)
        catalog_set_unsplit(&table->catalog, (struct range){0, table->content->size});
    add_own_files(table, is_unwrapped);
    return container.state_size;
}

/* Node numbers are row numbers, so a table that is made again must come out the same. */
static bool check_rows(struct unit *unit, const struct table *table, struct error *error)
{
    unsigned known = 0;
    unsigned count = (unsigned)table->catalog.row_count;
    return atomic_compare_exchange_strong(&unit->row_count, &known, count) || known == count ||
           error_stale(error);
}

static bool make_container_table(const struct place *origin, struct unit *unit,
                                 struct cache_item *item, struct error *error)
{
    char storage[NAME_SIZE];
    struct table *table = new_table(place_stem(origin, storage), error);
    if (!table)
        return false;
    struct catalog_draft draft;
    int outer = trouble_watch();
    catalog_begin(&table->catalog, &draft, table->name);
    size_t state_size = read_container(origin, unit, table);
    catalog_finish(&table->catalog, error);
    if (trouble_seen(outer, error) || !check_rows(unit, table, error)) {
        free_table(table);
        return false;
    }
    *item = item_of(table, state_size);
    return true;
}

static bool fill_container_table(void *argument, struct cache_item *item, struct error *error)
{
    const struct place *root = argument;
    struct place origin;
    bool made = place_open(root->tree, place_node(root), &origin, error) &&
                make_container_table(&origin, root->unit, item, error);
    place_close(&origin);
    return made;
}

struct cache_entry *table_get(struct corefs *tree, struct unit *unit, struct error *error)
{
    struct cache_key key = {node_of(unit->id, ROOT_ROW, FACET_MAIN), PART_TABLE};
    if (unit->kind != UNIT_FOLDER) {
        struct place root = {.tree = tree, .unit = unit, .facet = FACET_MAIN};
        return cache_get(tree->cache, key, fill_container_table, &root, error);
    }
    struct snapshot *snapshot = folder_snapshot(tree, (struct source *)unit, error);
    if (!snapshot)
        return NULL;
    key.part += snapshot->version;
    struct cache_entry *entry = cache_get(tree->cache, key, fill_folder_table, snapshot, error);
    snapshot_release(snapshot);
    return entry;
}

struct subject table_subject(const struct place *entry, struct context *context)
{
    const struct table *table = entry->table;
    return (struct subject){
        .context = context,
        .content = table->content,
        .name = table->name,
        .state = table->state,
        .item = table->catalog.rows[entry->row].item,
        .view = entry->view,
    };
}
