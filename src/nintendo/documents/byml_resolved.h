/* A BYML's JSON with its $parent chain merged in. */
#ifndef NINTENDO_DOCUMENTS_BYML_RESOLVED_H
#define NINTENDO_DOCUMENTS_BYML_RESOLVED_H

#include "format/document.h"

void byml_write_resolved(struct document *document);

#define BYML_RESOLVED_VIEW                                            \
    {                                                                 \
        ".resolved.json", LIST_RESOLVED, .write = byml_write_resolved \
    }

#endif
