/* Sums, products and extremes in lanes: each lane has its own, and they are joined at the end. */
#include "schedule/steps.h"

typedef struct {
  const es_calc *scalar;
  const es_array *partial;
  es_op op;
  const es_calc *choice; /* Unless NULL, it takes extremes in this way: `x > top ? x : top`. */
} accumulator;

typedef ES_VECTOR(accumulator) accumulators;

static bool is_chain(const es_calc *c, const es_array *scalar, es_op op) {
  if (c->array == scalar) return true;
  bool subtracts = op == ES_OP_ADD && c->op == ES_OP_SUB;
  if (!es_is_operation(c, ES_IR_BINARY) || (c->op != op && !subtracts)) return false;
  bool is_left = es_calc_reads(c->operands[0], scalar);
  return is_left != es_calc_reads(c->operands[1], scalar) && (is_left || !subtracts) &&
         is_chain(c->operands[!is_left], scalar, op);
}

/* Whether a comparison is true either where its relation holds, or where it does not. */
static bool follows_relation(const es_calc *test) {
  const es_calc *yes = test->operands[2], *no = test->operands[3];
  return yes->kind == ES_CALC_LITERAL && no->kind == ES_CALC_LITERAL &&
         !yes->integer != !no->integer;
}

/* The other operand of such a choice, or NULL. */
static const es_calc *rival_in(const es_calc *c, const es_calc *scalar) {
  const es_calc *test = es_is_choice(c) ? c->operands[0] : NULL;
  if (!test || !es_is_operation(test, ES_IR_COMPARE_SELECT) || test->relation < ES_LT ||
      !follows_relation(test))
    return NULL;
  const es_calc *rival = c->operands[es_calcs_are_equal(c->operands[1], scalar) ? 2 : 1];
  bool is_left = es_calcs_are_equal(test->operands[0], scalar);
  return es_calcs_are_equal(c->operands[rival == c->operands[1] ? 2 : 1], scalar) &&
                 es_calcs_are_equal(test->operands[!is_left], scalar) &&
                 es_calcs_are_equal(test->operands[is_left], rival) &&
                 !es_calc_reads(rival, scalar->array)
             ? rival
             : NULL;
}

static bool read_update(const es_nest *store, accumulator *a) {
  const es_calc *value = store->value;
  *a = (accumulator){store->target, .op = value->op == ES_OP_SUB ? ES_OP_ADD : value->op};
  if (rival_in(value, store->target)) return (a->choice = value) != NULL;
  return es_is_operation(value, ES_IR_BINARY) && a->op != ES_OP_DIV && a->op != ES_OP_MOD &&
         a->op < ES_OP_SHIFT_LEFT && is_chain(value, store->target->array, a->op);
}

static bool only_accumulates(es_touches touches, const accumulator *a) {
  size_t stores = 0;
  for (size_t i = 0; i < touches.count; i++) {
    const es_nest *statement = touches.at[i].statement;
    accumulator own;
    if (touches.at[i].element->array != a->scalar->array) continue;
    stores += touches.at[i].is_write;
    if (!statement->target || statement->target->array != a->scalar->array ||
        !read_update(statement, &own) || own.op != a->op || !own.choice != !a->choice ||
        (a->choice && stores > 1))
      return false;
  }
  return true;
}

static bool find_accumulators(es_schedule *s, const es_nest *loop, accumulators *found) {
  es_touches touches = es_touches_of(s, loop);
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    bool is_new = t->is_write && !t->is_private && !t->element->array->rank;
    for (size_t j = 0; j < found->count; j++)
      is_new &= found->at[j].scalar->array != t->element->array;
    if (!is_new) continue;
    accumulator a;
    const char *name = t->element->array->name;
    if (!read_update(t->statement, &a) || !only_accumulates(touches, &a))
      return es_refuse(s, "`%s` carries `%s`, which is no plain sum", loop->name, name) != NULL;

    ES_PUSH(s->arena, *found, a);
  }
  return found->count || es_refuse(s, "`%s` has no sum", loop->name);
}

bool es_is_sum(es_schedule *s, const es_nest *loop) {
  return find_accumulators(s, loop, &(accumulators){0});
}

static const es_calc *joined(es_schedule *s, const accumulator *a, const es_calc *x,
                             const es_calc *y) {
  if (!a->choice && es_can_overflow(x->type) && (a->op == ES_OP_ADD || a->op == ES_OP_MUL)) {
    es_scalar wraps = x->type == ES_INT32 ? ES_UINT32 : ES_UINT64; /* Only the whole must fit. */
    return es_calc_cast(
        s, x->type, es_calc_binary(s, a->op, es_calc_cast(s, wraps, x), es_calc_cast(s, wraps, y)));
  }
  if (!a->choice) return es_calc_binary(s, a->op, x, y);
  es_calc choice = *a->choice, test = *choice.operands[0];
  bool is_left = es_calcs_are_equal(test.operands[0], a->scalar),
       is_then = es_calcs_are_equal(choice.operands[1], a->scalar);
  test.operands[!is_left] = choice.operands[is_then ? 1 : 2] = x;
  test.operands[is_left] = choice.operands[is_then ? 2 : 1] = y;
  choice.operands[0] = es_new_calc(s, test);
  return es_new_calc(s, choice);
}

