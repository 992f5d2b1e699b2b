/*
 * A PNG is a signature and chunks, each a length, a type, a body and a CRC. The bodies of its IDAT
 * chunks together are one zlib stream. Nothing is compressed here, so every position follows from
 * the header, and the file is a block stream:
 *
 *     header    the signature, IHDR, any palette, and an IDAT with zlib's header
 *     bands     an IDAT each, with some rows in stored deflate blocks
 *     trailer   an IDAT with an empty last deflate block and the Adler-32 of all rows; IEND
 *
 * Only the trailer depends on the rest, so each band's checksum is remembered for it.
 */
#include "media/png.h"

#include <limits.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "media/scanlines.h"
#include "stream/blocks.h"
#include "stream/stream_cursor.h"

#define BAND_SIZE (64 * KIB) /* unless one row of elements is more */

static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
static const uint8_t zlib_header[] = {0x78, 0x01};

enum {
    WORD = 4,
    CHUNK_BODY = 2 * WORD,
    CHUNK_OVERHEAD = 3 * WORD,
    IHDR_SIZE = 13,
    STORED_HEADER = 5,
    MAX_STORED_BLOCK = UINT16_MAX,
    HEADER_SIZE = sizeof signature + IHDR_SIZE + sizeof zlib_header + 2 * CHUNK_OVERHEAD,
    TRAILER_SIZE = STORED_HEADER + WORD + 2 * CHUNK_OVERHEAD,
    EMPTY_ADLER = 1,
    PALETTE_SIZE = 3 * (UINT8_MAX + 1),
};

enum colour_type {
    GREY = 0,
    COLOUR = 2,
    INDEXED = 3,
    GREY_AND_ALPHA = 4,
    COLOUR_AND_ALPHA = 6,
};

struct png {
    struct scanlines lines; /* of a grid, only `width` and `line_size` */
    struct grid *grid;      /* NULL for an image */
    enum colour_type colour_type;
    uint8_t bit_depth;
    uint32_t element_height, row_size; /* of what is stored; a grid's bands read it themselves */
    struct stream *surface;            /* the block stream holds the reference */
    const struct block *bands;
    uint32_t height, band_height, band_count;
    /* 0 until known. A band whose checksum really is 0 is merely decoded again. */
    _Atomic uint32_t checksums[];
};

static uint32_t lines_in_band(const struct png *png, uint32_t band)
{
    return MIN(png->band_height, png->height - band * png->band_height);
}

static size_t band_size(const struct png *png, uint32_t band)
{
    return lines_in_band(png, band) * png->lines.line_size;
}

static size_t deflated_size(size_t size)
{
    return size + (size + MAX_STORED_BLOCK - 1) / MAX_STORED_BLOCK * STORED_HEADER;
}

/* Frames the body that is already in place, and returns the end of the chunk. */
static uint8_t *close_chunk(uint8_t *chunk, const char *type, size_t size)
{
    store_u32(chunk, (uint32_t)size, ORDER_BIG);
    memcpy(chunk + WORD, type, WORD);
    store_u32(chunk + CHUNK_BODY + size, (uint32_t)crc32_z(0, chunk + WORD, WORD + size),
              ORDER_BIG);
    return chunk + size + CHUNK_OVERHEAD;
}

static uint8_t *put_chunk(uint8_t *chunk, const char *type, const uint8_t *body, size_t size)
{
    memcpy(chunk + CHUNK_BODY, body, size);
    return close_chunk(chunk, type, size);
}

static void put_stored_header(uint8_t *to, uint16_t size, bool is_last)
{
    to[0] = is_last;
    store_u16(to + 1, size, ORDER_LITTLE);
    store_u16(to + 3, (uint16_t)~size, ORDER_LITTLE);
}

