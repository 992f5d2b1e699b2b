/*
 * The views of a BNTX, and of a BFRES, which is a set of models that may hold a whole BNTX. A
 * single texture is shown as files, and several as a folder. Both formats start with the common
 * Switch header. A Wii U BFRES has its version within the magic, and another texture format.
 */
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "media/image_view.h"
#include "nintendo/media/bfres_glb.h"
#include "nintendo/media/bntx_search.h"
#include "nintendo/models/bfres.h"
#include "nintendo/signature.h"
#include "nintendo/switch_header.h"
#include "stream/stream_cursor.h"

enum {
    WII_U_VERSION_OFFSET = 4,
    WII_U_MARK_OFFSET = 8,
};

static bool probe_bfres(struct bytes head, uint64_t size)
{
    (void)size;
    return bytes_start_with(head, BFRES_SWITCH_MAGIC) ||
           (bytes_start_with(head, "FRES") && head.size >= WII_U_MARK_OFFSET + 2 &&
            load_u16(head.data + WII_U_MARK_OFFSET, ORDER_BIG) == BYTE_ORDER_MARK);
}

static bool parse_set(const struct subject *subject, void *state, size_t *size, struct error *error)
{
    struct bntx *set = state;
    bool is_read = bntx_search(subject->content, set, error);
    *size = set->content ? subject->content->footprint : 0;
    return is_read;
}

static void clear_set(void *set)
{
    stream_release(((struct bntx *)set)->content);
}

static const struct parser set_parser = {sizeof(struct bntx), parse_set, clear_set};

static enum presence picture_exists(const struct subject *subject, struct bytes head)
{
    (void)subject;
    return bntx_is_ruled_out(head) ? VIEW_ABSENT : VIEW_UNKNOWN;
}

static enum presence folder_exists(const struct subject *subject, struct bytes head)
{
    if (bntx_is_ruled_out(head))
        return VIEW_ABSENT;
    const struct bntx *set = context_parsed(subject, &(struct error){0});
    if (!set)
        return VIEW_UNKNOWN;
    return set->texture_count > 1 ? VIEW_PRESENT : VIEW_ABSENT;
}

static bool write_texture(const struct bntx *set, uint32_t index, struct json *json,
                          struct error *error)
{
    struct bntx_texture texture;
    if (!bntx_read_texture(set, index, &texture, error))
        return false;
    struct error fault = {0};
    bntx_check_texture(&texture, &fault);
    json_begin_object(json);
    json_put_string(json, "name", texture.name);
    image_put_json(json, &texture.image, texture.format, &fault);
    json_end_object(json);
    return true;
}

static struct stream *open_texture(const struct subject *subject, const struct bntx *set,
                                   uint32_t index, struct error *error)
{
    struct bntx_texture texture;
    if (!bntx_read_texture(set, index, &texture, error) || !bntx_check_texture(&texture, error))
        return NULL;
    texture.cache = context_cache(subject->context);
    return image_view_open(subject, &texture.image, error);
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
    const struct bntx *set = context_parsed(subject, error);
    return set && set->texture_count == 1 ? open_texture(subject, set, 0, error) : NULL;
}

static struct stream *open_folder(const struct subject *subject, struct error *error)
{
    const struct bntx *set = context_parsed(subject, error);
    return set && set->texture_count > 1 ? stream_retain(set->content) : NULL;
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
    switch_header_put_version(in, json);
}

/* These three get a document that is not loaded, since textures are large. */
static void put_name(struct document *view)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    switch_header_put_name(
        stream_cursor_open(&window, view->subject->content, view->order, view->error), view->json);
}

static void put_textures(struct document *view)
{
    const struct bntx *set = context_parsed(view->subject, view->error);
    json_put_array(view->json, "textures");
    for (uint32_t i = 0;
         set && i < set->texture_count && write_texture(set, i, view->json, view->error);)
        i++;
    json_end_array(view->json);
}

static void put_models(struct document *view)
{
    document_run(view->subject, bfres_put_body, view->json, view->error);
}

static bool write_json(const struct subject *subject, struct json *json, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
    struct bytes magic = cursor_bytes(in, BNTX_MAGIC_SIZE);
    bool is_bfres = bytes_start_with(magic, "FRES");
    bool is_wii_u = is_bfres && !bytes_start_with(magic, BFRES_SWITCH_MAGIC);
    cursor_seek(in, 0);
    json_begin_object(json);
    json_put_string(json, "format", is_bfres ? "BFRES" : "BNTX");
    if (is_wii_u)
        put_wii_u_header(in, json);
    else
        put_switch_header(in, is_bfres ? "FRES" : "BNTX", json);
    struct document view = {subject,      .order = in->order, .error = error,
                            .json = json, .out = json->out,   .allowance = MAX_VIEW_SIZE};
    if (cursor_ok(in) && !is_bfres) {
        put_name(&view);
        put_textures(&view);
    } else if (cursor_ok(in) && !is_wii_u) {
        document_put_parts(&view, (document_writer *[]){put_name, put_textures, put_models}, 3);
    }
    json_end_object(json);
    return error->code == 0;
}

static const struct reader folder_reader = {.name = "BNTX textures", .index = index_textures};

static const struct view views[] = {
    {".json", LIST_JSON, .json = write_json},
    IMAGE_VIEWS(open_only_texture, .exists = picture_exists),
    {".textures", LIST_MEDIA, .open = open_folder, .exists = folder_exists,
     .folder = &folder_reader},
    {".glb", LIST_MEDIA, .open = bfres_open_glb, .exists = bfres_glb_exists},
    {0},
};

const struct reader nintendo_bntx_reader = {
    .name = "BNTX textures",
    .extensions = EXTENSIONS(".bntx", ".sbntx"),
    .probe = bntx_probe,
    .views = views,
    .parser = &set_parser,
};

const struct reader nintendo_bfres_reader = {
    .name = "BFRES models",
    .extensions = EXTENSIONS(".bfres", ".sbfres", ".bofx", ".genvres"),
    .probe = probe_bfres,
    .views = views,
    .document_references = bfres_list_references,
    .parser = &set_parser,
};
