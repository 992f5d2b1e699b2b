#include "tree/api/list.h"

#include <errno.h>

#include "tree/api/stat.h"
#include "tree/api/stats_file.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/lookup.h"
#include "tree/state.h"

/* A position is a child's number in its folder and a facet, packed like the end of a node. */
struct walk {
    const struct place *inside;
    corefs_visitor *visit;
    void *argument;
    uint64_t position;
    struct error *error;
    int result; /* the error of the first entry that had one */
};

static bool is_listed(const struct corefs *tree, unsigned listing)
{
    return tree->options.listed >> listing & 1;
}

/* Whether the name of a view leads to something else. */
static bool is_hidden(const struct walk *walk, struct bytes name, size_t stem_length)
{
    struct lookup lookup = {.name = name, .shortest_stem = stem_length + 1};
    struct place other;
    return name.size > stem_length &&
           walk->inside->table->catalog.rows[walk->inside->row].flags & ROW_HAS_DOTS &&
           lookup_child(walk->inside, &lookup, &other, walk->error);
}

/* A file that has just changed is listed as far as it can be; the change will be announced. */
static bool is_in_trouble(struct error *error)
{
    if (error->code == ESTALE)
        error_clear(error);
    return error->code != 0;
}

/* Hands the walk's error, if there is one, on to the entry. */
static bool visit_place(struct walk *walk, const struct place *place, const char *name,
                        uint64_t next)
{
    struct visited_entry visited = {
        .entry = {name, place_node(place), place->type, status_view(place), next},
        .place = place,
    };
    if (walk->error->code != 0) {
        visited.entry.error = status_result(place, walk->error);
        walk->result = walk->result != 0 ? walk->result : visited.entry.error;
        error_clear(walk->error);
    }
    return walk->visit(walk->argument, &visited.entry);
}

static bool visit_facet(struct walk *walk, const struct place *place, struct bytes stem,
                        uint64_t next)
{
    const char *suffix = place->view ? place->view->suffix : "";
    size_t length = stem.size + strlen(suffix);
    if (!is_listed(place->tree, status_listing(place)) || length >= NAME_SIZE)
        return true;
    char name[NAME_SIZE];
    memcpy(mempcpy(name, stem.data, stem.size), suffix, length - stem.size + 1);
    bool exists = false;
    bool is_there = !is_hidden(walk, bytes_of(name, length), stem.size) && walk->error->code == 0 &&
                    content_exists(place, &exists, walk->error) && exists;
    return !(is_there || is_in_trouble(walk->error)) || visit_place(walk, place, name, next);
}

/* A member that could not be sniffed is one bare name. A listing cannot go on from within it. */
static bool visit_unknown(struct walk *walk, const struct place *place, const char *name,
                          uint64_t number)
{
    return walk->position <= (number << FACET_BITS | FACET_MAIN) &&
           visit_place(walk, place, name, (number + 1) << FACET_BITS);
}

static bool visit_row(struct walk *walk, row_id row, uint64_t number)
{
    static const unsigned runs[] = {FACET_MAIN, FACET_DOCUMENT_VIEWS, FACET_ENTRY_VIEWS,
                                    FACET_COUNT};
    const struct catalog *catalog = &walk->inside->table->catalog;
    struct place place = place_of_row(walk->inside, row);
    if (!is_listed(place.tree, catalog->rows[row].listing))
        return true;
    char storage[NAME_SIZE];
    struct bytes stem = row_name(catalog, row, storage);
    if (!place_describe(&place, walk->error) && is_in_trouble(walk->error))
        return visit_unknown(walk, &place, (const char *)stem.data, number);
    for (const unsigned *run = runs; *run < FACET_COUNT; run++) {
        for (unsigned facet = run[0]; facet < run[1] && place_select(&place, facet); facet++) {
            uint64_t position = number << FACET_BITS | facet;
            if (position >= walk->position && !visit_facet(walk, &place, stem, position + 1))
                return false;
        }
    }
    return true;
}

static void visit_rows(struct walk *walk)
{
    const struct table *table = walk->inside->table;
    size_t first = rows_first_child(&table->catalog, walk->inside->row);
    size_t end = rows_first_child(&table->catalog, walk->inside->row + 1);
    const row_id *rows = table->snapshot ? table->slots : table->catalog.order + first;
    size_t count = table->snapshot ? table->snapshot->slot_count : end - first;
    for (uint64_t number = walk->position >> FACET_BITS; number < count; number++) {
        if (rows[number] != ROOT_ROW && !visit_row(walk, rows[number], number))
            return;
    }
}

int corefs_list(struct corefs *tree, corefs_node folder, uint64_t position, corefs_visitor *visit,
                void *argument)
{
    if (node_unit(folder) == CONTROL_UNIT)
        return folder == CONTROL_FOLDER ? 0 : -ENOTDIR;
    struct error error = {0};
    struct place place;
    struct place inside = {0};
    struct walk walk = {&inside, visit, argument, position, &error};
    bool is_open = place_open(tree, folder, &place, &error);
    if (is_open && place_enter(&place, &inside, &error))
        visit_rows(&walk);
    int result = is_open ? status_result(&place, &error) : -error_errno(&error);
    place_close(&inside);
    place_close(&place);
    return result != 0 ? result : walk.result;
}

int corefs_entry_stat(const struct corefs_entry *entry, struct corefs_stat *stat)
{
    if (entry->error != 0)
        return entry->error;
    struct error error = {0};
    status_describe(entry_place(entry), stat, &error);
    return status_result(entry_place(entry), &error);
}
