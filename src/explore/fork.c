/* What a run asks. The answer always comes from its point; the first run to get that far also puts
 * the other answer on the agenda. */
#include <stdio.h>

#include "base/limits.h"
#include "explore/explorer.h"
#include "sym/bits.h"

enum {
  SUSPECT_FORKS = 256,
  SUSPECT_VALUES = 8,
  STEPS_PER_VALUE = 50, /* The value is likely the length of a loop. */
};

es_ctx *es_explorer_ctx(const es_explorer *x) { return x->cx; }

/* Counts a call. False if an earlier run has dealt with it. */
static bool is_new(es_explorer *x, uint64_t asked) {
  es_progress *at = &x->progress;
  at->trace = es_hash_mix(at->trace, asked);
  if (++at->calls == x->known.calls && at->trace != x->known.trace)
    es_give_up(x, "the same inputs led to different comparisons");
  if (at->calls == ES_MAX_CALLS_OF_A_RUN) es_give_up(x, "a run did not end");
  return at->calls > x->known.calls && !es_run_is_over(x);
}

/* `taken` holds at the point. True if its negation was put on the agenda, to go on from `resume`.
 */
static bool split(es_explorer *x, es_literal *taken, es_progress resume) {
  es_trail *trail = &x->trail;
  if (!taken || !taken->plus || es_trail_refutes(trail, taken->negation)) return false;
  taken = es_trail_settle(trail, taken);
  if (!taken || !taken->plus || es_trail_refutes(trail, taken->negation)) return false;
  es_satisfiable other =
      es_find_point(trail, taken->negation, x->doubt.reason ? ES_QUICK : ES_EXHAUSTIVE);
  if (other == ES_IMPOSSIBLE) return false;
  if (other == ES_POSSIBLE)
    es_postpone(x, es_trail_branch(trail, taken->negation), resume);
  else
    es_note_doubt(x, "the prover could not tell whether a comparison can go the other way");
  es_trail_move(trail, es_trail_branch(trail, taken));
  return other == ES_POSSIBLE;
}

static bool decide(es_explorer *x, es_literal *literal) {
  if (!literal) return false;
  es_expr term = literal->term;
  if (!literal->plus) {
    bool needs_all = term->kind == ES_TERM_AND;
    for (size_t i = 0; i < term->arg_count && !es_run_is_over(x); i++)
      if (es_fork(x, term->args[i]) != needs_all) return !needs_all;
    return needs_all;
  }
  bool holds = es_literal_holds(x->cx, literal, &x->trail.literals.point);
  if (!is_new(x, term->id)) return holds;
  es_progress resume = x->progress;
  resume.forks++;
  if (split(x, holds ? literal : literal->negation, resume) && ++x->progress.forks == SUSPECT_FORKS)
    es_suspect(x, "a loop seems to go on longer the larger its input is");
  return holds;
}

bool es_fork(es_explorer *x, es_expr condition) {
  return decide(x, es_literal_of(&x->trail.literals, condition));
}

bool es_test(es_explorer *x, es_expr a, es_relation relation, es_expr b) {
  return decide(x, es_literal_comparing(&x->trail.literals, a, relation, b));
}

es_expr es_peek(es_explorer *x, es_expr e) {
  if (!es_expr_is_condition(e) && !es_expect_integer(x->cx, e)) return ES_INVALID;
  es_int value = es_evaluate(x->cx, e, &x->trail.literals.point);
  return es_expr_is_condition(e) ? es_bool(x->cx, value.bits != 0) : es_const_int(x->cx, value);
}

static bool has_few_values(es_explorer *x, es_expr e) {
  es_ctx *cx = x->cx;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_bounds bounds = es_expr_bounds(cx, es_all(cx, es_trail_conditions(&x->trail)), e);
  es_arena_restore(&cx->scratch, mark);
  return bounds.lowest && bounds.highest &&
         es_wide_of(cx, es_sub(cx, bounds.highest, bounds.lowest)) <= ES_MAX_FIXED_VALUES;
}

/* Comparing k * (a if c else b) + m with a constant may not give a comparison. */
static es_expr without_selection(es_explorer *x, es_expr e) {
  while (e->part_count == 1 && e->parts[0].monomial->kind == ES_TERM_SELECT) {
    es_part part = e->parts[0];
    es_expr arm = part.monomial->args[es_fork(x, part.monomial->args[0]) ? 1 : 2];
    e = es_add_scaled(x->cx, es_const_int(x->cx, e->constant), part.coefficient, arm);
  }
  return e;
}

