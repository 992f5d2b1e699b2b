/* The tails of RTTIBinaryVersion 2. For a tail not listed here, only the size is shown. */
#include <stdio.h>

#include "base/memory.h"
#include "decima/core/location.h"
#include "decima/fields/media_tails.h"
#include "decima/fields/mesh_tails.h"
#include "decima/fields/tails.h"
#include "decima/fields/text.h"

enum {
    SIDE_MASK = 0x3FFF, /* the top two bits count the padding that made it a multiple of 4 */
    SIDE_BITS = 14,
    MIN_IMAGE_SIZE = 48,
    PS4_SIZES_SIZE = 16,
    MIN_SOURCE_SIZE = 20, /* Horizon's, with an empty location */
    SOUND_ENTRY_SIZE = 28,
    HASH_SIZE = 16,
};

static void begin_list(struct decoder *decoder, const char *key)
{
    if (decoder->json)
        json_put_array(decoder->json, key);
}

static void end_list(struct decoder *decoder)
{
    if (decoder->json)
        json_end_array(decoder->json);
}

static uint32_t read_side(struct decoder *decoder, const char *key, const char *padding_key)
{
    uint16_t side = cursor_u16(decoder->in);
    if (decoder->json) {
        json_put_number(decoder->json, key, side & SIDE_MASK);
        json_put_number(decoder->json, padding_key, side >> SIDE_BITS);
    }
    return side & SIDE_MASK;
}

static uint32_t read_pixel_format(struct decoder *decoder)
{
    uint8_t value = cursor_u8(decoder->in);
    if (!decoder->json)
        return value;
    const struct type *formats =
        decoder->database ? database_find(decoder->database, bytes_of_string("EPixelFormat"))
                          : NULL;
    const char *name =
        formats && formats->kind == TYPE_ENUM ? database_enum_name(formats, value) : NULL;
    if (name)
        json_put_string(decoder->json, "format", name);
    else
        json_put_number(decoder->json, "format", value);
    return value;
}

/* After the size: the inline size (may be too large), the streamed size and mips, the source. */
static void read_pc_pixels(struct decoder *decoder, uint64_t end, struct stored_pixels *pixels)
{
    struct cursor *in = decoder->in;
    cursor_skip(in, 4);
    *pixels = (struct stored_pixels){.streamed_size = tail_number(decoder, "stream_size", 4)};
    tail_number(decoder, "stream_mips", 4);
    cursor_skip(in, decoder->game == GAME_DEATH_STRANDING ? 8 : 0);
    if (pixels->streamed_size != 0)
        pixels->source = tail_source(decoder, "stream", pixels->streamed_size);
    if (cursor_offset(in) > end)
        cursor_fail(in, "an image's header runs past its own size");
    pixels->inline_range = (struct range){cursor_offset(in), end - cursor_offset(in)};
}

/* After the size: the total, inline and streamed sizes, the mips, the inline pixels, the source. */
static void read_ps4_pixels(struct decoder *decoder, struct stored_pixels *pixels)
{
    struct cursor *in = decoder->in;
    cursor_skip(in, 4);
    uint64_t inline_size = cursor_u32(in);
    *pixels = (struct stored_pixels){.streamed_size = tail_number(decoder, "stream_size", 4),
                                     .is_tiled = true};
    tail_number(decoder, "stream_mips", 4);
    pixels->inline_range = (struct range){cursor_offset(in), inline_size};
    cursor_skip(in, inline_size);
    if (pixels->streamed_size != 0)
        pixels->source = tail_source(decoder, "stream", pixels->streamed_size);
}

