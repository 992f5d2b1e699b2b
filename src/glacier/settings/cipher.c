#include "glacier/settings/cipher.h"

#define XTEA_DELTA UINT32_C(0x9E3779B9)

enum {
    XTEA_CYCLES = 32,
    LANES = 8, /* blocks are independent, so the compiler can work on several at once */
    BATCH_SIZE = LANES * CIPHER_BLOCK_SIZE,
    EARLY_TEXT_MASK = 0xE2,
};

static const uint32_t xtea_keys[][4] = {
    [CIPHER_SETTINGS] = {0x30F95282, 0x1F48C419, 0x295F8548, 0x2A78366D},
    [CIPHER_TEXT] = {0x53527737, 0x7506499E, 0xBD39AEE3, 0xA59E7268},
};

static void undo_round(uint32_t half[restrict LANES], const uint32_t other[restrict LANES],
                       uint32_t round_key)
{
    for (size_t i = 0; i < LANES; i++)
        half[i] -= (((other[i] << 4) ^ (other[i] >> 5)) + other[i]) ^ round_key;
}

static void decrypt_batch(const uint32_t key[4], uint8_t batch[BATCH_SIZE])
{
    uint32_t left[LANES];
    uint32_t right[LANES];
    for (size_t i = 0; i < LANES; i++) {
        uint64_t block = load_u64(batch + i * CIPHER_BLOCK_SIZE, ORDER_LITTLE);
        left[i] = (uint32_t)block;
        right[i] = (uint32_t)(block >> 32);
    }
    for (uint32_t sum = XTEA_DELTA * XTEA_CYCLES; sum != 0;) {
        undo_round(right, left, sum + key[sum >> 11 & 3]);
        sum -= XTEA_DELTA;
        undo_round(left, right, sum + key[sum & 3]);
    }
    for (size_t i = 0; i < LANES; i++)
        store_u64(batch + i * CIPHER_BLOCK_SIZE, (uint64_t)right[i] << 32 | left[i], ORDER_LITTLE);
}

/* The even bits make the low half, and the odd bits the high one. */
static uint8_t decrypt_early_byte(uint8_t stored)
{
    unsigned byte = 0;
    for (unsigned bit = 0; bit < 8; bit++)
        byte |= ((unsigned)stored >> bit & 1) << (bit / 2 + bit % 2 * 4);
    return (uint8_t)(byte ^ EARLY_TEXT_MASK);
}

struct bytes cipher_decrypt(enum cipher cipher, struct bytes stored, struct buffer *scratch)
{
    buffer_rewind(scratch, 0);
    uint8_t *text = buffer_reserve(scratch, stored.size + BATCH_SIZE);
    if (!text)
        return bytes_of("", 0);
    memset(mempcpy(text, stored.data, stored.size), 0, BATCH_SIZE);
    scratch->size = stored.size;
    if (cipher == CIPHER_EARLY_TEXT) {
        for (size_t i = 0; i < stored.size; i++)
            text[i] = decrypt_early_byte(text[i]);
    } else {
        for (size_t i = 0; i < stored.size; i += BATCH_SIZE)
            decrypt_batch(xtea_keys[cipher], text + i);
    }
    return bytes_of(text, strnlen((const char *)text, stored.size));
}
