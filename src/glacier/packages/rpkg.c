#include "glacier/packages/rpkg.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "glacier/meta/meta.h"
#include "stream/stream_cursor.h"

enum {
    MAGIC_SIZE = 4,
    VERSION_2_COUNTS_OFFSET = 13,
    ROW_SIZE = 20,
    LATER_RECORD_SIZE = 20, /* games after HITMAN 3 leave out the size of the states */
};

struct rpkg_header {
    unsigned version;
    uint32_t count, rows_size, records_size;
    uint64_t size;
};

/* No field says whether a package is a base or a patch, so both layouts are tried. */
struct rpkg_layout {
    bool is_patch;
    uint64_t rows, records, data; /* offsets */
    bool tables_fit;              /* the tables lie within the file */
    bool data_follows;            /* the first resource starts where they end */
    bool records_fit;             /* the records fill their table exactly */
};

static bool is_alpha(struct bytes head)
{
    static const char start[] = "GKPR\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    return head.size >= sizeof start - 1 && memcmp(head.data, start, sizeof start - 1) == 0;
}

static bool refuse_variant(struct error *error, const char *variant)
{
    format_error(error, 0, "unsupported variant: this is a package of %s", variant);
    return error_remedy(error, "only those of HITMAN 1, 2 and 3 as released can be opened");
}

static bool parse_header(struct bytes head, struct rpkg_header *header, struct error *error)
{
    if (is_alpha(head))
        return refuse_variant(error, "the 2015 alpha builds");
    header->version = bytes_start_with(head, "2KPR") ? 2 : 1;
    if (header->version == 1 && !bytes_start_with(head, "GKPR"))
        return format_error(error, 0, "it starts with neither GKPR nor 2KPR, so it is no RPKG");
    struct cursor in = cursor_over(head, ORDER_LITTLE, error);
    header->count = cursor_u32_at(&in, header->version == 2 ? VERSION_2_COUNTS_OFFSET : MAGIC_SIZE);
    header->rows_size = cursor_u32(&in);
    header->records_size = cursor_u32(&in);
    header->size = cursor_offset(&in);
    if (cursor_ok(&in) && header->rows_size != (uint64_t)header->count * ROW_SIZE)
        return cursor_fail(&in, "an offset table of %" PRIu32 " bytes cannot have %" PRIu32 " rows",
                           header->rows_size, header->count);
    return cursor_ok(&in);
}

/* RPKG Tool's .meta of a whole package has the magic too, but ends after the rows. */
bool rpkg_probe(struct bytes head, uint64_t size)
{
    struct rpkg_header header = {0};
    struct error error = {0};
    if (!bytes_start_with(head, "GKPR") && !bytes_start_with(head, "2KPR"))
        return false;
    return is_alpha(head) || (parse_header(head, &header, &error) &&
                              header.size + header.rows_size + header.records_size <= size);
}

static bool records_fit(struct stream *content, const struct rpkg_header *header,
                        const struct rpkg_layout *layout, unsigned record_size)
{
    struct error ignored = {0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, &ignored);
    cursor_reset(in, layout->records, layout->data);
    for (uint32_t i = 0; i < header->count && cursor_ok(in); i++) {
        const uint8_t *record = cursor_take(in, record_size);
        if (record)
            cursor_skip(in, load_u32(record + sizeof(uint32_t), ORDER_LITTLE));
    }
    return cursor_ok(in) && cursor_remaining(in) == 0;
}

/* 0 beyond the end of the file. */
static uint64_t peek(struct stream *content, uint64_t offset, size_t width)
{
    struct error ignored = {0};
    uint8_t bytes[sizeof(uint64_t)] = {0};
    return stream_read(content, offset, bytes, width, &ignored) ? load_u64(bytes, ORDER_LITTLE) : 0;
}

static struct rpkg_layout try_layout(struct stream *content, const struct rpkg_header *header,
                                     bool is_patch)
{
    struct rpkg_layout layout = {.is_patch = is_patch, .rows = header->size};
    if (is_patch)
        layout.rows +=
            sizeof(uint32_t) + peek(content, header->size, sizeof(uint32_t)) * sizeof(uint64_t);
    layout.records = layout.rows + header->rows_size;
    layout.data = layout.records + header->records_size;
    layout.tables_fit = layout.data <= content->size;
    layout.data_follows = header->count == 0 || peek(content, layout.rows + sizeof(uint64_t),
                                                     sizeof(uint64_t)) == layout.data;
    layout.records_fit = layout.tables_fit && records_fit(content, header, &layout, RECORD_SIZE);
    return layout;
}

static unsigned score(const struct rpkg_layout *layout)
{
    return 2U * layout->records_fit + layout->data_follows;
}

static struct rpkg_layout choose_layout(struct stream *content, const struct rpkg_header *header)
{
    if (header->count == 0)
        return try_layout(content, header, content->size > header->size);
    struct rpkg_layout base = try_layout(content, header, false);
    if (base.records_fit && base.data_follows)
        return base;
    struct rpkg_layout patch = try_layout(content, header, true);
    return score(&patch) > score(&base) ? patch : base;
}

