#include "tree/data/survey.h"

#include "base/memory.h"
#include "tree/data/registry.h"
#include "tree/state.h"

static bool is_needed(const struct published_file *file, game_set games)
{
    game_set only_if = file->purpose->only_if;
    return file->games & games && (games & only_if) == only_if;
}

static bool has_alternative(const struct survey *survey, const struct published_file *file,
                            game_set games)
{
    for (const struct published_file *other = published_files; other->name; other++) {
        if (other->purpose == file->purpose && is_needed(other, games) &&
            data_inventory_provides(&survey->inventory, other))
            return true;
    }
    return false;
}

static bool find_lacks(struct survey *survey)
{
    for (const struct published_file *file = published_files; file->name; file++) {
        size_t i = 0;
        while (i < survey->games.count && !is_needed(file, survey->games.games[i]))
            i++;
        if (i == survey->games.count || data_inventory_provides(&survey->inventory, file))
            continue;
        if (!ARRAY_RESERVE(survey->lacks, survey->lack_capacity, survey->lack_count + 1))
            return false;
        survey->lacks[survey->lack_count++] =
            (struct lack){file, has_alternative(survey, file, survey->games.games[i])};
    }
    return true;
}

static bool look_in_default_folder(struct survey *survey, enum survey_depth depth)
{
    SCOPED(data_inventory_free) struct data_inventory hidden;
    bool is_made = data_inventory_make(&hidden, NULL, 0, MIN(depth, SURVEY_THOROUGH));
    for (size_t i = 0; is_made && i < survey->lack_count; i++)
        survey->lacks[i].is_in_default_folder =
            data_inventory_provides(&hidden, survey->lacks[i].file);
    return is_made;
}

bool survey_data_files(struct survey *survey, const struct corefs_options *options,
                       enum survey_depth depth)
{
    *survey = (struct survey){.uses_default_folder = options->data_count == 0};
    if (!data_default_folder(survey->default_folder))
        survey->default_folder[0] = '\0';
    return data_inventory_make(&survey->inventory, options->data, options->data_count, depth);
}

bool survey_source(struct survey *survey, struct corefs *tree, enum survey_depth depth)
{
    if (!survey_data_files(survey, &tree->options, depth))
        return false;
    survey->games = depth == SURVEY_QUICK ? data_registry_games(tree) : game_guess_make(tree, true);
    if (survey->inventory.found.is_incomplete)
        return true;
    return find_lacks(survey) && (survey->lack_count == 0 || survey->uses_default_folder ||
                                  look_in_default_folder(survey, depth));
}

void survey_free(struct survey *survey)
{
    data_inventory_free(&survey->inventory);
    free(survey->lacks);
}
