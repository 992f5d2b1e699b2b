#include "tree/nodes/member.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/compose.h"
#include "text/text.h"
#include "tree/identify.h"
#include "tree/nodes/context.h"
#include "tree/nodes/directory.h"

uint64_t member_stored_size(const struct open_node *member)
{
    const struct source *source = node_source(member);
    if (source)
        return source->size;
    const struct directory *directory = member->directory;
    uint32_t item = directory->catalog.rows[member->row].item;
    const struct mod_member *replacement = mod_members_get(&directory->mod_members, item);
    if (replacement)
        return replacement->size;
    return directory->reader->member_size ? directory->reader->member_size(directory->state, item)
                                          : directory->catalog.ranges[item].size;
}

struct stream *member_open_stored_by_id(struct corefs *tree, corefs_node id, struct error *error)
{
    SCOPED(node_close) struct open_node member;
    return node_open_unidentified(tree, id, &member, error) ? member_open_stored(&member, error)
                                                            : NULL;
}

static struct stream *open_source(struct corefs *tree, const struct source *source,
                                  struct error *error)
{
    if (source->layer == 0)
        return source_open_file(tree, source, error);
    return source->target ? stream_copy_of(bytes_of_string(source->target), error)
                          : member_open_stored_by_id(tree, source->mod_node, error);
}

struct stream *member_open_stored(const struct open_node *member, struct error *error)
{
    const struct source *source = node_source(member);
    if (source)
        return open_source(member->tree, source, error);
    struct context context = context_of_entry(member, STAGE_INDEX);
    struct subject subject = directory_subject(member, &context);
    const struct mod_member *replacement =
        mod_members_get(&member->directory->mod_members, subject.item);
    if (replacement)
        return member_open_stored_by_id(member->tree, replacement->node, error);
    if (subject.reader->open_member)
        return subject.reader->open_member(&subject, error);
    struct range range = member->directory->catalog.ranges[subject.item];
    return stream_slice(subject.content, range.offset, range.size, error);
}

struct stream *member_open(const struct open_node *member, struct wrapping *wrapping,
                           struct error *error)
{
    struct stream *stream = member_open_stored(member, error);
    if (!stream || member_known_format(member) == FORMAT_PLAIN)
        return stream;
    /* One layer only: checking for a second would make every stat decompress. */
    const struct reader *wrapper = reader_for_stream(stream, ROLE_WRAPPER, NULL, error);
    if (!wrapper && error->code == 0)
        return stream;
    struct context context = context_of_member(member, STAGE_WRAPPER);
    struct stream *content = wrapper ? wrapper->unwrap(&context, stream, wrapping, error) : NULL;
    stream_release(stream);
    return content;
}

static _Atomic uint8_t *memo_of(const struct open_node *member)
{
    struct source *source = node_source(member);
    return source ? &source->format_id : &member->directory->catalog.rows[member->row].format_id;
}

static bool had_wrapper_suffix(const struct open_node *member)
{
    const struct source *source = node_source(member);
    return source ? name_has_wrapper_suffix(source->name)
                  : member->row >= member->directory->catalog.first_unwrapped;
}

uint8_t member_known_format(const struct open_node *member)
{
    _Atomic uint8_t *memo = memo_of(member);
    uint8_t format_id = *memo;
    if (format_id != FORMAT_UNKNOWN)
        return format_id;
    struct open_node main = *member;
    main.slot = SLOT_MAIN;
    char storage[NAME_SIZE];
    const char *name = node_stem(&main, storage);
    const struct source *source = node_source(member);
    if (member_stored_size(member) == 0)
        format_id = format_of_empty_file(name);
    else if (source || !text_ends_with_nocase(name, ".txt")) /* mods store documents as .txt */
        format_id = format_of_name(name, had_wrapper_suffix(member));
    if (format_id != FORMAT_UNKNOWN)
        *memo = format_id;
    return format_id;
}

static const struct reader *probe(struct stream *stream, unsigned roles, struct error *error)
{
    const struct reader *reader = stream ? reader_for_stream(stream, roles, NULL, error) : NULL;
    stream_release(stream);
    return reader;
}

/* Damage shows only when a block is decoded. */
static bool decodes(struct stream *content, struct error *error)
{
    for (uint64_t offset = 0; offset < MIN(content->size, MAX_BLOCK_SIZE);) {
        SCOPED(loan_return) struct loan loan = {0};
        if (!stream_lend(content, offset, (size_t)MIN(content->size - offset, MAX_BLOCK_SIZE),
                         &loan, error))
            return false;
        offset += loan.bytes.size;
    }
    return true;
}

/* Only its first bytes suggest a wrapper, so if that does not come off cleanly, it has none. */
static uint8_t sniff_wrapped(const struct open_node *member, struct error *error)
{
    struct wrapping wrapping = {0};
    SCOPED_STREAM struct stream *content = member_open(member, &wrapping, error);
    if (content && wrapping.fault.code == 0 && decodes(content, error))
        return format_of_reader(
            reader_for_stream(content, ROLE_CONTAINER | ROLE_DOCUMENT, NULL, error));
    struct error why = is_format_error(error) ? *error : wrapping.fault;
    why.remedy[0] = '\0';
    error_remedy(&why, "it only starts like a compressed file, so it is shown as stored");
    if (why.code != 0)
        node_notice(member, &why);
    return FORMAT_PLAIN;
}

static uint8_t sniff(const struct open_node *member, struct error *error)
{
    const unsigned contents = ROLE_CONTAINER | ROLE_DOCUMENT;
    const struct reader *reader =
        probe(member_open_stored(member, error), ROLE_WRAPPER | contents, error);
    if (!reader)
        return FORMAT_PLAIN;
    if (reader->always_holds)
        return format_of_reader(reader->always_holds);
    if (reader->unwrap && !had_wrapper_suffix(member))
        return sniff_wrapped(member, error);
    struct wrapping wrapping = {0};
    return format_of_reader(
        reader->unwrap ? probe(member_open(member, &wrapping, error), contents, error) : reader);
}

bool member_find_format(const struct open_node *member, uint8_t *format_id, struct error *error)
{
    *format_id = member_known_format(member);
    if (*format_id != FORMAT_UNKNOWN)
        return true;
    struct error fault = {0};
    int outer = transient_watch();
    *format_id = sniff(member, &fault);
    /* An unreadable file counts as plain. Reading it reports the error. */
    if (fault.code == EACCES)
        transient_dismiss(outer);
    else if (transient_seen(outer, &fault))
        return error_copy(error, &fault);
    *memo_of(member) = *format_id;
    return true;
}
