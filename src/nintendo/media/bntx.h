/*
 * BNTX, a set of textures. Pointers are u64 offsets from its start.
 *
 *     the common Switch header, "NX  ", u32 texture count, pointer to a pointer to each record
 *     record: "BRTI", then at 0x12 tile mode, 0x16 mips, 0x1C format, 0x24 dimensions, 0x34 log2
 *             of the stack height, 0x50 data size, 0x58 channel sources, 0x5C shape, 0x60 name,
 *             0x70 pointer to a pointer to each mip of the first layer
 */
#ifndef NINTENDO_MEDIA_BNTX_H
#define NINTENDO_MEDIA_BNTX_H

#include "format/reader.h"
#include "media/image.h"

#define BNTX_MAGIC "BNTX\0\0\0\0"

enum {
    BNTX_MAGIC_SIZE = 8,
};

struct bntx {
    struct stream *content; /* borrowed */
    uint32_t texture_count;
    uint64_t records; /* where the pointers to them are */
};

struct bntx_texture {
    struct stream *content; /* borrowed */
    struct cache *cache;    /* to be set before its surfaces are opened */
    uint64_t offset;
    char name[NAME_SIZE];
    uint32_t format;
    struct image image; /* its `source` is this struct, which therefore must not move */
    uint16_t tile_mode;
    uint32_t stack_height;
    uint32_t data_size; /* of all layers */
    uint64_t mip_offsets[MAX_IMAGE_MIPS];
};

bool bntx_probe(struct bytes head, uint64_t size);
bool bntx_read(struct stream *content, struct bntx *set, struct error *error);
bool bntx_read_texture(const struct bntx *set, uint32_t index, struct bntx_texture *texture,
                       struct error *error);

/* Whether its pixels can be read. If not, says why. */
bool bntx_check_texture(const struct bntx_texture *texture, struct error *error);

#endif
