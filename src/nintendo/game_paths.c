#include "nintendo/game_paths.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

#include "base/memory.h"

#define ACTOR_FOLDER "Actor/"
#define ACTOR_ENDING ".engine__actor__ActorParam.bgyml"

struct ending {
    const char *source;
    const char *built; /* NULL if nothing that is made from it has its name */
    bool is_flat;      /* it is built into the first folder of its path */
};

static const struct ending endings[] = {
    {".gyml", ".bgyml"},
    {".ain", ".ainb", .is_flat = true},
    {".phcl", ".bphcl"},
    {".hkt", ".bphcl"},
    {".phhb", ".bphhb"},
    {".phsh", ".Nin_NX_NVN.bphsh"},
    {".aidefn"},
    {".fmab"},
    {".fmdb"},
    {".ftxb"},
    {".json"},
    {".lua"},
    {".png"},
};

/* These two ignore letter case, and leave `text` as it is if they return false. */
static bool cut_prefix(struct bytes *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->size < length || strncasecmp((const char *)text->data, prefix, length) != 0)
        return false;
    *text = bytes_of(text->data + length, text->size - length);
    return true;
}

static bool cut_suffix(struct bytes *text, const char *suffix)
{
    size_t length = strlen(suffix);
    if (text->size < length ||
        strncasecmp((const char *)text->data + text->size - length, suffix, length) != 0)
        return false;
    text->size -= length;
    return true;
}

static struct bytes last_name(struct bytes path)
{
    const uint8_t *slash = memrchr(path.data, '/', path.size);
    size_t start = slash ? (size_t)(slash + 1 - path.data) : 0;
    return bytes_of(path.data + start, path.size - start);
}

bool game_path_is_path(struct bytes text)
{
    struct bytes name = last_name(text);
    return text.size < PATH_MAX && name.size < text.size && memchr(name.data, '.', name.size);
}

bool game_path_is_name(struct bytes text)
{
    bool is_name = text.size > 0 && text.size <= NAME_MAX;
    for (size_t i = 0; is_name && i < text.size; i++)
        is_name = isalnum(text.data[i]) || text.data[i] == '_' || text.data[i] == '-';
    return is_name;
}

bool game_path_of_reference(struct bytes text, struct buffer *path)
{
    bool is_built = cut_prefix(&text, "?");
    bool is_source = cut_prefix(&text, "Work/");
    const struct ending *ending = endings;
    struct bytes stem = text;
    while (ending < endings + COUNT_OF(endings) && !cut_suffix(&stem, ending->source))
        ending++;
    bool is_listed = ending < endings + COUNT_OF(endings);
    if (!is_listed || !ending->built) {
        buffer_append(path, text.data, text.size);
        return !is_listed && (is_built || (is_source && cut_suffix(&stem, ".bgyml")));
    }

    const uint8_t *slash = memchr(stem.data, '/', stem.size);
    if (ending->is_flat && slash) {
        buffer_append(path, stem.data, (size_t)(slash + 1 - stem.data));
        stem = last_name(stem);
    }
    buffer_append(path, stem.data, stem.size);
    buffer_append_string(path, ending->built);
    return is_built || is_source;
}

void game_path_of_actor(struct bytes name, struct buffer *path)
{
    buffer_append_string(path, ACTOR_FOLDER);
    buffer_append(path, name.data, name.size);
    buffer_append_string(path, ACTOR_ENDING);
}

/* The NAME of a path that ends in Actor/NAME and `ending`. Empty for any other. */
static struct bytes actor_of(struct bytes path, const char *ending)
{
    struct bytes name = last_name(path);
    path.size -= name.size;
    return cut_suffix(&name, ending) && cut_suffix(&path, ACTOR_FOLDER) ? name : bytes_of("", 0);
}

/* Spells a path as the tree does: with single forward slashes between names, and no ".zs". */
static void tidy(const char *text, struct buffer *path)
{
    while (*text != '\0') {
        struct bytes name = bytes_of(text, strcspn(text, "/\\"));
        text += name.size + (text[name.size] != '\0');
        cut_suffix(&name, ".zs");
        if (name.size == 0 || bytes_equal(name, bytes_of_string(".")))
            continue;
        if (path->size > 0)
            buffer_append_byte(path, '/');
        buffer_append(path, name.data, name.size);
    }
}

/* A view stands for its document. */
static struct bytes without_view(struct bytes path)
{
    static const char *const views[] = {".resolved.json", ".tags.json", ".ptcl.json", ".json"};
    for (size_t i = 0; i < COUNT_OF(views) && !bytes_start_with(path, "Work/"); i++) {
        struct bytes stem = path;
        if (cut_suffix(&stem, views[i]) && memchr(last_name(stem).data, '.', last_name(stem).size))
            return stem;
    }
    struct bytes stem = path;
    if (cut_suffix(&stem, ".msbt.txt"))
        path.size -= strlen(".txt");
    return path;
}

struct bytes game_path_of_message(struct bytes text)
{
    const uint8_t *colon = memchr(text.data, ':', text.size);
    size_t size = colon ? (size_t)(colon - text.data) : 0;
    return bytes_of(text.data, memmem(text.data, size, "Msg/", strlen("Msg/")) ? size : 0);
}

/* An actor's name, and its pack, stand for its parameters. */
static bool parse(const char *text, struct buffer *out)
{
    char storage[PATH_MAX];
    struct buffer tidied = buffer_over(storage, sizeof storage, sizeof storage);
    tidy(text, &tidied);
    struct bytes path = without_view(buffer_bytes(&tidied));
    if (tidied.failed || path.size == 0)
        return false;
    struct bytes messages = game_path_of_message(path);
    if (messages.size > 0) {
        buffer_printf(out, "%.*s.msbt", (int)messages.size, messages.data);
        return true;
    }
    struct bytes actor = actor_of(path, ".pack");
    if (actor.size > 0)
        buffer_printf(out, "%.*s/", (int)path.size, path.data);
    else if (game_path_is_name(path))
        actor = path;
    if (actor.size > 0)
        game_path_of_actor(actor, out);
    else
        game_path_of_reference(path, out);
    return true;
}

static unsigned rank(struct bytes folder, struct bytes path, bool holds_user)
{
    enum {
        RESIDENT = RANK_OWN + 1,
        BOOTUP,
        LOOSE,
        GLOBAL_AI,
        OF_ACTOR,
        OTHER_GLOBAL
    };
    if (!cut_suffix(&folder, ".pack"))
        return LOOSE;
    if (holds_user)
        return RANK_OWN;
    struct bytes pack = last_name(folder);
    if (bytes_equal(pack, bytes_of_string("residentcommon")))
        return RESIDENT;
    if (bytes_start_with(pack, "bootup."))
        return BOOTUP;
    if (bytes_start_with(pack, "ai.global."))
        return GLOBAL_AI;
    if (bytes_equal(pack, actor_of(path, ACTOR_ENDING)))
        return OF_ACTOR;
    folder.size -= pack.size;
    return cut_suffix(&folder, "pack/") ? OTHER_GLOBAL : RANK_NOT_SEARCHED;
}

const struct reference_rules game_path_rules = {parse, rank};
