/* The condition that a store has reached an element is built from the inside of the loop nest out.
 * At each loop, it must hold whatever the data of the iteration is, for some iteration. Every step
 * leans towards fewer elements. */
#include "analysis/coverage.h"

#include "analysis/digits.h"
#include "simplify/project.h"

enum { MAX_UNKNOWN_TESTS = 6, MAX_SHAPE_TRIES = 8 };

typedef struct {
  es_ctx *cx;
  es_analysis *analysis;
  es_access target; /* Its path and loop give the point. */
  size_t position;  /* The number of accesses that stand before it. */
  es_exprs shape;   /* That in which the target has its indices: not always the buffer's own. */
  es_projection projection;
  const es_access *only; /* Unless NULL, no other store counts. */
} cover;

/* Seen from outside the loop that allocates, a store inside it may be to older memory. */
static bool is_store_to(const cover *c, const es_access *access) {
  return access->is_write && access->region == c->target.region && !access->is_partial &&
         es_loop_depth(access->home) <= es_loop_depth(c->target.home) &&
         (!c->only || access == c->only);
}

static bool is_own_shape(const es_region *region, es_exprs shape) {
  return shape.at == region->extents;
}

static es_expr hits(cover *c, const es_access *store) {
  es_ctx *cx = c->cx;
  const es_expr *target = c->target.indices;
  const es_expr *indices = store->indices && is_own_shape(store->region, c->shape)
                               ? store->indices
                               : es_split_digits(&c->analysis->symbols, store, c->shape);
  es_expr condition = store->lane_range, element = indices ? NULL : es_element_of(cx, store);
  for (size_t i = 0; indices && i < c->shape.count; i++)
    condition = es_and(cx, condition, es_eq(cx, indices[i], target[i]));
  if (indices) return condition;
  return element ? es_and(cx, condition,
                          es_eq(cx, element, es_flattened(cx, target, c->shape.at, c->shape.count)))
                 : es_bool(cx, false);
}

static es_expr branches(const cover *c, const es_path *path, const es_path *base) {
  return es_all(c->cx, es_path_facts(&c->cx->scratch, path, base, ES_BRANCH));
}

/* Whether the term has a symbol of the iteration that the loop's own does not fix. */
static bool is_unknown(const cover *c, const es_loop *loop, es_expr term, es_exprs known) {
  es_exprs variables = es_variables_of(&c->cx->scratch, &term, 1);
  for (size_t i = 0; i < variables.count; i++)
    if (variables.at[i]->id >= loop->first_id && variables.at[i] != loop->symbol &&
        !es_exprs_contain(&known, variables.at[i]))
      return true;
  return false;
}

/* What is left of `condition` if each comparison of unknown values may go either way. */
static es_expr for_all_unknowns(const cover *c, const es_loop *loop, es_expr condition,
                                es_exprs known, int tests_left) {
  es_ctx *cx = c->cx;
  es_subterms all = {.seen.arena = &cx->scratch};
  es_collect(&all, condition);
  for (size_t i = 0; i < all.found.count && !es_failed(cx); i++) {
    es_expr test = all.found.at[i];
    if (!es_is_comparison(test) || !is_unknown(c, loop, test, known)) continue;
    es_expr result = es_bool(cx, tests_left > 0);
    for (int outcome = 0; outcome < 2 && !es_is_false(result); outcome++) {
      es_rewriter rewriter = es_rewriter_new(cx);
      es_rewriter_replace(&rewriter, test, es_bool(cx, outcome));
      es_rewriter_replace(&rewriter, es_not(cx, test), es_bool(cx, !outcome));
      es_expr decided = es_rewrite(&rewriter, condition);
      bool is_free = es_is_false(decided) || !es_contains(cx, decided, es_not(cx, test));
      result = es_and(cx, result, for_all_unknowns(c, loop, decided, known, tests_left - is_free));
    }
    return result;
  }
  return condition;
}

static es_expr in_some_iteration(cover *c, const es_loop *loop, es_expr is_run, es_exprs known);

/* By the stores from `first` up to `end` in one iteration of `level`, or outside all loops. */
static es_expr stored_between(cover *c, const es_loop *level, size_t first, size_t end,
                              es_exprs known) {
  es_ctx *cx = c->cx;
  es_expr result = es_bool(cx, false);
  const es_path *base = level ? level->head : NULL;
  for (size_t i = first; i < end && !es_failed(cx); i++) {
    const es_access *store = &c->analysis->accesses.at[i];
    if (!is_store_to(c, store)) continue;
    const es_loop *inner = store->loop;
    while (inner != level && inner->outer != level) inner = inner->outer;
    es_expr here = inner == level      ? es_project(&c->projection, hits(c, store), store->lanes)
                   : inner->is_started ? in_some_iteration(c, inner, inner->is_started, known)
                                       : es_bool(cx, false);
    result =
        es_or(cx, result,
              es_and(cx, branches(c, inner == level ? store->path : inner->entry, base), here));
    if (inner != level) i = inner->end_access - 1;
  }
  return result;
}

