#include "decima/versions/detect.h"

#include <ctype.h>

#include "base/memory.h"
#include "decima/core/known_classes.h"
#include "stream/stream_cursor.h"

#define RTTIBIN_PREFIX "RTTIBin<"
#define CORE_PREFIX "Core<"

static bool has_magic(struct bytes head)
{
    return bytes_start_with(head, RTTIBIN_PREFIX) || bytes_start_with(head, CORE_PREFIX);
}

bool core_has_signature(struct bytes head, uint64_t size)
{
    (void)size;
    return has_magic(head) ||
           (head.size >= 8 && known_class_find(load_u64(head.data, ORDER_LITTLE)));
}

unsigned core_version(struct bytes head)
{
    if (head.size < MAGIC_SIZE || !has_magic(head))
        return 0;
    const uint8_t *text = (const uint8_t *)memchr(head.data, '<', MAGIC_SIZE) + 1; /* "1.73>" */
    if (!isdigit(text[0]) || text[1] != '.' || !isdigit(text[2]) || !isdigit(text[3]) ||
        text[4] != '>')
        return 0;
    return (unsigned)((text[0] - '0') * 100 + (text[2] - '0') * 10 + text[3] - '0');
}

bool core_starts_with_frame(struct bytes head, uint64_t size)
{
    if (head.size < FRAME_HEADER_SIZE)
        return false;
    uint32_t payload_size = load_u32(head.data + sizeof(uint64_t), ORDER_LITTLE);
    return payload_size >= UUID_SIZE && payload_size <= size - FRAME_HEADER_SIZE;
}

static enum generation read_magic(struct core *core, const uint8_t magic[MAGIC_SIZE])
{
    const uint8_t *last = memrchr(magic, '>', MAGIC_SIZE);
    memcpy(core->format, magic, last ? (size_t)(last - magic) + 1 : MAGIC_SIZE);
    core->version = core_version(bytes_of(magic, MAGIC_SIZE));
    if (magic[0] == CORE_PREFIX[0]) {
        const char *platform = core->format + strlen("Core<1.79>");
        core->order = strcmp(platform, "<PSX3>") == 0 ? ORDER_BIG : ORDER_LITTLE;
        bool is_listed = core->order == ORDER_BIG || strcmp(platform, "<PSX2>") == 0;
        return is_listed && (core->version == VERSION_KILLZONE ||
                             core->version == VERSION_OTHER_KILLZONE)
                   ? GENERATION_DESCRIBED
                   : GENERATION_UNKNOWN;
    }
    core->order = magic[MAGIC_SIZE - 1] != 0 ? ORDER_BIG : ORDER_LITTLE;
    if (core->version == VERSION_KILLZONE_2 || core->version == VERSION_KILLZONE_3 ||
        core->version == VERSION_MERCENARY)
        return GENERATION_ATOMS;
    return core->version == VERSION_SHADOW_FALL || core->version == VERSION_RIGS
               ? GENERATION_INLINE
               : GENERATION_UNKNOWN;
}

static bool read_tables(struct core *core, struct cursor *in, struct context *context)
{
    struct bytes head = cursor_bytes(in, MIN(cursor_remaining(in), MAGIC_SIZE));
    if (bytes_start_with(head, DIRECT_STORAGE_MAGIC)) {
        format_error(in->error, 0,
                     "it is a DirectStorage package, of Horizon Forbidden West, the "
                     "Horizon remaster or Death Stranding 2, which are not supported");
        return error_remedy(in->error, "its bytes are in unsplit.bin");
    }
    if (!has_magic(head)) {
        cursor_seek(in, 0);
        return cursor_ok(in) && horizon_core_read(core, in, context);
    }
    uint8_t magic[MAGIC_SIZE] = {0};
    memcpy(magic, head.data, head.size);
    core->generation = read_magic(core, magic);
    in->order = core->order;
    if (core->generation == GENERATION_UNKNOWN) {
        format_error(in->error, 0, "the layout of %s is undocumented", core->format);
        return error_remedy(in->error, "its bytes are in unsplit.bin");
    }
    return core->generation == GENERATION_DESCRIBED ? core_179_read(core, in)
                                                    : rttibin_core_read(core, in, context);
}

struct core *core_read(struct context *context, struct stream *content, struct error *error)
{
    struct core *core = memory_zeroed(1, sizeof *core);
    if (!core || !ARRAY_RESERVE(core->groups, core->group_capacity, 1)) {
        free(core);
        error_no_memory(error);
        return NULL;
    }
    core->content = content;
    core->verifies = context_settings(context).verify;
    core->unsplit.size = content->size;
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, error);
    if (content->size < UNLOCATED)
        read_tables(core, in, context);
    else
        cursor_fail(in, "a core may not pass 16 TiB");
    if (!core->grouped)
        core->object_count = 0;
    return core;
}
