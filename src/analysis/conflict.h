/* Whether two accesses can touch one element. */
#ifndef ES_ANALYSIS_CONFLICT_H
#define ES_ANALYSIS_CONFLICT_H

#include "analysis/analysis.h"

/* Two accesses on one path. */
typedef struct {
  const es_path *path;
  es_expr meets;        /* That they touch one element. */
  es_rewriter to_later; /* Gives a term of the second access the symbols that it has on the path. */
} es_pairing;

/* With a `carrier`, the second access is in a later iteration of that loop, and in the same one of
 * those around it. Without, they are in the same iteration of every loop around both. The rewriter
 * lives in the scratch arena. */
es_pairing es_pair(es_analysis *analysis, const es_access *first, const es_access *second,
                   const es_loop *carrier);

/* That a == b on the path, split into digits where sizes are strides. */
es_expr es_is_same_offset(const es_symbols *symbols, const es_path *path, es_expr a, es_expr b);

/* Whether they name the same variable, and one of them writes. */
static inline bool es_may_conflict(const es_access *a, const es_access *b) {
  return a->var == b->var && a->region == b->region && (a->is_write || b->is_write);
}
/* Whether their offsets differ by a constant in some dimension that `carrier` does not change. */
bool es_plainly_apart(const es_access *a, const es_access *b, const es_loop *carrier);
const es_loop *es_common_loop(const es_loop *a, const es_loop *b);

#endif
