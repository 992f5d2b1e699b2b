/*
 * The manifest should list the names in entry order, but names are matched by the MD5 that each
 * entry holds. Otherwise one lost line would give every later file the wrong name.
 */
#include <md5.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/string_set.h"
#include "decima/archives/archives.h"
#include "decima/archives/psarc.h"

struct line {
    struct bytes name;
    uint32_t digest; /* its number in the set */
};

struct manifest {
    struct line *lines;
    size_t count;
    struct string_set digests;
    uint32_t *first_lines; /* by digest */
};

static void digest_name(struct bytes name, bool ignores_case, uint8_t digest[PSARC_DIGEST_SIZE])
{
    MD5_CTX md5;
    MD5Init(&md5);
    uint8_t piece[MD5_BLOCK_LENGTH];
    for (size_t done = 0; done < name.size; done += sizeof piece) {
        size_t size = MIN(name.size - done, sizeof piece);
        for (size_t i = 0; i < size; i++) {
            uint8_t byte = name.data[done + i];
            piece[i] = ignores_case && byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
        }
        MD5Update(&md5, piece, size);
    }
    MD5Final(digest, &md5);
}

static bool add_line(struct manifest *manifest, struct bytes name, bool ignores_case)
{
    uint8_t digest[PSARC_DIGEST_SIZE];
    digest_name(name, ignores_case, digest);
    size_t known = manifest->digests.count;
    uint32_t number = string_set_add(&manifest->digests, bytes_of(digest, sizeof digest));
    if (number == known)
        manifest->first_lines[number] = (uint32_t)manifest->count;
    manifest->lines[manifest->count++] = (struct line){name, number};
    return number != STRING_SET_NONE;
}

static bool read_lines(struct manifest *manifest, const struct psarc *archive, struct bytes text)
{
    manifest->lines = memory_zeroed(archive->count, sizeof *manifest->lines);
    manifest->first_lines = memory_zeroed(archive->count, sizeof *manifest->first_lines);
    bool is_read = manifest->lines && manifest->first_lines;
    for (size_t start = 0, end = 0; is_read && end < text.size; start = ++end) {
        while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r' &&
               text.data[end] != '\0')
            end++;
        if (end > start && manifest->count < archive->count)
            is_read =
                add_line(manifest, bytes_of(text.data + start, end - start), archive->ignores_case);
    }
    return is_read;
}

/* Names that differ only by case may share a digest, so the entry's own line comes first. */
static const struct line *find_line(const struct manifest *manifest, const struct psarc *archive,
                                    size_t number)
{
    uint32_t digest = string_set_find(
        &manifest->digests, bytes_of(archive->entries[number].name_digest, PSARC_DIGEST_SIZE));
    if (digest == STRING_SET_NONE)
        return NULL;
    bool is_in_order = number <= manifest->count && manifest->lines[number - 1].digest == digest;
    return &manifest->lines[is_in_order ? number - 1 : manifest->first_lines[digest]];
}

/* Some writers leave the digests out. Then names can only be matched by position. */
static bool must_match_by_order(const struct manifest *manifest, const struct psarc *archive)
{
    for (size_t i = 1; i < archive->count; i++) {
        if (find_line(manifest, archive, i))
            return false;
    }
    return manifest->count == archive->count - 1;
}

static void add_entries(const struct manifest *manifest, const struct psarc *archive,
                        struct catalog *catalog)
{
    bool by_order = must_match_by_order(manifest, archive);
    size_t unnamed = 0;
    for (uint32_t i = 1; i < archive->count; i++) {
        const struct line *line =
            by_order ? &manifest->lines[i - 1] : find_line(manifest, archive, i);
        char fallback[NAME_SIZE];
        if (!line) {
            snprintf(fallback, sizeof fallback, UNNAMED_FOLDER "/%06u", i);
            unnamed++;
        }
        struct entry entry = {.name = line ? line->name : bytes_of_string(fallback), .item = i};
        if (catalog_add_member(catalog, &entry, archive->entries[i].size, MEMBER_AT_PATH) == NO_ROW)
            break;
    }
    if (unnamed > 0) {
        struct error fault = {0};
        format_error(&fault, NO_OFFSET, "the manifest lacks the names of %zu of %zu files", unnamed,
                     archive->count - 1);
        error_remedy(&fault, "they are in " UNNAMED_FOLDER "/, by number");
        catalog_add_fault(catalog, &fault);
    }
}

bool psarc_add_members(const struct psarc *archive, struct bytes manifest, struct catalog *catalog,
                       struct error *error)
{
    struct manifest names = {0};
    bool is_read = read_lines(&names, archive, manifest);
    if (is_read)
        add_entries(&names, archive, catalog);
    free(names.lines);
    free(names.first_lines);
    string_set_free(&names.digests);
    return is_read || error_no_memory(error);
}