/* `known` are the symbols that stand for the target, wherever they were made. */
static es_expr in_some_iteration(cover *c, const es_loop *loop, es_expr is_run, es_exprs known) {
  /* Those stores go to one thread's copy. */
  if (es_ir_is_private(loop->stmt, c->target.var)) return es_bool(c->cx, false);
  es_expr body = stored_between(c, loop, loop->first_access, loop->end_access, known);
  body = for_all_unknowns(c, loop, body, known, MAX_UNKNOWN_TESTS);
  es_expr symbol = loop->symbol;
  return es_project(&c->projection, es_and(c->cx, is_run, body), (es_exprs){&symbol, 1, 1});
}

/* The stores speak of the target through stand-ins, as its own terms may share their symbols. */
typedef struct {
  es_exprs stand_ins, values;
} target_names;

static es_expr stand_in(cover *c, target_names *names, es_expr value) {
  es_expr variable = es_fresh_var(c->cx, "target");
  ES_PUSH(&c->cx->scratch, names->stand_ins, variable);
  ES_PUSH(&c->cx->scratch, names->values, value);
  return variable;
}

static target_names name_target(cover *c) {
  target_names names = {0};
  es_expr *indices = ES_NEW(&c->cx->scratch, es_expr, c->shape.count);
  for (size_t i = 0; indices && i < c->shape.count; i++)
    indices[i] = stand_in(c, &names, c->target.indices[i]);
  c->target.indices = indices;
  return names;
}

static bool is_settled(const cover *c, es_expr claim) {
  return !es_is_false(claim) &&
         es_path_implies(&c->analysis->symbols, c->target.path, claim, ES_QUICK);
}

/* Looks outwards from the point: in the same iteration of each loop, and then in its earlier ones.
 */
static es_expr is_stored(cover *c) {
  es_ctx *cx = c->cx;
  target_names names = name_target(c);
  c->projection.context = es_query_new(&c->analysis->symbols, c->analysis->admitted, NULL).facts;
  es_expr result = es_bool(cx, false);
  size_t end = c->position;
  for (const es_loop *level = c->target.loop; !es_failed(cx); level = level->outer) {
    es_expr more = stored_between(c, level, level ? level->first_access : 0, end, names.stand_ins);
    result =
        es_or(cx, result,
              es_substitute(cx, more, names.stand_ins.at, names.values.at, names.values.count));
    if (level == c->target.home || is_settled(c, result)) break;
    es_expr number = es_iteration_number(cx, level);
    es_expr is_earlier = es_lt(cx, number, stand_in(c, &names, number));
    more = in_some_iteration(c, level, es_and(cx, es_ge0(cx, number), is_earlier), names.stand_ins);
    result =
        es_or(cx, result,
              es_substitute(cx, more, names.stand_ins.at, names.values.at, names.values.count));
    end = level->first_access;
  }
  return result;
}

/* The first of many stores often clears the whole buffer. */
static bool is_stored_by_first(cover c) {
  const es_access *first = NULL;
  size_t count = 0;
  for (size_t i = c.position; i-- > 0;) {
    if (!is_store_to(&c, &c.analysis->accesses.at[i])) continue;
    first = &c.analysis->accesses.at[i];
    count++;
  }
  c.only = first;
  return count > ES_FEW_STORES && is_settled(&c, is_stored(&c));
}

/* `target` has its indices in `shape`, or none if its place is not known. */
static void demand_stored(es_analysis *analysis, es_access target, es_exprs shape, size_t position,
                          es_fault fault) {
  es_arena *arena = analysis->symbols.arena;
  es_ctx *cx = arena->cx;
  target.path =
      es_path_made_inexact(arena, es_path_with(arena, target.path, ES_KNOWN, target.lane_range));
  cover c = {cx, analysis, target, position, shape, {cx, .leaning = ES_AT_MOST}};
  es_expr claim = !target.indices || es_failed(cx) ? es_bool(cx, false)
                  : is_stored_by_first(c)          ? es_bool(cx, true)
                                                   : is_stored(&c);
  ES_PUSH(arena, analysis->obligations, (es_obligation){target.path, claim, target.loop, fault});
}

static es_exprs own_shape(const es_region *region) {
  return (es_exprs){(es_expr *)region->extents, region->var->rank};
}

static es_exprs flat_shape(es_ctx *cx) {
  es_exprs shape = {0};
  ES_PUSH(&cx->scratch, shape, NULL);
  return shape;
}