/* A class may have one id on both platforms, so only the sizes tell the layouts apart. */
static bool has_ps4_pixels(struct decoder *decoder, uint64_t size)
{
    struct cursor *in = decoder->in;
    uint64_t start = cursor_offset(in);
    if (decoder->game != GAME_HORIZON || MIN(size, cursor_remaining(in)) < PS4_SIZES_SIZE)
        return false;
    uint64_t total = cursor_u32(in);
    uint64_t inline_size = cursor_u32(in);
    uint64_t streamed_size = cursor_u32(in);
    uint64_t expected = PS4_SIZES_SIZE + inline_size + (streamed_size > 0 ? MIN_SOURCE_SIZE : 0);
    bool may_fit = total == inline_size + streamed_size && expected <= size;
    if (may_fit && streamed_size > 0)
        expected += cursor_u32_at(in, start + PS4_SIZES_SIZE + inline_size);
    cursor_seek(in, start);
    return may_fit && expected == size;
}

static void read_pixels(struct decoder *decoder, struct stored_pixels *pixels)
{
    uint64_t size = cursor_u32(decoder->in);
    uint64_t end = cursor_offset(decoder->in) + size;
    if (has_ps4_pixels(decoder, size))
        read_ps4_pixels(decoder, pixels);
    else
        read_pc_pixels(decoder, end, pixels);
    if (decoder->json)
        json_put_number(decoder->json, "inline_size", (int64_t)pixels->inline_range.size);
    if (decoder->json && pixels->is_tiled)
        json_put_bool(decoder->json, "tiled", true);
    cursor_seek(decoder->in, end);
}

void tail_read_image(struct decoder *decoder, const char *key, struct texture_header *header)
{
    tail_begin(decoder, key);
    header->shape = (uint32_t)tail_number(decoder, "shape", 2);
    header->width = read_side(decoder, "width", "width_padding");
    header->height = read_side(decoder, "height", "height_padding");
    header->slices = (uint32_t)tail_number(decoder, "layers", 2);
    header->mips = (uint32_t)tail_number(decoder, "mip_count", 1);
    header->format = read_pixel_format(decoder);
    cursor_skip(decoder->in, 6);
    tail_bytes(decoder, "hash", HASH_SIZE);
    read_pixels(decoder, &header->pixels);
    tail_end(decoder);
}

static void decode_texture(struct decoder *decoder)
{
    if (cursor_remaining(decoder->in) > 0)
        tail_read_image(decoder, "image", &(struct texture_header){0});
}

void tail_read_ui_images(struct decoder *decoder, struct texture_header *normal,
                         struct texture_header *large)
{
    uint32_t normal_size = cursor_u32(decoder->in);
    uint32_t large_size = cursor_u32(decoder->in);
    if (normal_size != 0)
        tail_read_image(decoder, "image", normal);
    if (large_size != 0)
        tail_read_image(decoder, "large_image", large);
}

static void decode_ui_texture(struct decoder *decoder)
{
    struct texture_header unused;
    tail_read_ui_images(decoder, &unused, &unused);
}

size_t tail_read_image_count(struct decoder *decoder)
{
    return cursor_count(decoder->in, cursor_u32(decoder->in), MIN_IMAGE_SIZE, "images");
}

static void decode_texture_list(struct decoder *decoder)
{
    begin_list(decoder, "images");
    for (size_t left = tail_read_image_count(decoder); left > 0 && cursor_ok(decoder->in); left--)
        tail_read_image(decoder, NULL, &(struct texture_header){0});
    end_list(decoder);
}

static void read_wave_format(struct decoder *decoder)
{
    struct wave_format *format = &decoder->speech.format;
    tail_number(decoder, "frame_size", 2);
    format->encoding = (uint32_t)tail_number(decoder, "encoding", 1);
    format->channels = (uint32_t)tail_number(decoder, "channels", 1);
    format->rate = (uint32_t)tail_number(decoder, "sample_rate", 4);
    format->bits = (uint32_t)tail_number(decoder, "bits_per_sample", 2);
    tail_number(decoder, "bit_rate", 4);
    tail_number(decoder, "block_alignment", 2);
    tail_number(decoder, "format_tag", 2);
}

