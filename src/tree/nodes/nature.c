#include "tree/nodes/nature.h"

#include <errno.h>

#include "text/text.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"

static _Atomic uint8_t *memo_of(const struct place *member)
{
    struct source *source = place_source(member);
    return source ? &source->nature : &member->table->catalog.rows[member->row].nature;
}

static bool had_wrapper_suffix(const struct place *member)
{
    const struct source *source = place_source(member);
    return source && source->name[name_length_unwrapped(source->name)] != '\0';
}

uint8_t nature_so_far(const struct place *member)
{
    _Atomic uint8_t *memo = memo_of(member);
    uint8_t nature = *memo;
    if (nature != NATURE_UNKNOWN)
        return nature;
    struct place main = *member;
    main.facet = FACET_MAIN;
    char storage[NAME_SIZE];
    const char *name = place_stem(&main, storage);
    if (member_stored_size(member) == 0)
        nature = NATURE_PLAIN;
    else if (place_source(member) || !text_ends_with(name, ".txt")) /* mods pack documents so */
        nature = nature_of_name(name, had_wrapper_suffix(member));
    if (nature != NATURE_UNKNOWN)
        *memo = nature;
    return nature;
}

static const struct reader *probe(struct stream *stream, unsigned roles, struct error *error)
{
    uint8_t storage[PROBE_SIZE];
    struct bytes head;
    bool is_read = stream && read_head(stream, storage, &head, error);
    const struct reader *reader =
        is_read ? reader_for_content(head, stream->size, roles, NULL) : NULL;
    stream_release(stream);
    return reader;
}

static uint8_t sniff(const struct place *member, struct error *error)
{
    const unsigned contents = ROLE_CONTAINER | ROLE_DOCUMENT;
    const struct reader *reader =
        probe(member_open_stored(member, error), ROLE_WRAPPER | contents, error);
    if (!reader)
        return NATURE_PLAIN;
    if (reader->always_holds)
        return nature_of_reader(reader->always_holds);
    struct wrapping wrapping = {0};
    return nature_of_reader(
        reader->unwrap ? probe(member_open(member, &wrapping, error), contents, error) : reader);
}

bool nature_find(const struct place *member, uint8_t *nature, struct error *error)
{
    *nature = nature_so_far(member);
    if (*nature != NATURE_UNKNOWN)
        return true;
    struct error fault = {0};
    int outer = trouble_watch();
    *nature = sniff(member, &fault);
    /* What cannot be read is a plain file, whose reads give the reason. */
    if (fault.code == EACCES)
        trouble_dismiss(outer);
    else if (trouble_seen(outer, &fault))
        return error_copy(error, &fault);
    *memo_of(member) = *nature;
    return true;
}
