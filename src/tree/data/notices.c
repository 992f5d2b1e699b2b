#include "tree/data/notices.h"

#include "text/text.h"

enum {
    MAX_UNUSABLE_LINES = 3,
};

enum remedy {
    REMEDY_FETCH,
    REMEDY_NAME_DEFAULT_FOLDER,
    REMEDY_NAME_GAME,
    REMEDY_COUNT,
};

void notice_unusable(const struct survey *survey, notice_printer *print)
{
    size_t count = 0;
    for (size_t i = 0; i < survey->inventory.found.count; i++) {
        const struct surveyed_file *surveyed = &survey->inventory.files[i];
        char text[ERROR_TEXT_SIZE];
        if (!surveyed->kind && ++count <= MAX_UNUSABLE_LINES)
            print("nothing can use %s: %s", surveyed->file->label,
                  error_describe(&surveyed->fault, text));
    }
    if (count > MAX_UNUSABLE_LINES)
        print("nothing can use %zu more data files; corefs-tool data lists them",
              count - MAX_UNUSABLE_LINES);
}

static enum remedy remedy_for(const struct lack *lack)
{
    if (lack->is_in_default_folder)
        return REMEDY_NAME_DEFAULT_FOLDER;
    return lack->file->url ? REMEDY_FETCH : REMEDY_NAME_GAME;
}

void notice_append_remedy(const struct survey *survey, const struct lack *lack, const char *source,
                          struct buffer *out)
{
    if (remedy_for(lack) == REMEDY_NAME_GAME) {
        buffer_printf(out, "name the game's romfs with -o base=DIR, or its %s with -o data=FILE",
                      lack->file->name);
    } else if (remedy_for(lack) == REMEDY_NAME_DEFAULT_FOLDER) {
        buffer_append_string(
            out, "data= hides the default folder, which has what is needed: add -o data=");
        text_append_shell_word(out, survey->default_folder);
    } else {
        buffer_append_string(out, source[0] == '-' ? "run: corefs-tool data --fetch -- "
                                                   : "run: corefs-tool data --fetch ");
        text_append_shell_word(out, source);
    }
}

bool notice_lacking(const struct survey *survey, const char *source, notice_printer *print)
{
    SCOPED(buffer_free) struct buffer names = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer losses = buffer_empty(SIZE_MAX);
    const struct lack *examples[REMEDY_COUNT] = {0};
    game_set games = 0;
    for (size_t i = 0; i < survey->lack_count; i++) {
        const struct lack *lack = &survey->lacks[i];
        if (lack->is_optional)
            continue;
        buffer_printf(&names, "%s%s", names.size > 0 ? ", " : "", lack->file->name);
        if (!strstr(buffer_string(&losses), lack->file->purpose->loss))
            buffer_printf(&losses, "%s%s", losses.size > 0 ? ", and " : "",
                          lack->file->purpose->loss);
        examples[remedy_for(lack)] = lack;
        games |= lack->file->games;
    }

    SCOPED(buffer_free) struct buffer line = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < survey->games.count; i++) {
        if (survey->games.games[i] & games) {
            buffer_append_string(&line, line.size > 0 ? " and " : "");
            game_set_describe(survey->games.games[i], &line);
        }
    }
    buffer_printf(&line, ": without %s, %s", buffer_string(&names), buffer_string(&losses));
    for (size_t i = REMEDY_COUNT; i-- > 0;) { /* so that a command to copy comes last */
        if (examples[i]) {
            buffer_append_string(&line, "; ");
            notice_append_remedy(survey, examples[i], source, &line);
        }
    }
    if (games != 0)
        print("%s", buffer_string(&line));
    return games != 0;
}
