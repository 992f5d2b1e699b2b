#include "decima/fields/text.h"

#include "decima/fields/tails.h"

enum {
    HORIZON_LANGUAGES = 21,
};

/* clang-format off */
#define LANGUAGES(X) \
    X(English) X(French) X(Spanish) X(German) X(Italian) X(Dutch) X(Portuguese) \
    X(Chinese_Traditional) X(Korean) X(Russian) X(Polish) X(Danish) X(Finnish) X(Norwegian) \
    X(Swedish) X(Japanese) X(LATAMSP) X(LATAMPOR) X(Turkish) X(Arabic) X(Chinese_Simplified) \
    X(English_UK) X(Greek) X(Czech) X(Hungarian)
#define NAME(language) #language,
#define QUOTED_NAME(language) {(const uint8_t *)"\"" #language "\"", sizeof #language + 1},
/* clang-format on */

const char *const text_language_names[LANGUAGE_COUNT + 1] = {LANGUAGES(NAME)};
static const struct bytes language_keys[LANGUAGE_COUNT] = {LANGUAGES(QUOTED_NAME)};

struct slot {
    struct range text, notes;
    uint8_t mode;
};

static struct range skip_string(struct cursor *in)
{
    uint16_t size = cursor_u16(in);
    struct range range = {cursor_offset(in), size};
    cursor_skip(in, size);
    return range;
}

/* Returns the number of slots, or 0 on failure. */
static size_t read_slots(struct decoder *decoder, struct slot slots[LANGUAGE_COUNT])
{
    bool has_notes = decoder->game == GAME_DEATH_STRANDING;
    size_t count = has_notes ? LANGUAGE_COUNT : HORIZON_LANGUAGES;
    for (size_t i = 0; i < count; i++) {
        slots[i] = (struct slot){.text = skip_string(decoder->in)};
        if (has_notes) {
            slots[i].notes = skip_string(decoder->in);
            slots[i].mode = cursor_u8(decoder->in);
        }
    }
    return cursor_ok(decoder->in) ? count : 0;
}

static struct bytes bytes_at(struct cursor *in, struct range range)
{
    cursor_seek(in, range.offset);
    return cursor_bytes(in, range.size);
}

bool text_is_in_group(const struct core *core, const struct group *group)
{
    const struct tail *tail = tail_of_group(core, group);
    return tail && tail->decode == text_decode_tail;
}

static size_t read_object(struct decoder *decoder, const struct object *object,
                          struct slot slots[LANGUAGE_COUNT])
{
    if (!object_is_located(object) ||
        !text_is_in_group(decoder->core, group_of(decoder->core, object)) ||
        !decoder_seek_tail(decoder, object))
        return 0;
    size_t count = read_slots(decoder, slots);
    return decoder_expect_end(decoder) ? count : 0;
}

uint32_t text_languages(struct decoder *decoder, const struct object *object)
{
    struct slot slots[LANGUAGE_COUNT];
    uint32_t languages = 0;
    for (size_t i = read_object(decoder, object, slots); i-- > 0;)
        languages |= (uint32_t)(slots[i].text.size > 0) << i;
    return languages;
}

struct bytes text_in_language(struct decoder *decoder, const struct object *object,
                              unsigned language)
{
    struct slot slots[LANGUAGE_COUNT];
    return language < read_object(decoder, object, slots)
               ? bytes_at(decoder->in, slots[language].text)
               : bytes_of("", 0);
}

bool text_list(struct decoder *decoder, const struct object *object, struct text_sink *sink)
{
    struct slot slots[LANGUAGE_COUNT];
    char key[KEY_SIZE];
    size_t count = read_object(decoder, object, slots);
    for (unsigned i = 0; i < count; i++) {
        if (slots[i].text.size > 0)
            sink->string(sink, &(struct game_string){core_key_text(key, object),
                                                     bytes_at(decoder->in, slots[i].text),
                                                     .language = text_language_names[i], i});
    }
    return count > 0;
}

static void put_texts(struct decoder *decoder, const char *key, const struct slot *slots,
                      size_t count, bool are_notes)
{
    tail_begin(decoder, key);
    for (size_t i = 0; i < count; i++) {
        json_key_quoted(decoder->json, language_keys[i]);
        json_text(decoder->json, bytes_at(decoder->in, are_notes ? slots[i].notes : slots[i].text));
    }
    tail_end(decoder);
}

void text_decode_tail(struct decoder *decoder)
{
    struct slot slots[LANGUAGE_COUNT];
    struct json *json = decoder->json;
    size_t count = read_slots(decoder, slots);
    if (!json)
        return;
    uint64_t end = cursor_offset(decoder->in);
    put_texts(decoder, "text", slots, count, false);
    if (decoder->game == GAME_DEATH_STRANDING) {
        put_texts(decoder, "notes", slots, count, true);
        tail_begin(decoder, "mode");
        for (size_t i = 0; i < count; i++)
            json_put_number(json, text_language_names[i], slots[i].mode);
        tail_end(decoder);
    }
    cursor_seek(decoder->in, end);
}
