#include "decima/core/known_classes.h"

#include "base/memory.h"

/* Where Horizon on PS4 or the Director's Cut has another id for a class, it has a second row. */
static const struct known_class classes[] = {
    {0xb89a596b420bb2e2, "LocalizedTextResource", GAME_HORIZON, 0, "16"},
    {0xa97082c73b2bc4bb, "ObjectCollection", GAME_HORIZON, 0, NULL},
    {0xe3bb874b04410b7c, "SentenceResource", GAME_HORIZON, 0, NULL},
    {0xecfa6aaa28b3e78c, "SentenceGroupResource", GAME_HORIZON, 0, NULL},
    {0xf73c79417552568e, "LocalizedSimpleSoundResource", GAME_HORIZON, 0, NULL},
    {0xf2e1afb7052b3866, "Texture", GAME_HORIZON, 0, "16 S"},
    {0x5d5c08775cfeadf8, "Texture", GAME_HORIZON, 0, "16 S"},
    {0x9c78e9fdc6042a60, "UITexture", GAME_HORIZON, 0, "16 S S 8"},
    {0x321f4b133d40a266, "TextureList", GAME_HORIZON, 0, "16 S"},
    {0x0e02735ced4f1cdf, "TextureSet", GAME_HORIZON, 0, NULL},
    {0x2b2a73e2413ba60e, "FontResource", GAME_HORIZON, 0, NULL},
    {0x685dc980bbf316e3, "WaveResource", GAME_HORIZON, 6, NULL},
    {0xf34a76fad0a1e0d7, "PrefetchList", GAME_HORIZON, 0, NULL},
    {0x78c2d25a923d336d, "EntityResource", GAME_HORIZON, 2, NULL},

    {0x31be502435317445, "LocalizedTextResource", GAME_DEATH_STRANDING, 0, "16"},
    {0xf3586131b4f18516, "ObjectCollection", GAME_DEATH_STRANDING, 0, NULL},
    {0xad7f486b5dd745a4, "SentenceResource", GAME_DEATH_STRANDING, 0, NULL},
    {0xc144982a3ee1e95d, "SentenceGroupResource", GAME_DEATH_STRANDING, 0, NULL},
    {0xc726df870437d774, "LocalizedSimpleSoundResource", GAME_DEATH_STRANDING, 0, NULL},
    {0x859e0ac074117955, "LocalizedSimpleSoundResource", GAME_DEATH_STRANDING, 0, NULL},
    {0xa664164d69fd2b38, "Texture", GAME_DEATH_STRANDING, 0, "16"},
    {0x3b7a8f4fbddcd834, "Texture", GAME_DEATH_STRANDING, 0, "16"},
    {0x292f8b9447af20a8, "UITexture", GAME_DEATH_STRANDING, 0, "16 S 8"},
    {0x2cd10f6ff48962c9, "TextureList", GAME_DEATH_STRANDING, 0, "16"},
    {0xa321e8c307328d2e, "TextureSet", GAME_DEATH_STRANDING, 0, NULL},
    {0x00b4a8881829a349, "TextureSet", GAME_DEATH_STRANDING, 0, NULL},
    {0xe0e68d6c7b7b08f3, "FontResource", GAME_DEATH_STRANDING, 0, NULL},
    {0x257040983b11da11, "WaveResource", GAME_DEATH_STRANDING, 6, NULL},
    {0x4915e84f7e31e2aa, "WwiseWemResource", GAME_DEATH_STRANDING, 1, NULL},
    {0xd05789eae3acbf02, "PrefetchList", GAME_DEATH_STRANDING, 0, NULL},
    {0xbd1ca9c659b266fd, "EntityResource", GAME_DEATH_STRANDING, 2, NULL},
};

const struct known_class *known_class_find(uint64_t type_id)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (classes[i].type_id == type_id)
            return &classes[i];
    }
    return NULL;
}
