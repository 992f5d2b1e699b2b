#include "text/csv.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "text/text.h"

/* A spreadsheet may trim the space before a formula. Excel for Japan takes full-width signs too. */
static bool could_be_formula(const char *cell)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    struct bytes trimmed = bytes_of_string(cell + strspn(cell, " \t\r\n"));
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (bytes_start_with(trimmed, starts[i]))
            return true;
    }
    return cell[0] == '\t' || cell[0] == '\r';
}

void csv_append_cell(struct buffer *out, struct bytes text)
{
    char storage[4 * KIB];
    SCOPED(buffer_free) struct buffer escaped = buffer_over(storage, sizeof storage, SIZE_MAX);
    text_append_lines(&escaped, text);
    const char *cell = buffer_string(&escaped);
    out->failed |= escaped.failed;
    /* LibreOffice offers more separators, and can keep a quoted cell from becoming a number. */
    bool could_be_number = cell[0] != '\0' && strchr("0123456789.($ ", cell[0]);
    const char *quote = could_be_number || strpbrk(cell, "\",;\t\r\n") ? "\"" : "";
    buffer_append_string(out, quote);
    buffer_append_string(out, could_be_formula(cell) ? "'" : "");
    for (const char *next; (next = strchr(cell, '"')); cell = next + 1) {
        buffer_append(out, cell, (size_t)(next - cell));
        buffer_append_string(out, "\"\"");
    }
    buffer_append_string(out, cell);
    buffer_append_string(out, quote);
}
