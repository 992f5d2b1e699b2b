#include "tree/nodes/find_related.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/bounds.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/lookup.h"
#include "tree/source/folder.h"
#include "tree/source/permissions.h"
#include "tree/state.h"

struct search {
    const struct context *context;
    const struct source *asker;
    struct error *error;
    /* Looks in one folder, and returns whether the search is over. */
    bool (*look_in)(struct search *search, const struct place *folder);

    const char *path;
    related_user *use;
    bool (*visit)(void *argument, const char *name);
    void *argument;
    void *result;
};

/* Comes before the look into the folder, so that no change can fall between the two. */
static bool record(const struct search *search, const struct place *folder, struct bytes name)
{
    return folder->unit->kind != UNIT_FOLDER ||
           folder_add_dependant(source_of(folder->unit), name, search->asker) ||
           error_no_memory(search->error);
}

/* What the asker's readers could not read themselves, or a link leads out to, is not there. */
static bool may_use(const struct search *search, const struct place *found)
{
    const struct source *source = place_source(found);
    if (!source || source == search->asker)
        return true;
    if (source->is_outside && !search->asker->is_outside)
        return false;
    if (found->tree->options.shared && !access_is_implied(search->asker, source))
        return false;
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    int directory = source_locate(source, &path);
    return faccessat(directory, buffer_string(&path), R_OK, 0) == 0 || errno != EACCES;
}

/* No lookup leads to base=, so may_use never judges that folder itself. */
static bool may_search(const struct search *search, const struct place *folder)
{
    const struct corefs *tree = folder->tree;
    return !tree->options.shared || !tree->base || folder->unit != &tree->base->unit ||
           access_is_implied(search->asker, tree->base);
}

/* Below RANK_ENTRY nothing is sniffed or entered, since that may be the very work in hand. */
static bool find_undescribed(const struct search *search, const struct place *inside,
                             struct bytes name, struct place *found)
{
    row_id row = rows_find(&inside->table->catalog, inside->row, name, true);
    if (row == NO_ROW)
        return false;
    *found = place_of_row(inside, row);
    if (place_is_member(found)) {
        found->type = COREFS_FILE;
        if (search->context->rank == RANK_WRAPPER)
            found->facet = FACET_STORED;
        return true;
    }
    return found->unit->kind != UNIT_MERGED && place_select(found, FACET_MAIN);
}

static bool find(const struct search *search, const struct place *inside, struct bytes name,
                 struct place *found)
{
    enum rank rank = search->context->rank;
    if (rank < RANK_ENTRY)
        return find_undescribed(search, inside, name, found);
    struct lookup lookup = {.name = name,
                            .is_blind = true,
                            .skips_document_views = true,
                            .skips_entry_views = rank < RANK_DOCUMENT};
    if (!lookup_child(inside, &lookup, found, search->error))
        return false;
    found->is_link = false;
    return place_select(found, found->facet) && !(found->view && found->view->folder);
}

static bool walk(struct search *search, const struct place *folder, const char *path,
                 unsigned depth);

/* Goes to the child `name` of a folder that has been entered, and on along `rest`. */
static bool walk_child(struct search *search, const struct place *inside, struct bytes name,
                       const char *rest, unsigned depth)
{
    struct place found;
    if (!find(search, inside, name, &found) || !may_use(search, &found))
        return search->error->code != 0;
    if (*rest != '\0')
        return walk(search, &found, rest, depth + 1);
    if (!found.view && !place_is_member(&found))
        return false;
    search->result = search->use(&found, search->argument, search->error);
    return true;
}

/* To a game that ignores case, `lumps` and `Lumps` are one folder. */
static bool walk_twins(struct search *search, const struct place *inside, struct bytes name,
                       const char *rest, unsigned depth)
{
    const struct catalog *catalog = &inside->table->catalog;
    row_id tried = rows_find(catalog, inside->row, name, true);
    size_t position = 0;
    for (row_id twin; (twin = rows_next_twin(catalog, inside->row, name, &position)) != NO_ROW;) {
        char storage[NAME_SIZE];
        if (twin != tried &&
            walk_child(search, inside, row_name(catalog, twin, storage), rest, depth))
            return true;
    }
    return false;
}

static bool walk(struct search *search, const struct place *folder, const char *path,
                 unsigned depth)
{
    path += strspn(path, "/");
    struct bytes name = bytes_of(path, strcspn(path, "/"));
    if (name.size == 0 || depth > MAX_PATH_DEPTH || folder->type != COREFS_FOLDER)
        return false;

    const char *rest = path + name.size;
    struct place inside = {0};
    bool is_over = record(search, folder, name) && place_enter(folder, &inside, search->error) &&
                   may_search(search, folder) &&
                   (walk_child(search, &inside, name, rest, depth) ||
                    (*rest != '\0' && walk_twins(search, &inside, name, rest, depth)));
    place_close(&inside);
    return is_over || search->error->code != 0;
}

static bool look_for_path(struct search *search, const struct place *folder)
{
    return walk(search, folder, search->path, 0);
}

static bool look_at_names(struct search *search, const struct place *folder)
{
    struct place inside = {0};
    bool is_over =
        !record(search, folder, bytes_of("", 0)) || !place_enter(folder, &inside, search->error);
    if (!is_over) {
        const struct catalog *catalog = &inside.table->catalog;
        char storage[NAME_SIZE];
        size_t end = rows_first_child(catalog, inside.row + 1);
        for (size_t i = rows_first_child(catalog, inside.row); !is_over && i < end; i++)
            is_over = !search->visit(
                search->argument, (const char *)row_name(catalog, catalog->order[i], storage).data);
    }
    place_close(&inside);
    return is_over;
}

