/*
 * dialogue/ in Killzone 3, Shadow Fall and Until Dawn, with the columns of dialogue.c: the object's
 * name, the line's number in it, the speaker, the text's key, the text.
 *
 * Most lines are keys, whose text is known if this core has it. Their language is not recorded, so
 * they go into Lines.tsv. Only Until Dawn's films have a list of subtitles for each language.
 */
#include <stdio.h>

#include "base/memory.h"
#include "decima/fields/elements.h"
#include "decima/fields/keyed_text.h"
#include "decima/views/titles.h"
#include "decima/views/views.h"
#include "format/reader.h"
#include "text/text.h"

#define FILM_CLASS "SMGMovieSubtitleDefintion" /* sic */

/* The fields that hold a line. A NULL `array` is the object itself; a NULL `key`, the element. */
static const struct line_class {
    const char *name;
    const char *array;
    const char *speaker, *key, *text;
} line_classes[] = {
    {"SentenceGroup", "Sentences"},
    {"ConversationNode", "Sentences", .speaker = "Speaker", .key = "Sentence"},
    {"MovieSubtitleResource", "Subtitles", .key = "LocalizerID"},
    {"LocalizedSoundEventResource", .key = "RadioMessageInGameID"},
    {"SMGMovieSubtitleFromMessage", .key = "MessageID"},
    {"SMGMovieSubtitleFromString", .speaker = "SpeakerId", .text = "Text"},
    {"TimedSubtitleBlock", .text = "SubtitleText"},
};

/* The engine's name for each language, and the prefix of the film's field PREFIXSubtitles. */
static const char *const film_languages[][2] = {
    {"English", "English"},
    {"French", "French"},
    {"Spanish", "Spanish"},
    {"German", "German"},
    {"Italian", "Italian"},
    {"Dutch", "Dutch"},
    {"Portuguese", "Portuguese"},
    {"Chinese_Traditional", "TraditionalChinese"},
    {"Korean", "Korean"},
    {"Russian", "Russian"},
    {"Polish", "Polish"},
    {"Danish", "Danish"},
    {"Finnish", "Finnish"},
    {"Norwegian", "Norwegian"},
    {"Swedish", "Swedish"},
    {"Japanese", "Japanese"},
    {"LATAMSP", "LatinAmericanSpanish"},
    {"LATAMPOR", "BrazilianPortuguese"},
    {"Turkish", "Turkish"},
    {"Chinese_Simplified", "SimplifiedChinese"},
};

enum {
    NO_LANGUAGE = COUNT_OF(film_languages),
};

struct line {
    struct bytes owner; /* the name of the object that it is in */
    size_t number;      /* in that object, from 1 */
    struct bytes speaker, key, text;
    bool has_own_text; /* rather than a key */
};

struct transcript {
    struct decoder decoder;
    struct keyed_text texts;
    size_t language;
    bool *is_in_film; /* for each object */
    /* Takes each line, and returns whether to go on. */
    bool (*take)(struct transcript *transcript, const struct line *line);
    struct buffer *out;
    struct text_sink *sink;
};

static const struct line_class *line_class_of(const struct group *group)
{
    for (size_t i = 0; group->type && i < COUNT_OF(line_classes); i++) {
        if (group_is(group, line_classes[i].name))
            return &line_classes[i];
    }
    return NULL;
}

static struct elements film_subtitles(struct decoder *decoder, const struct object *object,
                                      size_t language)
{
    if (!group_is(group_of(decoder->core, object), FILM_CLASS))
        return (struct elements){0};
    char field[NAME_SIZE];
    snprintf(field, sizeof field, "%sSubtitles", film_languages[language][1]);
    return elements_of(decoder, object, field);
}

/* `number` counts the lines of `owner` that have been taken. */
static void read_lines(struct transcript *transcript, const struct object *owner,
                       const struct object *object, size_t *number)
{
    struct decoder *decoder = &transcript->decoder;
    const struct line_class *class = line_class_of(group_of(decoder->core, object));
    if (!class)
        return;

    for (struct elements lines = elements_of(decoder, object, class->array);
         elements_next(&lines);) {
        SCOPED(arena_free) struct arena copies = {0}; /* each read ends the one before */
        char storage[KEY_SIZE];
        struct bytes none = bytes_of("", 0);
        struct line line = {.number = ++*number, none, none, .has_own_text = class->text};
        line.owner = arena_copy_bytes(&copies, titles_name_or_key(decoder, owner, storage));
        if (class->speaker)
            line.speaker = arena_copy_bytes(&copies, element_text(&lines, class->speaker));
        if (!class->text)
            line.key = element_text(&lines, class->key);
        line.text = class->text ? element_text(&lines, class->text)
                                : keyed_text_find(&transcript->texts, line.key);
        if (!transcript->take(transcript, &line))
            return;
    }
}

static void read_film(struct transcript *transcript, const struct object *film)
{
    size_t number = 0;
    for (struct elements all = film_subtitles(&transcript->decoder, film, transcript->language);
         elements_next(&all);) {
        const struct object *subtitle = element_target(&all);
        if (subtitle)
            read_lines(transcript, film, subtitle, &number);
    }
}

