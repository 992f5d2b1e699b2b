/* Resources that have a JSON view. Most have no signature, so their names give their types. */
#include <ctype.h>

#include "base/memory.h"
#include "glacier/bin1/bin1.h"
#include "glacier/bin1/layouts.h"
#include "glacier/documents/document.h"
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
    {"JSON", write_json_text},
    {"REPO", write_json_text},
    {"BLOB", write_json_text},
    {"ORES", write_online_resources},
    {"LOCR", write_string_table},
    {"RTLV", write_video},
    {"CLNG", write_language_flags},
    {"DLGE", write_dialogue_event, .uses_references = true},
    {"DITL", write_sound_tags, .uses_references = true},
    {"LINE", write_line, .uses_references = true},
    {"ASET", write_reference_list, .uses_references = true},
    {"ASEB", write_reference_list, .uses_references = true},
    {"TEMP", write_bin1, .roots = factory_roots},
    {"TBLU", write_bin1, .roots = blueprint_roots},
    {"CPPT", write_bin1, .roots = class_factory_roots},
    {"CBLU", write_bin1, .roots = class_blueprint_roots},
    {"GFXF", write_bin1, .roots = movie_roots},
    {"GIDX", write_bin1, .roots = resource_index_roots},
    {"UICB", write_bin1, .roots = control_roots},
    {"DSWB", write_bin1, .roots = switch_group_roots},
    {"WSWB", write_bin1, .roots = switch_group_roots},
    {"WSGB", write_bin1, .roots = switch_group_roots},
    {"ENUM", write_bin1, .roots = enumeration_roots},
    {"VIDB", write_bin1, .roots = video_database_roots},
    {"ECPB", write_bin1, .roots = extra_property_roots},
    {"AIRG", write_bin1},
    {"ASVA", write_bin1},
    {"ATMD", write_bin1},
    {"CRMD", write_bin1},
};

static const struct document_type *type_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || strlen(dot + 1) != TYPE_LENGTH)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (toupper((unsigned char)dot[1]) == types[i].code[0] &&
            text_ends_with(dot, types[i].code))
            return &types[i];
    }
    return NULL;
}

static bool write_document(const struct subject *subject, struct json *json, struct error *error)
{
    const struct document_type *type = type_of(subject->name);
    if (!type)
        return error_damage(error, NO_OFFSET, "its name does not end in the resource's type");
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
                                   {".txt", LIST_TEXT, .text = write_string_lines},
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
