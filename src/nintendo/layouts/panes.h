/* The parts of a BFLYT's JSON. Each adds keys to the open object. */
#ifndef NINTENDO_LAYOUTS_PANES_H
#define NINTENDO_LAYOUTS_PANES_H

#include "format/document.h"

/* Those of the three sections that start with a u16 count and have a u32 offset for each item. */
struct layout_list {
    uint64_t section; /* 0 if there is none */
    size_t count;
};

enum {
    LAYOUT_LIST_OFFSETS = 0x0C,
    PANE_NAME = 0x0C,
    PANE_NAME_SIZE = 24,
};

struct layout {
    struct document *document;
    struct json *json;
    struct layout_list textures, fonts, materials;
    bool *shows_material; /* for each, whether a pane has */
};

void pane_put(const struct layout *layout, uint64_t section);
void pane_put_user_data(struct document *document, uint64_t section);

/* Writes that material, or `index` if there is none. */
void pane_write_material(const struct layout *layout, size_t index);

#endif
