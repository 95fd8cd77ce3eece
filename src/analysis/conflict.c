#include "analysis/conflict.h"

#include "analysis/digits.h"

enum { MAX_DIGITS = 12 };

const es_loop *es_common_loop(const es_loop *a, const es_loop *b) {
  while (a != b) {
    if (es_loop_depth(a) > es_loop_depth(b))
      a = a->outer;
    else
      b = b->outer;
  }
  return a;
}

typedef struct {
  es_symbols *symbols;
  uint32_t first_id;
} renaming;

static es_expr rename_symbol(es_rewriter *rewriter, es_expr old, es_expr rebuilt) {
  const renaming *r = rewriter->data;
  if (old->kind != ES_TERM_VAR || old->id < r->first_id) return rebuilt;
  es_symbol about = *es_symbol_of(r->symbols, old);
  if (about.kind == ES_NULLNESS) return old;
  if (about.element) about.element = es_rewrite(rewriter, about.element);
  es_expr twin = es_fresh_var(rewriter->cx, "other");
  if (about.domain) about.domain = es_replace(rewriter->cx, about.domain, old, twin);
  es_symbol_record(r->symbols, twin, about);
  return twin;
}

typedef ES_VECTOR(const es_path *) path_nodes;

/* Symbols are renamed in order of age, so that the twins nest as the originals do. */
static const es_path *append_renamed(es_arena *arena, const es_path *to, const es_path *path,
                                     const es_path *base, es_rewriter *rewriter) {
  path_nodes nodes = {0};
  for (; path && path != base; path = path->earlier) ES_PUSH(&arena->cx->scratch, nodes, path);
  for (size_t i = nodes.count; i-- > 0;) {
    const es_path *node = nodes.at[i];
    to = node->fact ? es_path_with(arena, to, node->role, es_rewrite(rewriter, node->fact))
                    : es_path_with_mark(arena, to, node->is_exact);
  }
  return to;
}

typedef struct {
  es_ctx *cx;
  const es_symbols *symbols;
  const es_path *path;
  int digits_left;
} splitter;

/* stride * high + low is 0 just if both are, given that low is smaller than the stride. So a flat
 * offset with sizes for strides falls apart into its digits. */
static es_expr is_zero_in_digits(splitter *s, es_expr difference) {
  es_ctx *cx = s->cx;
  es_exprs tried = {0};
  for (es_expr atom = es_innermost_atom(difference); atom && s->digits_left > 0;
       atom = es_atom_below(difference, es_rank(atom))) {
    es_expr stride = es_poly_divide(cx, difference, atom).quotient;
    if (!stride->part_count || !es_is_counted(s->symbols, atom) ||
        es_is_counted(s->symbols, stride))
      continue;
    if (es_int_sign(stride->parts[stride->part_count - 1].coefficient) < 0)
      stride = es_neg(cx, stride);
    if (es_exprs_contain(&tried, stride)) continue;
    ES_PUSH(&cx->scratch, tried, stride);
    s->digits_left--;
    es_division digits = es_poly_divide(cx, difference, stride);
    es_expr is_small = es_lt(cx, digits.rest, stride);
    if (!es_path_implies(s->symbols, s->path, is_small, ES_QUICK) ||
        !es_path_implies(s->symbols, s->path, es_lt(cx, es_neg(cx, digits.rest), stride), ES_QUICK))
      continue;
    es_expr high = is_zero_in_digits(s, digits.quotient);
    return es_and(cx, high, is_zero_in_digits(s, digits.rest));
  }
  return es_compare_with_zero(cx, ES_TERM_EQ, difference);
}

es_expr es_is_same_offset(const es_symbols *symbols, const es_path *path, es_expr a, es_expr b) {
  es_ctx *cx = symbols->arena->cx;
  return is_zero_in_digits(&(splitter){cx, symbols, path, MAX_DIGITS}, es_sub(cx, a, b));
}

static bool has_sizes_for_strides(const es_symbols *symbols, es_expr condition) {
  es_exprs parts = es_operands_of(&condition, ES_TERM_AND);
  for (size_t i = 0; i < parts.count; i++)
    for (size_t j = 0; es_is_comparison(parts.at[i]) && j < parts.at[i]->args[0]->part_count; j++) {
      es_expr monomial = parts.at[i]->args[0]->parts[j].monomial;
      if (monomial->kind == ES_TERM_PRODUCT && es_is_counted(symbols, monomial)) return true;
    }
  return false;
}

