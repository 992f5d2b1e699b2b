#include "tree/nodes/member.h"

#include "tree/identify.h"
#include "tree/nodes/context.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/nature.h"

uint64_t member_stored_size(const struct open_node *member)
{
    const struct source *source = node_source(member);
    if (source)
        return source->size;
    const struct directory *directory = member->directory;
    return directory->reader->member_size(directory->state,
                                          directory->catalog.rows[member->row].item);
}

struct stream *member_open_stored(const struct open_node *member, struct error *error)
{
    const struct source *source = node_source(member);
    if (source)
        return source_open_file(member->tree, source, error);
    struct context context = context_of_entry(member, STAGE_INDEX);
    struct subject subject = directory_subject(member, &context);
    return member->directory->reader->open_member(&subject, error);
}

/* The reader of the stream's outermost wrapper, or NULL. */
static const struct reader *find_wrapper(struct stream *stream, struct error *error)
{
    uint8_t storage[PROBE_SIZE];
    struct bytes head;
    return identify_read_head(stream, storage, &head, error)
               ? reader_for_content(head, stream->size, ROLE_WRAPPER, NULL)
               : NULL;
}

struct stream *member_open(const struct open_node *member, struct wrapping *wrapping,
                           struct error *error)
{
    struct stream *stream = member_open_stored(member, error);
    if (!stream || member_known_format(member) == FORMAT_PLAIN)
        return stream;
    /* One layer only: a look for a second would decompress what a mere stat has no need of. */
    const struct reader *wrapper = find_wrapper(stream, error);
    if (!wrapper && error->code == 0)
        return stream;
    struct context context = context_of_member(member, STAGE_WRAPPER);
    struct stream *content = wrapper ? wrapper->unwrap(&context, stream, wrapping, error) : NULL;
    stream_release(stream);
    return content;
}
