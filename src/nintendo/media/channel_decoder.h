/* Decodes one channel of a BWAV from its start, a run of samples at a time. */
#ifndef NINTENDO_MEDIA_CHANNEL_DECODER_H
#define NINTENDO_MEDIA_CHANNEL_DECODER_H

#include "nintendo/media/bwav.h"

/* The decoder's whole state. It holds no pointers into itself, so a copy resumes where it was. */
struct channel_decoder;

/* Rounded up for alignment, so that decoder states can be stored in an array. */
size_t channel_decoder_size(enum bwav_codec codec);

bool channel_decoder_start(struct channel_decoder *decoder, const struct bwav *sound,
                           unsigned channel, struct error *error);

/* The next `count` samples. All runs but the last must be whole ADPCM frames. */
bool channel_decoder_run(struct channel_decoder *decoder, struct stream *content, int16_t *samples,
                         size_t count, struct error *error);

#endif
