/* Formats of which nothing is known, except that they are not worth sniffing. */
#include "format/formats.h"

const struct reader nintendo_opaque_reader = {
    .name = "Nintendo data",
    .extensions = EXTENSIONS(".bcul", ".bfcpx", ".bflan", ".bflyt", ".bfsha", ".bnvib", ".bushvt",
                             ".chunk", ".crbin", ".dpi", ".figi", ".glsl", ".gsh", ".quad",
                             ".sharcb", ".skybin", ".totkab", ".vsts", ".webm", ".zsdic"),
};
