#include "glacier/bin1/bin1.h"

#include <limits.h>

#include "base/cursor.h"
#include "base/memory.h"

enum {
    SEGMENT_COUNT_OFFSET = 6,
    DATA_SIZE_OFFSET = 8,
    HEADER_SIZE = 16,
    POINTER_SEGMENT = 0x12EBA5ED,
    RESOURCE_SEGMENT = 0x64603664,
    TYPE_SEGMENT = 0x3989BF9F,
    MIN_TYPE_NAME_SIZE = 12,
    STRING_LENGTH_MASK = (1 << 30) - 1,
};

static size_t read_offset_count(struct cursor *in)
{
    return cursor_count(in, cursor_u32(in), sizeof(uint32_t), "offsets");
}

static bool read_offsets(struct cursor *in, const struct bin1 *file, uint8_t **bits)
{
    if (!*bits && !(*bits = memory_zeroed_or_error(file->data.size / CHAR_BIT + 1, 1, in->error)))
        return false;
    for (size_t count = read_offset_count(in); count > 0; count--) {
        uint32_t at = cursor_u32(in);
        if (at < file->data.size)
            (*bits)[at / CHAR_BIT] |= (uint8_t)(1U << at % CHAR_BIT);
    }
    return true;
}

/* Each name is a u32 index, a u32 of all ones, a u32 length, and the terminated text. */
static bool read_type_names(struct cursor *in, struct bin1 *file)
{
    uint64_t start = cursor_offset(in);
    cursor_skip(in, read_offset_count(in) * sizeof(uint32_t));
    size_t count = cursor_count(in, cursor_u32(in), MIN_TYPE_NAME_SIZE, "type names");
    file->type_names = memory_zeroed(count, sizeof *file->type_names);
    if (!file->type_names)
        return error_no_memory(in->error);
    for (; file->type_count < count && cursor_ok(in); file->type_count++) {
        uint64_t padding = (start - cursor_offset(in)) % sizeof(uint32_t);
        cursor_skip(in, padding + 2 * sizeof(uint32_t));
        struct bytes name = cursor_bytes(in, cursor_u32(in));
        name.size = strnlen((const char *)name.data, name.size);
        file->type_names[file->type_count] = name;
    }
    return true;
}

/* Hand-edited files understate a segment's size, so only the file's end bounds its content. */
static bool read_segments(struct cursor *in, unsigned count, struct bin1 *file)
{
    for (; count > 0 && cursor_ok(in); count--) {
        uint32_t kind = cursor_u32(in);
        uint64_t end = cursor_u32(in);
        end += cursor_offset(in);
        if ((kind == POINTER_SEGMENT && !read_offsets(in, file, &file->pointer_bits)) ||
            (kind == RESOURCE_SEGMENT && !read_offsets(in, file, &file->resource_bits)) ||
            (kind == TYPE_SEGMENT && !file->type_names && !read_type_names(in, file)))
            return false;
        if (count > 1)
            cursor_seek(in, MAX(end, cursor_offset(in)));
    }
    return cursor_ok(in);
}

bool bin1_open(struct bin1 *file, struct document *document)
{
    struct bytes bytes = document->file;
    struct error *error = document->error;
    *file = (struct bin1){.document = document};
    if (bytes.size < HEADER_SIZE || !bytes_start_with(bytes, "BIN1"))
        return format_error(error, 0, "it has no BIN1 header");
    struct cursor in = cursor_over(bytes, ORDER_LITTLE, error);
    cursor_seek(&in, HEADER_SIZE);
    file->data = cursor_bytes(&in, load_u32(bytes.data + DATA_SIZE_OFFSET, ORDER_BIG));
    return read_segments(&in, bytes.data[SEGMENT_COUNT_OFFSET], file);
}

void bin1_close(struct bin1 *file)
{
    free(file->pointer_bits);
    free(file->resource_bits);
    free(file->type_names);
}

bool bin1_fail(const struct bin1 *file, uint64_t at, const char *cause)
{
    return format_error(file->document->error, HEADER_SIZE + MIN(at, file->data.size), "%s", cause);
}

static bool check_range(const struct bin1 *file, uint64_t at, uint64_t size)
{
    return range_fits(at, size, file->data.size) ||
           bin1_fail(file, at, "a value reaches past the end of the data");
}

bool bin1_visit(struct bin1 *file, uint64_t at, uint64_t size)
{
    if (!check_range(file, at, size))
        return false;
    file->document->work += (size_t)size; /* pointers may share bytes, or form a cycle */
    return document_ok(file->document);
}

static bool is_listed(const struct bin1 *file, const uint8_t *bits, uint64_t at)
{
    return bits && at < file->data.size && (bits[at / CHAR_BIT] >> at % CHAR_BIT & 1);
}

bool bin1_is_pointer(const struct bin1 *file, uint64_t at)
{
    return is_listed(file, file->pointer_bits, at);
}

bool bin1_is_resource_pointer(const struct bin1 *file, uint64_t at)
{
    return is_listed(file, file->resource_bits, at);
}

bool bin1_pointer(const struct bin1 *file, uint64_t at, uint64_t *target)
{
    *target = BIN1_NULL;
    if (!check_range(file, at, BIN1_POINTER_SIZE))
        return false;
    *target = bin1_u64(file, at);
    return *target == BIN1_NULL || bin1_is_pointer(file, at) ||
           bin1_fail(file, at, "a pointer is expected here, but the file lists none");
}

static bool follow(struct bin1 *file, uint64_t pointer_at, uint64_t size, struct bytes *bytes)
{
    uint64_t target;
    if (!bin1_pointer(file, pointer_at, &target) || (size > 0 && !bin1_visit(file, target, size)))
        return false;
    *bytes = bytes_of(file->data.data + (size > 0 ? target : 0), (size_t)size);
    return true;
}

bool bin1_string(struct bin1 *file, uint64_t at, struct bytes *string)
{
    return check_range(file, at, BIN1_STRING_SIZE) &&
           follow(file, at + BIN1_STRING_SIZE - BIN1_POINTER_SIZE,
                  bin1_u32(file, at) & STRING_LENGTH_MASK, string);
}

bool bin1_span(struct bin1 *file, uint64_t at, struct bytes *span)
{
    return check_range(file, at, BIN1_POINTER_SIZE + sizeof(uint64_t)) &&
           follow(file, at, bin1_u64(file, at + BIN1_POINTER_SIZE), span);
}

bool bin1_array(struct bin1 *file, uint64_t at, size_t item_size, struct bin1_array *array)
{
    *array = (struct bin1_array){.item_size = item_size};
    uint64_t start;
    uint64_t end;
    uint64_t capacity_end;
    if (!bin1_pointer(file, at, &start) || !bin1_pointer(file, at + BIN1_POINTER_SIZE, &end) ||
        !bin1_pointer(file, at + BIN1_ARRAY_SIZE - BIN1_POINTER_SIZE, &capacity_end))
        return false;
    if (start == end)
        return true;
    if (end < start || (end - start) % item_size != 0)
        return bin1_fail(file, at, "an array does not hold a whole number of items");
    if (!bin1_visit(file, start, end - start))
        return false;
    *array = (struct bin1_array){start, end, (size_t)(end - start) / item_size, item_size};
    return true;
}

uint64_t bin1_resource_id(const struct bin1 *file, uint64_t at)
{
    uint64_t halves = bin1_u64(file, at);
    return halves << 32 | halves >> 32;
}
