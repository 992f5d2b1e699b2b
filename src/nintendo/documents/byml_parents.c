#include "nintendo/documents/byml_parents.h"

#include <limits.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "nintendo/game_paths.h"

/* For all the parents of one view: their bytes, and what those expand to. */
#define MAX_BYTES_LOADED (64 * MIB)
#define MAX_BYTES_CHECKED MAX_VIEW_SIZE

enum {
    MAX_REQUESTS = 1024,
};

static bool has_parent_key(const struct byml *byml)
{
    for (size_t i = 0; i < byml->keys.count && document_ok(byml->document); i++) {
        struct bytes key = byml_table_string(byml, &byml->keys, i);
        if (bytes_equal(key, bytes_of_string(BYML_PARENT_KEY)))
            return true;
        byml->document->work += key.size;
    }
    return false;
}

static bool open_file(struct byml_file *file, struct document *document)
{
    if (!byml_writer_open(&file->writer, document))
        return false;
    file->has_parent_key = has_parent_key(&file->writer.byml);
    return document_ok(document);
}

bool byml_parents_open(struct byml_parents *parents, struct document *document)
{
    struct context *context = document->subject->context;
    *parents = (struct byml_parents){
        .document = document,
        .search.context = context,
        .own.node = related_self(context),
    };
    struct byml_file *own = &parents->own;
    if (open_file(own, document) && own->has_parent_key)
        own->location = game_search_locate(&parents->search, own->node, document->error);
    return document_ok(document);
}

void byml_parents_close(struct byml_parents *parents)
{
    while (parents->files) {
        SCOPED_FREE struct byml_file *file = parents->files;
        parents->files = file->next;
        loan_return(&file->loan);
        stream_release(file->content);
    }
    free(parents->answers);
    string_set_free(&parents->requests);
    game_search_free(&parents->search);
}

/* Writes it to a scratch buffer, so that damage is met before any of it is in the view. */
static void check(struct byml_parents *parents, struct byml_file *file)
{
    SCOPED(buffer_free) struct buffer scratch = buffer_empty(MAX_VIEW_SIZE);
    struct json json = json_writer(&scratch);
    struct subject subject = *parents->document->subject;
    subject.content = file->content;
    struct document *document = &file->document;
    *document = (struct document){&subject, .error = &file->fault, .json = &json, .out = &scratch};
    if (document_load(document, &file->loan) && open_file(file, document))
        byml_write_value(&file->writer, file->writer.byml.root);
    size_t size = scratch.size + document->work;
    parents->bytes_checked += size;
    bool is_sound = buffer_check(&scratch, &file->fault) && file->fault.code == 0;

    document->subject = parents->document->subject;
    document->error = parents->document->error;
    document->out = parents->document->out;
    document->json = file->writer.json = parents->document->json;
    document->allowance = SIZE_MAX; /* the view's own is polled between its values */
    if (is_sound)
        parents->document->allowance += 2 * size;
}

static void load(struct byml_parents *parents, struct byml_file *file)
{
    struct error *fault = &file->fault;
    file->location = game_search_locate(&parents->search, file->node, fault);
    if (parents->bytes_checked > MAX_BYTES_CHECKED) {
        format_error(fault, NO_OFFSET, "left out: the parents expand past the limit of %zu MiB",
                     MAX_BYTES_CHECKED / MIB);
        return;
    }
    file->content = related_open(parents->search.context, file->node, fault);
    if (file->content && file->content->size > MAX_BYTES_LOADED - parents->bytes_loaded) {
        format_error(fault, NO_OFFSET, "left out: the parents pass the limit of %zu MiB",
                     MAX_BYTES_LOADED / MIB);
        return;
    }
    if (file->content) {
        parents->bytes_loaded += file->content->size;
        check(parents, file);
    }
    if (is_format_error(fault))
        error_prefix(fault, "damaged: ");
    else if (!byml_is_dictionary(file->writer.byml.root.type))
        format_error(fault, NO_OFFSET, "left out: it is not a dictionary");
}

static struct byml_file *find_loaded(struct byml_parents *parents, related_node node)
{
    struct byml_file *file = node == parents->own.node ? &parents->own : parents->files;
    while (file && file->node != node)
        file = file->next;
    return file;
}

static struct byml_file *find(struct byml_parents *parents, related_node pack,
                              struct bytes reference)
{
    struct error fault = {0};
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    game_path_of_reference(reference, &path);
    related_node node = game_search_find(&parents->search, pack, buffer_string(&path), &fault);
    struct byml_file *file = node ? find_loaded(parents, node) : NULL;
    if (file || !(file = memory_zeroed_or_error(1, sizeof *file, parents->document->error)))
        return file;
    *file = (struct byml_file){.node = node, .fault = fault, .next = parents->files};
    parents->files = file;
    if (node)
        load(parents, file);
    if (file->fault.code != 0 && !is_format_error(&file->fault))
        error_copy(parents->document->error, &file->fault);
    return file;
}

static struct byml_file *refuse(struct byml_parents *parents)
{
    format_error(&parents->refused.fault, NO_OFFSET, "left out: the parents pass the limit of %d",
                 MAX_REQUESTS);
    return &parents->refused;
}

struct byml_file *byml_parents_get(struct byml_parents *parents, const struct byml_file *child,
                                   struct bytes reference)
{
    related_node pack = child->location.pack;
    char storage[sizeof pack + PATH_MAX];
    struct bytes request = bytes_of(storage, sizeof pack + MIN(reference.size, PATH_MAX));
    memcpy(mempcpy(storage, &pack, sizeof pack), reference.data, request.size - sizeof pack);
    uint32_t number = string_set_find(&parents->requests, request);
    if (number != STRING_SET_NONE)
        return parents->answers[number];
    if (parents->requests.count == MAX_REQUESTS)
        return refuse(parents);

    if (!ARRAY_RESERVE(parents->answers, parents->capacity, parents->requests.count + 1) ||
        (number = string_set_add(&parents->requests, request)) == STRING_SET_NONE) {
        error_no_memory(parents->document->error);
        return NULL;
    }
    parents->answers[number] = find(parents, pack, reference);
    return parents->document->error->code == 0 ? parents->answers[number] : NULL;
}
