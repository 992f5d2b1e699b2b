/*
 * SDEF, what a character says in each situation: a u32 count, and pairs of u32, a slot and the
 * reference to a DLGE. The slots are an enum of the type file, which each game numbers anew.
 */
#include "format/formats.h"
#include "glacier/bin1/type_choice.h"
#include "glacier/resource_json.h"

enum {
    ENTRY_SIZE = 8,
    SLOTS_IN_HITMAN_1 = 409,
    SLOTS_IN_HITMAN_2 = 424,
    SLOTS_IN_HITMAN_3 = 425,
};

/* The games' own files list every slot. */
static game_set games_with(size_t slot_count)
{
    switch (slot_count) {
    case SLOTS_IN_HITMAN_1:
        return FROM_HITMAN_1;
    case SLOTS_IN_HITMAN_2:
        return FROM_HITMAN_2;
    case SLOTS_IN_HITMAN_3:
        return FROM_HITMAN_3;
    default:
        return FROM_HITMAN;
    }
}

/* NULL if there is none. The later games have the first one's name too, for an enum of one value.
 */
static const struct record_type *find_slots(const struct type_file *types)
{
    const struct record_type *slots = type_file_find(types, bytes_of_string("EActorSoundDefs"));
    if (!slots)
        slots = type_file_find(types, bytes_of_string("SActorSoundDefs.EDefinition"));
    return slots && slots->kind == BIN1_ENUM ? slots : NULL;
}

static void put_slots(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    size_t count = cursor_count(&in, cursor_u32(&in), ENTRY_SIZE, "slots");
    struct type_choice choice =
        type_choice_make(document, &(struct game_evidence){games_with(count)});
    const struct record_type *slots = find_slots(choice.file);
    SCOPED(key_set_free) struct key_set keys = {0};
    key_set_claim(&keys, bytes_of_string("error"));
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint32_t slot = cursor_u32(&in);
        struct bytes name = slots ? type_file_enum_name(choice.file, slots, slot) : bytes_of("", 0);
        key_set_write_name_or_number(&keys, json, name, slot);
        resource_json_reference(document, cursor_u32(&in));
    }
    type_choice_put_lack(&choice, json);
}

static void write_definitions(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_slots);
}

RESOURCE_READER(glacier_sdef_reader, write_definitions, resource_name_is_valid, ".sdef");
