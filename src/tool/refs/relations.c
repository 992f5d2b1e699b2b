#include "tool/refs/relations.h"

#include <stdlib.h>

#include "text/json.h"
#include "text/text.h"
#include "tool/output.h"

static const char *const names[RELATION_COUNT] = {"at", "uses", "in_base", "missing", "used_by"};

void relations_add(struct relations *relations, enum relation relation, struct bytes path)
{
    need_memory(string_set_add(&relations->sets[relation], path) != STRING_SET_NONE);
}

void relations_add_missing(struct relations *relations, const struct corefs_reference *target)
{
    SCOPED(buffer_free) struct buffer name = buffer_empty(SIZE_MAX);
    if (target->file[0] != '\0')
        buffer_printf(&name, "%s: ", target->file);
    buffer_append_string(&name, target->alias[0] != '\0' ? target->alias : target->id);
    need_memory(!name.failed);
    relations_add(relations, RELATION_MISSING, buffer_bytes(&name));
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((const char *)((const struct bytes *)a)->data,
                  (const char *)((const struct bytes *)b)->data);
}

static void write_json(const struct relations *relations, struct buffer *out)
{
    struct json json = json_writer(out);
    json_begin_object(&json);
    for (size_t relation = 0; relation < RELATION_COUNT; relation++) {
        if (relation == RELATION_IN_BASE && relations->sets[relation].count == 0)
            continue;
        json_put_array(&json, names[relation]);
        for (size_t i = 0; i < relations->sets[relation].count; i++)
            json_text(&json, relations->sets[relation].strings[i]);
        json_end_array(&json);
    }
    json_end_object(&json);
    json_finish(&json);
}

static void write_lines(const struct relations *relations, struct buffer *out)
{
    for (size_t relation = 0; relation < RELATION_COUNT; relation++) {
        for (size_t i = 0; i < relations->sets[relation].count; i++) {
            buffer_printf(out, "%s\t", names[relation]);
            text_append_escaped(out, relations->sets[relation].strings[i]);
            buffer_append_byte(out, '\n');
        }
    }
}

void relations_print(struct relations *relations, bool as_json)
{
    for (struct string_set *set = relations->sets; set < relations->sets + RELATION_COUNT; set++) {
        if (set->count > 0)
            qsort(set->strings, set->count, sizeof *set->strings, compare_paths);
    }
    SCOPED(buffer_free) struct buffer out = buffer_empty(SIZE_MAX);
    if (as_json)
        write_json(relations, &out);
    else
        write_lines(relations, &out);
    print_buffer(&out);
}

void relations_free(struct relations *relations)
{
    for (size_t relation = 0; relation < RELATION_COUNT; relation++)
        string_set_free(&relations->sets[relation]);
}
