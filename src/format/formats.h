/* Declares what formats.def lists. */
#ifndef FORMAT_FORMATS_H
#define FORMAT_FORMATS_H

#include "format/reader.h"

#define READER(name) extern const struct reader name;
#define DATA_KIND(name) extern const struct data_kind name;
#include "formats.def"

#endif
