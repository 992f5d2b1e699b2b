#include "tree/identify.h"

#include "base/memory.h"
#include "decima/archives/archives.h"
#include "decima/decima.h"
#include "glacier/glacier.h"
#include "glacier/media/media.h"
#include "nintendo/media/media.h"
#include "nintendo/nintendo.h"
#include "text/text.h"

/* Tried in this order: sure signatures before weak ones, and special names before general ones. */
static const struct reader *const readers[] = {
    &decima_lz4_reader,
    &decima_core_reader,
    &psarc_reader,
    &files_dat_reader,
    &decima_pack_reader,
    &decima_volume_reader,

    &glacier_package_reader,
    &glacier_meta_reader,
    &glacier_settings_reader,
    &glacier_texture_reader,
    &glacier_image_reader,
    &glacier_video_reader,
    &glacier_sound_reader,
    &glacier_bank_reader,
    &glacier_event_reader,
    &glacier_string_table_reader,
    &glacier_movie_reader,
    &glacier_document_reader,

    &zstd_reader,
    &yaz0_reader,
    &mcpk_reader,
    &sarc_reader,
    &nintendo_bars_reader,
    &nintendo_bwav_reader,
    &nintendo_bntx_reader,
    &nintendo_bfres_reader,
    &nintendo_txtg_reader,
    &aamp_reader,
    &msbt_reader,
    &ainb_reader,
    &size_table_reader,
    &blal_reader,
    &bstar_reader,
    &nintendo_header_reader,
    &byml_reader,
    &byml_effects_reader,
    &byml_tags_reader,
    &nintendo_opaque_reader,
};

_Static_assert(COUNT_OF(readers) + FORMAT_FIRST_READER <= UINT8_MAX, "a nature is one byte");

/* Common in game folders and never a container, so not worth a read. */
static const char *const plain_extensions[] = {
    ".stream", ".corestream", ".patch", ".pspatch", ".txt", ".json", ".png", ".jpg",
    ".dds",    ".wav",        ".wem",   ".bnk",     ".mp3", ".at9",  NULL,
};

const struct reader *reader_at(size_t index)
{
    return index < COUNT_OF(readers) ? readers[index] : NULL;
}

const struct reader *reader_of_format(uint8_t format_id)
{
    return format_id >= FORMAT_FIRST_READER ? readers[format_id - FORMAT_FIRST_READER] : NULL;
}

uint8_t format_of_reader(const struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i] == reader)
            return (uint8_t)(FORMAT_FIRST_READER + i);
    }
    return FORMAT_UNWRAPPED;
}

/* `extension` is in lower case, and starts at the last dot. */
static bool is_among(const char *extension, const char *const *extensions)
{
    for (; extensions && *extensions; extensions++) {
        if ((*extensions)[1] == extension[1] && strcmp(*extensions, extension) == 0)
            return true;
    }
    return false;
}

uint8_t format_of_name(const char *name, bool had_suffix)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->claims_name && readers[i]->claims_name(name))
            return (uint8_t)(FORMAT_FIRST_READER + i);
    }
    const char *dot = strrchr(name, '.');
    char extension[NAME_SIZE] = "";
    for (size_t i = 0; dot && dot[i] != '\0'; i++)
        extension[i] = (char)(dot[i] >= 'A' && dot[i] <= 'Z' ? dot[i] | 0x20 : dot[i]);

    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (is_among(extension, readers[i]->extensions))
            return (uint8_t)(FORMAT_FIRST_READER + i);
    }
    if (is_among(extension, plain_extensions))
        return had_suffix ? FORMAT_UNWRAPPED : FORMAT_PLAIN;
    return FORMAT_UNKNOWN;
}

size_t name_length_unwrapped(const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const char *suffix = readers[i]->dropped_suffix;
        if (!suffix || !text_ends_with_nocase(name, suffix))
            continue;
        size_t rest = length - strlen(suffix);
        if (rest > 2 || strncmp(name, "..", rest) != 0) /* what is left must be a name */
            return rest;
    }
    return length;
}

static bool passes(const struct reader *reader, struct bytes head, uint64_t size, unsigned roles)
{
    unsigned role = ROLE_DOCUMENT;
    if (reader->unwrap || reader->index)
        role = reader->unwrap ? ROLE_WRAPPER : ROLE_CONTAINER;
    return (role & roles) && reader->probe && reader->probe(head, size);
}

const struct reader *reader_for_content(struct bytes head, uint64_t size, unsigned roles,
                                        const struct reader *likely)
{
    if (likely && (!likely->probe || passes(likely, head, size, roles)))
        return likely;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (passes(readers[i], head, size, roles))
            return readers[i];
    }
    return likely;
}

bool identify_read_head(struct stream *stream, uint8_t storage[PROBE_SIZE], struct bytes *head,
                        struct error *error)
{
    *head = bytes_of(storage, (size_t)MIN(stream->size, PROBE_SIZE));
    return stream_read(stream, 0, storage, head->size, error);
}
