#include "stream/file_identity.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "stream/file.h"

#define MAX_HASHED_SIZE (256 * KIB)
#define HASH_STEP (32 * KIB)

enum {
    /* Half of a process's usual allowance. Past it, a new number counts as a new file. */
    MAX_MAPPINGS = 32768,
};

struct file_identity {
    atomic_uint references;
    pthread_mutex_t lock; /* guards the rest */
    bool is_known, is_hashed;
    uint64_t stamp; /* the latest that the file had, inode number included */
    uint64_t hash;
    void *mapping;
};

static atomic_uint mapping_count;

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
    if (identity->mapping) {
        munmap(identity->mapping, 1);
        mapping_count--;
    }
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

static void pin(struct file_identity *identity, int descriptor)
{
    void *mapping = ++mapping_count <= MAX_MAPPINGS
                        ? mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, descriptor, 0)
                        : MAP_FAILED;
    if (mapping != MAP_FAILED)
        identity->mapping = mapping;
    else
        mapping_count--;
}

static void learn(struct file_identity *identity, int descriptor, size_t size)
{
    /* If it cannot be read whole, its readable parts must not be lost for that. */
    identity->is_hashed =
        size <= MAX_HASHED_SIZE && hash_content(descriptor, size, &identity->hash) == 0;
    if (!identity->is_hashed)
        pin(identity, descriptor);
    identity->is_known = true;
}

static int compare_content(const struct file_identity *identity, int descriptor, size_t size)
{
    if (!identity->is_hashed)
        return ESTALE;
    uint64_t hash;
    int failure = hash_content(descriptor, size, &hash);
    return failure == 0 && hash != identity->hash ? ESTALE : failure;
}

int file_identity_check(struct file_identity *identity, int descriptor, const struct stat *status)
{
    uint64_t stamp = file_stamp(status, STAMP_FULL);
    int result = 0;
    pthread_mutex_lock(&identity->lock);
    if (!identity->is_known)
        learn(identity, descriptor, (size_t)status->st_size);
    else if (stamp != identity->stamp)
        result = compare_content(identity, descriptor, (size_t)status->st_size);
    if (result == 0)
        identity->stamp = stamp;
    pthread_mutex_unlock(&identity->lock);
    return result;
}

bool file_identity_differs(struct file_identity *identity, int directory, const char *path,
                           const struct stat *status)
{
    pthread_mutex_lock(&identity->lock);
    bool is_in_doubt = identity->is_known && identity->stamp != file_stamp(status, STAMP_FULL);
    pthread_mutex_unlock(&identity->lock);

    int descriptor = is_in_doubt ? openat(directory, path, FILE_OPEN_FLAGS) : -1;
    if (descriptor < 0)
        return false; /* a read would check again */
    struct stat opened;
    bool differs = fstat(descriptor, &opened) == 0 &&
                   (opened.st_size != status->st_size ||
                    file_identity_check(identity, descriptor, &opened) == ESTALE);
    close(descriptor);
    return differs;
}
