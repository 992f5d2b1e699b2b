/*
 * Folders claim their names as they are added, and files only at the end. So a folder wins a clash
 * with a file, and a stored "a~2" is never displaced by a second "a".
 */
#include "tree/catalog/build.h"

#include <assert.h>
#include <errno.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tree/catalog/safe_names.h"
#include "tree/identify.h"

enum {
    SPARE_ROWS = 1 << 17, /* beyond MAX_ENTRY_COUNT, for generated folders and files */
    TREE_ROWS = 8,
    MAX_LISTED_FAULTS = 100,
    NUMBER_ROOM = sizeof "~4294967295",
    SUFFIX_ROOM = 32, /* at least the length of any view's suffix */
};

static bool has_failed(const struct catalog *catalog)
{
    return catalog->draft->failure.code != 0;
}

static row_id out_of_memory(struct catalog *catalog)
{
    error_no_memory(&catalog->draft->failure);
    return NO_ROW;
}

static bool set_name(struct catalog *catalog, struct row *row, const char *name, size_t length)
{
    row->name = (uint32_t)catalog->names.size;
    row->name_length = (uint8_t)length;
    buffer_append(&catalog->names, name, length);
    buffer_append_byte(&catalog->names, '\0');
    return !catalog->names.failed;
}

static bool set_views(struct catalog *catalog, struct row *row, const struct view *views)
{
    size_t view_list = 0;
    while (view_list < catalog->view_list_count && catalog->view_lists[view_list] != views)
        view_list++;
    if (view_list > UINT8_MAX ||
        !ARRAY_RESERVE(catalog->view_lists, catalog->view_list_capacity, view_list + 1))
        return false;
    assert(view_list < catalog->view_list_count || view_count(views) <= MAX_ENTRY_VIEWS);
    catalog->view_lists[view_list] = views;
    catalog->view_list_count = MAX(catalog->view_list_count, view_list + 1);
    row->view_list = (uint8_t)view_list;
    return true;
}

/* Does not escape the name. */
static row_id add_row(struct catalog *catalog, const struct entry *entry, unsigned flags,
                      enum listing listing)
{
    if (has_failed(catalog) || entry->parent == NO_ROW)
        return NO_ROW;
    if (!ARRAY_RESERVE(catalog->rows, catalog->row_capacity, catalog->row_count + 1))
        return out_of_memory(catalog);
    struct row *row = &catalog->rows[catalog->row_count];
    *row = (struct row){
        .parent = entry->parent,
        .name = NAMED_ON_DEMAND,
        .item = entry->item,
        .flags = flags & 15,
        .listing = listing & 7,
    };
    if ((entry->name.data &&
         !set_name(catalog, row, (const char *)entry->name.data, entry->name.size)) ||
        !set_views(catalog, row, entry->views))
        return out_of_memory(catalog);
    return (row_id)catalog->row_count++;
}

static size_t max_suffix_length(const struct view *views)
{
    size_t longest = 0;
    for (; views && views->suffix; views++)
        longest = MAX(longest, strlen(views->suffix));
    return longest;
}

/* The longest stem that still fits a file name with each view's suffix. */
static size_t stem_limit(const char *stem, const struct view *views, unsigned flags)
{
    const struct reader *reader = flags & ROW_MEMBER ? reader_of_name(stem) : NULL;
    return MAX_NAME_LENGTH -
           MAX(max_suffix_length(views), max_suffix_length(reader ? reader->views : NULL));
}

