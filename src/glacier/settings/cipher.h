/* The games keep their text and settings under fixed, published keys. */
#ifndef GLACIER_SETTINGS_CIPHER_H
#define GLACIER_SETTINGS_CIPHER_H

#include "base/buffer.h"

enum {
    CIPHER_BLOCK_SIZE = 8,
};

enum cipher {
    CIPHER_SETTINGS,   /* XTEA */
    CIPHER_TEXT,       /* XTEA with another key */
    CIPHER_EARLY_TEXT, /* a shuffle of each byte's bits, in early HITMAN 1 */
};

/*
 * Overwrites `scratch` with the plain text, and returns it up to its first NUL. For XTEA, the size
 * must be a multiple of CIPHER_BLOCK_SIZE. Empty if memory is short.
 */
struct bytes cipher_decrypt(enum cipher cipher, struct bytes stored, struct buffer *scratch);

#endif
