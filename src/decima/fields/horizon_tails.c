/* The tails of RTTIBinaryVersion 2. Any other is shown by its size. */
#include "base/memory.h"
#include "decima/fields/tails.h"
#include "decima/fields/text.h"

enum {
    SIDE_MASK = 0x3FFF, /* the top two bits count the padding that made it a multiple of 4 */
    SIDE_BITS = 14,
    SOUND_ENTRY_SIZE = 28,
};

static void begin_list(struct decoder *decoder, const char *key)
{
    if (decoder->json) {
        json_key(decoder->json, key);
        json_begin_array(decoder->json);
    }
}

static void end_list(struct decoder *decoder)
{
    if (decoder->json)
        json_end_array(decoder->json);
}

static void decode_source_at(struct decoder *decoder, const char *key)
{
    tail_begin(decoder, key);
    tail_source(decoder);
    tail_end(decoder);
}

static void decode_side(struct decoder *decoder, const char *key, const char *padding_key)
{
    uint16_t side = cursor_u16(decoder->in);
    if (decoder->json) {
        json_put_number(decoder->json, key, side & SIDE_MASK);
        json_put_number(decoder->json, padding_key, side >> SIDE_BITS);
    }
}

static void decode_pixel_format(struct decoder *decoder)
{
    uint8_t value = cursor_u8(decoder->in);
    if (!decoder->json)
        return;
    const struct type *formats =
        decoder->database ? database_find(decoder->database, bytes_of_string("EPixelFormat"))
                          : NULL;
    const char *name = formats && formats->kind == TYPE_ENUM ? enum_name(formats, value) : NULL;
    if (name)
        json_put_string(decoder->json, "format", name);
    else
        json_put_number(decoder->json, "format", value);
}

static void decode_image(struct decoder *decoder, const char *key)
{
    struct cursor *in = decoder->in;
    tail_begin(decoder, key);
    tail_number(decoder, "shape", 2);
    decode_side(decoder, "width", "width_padding");
    decode_side(decoder, "height", "height_padding");
    tail_number(decoder, "layers", 2);
    tail_number(decoder, "mip_count", 1);
    decode_pixel_format(decoder);
    cursor_skip(in, 6);
    tail_bytes(decoder, "hash", 16);
    uint64_t size = cursor_u32(in);
    uint64_t end = cursor_offset(in) + size;
    cursor_skip(in, 4); /* the inline size, which can overstate what is there */
    uint64_t stream_size = tail_number(decoder, "stream_size", 4);
    tail_number(decoder, "stream_mips", 4);
    cursor_skip(in, decoder->game == GAME_DEATH_STRANDING ? 8 : 0);
    if (stream_size != 0)
        decode_source_at(decoder, "stream");
    if (cursor_offset(in) > end)
        cursor_fail(in, "an image's header runs past its own size");
    if (decoder->json)
        json_put_number(decoder->json, "inline_size", (int64_t)(end - cursor_offset(in)));
    cursor_seek(in, end);
    tail_end(decoder);
}

static void decode_texture(struct decoder *decoder)
{
    if (cursor_remaining(decoder->in) > 0)
        decode_image(decoder, "image");
}

static void decode_ui_texture(struct decoder *decoder)
{
    uint32_t normal_size = cursor_u32(decoder->in);
    uint32_t large_size = cursor_u32(decoder->in);
    if (normal_size != 0)
        decode_image(decoder, "image");
    if (large_size != 0)
        decode_image(decoder, "large_image");
}

static void decode_texture_list(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    begin_list(decoder, "images");
    for (size_t left = cursor_count(in, cursor_u32(in), 48, "images"); left > 0 && cursor_ok(in);
         left--)
        decode_image(decoder, NULL);
    end_list(decoder);
}

static void decode_wave_format(struct decoder *decoder)
{
    tail_number(decoder, "frame_size", 2);
    tail_number(decoder, "encoding", 1);
    tail_number(decoder, "channels", 1);
    tail_number(decoder, "sample_rate", 4);
    tail_number(decoder, "bits_per_sample", 2);
    tail_number(decoder, "bit_rate", 4);
    tail_number(decoder, "block_alignment", 2);
    tail_number(decoder, "format_tag", 2);
}

