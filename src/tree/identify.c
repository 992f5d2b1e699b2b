#include "tree/identify.h"

#include <assert.h>
#include <pthread.h>

#include "base/memory.h"
#include "format/formats.h"
#include "text/text.h"

static const struct reader *const readers[] = {
#define READER(name) &(name),
#define DATA_KIND(name)
#include "formats.def"
};

_Static_assert(COUNT_OF(readers) + FORMAT_FIRST_READER <= UINT8_MAX, "a format id is one byte");

enum {
    MAX_NAME_RULES = 1024,
    MAX_EXTENSION_SIZE = 32,
};

struct name_rule {
    const char *extension; /* empty if `accepts_name` alone decides */
    bool (*accepts_name)(const char *name);
    uint8_t format_id;
};

/* Sorted by extension, then those with `accepts_name` first, then in the order of the readers. */
static struct name_rule rules[MAX_NAME_RULES];
static size_t rule_count;

/* Common in game folders and never a container, so not worth a read. */
static const char *const plain_extensions[] = {
    ".stream", ".corestream", ".patch", ".pspatch", ".txt", ".json", ".png",
    ".jpg",    ".dds",        ".wav",   ".mp3",     ".at9", NULL,
};

const struct reader *reader_at(size_t index)
{
    return index < COUNT_OF(readers) ? readers[index] : NULL;
}

const struct reader *reader_of_format(uint8_t format_id)
{
    return format_id >= FORMAT_FIRST_READER ? readers[format_id - FORMAT_FIRST_READER] : NULL;
}

uint8_t format_of_reader(const struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i] == reader)
            return (uint8_t)(FORMAT_FIRST_READER + i);
    }
    return FORMAT_UNWRAPPED;
}

static void add_rules(const char *const *extensions, struct name_rule rule)
{
    for (; extensions && *extensions; extensions++) {
        assert(rule_count < MAX_NAME_RULES && strlen(*extensions) < MAX_EXTENSION_SIZE);
        rule.extension = *extensions;
        rules[rule_count++] = rule;
    }
}

static int compare_rules(const void *a, const void *b)
{
    const struct name_rule *first = a;
    const struct name_rule *second = b;
    int order = strcmp(first->extension, second->extension);
    if (order == 0)
        order = !first->accepts_name - !second->accepts_name;
    return order != 0 ? order : first->format_id - second->format_id;
}

static void make_rules(void)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const struct reader *reader = readers[i];
        assert(view_count(reader->views) <= MAX_DOCUMENT_VIEWS);
        add_rules(
            reader->extensions || !reader->accepts_name ? reader->extensions : EXTENSIONS(""),
            (struct name_rule){NULL, reader->accepts_name, (uint8_t)(FORMAT_FIRST_READER + i)});
    }
    add_rules(plain_extensions, (struct name_rule){.format_id = FORMAT_PLAIN});
    qsort(rules, rule_count, sizeof *rules, compare_rules);
}

static uint8_t apply_rules(const char *extension, const char *name)
{
    size_t low = 0;
    for (size_t high = rule_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(rules[middle].extension, extension) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < rule_count && strcmp(rules[low].extension, extension) == 0; low++) {
        if (!rules[low].accepts_name || rules[low].accepts_name(name))
            return rules[low].format_id;
    }
    return FORMAT_UNKNOWN;
}

uint8_t format_of_name(const char *name, bool had_suffix)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_rules);
    const char *dot = strrchr(name, '.');
    char extension[MAX_EXTENSION_SIZE];
    uint8_t format_id = apply_rules("", name);
    if (format_id == FORMAT_UNKNOWN && dot && strlen(dot) < sizeof extension) {
        ascii_copy_lower(extension, bytes_of(dot, strlen(dot) + 1));
        format_id = apply_rules(extension, name);
    }
    return format_id == FORMAT_PLAIN && had_suffix ? FORMAT_UNWRAPPED : format_id;
}

uint8_t format_of_empty_file(const char *name)
{
    const struct reader *reader = reader_of_name(name);
    return reader && reader->takes_empty_files ? format_of_reader(reader) : FORMAT_PLAIN;
}

const struct reader *reader_of_name(const char *name)
{
    return reader_of_format(format_of_name(name, false));
}

size_t name_length_unwrapped(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const char *suffix = readers[i]->dropped_suffix;
        if (!suffix || !text_ends_with_nocase(name, suffix))
            continue;
        size_t rest = length - strlen(suffix);
        if (rest > 2 || strncmp(name, "..", rest) != 0) /* what is left must be a name */
            return rest;
    }
    return length;
}

bool name_has_wrapper_suffix(const char *name)
{
    return name[name_length_unwrapped(name)] != '\0';
}

static bool passes(const struct reader *reader, struct bytes head, uint64_t size, unsigned roles)
{
    unsigned role = ROLE_DOCUMENT;
    if (reader->unwrap || reader->index)
        role = reader->unwrap ? ROLE_WRAPPER : ROLE_CONTAINER;
    return (role & roles) && reader_has_signature(reader) && size >= reader->min_size &&
           (!reader->magic || bytes_start_with(head, reader->magic)) &&
           (!reader->probe || reader->probe(head, size));
}

const struct reader *reader_for_content(struct bytes head, uint64_t size, unsigned roles,
                                        const struct reader *likely)
{
    if (likely && (!reader_has_signature(likely) || passes(likely, head, size, roles)))
        return likely;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (passes(readers[i], head, size, roles))
            return readers[i];
    }
    return likely;
}

const struct reader *reader_for_stream(struct stream *stream, unsigned roles,
                                       const struct reader *likely, struct error *error)
{
    uint8_t head[PROBE_SIZE];
    size_t size = (size_t)MIN(stream->size, sizeof head);
    bool is_read = stream->is_sniffed_by_peek ? stream_peek(stream, head, size, error)
                                              : stream_read(stream, 0, head, size, error);
    return is_read ? reader_for_content(bytes_of(head, size), stream->size, roles, likely) : NULL;
}

bool identify_probe(struct stream *stream, bool (*probe)(struct bytes head, uint64_t size),
                    struct error *error)
{
    uint8_t head[PROBE_SIZE];
    size_t size = (size_t)MIN(stream->size, sizeof head);
    return stream_read(stream, 0, head, size, error) && probe(bytes_of(head, size), stream->size);
}
