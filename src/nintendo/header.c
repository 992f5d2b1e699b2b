#include "nintendo/header.h"

#include "nintendo/signature.h"

void header_put_order(struct document *document, enum byte_order order)
{
    document->order = order;
    json_put_string(document->json, "byte_order", order == ORDER_BIG ? "big" : "little");
}

void header_write(struct document *document, const struct header *header)
{
    struct json *json = document->json;
    json_begin_object(json);
    json_put_string(json, "format", header->format);
    json_put_number(json, "size", (int64_t)document->file.size);
    if (header->mark_offset != 0) {
        struct cursor in = document_at(document, header->mark_offset);
        signature_read_order(&in);
        header_put_order(document, in.order);
    }
    if (header->fields)
        record_put(document, header->fields, 0);
    if (header->put_version)
        header->put_version(document);
    if (document_ok(document))
        document_put_parts(document, (document_writer *[]){header->put_more, header->put_body}, 2);
    json_end_object(json);
}

bool header_probe(struct bytes head, uint64_t size)
{
    (void)size;
    return memchr(head.data, '\0', head.size);
}
