#include "tree/catalog/build.h"
#include "unit.h"

static struct catalog catalog;
static struct catalog_draft draft;

static void add_members(const char *const *paths, size_t count)
{
    struct error error = {0};
    catalog_begin(&catalog, &draft);
    for (uint32_t i = 0; i < count; i++)
        catalog_add_member(&catalog, &(struct entry){.name = bytes_of_string(paths[i]), .item = i},
                           1, MEMBER_AT_PATH);
    ck_assert(catalog_finish(&catalog, &error));
}

/* Also checks that the row is found by its name. */
static const char *path_of(uint32_t item)
{
    static char storage[1024];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    row_id row = 1;
    while (catalog.rows[row].item != item || !(catalog.rows[row].flags & ROW_MEMBER))
        row++;
    char name[NAME_SIZE];
    ck_assert_uint_eq(
        rows_find(&catalog, catalog.rows[row].parent, row_name(&catalog, row, name), true), row);
    rows_append_path(&catalog, row, &path);
    return buffer_string(&path);
}

static void expect_paths(const char *const (*pairs)[2], size_t count)
{
    const char *stored[16] = {0};
    for (size_t i = 0; i < count; i++)
        stored[i] = pairs[i][0];
    add_members(stored, count);
    for (uint32_t i = 0; i < count; i++)
        ck_assert_str_eq(path_of(i), pairs[i][1]);
    catalog_free(&catalog);
}

START_TEST(unsafe_names_are_escaped)
{
    static const char *const pairs[][2] = {
        {"", "%00"},
        {"/a//b", "a/b"},
        {"../../.", "%2E%2E/%2E%2E/%2E"},
        {"c:\\*?\"<>|%\t", "c%3A%5C%2A%3F%22%3C%3E%7C%25%09"},
        {"caf\xE9 é", "caf%E9 é"},
    };
    expect_paths(pairs, COUNT_OF(pairs));
}
END_TEST

START_TEST(a_slash_and_a_nul_within_a_name_are_escaped)
{
    struct error error = {0};
    catalog_begin(&catalog, &draft);
    catalog_add_member(&catalog, &(struct entry){.name = bytes_of("a/b\0c", 5)}, 1, 0);
    ck_assert(catalog_finish(&catalog, &error));
    ck_assert_str_eq(path_of(0), "a%2Fb%00c");
    catalog_free(&catalog);
}
END_TEST

START_TEST(clashes_are_numbered_and_a_folder_keeps_its_name)
{
    static const char *const pairs[][2] = {
        {"a.x", "a.x"}, {"a.x", "a~3.x"}, {"a~2.x", "a~2.x"}, {"A.x", "A.x"},
        {"d", "d~2"},   {"d/f", "d/f"},   {"D/f", "D/f"},
    };
    expect_paths(pairs, COUNT_OF(pairs));
}
END_TEST

START_TEST(long_names_are_cut_between_characters_and_keep_their_extension)
{
    struct buffer name = buffer_empty(SIZE_MAX);
    for (int i = 0; i < 200; i++)
        buffer_append_string(&name, "語");
    buffer_append_string(&name, ".png");
    const char *paths[] = {buffer_string(&name), buffer_string(&name)};
    add_members(paths, COUNT_OF(paths));
    ck_assert_str_eq(path_of(0) + 82 * strlen("語"), "語.png");
    ck_assert_str_eq(path_of(1) + 82 * strlen("語"), "語~2.png");
    catalog_free(&catalog);
    buffer_free(&name);
}
END_TEST

START_TEST(generated_names_differ_by_more_than_case)
{
    struct error error = {0};
    char name[NAME_SIZE];
    catalog_begin(&catalog, &draft);
    catalog_add_folder(&catalog, &(struct entry){.name = bytes_of_string("Été")}, LIST_ALWAYS);
    row_id second =
        catalog_add_folder(&catalog, &(struct entry){.name = bytes_of_string("éTÉ")}, LIST_ALWAYS);
    ck_assert(catalog_finish(&catalog, &error));
    ck_assert_str_eq((const char *)row_name(&catalog, second, name).data, "éTÉ~2");
    catalog_free(&catalog);
}
END_TEST

START_TEST(each_of_100000_clashes_takes_one_try)
{
    enum {
        COUNT = 100000,
    };
    static const char *paths[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        paths[i] = "same.x";
    add_members(paths, COUNT);
    ck_assert_str_eq(path_of(COUNT - 1), "same~100000.x");
    /* Every name that is tried is stored. */
    ck_assert_uint_le(catalog.names.size, COUNT * (sizeof "same.x" + sizeof "same~100000.x"));
    catalog_free(&catalog);
}
END_TEST

UNIT_SUITE("catalog", unsafe_names_are_escaped, a_slash_and_a_nul_within_a_name_are_escaped,
           clashes_are_numbered_and_a_folder_keeps_its_name,
           long_names_are_cut_between_characters_and_keep_their_extension,
           generated_names_differ_by_more_than_case, each_of_100000_clashes_takes_one_try)