static bool check_layout(struct stream *content, const struct rpkg_header *header,
                         const struct rpkg_layout *layout, struct error *error)
{
    if (!layout->tables_fit) {
        format_error(error, content->size, "the file ends within its tables");
        return error_remedy(error, "copy the file again");
    }
    if (layout->records_fit)
        return true;
    if (header->version == 2 && records_fit(content, header, layout, LATER_RECORD_SIZE))
        return refuse_variant(error, "a later Glacier game, such as 007 First Light");
    return layout->data_follows ||
           format_error(error, header->size, "the tables fit neither a base package nor a patch");
}

static bool read_deletions(struct cursor *in, struct package *package)
{
    size_t count = cursor_count(in, cursor_u32(in), sizeof(uint64_t), "deletions");
    if (count > MAX_ENTRY_COUNT)
        return cursor_fail(in, "%zu deletions pass the limit of %zu", count, MAX_ENTRY_COUNT);
    package->deletions = memory_zeroed(count, sizeof *package->deletions);
    if (!package->deletions)
        return error_no_memory(in->error);
    package->deletion_count = count;
    for (size_t i = 0; i < count; i++)
        package->deletions[i] = cursor_u64(in);
    return cursor_ok(in);
}

/* If the table's size is wrong, each record is checked, and the first bad one ends the table. */
static bool read_record(struct cursor *in, const struct rpkg_layout *layout,
                        struct resource *resource)
{
    resource->record = (uint32_t)(cursor_offset(in) - layout->records);
    resource->type = cursor_u32(in);
    uint32_t references_size = cursor_u32(in);
    cursor_skip(in, sizeof(uint32_t));
    resource->size = cursor_u32(in);
    cursor_skip(in, 2 * sizeof(uint32_t));
    if (layout->records_fit) {
        cursor_skip(in, references_size);
    } else if (references_size > 0) {
        uint64_t listed_size = (uint64_t)(cursor_u32(in) & REFERENCE_COUNT_MASK) * REFERENCE_SIZE;
        if (REFERENCE_COUNT_SIZE + listed_size != references_size)
            cursor_fail(in, "the count of references does not match their size");
        cursor_skip(in, listed_size);
    }
    return cursor_ok(in);
}

static bool read_resources(struct cursor *in, const struct rpkg_header *header,
                           const struct rpkg_layout *layout, struct inventory *inventory)
{
    size_t total = inventory->resource_count + header->count;
    if (total > MAX_ENTRY_COUNT)
        return cursor_fail(in, "%zu resources pass the limit of %zu", total, MAX_ENTRY_COUNT);
    if (!ARRAY_RESERVE(inventory->resources, inventory->resource_capacity, total))
        return error_no_memory(in->error);
    for (size_t i = inventory->resource_count; i < total; i++) {
        struct resource *resource = &inventory->resources[i];
        *resource =
            (struct resource){.package = (uint32_t)inventory->package_count - 1, .row = NO_ROW};
        resource->id = cursor_u64(in);
        resource->offset = cursor_u64(in);
        resource->size_word = cursor_u32(in);
    }
    while (inventory->resource_count < total &&
           read_record(in, layout, &inventory->resources[inventory->resource_count]))
        inventory->resource_count++;
    if (!layout->records_fit)
        cursor_fail(in, "the info table does not have its stated size");
    return cursor_ok(in);
}

static bool check_data(const struct inventory *inventory, size_t first, struct error *error)
{
    const struct package *package = &inventory->packages[inventory->package_count - 1];
    size_t outside_count = 0;
    for (size_t i = first; i < inventory->resource_count; i++) {
        const struct resource *resource = &inventory->resources[i];
        uint32_t size = resource_stored_size(resource);
        outside_count += size > 0 && (resource->offset < package->data_offset ||
                                      !range_fits(resource->offset, size, package->content->size));
    }
    if (outside_count == 0)
        return true;
    format_error(error, package->content->size,
                 "%zu of its %" PRIu32 " resources lie outside its data, and cannot be read",
                 outside_count, package->resource_count);
    return error_remedy(error, "copy the file again");
}

bool rpkg_read(struct inventory *inventory, struct stream *content, const char *name,
               struct error *error)
{
    uint8_t head[PROBE_SIZE];
    size_t head_size = (size_t)MIN(content->size, sizeof head);
    struct rpkg_header header = {0};
    if (!stream_read(content, 0, head, head_size, error) ||
        !parse_header(bytes_of(head, head_size), &header, error))
        return false;
    struct rpkg_layout layout = choose_layout(content, &header);
    if (!check_layout(content, &header, &layout, error))
        return false;

    struct package *package = &inventory->packages[inventory->package_count++];
    *package = (struct package){
        .content = stream_retain(content),
        .version = header.version,
        .is_patch = layout.is_patch,
        .resource_count = header.count,
        .records_offset = layout.records,
        .data_offset = layout.data,
    };
    snprintf(package->name, sizeof package->name, "%s", name);

    size_t first = inventory->resource_count;
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, error);
    cursor_reset(in, header.size, layout.data);
    bool is_read = (!layout.is_patch || read_deletions(in, package)) &&
                   read_resources(in, &header, &layout, inventory);
    return is_read && check_data(inventory, first, error);
}
