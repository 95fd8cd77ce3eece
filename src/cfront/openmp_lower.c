/* The statements under OpenMP directives. One that cannot be read leaves its statement as it is,
 * which does for every kind of fault but races. */
#include "base/text.h"
#include "cfront/openmp.h"
#include "ir/flow.h"

void es_omp_doubt(es_lowering *l, es_span span, const char *objection) {
  es_doubt *doubt = &l->program->unread_directive;
  if (!doubt->reason)
    *doubt =
        (es_doubt){span, es_format(l->cx, "races under this OpenMP directive cannot be checked: %s",
                                   objection)};
}

static bool reads_memory(const es_ir_expr *e) {
  for (size_t i = 0; e && i < e->count; i++)
    if (reads_memory(e->operands[i])) return true;
  return e && (e->kind == ES_IR_LOAD || e->kind == ES_IR_DEREF);
}

static bool stores_only_to(const es_ir_stmt *s, es_ir_vars owned) {
  if (s && s->kind >= ES_IR_HALT) return false;
  bool is_own = !s || s->kind != ES_IR_STORE;
  for (size_t i = 0; !is_own && i < owned.count; i++) is_own = s->target->var == owned.at[i];
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    is_own &= stores_only_to(es_ir_child(s, i), owned);
  return is_own && !(s && (reads_memory(s->exprs[1]) ||
                           (s->kind != ES_IR_STORE && reads_memory(s->exprs[0]))));
}

static size_t offset_of(es_lowering *l, CXCursor statement) {
  return es_unit_locate(l->unit, l->clang->getRangeStart(l->clang->getCursorExtent(statement)))
      .offset;
}

bool es_omp_stands_before(es_lowering *l, CXCursor statement) {
  return l->next_pragma < l->pragmas.count &&
         l->pragmas.at[l->next_pragma].location.offset <= offset_of(l, statement);
}

/* What `loop` sets in a copy differs between threads. What it sets for all of them, another thread
 * may still be reading in the declarations before it. */
static void note_assignments(es_lowering *l, es_omp_threads *threads, es_ir_stmts declared,
                             const es_ir_stmt *loop, es_span span) {
  es_ir_vars assigned = es_assigned_in(&l->unit->arena, loop);
  for (size_t i = 0; i < assigned.count; i++) {
    es_ir_var *var = assigned.at[i];
    bool is_copy = es_ir_vars_hold(threads->privates, var);
    if (is_copy) ES_PUSH(&l->unit->arena, threads->varying, var);
    for (size_t j = 0; !is_copy && j < declared.count; j++)
      if (es_ir_reads(declared.at[j], var))
        es_omp_doubt(
            l, span,
            es_format(l->cx, "a declaration reads `%s`, which the next loop changes", var->name));
  }
}

/* Every thread runs a region's statements, so each must be a shared-out loop, or touch nothing
 * shared. */
static void lower_region(es_lowering *l, CXCursor statement, es_omp_threads *threads,
                         es_span span) {
  bool is_compound = statement.kind == CXCursor_CompoundStmt && !es_omp_stands_before(l, statement);
  es_cursors statements =
      is_compound ? es_unit_children(l->unit, statement) : (es_cursors){&statement, 1, 1};
  size_t visible = l->visible.count;
  es_ir_stmts since_barrier = {0};
  for (size_t i = 0; i < statements.count && !es_failed(l->cx); i++) {
    size_t before = l->block->statements.count, declared = l->visible.count;
    l->region = threads;
    l->is_shared_out = false;
    l->ends_region = i + 1 == statements.count;
    es_lower_stmt(l, statements.at[i]);
    for (; declared < l->visible.count; declared++) {
      es_c_variable *v = l->visible.at[declared];
      if (l->clang->Cursor_isNull(l->clang->Cursor_getVarDeclInitializer(v->declaration)))
        es_omp_note_unset(l, threads, v);
    }
    for (size_t j = before; j < l->block->statements.count; j++) {
      es_ir_stmt *s = l->block->statements.at[j];
      if (l->is_shared_out) {
        note_assignments(l, threads, since_barrier, s, span);
        continue;
      }
      ES_PUSH(&l->unit->arena, since_barrier, s);
      es_omp_note_declaration(l, threads, s);
      if (statements.at[i].kind != CXCursor_DeclStmt || !stores_only_to(s, threads->privates))
        es_omp_doubt(l, span, "a region may hold only declarations and `omp for` loops");
    }
    if (l->is_shared_out) since_barrier.count = 0;
  }
  l->region = NULL;
  l->visible.count = visible;
}

