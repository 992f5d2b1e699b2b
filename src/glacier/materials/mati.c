/*
 * MATI, a material instance, little-endian:
 *
 *     at 0     u32 offset of the header
 *     header   u32 offset of the type's name, u32 reference to the MATE, u32 class flags,
 *              u32 instance flags, u32 reference to an ERES, two u32, u32 offset of the root node
 *     node     four letters reversed, u32 value or offset, u32 count, u32 kind
 *
 * The root holds NAME, TAGS and BIND. BIND holds the render state, RSTA, and a node for each
 * property, whose NAME is among its children.
 */
#include "glacier/materials/mati.h"

#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/resource_json.h"

enum {
    CLASS = 4,
    CLASS_FLAGS = 8,
    INSTANCE_FLAGS = 12,
    DESCRIPTOR = 16,
    ROOT = 28,
    CLASS_DISCARDS = 1 << 4,
    NODE_SIZE = 16,
    TAG_SIZE = 4,
    MAX_NODE_DEPTH = 16,
};

enum node_kind {
    NODE_FLOATS,
    NODE_STRING,
    NODE_NUMBER,
    NODE_CHILDREN,
};

struct node {
    char tag[TAG_SIZE + 1];
    uint64_t at;
    uint32_t data, count, kind;
};

/* clang-format off */
static const char *const class_flags[] = {
    "REFLECTION2D", "REFRACTION2D", "LIGHTING", "EMISSIVE", "DISCARD", "LM_SKIN",
    "PRIMCLASS_STANDARD", "PRIMCLASS_LINKED", "PRIMCLASS_WEIGHTED", "DOFOVERRIDE",
    "USES_DEFAULT_VS", "USES_SPRITE_SA_VS", "USES_SPRITE_AO_VS", "ALPHA", "USES_SIMPLE_SHADER",
    "DISABLE_INSTANCING", "LM_HAIR", "SAMPLE_LIGHTING", "HORIZONMAPPING",
};

static const char *const instance_flags[] = {
    "OPAQUE_EMISSIVE", "TRANS_EMISSIVE", "TRANSADD_EMISSIVE", "OPAQUE_LIT", "TRANS_LIT", "DECAL",
    "REFRACTIVE", "LM_SKIN", "LM_HAIR", "FORCE_EMISSIVE", "DISABLE_SHADER_LOD", "DISCARD",
    "DECAL_EMISSIVE", "WATER_CLIPPING", "SAMPLE_LIGHTING", "EXCLUDE_GLOBAL_SHADOWS",
};

static const struct {
    const char *tag, *key;
} keys_of_tags[] = {
    {"NAME", "name"},             {"TAGS", "tags"},             {"ENAB", "enabled"},
    {"VALU", "value"},            {"TXID", "texture"},          {"TYPE", "type"},
    {"TILU", "tiling_u"},         {"TILV", "tiling_v"},         {"RSTA", "render_state"},
    {"BENA", "blend_enabled"},    {"BMOD", "blend_mode"},       {"OPAC", "opacity"},
    {"ATST", "alpha_test"},       {"AREF", "alpha_reference"},  {"CULL", "culling"},
    {"ZBIA", "z_bias"},           {"ZOFF", "z_offset"},         {"FENA", "fog"},
    {"DBDE", "decal_diffuse"},    {"DBNE", "decal_normal"},     {"DBSE", "decal_specular"},
    {"DBRE", "decal_roughness"},  {"DBEE", "decal_emission"},   {"SSVR", "subsurface_red"},
    {"SSVG", "subsurface_green"}, {"SSVB", "subsurface_blue"},  {"SSBW", "subsurface_value"},
};
/* clang-format on */

static struct node node_at(const struct document *document, uint64_t at)
{
    struct cursor in = document_at(document, at);
    struct node node = {.at = at};
    store_u32((uint8_t *)node.tag, cursor_u32(&in), ORDER_BIG);
    node.data = cursor_u32(&in);
    node.count = cursor_u32(&in);
    node.kind = cursor_u32(&in);
    return node;
}

