/*
 * In version 10, the names of a shader's settings may be 64-bit keys into one file that the whole
 * game shares. Its pointer at B8 locates the keys, ascending, and its dictionary at C0 names them.
 *
 *     user data  name, pointer to the values, u32 count, u8 type
 */
#include "nintendo/models/bfres_file.h"

#include "format/document_errors.h"
#include "nintendo/models/bfres.h"

#define EXTERNAL_NAMES_PATH "Shader/ExternalBinaryString.bfres.mc"

enum {
    FLAGS = 0xEE,
    EXTERNAL_KEYS = 0xB8,
    EXTERNAL_NAMES = 0xC0,
    FIRST_VERSION = 5,
    LAST_VERSION = 10,
    USER_DATUM_SIZE = 0x40,
};

bool bfres_open(struct bfres *bfres, struct document *document)
{
    unsigned version = document_u16(document, SWITCH_MAJOR_VERSION_OFFSET);
    *bfres = (struct bfres){document, document->json, version, version < 9 ? 8 : 0};
    document_expect(document, 0, BFRES_SWITCH_MAGIC, "a BFRES");
    if (version < FIRST_VERSION || version > LAST_VERSION)
        document_unsupported(document, "the models of BFRES version %u are not decoded", version);
    if (version == LAST_VERSION)
        bfres->flags = document_u8(document, FLAGS);
    return document_ok(document);
}

void bfres_close(struct bfres *bfres)
{
    related_document_close(&bfres->shared);
}

void bfres_load_external_names(struct bfres *bfres)
{
    struct document *shared = &bfres->shared.document;
    if (bfres->flags & BFRES_HAS_EXTERNAL_NAMES && !bfres->document->sink &&
        related_document_open(&bfres->shared, bfres->document->subject, EXTERNAL_NAMES_PATH) &&
        document_u8(shared, FLAGS) & BFRES_HOLDS_EXTERNAL_NAMES)
        bfres->shared_names = switch_dictionary(shared, EXTERNAL_NAMES);
}

/* Empty if it is not known. */
static struct bytes find_external_name(const struct bfres *bfres, uint64_t key)
{
    const struct document *shared = &bfres->shared.document;
    for (size_t low = 0, high = bfres->shared_names.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = document_u64(shared, document_u64(shared, EXTERNAL_KEYS) + 8 * middle);
        if (found == key)
            return switch_name(shared, switch_dictionary_name(bfres->shared_names, middle));
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return bytes_of("", 0);
}

static struct bytes bfres_name(const struct bfres *bfres, uint64_t offset,
                               char storage[HASH_TEXT_SIZE])
{
    uint64_t key = document_u64(bfres->document, offset);
    if (!(bfres->flags & BFRES_HAS_EXTERNAL_NAMES) ||
        key < document_u32(bfres->document, SWITCH_SIZE_OFFSET))
        return switch_name(bfres->document, offset);
    struct bytes name = find_external_name(bfres, key);
    return name.size > 0 ? name : document_hash_text(key, sizeof key, storage);
}

void bfres_write_name(const struct bfres *bfres, uint64_t offset)
{
    char storage[HASH_TEXT_SIZE];
    json_text(bfres->json, bfres_name(bfres, offset, storage));
}

void bfres_write_key(const struct bfres *bfres, struct key_set *keys, uint64_t offset)
{
    char storage[HASH_TEXT_SIZE];
    key_set_write(keys, bfres->json, bfres_name(bfres, offset, storage));
}

void bfres_write_values(const struct bfres *bfres, unsigned type, uint64_t offset, uint32_t count)
{
    struct document *document = bfres->document;
    if (type == BFRES_BYTES) {
        struct bytes bytes = document_bytes(document, offset, count);
        document->work += bytes.size;
        json_byte_array(bfres->json, bytes);
        return;
    }
    if (type > BFRES_BYTES)
        format_error(document->error, offset, "values have the unknown type %u", type);
    json_begin_line_array(bfres->json);
    for (uint64_t i = 0; i < count && document_ok(document); i++) {
        if (type == BFRES_INTS)
            json_number(bfres->json, (int32_t)document_u32(document, offset + 4 * i));
        else if (type == BFRES_FLOATS)
            json_float(bfres->json, document_f32(document, offset + 4 * i));
        else
            bfres_write_name(bfres, offset + 8 * i);
    }
    json_end_array(bfres->json);
}

void bfres_put_user_data(const struct bfres *bfres, uint64_t offset)
{
    struct document *document = bfres->document;
    size_t count = switch_dictionary(document, offset + 8).count;
    if (count == 0)
        return;
    SCOPED(key_set_free) struct key_set keys = {0};
    uint64_t datum = document_u64(document, offset);
    json_put_object(bfres->json, "user_data");
    for (size_t i = 0; i < count && document_ok(document); i++, datum += USER_DATUM_SIZE) {
        bfres_write_key(bfres, &keys, datum);
        bfres_write_values(bfres, document_u8(document, datum + 0x14),
                           document_u64(document, datum + 8), document_u32(document, datum + 0x10));
    }
    json_end_object(bfres->json);
}
