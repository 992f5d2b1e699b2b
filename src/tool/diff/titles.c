#include "tool/diff/titles.h"

#include <cjson/cJSON.h>
#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/data_json.h"
#include "text/json.h"
#include "tool/output.h"
#include "tool/tree_files.h"

/* A title is an aid, so a failure here is left for the comparison to report. */
static cJSON *parse_group(const struct folder_listing *group)
{
    char name[NAME_MAX + sizeof ".json"];
    struct corefs_stat view;
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    snprintf(name, sizeof name, "%s.json", group->folder->name);
    if (!group->parent ||
        corefs_lookup(group->tree, group->parent->folder->node, name, &view) != 0 ||
        file_load(group->tree, view.node, &text) != 0)
        return NULL;
    return cJSON_ParseWithLength((const char *)text.data, text.size);
}

static void read_titles(struct folder_listing *group)
{
    cJSON *root = parse_group(group);
    const cJSON *objects = cJSON_GetObjectItemCaseSensitive(root, "objects");
    group->titles =
        allocated(memory_zeroed((size_t)cJSON_GetArraySize(objects), sizeof *group->titles));
    for (const cJSON *object = objects ? objects->child : NULL; object; object = object->next) {
        uint32_t number = string_set_add(&group->keys, data_json_text(object, "key"));
        need_memory(number != STRING_SET_NONE);
        group->titles[number] =
            arena_copy_bytes(&group->title_texts, data_json_text(object, "title"));
    }
    cJSON_Delete(root);
    group->has_read_titles = true;
}

struct bytes title_in_group(struct folder_listing *group, const struct kept_entry *object)
{
    if (!group->has_read_titles)
        read_titles(group);
    uint32_t number = string_set_find(&group->keys, entry_object_key(object));
    return number != STRING_SET_NONE ? group->titles[number] : bytes_of("", 0);
}

/* Whether the title is the core's stem only for want of another. */
static bool is_default(const struct title *title, struct bytes text)
{
    const struct folder_listing *core = title->listing->parent->parent;
    const char *name = core ? core->folder->name : "";
    const char *dot = strrchr(name, '.');
    if (!bytes_equal(text, bytes_of(name, dot && dot > name ? (size_t)(dot - name) : strlen(name))))
        return false;
    SCOPED(buffer_free) struct buffer quoted = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer object = buffer_empty(SIZE_MAX);
    buffer_append_string(&quoted, "ame\": "); /* of Name, TextureName or name */
    json_quote(&quoted, text);
    return quoted.failed || file_load(title->tree, title->entry->node, &object) != 0 ||
           !memmem(object.data, object.size, quoted.data, quoted.size);
}

static void find_object_title(struct title *title)
{
    struct bytes text = title_in_group(title->listing, title->entry);
    if (text.size > 0 && !is_default(title, text))
        buffer_append(&title->text, text.data, text.size);
}

static bool keep_alias(void *text, const struct corefs_reference *self)
{
    buffer_append_string(text, self->alias[0] != '\0' ? self->alias : self->hint);
    return false;
}

/* A loose .meta or .meta.json goes by the resource beside it. */
static void find_resource_title(struct title *title)
{
    const struct kept_entry *entry = title->entry;
    const char *meta = strcasestr((const char *)entry_resource_name(entry).data, ".meta");
    struct corefs_stat resource = {.node = entry->node};
    corefs_node folder;
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", meta ? (int)(meta - entry->name) : 0, entry->name);
    if (!meta || (corefs_parent(title->tree, entry->node, &folder) == 0 &&
                  corefs_lookup(title->tree, folder, name, &resource) == 0))
        corefs_references(title->tree, resource.node, keep_alias, &title->text);
}

static void find_title(struct title *title)
{
    title->is_known = true;
    title->text = buffer_empty(SIZE_MAX);
    if (title->listing && entry_object_key(title->entry).size > 0)
        find_object_title(title);
    else if (entry_resource_name(title->entry).size > 0)
        find_resource_title(title);
    need_memory(!title->text.failed);
}

static struct title *nearest_with_text(struct title *title)
{
    for (; title; title = title->outer) {
        if (!title->is_known)
            find_title(title);
        if (title->text.size > 0)
            break;
    }
    return title;
}

const char *title_text(struct title *title)
{
    title = nearest_with_text(title);
    return title ? buffer_string(&title->text) : "";
}

bool title_is_in_path(struct title *title)
{
    title = nearest_with_text(title);
    if (!title)
        return false;
    size_t id_size = entry_object_key(title->entry).size + entry_resource_name(title->entry).size;
    return id_size < entry_stem(title->entry).size;
}

void title_free(struct title *title)
{
    buffer_free(&title->text);
}
