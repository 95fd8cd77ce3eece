/* A loop whose iterations are the lanes of vectors. Its statements run one after the other, each
 * for all lanes. What has no vector form goes lane by lane through a small array. */
#include "nest/edit.h"
#include "nest/lowerer.h"

/* The lanes that are on: those at which `test` holds and `data`, unless NULL, is not 0. */
typedef struct {
  es_expr test;
  es_ir_expr *data;
} lane_set;

typedef struct {
  const es_calc *element;
  es_ir_expr *value;
} loaded;

typedef struct {
  es_lowerer *l;
  es_schedule *s;
  const es_nest *loop;
  int32_t lanes;
  lane_set on;
  es_arrays own;           /* The scalars that are declared inside, and so are vectors. */
  ES_VECTOR(loaded) loads; /* Of this statement, for all lanes that are on and perhaps more. */
} vectoriser;

static bool is_own(const es_calc *c, void *data) {
  const vectoriser *v = data;
  return es_arrays_hold(v->own, c->array);
}

static bool varies(vectoriser *v, const es_calc *c) {
  return es_calc_varies(v->s, c, v->loop->symbol) || es_any_part(c, is_own, v);
}

static bool are_all_on(const vectoriser *v) { return es_is_true(v->on.test) && !v->on.data; }

static es_ir_expr *splat(vectoriser *v, es_ir_expr *e) {
  return es_ir_broadcast(v->l->p, e, v->lanes);
}

static es_ir_expr *constant(vectoriser *v, es_scalar type, int value) {
  return splat(v, es_calc_as_ir(v->l, es_calc_number(v->s, type, value)));
}

static es_ir_expr *blend(vectoriser *v, es_ir_expr *mask, es_ir_expr *then, es_ir_expr *otherwise) {
  if (mask && mask->kind == ES_IR_COMPARE_SELECT && mask->operands[2]->kind == ES_IR_BROADCAST &&
      mask->operands[3]->kind == ES_IR_BROADCAST &&
      es_ir_is_literal(mask->operands[2]->operands[0], 1) &&
      es_ir_is_literal(mask->operands[3]->operands[0], 0))
    return es_ir_compare_select(v->l->p, mask->relation, mask->operands[0], mask->operands[1], then,
                                otherwise);
  return es_ir_compare_select(v->l->p, ES_NE, mask, constant(v, es_ir_type_of(mask).scalar, 0),
                              then, otherwise);
}

static es_ir_expr *both(vectoriser *v, es_ir_expr *a, es_ir_expr *b) {
  return a && b ? blend(v, a, b, constant(v, es_ir_type_of(b).scalar, 0)) : a ? a : b;
}

static es_expr at_first_lane(vectoriser *v, es_expr term) {
  return es_replace(v->s->cx, term, v->loop->symbol, es_const(v->s->cx, 0));
}

static es_ir_var *new_lane_array(vectoriser *v, es_scalar type) {
  es_ir_expr *extent = es_ir_int(v->l->p, ES_INT64, v->lanes);
  es_ir_var *array = es_ir_buffer(v->l->p, "lanes", type, &extent, 1);
  es_lowerer_add(v->l, es_ir_let(v->l->p, array, NULL));
  return array;
}

static es_ir_expr *whole(vectoriser *v, es_ir_var *array, es_scalar type) {
  es_program *p = v->l->p;
  return es_ir_deref(
      p, (es_type){type, v->lanes},
      es_ir_offset(p, es_ir_address(p, array), es_ir_int(p, ES_INT64, 0), es_bytes_of(type)));
}

static es_ir_var *spilled(vectoriser *v, es_ir_expr *vector) {
  es_scalar type = es_ir_type_of(vector).scalar;
  es_ir_var *array = new_lane_array(v, type);
  es_lowerer_add(v->l, es_ir_store(v->l->p, whole(v, array, type), vector));
  return array;
}

/* For each lane that is on, copies between `c`, which names no own scalar, and the array. A scalar
 * in its place serves all lanes. */
