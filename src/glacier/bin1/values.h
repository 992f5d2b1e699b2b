/* Writes the values of a BIN1 file as JSON. */
#ifndef GLACIER_BIN1_VALUES_H
#define GLACIER_BIN1_VALUES_H

#include "glacier/bin1/bin1.h"
#include "glacier/bin1/type_choice.h"
#include "glacier/meta/references.h"

enum enum_form {
    ENUM_AS_NAME_OR_NUMBER,
    ENUM_AS_NAME_OR_NULL,
    ENUM_AS_NUMBER,
};

/* It must not move once it is open. */
struct bin1_writer {
    struct record_writer records; /* first, for write_custom */
    struct bin1 file;
    struct game_evidence evidence; /* the caller may narrow `games`, and set `ask` */
    struct type_choice choice;     /* made when first needed; zero `has_choice` to make it anew */
    bool has_choice;
    struct references references; /* read when first needed, unless the document has them */
    const char *guess;            /* optional: why the layout of the root may be the wrong one */
    enum enum_form enum_form;
    unsigned nesting; /* how many structures and variants hold the value in hand */
    /* Optional: writes a value in another form, and returns whether it did. */
    bool (*convert)(struct bin1_writer *writer, const struct record_type *type, uint64_t at);
};

/* Errors go to the document. Close the writer even if this fails. */
bool bin1_writer_open(struct bin1_writer *writer, struct document *document);
void bin1_writer_close(struct bin1_writer *writer);

/* NULL if the user has none for this game. */
const struct type_file *bin1_type_file(struct bin1_writer *writer);

/* The name of a value of the type file's enum. Empty if there is none. */
struct bytes bin1_enum_name(struct bin1_writer *writer, const char *enum_name, uint32_t value);

/* In these, the caller has checked that what is at `at` lies within the data. */
bool bin1_put_fields(struct bin1_writer *writer, const struct record_field *fields, uint64_t at);
bool bin1_variant_is_void(const struct bin1_writer *writer, uint64_t at);

/* The keys of a variant. Without a `name_key`, an enum's value is its name. */
struct variant_keys {
    const char *type_key, *value_key, *name_key;
};

/* Adds them to the open object. A value that is not decoded has "$undecoded" in its place. */
bool bin1_put_variant(struct bin1_writer *writer, const struct variant_keys *keys, uint64_t at);

#endif
