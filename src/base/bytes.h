/* Runs of bytes, and numbers stored in them at any alignment. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed, and not terminated. */
struct bytes {
    const uint8_t *data;
    size_t size;
};

enum byte_order {
    ORDER_LITTLE,
    ORDER_BIG,
};

static inline struct bytes bytes_of(const void *data, size_t size)
{
    return (struct bytes){data, size};
}

static inline struct bytes bytes_of_string(const char *string)
{
    return bytes_of(string, strlen(string));
}

static inline bool bytes_equal(struct bytes a, struct bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_start_with(struct bytes bytes, const char *prefix)
{
    size_t length = strlen(prefix);
    return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

/* Whether `size` bytes at `offset` lie within `total`, without overflow. */
static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return offset <= total && size <= total - offset;
}

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static inline uint16_t load_u16(const uint8_t *at, enum byte_order order)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return order == ORDER_BIG ? be16toh(value) : le16toh(value);
}

static inline uint32_t load_u32(const uint8_t *at, enum byte_order order)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return order == ORDER_BIG ? be32toh(value) : le32toh(value);
}

static inline uint64_t load_u64(const uint8_t *at, enum byte_order order)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return order == ORDER_BIG ? be64toh(value) : le64toh(value);
}

static inline void store_u16(uint8_t *at, uint16_t value, enum byte_order order)
{
    value = order == ORDER_BIG ? htobe16(value) : htole16(value);
    memcpy(at, &value, sizeof value);
}

static inline void store_u32(uint8_t *at, uint32_t value, enum byte_order order)
{
    value = order == ORDER_BIG ? htobe32(value) : htole32(value);
    memcpy(at, &value, sizeof value);
}

static inline void store_u64(uint8_t *at, uint64_t value, enum byte_order order)
{
    value = order == ORDER_BIG ? htobe64(value) : htole64(value);
    memcpy(at, &value, sizeof value);
}

#endif
