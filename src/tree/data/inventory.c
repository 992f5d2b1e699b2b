#include "tree/data/inventory.h"

#include "base/memory.h"

enum {
    MAX_COMPRESSION_RATIO = 6, /* a file under 1/6 of the published size is incomplete */
};

/* Whether `kind` loads the file. If not, keeps the error in `surveyed`. */
static bool try_kind(struct surveyed_file *surveyed, const struct data_kind *kind)
{
    size_t size;
    struct error fault = {0};
    void *value = data_load(&surveyed->file->location, kind, &size, &fault);
    if (!value)
        return error_copy(&surveyed->fault, &fault);
    if (kind->games)
        surveyed->games = kind->games(value);
    kind->free(value);
    return true;
}

static void explain_unusable(struct surveyed_file *surveyed, const struct data_purpose *purpose)
{
    const struct data_file *file = surveyed->file;
    if (file->fault)
        error_copy(&surveyed->fault, file->fault);
    if (purpose) {
        format_error(&surveyed->fault, NO_OFFSET, "it is not %s, as its name says",
                     purpose->kind->name);
        error_remedy(&surveyed->fault, "delete it, and fetch it again");
    }
    format_error(&surveyed->fault, NO_OFFSET,
                 "it is no type database, name list or dictionary in a form that corefs reads");
    error_remedy(&surveyed->fault,
                 "use the file as its project publishes it, or take it out of the data folder");
}

static void classify(struct surveyed_file *surveyed, enum survey_depth depth)
{
    const struct data_file *file = surveyed->file;
    const struct data_purpose *purpose = file->published ? file->published->purpose : NULL;
    surveyed->games = FROM_ANY_GAME;

    /* The lists of names have no signature, so nearly any text passes for one. */
    kind_set named = purpose ? data_kind_bit(purpose->kind) : 0;
    kind_set kinds = purpose ? file->kinds & named : file->kinds;
    bool loads = depth == SURVEY_FULL || (depth == SURVEY_THOROUGH && !purpose);
    for (size_t i = 0; data_kind_at(i) && surveyed->fault.code == 0; i++) {
        if (kinds >> i & 1 && (!loads || try_kind(surveyed, data_kind_at(i)))) {
            surveyed->kind = surveyed->kind ? surveyed->kind : data_kind_at(i);
            surveyed->kinds |= 1U << i;
        }
    }
    if (!surveyed->kind)
        explain_unusable(surveyed, purpose);
}

bool data_inventory_make(struct data_inventory *inventory, char *const *paths, size_t count,
                         enum survey_depth depth)
{
    *inventory = (struct data_inventory){.found.is_quick = depth == SURVEY_QUICK};
    int outer = transient_watch();
    data_files_add_all(&inventory->found, paths, count);
    inventory->files = memory_zeroed(inventory->found.count, sizeof *inventory->files);
    for (size_t i = 0; inventory->files && i < inventory->found.count; i++) {
        inventory->files[i].file = &inventory->found.all[i];
        classify(&inventory->files[i], depth);
    }
    return !transient_seen(outer, &(struct error){0});
}

void data_inventory_free(struct data_inventory *inventory)
{
    data_files_free(&inventory->found);
    free(inventory->files);
}

static bool provides(const struct surveyed_file *surveyed, const struct published_file *wanted)
{
    const struct data_file *file = surveyed->file;
    const struct data_kind *kind = wanted->purpose->kind;
    if (!(surveyed->kinds & data_kind_bit(kind)) || !(surveyed->games & wanted->games))
        return false;
    if (file->published && file->published != wanted)
        return false;
    return kind->games || file->size >= wanted->size / MAX_COMPRESSION_RATIO;
}

bool data_inventory_provides(const struct data_inventory *inventory,
                             const struct published_file *wanted)
{
    for (size_t i = 0; i < inventory->found.count; i++) {
        if (provides(&inventory->files[i], wanted))
            return true;
    }
    return false;
}
