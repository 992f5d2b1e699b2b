#include <math.h>
#include <stdio.h>

#include "text/json.h"
#include "text/text.h"
#include "unit.h"

static char storage[512];

static const char *quote(struct bytes text)
{
    struct buffer out = buffer_over(storage, sizeof storage, sizeof storage);
    json_quote(&out, text);
    return buffer_string(&out);
}

/* Plain text is skipped a word at a time, so each place in a word is tried. */
START_TEST(del_and_c1_are_escaped)
{
    static const char *const cases[][2] = {
        {"\x7F", "\\u007f"}, {"\xC2\x80", "\\u0080"},  {"\xC2\x9F", "\\u009f"},
        {"\x9B", "\\u009b"}, {"\xC2\xA0", "\xC2\xA0"}, {"\xC4\x9B", "\xC4\x9B"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int place = 0; place < 10; place++) {
            char text[32], expected[32];
            snprintf(text, sizeof text, "%*s%s~~~~~~~~~", place, "", cases[i][0]);
            snprintf(expected, sizeof expected, "\"%*s%s~~~~~~~~~\"", place, "", cases[i][1]);
            ck_assert_str_eq(quote(bytes_of_string(text)), expected);
        }
    }
}
END_TEST

static const char *quote_by_character(struct bytes text)
{
    struct buffer out = buffer_over(storage, sizeof storage, sizeof storage);
    bool is_utf8 = utf8_is_valid(text);
    buffer_append_byte(&out, '"');
    for (size_t i = 0, length; i < text.size; i += length) {
        length = is_utf8 ? utf8_length(text.data + i, text.data + text.size) : 1;
        json_append_character(&out, utf8_decode(text.data + i, length));
    }
    buffer_append_byte(&out, '"');
    return buffer_string(&out);
}

/* Every run of four bytes of these kinds, at each offset and in each size of text below. */
START_TEST(the_fast_paths_write_what_single_characters_give)
{
    static const uint8_t kinds[] = {'a',  '"',  '\\', 0x1F, 0x7F, 0x80, 0x9F, 0xA0,
                                    0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0};
    static const size_t places[][2] = {{0, 1},   {0, 2},   {0, 3},   {0, 4},   {3, 7},
                                       {0, 9},   {12, 16}, {14, 18}, {13, 40}, {0, 18},
                                       {15, 19}, {36, 40}, {16, 40}};
    size_t differences = 0;
    for (unsigned run = 0; run <= UINT16_MAX; run++) {
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            uint8_t text[40];
            memset(text, '~', sizeof text);
            for (unsigned j = 0; j < 4; j++)
                text[places[i][0] + j] = kinds[run >> 4 * j & 15];
            char written[512];
            struct buffer out = buffer_over(written, sizeof written, sizeof written);
            struct json json = json_writer(&out);
            json_text(&json, bytes_of(text, places[i][1]));
            differences +=
                strcmp(buffer_string(&out), quote_by_character(bytes_of(text, places[i][1]))) != 0;
        }
    }
    ck_assert_uint_eq(differences, 0);
}
END_TEST

START_TEST(layout)
{
    struct buffer out = buffer_over(storage, sizeof storage, sizeof storage);
    struct json json = json_writer(&out);
    json_begin_object(&json);
    json_key(&json, "empty");
    json_begin_array(&json);
    json_end_array(&json);
    json_key(&json, "list");
    json_begin_array(&json);
    json_int64(&json, INT64_MIN);
    struct json_mark mark = json_mark(&json);
    json_begin_object(&json);
    json_rewind(&json, &mark);
    json_begin_line_array(&json);
    json_float(&json, NAN);
    json_begin_object(&json);
    json_put_bool(&json, "a", true);
    json_end_object(&json);
    json_end_array(&json);
    json_base64(&json, bytes_of_string("four"));
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
    ck_assert_str_eq(buffer_string(&out), "{\n"
                                          "  \"empty\": [],\n"
                                          "  \"list\": [\n"
                                          "    \"-9223372036854775808\",\n"
                                          "    [\"NaN\", {\"a\": true}],\n"
                                          "    \"Zm91cg==\"\n"
                                          "  ]\n"
                                          "}\n");
}
END_TEST

START_TEST(escapes_are_found_at_every_position)
{
    static const char specials[] = "\"\\\n\x1f";
    static const char *const escapes[] = {"\\\"", "\\\\", "\\n", "\\u001f"};
    for (size_t kind = 0; kind < COUNT_OF(escapes); kind++) {
        for (size_t at = 0; at < 20; at++) {
            char text[] = "!#[]!#[]!#[]!#[]!#[]";
            text[at] = specials[kind];
            const char *quoted = quote(bytes_of_string(text));
            ck_assert_ptr_eq(strstr(quoted, escapes[kind]), quoted + 1 + at);
            ck_assert_uint_eq(strlen(quoted), 21 + strlen(escapes[kind]));
        }
    }
    ck_assert_str_eq(quote(bytes_of("a\0b", 3)), "\"a\\u0000b\"");
}
END_TEST

START_TEST(text_that_is_not_utf8_is_latin1_as_a_whole)
{
    ck_assert_str_eq(quote(bytes_of_string("日本語 é 🎮")), "\"日本語 é 🎮\"");
    ck_assert_str_eq(quote(bytes_of_string("é\"\xE9")), "\"Ã©\\\"é\"");
    ck_assert_str_eq(quote(bytes_of_string("\xC0\xAF")), "\"À¯\"");
    ck_assert_str_eq(quote(bytes_of_string("\xED\xA1\xA1")), "\"í¡¡\"");
}
END_TEST

START_TEST(lone_surrogates_are_replaced)
{
    struct buffer out = buffer_over(storage, sizeof storage, sizeof storage);
    text_append_utf16(&out, bytes_of("\xD8\x3C\xDF\xAE\xD8\x3C\0a", 8), ORDER_BIG);
    ck_assert_str_eq(buffer_string(&out), "🎮\uFFFDa");
}
END_TEST

START_TEST(the_limit_is_a_format_error_and_sticks)
{
    struct buffer out = buffer_empty(100);
    struct json json = json_writer(&out);
    struct error error = {0};
    json_begin_array(&json);
    for (int i = 0; i < 100; i++)
        json_number(&json, i);
    json_end_array(&json);
    ck_assert(!json_ok(&json) && !buffer_check(&out, &error) && is_format_error(&error));
    ck_assert_uint_le(out.size, 100);
    buffer_free(&out);
}
END_TEST

UNIT_SUITE("json", del_and_c1_are_escaped, the_fast_paths_write_what_single_characters_give, layout,
           escapes_are_found_at_every_position, text_that_is_not_utf8_is_latin1_as_a_whole,
           lone_surrogates_are_replaced, the_limit_is_a_format_error_and_sticks)
