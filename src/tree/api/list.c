#include "tree/api/list.h"

#include <errno.h>
#include <stdio.h>

#include "tree/api/stat.h"
#include "tree/api/stats_file.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/lookup.h"
#include "tree/nodes/titles.h"
#include "tree/state.h"

/* A position is a list index and a view slot, packed like the low bits of a node id. */
struct folder_lister {
    const struct open_node *inside;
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

/* Whether a sibling with a longer stem takes the name of this view. */
static bool is_hidden(const struct folder_lister *lister, struct bytes name, size_t stem_length)
{
    struct lookup lookup = {.name = name, .min_stem_length = stem_length + 1};
    struct open_node other;
    return name.size > stem_length &&
           lister->inside->directory->catalog.rows[lister->inside->row].flags & ROW_HAS_DOTS &&
           lookup_child(lister->inside, &lookup, &other, lister->error);
}

/* Ignores ESTALE: a changed file is listed as far as possible, and the watcher will report it. */
static bool has_failed(struct error *error)
{
    if (error->code == ESTALE)
        error_clear(error);
    return error->code != 0;
}

/* Calls the visitor. A pending error is moved into the entry. */
static bool visit_node(struct folder_lister *lister, const struct open_node *node, const char *name,
                       uint64_t next)
{
    char titled[NAME_SIZE];
    bool is_titled = node_is_member(node) && title_add(lister->inside, name, titled);
    struct visited_entry visited = {
        .entry = {is_titled ? titled : name, node_id(node), node->type, stat_view(node), next},
        .node = node,
        .is_titled = is_titled,
    };
    if (lister->error->code != 0) {
        visited.entry.error = node_result(node, lister->error);
        lister->result = lister->result != 0 ? lister->result : visited.entry.error;
        error_clear(lister->error);
    }
    return lister->visit(lister->argument, &visited.entry);
}

static bool visit_slot(struct folder_lister *lister, const struct open_node *node,
                       struct bytes stem, uint64_t next)
{
    const char *suffix = node->view ? node->view->suffix : "";
    size_t length = stem.size + strlen(suffix);
    if (!is_listed(node->tree, stat_listing(node)) || length >= NAME_SIZE)
        return true;
    char name[NAME_SIZE];
    memcpy(mempcpy(name, stem.data, stem.size), suffix, length - stem.size + 1);
    bool is_there = !is_hidden(lister, bytes_of(name, length), stem.size) &&
                    lister->error->code == 0 && content_exists(node, lister->error);
    return !(is_there || has_failed(lister->error)) || visit_node(lister, node, name, next);
}

/* A member whose format could not be found is listed once, without views. */
static bool visit_unidentified(struct folder_lister *lister, const struct open_node *node,
                               const char *name, uint64_t number)
{
    return lister->position <= (number << SLOT_BITS | SLOT_MAIN) &&
           visit_node(lister, node, name, (number + 1) << SLOT_BITS);
}

static bool visit_row(struct folder_lister *lister, row_id row, uint64_t number)
{
    static const unsigned runs[] = {SLOT_MAIN, SLOT_DOCUMENT_VIEWS, SLOT_ENTRY_VIEWS, SLOT_COUNT};
    const struct catalog *catalog = &lister->inside->directory->catalog;
    struct open_node node = node_of_row(lister->inside, row);
    if (!is_listed(node.tree, catalog->rows[row].listing))
        return true;
    char storage[NAME_SIZE];
    struct bytes stem = row_name(catalog, row, storage);
    if (!node_identify(&node, lister->error) && has_failed(lister->error))
        return visit_unidentified(lister, &node, (const char *)stem.data, number);
    for (const unsigned *run = runs; *run < SLOT_COUNT; run++) {
        for (unsigned slot = run[0]; slot < run[1] && node_select(&node, slot); slot++) {
            uint64_t position = number << SLOT_BITS | slot;
            if (position >= lister->position && !visit_slot(lister, &node, stem, position + 1))
                return false;
        }
    }
    return true;
}

static size_t count_rows(const struct open_node *inside)
{
    const struct directory *directory = inside->directory;
    if (directory->snapshot)
        return directory->snapshot->list_size;
    return rows_first_child(&directory->catalog, inside->row + 1) -
           rows_first_child(&directory->catalog, inside->row);
}

static void visit_rows(struct folder_lister *lister)
{
    const struct directory *directory = lister->inside->directory;
    const row_id *rows =
        directory->snapshot
            ? directory->listed_rows
            : directory->catalog.order + rows_first_child(&directory->catalog, lister->inside->row);
    size_t count = count_rows(lister->inside);
    for (uint64_t number = lister->position >> SLOT_BITS; number < count; number++) {
        if (rows[number] != ROOT_ROW && !visit_row(lister, rows[number], number))
            return;
    }
}

int corefs_list(struct corefs *tree, corefs_node folder, uint64_t position, corefs_visitor *visit,
                void *argument)
{
    if (node_id_range(folder) == STATS_RANGE)
        return folder == STATS_FOLDER ? 0 : -ENOTDIR;
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    SCOPED(node_close) struct open_node inside = {0};
    struct folder_lister lister = {&inside, visit, argument, position, &error};
    if (node_open(tree, folder, &node, &error) && node_enter(&node, &inside, &error))
        visit_rows(&lister);
    int result = node_result(&node, &error);
    return result != 0 ? result : lister.result;
}

int list_one_row(struct corefs *tree, corefs_node id, corefs_visitor *visit, void *argument)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    SCOPED(node_close) struct open_node parent = {0};
    SCOPED(node_close) struct open_node inside = {0};
    struct folder_lister lister = {&inside, visit, argument, 0, &error};
    if (node_open(tree, id, &node, &error) &&
        node_open(tree, node_parent(&node), &parent, &error) &&
        node_enter(&parent, &inside, &error)) {
        const struct source *source = node_source(&node);
        if (source && !snapshot_contains(inside.directory->snapshot, source))
            return -ESTALE;
        visit_row(&lister, source ? inside.directory->listed_rows[source->list_index] : node.row,
                  0);
    }
    int result = node_result(&node, &error);
    return result != 0 ? result : lister.result;
}

int list_file(struct corefs *tree, corefs_node id, corefs_visitor *visit, void *argument)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    if (!node_open(tree, id, &node, &error))
        return node_result(&node, &error);
    if (node.slot == SLOT_MAIN && stat_listing(&node) == LIST_RAW)
        return list_one_row(tree, id, visit, argument);
    char stem[NAME_SIZE];
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", node_stem(&node, stem), node.view ? node.view->suffix : "");
    struct visited_entry visited = {{name, id, node.type, stat_view(&node), LONE_FILE_POSITION},
                                    &node};
    visit(argument, &visited.entry);
    return 0;
}

int list_end(struct corefs *tree, corefs_node folder, uint64_t *end)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    SCOPED(node_close) struct open_node inside = {0};
    if (!node_open(tree, folder, &node, &error) || !node_enter(&node, &inside, &error))
        return -error_errno(&error);
    *end = count_rows(&inside) * POSITIONS_PER_ROW;
    return 0;
}

int corefs_entry_stat(const struct corefs_entry *entry, struct corefs_stat *stat)
{
    if (entry->error != 0)
        return entry->error;
    struct error error = {0};
    stat_fill(entry_node(entry), stat, &error);
    if (((const struct visited_entry *)entry)->is_titled)
        stat->flags |= COREFS_VOLATILE;
    return node_result(entry_node(entry), &error);
}
