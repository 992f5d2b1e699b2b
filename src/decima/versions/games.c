#include "decima/versions/games.h"

#include "base/memory.h"
#include "decima/versions/detect.h"

#define FROM_FRAMES (FROM_HORIZON | FROM_EITHER_STRANDING)

/* The ids of common classes in Horizon, in Death Stranding and in its Director's Cut. */
static const uint64_t common_ids[][3] = {
    {0xf2e1afb7052b3866, 0xa664164d69fd2b38, 0x3b7a8f4fbddcd834}, /* Texture */
    {0x5d5c08775cfeadf8, 0xa664164d69fd2b38, 0x3b7a8f4fbddcd834}, /* the same, in Horizon on PS4 */
    {0x0e02735ced4f1cdf, 0xa321e8c307328d2e, 0x00b4a8881829a349}, /* TextureSet */
    {0xf73c79417552568e, 0xc726df870437d774, 0x859e0ac074117955}, /* LocalizedSimpleSoundResource */
    {0xec711c9c5bd00a78, 0xb36c3adc211ab947, 0xf143657116ffaed8}, /* StaticMeshResource */
    {0x6174587b926edad5, 0x9fc36c15337a680a, 0x60cbb67a47acbd01}, /* MultiMeshResource */
    {0xa6f006cc5bf1574d, 0xe844b010bf3cfd73, 0x0b0d03c7e087f38e}, /* RenderEffectResource */
    {0x48602679e40e9f7d, 0x16bb69a9e5aa0d9e, 0x6319028a13556f1e}, /* ShaderResource */
    {0x83c802ae207fac4b, 0x39a4a2ec923b67e8, 0x0298afd613212fd3}, /* SkeletonAnimationResource */
    {0xc0ee855368dc3b93, 0x25b6fe6bfe2bef3f, 0x27329f7159423055}, /* ParticleSystemResource */
    {0xb89a596b420bb2e2, 0x31be502435317445, 0x31be502435317445}, /* LocalizedTextResource */
    {0xe3bb874b04410b7c, 0xad7f486b5dd745a4, 0xad7f486b5dd745a4}, /* SentenceResource */
    {0xa97082c73b2bc4bb, 0xf3586131b4f18516, 0xf3586131b4f18516}, /* ObjectCollection */
    {0x9c78e9fdc6042a60, 0x292f8b9447af20a8, 0x292f8b9447af20a8}, /* UITexture */
    {0x2b2a73e2413ba60e, 0xe0e68d6c7b7b08f3, 0xe0e68d6c7b7b08f3}, /* FontResource */
    {0x685dc980bbf316e3, 0x257040983b11da11, 0x257040983b11da11}, /* WaveResource */
    {0xf34a76fad0a1e0d7, 0xd05789eae3acbf02, 0xd05789eae3acbf02}, /* PrefetchList */
    {0x78c2d25a923d336d, 0xbd1ca9c659b266fd, 0xbd1ca9c659b266fd}, /* EntityResource */
    {0xbbab0e0254767a94, 0x3ac29a123faabab4, 0x3ac29a123faabab4}, /* VertexArrayResource */
    {0x3b945c8073aa4a01, 0xfec621ba2753ca32, 0xfec621ba2753ca32}, /* StaticMeshInstance */
    {0x2c32ba3ff974eb98, 0x9d6597eef8d1dc74, 0x9d6597eef8d1dc74}, /* GraphProgramResource */
};

static const game_set games_by_column[] = {FROM_HORIZON, FROM_DEATH_STRANDING, FROM_DIRECTORS_CUT};

static game_set games_of_id(uint64_t id)
{
    game_set games = 0;
    for (size_t row = 0; row < COUNT_OF(common_ids); row++) {
        for (size_t column = 0; column < COUNT_OF(games_by_column); column++)
            games |= common_ids[row][column] == id ? games_by_column[column] : 0;
    }
    return games;
}

game_set games_of_type_ids(struct bytes bytes)
{
    uint8_t may_start_id[(UINT16_MAX + 1) / 8] = {0}; /* a bit for each pair of bytes */
    for (size_t row = 0; row < COUNT_OF(common_ids); row++) {
        for (size_t column = 0; column < COUNT_OF(games_by_column); column++) {
            uint16_t start = (uint16_t)common_ids[row][column];
            may_start_id[start / 8] |= (uint8_t)(1U << start % 8);
        }
    }

    game_set games = 0;
    for (size_t i = 0; i + sizeof(uint64_t) <= bytes.size && __builtin_popcount(games) != 1; i++) {
        uint16_t start = load_u16(bytes.data + i, ORDER_LITTLE);
        if (may_start_id[start / 8] >> start % 8 & 1) {
            game_set found = games_of_id(load_u64(bytes.data + i, ORDER_LITTLE));
            games = found != 0 ? found : games;
        }
    }
    return games;
}

/* Until Dawn's own classes start with SMG, its studio's initials. */
static game_set games_of_ps4_core(const char *name, struct bytes head)
{
    static const char class_prefix[] = "\0\0\0SMG"; /* after the low byte of the name's length */
    bool is_until_dawn = memmem(head.data, head.size, class_prefix, sizeof class_prefix - 1) ||
                         strcasestr(name, "levels.game.thegame.");
    return is_until_dawn ? FROM_UNTIL_DAWN : FROM_SHADOW_FALL | FROM_UNTIL_DAWN;
}

game_set games_of_core(const char *name, struct bytes head)
{
    if (bytes_start_with(head, DIRECT_STORAGE_MAGIC))
        return FROM_LATER_DECIMA;
    switch (core_version(head)) {
    case VERSION_KILLZONE:
    case VERSION_OTHER_KILLZONE:
        return FROM_KILLZONE;
    case VERSION_KILLZONE_2:
        return FROM_KILLZONE_2;
    case VERSION_KILLZONE_3:
        return FROM_KILLZONE_3 | FROM_UNTIL_DAWN_BETA;
    case VERSION_MERCENARY:
        return FROM_MERCENARY;
    case VERSION_SHADOW_FALL:
        return games_of_ps4_core(name, head);
    case VERSION_RIGS:
        return FROM_RIGS;
    default:
        return games_of_type_ids(head);
    }
}

game_set games_of_core_file(const char *name, struct stream *file)
{
    uint8_t head[GUESS_HEAD_SIZE];
    size_t size = (size_t)MIN(file->size, sizeof head);
    if (!stream_read(file, 0, head, size, &(struct error){0}))
        return 0;
    game_set games = games_of_core(name, bytes_of(head, size));
    return games == 0 && core_starts_with_frame(bytes_of(head, size), file->size) ? FROM_FRAMES
                                                                                  : games;
}
