#include "tree/api/stats_file.h"

#include <errno.h>

#include "base/memory.h"
#include "stream/cache.h"
#include "tree/data/registry.h"
#include "tree/source/permissions.h"
#include "tree/state.h"

enum {
    KEPT_READINGS = 128,
    MOST_SERVER_COUNTERS = 12,
};

struct reading {
    corefs_node node;
    char text[CONTROL_TEXT_SIZE];
};

struct control {
    pthread_mutex_t lock;
    uint32_t last_number;
    struct reading readings[KEPT_READINGS];
};

struct control *control_new(void)
{
    struct control *control = memory_zeroed(1, sizeof *control);
    if (control)
        pthread_mutex_init(&control->lock, NULL);
    return control;
}

void control_free(struct control *control)
{
    free(control);
}

static void put_counters(struct json *json, const char *key, const struct corefs_counter *counters,
                         size_t count)
{
    json_key(json, key);
    json_begin_object(json);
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
    put_counters(&json, "index", &(struct corefs_counter){"bytes", tree->units.footprint}, 1);
    put_counters(&json, "data", &(struct corefs_counter){"bytes", library_footprint(tree->library)},
                 1);
    if (tree->server.count) {
        struct corefs_counter server[MOST_SERVER_COUNTERS];
        put_counters(&json, "server", server,
                     tree->server.count(tree->server.argument, server, COUNT_OF(server)));
    }
    json_end_object(&json);
    json_finish(&json);
    buffer_string(out);
}

static corefs_node take_reading(struct corefs *tree)
{
    struct control *control = tree->control;
    struct reading reading = {0};
    struct buffer out = buffer_over(reading.text, CONTROL_TEXT_SIZE, CONTROL_TEXT_SIZE);
    write_stats(tree, &out);
    pthread_mutex_lock(&control->lock);
    control->last_number = control->last_number % UINT32_MAX + 1;
    reading.node = CONTROL_FOLDER | control->last_number;
    control->readings[reading.node % KEPT_READINGS] = reading;
    pthread_mutex_unlock(&control->lock);
    return reading.node;
}

int control_read(struct corefs *tree, corefs_node node, char text[CONTROL_TEXT_SIZE])
{
    if (node == CONTROL_FOLDER)
        return -EISDIR;
    pthread_mutex_lock(&tree->control->lock);
    const struct reading *reading = &tree->control->readings[node % KEPT_READINGS];
    bool is_kept = reading->node == node;
    memcpy(text, reading->text, CONTROL_TEXT_SIZE);
    pthread_mutex_unlock(&tree->control->lock);
    return is_kept ? (int)strlen(text) : -ESTALE;
}

int control_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat)
{
    char text[CONTROL_TEXT_SIZE];
    int length = node == CONTROL_FOLDER ? 0 : control_read(tree, node, text);
    if (length < 0)
        return length;
    *stat = (struct corefs_stat){
        .node = node,
        .type = node == CONTROL_FOLDER ? COREFS_FOLDER : COREFS_FILE,
        .size = (uint64_t)length,
        .mtime_ns = tree->root->mtime_ns,
        .flags = node == CONTROL_FOLDER ? 0 : COREFS_VOLATILE,
    };
    access_describe(&tree->options, tree->root, stat);
    return 0;
}

int control_lookup(struct corefs *tree, corefs_node folder, const char *name,
                   struct corefs_stat *stat)
{
    stat->flags = 0;
    if (folder == COREFS_ROOT)
        return control_stat(tree, CONTROL_FOLDER, stat);
    if (folder != CONTROL_FOLDER)
        return -ENOTDIR;
    return strcmp(name, "stats.json") == 0 ? control_stat(tree, take_reading(tree), stat) : -ENOENT;
}
