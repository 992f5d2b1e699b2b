#include "nintendo/media/bntx_search.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "nintendo/models/bfres.h"
#include "nintendo/signature.h"
#include "nintendo/switch_header.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"

#define SEARCH_STEP (256 * KIB)

enum {
    EMBEDDED_FILE_SIZE = 16, /* a pointer, a u32 size and padding */
    MIN_BNTX_SIZE = 0x78,    /* one texture's record */
};

/* Where the header of a Switch BFRES has its embedded files: a u64 pointer and a u16 count. */
static const struct {
    uint16_t first_version, last_version;
    uint8_t pointer_offset, count_offset;
} embedded_lists[] = {{5, 8, 0x98, 0xC8}, {9, 10, 0xB8, 0xEC}};

static bool has_only_small_files(struct cursor *in, uint8_t pointer_offset, uint8_t count_offset)
{
    unsigned count = cursor_u16_at(in, count_offset);
    cursor_seek(in, pointer_offset);
    uint64_t list = cursor_u64(in);
    for (uint64_t i = 0; i < count && cursor_ok(in); i++) {
        cursor_seek(in, list + i * EMBEDDED_FILE_SIZE + sizeof(uint64_t));
        if (cursor_u32(in) >= MIN_BNTX_SIZE)
            return false;
    }
    return cursor_ok(in) && (list == 0) == (count == 0);
}

bool bntx_is_ruled_out(struct bytes head)
{
    struct cursor in = cursor_over(head, ORDER_LITTLE, &(struct error){0});
    if (!signature_read(&in, BFRES_SWITCH_MAGIC, SWITCH_MARK_OFFSET))
        return false;
    bool states_size = cursor_u32_at(&in, SWITCH_SIZE_OFFSET) != 0;
    uint16_t version = cursor_u16_at(&in, SWITCH_MAJOR_VERSION_OFFSET);
    for (size_t i = 0; states_size && i < COUNT_OF(embedded_lists); i++) {
        if (version >= embedded_lists[i].first_version && version <= embedded_lists[i].last_version)
            return has_only_small_files(&in, embedded_lists[i].pointer_offset,
                                        embedded_lists[i].count_offset);
    }
    return false;
}

/* Where the BNTX starts, or the end. Windows overlap, so that one of them has its whole header. */
static uint64_t find_bntx(struct cursor *in)
{
    for (uint64_t start = 0; start < in->end && cursor_ok(in); start += SEARCH_STEP) {
        cursor_seek(in, start);
        struct bytes window = cursor_bytes(in, MIN(cursor_remaining(in), SEARCH_STEP + PROBE_SIZE));
        for (size_t at = 0; at + BNTX_MAGIC_SIZE <= window.size; at += BNTX_MAGIC_SIZE) {
            if (memcmp(window.data + at, BNTX_MAGIC, BNTX_MAGIC_SIZE) == 0 &&
                bntx_probe(bytes_of(window.data + at, window.size - at), in->end))
                return start + at;
        }
    }
    return in->end;
}

bool bntx_search(struct stream *file, struct bntx *set, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, file, ORDER_LITTLE, error);
    struct bytes head = cursor_bytes(in, MAX(MIN(file->size, PEEK_SIZE), BNTX_MAGIC_SIZE));
    uint64_t start = 0;
    if (bytes_start_with(head, "FRES"))
        start = bntx_is_ruled_out(head) ? file->size : find_bntx(in);
    if (!cursor_ok(in) || start == file->size)
        return cursor_ok(in);
    set->content = stream_slice(file, start, file->size - start, error);
    return set->content && bntx_read(set->content, set, error);
}
