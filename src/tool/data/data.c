/* corefs-tool data: which data files are in use and which a source lacks, and fetching those. */
#include "text/path.h"
#include "tool/command.h"
#include "tool/data/fetch.h"
#include "tool/data/report.h"

/* Of `tree` or, if that is NULL, only of the data files that `options` name. */
static void make_survey(struct survey *survey, struct corefs *tree,
                        const struct corefs_options *options)
{
    need_memory(tree ? survey_source(survey, tree, SURVEY_FULL)
                     : survey_data_files(survey, options, SURVEY_FULL));
}

static bool is_wanted(const struct survey *survey, const struct published_file *file,
                      bool wants_all)
{
    for (size_t i = 0; i < survey->lack_count; i++) {
        if (survey->lacks[i].file == file)
            return true;
    }
    return wants_all;
}

/* A usable file of the same name may be the user's own list, so it is not overwritten. */
static bool may_replace(const struct data_inventory *inventory, const char *folder,
                        const char *name)
{
    char path[PATH_MAX];
    for (size_t i = 0; path_join(path, folder, name) && i < inventory->found.count; i++) {
        if (inventory->files[i].kind && strcmp(inventory->files[i].file->label, path) == 0)
            return complain("%s is not the published file; rename it, and fetch again", path);
    }
    return true;
}

/* Skips what is already usable in the default folder. Returns whether anything was fetched. */
static bool fetch_lacking(const struct survey *survey, bool wants_all)
{
    bool is_default_in_use = survey->uses_default_folder;
    if (survey->default_folder[0] == '\0')
        return complain("there is no folder to fetch into: set HOME or XDG_DATA_HOME");
    SCOPED(data_inventory_free) struct data_inventory hidden = {0};
    need_memory(is_default_in_use || data_inventory_make(&hidden, NULL, 0, SURVEY_FULL));

    const struct data_inventory *present = is_default_in_use ? &survey->inventory : &hidden;
    bool has_fetched = false;
    for (const struct published_file *file = published_files; file->name; file++) {
        if (file->url && is_wanted(survey, file, wants_all) &&
            !data_inventory_provides(present, file) &&
            may_replace(present, survey->default_folder, file->name))
            has_fetched |= fetch_file(file, survey->default_folder);
    }
    return has_fetched;
}

static enum exit_status status_of(const struct survey *survey)
{
    for (size_t i = 0; i < survey->lack_count; i++) {
        const struct lack *lack = &survey->lacks[i];
        if (!lack->is_optional && (lack->file->url || lack->is_in_default_folder))
            return EXIT_FINDING;
    }
    return EXIT_OK;
}

enum exit_status run_data(const struct invocation *invocation)
{
    const char *source = invocation->operand_count > 0 ? invocation->operands[0] : NULL;
    const struct tree_needs needs = {.surveys_data = true};
    struct corefs *tree = source ? open_tree(invocation, source, &needs) : NULL;
    struct corefs_options *options = source ? NULL : make_options(invocation, &needs);
    if (!tree && !options)
        return EXIT_ERROR;

    struct survey survey;
    make_survey(&survey, tree, options);
    if (invocation->fetches && fetch_lacking(&survey, !source)) {
        survey_free(&survey);
        make_survey(&survey, tree, options);
    }
    (invocation->wants_json ? data_report_print_json : data_report_print)(&survey, source);

    enum exit_status status = status_of(&survey);
    survey_free(&survey);
    corefs_close(tree);
    corefs_options_free(options);
    return status;
}
