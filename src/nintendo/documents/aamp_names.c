#include "nintendo/documents/aamp_names.h"

#include "base/memory.h"
#include "format/formats.h"
#include "text/decimal.h"

enum {
    MAX_PADDED_WIDTH = 3,
};

struct guess {
    uint32_t hash;
    size_t index;
    char *storage;
    struct bytes name;
    size_t work;
};

/* Tries `number` after the first `stem_size` bytes of the storage, with each padding. */
static bool try_number(struct guess *guess, size_t stem_size, size_t number)
{
    char digits[DECIMAL_SIZE];
    size_t length = (size_t)(decimal_unsigned(digits, number) - digits);
    for (size_t width = length; width <= MAX(length, MAX_PADDED_WIDTH); width++) {
        memset(guess->storage + stem_size, '0', width - length);
        memcpy(guess->storage + stem_size + width - length, digits, length);
        guess->name = bytes_of(guess->storage, stem_size + width);
        guess->work += guess->name.size;
        if (name_hash(guess->name) == guess->hash)
            return true;
    }
    return false;
}

static bool try_stem(struct guess *guess, struct bytes stem)
{
    memcpy(guess->storage, stem.data, stem.size);
    for (size_t number = guess->index; number <= guess->index + 1; number++) {
        if (try_number(guess, stem.size, number))
            return true;
        guess->storage[stem.size] = '_';
        if (try_number(guess, stem.size + 1, number))
            return true;
    }
    return false;
}

static bool try_parent(struct guess *guess, struct bytes parent)
{
    static const char *const endings[] = {"", "s", "es", "List", "_list"};
    for (size_t i = 0; i < COUNT_OF(endings) && parent.size <= MAX_LISTED_NAME; i++) {
        size_t length = strlen(endings[i]);
        if (parent.size > length &&
            memcmp(parent.data + parent.size - length, endings[i], length) == 0 &&
            try_stem(guess, bytes_of(parent.data, parent.size - length)))
            return true;
    }
    return false;
}

static bool has_list(struct context *context)
{
    struct loaded_data file = {0};
    for (size_t i = 0; !file.value && context_data_file(context, &crc_name_lists, i, &file);)
        i++;
    return file.value != NULL;
}

struct bytes aamp_name(struct document *document, uint32_t hash, struct bytes parent, size_t index,
                       char storage[AAMP_NAME_SIZE])
{
    struct context *context = document->subject->context;
    struct bytes listed = name_lists_find(context, &crc_name_lists, hash, true);
    if (listed.size > 0 || !has_list(context))
        return listed;
    struct guess guess = {.hash = hash, .index = index, .storage = storage};
    bool is_found = try_parent(&guess, parent) || try_stem(&guess, bytes_of_string("Child")) ||
                    try_stem(&guess, bytes_of_string("Children"));
    document->work += guess.work;
    return is_found ? guess.name : listed;
}
