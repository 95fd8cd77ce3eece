/* Sizes from shapes. An extent in which one size is not known is an equation for it. A solution is
 * only a proposal: the call is then checked as if it had been given. */
#include "native/call.h"

typedef struct {
  es_native_caller *c;
  const es_native_formula *extent;
  size_t size; /* The position of the unknown. */
  es_wide length;
} equation;

typedef enum { NO_SOLUTION, ONE_SOLUTION, MANY_SOLUTIONS } solutions;

/* How much larger the extent is than the array, where the size has that value. */
static es_wide excess_at(const equation *e, es_wide value) {
  e->c->values[e->size] = value;
  return es_native_evaluate(e->extent, e->c->values, &(bool){false}) - e->length;
}

/* The least size at which an extent that grows with it is large enough. */
static es_wide search(const equation *e) {
  es_wide below = 0, enough = 1;
  for (; excess_at(e, enough) < 0 && enough <= UINT64_MAX; enough *= 2) below = enough;
  while (enough - below > 1) {
    es_wide middle = (below + enough) / 2;
    *(excess_at(e, middle) < 0 ? &below : &enough) = middle;
  }
  return enough;
}

static solutions solve(const equation *e) {
  es_wide value = e->length;
  if (e->extent->kind != ES_TERM_VAR) {
    es_wide at_zero = excess_at(e, 0), slope = excess_at(e, 1) - at_zero;
    value = slope ? es_wide_clamp(es_wide_floor_div(-at_zero, slope), 0, UINT64_MAX) : 0;
    if (excess_at(e, value)) value = search(e);
    if (excess_at(e, value)) return NO_SOLUTION;
    if (!excess_at(e, value + 1) || (value && !excess_at(e, value - 1))) return MANY_SOLUTIONS;
  }
  e->c->values[e->size] = value;
  return ONE_SOLUTION;
}

/* False unless exactly one size in that extent is not known. */
static bool find_equation(es_native_caller *c, const es_native_array *array, size_t dimension,
                          equation *e) {
  es_native_set unknown = array->extents[dimension].names & ~c->known;
  if (!unknown || (unknown & (unknown - 1))) return false;
  *e = (equation){c, &array->extents[dimension]};
  while (unknown != es_native_only(e->size)) e->size++;
  e->length =
      array->is_flat ? c->values[array->position] : c->arguments[array->position].shape[dimension];
  return true;
}

/* A flat array may be longer than its extent, so it is asked only where no other can answer. */
static bool solve_some(es_native_caller *c, bool from_flat) {
  es_native_set before = c->known;
  for (size_t i = 0; i < c->kernel->arrays.count; i++) {
    const es_native_array *array = &c->kernel->arrays.at[i];
    for (size_t j = 0; array->is_flat == from_flat && j < array->rank; j++) {
      equation e;
      if (!find_equation(c, array, j, &e) || solve(&e) != ONE_SOLUTION) continue;
      c->known |= es_native_only(e.size);
      c->solved |= es_native_only(e.size);
      c->solved_from[e.size] = (uint8_t)array->position;
      if (from_flat) return true;
    }
  }
  return c->known != before;
}

static bool blame_an_array(es_native_caller *c) {
  for (size_t i = 0; i < c->kernel->arrays.count; i++) {
    const es_native_array *array = &c->kernel->arrays.at[i];
    for (size_t j = 0; j < array->rank; j++) {
      equation e;
      if (!find_equation(c, array, j, &e) || solve(&e) != NO_SOLUTION) continue;
      es_native_say_shape(c, array->position);
      es_native_say(c, ", which fits %s for no `%s`", c->parameters[array->position].declaration,
                    c->parameters[e.size].name);
      es_native_say_values(c, ", as ", e.extent->names);
      if (array->is_flat) es_native_say(c, "; to use a part of it, give that size by keyword");
      return true;
    }
  }
  return false;
}

bool es_native_solve_sizes(es_native_caller *c) {
  es_native_set sizes = 0;
  for (size_t i = 0; i < c->kernel->info.parameter_count; i++)
    if (c->parameters[i].role == ES_TAKES_SIZE) sizes |= es_native_only(i);
  while (sizes & ~c->known) {
    if (solve_some(c, false) || solve_some(c, true)) continue;
    if (blame_an_array(c)) return false;
    const char *before = "the shapes do not decide ";
    for (size_t i = 0; i < c->kernel->info.parameter_count; i++) {
      if (!(sizes & ~c->known & es_native_only(i))) continue;
      es_native_say(c, "%s`%s`", before, c->parameters[i].name);
      before = ", ";
    }
    es_native_say(c, "; give such sizes by keyword");
    return false;
  }
  return true;
}
