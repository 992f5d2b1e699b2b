/* Formats with no views. Listing their extensions keeps their files from being sniffed. */
#include "format/formats.h"

const struct reader nintendo_opaque_reader = {
    .name = "Nintendo data",
    .extensions =
        EXTENSIONS(".bcul", ".bfcpx", ".bfsha", ".bushvt", ".chunk", ".crbin", ".dpi", ".figi",
                   ".glsl", ".gsh", ".quad", ".sharcb", ".skybin", ".webm", ".zsdic"),
};
