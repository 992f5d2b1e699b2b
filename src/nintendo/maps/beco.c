/*
 * BECO, the number of the area at each position of the map, in either byte order:
 *
 *     u32 0x00112233, u32 count of rows, u32 divisor, u32 0
 *     for each row, a u32: half its offset from the end of these
 *     rows: runs of u16 value and u16 length. The last ends with the file
 *
 * AreaHeight/MainField.beco has another layout, which is not public.
 */
#include <inttypes.h>

#include "base/memory.h"
#include "format/formats.h"
#include "media/png.h"
#include "nintendo/header.h"
#include "stream/stream_cursor.h"

enum {
    MAGIC = 0x00112233,
    ROW_COUNT = 4,
    ROW_OFFSETS = 16,
    RUN_SIZE = 4,
};

struct map {
    struct grid grid;
    enum byte_order order;
    bool has_equal_rows;
};

/* Sets the cursor's order. */
static bool read_magic(struct cursor *in)
{
    if (cursor_remaining(in) < sizeof(uint32_t))
        return false;
    uint8_t magic[sizeof(uint32_t)];
    cursor_copy(in, magic, sizeof magic);
    in->order = magic[0] == 0 ? ORDER_BIG : ORDER_LITTLE;
    return load_u32(magic, in->order) == MAGIC;
}

/* Goes to the first run of a row, and returns how many it has. */
static size_t seek_row(struct cursor *in, uint32_t row_count, uint32_t y)
{
    uint64_t rows = ROW_OFFSETS + 4 * (uint64_t)row_count;
    uint64_t start = rows + 2 * (uint64_t)cursor_u32_at(in, ROW_OFFSETS + 4 * (uint64_t)y);
    uint64_t end = y + 1 < row_count ? rows + 2 * (uint64_t)cursor_u32(in) : in->end;
    if (end < start)
        cursor_fail(in, "row %" PRIu32 " ends before it starts", y);
    cursor_seek(in, start);
    return cursor_count(in, (end - start) / RUN_SIZE, RUN_SIZE, "runs");
}

static void write_row(const struct grid *grid, struct cursor *in, uint32_t y, uint8_t *out)
{
    in->order = ((const struct map *)grid)->order;
    size_t x = 0;
    for (size_t runs = seek_row(in, grid->height, y); runs > 0; runs--) {
        uint16_t value = cursor_u16(in);
        size_t length = cursor_u16(in);
        length = MIN(length, grid->width - x);
        if (grid->samples == GRID_LABELS)
            memset(out + x, value, length);
        for (size_t i = 0; grid->samples == GRID_GREY_16 && i < length; i++)
            store_u16(out + 2 * (x + i), value, ORDER_BIG);
        x += length;
    }
}

/* The width is that of the first row. */
static struct map measure(struct cursor *in)
{
    struct map map = {{.samples = GRID_LABELS, .write_row = write_row}, in->order, true};
    map.grid.height = (uint32_t)cursor_count(in, cursor_u32_at(in, ROW_COUNT), 4, "rows");
    for (uint32_t y = 0; y < map.grid.height && cursor_ok(in); y++) {
        uint64_t width = 0;
        for (size_t runs = seek_row(in, map.grid.height, y); runs > 0; runs--) {
            if (cursor_u16(in) > UINT8_MAX)
                map.grid.samples = GRID_GREY_16;
            width += cursor_u16(in);
        }
        if (y == 0)
            map.grid.width = (uint32_t)MIN(width, UINT32_MAX);
        map.has_equal_rows &= width == map.grid.width;
    }
    return map;
}

/* NULL if there is one. */
static const char *why_no_picture(const struct map *map)
{
    return map->has_equal_rows ? grid_check(&map->grid) : "its rows differ in length";
}

static void put_areas(struct document *document, struct cursor *in, uint32_t row_count)
{
    uint8_t has[(UINT16_MAX + 1) / 8] = {0};
    for (uint32_t y = 0; y < row_count && document_ok(document); y++) {
        for (size_t runs = seek_row(in, row_count, y); runs > 0; runs--) {
            unsigned value = cursor_u16(in);
            has[value / 8] |= (uint8_t)((cursor_u16(in) > 0) << value % 8);
        }
    }
    json_put_line_array(document->json, "values");
    for (unsigned value = 0; value <= UINT16_MAX; value++) {
        if (has[value / 8] >> value % 8 & 1)
            json_number(document->json, value);
    }
    json_end_array(document->json);
}

static void put_rows(struct document *document, struct cursor *in, uint32_t row_count)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    struct key_set keys = {.are_distinct = true};
    json_put_object(document->json, "rows");
    for (uint32_t y = 0; y < row_count && document_ok(document); y++) {
        key_set_write_number(&keys, document->json, y);
        buffer_rewind(&text, 0);
        for (size_t runs = seek_row(in, row_count, y); runs > 0; runs--) {
            unsigned value = cursor_u16(in);
            buffer_printf(&text, "%u*%u%s", value, cursor_u16(in), runs > 1 ? " " : "");
        }
        json_text(document->json, buffer_bytes(&text));
    }
    json_end_object(document->json);
}

static void put_map(struct document *document)
{
    struct cursor in = document_at(document, 0);
    struct map map = measure(&in);
    json_put_number(document->json, "width", map.grid.width);
    json_put_number(document->json, "height", map.grid.height);
    if (why_no_picture(&map))
        json_put_string(document->json, "no_picture", why_no_picture(&map));
    put_areas(document, &in, map.grid.height);
    put_rows(document, &in, map.grid.height);
}

static void refuse(struct document *document)
{
    document_unsupported(document, "a BECO with no header has no public layout");
}

static void write_map(struct document *document)
{
    static const struct record_field fields[] = {
        {"row_count", ROW_COUNT, &record_u32}, {"divisor", 8, &record_u32}, {0}};
    struct cursor in = document_at(document, 0);
    bool has_header = read_magic(&in);
    document->order = in.order;
    if (has_header)
        header_write(document, &(struct header){"BECO", .fields = fields, .put_body = put_map});
    else
        header_write(document, &(struct header){"BECO", .put_body = refuse});
}

static struct stream *open_picture(const struct subject *subject, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
    if (!read_magic(in))
        return NULL;
    struct map map = measure(in);
    if (!cursor_ok(in) || why_no_picture(&map))
        return NULL;
    return png_stream_of_grid(context_cache(subject->context), &map.grid, sizeof map,
                              subject->content, error);
}

const struct reader beco_reader = {
    .name = "BECO",
    .extensions = EXTENSIONS(".beco", ".sbeco"),
    .views =
        VIEWS({".json", LIST_JSON, .write = write_map}, {".png", LIST_MEDIA, .open = open_picture}),
};
