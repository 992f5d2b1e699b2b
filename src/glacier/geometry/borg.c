/*
 * BORG, a skeleton, little-endian:
 *
 *     at 0          u64 offset of the header
 *     header        u32 count of bones, u32, u32 offsets of the bones, the bind pose, the inverse
 *                   matrices, the constraints and the pose header
 *     bone          3 f32 centre, i32 parent, 3 f32 size, a name in 34 bytes, u8 body part, u8
 *     bind pose     for each bone a quaternion and a position, 4 f32 each
 *     constraints   u32 count, and records that start with a u8 kind and a u8 bone
 *     pose header   ten u32, as in `enum pose_field`. A pose is a facial expression.
 */
#include "glacier/geometry/borg.h"

#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "format/record.h"
#include "glacier/resource_json.h"
#include "media/model/glb.h"

enum {
    BONES = 8,
    BIND_POSE = 12,
    INVERSE_MATRICES = 16,
    CONSTRAINTS = 20,
    POSES = 24,

    BONE_SIZE = 64,
    PARENT = 12,
    NAME = 28,
    BONE_NAME_SIZE = 34,
    TRANSFORM_SIZE = 32,
    MATRIX_SIZE = 48,
    POSE_ENTRY_SIZE = 48,

    LOOK_AT = 1,
    LOOK_AT_SIZE = 56,
    TARGET_COUNT = 2,
    UP_BONE = 8,
    TARGET_BONES = 9,
    TARGET_WEIGHTS = 12,
    TARGET_POSITIONS = 20,
    MAX_TARGETS = 2,
    TWIST = 2,
    TWIST_SIZE = 8,
};

enum pose_field {
    ENTRIES,
    ENTRY_BONES,
    ENTRY_COUNT,
    FIRST_ENTRIES,
    ENTRY_COUNTS,
    POSE_COUNT,
    POSE_NAMES,
    NAME_OFFSETS,
    FACE_BONES,
    FACE_BONE_COUNT,
};

static uint64_t header_field(const struct document *document, unsigned offset)
{
    return document_u32(document, document_u64(document, 0) + offset);
}

static uint32_t item_of(const struct document *document, uint64_t array, uint64_t number)
{
    return document_u32(document, array + number * sizeof(uint32_t));
}

static uint32_t pose_field(const struct document *document, enum pose_field field)
{
    uint64_t header = header_field(document, POSES);
    return header != 0 ? item_of(document, header, field) : 0;
}

static void read_names(struct document *document, struct key_set *names)
{
    uint64_t bones = header_field(document, BONES);
    size_t count = document_count(document, bones, header_field(document, 0), BONE_SIZE, "bones");
    for (size_t i = 0; i < count; i++)
        key_set_claim(
            names, document_padded_string(document, bones + i * BONE_SIZE + NAME, BONE_NAME_SIZE));
}

static void put_bones(struct document *document)
{
    static const struct record_field transform[] = {
        {"position", 16, &record_vector3}, {"rotation", 0, &record_vector4}, {0}};
    static const struct record_field shape[] = {{"centre", 0, &record_vector3},
                                                {"size", 16, &record_vector3},
                                                {"body_part", 62, &record_u8},
                                                {0}};
    SCOPED(key_set_free) struct key_set names = {0};
    read_names(document, &names);
    struct json *json = document->json;
    json_put_object(json, "bones");
    for (size_t i = 0; i < names.keys.count && document_ok(document); i++) {
        uint64_t bone = header_field(document, BONES) + i * BONE_SIZE;
        json_key_text(json, key_set_at(&names, i));
        json_begin_object(json);
        resource_json_put_parent(json, &names, (int32_t)document_u32(document, bone + PARENT));
        record_put(document, transform, header_field(document, BIND_POSE) + i * TRANSFORM_SIZE);
        record_put(document, shape, bone);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_bone(const struct document *document, const struct key_set *names, const char *key,
                     uint64_t at)
{
    json_key(document->json, key);
    key_set_write_reference(names, document->json, document_u8(document, at));
}

static void put_look_at(struct document *document, const struct key_set *names, uint64_t at)
{
    static const struct record_field fields[] = {{"up_position", 44, &record_vector3},
                                                 {"up_mode", 7, &record_u8},
                                                 {"look_axis", 3, &record_u8},
                                                 {"up_axis", 4, &record_u8},
                                                 {"look_flip", 5, &record_u8},
                                                 {"up_flip", 6, &record_u8},
                                                 {0}};
    struct json *json = document->json;
    size_t count = document_u8(document, at + TARGET_COUNT);
    if (count > MAX_TARGETS)
        format_error(document->error, at, "a constraint has %zu targets", count);
    json_put_array(json, "targets");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_object(json);
        put_bone(document, names, "bone", at + TARGET_BONES + i);
        json_put_float(json, "weight",
                       document_f32(document, at + TARGET_WEIGHTS + i * sizeof(float)));
        document_put_vector(document, "position", at + TARGET_POSITIONS + i * record_vector3.size,
                            3);
        json_end_object(json);
    }
    json_end_array(json);
    put_bone(document, names, "up_bone", at + UP_BONE);
    record_put(document, fields, at);
}

static void put_constraints(struct document *document)
{
    SCOPED(key_set_free) struct key_set names = {0};
    read_names(document, &names);
    struct json *json = document->json;
    uint64_t at = header_field(document, CONSTRAINTS);
    uint32_t count = at != 0 ? document_u32(document, at) : 0;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "constraints");
    for (at += sizeof count; count > 0 && document_ok(document); count--) {
        uint8_t kind = document_u8(document, at);
        uint8_t bone = document_u8(document, at + 1);
        key_set_write_name_or_number(&keys, json, key_set_at(&names, bone), bone);
        json_begin_object(json);
        if (kind == LOOK_AT) {
            put_look_at(document, &names, at);
        } else if (kind == TWIST) {
            put_bone(document, &names, "reference_bone", at + 2);
            json_put_float(json, "weight", document_f32(document, at + 4));
        } else {
            format_error(document->error, at, "a constraint is of the unknown kind %u", kind);
        }
        json_end_object(json);
        at += kind == LOOK_AT ? LOOK_AT_SIZE : TWIST_SIZE;
    }
    json_end_object(json);
}

