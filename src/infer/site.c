#include "infer/site.h"

#include <string.h>

static const es_onnx_attribute *find(const es_onnx_attributes *list, const char *name) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->at[i].name, name) == 0) return &list->at[i];
  return NULL;
}

const es_onnx_attribute *es_attribute(const es_site *s, const char *name) {
  const es_onnx_attribute *own = name ? find(&s->node->attributes, name) : NULL;
  if (!own || !own->reference || !*own->reference || !s->frame->call) return own;
  const es_onnx_attribute *passed = es_attribute(s->frame->call, own->reference);
  return passed ? passed : find(&s->frame->function->defaults, own->reference);
}

int64_t es_integer_attribute(const es_site *s, const char *name, int64_t otherwise) {
  const es_onnx_attribute *found = es_attribute(s, name);
  return found ? found->integer : otherwise;
}

bool es_attribute_is(const es_site *s, const char *name, const char *text) {
  const es_onnx_attribute *found = es_attribute(s, name);
  return found && strcmp(found->text, text) == 0;
}

static es_need need_of(const es_site *s, const char *reason) {
  return (es_need){s->node, reason, .operands = s->in, .operand_count = s->in_count,
                   .baked = s->baked};
}

static bool add_need(es_site *s, es_expr claim, const char *format, va_list args) {
  if (!es_is_stuck(s) && !es_holds(s->k, claim)) {
    es_need need = need_of(s, es_vformat(s->cx, format, args));
    need.claim = claim;
    es_add_need(s->w, need);
  }
  s->baked = NULL;
  return !es_is_stuck(s);
}

bool es_need_that(es_site *s, es_expr claim, const char *format, ...) {
  va_list args;
  va_start(args, format);
  bool goes_on = add_need(s, claim, format, args);
  va_end(args);
  return goes_on;
}

bool es_need_equal(es_site *s, es_expr a, es_expr b, const char *format, ...) {
  if (a == b) return !es_is_stuck(s);
  s->baked = es_is_const(b) ? b : es_is_const(a) ? a : s->baked;
  va_list args;
  va_start(args, format);
  bool goes_on = add_need(s, es_eq(s->cx, a, b), format, args);
  va_end(args);
  return goes_on;
}

bool es_insist(es_site *s, bool holds, const char *reason) {
  return holds ? !es_is_stuck(s) : es_need_that(s, es_bool(s->cx, false), "%s", reason) && holds;
}

bool es_need_rank(es_site *s, int input, int lowest, int highest) {
  const es_value *v = es_input(s, input);
  if (!v || (v->shape.rank >= lowest && v->shape.rank <= highest)) return !es_is_stuck(s);
  bool is_low = v->shape.rank < lowest;
  return es_insist(s, false,
                   es_format(s->cx, "input %d has rank %d, and needs %s%d", input, v->shape.rank,
                             lowest == highest ? ""
                             : is_low          ? "at least "
                                               : "at most ",
                             is_low ? lowest : highest));
}

void es_abandon(es_site *s, const char *reason) {
  if (!es_is_stuck(s)) s->given_up = reason;
}

void es_doubt_unless(es_site *s, es_expr enough, const char *reason) {
  if (es_is_stuck(s) || (enough && es_holds(s->k, enough))) return;
  es_need doubt = need_of(s, reason);
  doubt.enough = enough ? es_tidy(s->k, enough) : NULL;
  es_add_need(s->w, doubt);
}

void es_doubt_if_empty(es_site *s, int input) {
  if (es_input(s, input) && !es_is_stuck(s))
    es_doubt_unless(s, es_not(s->cx, es_has_no_elements(s->cx, &s->in[input]->shape)),
                    "an input is empty");
}

bool es_in_case(es_site *s, es_expr condition) {
  if (es_holds(s->k, condition)) return true;
  if (es_is_stuck(s) || es_holds(s->k, es_not(s->cx, condition))) return false;
  if (!es_is_of_sizes(s->k, condition))
    es_abandon(s, "what it makes depends on the data");
  else if (!s->w->may_fork)
    es_abandon(s, "what it makes depends on the sizes, and there are too many cases");
  else
    s->w->fork = condition;
  return false;
}

int es_axis(es_site *s, int64_t axis, int rank) {
  if (axis < -rank || axis >= rank)
    es_insist(s, false,
              es_format(s->cx, "there is no axis %lld at rank %d", (long long)axis, rank));
  return es_is_stuck(s) ? -1 : (int)(axis < 0 ? axis + rank : axis);
}

void es_append(es_site *s, es_dims *dims, es_expr dim) {
  if (dims->rank < ES_MAX_RANK)
    dims->at[dims->rank++] = dim;
  else
    es_abandon(s, "its output has too many axes");
}

void es_append_part(es_site *s, es_dims *dims, const es_dims *from, int first, int end) {
  for (int i = first; i < end; i++) es_append(s, dims, from->at[i]);
}

es_expr es_new_size(es_site *s, es_unknown_kind kind, es_expr lowest, es_expr highest) {
  if (!lowest) lowest = es_num(s, 0);
  if (highest) highest = es_tidy(s->k, highest);
  return lowest == highest
             ? lowest
             : es_new_unknown(s->w, (es_unknown){NULL, lowest, highest, kind, s->node});
}

