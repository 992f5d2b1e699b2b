#include "media/image_view.h"

#include <inttypes.h>

#include "base/memory.h"
#include "format/context.h"
#include "media/dds.h"
#include "media/png.h"

enum {
    LABEL_SIZE = 32,
};

struct stream *image_view_open(const struct subject *subject, const struct image *image,
                               struct error *error)
{
    if (subject->view->variant == IMAGE_AS_PNG)
        return png_stream(context_cache(subject->context), image, error);
    return dds_stream(image, error);
}

static void append_format_name(struct buffer *out, enum pixel_format format)
{
    static const char *const block_names[PIXEL_FORMAT_COUNT] = {
        [PIXELS_UNKNOWN] = "unknown", [PIXELS_BC1] = "BC1",
        [PIXELS_BC2] = "BC2",         [PIXELS_BC3] = "BC3",
        [PIXELS_BC4] = "BC4",         [PIXELS_BC4_SNORM] = "BC4_SNORM",
        [PIXELS_BC5] = "BC5",         [PIXELS_BC5_SNORM] = "BC5_SNORM",
        [PIXELS_BC6H] = "BC6H_UF16",  [PIXELS_BC6H_SIGNED] = "BC6H_SF16",
        [PIXELS_BC7] = "BC7",
    };
    static const char *const number_names[] = {
        [NUMBER_UNORM] = "", [NUMBER_SNORM] = "_SNORM", [NUMBER_FLOAT] = "_FLOAT"};
    const struct pixel_layout *layout = pixel_layout_of(format);
    if (block_names[format]) {
        buffer_append_string(out, block_names[format]);
    } else if (layout->element_width > 1) {
        buffer_printf(out, "ASTC_%ux%u", layout->element_width, layout->element_height);
    } else {
        for (size_t i = 0; layout->channels[i] != '\0'; i++)
            buffer_printf(out, "%c%u", layout->channels[i], layout->bits[i]);
        buffer_append_string(out, number_names[layout->numbers]);
    }
}

static void put_format(struct json *json, enum pixel_format format, uint32_t code)
{
    char storage[LABEL_SIZE];
    struct buffer label = buffer_over(storage, sizeof storage, sizeof storage);
    append_format_name(&label, format);
    json_put_text(json, "pixel_format", buffer_bytes(&label));
    buffer_rewind(&label, 0);
    buffer_printf(&label, "0x%04" PRIx32, code);
    json_put_text(json, "pixel_format_code", buffer_bytes(&label));
}

static void put_channels(struct json *json, const enum channel_source channels[RGBA_SIZE])
{
    static const char letters[] = {
        [CHANNEL_RED] = 'R',   [CHANNEL_GREEN] = 'G', [CHANNEL_BLUE] = 'B',
        [CHANNEL_ALPHA] = 'A', [CHANNEL_ZERO] = '0',  [CHANNEL_ONE] = '1',
    };
    char text[RGBA_SIZE];
    for (size_t i = 0; i < RGBA_SIZE; i++)
        text[i] = letters[channels[i] == CHANNEL_USUAL ? CHANNEL_RED + i : channels[i]];
    json_put_text(json, "channels", bytes_of(text, sizeof text));
}

void image_put_json(struct json *json, const struct image *image, uint32_t format_code,
                    const struct error *fault)
{
    json_put_number(json, "width", image->width);
    json_put_number(json, "height", image->height);
    json_put_number(json, "depth", MAX(image->depth, 1));
    json_put_number(json, "layers", MAX(image->layers, 1));
    json_put_number(json, "mips", image->mips);
    json_put_bool(json, "cube", image->is_cube);
    put_format(json, image->format, format_code);
    json_put_bool(json, "srgb", image->is_srgb);
    put_channels(json, image->channels);
    if (fault->code != 0) {
        char text[ERROR_TEXT_SIZE];
        json_put_string(json, "no_picture", error_describe(fault, text));
    }
}
