#include "nintendo/archives/sarc.h"

#include <inttypes.h>

#include "base/memory.h"
#include "nintendo/signature.h"

enum {
    MARK_OFFSET = 6,
    DATA_START_OFFSET = 12,
    FILE_TABLE_OFFSET = 20,
    ENTRY_SIZE = 16,
    NAME_POSITION_MASK = 0xFFFFFF, /* the top byte numbers the names that share a hash */
    NAME_ALIGNMENT = 4,
    MAX_NAME = 1024,
};

static void expect_tag(struct cursor *in, const char *tag)
{
    uint64_t offset = cursor_offset(in);
    if (bytes_start_with(cursor_bytes(in, strlen(tag)), tag))
        return;
    cursor_seek(in, offset);
    cursor_fail(in, "this is not a SARC archive: \"%s\" should be here", tag);
}

static uint32_t read_data_offset(struct cursor *in)
{
    expect_tag(in, SARC_MAGIC);
    cursor_seek(in, MARK_OFFSET);
    signature_read_order(in);
    return cursor_u32_at(in, DATA_START_OFFSET);
}

bool sarc_measure_tables(struct bytes header, uint64_t *size, struct error *error)
{
    struct cursor in = cursor_over(header, ORDER_LITTLE, error);
    *size = read_data_offset(&in);
    return cursor_ok(&in);
}

bool sarc_open(struct sarc *sarc, struct bytes tables, uint64_t size, struct error *error)
{
    struct cursor in = cursor_over(tables, ORDER_LITTLE, error);
    *sarc = (struct sarc){.data_offset = read_data_offset(&in), .size = size};
    sarc->order = in.order;
    cursor_seek(&in, FILE_TABLE_OFFSET);
    expect_tag(&in, "SFAT");
    cursor_skip(&in, 2);
    uint16_t count = cursor_u16(&in);
    cursor_skip(&in, 4);
    sarc->count = cursor_count(&in, count, ENTRY_SIZE, "SARC entries");
    sarc->entries = cursor_bytes(&in, sarc->count * ENTRY_SIZE);
    expect_tag(&in, "SFNT");
    cursor_skip(&in, 4);
    sarc->names = cursor_bytes(&in, cursor_remaining(&in));
    return cursor_ok(&in);
}

static bool find_name(struct bytes names, size_t start, struct bytes *name)
{
    if (start >= names.size)
        return false;
    size_t room = MIN(names.size - start, MAX_NAME);
    *name = bytes_of(names.data + start, strnlen((const char *)names.data + start, room));
    return name->size < room;
}

bool sarc_read_member(const struct sarc *sarc, size_t number, struct sarc_member *member,
                      struct error *error)
{
    struct cursor in = cursor_over(sarc->entries, sarc->order, error);
    cursor_seek(&in, number * ENTRY_SIZE);
    *member = (struct sarc_member){.name = bytes_of("", 0), .hash = cursor_u32(&in)};
    uint32_t name_word = cursor_u32(&in);
    uint32_t start = cursor_u32(&in);
    uint32_t end = cursor_u32(&in);
    member->offset = sarc->data_offset + start;
    member->size = end - start;

    uint64_t entry_offset = SARC_HEADER_SIZE + number * ENTRY_SIZE;
    size_t name_start = (size_t)(name_word & NAME_POSITION_MASK) * NAME_ALIGNMENT;
    if (name_word != 0 && !find_name(sarc->names, name_start, &member->name))
        return format_error(error, entry_offset, "the name of member 0x%08" PRIx32 " is damaged",
                            member->hash);
    if (end >= start && range_fits(member->offset, member->size, sarc->size))
        return true;
    format_error(error, entry_offset,
                 "member 0x%08" PRIx32 " \"%.*s\" lies outside the archive's %" PRIu64 " bytes",
                 member->hash, (int)member->name.size, member->name.data, sarc->size);
    return error_remedy(error, "copy the file again");
}