static void copy_by_lane(vectoriser *v, const es_calc *c, es_ir_var *array, bool stores) {
  es_lowerer *l = v->l;
  es_program *p = l->p;
  es_ir_var *mask = v->on.data ? spilled(v, v->on.data) : NULL;
  es_ir_var *counter = es_lowerer_bind(l, "lane", v->loop->symbol);
  es_ir_expr *lane = es_ir_use(p, counter);
  es_ir_expr *slot =
      array && array->is_buffer ? es_ir_load(p, array, &lane, 1) : es_ir_use(p, array);
  const es_path *outside = l->at;
  es_ir_expr *test = es_is_true(v->on.test) ? NULL : es_test_as_ir(l, v->on.test);
  l->at = es_knowing(v->s, outside, v->on.test);
  es_ir_expr *scalar = es_calc_as_ir(l, c);
  l->at = outside;
  es_ir_stmt *body = stores ? es_ir_store(p, scalar, slot) : es_ir_store(p, slot, scalar);
  if (mask) body = es_ir_if(p, es_ir_load(p, mask, &lane, 1), body, NULL);
  if (test) body = es_ir_if(p, test, body, NULL);
  es_lowerer_add(l, es_ir_for(p, counter, es_ir_int(p, ES_INT64, 0),
                              es_ir_int(p, ES_INT64, v->lanes), ES_SERIAL, body));
}

static es_ir_expr *gathered(vectoriser *v, const es_calc *c) {
  es_ir_var *array = spilled(v, constant(v, c->type, 0));
  copy_by_lane(v, c, array, false);
  return whole(v, array, c->type);
}

static es_ir_expr *ramp(vectoriser *v, es_expr term, es_expr gain) {
  return es_ir_ramp(v->l->p, es_term_as_ir(v->l, at_first_lane(v, term)), es_term_as_ir(v->l, gain),
                    v->lanes);
}

/* NULL unless the test is a bound on the lane, or the same for all. */
static es_ir_expr *mask_of_bounds(vectoriser *v, es_expr test) {
  es_ctx *cx = v->s->cx;
  es_expr lane = v->loop->symbol, one = es_const(cx, 1);
  if (test->divides_by_variable) return NULL;
  if (!es_contains(cx, test, lane)) return splat(v, es_test_as_ir(v->l, test));
  es_expr gain = test->kind == ES_TERM_GE ? es_gain_of(v->s, test->args[0], lane) : NULL;
  if (gain != one && gain != es_neg(cx, one)) return NULL;
  es_expr margin = at_first_lane(v, test->args[0]);
  es_expr bound = gain == one ? es_neg(cx, margin) : es_plus(cx, margin, 1);
  return es_ir_compare_select(v->l->p, gain == one ? ES_GE : ES_LT, ramp(v, lane, one),
                              splat(v, es_term_as_ir(v->l, bound)), constant(v, ES_INT32, 1),
                              constant(v, ES_INT32, 0));
}

/* Bounds on the lane stay in sight of the checker, whatever else is tested. */
static es_ir_expr *mask_of_test(vectoriser *v, es_expr test) {
  es_exprs parts = es_operands_of(&test, ES_TERM_AND);
  es_ir_expr *bounds = NULL;
  bool has_more = !parts.count;
  for (size_t i = 0; i < parts.count; i++) {
    es_ir_expr *own = mask_of_bounds(v, parts.at[i]);
    has_more |= !own;
    bounds = both(v, bounds, own);
  }
  return has_more ? both(v, bounds, gathered(v, es_calc_term(v->s, ES_INT32, test))) : bounds;
}

/* NULL if all are on. */
static es_ir_expr *current_mask(vectoriser *v) {
  lane_set on = v->on;
  v->on = (lane_set){es_bool(v->s->cx, true), on.data};
  es_ir_expr *mask = es_is_true(on.test) ? NULL : mask_of_test(v, on.test);
  v->on = on;
  return both(v, mask, on.data);
}

/* NULL if it must go lane by lane. */
static es_ir_expr *place_of(vectoriser *v, const es_calc *c, bool needs_mask) {
  es_lowerer *l = v->l;
  es_expr stride = es_stride_of(v->s, c, v->loop->symbol);
  if (!stride || es_is_zero(stride) || (needs_mask && es_offset_of(v->s, c)->divides_by_variable))
    return NULL;
  if (stride != es_const(v->s->cx, 1)) {
    es_ir_expr *offsets = needs_mask ? NULL : ramp(v, es_offset_of(v->s, c), stride);
    return offsets ? es_ir_load(l->p, es_var_of_array(l, c->array), &offsets, 1) : NULL;
  }
  es_ir_expr *mask = needs_mask ? current_mask(v) : NULL;
  es_ir_expr *pointer =
      es_address_as_ir(l, es_calc_with_symbol(v->s, c, v->loop->symbol, es_const(v->s->cx, 0)));
  es_type type = {c->type, v->lanes};
  return mask ? es_ir_masked_deref(l->p, type, pointer, mask) : es_ir_deref(l->p, type, pointer);
}