static bool has_tag(const struct node *node, const char *tag)
{
    return memcmp(node->tag, tag, TAG_SIZE) == 0;
}

static size_t child_count(struct document *document, const struct node *node)
{
    return node->kind == NODE_CHILDREN
               ? document_count(document, node->data, node->count, NODE_SIZE, "nodes")
               : 0;
}

static struct node child_at(const struct document *document, const struct node *node, size_t number)
{
    return node_at(document, node->data + (uint64_t)number * NODE_SIZE);
}

/* Its `at` is NO_OFFSET if there is none. */
static struct node find_child(struct document *document, const struct node *node, const char *tag,
                              enum node_kind kind)
{
    size_t count = child_count(document, node);
    for (size_t i = 0; i < count; i++) {
        struct node child = child_at(document, node, i);
        if (has_tag(&child, tag) && child.kind == kind)
            return child;
    }
    return (struct node){.at = NO_OFFSET};
}

static struct bytes key_of(const struct node *node)
{
    for (size_t i = 0; i < COUNT_OF(keys_of_tags); i++) {
        if (has_tag(node, keys_of_tags[i].tag))
            return bytes_of_string(keys_of_tags[i].key);
    }
    return bytes_of(node->tag, TAG_SIZE);
}

static struct bytes text_of(const struct document *document, const struct node *node)
{
    return document_padded_string(document, node->data, node->count);
}

static void write_floats(struct document *document, const struct node *node)
{
    if (node->count == 1) {
        json_float(document->json, document_f32(document, node->at + TAG_SIZE));
        return;
    }
    size_t count = document_count(document, node->data, node->count, sizeof(float), "floats");
    struct cursor in = document_at(document, count > 0 ? node->data : 0);
    document_write_vector(document->json, &in, count);
}

static void write_node(struct document *document, const struct node *node, uint64_t left_out);

/* `left_out` is the offset of a child, or NO_OFFSET. */
static void put_children(struct document *document, struct key_set *keys, const struct node *node,
                         uint64_t left_out)
{
    if (document->json->depth > MAX_NODE_DEPTH)
        format_error(document->error, node->at, "nodes are nested past the limit");
    size_t count = child_count(document, node);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct node child = child_at(document, node, i);
        if (child.at == left_out)
            continue;
        key_set_write(keys, document->json, key_of(&child));
        write_node(document, &child, NO_OFFSET);
    }
}

static void write_node(struct document *document, const struct node *node, uint64_t left_out)
{
    SCOPED(key_set_free) struct key_set keys = {0};
    switch (node->kind) {
    case NODE_FLOATS:
        write_floats(document, node);
        break;
    case NODE_STRING:
        json_text(document->json, text_of(document, node));
        break;
    case NODE_NUMBER:
        if (has_tag(node, "TXID"))
            resource_json_reference(document, node->data);
        else
            json_number(document->json, node->data);
        break;
    case NODE_CHILDREN:
        json_begin_object(document->json);
        put_children(document, &keys, node, left_out);
        json_end_object(document->json);
        break;
    default:
        format_error(document->error, node->at, "a node is of the unknown kind %u", node->kind);
    }
}

static uint32_t header_field(const struct document *document, unsigned offset)
{
    return document_u32(document, (uint64_t)document_u32(document, 0) + offset);
}

static struct node root_of(const struct document *document)
{
    struct node root = node_at(document, header_field(document, ROOT));
    if (!has_tag(&root, "INST") || root.kind != NODE_CHILDREN)
        format_error(document->error, root.at, "the root node is not INST");
    return root;
}

static struct node bindings_of(struct document *document)
{
    struct node root = root_of(document);
    return find_child(document, &root, "BIND", NODE_CHILDREN);
}

/* These two give "" and 0 if there is no such child. */
static struct bytes text_in(struct document *document, const struct node *node, const char *tag)
{
    struct node child = find_child(document, node, tag, NODE_STRING);
    return text_of(document, &child);
}

static uint32_t number_in(struct document *document, const struct node *node, const char *tag)
{
    return find_child(document, node, tag, NODE_NUMBER).data;
}

