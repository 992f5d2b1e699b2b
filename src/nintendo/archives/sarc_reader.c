/* A SARC archive as a folder. Its state is an array: the range of each member. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/archives/sarc.h"
#include "stream/compose.h"

static bool borrow_tables(struct stream *content, struct loan *tables, struct error *error)
{
    uint8_t storage[SARC_HEADER_SIZE];
    struct bytes header = bytes_of(storage, (size_t)MIN(content->size, sizeof storage));
    uint64_t size;
    return stream_read(content, 0, storage, header.size, error) &&
           sarc_measure_tables(header, &size, error) &&
           stream_borrow(content, 0, MIN(size, content->size), tables, error);
}

static row_id add_member(struct catalog *catalog, const struct sarc_member *member, uint32_t item)
{
    struct entry entry = {.name = member->name, .item = item};
    char hash[sizeof "0x12345678"];
    if (entry.name.size == 0) {
        snprintf(hash, sizeof hash, "0x%08" PRIx32, member->hash);
        entry.name = bytes_of_string(hash);
    }
    return catalog_add_member(catalog, &entry, member->size, MEMBER_AT_PATH);
}

static bool add_members(struct container *container, const struct sarc *sarc, struct error *error)
{
    struct range *ranges = container->state = memory_zeroed(sarc->count, sizeof *ranges);
    if (!ranges)
        return error_no_memory(error);
    container->state_size = sarc->count * sizeof *ranges;
    struct error fault = {0};
    for (uint32_t i = 0; i < sarc->count; i++) {
        struct sarc_member member;
        if (!sarc_read_member(sarc, i, &member, &fault)) {
            catalog_add_fault(container->catalog, &fault);
            error_clear(&fault);
            continue;
        }
        ranges[i] = (struct range){member.offset, member.size};
        if (add_member(container->catalog, &member, i) == NO_ROW)
            break;
    }
    return true;
}

static bool index_archive(struct container *container, struct error *error)
{
    struct loan tables = {0};
    struct sarc sarc;
    bool is_indexed = borrow_tables(container->content, &tables, error) &&
                      sarc_open(&sarc, tables.bytes, container->content->size, error) &&
                      add_members(container, &sarc, error);
    loan_return(&tables);
    return is_indexed;
}

static uint64_t member_size(const void *state, uint32_t item)
{
    return ((const struct range *)state)[item].size;
}

static struct stream *open_member(const struct subject *subject, struct error *error)
{
    struct range range = ((const struct range *)subject->state)[subject->item];
    return stream_slice(subject->content, range.offset, range.size, error);
}

/* Breath of the Wild puts an "s" before the extension of a file that is wrapped in Yaz0. */
static const char *const extensions[] = {
    ".sarc",        ".ssarc",    ".pack",       ".bfarc",       ".sbfarc",
    ".bkres",       ".blarc",    ".sblarc",     ".genvb",       ".sgenvb",
    ".ta",          ".sstera",   ".bactorpack", ".sbactorpack", ".beventpack",
    ".sbeventpack", ".bmodelsh", ".sbmodelsh",  NULL,
};

const struct reader sarc_reader = {
    .name = "SARC archive",
    .games = FROM_EITHER_ZELDA,
    .extensions = extensions,
    .magic = SARC_MAGIC,
    .min_size = SARC_HEADER_SIZE,
    .index = index_archive,
    .free_state = free,
    .has_tiny_entries = true,
    .member_size = member_size,
    .open_member = open_member,
};
