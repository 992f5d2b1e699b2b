#include "tool/verify/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "corefs/corefs.h"
#include "text/json.h"
#include "tool/output.h"

#define NO_FORMAT "other"

static const char *const headings[TALLY_COLUMNS] = {"files", "objects", "decoded", "unsplit"};

static struct tally *tally_of(struct summary *summary, const char *format)
{
    size_t at = 0;
    while (at < summary->count && strcmp(summary->tallies[at].format, format) < 0)
        at++;
    if (at == summary->count || strcmp(summary->tallies[at].format, format) != 0) {
        need_memory(ARRAY_RESERVE(summary->tallies, summary->capacity, summary->count + 1));
        struct tally *tally = &summary->tallies[at];
        memmove(tally + 1, tally, (summary->count++ - at) * sizeof *tally);
        *tally = (struct tally){.format = format};
    }
    return &summary->tallies[at];
}

void summary_add(struct summary *summary, const char *format, enum tally_column column,
                 uint64_t amount)
{
    pthread_mutex_lock(&summary->lock);
    tally_of(summary, format ? format : NO_FORMAT)->counts[column] += amount;
    pthread_mutex_unlock(&summary->lock);
}

bool summary_has_format(const struct summary *summary)
{
    return summary->count > 1 ||
           (summary->count == 1 && strcmp(summary->tallies->format, NO_FORMAT) != 0);
}

static void print_table(const struct summary *summary)
{
    int width = (int)strlen("format");
    for (size_t i = 0; i < summary->count; i++)
        width = MAX(width, (int)strlen(summary->tallies[i].format));
    printf("%-*s", width, "format");
    for (size_t column = 0; column < TALLY_COLUMNS; column++)
        printf(" %10s", headings[column]);
    for (size_t i = 0; i < summary->count; i++) {
        printf("\n%-*s", width, summary->tallies[i].format);
        for (size_t column = 0; column < TALLY_COLUMNS; column++)
            printf(" %10" PRIu64, summary->tallies[i].counts[column]);
    }
    putchar('\n');
}

void summary_print(const struct summary *summary, const struct faults *faults)
{
    for (size_t i = 0; i < faults->count; i++) {
        print_escaped(faults->all[i].path);
        fputs(": ", stdout);
        print_escaped(faults->all[i].text);
        fputs(i + 1 < faults->count ? "\n" : "\n\n", stdout);
    }
    print_table(summary);
    printf("\ncorefs " COREFS_VERSION " found %zu fault%s.\n", faults->count,
           faults->count == 1 ? "" : "s");
}

static void write_faults(struct json *json, const struct faults *faults)
{
    json_put_array(json, "faults");
    for (size_t i = 0; i < faults->count; i++) {
        json_begin_line_object(json);
        json_put_string(json, "path", faults->all[i].path);
        json_put_string(json, "error", faults->all[i].text);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_tallies(struct json *json, const struct summary *summary)
{
    json_put_object(json, "formats");
    for (size_t i = 0; i < summary->count; i++) {
        json_put_line_object(json, summary->tallies[i].format);
        for (size_t column = 0; column < TALLY_COLUMNS; column++)
            json_put_number(json, headings[column], (int64_t)summary->tallies[i].counts[column]);
        json_end_object(json);
    }
    json_end_object(json);
}

void summary_print_json(const struct summary *summary, const struct faults *faults)
{
    SCOPED(buffer_free) struct buffer out = buffer_empty(SIZE_MAX);
    struct json json = json_writer(&out);
    json_begin_object(&json);
    json_put_string(&json, "version", COREFS_VERSION);
    write_faults(&json, faults);
    write_tallies(&json, summary);
    json_end_object(&json);
    json_finish(&json);
    print_buffer(&out);
}