static void decode_horizon_speech(struct decoder *decoder)
{
    /* As the stream files spell them. */
    static const char *const languages[16] = {
        "english",  "french",  "spanish",  "german", "italian", "portugese", "russian", "polish",
        "japanese", "latamsp", "latampor", "arabic", "12",      "13",        "14",      "15",
    };
    struct cursor *in = decoder->in;
    struct bytes location = cursor_bytes(in, cursor_u32(in));
    if (decoder->json)
        json_put_text(decoder->json, "location", location);
    uint64_t mask = tail_number(decoder, "mask", 2);
    if (cursor_u8(in) != SOUND_ENTRY_SIZE)
        cursor_fail(in, "a sound's entries are not %d bytes each", SOUND_ENTRY_SIZE);
    tail_number(decoder, "flags", 1);
    decode_wave_format(decoder);
    tail_begin(decoder, "languages");
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        if (!(mask >> i & 1))
            continue;
        tail_begin(decoder, languages[i]);
        tail_number(decoder, "size", 4);
        tail_number(decoder, "samples", 8);
        tail_number(decoder, "offset", 8);
        tail_number(decoder, "length", 8);
        tail_end(decoder);
    }
    tail_end(decoder);
}

/* `before` and `after` are bytes of unknown meaning around each. */
static void decode_sources(struct decoder *decoder, uint64_t count, size_t before, size_t after)
{
    begin_list(decoder, "streams");
    for (; count > 0 && cursor_ok(decoder->in); count--) {
        cursor_skip(decoder->in, before);
        decode_source_at(decoder, NULL);
        cursor_skip(decoder->in, after);
    }
    end_list(decoder);
}

static void decode_stranding_speech(struct decoder *decoder)
{
    uint64_t mask = tail_number(decoder, "mask", 2);
    tail_number(decoder, "streamed", 1);
    tail_number(decoder, "variable_bit_rate", 1);
    tail_number(decoder, "quality", 1);
    decode_wave_format(decoder);
    decode_sources(decoder, (uint64_t)__builtin_popcountll(mask), 1, 0);
}

static void decode_localized_wem(struct decoder *decoder)
{
    decode_sources(decoder, (uint64_t)__builtin_popcountll(tail_number(decoder, "mask", 4)), 0, 8);
}

static void decode_counted_sources(struct decoder *decoder)
{
    decode_sources(decoder, decoder->tail_count, 0, 0);
}

static void decode_music(struct decoder *decoder)
{
    cursor_skip(decoder->in, tail_number(decoder, "bank_size", 4));
    decode_counted_sources(decoder);
}

static void decode_source_if_any(struct decoder *decoder)
{
    if (cursor_remaining(decoder->in) > 0)
        decode_source_at(decoder, "stream");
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
    tail_bytes(decoder, "hash", 16);
}

const struct tail frame_tails[] = {
    {"LocalizedTextResource", .decode = text_decode_tail},
    {"LocalizedSimpleSoundResource", GAME_HORIZON, .decode = decode_horizon_speech},
    {"LocalizedSimpleSoundResource", GAME_DEATH_STRANDING, .decode = decode_stranding_speech},
    {"Texture", .decode = decode_texture, .has_source = true, .needs_end = true},
    {"UITexture", .decode = decode_ui_texture, .has_source = true},
    {"TextureList", .decode = decode_texture_list},
    {"Pose", .decode = tail_pose},
    {"MorphemeAsset", .decode = decode_morpheme_asset},
    {"MorphemeAnimation", .decode = decode_morpheme_animation},
    {"WaveResource", .decode = decode_source_if_any, .has_source = true, .needs_end = true},
    {"WwiseWemResource", .decode = decode_source_if_any, .has_source = true, .needs_end = true},
    {"StaticMeshResource", .decode = decode_source_if_any, .has_source = true, .needs_end = true},
    {"RegularSkinnedMeshResource", .decode = decode_source_if_any, .has_source = true,
     .needs_end = true},
    {"AnimationStreamingEventResource", .decode = decode_source_if_any, .has_source = true,
     .needs_end = true},
    {"WwiseWemLocalizedResource", .decode = decode_localized_wem},
    {"WwiseBankResource", .counted_by = "WemIDs", .decode = decode_counted_sources},
    {"MusicResource", .counted_by = "StreamingBankNames", .decode = decode_music},
    {0},
};
