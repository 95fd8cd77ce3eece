#include "schedule_kernels.h"

#include "base/text.h"

/* A counter stays below the size of its axis. */
typedef enum { ALONG_M, ALONG_N, ALONG_FIVE, AXIS_COUNT } axis;
static const char *const sizes[] = {"m", "n", "5ll"};

typedef enum { TIGHT, PADDED, DOUBLED } margin; /* The extent is size, size + 2 or 2 * size + 2. */

typedef struct {
  const char *name;
  size_t rank;
  axis axes[2];
  margin margin;
  bool is_writable;
} array;

typedef struct {
  const char *name;
  axis axis;
} counter;

enum { MAX_DEPTH = 3 };

typedef struct {
  es_ctx *cx;
  es_random *random;
  es_text text;
  const char *type, *suffix;
  ES_VECTOR(array) arrays; /* Those that are in scope and have been written. */
  counter counters[MAX_DEPTH];
  size_t depth;
  int names;
} writer;

static const array parameters[] = {{"X", 2, {ALONG_M, ALONG_N}, PADDED},
                                   {"W", 2, {ALONG_N, ALONG_N}, TIGHT},
                                   {"V", 1, {ALONG_M}, TIGHT},
                                   {"A", 2, {ALONG_M, ALONG_N}, PADDED, true},
                                   {"B", 2, {ALONG_M, ALONG_N}, TIGHT, true},
                                   {"C", 1, {ALONG_N}, DOUBLED, true},
                                   {"D", 1, {ALONG_M}, PADDED, true},
                                   {"E", 2, {ALONG_FIVE, ALONG_N}, TIGHT, true}};
static const array table = {"I", 1, {ALONG_N}, TIGHT};
static const array scratch = {"S", 2, {ALONG_M, ALONG_N}, PADDED};

static size_t below(writer *w, size_t bound) { return es_random_below(w->random, bound); }
static bool one_in(writer *w, size_t count) { return below(w, count) == 0; }
static const char *new_name(writer *w, char stem) {
  return es_format(w->cx, "%c%d", stem, w->names++);
}

static const char *counter_along(writer *w, axis along) {
  size_t first = one_in(w, 4) ? below(w, MAX_DEPTH) : 0;
  for (size_t i = 0; i < w->depth; i++) {
    const counter *c = &w->counters[w->depth - 1 - (first + i) % w->depth];
    if (c->axis == along) return c->name;
  }
  return NULL;
}

static const char *any_counter(writer *w) {
  return w->depth ? w->counters[below(w, w->depth)].name : "m";
}

static const char *extent_of(writer *w, const array *a, size_t dimension) {
  return es_format(w->cx, "%s%s%s", a->margin == DOUBLED ? "2ll * " : "", sizes[a->axes[dimension]],
                   a->margin == TIGHT ? "" : " + 2ll");
}

static void declare(writer *w, const char *type, const array *a) {
  es_text_printf(&w->text, "%s %s[%s", type, a->name, extent_of(w, a, 0));
  if (a->rank > 1) es_text_printf(&w->text, ", %s", extent_of(w, a, 1));
  es_text_add(&w->text, "];\n");
}

/* From 0 to 1. */
static const char *bit(writer *w) {
  const char *along = counter_along(w, ALONG_N);
  if (along && one_in(w, 4)) return es_format(w->cx, "(I[%s] %% 2ll)", along);
  return one_in(w, 3)   ? es_format(w->cx, "%s %% 2ll", any_counter(w))
         : one_in(w, 2) ? "0ll"
                        : "1ll";
}

static const char *index_along(writer *w, axis along, margin room) {
  es_ctx *cx = w->cx;
  const char *i = counter_along(w, along), *size = sizes[along];
  if (!i) return bit(w);
  switch (below(w, room == TIGHT ? 24 : room == PADDED ? 32 : 38)) {
  case 0: return es_format(cx, "%s - 1ll - %s", size, i);
  case 1: return es_format(cx, "%s / 2ll", i);
  case 2: return es_format(cx, "%s %% 3ll", i);
  case 3: return es_format(cx, one_in(w, 2) ? "Max(%s - 1ll, 0ll, 1)" : "%s * 0ll", i);
  case 4:
    return one_in(w, 2) ? es_format(cx, "Min(%s + 1ll, %s - 1ll, 1)", i, size)
                        : es_format(cx, "(%s + 1ll) %% %s", any_counter(w), size);
  case 24: return bit(w);
  case 25: return es_format(cx, "%s + %s", i, bit(w));
  case 26:
  case 27: return es_format(cx, "%s + 2ll", i);
  case 28:
  case 29:
  case 30:
  case 31: return es_format(cx, "%s + 1ll", i);
  case 32:
  case 33: return es_format(cx, "%s + %s", i, counter_along(w, along));
  case 34:
  case 35:
  case 36:
  case 37: return es_format(cx, "2ll * %s + %zull", i, below(w, 2));
  default: return i;
  }
}

