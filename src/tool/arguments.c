#include "tool/arguments.h"

#include <getopt.h>
#include <stdio.h>

#include "base/memory.h"
#include "text/option_list.h"
#include "tool/commands.h"

enum {
    LONG_HELP = UINT8_MAX + 1, /* grep has a -h of its own */
    FIRST_LONG_FLAG,           /* what getopt_long returns, plus the flag's index */
};

/* A command's flags and the common ones, as getopt_long takes them. */
struct getopt_table {
    char letters[sizeof ":o:hV" + 2 * (size_t)MAX_FLAGS];
    struct option names[MAX_FLAGS + 3];
};

static void fill_table(struct getopt_table *table, const struct flag *flags)
{
    *table = (struct getopt_table){
        ":o:hV", {{.name = "help", .val = LONG_HELP}, {.name = "version", .val = 'V'}}};
    char *letter = strchr(table->letters, '\0');
    for (int i = 0; flags && flags[i].name; i++) {
        table->names[2 + i] =
            (struct option){flags[i].name, flags[i].value != NULL, .val = FIRST_LONG_FLAG + i};
        if (flags[i].letter)
            *letter++ = flags[i].letter;
        if (flags[i].letter && flags[i].value)
            *letter++ = ':';
    }
}

static const struct flag *find_flag(const struct flag *flags, int found)
{
    if (found >= FIRST_LONG_FLAG)
        return &flags[found - FIRST_LONG_FLAG];
    while (flags->name && flags->letter != found)
        flags++;
    return flags->name ? flags : NULL;
}

/* Flags may come before it. Of those, only -o takes the next word. */
static const char *find_command_name(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        const char *word = words[i];
        if (word[0] != '-' || word[1] == '\0')
            return word;
        i += word[1] != '-' && strchr(word, 'o') == word + strlen(word) - 1;
    }
    return NULL;
}

static const struct command *find_command(const char *name)
{
    for (const struct command *command = commands; name && command->name; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
    }
    return NULL;
}

static void add_word(struct word_list *list, const char *word)
{
    need_memory(ARRAY_RESERVE(list->all, list->capacity, list->count + 1));
    list->all[list->count++] = word;
}

static void set_flag(struct invocation *invocation, const struct flag *flag)
{
    void *field = (char *)invocation + flag->field;
    if (flag->value)
        add_word(field, optarg);
    else
        *(bool *)field = true;
}

static bool refuse_flag(const struct command *command, const char *word)
{
    const char letter[] = {'-', (char)optopt, '\0'};
    bool is_long = optopt == 0 || strncmp(word, "--", 2) == 0;
    for (const struct command *other = commands; command && other->name; other++) {
        for (const struct flag *flag = other->flags; flag->name; flag++) {
            if (is_long ? strcmp(word + 2, flag->name) == 0 : flag->letter == optopt)
                return complain("%s has no %s (see corefs-tool %s --help)", command->name,
                                is_long ? word : letter, command->name);
        }
    }
    return complain("unknown option '%s' (see corefs-tool --help)", is_long ? word : letter);
}

/* `command` may be NULL. False if there is nothing more to do. */
static bool read_flags(int count, char **words, const struct command *command,
                       struct invocation *invocation)
{
    struct getopt_table table;
    fill_table(&table, command ? command->flags : NULL);
    for (int found; (found = getopt_long(count, words, table.letters, table.names, NULL)) != -1;) {
        const struct flag *flag = command ? find_flag(command->flags, found) : NULL;
        if (flag) {
            set_flag(invocation, flag);
            continue;
        }
        switch (found) {
        case 'h':
        case LONG_HELP:
            commands_print_help(command);
            return false;
        case 'V':
            puts("corefs-tool " COREFS_VERSION);
            return false;
        case 'o':
            for (const char *option; (option = option_list_next(&optarg));)
                add_word(&invocation->options, option);
            break;
        case ':':
            return complain("%s needs %s after it (see corefs-tool --help)", words[optind - 1],
                            optopt == 'o' ? "a list of options" : "a value");
        default:
            return refuse_flag(command, words[optind - 1]);
        }
    }
    return true;
}

void complain_of_usage(const char *name)
{
    const struct command *command = find_command(name);
    complain("usage: corefs-tool %s [-o OPTION,...] %s", name, command->usage);
}

static bool asks_for_help(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return true;
    }
    return false;
}

command_runner *arguments_parse(int count, char **words, struct invocation *invocation)
{
    const char *name = find_command_name(count, words);
    const struct command *command = find_command(name);
    if (name && !command && !asks_for_help(count, words)) {
        complain("unknown command '%s' (see corefs-tool --help)", name);
        return NULL;
    }
    if (!read_flags(count, words, command, invocation))
        return NULL;
    if (!command) {
        complain("usage: corefs-tool COMMAND ARGUMENT... (see corefs-tool --help)");
        return NULL;
    }
    invocation->operands = words + optind + 1;
    invocation->operand_count = (size_t)(count - optind - 1);
    if (invocation->operand_count >= command->min_operands &&
        invocation->operand_count <= command->max_operands &&
        !(invocation->overwrites && invocation->keeps))
        return command->run;
    complain_of_usage(name);
    return NULL;
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->options.all);
    free(invocation->patterns.all);
    free(invocation->includes.all);
    free(invocation->languages.all);
}
