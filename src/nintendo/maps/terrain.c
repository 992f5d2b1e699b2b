/*
 * The tiles of a terrain: heights (.hght), materials (.mate), and water, grass or baked light
 * (.extm). They have no header, so the length tells the layout. Rows run from north to south.
 *
 * Breath of the Wild stores plain cells. Tears of the Kingdom adds a border of two cells, and
 * stores heights and materials as planes of differences from the cell to the left.
 */
#include "base/memory.h"
#include "format/formats.h"
#include "media/png.h"
#include "nintendo/header.h"
#include "text/text.h"

enum {
    WIDE_SIDE = 260,
    WIDE_CELLS = WIDE_SIDE * WIDE_SIDE,
    MAX_CELL_SIZE = 8,
    MAX_CHANNELS = 4,
};

/* A little-endian number within a cell. */
struct channel {
    const char *key; /* NULL ends them */
    uint8_t offset, size;
    bool is_label; /* so the JSON lists its values, not its range */
};

struct content {
    uint8_t cell_size;
    enum grid_samples samples;
    uint8_t picture_offset; /* in a cell */
    struct channel channels[MAX_CHANNELS + 1];
};

static const struct content heights = {2, GRID_GREY_16, 0, {{"heights", 0, 2}}};
static const struct content materials = {
    4,
    GRID_RGB,
    0,
    {{"first_materials", 0, 1, true}, {"second_materials", 1, 1, true}, {"blend", 2, 1}}};
static const struct content water = {
    8,
    GRID_GREY_16,
    0,
    {{"heights", 0, 2}, {"flow_x", 2, 2}, {"flow_z", 4, 2}, {"kinds", 7, 1, true}}};
static const struct content grass = {4, GRID_RGB, 1, {{"heights", 0, 1}}};
static const struct content light = {1, GRID_GREY, 0, {{"light", 0, 1}}};

struct layout {
    const char *ending;
    uint32_t side;
    const struct content *content;
    /* Gives plain cells. NULL if that is how they are stored. */
    void (*decode_row)(struct cursor *in, uint32_t y, uint8_t *cells);
    bool may_be_longer;
};

static void read_plane_row(struct cursor *in, uint64_t offset, uint8_t *row, size_t size)
{
    cursor_seek(in, offset);
    cursor_copy(in, row, size);
}

/* A difference is a low nibble, a middle nibble and a high byte, each in a plane of its own. */
static void decode_heights(struct cursor *in, uint32_t y, uint8_t *cells)
{
    uint8_t low[WIDE_SIDE / 2], middle[WIDE_SIDE / 2], high[WIDE_SIDE];
    read_plane_row(in, y * sizeof low, low, sizeof low);
    read_plane_row(in, WIDE_CELLS / 2 + y * sizeof middle, middle, sizeof middle);
    read_plane_row(in, WIDE_CELLS + y * sizeof high, high, sizeof high);
    uint16_t height = 0;
    for (size_t x = 0; x < WIDE_SIDE; x++) {
        int shift = x % 2 == 0 ? 4 : 0;
        height = (uint16_t)(height + 256 * high[x] + 16 * ((middle[x / 2] >> shift & 15) - 7) +
                            (low[x / 2] >> shift & 15) - 8);
        store_u16(cells + 2 * x, height, ORDER_LITTLE);
    }
}

static void decode_materials(struct cursor *in, uint32_t y, uint8_t *cells)
{
    for (size_t plane = 0; plane < materials.cell_size; plane++) {
        uint8_t differences[WIDE_SIDE];
        read_plane_row(in, plane * WIDE_CELLS + y * sizeof differences, differences, WIDE_SIDE);
        uint8_t value = 0;
        for (size_t x = 0; x < WIDE_SIDE; x++) {
            value += differences[x];
            cells[x * materials.cell_size + plane] = value;
        }
    }
}

static const struct layout layouts[] = {
    {".hght", 256, &heights},
    {".mate", 256, &materials},
    {".water.extm", 64, &water},
    {".grass.extm", 64, &grass},
    {".hght", WIDE_SIDE, &heights, decode_heights, .may_be_longer = true},
    {".mate", WIDE_SIDE, &materials, decode_materials},
    {".water.extm", 68, &water, .may_be_longer = true},
    {".bake.extm", WIDE_SIDE, &light},
    {".extm", 64, &water},
    {".extm", 64, &grass},
};

static uint64_t size_of(const struct layout *layout)
{
    return (uint64_t)layout->side * layout->side * layout->content->cell_size;
}

/* The first layout that the name fits, which is the smallest of its content. */
static const struct layout *first_layout(const char *name)
{
    const struct layout *layout = layouts;
    while (layout < layouts + COUNT_OF(layouts) - 1 && !text_ends_with_nocase(name, layout->ending))
        layout++;
    return layout;
}

