#include "tool/refs/references.h"

#include <strings.h>

#include "tool/diff/json_text.h"
#include "tool/tree_files.h"

static struct bytes text_of(struct bytes object, const char *key)
{
    return json_string_body(json_member(object, key));
}

bool referent_read(struct bytes view, struct bytes container, struct referent *referent)
{
    *referent = (struct referent){.container = container};
    if (json_is_object_view(view)) {
        referent->id = text_of(view, "id");
        referent->type = text_of(view, "type");
    } else {
        referent->id = text_of(view, "hash_value");
        referent->alias = text_of(view, "hash_path");
    }
    return referent->id.size > 0;
}

/* Text cannot be mistaken for the start of a reference, because its quotes are escaped. */
bool reference_next(struct bytes *rest, struct reference *reference)
{
    for (const uint8_t *brace; rest->size > 0 && (brace = memchr(rest->data, '{', rest->size));) {
        struct bytes object = bytes_of(brace, rest->size - (size_t)(brace - rest->data));
        *rest = bytes_of(object.data + 1, object.size - 1);
        if (bytes_start_with(object, "{\"$ref\": \""))
            reference->id = text_of(object, "$ref");
        else if (bytes_start_with(object, "{\"hash\": \""))
            reference->id = text_of(object, "hash");
        else
            continue;
        reference->type = text_of(object, "type");
        reference->file = text_of(object, "file");
        return true;
    }
    return false;
}

static bool is_same_text(struct bytes first, struct bytes second)
{
    return first.size == second.size && first.size > 0 &&
           strncasecmp((const char *)first.data, (const char *)second.data, first.size) == 0;
}

/* SOURCE may be the game's root, or lie above or below it. */
static bool is_at(struct bytes container, struct bytes file)
{
    return path_ends_with(container, file) || path_ends_with(file, container);
}

bool reference_leads_to(const struct reference *reference, const struct referent *referent)
{
    if (!is_same_text(reference->id, referent->id) && !is_same_text(reference->id, referent->alias))
        return false;
    if (referent->container.size == 0)
        return true;
    if (reference->file.size > 0)
        return is_at(referent->container, reference->file);
    return reference->type.size == 0 || (bytes_equal(reference->type, referent->type) &&
                                         bytes_equal(reference->container, referent->container));
}