/* Each language has a stream file of its own. False if the name is too long to be one. */
static bool name_speech_file(struct speech *speech, struct bytes location)
{
    char *path = speech->source.path;
    size_t room = sizeof speech->source.path;
    struct bytes stem = path_of_location(location);
    return speech->language.size > 0 &&
           snprintf(path, room, "%.*s.%.*s.stream", (int)MIN(stem.size, room), stem.data,
                    (int)speech->language.size, speech->language.data) < (int)room;
}

static struct range read_speech_entry(struct decoder *decoder, const char *language)
{
    struct range range;
    tail_begin(decoder, language);
    tail_number(decoder, "size", 4);
    tail_number(decoder, "samples", 8);
    range.offset = tail_number(decoder, "offset", 8);
    range.size = tail_number(decoder, "length", 8);
    tail_end(decoder);
    return range;
}

static void decode_horizon_speech(struct decoder *decoder)
{
    /* As the stream files spell them. */
    static const char *const languages[16] = {
        "english",  "french",  "spanish",  "german", "italian", "portugese", "russian", "polish",
        "japanese", "latamsp", "latampor", "arabic", "12",      "13",        "14",      "15",
    };
    struct cursor *in = decoder->in;
    struct speech *speech = &decoder->speech;
    struct bytes location = cursor_bytes(in, cursor_u32(in));
    bool has_file = name_speech_file(speech, location);
    if (decoder->json)
        json_put_text(decoder->json, "location", location);
    uint64_t mask = tail_number(decoder, "mask", 2);
    if (cursor_u8(in) != SOUND_ENTRY_SIZE)
        cursor_fail(in, "a sound's entries are not %d bytes each", SOUND_ENTRY_SIZE);
    tail_number(decoder, "flags", 1);
    read_wave_format(decoder);
    tail_begin(decoder, "languages");
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (!(mask >> i & 1))
            continue;
        struct range range = read_speech_entry(decoder, languages[i]);
        if (bytes_equal(speech->language, bytes_of_string(languages[i]))) {
            speech->source.is_present = has_file && range.size > 0;
            speech->source.range = range;
        }
    }
    tail_end(decoder);
}

/* The meaning of the mask's bits is uncertain, so the language is taken from the file name. */
static bool is_in_language(const struct data_source *source, struct bytes language)
{
    if (!source->is_present || language.size == 0)
        return false;
    char ending[sizeof source->path];
    size_t size = (size_t)snprintf(ending, sizeof ending, ".%.*s.core.stream", (int)language.size,
                                   language.data);
    size_t length = strlen(source->path);
    return length >= size && strcasecmp(source->path + length - size, ending) == 0;
}

/* `before` and `after` count the bytes of unknown meaning around each source. */
static void read_sources(struct decoder *decoder, uint64_t count, size_t before, size_t after)
{
    begin_list(decoder, "streams");
    for (; count > 0 && cursor_ok(decoder->in); count--) {
        cursor_skip(decoder->in, before);
        struct data_source source = tail_source(decoder, NULL, 0);
        cursor_skip(decoder->in, after);
        if (is_in_language(&source, decoder->speech.language))
            decoder->speech.source = source;
    }
    end_list(decoder);
}

static void decode_stranding_speech(struct decoder *decoder)
{
    uint64_t mask = tail_number(decoder, "mask", 2);
    tail_number(decoder, "streamed", 1);
    tail_number(decoder, "variable_bit_rate", 1);
    tail_number(decoder, "quality", 1);
    read_wave_format(decoder);
    read_sources(decoder, (uint64_t)__builtin_popcountll(mask), 1, 0);
}

static void decode_localized_wem(struct decoder *decoder)
{
    uint64_t mask = tail_number(decoder, "mask", 4);
    read_sources(decoder, (uint64_t)__builtin_popcountll(mask), 0, 8);
}

