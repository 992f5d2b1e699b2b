#include "tree/source/permissions.h"

enum {
    READ_BITS = S_IRUSR | S_IRGRP | S_IROTH,
    SEARCH_BITS = S_IXUSR | S_IXGRP | S_IXOTH,
};

/* The permissions that owner, group and others all have, given to all three. */
static uint32_t common_permissions(uint32_t mode)
{
    return (mode & mode >> 3 & mode >> 6 & S_IRWXO) * SEARCH_BITS;
}

static uint32_t shared_permissions(const struct source *source, const struct corefs_stat *stat)
{
    /* An owner or group set by uid= or gid= gets only what everyone has. */
    uint32_t mode = source->mode;
    if (stat->uid == source->uid && stat->gid == source->gid)
        return mode;
    if (stat->uid == source->uid)
        return (mode & S_IRWXU) | (common_permissions(mode) & ~(uint32_t)S_IRWXU);
    return common_permissions(mode);
}

void permissions_fill(const struct corefs_options *options, const struct source *source,
                      struct corefs_stat *stat)
{
    stat->uid = options->uid != NO_ID ? options->uid : source->uid;
    stat->gid = options->gid != NO_ID ? options->gid : source->gid;
    uint32_t mode = options->shared ? shared_permissions(source, stat) : source->mode | S_IRWXU;
    if (stat->type == COREFS_LINK)
        stat->permissions = ACCESSPERMS;
    else if (stat->type == COREFS_FILE)
        stat->permissions = mode & READ_BITS & ~options->file_mask;
    else if (source->range.kind == RANGE_FOLDER)
        stat->permissions = mode & (READ_BITS | SEARCH_BITS) & ~options->folder_mask;
    else
        stat->permissions = ((mode & READ_BITS) | (mode & READ_BITS) >> 2) & ~options->folder_mask;
}

static bool is_above(const struct source *folder, const struct source *source)
{
    for (; source; source = source_parent(source)) {
        if (source == folder)
            return true;
    }
    return false;
}

bool permissions_imply(const struct source *known, const struct source *other)
{
    if (is_above(other, known))
        return true;
    uint32_t granted = other->range.kind == RANGE_FOLDER
                           ? (other->mode & (uint32_t)SEARCH_BITS) << 2
                           : other->mode & READ_BITS;
    if (known->uid != other->uid || known->gid != other->gid)
        return granted == READ_BITS;
    return (known->mode & READ_BITS & ~granted) == 0;
}
