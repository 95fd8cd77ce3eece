/* The symbolic pass over statements. */
#include "analysis/walker.h"

enum { LONG_PATH = 256 }; /* In facts. A walk on shorter ones is quick, and always finished. */

static bool is_followed(const es_walker *w, const es_ir_var *var) {
  return w->relevance->of_var[var->id].reach != ES_REACHES_NOTHING;
}

static void assign(es_walker *w, const es_ir_var *var, const es_ir_expr *value) {
  es_slot slot = {.is_set = es_bool(w->cx, value != NULL)};
  if (value && (is_followed(w, var) || !w->probe_depth)) slot.value = es_walk_expr(w, value);
  if (!is_followed(w, var)) slot.value = (es_value){0};
  if (slot.value.term || w->slots[var->id].value.term || slot.is_set != w->slots[var->id].is_set)
    es_walker_set(w, var, slot);
}

static void walk_store(es_walker *w, const es_ir_stmt *s) {
  const es_ir_var *scalar = es_ir_assigned_scalar(s);
  if (scalar && s->kind == ES_IR_STORE) {
    assign(w, scalar, s->value);
    es_list_scalar(w, s->target, true);
  } else if (scalar) {
    es_walk_expr(w, s->value);
    const es_locks *outer = w->locks;
    w->locks = es_with_lock(w, ES_ATOMIC_LOCK);
    es_walk_expr(w, s->target);
    es_list_scalar(w, s->target, true);
    w->locks = outer;
    es_walker_set(w, scalar, (es_slot){.is_set = es_bool(w->cx, true)});
  } else if (w->probe_depth) {
    w->state.epoch = ++w->epochs;
  } else {
    es_walk_expr(w, s->value);
    es_walk_access(w, s->target, true);
  }
}

static void walk_if(es_walker *w, const es_ir_stmt *s) {
  es_expr condition = es_walk_condition(w, s->condition);
  es_state before = w->state;
  es_walker_learn(w, ES_BRANCH, condition);
  es_walk_scope(w, s->then);
  es_state after_then = w->state;
  es_walker_enter(w, before);
  es_walker_learn(w, ES_BRANCH, es_not(w->cx, condition));
  es_walk_scope(w, s->otherwise);
  es_walker_join(w, after_then);
}

static void jump(es_walker *w, es_state *target) {
  es_walker_join(w, *target);
  *target = w->state;
  w->state.is_reached = false;
}

static void walk_assertion(es_walker *w, const es_ir_stmt *s) {
  w->in_precondition = s->kind == ES_IR_REQUIRE;
  es_expr condition = es_walk_condition(w, s->condition);
  if (w->in_precondition) {
    es_walker_learn(w, ES_KNOWN, condition);
    w->analysis->admitted = w->state.is_reached
                                ? w->state.path
                                : es_path_with(w->arena, NULL, ES_KNOWN, es_bool(w->cx, false));
  } else {
    es_walker_demand(w,
                     (es_obligation){.claim = condition,
                                     .fault = {ES_FAULT_ASSERT, s, s->span, .words = s->reason}});
  }
  w->in_precondition = false;
}

static void walk_external_call(es_walker *w, const es_ir_stmt *s) {
  for (size_t i = 0; i < s->call.scalar_count; i++) es_walk_expr(w, s->call.scalars[i]);
  for (size_t i = 0; i < s->call.buffer_count; i++)
    es_list_whole_buffer(w, s->call.buffers[i], false);
  for (size_t i = 0; i < s->call.result_count; i++) {
    if (s->call.allocates) es_walk_allocation(w, s, s->call.results[i], NULL);
    es_list_whole_buffer(w, s->call.results[i], true);
  }
  w->state.epoch = ++w->epochs;
}

static void end_scope_of(es_walker *w, const es_ir_stmt *s) {
  if (!w->state.is_reached) return;
  if (s->var && s->kind != ES_IR_FREE && s->kind != ES_IR_HEAP)
    es_walker_set(w, s->var, (es_slot){0});
  for (size_t i = 0; s->call.allocates && i < s->call.result_count; i++)
    es_walker_set(w, s->call.results[i], (es_slot){0});
}

static void walk_stmt(es_walker *w, const es_ir_stmt *s);

