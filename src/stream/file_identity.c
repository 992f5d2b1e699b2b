#include "stream/file_identity.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "stream/file.h"
#include "stream/write_watch.h"

#define MAX_HASHED_SIZE (256 * KIB)
#define HASH_STEP (32 * KIB)

struct file_identity {
    atomic_uint references;
    pthread_mutex_t lock; /* guards the rest */
    bool is_known, is_hashed, has_changed;
    uint64_t stamp; /* the latest that the file had, inode number included */
    uint64_t hash;
    struct write_watch watch; /* unless it is hashed */
};

struct file_identity *file_identity_new(void)
{
    struct file_identity *identity = memory_new(sizeof *identity);
    if (identity)
        *identity = (struct file_identity){.references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return identity;
}

struct file_identity *file_identity_retain(struct file_identity *identity)
{
    if (identity)
        identity->references++;
    return identity;
}

void file_identity_release(struct file_identity *identity)
{
    if (!identity || --identity->references > 0)
        return;
    write_watch_stop(&identity->watch);
    free(identity);
}

/* 0, or an errno. */
static int hash_content(int descriptor, size_t size, uint64_t *hash)
{
    *hash = 0;
    for (size_t done = 0; done < size; done += HASH_STEP) {
        uint8_t piece[HASH_STEP];
        size_t step = MIN(size - done, HASH_STEP);
        int failure = file_read_fully(descriptor, done, piece, step);
        if (failure != 0)
            return failure;
        *hash = hash_bytes(*hash, bytes_of(piece, step));
    }
    return 0;
}

void file_identity_learn(struct file_identity *identity, int descriptor)
{
    struct stat status;
    pthread_mutex_lock(&identity->lock);
    if (!identity->is_known && fstat(descriptor, &status) == 0) {
        /* A file that cannot be hashed must still be readable in its other parts. */
        size_t size = (size_t)MIN((uint64_t)status.st_size, MAX_HASHED_SIZE + 1);
        identity->is_hashed =
            size <= MAX_HASHED_SIZE && hash_content(descriptor, size, &identity->hash) == 0;
        if (!identity->is_hashed)
            write_watch_start(&identity->watch, descriptor);
        identity->stamp = file_stamp(&status, STAMP_FULL);
        identity->is_known = true;
    }
    pthread_mutex_unlock(&identity->lock);
}

int file_identity_check(struct file_identity *identity, int descriptor, const struct stat *status)
{
    uint64_t stamp = file_stamp(status, STAMP_FULL);
    uint64_t hash;
    int failure = 0;
    pthread_mutex_lock(&identity->lock);
    if (!identity->is_hashed)
        identity->has_changed |=
            stamp != identity->stamp || write_watch_has_fired(&identity->watch);
    else if ((failure = hash_content(descriptor, (size_t)status->st_size, &hash)) == 0)
        identity->has_changed |= hash != identity->hash;
    if (identity->has_changed)
        failure = ESTALE;
    else if (failure == 0)
        identity->stamp = stamp;
    pthread_mutex_unlock(&identity->lock);
    return failure;
}

bool file_identity_differs(struct file_identity *identity, int directory, const char *path,
                           const struct stat *status)
{
    pthread_mutex_lock(&identity->lock);
    bool has_changed = identity->has_changed;
    bool is_in_doubt = identity->is_known && identity->stamp != file_stamp(status, STAMP_FULL);
    pthread_mutex_unlock(&identity->lock);

    int descriptor = is_in_doubt ? openat(directory, path, FILE_OPEN_FLAGS) : -1;
    if (descriptor < 0)
        return has_changed; /* a read would check again */
    struct stat opened;
    bool differs = fstat(descriptor, &opened) == 0 &&
                   (opened.st_size != status->st_size ||
                    file_identity_check(identity, descriptor, &opened) == ESTALE);
    close(descriptor);
    return differs;
}