static const struct layout *find_layout(const struct subject *subject)
{
    const char *ending = first_layout(subject->name)->ending;
    uint64_t size = subject->content->size;
    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        if (strcmp(layout->ending, ending) == 0 &&
            (size == size_of(layout) || (size > size_of(layout) && layout->may_be_longer)))
            return layout;
    }
    return NULL;
}

static void read_row(const struct layout *layout, struct cursor *in, uint32_t y, uint8_t *cells)
{
    size_t size = (size_t)layout->side * layout->content->cell_size;
    if (layout->decode_row)
        layout->decode_row(in, y, cells);
    else
        read_plane_row(in, y * size, cells, size);
}

struct summary {
    unsigned min, max;
    bool has[UINT8_MAX + 1];
};

static void add_row(struct summary *summary, const struct layout *layout,
                    const struct channel *channel, const uint8_t *cells)
{
    const uint8_t *at = cells + channel->offset;
    for (size_t x = 0; x < layout->side; x++, at += layout->content->cell_size) {
        unsigned value = channel->size == 2 ? load_u16(at, ORDER_LITTLE) : *at;
        summary->min = MIN(summary->min, value);
        summary->max = MAX(summary->max, value);
        summary->has[value & UINT8_MAX] = true;
    }
}

static void put_summary(struct json *json, const struct channel *channel,
                        const struct summary *summary)
{
    if (!channel->is_label) {
        json_put_line_object(json, channel->key);
        json_put_number(json, "min", summary->min);
        json_put_number(json, "max", summary->max);
        json_end_object(json);
        return;
    }
    json_put_line_array(json, channel->key);
    for (unsigned value = summary->min; value <= summary->max; value++) {
        if (summary->has[value])
            json_number(json, value);
    }
    json_end_array(json);
}

static void put_tile(struct document *document)
{
    const struct layout *layout = find_layout(document->subject);
    if (!layout) {
        const struct layout *smallest = first_layout(document->subject->name);
        if (smallest->content != &grass) /* that of Tears of the Kingdom may have any length */
            document_span(document, 0, size_of(smallest));
        document_unsupported(document, "no public layout of such a tile has this length");
        return;
    }
    const struct channel *channels = layout->content->channels;
    struct summary summaries[MAX_CHANNELS];
    for (size_t i = 0; i < MAX_CHANNELS; i++)
        summaries[i] = (struct summary){.min = UINT16_MAX};
    struct cursor in = document_at(document, 0);
    for (uint32_t y = 0; y < layout->side; y++) {
        uint8_t cells[WIDE_SIDE * MAX_CELL_SIZE];
        read_row(layout, &in, y, cells);
        for (size_t i = 0; channels[i].key; i++)
            add_row(&summaries[i], layout, &channels[i], cells);
    }
    json_put_number(document->json, "width", layout->side);
    json_put_number(document->json, "height", layout->side);
    json_put_number(document->json, "cell_size", layout->content->cell_size);
    for (size_t i = 0; channels[i].key; i++)
        put_summary(document->json, &channels[i], &summaries[i]);
}

static void write_tile(struct document *document)
{
    const char *name = document->subject->name;
    const char *format = text_ends_with_nocase(name, ".hght")   ? "HGHT"
                         : text_ends_with_nocase(name, ".mate") ? "MATE"
                                                                : "EXTM";
    header_write(document, &(struct header){format, .put_body = put_tile});
}

struct picture {
    struct grid grid;
    const struct layout *layout;
};

static void write_row(const struct grid *grid, struct cursor *in, uint32_t y, uint8_t *out)
{
    const struct layout *layout = ((const struct picture *)grid)->layout;
    uint8_t cells[WIDE_SIDE * MAX_CELL_SIZE];
    read_row(layout, in, y, cells);
    const uint8_t *at = cells + layout->content->picture_offset;
    for (size_t x = 0; x < layout->side; x++, at += layout->content->cell_size) {
        if (grid->samples == GRID_GREY_16)
            store_u16(out + 2 * x, load_u16(at, ORDER_LITTLE), ORDER_BIG);
        else if (grid->samples == GRID_RGB)
            memcpy(out + 3 * x, at, 3);
        else
            out[x] = *at;
    }
}

static struct stream *open_picture(const struct subject *subject, struct error *error)
{
    const struct layout *layout = find_layout(subject);
    if (!layout)
        return NULL;
    struct picture picture = {{layout->side, layout->side, layout->content->samples, write_row},
                              layout};
    return png_stream_of_grid(context_cache(subject->context), &picture.grid, sizeof picture,
                              subject->content, error);
}

/* In capitals, MATE is a type of HITMAN's resources. */
static bool accepts_name(const char *name)
{
    return strcmp(strrchr(name, '.'), ".MATE") != 0;
}

const struct reader terrain_reader = {
    .name = "terrain tile",
    .extensions = EXTENSIONS(".extm", ".hght", ".mate"),
    .accepts_name = accepts_name,
    .views = VIEWS({".json", LIST_JSON, .write = write_tile},
                   {".png", LIST_MEDIA, .open = open_picture}),
};
