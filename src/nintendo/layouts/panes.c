/*
 *     pane       08 u8 flags, u8 origin, u8 alpha, 0C name, 2C f32 translation, rotation,
 *                scale and size
 *     pic1       54 four colours, u16 material, u8 count, at 68 that many sets of 8 f32
 *     txt1       56 u16 bytes of text, u16 material, u16 font, 64 u32 offset of the text,
 *                two colours, two f32 of font size, 80 u32 offset of its id
 *     prt1       54 u32 count, two f32, overrides that start with a pane's name, the name of
 *                a layout
 *     material   name, two colours and u32 flags, or from version 8 u32 flags, 4 bytes and the
 *                colours; then for each texture u16 index, 2 bytes
 *     user data  08 u16 count, at 0C each: u32 offsets of name and data, u16 count, u8 type
 */
#include "nintendo/layouts/panes.h"

#include "format/record.h"
#include "nintendo/layouts/sections.h"
#include "nintendo/references.h"
#include "text/text.h"

enum {
    MATERIAL_NAME_SIZE = 28,
    TEXTURE_COUNT_MASK = 3,
    COLOUR_SIZE = 4,
    OVERRIDE_SIZE = 40,
    USER_DATUM_SIZE = 12,
};

enum user_data_type {
    DATA_TEXT,
    DATA_INTS,
    DATA_FLOATS,
};

static void put_colours(const struct document *document, uint64_t offset, size_t count)
{
    json_put_line_array(document->json, "colors");
    for (size_t i = 0; i < count; i++) {
        char text[1 + 2 * COLOUR_SIZE] = "#";
        struct bytes colour = document_bytes(document, offset + i * COLOUR_SIZE, COLOUR_SIZE);
        text_write_hex(text + 1, colour.data, colour.size);
        json_text(document->json, bytes_of(text, sizeof text));
    }
    json_end_array(document->json);
}

static void write_listed_name(const struct document *document, struct layout_list list,
                              size_t index)
{
    if (index < list.count)
        sections_write_string(document, list.section + LAYOUT_LIST_OFFSETS, index);
    else
        json_number(document->json, (int64_t)index);
}

void pane_write_material(const struct layout *layout, size_t index)
{
    const struct document *document = layout->document;
    if (index >= layout->materials.count) {
        json_number(layout->json, (int64_t)index);
        return;
    }
    layout->shows_material[index] = true;
    uint64_t section = layout->materials.section;
    uint64_t material = section + document_u32(document, section + LAYOUT_LIST_OFFSETS + 4 * index);
    uint64_t fields = material + MATERIAL_NAME_SIZE;
    bool is_late = sections_are_late(document);
    size_t count = document_u32(document, fields + (is_late ? 0 : 8)) & TEXTURE_COUNT_MASK;
    uint64_t textures = fields + (is_late ? 16 : 12);
    json_begin_line_object(layout->json);
    json_put_text(layout->json, "name",
                  document_padded_string(document, material, MATERIAL_NAME_SIZE));
    put_colours(document, fields + (is_late ? 8 : 0), 2);
    json_put_array(layout->json, "textures");
    for (size_t i = 0; i < count; i++)
        write_listed_name(document, layout->textures, document_u16(document, textures + 4 * i));
    json_end_array(layout->json);
    json_end_object(layout->json);
}

static void put_material(const struct layout *layout, uint64_t at)
{
    json_key(layout->json, "material");
    pane_write_material(layout, document_u16(layout->document, at));
}

static void put_picture(const struct layout *layout, uint64_t pane)
{
    const struct document *document = layout->document;
    put_colours(document, pane + 0x54, 4);
    put_material(layout, pane + 0x64);
    size_t count = document_u8(document, pane + 0x66);
    struct cursor in = document_at(document, pane + 0x68);
    json_put_line_array(layout->json, "uv");
    for (size_t i = 0; i < count; i++)
        document_write_vector(layout->json, &in, 8);
    json_end_array(layout->json);
}

