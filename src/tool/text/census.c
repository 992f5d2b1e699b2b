#include "tool/text/census.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>

#include "base/memory.h"
#include "tool/damage.h"
#include "tree/api/game_text.h"

#define UNKNOWN_LANGUAGE "unknown"

struct file_count {
    struct text_sink sink; /* first, for the callbacks */
    struct census *census;
    struct string_set languages; /* that the census has been told of, which spares its lock */
    size_t size;
    bool lacks_language;
};

static void add_language(struct census *census, const char *name, unsigned rank)
{
    pthread_mutex_lock(&census->lock);
    size_t count = census->languages.count;
    uint32_t number = string_set_add(&census->languages, bytes_of_string(name));
    need_memory(number != STRING_SET_NONE &&
                ARRAY_RESERVE(census->ranks, census->rank_capacity, count + 1));
    census->ranks[number] = number == count ? rank : MIN(rank, census->ranks[number]);
    pthread_mutex_unlock(&census->lock);
}

static void count_string(struct text_sink *sink, const struct game_string *string)
{
    struct file_count *file = (struct file_count *)sink;
    size_t known = file->languages.count;
    file->size += sizeof *string + string->key.size + string->text.size;
    if (!string->language)
        file->lacks_language = true;
    else if (string_set_add(&file->languages, bytes_of_string(string->language)) >= known)
        add_language(file->census, string->language, string->rank);
}

static void note_speaker(struct text_sink *sink, struct bytes key, struct bytes speaker,
                         bool is_elsewhere)
{
    struct census *census = ((struct file_count *)sink)->census;
    if (!is_elsewhere)
        return;
    pthread_mutex_lock(&census->lock);
    speakers_add(&census->speakers, key, speaker);
    pthread_mutex_unlock(&census->lock);
}

static bool is_word_at(const char *path, const char *at, const char *word)
{
    size_t length = strlen(word);
    return (at == path || !isalnum((unsigned char)at[-1])) && strncasecmp(at, word, length) == 0 &&
           !isalnum((unsigned char)at[length]);
}

/* The rank of the last and longest of `names` that is a word of the path, or UINT_MAX. */
static unsigned find_language(const char *path, const char *const *names)
{
    unsigned found = UINT_MAX;
    for (const char *at = strchr(path, '\0'); names && found == UINT_MAX && at-- > path;) {
        for (unsigned i = 0; names[i]; i++) {
            if (is_word_at(path, at, names[i]) &&
                (found == UINT_MAX || strlen(names[i]) > strlen(names[found])))
                found = i;
        }
    }
    return found;
}

static void append_starred(struct buffer *out, const char *path, const char *language)
{
    for (const char *at = path; *at != '\0';) {
        bool is_language = language && is_word_at(path, at, language);
        buffer_append_byte(out, is_language ? '*' : (uint8_t)*at);
        at += is_language ? strlen(language) : 1;
    }
}

static void add_file(const struct file_count *count, const struct step *step,
                     const char *const *path_languages)
{
    struct census *census = count->census;
    unsigned rank = count->lacks_language ? find_language(step->path, path_languages) : UINT_MAX;
    if (count->lacks_language && rank == UINT_MAX)
        rank = find_language(census->folder, path_languages);
    const char *language = rank != UINT_MAX ? path_languages[rank] : UNKNOWN_LANGUAGE;
    if (count->lacks_language)
        add_language(census, language, rank);
    SCOPED(buffer_free) struct buffer path = buffer_empty(SIZE_MAX);
    append_starred(&path, step->path, rank != UINT_MAX ? language : NULL);
    need_memory(!path.failed);

    pthread_mutex_lock(&census->lock);
    need_memory(ARRAY_RESERVE(census->files, census->file_capacity, census->file_count + 1));
    census->files[census->file_count++] = (struct text_file){
        step->entry->node, allocated(arena_copy_string(&census->paths, buffer_string(&path))),
        language, count->size};
    pthread_mutex_unlock(&census->lock);
}

/* Returns whether the entry is of a format with text. */
static bool count_file(struct census *census, const struct step *step)
{
    struct file_count count = {{count_string, note_speaker}, census};
    const struct text_source *source = NULL;
    int result = game_text_list(step->tree, step->entry->node, &count.sink, &source);
    if (result != -EINVAL && result != -EIO)
        succeeded(result, step->path);
    if (source && count.size > 0)
        add_file(&count, step, source->path_languages);
    string_set_free(&count.languages);
    return result != -EINVAL;
}

static enum walk_verdict visit(void *census, const struct step *step)
{
    if (step->is_guessed || entry_may_hold_text(step->entry))
        return count_file(census, step) ? WALK_PAST : WALK_ON;
    damage_check_container(step);
    return WALK_ON;
}

void census_add(struct census *census, struct corefs *tree, const struct tree_path *path)
{
    struct corefs_entry top = {.node = path->stat.node};
    if (!count_file(census, &(struct step){tree, &top, .path = path->path}))
        walk_tree(tree,
                  &(struct walker){visit, census, top.node, path->path, .guesses_folders = true});
}

static int compare_files(const void *a, const void *b)
{
    const struct text_file *first = a, *second = b;
    int order = strcmp(first->path, second->path);
    return order != 0 ? order : strcmp(first->language, second->language);
}

void census_finish(struct census *census)
{
    if (census->file_count > 0)
        qsort(census->files, census->file_count, sizeof *census->files, compare_files);
    size_t kept = 0;
    for (size_t i = 0; i < census->file_count; i++) {
        if (kept == 0 || census->files[kept - 1].node != census->files[i].node)
            census->files[kept++] = census->files[i];
    }
    census->file_count = kept;
}

void census_free(struct census *census)
{
    free(census->files);
    string_set_free(&census->languages);
    free(census->ranks);
    speakers_free(&census->speakers);
    arena_free(&census->paths);
}
