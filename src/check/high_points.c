/* The highest index of each buffer at some sizes. It is looked for at the corners of the loops. */
#include "check/inference.h"
#include "prove/sample.h"
#include "sym/bits.h"

enum {
  DRAWN_POINTS = 40,
  MAX_DRAWS = 400,
  MAX_POINTS = 120,
  MAX_FREE_CORNERS = 4,
  NARROWING_ROUNDS = 4
};
static const es_wide far = (es_wide)1 << 40;

typedef struct {
  es_expr index;
  es_profile *profile;
  size_t slot;
} reading;

/* Accesses that are made under the same facts. */
typedef struct {
  const es_path *path;
  es_expr lane_range;
  es_exprs facts;
  ES_VECTOR(reading) readings;
  es_tape tape;
  es_sampler sampler;
  size_t first_free; /* The first slot that depends on more than the parameters. */
  bool is_possible, is_hit;
} group;

typedef struct {
  es_ctx *cx;
  const es_analysis *analysis;
  es_profiles profiles;
  ES_VECTOR(group) groups;
  ES_VECTOR(es_model) points;
} survey;

static bool is_parameter(const survey *s, es_expr variable) {
  return es_symbol_of(&s->analysis->symbols, variable)->kind == ES_PARAMETER;
}

static group *group_of(survey *s, const es_access *access, es_expr lane_range) {
  es_ctx *cx = s->cx;
  const es_path *core =
      access->path && access->path->role == ES_SIDE ? access->path->earlier_core : access->path;
  for (size_t i = s->groups.count; i-- > 0;)
    if (s->groups.at[i].path == core && s->groups.at[i].lane_range == lane_range)
      return &s->groups.at[i];
  group made = {core, lane_range};
  for (const es_path *node = access->path; node; node = node->earlier)
    if (node->fact && (node->role != ES_SIDE || node->fact->kind == ES_TERM_EQ))
      es_add_conjuncts(&cx->scratch, &made.facts, node->fact);
  for (const es_loop *loop = access->loop; loop; loop = loop->outer)
    if (loop->is_started) es_add_conjuncts(&cx->scratch, &made.facts, loop->is_started);
  es_add_conjuncts(&cx->scratch, &made.facts, lane_range);
  ES_PUSH(&cx->scratch, s->groups, made);
  return es_failed(cx) ? NULL : &s->groups.at[s->groups.count - 1];
}

/* NULL if it is not known. */
static es_expr index_of(const survey *s, const es_access *access, size_t dimension) {
  const es_ir_var *buffer = access->var;
  if (access->indices) return access->indices[dimension];
  es_expr index = dimension ? NULL : access->element;
  for (size_t i = 1; index && i < buffer->rank; i++)
    index = buffer->inner_extents ? es_div(s->cx, index,
                                           es_contract_term(s->cx, &s->analysis->prepared->contract,
                                                            buffer->inner_extents[i]))
                                  : NULL;
  return index;
}

/* Of a vector's lanes, only the last matters. */
static void add_reading(survey *s, const es_access *access, es_profile *profile) {
  es_ctx *cx = s->cx;
  es_expr index = index_of(s, access, profile->dimension), range = access->lane_range;
  for (size_t i = 0; index && access->lanes.count == 1 && range->kind == ES_TERM_AND &&
                     range->arg_count == 2 && i < 2;
       i++) {
    es_expr last = range->args[i]->kind == ES_TERM_GE
                       ? es_add(cx, range->args[i]->args[0], access->lanes.at[0])
                       : range;
    if (!es_is_const(last)) continue;
    index = es_replace(cx, index, access->lanes.at[0], last);
    range = es_bool(cx, true);
  }
  profile->is_unbounded |= !index;
  group *g = index ? group_of(s, access, range) : NULL;
  for (size_t i = 0; g && i < g->readings.count; i++) {
    reading *known = &g->readings.at[i];
    if (known->profile != profile || !es_same_parts(known->index, 1, index)) continue;
    known->index = es_max(cx, known->index, index);
    return;
  }
  if (g) ES_PUSH(&cx->scratch, g->readings, (reading){index, profile});
}

