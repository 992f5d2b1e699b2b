#include "decima/versions/pick_database.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/fields/shape.h"
#include "decima/fields/tails.h"
#include "decima/versions/locate.h"
#include "format/formats.h"

#define QUICK_SAMPLE_RANGE (256 * KIB) /* with one candidate, the first objects are enough */

enum {
    SAMPLES_PER_GROUP = 4,
};

/* Finds the next database that loads, and records the malformed ones before it. */
static bool next_database(struct core *core, struct context *context, const struct data_kind *kind,
                          size_t *number, struct loaded_data *found)
{
    struct database_choice *choice = &core->choice;
    while (context_data_file(context, kind, (*number)++, found)) {
        if (found->value)
            return true;
        if (found->fault &&
            ARRAY_RESERVE(choice->faults, choice->fault_capacity, choice->fault_count + 1))
            choice->faults[choice->fault_count++] = *found;
    }
    return false;
}

void pick_databases_by_id(struct core *core, struct context *context)
{
    size_t max_known = 0;
    struct loaded_data found;
    for (size_t number = 0;
         max_known < core->group_count &&
         next_database(core, context, &hashed_type_databases, &number, &found);) {
        size_t known = 0;
        for (struct group *group = core->groups; group < groups_end(core); group++) {
            const struct type *type = database_find_id(found.value, group->type_id);
            known += type != NULL;
            if (type && !group->type) {
                group->type = type;
                group->database = found.value;
            }
        }
        if (known > max_known) {
            max_known = known;
            core->choice.file_name = found.file_name;
        }
    }
    for (size_t i = 0; i < core->group_count; i++)
        core->choice.unknown_classes += !core->groups[i].type;
}

struct candidate {
    struct loaded_data source;
    size_t known, unknown;  /* classes */
    size_t decoded, failed; /* samples */
    size_t tails_decoded, tails_failed;
    bool locates_all;
};

static void apply(struct core *core, struct candidate *candidate)
{
    const struct database *database = candidate->source.value;
    candidate->known = candidate->unknown = 0;
    for (struct group *group = core->groups; group < groups_end(core); group++) {
        const struct type *type = database ? database_find(database, group->name) : NULL;
        group->type = type && type->kind == TYPE_CLASS ? type : NULL;
        group->database = group->type ? database : NULL;
        candidate->known += group->count > 0 && group->type;
        candidate->unknown += group->count > 0 && !group->type && !shape_of_unsized(core, group);
    }
    core->choice.file_name = candidate->source.file_name;
    core->choice.unknown_classes = candidate->unknown;
}

/* The other console orders the same fields differently, and would decode wrongly with no error. */
static bool is_for_generation(const struct core *core, const struct database *database)
{
    return database->game == GAME_UNKNOWN ||
           (database->game == GAME_KILLZONE_3) == (core->generation == GENERATION_ATOMS);
}

/* The games share the fields of many classes, but not the binary after them. */
static void sample_tail(struct decoder *decoder, const struct type *class,
                        struct candidate *candidate)
{
    const struct tail *tail =
        class->tail_class ? tail_find(decoder, class->tail_class->name) : NULL;
    if (!tail)
        return;
    if (tail_decode(tail, decoder) && decoder_expect_end(decoder))
        candidate->tails_decoded++;
    else
        candidate->tails_failed++;
}

static void sample(const struct core *core, uint64_t end, struct candidate *candidate)
{
    struct decoder decoder;
    decoder_open(&decoder, core);
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        for (size_t i = 0; group->type && i < MIN(group->count, SAMPLES_PER_GROUP); i++) {
            const struct object *object = group_object(core, group, i);
            if (!object_is_located(object) || object->offset >= end)
                continue;
            if (decoder_check(&decoder, object)) {
                candidate->decoded++;
                sample_tail(&decoder, group->type, candidate);
            } else if (!decoder.hit_unknown_layout) {
                candidate->failed++;
            }
        }
    }
    decoder_close(&decoder);
}

static int compare_counts(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* Above 0 if `a` is the better. */
static int compare(const struct candidate *a, const struct candidate *b)
{
    int order = compare_counts(b->unknown, a->unknown);
    order = order != 0 ? order : compare_counts(a->locates_all, b->locates_all);
    order = order != 0 ? order : compare_counts(a->decoded, b->decoded);
    order = order != 0 ? order : compare_counts(b->failed, a->failed);
    order = order != 0 ? order : compare_counts(b->tails_failed, a->tails_failed);
    return order != 0 ? order : compare_counts(a->tails_decoded, b->tails_decoded);
}

/* One that lacks some of the classes may be another game's, so no sample may fail. */
static bool fits(const struct candidate *candidate)
{
    if (candidate->unknown > 0)
        return candidate->failed == 0 && candidate->decoded > 0;
    return candidate->failed == 0 || candidate->decoded > 0;
}

static size_t find_candidates(struct core *core, struct context *context,
                              struct candidate **candidates)
{
    size_t count = 0;
    size_t capacity = 0;
    struct candidate next = {0};
    /* Killzone 2's classes have the names of Killzone 3's, but other fields. */
    for (size_t number = 0;
         core->version != VERSION_KILLZONE_2 && core->object_count > 0 &&
         next_database(core, context, &named_type_databases, &number, &next.source);) {
        apply(core, &next);
        if (next.known > 0 && next.known >= next.unknown &&
            is_for_generation(core, next.source.value) &&
            ARRAY_RESERVE(*candidates, capacity, count + 1))
            (*candidates)[count++] = next;
    }
    return count;
}

void pick_database_by_name(struct core *core, struct context *context, uint64_t payloads_offset)
{
    SCOPED_FREE struct candidate *candidates = NULL;
    size_t count = find_candidates(core, context, &candidates);
    struct candidate best = {0};
    for (size_t i = 0; i < count; i++) {
        struct candidate *candidate = &candidates[i];
        apply(core, candidate);
        candidate->locates_all = locate_objects(core, payloads_offset);
        sample(core, count > 1 ? UINT64_MAX : payloads_offset + QUICK_SAMPLE_RANGE, candidate);
        if (count == 1 && !fits(candidate))
            sample(core, UINT64_MAX, candidate);
        int order = i == 0 ? 1 : compare(candidate, &best);
        if (order >= 0)
            core->choice.equally_good = order == 0 ? candidate->source.file_name : NULL;
        if (order > 0)
            best = *candidate;
    }
    bool is_fit = count > 0 && fits(&best);
    if (is_fit && count == 1)
        return;
    apply(core, &best);
    if (!is_fit)
        core->choice.file_name = core->choice.equally_good = NULL;
    locate_objects(core, payloads_offset);
}
