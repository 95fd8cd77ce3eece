/* Splitting off the first and last iterations of a loop, so that the others need no tests. */
#include "schedule/steps.h"

typedef struct {
  es_schedule *s;
  const es_nest *loop;
  es_expr start, stop; /* Of the inside. */
} borders;

static bool is_outside(const borders *b, const es_nest *n, es_expr term) {
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (!is_outside(b, es_nest_child(n, i), term)) return false;
  return !n->symbol || !es_contains(b->s->cx, term, n->symbol);
}

/* `margin` changes sign as the loop runs. If it does so a constant number of steps from an end,
 * that end is a border. Otherwise, if `is_wanted`, the inside is where it is not negative. */
static void narrow(borders *b, es_expr margin, bool is_wanted, bool is_equation) {
  es_schedule *s = b->s;
  es_ctx *cx = s->cx;
  es_crossing crossing = es_crossing_of(s, margin, b->loop->symbol);
  es_expr turn = crossing.at;
  bool rises = crossing.rises;
  if (!turn || !is_outside(b, b->loop, turn)) return;
  bool is_at_start = es_is_const(es_sub(cx, turn, b->loop->start)),
       is_at_stop = es_is_const(es_sub(cx, turn, b->loop->stop));
  if (is_at_start == is_at_stop && (!is_wanted || is_equation)) return;
  if (is_at_start != is_at_stop ? is_at_start : rises)
    b->start = es_max(cx, b->start, es_plus(cx, turn, is_equation && rises));
  else
    b->stop = es_min(cx, b->stop, es_plus(cx, turn, is_equation && !rises ? -1 : 0));
}

static void look_at(borders *b, es_expr term, bool is_wanted) {
  es_ctx *cx = b->s->cx;
  if (!es_contains(cx, term, b->loop->symbol)) return;
  if (es_is_comparison(term)) {
    bool is_equation = term->kind != ES_TERM_GE;
    narrow(b, is_wanted || is_equation ? term->args[0] : es_plus(cx, es_neg(cx, term->args[0]), -1),
           true, is_equation);
  }
  bool is_extreme = term->kind == ES_TERM_MIN || term->kind == ES_TERM_MAX;
  for (size_t i = 1; is_extreme && i < term->arg_count; i++)
    narrow(b, es_sub(cx, term->args[0], term->args[i]), false, false);
  /* The inside is where all of a conjunction holds, and none of a disjunction. */
  for (size_t i = 0; i < es_child_count(term); i++)
    look_at(b, es_child(term, i), term->kind != ES_TERM_OR);
}

static bool look_at_calc(const es_calc *c, void *data) {
  if (c->term) look_at(data, c->term, true);
  for (size_t i = 0; c->array && i < c->array->rank; i++) look_at(data, c->indices[i], true);
  return false;
}

static es_expr decide_on_counter(es_editor *editor, es_expr term) {
  return es_contains(editor->s->cx, term, editor->data) ? es_decided(editor->s, editor->at, term)
                                                        : term;
}

static const es_nest *part_of(es_schedule *s, const es_path *at, const es_nest *loop,
                              const char *ending, es_expr start, es_expr stop) {
  es_nest head = *loop;
  const es_nest *body = loop->body;
  if (*ending) {
    head = es_loop_head(s, loop->name, ending, NULL, NULL);
    head.span = loop->span;
    body = es_with_symbol(s, es_fresh_copy(s, body), loop->symbol, head.symbol);
  }
  head.start = es_decided(s, at, start);
  head.stop = es_decided(s, at, stop);
  if (es_is_proved(s, at, es_le(s->cx, head.stop, head.start))) return &es_empty_nest;
  es_editor editor = {s, decide_on_counter, .data = (void *)head.symbol,
                      .at = es_inside(s, at, &head)};
  return es_tidied(s, es_with_body(s, &head, es_edit(&editor, body)));
}

es_peeled es_peeled_borders(es_schedule *s, const es_path *at, const es_nest *loop) {
  es_ctx *cx = s->cx;
  borders b = {s, loop, loop->start, loop->stop};
  es_any_calc(loop->body, look_at_calc, &b);
  if (b.start == loop->start && b.stop == loop->stop)
    return (es_peeled){.inside = es_refuse(s, "no test in `%s` sets a border apart", loop->name)};
  es_peeled peeled;
  peeled.before = part_of(s, at, loop, "_before", loop->start, es_min(cx, b.start, loop->stop));
  peeled.inside = part_of(s, at, loop, "", b.start, b.stop);
  peeled.after = part_of(s, at, loop, "_after", es_max(cx, b.start, b.stop), loop->stop);
  return peeled;
}
