#include "tool/grep/file_search.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/utf8.h"
#include "tool/damage.h"
#include "tool/tree_files.h"

#define FIRST_READ_SIZE (32 * KIB) /* as GNU grep's, which also looks there for a NUL */
#define MAX_KEPT_SIZE (16 * MIB)

struct file_scan {
    struct matcher *matcher;
    const struct step *step;
    const struct results *results;
    bool is_stored, is_binary, has_binary_match, is_over;
    uint64_t line_number; /* of the lines that have been counted */
    uint64_t match_count;
};

void searcher_open(struct searcher *searcher, const struct pattern *pattern)
{
    matcher_open(&searcher->matcher, pattern);
    searcher->text = buffer_empty(MAX_VIEW_SIZE);
}

void searcher_close(struct searcher *searcher)
{
    matcher_close(&searcher->matcher);
    buffer_free(&searcher->text);
}

static void count_lines(struct file_scan *scan, const uint8_t *from, const uint8_t *to)
{
    const struct invocation *invocation = scan->results->invocation;
    if (!invocation->wants_numbers && !invocation->wants_json)
        return;
    for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
        scan->line_number++;
}

static void add_match(struct file_scan *scan, struct bytes line)
{
    const struct invocation *invocation = scan->results->invocation;
    scan->match_count++;
    if (invocation->wants_names || invocation->wants_counts) {
        scan->is_over = invocation->wants_names;
    } else if (scan->is_binary || (scan->is_stored && !utf8_is_valid(line))) {
        scan->has_binary_match = true;
        scan->is_over = scan->is_binary;
    } else {
        results_add_line(scan->results, scan->line_number + 1, line, scan->matcher);
        scan->is_over = !walk_flush(scan->step);
    }
}

/* `text` is whole lines. Only the last of a file may lack its line break. */
static void search_lines(struct file_scan *scan, struct bytes text)
{
    if (text.size == 0)
        return;
    struct bytes lines = bytes_of(text.data, text.size - (text.data[text.size - 1] == '\n'));
    const uint8_t *counted = text.data;
    size_t offset = 0;
    for (struct bytes line;
         !scan->is_over && matcher_find_line(scan->matcher, lines, offset, &line);) {
        count_lines(scan, counted, line.data);
        counted = line.data;
        add_match(scan, line);
        offset = (size_t)(line.data - text.data) + line.size + 1;
    }
    if (scan->is_stored)
        count_lines(scan, counted, text.data + text.size);
    scan->is_over |= scan->matcher->error != 0;
}

/* Searches the lines that end between `from` and `to`, and takes them out of `text`. */
static void search_ended_lines(struct file_scan *scan, struct buffer *text, size_t from, size_t to)
{
    const uint8_t *last = memrchr(text->data + from, '\n', to - from);
    size_t done = last ? (size_t)(last + 1 - text->data) : 0;
    search_lines(scan, bytes_of(text->data, done));
    text->size -= done;
    memmove(text->data, text->data + done, text->size);
}

/* In a binary file, a NUL ends a line too. */
static void replace_nuls(struct buffer *text)
{
    for (size_t i = 0; i < text->size; i++)
        text->data[i] = text->data[i] == '\0' ? '\n' : text->data[i];
}

/* Reads a step at a time, and keeps only the line that a step ends within. */
static void search_stored(struct file_scan *scan, struct buffer *text, bool searches_binary)
{
    const struct step *step = scan->step;
    scan->is_stored = true;
    uint64_t offset = 0;
    for (size_t wanted = FIRST_READ_SIZE; !scan->is_over; offset += wanted, wanted = READ_STEP) {
        size_t kept = text->size;
        if (!succeeded(corefs_entry_lend(step->entry, offset, wanted, append_pieces, text),
                       step->path))
            break;
        if (text->over_limit) {
            complain("%s: a line passes the limit of %zu MiB", step->path, MAX_VIEW_SIZE / MIB);
            break;
        }
        need_memory(!text->failed);
        size_t size = text->size - kept;
        const uint8_t *nul = size > 0 ? memchr(text->data + kept, '\0', size) : NULL;
        if (nul && offset == 0 && !searches_binary)
            break;
        if (nul && offset > 0 && !scan->is_binary)
            search_ended_lines(scan, text, kept, (size_t)(nul - text->data));
        if (nul) {
            scan->is_binary = true;
            replace_nuls(text);
            kept = 0;
        }
        if (size < wanted) {
            search_lines(scan, buffer_bytes(text));
            break;
        }
        search_ended_lines(scan, text, kept, text->size);
    }
    corefs_entry_done(step->entry);
}

bool file_search(struct searcher *searcher, const struct step *step, const struct results *results,
                 bool searches_binary)
{
    struct file_scan scan = {&searcher->matcher, step, results};
    int result = damage_render(step, &searcher->text);
    if (result == -EINVAL)
        search_stored(&scan, &searcher->text, searches_binary);
    else if (succeeded(result, step->path))
        search_lines(&scan, buffer_bytes(&searcher->text));
    if (searcher->text.capacity > MAX_KEPT_SIZE)
        buffer_free(&searcher->text);
    buffer_rewind(&searcher->text, 0);

    if (searcher->matcher.error != 0)
        return false;
    if (results->invocation->wants_names && scan.match_count > 0)
        results_add_path(results);
    else if (!results->invocation->wants_names && results->invocation->wants_counts)
        results_add_count(results, scan.match_count);
    if (scan.has_binary_match)
        warn_user("%s: binary file matches", step->path);
    return scan.match_count > 0;
}
