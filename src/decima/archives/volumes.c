#include "decima/archives/volumes.h"

#include <fnmatch.h>
#include <stdio.h>

#include "format/formats.h"
#include "stream/compose.h"
#include "text/text.h"

enum {
    NUMBER_DIGITS = 2,
    MAX_PARTS = 100,
};

struct stream *volumes_join_parts(const struct container *container, struct error *error)
{
    if (!text_ends_with_nocase(container->name, FIRST_PART_SUFFIX))
        return stream_retain(container->content);
    struct stream *parts[MAX_PARTS] = {container->content};
    int stem_length = (int)strlen(container->name) - NUMBER_DIGITS;
    unsigned count = 1;
    for (; count < MAX_PARTS; count++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s%02u", stem_length, container->name, count);
        parts[count] = context_open(container->context, FIND_BESIDE, name, error);
        if (!parts[count])
            break;
    }
    struct stream *whole = error->code == 0 ? stream_join(parts, count, error) : NULL;
    while (count > 1)
        stream_release(parts[--count]);
    return whole;
}

struct stream *volumes_open_numbered(const struct container *container, unsigned number,
                                     struct error *error)
{
    if (number == 0)
        return stream_retain(container->content);
    int stem_length = (int)strcspn(container->name, ".");
    char name[NAME_SIZE + NUMBER_DIGITS];
    snprintf(name, sizeof name, "%.*s%02u%s", stem_length, container->name, number,
             container->name + stem_length);
    struct stream *volume = context_open(container->context, FIND_BESIDE, name, error);
    if (!volume && error->code == 0) {
        format_error(error, NO_OFFSET, "the volume %s is missing, so its files cannot be read",
                     name);
        error_remedy(error, "put it in the same folder");
    }
    return volume;
}

static bool is_later_volume(const char *name)
{
    if (text_ends_with_nocase(name, ".dat"))
        return fnmatch("files[0-9][0-9].dat", name, FNM_CASEFOLD) == 0;
    return strstr(name, ".666") && !text_ends_with_nocase(name, FIRST_PART_SUFFIX) &&
           fnmatch("*.666[0-9][0-9]", name, 0) == 0;
}

/* Claims the later files of a split archive, so that they are not sniffed as other formats. */
const struct reader decima_volume_reader = {
    .name = "volume of a split archive",
    .accepts_name = is_later_volume,
};
