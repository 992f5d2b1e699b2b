/*
 * BFLYT, the layout of a screen. Its sections:
 *
 *     lyt1              0C f32 width, f32 height, 1C name
 *     txl1, fnl1, mat1  textures, fonts and materials
 *     pan1 and others   a pane; pas1 and pae1 enclose its children
 *     usd1              user data of the pane before it, or of the layout
 *     grp1              08 name in 34 bytes, u16 count, the names of panes; grs1 and gre1
 *                       nest these
 */
#include "base/bounds.h"
#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/layouts/panes.h"
#include "nintendo/layouts/sections.h"

#define PANE_TAGS "pan1pic1txt1wnd1prt1bnd1scr1ali1cpt1"
#define KNOWN_TAGS PANE_TAGS "lyt1txl1fnl1mat1pas1pae1grp1grs1gre1"

enum {
    GROUP_NAME = 0x08,
    GROUP_NAME_SIZE = 34,
    GROUP_COUNT = 0x2A,
    GROUP_PANES = 0x2C,
    MAX_PANE_DEPTH = MAX_VALUE_DEPTH / 2 - 4, /* each takes two levels of JSON */
};

static bool is_pane(const struct document *document, struct section section)
{
    return section_is_one_of(document, section, PANE_TAGS);
}

static struct section put_panes(const struct layout *layout, const char *key,
                                struct section section, unsigned depth);

/* `section` is a pas1. Returns the one after its pae1. */
static struct section put_children(const struct layout *layout, struct section section,
                                   unsigned depth)
{
    struct document *document = layout->document;
    if (depth == MAX_PANE_DEPTH)
        format_error(document->error, section.offset, "panes nest deeper than %u", depth);
    section = put_panes(layout, "children", section_next(document, section), depth + 1);
    return section_next(document, section);
}

/* Returns the section after the pane and all that belongs to it. */
static struct section write_pane(const struct layout *layout, struct section section,
                                 unsigned depth)
{
    struct document *document = layout->document;
    json_begin_object(layout->json);
    struct json_mark mark = json_mark(layout->json);
    pane_put(layout, section.offset);
    document_recover(document, &mark);
    section = section_next(document, section);
    if (section_is(document, section, "usd1")) {
        pane_put_user_data(document, section.offset);
        section = section_next(document, section);
    }
    if (section_is(document, section, "pas1"))
        section = put_children(layout, section, depth);
    json_end_object(layout->json);
    return section;
}

/* Returns the pae1 that ends them, if there is one. */
static struct section put_panes(const struct layout *layout, const char *key,
                                struct section section, unsigned depth)
{
    struct document *document = layout->document;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(layout->json, key);
    while (section.offset != 0 && !(depth > 0 && section_is(document, section, "pae1")) &&
           document_ok(document)) {
        if (is_pane(document, section)) {
            key_set_write(
                &keys, layout->json,
                document_padded_string(document, section.offset + PANE_NAME, PANE_NAME_SIZE));
            section = write_pane(layout, section, depth);
        } else if (section_is(document, section, "pas1")) {
            key_set_write(&keys, layout->json, bytes_of_string("$undecoded"));
            json_begin_object(layout->json);
            section = put_children(layout, section, depth);
            json_end_object(layout->json);
        } else {
            section = section_next(document, section);
        }
    }
    json_end_object(layout->json);
    return section;
}

static void put_groups(struct document *document)
{
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "groups");
    for (struct section section = section_first(document); section.offset != 0;
         section = section_next(document, section)) {
        if (!section_is(document, section, "grp1"))
            continue;
        uint64_t group = section.offset;
        size_t count = document_u16(document, group + GROUP_COUNT);
        key_set_write(&keys, document->json,
                      document_padded_string(document, group + GROUP_NAME, GROUP_NAME_SIZE));
        sections_write_names(document, group + GROUP_PANES, count, PANE_NAME_SIZE, PANE_NAME_SIZE);
    }
    json_end_object(document->json);
}

static void put_own_user_data(struct document *document)
{
    struct section section = section_first(document);
    while (section.offset != 0 && !is_pane(document, section) &&
           !section_is(document, section, "usd1"))
        section = section_next(document, section);
    if (section_is(document, section, "usd1"))
        pane_put_user_data(document, section.offset);
}

/* That of a section which is not decoded. */
static bool has_other_user_data(struct document *document)
{
    bool may_be_own = true, follows_pane = false;
    for (struct section section = section_first(document); section.offset != 0;
         section = section_next(document, section)) {
        bool is_user_data = section_is(document, section, "usd1");
        if (is_user_data && !may_be_own && !follows_pane)
            return true;
        follows_pane = is_pane(document, section);
        may_be_own &= !follows_pane && !is_user_data;
    }
    return false;
}

static void put_other_materials(const struct layout *layout)
{
    json_put_array(layout->json, "other_materials");
    for (size_t i = 0; i < layout->materials.count && document_ok(layout->document); i++) {
        if (!layout->shows_material[i])
            pane_write_material(layout, i);
    }
    json_end_array(layout->json);
}

static struct layout_list find_list(struct document *document, const char *tag)
{
    uint64_t section = section_find(document, tag);
    return (struct layout_list){section, section == 0 ? 0 : document_u16(document, section + 8)};
}

static void put_body(struct document *document)
{
    struct layout layout = {document, document->json, find_list(document, "txl1"),
                            find_list(document, "fnl1"), find_list(document, "mat1")};
    SCOPED_FREE bool *shown =
        memory_zeroed_or_error(layout.materials.count, sizeof *shown, document->error);
    layout.shows_material = shown;
    if (!shown)
        return;
    uint64_t screen = section_find(document, "lyt1");
    if (screen != 0) {
        json_put_text(layout.json, "name", document_string(document, screen + 0x1C));
        record_put(document,
                   RECORD_FIELDS({"width", 0x0C, &record_f32}, {"height", 0x10, &record_f32}),
                   screen);
    }
    put_own_user_data(document);
    sections_put_strings(document, "textures", layout.textures.section + LAYOUT_LIST_OFFSETS,
                         layout.textures.count);
    sections_put_strings(document, "fonts", layout.fonts.section + LAYOUT_LIST_OFFSETS,
                         layout.fonts.count);
    put_panes(&layout, "panes", section_first(document), 0);
    put_other_materials(&layout);
    put_groups(document);
    sections_put_undecoded(document,
                           has_other_user_data(document) ? KNOWN_TAGS : KNOWN_TAGS "usd1");
}

static void write_layout(struct document *document)
{
    sections_write(document, "BFLYT", put_body);
}

const struct reader bflyt_reader = {
    .name = "BFLYT",
    .extensions = EXTENSIONS(".bflyt"),
    .magic = "FLYT",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_layout}),
    .document_references = document_list_references,
};
