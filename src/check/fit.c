/* A short formula for the highest index, from the formulas that it has at single points. */
#include "check/inference.h"
#include "sym/bits.h"

enum {
  MAX_PIECES = 3,
  MAX_SIZE = 40,
  MAX_SIZE_WITH_CHOICES = 10,
  PERIOD = 1920 /* The sizes of tiles divide it. */
};

typedef struct {
  es_expr formula;
  size_t size;
  es_wide *gaps;  /* By point: how far it is above the highest index. */
  es_wide excess; /* The sum of those that are positive. */
} candidate;

typedef struct {
  es_ctx *cx;
  const es_profile *profile;
  ES_VECTOR(candidate) candidates;
  es_exprs smooth; /* One for each point that has one. */
} fitting;

static es_wide value_at(es_ctx *cx, es_expr e, const es_model *point) {
  return es_int_clamp(cx, es_evaluate(cx, e, point), ES_UNBOUNDED);
}

/* C rounds such a quotient the other way where it is negative. */
static bool divides_difference(es_expr e) {
  bool has_minus = false;
  for (size_t i = 0;
       (e->kind == ES_TERM_DIV || e->kind == ES_TERM_MOD) && i < e->args[0]->part_count; i++) {
    es_part part = e->args[0]->parts[i];
    if (part.monomial->kind == ES_TERM_PRODUCT) return false;
    has_minus |= es_int_sign(part.coefficient) < 0;
  }
  return has_minus;
}

/* 0 if a contract should not hold it. */
static size_t size_of(es_ctx *cx, es_expr e) {
  es_subterms all = {.seen.arena = &cx->scratch};
  es_collect(&all, e);
  for (size_t i = 0; i < all.found.count; i++) {
    es_expr term = all.found.at[i];
    if (term->kind == ES_TERM_SELECT || divides_difference(term)) return 0;
    for (size_t j = 0; j <= term->part_count; j++)
      if (es_wide_abs(es_int_clamp(cx, j ? term->parts[j - 1].coefficient : term->constant,
                                   ES_UNBOUNDED)) >= ES_ABSURD_EXTENT)
        return 0;
  }
  return all.found.count;
}

static void add_candidate(fitting *f, es_expr formula, size_t largest) {
  es_ctx *cx = f->cx;
  for (size_t i = 0; i < f->candidates.count; i++)
    if (f->candidates.at[i].formula == formula) return;
  candidate c = {formula, size_of(cx, formula),
                 ES_NEW(&cx->scratch, es_wide, f->profile->points.count)};
  if (c.size > largest) return;
  for (size_t i = 0; c.size && c.gaps && i < f->profile->points.count; i++) {
    c.gaps[i] =
        value_at(cx, formula, &f->profile->points.at[i].point) - f->profile->points.at[i].highest;
    c.excess += es_wide_max(c.gaps[i], 0);
  }
  if (c.size && c.gaps) ES_PUSH(&cx->scratch, f->candidates, c);
}

static es_expr take_arm(es_rewriter *rewriter, es_expr old, es_expr e) {
  (void)old;
  es_ctx *cx = rewriter->cx;
  if (e->kind == ES_TERM_SELECT) return e->args[value_at(cx, e->args[0], rewriter->data) ? 1 : 2];
  if (e->kind != ES_TERM_MIN && e->kind != ES_TERM_MAX) return e;
  return e->args[value_at(cx, e->args[0], rewriter->data) != value_at(cx, e, rewriter->data)];
}

/* The formula without divisions that equals `e` wherever the sizes have the remainders that they
 * have at the point. A main loop and its tails all come to the same one. */
static es_expr smoothed(es_ctx *cx, es_expr e, const es_model *point) {
  es_exprs sizes = es_variables_of(&cx->scratch, &e, 1), quotients = {0};
  es_expr period = es_const(cx, PERIOD), denominator = es_const(cx, 1);
  for (size_t i = 0; i < sizes.count; i++) {
    ES_PUSH(&cx->scratch, quotients, es_fresh_var(cx, "q"));
    es_expr rest = es_const_wide(cx, es_wide_floor_mod(value_at(cx, sizes.at[i], point), PERIOD));
    if (!es_failed(cx))
      e = es_replace(cx, e, sizes.at[i], es_add(cx, es_mul(cx, period, quotients.at[i]), rest));
  }
  for (size_t i = 0; i < quotients.count; i++) {
    es_division split = es_poly_divide(cx, e, quotients.at[i]);
    if (es_contains(cx, split.quotient, quotients.at[i]) ||
        es_contains(cx, split.rest, quotients.at[i]))
      return NULL;
    es_expr whole =
        es_sub(cx, sizes.at[i],
               es_const_wide(cx, es_wide_floor_mod(value_at(cx, sizes.at[i], point), PERIOD)));
    e = es_add(cx, es_mul(cx, split.quotient, whole), es_mul(cx, split.rest, period));
    denominator = es_mul(cx, denominator, period);
  }
  return es_div(cx, e, denominator);
}

