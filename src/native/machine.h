/* What machine code depends on, apart from its source and its compiler. */
#ifndef ES_NATIVE_MACHINE_H
#define ES_NATIVE_MACHINE_H

#include "native/sha256.h"

/* The model of the processor, and its features. */
void es_identify_processor(es_sha256 *hash);
/* This build of the library, as it is loaded: its file may have been replaced since. */
void es_identify_library(es_sha256 *hash);

#endif