static void walk_block(es_walker *w, const es_ir_stmt *s) {
  for (size_t i = 0; i < s->statements.count; i++) walk_stmt(w, s->statements.at[i]);
  for (size_t i = 0; i < s->statements.count; i++) end_scope_of(w, s->statements.at[i]);
}

static void walk_declaration(es_walker *w, const es_ir_stmt *s) {
  w->homes[s->var->id] = w->loop;
  if (!s->var->is_buffer) {
    assign(w, s->var, s->value);
    if (s->value) es_list_declaration(w, s);
    return;
  }
  w->state.epoch = ++w->epochs;
  es_walk_allocation(w, s, s->var, s->aliased ? w->slots[s->aliased->id].value.region : NULL);
}

/* Other threads may have changed memory since this one last held the lock. */
static void walk_critical(es_walker *w, const es_ir_stmt *s) {
  const es_locks *outer = w->locks;
  w->locks = es_with_lock(w, s->lock);
  w->state.epoch = ++w->epochs;
  es_walk_scope(w, s->body);
  w->locks = outer;
}

static void walk_stmt(es_walker *w, const es_ir_stmt *s) {
  if (!w->state.is_reached || es_failed(w->cx)) return;
  w->stmt = s;
  if (!w->probe_depth && es_path_length(w->state.path) > LONG_PATH && es_out_of_time(w->cx)) {
    es_walker_doubt(w, s->span, "the time is up", NULL);
    w->state.is_reached = false;
    return;
  }
  switch (s->kind) {
  case ES_IR_BLOCK: walk_block(w, s); break;
  case ES_IR_LET:
  case ES_IR_ALLOCATE:
  case ES_IR_ALIAS: walk_declaration(w, s); break;
  case ES_IR_STORE:
  case ES_IR_ATOMIC_ADD: walk_store(w, s); break;
  case ES_IR_IF: walk_if(w, s); break;
  case ES_IR_FOR:
  case ES_IR_WHILE: es_walk_loop(w, s); break;
  case ES_IR_BREAK: jump(w, &w->jumps->breaks); break;
  case ES_IR_CONTINUE: jump(w, &w->jumps->continues); break;
  case ES_IR_RETURN:
    if (s->value) es_walk_expr(w, s->value);
    es_list_exit(w);
    w->state.is_reached = false;
    break;
  case ES_IR_ASSERT:
  case ES_IR_REQUIRE: walk_assertion(w, s); break;
  case ES_IR_FREE: es_walker_set(w, s->var, (es_slot){0}); break;
  case ES_IR_SYNC_THREADS: break;
  case ES_IR_HALT: w->state.is_reached = false; break;
  case ES_IR_HEAP: es_walk_heap(w, s); break;
  case ES_IR_RELEASE: es_walk_release(w, s); break;
  case ES_IR_BYTES: es_walk_bytes(w, s); break;
  case ES_IR_CRITICAL: walk_critical(w, s); break;
  case ES_IR_EXTERNAL_CALL: walk_external_call(w, s); break;
  case ES_IR_FREE_EXTERNAL:
    for (size_t i = 0; i < s->call.buffer_count; i++)
      es_walker_set(w, s->call.buffers[i], (es_slot){0});
    break;
  case ES_IR_UNSUPPORTED:
    es_walker_doubt(w, s->span, s->reason, NULL);
    w->state.is_reached = false;
    break;
  }
}

void es_walk_scope(es_walker *w, const es_ir_stmt *s) {
  if (!s) return;
  walk_stmt(w, s);
  end_scope_of(w, s);
}