static es_ir_expr *load(vectoriser *v, const es_calc *c) {
  if (is_own(c, v)) return es_ir_use(v->l->p, es_var_of_array(v->l, c->array));
  for (size_t i = 0; i < v->loads.count; i++)
    if (es_calcs_are_equal(v->loads.at[i].element, c)) return v->loads.at[i].value;
  es_ir_expr *value = place_of(v, c, !are_all_on(v) && !c->array->is_always_whole);
  if (!value) value = gathered(v, c);
  ES_PUSH(v->s->arena, v->loads, (loaded){c, value});
  return value;
}

static bool is_risky(const es_calc *c, void *data) {
  vectoriser *v = data;
  const es_path *anywhere = v->l->at;
  return es_needs_its_guards(c, NULL) || (c->array && !es_is_safe_to_read(v->s, anywhere, c));
}

/* Whether a value that all lanes share may be computed though none of them is on. */
static bool may_compute(vectoriser *v, const es_calc *c) {
  return are_all_on(v) ||
         (!v->on.data && es_is_proved(v->s, v->l->at, at_first_lane(v, v->on.test))) ||
         !es_any_part(c, is_risky, v);
}

static es_ir_expr *value_of(vectoriser *v, const es_calc *c);

static es_ir_expr *mask_of(vectoriser *v, const es_calc *test) {
  return test->kind == ES_CALC_TERM ? mask_of_test(v, test->term) : value_of(v, test);
}

static void narrow(vectoriser *v, const es_calc *test, es_ir_expr *mask, bool is_negated) {
  es_ctx *cx = v->s->cx;
  if (test->kind == ES_CALC_TERM)
    v->on.test = es_and(cx, v->on.test, is_negated ? es_not(cx, test->term) : test->term);
  else
    v->on.data =
        both(v, v->on.data,
             blend(v, mask, constant(v, ES_INT32, !is_negated), constant(v, ES_INT32, is_negated)));
}

/* `test ? element : 0`. Lanes that are off load as 0. */
static es_ir_expr *padded_load(vectoriser *v, const es_calc *test, const es_calc *element) {
  es_ir_expr *all = are_all_on(v) && !varies(v, test) ? place_of(v, element, false) : NULL;
  if (all)
    return es_ir_if_then_else(v->l->p, es_calc_as_ir(v->l, test), all,
                              constant(v, element->type, 0));
  lane_set outside = v->on;
  narrow(v, test, NULL, false);
  es_ir_expr *some = place_of(v, element, true);
  if (!some) some = gathered(v, element);
  v->on = outside;
  return some;
}

static es_ir_expr *choose(vectoriser *v, const es_calc *c) {
  const es_calc *test = c->operands[0], *then = c->operands[1];
  if (test->kind == ES_CALC_TERM && then->array && !is_own(then, v) && varies(v, then) &&
      !then->array->is_always_whole &&
      es_calcs_are_equal(c->operands[2], es_calc_number(v->s, c->type, 0)))
    return padded_load(v, test, then);
  lane_set outside = v->on;
  es_ir_expr *mask = mask_of(v, test), *arms[2];
  size_t loads = v->loads.count;
  for (size_t i = 0; i < 2; i++) {
    narrow(v, test, mask, i);
    arms[i] = value_of(v, c->operands[i + 1]);
    v->on = outside;
    v->loads.count = loads;
  }
  return blend(v, mask, arms[0], arms[1]);
}

static es_ir_expr *value_of_term(vectoriser *v, const es_calc *c) {
  es_expr gain = es_expr_is_condition(c->term) || c->term->divides_by_variable
                     ? NULL
                     : es_gain_of(v->s, c->term, v->loop->symbol);
  if (!gain) return gathered(v, c);
  es_ir_expr *values = ramp(v, c->term, gain);
  return c->type == ES_INT64 ? values : es_ir_cast(v->l->p, c->type, values);
}

static es_ir_expr *value_of(vectoriser *v, const es_calc *c) {
  if (es_failed(v->s->cx)) return NULL;
  if (!varies(v, c)) return may_compute(v, c) ? splat(v, es_calc_as_ir(v->l, c)) : gathered(v, c);
  if (c->kind == ES_CALC_ELEMENT) return load(v, c);
  if (c->kind == ES_CALC_TERM) return value_of_term(v, c);
  if (es_is_choice(c)) return choose(v, c);
  es_ir_expr *operands[4] = {0};
  for (size_t i = 0; i < c->count; i++) operands[i] = value_of(v, c->operands[i]);
  return es_operation_as_ir(v->l, c, operands);
}

