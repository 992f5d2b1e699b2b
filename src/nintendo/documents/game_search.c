#include "nintendo/documents/game_search.h"

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/reader.h"
#include "text/text.h"

static const char *const global_packs[GLOBAL_PACK_COUNT] = {"Pack/ResidentCommon.pack",
                                                            "Pack/Bootup.Nin_NX_NVN.pack"};

static bool is_pack(const struct context *context, related_node node, struct error *error)
{
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    related_append_path(context, node, &path, error);
    return text_ends_with_nocase(buffer_string(&path), ".pack");
}

struct game_location game_search_locate(const struct game_search *search, related_node file,
                                        struct error *error)
{
    const struct context *context = search->context;
    struct game_location location = {0};
    for (related_node folder = file; (folder = related_parent(context, folder, error));) {
        if (!location.pack && is_pack(context, folder, error))
            location.pack = folder;
        location.is_in_base = folder == related_base(context);
    }
    return location;
}

static void add_root(struct game_search *search, related_node folder, struct error *error)
{
    if (ARRAY_RESERVE(search->roots, search->capacity, search->root_count + 1))
        search->roots[search->root_count++] = folder;
    else
        error_no_memory(error);
}

struct romfs_search {
    const struct context *context;
    related_node found;
    struct error *error;
};

/* Returns whether to go on. */
static bool look_for_romfs(void *argument, const char *folder)
{
    struct romfs_search *search = argument;
    char path[2 * NAME_SIZE];
    snprintf(path, sizeof path, "%s/romfs", folder);
    search->found =
        related_find(search->context, related_base(search->context), path, search->error);
    return !search->found && search->error->code == 0;
}

/* base= is the romfs, or holds it, or holds a title's folder that does. */
static related_node find_base_romfs(struct context *context, struct error *error)
{
    related_node base = related_base(context);
    struct romfs_search search = {.context = context, .error = error};
    if (!related_find(context, base, "Pack", error) && look_for_romfs(&search, ""))
        context_list(context, FIND_IN_BASE, look_for_romfs, &search, error);
    return search.found ? search.found : base;
}

static void find_roots(struct game_search *search, struct error *error)
{
    struct context *context = search->context;
    related_node self = related_self(context);
    related_node pack = game_search_locate(search, self, error).pack;
    for (related_node folder = pack ? pack : self;
         (folder = related_parent(context, folder, error));)
        add_root(search, folder, error);
    if (related_base(context))
        add_root(search, find_base_romfs(context, error), error);
    search->knows_roots = true;
}

/* `other_path`, unless it is NULL, is tried in each root too. */
static related_node find_in_roots(struct game_search *search, const char *path,
                                  const char *other_path, struct error *error)
{
    if (!search->knows_roots)
        find_roots(search, error);
    related_node found = 0;
    for (size_t i = 0; !found && i < search->root_count && error->code == 0; i++) {
        found = related_find(search->context, search->roots[i], path, error);
        if (!found && other_path)
            found = related_find(search->context, search->roots[i], other_path, error);
    }
    return found;
}

/* Ask for them in order. The bare name is for a source that is Pack itself, or the one pack. */
static related_node global_pack(struct game_search *search, size_t number, struct error *error)
{
    if (number == search->global_packs_sought) {
        const char *path = global_packs[search->global_packs_sought++];
        search->global_packs[number] = find_in_roots(search, path, basename(path), error);
    }
    return search->global_packs[number];
}

static void report_missing(const struct game_search *search, related_node own_pack,
                           const char *path, struct error *error)
{
    const struct context *context = search->context;
    for (size_t i = 0; i <= GLOBAL_PACK_COUNT; i++) {
        related_node pack = i == 0 ? own_pack : search->global_packs[i - 1];
        if (related_find(context, pack, "ERROR.txt", error))
            format_error(error, NO_OFFSET, "missing: %s is damaged, and may have held %s",
                         i == 0 ? "the pack that refers" : global_packs[i - 1], path);
    }
    if (error->code != 0)
        return;
    format_error(error, NO_OFFSET, "missing: there is no %s", path);
    if (!search->global_packs[0] && !related_base(context))
        error_remedy(error, "name the game's romfs with -o base=DIR");
}

related_node game_search_find(struct game_search *search, related_node pack, const char *path,
                              struct error *error)
{
    related_node found = related_find(search->context, pack, path, error);
    for (size_t i = 0; !found && i < GLOBAL_PACK_COUNT; i++)
        found = related_find(search->context, global_pack(search, i, error), path, error);
    if (!found)
        found = find_in_roots(search, path, NULL, error);
    if (!found)
        report_missing(search, pack, path, error);
    return error->code == 0 ? found : 0;
}

void game_search_free(struct game_search *search)
{
    free(search->roots);
}
