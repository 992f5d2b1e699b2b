/*
 * One index serves both exact and case-insensitive lookup. The first row with a given lower-case
 * name is hashed by that, and any others by their exact names, so that no chain grows long.
 */
#include "tree/catalog/rows.h"

#include "base/hash.h"
#include "base/memory.h"
#include "tree/catalog/safe_names.h"

#define EXACT_SALT ((uint64_t)1 << 32)

static bool is_named(const struct catalog *catalog, row_id row, struct bytes name)
{
    char storage[NAME_SIZE];
    return bytes_equal(row_name(catalog, row, storage), name);
}

static row_id find_folded(const struct catalog *catalog, row_id parent, struct bytes name,
                          struct hash_probe *probe)
{
    uint8_t storage[2][FOLDED_NAME_SIZE];
    struct bytes folded = name_fold(name, storage[0]);
    *probe = hash_index_probe(&catalog->index, hash_bytes(parent, folded));
    for (row_id row; hash_probe_next(probe, &row);) {
        char spelled[NAME_SIZE];
        struct bytes other = row_name(catalog, row, spelled);
        if (catalog->rows[row].parent == parent &&
            (bytes_equal(other, name) || bytes_equal(name_fold(other, storage[1]), folded)))
            return row;
    }
    return NO_ROW;
}

static row_id find_exact(const struct catalog *catalog, row_id parent, struct bytes name,
                         struct hash_probe *probe)
{
    *probe = hash_index_probe(&catalog->index, hash_bytes(EXACT_SALT | parent, name));
    for (row_id row; hash_probe_next(probe, &row);) {
        if (catalog->rows[row].parent == parent && is_named(catalog, row, name))
            return row;
    }
    return NO_ROW;
}

row_id rows_find(const struct catalog *catalog, row_id parent, struct bytes name, bool ignore_case)
{
    if (name.size > MAX_NAME_LENGTH)
        return NO_ROW;
    struct hash_probe probe;
    row_id first = find_folded(catalog, parent, name, &probe);
    if (first == NO_ROW || is_named(catalog, first, name))
        return first;
    row_id exact = find_exact(catalog, parent, name, &probe);
    return exact == NO_ROW && ignore_case ? first : exact;
}

row_id rows_next_twin(const struct catalog *catalog, row_id parent, struct bytes name,
                      size_t *position)
{
    if (!catalog->has_case_twins || name.size > MAX_NAME_LENGTH)
        return NO_ROW;
    uint8_t storage[2][FOLDED_NAME_SIZE];
    char spelled[NAME_SIZE];
    struct bytes folded = name_fold(name, storage[0]);
    size_t first = rows_first_child(catalog, parent);
    size_t count = rows_first_child(catalog, parent + 1) - first;
    while (*position < count) {
        row_id row = catalog->order[first + (*position)++];
        struct bytes other = row_name(catalog, row, spelled);
        if (!bytes_equal(other, name) && bytes_equal(name_fold(other, storage[1]), folded))
            return row;
    }
    return NO_ROW;
}

row_id rows_claim_name(struct catalog *catalog, row_id row)
{
    row_id parent = catalog->rows[row].parent;
    char storage[NAME_SIZE];
    struct bytes name = row_name(catalog, row, storage);
    if (memchr(name.data, '.', name.size))
        catalog->rows[parent].flags |= ROW_HAS_DOTS;
    struct hash_probe probe;
    row_id holder = find_folded(catalog, parent, name, &probe);
    if (holder != NO_ROW && !(catalog->rows[row].flags & ROW_GENERATED) &&
        !is_named(catalog, holder, name)) {
        catalog->has_case_twins = true;
        holder = find_exact(catalog, parent, name, &probe);
    }
    if (holder == NO_ROW)
        hash_probe_insert(&probe, row);
    return holder;
}

bool rows_sort(struct catalog *catalog)
{
    size_t count = catalog->row_count;
    SCOPED_FREE uint32_t *starts = memory_zeroed(count + 1, sizeof *starts);
    catalog->order = starts ? memory_zeroed(count, sizeof *catalog->order) : NULL;
    if (catalog->order) {
        for (row_id row = 1; row < count; row++)
            starts[catalog->rows[row].parent + 1]++;
        for (row_id row = 1; row < count; row++)
            starts[row] += starts[row - 1];
        for (row_id row = 1; row < count; row++)
            catalog->order[starts[catalog->rows[row].parent]++] = row;
    }
    return catalog->order != NULL;
}

size_t rows_first_child(const struct catalog *catalog, row_id parent)
{
    size_t low = 0;
    for (size_t high = catalog->row_count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (catalog->rows[catalog->order[middle]].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void rows_append_path(const struct catalog *catalog, row_id row, struct buffer *path)
{
    if (catalog->rows[row].parent != ROOT_ROW) {
        rows_append_path(catalog, catalog->rows[row].parent, path);
        buffer_append_byte(path, '/');
    }
    char storage[NAME_SIZE];
    struct bytes name = row_name(catalog, row, storage);
    buffer_append(path, name.data, name.size);
}