/* Where their difference does not fall apart, each offset may, on its own shorter path. */
static es_expr same_digits(es_analysis *analysis, es_pairing *pairing, const es_access *a,
                           const es_access *b) {
  const es_symbols *symbols = &analysis->symbols;
  es_ctx *cx = symbols->arena->cx;
  es_exprs shape = es_shape_suggested_by(symbols, a);
  const es_expr *first = shape.count > 1 ? es_split_digits(symbols, a, shape) : NULL,
                *second = first ? es_split_digits(symbols, b, shape) : NULL;
  es_expr meets = second ? es_bool(cx, true) : NULL;
  for (size_t i = 0; second && i < shape.count; i++)
    meets = es_and(cx, meets, es_eq(cx, first[i], es_rewrite(&pairing->to_later, second[i])));
  return meets;
}

static es_expr same_place(es_analysis *analysis, es_pairing *pairing, const es_access *a,
                          const es_access *b) {
  es_ctx *cx = analysis->symbols.arena->cx;
  bool by_dimension = a->indices && b->indices;
  es_expr meets = es_bool(cx, true);
  es_expr flat[2] = {0};
  for (size_t i = 0; !by_dimension && i < 2; i++) flat[i] = es_element_of(cx, i ? b : a);
  if (!by_dimension && (!flat[0] || !flat[1]))
    pairing->path = es_path_made_inexact(analysis->symbols.arena, pairing->path);
  for (size_t i = 0; i < (by_dimension ? a->var->rank : flat[0] && flat[1]); i++) {
    es_expr later = es_rewrite(&pairing->to_later, by_dimension ? b->indices[i] : flat[1]);
    meets = es_and(cx, meets,
                   es_is_same_offset(&analysis->symbols, pairing->path,
                                     by_dimension ? a->indices[i] : flat[0], later));
  }
  es_expr finer =
      !by_dimension && flat[0] && flat[1] && has_sizes_for_strides(&analysis->symbols, meets)
          ? same_digits(analysis, pairing, a, b)
          : NULL;
  return finer && !has_sizes_for_strides(&analysis->symbols, finer) ? finer : meets;
}

es_pairing es_pair(es_analysis *analysis, const es_access *first, const es_access *second,
                   const es_loop *carrier) {
  es_arena *arena = analysis->symbols.arena;
  es_ctx *cx = arena->cx;
  es_pairing pairing = {first->path, es_bool(cx, true), es_rewriter_new(cx)};
  renaming *r = ES_NEW(&cx->scratch, renaming, 1);
  if (r && carrier) {
    *r = (renaming){&analysis->symbols, carrier->first_id};
    pairing.to_later = (es_rewriter){cx, {.arena = &cx->scratch}, UINT64_MAX, rename_symbol, r};
  }
  const es_path *base = carrier ? carrier->entry : es_path_ancestor(first->path, second->path);
  pairing.path = es_path_with(arena, pairing.path, ES_KNOWN, first->lane_range);
  if (carrier) {
    es_expr number = es_iteration_number(cx, carrier);
    pairing.path = es_path_with(arena, pairing.path, ES_KNOWN,
                                es_lt(cx, number, es_rewrite(&pairing.to_later, number)));
  }
  pairing.path = append_renamed(arena, pairing.path, second->path, base, &pairing.to_later);
  pairing.path = es_path_with(arena, pairing.path, ES_KNOWN,
                              es_rewrite(&pairing.to_later, second->lane_range));
  if (first->is_partial || second->is_partial)
    pairing.path = es_path_made_inexact(arena, pairing.path);
  pairing.meets = same_place(analysis, &pairing, first, second);
  return pairing;
}

static bool differ_plainly(es_expr a, es_expr b, const es_loop *carrier) {
  return a && b && a != b && es_same_parts(a, 1, b) && (!carrier || a->level < carrier->first_id);
}

bool es_plainly_apart(const es_access *a, const es_access *b, const es_loop *carrier) {
  for (size_t i = 0; a->indices && b->indices && i < a->var->rank; i++)
    if (differ_plainly(a->indices[i], b->indices[i], carrier)) return true;
  return differ_plainly(a->element, b->element, carrier);
}
