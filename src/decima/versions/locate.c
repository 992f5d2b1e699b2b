#include "decima/versions/locate.h"

#include "base/memory.h"
#include "decima/fields/shape.h"
#include "decima/versions/allocation_list.h"
#include "decima/versions/resync.h"

enum {
    MAX_WASTED_PASSES = 4, /* failed decoding may read the file this often; else quadratic */
};

static const char no_database_reason[] =
    "an object of size 0 has no length, and no type database fits";

enum outcome {
    WALK_OK,
    WALK_UNKNOWN_LENGTH, /* no error, but an object's length cannot be found */
    WALK_FORMAT_ERROR,
};

struct locator {
    struct core *core;
    struct decoder decoder;
    struct resync resync;
    size_t next; /* the object at `offset` */
    uint64_t offset, end;
    size_t confirmed;   /* the objects before this one are certainly where they were found */
    size_t first_guess; /* the first whose end was found by resynchronising */
    bool is_certain;    /* no unsized object has been passed since `confirmed` */
    size_t anchor;      /* the last object whose allocation list confirmed its offset */
    size_t examined;    /* the objects before this one have been test-decoded */
    uint64_t wasted_bytes;
    bool used_remainder;
    bool overruled_decoder; /* the remainder was not the length that decoding gave */
};

static bool skip_lists(struct locator *walk)
{
    struct cursor *in = walk->decoder.in;
    struct allocation_list owned;
    cursor_reset(in, walk->offset, walk->end);
    if (!allocation_list_skip(in, &owned) || !allocation_list_skip(in, NULL))
        return false;
    walk->offset = cursor_offset(in);
    if (owned.count > 0 && owned.has_one_owner && owned.owner == walk->next) {
        walk->confirmed = walk->anchor = walk->next;
        walk->is_certain = true;
    }
    return true;
}

static enum outcome decode_length(struct locator *walk, const struct object *object, uint64_t *end)
{
    struct decoder *decoder = &walk->decoder;
    const struct group *group = group_of(walk->core, object);
    const struct type *class = walk->core->choice.file_name ? group->type : NULL;
    const char *shape = class ? NULL : shape_of_unsized(walk->core, group);
    if (!class && !shape)
        return WALK_UNKNOWN_LENGTH;
    decoder_start_unsized(decoder, object, (struct range){walk->offset, walk->end - walk->offset});
    bool is_decoded = shape ? shape_skip(decoder, shape)
                            : decoder_read_fields(decoder, class) &&
                                  (!class->tail_class || decoder_read_tail(decoder, class));
    *end = cursor_offset(decoder->in);
    if (is_decoded)
        return WALK_OK;
    walk->wasted_bytes += *end - walk->offset;
    return decoder->hit_unknown_layout ? WALK_UNKNOWN_LENGTH : WALK_FORMAT_ERROR;
}

/* The first of these located objects that does not decode, or `end`. */
static size_t find_undecodable(struct locator *walk, size_t first, size_t end)
{
    const struct core *core = walk->core;
    for (size_t i = first; core->choice.file_name && i < end; i++) {
        const struct object *object = &core->objects[i];
        if (!object->is_unsized && group_of(core, object)->type &&
            !decoder_check(&walk->decoder, object) && !walk->decoder.hit_unknown_layout)
            return i;
    }
    return end;
}

/* Whether an object that was located after the last confirmed one fails to decode. */
static bool has_unconfirmed_failure(struct locator *walk)
{
    size_t first = MAX(walk->confirmed, walk->examined);
    walk->examined = walk->next;
    return find_undecodable(walk, first, walk->next) < walk->next;
}

