/*
 * Iterates over the elements of an object's field. The decoder may be used for other objects
 * between two calls.
 *
 *     for (struct elements all = elements_of(decoder, object, "Entries"); elements_next(&all);)
 *         use(element_text(&all, "Name"));
 */
#ifndef DECIMA_FIELDS_ELEMENTS_H
#define DECIMA_FIELDS_ELEMENTS_H

#include "decima/fields/decoder.h"

struct elements {
    struct decoder *decoder;
    const struct object *object;
    const struct type *type; /* of an element */
    size_t left;
    uint64_t start, end; /* of the current element */
};

/*
 * The elements of the array `field`, or if that is NULL, just the object itself. Empty if the
 * object lacks the field or does not decode.
 */
struct elements elements_of(struct decoder *decoder, const struct object *object,
                            const char *field);

bool elements_next(struct elements *elements);

/*
 * A field of the current element, or for NULL the element itself, as text: a string, the name of an
 * enum's value, or an integer. Empty for anything else. Valid until the decoder's next read.
 */
struct bytes element_text(const struct elements *elements, const char *field);

/* The object of this core that the current element refers to, or NULL. */
const struct object *element_target(const struct elements *elements);

#endif
