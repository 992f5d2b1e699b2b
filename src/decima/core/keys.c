/* The keys of a core's objects: assigning, formatting and looking up. */
#include <ctype.h>

#include "base/hash.h"
#include "base/memory.h"
#include "decima/core/core.h"
#include "text/decimal.h"

enum {
    POSITION_DIGITS = 6,
    MAX_DIGITS = 9,
};

void core_set_uuid(struct object *object, const uint8_t uuid[UUID_SIZE])
{
    static const uint8_t zero[UUID_SIZE];
    memcpy(object->uuid, uuid, UUID_SIZE);
    object->has_uuid = memcmp(uuid, zero, UUID_SIZE) != 0;
}

static const struct object *probe_uuid(const struct core *core, const uint8_t uuid[UUID_SIZE],
                                       uint32_t ordinal, struct hash_probe *probe)
{
    uint64_t hash = hash_pair(load_u64(uuid, ORDER_LITTLE), load_u64(uuid + 8, ORDER_LITTLE));
    *probe = hash_index_probe(&core->uuids, ordinal == 0 ? hash : hash_pair(hash, ordinal));
    for (uint32_t number; hash_probe_next(probe, &number);) {
        const struct object *object = &core->objects[number];
        if (object->ordinal == ordinal && memcmp(object->uuid, uuid, UUID_SIZE) == 0)
            return object;
    }
    return NULL;
}

const struct object *core_find_uuid(const struct core *core, const uint8_t uuid[UUID_SIZE])
{
    struct hash_probe probe;
    return probe_uuid(core, uuid, 0, &probe);
}

static bool number_repeats(struct core *core)
{
    uint32_t *repeats = NULL; /* for each first holder of a UUID; most cores need none */
    for (uint32_t i = 0; i < core->object_count; i++) {
        struct object *object = &core->objects[i];
        if (!object->has_uuid)
            continue;
        struct hash_probe probe;
        const struct object *first = probe_uuid(core, object->uuid, 0, &probe);
        if (first && !repeats && !(repeats = memory_zeroed(core->object_count, sizeof *repeats)))
            return false;
        object->ordinal = first ? ++repeats[first - core->objects] : 0;
        if (first)
            probe_uuid(core, object->uuid, object->ordinal, &probe);
        hash_probe_insert(&probe, i);
    }
    free(repeats);
    return true;
}

bool core_assign_keys(struct core *core, struct error *error)
{
    core->objects = memory_trim(core->objects, core->object_count * sizeof *core->objects);
    core->object_capacity = core->object_count;
    core->grouped = memory_zeroed(core->object_count, sizeof *core->grouped);
    if (!core->grouped || !hash_index_reset(&core->uuids, core->object_count)) {
        core->object_count = 0;
        return error_no_memory(error);
    }
    for (size_t i = 0; i < core->object_count; i++)
        core->objects[i].ordinal = core->groups[core->objects[i].group].count++;
    for (size_t i = 1; i < core->group_count; i++)
        core->groups[i].first = core->groups[i - 1].first + core->groups[i - 1].count;
    for (uint32_t i = 0; i < core->object_count; i++)
        core->grouped[group_of(core, &core->objects[i])->first + core->objects[i].ordinal] = i;
    return number_repeats(core) || error_no_memory(error);
}

char *core_key_write(char *to, const struct object *object)
{
    if (!object->has_uuid) {
        for (uint32_t power = 100000; power > 1 && object->ordinal < power; power /= 10)
            *to++ = '0';
        return decimal_unsigned(to, object->ordinal);
    }
    to = uuid_write(to, object->uuid);
    if (object->ordinal == 0)
        return to;
    *to = '~';
    return decimal_unsigned(to + 1, object->ordinal + 1);
}

static size_t parse_digits(const char *text, uint32_t *number)
{
    size_t length = 0;
    for (*number = 0; length < MAX_DIGITS && isdigit((unsigned char)text[length]); length++)
        *number = *number * 10 + (uint32_t)(text[length] - '0');
    return length;
}

/* NULL unless exactly one group has an object without a UUID at this position. */
static const struct object *find_position(const struct core *core, uint32_t position)
{
    const struct object *found = NULL;
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        if (position >= group->count || group_object(core, group, position)->has_uuid)
            continue;
        if (found)
            return NULL;
        found = group_object(core, group, position);
    }
    return found;
}

const struct object *core_find_key(const struct core *core, const char *text, size_t *length)
{
    uint8_t uuid[UUID_SIZE];
    uint32_t number = 1;
    if (!uuid_parse(text, uuid)) {
        *length = parse_digits(text, &number);
        return *length >= POSITION_DIGITS ? find_position(core, number) : NULL;
    }
    *length = UUID_LENGTH;
    if (text[UUID_LENGTH] == '~')
        *length += 1 + parse_digits(text + UUID_LENGTH + 1, &number);
    struct hash_probe probe;
    const struct object *object = probe_uuid(core, uuid, number - 1, &probe);
    uuid_swap_guid(uuid); /* as Decima Workshop shows it */
    return object ? object : probe_uuid(core, uuid, number - 1, &probe);
}

struct sort_context {
    const struct object *objects;
    const uint32_t *numbers;
};

static int compare_keys(const void *a, const void *b, void *argument)
{
    const struct sort_context *sort_context = argument;
    const struct object *first =
        &sort_context->objects[sort_context->numbers[*(const uint32_t *)a]];
    const struct object *second =
        &sort_context->objects[sort_context->numbers[*(const uint32_t *)b]];
    int order =
        first->has_uuid && second->has_uuid ? memcmp(first->uuid, second->uuid, UUID_SIZE) : 0;
    if (order != 0)
        return order;
    char keys[2][KEY_SIZE];
    *core_key_write(keys[0], first) = '\0';
    *core_key_write(keys[1], second) = '\0';
    return strcmp(keys[0], keys[1]);
}

void core_sort_by_key(const struct core *core, const uint32_t *numbers, uint32_t *positions,
                      size_t count)
{
    qsort_r(positions, count, sizeof *positions, compare_keys,
            &(struct sort_context){core->objects, numbers});
}
