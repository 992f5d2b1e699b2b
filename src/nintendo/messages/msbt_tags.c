#include "nintendo/messages/msbt_tags.h"

#include "base/memory.h"

enum {
    SYSTEM_GROUP = 0,
    PADDING = 0xCD, /* after an odd number of bytes */
};

/*
 * A layout has a letter for each parameter: b u8, h u16, s s16, w u32, f f32, t a u16 count of
 * bytes and that much text, i an icon's u8, e an emotion's u8. They are not aligned.
 */
static const struct tag_kind {
    uint16_t group, type;
    const char *name, *layout;
    enum msbt_tag_role role;
} kinds[] = {
    {0, 0, "ruby", "ht"},
    {0, 1, "font", "s"},
    {0, 2, "size", "h"},
    {0, 3, "color", "s"},
    {0, 4, "page", "", TAG_PAGE},
    {1, 0, "pause", "w"},
    {1, 1, "speed", "f"},
    {1, 2, "no_scroll", ""},
    {1, 3, "auto_advance", "w"},
    {1, 4, "icon", "i", TAG_ICON},
    {2, 1, "string1", "ts", TAG_VARIABLE},
    {2, 2, "number2", "tsb", TAG_VARIABLE},
    {2, 3, "horse", "", TAG_VARIABLE},
    {2, 4, "selected_horse", "", TAG_VARIABLE},
    {2, 7, "cooking_adjective", "", TAG_VARIABLE},
    {2, 8, "cooking_effect", "", TAG_VARIABLE},
    {2, 9, "number9", "tsb", TAG_VARIABLE},
    {2, 11, "string11", "ts", TAG_VARIABLE},
    {2, 12, "string12", "ts", TAG_VARIABLE},
    {2, 14, "number14", "tsb", TAG_VARIABLE},
    {2, 15, "number15", "tsb", TAG_VARIABLE},
    {2, 16, "number16", "tsbb", TAG_VARIABLE},
    {2, 18, "number18", "tsb", TAG_VARIABLE},
    {2, 19, "number19", "tsb", TAG_VARIABLE},
    {2, 20, "number20", "tsb", TAG_VARIABLE},
    {2, 21, "number21", "ts", TAG_VARIABLE},
    {2, 22, "number22", "ts", TAG_VARIABLE},
    {2, 24, "attachment_adjective", "", TAG_VARIABLE},
    {2, 25, "equipment_name", "", TAG_VARIABLE},
    {2, 26, "essence_adjective", "", TAG_VARIABLE},
    {2, 27, "essence_name", "", TAG_VARIABLE},
    {2, 28, "weapon_name", "", TAG_VARIABLE},
    {2, 29, "player_name", "", TAG_VARIABLE},
    {2, 30, "quest_item", "", TAG_VARIABLE},
    {2, 31, "string31", "ts", TAG_VARIABLE},
    {2, 32, "string32", "ts", TAG_VARIABLE},
    {2, 33, "string33", "ts", TAG_VARIABLE},
    {2, 35, "yona_name", "", TAG_VARIABLE},
    {2, 36, "string36", "ts", TAG_VARIABLE},
    {2, 37, "recipe_name", "", TAG_VARIABLE},
    {3, 0, "emotion", "eb"},
    {3, 1, "italic", ""},
    {4, 0, "voice", "t"},
    {5, 0, "pause_short", ""},
    {5, 1, "pause_medium", ""},
    {5, 2, "pause_long", ""},
    {7, 0, "tall_line", ""},
    {15, 0, "reset_style", ""},
    {201, 0, "word", "bbbb"},
    {201, 1, "definite", "", TAG_VARIABLE}, /* the next word's article */
    {201, 2, "indefinite", "", TAG_VARIABLE},
    {201, 3, "upper", ""},
    {201, 4, "lower", ""},
    {201, 5, "gender", "ttt", TAG_FORMS},
    {201, 6, "plural", "ttt", TAG_PLURAL},
    {201, 7, "batchim_object", "tt", TAG_FORMS},
    {201, 8, "batchim_direction", "tt", TAG_FORMS},
    {201, 9, "noun_case", "b"},
    {201, 10, "declension", "tttttttttttt", TAG_FORMS},
};

