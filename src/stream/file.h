/*
 * Streams over files of the source. They share a bounded pool of descriptors, and each is tied to
 * one state of its file: once the file has changed, every read fails with ESTALE.
 */
#ifndef STREAM_FILE_H
#define STREAM_FILE_H

#include <sys/stat.h>

#include "stream/stream.h"

struct file_pool;

struct file_request {
    int directory; /* outlives the stream */
    const char *path;
    uint64_t size;
    uint64_t stamp;
    uint32_t tag; /* handed to `on_stale` */
};

/* Called, from the thread that was reading, when a file turns out to have changed. */
typedef void file_stale_handler(void *argument, uint32_t tag);

struct file_pool *file_pool_new(file_stale_handler *on_stale, void *argument);
/* After all its streams are gone. */
void file_pool_free(struct file_pool *pool);
/* Closes the descriptors not in use, so that deleted files give their space back. */
void file_pool_flush(struct file_pool *pool);

/* Differs whenever the file is another, or has been written to. */
uint64_t file_stamp(const struct stat *status);

/* Opens nothing until the first read. */
struct stream *file_stream_new(struct file_pool *pool, const struct file_request *request,
                               struct error *error);

#endif
