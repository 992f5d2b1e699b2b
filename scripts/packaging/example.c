/*
 * Prints the size and name of everything in one folder of a game's tree.
 *
 *     cc example.c $(pkg-config --cflags --libs corefs) -o example
 *     ./example GAME level.core/groups
 */
#include <corefs/corefs.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool print_entry(void *out, const struct corefs_entry *entry)
{
    struct corefs_stat stat;
    if (corefs_entry_stat(entry, &stat) == 0)
        fprintf(out, "%" PRIu64 "\t%s\n", stat.size, entry->name);
    return true;
}

int main(int count, char **words)
{
    struct corefs *tree;
    struct corefs_stat folder;
    char message[COREFS_MESSAGE_SIZE] = "usage: example SOURCE FOLDER";
    if (count != 3 || corefs_open(words[1], NULL, &tree, message) != 0) {
        fprintf(stderr, "%s\n", message);
        return 2;
    }
    int result = corefs_resolve(tree, words[2], &folder);
    if (result == 0)
        result = corefs_list(tree, folder.node, 0, print_entry, stdout);
    if (result != 0)
        fprintf(stderr, "%s: %s\n", words[2], strerror(-result));
    corefs_close(tree);
    return result != 0;
}