static void store(vectoriser *v, const es_nest *n, bool owns_all_lanes) {
  es_lowerer *l = v->l;
  const es_calc *target = n->target;
  es_ir_expr *value = value_of(v, n->value);
  bool blends = is_own(target, v) || target->array->is_always_whole;
  es_ir_expr *place =
      is_own(target, v) ? load(v, target) : place_of(v, target, !blends && !are_all_on(v));
  if (!place) {
    copy_by_lane(v, target, spilled(v, value), true);
    return;
  }
  if (blends && !are_all_on(v) && !(owns_all_lanes && is_own(target, v)))
    value = blend(v, current_mask(v), value, place);
  es_lowerer_add(l, es_ir_store(l->p, place, value));
}

static void run(es_lowerer *l, const es_nest *n, void *data);

static es_ir_expr *named_mask(vectoriser *v, es_ir_expr *mask) {
  es_ir_var *kept = es_ir_scalar(v->l->p, "mask", es_ir_type_of(mask));
  es_lowerer_add(v->l, es_ir_let(v->l->p, kept, mask));
  return es_ir_use(v->l->p, kept);
}

static void branch(vectoriser *v, const es_nest *n) {
  es_lowerer *l = v->l;
  lane_set outside = v->on;
  const es_path *at = l->at;
  bool is_shared = !varies(v, n->value) && may_compute(v, n->value);
  es_ir_expr *test = is_shared ? es_calc_as_ir(l, n->value) : NULL;
  if (!is_shared && !es_test_of(n))
    test = named_mask(
        v, blend(v, value_of(v, n->value), constant(v, ES_INT32, 1), constant(v, ES_INT32, 0)));
  es_ir_stmt *branches[2] = {0};
  for (size_t i = 0; i < 2; i++) {
    if (es_nest_is_empty(es_nest_child(n, i))) continue;
    es_ir_stmt *outer = is_shared ? es_lowerer_open(l) : NULL;
    if (is_shared) l->at = es_in_child(v->s, at, n, i);
    if (!is_shared) narrow(v, n->value, test, i);
    /* Else each access would spell out the tests of all the branches around it. */
    if (outside.data && v->on.data != outside.data) v->on.data = named_mask(v, v->on.data);
    run(l, es_nest_child(n, i), v);
    if (is_shared) branches[i] = es_lowerer_close(l, outer);
    v->on = outside;
  }
  l->at = at;
  if (is_shared) es_lowerer_add(l, es_ir_if(l->p, test, branches[0], branches[1]));
}

/* An index that must not be read unless a lane is on is 0 if none is. */
static void scope(vectoriser *v, const es_nest *n) {
  es_lowerer *l = v->l;
  es_nest head = *n;
  if (n->kind == ES_NEST_BIND && !may_compute(v, n->value)) {
    const es_array *held = es_new_array(v->s, (es_array){n->stem, .type = n->value->type});
    head.value = es_calc_element(v->s, held, NULL);
    es_lowerer_declare(l, held);
    es_lowerer_add(l, es_ir_store(l->p, es_calc_as_ir(l, head.value),
                                  es_calc_as_ir(l, es_calc_number(v->s, held->type, 0))));
    copy_by_lane(v, n->value, es_var_of_array(l, held), false);
  }
  es_lowerer_scope(l, &head, run, v);
}

static void run(es_lowerer *l, const es_nest *n, void *data) {
  vectoriser *v = data;
  v->loads.count = 0;
  if (n->span.line) es_program_set_place(l->p, n->span);
  for (size_t i = 0; i < n->locals.count; i++) {
    const es_array *local = n->locals.at[i];
    es_ir_var *var = es_ir_scalar(l->p, local->name, (es_type){local->type, v->lanes});
    es_map_put(&l->arrays, (uintptr_t)local, (es_word){.pointer = var});
    es_lowerer_add(l, es_ir_let(l->p, var, constant(v, local->type, 0)));
    ES_PUSH(v->s->arena, v->own, local);
  }
  for (size_t i = 0; i < n->parts.count && !es_failed(v->s->cx); i++) {
    const es_nest *part = n->parts.at[i];
    v->loads.count = 0;
    if (part->kind == ES_NEST_STORE)
      store(v, part, es_declares(n, part->target->array));
    else if (part->kind == ES_NEST_IF)
      branch(v, part);
    else
      scope(v, part);
  }
}

void es_lanes_as_ir(es_lowerer *l, const es_nest *loop) {
  vectoriser v = {
      l, l->s, loop, (int32_t)es_constant_length(l->s, loop), {es_bool(l->s->cx, true)}};
  const es_path *outside = l->at;
  l->at = es_inside(l->s, outside, loop);
  run(l, loop->body, &v);
  l->at = outside;
}
