/*
 * dialogue/LANGUAGE.tsv: group, sentence, speaker, the text's key, text. A sentence group lists its
 * sentences in the order in which they play. Groups are sorted by name, and so are sentences in no
 * group. Death Stranding has no such names, so the key is used instead.
 */
#include "base/memory.h"
#include "decima/fields/text.h"
#include "decima/fields/values.h"
#include "decima/views/links.h"
#include "decima/views/titles.h"
#include "decima/views/views.h"
#include "text/text.h"

#define SENTENCE_CLASS "SentenceResource"

struct dialogue {
    struct decoder decoder;
    struct links links;
    struct buffer *out;
    unsigned language;
    bool *is_written; /* for each object */
    struct arena names;
};

struct named_object {
    const char *name;
    const struct object *object;
};

static struct bytes text_of(const struct linked_object *text, unsigned language)
{
    return text->object ? text_in_language(text->decoder, text->object, language) : bytes_of("", 0);
}

/* The name that the game shows, else the voice's own name, else the name of its file. */
static struct bytes speaker_of(struct dialogue *dialogue, const struct linked_object *sentence)
{
    struct linked_object voice = links_follow(&dialogue->links, sentence, "Voice");
    struct linked_object display_name = links_follow(&dialogue->links, &voice, "NameResource");
    struct bytes name = text_of(&display_name, dialogue->language);
    if (name.size == 0)
        name = text_of(&display_name, LANGUAGE_ENGLISH);
    if (name.size == 0 && voice.object)
        name = titles_string_field(voice.decoder, voice.object, "Name");
    if (name.size > 0 || !voice.path)
        return name;
    const char *slash = strrchr(voice.path, '/');
    return bytes_of_string(slash ? slash + 1 : voice.path);
}

static void write_sentence(struct dialogue *dialogue, const char *group_name,
                           const struct linked_object *sentence)
{
    if (sentence->decoder == &dialogue->decoder)
        dialogue->is_written[sentence->object - dialogue->decoder.core->objects] = true;
    char key[KEY_SIZE];
    text_append_field(dialogue->out, bytes_of_string(group_name), '\t');
    text_append_field(dialogue->out, titles_name_or_key(sentence->decoder, sentence->object, key),
                      '\t');
    text_append_field(dialogue->out, speaker_of(dialogue, sentence), '\t');
    struct linked_object text = links_follow(&dialogue->links, sentence, "Text");
    text_append_field(dialogue->out,
                      bytes_of(key, text.is_null ? 0 : (size_t)(uuid_write(key, text.uuid) - key)),
                      '\t');
    text_append_field(dialogue->out, text_of(&text, dialogue->language), '\n');
}

static void write_group(struct dialogue *dialogue, const struct named_object *group)
{
    struct decoder *decoder = &dialogue->decoder;
    const struct type *list = decoder_open_field(decoder, group->object, "Sentences");
    if (!list || list->kind != TYPE_ARRAY || list->item->kind != TYPE_POINTER)
        return;
    size_t left = cursor_count(decoder->in, values_read_count(decoder), 1, "sentences");
    for (; left > 0 && cursor_ok(decoder->in) && !dialogue->out->failed; left--) {
        struct linked_object sentence = links_read(&dialogue->links, decoder);
        if (!sentence.object)
            continue;
        uint64_t next = cursor_offset(decoder->in);
        write_sentence(dialogue, group->name, &sentence);
        decoder_start(decoder, group->object);
        cursor_seek(decoder->in, next);
    }
}

static int compare_named(const void *a, const void *b)
{
    const struct named_object *first = a;
    const struct named_object *second = b;
    int order = strverscmp(first->name, second->name);
    order = order != 0 ? order : memcmp(first->object->uuid, second->object->uuid, UUID_SIZE);
    return order != 0 ? order : (first->object > second->object) - (first->object < second->object);
}

