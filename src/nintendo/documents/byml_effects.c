/* An emitter set: a BYML dictionary whose blob PtclBin is a particle file. */
#include "format/formats.h"
#include "nintendo/documents/byml.h"
#include "nintendo/documents/byml_references.h"
#include "nintendo/documents/byml_resolved.h"
#include "nintendo/documents/header_only.h"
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

/* diff sees the blob in the JSON. */
static struct stream *open_particles(const struct subject *subject, struct error *error)
{
    if (context_settings(subject->context).for_diff)
        return NULL;
    return document_open_part(subject, find_particles, error);
}

static void write_particle_header(struct document *document)
{
    struct bytes blob = find_particles(document);
    if (bytes_start_with(blob, VFXB_MAGIC))
        document_write_part(document, blob, vfxb_write);
    else
        json_null(document->json);
}

static bool accepts_name(const char *name)
{
    return text_ends_with_nocase(name, ".esetb.byml");
}

const struct reader byml_effects_reader = {
    .name = "BYML emitter set",
    .extensions = EXTENSIONS(".byml"),
    .accepts_name = accepts_name,
    .probe = byml_probe,
    .views = VIEWS({".json", LIST_JSON, .write = byml_write_json},
                   {".ptcl", LIST_RAW, .open = open_particles},
                   {".ptcl.json", LIST_JSON, .write = write_particle_header}, BYML_RESOLVED_VIEW),
    .is_fully_decoded = true,
    .document_references = byml_list_references,
};