static void lower_threaded(es_lowering *l, CXCursor statement, const es_omp_directive *d,
                           es_span span) {
  es_omp_threads threads = {.loops_left = d->collapse, .keeps_counter = d->is_simd},
                 *region = d->construct == ES_OMP_FOR ? l->region : NULL;
  es_ir_var **originals = ES_NEW(&l->unit->arena, es_ir_var *, d->privates.count);
  es_ir_stmt *outer = es_lower_open_block(l);
  if (region) es_omp_inherit(l, &threads, region);
  threads.when = region ? region->when : es_lower_keep(l, d->when);
  for (size_t i = 0; i < d->privates.count && !es_failed(l->cx); i++) {
    originals[i] = d->privates.at[i].variable->scalar;
    for (size_t j = 0; j < i; j++)
      if (d->privates.at[j].variable == d->privates.at[i].variable)
        l->program->standing_doubt =
            (es_doubt){span, es_format(l->cx, "for `%s` to stand in two clauses is not supported",
                                       d->privates.at[i].variable->name)};
    const char *objection = es_omp_make_private(l, &threads, d->privates.at[i]);
    if (objection) es_omp_doubt(l, span, objection);
  }
  l->region = NULL;
  if (d->construct == ES_OMP_PARALLEL) {
    lower_region(l, statement, &threads, span);
  } else {
    l->threads = &threads;
    es_lower_stmt(l, statement);
    l->threads = NULL;
    if (threads.loops_left) es_omp_doubt(l, span, "its loops are not nested directly");
  }
  l->is_shared_out = region != NULL;
  for (size_t i = d->privates.count; i-- > 0 && !es_failed(l->cx);)
    d->privates.at[i].variable->scalar = originals[i];
  es_ir_stmt *block = es_lower_close_block(l, outer);
  es_program_set_place(l->program, span);
  es_omp_read_reduced(l, threads.reduced, statement, block);
  es_lower_emit(l, block);
}

/* Only the target is atomic, so everything else that the statement reads is read before. */
static es_ir_expr *read_first(es_lowering *l, es_ir_expr *e, es_ir_expr *target,
                              es_ir_expr *kept_target) {
  if (es_ir_are_alike(e, target) && e->kind == target->kind) return kept_target;
  if (e->kind != ES_IR_BINARY && e->kind != ES_IR_CAST) return es_lower_keep(l, e);
  for (size_t i = 0; i < e->count && !es_failed(l->cx); i++)
    e->operands[i] = read_first(l, e->operands[i], target, kept_target);
  return e;
}

static es_ir_expr *with_kept_indices(es_lowering *l, es_ir_expr *target) {
  es_ir_exprs indices = {0};
  for (size_t i = 0; i < target->count; i++)
    ES_PUSH(&l->unit->arena, indices, es_lower_keep(l, target->operands[i]));
  es_program_set_place(l->program, target->span);
  if (target->kind == ES_IR_USE || es_failed(l->cx)) return target;
  return target->kind == ES_IR_LOAD ? es_ir_load(l->program, target->var, indices.at, indices.count)
                                    : es_ir_deref(l->program, target->type, indices.at[0]);
}

static void lower_locked(es_lowering *l, CXCursor statement, const es_omp_directive *d) {
  es_ir_stmt *outer = es_lower_open_block(l);
  es_lower_stmt(l, statement);
  es_ir_stmts *emitted = l->block && !es_failed(l->cx) ? &l->block->statements : &(es_ir_stmts){0};
  es_ir_stmt *store = emitted->count ? emitted->at[emitted->count - 1] : NULL;
  bool is_atomic = d->construct == ES_OMP_ATOMIC && store && store->kind == ES_IR_STORE;
  if (is_atomic) {
    emitted->count--;
    es_ir_expr *target = with_kept_indices(l, store->target);
    store->value = read_first(l, store->value, store->target, target);
    store->target = target;
    es_lower_emit(l, es_ir_critical(l->program, d->lock, store));
  }
  es_ir_stmt *block = es_lower_close_block(l, outer);
  es_lower_emit(l, is_atomic ? block : es_ir_critical(l->program, d->lock, block));
}

static const char *objection_to(es_lowering *l, CXCursor statement, const es_omp_directive *d,
                                es_c_location at) {
  if (d->construct == ES_OMP_UNREAD) return d->objection;
  if (at.offset == offset_of(l, statement)) return "a macro makes both it and its statement";
  if (l->threads) return "another directive stands before it";
  if (d->construct == ES_OMP_FOR && !l->region)
    return "`for` must stand directly in a `parallel` region";
  if (d->construct == ES_OMP_FOR && d->nowait && !l->ends_region)
    return "`nowait` is supported only on a region's last loop";
  bool needs_loop = d->construct == ES_OMP_FOR || d->construct == ES_OMP_THREADED_LOOP;
  return needs_loop && statement.kind != CXCursor_ForStmt ? "no `for` follows it" : NULL;
}

bool es_omp_lower(es_lowering *l, CXCursor statement) {
  if (!es_omp_stands_before(l, statement)) {
    l->region = NULL;
    return false;
  }
  es_c_pragma pragma = l->pragmas.at[l->next_pragma++];
  es_omp_directive d = es_omp_parse(l, pragma.text, pragma.location.span);
  const char *objection = objection_to(l, statement, &d, pragma.location);
  es_program_set_place(l->program, pragma.location.span);
  if (objection) es_omp_doubt(l, pragma.location.span, objection);
  /* Inside a loop it may be what orders the threads, so no race is blamed on its statement. */
  if (objection && (l->loop_depth || l->caller) && statement.kind != CXCursor_ForStmt &&
      statement.kind != CXCursor_DeclStmt)
    lower_locked(l, statement, &(es_omp_directive){ES_OMP_CRITICAL, .lock = ES_ATOMIC_LOCK});
  else if (objection || d.construct == ES_OMP_BARRIER)
    es_lower_stmt(l, statement);
  else if (d.construct == ES_OMP_CRITICAL || d.construct == ES_OMP_ATOMIC)
    lower_locked(l, statement, &d);
  else
    lower_threaded(l, statement, &d, pragma.location.span);
  return true;
}