/* 0 is black. Odd factors keep all colours distinct, and these keep neighbours far apart. */
static uint8_t *put_palette(uint8_t *chunk)
{
    static const uint8_t factors[] = {157, 97, 211};
    uint8_t palette[PALETTE_SIZE];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = (uint8_t)(i / 3 * factors[i % 3]);
    return put_chunk(chunk, "PLTE", palette, sizeof palette);
}

static void write_header(const struct png *png, uint8_t *out)
{
    uint8_t header[IHDR_SIZE] = {[2 * WORD] = png->bit_depth, (uint8_t)png->colour_type};
    store_u32(header, png->lines.width, ORDER_BIG);
    store_u32(header + WORD, png->height, ORDER_BIG);
    out = mempcpy(out, signature, sizeof signature);
    out = put_chunk(out, "IHDR", header, sizeof header);
    if (png->colour_type == INDEXED)
        out = put_palette(out);
    put_chunk(out, "IDAT", zlib_header, sizeof zlib_header);
}

static bool write_grid_lines(const struct png *png, uint32_t band, uint8_t *lines,
                             struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, png->surface, ORDER_LITTLE, error);
    memset(lines, 0, band_size(png, band));
    for (uint32_t i = 0; i < lines_in_band(png, band); i++)
        png->grid->write_row(png->grid, in, band * png->band_height + i,
                             lines + i * png->lines.line_size + 1);
    return cursor_ok(in);
}

static bool decode_band(struct png *png, uint32_t band, const uint8_t *stored, uint8_t *lines,
                        struct error *error)
{
    if (png->grid ? !write_grid_lines(png, band, lines, error)
                  : !scanlines_write(&png->lines, stored, lines_in_band(png, band), lines, error))
        return false;
    png->checksums[band] = (uint32_t)adler32_z(EMPTY_ADLER, lines, band_size(png, band));
    return true;
}

/* The lines are decoded to the end of the body, and moved up as the deflate headers go in. */
static bool write_band(struct png *png, uint32_t band, const struct block_job *job,
                       struct error *error)
{
    size_t left = band_size(png, band);
    size_t body_size = deflated_size(left);
    uint8_t *to = job->out + CHUNK_BODY;
    uint8_t *lines = to + body_size - left;
    if (!decode_band(png, band, job->stored.data, lines, error))
        return false;
    while (left > 0) {
        uint16_t size = (uint16_t)MIN(left, MAX_STORED_BLOCK);
        put_stored_header(to, size, false);
        memmove(to + STORED_HEADER, lines, size);
        to += STORED_HEADER + size;
        lines += size;
        left -= size;
    }
    close_chunk(job->out, "IDAT", body_size);
    return true;
}

/* For a read that skips to the end. It bypasses the cache, so as not to flush it. */
static bool find_checksum(struct png *png, uint32_t band, struct error *error)
{
    const struct block *block = &png->bands[band];
    SCOPED_FREE uint8_t *lines = memory_new(band_size(png, band));
    if (!lines)
        return error_no_memory(error);
    SCOPED(loan_return) struct loan stored = {0};
    return stream_borrow(png->surface, block->stored_offset, block->stored_size, &stored, error) &&
           decode_band(png, band, stored.bytes.data, lines, error);
}

static bool write_trailer(struct png *png, uint8_t *out, struct error *error)
{
    uLong checksum = EMPTY_ADLER;
    for (uint32_t band = 0; band < png->band_count; band++) {
        if (png->checksums[band] == 0 && !find_checksum(png, band, error))
            return false;
        checksum = adler32_combine(checksum, png->checksums[band], (z_off_t)band_size(png, band));
    }
    uint8_t ending[STORED_HEADER + WORD];
    put_stored_header(ending, 0, true);
    store_u32(ending + STORED_HEADER, (uint32_t)checksum, ORDER_BIG);
    close_chunk(put_chunk(out, "IDAT", ending, sizeof ending), "IEND", 0);
    return true;
}

static bool write_block(const struct block_job *job, struct error *error)
{
    struct png *png = job->state;
    if (job->index == 0) {
        write_header(png, job->out);
        return true;
    }
    uint32_t band = (uint32_t)job->index - 1;
    return band < png->band_count ? write_band(png, band, job, error)
                                  : write_trailer(png, job->out, error);
}

