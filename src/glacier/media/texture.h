/*
 * The header of a TEXT, little-endian. HITMAN 2 and 3 have:
 *
 *     u16 1, u16 use, u32 size, u32 flags, u16 width, u16 height, u16 format, u8 mips, u8,
 *     u8 faces (only in 3; 6 for a cube), u8 shape, u16,
 *     u32 running totals of the mips' sizes[14], the same of their stored sizes[14],
 *     u32 atlas size, u32 atlas offset; only in 3: u8, u8 first mip held here, 6 more bytes
 *
 * The first game has 4 more bytes before the size, and no stored sizes. An atlas and the smaller
 * mips follow. The TEXD, which is the first reference, has all mips: in HITMAN 3 with nothing else,
 * and before that after a header like this one. A mip of a cube holds all of its faces in turn.
 */
#ifndef GLACIER_MEDIA_TEXTURE_H
#define GLACIER_MEDIA_TEXTURE_H

#include "media/image.h"

enum {
    MAX_TEXTURE_MIPS = 14,
};

struct glacier_texture {
    unsigned game; /* 1 to 3 */
    uint16_t use, format;
    uint32_t flags;
    uint8_t shape;
    uint32_t atlas_size;
    struct image image; /* the whole texture; `open_surface` is not set */
    /* Where each mip starts in a full chain, and where the last ends. */
    uint32_t offsets[MAX_TEXTURE_MIPS + 1], stored_offsets[MAX_TEXTURE_MIPS + 1];
    bool is_compressed; /* each mip is an LZ4 block */
    uint64_t data_offset;
    uint32_t first_mip; /* the largest that this file holds; `image.mips` if unknown */
};

bool texture_read(struct stream *content, struct glacier_texture *texture, struct error *error);

/* Whether the mip's size agrees with its dimensions and format. */
bool texture_mip_is_valid(const struct glacier_texture *texture, uint32_t mip);

/* Whether it is a 2D texture or a cube with a known layout. If not, reports why. */
bool texture_check(const struct glacier_texture *texture, struct error *error);

#endif