/* A reference of 0 or 255 is left to the shader. */
void mati_read_material(struct document *document, struct material *material)
{
    struct node root = root_of(document);
    struct node bindings = bindings_of(document);
    struct node state = find_child(document, &bindings, "RSTA", NODE_CHILDREN);
    uint32_t flags = header_field(document, CLASS_FLAGS);
    uint32_t reference = number_in(document, &state, "AREF");
    material->name = text_in(document, &root, "NAME");
    material->is_double_sided =
        bytes_equal(text_in(document, &state, "CULL"), bytes_of_string("TwoSided"));
    if (number_in(document, &state, "BENA"))
        material->alpha_mode = ALPHA_BLEND;
    else if (number_in(document, &state, "ATST") || flags & CLASS_DISCARDS)
        material->alpha_mode = ALPHA_MASK;
    material->alpha_cutoff =
        reference > 0 && reference < UINT8_MAX ? (float)reference / UINT8_MAX : 0.5F;
}

uint32_t mati_class(const struct document *document)
{
    return header_field(document, CLASS);
}

uint32_t mati_texture(struct document *document, struct bytes slot)
{
    struct node bindings = bindings_of(document);
    size_t count = child_count(document, &bindings);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct node property = child_at(document, &bindings, i);
        struct node texture = find_child(document, &property, "TXID", NODE_NUMBER);
        if (texture.at != NO_OFFSET && bytes_equal(text_in(document, &property, "NAME"), slot))
            return texture.data;
    }
    return NO_REFERENCE;
}

/* A bit with no name is shown as its number. */
static void put_flags(struct json *json, const char *key, uint32_t flags, const char *const *names,
                      size_t count)
{
    json_put_line_array(json, key);
    for (uint32_t bit = 0; flags != 0; bit++, flags >>= 1) {
        if (flags & 1)
            json_enum(json, names, count, bit);
    }
    json_end_array(json);
}

static void put_header(struct document *document)
{
    static const char *const reserved[] = {"type",          "class",      "descriptor",
                                           "class_flags",   "properties", "render_state",
                                           "instance_flags"};
    struct json *json = document->json;
    struct node root = root_of(document);
    SCOPED(key_set_free) struct key_set keys = {0};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        key_set_claim(&keys, bytes_of_string(reserved[i]));
    put_children(document, &keys, &root, find_child(document, &root, "BIND", NODE_CHILDREN).at);
    json_put_text(json, "type", document_string(document, header_field(document, 0)));
    resource_json_put_reference(document, "class", header_field(document, CLASS));
    resource_json_put_reference(document, "descriptor", header_field(document, DESCRIPTOR));
    put_flags(json, "class_flags", header_field(document, CLASS_FLAGS), class_flags,
              COUNT_OF(class_flags));
    put_flags(json, "instance_flags", header_field(document, INSTANCE_FLAGS), instance_flags,
              COUNT_OF(instance_flags));
}

static void put_bindings(struct document *document)
{
    struct json *json = document->json;
    struct node bindings = bindings_of(document);
    struct node state = find_child(document, &bindings, "RSTA", NODE_CHILDREN);
    if (state.at != NO_OFFSET) {
        json_key(json, "render_state");
        write_node(document, &state, find_child(document, &state, "NAME", NODE_STRING).at);
    }

    SCOPED(key_set_free) struct key_set keys = {0};
    size_t count = child_count(document, &bindings);
    json_put_object(json, "properties");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct node property = child_at(document, &bindings, i);
        if (property.at == state.at)
            continue;
        struct node name = find_child(document, &property, "NAME", NODE_STRING);
        key_set_write(&keys, json,
                      name.at != NO_OFFSET ? text_of(document, &name) : key_of(&property));
        struct json_mark mark = json_mark(json);
        write_node(document, &property, name.at);
        document_recover_value(document, &mark);
    }
    json_end_object(json);
}

static void write_material(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_header, put_bindings);
}

RESOURCE_READER(glacier_mati_reader, write_material, NULL, ".mati");