/* partial[first] = partial[first] op partial[first + distance], for `distance` elements. */
static const es_nest *folded(es_schedule *s, const es_path *at, const accumulator *a,
                             int32_t distance, int32_t lanes) {
  es_nest head = es_loop_head(s, "lane", "", es_const(s->cx, 0), es_const(s->cx, distance));
  head.mode = ES_UNROLLED;
  es_expr far = es_plus(s->cx, head.symbol, distance);
  const es_calc *near = es_calc_element(s, a->partial, &head.symbol);
  const es_nest *loop = es_with_body(
      s, &head, es_nest_store(s, near, joined(s, a, near, es_calc_element(s, a->partial, &far))));
  return es_vectorised(s, at, loop, distance < lanes ? distance : lanes);
}

static const es_calc *element_at(es_schedule *s, const accumulator *a, int32_t index) {
  return es_calc_element(s, a->partial, (es_expr[]){es_const(s->cx, index)});
}

static const es_nest *around(es_schedule *s, const es_path *at, const accumulator *a, int32_t lanes,
                             int32_t width, const es_nest *n) {
  es_nest head = es_loop_head(s, "lane", "", es_const(s->cx, 0), es_const(s->cx, width));
  head.mode = ES_UNROLLED;
  bool is_idempotent =
      a->choice || (a->op != ES_OP_ADD && a->op != ES_OP_MUL && a->op != ES_OP_XOR);
  const es_calc *start =
      is_idempotent ? a->scalar : es_calc_number(s, a->scalar->type, a->op == ES_OP_MUL);
  const es_nest *clear = es_vectorised(
      s, at,
      es_with_body(s, &head, es_nest_store(s, es_calc_element(s, a->partial, &head.symbol), start)),
      lanes);
  n = n && clear ? ES_SEQUENCE(s, clear, n) : NULL;
  for (int32_t distance = width / 2; n && distance > 1; distance /= 2) {
    const es_nest *fold = folded(s, at, a, distance, lanes);
    n = fold ? ES_SEQUENCE(s, n, fold) : NULL;
  }
  const es_calc *all = joined(s, a, element_at(s, a, 0), element_at(s, a, 1));
  if (!n) return NULL;
  return es_with_local(
      s, a->partial,
      ES_SEQUENCE(s, n,
                  es_nest_store(s, a->scalar, is_idempotent ? all : joined(s, a, a->scalar, all))));
}

static const es_nest *in_partials(es_schedule *s, const es_nest *strip, accumulators all) {
  for (size_t i = 0; es_is_loop(strip) && i < all.count; i++)
    strip = es_with_calc(s, strip, all.at[i].scalar,
                         es_calc_element(s, all.at[i].partial, &strip->symbol));
  return strip;
}

const es_nest *es_vectorised_sum(es_schedule *s, const es_path *at, const es_nest *loop,
                                 int32_t lanes, int32_t ways) {
  accumulators all = {0};
  if (!loop || !find_accumulators(s, loop, &all)) return NULL;
  es_ctx *cx = s->cx;
  int32_t width = lanes * ways;
  for (size_t i = 0; i < all.count; i++) {
    const es_array *scalar = all.at[i].scalar->array;
    if (es_is_floating(scalar->type) && !s->options.fast_math)
      return es_refuse(s, "lanes would change the order of the sum `%s`, which needs --fast-math",
                       scalar->name);
    all.at[i].partial =
        es_new_temporary(s, (es_array){es_format(cx, "%s_lanes", scalar->name), .rank = 1,
                                       .extents = {es_const(cx, width)}, .type = scalar->type,
                                       .is_always_whole = true});
  }
  es_strips wide = es_strips_of(s, at, loop, width, ES_WITH_TAIL_LOOP);
  es_nest strip = *in_partials(s, wide.strip, all);
  es_expr first = es_add(cx, loop->start, es_scale(cx, ES_SMALL(width), wide.outer.symbol));
  for (size_t i = 0; i < loop->prefetches.count; i++)
    ES_PUSH(s->arena, strip.prefetches,
            es_calc_with_symbol(s, loop->prefetches.at[i], loop->symbol,
                                es_add(cx, first, strip.symbol)));
  strip.fetches_far = loop->fetches_far;
  strip.mode = ES_UNROLLED;
  wide.strip = es_vectorised(s, es_inside(s, at, &wide.outer), es_new_nest(s, strip), lanes);
  if (wide.strip && es_is_loop(wide.tail)) {
    es_strips rest = es_strips_of(s, at, wide.tail, lanes, ES_WITH_GUARD);
    rest.strip =
        es_vectorised(s, es_inside(s, at, &rest.outer), in_partials(s, rest.strip, all), lanes);
    wide.tail = es_joined(s, &rest);
  }
  const es_nest *n = es_joined(s, &wide);
  for (size_t i = 0; i < all.count; i++) n = around(s, at, &all.at[i], lanes, width, n);
  return n;
}
