/*
 * MRTR, a Morpheme rig, little-endian:
 *
 *     header      a quaternion, u64 offset of the hierarchy, u32 trajectory bone, u32 root bone,
 *                 u64 offsets of the names, the rotations and the positions; those are 4 f32 a bone
 *     hierarchy   u32 count of bones, u32, u64 offset from here of an i32 parent for each
 */
#include "base/memory.h"
#include "format/formats.h"
#include "glacier/animation/string_table.h"
#include "glacier/resource_json.h"
#include "text/decimal.h"

enum {
    HIERARCHY = 16,
    TRAJECTORY_BONE = 24,
    ROOT_BONE = 28,
    NAMES = 32,
    ROTATIONS = 40,
    POSITIONS = 48,
    PARENTS = 8,
    VECTOR_SIZE = 16,
};

/* A name's id is its bone's number. A bone with none goes by that number. */
static void read_names(struct document *document, size_t count, struct key_set *names)
{
    struct string_table table = string_table_at(document, document_u64(document, NAMES));
    SCOPED_FREE size_t *entries = memory_zeroed_or_error(count, sizeof *entries, document->error);
    for (size_t i = 0; entries && i < table.count; i++) {
        uint32_t bone = string_table_id(document, &table, i);
        if (bone < count)
            entries[bone] = i + 1;
    }
    for (size_t bone = 0; entries && bone < count && document_ok(document); bone++) {
        char digits[DECIMAL_SIZE];
        document_claim_key(
            document, names,
            entries[bone] > 0
                ? string_table_name(document, &table, entries[bone] - 1)
                : bytes_of(digits, (size_t)(decimal_unsigned(digits, bone) - digits)));
    }
}

static void put_bones(struct document *document)
{
    struct json *json = document->json;
    uint64_t hierarchy = document_u64(document, HIERARCHY);
    uint64_t parents = hierarchy + document_u64(document, hierarchy + PARENTS);
    size_t count = document_count(document, parents, document_u32(document, hierarchy),
                                  sizeof(int32_t), "bones");
    SCOPED(key_set_free) struct key_set names = {0};
    read_names(document, count, &names);
    json_key(json, "root_bone");
    key_set_write_reference(&names, json, (int32_t)document_u32(document, ROOT_BONE));
    json_key(json, "trajectory_bone");
    key_set_write_reference(&names, json, (int32_t)document_u32(document, TRAJECTORY_BONE));
    json_put_object(json, "bones");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_key_text(json, key_set_at(&names, i));
        json_begin_object(json);
        resource_json_put_parent(json, &names,
                                 (int32_t)document_u32(document, parents + i * sizeof(int32_t)));
        document_put_vector(document, "position",
                            document_u64(document, POSITIONS) + i * VECTOR_SIZE, 3);
        document_put_vector(document, "rotation",
                            document_u64(document, ROTATIONS) + i * VECTOR_SIZE, 4);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_rig(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_bones);
}

RESOURCE_READER(glacier_mrtr_reader, write_rig, NULL, ".mrtr");
