#include "format/overlay.h"

bool overlay_add(struct overlay *overlay, struct bytes key)
{
    size_t known = overlay->covered.count;
    return string_set_add(&overlay->covered, key) == known;
}

void overlay_delete(struct overlay *overlay, struct bytes key)
{
    string_set_add(&overlay->covered, key);
}

void overlay_free(struct overlay *overlay)
{
    string_set_free(&overlay->covered);
}
