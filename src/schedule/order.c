/* Whether a new order keeps every dependence: one question for each pair of touches. */
#include "analysis/conflict.h"
#include "prove/shrink.h"
#include "schedule/steps.h"
#include "sym/bits.h"

const es_nest *es_refuse(es_schedule *s, const char *format, ...) {
  va_list args;
  va_start(args, format);
  s->refusal = (es_step){.reason = es_vformat(s->cx, format, args)};
  va_end(args);
  return NULL;
}

static void add_twins(es_instances *pair, const es_trail *trail) {
  if (!trail) return;
  add_twins(pair, trail->outer);
  if (!trail->nest || !trail->nest->symbol) return;
  es_symbols *symbols = &pair->s->symbols;
  es_symbol about = *es_symbol_of(symbols, trail->nest->symbol);
  es_rewriter_replace(&pair->to_second, trail->nest->symbol,
                      es_symbol_new(symbols, "other", about, ES_ANY_VALUE));
}

static const es_path *follow(es_instances *pair, const es_path *at, const es_trail *trail,
                             bool is_second) {
  if (!trail) return at;
  at = follow(pair, at, trail->outer, is_second);
  if (!trail->fact) return at;
  return es_path_with(&pair->s->cx->scratch, at, ES_KNOWN,
                      is_second ? es_in_second(pair, trail->fact) : trail->fact);
}

static const char *value_text(es_ctx *cx, const es_model *model, es_expr term) {
  return es_wide_text(cx, es_int_clamp(cx, es_evaluate(cx, term, model), ES_UNBOUNDED));
}

static bool depends_on_data(es_schedule *s, es_exprs conditions) {
  es_exprs variables = es_variables_of(&s->cx->scratch, conditions.at, conditions.count);
  for (size_t i = 0; i < variables.count; i++)
    if (es_symbol_of(&s->symbols, variables.at[i])->kind == ES_GUESS) return true;
  return false;
}

/* Returns the words for it. */
static const char *add_witness(es_instances *pair, es_query *query, es_model *model,
                               es_hazard *hazard) {
  es_ctx *cx = pair->s->cx;
  es_exprs sizes = pair->s->contract.symbols;
  es_query_take_in_all(query);
  es_shrink(cx, es_query_conditions(query), sizes, ES_QUICK, model);
  es_named_value *values = ES_NEW(&cx->keep, es_named_value, sizes.count);
  es_text element = {.arena = &cx->keep}, words = {.arena = &cx->keep};
  es_text_add(&element, hazard->name);
  const es_calc *touched = pair->first->element;
  for (size_t i = 0; i < touched->array->rank; i++)
    es_text_printf(&element, "[%s]", value_text(cx, model, touched->indices[i]));
  for (size_t i = 0; values && i < sizes.count; i++) {
    values[i] = (es_named_value){sizes.at[i]->name, value_text(cx, model, sizes.at[i])};
    es_text_printf(&words, "%s%s = %s", i ? ", " : " (at ", values[i].name, values[i].value);
  }
  hazard->has_witness = true;
  hazard->witness = (es_named_values){values, values ? sizes.count : 0};
  hazard->element = es_text_string(&element);
  return es_format(cx, "%s%s", es_text_string(&words), sizes.count ? ")" : "");
}

static void report(es_instances *pair, es_query *query, es_model *model, bool is_found) {
  es_schedule *s = pair->s;
  const es_touch *a = pair->first, *b = pair->second;
  es_hazard hazard = {!a->is_write  ? ES_WRITE_AFTER_READ
                      : b->is_write ? ES_WRITE_AFTER_WRITE
                                    : ES_READ_AFTER_WRITE,
                      a->element->array->name, a->statement->span, b->statement->span};
  bool is_sure = is_found && es_is_sure(a->trail, NULL) && es_is_sure(b->trail, NULL) &&
                 !depends_on_data(s, es_query_conditions(query));
  const char *sizes = is_sure ? add_witness(pair, query, model, &hazard) : "";
  es_refuse(s, "line %u %s %s`%s` after line %u has %s it%s", hazard.to.line,
            is_sure ? (b->is_write ? "writes" : "reads") : (b->is_write ? "may write" : "may read"),
            is_sure || !a->element->array->rank ? "" : "an element of ",
            is_sure ? hazard.element : hazard.name, hazard.from.line,
            a->is_write ? "written" : "read", sizes);
  s->refusal.dependence = es_copy(&s->cx->keep, &hazard, 1, sizeof hazard);
}

