/*
 * BHTMP, the heights of one square of the map screen:
 *
 *     u32 rows, u32 columns, 8 bytes, then for each cell f32 height and f32 1 if that is valid
 */
#include <math.h>

#include "base/memory.h"
#include "format/formats.h"
#include "media/png.h"
#include "nintendo/header.h"
#include "stream/stream_cursor.h"

enum {
    CELLS = 16,
    CELL_SIZE = 8,
};

struct map {
    struct grid grid;
    size_t valid_count;
    float min, max;
};

static bool read_cell(struct cursor *in, float *height)
{
    *height = cursor_f32(in);
    return cursor_f32(in) != 0 && isfinite(*height);
}

/* The lowest valid cell is 1 and the highest 65535. Any other is 0. */
static void write_row(const struct grid *grid, struct cursor *in, uint32_t y, uint8_t *out)
{
    const struct map *map = (const struct map *)grid;
    double range = (double)map->max - map->min;
    cursor_seek(in, CELLS + (uint64_t)y * grid->width * CELL_SIZE);
    for (size_t x = 0; x < grid->width; x++) {
        float height;
        bool is_valid = read_cell(in, &height) && height >= map->min && height <= map->max;
        double share = is_valid && range > 0 ? ((double)height - map->min) / range : 0;
        store_u16(out + 2 * x, is_valid ? (uint16_t)(1.5 + share * (UINT16_MAX - 1)) : 0,
                  ORDER_BIG);
    }
}

static struct map measure(struct cursor *in)
{
    struct map map = {{.samples = GRID_GREY_16, .write_row = write_row}, 0, INFINITY, -INFINITY};
    map.grid.height = cursor_u32(in);
    map.grid.width = cursor_u32(in);
    cursor_seek(in, CELLS);
    size_t count = cursor_count(in, (uint64_t)map.grid.width * map.grid.height, CELL_SIZE, "cells");
    for (size_t i = 0; i < count; i++) {
        float height;
        if (!read_cell(in, &height))
            continue;
        map.valid_count++;
        map.min = MIN(map.min, height);
        map.max = MAX(map.max, height);
    }
    return map;
}

static void put_heights(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    struct map map = measure(&in);
    json_put_number(json, "valid_cells", (int64_t)map.valid_count);
    if (map.valid_count > 0) {
        json_put_line_object(json, "heights");
        json_put_float(json, "min", map.min);
        json_put_float(json, "max", map.max);
        json_end_object(json);
    }
    if (grid_check(&map.grid))
        json_put_string(json, "no_picture", grid_check(&map.grid));
}

static struct stream *open_picture(const struct subject *subject, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
    struct map map = measure(in);
    if (!cursor_ok(in) || grid_check(&map.grid))
        return NULL;
    return png_stream_of_grid(context_cache(subject->context), &map.grid, sizeof map,
                              subject->content, error);
}

static const struct header header = {
    .format = "BHTMP",
    .fields = RECORD_FIELDS({"rows", 0, &record_u32}, {"columns", 4, &record_u32}),
    .put_body = put_heights,
};

static void write_map(struct document *document)
{
    header_write(document, &header);
}

const struct reader bhtmp_reader = {
    .name = "BHTMP",
    .extensions = EXTENSIONS(".bhtmp"),
    .views =
        VIEWS({".json", LIST_JSON, .write = write_map}, {".png", LIST_MEDIA, .open = open_picture}),
};
