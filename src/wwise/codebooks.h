/*
 * A Wwise sound names its codebooks by their numbers in a library that is in the game's executable.
 * Each of the 598 is also one that libvorbisenc writes for some setting, so it is taken from there.
 */
#ifndef WWISE_CODEBOOKS_H
#define WWISE_CODEBOOKS_H

#include "wwise/libvorbis.h"

/* Appends the book in the form of the Vorbis specification. Needs libvorbis_load. */
bool codebook_write(unsigned number, oggpack_buffer *out, struct error *error);

#endif
