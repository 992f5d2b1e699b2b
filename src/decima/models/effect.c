/*
 * Bits 2 to 5 of a binding's PackedData say for what purpose it takes a texture set. Each byte of
 * an entry's PackingInfo has the purpose of one channel, from red to alpha, in its low 4 bits.
 */
#include "decima/models/effect.h"

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/reader.h"

#define CUTOFF 0.5F

enum {
    PURPOSE_MASK = 0xF,
    BINDING_PURPOSE_SHIFT = 2,
    ALPHA_CHANNEL_SHIFT = 24,
    PURPOSE_COLOUR = 1,
    PURPOSE_ALPHA = 2,
};

/* These give a TextureSetEntry, or a value with no type. */
static struct value colour_of_set(struct value set)
{
    struct value_list entries = value_list(set, "Entries");
    struct value entry;
    while (value_next(&entries, &entry) &&
           (value_integer(entry, "PackingInfo") & PURPOSE_MASK) != PURPOSE_COLOUR)
        continue;
    return entry;
}

static struct value colour_of_technique(struct value technique)
{
    const char *type = value_enum_name(technique, "TechniqueType");
    struct value entry = {technique.walk};
    if (strcmp(type, "Deferred") != 0 && strcmp(type, "CustomDeferred") != 0 &&
        strcmp(type, "DeferredEmissive") != 0)
        return entry;
    struct value_list bindings = value_list(technique, "TextureBindings");
    for (struct value binding; !entry.type && value_next(&bindings, &binding);) {
        int64_t packed = value_integer(binding, "PackedData");
        if ((packed >> BINDING_PURPOSE_SHIFT & PURPOSE_MASK) == PURPOSE_COLOUR)
            entry = colour_of_set(value_follow(binding, "TextureResource"));
    }
    return entry;
}

static struct value colour_of_effect(struct value effect)
{
    struct value entry = {effect.walk};
    struct value_list sets = value_list(effect, "TechniqueSets");
    for (struct value set; !entry.type && value_next(&sets, &set);) {
        struct value_list techniques = value_list(set, "RenderTechniques");
        for (struct value technique; !entry.type && value_next(&techniques, &technique);)
            entry = colour_of_technique(technique);
    }
    return entry;
}

static bool link_picture(struct value texture, struct buffer *link)
{
    char key[KEY_SIZE];
    char file[PATH_MAX];
    *core_key_write(key, texture.object) = '\0';
    snprintf(file, sizeof file, "%s.core", texture.path ? texture.path : "");
    struct walk *walk = texture.walk;
    return context_link(walk->subject->context, texture.path ? file : NULL, key, ".png", link,
                        walk->error) ||
           value_fail(texture, "it has no PNG in this tree");
}

static int32_t add_material(struct model *model, struct value effect)
{
    SCOPED(buffer_free) struct buffer link = buffer_empty(SIZE_MAX);
    struct material material = {.alpha_cutoff = CUTOFF};
    struct value entry = colour_of_effect(effect);
    struct value texture = value_follow(entry, "Texture");
    if (value_is(texture, "Texture") && link_picture(texture, &link)) {
        material.picture = buffer_bytes(&link);
        if ((value_integer(entry, "PackingInfo") >> ALPHA_CHANNEL_SHIFT & PURPOSE_MASK) ==
            PURPOSE_ALPHA)
            material.alpha_mode = ALPHA_MASK;
    }
    model_note_error(model, "a material has no picture", effect.walk->error);
    char key[KEY_SIZE];
    material.name = value_name(effect, key);
    return model_add_material(model, &material);
}

int32_t effect_add(struct string_set *added, struct model *model, struct value reference)
{
    struct value effect = value_target(reference);
    if (value_is(effect, "ShadingGroup"))
        effect = value_follow(effect, "RenderEffect");
    model_note_error(model, "a mesh has no material", effect.walk->error);
    if (!effect.type)
        return NONE;
    uint32_t number = string_set_add(added, value_identity(&effect));
    if (number == model->material_count)
        return add_material(model, effect);
    return number < model->material_count ? (int32_t)number : NONE;
}
