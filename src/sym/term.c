#include "sym/term.h"

#include <string.h>

#include "base/stack.h"

const struct es_term es_invalid_term = {.kind = ES_TERM_INVALID, .name = "?"};

enum { SMALL_CONSTANTS = 64 };

struct es_term_table {
  es_arena nodes, workspace;
  struct es_term **buckets; /* Each chain runs from new to old, so dropping a term pops it. */
  size_t bucket_count;
  struct es_term *newest;
  uint32_t variable_count;
  es_expr truths[2];                  /* False and true, which no checkpoint drops. */
  es_expr constants[SMALL_CONSTANTS]; /* Those that were made last, by their low bits. */
};

static void release_table(void *data) {
  struct es_term_table *table = data;
  es_arena_free(&table->nodes);
  es_arena_free(&table->workspace);
}

static struct es_term_table *term_table(es_ctx *cx) {
  if (cx->terms) return cx->terms;
  struct es_term_table *table = ES_NEW(&cx->keep, struct es_term_table, 1);
  if (!table) return NULL;
  table->nodes.cx = table->workspace.cx = cx;
  table->bucket_count = 512;
  table->buckets = ES_NEW(&cx->keep, struct es_term *, table->bucket_count);
  if (!table->buckets || !es_on_free(cx, release_table, table)) return NULL;
  cx->terms = table;
  table->truths[0] = es_intern(cx, &(struct es_term){.kind = ES_TERM_OR});
  table->truths[1] = es_intern(cx, &(struct es_term){.kind = ES_TERM_AND});
  if (es_failed(cx)) cx->terms = NULL;
  return cx->terms;
}

es_expr es_bool(es_ctx *cx, bool value) {
  return term_table(cx) && !es_failed(cx) ? cx->terms->truths[value] : ES_INVALID;
}

es_arena *es_term_workspace(es_ctx *cx) {
  return term_table(cx) ? &cx->terms->workspace : &cx->scratch;
}

uint32_t es_next_term_id(es_ctx *cx) {
  return term_table(cx) && cx->terms->newest ? cx->terms->newest->id + 1 : 1;
}

static struct es_term **bucket_of(const struct es_term_table *table, uint64_t hash) {
  return &table->buckets[hash & (table->bucket_count - 1)];
}

static void grow_buckets(es_ctx *cx, struct es_term_table *table) {
  struct es_term **buckets = ES_NEW(&cx->keep, struct es_term *, 4 * table->bucket_count);
  if (!buckets) return;
  table->buckets = buckets;
  table->bucket_count *= 4;
  for (struct es_term *term = table->newest; term; term = term->older) {
    struct es_term **link = bucket_of(table, term->hash);
    while (*link) link = &(*link)->next_in_bucket;
    *link = term;
    term->next_in_bucket = NULL;
  }
}

static uint64_t hash_of(const struct es_term *shape) {
  if (shape->kind == ES_TERM_VAR) return es_hash_bytes(shape->name, strlen(shape->name));
  uint64_t hash = es_hash_mix(shape->kind, (uint64_t)shape->constant.bits << 4);
  for (size_t i = 0; i < shape->arg_count; i++) hash = es_hash_mix(hash, shape->args[i]->id);
  for (size_t i = 0; i < shape->part_count; i++) {
    es_part part = shape->parts[i];
    hash = es_hash_mix(hash, ((uint64_t)part.coefficient.bits << 24) + part.monomial->id);
  }
  return hash;
}

static bool has_shape(es_expr term, const struct es_term *shape) {
  if (term->kind != shape->kind || es_child_count(term) != es_child_count(shape)) return false;
  if (term->kind == ES_TERM_VAR) return strcmp(term->name, shape->name) == 0;
  for (size_t i = 0; i < shape->arg_count; i++)
    if (term->args[i] != shape->args[i]) return false;
  for (size_t i = 0; i < shape->part_count; i++)
    if (term->parts[i].monomial != shape->parts[i].monomial ||
        !es_int_equal(term->parts[i].coefficient, shape->parts[i].coefficient))
      return false;
  return es_int_equal(term->constant, shape->constant);
}

/* A copy of `shape` that owns its parts and arguments. */
static struct es_term *copy_shape(es_arena *nodes, const struct es_term *shape) {
  bool monomial = shape->kind == ES_TERM_PRODUCT || es_is_atom(shape);
  size_t part_count = monomial ? 1 : shape->part_count;
  struct es_term *term = es_alloc(
      nodes, 1, sizeof *term + part_count * sizeof(es_part) + shape->arg_count * sizeof(es_expr));
  if (!term) return NULL;
  es_part *parts = (es_part *)(term + 1);
  es_expr *args = (es_expr *)(parts + part_count);
  for (size_t i = 0; i < part_count; i++)
    parts[i] = monomial ? (es_part){ES_SMALL(1), term} : shape->parts[i];
  for (size_t i = 0; i < shape->arg_count; i++) args[i] = shape->args[i];
  term->kind = shape->kind;
  term->constant = shape->constant;
  term->parts = parts;
  term->part_count = (uint32_t)part_count;
  term->args = args;
  term->arg_count = shape->arg_count;
  if (shape->name) term->name = es_copy_text(nodes, shape->name, strlen(shape->name));
  for (size_t i = 0; i < es_child_count(term); i++) {
    es_expr child = es_child(term, i);
    term->variables |= child->variables;
    term->divides_by_variable |=
        child->divides_by_variable ||
        (i && child->variables && (term->kind == ES_TERM_DIV || term->kind == ES_TERM_MOD));
    if (child->level > term->level) term->level = child->level;
    if (child->depth >= term->depth) term->depth = child->depth + 1;
  }
  return term;
}