static row_id add_safely(struct catalog *catalog, const struct entry *entry, unsigned flags,
                         enum listing listing)
{
    if (catalog->row_count >= catalog->draft->row_limit) {
        format_error(&catalog->draft->failure, NO_OFFSET,
                     "there are more entries than the limit of %zu", MAX_ENTRY_COUNT);
        return NO_ROW;
    }
    struct bytes wanted = entry->name;
    char titled[NAME_SIZE];
    if (entry->title.size > 0) {
        struct bytes title = name_cut_title(entry->title, catalog->draft->title_rule);
        char *id = mempcpy(mempcpy(titled, title.data, title.size), ".", 1);
        wanted = bytes_of(titled,
                          title.size + 1 + catalog->namer(catalog->namer_state, entry->item, id));
    } else if (!entry->name.data && catalog->namer) {
        return add_row(catalog, entry, flags, listing);
    }
    char name[NAME_SIZE];
    name_make_safe(wanted, flags & ROW_MEMBER, MAX_NAME_LENGTH, name);
    if (strlen(name) > MAX_NAME_LENGTH - SUFFIX_ROOM)
        name_make_safe(wanted, flags & ROW_MEMBER, stem_limit(name, entry->views, flags), name);
    struct entry safe = {entry->parent, bytes_of_string(name), entry->views, entry->item};
    return add_row(catalog, &safe, flags, listing);
}

static bool count_clash(struct catalog_draft *draft, row_id holder, unsigned *number)
{
    size_t known = draft->clash_capacity;
    if (!ARRAY_RESERVE(draft->clashes, draft->clash_capacity, (size_t)holder + 1))
        return false;
    memset(draft->clashes + known, 0, (draft->clash_capacity - known) * sizeof *draft->clashes);
    *number = ++draft->clashes[holder] + 1;
    return true;
}

/* A copy is needed because adding a name may reallocate `names`. */
static void copy_name(const struct catalog *catalog, row_id row, char copy[NAME_SIZE])
{
    struct bytes name = row_name(catalog, row, copy);
    memmove(copy, name.data, name.size + 1);
}

static bool make_name_unique(struct catalog *catalog, row_id id)
{
    row_id holder = rows_claim_name(catalog, id);
    if (holder == NO_ROW)
        return true;
    struct row *row = &catalog->rows[id];
    char wanted[NAME_SIZE];
    copy_name(catalog, id, wanted);
    size_t limit = stem_limit(wanted, row_views(catalog, id), row->flags);
    do {
        char numbered[NAME_SIZE];
        unsigned number;
        if (!count_clash(catalog->draft, holder, &number))
            return false;
        name_add_number(wanted, number, row->flags & ROW_MEMBER, limit, numbered);
        if (!set_name(catalog, row, numbered, strlen(numbered)))
            return false;
        /* Names that are equal once truncated share one counter, to avoid quadratic retries. */
        if (strlen(wanted) + NUMBER_ROOM > limit)
            holder = ROOT_ROW;
    } while (rows_claim_name(catalog, id) != NO_ROW);
    return true;
}

/* Rebuilds the index with only the folders among the first `count` rows. */
static bool index_folders(struct catalog *catalog, size_t count, size_t room)
{
    if (!hash_index_reset(&catalog->index, room))
        return false;
    for (row_id row = 1; row < count; row++) {
        if (catalog->rows[row].flags & ROW_FOLDER)
            rows_claim_name(catalog, row);
    }
    return true;
}

static row_id add_folder(struct catalog *catalog, const struct entry *entry, unsigned flags,
                         enum listing listing)
{
    row_id row = add_safely(catalog, entry, ROW_FOLDER | flags, listing);
    if (row == NO_ROW)
        return NO_ROW;
    size_t count = ++catalog->draft->folder_count;
    if (count > catalog->index.room && !index_folders(catalog, row, 2 * count + TREE_ROWS))
        return out_of_memory(catalog);
    return make_name_unique(catalog, row) ? row : out_of_memory(catalog);
}

row_id catalog_add_folder(struct catalog *catalog, const struct entry *entry, enum listing listing)
{
    return add_folder(catalog, entry, ROW_GENERATED, listing);
}

void catalog_set_namer(struct catalog *catalog, catalog_namer *namer, const void *state,
                       enum title_rule rule)
{
    catalog->draft->title_rule = rule;
    catalog->namer = namer;
    catalog->namer_state = state;
}

row_id catalog_add_views(struct catalog *catalog, const struct entry *entry)
{
    return add_safely(catalog, entry, ROW_GENERATED, LIST_ALWAYS);
}

