/* info.json. It has no size or checksum, which would show up in every diff. */
#include "decima/views/views.h"

static void write_compression(struct json *json, const struct core *core)
{
    json_key(json, "compression");
    if (!core->codec) {
        json_null(json);
        return;
    }
    json_begin_object(json);
    json_put_string(json, "codec", core->codec);
    if (core->chunk_size > 0)
        json_put_number(json, "chunk_size", core->chunk_size);
    json_end_object(json);
}

static const char *database_note(const struct core *core)
{
    if (core->generation == GENERATION_DESCRIBED)
        return "none is needed: the file describes its own attributes";
    if (core->version == VERSION_KILLZONE_2)
        return "none exists for Killzone 2";
    if (!core->choice.file_name && core->object_count > 0)
        return "none fits: put this game's type database in ~/.local/share/corefs, or name it with "
               "-o data=PATH";
    return core->choice.unknown_classes > 0
               ? "it lacks some of these classes, whose objects stay raw"
               : NULL;
}

static void write_database(struct json *json, const struct core *core)
{
    const struct database_choice *choice = &core->choice;
    json_key(json, "type_database");
    if (choice->file_name)
        json_string(json, choice->file_name);
    else
        json_null(json);
    if (choice->equally_good)
        json_put_string(json, "type_database_also_fits", choice->equally_good);
    if (database_note(core))
        json_put_string(json, "type_database_note", database_note(core));
    if (choice->fault_count == 0)
        return;
    json_put_array(json, "type_database_errors");
    for (size_t i = 0; i < choice->fault_count; i++) {
        char text[ERROR_TEXT_SIZE];
        json_begin_line_object(json);
        json_put_string(json, "file", choice->faults[i].file_name);
        json_put_string(json, "error", error_describe(choice->faults[i].fault, text));
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_tables(struct json *json, const struct core *core)
{
    json_put_string(json, "byte_order", core->order == ORDER_BIG ? "big" : "little");
    json_put_object(json, "header");
    for (const struct core_header_field *field = core->header; field->name; field++)
        json_put_number(json, field->name, field->value);
    json_end_object(json);
    json_put_number(json, "object_count", (int64_t)core->object_count);
}

bool info_write(const struct subject *subject, struct json *json, struct error *error)
{
    (void)error;
    const struct core *core = core_of(subject);
    json_begin_object(json);
    json_put_string(json, "format", core->format);
    if (core->generation != GENERATION_UNKNOWN)
        write_tables(json, core);
    write_compression(json, core);
    if (core->generation != GENERATION_UNKNOWN)
        write_database(json, core);
    if (strings_are_collected(core))
        json_put_string(json, "strings",
                        "collected from the decoded objects; the file stores no table");
    json_end_object(json);
    return true;
}