/* Looks in the folder `*node`, and leaves its parent there. */
static bool look_in_node(struct search *search, corefs_node *node)
{
    struct place folder;
    int outer = trouble_watch();
    bool is_over = !place_open(search->context->place->tree, *node, &folder, search->error);
    if (!is_over) {
        *node = place_parent(&folder);
        is_over = search->look_in(search, &folder);
    }
    place_close(&folder);
    if (search->error->code != EACCES)
        return trouble_seen(outer, search->error) || is_over;
    trouble_dismiss(outer); /* a folder that cannot be listed holds nothing */
    error_clear(search->error);
    return false;
}

static corefs_node node_of_root(const struct source *root)
{
    return node_of(root->unit.id, ROOT_ROW, FACET_MAIN);
}

static bool find_start(const struct context *context, corefs_node *node, struct error *error)
{
    const struct place *place = context->place;
    struct place file = {.tree = place->tree, .unit = place->unit, .facet = FACET_MAIN};
    if (!context->is_for_container || place->unit->kind != UNIT_NESTED) {
        *node = place_parent(context->is_for_container ? &file : place);
        return true;
    }
    bool is_open = place_open(place->tree, place_node(&file), &file, error);
    if (is_open)
        *node = place_parent(&file);
    place_close(&file);
    return is_open;
}

/* `search->path` starts with a folder's name, and is sought only in the twins of that folder. */
static bool look_in_twins(struct search *search, const struct place *parent)
{
    struct bytes name = bytes_of(search->path, strcspn(search->path, "/"));
    struct place inside = {0};
    bool is_over = !place_enter(parent, &inside, search->error) ||
                   (inside.table->catalog.has_case_twins && record(search, parent, name) &&
                    walk_twins(search, &inside, name, search->path + name.size, 0));
    place_close(&inside);
    return is_over;
}

/* Looks at the same path in the twins of the folder `node` and of each above it, in one container.
 */
static void run_in_twin_folders(struct search *search, corefs_node node)
{
    char storage[PATH_MAX];
    size_t size = strlen(search->path) + 1;
    if (size > sizeof storage)
        return;
    const char *wanted = search->path;
    char *path = memcpy(storage + sizeof storage - size, wanted, size);
    search->look_in = look_in_twins;

    for (bool is_over = false; !is_over;) {
        struct place folder;
        char stem[NAME_SIZE];
        is_over = !place_open(search->context->place->tree, node, &folder, search->error) ||
                  place_is_member(&folder) || place_parent(&folder) == node;
        const char *name = is_over ? "" : place_stem(&folder, stem);
        is_over |= strlen(name) >= (size_t)(path - storage);
        if (!is_over) {
            search->path = path -= strlen(name) + 1;
            *(char *)mempcpy(path, name, strlen(name)) = '/';
            node = place_parent(&folder);
        }
        place_close(&folder);
        is_over = is_over || look_in_node(search, &(corefs_node){node});
    }
    search->look_in = look_for_path;
    search->path = wanted;
}

static void run(struct search *search, enum find_scope scope)
{
    const struct corefs *tree = search->context->place->tree;
    search->asker = source_of(search->context->place->unit);
    corefs_node node;
    if (!find_start(search->context, &node, search->error))
        return;
    if (scope != FIND_FROM_ROOT && node == COREFS_ROOT && tree->beside)
        node = node_of_root(tree->beside);
    if (scope == FIND_BESIDE || scope == FIND_BESIDE_OR_IN_BASE) {
        if (!look_in_node(search, &(corefs_node){node}) && search->path)
            run_in_twin_folders(search, node);
        return;
    }
    for (corefs_node last = 0; scope == FIND_FROM_ROOT && node != last;) {
        last = node;
        if (look_in_node(search, &node))
            return;
    }
    if (tree->base && (scope == FIND_IN_BASE || node != node_of_root(tree->base))) {
        node = node_of_root(tree->base);
        look_in_node(search, &node);
    }
}

/* A file within an archive has no folder of the source, and so none in base=. */
static void run_at_same_path_in_base(struct search *search)
{
    const struct place *place = search->context->place;
    if (!place->tree->base || place->unit->kind != UNIT_FILE)
        return;
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    source_append_path(source_parent(search->asker), false, &path);
    buffer_printf(&path, "/%s", search->path);
    search->path = buffer_string(&path);
    look_in_node(search, &(corefs_node){node_of_root(place->tree->base)});
    search->path = NULL;
}

void *related_use(const struct context *context, enum find_scope scope, const char *path,
                  related_user *use, void *argument, struct error *error)
{
    struct search search = {
        .context = context,
        .error = error,
        .look_in = look_for_path,
        .path = path,
        .use = use,
        .argument = argument,
    };
    run(&search, scope);
    if (scope == FIND_BESIDE_OR_IN_BASE && !search.result && error->code == 0)
        run_at_same_path_in_base(&search);
    return search.result;
}

bool context_list(struct context *context, enum find_scope scope,
                  bool (*visit)(void *argument, const char *name), void *argument,
                  struct error *error)
{
    struct search search = {
        .context = context,
        .error = error,
        .look_in = look_at_names,
        .visit = visit,
        .argument = argument,
    };
    run(&search, scope);
    return error->code == 0;
}
