/* Symbols, and building paths. */
#include "analysis/path.h"

enum { MAX_JOINED_SIDES = 24 };

void es_symbol_record(es_symbols *symbols, es_expr variable, es_symbol about) {
  es_symbol *copy = es_copy(symbols->arena, &about, 1, sizeof about);
  if (copy) es_map_put(&symbols->by_id, variable->id, (es_word){.constant = copy});
}

es_expr es_symbol_new(es_symbols *symbols, const char *hint, es_symbol about, es_range domain) {
  es_ctx *cx = symbols->arena->cx;
  es_expr variable = es_fresh_var(cx, hint);
  if (es_range_has_lo(domain) && es_range_has_hi(domain))
    about.domain = es_within(cx, variable, domain.lo, domain.hi);
  es_symbol_record(symbols, variable, about);
  return variable;
}

const es_symbol *es_symbol_of(const es_symbols *symbols, es_expr variable) {
  static const es_symbol unknown = {.kind = ES_GUESS};
  const es_word *found = es_map_find(&symbols->by_id, variable->id);
  return found ? found->constant : &unknown;
}

static const es_path *extend(es_arena *arena, const es_path *path, es_path node) {
  node.earlier = path;
  node.earlier_core = !path || path->role != ES_SIDE ? path : path->earlier_core;
  node.length = es_path_length(path) + 1;
  const es_path *copy = es_copy(arena, &node, 1, sizeof node);
  return copy ? copy : path;
}

const es_path *es_path_with(es_arena *arena, const es_path *path, es_fact_role role, es_expr fact) {
  if (fact->kind != ES_TERM_AND) return extend(arena, path, (es_path){.role = role, .fact = fact});
  for (size_t i = 0; i < fact->arg_count; i++)
    path = es_path_with(arena, path, role, fact->args[i]);
  return path;
}

const es_path *es_path_with_mark(es_arena *arena, const es_path *path, const bool *is_exact) {
  return extend(arena, path, (es_path){.role = ES_SIDE, .is_exact = is_exact});
}

const es_path *es_path_made_inexact(es_arena *arena, const es_path *path) {
  static const bool never = false;
  return es_path_with_mark(arena, path, &never);
}

const es_path *es_path_ancestor(const es_path *a, const es_path *b) {
  while (a != b) {
    if (es_path_length(a) > es_path_length(b))
      a = a->earlier;
    else
      b = b->earlier;
  }
  return a;
}

es_exprs es_path_facts(es_arena *arena, const es_path *path, const es_path *base,
                       es_fact_role role) {
  es_exprs facts = {0};
  for (; path && path != base; path = path->earlier)
    if (path->fact && path->role == role) ES_PUSH(arena, facts, path->fact);
  for (size_t i = 0; i < facts.count / 2; i++) {
    es_expr swapped = facts.at[i];
    facts.at[i] = facts.at[facts.count - 1 - i];
    facts.at[facts.count - 1 - i] = swapped;
  }
  return facts;
}

bool es_path_is_exact(const es_path *path, const es_path *base) {
  for (; path && path != base; path = path->earlier)
    if (path->is_exact && !*path->is_exact) return false;
  return true;
}

/* Adds what `branch` has learnt since `base`, as holding where it was `taken`. */
static const es_path *carry_over(es_arena *arena, const es_path *joined, const es_path *branch,
                                 const es_path *base, es_expr taken) {
  es_ctx *cx = arena->cx;
  es_exprs known = es_path_facts(arena, branch, base, ES_KNOWN);
  es_exprs sides = es_path_facts(arena, branch, base, ES_SIDE);
  es_expr not_taken = known.count || sides.count ? es_not(cx, taken) : NULL;
  if (known.count)
    joined = es_path_with(arena, joined, ES_KNOWN, es_or(cx, not_taken, es_all(cx, known)));
  for (size_t i = 0; i < sides.count && i < MAX_JOINED_SIDES; i++)
    joined = es_path_with(arena, joined, ES_SIDE, es_or(cx, not_taken, sides.at[i]));
  bool is_exact = sides.count <= MAX_JOINED_SIDES && es_path_is_exact(branch, base);
  return is_exact ? joined : es_path_made_inexact(arena, joined);
}

/* The paths parted at a condition and its negation, so their branches exclude each other. */
const es_path *es_path_join(es_arena *arena, const es_path *a, const es_path *b,
                            es_expr *took_first) {
  es_ctx *cx = arena->cx;
  const es_path *base = es_path_ancestor(a, b), *joined = base;
  es_expr first = *took_first = es_all(cx, es_path_facts(arena, a, base, ES_BRANCH));
  es_expr second = es_all(cx, es_path_facts(arena, b, base, ES_BRANCH));
  if (second != es_not(cx, first))
    joined = es_path_with(arena, joined, ES_BRANCH, es_or(cx, first, second));
  joined = carry_over(arena, joined, a, base, first);
  return carry_over(arena, joined, b, base, second);
}

const es_path *es_path_settle(es_arena *arena, const es_path *path, const es_path *base) {
  ES_VECTOR(const es_path *) nodes = {0};
  for (; path && path != base; path = path->earlier) ES_PUSH(arena, nodes, path);
  for (size_t i = nodes.count; i-- > 0;) {
    es_path node = *nodes.at[i];
    if (node.role == ES_BRANCH) node.role = ES_KNOWN;
    path = extend(arena, path, node);
  }
  return path;
}