/* Fills `list` with the objects of a class that have not been written yet. */
static size_t sort_by_name(struct dialogue *dialogue, const char *class_name,
                           struct named_object *list)
{
    const struct core *core = dialogue->decoder.core;
    size_t count = 0;
    for (size_t i = 0; i < core->object_count; i++) {
        const struct object *object = &core->objects[i];
        if (dialogue->is_written[i] || !object_is_located(object) ||
            !group_is(group_of(core, object), class_name))
            continue;
        char key[KEY_SIZE];
        struct bytes name = titles_name_or_key(&dialogue->decoder, object, key);
        const char *copy = arena_copy_text(&dialogue->names, name.data, name.size);
        list[count++] = (struct named_object){copy ? copy : "", object};
    }
    qsort(list, count, sizeof *list, compare_named);
    return count;
}

static void write_all(struct dialogue *dialogue, struct named_object *list)
{
    size_t count = sort_by_name(dialogue, "SentenceGroupResource", list);
    for (size_t i = 0; i < count; i++)
        write_group(dialogue, &list[i]);
    count = sort_by_name(dialogue, SENTENCE_CLASS, list);
    for (size_t i = 0; i < count; i++)
        write_sentence(
            dialogue, "",
            &(struct linked_object){.decoder = &dialogue->decoder, .object = list[i].object});
}

static bool write_dialogue(const struct subject *subject, struct buffer *out, struct error *error)
{
    const struct core *core = core_of(subject);
    struct dialogue dialogue = {
        .links.context = subject->context,
        .out = out,
        .language = subject->item,
        .is_written = memory_zeroed(core->object_count, sizeof(bool)),
    };
    SCOPED_FREE struct named_object *list = memory_zeroed(core->object_count, sizeof *list);
    bool has_memory = list && dialogue.is_written;
    decoder_open(&dialogue.decoder, core);
    if (has_memory)
        write_all(&dialogue, list);
    decoder_close(&dialogue.decoder);
    links_close(&dialogue.links);
    arena_free(&dialogue.names);
    free(dialogue.is_written);
    return has_memory || error_no_memory(error);
}

void dialogue_list_speakers(const struct subject *subject, struct text_sink *sink)
{
    const struct core *core = core_of(subject);
    struct dialogue dialogue = {.links.context = subject->context, .language = LANGUAGE_ENGLISH};
    decoder_open(&dialogue.decoder, core);
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        for (size_t i = 0; group->type && group_is(group, SENTENCE_CLASS) && i < group->count;
             i++) {
            struct linked_object sentence = {&dialogue.decoder, group_object(core, group, i)};
            if (!object_is_located(sentence.object))
                continue;
            struct linked_object text = links_follow(&dialogue.links, &sentence, "Text");
            struct bytes speaker = speaker_of(&dialogue, &sentence);
            char key[KEY_SIZE];
            if (!text.is_null && speaker.size > 0)
                sink->speaker(sink, bytes_of(key, (size_t)(uuid_write(key, text.uuid) - key)),
                              speaker, text.path != NULL);
        }
    }
    decoder_close(&dialogue.decoder);
    links_close(&dialogue.links);
}

void dialogue_add_views(const struct core *core, struct catalog *catalog)
{
    static const struct view views[] = {{".tsv", LIST_TEXT, .text = write_dialogue}, {0}};
    bool has_sentences = false;
    for (size_t i = 0; i < core->group_count; i++)
        has_sentences |= core->groups[i].type && group_is(&core->groups[i], SENTENCE_CLASS);
    if (!has_sentences || core->generation != GENERATION_FRAMES)
        return;
    row_id folder = catalog_add_folder(
        catalog, &(struct entry){.name = bytes_of_string("dialogue")}, LIST_TEXT);
    /* If all its text is in other files, which languages they have is not known here. */
    uint32_t languages = core->languages != 0 ? core->languages : 1U << LANGUAGE_ENGLISH;
    for (unsigned language = 0; language < LANGUAGE_COUNT; language++) {
        if (languages >> language & 1)
            catalog_add_views(
                catalog, &(struct entry){folder, bytes_of_string(text_language_names[language]),
                                         views, language});
    }
}
