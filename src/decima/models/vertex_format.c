#include "decima/models/vertex_format.h"

#include <limits.h>

#include "base/memory.h"
#include "decima/fields/mesh_tails.h"

enum meaning {
    POSITION = 0,
    NORMAL = 4,
    FIRST_UV = 6,
    FIRST_WEIGHTS = 16, /* then indices, and so on for each set */
    THIRD_WEIGHTS = 20, /* in Horizon these two mean something else */
};

enum {
    OFFSET = 0,
    STORAGE = 1,
    COUNT = 2,
    MEANING = 3,
};

static const struct {
    enum component_type type;
    unsigned bits;
} storages[] = {
    [1] = {COMPONENT_SNORM, 16}, {COMPONENT_FLOAT, 32},          {COMPONENT_FLOAT, 16},
    {COMPONENT_UNORM, 8},        {COMPONENT_SIGNED, 16},         {COMPONENT_SNORM, PACKED_BITS},
    {COMPONENT_UNSIGNED, 8},     {COMPONENT_UNSIGNED, 16},       {COMPONENT_UNORM, 16},
    {COMPONENT_UNORM, 8},        {COMPONENT_UNORM, PACKED_BITS},
};

static bool is_used(const struct vertex_format *format, unsigned meaning)
{
    unsigned end = format->game == GAME_HORIZON ? THIRD_WEIGHTS : MEANING_COUNT;
    return meaning == POSITION || meaning == NORMAL ||
           (meaning >= FIRST_UV && meaning < FIRST_UV + MAX_UV_SETS) ||
           (meaning >= FIRST_WEIGHTS && meaning < end);
}

/* The bytes up to the next element, or to the end of the vertex. */
static unsigned room_at(struct bytes all, unsigned offset, uint32_t stride)
{
    uint32_t end = MAX(stride, offset);
    for (size_t i = 0; i < all.size; i += VERTEX_ELEMENT_SIZE) {
        if (all.data[i + OFFSET] > offset)
            end = MIN(end, all.data[i + OFFSET]);
    }
    return end - offset;
}

void vertex_format_read(struct vertex_format *format, struct cursor *in, uint64_t size,
                        const struct attribute *place)
{
    if (size > UINT8_MAX * VERTEX_ELEMENT_SIZE)
        cursor_fail(in, "a vertex has more than %d elements", UINT8_MAX);
    struct bytes all = cursor_bytes(in, size);
    for (size_t i = 0; i < all.size && cursor_ok(in); i += VERTEX_ELEMENT_SIZE) {
        const uint8_t *element = all.data + i;
        uint8_t storage = element[STORAGE];
        if (!is_used(format, element[MEANING]))
            continue;
        if (storage == 0 || storage >= COUNT_OF(storages)) {
            cursor_fail(in, "a vertex element has the unknown storage type %u", storage);
            return;
        }
        struct attribute *attribute = &format->by_meaning[element[MEANING]];
        *attribute = *place;
        attribute->offset += element[OFFSET];
        attribute->type = storages[storage].type;
        attribute->bits = storages[storage].bits;
        uint64_t room = room_at(all, element[OFFSET], place->stride);
        attribute->count = attribute->bits == PACKED_BITS
                               ? AXES
                               : (unsigned)MIN(element[COUNT], room * CHAR_BIT / attribute->bits);
    }
}

/* Gives how many of its numbers it takes, which is at most `limit`. */
static unsigned add(const struct attribute *element, unsigned target, unsigned limit,
                    struct mesh *mesh)
{
    struct attribute attribute = *element;
    attribute.target = target;
    attribute.count = MIN(attribute.count, limit);
    mesh_add_attribute(mesh, &attribute);
    return attribute.count;
}

void vertex_format_add_attributes(const struct vertex_format *format, struct mesh *mesh)
{
    const struct attribute *all = format->by_meaning;
    add(&all[POSITION], AT_POSITION, AXES, mesh);
    add(&all[NORMAL], AT_NORMAL, AXES, mesh);
    for (unsigned set = 0; set < MAX_UV_SETS && all[FIRST_UV + set].count > 0; set++)
        add(&all[FIRST_UV + set], AT_UVS + 2 * set, 2, mesh);
    unsigned joints = 0;
    unsigned weights = 1; /* the first is not stored */
    for (unsigned i = FIRST_WEIGHTS; i < MEANING_COUNT && mesh->skin.bone_count > 0; i += 2) {
        weights += add(&all[i], AT_WEIGHTS + weights, MAX_INFLUENCES - weights, mesh);
        joints += add(&all[i + 1], AT_JOINTS + joints, MAX_INFLUENCES - joints, mesh);
    }
    mesh->skin.influence_count = joints;
}
