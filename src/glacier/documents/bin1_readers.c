/* Resources that have a JSON view. Most have no signature, so their names give their types. */
#include <ctype.h>

#include "base/memory.h"
#include "glacier/bin1/bin1.h"
#include "glacier/bin1/layouts.h"
#include "glacier/documents/resource_json.h"
#include "glacier/glacier.h"
#include "stream/compose.h"
#include "text/text.h"

struct document_type {
    const char *code;
    bool (*write)(const struct document *document);
    bool uses_references;
    const struct bin1_type *const *roots;
};

static const struct document_type types[] = {
    {"JSON", game_data_write_json},
    {"REPO", game_data_write_json},
    {"BLOB", game_data_write_json},
    {"ORES", game_data_write_online},
    {"LOCR", locr_write_json},
    {"RTLV", video_write},
    {"CLNG", dialogue_write_languages},
    {"DLGE", dialogue_event_write, .uses_references = true},
    {"DITL", dialogue_write_tags, .uses_references = true},
    {"LINE", line_write, .uses_references = true},
    {"ASET", game_data_write_references, .uses_references = true},
    {"ASEB", game_data_write_references, .uses_references = true},
    {"TEMP", bin1_write, .roots = bin1_factory_roots},
    {"TBLU", bin1_write, .roots = bin1_blueprint_roots},
    {"CPPT", bin1_write, .roots = bin1_class_factory_roots},
    {"CBLU", bin1_write, .roots = bin1_class_blueprint_roots},
    {"GFXF", bin1_write, .roots = bin1_movie_roots},
    {"GIDX", bin1_write, .roots = bin1_resource_index_roots},
    {"UICB", bin1_write, .roots = bin1_control_roots},
    {"DSWB", bin1_write, .roots = bin1_switch_group_roots},
    {"WSWB", bin1_write, .roots = bin1_switch_group_roots},
    {"WSGB", bin1_write, .roots = bin1_switch_group_roots},
    {"ENUM", bin1_write, .roots = bin1_enumeration_roots},
    {"VIDB", bin1_write, .roots = bin1_video_database_roots},
    {"ECPB", bin1_write, .roots = bin1_extra_property_roots},
    {"AIRG", bin1_write},
    {"ASVA", bin1_write},
    {"ATMD", bin1_write},
    {"CRMD", bin1_write},
};

static const struct document_type *type_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || strlen(dot + 1) != TYPE_LENGTH)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (toupper((unsigned char)dot[1]) == types[i].code[0] &&
            text_ends_with_nocase(dot, types[i].code))
            return &types[i];
    }
    return NULL;
}

static bool write_document(const struct subject *subject, struct json *json, struct error *error)
{
    const struct document_type *type = type_of(subject->name);
    if (!type)
        return format_error(error, NO_OFFSET, "its name does not end in the resource's type");
    struct loan loan = {0};
    if (!stream_borrow_all(subject->content, &loan, error))
        return false;
    struct document document = {
        .context = subject->context,
        .name = subject->name,
        .bytes = loan.bytes,
        .roots = type->roots,
        .json = json,
        .error = error,
    };
    bool is_written =
        (!type->uses_references || references_read(subject, &document.references, error)) &&
        type->write(&document);
    references_free(&document.references);
    loan_return(&loan);
    return is_written;
}

/* A GFXF's root starts with the span of its Scaleform movie. */
static struct stream *open_movie(const struct subject *subject, struct error *error)
{
    struct loan loan = {0};
    struct bin1 file = {0};
    struct bytes movie;
    struct stream *stream = NULL;
    if (stream_borrow_all(subject->content, &loan, error) && bin1_open(&file, loan.bytes, error) &&
        bin1_span(&file, 0, &movie) && movie.size > 0)
        stream = stream_slice(subject->content, (uint64_t)(movie.data - loan.bytes.data),
                              movie.size, error);
    bin1_close(&file);
    loan_return(&loan);
    return stream;
}

static bool claims_document(const char *name)
{
    const struct document_type *type = type_of(name);
    return type && resource_name_has_type(name, type->code);
}

static bool claims_string_table(const char *name)
{
    return resource_name_has_type(name, "LOCR");
}

static bool claims_movie(const char *name)
{
    return resource_name_has_type(name, "GFXF");
}

const struct reader glacier_string_table_reader = {
    .name = "Glacier LOCR",
    .games = FROM_HITMAN,
    .extensions = (const char *const[]){".locr", NULL},
    .claims_name = claims_string_table,
    .views = (const struct view[]){{".json", LIST_JSON, .json = write_document},
                                   {".txt", LIST_TEXT, .text = locr_write_lines},
                                   {0}},
};

const struct reader glacier_movie_reader = {
    .name = "Glacier GFXF",
    .claims_name = claims_movie,
    .views = (const struct view[]){{".json", LIST_JSON, .json = write_document},
                                   {".gfx", LIST_MEDIA, .open = open_movie},
                                   {0}},
};

const struct reader glacier_document_reader = {
    .name = "Glacier resource",
    .games = FROM_HITMAN,
    /* These mean nothing else, so they need no id before them. */
    .extensions = (const char *const[]){".clng", ".ditl", ".dlge", ".rtlv", ".tblu", NULL},
    .claims_name = claims_document,
    .views = (const struct view[]){{".json", LIST_JSON, .json = write_document}, {0}},
};