es_expr es_intern(es_ctx *cx, const struct es_term *shape) {
  struct es_term_table *table = term_table(cx);
  if (!table || es_failed(cx)) return ES_INVALID;
  uint64_t hash = hash_of(shape);
  for (es_expr known = *bucket_of(table, hash); known; known = known->next_in_bucket)
    if (known->hash == hash && has_shape(known, shape)) return known;

  if (2 * (size_t)es_next_term_id(cx) > table->bucket_count) grow_buckets(cx, table);
  struct es_term *term = copy_shape(&table->nodes, shape);
  if (term && es_is_too_deep(cx, term->depth))
    es_fail_too_deep(cx, (es_span){0}, "a formula is nested");
  if (!term || es_failed(cx)) return ES_INVALID;
  term->id = es_next_term_id(cx);
  if (term->kind == ES_TERM_VAR) {
    term->level = term->id;
    term->variables = (uint64_t)1 << (table->variable_count++ % 64);
  }
  term->hash = hash;
  term->next_in_bucket = *bucket_of(table, hash);
  term->older = table->newest;
  *bucket_of(table, hash) = table->newest = term;
  return term;
}

static es_expr *slot_of_constant(struct es_term_table *table, es_int value) {
  return &table->constants[(uint64_t)value.bits / 2 % SMALL_CONSTANTS];
}

es_expr es_const_int(es_ctx *cx, es_int value) {
  if (!term_table(cx) || es_failed(cx)) return ES_INVALID;
  es_expr *slot = slot_of_constant(cx->terms, value);
  if (*slot && es_int_equal((*slot)->constant, value)) return *slot;
  es_expr made = es_intern(cx, &(struct es_term){.kind = ES_TERM_SUM, .constant = value});
  *slot = es_failed(cx) ? NULL : made;
  return made;
}

bool es_variables_have_own_bits(const es_ctx *cx) {
  return cx->terms && cx->terms->variable_count <= 64;
}

es_checkpoint es_checkpoint_save(es_ctx *cx) {
  es_checkpoint checkpoint = {.scratch = es_arena_save(&cx->scratch)};
  if (term_table(cx)) {
    checkpoint.newest = cx->terms->newest;
    checkpoint.terms = es_arena_save(&cx->terms->nodes);
  }
  return checkpoint;
}

void es_checkpoint_restore(es_ctx *cx, es_checkpoint checkpoint) {
  es_arena_restore(&cx->scratch, checkpoint.scratch);
  struct es_term_table *table = cx->terms;
  if (!table || !checkpoint.newest) return;
  for (; table->newest != checkpoint.newest; table->newest = table->newest->older) {
    *bucket_of(table, table->newest->hash) = table->newest->next_in_bucket;
    if (es_is_const(table->newest)) *slot_of_constant(table, table->newest->constant) = NULL;
    table->variable_count -= table->newest->kind == ES_TERM_VAR;
  }
  es_arena_restore(&table->nodes, checkpoint.terms);
}

es_expr es_var(es_ctx *cx, const char *name) {
  if (!name || !*name) es_fail(cx, ES_BAD_INPUT, "a variable needs a name");
  if (!name) return ES_INVALID;
  return es_intern(cx, &(struct es_term){.kind = ES_TERM_VAR, .name = name});
}

es_expr es_var_with_length(es_ctx *cx, const char *name, size_t length) {
  es_arena *workspace = es_term_workspace(cx);
  es_arena_mark mark = es_arena_save(workspace);
  es_expr var = es_var(cx, es_copy_text(workspace, name, length));
  es_arena_restore(workspace, mark);
  return var;
}

es_expr es_fresh_var(es_ctx *cx, const char *hint) {
  uint32_t id = es_next_term_id(cx);
  char name[64];
  size_t length = strnlen(hint, 40);
  memcpy(name, hint, length);
  name[length++] = '#';
  for (uint32_t suffix = id;; suffix++) {
    size_t end = length;
    for (uint32_t digits = suffix; digits; digits /= 10) name[end++] = (char)('0' + digits % 10);
    name[end] = '\0';
    es_expr var = es_var(cx, name);
    if (var->id == id || var == ES_INVALID) return var;
  }
}

bool es_expr_is_valid(es_expr e) { return e && e->kind != ES_TERM_INVALID; }
bool es_expr_is_condition(es_expr e) { return e && e->kind >= ES_TERM_GE; }

bool es_expr_is_constant(es_expr e) {
  return e && (es_is_const(e) || es_is_true(e) || es_is_false(e));
}

bool es_reject_sort(es_ctx *cx, es_expr e, bool wants_condition) {
  const char *found = wants_condition ? "an integer" : "a condition";
  es_fail(cx, ES_BAD_INPUT, "expected %s, found %s", wants_condition ? "a condition" : "an integer",
          es_expr_is_valid(e) ? found : "an invalid term");
  return false;
}

bool es_expr_to_int64(es_ctx *cx, es_expr e, int64_t *value) {
  if (!es_expr_is_constant(e)) return false;
  es_wide wide = es_is_true(e) ? 1 : es_int_clamp(cx, e->constant, (es_wide)1 << 64);
  if (es_wide_is_narrow(wide)) *value = (int64_t)wide;
  return es_wide_is_narrow(wide);
}