static const char *element_of(writer *w, const array *a) {
  if (!a->rank) return a->name;
  const char *first = index_along(w, a->axes[0], a->margin);
  if (a->rank == 1) return es_format(w->cx, "%s[%s]", a->name, first);
  const char *second = index_along(w, a->axes[1], a->margin);
  if (a->name[1] || a->name[0] == 'S' || !one_in(w, 12))
    return es_format(w->cx, "%s[%s, %s]", a->name, first, second);
  return es_format(w->cx, "%s[(%s) * (%s) + %s]", a->name, first, extent_of(w, a, 1), second);
}

/* Locals, which come last, are preferred. */
static const array *some_array(writer *w, bool writes) {
  for (;;) {
    size_t count = w->arrays.count, locals = count - ES_COUNT(parameters);
    const array *a = &w->arrays.at[count - 1 - below(w, locals && one_in(w, 2) ? locals : count)];
    bool fits = a->is_writable || !writes;
    for (size_t i = 0; i < a->rank; i++)
      fits &= counter_along(w, a->axes[i]) || (a->margin != TIGHT && one_in(w, 3));
    if (fits) return a;
  }
}

static const char *element(writer *w, bool writes) { return element_of(w, some_array(w, writes)); }

static const char *test(writer *w) {
  es_ctx *cx = w->cx;
  const char *i = any_counter(w);
  switch (below(w, 9)) {
  case 0: return es_format(cx, "%s >= %zull ? 1 : 0", i, 1 + below(w, 2));
  case 1: return es_format(cx, "%s + 1ll < %s ? 1 : 0", i, sizes[below(w, 2)]);
  case 2: return es_format(cx, "%s %% 2ll == 0ll ? 1 : 0", i);
  case 3: return es_format(cx, "%s %s 0ll ? 1 : 0", i, one_in(w, 2) ? "==" : "!=");
  case 4: return es_format(cx, "%s <= %s ? 1 : 0", i, any_counter(w));
  case 5: return es_format(cx, "(%s > 0ll ? 1 : 0) && (%s < n - 1ll ? 1 : 0)", i, any_counter(w));
  case 6: return "n > 2ll ? 1 : 0";
  default: return es_format(cx, "%s > 4%s ? 1 : 0", element(w, false), w->suffix);
  }
}

static const char *value(writer *w, int depth) {
  es_ctx *cx = w->cx;
  const char *i = counter_along(w, ALONG_M);
  size_t kind = below(w, depth ? 20 : 11);
  if (kind == 0) return es_format(cx, "%s(%s)", w->type, any_counter(w));
  if (kind == 1 && i)
    return es_format(cx, "IfThenElse(%s > 0ll ? 1 : 0, V[%s - 1ll], 0%s)", i, i, w->suffix);
  if (kind < 11) return element(w, false);
  const char *a = value(w, depth - 1), *b = value(w, depth - 1);
  if (kind == 11) return es_format(cx, "IfThenElse(%s, %s, %s)", test(w), a, b);
  if (kind == 12) return es_format(cx, "Max(%s, %s, 1)", a, b);
  return es_format(cx, "(%s %c %s)", a, "+-*"[kind % 3], b);
}

static void store_to(writer *w, const char *target) {
  const char *v = value(w, 1);
  switch (below(w, 7)) {
  case 0:
  case 1: es_text_printf(&w->text, "%s = %s * 3%s - %s;\n", target, target, w->suffix, v); break;
  case 2:
  case 3: es_text_printf(&w->text, "%s = %s + %s;\n", target, target, v); break;
  default: es_text_printf(&w->text, "%s = %s;\n", target, v);
  }
}

