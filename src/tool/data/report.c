#include "tool/data/report.h"

#include <stdio.h>

#include "text/json.h"
#include "text/text.h"
#include "tool/data/fetch.h"
#include "tool/output.h"
#include "tree/data/notices.h"

/* Each of the functions named _text overwrites `text`, and returns its content. */
static const char *games_text(game_set games, struct buffer *text)
{
    buffer_rewind(text, 0);
    game_set_describe(games, text);
    return buffer_string(text);
}

/* What a file is, or why nothing can use it. */
static const char *file_text(const struct surveyed_file *surveyed, struct buffer *text)
{
    const struct published_file *published = surveyed->file->published;
    game_set games =
        published && surveyed->games & published->games ? published->games : surveyed->games;
    char cause[ERROR_TEXT_SIZE];
    buffer_rewind(text, 0);
    if (!surveyed->kind)
        buffer_append_string(text, error_describe(&surveyed->fault, cause));
    else if (published)
        buffer_append_string(text, published->purpose->gives);
    for (size_t i = 0; !published && data_kind_at(i); i++) {
        if (surveyed->kinds >> i & 1)
            buffer_printf(text, "%s%s", text->size > 0 ? ", or " : "", data_kind_at(i)->name);
    }
    if (surveyed->kind && games != FROM_ANY_GAME) {
        buffer_append_string(text, ", for ");
        game_set_describe(games, text);
    }
    return buffer_string(text);
}

static const char *url_text(const struct lack *lack, struct buffer *text)
{
    buffer_rewind(text, 0);
    fetch_append_url(lack->file, text);
    return buffer_string(text);
}

static const char *remedy_text(const struct survey *survey, const struct lack *lack,
                               const char *source, struct buffer *text)
{
    buffer_rewind(text, 0);
    notice_append_remedy(survey, lack, source, text);
    return buffer_string(text);
}

static void print_line(const char *indent, const char *first, const char *second)
{
    fputs(indent, stdout);
    print_escaped(first);
    fputs(": ", stdout);
    print_escaped(second);
    putchar('\n');
}

static void print_files(const struct survey *survey, bool are_used, struct buffer *text)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->inventory.found.count; i++) {
        const struct surveyed_file *surveyed = &survey->inventory.files[i];
        if ((surveyed->kind != NULL) != are_used)
            continue;
        if (count++ == 0)
            puts(are_used ? "In use:" : "Unusable:");
        print_line("  ", surveyed->file->label, file_text(surveyed, text));
    }
    if (count == 0 && are_used)
        puts("No data file is in use.");
}

static void print_lacks(const struct survey *survey, const char *source, struct buffer *text)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->lack_count; i++) {
        const struct lack *lack = &survey->lacks[i];
        if (lack->is_optional)
            continue;
        if (count++ == 0)
            puts("Lacking:");
        printf("  %s: without it, %s\n", lack->file->name, lack->file->purpose->loss);
        if (lack->file->url)
            print_line("    ", "from", url_text(lack, text));
        /* Escaping it for the terminal would spoil its quoting for the shell. */
        char *remedy = (char *)remedy_text(survey, lack, source, text);
        need_memory(!text->failed);
        utf8_make_printable(remedy);
        printf("    %s\n", remedy);
    }
    for (size_t i = 0; i < survey->lack_count; i++) {
        const struct published_file *file = survey->lacks[i].file;
        if (survey->lacks[i].is_optional)
            printf("If the game is %s, it lacks %s, which --fetch gets.\n",
                   games_text(file->games, text), file->name);
    }
    if (survey->lack_count == 0 && survey->games.count > 0)
        puts("Nothing is lacking.");
}

void data_report_print(const struct survey *survey, const char *source)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < survey->games.count; i++)
        printf("Game: %s%s\n", games_text(survey->games.games[i], &text),
               survey->games.games[i] & FROM_LATER_DECIMA ? ", which are not supported" : "");
    if (source && survey->games.count == 0)
        puts("Game: none that corefs knows was found");
    print_files(survey, true, &text);
    print_files(survey, false, &text);
    print_lacks(survey, source, &text);
}

static void write_files(struct json *json, const struct survey *survey, bool are_used,
                        struct buffer *text)
{
    json_put_array(json, are_used ? "used" : "unusable");
    for (size_t i = 0; i < survey->inventory.found.count; i++) {
        const struct surveyed_file *surveyed = &survey->inventory.files[i];
        if ((surveyed->kind != NULL) != are_used)
            continue;
        json_begin_object(json);
        json_put_string(json, "name", basename(surveyed->file->location.path));
        json_put_string(json, "path", surveyed->file->label);
        json_put_string(json, are_used ? "description" : "error", file_text(surveyed, text));
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_lacks(struct json *json, const struct survey *survey, const char *source,
                        struct buffer *text)
{
    json_put_array(json, "lacking");
    for (size_t i = 0; i < survey->lack_count; i++) {
        const struct lack *lack = &survey->lacks[i];
        if (lack->is_optional)
            continue;
        json_begin_object(json);
        json_put_string(json, "name", lack->file->name);
        json_put_string(json, "loss", lack->file->purpose->loss);
        json_key(json, "url");
        if (lack->file->url)
            json_string(json, url_text(lack, text));
        else
            json_null(json);
        json_put_string(json, "remedy", remedy_text(survey, lack, source, text));
        json_end_object(json);
    }
    json_end_array(json);
}

void data_report_print_json(const struct survey *survey, const char *source)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer out = buffer_empty(SIZE_MAX);
    struct json json = json_writer(&out);
    json_begin_object(&json);
    json_put_array(&json, "games");
    for (size_t i = 0; i < survey->games.count; i++)
        json_string(&json, games_text(survey->games.games[i], &text));
    json_end_array(&json);
    write_files(&json, survey, true, &text);
    write_files(&json, survey, false, &text);
    write_lacks(&json, survey, source, &text);
    json_end_object(&json);
    json_finish(&json);
    print_buffer(&out);
}
