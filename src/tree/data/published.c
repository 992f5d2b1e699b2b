/* These files derive from the games, so corefs fetches them for its user and never ships them. */
#include "tree/data/published.h"

#include <strings.h>

#include "base/memory.h"
#include "format/formats.h"
#include "text/text.h"

#define AT(repository, commit) "https://raw.githubusercontent.com/" repository "/" commit "/"
#define WORKSHOP                                                                   \
    AT("ShadelessFox/decima-workshop", "e4e32a1d2501eff68664c79197dacd62a4ff673d") \
    "decima-model/src/main/resources/metadata/"
#define WORKSHOP_RTTI AT("ShadelessFox/decima-workshop", "e2414a667baafe005b954ccdbe974c4024347b43")
#define ODRADEK AT("ShadelessFox/odradek", "44adb20df440bf19657b304b14b483771ab0315e")
#define BIN1 AT("atampy25/glacier-bin1", "b12b79d40c720f4e8a2cd5df85e6c0461fbeb60c")
#define MOD_FRAMEWORK \
    AT("atampy25/simple-mod-framework", "34be392c9ebd7377244f86170b5bf84b2ed72a06")
#define OEAD AT("zeldamods/oead", "9f138d06a7f61d2fc3e1c1ce277ee0c8ec143725")
#define HITMAN_HASHES "https://github.com/glacier-modding/Hitman-Hashes/releases/latest/download/"

#define NO_FIELDS "objects have no fields or dialogue"

/* clang-format off */
static const struct data_purpose
    frame_fields = {"the fields of objects", NO_FIELDS, &hashed_type_databases},
    named_fields = {"the fields of objects", NO_FIELDS, &named_type_databases},
    pack_paths = {"the names of files in packs", "many files in packs have no names",
                  &pack_path_lists, NEEDS_PATH_LIST},
    resource_paths = {"the paths of resources", "resources have no paths", &glacier_hash_lists},
    property_names = {"the names of properties", "properties have no names", &crc_name_lists},
    text_keys = {"the keys of text", "the keys of text are hashes", &glacier_hmla_lists},
    structures = {"enums and structures", "enums are numbers and structures are not decoded",
                  &glacier_type_files},
    aamp_keys = {"the keys of AAMP files", "the keys of AAMP files are hashes", &crc_name_lists},
    numbered_keys = {"the numbered keys of AAMP files", "the keys of AAMP files are hashes",
                     &crc_name_lists},
    dictionaries = {"the zstd dictionaries", "most .zs files cannot be read",
                    &zstd_dictionary_files, NEEDS_DICTIONARY};

