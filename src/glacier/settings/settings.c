/*
 * An encrypted file is:
 *
 *     16 bytes of signature, u32 CRC-32 of the text, the text padded with NULs and encrypted
 */
#include "glacier/settings/settings.h"

#include <zlib.h>

#include "format/document.h"
#include "format/formats.h"
#include "glacier/settings/cipher.h"
#include "text/text.h"

#define SIGNATURE "\x22\x3D\x6F\x9A\xB3\xF8\xFE\xB6\x61\xD9\xCC\x1C\x62\xDE\x83\x41"

enum {
    CHECKSUM_OFFSET = 16,
    TEXT_OFFSET = 20,
};

/* Not the reader's `magic`, because document_write would then reject plain text. */
static bool probe(struct bytes head, uint64_t size)
{
    (void)size;
    return bytes_start_with(head, SIGNATURE);
}

static bool accepts_name(const char *name)
{
    return text_ends_with_nocase(name, "thumbs.dat") ||
           (text_ends_with_nocase(name, ".txt") && strcasestr(name, "packagedefinition"));
}

static void append_decrypted(struct bytes file, struct buffer *out, struct error *error)
{
    if (file.size < TEXT_OFFSET || (file.size - TEXT_OFFSET) % CIPHER_BLOCK_SIZE != 0) {
        format_error(error, file.size, "the encrypted text ends within a block");
        error_remedy(error, "restore the file");
        return;
    }
    SCOPED(buffer_free) struct buffer scratch = buffer_empty(SIZE_MAX);
    struct bytes text = cipher_decrypt(
        CIPHER_SETTINGS, bytes_of(file.data + TEXT_OFFSET, file.size - TEXT_OFFSET), &scratch);
    if (crc32_z(0, text.data, text.size) != load_u32(file.data + CHECKSUM_OFFSET, ORDER_LITTLE)) {
        format_error(error, CHECKSUM_OFFSET, "the CRC-32 does not match the decrypted text");
        error_remedy(error, "restore the file, unless it is of a later game with another key");
    }
    text_append_lines(out, text);
}

bool settings_append_text(struct bytes file, struct buffer *out, struct error *error)
{
    if (bytes_start_with(file, SIGNATURE))
        append_decrypted(file, out, error);
    else if (memchr(file.data, '\0', file.size))
        format_error(error, 0, "it is neither text nor encrypted as HITMAN does it");
    else
        text_append_lines(out, file);
    return error->code == 0;
}

static void write_text(struct document *document)
{
    settings_append_text(document->file, document->out, document->error);
}

const struct reader glacier_settings_reader = {
    .name = "Glacier settings",
    .extensions = EXTENSIONS(".dat", ".txt"),
    .accepts_name = accepts_name,
    .probe = probe,
    .views = VIEWS({".txt", LIST_TEXT, .write = write_text}),
    .is_fully_decoded = true,
};