static void begin_loop(writer *w, axis along, const char *start, const char *stop) {
  const char *name = new_name(w, 'i');
  es_text_printf(&w->text, "for (int64_t %s = %s; %s < %s; %s++) {\n", name, start, name, stop,
                 name);
  w->counters[w->depth++] = (counter){name, along};
}

static void end_loops(writer *w, size_t depth) {
  for (; w->depth > depth; w->depth--) es_text_add(&w->text, "}\n");
}

static void begin_some_loop(writer *w) {
  es_ctx *cx = w->cx;
  axis along = w->depth < 2 && !one_in(w, 3) ? (axis)w->depth : (axis)below(w, AXIS_COUNT);
  const char *start = "0ll", *stop = sizes[along], *outer = counter_along(w, along);
  const char *column = counter_along(w, ALONG_N);
  size_t kind = below(w, 20);
  if (kind == 0) start = "1ll";
  if (kind == 1) stop = es_format(cx, "%s - %zull", stop, 1 + below(w, 2));
  if (kind == 2 && w->depth) start = any_counter(w);
  if (kind == 3 && w->depth) stop = es_format(cx, "Min(%s, %s + 2ll, 1)", stop, any_counter(w));
  if (kind == 4 && column) stop = es_format(cx, one_in(w, 2) ? "%s / n" : "%s / 2ll", stop);
  if (kind == 5 && column) stop = es_format(cx, "Min(%s, I[%s], 1)", stop, column);
  if (kind > 13 && outer) stop = es_format(cx, "%s + %zull", outer, below(w, 2));
  begin_loop(w, along, start, stop);
}

static void statements(writer *w, size_t most);

/* Writes all of an array, in one statement or as a sum. */
static void produce(writer *w, array a) {
  size_t depth = w->depth;
  const char *indices[2] = {0};
  bool is_turned = one_in(w, 5);
  for (size_t k = 0; k < a.rank; k++) {
    size_t i = is_turned ? a.rank - 1 - k : k;
    begin_loop(w, a.axes[i], "0ll", extent_of(w, &a, i));
    indices[i] = w->counters[w->depth - 1].name;
    if (a.margin != TIGHT) w->counters[w->depth - 1].axis = AXIS_COUNT;
  }
  const char *at = a.rank > 1 ? es_format(w->cx, "[%s, %s]", indices[0], indices[1])
                              : es_format(w->cx, "[%s]", indices[0]);
  const char *target = es_format(w->cx, "%s%s", a.name, at);
  es_text_printf(&w->text, "%s = %s%s;\n", target, value(w, 1),
                 a.rank > 1 && a.margin == PADDED ? es_format(w->cx, " + X%s", at) : "");
  if (w->depth < MAX_DEPTH && one_in(w, 4)) {
    begin_some_loop(w);
    store_to(w, target);
  }
  end_loops(w, depth);
  a.is_writable = one_in(w, 4);
  ES_PUSH(&w->cx->keep, w->arrays, a);
}

static void local_array(writer *w) {
  array a = {new_name(w, 'T'), 1, {(axis)below(w, 2)}, (margin)below(w, 2)};
  if (!w->depth && one_in(w, 2)) a = (array){a.name, 2, {ALONG_M, ALONG_N}, a.margin};
  declare(w, w->type, &a);
  produce(w, a);
}

/* An array whose extent changes from one iteration to the next. */
static void growing_array(writer *w) {
  const counter outer = w->counters[w->depth - 1];
  const char *name = new_name(w, 'T'), *extent = es_format(w->cx, "%s + 1ll", outer.name);
  es_text_printf(&w->text, "%s %s[%s];\n", w->type, name, extent);
  begin_loop(w, outer.axis, "0ll", extent);
  es_text_printf(&w->text, "%s[%s] = %s;\n", name, w->counters[w->depth - 1].name, value(w, 0));
  end_loops(w, w->depth - 1);
  es_text_printf(&w->text, "%s = %s[%s / 2ll];\n", element(w, true), name, outer.name);
}

