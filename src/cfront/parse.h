/* Parsing a unit's text again, to learn what its tree does not tell. */
#ifndef ES_CFRONT_PARSE_H
#define ES_CFRONT_PARSE_H

#include "cfront/unit.h"

/* A tree that records what the preprocessor did, for the caller to dispose of. NULL on failure. */
CXTranslationUnit es_unit_preprocessed(es_unit *unit);
/* Whether `#if` leaves that byte of the file out. */
bool es_unit_skips(es_unit *unit, es_c_file *file, size_t offset);

#endif
