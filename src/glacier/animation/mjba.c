/*
 * MJBA, an animation clip, little-endian. The public account of its tracks leaves bytes
 * unexplained, so they are not decoded.
 *
 *     i64 references to the MRTR and to the ATMD, a transform of 48 bytes
 *     8 bytes, u32 n, u32, n f32, 8 bytes
 *     u32 a, u32 b, a times b transforms, 8 bytes
 *     bone map: u32 bones in the rig, u32 animated bones, u64 offsets of an i16 for each of either
 *     80 bytes, f32 duration, 12 bytes, u32 frames, f32 frames a second
 *     tracks, which start with their u32 size; root motion, 8 f32 a frame
 */
#include "format/formats.h"
#include "glacier/resource_json.h"

enum {
    EVENTS = 8,
    FLOAT_COUNT = 72,
    TRANSFORM_SIZE = 48,
    MAP_ALIGNMENT = 128,
    CONSTANTS_SIZE = 80,
    AFTER_DURATION = 12,
    ROOT_MOTION_SIZE = 32,
};

static void put_references(struct document *document)
{
    resource_json_put_reference(document, "rig", (uint32_t)document_u64(document, 0));
    resource_json_put_reference(document, "events", (uint32_t)document_u64(document, EVENTS));
}

static void seek_bone_map(struct cursor *in)
{
    uint64_t float_count = cursor_u32_at(in, FLOAT_COUNT);
    cursor_skip(in, sizeof(uint32_t) + float_count * sizeof(float) + sizeof(uint64_t));
    uint64_t rows = cursor_u32(in);
    uint64_t count = cursor_count(in, rows * cursor_u32(in), TRANSFORM_SIZE, "transforms");
    cursor_skip(in, count * TRANSFORM_SIZE + sizeof(uint64_t));
}

static void put_clip(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    seek_bone_map(&in);
    uint64_t map = cursor_offset(&in);
    uint32_t rig_bones = cursor_u32(&in);
    uint32_t animated_bones = cursor_u32(&in);
    cursor_skip(&in, sizeof(uint64_t));
    uint64_t map_size = cursor_u64(&in) + animated_bones * (uint64_t)sizeof(int16_t);
    cursor_seek(&in, map + (map_size / MAP_ALIGNMENT + 1) * MAP_ALIGNMENT + CONSTANTS_SIZE);

    json_put_float(json, "duration", cursor_f32(&in));
    cursor_skip(&in, AFTER_DURATION);
    uint64_t frames = cursor_u32(&in);
    json_put_number(json, "frames", (int64_t)frames);
    json_put_float(json, "rate", cursor_f32(&in));
    json_put_number(json, "rig_bones", rig_bones);
    json_put_number(json, "animated_bones", animated_bones);

    struct bytes tracks = cursor_bytes(&in, document_u32(document, cursor_offset(&in)));
    struct bytes root_motion = cursor_bytes(&in, frames * ROOT_MOTION_SIZE);
    if (cursor_remaining(&in) > 0)
        cursor_fail(&in, "the clip's sizes do not add up to that of the file");
    resource_json_put_digest(document, tracks, root_motion);
}

static void write_clip(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_references, put_clip);
}

RESOURCE_READER(glacier_mjba_reader, write_clip, NULL, ".mjba");
