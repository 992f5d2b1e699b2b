/*
 * What the parts of a BFRES share. It has the pointers, names and dictionaries of switch_header.h.
 * Offsets in a block are given as of version 9; before that, its header is 8 bytes longer.
 */
#ifndef NINTENDO_MODELS_BFRES_FILE_H
#define NINTENDO_MODELS_BFRES_FILE_H

#include "format/related_document.h"
#include "nintendo/switch_header.h"

/* It must not move. */
struct bfres {
    struct document *document;
    struct json *json;
    unsigned version;
    unsigned block_shift; /* 8 before version 9 */
    unsigned flags;
    struct related_document shared; /* the file of external names */
    struct switch_dictionary shared_names;
};

enum bfres_flag {
    BFRES_HAS_EXTERNAL_NAMES = 1 << 1,
    BFRES_HOLDS_EXTERNAL_NAMES = 1 << 2,
    BFRES_HAS_EXTERNAL_GEOMETRY = 1 << 3,
};

/* False if its version is not decoded. Close it in any case. */
bool bfres_open(struct bfres *bfres, struct document *document);
void bfres_close(struct bfres *bfres);

/* Loads the file of external names, if it is needed and can be had. */
void bfres_load_external_names(struct bfres *bfres);

/* The name whose pointer is at `offset`. An external one that is not known is its key, in hex. */
void bfres_write_name(const struct bfres *bfres, uint64_t offset);
void bfres_write_key(const struct bfres *bfres, struct key_set *keys, uint64_t offset);

enum bfres_value_type {
    BFRES_INTS,
    BFRES_FLOATS,
    BFRES_NAMES,
    BFRES_BYTES,
};

void bfres_write_values(const struct bfres *bfres, unsigned type, uint64_t offset, uint32_t count);

/* Writes "user_data" from the pointer and the dictionary at `offset`, if there is any. */
void bfres_put_user_data(const struct bfres *bfres, uint64_t offset);

/* Each adds the keys of the block at `offset` to the open object. */
void bfres_put_model(const struct bfres *bfres, uint64_t offset);
void bfres_put_material(const struct bfres *bfres, uint64_t offset);

#endif
