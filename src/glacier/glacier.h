/* IO Interactive's Glacier engine: HITMAN 1, 2 and 3. */
#ifndef GLACIER_GLACIER_H
#define GLACIER_GLACIER_H

#include "format/reader.h"

extern const struct reader glacier_package_reader;
extern const struct reader glacier_meta_reader;
extern const struct reader glacier_settings_reader;
extern const struct reader glacier_string_table_reader;
extern const struct reader glacier_movie_reader;
extern const struct reader glacier_document_reader; /* after the two that add views to its own */

#endif
