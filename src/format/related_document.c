#include "format/related_document.h"

void related_document_begin(struct related_document *related, const struct subject *user)
{
    static const struct reader any_format = {0};
    *related = (struct related_document){
        .document = {&related->subject, .error = &related->error, .out = &related->no_output},
        .subject = {.context = user->context, .name = user->name, .reader = &any_format},
        .no_output = buffer_empty(0),
    };
}

bool related_document_open(struct related_document *related, const struct subject *user,
                           const char *path)
{
    related_document_begin(related, user);
    related->subject.name = path;
    related->subject.content = context_open(user->context, FIND_FROM_ROOT, path, &related->error);
    return related->subject.content && document_load(&related->document, &related->loan);
}

void related_document_close(struct related_document *related)
{
    loan_return(&related->loan);
    stream_release(related->subject.content);
}
