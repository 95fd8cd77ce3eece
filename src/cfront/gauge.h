/* clang recurses without a limit and expands macros without one, so C is measured before it is
 * parsed. */
#ifndef ES_CFRONT_GAUGE_H
#define ES_CFRONT_GAUGE_H

#include "base/context.h"

/* False, with ES_TOO_LARGE, if the source passes ES_MAX_C_WEIGHT or ES_MAX_MACRO_TOKENS. It follows
 * the macros that the source itself defines, and reads every branch but an `#if 0`. */
bool es_expect_parsable(es_ctx *cx, const es_source *source);

#endif
