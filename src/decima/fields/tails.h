/* Tails: the custom binary that some classes append to their fields. No database describes it. */
#ifndef DECIMA_FIELDS_TAILS_H
#define DECIMA_FIELDS_TAILS_H

#include "decima/fields/decoder.h"

/* Set exactly one of `shape`, `skip` and `decode`. */
struct tail {
    const char *class_name; /* NULL ends a table */
    enum game game;         /* GAME_UNKNOWN: every game of the table */
    const char *counted_by; /* a number or an array among the fields; see decoder.tail_count */
    const char *shape;
    void (*skip)(struct decoder *decoder);
    /* Like `skip`, and writes keys and values if the decoder is writing. */
    void (*decode)(struct decoder *decoder);
    bool has_source;  /* it may point into a stream file */
    bool needs_end;   /* it can be read only where the object's size is known */
    bool is_ps3_only; /* the Vita's layout is unknown, and could be misread as this one */
};

extern const struct tail killzone_atom_tails[], killzone_inline_tails[], horizon_tails[];

/* For the decoder's generation and game. NULL if the layout is not known. */
const struct tail *tail_find(const struct decoder *decoder, const char *class_name);

/* The same for an object of `group`, with or without a database. */
const struct tail *tail_of_group(const struct core *core, const struct group *group);

/* A tail with no `decode` is written as its size. */
bool tail_decode(const struct tail *tail, struct decoder *decoder);

/* For the tables' use. Each reads a value, and writes it if the decoder is writing. */
uint64_t tail_number(struct decoder *decoder, const char *key, unsigned width);
void tail_bytes(struct decoder *decoder, const char *key, uint64_t size);
void tail_begin(struct decoder *decoder, const char *key);
void tail_end(struct decoder *decoder);
void tail_pose(struct decoder *decoder);
/* Also sets decoder.source, if it is the object's first. */
struct data_source tail_source(struct decoder *decoder, const char *key, uint64_t data_size);

#endif
