#include "decima/archives/pack_cipher.h"

#include <md5.h>

#include "base/murmur3.h"

enum {
    PAD_SIZE = 16,
};

static void apply_pad(const uint8_t pad[PAD_SIZE], struct bytes in, uint8_t *out)
{
    size_t done = 0;
    for (; in.size - done >= PAD_SIZE; done += PAD_SIZE) {
        uint8_t piece[PAD_SIZE]; /* cannot alias, so the loop is vectorised */
        memcpy(piece, in.data + done, PAD_SIZE);
        for (size_t i = 0; i < PAD_SIZE; i++)
            piece[i] ^= pad[i];
        memcpy(out + done, piece, PAD_SIZE);
    }
    for (; done < in.size; done++)
        out[done] = in.data[done] ^ pad[done % PAD_SIZE];
}

static void decrypt_half(uint8_t half[PAD_SIZE], uint32_t key)
{
    uint8_t seed[PAD_SIZE] = {0,    0,    0,    0,    0x62, 0xAB, 0x1C, 0xF4,
                              0x1C, 0x81, 0x76, 0xF3, 0x3E, 0x9E, 0xA8, 0xD2};
    store_u32(seed, key, ORDER_LITTLE);
    struct murmur3_digest pad = murmur3(bytes_of(seed, sizeof seed));
    apply_pad(pad.bytes, bytes_of(half, PAD_SIZE), half);
}

void pack_decrypt_record(uint8_t record[PACK_RECORD_SIZE], uint32_t first_key, uint32_t second_key)
{
    decrypt_half(record, first_key);
    decrypt_half(record + PAD_SIZE, second_key);
}

void pack_decrypt_chunk(const struct chunk_info *info, struct bytes stored, uint8_t *out)
{
    static const uint8_t salt[PAD_SIZE] = {0x37, 0x4A, 0x08, 0x6C, 0x95, 0x9D, 0x15, 0x7E,
                                           0xE8, 0xF7, 0x5A, 0x3D, 0x3F, 0x7D, 0xAA, 0x18};
    uint8_t pad[PAD_SIZE];
    store_u64(pad, info->offset, ORDER_LITTLE);
    store_u32(pad + sizeof info->offset, info->size, ORDER_LITTLE);
    store_u32(pad + sizeof info->offset + sizeof info->size, info->key, ORDER_LITTLE);
    struct murmur3_digest digest = murmur3(bytes_of(pad, sizeof pad));
    apply_pad(salt, bytes_of(digest.bytes, PAD_SIZE), pad);

    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, pad, sizeof pad);
    MD5Final(pad, &md5);
    apply_pad(pad, stored, out);
}