static row_id folder_named(struct catalog *catalog, row_id parent, struct bytes name)
{
    char safe[NAME_SIZE];
    name_make_safe(name, false, MAX_NAME_LENGTH, safe);
    row_id row = rows_find(catalog, parent, bytes_of_string(safe), false);
    return row != NO_ROW ? row
                         : add_folder(catalog, &(struct entry){.parent = parent, .name = name}, 0,
                                      LIST_ALWAYS);
}

row_id catalog_folder_at(struct catalog *catalog, row_id parent, struct bytes path)
{
    for (unsigned depth = 0; path.size > 0 && parent != NO_ROW && !has_failed(catalog);) {
        /* Past the limit, the rest of the path is one escaped name. */
        const uint8_t *slash =
            depth + 1 < MAX_PATH_DEPTH ? memchr(path.data, '/', path.size) : NULL;
        size_t length = slash ? (size_t)(slash - path.data) : path.size;
        if (length > 0) {
            parent = folder_named(catalog, parent, bytes_of(path.data, length));
            depth++;
        }
        length += slash != NULL;
        path = bytes_of(path.data + length, path.size - length);
    }
    return has_failed(catalog) ? NO_ROW : parent;
}

row_id catalog_add_member(struct catalog *catalog, const struct entry *entry, uint64_t size,
                          unsigned flags)
{
    struct entry member = *entry;
    const uint8_t *slash = flags & MEMBER_AT_PATH && entry->name.size > 0
                               ? memrchr(entry->name.data, '/', entry->name.size)
                               : NULL;
    if (slash) {
        size_t length = (size_t)(slash - entry->name.data);
        member.parent =
            catalog_folder_at(catalog, entry->parent, bytes_of(entry->name.data, length));
        member.name = bytes_of(slash + 1, entry->name.size - length - 1);
    }
    row_id id = add_safely(catalog, &member, ROW_MEMBER, LIST_ALWAYS);
    if (id == NO_ROW)
        return NO_ROW;
    catalog->member_count++;
    catalog->member_bytes += MIN(size, UINT32_MAX);
    struct row *row = &catalog->rows[id];
    char storage[NAME_SIZE];
    const char *name = (const char *)row_name(catalog, id, storage).data;
    if (size == 0) {
        row->format_id = format_of_empty_file(name);
    } else if (name_has_wrapper_suffix(name)) {
        row->flags |= ROW_STORED;
    } else if (flags & MEMBER_NOT_SNIFFED) {
        uint8_t format_id = format_of_name(name, false);
        row->format_id = format_id == FORMAT_UNKNOWN ? FORMAT_PLAIN : format_id;
    }
    return id;
}

row_id catalog_add_range(struct catalog *catalog, const struct entry *entry, struct range range,
                         unsigned flags)
{
    if (!ARRAY_RESERVE(catalog->ranges, catalog->range_capacity, (size_t)entry->item + 1))
        return out_of_memory(catalog);
    catalog->ranges[entry->item] = range;
    return catalog_add_member(catalog, entry, range.size, flags);
}

void catalog_add_source(struct catalog *catalog, const char *name, uint32_t item, bool has_content,
                        enum listing listing)
{
    struct entry entry = {.name = bytes_of_string(name), .item = item};
    row_id row = add_row(catalog, &entry, ROW_MEMBER, listing);
    if (row != NO_ROW && has_content && name_has_wrapper_suffix(name))
        catalog->rows[row].flags |= ROW_STORED;
}

void catalog_add_fault(struct catalog *catalog, const struct error *fault)
{
    static const struct error too_many = {EBADMSG, NO_OFFSET, "further faults are left out"};
    size_t count = catalog->fault_count;
    if (count > MAX_LISTED_FAULTS)
        return;
    if (ARRAY_RESERVE(catalog->faults, catalog->fault_capacity, count + 1))
        catalog->faults[catalog->fault_count++] = count < MAX_LISTED_FAULTS ? *fault : too_many;
    else
        out_of_memory(catalog);
}

