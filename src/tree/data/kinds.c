#include "tree/data/kinds.h"

#include "base/memory.h"
#include "format/formats.h"

static const struct data_kind *const kinds[] = {
#define READER(name)
#define DATA_KIND(name) &(name),
#include "formats.def"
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
