#include "tool/commands.h"

#include <ctype.h>
#include <stdio.h>

#define FLAGS(...) ((const struct flag[]){__VA_ARGS__, {0}})
#define NO_FLAGS ((const struct flag[]){{0}})
#define FIELD(name) offsetof(struct invocation, name)
/* clang-format off */
#define JSON_FLAG {0, "json", NULL, FIELD(wants_json), "write JSON"}

const struct command commands[] = {
    {"ls", "[-l] [-R] SOURCE [PATH]", "list a folder of the tree", 1, 2, run_ls,
     FLAGS({'l', "long", NULL, FIELD(is_long), "show permissions, sizes and times"},
           {'R', "recursive", NULL, FIELD(is_recursive), "show every path below the folder"}),
     "Example: corefs-tool ls romfs/Pack/Actor/Horse.pack.zs/Actor\n"},

    {"cat", "SOURCE PATH...", "write files to standard output", 1, SIZE_MAX, run_cat, NO_FLAGS,
     "A SOURCE that leads to a view or a member needs no PATH.\n"
     "Example: corefs-tool cat game scenes/gate.core/dialogue/English.tsv\n"},

    {"extract", "[-f|-k] [--flat] SOURCE DEST [GLOB...]", "copy the tree, or part of it",
     2, SIZE_MAX, run_extract,
     FLAGS({'f', "force", NULL, FIELD(overwrites), "replace files that exist"},
           {'k', "keep", NULL, FIELD(keeps), "pass over files that exist"},
           {0, "flat", NULL, FIELD(is_flat), "put all files into DEST itself, under unique names"}),
     "A GLOB with a slash matches from the root, and one without at any level.\n"
     "Example: corefs-tool extract --flat -o names=title game textures '*.png'\n"},

    {"grep", "[-EFilcw] [--include GLOB] [--json] PATTERN SOURCE [PATH...]",
     "search the JSON and text views, as grep -r would", 1, SIZE_MAX, run_grep,
     FLAGS({'E', "extended-regexp", NULL, FIELD(is_extended), "PATTERN is an extended regular expression"},
           {'F', "fixed-strings", NULL, FIELD(is_fixed), "PATTERN is plain text"},
           {'P', "perl-regexp", NULL, FIELD(is_perl), "PATTERN is in PCRE2's own syntax"},
           {'e', "regexp", "PATTERN", FIELD(patterns), "in place of the operand; repeatable"},
           {'i', "ignore-case", NULL, FIELD(ignore_case), "ignore letter case"},
           {'w', "word-regexp", NULL, FIELD(wants_words), "match whole words only"},
           {'l', "files-with-matches", NULL, FIELD(wants_names), "print only the paths"},
           {'c', "count", NULL, FIELD(wants_counts), "print each file's number of matching lines"},
           {'n', "line-number", NULL, FIELD(wants_numbers), "number the lines"},
           {'h', "no-filename", NULL, FIELD(hides_paths), "leave out the paths"},
           {'r', "recursive", NULL, FIELD(is_recursive), "accepted; the search always is"},
           {0, "include", "GLOB", FIELD(includes), "search only files of such names; repeatable"},
           JSON_FLAG),
     "-o sets the tree's options, unlike grep's; -o views= chooses other views than json:text.\n"
     "Exit status: 0 if a line matched, 1 if none did, 2 for trouble or a damaged file.\n"
     "Example: corefs-tool grep -w MaxLife romfs Pack/Actor\n"},

    {"text", "[--json] [--language NAME]... SOURCE [PATH...]",
     "write all of a game's text as one CSV table", 1, SIZE_MAX, run_text,
     FLAGS({0, "language", "NAME", FIELD(languages), "give only this language; repeatable"},
           JSON_FLAG),
     "The columns are path, key, speaker, and one for each language, as the game names it.\n"
     "Example: corefs-tool text --language USen --language JPja romfs > text.csv\n"},

    {"verify", "[--json] SOURCE", "check every checksum, table and view", 1, 1, run_verify,
     FLAGS(JSON_FLAG),
     "Exit status: 1 if there is a fault.\n"},

    {"diff", "[--json] [--mod] [--stat] [--labels] OLD NEW [GLOB...]",
     "show what a patch or mod changed", 2, SIZE_MAX, run_diff,
     FLAGS({0, "mod", NULL, FIELD(is_mod), "OLD is a game, and NEW a mod of it"},
           {0, "stat", NULL, FIELD(wants_stat), "a line for each file, with its counts"},
           {0, "labels", NULL, FIELD(wants_labels), "name elements by their identity, as on a terminal"},
           JSON_FLAG),
     "Exit status: 1 if there is a change.\n"
     "Example: corefs-tool diff --mod game mod.zip\n"},

    {"conflicts", "[--json] GAME MOD...", "show which mods fight, over which value or file",
     2, SIZE_MAX, run_conflicts, FLAGS(JSON_FLAG),
     "Exit status: 1 if there is a conflict.\n"
     "Example: corefs-tool conflicts game ~/mods/*\n"},

    {"show", "FILE", "print one file as text, for a person or for git", 1, 1, run_show, NO_FLAGS,
     "Example: git config diff.corefs.textconv 'corefs-tool show'\n"},

    {"refs", "[--json] SOURCE ID", "find an object, its uses and its users", 2, 2, run_refs,
     FLAGS(JSON_FLAG),
     "ID is a UUID, a HITMAN resource's id or path, or a Zelda path or actor.\n"
     "Exit status: 1 if nothing has it.\n"
     "Example: corefs-tool refs romfs Weapon_Sword_070\n"},

    {"data", "[--json] [--fetch] [SOURCE]", "list data files, and get what a game lacks",
     0, 1, run_data,
     FLAGS({0, "fetch", NULL, FIELD(fetches), "download what SOURCE lacks, or else everything"},
           JSON_FLAG),
     "Exit status: 1 if a file that can be fetched is missing.\n"},

    {0},
};
/* clang-format on */

