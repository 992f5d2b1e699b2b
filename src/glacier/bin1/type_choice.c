#include "glacier/bin1/type_choice.h"

#include <stdio.h>

#include "format/formats.h"
#include "glacier/settings/definition.h"

static game_set narrow(game_set games, game_set by)
{
    return games & by ? games & by : games;
}

static game_set find_games(const struct document *document, const struct game_evidence *evidence)
{
    game_set games = evidence->games;
    if (__builtin_popcount(games) > 1)
        games = narrow(games, definition_games(document->subject->context));
    if (games == (FROM_HITMAN_1 | FROM_HITMAN_2) && evidence->ask)
        games = narrow(games, evidence->ask(document));
    return games;
}

static uint64_t score_of(const struct type_file *file, const struct game_evidence *evidence)
{
    uint64_t known = 0;
    for (size_t i = 0; i < evidence->type_count; i++) {
        struct bytes name = evidence->type_names[i];
        bin1_strip_arrays(&name);
        known += bin1_find_type(name) || type_file_find(file, name);
    }
    return known << 32 | type_file_games(file); /* a later game has a higher bit */
}

struct type_choice type_choice_make(const struct document *document,
                                    const struct game_evidence *evidence)
{
    struct type_choice choice = {0};
    uint64_t best_score = 0;
    struct loaded_data data;
    for (size_t i = 0; context_data_file(document->subject->context, &glacier_type_files, i, &data);
         i++) {
        if (!data.value)
            continue;
        if (choice.games == 0)
            choice.games = find_games(document, evidence);
        if (!(type_file_games(data.value) & choice.games)) {
            choice.has_other_files = true;
            continue;
        }
        uint64_t score = score_of(data.value, evidence);
        if (score > best_score) {
            best_score = score;
            choice.file = data.value;
        }
    }
    return choice;
}

void type_choice_put_lack(const struct type_choice *choice, struct json *json)
{
    if (choice->file || !choice->has_other_files)
        return;
    int game = choice->games & FROM_HITMAN_3 ? 3 : 1 + (choice->games != FROM_HITMAN_1);
    char text[ERROR_PART_SIZE];
    snprintf(text, sizeof text,
             "the type files at hand are for other games; add h%d_ZHMTypes.json, which "
             "corefs-tool data --fetch downloads",
             game);
    json_put_string(json, "$no_types", text);
}
