/*
 * A partition starts at a line with one of the words below, which has patchlevel=N further on. Its
 * package is named by the number of such lines before it. Other lines are of no use here.
 */
#include "glacier/settings/definition.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"
#include "glacier/settings/settings.h"
#include "text/lines.h"

#define LEVEL_KEY "patchlevel="
#define BAD_LEVEL (NO_PATCH_LEVEL - 1)

enum family {
    CHUNK,
    DLC,
    FAMILY_COUNT,
};

static const struct {
    const char *word;
    enum family family;
    game_set game;
} directives[] = {
    {"@partition", CHUNK, FROM_HITMAN_3}, {"@chunk", CHUNK, FROM_HITMAN_2},
    {"@dlc", DLC, FROM_HITMAN_2},         {"#chunk", CHUNK, FROM_HITMAN_1},
    {"#dlc", DLC, FROM_HITMAN_1},
};

struct levels {
    uint64_t *all;
    size_t count, capacity;
};

struct definition {
    game_set games;
    struct levels levels[FAMILY_COUNT];
};

static bool starts_with_word(struct bytes line, const char *word)
{
    size_t length = strlen(word);
    return line.size >= length && strncasecmp((const char *)line.data, word, length) == 0 &&
           (line.size == length || isblank(line.data[length]));
}

static uint64_t level_in(struct bytes line)
{
    size_t length = strlen(LEVEL_KEY);
    size_t at = length;
    while (at < line.size &&
           strncasecmp((const char *)line.data + at - length, LEVEL_KEY, length) != 0)
        at++;
    size_t start = at;
    uint64_t level = 0;
    for (; at < line.size && isdigit(line.data[at]); at++)
        level = MIN(level * 10 + (uint64_t)(line.data[at] - '0'), UINT32_MAX);
    bool is_whole = at >= line.size || strchr(" \t/#", line.data[at]); /* or a comment follows */
    return at > start && is_whole ? level : BAD_LEVEL;
}

static bool read_line(struct definition *definition, struct bytes line)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        struct levels *levels = &definition->levels[directives[i].family];
        if (!starts_with_word(line, directives[i].word))
            continue;
        if (!ARRAY_RESERVE(levels->all, levels->capacity, levels->count + 1))
            return false;
        levels->all[levels->count++] = level_in(line);
        definition->games |= directives[i].game;
    }
    return true;
}

static void free_definition(void *value)
{
    SCOPED_FREE struct definition *definition = value;
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        free(definition->levels[i].all);
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(MAX_VIEW_SIZE);
    settings_append_text(buffer_bytes(content), &text, error);
    buffer_string(&text);
    if (error->code != 0 || !buffer_check(&text, error))
        return NULL;
    struct definition *definition = memory_zeroed_or_error(1, sizeof *definition, error);
    for (struct bytes rest = buffer_bytes(&text); definition && rest.size > 0;) {
        if (!read_line(definition, lines_take(&rest))) {
            free_definition(definition);
            error_no_memory(error);
            return NULL;
        }
    }
    if (definition && definition->games == 0) {
        free_definition(definition);
        format_error(error, NO_OFFSET, "it lists no partition");
        error_remedy(error, "restore the file");
        return NULL;
    }
    *size = sizeof *definition;
    for (size_t i = 0; definition && i < FAMILY_COUNT; i++)
        *size += definition->levels[i].capacity * sizeof(uint64_t);
    return definition;
}

/* An encrypted file starts with no byte-order mark, so `is_text` leaves it alone. */
static const struct data_kind definitions = {
    .name = "a package definition",
    .is_text = true,
    .load = load,
    .free = free_definition,
};

uint64_t definition_patch_level(struct context *context, enum find_scope scope, const char *path,
                                const char *partition, struct error *error)
{
    static const char *const names[] = {[CHUNK] = "chunk", [DLC] = "dlc"};
    SCOPED(loan_return) struct loan hold;
    const struct definition *definition =
        context_load(context, scope, path, &definitions, &hold, error);
    for (size_t i = 0; definition && i < FAMILY_COUNT; i++) {
        const struct levels *levels = &definition->levels[i];
        if (!bytes_start_with(bytes_of_string(partition), names[i]))
            continue;
        const char *digits = partition + strlen(names[i]);
        char *end;
        unsigned long number = strtoul(digits, &end, 10);
        if (!isdigit((unsigned char)*digits) || *end != '\0' || number >= levels->count)
            continue;
        if (levels->all[number] != BAD_LEVEL)
            return levels->all[number];
        format_error(error, NO_OFFSET, "its line for %s has no " LEVEL_KEY "NUMBER", partition);
        error_remedy(error, "write it with digits only, and no spaces around the =");
    }
    return NO_PATCH_LEVEL;
}

game_set definition_games(struct context *context)
{
    static const char *const paths[] = {DEFINITION_NAME, RUNTIME_FOLDER "/" DEFINITION_NAME};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        SCOPED(loan_return) struct loan hold;
        struct error ignored = {0}; /* its own view reports it */
        const struct definition *definition =
            context_load(context, FIND_FROM_ROOT, paths[i], &definitions, &hold, &ignored);
        if (definition)
            return definition->games;
    }
    return FROM_HITMAN;
}