static void put_text(const struct document *document, uint64_t offset, size_t size)
{
    struct bytes units = document_bytes(document, offset, size - size % 2);
    while (units.size > 0 && load_u16(units.data + units.size - 2, ORDER_LITTLE) == 0)
        units.size -= 2;
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    text_append_utf16(&text, units, document->order);
    json_put_text(document->json, "text", buffer_bytes(&text));
}

static void put_text_box(const struct layout *layout, uint64_t pane)
{
    struct document *document = layout->document;
    put_material(layout, pane + 0x58);
    json_key(layout->json, "font");
    write_listed_name(document, layout->fonts, document_u16(document, pane + 0x5A));
    size_t size = document_u16(document, pane + 0x56);
    document->work += size;
    put_text(document, pane + document_u32(document, pane + 0x64), size);
    put_colours(document, pane + 0x68, 2);
    document_put_vector(document, "font_size", pane + 0x70, 2);
    uint32_t id = document_u32(document, pane + 0x80);
    if (id != 0)
        json_put_text(layout->json, "text_id", document_string(document, pane + id));
}

static void put_part(struct document *document, uint64_t pane)
{
    uint64_t overrides = pane + 0x60;
    size_t count = document_count(document, overrides, document_u32(document, pane + 0x54),
                                  OVERRIDE_SIZE, "overrides");
    document_put_vector(document, "magnify", pane + 0x58, 2);
    json_key(document->json, "overrides");
    sections_write_names(document, overrides, count, OVERRIDE_SIZE, PANE_NAME_SIZE);
    struct bytes name = document_string(document, overrides + count * OVERRIDE_SIZE);
    json_put_text(document->json, "layout", name);
    refer_to_file(document, "blyt/", name, ".bflyt", REFERENCE_BY_PATH);
}

void pane_put(const struct layout *layout, uint64_t section)
{
    static const struct record_field fields[] = {
        {"origin", 0x09, &record_u8},
        {"alpha", 0x0A, &record_u8},
        {"translation", 0x2C, &record_vector3},
        {"rotation", 0x38, &record_vector3},
        {"scale", 0x44, &record_vector2},
        {"size", 0x4C, &record_vector2},
        {0},
    };
    struct document *document = layout->document;
    struct bytes type = document_bytes(document, section, 3);
    json_put_text(layout->json, "type", type);
    json_put_bool(layout->json, "visible", document_u8(document, section + 8) & 1);
    record_put(document, fields, section);
    if (bytes_start_with(type, "pic"))
        put_picture(layout, section);
    else if (bytes_start_with(type, "txt"))
        put_text_box(layout, section);
    else if (bytes_start_with(type, "prt"))
        put_part(document, section);
}

static void write_user_datum(struct document *document, uint64_t datum)
{
    uint64_t data = datum + document_u32(document, datum + 4);
    size_t count = document_u16(document, datum + 8);
    unsigned type = document_u8(document, datum + 10);
    if (type == DATA_TEXT) {
        json_text(document->json, document_padded_string(document, data, count));
    } else if (type == DATA_INTS || type == DATA_FLOATS) {
        struct cursor in = document_at(document, data);
        json_begin_line_array(document->json);
        for (size_t i = 0; i < count && document_ok(document); i++) {
            if (type == DATA_INTS)
                json_number(document->json, cursor_signed(&in, 4));
            else
                json_float(document->json, cursor_f32(&in));
        }
        json_end_array(document->json);
    } else {
        json_null(document->json);
    }
}

void pane_put_user_data(struct document *document, uint64_t section)
{
    size_t count = document_u16(document, section + 8);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "user_data");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint64_t datum = section + 0x0C + i * USER_DATUM_SIZE;
        key_set_write(&keys, document->json,
                      document_string(document, datum + document_u32(document, datum)));
        write_user_datum(document, datum);
    }
    json_end_object(document->json);
}
