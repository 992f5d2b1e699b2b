#include "glacier/packages/related_resource.h"

#include "glacier/packages/resource_search.h"

bool related_resource_open(struct related_resource *related, const struct document *user,
                           uint32_t index, const char *type)
{
    const struct references *references = user->parsed;
    struct related_document *file = &related->file;
    related_document_begin(file, user->subject);
    if (index >= references->count) {
        format_error(&file->error, NO_OFFSET, "it is reference %d, and %zu are known",
                     (int32_t)index, references->count);
        return error_remedy(&file->error,
                            "use the .meta that was made with the file that needs it");
    }
    related->id = references->ids[index];
    file->document.parsed = &related->references;
    file->subject.content = resource_open(user->subject->context, related->id, type,
                                          &related->references, &file->error);
    if (file->subject.content)
        return document_load(&file->document, &file->loan);
    format_error(&file->error, NO_OFFSET, "it is not found");
    return error_remedy(&file->error,
                        "open a folder that has both, or name the game with -o base=");
}

void related_resource_close(struct related_resource *related)
{
    related_document_close(&related->file);
    references_free(&related->references);
}
