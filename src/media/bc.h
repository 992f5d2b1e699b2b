/* The block-compressed formats. Each decoder turns one block into 4 by 4 pixels of RGBA. */
#ifndef MEDIA_BC_H
#define MEDIA_BC_H

#include "media/pixel_format.h"

enum {
    BC_SIDE = 4,
    BC_PIXELS = BC_SIDE * BC_SIDE,
};

/* Row by row. The channels that the format lacks are left as they are. */
struct bc_tile {
    uint8_t pixels[BC_PIXELS][RGBA_SIZE];
};

typedef void bc_decoder(const uint8_t *block, struct bc_tile *tile);

bc_decoder bc1_decode, bc2_decode, bc3_decode, bc4_decode, bc5_decode, bc7_decode;
/* -1 becomes 0, and 1 becomes 255. */
bc_decoder bc4_decode_signed, bc5_decode_signed;
/* What lies outside 0 to 1 is clipped. */
bc_decoder bc6h_decode, bc6h_decode_signed;

#endif