static void scalar(writer *w) {
  array a = {new_name(w, 't'), .is_writable = true};
  size_t depth = w->depth;
  es_text_printf(&w->text, "%s %s = %s;\n", w->type, a.name, value(w, 0));
  if (depth < MAX_DEPTH && one_in(w, 2)) {
    begin_some_loop(w);
    const char *v = value(w, 1);
    if (one_in(w, 5))
      es_text_printf(&w->text, "if (%s > %s ? 1 : 0) { %s = %s; }\n", v, a.name, a.name, v);
    else
      es_text_printf(&w->text, "%s = %s %c %s;\n", a.name, a.name, "++-*"[below(w, 4)], v);
    end_loops(w, depth);
  }
  const char *target = element(w, true);
  ES_PUSH(&w->cx->keep, w->arrays, a);
  es_text_printf(&w->text, "%s = %s - %s;\n", target, a.name, value(w, 0));
}

static void loops(writer *w) {
  size_t depth = w->depth;
  do begin_some_loop(w);
  while (w->depth < MAX_DEPTH && one_in(w, w->depth + 1));
  statements(w, 2);
  end_loops(w, depth);
}

static void branches(writer *w) {
  es_text_printf(&w->text, "if (%s) {\n", test(w));
  statements(w, 1);
  if (one_in(w, 3)) {
    es_text_add(&w->text, "} else {\n");
    statements(w, 1);
  }
  es_text_add(&w->text, "}\n");
}

static void statements(writer *w, size_t most) {
  size_t in_scope = w->arrays.count;
  for (size_t count = 1 + below(w, most); count > 0; count--) {
    size_t kind = below(w, 24);
    bool has_room = w->depth < MAX_DEPTH;
    if (kind < 4)
      branches(w);
    else if (kind < 8)
      scalar(w);
    else if (kind < 12 && has_room)
      loops(w);
    else if (kind == 12 && has_room)
      (one_in(w, 2) ? local_array : growing_array)(w);
    else
      store_to(w, element(w, true));
  }
  w->arrays.count = in_scope;
}

/* A product of matrices, for which the automatic schedule has most to do. */
static void contraction(writer *w) {
  begin_loop(w, ALONG_M, "0ll", "m");
  begin_loop(w, ALONG_N, "0ll", "n");
  const char *i = w->counters[0].name, *j = w->counters[1].name, *sum = new_name(w, 't');
  es_text_printf(&w->text, "%s %s = %s;\n", w->type, sum, value(w, 0));
  begin_loop(w, ALONG_N, "0ll", one_in(w, 5) ? j : "n");
  const char *k = w->counters[2].name;
  bool is_turned = one_in(w, 2);
  es_text_printf(&w->text, "%s = %s + X[%s, %s] * W[%s, %s];\n", sum, sum, i,
                 index_along(w, ALONG_N, PADDED), is_turned ? j : k, is_turned ? k : j);
  if (one_in(w, 5)) statements(w, 1);
  end_loops(w, 2);
  es_text_printf(&w->text, "B[%s, %s] = %s - %s;\n", i, j, sum, value(w, 0));
  end_loops(w, 0);
}

const char *random_kernel(es_ctx *cx, es_random *random) {
  writer w = {cx, random, {.arena = &cx->keep}, "float", ".f"};
  if (one_in(&w, 2)) w = (writer){cx, random, w.text, "uint32_t", "u"};
  es_text_add(&w.text, "int64_t m;\nint64_t n;\n");
  for (size_t i = 0; i < ES_COUNT(parameters); i++) {
    declare(&w, w.type, &parameters[i]);
    ES_PUSH(&cx->keep, w.arrays, parameters[i]);
  }
  declare(&w, w.type, &scratch);
  declare(&w, "int64_t", &table);
  es_text_add(&w.text, "values I in 0 .. 10;\n");
  if (one_in(&w, 6)) es_text_add(&w.text, one_in(&w, 2) ? "assume n >= 3;\n" : "assume m > n;\n");
  es_text_add(&w.text, "{\n");
  size_t kind = below(&w, 10);
  if (kind == 0) produce(&w, scratch);
  if (kind < 4 && (kind > 0 || one_in(&w, 2))) local_array(&w);
  if (kind == 4) scalar(&w);
  for (size_t count = 1 + below(&w, 2); count > 0; count--)
    (one_in(&w, 12) ? contraction : loops)(&w);
  es_text_add(&w.text, "}\n");
  return es_text_string(&w.text);
}
