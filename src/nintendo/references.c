#include "nintendo/references.h"

#include <limits.h>

#include "nintendo/game_paths.h"

static void report(struct document *document, const struct buffer *path, struct bytes alias,
                   enum reference_kind kind)
{
    struct reference target = {buffer_bytes(path), alias, .kind = kind};
    if (!path->failed && document_ok(document))
        document->sink->target(document->sink, &target);
}

void refer_to_file(struct document *document, const char *folder, struct bytes name,
                   const char *ending, enum reference_kind kind)
{
    if (!document->sink || name.size == 0)
        return;
    char storage[PATH_MAX];
    SCOPED(buffer_free) struct buffer path = buffer_over(storage, sizeof storage, SIZE_MAX);
    document->work += name.size;
    buffer_append_string(&path, folder);
    buffer_append(&path, name.data, name.size);
    buffer_append_string(&path, ending);
    report(document, &path, bytes_of("", 0), kind);
}

void refer_to_text(struct document *document, struct bytes text, bool names_actor)
{
    if (!document->sink)
        return;
    char storage[PATH_MAX];
    SCOPED(buffer_free) struct buffer path = buffer_over(storage, sizeof storage, SIZE_MAX);
    document->work += text.size;
    if (game_path_is_name(text)) {
        game_path_of_actor(text, &path);
        report(document, &path, text, names_actor ? REFERENCE_BY_PATH : REFERENCE_BY_GUESS);
    } else if (game_path_is_path(text)) {
        bool is_shipped = game_path_of_reference(text, &path);
        report(document, &path, bytes_of("", 0),
               is_shipped ? REFERENCE_BY_PATH : REFERENCE_BY_GUESS);
    }
}
