/* The variables of which each thread has a copy. */
#include "base/text.h"
#include "cfront/openmp.h"
#include "ir/flow.h"

static void add_privates(es_lowering *l, es_omp_threads *threads, es_ir_vars more) {
  for (size_t i = 0; i < more.count; i++) ES_PUSH(&l->unit->arena, threads->privates, more.at[i]);
}

/* A pointer that was made before the loop points to the original, and not to a thread's copy. */
static void doubt_pointers_to(es_lowering *l, const es_ir_var *var, es_span span) {
  for (const es_lowering *at = l; at; at = at->caller)
    for (size_t i = 0; i < at->visible.count; i++) {
      const es_c_variable *pointee = at->visible.at[i]->pointee;
      if (pointee && pointee->scalar == var)
        l->program->standing_doubt = (es_doubt){
            span,
            es_format(l->cx, "a pointer to `%s`, which threads copy, is not supported", var->name)};
    }
}

/* A collapsed loop's counter is private in the loops around it too, unless it is declared inside.
 */
void es_omp_thread(es_lowering *l, es_omp_threads *threads, es_ir_stmt *loop) {
  if (es_failed(l->cx)) return;
  add_privates(l, threads, es_assigned_in(&l->unit->arena, loop->step));
  es_ir_vars assigned = es_assigned_in(&l->unit->arena, loop), privates = {0};
  for (size_t i = 0; i < threads->privates.count; i++) {
    es_ir_var *var = threads->privates.at[i];
    doubt_pointers_to(l, var, loop->span);
    if (var->is_buffer || es_ir_vars_hold(assigned, var) ||
        es_ir_vars_hold(threads->reduced, var) || es_ir_vars_hold(threads->last, var) ||
        es_ir_vars_hold(threads->varying, var))
      ES_PUSH(&l->unit->arena, privates, var);
  }
  for (size_t i = 0; i < assigned.count; i++)
    if (!es_ir_vars_hold(privates, assigned.at[i]) && es_ir_reads(threads->head, assigned.at[i]))
      es_omp_doubt(
          l, loop->span,
          es_format(l->cx, "the loop changes `%s`, which it starts from", assigned.at[i]->name));
  es_ir_set_threads(l->program, loop, ES_PARALLEL, threads->when, privates.at, privates.count);
  ES_PUSH(&l->unit->arena, l->whole->threaded,
          (es_c_threaded_loop){loop, threads->last, threads->keeps_counter});
}

void es_omp_note_counters(es_omp_threads *threads, const es_ir_stmt *head) {
  threads->head = head;
  for (size_t i = threads->fresh.count; i-- > 0;)
    if (threads->fresh.at[i]->scalar && es_ir_assigns(head, threads->fresh.at[i]->scalar))
      threads->fresh.at[i] = threads->fresh.at[--threads->fresh.count];
}

/* Any iteration may be a thread's first, so each gets unset copies. */
es_ir_stmt *es_omp_lower_body(es_lowering *l, es_omp_threads *threads, CXCursor body) {
  es_c_variable *originals = ES_NEW(&l->unit->arena, es_c_variable, threads->fresh.count);
  es_ir_stmt *outer = es_lower_open_block(l);
  for (size_t i = 0; originals && i < threads->fresh.count; i++) {
    es_c_variable *v = threads->fresh.at[i];
    const es_ir_var *old = v->scalar ? v->scalar : v->buffer;
    originals[i] = *v;
    if (v->scalar) v->scalar = es_ir_scalar(l->program, old->name, old->type);
    if (!originals[i].scalar)
      v->buffer = es_ir_buffer(l->program, old->name, old->type.scalar, old->extents, old->rank);
    es_lower_emit(l, es_ir_let(l->program, v->scalar ? v->scalar : v->buffer, NULL));
  }
  es_lower_stmt(l, body);
  for (size_t i = threads->fresh.count; originals && i-- > 0;) *threads->fresh.at[i] = originals[i];
  return es_lower_close_block(l, outer);
}