static void prepare(survey *s, group *g) {
  es_ctx *cx = s->cx;
  es_exprs terms = {0};
  for (size_t i = 0; i < g->facts.count + g->readings.count; i++)
    ES_PUSH(&cx->scratch, terms,
            i < g->facts.count ? g->facts.at[i] : g->readings.at[i - g->facts.count].index);
  es_exprs variables = es_variables_of(&cx->scratch, terms.at, terms.count);
  for (size_t i = 0; i < variables.count; i++) {
    es_expr domain = es_symbol_of(&s->analysis->symbols, variables.at[i])->domain;
    if (domain) es_add_conjuncts(&cx->scratch, &g->facts, domain);
  }
  for (size_t i = 0; i < g->facts.count; i++) ES_PUSH(&cx->scratch, terms, g->facts.at[i]);
  es_range *ranges = es_tape_build(cx, &g->tape, terms.at, terms.count)
                         ? es_tape_ranges(&g->tape, g->facts)
                         : NULL;
  g->is_possible = ranges && es_tape_narrow(&g->tape, ranges, NARROWING_ROUNDS) &&
                   es_sampler_init(&g->sampler, &g->tape, ranges, g->facts);
  if (!g->is_possible) return;
  for (size_t i = 0; i < g->readings.count; i++)
    g->readings.at[i].slot = (size_t)es_tape_slot(&g->tape, g->readings.at[i].index);
  while (g->first_free < g->tape.count && (g->tape.steps[g->first_free].kind != ES_TERM_VAR ||
                                           is_parameter(s, g->tape.steps[g->first_free].term)))
    g->first_free++;
}

static es_wide value_in(es_ctx *cx, const es_model *model, es_expr e) {
  return es_int_clamp(cx, es_evaluate(cx, e, model), ES_UNBOUNDED);
}

/* The formula that holds `variable` where it is: a bound that it has reached, else its value. */
static es_expr held_by(survey *s, const group *g, const es_model *corner, es_expr variable,
                       bool is_high) {
  es_ctx *cx = s->cx;
  es_expr found = es_const_wide(cx, value_in(cx, corner, variable));
  for (size_t i = g->facts.count; i-- > 0;) {
    es_expr fact = g->facts.at[i];
    if (fact->level != variable->id || (fact->kind != ES_TERM_GE && fact->kind != ES_TERM_EQ) ||
        es_degree_in(fact->args[0], variable) != 1)
      continue;
    es_division split = es_poly_divide(cx, fact->args[0], variable);
    if (split.quotient->level == variable->id || split.rest->level == variable->id) continue;
    es_wide slope = value_in(cx, corner, split.quotient);
    if (value_in(cx, corner, fact->args[0]) >= es_wide_abs(slope) ||
        (fact->kind == ES_TERM_GE && (slope < 0) != is_high))
      continue;
    es_expr bound = es_div(cx, split.rest, slope < 0 ? es_neg(cx, split.quotient) : split.quotient);
    if (bound->part_count || !found->part_count) found = slope < 0 ? bound : es_neg(cx, bound);
  }
  return found;
}

/* Bit k of `lows` says that the k-th free variable is as low as it can be, and not as high. */
static bool go_to_corner(const survey *s, group *g, const es_model *point, uint64_t lows,
                         es_wide *targets) {
  size_t count = 0, free_count = 0;
  for (size_t slot = 0; slot < g->tape.count; slot++) {
    if (g->tape.steps[slot].kind != ES_TERM_VAR) continue;
    targets[count++] =
        slot < g->first_free
            ? es_int_clamp(s->cx, es_model_value(point, g->tape.steps[slot].term), ES_UNBOUNDED)
        : lows >> (free_count++ % 64) & 1 ? -far
                                          : far;
  }
  if (!es_sampler_aim(&g->sampler, targets)) return false;
  for (size_t slot = 0, i = 0; slot < g->first_free; slot++)
    if (g->tape.steps[slot].kind == ES_TERM_VAR && g->sampler.values[slot] != targets[i++])
      return false;
  return true;
}

