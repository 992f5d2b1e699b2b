#include <stdio.h>

#include "tool/command.h"
#include "tool/tree_files.h"

static void print_pieces(void *argument, const struct iovec *pieces, int count)
{
    (void)argument;
    for (int i = 0; i < count && !ferror(stdout); i++)
        fwrite(pieces[i].iov_base, 1, pieces[i].iov_len, stdout);
}

enum exit_status run_cat(const struct invocation *invocation)
{
    struct corefs *tree = open_tree(invocation, invocation->operands[0], NULL);
    for (size_t i = 1; tree && i < invocation->operand_count; i++) {
        const char *path = invocation->operands[i];
        struct corefs_stat file;
        if (find_path(tree, path, &file))
            succeeded(file_stream(tree, file.node, print_pieces, NULL), path);
    }
    corefs_close(tree);
    return EXIT_OK;
}
