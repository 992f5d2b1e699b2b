#include "tree/api/stat.h"

#include <errno.h>

#include "tree/api/stats_file.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/source/permissions.h"
#include "tree/state.h"

enum listing stat_listing(const struct open_node *node)
{
    if (node->view)
        return node->view->listing;
    if (node->type != COREFS_FILE)
        return LIST_ALWAYS;
    bool has_views = (node->reader && node->reader->views && !node->reader->is_archive) ||
                     (node->row != ROOT_ROW && row_views(&node->directory->catalog, node->row));
    return has_views ? LIST_RAW : LIST_ALWAYS;
}

enum corefs_view stat_view(const struct open_node *node)
{
    static const enum corefs_view views[LIST_NEVER + 1] = {
        [LIST_RAW] = COREFS_VIEW_RAW,   [LIST_JSON] = COREFS_VIEW_JSON,
        [LIST_TEXT] = COREFS_VIEW_TEXT, [LIST_MEDIA] = COREFS_VIEW_MEDIA,
        [LIST_META] = COREFS_VIEW_META, [LIST_RESOLVED] = COREFS_VIEW_RESOLVED,
    };
    return views[stat_listing(node)];
}

static void append_link_target(const struct open_node *link, struct buffer *target)
{
    if (!link->is_link) {
        buffer_append_string(target, node_source(link)->target);
        return;
    }
    buffer_append_string(target, "../");
    rows_append_path(&link->directory->catalog, link->row, target);
    if (link->view)
        buffer_append_string(target, link->view->suffix);
}

bool stat_fill(const struct open_node *node, struct corefs_stat *stat, struct error *error)
{
    const struct source *source = source_of(node->range);
    *stat = (struct corefs_stat){
        .node = node_id(node),
        .type = node->type,
        .view = stat_view(node),
        .mtime_ns = source->mtime_ns,
    };
    permissions_fill(&node->tree->options, source, stat);
    if (node->type == COREFS_LINK) {
        SCOPED(buffer_free) struct buffer target = buffer_empty(SIZE_MAX);
        append_link_target(node, &target);
        stat->size = target.size;
        return buffer_check(&target, error);
    }
    if (node->type == COREFS_FILE && !content_size(node, &stat->size, error))
        return false;
    return stat->size != SIZE_ABSENT || transient_error(error, ENOENT, "there is no such view");
}

int node_result(const struct open_node *node, const struct error *error)
{
    if (error->code == 0)
        return 0;
    node_log(node, error);
    return -error_errno(error);
}

int corefs_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat)
{
    if (node_id_range(node) == STATS_RANGE)
        return stats_file_stat(tree, node, stat);
    struct error error = {0};
    SCOPED(node_close) struct open_node opened;
    if (node_open(tree, node, &opened, &error))
        stat_fill(&opened, stat, &error);
    return node_result(&opened, &error);
}

int corefs_parent(struct corefs *tree, corefs_node node, corefs_node *parent)
{
    if (node_id_range(node) == STATS_RANGE) {
        *parent = node == STATS_FOLDER ? COREFS_ROOT : STATS_FOLDER;
        return 0;
    }
    struct error error = {0};
    SCOPED(node_close) struct open_node opened;
    if (node_open(tree, node, &opened, &error))
        *parent = node_parent(&opened);
    return node_result(&opened, &error);
}

int corefs_readlink(struct corefs *tree, corefs_node link, char *target, size_t size)
{
    if (node_id_range(link) == STATS_RANGE)
        return -EINVAL;
    struct error error = {0};
    SCOPED(node_close) struct open_node node;
    if (!node_open(tree, link, &node, &error))
        return -error_errno(&error);
    if (node.type != COREFS_LINK)
        return -EINVAL;
    struct buffer text = buffer_over(target, size, size);
    append_link_target(&node, &text);
    buffer_string(&text);
    return text.failed ? -ENAMETOOLONG : 0;
}