static bool admits(const survey *s, group *g, const es_model *point) {
  for (size_t slot = 0; slot < g->first_free; slot++)
    if (g->tape.steps[slot].kind == ES_TERM_VAR)
      g->sampler.values[slot] =
          es_int_clamp(s->cx, es_model_value(point, g->tape.steps[slot].term), ES_UNBOUNDED);
  bool holds = es_tape_evaluate(&g->tape, g->sampler.values, 0, g->first_free);
  for (size_t i = 0; holds && i < g->facts.count; i++) {
    size_t slot = (size_t)es_tape_slot(&g->tape, g->facts.at[i]);
    holds = slot >= g->first_free || g->sampler.values[slot];
  }
  return holds;
}

/* Where a profile has its highest index at the point in hand. */
typedef struct {
  group *group;
  const reading *reading;
  uint64_t lows;
  es_wide value;
} summit;

static void read_corners(survey *s, group *g, const es_model *point, summit *summits,
                         es_wide *targets) {
  size_t free_count = 0;
  for (size_t slot = g->first_free; slot < g->tape.count; slot++)
    free_count += g->tape.steps[slot].kind == ES_TERM_VAR;
  bool tries_all = free_count <= MAX_FREE_CORNERS;
  for (size_t k = 0; k < (tries_all ? (size_t)1 << free_count : 2 * free_count + 2); k++) {
    uint64_t one = k < 2 ? 0 : (uint64_t)1 << ((k / 2 - 1) % 64), lows = tries_all ? k
                                                                         : k % 2   ? ~one
                                                                                   : one;
    if (!go_to_corner(s, g, point, lows, targets)) continue;
    g->is_hit = true;
    for (size_t i = 0; i < g->readings.count; i++) {
      const reading *r = &g->readings.at[i];
      summit *best = &summits[r->profile - s->profiles.at];
      es_wide value = g->sampler.values[r->slot];
      r->profile->is_touched = true;
      r->profile->is_unbounded |= value >= ES_ABSURD_EXTENT;
      if (value < ES_ABSURD_EXTENT && (!best->group || value > best->value))
        *best = (summit){g, r, lows, value};
    }
  }
}

static es_expr formula_at(survey *s, summit top, const es_model *point, es_wide *targets) {
  group *g = top.group;
  go_to_corner(s, g, point, top.lows, targets);
  es_model corner = es_tape_model(&g->tape, g->sampler.values);
  es_expr formula = top.reading->index;
  for (size_t i = corner.count; i-- > 0;) {
    if (is_parameter(s, corner.at[i].variable)) break;
    formula = es_replace(s->cx, formula, corner.at[i].variable,
                         held_by(s, g, &corner, corner.at[i].variable, targets[i] > 0));
  }
  return formula;
}

static void survey_point(survey *s, es_model point) {
  es_ctx *cx = s->cx;
  size_t most = 0;
  for (size_t i = 0; i < s->groups.count; i++)
    most = most > s->groups.at[i].sampler.stage_count ? most : s->groups.at[i].sampler.stage_count;
  summit *summits = ES_NEW(&cx->scratch, summit, s->profiles.count);
  es_wide *targets = ES_NEW(&cx->scratch, es_wide, most);
  ES_PUSH(&cx->scratch, s->points, point);
  for (size_t i = 0; i < s->groups.count && !es_failed(cx); i++)
    if (s->groups.at[i].is_possible && admits(s, &s->groups.at[i], &point))
      read_corners(s, &s->groups.at[i], &point, summits, targets);
  for (size_t i = 0; i < s->profiles.count && !es_failed(cx); i++) {
    es_high_point high = {point, summits[i].value,
                          summits[i].group ? formula_at(s, summits[i], &point, targets) : NULL};
    if (high.formula) ES_PUSH(&cx->scratch, s->profiles.at[i].points, high);
  }
}

