/* A SARC archive as a folder. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/archives/sarc.h"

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
    return catalog_add_range(catalog, &entry, (struct range){member->offset, member->size},
                             MEMBER_AT_PATH);
}

static void add_members(struct catalog *catalog, const struct sarc *sarc)
{
    struct error fault = {0};
    for (uint32_t i = 0; i < sarc->count; i++) {
        struct sarc_member member;
        if (!sarc_read_member(sarc, i, &member, &fault)) {
            catalog_add_fault(catalog, &fault);
            error_clear(&fault);
        } else if (add_member(catalog, &member, i) == NO_ROW) {
            break;
        }
    }
}

static bool index_archive(struct container *container, struct error *error)
{
    SCOPED(loan_return) struct loan tables = {0};
    struct sarc sarc;
    bool is_indexed = borrow_tables(container->content, &tables, error) &&
                      sarc_open(&sarc, tables.bytes, container->content->size, error);
    if (is_indexed)
        add_members(container->catalog, &sarc);
    return is_indexed;
}

/* Mods are often git clones, and git has files named pack-HASH.pack and loose-HASH.pack. */
static bool accepts_name(const char *name)
{
    const char *dash = strchr(name, '-');
    bool has_prefix = strncmp(name, "pack-", strlen("pack-")) == 0 ||
                      strncmp(name, "loose-", strlen("loose-")) == 0;
    return !has_prefix || strcmp(dash + 1 + strspn(dash + 1, "0123456789abcdef"), ".pack") != 0;
}

const struct reader sarc_reader = {
    .name = "SARC archive",
    .games = FROM_EITHER_ZELDA,
    /* Breath of the Wild puts an "s" before the extension of a file that is wrapped in Yaz0. */
    .extensions =
        EXTENSIONS(".sarc", ".ssarc", ".pack", ".bfarc", ".sbfarc", ".bkres", ".blarc", ".sblarc",
                   ".genvb", ".sgenvb", ".ta", ".sstera", ".bactorpack", ".sbactorpack",
                   ".beventpack", ".sbeventpack", ".bmodelsh", ".sbmodelsh"),
    .accepts_name = accepts_name,
    .magic = SARC_MAGIC,
    .min_size = SARC_HEADER_SIZE,
    .index = index_archive,
    .has_tiny_entries = true,
    .is_archive = true,
};
