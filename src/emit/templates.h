/* The C text of the helpers. $V, $I, $U and $F are the suffixes of the type, and of the signed,
 * unsigned and floating types of its shape; $T is its element, and $N its number of lanes. */
#ifndef ES_EMIT_TEMPLATES_H
#define ES_EMIT_TEMPLATES_H

#include "base/text.h"
#include "ir/types.h"

extern const char es_basics_template[], es_unrolling_template[], es_threads_template[],
    es_scratch_template[], es_prefetch_template[];

/* Defines es_<name>_$V. The name is that of a helper, or of an intrinsic of the IR. */
const char *es_template_of(es_ctx *cx, const char *name, es_type type);

#endif