/* Sizes that differ, are tiny now and then, and are often round, as preconditions want. */
static void survey_drawn_points(survey *s) {
  es_ctx *cx = s->cx;
  es_exprs parameters = s->analysis->prepared->contract.symbols;
  group admitted = {.facts =
                        es_query_new(&s->analysis->symbols, s->analysis->admitted, NULL).facts};
  prepare(s, &admitted);
  es_random random = {0};
  for (size_t draw = 0; admitted.is_possible && draw < (parameters.count ? MAX_DRAWS : 1) &&
                        s->points.count < DRAWN_POINTS && !es_failed(cx);
       draw++) {
    es_model point = {0};
    for (size_t i = 0; i < parameters.count; i++) {
      static const int64_t spreads[] = {70, 70, 4, 70, 20}, units[] = {1, 1, 1, 4, 8, 16};
      int64_t slot = es_tape_slot(&admitted.tape, parameters.at[i]);
      es_range range = slot < 0 ? ES_ANY_VALUE : admitted.sampler.ranges[slot];
      es_wide value = (es_wide)es_random_below(
          &random, (uint64_t)spreads[es_random_below(&random, ES_COUNT(spreads))]);
      es_wide unit = units[draw < DRAWN_POINTS ? draw % 8 / 2 * (draw % 8 == 7)
                                               : es_random_below(&random, ES_COUNT(units))];
      value = es_wide_max(range.lo, 0) / unit * unit + value * unit;
      if (value > range.hi)
        value =
            range.hi - es_random_below(&random, (uint64_t)es_wide_min(range.hi - range.lo + 1, 8));
      ES_PUSH(&cx->scratch, point, (es_binding){parameters.at[i], es_int_from_wide(cx, value)});
    }
    if (admits(s, &admitted, &point)) survey_point(s, point);
  }
}

static void survey_what_was_missed(survey *s) {
  es_ctx *cx = s->cx;
  for (size_t i = 0; i < s->groups.count && s->points.count < MAX_POINTS && !es_failed(cx); i++) {
    es_model model = {0}, point = {0};
    if (s->groups.at[i].is_hit || !s->groups.at[i].is_possible ||
        es_satisfy(cx, s->groups.at[i].facts, ES_QUICK, &model) != ES_POSSIBLE)
      continue;
    for (size_t j = 0; j < model.count; j++)
      if (is_parameter(s, model.at[j].variable)) ES_PUSH(&cx->scratch, point, model.at[j]);
    survey_point(s, point);
  }
}

void es_find_high_points(const es_inference *inference, const es_analysis *analysis,
                         es_profiles profiles) {
  es_ctx *cx = inference->program->cx;
  survey s = {cx, analysis, profiles};
  for (size_t i = 0; i < analysis->accesses.count; i++)
    for (size_t j = 0; j < profiles.count; j++)
      if (analysis->accesses.at[i].var == profiles.at[j].buffer)
        add_reading(&s, &analysis->accesses.at[i], &profiles.at[j]);
  for (size_t i = 0; i < s.groups.count && !es_failed(cx); i++) prepare(&s, &s.groups.at[i]);
  survey_drawn_points(&s);
  es_exprs parameters = analysis->prepared->contract.symbols;
  for (size_t i = 0; i < inference->lessons.count; i++) {
    es_model point = {0};
    for (size_t j = 0; j < parameters.count; j++)
      ES_PUSH(&cx->scratch, point,
              (es_binding){parameters.at[j], es_int_from_wide(cx, inference->lessons.at[i][j])});
    survey_point(&s, point);
  }
  survey_what_was_missed(&s);
}
