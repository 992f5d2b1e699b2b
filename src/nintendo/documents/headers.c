#include "nintendo/documents/headers.h"

#include "base/memory.h"
#include "format/formats.h"
#include "format/record.h"
#include "nintendo/documents/aamp.h"
#include "nintendo/signature.h"
#include "nintendo/switch_header.h"
#include "text/text.h"

enum {
    MAX_FIELDS = 3,
    ASB_NAME_POINTER = 8,
    ASB_STRINGS_POINTER = 36,
    PHIVE_KIND_OFFSET = 10,
    PHIVE_CLOTH = 3,
    PHIVE_PARAMETERS_POINTER = 16,
    CAI_PART_COUNT_OFFSET = 9,
    CAI_PARTS_OFFSET = 12,
    CAI_MAX_PARTS = 21,
    CAI_PART_SIZE = 280,
    CAI_NAME_SIZE = 128, /* ends a part */
    WBR_NAME_SIZE = 64,
};

struct format {
    const char *name;
    const char *magic;     /* at offset 0; NULL if there is none */
    const char *extension; /* also needed, if the magic is weak or absent */
    uint8_t mark_offset;   /* of the byte-order mark; 0 if there is none */
    struct record_field fields[MAX_FIELDS + 1];
    document_writer *put_more;
    uint16_t grid_side;    /* of a terrain tile, in cells */
    uint8_t cell_sizes[2]; /* that such a tile may have */
};

static void put_switch_header(struct document *document)
{
    struct cursor in = document_at(document, 0);
    switch_header_put(&in, document->json);
}

static void put_asb_name(struct document *document)
{
    uint64_t strings = document_u32(document, ASB_STRINGS_POINTER);
    json_put_text(document->json, "name",
                  document_string(document, strings + document_u32(document, ASB_NAME_POINTER)));
}

static void put_phive_content(struct document *document)
{
    static const char *const kinds[] = {"shape", "navmesh", "compound", "cloth"};
    struct cursor in = document_at(document, PHIVE_KIND_OFFSET);
    uint8_t kind = cursor_u8(&in);
    json_key(document->json, "kind");
    if (kind < COUNT_OF(kinds))
        json_string(document->json, kinds[kind]);
    else
        json_number(document->json, kind);
    if (kind != PHIVE_CLOTH)
        return;
    cursor_seek(&in, document_u32(document, PHIVE_PARAMETERS_POINTER));
    struct bytes rest = cursor_bytes(&in, cursor_remaining(&in));
    if (bytes_start_with(rest, AAMP_MAGIC)) {
        json_key(document->json, "parameters");
        document_write_part(document, rest, aamp_write);
    }
}

static void write_padded_name(const struct document *document, uint64_t offset, size_t size)
{
    const char *name = (const char *)document_span(document, offset, size);
    if (name)
        json_text(document->json, bytes_of(name, strnlen(name, size)));
}

static void put_cai_actors(struct document *document)
{
    struct cursor in = document_at(document, CAI_PART_COUNT_OFFSET);
    size_t count = cursor_u8(&in);
    json_put_array(document->json, "actors");
    for (size_t i = 1; i <= MIN(count, CAI_MAX_PARTS); i++)
        write_padded_name(document, CAI_PARTS_OFFSET + i * CAI_PART_SIZE - CAI_NAME_SIZE,
                          CAI_NAME_SIZE);
    json_end_array(document->json);
}

static void put_wbr_names(struct document *document)
{
    struct cursor in = document_at(document, 0);
    size_t count = cursor_count(&in, cursor_u32(&in), 4, "records");
    json_put_array(document->json, "names");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_padded_name(document, cursor_u32(&in), WBR_NAME_SIZE);
    json_end_array(document->json);
}

/* Terrain tiles have no header, so their dimensions are stated only if the length agrees. */
static void put_grid(const struct document *document, const struct format *format)
{
    size_t cell_count = (size_t)format->grid_side * format->grid_side;
    for (size_t i = 0; i < COUNT_OF(format->cell_sizes) && format->cell_sizes[i] != 0; i++) {
        if (document->file.size == cell_count * format->cell_sizes[i]) {
            json_put_number(document->json, "width", format->grid_side);
            json_put_number(document->json, "height", format->grid_side);
            json_put_number(document->json, "cell_size", format->cell_sizes[i]);
        }
    }
}

