/* A core file as a folder. */

#include "base/memory.h"
#include "decima/fields/text.h"
#include "decima/versions/detect.h"
#include "decima/versions/games.h"
#include "decima/views/object.h"
#include "decima/views/titles.h"
#include "decima/views/views.h"
#include "format/formats.h"
#include "stream/cache.h"

static bool resembles(struct bytes head, uint64_t size)
{
    return core_has_signature(head, size) || core_starts_with_frame(head, size);
}

static size_t name_by_key(const void *core, uint32_t number, char *name)
{
    return core_key_text(name, &((const struct core *)core)->objects[number]).size;
}

static const struct view *object_views(const struct core *core, const struct object *object)
{
    static const struct view unlocated[] = {JSON_VIEW, {0}};
    static const struct view plain[] = {PAYLOAD_VIEW, JSON_VIEW, {0}};
    static const struct view streamed[] = {PAYLOAD_VIEW, JSON_VIEW, STREAM_VIEW, {0}};
    if (!object_is_located(object))
        return unlocated;
    const struct view *with_media = media_views_of(core, object);
    if (with_media)
        return with_media;
    return streams_may_hold(core, object) ? streamed : plain;
}

/* Objects come last, and in file order, so that an object's row follows from its number. */
static void add_objects(struct container *container, struct core *core, const row_id *group_rows)
{
    bool wants_titles = context_settings(container->context).titles;
    SCOPED(titles_close) struct titles titles;
    titles_open(&titles, core, context_cache(container->context), container->name);
    catalog_set_namer(container->catalog, name_by_key, core, TITLE_FITS_ALL_PUNCTUATION_ESCAPED);
    for (uint32_t i = 0; i < core->object_count; i++) {
        const struct object *object = &core->objects[i];
        struct entry entry = {
            .parent = group_rows[object->group], .views = object_views(core, object), .item = i};
        if (wants_titles)
            entry.title = titles_find(&titles, object);
        row_id row = catalog_add_views(container->catalog, &entry);
        if (i == 0)
            core->first_row = row;
        if (row == NO_ROW) {
            core->first_row = NO_ROW;
            break;
        }
    }
}

static bool add_groups(struct container *container, struct core *core, struct error *error)
{
    static const struct view views[] = {{".json", LIST_JSON, .json = group_write}, {0}};
    SCOPED_FREE row_id *rows = memory_zeroed(core->group_count, sizeof *rows);
    if (!rows)
        return error_no_memory(error);
    row_id groups = catalog_add_folder(
        container->catalog, &(struct entry){.name = bytes_of_string("groups")}, LIST_ALWAYS);
    for (uint32_t i = 0; i < core->group_count; i++) {
        if (core->groups[i].count > 0)
            rows[i] = catalog_add_folder(container->catalog,
                                         &(struct entry){groups, core->groups[i].name, views, i},
                                         LIST_ALWAYS);
    }
    add_objects(container, core, rows);
    return true;
}

static bool index_core(struct container *container, struct error *error)
{
    static const struct view info[] = {{".json", LIST_JSON, .json = info_write}, {0}};
    struct core *core = container->state = core_read(container->context, container->content, error);
    if (!core)
        return false;
    container->state_size = core_footprint(core);
    core->cache_owner = cache_new_owner(context_cache(container->context));
    core->codec = container->wrapping->codec;
    core->chunk_size = container->wrapping->chunk_size;
    catalog_set_unsplit(container->catalog, core->unsplit);
    if (core->format[0] != '\0')
        catalog_add_views(container->catalog,
                          &(struct entry){.name = bytes_of_string("info"), .views = info});
    if (core->generation != GENERATION_UNKNOWN && core->grouped) {
        strings_add_views(core, container->catalog);
        dialogue_add_views(core, container->catalog);
        subtitles_add_views(core, container->catalog);
        add_groups(container, core, error);
    }
    return error->code == 0;
}

static row_id find_id(const void *state, const char *name, size_t *id_length)
{
    const struct core *core = state;
    const struct object *object =
        core->object_count > 0 ? core_find_key(core, name, id_length) : NULL;
    return object && core->first_row != NO_ROW ? core->first_row + (row_id)(object - core->objects)
                                               : NO_ROW;
}

static void free_state(void *core)
{
    core_free(core);
}

const struct reader decima_core_reader = {
    .name = "Decima core",
    .guess_games = games_of_core_file,
    .extensions = EXTENSIONS(".core"),
    .probe = core_has_signature,
    .resembles = resembles,
    .index = index_core,
    .free_state = free_state,
    .has_tiny_entries = true,
    .find_id = find_id,
    .text = {game_text_list_core, text_language_names},
};
