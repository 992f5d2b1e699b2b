#include "text/uuid.h"

#include "text/text.h"

/* The bytes between the dashes. */
static const uint8_t uuid_parts[] = {4, 2, 2, 2, 6};

char *uuid_write(char *to, const uint8_t uuid[UUID_SIZE])
{
    for (size_t i = 0; i < sizeof uuid_parts; uuid += uuid_parts[i++]) {
        if (i > 0)
            *to++ = '-';
        to = text_write_hex(to, uuid, uuid_parts[i]);
    }
    return to;
}

bool uuid_parse(const char *text, uint8_t uuid[UUID_SIZE])
{
    for (size_t i = 0; i < sizeof uuid_parts; uuid += uuid_parts[i++]) {
        if ((i > 0 && *text++ != '-') || !text_parse_hex(text, uuid, uuid_parts[i]))
            return false;
        text += (size_t)2 * uuid_parts[i];
    }
    return true;
}

void uuid_swap_guid(uint8_t uuid[UUID_SIZE])
{
    store_u32(uuid, load_u32(uuid, ORDER_BIG), ORDER_LITTLE);
    store_u16(uuid + 4, load_u16(uuid + 4, ORDER_BIG), ORDER_LITTLE);
    store_u16(uuid + 6, load_u16(uuid + 6, ORDER_BIG), ORDER_LITTLE);
}