/* An address that is only dereferenced does not count. */
static bool has_address(const es_ir_expr *e, const es_ir_var *buffer, bool is_dereferenced) {
  for (size_t i = 0; e && i < e->count; i++)
    if (has_address(e->operands[i], buffer,
                    e->kind == ES_IR_DEREF || (e->kind == ES_IR_OFFSET && is_dereferenced)))
      return true;
  return e && e->kind == ES_IR_ADDRESS && e->var == buffer && !is_dereferenced;
}

static bool takes_address(const es_ir_stmt *s, const es_ir_var *buffer) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (takes_address(es_ir_child(s, i), buffer)) return true;
  return s && (has_address(s->exprs[0], buffer, false) || has_address(s->exprs[1], buffer, false));
}

static const char *depends_on_threads(const es_lowering *l, const es_ir_var *var) {
  return es_format(l->cx, "`%s` may be read where its value depends on whether there are threads",
                   var->name);
}

/* A copy for `lastprivate` starts unset, and the last iteration's goes back as it is. */
static bool may_be_read_unset(es_c_threaded_loop t, const es_ir_var *var) {
  if (es_ir_assigns(t.loop->step, var))
    return !es_ir_vars_hold(t.last, var) && !t.keeps_counter && es_is_read_after(t.loop, var);
  if (!es_ir_vars_hold(t.last, var)) return false;
  es_first_touch touch = es_first_touch_in_loop(t.loop, var);
  return touch == ES_READ_FIRST || (touch == ES_UNTOUCHED && es_is_read_after(t.loop, var));
}

static const char *objection_to_privates(const es_lowering *l, es_c_threaded_loop t) {
  for (size_t i = 0; i < t.loop->privates.count; i++) {
    const es_ir_var *var = t.loop->privates.at[i];
    if (var->is_buffer && takes_address(l->program->body, var))
      return "a pointer to an array that threads copy is not supported";
    if (may_be_read_unset(t, var)) return depends_on_threads(l, var);
  }
  return NULL;
}

void es_omp_finish(es_lowering *l) {
  if (l->next_pragma < l->pragmas.count)
    es_omp_doubt(l, l->pragmas.at[l->next_pragma].location.span, "no statement follows it");
  for (size_t i = 0; !l->caller && i < l->whole->threaded.count && !es_failed(l->cx); i++) {
    const char *objection = objection_to_privates(l, l->whole->threaded.at[i]);
    if (objection)
      l->program->standing_doubt = (es_doubt){l->whole->threaded.at[i].loop->span, objection};
  }
}

const char *es_omp_make_private(es_lowering *l, es_omp_threads *threads, es_omp_private private) {
  es_c_variable *v = private.variable;
  es_omp_sharing sharing = private.sharing;
  bool is_copied_pointer = v->pointee && v->type.kind == CXType_Pointer && sharing == ES_OMP_COPIED;
  if ((v->parts || v->pointee || (v->is_stored && !v->depth)) && !is_copied_pointer) {
    l->program->standing_doubt = (es_doubt){
        l->program->place,
        es_format(l->cx, "for threads to have their own `%s` is not supported", v->name)};
    return NULL;
  }
  if (v->scalar && (sharing == ES_OMP_FRESH || sharing == ES_OMP_COPIED)) {
    es_ir_expr *value = sharing == ES_OMP_COPIED ? es_ir_use(l->program, v->scalar) : NULL;
    v->scalar = es_ir_scalar(l->program, v->scalar->name, v->scalar->type);
    es_lower_emit(l, es_ir_let(l->program, v->scalar, value));
  }
  es_ir_var *var = v->scalar ? v->scalar : v->buffer;
  bool is_pointer = !v->scalar && v->buffer && (v->buffer->is_parameter || v->leading.count);
  if (!var || (is_pointer && sharing == ES_OMP_COPIED)) return NULL;
  if ((is_pointer && (sharing != ES_OMP_MERGED || v->leading.count)) ||
      (var->type.scalar == ES_POINTER && sharing == ES_OMP_MERGED) ||
      (var->is_buffer && sharing == ES_OMP_LAST))
    return "this use of a pointer or an array in a clause is not supported";
  if (sharing == ES_OMP_FRESH) ES_PUSH(&l->unit->arena, threads->fresh, v);
  if (sharing == ES_OMP_MERGED) ES_PUSH(&l->unit->arena, threads->reduced, var);
  if (sharing == ES_OMP_LAST) ES_PUSH(&l->unit->arena, threads->last, var);
  if (v->scalar || sharing != ES_OMP_FRESH) ES_PUSH(&l->unit->arena, threads->privates, var);
  return NULL;
}

