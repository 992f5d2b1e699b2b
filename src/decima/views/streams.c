#include "decima/views/streams.h"

#include <stdio.h>

#include "base/memory.h"
#include "decima/archives/archives.h"
#include "decima/core/described.h"
#include "decima/fields/tails.h"
#include "decima/views/views.h"
#include "format/reader.h"
#include "stream/compose.h"

bool streams_may_hold(const struct core *core, const struct object *object)
{
    if (core->generation == GENERATION_DESCRIBED)
        return described_of(core, object)->stream_size > 0;
    const struct tail *tail = tail_of_group(core, group_of(core, object));
    return tail && tail->has_source;
}

static struct stream *open_companion(const struct subject *subject, struct error *error)
{
    const char *dot = strrchr(subject->name, '.');
    char name[NAME_SIZE + sizeof ".corestream"];
    snprintf(name, sizeof name, "%.*s.corestream", (int)(dot ? dot - subject->name : NAME_SIZE),
             subject->name);
    return context_open(subject->context, FIND_BESIDE_OR_IN_BASE, name, error);
}

/* Without a path list, Death Stranding's streams are unnamed, so fall back to the path's hash. */
static struct stream *open_by_path(struct context *context, const char *path, struct error *error)
{
    struct stream *file = context_open(context, FIND_FROM_ROOT, path, error);
    return file || error->code != 0 ? file : pack_open_unnamed(context, path, error);
}

struct stream *streams_open_source(const struct subject *subject, const struct data_source *source,
                                   struct error *error)
{
    SCOPED_STREAM struct stream *file = source->path[0] == '\0'
                                            ? open_companion(subject, error)
                                            : open_by_path(subject->context, source->path, error);
    if (!file)
        return NULL;
    struct range range = source->range;
    if (range.size == 0 && range.offset <= file->size)
        range.size =
            MIN(file->size - range.offset, source->data_size > 0 ? source->data_size : UINT64_MAX);
    struct stream *part = stream_slice(file, range.offset, range.size, error);
    if (!part && is_format_error(error))
        error_prefix(error, "its stream file is too short: ");
    return part;
}

struct range streams_find_tail_source(struct decoder *decoder, const struct object *object,
                                      struct data_source *source)
{
    const struct core *core = decoder->core;
    source->is_present = false;
    if (!decoder_seek_tail(decoder, object))
        return (struct range){0};
    struct range tail = {cursor_offset(decoder->in), cursor_remaining(decoder->in)};
    if (tail_decode(tail_of_group(core, group_of(core, object)), decoder) &&
        decoder_expect_end(decoder) && decoder->source.is_present)
        *source = decoder->source;
    return tail;
}

struct stream *streams_open_object(const struct subject *subject, struct error *error)
{
    const struct core *core = core_of(subject);
    struct data_source source;
    if (core->generation == GENERATION_DESCRIBED) {
        const struct described_object *described = described_of(core, object_of(subject));
        source = (struct data_source){.is_present = described->stream_size > 0,
                                      .range = {described->stream_offset, described->stream_size}};
    } else {
        SCOPED(decoder_close) struct decoder decoder;
        decoder_open(&decoder, core);
        streams_find_tail_source(&decoder, object_of(subject), &source);
    }
    return source.is_present ? streams_open_source(subject, &source, error) : NULL;
}