static enum outcome find_end(struct locator *walk, const struct object *object, bool is_last,
                             uint64_t *end)
{
    enum outcome outcome = decode_length(walk, object, end);
    /* Without this length, the end of the file cannot confirm the earlier ones, so check now. */
    if (outcome != WALK_OK && has_unconfirmed_failure(walk))
        return WALK_FORMAT_ERROR;
    if (is_last && (outcome != WALK_OK || (*end != walk->end && walk->is_certain))) {
        /* The last object takes the remainder. If that does not decode, its JSON reports it. */
        walk->used_remainder = true;
        walk->overruled_decoder = outcome != WALK_UNKNOWN_LENGTH;
        *end = walk->end;
        return walk->is_certain || outcome == WALK_UNKNOWN_LENGTH ? WALK_OK : outcome;
    }
    if (outcome == WALK_OK || walk->core->generation != GENERATION_ATOMS ||
        walk->wasted_bytes > MAX_WASTED_PASSES * walk->end ||
        !resync_find_end(&walk->resync, walk->next, walk->offset, end))
        return outcome;
    walk->first_guess = MIN(walk->first_guess, walk->next);
    return WALK_OK;
}

/* Whether decoding it would notice a wrong size. */
static bool is_checkable(const struct core *core, const struct object *object)
{
    const struct type *class = group_of(core, object)->type;
    return class && !class->tail_class && core->choice.file_name;
}

/* A sized object that decodes exactly confirms the lengths found before it. */
static void try_to_confirm(struct locator *walk, const struct object *object)
{
    if (!walk->is_certain && is_checkable(walk->core, object))
        walk->is_certain = decoder_check(&walk->decoder, object);
}

/* Locates the objects before `count`, which must end at `walk->end`. */
static enum outcome walk_forward(struct locator *walk, size_t count)
{
    for (; walk->next < count; walk->next++) {
        struct object *object = &walk->core->objects[walk->next];
        if (walk->core->generation == GENERATION_ATOMS && !skip_lists(walk))
            return WALK_FORMAT_ERROR;
        uint64_t end = walk->offset + object->size;
        enum outcome outcome =
            object->is_unsized ? find_end(walk, object, walk->next + 1 == count, &end) : WALK_OK;
        if (outcome != WALK_OK)
            return outcome;
        if (end > walk->end || end - walk->offset > UINT32_MAX)
            return WALK_FORMAT_ERROR;
        object_locate(object, walk->offset);
        object->size = (uint32_t)(end - walk->offset);
        walk->offset = end;
        if (object->is_unsized)
            walk->is_certain = false;
        else
            try_to_confirm(walk, object);
        if (walk->is_certain)
            walk->confirmed = walk->next + 1;
    }
    return walk->offset == walk->end ? WALK_OK : WALK_FORMAT_ERROR;
}

static void unlocate(struct core *core, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        struct object *object = &core->objects[i];
        object->offset = UNLOCATED;
        if (object->is_unsized)
            object->size = 0;
    }
}

/*
 * Inline payloads have no gaps, so those after the last unsized object are located backwards from
 * the end of the file. Returns the first of them, and moves `walk->end` to its start.
 */
static size_t walk_backward(struct locator *walk)
{
    struct core *core = walk->core;
    size_t first = core->object_count;
    uint64_t sized = 0;
    while (first > 0 && !core->objects[first - 1].is_unsized)
        first--;
    for (size_t i = 0; i < core->object_count; i++)
        sized += core->objects[i].size;
    if (first == 0 || core->generation != GENERATION_INLINE || sized > walk->end - walk->offset)
        return core->object_count;
    for (size_t i = core->object_count; i > first; i--) {
        walk->end -= core->objects[i - 1].size;
        object_locate(&core->objects[i - 1], walk->end);
    }
    return first;
}

/* Truncation or appended bytes shift all objects located from the end. Decoding detects it. */
static bool is_end_suspect(struct locator *walk, size_t first)
{
    const struct core *core = walk->core;
    bool has_failed = false;
    for (size_t i = first; core->choice.file_name && i < MIN(core->object_count, first + 8); i++) {
        if (!group_of(core, &core->objects[i])->type)
            continue;
        if (decoder_check(&walk->decoder, &core->objects[i]))
            return false;
        has_failed |= !walk->decoder.hit_unknown_layout;
    }
    return has_failed;
}

