#include "tree/nodes/find_related.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/bounds.h"
#include "format/related.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/lookup.h"
#include "tree/source/folder.h"
#include "tree/source/permissions.h"
#include "tree/source/unreadable.h"
#include "tree/state.h"

struct file_search {
    const struct context *context;
    const struct source *requester;
    struct error *error;
    /* Looks in one folder, and returns whether the search is over. */
    bool (*look_in)(struct file_search *search, const struct open_node *folder);

    const char *path;
    bool takes_folders; /* and not only files */
    related_user *use;
    bool (*visit)(void *argument, const char *name);
    void *argument;
    void *result;
};

/* Call it before looking in the folder, so that no change in between is missed. */
static bool record_dependency(const struct file_search *search, const struct open_node *folder,
                              struct bytes name)
{
    return folder->range->kind != RANGE_FOLDER ||
           folder_add_dependant(source_of(folder->range), name, search->requester) ||
           error_no_memory(search->error);
}

/*
 * Hides a file that is unreadable, that some who may read the requester may not read, or that lies
 * behind a link out of the root.
 */
static bool may_use(const struct file_search *search, const struct open_node *found)
{
    const struct source *source = node_source(found);
    if (!source || source == search->requester)
        return true;
    if (source->is_outside && !search->requester->is_outside)
        return false;
    if (found->tree->options.shared && !permissions_imply(search->requester, source))
        return false;
    if (source->layer != 0)
        return true;
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    int directory = source_locate(source, &path);
    return faccessat(directory, buffer_string(&path), R_OK, 0) == 0 || errno != EACCES;
}

/* No lookup returns the root of base=, so may_use never checks it. */
static bool may_search(const struct file_search *search, const struct open_node *folder)
{
    const struct corefs *tree = folder->tree;
    return !tree->options.shared || !tree->base || folder->range != &tree->base->range ||
           permissions_imply(search->requester, tree->base);
}

/* For stages below STAGE_ENTRY, where sniffing or entering a file could wait on the caller. */
static bool find_without_sniffing(const struct file_search *search, const struct open_node *inside,
                                  struct bytes name, struct open_node *found)
{
    row_id row = rows_find(&inside->directory->catalog, inside->row, name, true);
    if (row == NO_ROW)
        return false;
    *found = node_of_row(inside, row);
    if (node_is_member(found)) {
        found->type = COREFS_FILE;
        if (search->context->stage == STAGE_WRAPPER)
            found->slot = SLOT_STORED;
        return true;
    }
    return found->range->kind != RANGE_MERGED && node_select(found, SLOT_MAIN);
}

static bool find(const struct file_search *search, const struct open_node *inside,
                 struct bytes name, struct open_node *found)
{
    enum stage stage = search->context->stage;
    if (stage < STAGE_ENTRY)
        return find_without_sniffing(search, inside, name, found);
    struct lookup lookup = {.name = name,
                            .ignore_case = true,
                            .skips_document_views = true,
                            .skips_entry_views = stage < STAGE_DOCUMENT};
    if (!lookup_child(inside, &lookup, found, search->error))
        return false;
    found->is_link = false;
    return node_select(found, found->slot) && !(found->view && found->view->folder);
}

static bool walk(struct file_search *search, const struct open_node *folder, const char *path,
                 unsigned depth);

/* Looks up `name` in `inside`, and then the path `rest` below it. */
static bool walk_child(struct file_search *search, const struct open_node *inside,
                       struct bytes name, const char *rest, unsigned depth)
{
    struct open_node found;
    if (!find(search, inside, name, &found) || !may_use(search, &found))
        return search->error->code != 0;
    if (*rest != '\0')
        return walk(search, &found, rest, depth + 1);
    if (!found.view && !node_is_member(&found) &&
        !(search->takes_folders && found.type == COREFS_FOLDER))
        return false;
    if (search->context->stage == STAGE_INDEX && node_source(&found) &&
        !unreadable_check(search->requester, node_source(&found), search->error))
        return true;
    search->result = search->use(&found, search->argument, search->error);
    return true;
}

