/* The ids that a resource refers to, packaged or loose. Its payload names them by index. */
#ifndef GLACIER_META_REFERENCES_H
#define GLACIER_META_REFERENCES_H

#include "format/reader.h"
#include "glacier/names/resource_id.h"

/* Starts zeroed. */
struct references {
    uint64_t *ids;
    uint8_t *flags;
    size_t count;
    bool is_known;       /* a .meta or a package gave them */
    struct error *fault; /* if read leniently: why the .meta was no use; or NULL */
};

/* From the bytes of a .meta. Free them also on failure. */
bool references_parse(struct bytes meta, struct references *references, struct error *error);
/* From PATH.meta, or else PATH.meta.json. With neither, they are not known. */
bool references_read(struct context *context, enum find_scope scope, const char *path,
                     struct references *references, struct error *error);
void references_free(struct references *references);

/* Reads those beside the subject. */
extern const struct parser references_parser;

/* Reports the resource itself to the sink. False if the sink does not want its references. */
bool references_visit_self(struct context *context, struct reference_sink *sink, uint64_t id);
void references_visit_target(struct context *context, struct reference_sink *sink, uint64_t id);

/* A PREL has its targets in its content, and not in its .meta. */
bool references_visit_preloaded(struct context *context, struct reference_sink *sink,
                                struct stream *list, struct error *error);

/* Takes a resource's path in the game, or the name of its file or of a view, for its id. */
extern const struct reference_rules resource_reference_rules;

#endif
