#include "tree/api/game_text.h"

#include <errno.h>

#include "tree/api/list.h"
#include "tree/api/stat.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/render.h"

static const struct reader *reader_of(const struct open_node *node)
{
    return node->view ? node->view->folder : node->slot == SLOT_MAIN ? node->reader : NULL;
}

static bool may_hold_text(const struct open_node *node)
{
    const struct reader *reader = reader_of(node);
    return reader && reader->text.list && (node->type == COREFS_FOLDER || !reader->index);
}

bool entry_may_hold_text(const struct corefs_entry *entry)
{
    return may_hold_text(entry_node(entry));
}

/* The content may have picked another reader than the name did. */
static void list(const struct subject *subject, struct text_sink *sink,
                 const struct text_source **source, struct error *error)
{
    *source = &subject->reader->text;
    if ((*source)->list)
        (*source)->list(subject, sink, error);
}

static void list_container(const struct open_node *node, struct text_sink *sink,
                           const struct text_source **source, struct error *error)
{
    SCOPED(node_close) struct open_node inside;
    if (!node_enter(node, &inside, error))
        return;
    const struct directory *directory = inside.directory;
    for (size_t i = 0; i < directory->catalog.fault_count; i++)
        node_log(node, &directory->catalog.faults[i]);
    struct context context = context_of_entry(&inside, STAGE_ENTRY);
    struct subject subject = directory_subject(&inside, &context);
    if (directory->state)
        list(&subject, sink, source, error);
}

static void list_document(const struct open_node *node, struct text_sink *sink,
                          const struct text_source **source, struct error *error)
{
    struct open_node json = *node;
    node_select(&json, SLOT_DOCUMENT_VIEWS);
    SCOPED(view_call_end) struct view_call call;
    if (view_call_begin(&call, &json, error))
        list(&call.subject, sink, source, error);
}

int game_text_list(struct corefs *tree, corefs_node node, struct text_sink *sink,
                   const struct text_source **source)
{
    struct error error = {0};
    SCOPED(node_close) struct open_node opened;
    if (!node_open(tree, node, &opened, &error))
        return -error_errno(&error);
    if (!may_hold_text(&opened))
        return -EINVAL;
    int outer = transient_watch();
    (opened.type == COREFS_FOLDER ? list_container : list_document)(&opened, sink, source, &error);
    transient_seen(outer, &error);
    return node_result(&opened, &error);
}