static void add_candidates(fitting *f, const es_high_point *high) {
  es_ctx *cx = f->cx;
  es_rewriter rewriter = {cx, {.arena = &cx->scratch}, UINT64_MAX, take_arm, (void *)&high->point};
  es_expr piece = es_rewrite(&rewriter, high->formula), smooth = smoothed(cx, piece, &high->point);
  if (smooth) add_candidate(f, smooth, MAX_SIZE);
  ES_PUSH(&cx->scratch, f->smooth, smooth ? smooth : piece);
  add_candidate(f, piece, MAX_SIZE);
  add_candidate(f, high->formula, MAX_SIZE_WITH_CHOICES);
}

static es_wide cost_of(const candidate *c) {
  return es_saturating_mul(c->excess + 1, (es_wide)c->size * c->size);
}

/* The maximum of a few candidates, chosen greedily; NULL if that takes more than `most`. */
static es_expr cover(fitting *f, size_t most, bool must_be_tight) {
  size_t count = f->profile->points.count, left = count;
  bool *is_covered = ES_NEW(&f->cx->scratch, bool, count);
  es_expr all = NULL;
  for (; is_covered && left && most; most--) {
    const candidate *best = NULL;
    size_t best_gain = 0;
    for (size_t k = 0; k < f->candidates.count; k++) {
      const candidate *c = &f->candidates.at[k];
      size_t gain = 0;
      for (size_t i = 0; i < count && !(must_be_tight && c->excess); i++)
        gain += !is_covered[i] && c->gaps[i] >= 0;
      bool is_neater = best && cost_of(c) < cost_of(best);
      if (gain < best_gain || !gain || (gain == best_gain && !is_neater)) continue;
      best = c;
      best_gain = gain;
    }
    if (!best) break;
    for (size_t i = 0; i < count; i++) is_covered[i] |= best->gaps[i] >= 0;
    left -= best_gain;
    all = all ? es_max(f->cx, all, best->formula) : best->formula;
  }
  return left ? NULL : all;
}

static es_wide coefficient_of(es_ctx *cx, es_expr e, es_expr monomial) {
  for (size_t i = 0; i < e->part_count; i++)
    if (e->parts[i].monomial == monomial)
      return es_int_clamp(cx, e->parts[i].coefficient, ES_UNBOUNDED);
  return monomial ? 0 : es_int_clamp(cx, e->constant, ES_UNBOUNDED);
}

/* With the largest coefficient of any of them, it is above all of them. */
static es_expr envelope(fitting *f) {
  es_ctx *cx = f->cx;
  es_exprs monomials = {0};
  ES_PUSH(&cx->scratch, monomials, NULL);
  for (size_t i = 0; i < f->smooth.count; i++)
    for (size_t j = 0; j < f->smooth.at[i]->part_count; j++)
      if (!es_exprs_contain(&monomials, f->smooth.at[i]->parts[j].monomial))
        ES_PUSH(&cx->scratch, monomials, f->smooth.at[i]->parts[j].monomial);
  es_expr sum = es_const(cx, 0);
  for (size_t j = 0; j < monomials.count; j++) {
    es_wide most = -ES_UNBOUNDED;
    for (size_t i = 0; i < f->smooth.count; i++)
      most = es_wide_max(most, coefficient_of(cx, f->smooth.at[i], monomials.at[j]));
    sum = es_add(
        cx, sum,
        es_mul(cx, es_const_wide(cx, most), monomials.at[j] ? monomials.at[j] : es_const(cx, 1)));
  }
  return size_of(cx, sum) ? sum : NULL;
}

es_expr es_fit_high_points(es_ctx *cx, const es_profile *profile) {
  fitting f = {cx, profile};
  for (size_t i = 0; i < profile->points.count && !es_failed(cx); i++)
    add_candidates(&f, &profile->points.at[i]);
  if (es_failed(cx)) return NULL;
  es_expr found = cover(&f, MAX_PIECES, true);
  if (!found) found = cover(&f, 1, false);
  if (!found) found = cover(&f, 2, false);
  return found ? found : envelope(&f);
}
