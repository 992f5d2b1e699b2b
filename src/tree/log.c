#include "tree/log.h"

#include <limits.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "tree/state.h"

void tree_log(struct corefs *tree, uint64_t owner, const char *file, const struct error *fault)
{
    char text[ERROR_TEXT_SIZE];
    uint64_t hash = hash_bytes(owner, bytes_of_string(error_describe(fault, text)));
    if (!tree->options.log ||
        atomic_exchange(&tree->logged[hash % REMEMBERED_LOG_LINES], hash) == hash)
        return;
    char line[PATH_MAX + ERROR_TEXT_SIZE];
    snprintf(line, sizeof line, "%s: %s", file, text);
    utf8_make_printable(line);
    tree->options.log(tree->options.log_argument, line);
}