const struct published_file published_files[] = {
    {"hzd_types.json.gz", &frame_fields, FROM_HORIZON,
     WORKSHOP "hzd_types.json.gz",
     307317, "8075eaf97aa45452be52a0e471ea6063b34a544a94f6b8dcde26b67f3fee67ad"},
    {"hzd_paths.txt.gz", &pack_paths, FROM_HORIZON,
     WORKSHOP "hzd_paths.txt.gz",
     913163, "9ada63ecc28808227af82da15cac728db47fcf150c243c500f6ad1e84f567dd8"},
    {"ds_types.json.gz", &frame_fields, FROM_DEATH_STRANDING,
     WORKSHOP "ds_types.json.gz",
     553272, "981a592a5003b4f3b3628b010b59f875b4de481346a4e73120df7b650dc0806b"},
    {"ds_paths.txt.gz", &pack_paths, FROM_DEATH_STRANDING,
     WORKSHOP "ds_paths.txt.gz",
     2958643, "17e33f8279e425e36a4ff46adfb701e93d1c795fce8dc0956bc64217ad2cefdf"},
    {"dsdc_types.json.gz", &frame_fields, FROM_DIRECTORS_CUT,
     WORKSHOP "dsdc_types.json.gz",
     586892, "68729be8e61c8c491f77c7db6823d3f4e8cea2d803e59001b018490e4f4d854e"},
    {"dsdc_paths.txt.gz", &pack_paths, FROM_DIRECTORS_CUT,
     WORKSHOP "dsdc_paths.txt.gz",
     3134419, "26ec6d8987b197ff2dd59e504c4cc54341763d5e48d01e1a1a405395cc890c41"},
    {"killzone3_rtti.json", &named_fields, FROM_KILLZONE_3,
     WORKSHOP_RTTI "decima-game-killzone3/data/killzone3_rtti.json",
     1007232, "9ca575f4b99aed120c5597f273ff2ab604559fd885590c00aa9ff4545974a68b"},
    {"killzone4_rtti.json", &named_fields, FROM_SHADOW_FALL,
     WORKSHOP_RTTI "decima-game-killzone4/data/killzone4_rtti.json",
     1726937, "eaca589a7014ffd94fe11480bf6a42cde4efb2679894f63c55c64424316e9b49"},
    {"until_dawn_rtti.json", &named_fields, FROM_UNTIL_DAWN,
     WORKSHOP_RTTI "decima-game-until-dawn/data/until_dawn_rtti.json",
     976414, "1830f38c1b450bfc4ddfec8c86683511d09de5d577a542aec2cef05f12be4683"},
    {"until_dawn_beta_types.json", &named_fields, FROM_UNTIL_DAWN_BETA,
     ODRADEK "odradek-game-until-dawn-beta/src/main/resources/types.json",
     1215249, "3a6570f464a3953711ddf5bcb25f505d603fead3c32efb317d7a0be507126cb9"},
    {"latest-hashes.7z", &resource_paths, FROM_HITMAN,
     HITMAN_HASHES "latest-hashes.7z",
     0, NULL, "hash_list.txt"},
    {"properties.txt", &property_names, FROM_HITMAN,
     BIN1 "glacier-bin1-core/properties.txt",
     1405833, "ec16c506567f9051500dd0c11eb9499e8decc118c258afd0d4385232442ff5e0"},
    {"hash_list.hmla", &text_keys, FROM_HITMAN,
     MOD_FRAMEWORK "For%20Build/Third-Party/hash_list.hmla",
     1180692, "a80c610a9b286774237a3536d1c45a3ac02294bd3ea005504c192f1b6a9d8a0d"},
    {"h1_ZHMTypes.json", &structures, FROM_HITMAN_1,
     BIN1 "glacier-bin1-h1/ZHMTypes.json",
     563828, "79c309c78a472b1626d0d2434fe83801430aa2186d463257da39b351268c2516"},
    {"h2_ZHMTypes.json", &structures, FROM_HITMAN_2,
     BIN1 "glacier-bin1-h2/ZHMTypes.json",
     728057, "e5f6814c31f28679563f8f86212dc434759a5924851a83861b835e4c2b4a5ebe"},
    {"h3_ZHMTypes.json", &structures, FROM_HITMAN_3,
     BIN1 "glacier-bin1-h3/ZHMTypes.json",
     901821, "8882b7bb0379b69e34dc669a9ae14aad4bfacc6f6dd4f11de1584dc7297ecd27"},
    {"botw_hashed_names.txt", &aamp_keys, FROM_EITHER_ZELDA,
     OEAD "data/botw_hashed_names.txt",
     1066716, "6b1b3154b1d335fd24c2ffd37c7160e162651047a0f7b7c0d0d7c15f5eaedbe2"},
    {"botw_numbered_names.txt", &numbered_keys, FROM_EITHER_ZELDA,
     OEAD "data/botw_numbered_names.txt",
     4118, "c76823c6dcc11e52dbab06072c1260ff6798ff7ccf3985615c8a299ac261a12a"},
    {"ZsDic.pack.zs", &dictionaries, FROM_TEARS_OF_THE_KINGDOM},
    {0},
};
/* clang-format on */

static size_t length_unpacked(const char *name)
{
    static const char *const suffixes[] = {".gz", ".xz", ".zst", ".zs", ".zip", ".7z"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (text_ends_with_nocase(name, suffixes[i]))
            return strlen(name) - strlen(suffixes[i]);
    }
    return strlen(name);
}

static bool is_same_name(const char *name, const char *other)
{
    size_t length = length_unpacked(name);
    return other && length == length_unpacked(other) && strncasecmp(name, other, length) == 0;
}

const struct published_file *published_file_named(const char *name)
{
    for (const struct published_file *file = published_files; file->name; file++) {
        if (is_same_name(name, file->name) || is_same_name(name, file->alias))
            return file;
    }
    return NULL;
}