static void lay_out(const struct png *png, struct block *blocks)
{
    uint32_t palette_size = png->colour_type == INDEXED ? PALETTE_SIZE + CHUNK_OVERHEAD : 0;
    *blocks++ = (struct block){.size = HEADER_SIZE + palette_size};
    for (uint32_t band = 0; band < png->band_count; band++) {
        uint64_t first_row = (uint64_t)band * png->band_height / png->element_height;
        *blocks++ = (struct block){
            .stored_offset = first_row * png->row_size,
            .stored_size =
                ((lines_in_band(png, band) - 1) / png->element_height + 1) * png->row_size,
            .size = (uint32_t)deflated_size(band_size(png, band)) + CHUNK_OVERHEAD,
        };
    }
    *blocks = (struct block){.size = TRAILER_SIZE};
}

static void free_png(void *png)
{
    free(((struct png *)png)->grid);
    free(png);
}

/* `shape` lacks only its bands. Its grid is taken over, even on failure. */
static struct stream *open_bands(struct cache *cache, struct png *shape, struct error *error)
{
    static const struct block_codec codec = {.decode = write_block, .free_state = free_png};
    size_t rows = MAX(BAND_SIZE / (shape->lines.line_size * shape->element_height), 1);
    shape->band_height = (uint32_t)(rows * shape->element_height);
    shape->band_count = (shape->height - 1) / shape->band_height + 1;

    struct block_table table = {shape->surface, .count = shape->band_count + 2, .codec = &codec};
    table.state_size = sizeof(struct png) + shape->band_count * sizeof(_Atomic uint32_t);
    if (!block_table_allocate(&table, error)) {
        free(shape->grid);
        return NULL;
    }
    struct png *png = table.state;
    *png = *shape;
    png->bands = table.blocks + 1;
    lay_out(png, table.blocks);
    return block_stream_new(cache, &table, error);
}

struct stream *png_stream(struct cache *cache, const struct image *image, struct error *error)
{
    static const enum colour_type by_sample_count[] = {
        [1] = GREY, GREY_AND_ALPHA, COLOUR, COLOUR_AND_ALPHA};
    if (!image_check(image, error))
        return NULL;
    SCOPED_STREAM struct stream *surface = image_surface(image, 0, 0, error);
    struct scanlines lines = scanlines_of(image);
    struct png shape = {
        .lines = lines,
        .colour_type = by_sample_count[lines.sample_count],
        .bit_depth = CHAR_BIT,
        .element_height = pixel_layout_of(image->format)->element_height,
        .row_size = image_mip(image, 0).row_size,
        .surface = surface,
        .height = image->height,
    };
    return surface ? open_bands(cache, &shape, error) : NULL;
}

struct stream *png_stream_of_grid(struct cache *cache, const struct grid *grid, size_t size,
                                  struct stream *source, struct error *error)
{
    static const struct {
        enum colour_type colour_type;
        uint8_t bit_depth, pixel_size;
    } kinds[] = {
        [GRID_GREY] = {GREY, 8, 1},
        [GRID_GREY_16] = {GREY, 16, 2},
        [GRID_RGB] = {COLOUR, 8, 3},
        [GRID_LABELS] = {INDEXED, 8, 1},
    };
    struct png shape = {
        .lines = {.width = grid->width,
                  .line_size = 1 + (size_t)grid->width * kinds[grid->samples].pixel_size},
        .grid = memory_zeroed_or_error(1, size, error),
        .colour_type = kinds[grid->samples].colour_type,
        .bit_depth = kinds[grid->samples].bit_depth,
        .element_height = 1,
        .surface = source,
        .height = grid->height,
    };
    if (!shape.grid)
        return NULL;
    memcpy(shape.grid, grid, size);
    return open_bands(cache, &shape, error);
}
