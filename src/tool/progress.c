#include "tool/progress.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

#define ERASE_LINE "\r\033[K"

enum {
    REDRAW_MS = 100,
    BAR_WIDTH = 20,
    USUAL_COLUMNS = 80,
};

static struct {
    bool is_shown, is_counting;
    int64_t started_ms;
    _Atomic int64_t drawn_ms;
    _Atomic uint64_t expected_files, files, bytes;
} progress;

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                           : USUAL_COLUMNS;
}

static void describe_work(char *line, size_t size)
{
    uint64_t files = progress.files;
    uint64_t total = MAX(progress.expected_files, files);
    double share = total > 0 ? (double)files / (double)total : 1;
    double seconds = (double)(clock_ms() - progress.started_ms + 1) / 1000;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    char left[32] = "-:--";
    if (share > 0) {
        uint64_t rest = (uint64_t)(seconds * (1 - share) / share);
        snprintf(left, sizeof left, "%" PRIu64 ":%02" PRIu64, rest / 60, rest % 60);
    }
    snprintf(line, size, "[%-*s] %3d%%  %" PRIu64 "/%" PRIu64 " files  %.1f MB/s  %s left",
             BAR_WIDTH, bar, (int)(share * 100), files, total,
             (double)progress.bytes / 1e6 / seconds, left);
}

static void draw(const char *end)
{
    char line[2 * USUAL_COLUMNS];
    if (progress.is_counting)
        snprintf(line, sizeof line, "counting: %" PRIu64 " files",
                 (uint64_t)progress.expected_files);
    else
        describe_work(line, sizeof line);
    fprintf(stderr, ERASE_LINE "%.*s%s", terminal_columns() - 1, line, end);
}

static bool is_due(void)
{
    int64_t now = clock_ms();
    int64_t drawn = progress.drawn_ms;
    return now - drawn >= REDRAW_MS &&
           atomic_compare_exchange_strong(&progress.drawn_ms, &drawn, now);
}

bool progress_begin(void)
{
    const char *terminal = getenv("TERM");
    progress.is_counting = true;
    progress.is_shown = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    return progress.is_shown;
}

void progress_expect_file(void)
{
    progress.expected_files++;
    if (progress.is_shown && is_due())
        draw("");
}

void progress_start_work(void)
{
    progress.is_counting = false;
    progress.started_ms = clock_ms();
}

void progress_add(uint64_t files, uint64_t bytes)
{
    if (!progress.is_shown)
        return;
    progress.files += files;
    progress.bytes += bytes;
    if (is_due())
        draw("");
}

void progress_end(void)
{
    if (progress.is_shown)
        draw("\n");
    progress.is_shown = false;
}

void progress_show_transfer(const char *name, uint64_t done, uint64_t total)
{
    if (!progress.is_shown || (!is_due() && (total == 0 || done < total)))
        return;
    double share = total > 0 ? (double)MIN(done, total) / (double)total : 0;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    char line[2 * USUAL_COLUMNS];
    snprintf(line, sizeof line, "[%-*s] %3d%%  %.1f MB  %s", BAR_WIDTH, bar, (int)(share * 100),
             (double)done / 1e6, name);
    fprintf(stderr, ERASE_LINE "%.*s", terminal_columns() - 1, line);
}

void progress_erase(void)
{
    fputs(progress_eraser(), stderr);
    progress.is_shown = false;
}

const char *progress_eraser(void)
{
    return progress.is_shown ? ERASE_LINE : "";
}
