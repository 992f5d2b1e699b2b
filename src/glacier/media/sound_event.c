/*
 * WWEV, a Wwise event, little-endian:
 *
 *     u32 length, the name and its NUL, f32 audible radius
 *     only in the first game: u32 index of the reference to its effect
 *     u32 count, each embedded sound: u32 Wwise id, u32 size, a whole .wem
 *     u32 count, each streamed sound: u32 index of the reference to its WWEM, u32 Wwise id,
 *                                     u32 size, the start of the .wem
 *
 * Hand-made events may end before the second count. A single embedded sound is shown as a .wem
 * file, and several as a folder.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "glacier/meta/references.h"
#include "stream/stream_cursor.h"
#include "wwise/sound.h"

#define NO_EFFECT UINT32_MAX

enum {
    MIN_SOUND_SIZE = 8,
    WWISE_ID_TEXT_SIZE = 11,
};

struct event_sound {
    uint32_t reference, wwise_id;
    struct range data;
};

struct sounds {
    struct event_sound *items;
    size_t count;
};

struct sound_event {
    struct range name;
    float radius;
    uint32_t effect;
    struct sounds embedded, streamed;
};

static void free_event(struct sound_event *event)
{
    free(event->embedded.items);
    free(event->streamed.items);
    *event = (struct sound_event){0};
}

static struct range skip_sized(struct cursor *in)
{
    uint32_t size = cursor_u32(in);
    struct range range = {cursor_offset(in), size};
    cursor_skip(in, size);
    return range;
}

static bool read_sounds(struct cursor *in, bool are_streamed, struct sounds *sounds)
{
    size_t count = cursor_count(in, cursor_u32(in), MIN_SOUND_SIZE, "sounds");
    sounds->items = memory_zeroed(count, sizeof *sounds->items);
    if (!sounds->items)
        return error_no_memory(in->error);
    for (; sounds->count < count && cursor_ok(in); sounds->count++) {
        struct event_sound *sound = &sounds->items[sounds->count];
        sound->reference = are_streamed ? cursor_u32(in) : 0;
        sound->wwise_id = cursor_u32(in);
        sound->data = skip_sized(in);
        if (!are_streamed && sound->data.size == 0)
            cursor_fail(in, "an embedded sound is empty");
    }
    return cursor_ok(in);
}

static bool read_layout(struct stream *content, bool has_effect, struct sound_event *event,
                        struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, error);
    *event = (struct sound_event){.name = skip_sized(in)};
    event->radius = cursor_f32(in);
    event->effect = has_effect ? cursor_u32(in) : NO_EFFECT;
    bool is_read = read_sounds(in, false, &event->embedded) &&
                   (cursor_remaining(in) == 0 || read_sounds(in, true, &event->streamed)) &&
                   (cursor_remaining(in) == 0 || cursor_fail(in, "bytes follow the last sound"));
    if (!is_read)
        free_event(event);
    return is_read;
}

/* Only the right layout ends exactly at the end of the file. A failure leaves nothing to free. */
static bool read_event(struct stream *content, struct sound_event *event, struct error *error)
{
    struct error fault = {0};
    struct error ignored = {0};
    return read_layout(content, false, event, &fault) ||
           read_layout(content, true, event, &ignored) || error_copy(error, &fault);
}

/* The id where the references are known, and otherwise the index. */
static void put_reference(struct json *json, const char *key, const struct references *references,
                          uint32_t index)
{
    json_key(json, key);
    if (index < references->count)
        resource_id_write_json(json, references->ids[index]);
    else
        json_number(json, index);
}

/* `references` is NULL for embedded sounds. */
static void put_sounds(struct json *json, const char *key, const struct sounds *sounds,
                       const struct references *references)
{
    json_put_array(json, key);
    for (size_t i = 0; i < sounds->count; i++) {
        const struct event_sound *sound = &sounds->items[i];
        json_begin_object(json);
        json_put_number(json, "wem_id", sound->wwise_id);
        if (references)
            put_reference(json, "resource", references, sound->reference);
        json_put_number(json, references ? "prefetch_size" : "size", (int64_t)sound->data.size);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_name(struct json *json, struct stream *content, struct range name,
                     struct error *error)
{
    SCOPED(loan_return) struct loan loan = {0};
    if (name.size <= 1 || stream_borrow(content, name.offset, name.size - 1, &loan, error))
        json_put_text(json, "name", loan.bytes);
}

static bool write_event(const struct subject *subject, struct json *json, struct error *error)
{
    struct sound_event event;
    if (!read_event(subject->content, &event, error))
        return false;
    const struct references *references = context_parsed(subject, error);
    if (references) {
        json_begin_object(json);
        put_name(json, subject->content, event.name, error);
        json_put_float(json, "radius", event.radius);
        if (event.effect != NO_EFFECT)
            put_reference(json, "effect", references, event.effect);
        put_sounds(json, "embedded", &event.embedded, NULL);
        put_sounds(json, "streamed", &event.streamed, references);
        json_end_object(json);
    }
    free_event(&event);
    return error->code == 0;
}

static struct range range_of_sound(const struct subject *subject)
{
    return ((const struct event_sound *)subject->state)[subject->item].data;
}

static struct stream *open_listed_wav(const struct subject *subject, struct error *error)
{
    return wem_open_range(subject, range_of_sound(subject), error);
}

static bool index_sounds(struct container *container, struct error *error)
{
    static const struct view views[] = {{".wem", LIST_MEDIA, .range = range_of_sound},
                                        {".wav", LIST_MEDIA, .open = open_listed_wav},
                                        {0}};
    struct sound_event event;
    if (!read_event(container->content, &event, error))
        return false;
    free(event.streamed.items);
    container->state = event.embedded.items;
    container->state_size = event.embedded.count * sizeof *event.embedded.items;
    for (uint32_t i = 0; i < event.embedded.count; i++) {
        char name[WWISE_ID_TEXT_SIZE];
        snprintf(name, sizeof name, "%" PRIu32, event.embedded.items[i].wwise_id);
        struct entry entry = {ROOT_ROW, bytes_of_string(name), views, i};
        if (catalog_add_views(container->catalog, &entry) == NO_ROW)
            break;
    }
    return true;
}

static struct stream *open_embedded(const struct subject *subject, struct error *error)
{
    struct sound_event event;
    if (!read_event(subject->content, &event, error))
        return NULL;
    struct stream *view = NULL;
    if (subject->view->folder && event.embedded.count > 1) {
        view = stream_retain(subject->content);
    } else if (!subject->view->folder && event.embedded.count == 1) {
        view = wem_open_range(subject, event.embedded.items[0].data, error);
    }
    free_event(&event);
    return view;
}

static const struct reader folder_reader = {
    .name = "Glacier event's sounds",
    .index = index_sounds,
    .free_state = free,
};

const struct reader glacier_event_reader = {
    .name = "Glacier sound event",
    .extensions = EXTENSIONS(".wwev"),
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .json = write_event},
                   {".wem", LIST_MEDIA, .open = open_embedded},
                   {".sounds", LIST_MEDIA, .open = open_embedded, .folder = &folder_reader},
                   {".wav", LIST_MEDIA, .open = open_embedded}),
};
