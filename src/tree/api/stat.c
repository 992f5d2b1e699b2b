#include "tree/api/stat.h"

#include <errno.h>

#include "tree/api/stats_file.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/source/permissions.h"
#include "tree/state.h"

enum listing status_listing(const struct place *place)
{
    if (place->view)
        return place->view->listing;
    if (place->type != COREFS_FILE)
        return LIST_ALWAYS;
    bool has_views = (place->reader && place->reader->views) ||
                     (place->row != ROOT_ROW && row_views(&place->table->catalog, place->row));
    return has_views ? LIST_RAW : LIST_ALWAYS;
}

enum corefs_view status_view(const struct place *place)
{
    static const enum corefs_view views[LIST_NEVER + 1] = {
        [LIST_RAW] = COREFS_VIEW_RAW,
        [LIST_JSON] = COREFS_VIEW_JSON,
        [LIST_TEXT] = COREFS_VIEW_TEXT,
        [LIST_MEDIA] = COREFS_VIEW_MEDIA,
    };
    return views[status_listing(place)];
}

void status_link_target(const struct place *link, struct buffer *target)
{
    if (!link->is_link) {
        buffer_append_string(target, place_source(link)->target);
        return;
    }
    buffer_append_string(target, "../");
    rows_append_path(&link->table->catalog, link->row, target);
    if (link->view)
        buffer_append_string(target, link->view->suffix);
}

bool status_describe(const struct place *place, struct corefs_stat *stat, struct error *error)
{
    const struct source *source = source_of(place->unit);
    *stat = (struct corefs_stat){
        .node = place_node(place),
        .type = place->type,
        .view = status_view(place),
        .mtime_ns = source->mtime_ns,
    };
    access_describe(&place->tree->options, source, stat);
    if (place->type == COREFS_LINK) {
        struct buffer target = buffer_empty(SIZE_MAX);
        status_link_target(place, &target);
        stat->size = target.size;
        bool is_whole = buffer_check(&target, error);
        buffer_free(&target);
        return is_whole;
    }
    if (place->type == COREFS_FILE && !content_size(place, &stat->size, error))
        return false;
    return stat->size != SIZE_ABSENT || error_trouble(error, ENOENT, "there is no such view");
}

int status_result(const struct place *place, const struct error *error)
{
    if (error->code == 0)
        return 0;
    place_log(place, error);
    return -error_errno(error);
}

int corefs_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat)
{
    if (node_unit(node) == CONTROL_UNIT)
        return control_stat(tree, node, stat);
    struct error error = {0};
    struct place place;
    int result = 0;
    if (!place_open(tree, node, &place, &error))
        result = -error_errno(&error);
    else if (!status_describe(&place, stat, &error))
        result = status_result(&place, &error);
    place_close(&place);
    return result;
}

int corefs_parent(struct corefs *tree, corefs_node node, corefs_node *parent)
{
    if (node_unit(node) == CONTROL_UNIT) {
        *parent = node == CONTROL_FOLDER ? COREFS_ROOT : CONTROL_FOLDER;
        return 0;
    }
    struct error error = {0};
    struct place place;
    bool is_open = place_open(tree, node, &place, &error);
    if (is_open)
        *parent = place_parent(&place);
    place_close(&place);
    return is_open ? 0 : -error_errno(&error);
}

int corefs_readlink(struct corefs *tree, corefs_node link, char *target, size_t size)
{
    if (node_unit(link) == CONTROL_UNIT)
        return -EINVAL;
    struct error error = {0};
    struct place place;
    int result = -EINVAL;
    if (!place_open(tree, link, &place, &error)) {
        result = -error_errno(&error);
    } else if (place.type == COREFS_LINK) {
        struct buffer text = buffer_over(target, size, size);
        status_link_target(&place, &text);
        buffer_string(&text);
        result = text.failed ? -ENAMETOOLONG : 0;
    }
    place_close(&place);
    return result;
}
