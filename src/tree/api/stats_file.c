#include "tree/api/stats_file.h"

#include <errno.h>

#include "base/memory.h"
#include "stream/cache.h"
#include "tree/data/registry.h"
#include "tree/source/permissions.h"
#include "tree/state.h"

enum {
    KEPT_SAMPLES = 128,
    MAX_SERVER_COUNTERS = 12,
};

struct stats_sample {
    corefs_node node;
    char text[STATS_TEXT_SIZE];
};

struct stats_file {
    pthread_mutex_t lock;
    uint32_t last_number;
    struct stats_sample samples[KEPT_SAMPLES];
};

struct stats_file *stats_file_new(void)
{
    struct stats_file *stats_file = memory_zeroed(1, sizeof *stats_file);
    if (stats_file)
        pthread_mutex_init(&stats_file->lock, NULL);
    return stats_file;
}

static void put_counters(struct json *json, const char *key, const struct corefs_counter *counters,
                         size_t count)
{
    json_put_object(json, key);
    for (size_t i = 0; i < count; i++)
        json_put_number(json, counters[i].name, (int64_t)counters[i].value);
    json_end_object(json);
}

static void write_stats(struct corefs *tree, struct buffer *out)
{
    struct cache_stats stats = cache_stats(tree->cache);
    struct corefs_counter cache[] = {
        {"limit", stats.limit},   {"bytes", stats.bytes},         {"hits", stats.hits},
        {"misses", stats.misses}, {"evictions", stats.evictions},
    };
    struct json json = json_writer(out);
    json_begin_object(&json);
    put_counters(&json, "cache", cache, COUNT_OF(cache));
    json_put_number(&json, "chunks_decompressed", (int64_t)stats.chunks_decompressed);
    put_counters(&json, "index", &(struct corefs_counter){"bytes", tree->ranges.footprint}, 1);
    put_counters(&json, "data",
                 &(struct corefs_counter){"bytes", data_registry_footprint(tree->registry)}, 1);
    if (tree->server.count) {
        struct corefs_counter server[MAX_SERVER_COUNTERS];
        put_counters(&json, "server", server,
                     tree->server.count(tree->server.argument, server, COUNT_OF(server)));
    }
    json_end_object(&json);
    json_finish(&json);
    buffer_string(out);
}

static corefs_node take_sample(struct corefs *tree)
{
    struct stats_file *stats_file = tree->stats_file;
    struct stats_sample sample = {0};
    struct buffer out = buffer_over(sample.text, STATS_TEXT_SIZE, STATS_TEXT_SIZE);
    write_stats(tree, &out);
    pthread_mutex_lock(&stats_file->lock);
    stats_file->last_number = stats_file->last_number % UINT32_MAX + 1;
    sample.node = STATS_FOLDER | stats_file->last_number;
    stats_file->samples[sample.node % KEPT_SAMPLES] = sample;
    pthread_mutex_unlock(&stats_file->lock);
    return sample.node;
}

int stats_file_read(struct corefs *tree, corefs_node node, char text[STATS_TEXT_SIZE])
{
    if (node == STATS_FOLDER)
        return -EISDIR;
    pthread_mutex_lock(&tree->stats_file->lock);
    const struct stats_sample *sample = &tree->stats_file->samples[node % KEPT_SAMPLES];
    bool is_kept = sample->node == node;
    memcpy(text, sample->text, STATS_TEXT_SIZE);
    pthread_mutex_unlock(&tree->stats_file->lock);
    return is_kept ? (int)strlen(text) : -ESTALE;
}

int stats_file_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat)
{
    char text[STATS_TEXT_SIZE];
    int length = node == STATS_FOLDER ? 0 : stats_file_read(tree, node, text);
    if (length < 0)
        return length;
    *stat = (struct corefs_stat){
        .node = node,
        .type = node == STATS_FOLDER ? COREFS_FOLDER : COREFS_FILE,
        .size = (uint64_t)length,
        .mtime_ns = tree->root->mtime_ns,
        .flags = node == STATS_FOLDER ? 0 : COREFS_VOLATILE,
    };
    permissions_fill(&tree->options, tree->root, stat);
    return 0;
}

int stats_file_lookup(struct corefs *tree, corefs_node folder, const char *name,
                      struct corefs_stat *stat)
{
    stat->flags = 0;
    if (folder == COREFS_ROOT)
        return stats_file_stat(tree, STATS_FOLDER, stat);
    if (folder != STATS_FOLDER)
        return -ENOTDIR;
    return strcmp(name, "stats.json") == 0 ? stats_file_stat(tree, take_sample(tree), stat)
                                           : -ENOENT;
}
