/* Resource types that are plain BIN1 files. Only the extension tells them apart. */
#include "format/formats.h"
#include "glacier/bin1/root.h"
#include "glacier/resource_json.h"

#define BIN1_READER(symbol, root, filter, ...)                                  \
    const struct reader symbol = {                                              \
        .name = RESOURCE_FORMAT,                                                \
        .games = FROM_HITMAN,                                                   \
        .extensions = EXTENSIONS(__VA_ARGS__),                                  \
        .accepts_name = (filter),                                               \
        .views = VIEWS({".json", LIST_JSON, (root), .write = bin1_write}),      \
        .is_fully_decoded = (root) != BIN1_UNKNOWN_ROOT && (root) != BIN1_CRMD, \
    }

BIN1_READER(glacier_cppt_reader, BIN1_CPPT, resource_name_is_valid, ".cppt");
BIN1_READER(glacier_cblu_reader, BIN1_CBLU, resource_name_is_valid, ".cblu");
BIN1_READER(glacier_gidx_reader, BIN1_GIDX, resource_name_is_valid, ".gidx");
BIN1_READER(glacier_uicb_reader, BIN1_UICB, resource_name_is_valid, ".uicb");
BIN1_READER(glacier_switch_group_reader, BIN1_SWITCH_GROUP, resource_name_is_valid, ".dswb",
            ".wswb", ".wsgb");
BIN1_READER(glacier_enum_reader, BIN1_ENUM_TYPE, resource_name_is_valid, ".enum");
BIN1_READER(glacier_vidb_reader, BIN1_VIDB, resource_name_is_valid, ".vidb");
BIN1_READER(glacier_ecpb_reader, BIN1_ECPB, resource_name_is_valid, ".ecpb");
BIN1_READER(glacier_airg_reader, BIN1_AIRG, NULL, ".airg");
BIN1_READER(glacier_aibb_reader, BIN1_AIBB, resource_name_is_valid, ".aibb");
BIN1_READER(glacier_atmd_reader, BIN1_ATMD, resource_name_is_valid, ".atmd");
BIN1_READER(glacier_asva_reader, BIN1_ASVA, resource_name_is_valid, ".asva");
BIN1_READER(glacier_bmsk_reader, BIN1_BMSK, resource_name_is_valid, ".bmsk");
BIN1_READER(glacier_crmd_reader, BIN1_CRMD, resource_name_is_valid, ".crmd");
BIN1_READER(glacier_aibz_reader, BIN1_UNKNOWN_ROOT, resource_name_is_valid, ".aibz");

/* A GFXF's root starts with the span of its Scaleform movie. */
static struct bytes find_movie(struct document *document)
{
    SCOPED(bin1_close) struct bin1 file;
    struct bytes movie = bytes_of("", 0);
    if (bin1_open(&file, document))
        bin1_span(&file, 0, &movie);
    return movie;
}

static struct stream *open_movie(const struct subject *subject, struct error *error)
{
    return document_open_part(subject, find_movie, error);
}

const struct reader glacier_gfxf_reader = {
    .name = "Glacier GFXF",
    .extensions = EXTENSIONS(".gfxf"),
    .accepts_name = resource_name_is_valid,
    .views = VIEWS({".json", LIST_JSON, BIN1_GFXF, .write = bin1_write},
                   {".gfx", LIST_MEDIA, .open = open_movie}),
};
