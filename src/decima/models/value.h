/*
 * Reads the values of objects by name, in any order and across cores. What is not there gives a
 * value with no type, and so does anything asked of such a value. Damage, and a reference that
 * leads nowhere, also set the walk's error.
 */
#ifndef DECIMA_MODELS_VALUE_H
#define DECIMA_MODELS_VALUE_H

#include "decima/views/links.h"

#define MERGE_ADVICE "; if it is in another pack, use -o merge"

/* Starts zeroed but for `subject`, `error` and the context of `links`, which the caller closes. */
struct walk {
    const struct subject *subject;
    struct error *error;
    struct links links;
    uint64_t work;
};

struct value {
    struct walk *walk;
    const struct type *type;
    struct decoder *decoder;
    const struct object *object;
    const char *path; /* of its core, without ".core"; NULL for the subject's */
    uint64_t offset;
};

/* The items of an array, for value_next. */
struct value_list {
    struct value next;
    size_t left;
};

/* The subject's object. The decoder is open on its core. */
struct value value_of_subject(struct walk *walk, struct decoder *decoder);

bool value_is(struct value value, const char *class_name);
struct value value_field(struct value value, const char *name);
/* The object that a reference leads to. */
struct value value_target(struct value reference);
/* The same for a field. */
struct value value_follow(struct value value, const char *name);

struct value_list value_list(struct value value, const char *name);
/* False, and a value with no type, at the end or after an error. */
bool value_next(struct value_list *list, struct value *item);

/* These give 0 or no text for a field of another kind. An integer needs no `name`. */
int64_t value_integer(struct value value, const char *name);
double value_real(struct value value, const char *name);
const char *value_enum_name(struct value value, const char *name);
/* Valid until the next read from that core. */
struct bytes value_string(struct value value, const char *name);

/* Of an object: its Name, valid as above, or else its key. */
struct bytes value_name(struct value object, char key[KEY_SIZE]);
/* A key that tells objects apart, also those of different cores. It points into the value. */
struct bytes value_identity(const struct value *object);

/* Puts the decoder at the tail of an object that must be of this class. */
bool value_open_tail(struct value object, const char *class_name);
/* After reads with the value's decoder: passes a failure on to the walk. */
bool value_check(struct value value);
/* Sets the walk's error, naming the object. Returns false. */
bool value_fail(struct value value, const char *format, ...) PRINTF_LIKE(2);

#endif
