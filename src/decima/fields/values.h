/* The primitives in which the generations differ: counts, strings and references. */
#ifndef DECIMA_FIELDS_VALUES_H
#define DECIMA_FIELDS_VALUES_H

#include "decima/fields/decoder.h"

/* 0x80 and a u32, 0x81 and a u16, or any other byte by itself. */
uint32_t values_read_varint(struct cursor *in);

/* An index below `choices`, stored in the fewest of 1, 2 or 4 bytes. Fails if out of range. */
uint32_t values_read_index(struct cursor *in, size_t choices, const char *what);

uint32_t values_read_count(struct decoder *decoder);

/* UTF-8 or Latin-1, valid until the next read. NULL stands for the type String. */
struct bytes values_read_string(struct decoder *decoder, const struct type *type);

struct object_reference {
    bool is_null;
    const struct object *target; /* if it is in this core */
    uint8_t uuid[UUID_SIZE];
    struct bytes text_id; /* in place of the UUID, for an id of another form */
    struct bytes path;    /* of another core, without ".core"; valid until the next read */
};

/* Also writes it, if the decoder is writing. */
struct object_reference values_read_reference(struct decoder *decoder);

/* Anything but an array or a class. */
void values_decode_scalar(struct decoder *decoder, const struct type *type);

/* Writes {"$ref": ...}, or null. `kind` may be NULL. */
void values_write_reference(struct decoder *decoder, const struct object_reference *reference,
                            const char *kind);

#endif