void catalog_set_unsplit(struct catalog *catalog, struct range range)
{
    catalog->unsplit = range;
    catalog->knows_unsplit = true;
}

void catalog_begin(struct catalog *catalog, struct catalog_draft *draft)
{
    *draft = (struct catalog_draft){.row_limit = MAX_ENTRY_COUNT + SPARE_ROWS};
    *catalog = (struct catalog){
        .names = buffer_empty(UINT32_MAX),
        .draft = draft,
    };
    add_row(catalog, &(struct entry){.name = bytes_of_string("")}, ROW_FOLDER, LIST_ALWAYS);
}

void catalog_end_reading(struct catalog *catalog)
{
    struct catalog_draft *draft = catalog->draft;
    if (is_format_error(&draft->failure)) {
        catalog_add_fault(catalog, &draft->failure);
        error_clear(&draft->failure);
    }
    draft->row_limit += TREE_ROWS;
}

/* X.zs stays as it is, unlisted, and a new row shows it as X. */
static void add_unwrapped_rows(struct catalog *catalog)
{
    catalog->first_unwrapped = catalog->row_count;
    for (size_t id = 1, count = catalog->row_count; id < count; id++) {
        const struct row *stored = &catalog->rows[id];
        if (!(stored->flags & ROW_STORED))
            continue;
        char name[NAME_SIZE];
        copy_name(catalog, (row_id)id, name);
        name[name_length_unwrapped(name)] = '\0';
        struct entry entry = {stored->parent, bytes_of_string(name),
                              catalog->view_lists[stored->view_list], stored->item};
        row_id row = add_row(catalog, &entry, ROW_MEMBER, (enum listing)stored->listing);
        if (row == NO_ROW)
            return;
        catalog->rows[row].format_id = format_of_name(name, true);
        catalog->rows[id].format_id = FORMAT_PLAIN;
        catalog->rows[id].listing = LIST_NEVER;
        catalog->rows[id].view_list = 0;
    }
}

static bool make_file_names_unique(struct catalog *catalog)
{
    row_id *clashing = NULL;
    size_t count = 0;
    size_t capacity = 0;
    bool has_memory = index_folders(catalog, catalog->row_count, catalog->row_count);
    for (row_id row = 1; has_memory && row < catalog->row_count; row++) {
        if (catalog->rows[row].flags & ROW_FOLDER || rows_claim_name(catalog, row) == NO_ROW)
            continue;
        has_memory = ARRAY_RESERVE(clashing, capacity, count + 1);
        if (has_memory)
            clashing[count++] = row;
    }
    for (size_t i = 0; has_memory && i < count; i++)
        has_memory = make_name_unique(catalog, clashing[i]);
    free(clashing);
    return has_memory;
}

bool catalog_finish(struct catalog *catalog, struct error *error)
{
    add_unwrapped_rows(catalog);
    bool finished = !has_failed(catalog) && make_file_names_unique(catalog) && rows_sort(catalog);
    free(catalog->draft->clashes);
    catalog->draft = NULL;
    if (!finished)
        return error_no_memory(error);
    catalog->rows = memory_trim(catalog->rows, catalog->row_count * sizeof *catalog->rows);
    catalog->names.data = memory_trim(catalog->names.data, catalog->names.size);
    catalog->names.capacity = catalog->names.size;
    catalog->row_capacity = catalog->row_count;
    return true;
}

size_t catalog_footprint(const struct catalog *catalog)
{
    return catalog->row_count * (sizeof *catalog->rows + sizeof *catalog->order) +
           catalog->names.capacity + catalog->fault_capacity * sizeof *catalog->faults +
           catalog->range_capacity * sizeof *catalog->ranges +
           catalog->view_list_capacity * sizeof *catalog->view_lists +
           hash_index_footprint(&catalog->index);
}

void catalog_free(struct catalog *catalog)
{
    free(catalog->rows);
    free(catalog->view_lists);
    free(catalog->order);
    buffer_free(&catalog->names);
    free(catalog->faults);
    free(catalog->ranges);
    hash_index_free(&catalog->index);
}
