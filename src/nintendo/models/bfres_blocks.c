#include "nintendo/models/bfres_blocks.h"

enum {
    SKELETON = 0x18,
    SHAPES = 0x28,
    MATERIALS = 0x38,
    VERSION_9_MATERIAL_NAMES = 0x48,
    BONES = 0x10,
    MATRIX_LIST = 0x18,
    FLAG_EULER_ANGLES = 1 << 12,
    VERTEX_SET = 0x10,
    MESHES = 0x18,
};

struct skeleton_layout {
    uint8_t flags, counts, bone_size;
};

static struct skeleton_layout skeleton_layout(unsigned version)
{
    if (version < 8)
        return (struct skeleton_layout){0x38, 0x3C, 0x50};
    if (version == 8)
        return (struct skeleton_layout){0x48, 0x4C, 0x60};
    return (struct skeleton_layout){0x04, 0x38, version == 9 ? 0x60 : 0x58};
}

struct bfres_skeleton bfres_skeleton_of(const struct bfres *bfres, uint64_t model)
{
    const struct document *document = bfres->document;
    struct skeleton_layout layout = skeleton_layout(bfres->version);
    document_expect(document, model, "FMDL", "a model");
    uint64_t at = document_u64(document, model + bfres->block_shift + SKELETON);
    document_expect(document, at, "FSKL", "a skeleton");
    return (struct bfres_skeleton){
        .bones = document_u64(document, at + bfres->block_shift + BONES),
        .matrix_list = document_u64(document, at + bfres->block_shift + MATRIX_LIST),
        .bone_count = document_u16(document, at + layout.counts),
        .bone_size = layout.bone_size,
        .matrix_count = (size_t)document_u16(document, at + layout.counts + 2) +
                        document_u16(document, at + layout.counts + 4),
        .has_angles = document_u32(document, at + layout.flags) & FLAG_EULER_ANGLES,
    };
}

struct bfres_list bfres_materials_of(const struct bfres *bfres, uint64_t model)
{
    struct document *document = bfres->document;
    uint64_t block = model + bfres->block_shift;
    size_t size = bfres->version == 9 ? 0xA8 : 0xB0;
    bool has_moved =
        bfres->version == 9 && document_u64(document, block + VERSION_9_MATERIAL_NAMES) != 0;
    return (struct bfres_list){
        document_u64(document, block + MATERIALS), bfres->version < 9 ? 0xB8 : size,
        switch_dictionary(document,
                          block + (has_moved ? VERSION_9_MATERIAL_NAMES : MATERIALS + 8))};
}

struct bfres_list bfres_shapes_of(const struct bfres *bfres, uint64_t model)
{
    uint64_t block = model + bfres->block_shift;
    return (struct bfres_list){document_u64(bfres->document, block + SHAPES),
                               bfres->version < 9 ? 0x70 : 0x60,
                               switch_dictionary(bfres->document, block + SHAPES + 8)};
}

struct bfres_shape bfres_shape_at(const struct bfres *bfres, uint64_t shape)
{
    const struct document *document = bfres->document;
    document_expect(document, shape, "FSHP", "a shape");
    uint64_t block = shape + bfres->block_shift;
    uint64_t numbers = shape + (bfres->version < 9 ? 0x5E : 0x52);
    uint64_t vertex_set = document_u64(document, block + VERTEX_SET);
    document_expect(document, vertex_set, "FVTX", "a set of vertices");
    vertex_set += bfres->block_shift;
    return (struct bfres_shape){
        .material = document_u16(document, numbers),
        .bone = document_u16(document, numbers + 2),
        .weight_count = document_u8(document, numbers + 8),
        .mesh_count = document_u8(document, numbers + 9),
        .attribute_count = document_u8(document, vertex_set + 0x4C),
        .vertex_count = document_u32(document, vertex_set + 0x50),
        .meshes = document_u64(document, block + MESHES),
        .attributes = document_u64(document, vertex_set + 0x08),
        .vertex_set = vertex_set,
    };
}

uint64_t bfres_textures_field(const struct bfres *bfres, uint64_t material)
{
    return material + bfres->block_shift + (bfres->version < 10 ? 0x30 : 0x20);
}

uint64_t bfres_samplers_field(const struct bfres *bfres, uint64_t material)
{
    return bfres_textures_field(bfres, material) + 0x10;
}

bool bfres_lacks_geometry(const struct bfres *bfres)
{
    return bfres->flags & BFRES_HAS_EXTERNAL_GEOMETRY &&
           bfres->document->file.size <= document_u32(bfres->document, SWITCH_SIZE_OFFSET);
}
