/* The roots of BIN1 files, under the field names that modders know from ResourceTool. */
#ifndef GLACIER_BIN1_LAYOUTS_H
#define GLACIER_BIN1_LAYOUTS_H

#include "format/record.h"

#define PLATFORM_ENUM "EVirtualPlatformID"

enum bin1_root_kind {
    BIN1_UNKNOWN_ROOT,
    BIN1_TEMP,
    BIN1_TBLU,
    BIN1_CPPT,
    BIN1_CBLU,
    BIN1_GFXF,
    BIN1_UICB,
    BIN1_GIDX,
    BIN1_VIDB,
    BIN1_SWITCH_GROUP,
    BIN1_ENUM_TYPE,
    BIN1_ECPB,
    BIN1_AIRG,
    BIN1_AIBB,
    BIN1_ATMD,
    BIN1_ASVA,
    BIN1_BMSK,
    BIN1_CRMD,
    BIN1_ORES, /* those that are neither text nor a table of resources */
    BIN1_OLDER_ORES,
};

enum {
    MAX_BIN1_LAYOUTS = 3,
};

struct bin1_layout {
    const struct record_type *type;
    game_set games;
};

struct bin1_root {
    struct bin1_layout layouts[MAX_BIN1_LAYOUTS + 1]; /* latest first; one with no type ends them */
    const char *defined_name; /* in their place: a structure of the type file */
    bool has_outline;         /* the view starts with the size and the type names */
};

/* By enum bin1_root_kind. */
extern const struct bin1_root bin1_roots[];

#endif