void es_add_uninit_obligations(es_analysis *analysis) {
  es_ctx *cx = analysis->symbols.arena->cx;
  for (size_t i = 0; i < analysis->accesses.count; i++) {
    es_access read = analysis->accesses.at[i];
    if (!read.region || read.is_write || read.is_claim || read.var->is_parameter ||
        read.var->is_constant)
      continue;
    es_arena_mark mark = es_arena_save(&cx->scratch);
    if (!read.indices && read.var->rank > 1 && read.region->extents)
      read.indices = es_split_digits(&analysis->symbols, &read, own_shape(read.region));
    es_exprs shape =
        read.indices ? own_shape(read.region) : es_shape_suggested_by(&analysis->symbols, &read);
    if (!read.indices && !es_failed(cx))
      read.indices = es_split_digits(&analysis->symbols, &read, shape);
    demand_stored(analysis, read, shape, i,
                  (es_fault){ES_FAULT_UNINIT, read.site, read.span, read.var});
    es_arena_restore(&cx->scratch, mark);
  }
}

/* The finest shape that a store suggests and in which every element of the buffer has indices. */
static es_exprs shape_of_stores(es_analysis *analysis, const es_region *region) {
  es_ctx *cx = analysis->symbols.arena->cx;
  es_exprs finest = region->var->rank > 1 ? own_shape(region) : flat_shape(cx);
  const es_path *has_elements = es_path_with(&cx->scratch, analysis->admitted, ES_KNOWN,
                                             es_gt(cx, region->size, es_const(cx, 0)));
  for (size_t i = 0, tries = 0;
       i < analysis->accesses.count && region->var->rank <= 1 && tries < MAX_SHAPE_TRIES; i++) {
    const es_access *store = &analysis->accesses.at[i];
    if (store->region != region || !store->is_write) continue;
    es_exprs shape = es_shape_suggested_by(&analysis->symbols, store);
    bool is_better = shape.count > finest.count;
    for (size_t j = 1; is_better && j < shape.count; j++)
      is_better = es_path_implies(&analysis->symbols, has_elements,
                                  es_gt(cx, shape.at[j], es_const(cx, 0)), ES_QUICK);
    if (is_better) finest = shape;
    tries++;
  }
  return finest;
}

static es_access any_element(es_analysis *analysis, const es_region *region, es_exprs shape) {
  es_ctx *cx = analysis->symbols.arena->cx;
  es_expr *indices = ES_NEW(&cx->scratch, es_expr, shape.count), range = es_bool(cx, true);
  es_division rows = {region->size, es_const(cx, 0)};
  for (size_t i = 0; indices && i < shape.count; i++) {
    indices[i] =
        es_symbol_new(&analysis->symbols, "element", (es_symbol){.kind = ES_COUNTER}, ES_ANY_VALUE);
    range = es_and(cx, range, es_ge0(cx, indices[i]));
    if (shape.at[i]) range = es_and(cx, range, es_lt(cx, indices[i], shape.at[i]));
    if (i && es_is_zero(rows.rest)) rows = es_poly_divide(cx, rows.quotient, shape.at[i]);
  }
  if (indices && !shape.at[0])
    range = es_and(cx, range,
                   es_is_zero(rows.rest)
                       ? es_lt(cx, indices[0], rows.quotient)
                       : es_lt(cx, es_flattened(cx, indices, shape.at, shape.count), region->size));
  return (es_access){.var = region->var, .region = region, .indices = indices, .lane_range = range};
}

void es_add_unwritten_obligations(es_analysis *analysis) {
  es_ir_vars parameters = analysis->prepared->program->parameters;
  for (size_t i = 0; i < parameters.count; i++) {
    const es_ir_var *buffer = parameters.at[i];
    if (buffer->must_be_written && !buffer->extents)
      ES_PUSH(analysis->symbols.arena, analysis->obligations,
              (es_obligation){analysis->admitted, es_bool(buffer->program->cx, false),
                              .fault = {.span = buffer->span, .var = buffer},
                              .doubt = "what must be written has no declared extent"});
    if (!buffer->must_be_written || !buffer->extents) continue;
    es_arena *scratch = &buffer->program->cx->scratch;
    es_arena_mark mark = es_arena_save(scratch);
    es_exprs shape = shape_of_stores(analysis, analysis->regions[buffer->id]);
    if (es_failed(scratch->cx)) return;
    es_access any = any_element(analysis, analysis->regions[buffer->id], shape);
    for (size_t j = 0; j < analysis->exits.count; j++) {
      any.path = analysis->exits.at[j].path;
      any.loop = analysis->exits.at[j].loop;
      demand_stored(analysis, any, shape, analysis->exits.at[j].access_count,
                    (es_fault){ES_FAULT_UNWRITTEN, buffer, buffer->span, buffer});
    }
    es_arena_restore(scratch, mark);
  }
}
