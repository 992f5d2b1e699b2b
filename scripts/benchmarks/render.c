/*
 * render-bench data=PATH SOURCE GROUP...
 *
 * Renders the JSON of every object in the groups, on one thread, through the public API, so with
 * the reading and caching that a mount does too. Prints the seconds that entering the first core
 * took, the objects and bytes, the seconds of rendering, and those that cJSON needs to print the
 * same. With RENDER_DROPS set, each view leaves the cache at once, as cJSON's text is freed.
 */
#include <cjson/cJSON.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "corefs/corefs.h"

struct pass {
    size_t objects, bytes;
    bool drops;
    cJSON *parsed; /* collects the values, if set */
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void count(void *argument, const struct iovec *pieces, int piece_count)
{
    struct pass *pass = argument;
    pass->objects += (size_t)piece_count;
    pass->bytes += pieces->iov_len;
    if (pass->parsed)
        cJSON_AddItemToArray(pass->parsed,
                             cJSON_ParseWithLength(pieces->iov_base, pieces->iov_len));
}

static bool render(void *argument, const struct corefs_entry *entry)
{
    struct pass *pass = argument;
    if (entry->view != COREFS_VIEW_JSON)
        return true;
    int result = corefs_entry_lend(entry, 0, SIZE_MAX, count, pass);
    if (pass->drops)
        corefs_entry_done(entry);
    return result == 0;
}

static double time_printing(const cJSON *values)
{
    double start = now();
    for (const cJSON *value = values->child; value; value = value->next)
        free(cJSON_Print(value));
    return now() - start;
}

int main(int word_count, char **words)
{
    char message[COREFS_MESSAGE_SIZE] = "usage: render-bench data=PATH SOURCE GROUP...";
    struct corefs_options *options = corefs_options_new();
    struct corefs *tree;
    if (word_count < 4 || corefs_options_set(options, words[1], message) != 0 ||
        corefs_open(words[2], options, &tree, message) != 0) {
        fprintf(stderr, "%s\n", message);
        return 1;
    }
    mallopt(M_TOP_PAD, 1 << 20); /* as the programs do */
    struct pass timed = {.drops = getenv("RENDER_DROPS") != NULL};
    struct pass collected = {.drops = timed.drops, .parsed = cJSON_CreateArray()};
    double entering = 0;
    double rendering = 0;
    for (int i = 3; i < word_count; i++) {
        struct corefs_stat group;
        double start = now();
        if (corefs_resolve(tree, words[i], &group) != 0)
            return 1;
        entering = i == 3 ? now() - start : entering;
        start = now();
        corefs_list(tree, group.node, 0, render, &timed);
        rendering += now() - start;
        corefs_list(tree, group.node, 0, render, &collected);
    }
    printf("%f %zu %zu %f %f\n", entering, timed.objects, timed.bytes, rendering,
           time_printing(collected.parsed));
    cJSON_Delete(collected.parsed);
    corefs_close(tree);
    corefs_options_free(options);
    return 0;
}