static void write_bone_list(struct document *document, const struct key_set *names, uint64_t list,
                            uint32_t length)
{
    size_t count = document_count(document, list, length, sizeof(uint32_t), "bones");
    json_begin_line_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++)
        key_set_write_reference(names, document->json, item_of(document, list, i));
    json_end_array(document->json);
}

static void put_poses(struct document *document)
{
    SCOPED(key_set_free) struct key_set names = {0};
    read_names(document, &names);
    struct json *json = document->json;
    uint64_t offsets = pose_field(document, NAME_OFFSETS);
    size_t count = document_count(document, offsets, pose_field(document, POSE_COUNT),
                                  sizeof(uint32_t), "poses");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "poses");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint64_t name = (uint64_t)pose_field(document, POSE_NAMES) + item_of(document, offsets, i);
        uint64_t first = item_of(document, pose_field(document, FIRST_ENTRIES), i);
        key_set_write(&keys, json, document_string(document, name));
        write_bone_list(document, &names,
                        pose_field(document, ENTRY_BONES) + first * sizeof(uint32_t),
                        item_of(document, pose_field(document, ENTRY_COUNTS), i));
    }
    json_end_object(json);
    json_key(json, "face_bones");
    write_bone_list(document, &names, pose_field(document, FACE_BONES),
                    pose_field(document, FACE_BONE_COUNT));
    struct bytes transforms =
        document_bytes(document, pose_field(document, ENTRIES),
                       (uint64_t)pose_field(document, ENTRY_COUNT) * POSE_ENTRY_SIZE);
    struct bytes matrices = document_bytes(document, header_field(document, INVERSE_MATRICES),
                                           (uint64_t)names.keys.count * MATRIX_SIZE);
    resource_json_put_digest(document, matrices, transforms);
}

static void write_skeleton(struct document *document)
{
    static document_writer *const parts[] = {put_bones, put_constraints, put_poses};
    json_begin_object(document->json);
    document_put_parts(document, parts, COUNT_OF(parts));
    json_end_object(document->json);
}

/* The stored quaternion is the conjugate of glTF's, and a matrix is stored column by column. */
static void read_transforms(const struct document *document, size_t number, struct bone *bone)
{
    struct cursor in =
        document_at(document, header_field(document, BIND_POSE) + number * TRANSFORM_SIZE);
    bone->pose = identity_pose;
    for (size_t i = 0; i < QUATERNION_SIZE; i++)
        bone->pose.rotation[i] = i < AXES ? -cursor_f32(&in) : cursor_f32(&in);
    for (size_t i = 0; i < AXES; i++)
        bone->pose.translation[i] = cursor_f32(&in);
    cursor_seek(&in, header_field(document, INVERSE_MATRICES) + number * MATRIX_SIZE);
    for (size_t column = 0; column <= AXES; column++) {
        for (size_t row = 0; row < AXES; row++)
            bone->inverse_bind.rows[row][column] = cursor_f32(&in);
    }
}

void borg_add_bones(struct document *document, struct model *model)
{
    SCOPED(key_set_free) struct key_set names = {0};
    read_names(document, &names);
    model->is_z_up = true;
    for (size_t i = 0; i < names.keys.count && document_ok(document); i++) {
        uint64_t stored = header_field(document, BONES) + i * BONE_SIZE;
        struct bone bone = {key_set_at(&names, i),
                            (int32_t)document_u32(document, stored + PARENT)};
        read_transforms(document, i, &bone);
        if (document_ok(document))
            model_add_bone(model, &bone, document->error);
    }
}

static struct stream *open_model(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, borg_add_bones, error);
}

RESOURCE_READER_WITH(glacier_borg_reader, ".borg", NULL,
                     {".json", LIST_JSON, .write = write_skeleton},
                     {".glb", LIST_MEDIA, .open = open_model});
