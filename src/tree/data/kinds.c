#include "tree/data/kinds.h"

#include "base/memory.h"
#include "decima/archives/path_list.h"
#include "decima/types/database.h"
#include "format/name_lists.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/key_names.h"
#include "nintendo/archives/dictionaries.h"

static const struct data_kind *const kinds[] = {
    &named_type_databases, &hashed_type_databases, &zstd_dictionary_files, &glacier_hash_lists,
    &pack_path_lists,      &glacier_key_lists,     &aamp_name_lists,
};

const struct data_kind *data_kind_at(size_t number)
{
    return number < COUNT_OF(kinds) ? kinds[number] : NULL;
}

kind_set data_kind_bit(const struct data_kind *kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i] == kind)
            return 1U << i;
    }
    return 0;
}
