#include "decima/core/described.h"

#include "base/key_index.h"
#include "base/memory.h"

void described_free(struct described *described)
{
    if (!described)
        return;
    free(described->descriptions);
    free(described->objects);
    string_set_free(&described->description_bytes);
    hash_index_free(&described->ids);
    free(described);
}

size_t described_footprint(const struct described *described)
{
    if (!described)
        return 0;
    return described->description_capacity * sizeof *described->descriptions +
           described->object_capacity * sizeof *described->objects +
           string_set_footprint(&described->description_bytes) +
           hash_index_footprint(&described->ids);
}

struct bytes attribute_short_name(const struct attribute *attribute)
{
    struct bytes name = attribute->name;
    const uint8_t *dot = memchr(name.data, '.', name.size);
    return dot ? bytes_of(dot + 1, name.size - (size_t)(dot + 1 - name.data)) : name;
}

bool described_index_ids(struct core *core)
{
    return key_index_build(&core->described->ids, KEY_COLUMN(core->described->objects, id),
                           core->object_count, FIRST_WINS);
}

const struct object *described_find(const struct core *core, uint32_t id)
{
    uint32_t number =
        key_index_find(&core->described->ids, KEY_COLUMN(core->described->objects, id), id);
    return number != NO_ITEM ? &core->objects[number] : NULL;
}
