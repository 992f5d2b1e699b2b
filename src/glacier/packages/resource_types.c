/* The community inferred the lineage from paths and talks, so it may have gaps. */
#include "glacier/packages/resource_types.h"

#include "base/memory.h"

static const struct resource_type types[] = {
    {"ALOC", "Geometry", "PhysX collision shapes", "coll", "prim weightedprim linkedprim", "wl2"},
    {"BORG", "Geometry", "Skeleton of a mesh", "bonerig", "weightedprim linkedprim", "wl2"},
    {"PRIM", "Geometry", "Mesh, with its hit boxes and cloth", "prim", "prim weightedprim linkedprim", "wl2"},
    {"VTXD", "Geometry", "Extra per-vertex values", "vertexdata", "", "vertexdata"},
    {"SCDA", "Geometry", "Placement of scattered objects", "scatterdata", "", "scatterdata"},
    {"TEXT", "Textures", "Texture header and small mips", "tex", "", "tex"},
    {"TEXD", "Textures", "Full-size mips of a texture", "mipblock1", "", "tex"},
    {"BOXC", "Textures", "Precomputed box reflections", "boxc", "", "boxc"},
    {"MATI", "Materials", "A material's settings and textures", "mi", "", "mi"},
    {"MATT", "Materials", "Entity type that exposes a material", "entitytype", "", "mi"},
    {"MATB", "Materials", "Blueprint paired with MATT", "entityblueprint", "", "mi"},
    {"MATE", "Materials", "Compiled shaders of a material class", "mate", "fx", "materialclass fx"},
    {"ECPT", "Materials", "Entity type made from a model's material; role unclear", "entitytype", "mat", "wl2"},
    {"ECPB", "Materials", "Blueprint paired with ECPT; lists extra properties", "entityblueprint", "mat", "wl2"},
    {"GFXF", "Interface", "Scaleform (Flash) movie", "swf", "", "swf"},
    {"GFXI", "Interface", "Menu picture", "gfx", "", "jpg png dds"},
    {"UICT", "Interface", "Entity type of an interface control", "entitytype", "uic", "swf"},
    {"UICB", "Interface", "Pins and properties of that control", "entityblueprint", "uic", "swf"},
    {"GFXV", "Video", "Video stream", "gfxv", "", "avi usm lvid"},
    {"RTLV", "Video", "A video's subtitles and per-language streams", "rtlvid", "", "lvid"},
    {"VIDB", "Video", "Index of videos by name", "videodb", "", "videodb"},
    {"YSHP", "Physics", "Definition of a physics system", "physsys", "", "repx"},
    {"HIKC", "Animation", "HumanIK character set-up", "hik", "", "hikc"},
    {"ASVA", "Animation", "One variation of an animation set", "asva", "asva", "aset"},
    {"ATMD", "Animation", "Metadata for one animation take", "atmd", "atmd", "amd"},
    {"MJBA", "Animation", "One animation clip", "animation", "xmdtake", "xmd"},
    {"BMSK", "Animation", "Selection of bones to animate", "bonemask", "", "bonemask"},
    {"MRTR", "Animation", "Morpheme rig", "rtr", "", "xml"},
    {"MRTN", "Animation", "Morpheme animation graph", "rtn", "", "aln"},
    {"FXAC", "Animation", "FaceFX character", "facefx", "", "facefx"},
    {"FXAS", "Animation", "FaceFX lip and face motion", "animset", "", "animset"},
    {"WWEV", "Audio", "Wwise event, with embedded or linked sounds", "wwisebank", "", "wwiseevent wwisedialogueevent"},
    {"WWFX", "Audio", "Lip-sync and subtitle companion of an event", "wwisebankfx", "", "wwiseevent"},
    {"WBNK", "Audio", "Wwise sound bank", "wwisebank", "", "wwiseevent wwisesoundbank"},
    {"WWEM", "Audio", "Encoded sound", "wem", "", "wav"},
    {"WWES", "Audio", "Encoded sound, used for speech", "wes", "", "wav"},
    {"WSGT", "Audio", "Entity type of a Wwise state group", "entitytype", "", "wwisestategroup"},
    {"WSGB", "Audio", "The states in that group", "entityblueprint", "", "wwisestategroup"},
    {"WSWT", "Audio", "Entity type of a Wwise switch group", "entitytype", "", "wwiseswitchgroup"},
    {"WSWB", "Audio", "The switches in that group", "entityblueprint", "", "wwiseswitchgroup"},
    {"SDEF", "Audio", "Table of sound definitions, linking to dialogue events", "sdefs", "", "sdefs"},
    {"TEMP", "Entities", "Property values of a template, brick or scene", "entitytype entitytemplate", "entitytemplate prim linkedprim", "template brick entity wl2"},
    {"TBLU", "Entities", "Names, hierarchy and wiring for a TEMP", "entityblueprint", "entitytemplate prim", "template brick entity wl2"},
    {"ERES", "Entities", "A template wrapped as a loadable resource", "entityresource", "entitytemplate", "template"},
    {"PREL", "Entities", "What a scene loads in advance", "preload", "", "entity"},
    {"WMDA", "Entities", "World map details of a scene; no longer used", "worldmapmeta", "", "entity"},
    {"ASET", "Entities", "Several entity types combined into one", "entitytype", "", "aspect"},
    {"ASEB", "Entities", "Blueprint paired with ASET", "entityblueprint", "", "aspect"},
    {"CPPT", "Entities", "Entity type of an engine class", "entitytype", "class", "moduleinfo"},
    {"CBLU", "Entities", "Blueprint paired with CPPT", "entityblueprint", "class", "moduleinfo"},
    {"ENUM", "Entities", "Names and values of an enumeration", "enumtype", "", "enumtype"},
    {"AIBX", "AI", "Entity type of a behaviour tree", "entitytype", "", "aibt"},
    {"AIBB", "AI", "Blueprint paired with AIBX", "entityblueprint", "", "aibt"},
    {"AIBZ", "AI", "Behaviour tree in compiled form", "aibz", "", "aibt"},
    {"AIRG", "AI", "Waypoint grid that characters reason over", "airg", "", "airg"},
    {"CRMD", "AI", "Map for crowd movement", "crmd", "", "crmd"},
    {"NAVP", "AI", "NavPower walkable mesh", "navp", "", "navp"},
    {"DLGE", "Localisation", "Spoken lines, subtitles and how one is chosen", "dialogevent", "sweetdialogitem", "sweetdialog"},
    {"LOCR", "Localisation", "String table by language; the older kind", "localized-textlist", "", "sweetdialog sweetmenutext"},
    {"LOCM", "Localisation", "Text list spanning languages", "multilanguage-textlist", "localized-textlist", "sweetdialog sweetmenutext"},
    {"LINE", "Localisation", "Pointer to one string in a LOCR", "sweetline", "sweetline", "sweetdialog"},
    {"TELI", "Localisation", "List of texts", "sweettext", "sweettext", "sweetdialog"},
    {"DITL", "Localisation", "Map from sound tags to Wwise events", "dialogsoundtemplatelist", "", "sweet"},
    {"CLNG", "Localisation", "Language dependency flags", "cascadinglanguagedependencies", "", "sweet"},
    {"DSWB", "Localisation", "The switches in a dialogue switch group", "entityblueprint", "sweetswitchgroup", "sweet"},
    {"GIDX", "Game data", "Named groups of always-loaded resources", "resourceidx", "", "ini"},
    {"REPO", "Game data", "Database of items, outfits and characters", "repo", "", "repo"},
    {"ORES", "Game data", "Offline copy of online configuration", "activities blobs contracts unlockables environmentconfig", "", "activities blobs contracts unlockables environmentconfig"},
    {"JSON", "Game data", "Contract, menu or other JSON document", "json", "", "json"},
    {"BLOB", "Game data", "JSON under another code, probably by accident", "json", "", "json"},
    {"IMAP", "Unknown", "An id map", "", "", ""},
    {"SLMX", "Unknown", "A selection matrix", "", "", ""},
};

const struct resource_type *resource_type_find(struct bytes code)
{
    static const struct resource_type unknown = {
        "", "Unknown", "A type that the games are not known to use", "", "", ""};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (bytes_equal(code, bytes_of_string(types[i].code)))
            return &types[i];
    }
    return &unknown;
}
