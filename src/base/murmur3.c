#include "base/murmur3.h"

#include "base/memory.h"

enum {
    SEED = 42,
    BLOCK_SIZE = 16,
};

static const uint64_t factor_a = 0x87c37b91114253d5;
static const uint64_t factor_b = 0x4cf5ad432745937f;

static uint64_t rotate_left(uint64_t value, int count)
{
    return value << count | value >> (64 - count);
}

static uint64_t mix_low(const uint8_t *block)
{
    return rotate_left(load_u64(block, ORDER_LITTLE) * factor_a, 31) * factor_b;
}

static uint64_t mix_high(const uint8_t *block)
{
    return rotate_left(load_u64(block + 8, ORDER_LITTLE) * factor_b, 33) * factor_a;
}

static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 33) * 0xff51afd7ed558ccd;
    value = (value ^ value >> 33) * 0xc4ceb9fe1a85ec53;
    return value ^ value >> 33;
}

static void add_blocks(struct murmur3 *state, const uint8_t *at, size_t count)
{
    uint64_t low = state->low;
    uint64_t high = state->high;
    for (; count > 0; count--, at += BLOCK_SIZE) {
        low = (rotate_left(low ^ mix_low(at), 27) + high) * 5 + 0x52dce729;
        high = (rotate_left(high ^ mix_high(at), 31) + low) * 5 + 0x38495ab5;
    }
    state->low = low;
    state->high = high;
}

struct murmur3 murmur3_start(void)
{
    return (struct murmur3){.low = SEED, .high = SEED};
}

void murmur3_add(struct murmur3 *state, struct bytes bytes)
{
    if (bytes.size == 0)
        return;
    size_t pending = state->length % BLOCK_SIZE;
    state->length += bytes.size;
    if (pending > 0) {
        size_t taken = MIN(BLOCK_SIZE - pending, bytes.size);
        memcpy(state->pending + pending, bytes.data, taken);
        if (pending + taken < BLOCK_SIZE)
            return;
        add_blocks(state, state->pending, 1);
        bytes = bytes_of(bytes.data + taken, bytes.size - taken);
    }
    add_blocks(state, bytes.data, bytes.size / BLOCK_SIZE);
    size_t rest = bytes.size % BLOCK_SIZE;
    memcpy(state->pending, bytes.data + bytes.size - rest, rest);
}

struct murmur3_digest murmur3_finish(const struct murmur3 *state)
{
    uint8_t last[BLOCK_SIZE] = {0};
    memcpy(last, state->pending, state->length % BLOCK_SIZE);
    uint64_t low = state->low ^ mix_low(last) ^ state->length;
    uint64_t high = state->high ^ mix_high(last) ^ state->length;
    low += high;
    high = scramble(high + low);
    low = scramble(low) + high;

    struct murmur3_digest digest;
    store_u64(digest.bytes, low, ORDER_LITTLE);
    store_u64(digest.bytes + 8, high + low, ORDER_LITTLE);
    return digest;
}

struct murmur3_digest murmur3(struct bytes bytes)
{
    struct murmur3 state = murmur3_start();
    murmur3_add(&state, bytes);
    return murmur3_finish(&state);
}

static uint32_t rotate_left_32(uint32_t value, int count)
{
    return value << count | value >> (32 - count);
}

static uint32_t mix_32(const uint8_t *block)
{
    return rotate_left_32(load_u32(block, ORDER_LITTLE) * 0xcc9e2d51, 15) * 0x1b873593;
}

uint32_t murmur3_32(struct bytes bytes)
{
    uint32_t hash = 0;
    size_t at = 0;
    for (; bytes.size - at >= sizeof hash; at += sizeof hash)
        hash = rotate_left_32(hash ^ mix_32(bytes.data + at), 13) * 5 + 0xe6546b64;
    uint8_t tail[sizeof hash] = {0};
    memcpy(tail, bytes.data + at, bytes.size - at);
    hash ^= mix_32(tail) ^ (uint32_t)bytes.size;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}
