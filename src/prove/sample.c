/* Sets variables from the outside in. Conditions that are affine in the next variable give its
 * range outright; the others are tested as soon as their variables are set. */
#include "prove/sample.h"

typedef struct {
  size_t slot;
  bool affine;
  es_wide at_zero;
} test;

/* A variable and the slots that follow from it. */
struct es_stage {
  size_t variable, end;
  ES_VECTOR(test) tests;
  bool solves, filters; /* Whether some test is affine, and whether some test is not. */
};

enum { CONSTANT, AFFINE, OTHER };

/* How a slot depends on the variable of its stage. */
static uint8_t dependence(const es_step *step, const es_stage *stage, const uint8_t *known) {
  uint8_t highest = CONSTANT, total = CONSTANT;
  for (size_t i = 0; i < step->count; i++) {
    size_t slot = step->operands[i].slot;
    uint8_t operand = slot >= stage->variable ? known[slot] : CONSTANT;
    if (operand > highest) highest = operand;
    if (total < OTHER) total += operand;
  }
  if (step->kind == ES_TERM_SUM || step->kind == ES_TERM_GE || step->kind == ES_TERM_EQ)
    return highest;
  return step->kind == ES_TERM_PRODUCT && total < OTHER ? total : OTHER;
}

bool es_sampler_init(es_sampler *sampler, const es_tape *tape, const es_range *ranges,
                     es_exprs conditions) {
  es_arena *scratch = &tape->cx->scratch;
  size_t variable_count = 0;
  for (size_t slot = 0; slot < tape->count; slot++)
    variable_count += tape->steps[slot].kind == ES_TERM_VAR;
  *sampler = (es_sampler){.tape = tape,
                          .ranges = ranges,
                          .stages = ES_NEW(scratch, es_stage, variable_count),
                          .values = ES_NEW(scratch, es_wide, tape->count)};
  uint8_t *depends = ES_NEW(scratch, uint8_t, tape->count);
  bool *required = ES_NEW(scratch, bool, tape->count);
  if (!sampler->stages || !sampler->values || !depends || !required) return false;
  for (size_t i = 0; i < conditions.count; i++)
    required[es_tape_slot(tape, conditions.at[i])] = true;

  es_stage *stage = NULL;
  for (size_t slot = 0; slot < tape->count; slot++) {
    const es_step *step = &tape->steps[slot];
    if (step->kind == ES_TERM_VAR) {
      stage = &sampler->stages[sampler->stage_count++];
      stage->variable = slot;
    }
    if (!stage) {
      if (!es_tape_evaluate(tape, sampler->values, slot, slot + 1)) return false;
      continue;
    }
    stage->end = slot + 1;
    depends[slot] = step->kind == ES_TERM_VAR ? AFFINE : dependence(step, stage, depends);
    if (!required[slot]) continue;
    bool affine = depends[slot] == AFFINE;
    bool in_range = step->term->depth <= 2 &&
                    step->term->variables == tape->steps[stage->variable].term->variables;
    ES_PUSH(scratch, stage->tests, (test){.slot = slot, .affine = affine && !in_range});
    stage->solves |= affine && !in_range;
    stage->filters |= !affine;
  }
  return !es_failed(tape->cx);
}

static bool set(es_sampler *sampler, const es_stage *stage, es_wide value) {
  sampler->values[stage->variable] = value;
  return es_tape_evaluate(sampler->tape, sampler->values, stage->variable, stage->end);
}

/* Narrows `r` to the x for which slope * x + offset >= 0. */
static void require_non_negative(es_range *r, es_wide slope, es_wide offset) {
  if (slope > 0) r->lo = es_wide_max(r->lo, es_wide_ceil_div(-offset, slope));
  if (slope < 0) r->hi = es_wide_min(r->hi, es_wide_floor_div(offset, -slope));
  if (slope == 0 && offset < 0) r->hi = r->lo - 1;
}

static bool solve_range(es_sampler *sampler, es_stage *stage, es_range *r) {
  for (es_wide x = 0; x <= 1; x++) {
    if (!set(sampler, stage, x)) return false;
    for (size_t k = 0; k < stage->tests.count; k++) {
      test *t = &stage->tests.at[k];
      if (!t->affine) continue;
      const es_step *step = &sampler->tape->steps[t->slot];
      es_wide value = sampler->values[step->operands[0].slot];
      if (x == 0) t->at_zero = value;
      if (x == 1) require_non_negative(r, value - t->at_zero, t->at_zero);
      if (x == 1 && step->kind == ES_TERM_EQ)
        require_non_negative(r, t->at_zero - value, -t->at_zero);
    }
  }
  return r->lo <= r->hi;
}

/* Favours the ends of the range, where faults gather, and values near 0. */
static es_wide pick(es_random *random, es_range r, unsigned bits) {
  uint64_t dice = es_random_next(random);
  es_wide nearest = es_wide_clamp(0, r.lo, r.hi);
  es_wide reach = (es_wide)1 << (bits < 32 ? 3 * bits + 4 : 100);
  if (dice % 8 < 2 && r.hi - nearest <= reach) return r.hi;
  if (dice % 8 == 2 && nearest - r.lo <= reach) return r.lo;
  if (bits > 4) bits = 1 + (unsigned)(dice >> 8) % bits;
  es_wide spread = (es_wide)1 << bits;
  r = es_range_meet(r, (es_range){nearest - spread, nearest + spread});
  return r.lo + es_random_below(random, (uint64_t)(r.hi - r.lo + 1));
}

static bool passes(const es_sampler *sampler, const es_stage *stage) {
  for (size_t i = 0; i < stage->tests.count; i++)
    if (!sampler->values[stage->tests.at[i].slot]) return false;
  return true;
}

static bool draw_stage(es_sampler *sampler, es_stage *stage, unsigned bits) {
  es_range r = sampler->ranges[stage->variable];
  if (stage->solves && !solve_range(sampler, stage, &r)) return false;
  for (int tries = stage->filters && r.lo < r.hi ? 8 : 1; tries > 0; tries--)
    if (set(sampler, stage, pick(&sampler->random, r, bits)) && passes(sampler, stage)) return true;
  return false;
}

bool es_sampler_draw(es_sampler *sampler, size_t attempt) {
  static const unsigned char bits[] = {1, 2, 3, 2, 4, 3, 16, 2, 6, 3, 32, 4, 9, 2, 5, 62};
  size_t at = 0;
  for (int setbacks = 0; at < sampler->stage_count;) {
    if (draw_stage(sampler, &sampler->stages[at], bits[attempt % ES_COUNT(bits)]))
      at++;
    else if (at > 0 && setbacks++ < 3)
      at = es_random_below(&sampler->random, at);
    else
      return false;
  }
  return true;
}

bool es_sampler_aim(es_sampler *sampler, const es_wide *targets) {
  for (size_t at = 0; at < sampler->stage_count; at++) {
    es_stage *stage = &sampler->stages[at];
    es_range r = sampler->ranges[stage->variable];
    if (stage->solves && !solve_range(sampler, stage, &r)) return false;
    es_wide value = es_wide_clamp(targets[at], r.lo, r.hi), inwards = value == r.lo ? 1 : -1;
    for (int tries = 0; !set(sampler, stage, value) || !passes(sampler, stage); value += inwards)
      if (++tries == 4 || !es_range_holds(r, value + inwards)) return false;
  }
  return true;
}
