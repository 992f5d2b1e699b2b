/*
 * The field decoder. A payload is a class's values in a fixed order with no names or padding,
 * then any trailing binary (its tail). The generations differ only in the primitives of values.h.
 *
 * With `json` set, values are written as they are read; without, they are skipped.
 */
#ifndef DECIMA_FIELDS_DECODER_H
#define DECIMA_FIELDS_DECODER_H

#include "decima/core/core.h"
#include "stream/stream_cursor.h"

struct object_reference;

/* A range of a stream file that a tail points to. */
struct data_source {
    bool is_present;
    char path[512];     /* from the game's root; empty for the core's own companion */
    struct range range; /* size 0 means "to the end" (RTTIBinaryVersion 2 only) */
    uint64_t data_size; /* if not 0, the limit for "to the end" */
};

struct wave_format {
    uint32_t encoding, channels, rate, bits;
};

/* What the tail of a localised sound says. */
struct speech {
    struct bytes language; /* set by the caller, as the stream files spell it; or empty */
    struct wave_format format;
    struct data_source source; /* of that language */
};

struct decoder {
    const struct core *core;
    struct cursor *in;
    struct json *json;
    /* Optional: called for each RTTIBin 2.12 string. */
    void (*on_string)(void *argument, const struct type *type, uint32_t index, struct bytes text);
    /* Optional: called for each reference that is not null. */
    void (*on_reference)(void *argument, const struct object_reference *reference);
    void *argument;

    const struct database *database; /* of the current object, or NULL */
    enum game game;
    uint64_t start;            /* of the current object */
    bool knows_end;            /* the cursor ends where the object does */
    bool hit_unknown_layout;   /* the failure was an unknown layout, not bad data */
    uint64_t tail_count;       /* the value of the field that the class's tail depends on */
    struct data_source source; /* the object's first */
    struct speech speech;

    unsigned depth;
    uint64_t steps;
    struct error error; /* cleared by the next start */
    char path[160];     /* of the field that failed */
    struct buffer wide_text;
    struct stream_cursor window;
};

/* The decoder must not move while it is open. */
void decoder_open(struct decoder *decoder, const struct core *core);
void decoder_close(struct decoder *decoder);

/* Goes to the start of a located object. */
void decoder_start(struct decoder *decoder, const struct object *object);
/* The same for an object of unknown size that starts at `room` and ends within it. */
void decoder_start_unsized(struct decoder *decoder, const struct object *object, struct range room);

bool decoder_read_value(struct decoder *decoder, const struct type *type);

/* An object's fields as keys and values, without its own UUID and without its tail. */
bool decoder_read_fields(struct decoder *decoder, const struct type *class);

/* The tail of a class that has one, as keys and values. Fails if its layout is not known. */
bool decoder_read_tail(struct decoder *decoder, const struct type *class);

/* Fails unless all of the object has been read. */
bool decoder_expect_end(struct decoder *decoder);

/* Decodes a located object's fields. Unless its class has a tail, they must fill the object. */
bool decoder_check(struct decoder *decoder, const struct object *object);

/* Skips the fields before the one named, and gives its type. NULL if there is none. */
const struct type *decoder_seek_field(struct decoder *decoder, const struct type *class,
                                      const char *name);
/* The same from the start of an object, which may be unlocated or of an unknown class. */
const struct type *decoder_open_field(struct decoder *decoder, const struct object *object,
                                      const char *name);

/* Goes to the tail of a located object, with or without a database. */
bool decoder_seek_tail(struct decoder *decoder, const struct object *object);

/* The last failure, prefixed with the field and the offset within the payload. */
struct error decoder_fault(const struct decoder *decoder);

#endif
