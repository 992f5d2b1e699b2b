#include "walk.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "corefs/inspect.h"
#include "text/path.h"
#include "text/text.h"
#include "tree/api/game_text.h"

/* A few bytes can rightly declare a tree of any size. */
#define MAX_ENTRIES 3000
#define MAX_BYTES (16 * MIB)
#define MAX_READ MIB

struct visit {
    struct walk *walk;
    const char *path;
    corefs_node folder;
    uint64_t hash;
};

void walk_abort(const char *path, const char *problem)
{
    fprintf(stderr, "%s: %s\n", path, problem);
    abort();
}

static void expect(bool holds, const char *path, const char *problem)
{
    if (!holds)
        walk_abort(path, problem);
}

static bool succeeded(struct walk *walk, const char *path, long result)
{
    expect(result >= 0 || (walk->expects_transient && (result == -EIO || result == -ENOMEM)), path,
           strerror((int)-result));
    walk->failures += result < 0;
    return result >= 0;
}

static void check_text(const char *path, const struct corefs_stat *stat, struct bytes content)
{
    bool is_json = text_ends_with_nocase(path, ".json");
    if (stat->view != COREFS_VIEW_JSON && stat->view != COREFS_VIEW_TEXT &&
        stat->view != COREFS_VIEW_RESOLVED)
        return;
    expect(utf8_is_valid(content), path, "it is not UTF-8");
    expect(!memchr(content.data, '\0', content.size), path, "it holds a NUL");
    if (!is_json)
        return;
    cJSON *parsed =
        cJSON_ParseWithLengthOpts((const char *)content.data, content.size + 1, NULL, true);
    expect(parsed != NULL, path, "it is not valid JSON");
    cJSON_Delete(parsed);
}

static void read_file(struct walk *walk, const char *path, const struct corefs_stat *stat)
{
    static uint8_t content[MAX_READ + 1];
    uint64_t offset = stat->size > MAX_READ ? stat->size - MAX_READ : 0;
    ssize_t size = corefs_read(walk->tree, stat->node, offset, content, sizeof content);
    if (size == -EIO)
        walk->failures++;
    if (size == -EIO || !succeeded(walk, path, size))
        return;
    expect((uint64_t)size == stat->size - offset, path, "its size is not what stat said");
    content[size] = '\0';
    walk->bytes += (size_t)size;
    if (offset == 0)
        check_text(path, stat, bytes_of(content, (size_t)size));
    if (walk->record)
        walk->record(walk->argument, path, hash_bytes(0, bytes_of(content, (size_t)size)));
}

static bool check_reference(void *path, const struct corefs_reference *reference)
{
    expect(utf8_is_valid(bytes_of_string(reference->id)) &&
               utf8_is_valid(bytes_of_string(reference->file)),
           path, "a reference is not UTF-8");
    return true;
}

static void list_references(struct walk *walk, char *path, corefs_node node)
{
    int result = corefs_references(walk->tree, node, check_reference, path);
    if (result != -ENODATA && result != -EIO)
        succeeded(walk, path, result);
}

struct text_check {
    struct text_sink sink;
    uint64_t hash; /* so that a sanitizer sees every byte read */
};

static void hash_speaker(struct text_sink *sink, struct bytes key, struct bytes speaker,
                         bool is_elsewhere)
{
    struct text_check *check = (struct text_check *)sink;
    check->hash = hash_bytes(hash_bytes(check->hash + is_elsewhere, key), speaker);
}

static void hash_string(struct text_sink *sink, const struct game_string *string)
{
    hash_speaker(sink, string->key, string->speaker, false);
    hash_speaker(sink, bytes_of_string(string->language ? string->language : ""), string->text,
                 false);
}

static void list_text(struct walk *walk, const char *path, corefs_node node)
{
    struct text_check check = {{hash_string, hash_speaker}};
    const struct text_source *source;
    int result = game_text_list(walk->tree, node, &check.sink, &source);
    if (result != -EIO)
        succeeded(walk, path, result);
}

static void walk_folder(struct walk *walk, const char *path, corefs_node folder);

static bool visit_entry(void *argument, const struct corefs_entry *entry)
{
    struct visit *visit = argument;
    struct walk *walk = visit->walk;
    char path[PATH_MAX];
    struct corefs_stat stat;
    visit->hash = hash_bytes(visit->hash + entry->type, bytes_of_string(entry->name));
    if (++walk->entries > MAX_ENTRIES || walk->bytes > MAX_BYTES ||
        !path_join(path, visit->path, entry->name))
        return false;
    expect(!path_is_dots(entry->name) && !strchr(entry->name, '/') &&
               strlen(entry->name) <= NAME_MAX && utf8_is_valid(bytes_of_string(entry->name)),
           path, "its name is not safe");
    if (!succeeded(walk, path, entry->error) ||
        !succeeded(walk, path, corefs_lookup(walk->tree, visit->folder, entry->name, &stat)))
        return true;
    expect(stat.node == entry->node && stat.type == entry->type, path,
           "lookup and listing disagree");
    list_references(walk, path, stat.node);
    if (entry_may_hold_text(entry))
        list_text(walk, path, stat.node);
    if (stat.type == COREFS_FOLDER)
        walk_folder(walk, path, stat.node);
    else if (stat.type == COREFS_FILE)
        read_file(walk, path, &stat);
    return true;
}

static void walk_folder(struct walk *walk, const char *path, corefs_node folder)
{
    struct visit visit = {walk, path, folder, 0};
    if (succeeded(walk, path, corefs_list(walk->tree, folder, 0, visit_entry, &visit)) &&
        walk->record)
        walk->record(walk->argument, path, visit.hash);
}

void walk_tree(struct walk *walk)
{
    walk_folder(walk, "/", COREFS_ROOT);
}