static const struct format formats[] = {
    {"BFEVFL", "BFEVFL", .mark_offset = SWITCH_MARK_OFFSET,
     .fields = {{"flowchart_count", 32, &record_u16}, {"timeline_count", 34, &record_u16}},
     .put_more = put_switch_header},
    {"BNSH", "BNSH", .mark_offset = SWITCH_MARK_OFFSET, .put_more = put_switch_header},
    {"VFXB", "VFXB    ", .mark_offset = SWITCH_MARK_OFFSET, .put_more = put_switch_header},
    {"ASB", "ASB ",
     .fields = {{"version", 4, &record_u32},
                {"command_count", 12, &record_u32},
                {"node_count", 16, &record_u32}},
     .put_more = put_asb_name},
    {"BAEV", "BFFH", .fields = {{"alignment", 12, &record_u32}}},
    {"Phive", "Phive", .mark_offset = 8, .fields = {{"version", 11, &record_u8}},
     .put_more = put_phive_content},
    {"XLink", "XLNK", .fields = {{"version", 8, &record_u32}}},
    {"BAGST", "AGST", .mark_offset = 4, .fields = {{"version", 6, &record_u16}}},
    {"BAATARC", "ATRA", .fields = {{"version", 4, &record_u32}, {"count", 12, &record_u32}}},
    {"CAI", "CmbAct",
     .fields = {{"version", 8, &record_u8}, {"part_count", CAI_PART_COUNT_OFFSET, &record_u8}},
     .put_more = put_cai_actors},
    {"TSCB", "TSCB", .fields = {{"version", 4, &record_u32}}},
    {"CUTINFO", "GECR", .fields = {{"version", 4, &record_u32}, {"cut_count", 8, &record_u32}}},
    {"SAV", "\x04\x03\x02\x01", ".sav", .fields = {{"version", 4, &record_u32}}},
    {"BECO", "\x33\x22\x11", ".beco",
     .fields = {{"row_count", 4, &record_u32}, {"divisor", 8, &record_u32}}},
    {"BHTMP", .extension = ".bhtmp",
     .fields = {{"rows", 0, &record_u32}, {"columns", 4, &record_u32}}},
    {"BLWP", .extension = ".blwp", .fields = {{"count", 4, &record_u32}}},
    {"WBR", .extension = ".wbr", .fields = {{"count", 0, &record_u32}}, .put_more = put_wbr_names},
    {"HGHT", .extension = ".hght", .grid_side = 256, .cell_sizes = {2}},
    {"MATE", .extension = ".mate", .grid_side = 256, .cell_sizes = {4}},
    {"EXTM", .extension = ".extm", .grid_side = 64, .cell_sizes = {8, 4}}, /* water, grass */
    /* Valid files of these kinds may also lack the header. */
    {"SAV", .extension = ".sav"},
    {"BECO", .extension = ".beco"},
};

static const struct format *find_format(struct bytes head, const char *name)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if ((!format->magic || bytes_start_with(head, format->magic)) &&
            (!format->extension || text_ends_with_nocase(name, format->extension)))
            return format;
    }
    return NULL;
}

bool header_is_known(struct bytes head)
{
    return find_format(head, "") != NULL;
}

void header_write(struct document *document)
{
    const struct format *format = find_format(document->file, document->subject->name);
    if (!format) {
        format_error(document->error, 0, "it does not start as files with this extension do");
        return;
    }
    struct json *json = document->json;
    struct cursor in = document_at(document, format->mark_offset);
    json_begin_object(json);
    json_put_string(json, "format", format->name);
    json_put_number(json, "size", (int64_t)document->file.size);
    if (format->mark_offset != 0) {
        signature_read_order(&in);
        document->order = in.order;
        json_put_string(json, "byte_order", in.order == ORDER_BIG ? "big" : "little");
    }
    record_put_fields(&(struct record_writer){json, in}, format->fields, 0);
    put_grid(document, format);
    if (format->put_more)
        format->put_more(document);
    json_end_object(json);
}

/* Every such header has a zero byte, which sets it apart from text that starts alike. */
static bool probe(struct bytes head, uint64_t size)
{
    (void)size;
    return header_is_known(head) && memchr(head.data, '\0', head.size);
}

/* In capitals, MATE is a type of HITMAN's resources. */
static bool accepts_name(const char *name)
{
    return strcmp(strrchr(name, '.'), ".MATE") != 0;
}

const struct reader nintendo_header_reader = {
    .name = "Nintendo header",
    .extensions =
        EXTENSIONS(".asb", ".baatarc", ".baev", ".bagst", ".beco", ".belnk", ".bfevfl", ".bhtmp",
                   ".blwp", ".bnsh", ".bphcl", ".bphnm", ".bphsc", ".bphsh", ".bslnk", ".cai",
                   ".cutinfo", ".extm", ".hght", ".mate", ".ptcl", ".sav", ".tscb", ".wbr"),
    .accepts_name = accepts_name,
    .probe = probe,
    .views = VIEWS({".json", LIST_JSON, .write = header_write}),
};
