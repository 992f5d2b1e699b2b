#include <stdio.h>

#include "tool/arguments.h"
#include "tool/tree_files.h"
#include "tool/typed_path.h"

static void print_pieces(void *argument, const struct iovec *pieces, int count)
{
    (void)argument;
    for (int i = 0; i < count && !ferror(stdout); i++)
        fwrite(pieces[i].iov_base, 1, pieces[i].iov_len, stdout);
}

/* Whether corefs wrote the file as text, and so has escaped its control characters. */
static bool is_own_text(const struct corefs_stat *file, const char *path)
{
    return file->view == COREFS_VIEW_JSON || file->view == COREFS_VIEW_TEXT ||
           file->view == COREFS_VIEW_RESOLVED || strcmp(basename(path), "ERROR.txt") == 0;
}

static int print_text(struct corefs *tree, corefs_node file)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    int result = file_load(tree, file, &text);
    if (result == 0)
        print_buffer(&text);
    return result;
}

static void print_file(struct corefs *tree, const struct tree_path *file, const char *typed)
{
    if (output_is_terminal() && is_own_text(&file->stat, file->path))
        succeeded(print_text(tree, file->stat.node), typed);
    else
        succeeded(file_stream(tree, file->stat.node, print_pieces, NULL), typed);
}

enum exit_status run_cat(const struct invocation *invocation)
{
    SCOPED(source_close) struct open_source source;
    if (!source_open(&source, invocation, invocation->operands[0], NULL))
        return EXIT_ERROR;
    if (invocation->operand_count == 1 && source.top.stat.type == COREFS_FOLDER)
        complain_of_usage("cat");
    else if (invocation->operand_count == 1)
        print_file(source.tree, &source.top, source.operand);
    for (size_t i = 1; i < invocation->operand_count; i++) {
        struct tree_path file;
        if (source_find(&source, invocation->operands[i], false, &file))
            print_file(source.tree, &file, invocation->operands[i]);
    }
    return EXIT_OK;
}