es_expr es_fix(es_explorer *x, es_expr e) {
  if (!es_expect_integer(x->cx, e)) return ES_INVALID;
  e = without_selection(x, e);
  es_expr value = es_peek(x, e);
  es_progress resume = x->progress; /* The other paths ask again. */
  resume.values = 1 + (resume.calls == x->known.calls ? x->known.values : 0);
  if (es_is_const(e) || !is_new(x, ~(uint64_t)e->id)) return value;
  x->steps += (size_t)STEPS_PER_VALUE * resume.values;
  if (resume.values == SUSPECT_VALUES && !has_few_values(x, e))
    es_suspect(x, "a value had to be enumerated without end");
  split(x, es_literal_comparing(&x->trail.literals, e, ES_GE, value), resume);
  split(x, es_literal_comparing(&x->trail.literals, e, ES_LE, value), resume);
  return value;
}

static bool is_end(es_ctx *cx, es_expr end) {
  return !end || (es_expect_integer(cx, end) && es_is_const(end));
}

static bool is_on_path(const es_explorer *x, es_expr variable) {
  for (const es_decision *at = es_trail_tip(&x->trail); at; at = at->parent)
    if (es_contains(x->cx, at->literal->term, variable)) return true;
  return false;
}

static void enter_bound(es_explorer *x, es_expr variable, es_relation relation, es_expr end) {
  es_literal *bound =
      end ? es_literal_comparing(&x->trail.literals, variable, relation, end) : NULL;
  if (bound && !bound->is_on_path) es_trail_move(&x->trail, es_trail_branch(&x->trail, bound));
}

static es_quantity *declare(es_explorer *x, es_expr variable, es_expr lowest, es_expr highest) {
  es_ctx *cx = x->cx;
  es_quantity *quantity = es_quantity_of(&x->trail.literals, variable);
  if (quantity && (quantity->index < 0 || !is_end(cx, lowest) || !is_end(cx, highest)))
    es_fail(cx, ES_BAD_INPUT, "a declaration takes a variable and constant ends");
  if (es_failed(cx)) return NULL;
  if (quantity->declared_in == x->run)
    es_fail(cx, ES_BAD_INPUT, "`%s` is declared twice", variable->name);
  quantity->declared_in = x->run;
  uint64_t ends = es_hash_mix(lowest ? lowest->id : 0, highest ? (uint64_t)highest->id << 32 : 0);
  if (!is_new(x, ends + variable->id)) return quantity;
  if (lowest && highest && es_int_compare(cx, lowest->constant, highest->constant) > 0)
    es_fail(cx, ES_BAD_INPUT, "the range of `%s` is empty", variable->name);
  if (is_on_path(x, variable))
    es_fail(cx, ES_BAD_INPUT, "`%s` is declared after its first use", variable->name);
  if (es_failed(cx)) return NULL;
  x->trail.literals.point.at[quantity->index].value =
      lowest && lowest->constant.bits > 0     ? lowest->constant
      : highest && highest->constant.bits < 0 ? highest->constant
                                              : ES_SMALL(0);
  enter_bound(x, variable, ES_GE, lowest);
  enter_bound(x, variable, ES_LE, highest);
  return quantity;
}

void es_declare(es_explorer *x, es_expr variable, es_expr lowest, es_expr highest) {
  declare(x, variable, lowest, highest);
}

size_t es_pick(es_explorer *x, size_t count) {
  es_ctx *cx = x->cx;
  if (!count || count > ES_MAX_FIXED_VALUES)
    es_fail(cx, ES_BAD_INPUT, "a choice has from 1 to %d options, not %zu", ES_MAX_FIXED_VALUES,
            count);
  if (count == 1) return 0;
  char name[32];
  snprintf(name, sizeof name, "pick#%zu", x->picks++);
  es_expr variable = es_var(cx, name);
  es_quantity *pick = declare(x, variable, es_const(cx, 0), es_const(cx, (int64_t)count - 1));
  if (!pick) return 0;
  pick->is_pick = true;
  es_wide value = es_wide_of(cx, es_fix(x, variable));
  return value < (es_wide)count ? (size_t)value : 0; /* Else the run was given up. */
}