/* Where the lengths do not add up, an object that does not decode shows which size is wrong. */
static bool find_wrong_size(struct locator *walk)
{
    size_t wrong = find_undecodable(walk, walk->anchor, walk->next);
    if (wrong == walk->next)
        return false;
    while (wrong > walk->anchor && !is_checkable(walk->core, &walk->core->objects[wrong - 1]))
        wrong--;
    walk->confirmed = MIN(walk->confirmed, wrong);
    return true;
}

static const char *unlocated_reason(const struct core *core, enum outcome outcome)
{
    if (outcome == WALK_FORMAT_ERROR)
        return "the payloads do not add up to the size of the file";
    return core->choice.file_name || core->version == VERSION_KILLZONE_2
               ? "an object of size 0 has no length, and its layout is not known"
               : no_database_reason;
}

static bool walk_all(struct locator *walk)
{
    struct core *core = walk->core;
    uint64_t start = walk->offset;
    size_t count = walk_backward(walk);
    enum outcome outcome = walk_forward(walk, count);
    bool is_inconsistent = outcome == WALK_FORMAT_ERROR || walk->overruled_decoder;
    if (is_inconsistent && find_wrong_size(walk))
        outcome = WALK_FORMAT_ERROR;
    if (is_inconsistent
            ? find_undecodable(walk, count, core->object_count) < core->object_count
            : (outcome != WALK_OK || walk->used_remainder) && is_end_suspect(walk, count)) {
        walk->end = core->content->size;
        walk->confirmed = MIN(walk->confirmed, count - 1);
        count = core->object_count;
        outcome = WALK_FORMAT_ERROR;
    }
    core->unsplit = (struct range){0};
    if (outcome == WALK_OK)
        return !walk->used_remainder && walk->first_guess == SIZE_MAX;

    size_t kept =
        MIN(outcome == WALK_UNKNOWN_LENGTH ? walk->next : walk->confirmed, walk->first_guess);
    unlocate(core, kept, count);
    core->unsplit.offset =
        kept > 0 ? (uint64_t)core->objects[kept - 1].offset + core->objects[kept - 1].size : start;
    core->unsplit.size = walk->end - core->unsplit.offset;
    core->why_unlocated =
        unlocated_reason(core, walk->first_guess < walk->next ? WALK_UNKNOWN_LENGTH : outcome);
    return false;
}

bool locate_objects(struct core *core, uint64_t payloads_offset)
{
    unlocate(core, 0, core->object_count);
    struct locator walk = {
        .core = core,
        .resync = {.core = core},
        .offset = payloads_offset,
        .end = core->content->size,
        .first_guess = SIZE_MAX,
        .is_certain = true,
    };
    decoder_open(&walk.decoder, core);
    bool is_confirmed = walk_all(&walk);
    decoder_close(&walk.decoder);
    resync_free(&walk.resync);
    return is_confirmed;
}

bool locate_report(const struct core *core, struct error *error)
{
    size_t unlocated = 0;
    for (size_t i = 0; i < core->object_count; i++)
        unlocated += !object_is_located(&core->objects[i]);
    if (unlocated == 0 && core->unsplit.size == 0)
        return true;
    if (unlocated == 0)
        return format_error(
            error, core->unsplit.offset,
            "bytes follow the last object: they are spare, or a size in the table is wrong");
    format_error(error, core->unsplit.offset, "%zu of %zu objects cannot be located: %s", unlocated,
                 core->object_count, core->why_unlocated);
    if (core->why_unlocated == no_database_reason)
        return error_remedy(error, "put this game's type database in the data folder (-o data=)");
    return error_remedy(error, "their bytes are in unsplit.bin");
}
