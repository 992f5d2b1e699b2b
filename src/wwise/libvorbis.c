#include "wwise/libvorbis.h"

struct libvorbis libvorbis;

static struct dynamic_library library =
    DYNAMIC_LIBRARY("libvorbisenc.so.2", LIBVORBIS_FUNCTIONS, libvorbis);

bool libvorbis_load(struct error *error)
{
    return dynamic_library_load(&library, error);
}
