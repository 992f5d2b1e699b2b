/*
 * BFLAN, an animation of a layout. Offsets count from the record that has them.
 *
 *     pat1    08 u16 order, u16 count of groups, u32 offsets of its name and of the groups' names;
 *             at 14, or 18 from version 8: s16 start, s16 end, u8 applies to children
 *     pai1    08 u16 frames, u8 loops, u8 0, u16 counts of textures and targets, u32 offset of the
 *             targets' offsets, the offsets of the textures' names
 *     target  name in 28 bytes, u8 count, u8 kind, u16 0, the offsets of its tags
 *     tag     4 characters, u8 count, 3 bytes, the offsets of its tracks
 *     track   u8 index, u8 component, u8 curve, u8 0, u16 count of keys, u16 0, u32 their offset
 *     key     f32 frame, then f32 value and f32 slope, or in a step curve u16 value and u16 0
 */
#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/layouts/sections.h"

enum {
    GROUP_NAME_SIZE = 36,
    TARGET_NAME_SIZE = 28,
    TARGET_OF_MATERIAL = 1, /* the last whose layout is known */
    CURVE_STEP = 1,
    CURVE_HERMITE = 2,
};

static void put_binding(struct document *document, uint64_t section)
{
    struct json *json = document->json;
    json_put_text(json, "name",
                  document_string(document, section + document_u32(document, section + 0x0C)));
    json_put_number(json, "order", document_u16(document, section + 8));
    record_put(document,
               RECORD_FIELDS({"start", 0, &record_i16}, {"end", 2, &record_i16},
                             {"binds_children", 4, &record_bool}),
               section + (sections_are_late(document) ? 0x18 : 0x14));
    size_t count = document_u16(document, section + 0x0A);
    uint64_t groups = section + document_u32(document, section + 0x10);
    json_key(json, "groups");
    sections_write_names(document, groups, count, GROUP_NAME_SIZE, GROUP_NAME_SIZE);
}

static void write_track(const struct document *document, struct bytes tag, uint64_t track)
{
    struct json *json = document->json;
    unsigned curve = document_u8(document, track + 2);
    size_t count = document_u16(document, track + 4);
    if (curve != CURVE_STEP && curve != CURVE_HERMITE)
        format_error(document->error, track + 2, "a track has the unknown curve %u", curve);
    struct cursor in = document_at(document, track + document_u32(document, track + 8));
    json_begin_line_object(json);
    json_put_text(json, "tag", tag);
    record_put(document, RECORD_FIELDS({"index", 0, &record_u8}, {"component", 1, &record_u8}),
               track);
    json_put_array(json, "keys");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        if (curve == CURVE_HERMITE) {
            document_write_vector(json, &in, 3);
            continue;
        }
        json_begin_array(json);
        json_float(json, cursor_f32(&in));
        json_number(json, cursor_u16(&in));
        json_end_array(json);
        cursor_skip(&in, 2);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_tracks(struct document *document, uint64_t target)
{
    size_t tag_count = document_u8(document, target + TARGET_NAME_SIZE);
    document->work += tag_count;
    json_put_array(document->json, "tracks");
    for (size_t i = 0; i < tag_count && document_ok(document); i++) {
        uint64_t tag = target + document_u32(document, target + TARGET_NAME_SIZE + 4 + 4 * i);
        size_t count = document_u8(document, tag + 4);
        for (size_t j = 0; j < count && document_ok(document); j++)
            write_track(document, document_bytes(document, tag, 4),
                        tag + document_u32(document, tag + 8 + 4 * j));
    }
    json_end_array(document->json);
}

static void write_target(struct document *document, uint64_t target)
{
    unsigned kind = document_u8(document, target + TARGET_NAME_SIZE + 1);
    json_begin_object(document->json);
    json_put_text(document->json, "name",
                  document_padded_string(document, target, TARGET_NAME_SIZE));
    json_put_number(document->json, "kind", kind);
    struct json_mark mark = json_mark(document->json);
    if (kind <= TARGET_OF_MATERIAL)
        put_tracks(document, target);
    else
        document_unsupported(document, "the tracks of this kind have no public layout");
    document_recover(document, &mark);
    json_end_object(document->json);
}

static void put_targets(struct document *document, uint64_t section)
{
    record_put(document, RECORD_FIELDS({"frames", 8, &record_u16}, {"loop", 0x0A, &record_bool}),
               section);
    sections_put_strings(document, "textures", section + 0x14,
                         document_u16(document, section + 0x0C));
    uint64_t offsets = section + document_u32(document, section + 0x10);
    size_t count =
        document_count(document, offsets, document_u16(document, section + 0x0E), 4, "targets");
    json_put_array(document->json, "targets");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_target(document, section + document_u32(document, offsets + 4 * i));
    json_end_array(document->json);
}

static void put_body(struct document *document)
{
    uint64_t binding = section_find(document, "pat1");
    uint64_t targets = section_find(document, "pai1");
    if (binding != 0)
        put_binding(document, binding);
    if (targets != 0)
        put_targets(document, targets);
    sections_put_undecoded(document, "pat1pai1");
}

static void write_animation(struct document *document)
{
    sections_write(document, "BFLAN", put_body);
}

const struct reader bflan_reader = {
    .name = "BFLAN",
    .extensions = EXTENSIONS(".bflan"),
    .magic = "FLAN",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_animation}),
};
