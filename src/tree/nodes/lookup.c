#include "tree/nodes/lookup.h"

#include <strings.h>

#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"

static bool has_suffix(const struct view *view, struct bytes suffix, bool blind)
{
    if (strlen(view->suffix) != suffix.size)
        return false;
    return blind ? strncasecmp(view->suffix, (const char *)suffix.data, suffix.size) == 0
                 : memcmp(view->suffix, suffix.data, suffix.size) == 0;
}

static bool find_view(struct place *place, unsigned first, unsigned end, struct bytes suffix,
                      bool blind, struct error *error)
{
    for (unsigned facet = first; facet < end && place_select(place, facet); facet++) {
        bool exists = has_suffix(place->view, suffix, blind);
        if (exists && !content_exists(place, &exists, error))
            return false;
        if (exists)
            return true;
    }
    return false;
}

static bool find_facet(const struct lookup *lookup, struct place *place, struct bytes suffix,
                       struct error *error)
{
    bool blind = lookup->was_inexact;
    if (place->facet == FACET_STORED)
        return suffix.size == 0 && place_select(place, FACET_STORED);
    if (!place_describe(place, error))
        return false;
    if (suffix.size == 0 && place_select(place, FACET_MAIN))
        return true;
    if (!lookup->skips_entry_views &&
        find_view(place, FACET_ENTRY_VIEWS, FACET_COUNT, suffix, blind, error))
        return true;
    return !lookup->skips_document_views && error->code == 0 &&
           find_view(place, FACET_DOCUMENT_VIEWS, FACET_ENTRY_VIEWS, suffix, blind, error);
}

static struct bytes after(struct bytes name, size_t length)
{
    return bytes_of(name.data + length, name.size - length);
}

/* Longer stems come first, so a stored file hides a view of the same name. */
static bool find_by_stem(const struct place *inside, const struct lookup *lookup,
                         struct place *found, struct error *error)
{
    struct bytes name = lookup->name;
    for (size_t length = name.size; length > 0 && length >= lookup->shortest_stem; length--) {
        if (length < name.size && name.data[length] != '.')
            continue;
        row_id row = rows_find(&inside->table->catalog, inside->row, bytes_of(name.data, length),
                               lookup->was_inexact);
        if (row == NO_ROW)
            continue;
        *found = place_of_row(inside, row);
        if (find_facet(lookup, found, after(name, length), error))
            return true;
        if (error->code != 0)
            return false;
    }
    return false;
}

static bool find_by_id(const struct place *inside, const struct lookup *lookup, struct place *found,
                       struct error *error)
{
    const struct table *table = inside->table;
    char name[NAME_SIZE] = "";
    memcpy(name, lookup->name.data, lookup->name.size);
    size_t length = 0;
    row_id row = table->reader->find_id(table->state, name, &length);
    if (row == NO_ROW)
        return false;
    /* A member's own extension may be given too: ID.TYPE.json, as well as ID.json. */
    struct bytes suffix = after(lookup->name, length);
    char storage[NAME_SIZE];
    const char *extension =
        table->catalog.rows[row].flags & ROW_MEMBER
            ? strrchr((const char *)row_name(&table->catalog, row, storage).data, '.')
            : NULL;
    *found = place_of_row(inside, row);
    found->is_link = true;
    if (extension && bytes_start_with(suffix, extension) &&
        find_facet(lookup, found, after(suffix, strlen(extension)), error))
        return true;
    found->facet = FACET_MAIN;
    return error->code == 0 && find_facet(lookup, found, suffix, error);
}

bool lookup_child(const struct place *inside, struct lookup *lookup, struct place *found,
                  struct error *error)
{
    lookup->was_inexact = false;
    if (lookup->name.size >= NAME_SIZE)
        return false;
    bool is_by_id = inside->row == inside->table->by_id_row;
    for (;;) {
        if (is_by_id ? find_by_id(inside, lookup, found, error)
                     : find_by_stem(inside, lookup, found, error))
            return true;
        if (error->code != 0 || !lookup->is_blind || lookup->was_inexact)
            return false;
        lookup->was_inexact = true;
    }
}
