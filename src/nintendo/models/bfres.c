/*
 * After the common Switch header, a BFRES has pairs of a pointer and a dictionary:
 *
 *     28       models
 *     58       five kinds of animation; at 38 before version 9
 *     B8       embedded files, each a pointer and a u32 size; at 98 before version 9
 *
 * A skeletal animation of version 10 has u32 flags at 04, and its u32 frames at 40.
 */
#include "nintendo/models/bfres.h"

#include "base/memory.h"
#include "format/document_errors.h"
#include "nintendo/models/bfres_blocks.h"

enum {
    ANIMATIONS = 0x58,
    FILES = 0xB8,
    EARLY_HEADER_SHIFT = 0x20,
    PAIR_SIZE = 16,
    FILE_SIZE = 16,
    SKELETAL_SIZE = 0x50,
    SKELETAL_FLAGS = 0x04,
    SKELETAL_FRAMES = 0x40,
    FLAG_LOOPS = 1 << 2,
};

static const char *const animation_keys[] = {"skeletal_animations", "material_animations",
                                             "visibility_animations", "shape_animations",
                                             "scene_animations"};

static uint64_t header_field(const struct bfres *bfres, uint64_t offset)
{
    return offset - (bfres->version < 9 ? EARLY_HEADER_SHIFT : 0);
}

/* Writes an object from the pair at `offset`, unless it is empty. */
static void put_pair(const struct bfres *bfres, const char *key, uint64_t offset, size_t item_size,
                     void (*write)(const struct bfres *bfres, uint64_t item))
{
    struct document *document = bfres->document;
    struct switch_dictionary names = switch_dictionary(document, offset + 8);
    if (names.count == 0)
        return;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, key);
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &keys, switch_dictionary_name(names, i));
        write(bfres, document_u64(document, offset) + i * item_size);
    }
    json_end_object(bfres->json);
}

static void write_model(const struct bfres *bfres, uint64_t model)
{
    json_begin_object(bfres->json);
    bfres_put_model(bfres, model);
    json_end_object(bfres->json);
}

static void write_skeletal_animation(const struct bfres *bfres, uint64_t animation)
{
    const struct document *document = bfres->document;
    document_expect(document, animation, "FSKA", "an animation");
    json_begin_line_object(bfres->json);
    json_put_number(bfres->json, "frames", document_u32(document, animation + SKELETAL_FRAMES));
    json_put_bool(bfres->json, "loop",
                  document_u32(document, animation + SKELETAL_FLAGS) & FLAG_LOOPS);
    json_end_object(bfres->json);
}

static void write_other_animation(const struct bfres *bfres, uint64_t animation)
{
    (void)animation;
    json_begin_object(bfres->json);
    json_end_object(bfres->json);
}

static void write_file_size(const struct bfres *bfres, uint64_t file)
{
    json_number(bfres->json, document_u32(bfres->document, file + 8));
}

static void put_contents(struct bfres *bfres)
{
    struct document *document = bfres->document;
    bfres_load_external_names(bfres);
    if (bfres_lacks_geometry(bfres))
        json_put_string(bfres->json, "no_geometry", BFRES_NO_GEOMETRY);
    put_pair(bfres, "models", BFRES_MODELS, BFRES_MODEL_SIZE, write_model);
    for (size_t kind = 0; kind < COUNT_OF(animation_keys); kind++) {
        bool has_details = kind == 0 && bfres->version == 10;
        put_pair(bfres, animation_keys[kind], header_field(bfres, ANIMATIONS) + kind * PAIR_SIZE,
                 SKELETAL_SIZE, has_details ? write_skeletal_animation : write_other_animation);
    }
    if (!(bfres->flags & BFRES_HOLDS_EXTERNAL_NAMES))
        put_pair(bfres, "files", header_field(bfres, FILES), FILE_SIZE, write_file_size);
    switch_document_check_size(document);
}

void bfres_put_body(struct document *document)
{
    struct json_mark mark = json_mark(document->json);
    SCOPED(bfres_close) struct bfres bfres;
    if (bfres_open(&bfres, document))
        put_contents(&bfres);
    document_recover(document, &mark);
}

static void scan(struct document *document)
{
    json_begin_object(document->json);
    if (bytes_start_with(document->file, BFRES_SWITCH_MAGIC))
        bfres_put_body(document);
    json_end_object(document->json);
}

bool bfres_list_references(const struct subject *subject, struct reference_sink *sink,
                           struct error *error)
{
    return document_run_for_references(subject, scan, sink, error);
}

void bfres_offer_animation_names(struct document *document, struct hashed_names *names)
{
    SCOPED(bfres_close) struct bfres bfres;
    if (!bfres_open(&bfres, document))
        return;
    for (size_t kind = 0; kind < COUNT_OF(animation_keys); kind++) {
        struct switch_dictionary dictionary =
            switch_dictionary(document, header_field(&bfres, ANIMATIONS) + kind * PAIR_SIZE + 8);
        for (size_t i = 0; i < dictionary.count && document_ok(document); i++) {
            struct bytes name = switch_name(document, switch_dictionary_name(dictionary, i));
            document->work += name.size;
            hashed_names_offer(names, name);
        }
    }
}
