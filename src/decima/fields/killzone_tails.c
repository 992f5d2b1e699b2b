/* The tails of RTTIBin 1.73 and 2.12. Most matter only for finding the end of an unsized object. */
#include "decima/fields/media_tails.h"
#include "decima/fields/shape.h"
#include "decima/fields/tails.h"

static void skip_havok(struct decoder *decoder)
{
    uint32_t size = cursor_u32(decoder->in);
    cursor_align(decoder->in, 16);
    cursor_skip(decoder->in, size);
    cursor_align(decoder->in, 4);
}

static void skip_ps3_indices(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    cursor_align(in, 4);
    uint64_t count = cursor_u32(in);
    if (count == 0)
        return;
    cursor_skip(in, 4);
    uint32_t format = cursor_u32(in);
    if (format < 1 || format > 3)
        cursor_fail(in, "the index format is not 1, 2 or 3");
    else
        cursor_skip(in, count << (format - 1));
    cursor_align(in, 4);
}

static void skip_ps3_vertices(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    uint64_t vertices = cursor_u32(in);
    uint64_t strides = 0;
    for (size_t left = cursor_count(in, cursor_u32(in), 12, "vertex streams");
         left > 0 && cursor_ok(in); left--) {
        cursor_skip(in, 4);
        strides += cursor_u32(in);
        shape_skip(decoder, "{8}");
    }
    cursor_skip(in, cursor_count(in, vertices, strides, "vertices") * strides);
}

static void use_companion(struct decoder *decoder, uint64_t offset, uint64_t size)
{
    decoder->source = (struct data_source){.is_present = size > 0, .range = {offset, size}};
}

static void decode_ps3_sound(struct decoder *decoder)
{
    uint64_t offset = tail_number(decoder, "offset", 4);
    use_companion(decoder, offset, tail_number(decoder, "length", 4));
    cursor_skip(decoder->in, 4);
}

static uint32_t read_ps3_side(struct decoder *decoder, const char *key)
{
    uint64_t logarithm = tail_number(decoder, key, 1);
    return logarithm < 32 ? 1U << logarithm : UINT32_MAX;
}

/* No flag marks a streamed top mip: it is streamed if fewer bytes remain than the chain needs. */
void tail_read_ps3_texture(struct decoder *decoder, struct texture_header *header)
{
    struct cursor *in = decoder->in;
    header->shape = (uint32_t)tail_number(decoder, "shape", 1);
    header->width = read_ps3_side(decoder, "width_log2");
    header->height = read_ps3_side(decoder, "height_log2");
    header->slices = (uint32_t)tail_number(decoder, "depth", 1);
    header->mips = (uint32_t)tail_number(decoder, "mip_count", 1);
    header->format = (uint32_t)tail_number(decoder, "format", 1);
    cursor_skip(in, 3);
    uint64_t chain_size = tail_number(decoder, "chain_size", 4);
    cursor_skip(in, 4);
    struct stored_pixels *pixels = &header->pixels;
    *pixels = (struct stored_pixels){0};
    if (cursor_remaining(in) < chain_size) {
        uint64_t offset = tail_number(decoder, "stream_offset", 4);
        pixels->streamed_size = chain_size - cursor_remaining(in);
        use_companion(decoder, offset, pixels->streamed_size);
        pixels->source = decoder->source;
    }
    pixels->inline_range = (struct range){cursor_offset(in), cursor_remaining(in)};
    cursor_skip(in, cursor_remaining(in));
}

static void decode_ps3_texture(struct decoder *decoder)
{
    tail_read_ps3_texture(decoder, &(struct texture_header){0});
}

const struct tail killzone_atom_tails[] = {
    {"Pose", .decode = tail_pose},
    {"StaticMeshInstance", .shape = ""},
    {"ProjectedMeshInstance", .shape = ""},
    {"WaterInstance", .shape = ""},
    {"SoundCollection", .shape = ""},
    {"AIDynamicWaypointGrid", .shape = "A4 {12} {26}"},
    {"SkinnedMeshBoneBindings", .counted_by = "BoneNames", .shape = "(64)"},
    {"ShaderResource", .shape = "B"},
    {"SoundBankResource", .shape = "B"},
    {"WWiseSoundBankResource", .shape = "B"},
    {"AIStaticCoverMap", .shape = "B"},
    {"PhysicsCollisionResource", .skip = skip_havok},
    {"PhysicsRagdollResource", .skip = skip_havok},
    {"PhysicsSkeleton", .skip = skip_havok},
    {"IndexArrayResource", .skip = skip_ps3_indices},
    {"VertexArrayResource", .skip = skip_ps3_vertices},
    {"SimpleSoundResource", .decode = decode_ps3_sound, .has_source = true, .is_ps3_only = true},
    {"Texture", .decode = decode_ps3_texture, .has_source = true, .needs_end = true,
     .is_ps3_only = true},
    {0},
};