void es_omp_note_unset(es_lowering *l, es_omp_threads *threads, es_c_variable *v) {
  if (!v || l->clang->Cursor_hasVarDeclGlobalStorage(v->declaration) == 1) return;
  for (size_t i = 0; i < v->part_count; i++) es_omp_note_unset(l, threads, v->parts[i]);
  if (v->scalar || v->buffer) ES_PUSH(&l->unit->arena, threads->fresh, v);
}

static bool is_opaque(const es_ir_expr *e) {
  for (size_t i = 0; e && i < e->count; i++)
    if (is_opaque(e->operands[i])) return true;
  return e && e->kind == ES_IR_OPAQUE;
}

static bool has_opaque(const es_ir_stmt *s) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (has_opaque(es_ir_child(s, i))) return true;
  return s && (is_opaque(s->exprs[0]) || is_opaque(s->exprs[1]));
}

/* Outside the loops, a copy for a reduction holds the identity or a part. */
void es_omp_note_declaration(es_lowering *l, es_omp_threads *threads, const es_ir_stmt *s) {
  es_arena *arena = &l->unit->arena;
  for (size_t i = 0; i < threads->reduced.count; i++)
    if (es_ir_reads(s, threads->reduced.at[i]))
      l->program->standing_doubt =
          (es_doubt){s->span, depends_on_threads(l, threads->reduced.at[i])};
  bool varies = has_opaque(s);
  for (size_t i = 0; i < threads->varying.count; i++)
    varies |= es_ir_reads(s, threads->varying.at[i]);
  es_ir_vars set = es_assigned_in(arena, s);
  if (s->kind == ES_IR_LET) {
    ES_PUSH(arena, set, s->var);
    ES_PUSH(arena, threads->privates, s->var);
  }
  for (size_t i = 0; varies && i < set.count; i++) ES_PUSH(arena, threads->varying, set.at[i]);
}

static bool overwrites(const es_ir_stmt *s, const es_ir_var *var) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (overwrites(es_ir_child(s, i), var)) return true;
  return s && es_ir_assigned_scalar(s) == var && !es_ir_mentions(s->value, var);
}

void es_omp_read_reduced(es_lowering *l, es_ir_vars reduced, CXCursor statement,
                         const es_ir_stmt *block) {
  for (size_t i = 0; i < reduced.count; i++) {
    es_ir_var *var = reduced.at[i];
    if (!overwrites(block, var)) continue;
    es_lower_keep(l, es_ir_use(l->program, var));
    if (!es_ir_reads(block, var))
      es_lower_omits(l, statement, "its threads overwrite `%s`, and then merge it", var->name);
  }
}

void es_omp_inherit(es_lowering *l, es_omp_threads *threads, const es_omp_threads *region) {
  add_privates(l, threads, region->privates);
  threads->varying = region->varying;
  for (size_t i = 0; i < region->reduced.count; i++)
    ES_PUSH(&l->unit->arena, threads->reduced, region->reduced.at[i]);
  for (size_t i = 0; i < region->fresh.count; i++)
    ES_PUSH(&l->unit->arena, threads->fresh, region->fresh.at[i]);
}