static void decode_counted_sources(struct decoder *decoder)
{
    read_sources(decoder, decoder->tail_count, 0, 0);
}

static void decode_music(struct decoder *decoder)
{
    cursor_skip(decoder->in, tail_number(decoder, "bank_size", 4));
    decode_counted_sources(decoder);
}

static void decode_source_if_any(struct decoder *decoder)
{
    if (cursor_remaining(decoder->in) > 0)
        tail_source(decoder, "stream", decoder->tail_count);
}

static void decode_vertices(struct decoder *decoder)
{
    struct vertex_array array = tail_read_vertex_array(decoder);
    begin_list(decoder, "vertex_streams");
    for (size_t i = 0; i < array.stream_count && cursor_ok(decoder->in); i++)
        tail_read_vertex_stream(decoder, &array, &(struct vertex_stream){0});
    end_list(decoder);
}

static void decode_indices(struct decoder *decoder)
{
    tail_read_index_array(decoder, &(struct index_array){0});
}

static void decode_data_buffer(struct decoder *decoder)
{
    uint64_t count = tail_number(decoder, "count", 4);
    if (count == 0 && cursor_remaining(decoder->in) == 0)
        return;
    bool is_streamed = tail_number(decoder, "streamed", 4) != 0;
    tail_number(decoder, "flags", 4);
    tail_number(decoder, "format", 4);
    tail_number(decoder, "stride", 4);
    if (is_streamed)
        decode_source_if_any(decoder);
    else
        tail_bytes(decoder, "data", cursor_remaining(decoder->in));
}

static void decode_morpheme_asset(struct decoder *decoder)
{
    tail_bytes(decoder, "data", cursor_u32(decoder->in));
    tail_number(decoder, "asset_id", 4);
    tail_number(decoder, "asset_type", 4);
    tail_number(decoder, "asset_size", 8);
}

static void decode_morpheme_animation(struct decoder *decoder)
{
    tail_bytes(decoder, "data", cursor_u32(decoder->in));
    tail_bytes(decoder, "hash", HASH_SIZE);
}

const struct tail horizon_tails[] = {
    {"LocalizedTextResource", .decode = text_decode_tail},
    {"LocalizedSimpleSoundResource", GAME_HORIZON, .decode = decode_horizon_speech},
    {"LocalizedSimpleSoundResource", GAME_DEATH_STRANDING, .decode = decode_stranding_speech},
    {"Texture", .decode = decode_texture, .has_source = true, .needs_end = true},
    {"UITexture", .decode = decode_ui_texture, .has_source = true},
    {"TextureList", .decode = decode_texture_list},
    {"Pose", .decode = tail_pose},
    {"MorphemeAsset", .decode = decode_morpheme_asset},
    {"MorphemeAnimation", .decode = decode_morpheme_animation},
    {"WaveResource", .counted_by = "WaveDataSize", .decode = decode_source_if_any,
     .has_source = true, .needs_end = true},
    {"WwiseWemResource", .counted_by = "WemSize", .decode = decode_source_if_any,
     .has_source = true, .needs_end = true},
    {"StaticMeshResource", .decode = decode_source_if_any, .has_source = true, .needs_end = true},
    {"RegularSkinnedMeshResource", .decode = decode_source_if_any, .has_source = true,
     .needs_end = true},
    {"AnimationStreamingEventResource", .decode = decode_source_if_any, .has_source = true,
     .needs_end = true},
    {"VertexArrayResource", .decode = decode_vertices},
    {"IndexArrayResource", .decode = decode_indices, .has_source = true, .needs_end = true},
    {"DataBufferResource", .decode = decode_data_buffer, .has_source = true, .needs_end = true},
    {"WwiseWemLocalizedResource", .decode = decode_localized_wem},
    {"WwiseBankResource", .counted_by = "WemIDs", .decode = decode_counted_sources},
    {"MusicResource", .counted_by = "StreamingBankNames", .decode = decode_music},
    {0},
};
