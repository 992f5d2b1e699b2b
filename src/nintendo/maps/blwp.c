/*
 * BLWP, where trees and rocks stand. Only that of Breath of the Wild is public. It is big-endian:
 *
 *     "PrOD", at 14 u32 count of groups, u32 offset of the strings, at 20 the groups
 *     group     u32 size of its instances, u32 their count, u32 its actor's string, u32 0
 *     instance  3 f32 position, 3 f32 rotation in degrees, f32 scale, u32 0
 */
#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/references.h"

enum {
    GROUP_COUNT = 0x14,
    STRINGS = 0x18,
    GROUPS = 0x20,
    GROUP_HEADER_SIZE = 16,
    INSTANCE_SIZE = 32,
};

static void write_instances(struct document *document, uint64_t group)
{
    static const struct record_field fields[] = {{"position", 0, &record_vector3},
                                                 {"rotation", 12, &record_vector3},
                                                 {"scale", 24, &record_f32},
                                                 {0}};
    uint64_t instances = group + GROUP_HEADER_SIZE;
    size_t count = document_count(document, instances, document_u32(document, group + 4),
                                  INSTANCE_SIZE, "instances");
    json_begin_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_object(document->json);
        record_put(document, fields, instances + i * INSTANCE_SIZE);
        json_end_object(document->json);
    }
    json_end_array(document->json);
}

static void put_actors(struct document *document)
{
    if (!bytes_start_with(document->file, "PrOD")) {
        document_unsupported(document, "only the BLWP of Breath of the Wild has a public layout");
        return;
    }
    header_put_order(document, ORDER_BIG);
    uint32_t count = document_u32(document, GROUP_COUNT);
    uint64_t strings = document_u32(document, STRINGS);
    uint64_t group = GROUPS;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "actors");
    for (uint32_t i = 0; i < count && document_ok(document); i++) {
        struct bytes name = document_string(document, strings + document_u32(document, group + 8));
        key_set_write(&keys, document->json, name);
        refer_to_text(document, name, false);
        write_instances(document, group);
        group += GROUP_HEADER_SIZE + (uint64_t)document_u32(document, group);
    }
    json_end_object(document->json);
}

static const struct header header = {
    .format = "BLWP",
    .fields = RECORD_FIELDS({"count", 4, &record_u32}),
    .put_body = put_actors,
};

static void write_placements(struct document *document)
{
    header_write(document, &header);
}

const struct reader blwp_reader = {
    .name = "BLWP",
    .extensions = EXTENSIONS(".blwp", ".sblwp"),
    .views = VIEWS({".json", LIST_JSON, .write = write_placements}),
    .document_references = document_list_references,
};