static void mark_film_subtitles(struct transcript *transcript)
{
    const struct core *core = transcript->decoder.core;
    for (size_t i = 0; i < core->object_count; i++) {
        for (size_t language = 0; language < NO_LANGUAGE; language++) {
            for (struct elements all =
                     film_subtitles(&transcript->decoder, &core->objects[i], language);
                 elements_next(&all);) {
                const struct object *subtitle = element_target(&all);
                if (subtitle)
                    transcript->is_in_film[subtitle - core->objects] = true;
            }
        }
    }
}

/* Call transcript_close also on failure. */
static bool transcript_open(struct transcript *transcript, const struct core *core,
                            struct error *error)
{
    decoder_open(&transcript->decoder, core);
    transcript->is_in_film = memory_zeroed_or_error(core->object_count, sizeof(bool), error);
    return transcript->is_in_film &&
           keyed_text_read(&transcript->texts, &transcript->decoder, error);
}

static void transcript_close(struct transcript *transcript)
{
    keyed_text_free(&transcript->texts);
    decoder_close(&transcript->decoder);
    free(transcript->is_in_film);
}

static void read_language(struct transcript *transcript, size_t language)
{
    const struct core *core = transcript->decoder.core;
    transcript->language = language;
    if (language == NO_LANGUAGE)
        mark_film_subtitles(transcript);
    for (size_t i = 0; i < core->object_count; i++) {
        const struct object *object = &core->objects[i];
        if (language != NO_LANGUAGE)
            read_film(transcript, object);
        else if (!transcript->is_in_film[i])
            read_lines(transcript, object, object, &(size_t){0});
    }
}

static bool write_line(struct transcript *transcript, const struct line *line)
{
    struct buffer *out = transcript->out;
    text_append_field(out, line->owner, '\t');
    buffer_printf(out, "%zu\t", line->number);
    text_append_field(out, line->speaker, '\t');
    text_append_field(out, line->key, '\t');
    text_append_field(out, line->text, '\n');
    return !out->failed;
}

static bool write_transcript(const struct subject *subject, struct buffer *out, struct error *error)
{
    SCOPED(transcript_close) struct transcript transcript = {.take = write_line, .out = out};
    if (!transcript_open(&transcript, core_of(subject), error))
        return false;
    read_language(&transcript, subject->item);
    return true;
}

/* A bit for each language of the films, and for NO_LANGUAGE. Reads only the films. */
static uint32_t find_languages(const struct core *core)
{
    uint32_t languages = 0;
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        languages |= (uint32_t)(group->count > 0 && line_class_of(group)) << NO_LANGUAGE;
        for (size_t i = 0; group_is(group, FILM_CLASS) && i < group->count; i++) {
            for (size_t language = 0; language < NO_LANGUAGE; language++) {
                if (film_subtitles(&decoder, group_object(core, group, i), language).left > 0)
                    languages |= 1U << language;
            }
        }
    }
    return languages;
}

/* A line that holds its own text goes by the key OWNER/NUMBER. */
static bool list_line(struct transcript *transcript, const struct line *line)
{
    struct text_sink *sink = transcript->sink;
    if (!line->has_own_text) {
        if (line->speaker.size > 0)
            sink->speaker(sink, line->key, line->speaker, line->text.size == 0);
        return true;
    }
    SCOPED(buffer_free) struct buffer key = buffer_empty(SIZE_MAX);
    text_append(&key, line->owner);
    buffer_printf(&key, "/%zu", line->number);
    size_t language = transcript->language;
    sink->string(sink,
                 &(struct game_string){buffer_bytes(&key), line->text, line->speaker,
                                       language != NO_LANGUAGE ? film_languages[language][0] : NULL,
                                       (unsigned)language});
    return true;
}

bool subtitles_list_text(const struct core *core, struct text_sink *sink, struct error *error)
{
    SCOPED(transcript_close) struct transcript transcript = {.take = list_line, .sink = sink};
    bool is_open = transcript_open(&transcript, core, error);
    for (size_t i = 0; is_open && i < transcript.texts.count; i++) {
        const struct keyed_entry *entry = &transcript.texts.entries[i];
        sink->string(sink, &(struct game_string){entry->key, entry->text});
    }
    uint32_t languages = is_open ? find_languages(core) : 0;
    for (size_t language = 0; language <= NO_LANGUAGE; language++) {
        if (languages >> language & 1)
            read_language(&transcript, language);
    }
    return is_open;
}

void subtitles_add_views(const struct core *core, struct catalog *catalog)
{
    static const struct view views[] = {{".tsv", LIST_TEXT, .text = write_transcript}, {0}};
    uint32_t languages =
        core->generation != GENERATION_FRAMES && core->choice.file_name ? find_languages(core) : 0;
    if (languages == 0)
        return;

    row_id folder = catalog_add_folder(
        catalog, &(struct entry){.name = bytes_of_string("dialogue")}, LIST_TEXT);
    for (uint32_t language = 0; language <= NO_LANGUAGE; language++) {
        const char *name = language < NO_LANGUAGE ? film_languages[language][0] : "Lines";
        if (languages >> language & 1)
            catalog_add_views(catalog,
                              &(struct entry){folder, bytes_of_string(name), views, language});
    }
}
