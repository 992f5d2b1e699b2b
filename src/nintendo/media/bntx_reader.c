/*
 * The views of a BNTX, and of a BFRES, which is a set of models that may hold a whole BNTX. One
 * texture stands beside its file; several make a folder. Both start with the common Switch header,
 * except that the Wii U's BFRES has its four version bytes within the magic, and other textures.
 */
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/formats.h"
#include "media/image_view.h"
#include "nintendo/media/bntx.h"
#include "nintendo/signature.h"
#include "nintendo/switch_header.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"

#define SWITCH_BFRES_MAGIC "FRES    "
#define SEARCH_STEP (256 * KIB)

enum {
    WII_U_VERSION_OFFSET = 4,
    WII_U_MARK_OFFSET = 8,
};

static bool probe_bfres(struct bytes head, uint64_t size)
{
    (void)size;
    return bytes_start_with(head, SWITCH_BFRES_MAGIC) ||
           (bytes_start_with(head, "FRES") && head.size >= WII_U_MARK_OFFSET + 2 &&
            load_u16(head.data + WII_U_MARK_OFFSET, ORDER_BIG) == BYTE_ORDER_MARK);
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

/* On success the caller releases `set->content`. A BFRES with no BNTX gives an empty set. */
static bool open_set(struct stream *file, struct bntx *set, struct error *error)
{
    struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, file, ORDER_LITTLE, error);
    bool is_bfres = bytes_start_with(cursor_bytes(in, BNTX_MAGIC_SIZE), "FRES");
    uint64_t start = is_bfres ? find_bntx(in) : 0;
    stream_cursor_close(&window);
    *set = (struct bntx){0};
    if (!cursor_ok(in) || start == file->size)
        return cursor_ok(in);
    struct stream *content = stream_slice(file, start, file->size - start, error);
    if (content && bntx_read(content, set, error))
        return true;
    stream_release(content);
    return false;
}

static bool write_texture(const struct bntx *set, uint32_t index, struct json *json,
                          struct error *error)
{
    struct bntx_texture texture;
    if (!bntx_read_texture(set, index, &texture, error))
        return false;
    struct image image;
    struct error fault = {0};
    bntx_describe(&texture, &image, &fault);
    json_begin_object(json);
    json_put_string(json, "name", texture.name);
    image_put_json(json, &image, texture.format, &fault);
    json_end_object(json);
    return true;
}

static struct stream *open_texture(const struct subject *subject, const struct bntx *set,
                                   uint32_t index, struct error *error)
{
    struct bntx_texture texture;
    struct image image;
    if (!bntx_read_texture(set, index, &texture, error))
        return NULL;
    texture.cache = context_cache(subject->context);
    return bntx_describe(&texture, &image, error) ? image_view_open(subject, &image, error) : NULL;
}

static struct stream *open_listed_texture(const struct subject *subject, struct error *error)
{
    struct bntx set;
    return bntx_read(subject->content, &set, error)
               ? open_texture(subject, &set, subject->item, error)
               : NULL;
}

static bool write_listed_texture(const struct subject *subject, struct json *json,
                                 struct error *error)
{
    struct bntx set;
    return bntx_read(subject->content, &set, error) &&
           write_texture(&set, subject->item, json, error);
}

static bool index_textures(struct container *container, struct error *error)
{
    static const struct view views[] = {
        {".json", LIST_JSON, .json = write_listed_texture},
        IMAGE_VIEWS(open_listed_texture),
        {0},
    };
    struct bntx set;
    if (!bntx_read(container->content, &set, error))
        return false;
    for (uint32_t i = 0; i < set.texture_count; i++) {
        struct bntx_texture texture;
        struct error fault = {0};
        if (!bntx_read_texture(&set, i, &texture, &fault)) {
            catalog_add_fault(container->catalog, &fault);
            continue;
        }
        struct entry entry = {ROOT_ROW, bytes_of_string(texture.name), views, i};
        if (catalog_add_views(container->catalog, &entry) == NO_ROW)
            break;
    }
    return true;
}

static struct stream *open_only_texture(const struct subject *subject, struct error *error)
{
    struct bntx set;
    if (!open_set(subject->content, &set, error))
        return NULL;
    struct stream *picture = set.texture_count == 1 ? open_texture(subject, &set, 0, error) : NULL;
    stream_release(set.content);
    return picture;
}

static struct stream *open_folder(const struct subject *subject, struct error *error)
{
    struct bntx set;
    if (!open_set(subject->content, &set, error))
        return NULL;
    if (set.texture_count > 1)
        return set.content;
    stream_release(set.content);
    return NULL;
}

static void put_wii_u_header(struct cursor *in, struct json *json)
{
    signature_read(in, "FRES", WII_U_MARK_OFFSET);
    cursor_seek(in, WII_U_VERSION_OFFSET);
    uint8_t parts[4];
    cursor_copy(in, parts, sizeof parts);
    char version[sizeof "255.255.255.255"];
    snprintf(version, sizeof version, "%u.%u.%u.%u", parts[0], parts[1], parts[2], parts[3]);
    json_put_string(json, "platform", "Wii U");
    json_put_string(json, "version", version);
}

static void put_switch_header(struct cursor *in, const char *magic, struct json *json)
{
    signature_read(in, magic, SWITCH_MARK_OFFSET);
    json_put_string(json, "platform", "Switch");
    switch_header_put(in, json);
}

static bool put_textures(struct stream *file, struct json *json, struct error *error)
{
    struct bntx set;
    if (!open_set(file, &set, error))
        return false;
    json_put_array(json, "textures");
    for (uint32_t i = 0; i < set.texture_count && write_texture(&set, i, json, error);)
        i++;
    json_end_array(json);
    stream_release(set.content);
    return error->code == 0;
}

static bool write_header(const struct subject *subject, struct json *json, struct error *error)
{
    struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
    struct bytes magic = cursor_bytes(in, BNTX_MAGIC_SIZE);
    bool is_bfres = bytes_start_with(magic, "FRES");
    bool is_wii_u = is_bfres && !bytes_start_with(magic, SWITCH_BFRES_MAGIC);
    cursor_seek(in, 0);
    json_begin_object(json);
    json_put_string(json, "format", is_bfres ? "BFRES" : "BNTX");
    if (is_wii_u)
        put_wii_u_header(in, json);
    else
        put_switch_header(in, is_bfres ? "FRES" : "BNTX", json);
    stream_cursor_close(&window);
    if (!cursor_ok(in) || (!is_wii_u && !put_textures(subject->content, json, error)))
        return false;
    json_end_object(json);
    return true;
}

static const struct reader folder_reader = {.name = "BNTX textures", .index = index_textures};

static const struct view views[] = {
    {".json", LIST_JSON, .json = write_header},
    IMAGE_VIEWS(open_only_texture),
    {".textures", LIST_MEDIA, .open = open_folder, .folder = &folder_reader},
    {0},
};

const struct reader nintendo_bntx_reader = {
    .name = "BNTX textures",
    .extensions = EXTENSIONS(".bntx", ".sbntx"),
    .probe = bntx_probe,
    .views = views,
};

const struct reader nintendo_bfres_reader = {
    .name = "BFRES models",
    .extensions = EXTENSIONS(".bfres", ".sbfres", ".bofx", ".genvres"),
    .probe = probe_bfres,
    .views = views,
};
