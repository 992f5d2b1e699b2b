/*
 * A material as an entity: a MATB has the names of its properties, and a MATT their values. Both
 * are bare runs of entries, little-endian, which pair up by position:
 *
 *     MATB   u8 kind, u32 length, the name and its NUL
 *     MATT   u8 kind, a u32 reference to a texture or 1 to 4 f32
 */
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/packages/resource_search.h"
#include "glacier/resource_json.h"

enum {
    BLUEPRINT_REFERENCE = 1,
    MATERIAL_REFERENCE = 2,
    KIND_TEXTURE = 1,
};

static const struct kind {
    const char *name;
    size_t word_count;
} kinds[] = {
    [KIND_TEXTURE] = {"texture", 1},
    {"SColorRGB", 3},
    {"SColorRGBA", 4},
    {"float32", 1},
    {"SVector2", 2},
    {"SVector3", 3},
    {"SVector4", 4},
};

static const struct kind *read_kind(struct cursor *in)
{
    uint8_t number = cursor_u8(in);
    if (number >= KIND_TEXTURE && number < COUNT_OF(kinds))
        return &kinds[number];
    cursor_fail(in, "a property is of the unknown kind %u", number);
    return &kinds[KIND_TEXTURE];
}

static struct bytes read_name(struct cursor *in)
{
    struct bytes name = cursor_text(in, cursor_u32(in));
    return bytes_of(name.data, strnlen((const char *)name.data, name.size));
}

static void write_blueprint(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    SCOPED(key_set_free) struct key_set keys = {0};
    key_set_claim(&keys, bytes_of_string("error"));
    json_begin_object(json);
    struct json_mark mark = json_mark(json);
    while (cursor_remaining(&in) > 0 && json_ok(json)) {
        mark = json_mark(json);
        const struct kind *kind = read_kind(&in);
        key_set_write(&keys, json, read_name(&in));
        json_string(json, kind->name);
    }
    document_recover(document, &mark);
    json_end_object(json);
}

static bool have_same_kinds(struct bytes values, struct bytes names)
{
    struct error ignored = {0};
    struct cursor value = cursor_over(values, ORDER_LITTLE, &ignored);
    struct cursor name = cursor_over(names, ORDER_LITTLE, &ignored);
    while (cursor_remaining(&value) > 0 && cursor_ok(&name)) {
        const struct kind *kind = read_kind(&value);
        if (kind != read_kind(&name))
            return false;
        cursor_skip(&value, kind->word_count * sizeof(uint32_t));
        read_name(&name);
    }
    return ignored.code == 0 && cursor_remaining(&name) == 0;
}

/* Without `names`, the keys are positions. */
static void put_properties(struct document *document, struct cursor *names)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "properties");
    struct json_mark mark = json_mark(json);
    for (size_t i = 0; cursor_remaining(&in) > 0 && json_ok(json); i++) {
        mark = json_mark(json);
        const struct kind *kind = read_kind(&in);
        if (names) {
            read_kind(names);
            key_set_write(&keys, json, read_name(names));
        } else {
            key_set_write_number(&keys, json, i);
        }
        if (kind == &kinds[KIND_TEXTURE])
            resource_json_reference(document, cursor_u32(&in));
        else if (kind->word_count == 1)
            json_float(json, cursor_f32(&in));
        else
            document_write_vector(json, &in, kind->word_count);
    }
    document_recover(document, &mark);
    json_end_object(json);
}

/* A missing MATB is no fault, since a mod need not ship it, and a damaged one reports itself. */
static void put_factory(struct document *document)
{
    const struct references *references = document->parsed;
    resource_json_put_reference(document, "material", MATERIAL_REFERENCE);
    resource_json_put_reference(document, "blueprint", BLUEPRINT_REFERENCE);
    struct error ignored = {0};
    SCOPED_STREAM struct stream *blueprint = NULL;
    SCOPED(loan_return) struct loan loan = {0};
    if (BLUEPRINT_REFERENCE < references->count)
        blueprint = resource_open(document->subject->context, references->ids[BLUEPRINT_REFERENCE],
                                  "MATB", NULL, &ignored);
    bool has_names = blueprint && stream_borrow_all(blueprint, &loan, &ignored) &&
                     have_same_kinds(document->file, loan.bytes);
    if (!has_names)
        json_put_string(document->json, "no_names",
                        blueprint ? "its MATB does not list the same properties"
                                  : "its MATB is not found; give -o base=, or put that and the "
                                    "MATT's .meta beside it, where all but corefs-tool show look");
    struct cursor names = cursor_over(loan.bytes, ORDER_LITTLE, &ignored);
    put_properties(document, has_names ? &names : NULL);
}

static void write_factory(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_factory);
}

RESOURCE_READER(glacier_matt_reader, write_factory, resource_name_is_valid, ".matt");
RESOURCE_READER(glacier_matb_reader, write_blueprint, resource_name_is_valid, ".matb");
