/*
 * A TEMP or a TBLU, as one of the two parts of an entity. Their structures are in bin1/layouts.c.
 * Both list the same sub-entities in the same order, and only the TBLU has their ids.
 */
#ifndef GLACIER_ENTITIES_PART_H
#define GLACIER_ENTITIES_PART_H

#include "glacier/bin1/values.h"

enum {
    LINK_SIZE = 32,
    RESOURCE_INDEX = 32, /* in a sub-entity of either part, which starts with its parent's link */
    USUAL_FLAG = 0x1F,
    ENTITY_ID_DIGITS = 16,
};

/* The sub-entities in one game's version of a part. */
struct part_layout {
    game_set games;
    unsigned root_size, entity_size;
    unsigned first_pointer; /* a sub-entity has only pointers from here on */
};

struct part_format {
    unsigned root_index, entities, scenes; /* offsets in the root */
    struct part_layout layouts[2];
};

/* It must not move once it is open. */
struct part {
    struct bin1_writer writer; /* first, for `convert` */
    struct document *document; /* its `parsed` is the references */
    const struct part_format *format;
    struct part_layout layout;
    struct bin1_array entities, scenes;
    bool *is_used;             /* for each reference */
    const struct key_set *ids; /* set by the caller: claimed in the order of the sub-entities */
    bool keeps_plain_form;     /* of matrices, colours and GUIDs */
};

/* Errors go to the document. Close the part even if this fails. */
bool part_open(struct part *part, struct document *document, const struct part_format *format);
void part_close(struct part *part);

static inline uint32_t part_u32(const struct part *part, uint64_t at)
{
    return bin1_u32(&part->writer.file, at);
}

/* These two are empty after an error. */
struct bin1_array part_array(struct part *part, uint64_t at, size_t item_size);
struct bytes part_string(struct part *part, uint64_t at);

static inline uint64_t part_entity(const struct part *part, size_t number)
{
    return part->entities.start + number * part->entities.item_size;
}

static inline uint32_t part_root_index(const struct part *part)
{
    return part_u32(part, part->format->root_index);
}

/* As stored, so it may stand for none or for a link by id. */
uint32_t part_parent_index(const struct part *part, size_t number);

struct bytes entity_id_text(uint64_t id, char digits[ENTITY_ID_DIGITS]);

/* The id of a sub-entity, or the index if there is none. */
void part_write_id(const struct part *part, uint32_t index);

/* The sub-entity that an SEntityTemplateReference names, with no scene or exposed entity. */
bool part_find_linked(struct part *part, uint64_t link, uint32_t *index);
/* Writes it as a ref. */
void part_write_link(struct part *part, uint64_t link);

/* Writes a reference and marks it as used. */
void part_write_resource(struct part *part, uint32_t index);
/* Writes the flag under `key`, unless it is usual. */
void part_put_flag(const struct part *part, const char *key, uint32_t index);

/* Adds "type" and "value" to the open object. */
void part_put_variant(struct part *part, uint64_t at);

/* The keys that both parts have in their roots. */
void part_put_root_entity(const struct part *part);
void part_put_scenes_and_kind(struct part *part);

/* Call it last. The external scenes count as used. */
void part_put_unused_references(struct part *part, const char *key);

#endif
