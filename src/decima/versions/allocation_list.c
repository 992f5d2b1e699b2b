#include "decima/versions/allocation_list.h"

#include "decima/fields/values.h"

enum {
    RECORD_VALUES = 5, /* size, alignment, bin, offset, owner */
};

bool allocation_list_skip(struct cursor *in, struct allocation_list *list)
{
    struct allocation_list found = {.has_one_owner = true};
    found.count = cursor_count(in, values_read_varint(in), RECORD_VALUES, "allocations");
    for (size_t i = 0; i < found.count && cursor_ok(in); i++) {
        for (int value = 1; value < RECORD_VALUES; value++)
            values_read_varint(in);
        uint32_t owner = values_read_varint(in);
        found.has_one_owner &= i == 0 || owner == found.owner;
        found.owner = owner;
    }
    if (list)
        *list = found;
    return cursor_ok(in);
}