/* Tries the twins of `name`, which differ only by case. To a game they are all one folder. */
static bool walk_twins(struct file_search *search, const struct open_node *inside,
                       struct bytes name, const char *rest, unsigned depth)
{
    const struct catalog *catalog = &inside->directory->catalog;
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

static bool walk(struct file_search *search, const struct open_node *folder, const char *path,
                 unsigned depth)
{
    path += strspn(path, "/");
    struct bytes name = bytes_of(path, strcspn(path, "/"));
    if (name.size == 0 || depth > MAX_PATH_DEPTH || folder->type != COREFS_FOLDER)
        return false;

    const char *rest = path + name.size;
    SCOPED(node_close) struct open_node inside = {0};
    bool is_over = record_dependency(search, folder, name) &&
                   node_enter(folder, &inside, search->error) && may_search(search, folder) &&
                   (walk_child(search, &inside, name, rest, depth) ||
                    (*rest != '\0' && walk_twins(search, &inside, name, rest, depth)));
    return is_over || search->error->code != 0;
}

static bool look_for_path(struct file_search *search, const struct open_node *folder)
{
    return walk(search, folder, search->path, 0);
}

static bool look_at_names(struct file_search *search, const struct open_node *folder)
{
    SCOPED(node_close) struct open_node inside = {0};
    if (!record_dependency(search, folder, bytes_of("", 0)) ||
        !node_enter(folder, &inside, search->error))
        return true;
    const struct catalog *catalog = &inside.directory->catalog;
    char storage[NAME_SIZE];
    size_t end = rows_first_child(catalog, inside.row + 1);
    for (size_t i = rows_first_child(catalog, inside.row); i < end; i++) {
        if (!search->visit(search->argument,
                           (const char *)row_name(catalog, catalog->order[i], storage).data))
            return true;
    }
    return false;
}

/* Looks in the folder `*id`, and sets `*id` to its parent. */
static bool look_in_node(struct file_search *search, corefs_node *id)
{
    struct open_node folder;
    int outer = transient_watch();
    bool is_over = !node_open(search->context->node->tree, *id, &folder, search->error);
    if (!is_over) {
        *id = node_parent(&folder);
        is_over = search->look_in(search, &folder);
    }
    node_close(&folder);
    if (search->error->code != EACCES)
        return transient_seen(outer, search->error) || is_over;
    transient_dismiss(outer); /* a folder that cannot be listed holds nothing */
    error_clear(search->error);
    return false;
}

static corefs_node id_of_root(const struct source *root)
{
    return node_id_make(root->range.id, ROOT_ROW, SLOT_MAIN);
}

static bool find_start(const struct context *context, corefs_node *id, struct error *error)
{
    const struct open_node *node = context->node;
    struct open_node file = {.tree = node->tree, .range = node->range, .slot = SLOT_MAIN};
    if (!context->is_for_container || node->range->kind != RANGE_NESTED) {
        *id = node_parent(context->is_for_container ? &file : node);
        return true;
    }
    SCOPED(node_close) struct open_node opened;
    if (!node_open(node->tree, node_id(&file), &opened, error))
        return false;
    *id = node_parent(&opened);
    return true;
}

/* Looks for `search->path`, but only in the case twins of its first component. */
static bool look_in_twins(struct file_search *search, const struct open_node *parent)
{
    struct bytes name = bytes_of(search->path, strcspn(search->path, "/"));
    SCOPED(node_close) struct open_node inside = {0};
    return !node_enter(parent, &inside, search->error) ||
           (inside.directory->catalog.has_case_twins && record_dependency(search, parent, name) &&
            walk_twins(search, &inside, name, search->path + name.size, 0));
}

/* Repeats the search in the case twins of folder `id` and of its ancestors in one container. */
static void run_in_twin_folders(struct file_search *search, corefs_node id)
{
    char storage[PATH_MAX];
    size_t size = strlen(search->path) + 1;
    if (size > sizeof storage)
        return;
    const char *wanted = search->path;
    char *path = memcpy(storage + sizeof storage - size, wanted, size);
    search->look_in = look_in_twins;

    for (bool is_over = false; !is_over;) {
        SCOPED(node_close) struct open_node folder;
        char stem[NAME_SIZE];
        is_over = !node_open(search->context->node->tree, id, &folder, search->error) ||
                  node_is_member(&folder) || node_parent(&folder) == id;
        const char *name = is_over ? "" : node_stem(&folder, stem);
        is_over |= strlen(name) >= (size_t)(path - storage);
        if (!is_over) {
            search->path = path -= strlen(name) + 1;
            *(char *)mempcpy(path, name, strlen(name)) = '/';
            id = node_parent(&folder);
        }
        is_over = is_over || look_in_node(search, &(corefs_node){id});
    }
    search->look_in = look_for_path;
    search->path = wanted;
}

static void run(struct file_search *search, enum find_scope scope)
{
    const struct corefs *tree = search->context->node->tree;
    search->requester = source_of(search->context->node->range);
    corefs_node id;
    if (!find_start(search->context, &id, search->error))
        return;
    if (scope == FIND_BESIDE || scope == FIND_BESIDE_OR_IN_BASE) {
        if (id == COREFS_ROOT && tree->beside)
            id = id_of_root(tree->beside);
        if (!look_in_node(search, &(corefs_node){id}) && search->path)
            run_in_twin_folders(search, id);
        return;
    }
    for (corefs_node last = 0; scope != FIND_IN_BASE && id != last;) {
        last = id;
        if (look_in_node(search, &id))
            return;
        if (last == COREFS_ROOT && tree->beside)
            id = id_of_root(tree->beside);
    }
    if (tree->base && scope != FIND_NEARBY &&
        (scope == FIND_IN_BASE || id != id_of_root(tree->base))) {
        id = id_of_root(tree->base);
        look_in_node(search, &id);
    }
}

/* A file within an archive has no folder of the source, and so none in base=. */
static void run_at_same_path_in_base(struct file_search *search)
{
    const struct open_node *node = search->context->node;
    if (!node->tree->base || node->range->kind != RANGE_FILE)
        return;
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    source_append_path(source_parent(search->requester), false, &path);
    buffer_printf(&path, "/%s", search->path);
    search->path = buffer_string(&path);
    look_in_node(search, &(corefs_node){id_of_root(node->tree->base)});
    search->path = NULL;
}

void *find_related(const struct context *context, enum find_scope scope, const char *path,
                   related_user *use, void *argument, struct error *error)
{
    struct file_search search = {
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

static bool look_in_container(struct file_search *search, const struct open_node *folder)
{
    struct open_node container = *folder;
    if (!folder->view && folder->reader && folder->reader->index)
        container.type = COREFS_FOLDER;
    return look_for_path(search, &container);
}

static void *note_id(const struct open_node *found, void *id, struct error *error)
{
    (void)error;
    *(related_node *)id = node_id(found);
    return id;
}

related_node related_find(const struct context *context, related_node folder, const char *path,
                          struct error *error)
{
    related_node found = 0;
    struct file_search search = {
        .context = context,
        .requester = source_of(context->node->range),
        .error = error,
        .look_in = look_in_container,
        .path = path,
        .takes_folders = true,
        .use = note_id,
        .argument = &found,
    };
    if (folder && error->code == 0)
        look_in_node(&search, &folder);
    return found;
}

bool context_list(struct context *context, enum find_scope scope,
                  bool (*visit)(void *argument, const char *name), void *argument,
                  struct error *error)
{
    struct file_search search = {
        .context = context,
        .error = error,
        .look_in = look_at_names,
        .visit = visit,
        .argument = argument,
    };
    run(&search, scope);
    return error->code == 0;
}

static void *list_found(const struct open_node *found, void *listing, struct error *error)
{
    (void)error;
    if (found->type == COREFS_FOLDER)
        look_at_names(listing, found);
    return NULL;
}

bool context_list_folder(struct context *context, enum find_scope scope, const char *path,
                         bool (*visit)(void *argument, const char *name), void *argument,
                         struct error *error)
{
    struct file_search listing = {
        .context = context,
        .requester = source_of(context->node->range),
        .error = error,
        .visit = visit,
        .argument = argument,
    };
    struct file_search search = {
        .context = context,
        .error = error,
        .look_in = look_for_path,
        .path = path,
        .takes_folders = true,
        .use = list_found,
        .argument = &listing,
    };
    run(&search, scope);
    return error->code == 0;
}
