#include "tree/source/snapshot_diff.h"

#include <stdio.h>

#include "base/memory.h"
#include "tree/catalog/build.h"
#include "tree/identify.h"

struct listed_snapshot {
    const struct snapshot *snapshot;
    struct catalog catalog;
};

static const struct source *entry_at(const struct listed_snapshot *side, row_id row)
{
    return row == NO_ROW ? NULL : side->snapshot->entries[side->catalog.rows[row].item];
}

static void add_differing(struct snapshot_diff *changes, const struct listed_snapshot *from,
                          const struct listed_snapshot *to)
{
    for (row_id row = 1; row < from->catalog.row_count; row++) {
        char storage[NAME_SIZE];
        struct bytes name = row_name(&from->catalog, row, storage);
        const struct source *entry = entry_at(from, row);
        const struct source *other = entry_at(to, rows_find(&to->catalog, ROOT_ROW, name, false));
        if (entry == other)
            continue;
        string_set_add(&changes->names, name);
        /* A mere renewal must not spread, or two files that use each other would never settle. */
        if (!other || other->stamp != entry->stamp ||
            !(other->needs_renewal || entry->needs_renewal))
            string_set_add(&changes->altered, name);
    }
}

static bool has_same_entries(const struct snapshot *a, const struct snapshot *b)
{
    return bytes_equal(bytes_of(a->entries, a->count * sizeof *a->entries),
                       bytes_of(b->entries, b->count * sizeof *b->entries));
}

struct snapshot_diff *snapshot_diff_new(const struct snapshot *before, const struct snapshot *after,
                                        struct error *error)
{
    int outer = transient_watch();
    struct snapshot_diff *changes = memory_zeroed(1, sizeof *changes);
    struct listed_snapshot old = {.snapshot = before};
    struct listed_snapshot new = {.snapshot = after};
    if (changes && !has_same_entries(before, after) &&
        snapshot_catalog(before, &old.catalog, error) &&
        snapshot_catalog(after, &new.catalog, error)) {
        add_differing(changes, &old, &new);
        add_differing(changes, &new, &old);
    }
    catalog_free(&old.catalog);
    catalog_free(&new.catalog);
    if (!transient_seen(outer, error))
        return changes;
    snapshot_diff_free(changes);
    return NULL;
}

static bool is_first_use(const struct view *view)
{
    for (size_t i = 0; reader_at(i); i++) {
        for (const struct view *other = reader_at(i)->views; other && other->suffix; other++) {
            if (strcmp(other->suffix, view->suffix) == 0)
                return other == view;
        }
    }
    return false;
}

static void announce_suffix(const struct snapshot_diff *changes, const struct corefs_server *server,
                            const char *suffix)
{
    for (size_t i = 0; i < changes->names.count; i++) {
        char name[NAME_SIZE];
        const char *stem = (const char *)changes->names.strings[i].data;
        if (snprintf(name, sizeof name, "%s%s", stem, suffix) < NAME_SIZE)
            server->name_changed(server->argument, changes->folder, name);
    }
}

void snapshot_diff_announce(const struct snapshot_diff *changes, const struct corefs_server *server)
{
    if (server->name_changed) {
        announce_suffix(changes, server, "");
        for (size_t i = 0; reader_at(i); i++) {
            for (const struct view *view = reader_at(i)->views; view && view->suffix; view++) {
                if (is_first_use(view))
                    announce_suffix(changes, server, view->suffix);
            }
        }
    }
    if (server->node_changed)
        server->node_changed(server->argument, changes->folder);
}

void snapshot_diff_free(struct snapshot_diff *changes)
{
    if (!changes)
        return;
    string_set_free(&changes->names);
    string_set_free(&changes->altered);
    free(changes);
}