static void pass_parameters(es_walker *w) {
  es_ctx *cx = w->cx;
  const es_prepared *prepared = w->analysis->prepared;
  const es_contract *contract = &prepared->contract;
  for (size_t i = 0; i < contract->symbols.count; i++)
    es_symbol_record(&w->analysis->symbols, contract->symbols.at[i],
                     (es_symbol){.kind = ES_PARAMETER, .domain = contract->domains.at[i]});
  for (size_t i = 0; i < contract->facts.count; i++)
    w->state.path = es_path_with(w->arena, w->state.path, ES_KNOWN, contract->facts.at[i]);
  bool needs_caps = !w->analysis->lists_only || w->relevance->has_wide_wrapping;
  for (size_t i = 0; needs_caps && i < prepared->program->variables.count; i++) {
    const es_ir_var *var = prepared->program->variables.at[i];
    if (var->is_buffer && var->extents && (var->is_parameter || var->is_declared))
      w->state.path =
          es_path_with(w->arena, w->state.path, ES_SIDE, es_contract_cap(cx, contract, var));
  }
  w->analysis->admitted = w->state.path;

  for (size_t i = 0; i < prepared->program->parameters.count; i++) {
    const es_ir_var *var = prepared->program->parameters.at[i];
    es_slot slot = {.value.term = contract->symbol_of[var->id], .is_set = es_bool(cx, true)};
    if (slot.value.term) slot.value.range = es_range_of_type(var->type.scalar);
    if (slot.value.term && es_exprs_contain(&contract->facts, es_ge0(cx, slot.value.term)))
      slot.value.range.lo = 0;
    if (var->is_buffer)
      es_walk_allocation(w, NULL, var, NULL);
    else
      w->slots[var->id] = slot;
  }
}

/* That no unsigned 64-bit parameter has its top bit set. */
static es_expr sizes_are_ordinary(const es_prepared *prepared) {
  es_ctx *cx = prepared->program->cx;
  es_ir_vars parameters = prepared->program->parameters;
  es_expr all = es_bool(cx, true);
  for (size_t i = 0; i < parameters.count; i++)
    if (!parameters.at[i]->is_buffer && parameters.at[i]->type.scalar == ES_UINT64)
      all = es_and(
          cx, all,
          es_le(cx, prepared->contract.symbol_of[parameters.at[i]->id], es_const(cx, INT64_MAX)));
  return all;
}

/* Walks the body once where `split` holds and once where it does not. True if a counter may wrap.
 */
static bool walk_program(es_analysis *analysis, es_kinds kinds, bool with_scalars, es_expr split) {
  const es_program *program = analysis->prepared->program;
  es_arena *arena = analysis->symbols.arena, *working = &program->cx->scratch;
  es_arena_mark mark = es_arena_save(working);
  es_walker w = {program->cx,
                 arena,
                 working,
                 analysis,
                 &analysis->prepared->relevance,
                 kinds,
                 .state = {.is_reached = true, .epoch = 1},
                 .lists_scalars = with_scalars,
                 .epochs = 1,
                 .resolved.arena = working,
                 .decided.arena = working,
                 .power_counts.arena = working,
                 .unrolled = 1,
                 .shared_symbols.arena = working};
  w.slots = ES_NEW(working, es_slot, program->variables.count);
  w.probed = ES_NEW(working, uint32_t, program->variables.count);
  w.homes = ES_NEW(working, const es_loop *, program->variables.count);
  analysis->regions = ES_NEW(arena, const es_region *, program->variables.count);
  if (es_failed(w.cx)) return false;
  pass_parameters(&w);
  es_state start = w.state;
  for (int holds = 1; holds >= 0; holds--) {
    es_walker_enter(&w, start);
    es_walker_learn(&w, ES_BRANCH, holds ? split : es_not(w.cx, split));
    es_walk_scope(&w, program->body);
    es_list_exit(&w);
  }
  es_arena_restore(working, mark);
  return w.has_wrapping_counter;
}

/* A `size_t` counter with a step above 1 wraps around if a size is near 2^64, which it can be where
 * another is 0. Apart, both cases are easy: in one nothing wraps, and in the other little runs. */
es_analysis es_analyse(const es_prepared *prepared, es_kinds kinds, bool with_scalars,
                       es_arena *arena) {
  es_analysis blank = {prepared, .symbols = {arena, {.arena = arena}}, .lists_only = !kinds},
              whole = blank;
  if (!walk_program(&whole, kinds, with_scalars, es_bool(arena->cx, true)) || !kinds) return whole;
  es_analysis by_cases = blank;
  by_cases.symbols = whole.symbols;
  walk_program(&by_cases, kinds, with_scalars, sizes_are_ordinary(prepared));
  by_cases.admitted = whole.admitted;
  return by_cases;
}
