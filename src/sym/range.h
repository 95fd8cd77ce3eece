/* Intervals of integers. Arithmetic on them rounds outwards, so a result always holds every value
 * that the operation can give. */
#ifndef ES_SYM_RANGE_H
#define ES_SYM_RANGE_H

#include "base/wide.h"

/* An end of this magnitude is no end. The room above it lets sums go unchecked. */
#define ES_UNBOUNDED ((es_wide)1 << 110)

/* Both ends are included. It is empty if lo > hi. */
typedef struct {
  es_wide lo, hi;
} es_range;

#define ES_ANY_VALUE ((es_range){-ES_UNBOUNDED, ES_UNBOUNDED})

/* From ends that may lie beyond what can be represented. */
static inline es_range es_range_of(es_wide lo, es_wide hi) {
  return (es_range){es_wide_clamp(lo, -ES_UNBOUNDED, ES_UNBOUNDED - 1),
                    es_wide_clamp(hi, 1 - ES_UNBOUNDED, ES_UNBOUNDED)};
}
static inline bool es_range_has_lo(es_range r) { return r.lo > -ES_UNBOUNDED; }
static inline bool es_range_has_hi(es_range r) { return r.hi < ES_UNBOUNDED; }
static inline bool es_range_is_within(es_range inner, es_range outer) {
  return inner.lo >= outer.lo && inner.hi <= outer.hi;
}
static inline bool es_range_holds(es_range r, es_wide value) {
  return r.lo <= value && value <= r.hi;
}
static inline es_range es_range_meet(es_range a, es_range b) {
  return (es_range){es_wide_max(a.lo, b.lo), es_wide_min(a.hi, b.hi)};
}
static inline es_range es_range_join(es_range a, es_range b) {
  return (es_range){es_wide_min(a.lo, b.lo), es_wide_max(a.hi, b.hi)};
}
static inline es_range es_range_neg(es_range r) { return (es_range){-r.hi, -r.lo}; }
static inline es_range es_range_without_zero(es_range r) {
  return (es_range){r.lo + (r.lo == 0), r.hi - (r.hi == 0)};
}

static inline es_range es_range_add(es_range a, es_range b) {
  return es_range_of(es_range_has_lo(a) && es_range_has_lo(b) ? a.lo + b.lo : -ES_UNBOUNDED,
                     es_range_has_hi(a) && es_range_has_hi(b) ? a.hi + b.hi : ES_UNBOUNDED);
}

/* The product, held within ES_UNBOUNDED. */
static inline es_wide es_saturating_mul(es_wide a, es_wide b) {
  es_wide product = 0;
  if (es_wide_is_narrow(a) && es_wide_is_narrow(b))
    product = (es_wide)(int64_t)a * (int64_t)b;
  else if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? ES_UNBOUNDED : -ES_UNBOUNDED;
  return es_wide_clamp(product, -ES_UNBOUNDED, ES_UNBOUNDED);
}

es_range es_range_mul(es_range a, es_range b);
/* `factor` is held within ES_UNBOUNDED; at that magnitude it stands for any larger one too. */
static inline es_range es_range_scale(es_wide factor, es_range r) {
  if (factor == 1) return r;
  if (factor == -1) return es_range_neg(r);
  es_wide x = es_saturating_mul(factor, r.lo), y = es_saturating_mul(factor, r.hi);
  return factor < 0 ? es_range_of(y, x) : es_range_of(x, y);
}
/* As es_div and es_mod. */
es_range es_range_div(es_range a, es_range b);
es_range es_range_mod(es_range a, es_range b);
/* The x for which x * y lies in `product` for some y in `other`. */
es_range es_range_factor(es_range product, es_range other);

#endif