es_exprs es_integer_list(es_site *s, const char *attribute, int input) {
  const es_onnx_attribute *listed = es_attribute(s, attribute);
  es_value *v = listed ? NULL : es_input(s, input);
  const es_number *elements = v ? es_integer_elements(s, v) : NULL;
  if (v && !elements)
    es_abandon(s, es_format(s->cx, "input %d is no short list of integers", input));
  if (!listed && !elements) return (es_exprs){0};
  size_t count = listed ? listed->integers.count : (size_t)es_few_elements(v);
  es_expr *at = (es_expr *)ES_NEW(&s->cx->keep, es_expr, count + 1);
  for (size_t i = 0; at && i < count; i++)
    at[i] = listed ? es_num(s, listed->integers.at[i]) : elements[i].top;
  return (es_exprs){at, at ? count : 0};
}

es_expr es_integer_operand(es_site *s, const char *attribute, int input) {
  const es_onnx_attribute *own = es_attribute(s, attribute);
  if (own) return es_num(s, own->integer);
  es_exprs list = es_integer_list(s, NULL, input);
  return list.at && es_insist(s, list.count == 1, "a scalar input has another size") ? list.at[0]
                                                                                     : NULL;
}

int64_t es_constant_of(es_site *s, es_expr e) {
  int64_t value = 0;
  if (e && es_expr_to_int64(s->cx, e, &value)) return value;
  es_abandon(s, "an axis or a step is no constant");
  return 0;
}

uint32_t es_axis_set(es_site *s, es_exprs axes, int rank) {
  uint32_t set = 0;
  for (size_t i = 0; i < axes.count; i++) {
    int axis = es_axis(s, es_constant_of(s, axes.at[i]), rank);
    if (axis >= 0) set |= 1U << axis;
  }
  return set;
}

void es_mix_inputs(es_site *s) {
  for (int i = 0; i < s->in_count; i++) s->out->has_sizes |= s->in[i] && s->in[i]->has_sizes;
}

static void add_caution(es_site *s, es_kind kind, es_expr condition, const char *reason) {
  es_needs *list = &s->w->cautions;
  for (size_t i = 0; i < list->count; i++)
    if (list->at[i].claim == condition && list->at[i].kind == kind) return;
  es_need caution = need_of(s, reason);
  caution.claim = condition;
  caution.kind = kind;
  ES_PUSH(&s->cx->keep, *list, caution);
}

void es_later_releases_need(es_site *s, es_expr claim, const char *reason) {
  if (!es_is_stuck(s) && !es_holds(s->k, claim))
    add_caution(s, ES_KIND_RELEASE, es_not(s->cx, claim),
                es_format(s->cx, "onnxruntime 1.24 runs it, but 1.32 does not: %s", reason));
}

es_expr es_broadcast_dim(es_site *s, es_expr a, es_expr b, int axis) {
  es_ctx *cx = s->cx;
  if (a == b || es_is_one(b)) return a;
  if (es_is_one(a)) return b;
  es_expr equal = es_eq(cx, a, b), a_is_one = es_is(s, a, ES_EQ, 1),
          b_is_one = es_is(s, b, ES_EQ, 1);
  s->baked = es_is_const(b) ? b : es_is_const(a) ? a : NULL;
  if (!es_need_that(s, es_or(cx, equal, es_or(cx, a_is_one, b_is_one)),
                    "the sizes along axis %d do not broadcast", axis))
    return a;
  if (es_holds(s->k, equal)) return a->depth <= b->depth ? a : b;
  if (!es_holds(s->k, a_is_one) && !es_holds(s->k, b_is_one))
    add_caution(s, ES_KIND_BROADCAST, es_not(cx, equal),
                es_format(cx, "it runs only because a 1 broadcasts along axis %d", axis));
  if (es_holds(s->k, es_or(cx, equal, b_is_one))) return a;
  if (es_holds(s->k, es_or(cx, equal, a_is_one))) return b;
  return es_select(cx, a_is_one, b, a);
}

es_dims es_broadcast_dims(es_site *s, const es_dims *a, const es_dims *b) {
  es_dims both = a->rank >= b->rank ? *a : *b;
  for (int i = a->rank < b->rank ? a->rank : b->rank; i-- > 0;)
    both.at[both.rank - 1 - i] =
        es_broadcast_dim(s, es_last(a, i), es_last(b, i), both.rank - 1 - i);
  return both;
}

void es_need_to_fit(es_site *s, int input, const es_dims *shape) {
  const es_value *v = es_input(s, input);
  if (!v || !es_need_rank(s, input, 0, shape->rank)) return;
  for (int i = 0; i < v->shape.rank; i++) {
    es_expr own = es_last(&v->shape, i), wanted = es_last(shape, i);
    if (own == wanted) continue;
    s->baked = es_is_const(own) ? own : NULL;
    es_need_that(s, es_or(s->cx, es_eq(s->cx, own, wanted), es_is(s, own, ES_EQ, 1)),
                 "input %d does not broadcast along its axis %d", input, v->shape.rank - 1 - i);
  }
}
