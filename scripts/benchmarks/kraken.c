/*
 * kraken-bench ROUNDS SOURCE PATH
 *
 * Reads one member of a pack through the public API, so with the read of each chunk, its cipher and
 * the cache, which is too small to keep it. The peer only decompresses the same bytes from memory,
 * in chunks of the same size. Prints the bytes, and the CPU seconds of both for each round.
 */
#include <stdio.h>
#include <time.h>
#include <zstd.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "corefs/corefs.h"

#define CHUNK_SIZE (256 * KIB)

enum {
    ZSTD_LEVEL = 3,
};

struct frame {
    void *data;
    size_t size;
};

static double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void compress(void *argument, const struct iovec *pieces, int count)
{
    struct frame *frame = argument;
    size_t room = ZSTD_compressBound(pieces->iov_len);
    require(count == 1 && (frame->data = malloc(room)));
    frame->size = ZSTD_compress(frame->data, room, pieces->iov_base, pieces->iov_len, ZSTD_LEVEL);
}

static void discard(void *argument, const struct iovec *pieces, int count)
{
    (void)argument, (void)pieces, (void)count;
}

static double time_corefs(struct corefs *tree, corefs_node file, size_t count)
{
    double start = cpu_seconds();
    for (size_t i = 0; i < count; i++)
        require(corefs_lend(tree, file, i * CHUNK_SIZE, CHUNK_SIZE, discard, NULL) == 0);
    return cpu_seconds() - start;
}

static double time_zstd(ZSTD_DCtx *context, const struct frame *frames, size_t count)
{
    static char out[CHUNK_SIZE];
    double start = cpu_seconds();
    for (const struct frame *frame = frames; frame < frames + count; frame++)
        require(
            !ZSTD_isError(ZSTD_decompressDCtx(context, out, sizeof out, frame->data, frame->size)));
    return cpu_seconds() - start;
}

int main(int word_count, char **words)
{
    char message[COREFS_MESSAGE_SIZE] = "usage: kraken-bench ROUNDS SOURCE PATH";
    struct corefs_options *options = corefs_options_new();
    struct corefs *tree;
    struct corefs_stat file;
    if (word_count != 4 || corefs_options_set(options, "cache=1m", message) != 0 ||
        corefs_open(words[2], options, &tree, message) != 0 ||
        corefs_resolve(tree, words[3], &file) != 0) {
        fprintf(stderr, "%s\n", message);
        return 1;
    }
    size_t count = (file.size + CHUNK_SIZE - 1) / CHUNK_SIZE;
    struct frame *frames = memory_zeroed(count, sizeof *frames);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    require(frames && context);
    for (size_t i = 0; i < count; i++)
        require(corefs_lend(tree, file.node, i * CHUNK_SIZE, CHUNK_SIZE, compress, &frames[i]) ==
                0);

    for (long left = strtol(words[1], NULL, 10); left > 0; left--) {
        double own = time_corefs(tree, file.node, count);
        printf("%zu %f %f\n", (size_t)file.size, own, time_zstd(context, frames, count));
    }
    for (size_t i = 0; i < count; i++)
        free(frames[i].data);
    free(frames);
    ZSTD_freeDCtx(context);
    corefs_close(tree);
    corefs_options_free(options);
    return 0;
}
