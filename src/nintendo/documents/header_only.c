#include "nintendo/documents/header_only.h"

#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/switch_header.h"

static void write_shaders(struct document *document)
{
    header_write(document,
                 &(struct header){"BNSH", SWITCH_MARK_OFFSET, .put_more = switch_header_put_in});
}

void vfxb_write(struct document *document)
{
    header_write(document,
                 &(struct header){"VFXB", SWITCH_MARK_OFFSET, .put_more = switch_header_put_in});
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
