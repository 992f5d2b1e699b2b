/* Which objects have pictures, sound or models, and under what names. */
#include "base/memory.h"
#include "decima/fields/tails.h"
#include "decima/media/pictures.h"
#include "decima/media/sounds.h"
#include "decima/models/scene.h"
#include "decima/views/object.h"
#include "decima/views/views.h"
#include "media/image_view.h"
#include "media/model/glb.h"
#include "wwise/bank.h"

/* clang-format off */
#define OWN_VIEWS PAYLOAD_VIEW, JSON_VIEW
#define MEDIA(name, opener) {.suffix = (name), .listing = LIST_MEDIA, .open = (opener)}
#define MODEL_VIEW {".glb", LIST_MEDIA, .open = scene_open_glb, .exists = glb_always_exists}
#define LARGE_IMAGE_VIEWS(opener)                               \
    {".large.dds", LIST_MEDIA, IMAGE_AS_DDS, .open = (opener)}, \
    {".large.png", LIST_MEDIA, IMAGE_AS_PNG, .open = (opener)}

/* As the stream files spell them. */
#define COMMON_SPEECH(extension, opener)                                         \
    MEDIA(".english" extension, opener),  MEDIA(".french" extension, opener),   \
    MEDIA(".spanish" extension, opener),  MEDIA(".german" extension, opener),   \
    MEDIA(".italian" extension, opener),  MEDIA(".russian" extension, opener),  \
    MEDIA(".polish" extension, opener),   MEDIA(".japanese" extension, opener), \
    MEDIA(".latamsp" extension, opener),  MEDIA(".latampor" extension, opener), \
    MEDIA(".arabic" extension, opener)
#define HORIZON_SPEECH(extension)                  \
    COMMON_SPEECH(extension, sound_open_horizon_speech), \
    MEDIA(".portugese" extension, sound_open_horizon_speech)
#define STRANDING_SPEECH(extension, opener)                                       \
    COMMON_SPEECH(extension, opener),   MEDIA(".portuguese" extension, opener), \
    MEDIA(".greek" extension, opener),  MEDIA(".dutch" extension, opener),      \
    MEDIA(".korean" extension, opener), MEDIA(".turkish" extension, opener),    \
    MEDIA(".english_uk" extension, opener)

static const struct view
    killzone_texture[] = {OWN_VIEWS, STREAM_VIEW, IMAGE_VIEWS(picture_open_killzone), {0}},
    ps2_texture[] = {OWN_VIEWS, STREAM_VIEW, IMAGE_VIEWS(picture_open_ps2), {0}},
    killzone_2_texture[] = {OWN_VIEWS, IMAGE_VIEWS(picture_open_killzone), {0}},
    texture[] = {OWN_VIEWS, STREAM_VIEW, IMAGE_VIEWS(picture_open_texture), {0}},
    ui_texture[] = {OWN_VIEWS, STREAM_VIEW, IMAGE_VIEWS(picture_open_ui),
                    LARGE_IMAGE_VIEWS(picture_open_ui), {0}},
    texture_list[] = {OWN_VIEWS, IMAGE_VIEWS(picture_open_first_listed),
                      {".images", LIST_MEDIA, .open = texture_list_open_frame, .folder = &texture_list_reader},
                      {0}},

    model[] = {OWN_VIEWS, MODEL_VIEW, {0}},
    streamed_model[] = {OWN_VIEWS, STREAM_VIEW, MODEL_VIEW, {0}},

    killzone_3_sound[] = {OWN_VIEWS, STREAM_VIEW, MEDIA(".xvag", sound_open_xvag), {0}},
    wave[] = {OWN_VIEWS, STREAM_VIEW, MEDIA(".wav", sound_open_wave), MEDIA(".at9", sound_open_wave),
              MEDIA(".mp3", sound_open_wave), MEDIA(".aac", sound_open_wave), {0}},
    wem[] = {OWN_VIEWS, STREAM_VIEW, MEDIA(".wem", sound_open_wem), MEDIA(".wav", sound_open_wem), {0}},
    bank[] = {OWN_VIEWS, MEDIA(".bnk", sound_open_bank),
              {".bnk.json", LIST_JSON, .json = sound_write_bank},
              {".bnk.sounds", LIST_MEDIA, .open = sound_open_bank_sounds, .folder = &bank_sounds_reader},
              {0}},
    stranding_speech[] = {OWN_VIEWS, STRANDING_SPEECH(".wem", sound_open_stranding_speech),
                          STRANDING_SPEECH(".wav", sound_open_stranding_speech), {0}},
    wav_speech[] = {OWN_VIEWS, HORIZON_SPEECH(".wav"), {0}},
    at9_speech[] = {OWN_VIEWS, HORIZON_SPEECH(".at9"), {0}},
    mp3_speech[] = {OWN_VIEWS, HORIZON_SPEECH(".mp3"), {0}},
    aac_speech[] = {OWN_VIEWS, HORIZON_SPEECH(".aac"), {0}};
/* clang-format on */

/* Shadow Fall's and Until Dawn's textures are left out: their tile order is not known. */
static const struct {
    enum generation generation;
    const char *tail_class;
    const struct view *views;
} classes[] = {
    {GENERATION_ATOMS, "Texture", killzone_texture},
    {GENERATION_ATOMS, "SimpleSoundResource", killzone_3_sound},
    {GENERATION_INLINE, "WaveResource", wave},
    {GENERATION_FRAMES, "Texture", texture},
    {GENERATION_FRAMES, "UITexture", ui_texture},
    {GENERATION_FRAMES, "TextureList", texture_list},
    {GENERATION_FRAMES, "WaveResource", wave},
    {GENERATION_FRAMES, "WwiseWemResource", wem},
    {GENERATION_FRAMES, "WwiseBankResource", bank},
    {GENERATION_FRAMES, "WwiseWemLocalizedResource", stranding_speech},
    {GENERATION_FRAMES, "LocalizedSimpleSoundResource", stranding_speech},
};

/* One list for each encoding, since all languages in all encodings would pass MAX_ENTRY_VIEWS. */
static const struct view *horizon_speech_views(const struct core *core, const struct object *object)
{
    switch (sound_speech_encoding(core, object)) {
    case WAVE_ATRAC9:
        return at9_speech;
    case WAVE_MP3:
        return mp3_speech;
    case WAVE_AAC:
        return aac_speech;
    default:
        return wav_speech;
    }
}

const struct view *media_views_of(const struct core *core, const struct object *object)
{
    const struct group *group = group_of(core, object);
    if (core->version == VERSION_KILLZONE && core->order == ORDER_LITTLE)
        return group_is(group, "Texture") ? ps2_texture : NULL;
    if (core->generation == GENERATION_DESCRIBED)
        return core->order == ORDER_BIG && group_is(group, "Texture") ? killzone_texture : NULL;
    if (core->version == VERSION_KILLZONE_2)
        return group_is(group, "Texture") ? killzone_2_texture : NULL;
    if (scene_is_in_group(core, group))
        return streams_may_hold(core, object) ? streamed_model : model;
    const struct tail *tail = tail_of_group(core, group);
    if (tail && tail->game == GAME_HORIZON &&
        strcmp(tail->class_name, "LocalizedSimpleSoundResource") == 0)
        return horizon_speech_views(core, object);
    for (size_t i = 0; tail && i < COUNT_OF(classes); i++) {
        if (classes[i].generation == core->generation &&
            strcmp(classes[i].tail_class, tail->class_name) == 0)
            return classes[i].views;
    }
    return NULL;
}
