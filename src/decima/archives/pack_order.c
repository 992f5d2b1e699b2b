#include "decima/archives/pack_order.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/murmur3.h"
#include "decima/archives/pack.h"
#include "text/text.h"

#define PATCH "patch"

static const char *const stems[] = {
    "initial", "area00",    "beach01",   "remainder", "area01",   "area02",
    "area04",  "warrior01", "warrior02", "warrior03", "frange01", PATCH,
};

static const char *const language_endings[] = {
    "",         "_english", "_french",   "_spanish", "_german",   "_italian", "_portuguese",
    "_russian", "_polish",  "_japanese", "_latamsp", "_latampor", "_greek",
};

void pack_name_hash(const char *stem, char hashed[NAME_SIZE])
{
    struct murmur3_digest digest = murmur3(bytes_of_string(stem));
    memcpy(text_write_hex(hashed, digest.bytes, sizeof digest.bytes), PACK_SUFFIX,
           sizeof PACK_SUFFIX);
}

static bool is_hashed(const char *name)
{
    size_t digits = strspn(name, "0123456789abcdef");
    return digits == 2 * sizeof(struct murmur3_digest) && strcmp(name + digits, PACK_SUFFIX) == 0;
}

static bool recover_name(char name[NAME_SIZE])
{
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        for (size_t j = 0; j < COUNT_OF(language_endings); j++) {
            char stem[NAME_SIZE];
            char hashed[NAME_SIZE];
            stpcpy(stpcpy(stem, stems[i]), language_endings[j]);
            pack_name_hash(stem, hashed);
            if (strcmp(hashed, name) == 0) {
                stpcpy(stpcpy(name, stem), PACK_SUFFIX);
                return true;
            }
        }
    }
    return false;
}

bool pack_name_resolve(struct pack_name *name, const char *stored)
{
    name->stored = stored;
    snprintf(name->plain, sizeof name->plain, "%s", stored);
    ascii_copy_lower(name->plain, bytes_of_string(name->plain));
    if (!text_ends_with_nocase(name->plain, PACK_SUFFIX) || strstr(name->plain, "debug"))
        return false;
    return !is_hashed(name->plain) || recover_name(name->plain);
}

static bool is_patch(const struct pack_name *name)
{
    return strncmp(name->plain, PATCH, strlen(PATCH)) == 0;
}

static int compare_names(const void *a, const void *b)
{
    const struct pack_name *first = a;
    const struct pack_name *second = b;
    if (is_patch(first) != is_patch(second))
        return is_patch(first) - is_patch(second);
    int order = strcmp(first->plain, second->plain);
    return order != 0 ? order : strcmp(first->stored, second->stored);
}

void pack_names_sort(struct pack_name *names, size_t count)
{
    qsort(names, count, sizeof *names, compare_names);
}