/* clang-format off */
static const char *const icons[] = {
    "LStickUp", "LStickDown", "LStickLeft", "LStickRight", "RStickUpDown",
    "RStickLeftRight", "DPadUp", "DPadDown", "DPadLeft", "DPadRight",
    "A", "A2", "Jump", "Y", "ZL",
    "ZL2", "Sprint", "Sprint2", "Sprint3", "Sprint4",
    "Sprint5", "R", "L", "Plus", "Minus",
    "ArrowRight", "ArrowLeft", "ArrowUp", "ArrowDown", "ArrowUpRight",
    "ArrowUpLeft", "ArrowDownLeft", "ArrowDownRight", "LStick", "RStick",
    "LStickLeftRight", "Console", "Jump2", "X2", "B",
    "X", "Sparkle", "R2", "DPadUpDown", "Crest",
};

/* Seven for the face alone, then the same for the whole body. */
static const char *const emotions[] = {
    "normal_face", "pleasure_face", "anger_face", "sorrow_face", "surprise_face", "thinking_face",
    "serious_face",
    "normal", "pleasure", "anger", "sorrow", "surprise", "thinking", "serious",
};
/* clang-format on */

static const struct tag_kind *find_kind(const struct msbt *msbt, const struct msbt_tag *tag)
{
    if (tag->group != SYSTEM_GROUP && msbt->sections[MSBT_ATTRIBUTES].offset != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].group == tag->group && kinds[i].type == tag->type)
            return &kinds[i];
    }
    return NULL;
}

static struct msbt_argument read_choice(struct cursor *in, const char *const *names, size_t count)
{
    uint8_t number = cursor_u8(in);
    return (struct msbt_argument){.number = number, .name = number < count ? names[number] : NULL};
}

static struct msbt_argument read_argument(struct cursor *in, char letter)
{
    switch (letter) {
    case 'b':
        return (struct msbt_argument){.number = cursor_u8(in)};
    case 'h':
        return (struct msbt_argument){.number = cursor_u16(in)};
    case 's':
        return (struct msbt_argument){.number = (int16_t)cursor_u16(in)};
    case 'w':
        return (struct msbt_argument){.number = cursor_u32(in)};
    case 'f':
        return (struct msbt_argument){ARGUMENT_FLOAT, .number = cursor_u32(in)};
    case 'i':
        return read_choice(in, icons, COUNT_OF(icons));
    case 'e':
        return read_choice(in, emotions, COUNT_OF(emotions));
    default:
        return (struct msbt_argument){ARGUMENT_TEXT, .text = cursor_bytes(in, cursor_u16(in))};
    }
}

bool msbt_name_tag(const struct msbt *msbt, const struct msbt_tag *tag,
                   struct msbt_named_tag *named)
{
    const struct tag_kind *kind = find_kind(msbt, tag);
    if (!kind)
        return false;
    named->name = kind->name;
    named->role = tag->is_closing ? TAG_SILENT : kind->role;
    named->count = tag->is_closing ? 0 : strlen(kind->layout);

    struct error ignored = {0};
    struct cursor in = cursor_over(tag->parameters, msbt->document->order, &ignored);
    for (size_t i = 0; i < named->count; i++) {
        named->arguments[i] = read_argument(&in, kind->layout[i]);
        if (named->arguments[i].text.size % msbt->unit_size != 0)
            return false;
    }
    if (cursor_offset(&in) % 2 != 0 && cursor_remaining(&in) == 1)
        return cursor_u8(&in) == PADDING;
    return cursor_ok(&in) && cursor_remaining(&in) == 0;
}
