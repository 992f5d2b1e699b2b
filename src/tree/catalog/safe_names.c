#include "tree/catalog/safe_names.h"

#include <ctype.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <wctype.h>

#include "base/memory.h"
#include "text/text.h"

enum {
    MAX_EXTENSION = 24, /* a longer tail does not count as an extension */
    ESCAPE_SIZE = 3,
    MAX_ESCAPED_TITLE = 180, /* leaves room for an id and any suffix */
};

static size_t extension_start(struct bytes name)
{
    const uint8_t *dot = name.size > 1 ? memrchr(name.data + 1, '.', name.size - 1) : NULL;
    size_t start = dot ? (size_t)(dot - name.data) : name.size;
    return name.size - start <= MAX_EXTENSION ? start : name.size;
}

/* The second byte of a C1 control is no character by itself, so it gets escaped too. */
static bool is_forbidden(const uint8_t *at, const uint8_t *end)
{
    static const bool punctuation[0x80] = {
        ['/'] = true, ['\\'] = true, [':'] = true, ['*'] = true, ['?'] = true,
        ['"'] = true, ['<'] = true,  ['>'] = true, ['|'] = true, ['%'] = true,
    };
    return utf8_control_length(at, end) > 0 || (*at < 0x80 && punctuation[*at]);
}

/* Writes whole characters and whole escapes while they fit, and returns the length. */
static size_t escape(struct bytes text, char *to, size_t room)
{
    const uint8_t *end = text.data + text.size;
    size_t length = 0;
    for (const uint8_t *at = text.data; at < end;) {
        size_t size = is_forbidden(at, end) ? 0 : utf8_length(at, end);
        if (length + (size > 0 ? size : ESCAPE_SIZE) > room)
            break;
        if (size == 0)
            length += (size_t)snprintf(to + length, ESCAPE_SIZE + 1, "%%%02X", *at++);
        for (; size > 0; size--)
            to[length++] = (char)*at++;
    }
    to[length] = '\0';
    return length;
}

void name_make_safe(struct bytes name, bool keep_extension, size_t limit, char safe[NAME_SIZE])
{
    static const char *const only_dots[] = {"%00", "%2E", "%2E%2E"};
    if (name.size <= 2 && bytes_equal(name, bytes_of("..", name.size))) {
        snprintf(safe, NAME_SIZE, "%s", only_dots[name.size]);
        return;
    }
    size_t split = keep_extension ? extension_start(name) : name.size;
    char extension[MAX_EXTENSION * ESCAPE_SIZE + 1];
    size_t extension_length =
        escape(bytes_of(name.data + split, name.size - split), extension, sizeof extension - 1);
    size_t length = escape(bytes_of(name.data, split), safe, limit - extension_length);
    memcpy(safe + length, extension, extension_length + 1);
}

bool name_escape_c1(struct bytes name, char escaped[NAME_SIZE])
{
    struct buffer out = buffer_over(escaped, NAME_SIZE, MAX_NAME_LENGTH);
    for (const uint8_t *at = name.data, *end = at + name.size; at < end; at++) {
        if (utf8_control_length(at, end) == 2) {
            buffer_printf(&out, "%%%02X%%%02X", at[0], at[1]);
            at++;
        } else {
            buffer_append_byte(&out, *at);
        }
    }
    return strlen(buffer_string(&out)) > name.size;
}

struct bytes name_cut_title(struct bytes title, enum title_rule rule)
{
    const uint8_t *end = title.data + title.size;
    size_t length = 0;
    for (size_t cost = 0; length < title.size;) {
        const uint8_t *at = title.data + length;
        size_t size = utf8_length(at, end);
        bool is_punctuation = size == 1 && !isalnum(*at) && *at != '_';
        bool is_escaped = size == 0 || is_forbidden(at, end) ||
                          (rule == TITLE_FITS_ALL_PUNCTUATION_ESCAPED && is_punctuation);
        cost += is_escaped ? ESCAPE_SIZE * MAX(size, 1) : size;
        if (cost > MAX_ESCAPED_TITLE)
            break;
        length += MAX(size, 1);
    }
    return bytes_of(title.data, length);
}

void name_add_number(const char *name, unsigned number, bool keep_extension, size_t limit,
                     char numbered[NAME_SIZE])
{
    size_t split = keep_extension ? extension_start(bytes_of_string(name)) : strlen(name);
    char ending[MAX_EXTENSION + sizeof "~4294967295"];
    size_t ending_length = (size_t)snprintf(ending, sizeof ending, "~%u%s", number, name + split);
    size_t kept = MIN(split, limit - ending_length);
    while (kept < split && kept > 0 && utf8_is_continuation((uint8_t)name[kept]))
        kept--;
    memcpy(mempcpy(numbered, name, kept), ending, ending_length + 1);
}

static locale_t unicode;

static void open_unicode_locale(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Through upper case, as Windows does it, since a letter may have two small forms. */
static uint32_t fold_letter(uint32_t code_point)
{
    return towlower_l(towupper_l(code_point, unicode), unicode);
}

static struct bytes fold_unicode(struct bytes name, uint8_t folded[FOLDED_NAME_SIZE])
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_unicode_locale);
    struct buffer out = buffer_over(folded, FOLDED_NAME_SIZE, FOLDED_NAME_SIZE);
    for (size_t i = 0; i < name.size;) {
        size_t length = unicode ? utf8_length(name.data + i, name.data + name.size) : 0;
        if (length > 1)
            text_append_code_point(&out, fold_letter(utf8_decode(name.data + i, length)));
        else
            buffer_append_byte(&out, ascii_lower(name.data[i]));
        i += MAX(length, 1);
    }
    return buffer_bytes(&out);
}

struct bytes name_fold(struct bytes name, uint8_t folded[FOLDED_NAME_SIZE])
{
    uint8_t all_bits = 0;
    for (size_t i = 0; i < name.size; i++) {
        all_bits |= name.data[i];
        folded[i] = ascii_lower(name.data[i]);
    }
    return all_bits < 0x80 ? bytes_of(folded, name.size) : fold_unicode(name, folded);
}
