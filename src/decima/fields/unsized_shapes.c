/* Killzone 2 has no public type database, so the classes that it stores with size 0 are here. */
#include "base/memory.h"
#include "decima/fields/shape.h"

#define NODE "R 64 "
#define GEOMETRY NODE "12 "
#define COLLIDER NODE "4 S 2 R "
#define VOLUME GEOMETRY "S 2 [8] 4 "
#define LIGHT GEOMETRY "S 13 R 11 R "
#define OVERRIDES "[R [4] [R [S R 4] [S 20 R]]] "

static const struct {
    const char *class_name, *shape;
} shapes[] = {
    {"AIArea", "S 1 [4] 4 [2] S"},
    {"AIAreaGraph", "[R] [1]"},
    {"AIAtmosphereBox", NODE "4"},
    {"AILinkTypeInfoSpecialObject", "S S"},
    {"AIMarker", NODE "S 6"},
    {"AINearestWaypoint", "4"},
    {"AITerrainManager", "R R R R R R R"},
    {"AIWaypointAreaRadiusTable", "[2] [2]"},
    {"AIWaypointBufferManager", "4"},
    {"AIWaypointGrid", "[16]"},
    {"AIWaypointNeighbors", "[32] [16] [60] [R] S 1"},
    {"AmbientSoundPortal", "S 1 [12] R R 8"},
    {"AmbientSoundZone", VOLUME "12"},
    {"AnimationMotionCurve", "4 [12] [4]"},
    {"AnimationMotionDirectional", "4 [4] [R]"},
    {"BlendExpression", "S [4]"},
    {"Camera", NODE "S 1 R 25"},
    {"CollisionInstance", COLLIDER},
    {"CollisionMeshInstance", COLLIDER "12 R " OVERRIDES "4"},
    {"CollisionTrigger", COLLIDER "4"},
    {"CoreScript", "P L A4"},
    {"CoronaInstance", GEOMETRY "R"},
    {"EntityPlaceHolder", "S 65 S S [S] [R] 4"},
    {"GameScript", "P L A4"},
    {"GlobalDamageModifier", "S 1 [S 2 S 4 S 4]"},
    {"LeanAndPeekAction", "80 [R] R"},
    {"LeanAndPeekPosition", "8 [R]"},
    {"LevelAssetInfo", "S [S [S]]"},
    {"LightAttachedCorona", GEOMETRY "R"},
    {"LightingSetup", "S 1 [R]"},
    {"LightingSetupSet", "[R] S 1"},
    {"LumpOptimizationSettingsGame", "6"},
    {"MeshHierachyShaderOverrides", OVERRIDES},
    {"Occluder", "S 1 [12]"},
    {"OmniLight", LIGHT "48"},
    {"ParticleSystemInstance", GEOMETRY "S 2 R"},
    {"PhonemeChannel", "8 [8]"},
    {"PhysicsCollisionInstance", "R 105"},
    {"PhysicsWaterPool", "R 8"},
    {"Portal", "S 1 [12] R R 4"},
    {"RenderEffectInstanceImp1", "R"},
    {"RenderZone", VOLUME "12 R 45 R 4"},
    {"ReverbZone", VOLUME "S 8"},
    {"SimpleAnimatingSkinnedMeshInstance", GEOMETRY "S 1 R 4 R"},
    {"SoundMixResource", VOLUME "[4] 4"},
    {"SpotLight", LIGHT "52 R"},
    {"StaticMeshInstance", GEOMETRY "S 1 R " OVERRIDES "8"},
    {"StreamingHintTrigger", COLLIDER "4 S 4"},
    {"SunLight", LIGHT "141"},
    {"WeakResourceReference", "S S"},
    {"WindBox", NODE "S 45 R"},
    {"Zone", "S 89 [R]"},
};

const char *shape_of_unsized(const struct core *core, const struct group *group)
{
    /*
     * The later games' databases lack these two. Killzone 3 stores them in the same way. For 2.12
     * the same fields, sorted by offset, are a guess, kept only if the payloads then add up.
     */
    bool is_lighting = group_is(group, "LightingSetup") || group_is(group, "LightingSetupSet");
    if (core->version == VERSION_SHADOW_FALL && is_lighting)
        return "1 S [R]";
    if (core->version != VERSION_KILLZONE_2 &&
        !(core->version == VERSION_KILLZONE_3 && is_lighting))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (group_is(group, shapes[i].class_name))
            return shapes[i].shape;
    }
    return NULL;
}
