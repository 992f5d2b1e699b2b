/* How the engine names a file: a device, and then the path from the game's root. */
#ifndef DECIMA_CORE_LOCATION_H
#define DECIMA_CORE_LOCATION_H

#include "base/bytes.h"

static inline struct bytes without_prefix(struct bytes path, const char *prefix)
{
    size_t length = bytes_start_with(path, prefix) ? strlen(prefix) : 0;
    return bytes_of(path.data + length, path.size - length);
}

static inline struct bytes path_of_location(struct bytes location)
{
    return without_prefix(location, "cache:");
}

#endif
