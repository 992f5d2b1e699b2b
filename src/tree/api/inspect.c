/* The public calls that tell what a node was made from. */
#include "corefs/inspect.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tree/api/list.h"
#include "tree/api/stat.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"

#define COMPARISON_STEP (64 * KIB)

static bool is_stored(const struct place *place)
{
    return place_is_member(place) && place->facet < FACET_ENTRY_VIEWS && !place->is_link;
}

static const struct reader *reader_of(const struct place *place)
{
    if (place->unit->kind == UNIT_MERGED && place->row == ROOT_ROW)
        return reader_of_nature(place_source(place)->nature);
    return is_stored(place) ? place->reader : NULL;
}

void corefs_entry_origin(const struct corefs_entry *entry, struct corefs_origin *origin)
{
    const struct place *place = entry_place(entry);
    const struct reader *reader = reader_of(place);
    const struct table *holder = place->row != ROOT_ROW ? place->table : NULL;
    *origin = (struct corefs_origin){
        .format = reader ? reader->name : NULL,
        .container = holder ? holder->reader->name : NULL,
        .suffix = place->view ? place->view->suffix : NULL,
    };
    if (is_stored(place))
        origin->flags |= COREFS_STORED;
    if (reader && reader->open_member && place->type == COREFS_FOLDER && !place->view)
        origin->flags |= COREFS_ARCHIVE;
    if (holder && holder->by_id_row != NO_ROW)
        origin->flags |= COREFS_HAS_ID;
}

struct side {
    struct place place;
    struct stream *stored;
    struct error error;
};

static bool open_side(struct side *side, struct corefs *tree, corefs_node node)
{
    if (!place_open(tree, node, &side->place, &side->error))
        return false;
    if (!is_stored(&side->place))
        return error_trouble(&side->error, EINVAL, "it is not a stored file");
    side->stored = member_open_stored(&side->place, &side->error);
    return side->stored != NULL;
}

static int close_side(struct side *side)
{
    int result = side->error.code == EINVAL ? -EINVAL : status_result(&side->place, &side->error);
    stream_release(side->stored);
    place_close(&side->place);
    return result;
}

static bool have_equal_bytes(struct side *first, struct side *second)
{
    uint8_t ours[COMPARISON_STEP];
    uint8_t theirs[COMPARISON_STEP];
    uint64_t size = first->stored->size;
    if (size != second->stored->size)
        return false;
    for (uint64_t offset = 0; offset < size; offset += COMPARISON_STEP) {
        size_t step = (size_t)MIN(size - offset, COMPARISON_STEP);
        if (!stream_read(first->stored, offset, ours, step, &first->error) ||
            !stream_read(second->stored, offset, theirs, step, &second->error) ||
            memcmp(ours, theirs, step) != 0)
            return false;
    }
    return true;
}

int corefs_compare_stored(struct corefs *tree, corefs_node node, struct corefs *other_tree,
                          corefs_node other_node, bool *are_equal)
{
    struct side first = {0};
    struct side second = {0};
    *are_equal = open_side(&first, tree, node) && open_side(&second, other_tree, other_node) &&
                 have_equal_bytes(&first, &second);
    int result = close_side(&first);
    int other_result = close_side(&second);
    return result != 0 ? result : other_result;
}
