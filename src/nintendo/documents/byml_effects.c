/* An emitter set: a BYML dictionary whose blob PtclBin is a particle file. */
#include "nintendo/documents/byml.h"
#include "nintendo/documents/headers.h"
#include "nintendo/nintendo.h"
#include "stream/compose.h"
#include "text/text.h"

/* Empty if there is none. */
static struct bytes find_particles(struct document *document)
{
    struct byml byml;
    if (!byml_open(&byml, document))
        return bytes_of("", 0);
    struct byml_value value = byml_find(&byml, "PtclBin");
    return value.type == BYML_NULL ? bytes_of("", 0) : byml_blob(&byml, value);
}

static struct stream *open_particles(const struct subject *subject, struct error *error)
{
    struct loan loan = {0};
    if (!stream_borrow_all(subject->content, &loan, error))
        return NULL;
    struct buffer no_output = buffer_empty(0);
    struct document document = {.subject = subject,
                                .file = loan.bytes,
                                .error = error,
                                .out = &no_output,
                                .allowance = loan.bytes.size};
    struct bytes blob = find_particles(&document);
    struct stream *particles = NULL;
    if (blob.size > 0)
        particles = stream_slice(subject->content, (uint64_t)(blob.data - loan.bytes.data),
                                 blob.size, error);
    loan_return(&loan);
    return particles;
}

static void write_particle_header(struct document *document)
{
    struct bytes blob = find_particles(document);
    if (header_is_known(blob))
        document_write_part(document, blob, header_write);
    else
        json_null(document->json);
}

static bool write_json(const struct subject *subject, struct json *json, struct error *error)
{
    return document_write_json(subject, json, error, write_particle_header);
}

static bool claims_name(const char *name)
{
    return text_ends_with_nocase(name, ".esetb.byml");
}

static const struct view views[] = {
    {.suffix = ".json", .listing = LIST_JSON, .json = byml_write_json},
    {.suffix = ".ptcl", .listing = LIST_RAW, .open = open_particles},
    {.suffix = ".ptcl.json", .listing = LIST_JSON, .json = write_json},
    {0},
};

const struct reader byml_effects_reader = {
    .name = "BYML emitter set",
    .claims_name = claims_name,
    .probe = byml_probe,
    .views = views,
};