enum {
    HELP_COLUMN = 21,
};

static void print_flag(const struct flag *flag, const char *command)
{
    int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    width += printf("--%s%s%s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s%s%s\n", HELP_COLUMN - width, "", command ? command : "", command ? ": " : "",
           flag->help);
}

static void print_summary(void)
{
    puts("Usage: corefs-tool COMMAND [-o OPTION,...] ARGUMENT...\n"
         "Read the tree that corefs mounts, without mounting it.\n");
    for (const struct command *command = commands; command->name; command++)
        printf("  %s %s\n      %s\n", command->name, command->usage, command->purpose);
    putchar('\n');
    for (const struct command *command = commands; command->name; command++) {
        for (const struct flag *flag = command->flags; flag->name; flag++) {
            if (flag->field != FIELD(wants_json))
                print_flag(flag, command->name);
        }
    }
    print_flag(&(struct flag)JSON_FLAG, NULL);
}

void commands_print_help(const struct command *command)
{
    if (command) {
        printf("Usage: corefs-tool %s [-o OPTION,...] %s\n%c%s.\n\n", command->name, command->usage,
               toupper((unsigned char)command->purpose[0]), command->purpose + 1);
        for (const struct flag *flag = command->flags; flag->name; flag++)
            print_flag(flag, NULL);
    } else {
        print_summary();
    }
    printf("  %s --help         show this help%s\n"
           "  -V, --version      show the version\n"
           "\n%s\n%s"
           "See corefs-tool(1) and corefs-tree(5).\n",
           command && command->run == run_grep ? "   " : "-h,",
           command ? "" : "; after a COMMAND, only its own", corefs_options_help(),
           command ? command->notes
                   : "Exit status: 0, 1 for a difference, a conflict, a fault, no match, an "
                     "unknown id or a\nlacking data file, 2 for trouble.\n");
}