static bool stay_apart(es_schedule *s, const es_path *at, const es_touch *a, const es_touch *b,
                       es_reversal *reversal, const void *data) {
  es_ctx *cx = s->cx;
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  es_instances pair = {s, a, b, es_rewriter_new(cx)};
  add_twins(&pair, b->trail);
  es_expr clash = reversal(&pair, data);
  at = follow(&pair, follow(&pair, at, a->trail, false), b->trail, true);
  for (size_t i = 0; i < a->element->array->rank && !es_is_false(clash); i++)
    clash = es_and(cx, clash,
                   es_is_same_offset(&s->symbols, at, a->element->indices[i],
                                     es_in_second(&pair, b->element->indices[i])));
  es_query query = es_query_new(&s->symbols, at, clash);
  es_model model = {0};
  es_satisfiable answer = es_failed(cx) ? ES_MAYBE : es_query_solve(&query, ES_THOROUGH, &model);
  if (answer != ES_IMPOSSIBLE) report(&pair, &query, &model, answer == ES_POSSIBLE);
  es_checkpoint_restore(cx, checkpoint);
  return answer == ES_IMPOSSIBLE;
}

static bool repeats(es_touches touches, size_t at) {
  const es_touch *t = &touches.at[at];
  for (const es_touch *later = t; later > touches.at && later[-1].turn == t->turn; later--)
    if (later[-1].is_write == t->is_write && later[-1].trail == t->trail &&
        es_calcs_are_equal(later[-1].element, t->element))
      return true;
  return false;
}

/* Reads after writes are tried first: they are what a user looks for. */
bool es_keeps_dependences(es_schedule *s, const es_path *at, es_touches firsts, es_touches seconds,
                          es_reversal *reversal, const void *data) {
  size_t pairs = firsts.count * seconds.count;
  for (size_t k = 0; k < 2 * pairs; k++) {
    size_t i = k % pairs / seconds.count, j = k % seconds.count;
    const es_touch *a = &firsts.at[i], *b = &seconds.at[j];
    if (a->element->array != b->element->array || !(a->is_write || b->is_write) || a->is_private ||
        b->is_private || (a->is_write && !b->is_write) != (k < pairs) || repeats(firsts, i) ||
        repeats(seconds, j))
      continue;
    if (es_out_of_time(s->cx)) return es_refuse(s, "the time is up");
    if (!stay_apart(s, at, a, b, reversal, data)) return false;
  }
  return !es_failed(s->cx);
}

es_expr es_is_earlier(es_instances *pair, const void *loop) {
  es_expr counter = ((const es_nest *)loop)->symbol;
  return es_lt(pair->s->cx, counter, es_in_second(pair, counter));
}

es_expr es_in_any_order(es_instances *pair, const void *unused) {
  (void)unused;
  return es_bool(pair->s->cx, true);
}

bool es_is_independent(es_schedule *s, const es_path *at, const es_nest *loop) {
  es_touches touches = es_touches_of(s, loop);
  return es_keeps_dependences(s, at, touches, touches, es_is_earlier, loop);
}

typedef struct {
  const es_nest *loop;
  bool at_once;
} stepping;

/* Of lanes in one statement, each reads before any writes, and the writes have no order. */
static es_expr is_overtaken(es_instances *pair, const void *data) {
  es_ctx *cx = pair->s->cx;
  const stepping *how = data;
  const es_nest *loop = how->loop;
  const es_touch *a = pair->first, *b = pair->second;
  es_expr leads =
      es_bool(cx, b->turn < a->turn || (how->at_once && b->turn == a->turn && a->is_write));
  const es_trail *trail = es_common_trail(a->trail, b->trail);
  for (; trail && trail->nest != loop; trail = trail->outer) {
    if (!es_loop_of(trail)) continue;
    es_expr own = trail->nest->symbol, other = es_in_second(pair, own);
    leads = es_or(cx, es_lt(cx, other, own), es_and(cx, es_eq(cx, other, own), leads));
  }
  return es_and(cx, es_is_earlier(pair, loop), leads);
}

bool es_may_run_in_step(es_schedule *s, const es_path *at, const es_nest *loop, bool at_once) {
  es_touches touches = es_touches_of(s, loop);
  return es_keeps_dependences(s, at, touches, touches, is_overtaken, &(stepping){loop, at_once});
}