static void skip_movie(struct decoder *decoder)
{
    cursor_skip(decoder->in, cursor_u64(decoder->in));
}

static void skip_wave(struct decoder *decoder)
{
    uint32_t size = cursor_u32(decoder->in);
    if (decoder->tail_count != 0)
        tail_source(decoder, NULL, 0);
    else
        cursor_skip(decoder->in, size);
}

static void skip_ps4_indices(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    uint64_t count = cursor_u32(in);
    if (count == 0)
        return;
    cursor_skip(in, 4);
    uint32_t format = cursor_u32(in);
    cursor_skip(in, 16);
    if (format > 1)
        cursor_fail(in, "the index format is not 0 or 1");
    else if (cursor_u32(in) == 0)
        cursor_skip(in, count * 2 << format);
}

static void skip_ps4_vertices(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    uint64_t vertices = cursor_u32(in);
    for (size_t left = cursor_count(in, cursor_u32(in), 28, "vertex streams");
         left > 0 && cursor_ok(in); left--) {
        cursor_skip(in, 4);
        uint64_t stride = cursor_u32(in);
        shape_skip(decoder, "{4} 16");
        cursor_skip(in, vertices * stride);
    }
}

static void skip_script(struct decoder *decoder)
{
    uint32_t state = cursor_u32(decoder->in);
    if (state != 0)
        shape_skip(decoder, state == 2 || state == 3 ? "B B L" : "B B");
}

static void skip_navigation_mesh(struct decoder *decoder)
{
    static const uint8_t item_sizes[] = {33, 12, 12, 10, 12, 4, 16, 32};
    struct cursor *in = decoder->in;
    cursor_skip(in, 8);
    size_t tiles = cursor_count(in, cursor_u32(in), 108, "tiles");
    cursor_skip(in, 28);
    for (; tiles > 0 && cursor_ok(in); tiles--) {
        uint64_t size = 0;
        cursor_skip(in, 8 + 24);
        for (size_t i = 0; i < sizeof item_sizes; i++)
            size += (uint64_t)cursor_u32(in) * item_sizes[i];
        cursor_skip(in, 44 + size);
    }
}

static void skip_until_dawn_texture(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    cursor_skip(in, 48);
    uint64_t size = cursor_u32(in);
    uint64_t end = cursor_offset(in) + size;
    if (size > 0) {
        cursor_skip(in, 4);
        uint64_t inline_size = cursor_u32(in);
        bool is_streamed = cursor_u32(in) != 0;
        cursor_skip(in, 4);
        if (is_streamed) {
            cursor_skip(in, inline_size);
            tail_source(decoder, NULL, 0);
        }
    }
    if (cursor_offset(in) > end)
        cursor_fail(in, "a texture's data runs past its own size");
    cursor_seek(in, end);
}

const struct tail killzone_inline_tails[] = {
    {"Pose", .decode = tail_pose},
    {"AnimatedTexture", .shape = ""},
    {"ShaderResource", .shape = "B"},
    {"PhysicsCollisionResource", .shape = "B"},
    {"MorphemeAnimationResource", .shape = "B"},
    {"HavokClothResource", .shape = "B"},
    {"AIStaticCoverMap", GAME_SHADOW_FALL, .shape = "B"},
    {"MusicResource", GAME_SHADOW_FALL, .shape = "B"},
    {"PhysicsRagdollResource", GAME_SHADOW_FALL, .shape = "B"},
    {"ScaleformGFxMovieResource", .skip = skip_movie},
    {"WWiseSoundBankResource", .shape = "{B B}"},
    {"ExternalSourceCacheResource", .shape = "{B B}"},
    {"WaveResource", GAME_SHADOW_FALL, "IsStreaming", .skip = skip_wave, .has_source = true},
    {"IndexArrayResource", .skip = skip_ps4_indices},
    {"VertexArrayResource", .skip = skip_ps4_vertices},
    {"CoreScript", .skip = skip_script},
    {"NavMesh", .skip = skip_navigation_mesh},
    {"Texture", GAME_SHADOW_FALL, .shape = "40 B"},
    {"Texture", GAME_UNTIL_DAWN, .skip = skip_until_dawn_texture, .has_source = true},
    {0},
};
