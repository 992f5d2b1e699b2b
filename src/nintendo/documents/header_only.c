#include "nintendo/documents/header_only.h"

#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/switch_header.h"

static void write_header(struct document *document, const char *format)
{
    header_write(document, &(struct header){format, SWITCH_MARK_OFFSET,
                                            .put_version = switch_document_put_version,
                                            .put_more = switch_document_put_name});
}

static void write_shaders(struct document *document)
{
    write_header(document, "BNSH");
}

void vfxb_write(struct document *document)
{
    write_header(document, "VFXB");
}

const struct reader bnsh_reader = {
    .name = "BNSH",
    .extensions = EXTENSIONS(".bnsh"),
    .magic = "BNSH",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_shaders}),
};

const struct reader vfxb_reader = {
    .name = "VFXB",
    .extensions = EXTENSIONS(".ptcl"),
    .magic = VFXB_MAGIC,
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = vfxb_write}),
};
