#include "glacier/animation/string_table.h"

enum {
    IDS = 8,
    OFFSETS = 16,
    TEXT = 24,
};

struct string_table string_table_at(struct document *document, uint64_t at)
{
    if (at == 0)
        return (struct string_table){0};
    struct string_table table = {
        .ids = at + document_u64(document, at + IDS),
        .offsets = at + document_u64(document, at + OFFSETS),
        .text = at + document_u64(document, at + TEXT),
    };
    table.count =
        document_count(document, table.ids, document_u32(document, at), sizeof(uint32_t), "names");
    return table;
}

uint32_t string_table_id(const struct document *document, const struct string_table *table,
                         size_t number)
{
    return document_u32(document, table->ids + number * sizeof(uint32_t));
}

struct bytes string_table_name(const struct document *document, const struct string_table *table,
                               size_t number)
{
    uint32_t offset = document_u32(document, table->offsets + number * sizeof offset);
    return document_string(document, table->text + offset);
}
