#include "tree/nodes/open_node.h"

#include <errno.h>
#include <limits.h>

#include "stream/cache.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/nature.h"
#include "tree/state.h"

static bool load_table(struct place *place, struct error *error)
{
    place->table_pin = table_get(place->tree, place->unit, error);
    place->table = place->table_pin ? cache_item(place->table_pin)->value : NULL;
    return place->table != NULL;
}

static bool no_such_node(struct error *error)
{
    return error_trouble(error, ENOENT, "there is no such node");
}

bool place_open(struct corefs *tree, corefs_node node, struct place *place, struct error *error)
{
    *place = (struct place){
        .tree = tree,
        .unit = unit_find(&tree->units, node_unit(node)),
        .row = node_row(node),
        .is_link = (node & NODE_LINK) != 0,
    };
    if (!place->unit)
        return error_stale(error);
    if (place->row != ROOT_ROW) {
        /* A unit's row count is known before any node of a row is handed out. */
        if (place->row >= place->unit->row_count)
            return no_such_node(error);
        if (!load_table(place, error))
            return false;
    } else if (place->unit->kind == UNIT_NESTED || place->is_link) {
        return no_such_node(error);
    }
    return place_describe(place, error) &&
           (place_select(place, node_facet(node)) || no_such_node(error));
}

bool place_enter(const struct place *folder, struct place *inside, struct error *error)
{
    *inside = (struct place){.tree = folder->tree, .facet = FACET_MAIN, .type = COREFS_FOLDER};
    if (folder->type != COREFS_FOLDER)
        return error_trouble(error, ENOTDIR, "it is not a folder");
    if (folder->facet == FACET_MAIN && (place_source(folder) || !place_is_member(folder))) {
        inside->unit = unit_retain(folder->unit);
        inside->row = folder->row;
    } else {
        inside->unit = unit_nested(folder->unit, folder->row, folder->facet, error);
    }
    return inside->unit && load_table(inside, error);
}

void place_close(struct place *place)
{
    cache_release(place->table_pin);
    unit_release(place->unit);
    *place = (struct place){0};
}

struct place place_of_row(const struct place *inside, row_id row)
{
    const struct table *table = inside->table;
    struct place place = {.tree = inside->tree, .facet = FACET_MAIN};
    if (table->snapshot) {
        place.unit = &table->snapshot->entries[table->catalog.rows[row].item]->unit;
        place.facet = table->catalog.rows[row].flags & ROW_STORED ? FACET_STORED : FACET_MAIN;
    } else {
        place.unit = inside->unit;
        place.table = table;
        place.row = row;
    }
    return place;
}

struct source *place_source(const struct place *place)
{
    return place->row == ROOT_ROW && place->unit->kind != UNIT_NESTED ? (struct source *)place->unit
                                                                      : NULL;
}

bool place_is_member(const struct place *place)
{
    if (place->row == ROOT_ROW)
        return place->unit->kind == UNIT_FILE;
    return place->table->catalog.rows[place->row].flags & ROW_MEMBER;
}

bool place_describe(struct place *place, struct error *error)
{
    if (place_is_member(place) && !nature_find(place, &place->nature, error))
        return false;
    place->reader = reader_of_nature(place->nature);
    return true;
}

unsigned unit_depth(const struct unit *unit)
{
    unsigned depth = 1;
    for (; unit->kind == UNIT_NESTED; unit = unit->parent)
        depth += node_facet(unit->origin) == FACET_MAIN; /* a view's folder is part of its file */
    return depth;
}

static bool select_main(struct place *place)
{
    if (place_is_member(place)) {
        unsigned depth = place->row == ROOT_ROW ? 0 : unit_depth(place->unit);
        bool opens = place->reader && place->reader->index && depth < place->tree->options.depth;
        place->type = opens ? COREFS_FOLDER : COREFS_FILE;
        return true;
    }
    place->type = place->unit->kind == UNIT_LINK ? COREFS_LINK : COREFS_FOLDER;
    return place->row == ROOT_ROW || place->table->catalog.rows[place->row].flags & ROW_FOLDER;
}

static bool select_view(struct place *place, const struct view *views, unsigned number)
{
    for (; views && views->suffix && number > 0; number--)
        views++;
    if (!views || !views->suffix)
        return false;
    place->view = views;
    place->type = views->folder ? COREFS_FOLDER : COREFS_FILE;
    return true;
}

bool place_select(struct place *place, unsigned facet)
{
    place->facet = facet;
    place->view = NULL;
    place->type = COREFS_FILE;
    bool exists;
    if (facet >= FACET_ENTRY_VIEWS)
        exists = place->row != ROOT_ROW &&
                 select_view(place, row_views(&place->table->catalog, place->row),
                             facet - FACET_ENTRY_VIEWS);
    else if (facet >= FACET_DOCUMENT_VIEWS)
        exists =
            place->reader && select_view(place, place->reader->views, facet - FACET_DOCUMENT_VIEWS);
    else
        exists = facet == FACET_MAIN ? select_main(place) : place_is_member(place);
    if (place->is_link)
        place->type = COREFS_LINK;
    return exists;
}

/* The node of the folder that a row of a unit is. */
static corefs_node folder_node(const struct unit *unit, row_id row)
{
    if (row == ROOT_ROW && unit->parent && unit->kind == UNIT_NESTED)
        return node_of(unit->parent->id, ROOT_ROW, 0) | unit->origin;
    return node_of(unit->id, row, FACET_MAIN);
}

corefs_node place_node(const struct place *place)
{
    if (place->facet == FACET_MAIN && !place->is_link)
        return folder_node(place->unit, place->row);
    return node_of(place->unit->id, place->row, place->facet) | (place->is_link ? NODE_LINK : 0);
}

corefs_node place_parent(const struct place *place)
{
    if (place->is_link)
        return folder_node(place->unit, place->table->by_id_row);
    if (place->row != ROOT_ROW)
        return folder_node(place->unit, place->table->catalog.rows[place->row].parent);
    return folder_node(place->unit->parent ? place->unit->parent : place->unit, ROOT_ROW);
}

const char *place_stem(const struct place *place, char storage[NAME_SIZE])
{
    const struct source *source = place_source(place);
    if (!source)
        return (const char *)row_name(&place->table->catalog, place->row, storage).data;
    if (place->unit->kind != UNIT_FILE || source->size == 0 || place->facet == FACET_STORED)
        return source->name;
    *(char *)mempcpy(storage, source->name, name_length_unwrapped(source->name)) = '\0';
    return storage;
}

static void append_path(const struct place *place, struct buffer *path)
{
    struct place origin = {0};
    struct error ignored = {0};
    if (place->unit->kind != UNIT_NESTED)
        source_append_path(source_of(place->unit), false, path);
    else if (place_open(place->tree, folder_node(place->unit, ROOT_ROW), &origin, &ignored))
        append_path(&origin, path);
    place_close(&origin);
    if (place->row != ROOT_ROW) {
        buffer_append_byte(path, '/');
        rows_append_path(&place->table->catalog, place->row, path);
    }
    if (place->view)
        buffer_append_string(path, place->view->suffix);
}

void place_log(const struct place *place, const struct error *fault)
{
    if (fault->code == ESTALE || fault->code == ENOENT || fault->code == ENOTDIR || !place->unit)
        return;
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    append_path(place, &path);
    tree_log(place->tree, place->unit->id, buffer_string(&path), fault);
}
