/* Running statements, and how a run ends. */
#include <string.h>

#include "ir/flow.h"
#include "ir/machine.h"

enum { STEPS_BETWEEN_CLOCK_READINGS = 1 << 14 };
typedef enum { GO_ON, BREAK, CONTINUE, STOP } next;

bool es_machine_looks_for(const es_machine *m, es_kind kind) {
  return kind == ES_KIND_MALFORMED || (m->options->kinds & ES_KIND_BIT(kind));
}

static void end_run(es_machine *m, es_run_outcome outcome, es_fault fault, const char *reason) {
  if (m->has_ended) return;
  m->has_ended = true;
  m->run.outcome = outcome;
  m->run.fault = fault;
  m->run.reason = reason;
}

void es_machine_give_up(es_machine *m, es_span span, const char *reason) {
  end_run(m, ES_RUN_UNFINISHED, (es_fault){.span = span}, reason);
}

static void record_counters(es_machine *m, const es_running_loop *loop) {
  if (!loop) return;
  record_counters(m, loop->outer);
  const es_ir_var *counter = es_loop_counter(&m->arena, loop->stmt);
  const es_variable *variable = counter ? &m->variables[counter->id] : NULL;
  if (variable && variable->is_set)
    ES_PUSH(&m->cx->keep, m->run.counters, (es_counter_value){counter, variable->lanes[0].integer});
}

/* Races and missing stores are judged only on runs that stay in bounds. */
bool es_machine_attends_to(const es_machine *m, const es_fault *fault) {
  es_kind kind = es_kind_of_fault(fault->cause),
          wanted = m->focus ? es_kind_of_fault(m->focus->cause) : kind;
  if (!es_machine_looks_for(m, kind)) return false;
  if (wanted != kind)
    return kind == ES_KIND_OUT_OF_BOUNDS && (wanted == ES_KIND_RACE || wanted == ES_KIND_UNWRITTEN);
  return !m->focus ||
         (kind == ES_KIND_RACE ? m->focus->var == fault->var : m->focus->site == fault->site);
}

void es_machine_fault(es_machine *m, es_fault fault) {
  es_kind kind = es_kind_of_fault(fault.cause);
  bool is_arithmetic = kind == ES_KIND_DIV_BY_ZERO || kind == ES_KIND_OVERFLOW;
  bool is_final = is_arithmetic || kind == ES_KIND_ASSERT || kind == ES_KIND_MALFORMED;
  if (m->has_ended || (!is_final && !es_machine_attends_to(m, &fault))) return;
  if (m->in_precondition && is_arithmetic) {
    end_run(m, ES_RUN_EXCLUDED, fault, "a precondition has no value");
  } else if (es_machine_looks_for(m, kind)) {
    end_run(m, ES_RUN_FAULTED, fault, NULL);
    record_counters(m, m->loop);
  } else {
    end_run(m, ES_RUN_UNFINISHED, fault, es_fault_message(m->cx, &fault));
  }
}

bool es_machine_step(es_machine *m, es_span span) {
  uint64_t steps = ++m->run.steps, limit = m->options->max_steps;
  if ((limit && steps > limit) ||
      (steps % STEPS_BETWEEN_CLOCK_READINGS == 0 && es_out_of_time(m->cx))) {
    m->run.ran_out_of_steps |= !m->has_ended;
    es_machine_give_up(m, span, "the run is too long");
  }
  if (es_failed(m->cx)) es_machine_give_up(m, span, "the context has failed");
  return !m->has_ended;
}

static void declare_scalar(es_machine *m, const es_ir_var *var) {
  es_variable *variable = &m->variables[var->id];
  es_datum *lanes =
      variable->lanes ? variable->lanes : ES_NEW(&m->arena, es_datum, (size_t)var->type.lanes);
  *variable = (es_variable){.lanes = lanes};
  for (int32_t i = 0; lanes && i < var->type.lanes; i++) lanes[i] = (es_datum){0};
  if (!lanes) es_machine_give_up(m, var->span, "the context has failed");
}

static void assign(es_machine *m, const es_ir_var *var, int32_t lane, es_datum datum) {
  if (m->has_ended) return;
  m->variables[var->id].lanes[lane] = datum;
  m->variables[var->id].is_set = true;
}

static void run_let(es_machine *m, const es_ir_stmt *s) {
  declare_scalar(m, s->var);
  for (int32_t lane = 0; s->value && lane < s->var->type.lanes; lane++)
    assign(m, s->var, lane, es_machine_evaluate(m, s->value, lane));
}

/* Those past the last bit share it, which can hide a race but not invent one. */
static es_held_lock lock_named(es_machine *m, const char *name) {
  enum { LAST_BIT = 31 };
  size_t bit = 0;
  while (bit < m->lock_names.count && strcmp(m->lock_names.at[bit], name) != 0) bit++;
  if (bit == m->lock_names.count && bit < LAST_BIT) ES_PUSH(&m->arena, m->lock_names, name);
  return (es_held_lock){m->held, UINT32_C(1) << bit};
}

typedef struct {
  es_place place;
  es_datum value;
} pending_store;

/* Every lane is computed before any is stored. */
static void run_store(es_machine *m, const es_ir_stmt *s) {
  size_t lanes = (size_t)s->target->type.lanes;
  es_arena_mark mark = es_arena_save(&m->cx->scratch);
  pending_store one, *stores = lanes == 1 ? &one : ES_NEW(&m->cx->scratch, pending_store, lanes);
  for (size_t i = 0; stores && i < lanes; i++)
    stores[i].value = es_machine_evaluate(m, s->value, (int32_t)i);
  for (size_t i = 0; stores && i < lanes; i++)
    stores[i].place = es_machine_locate(m, s->target, (int32_t)i, true);
  es_held_lock lock = {m->held};
  if (s->kind == ES_IR_ATOMIC_ADD) {
    lock = lock_named(m, ES_ATOMIC_LOCK);
    m->held = &lock;
  }
  for (size_t i = 0; stores && i < lanes; i++) {
    es_datum value = stores[i].value;
    if (s->kind == ES_IR_ATOMIC_ADD)
      value = es_machine_add(stores[i].place.type, es_machine_read(m, &stores[i].place), value);
    es_machine_write(m, &stores[i].place, value);
  }
  m->held = lock.outer;
  if (lanes > 1) es_arena_restore(&m->cx->scratch, mark);
}

static es_wide bytes_of(const es_ir_var *buffer, const es_wide *extents) {
  es_wide size = es_bytes_of(buffer->type.scalar);
  for (size_t i = 0; i < buffer->rank; i++)
    size = es_saturating_mul(size, es_wide_max(extents[i], 0));
  return size;
}

static bool evaluate_extents(es_machine *m, const es_ir_var *buffer) {
  es_wide *extents = m->variables[buffer->id].extents = ES_NEW(&m->arena, es_wide, buffer->rank);
  if (!extents) es_machine_give_up(m, buffer->span, "the context has failed");
  for (size_t i = 0; extents && i < buffer->rank; i++) {
    bool in_contract = buffer->is_parameter || buffer->is_declared;
    extents[i] = in_contract ? es_machine_contract_value(m, buffer->extents[i])
                             : es_machine_settle(m, buffer->extents[i], 0).integer;
  }
  return !m->has_ended;
}

void es_machine_allocate(es_machine *m, const es_ir_var *buffer) {
  es_variable *variable = &m->variables[buffer->id];
  if (buffer->extents && !evaluate_extents(m, buffer)) return;
  es_memory *memory = variable->memory = ES_NEW(&m->arena, es_memory, 1);
  if (!memory) {
    es_machine_give_up(m, buffer->span, "the context has failed");
    return;
  }
  *memory = (es_memory){buffer,
                        variable->extents,
                        buffer->extents ? bytes_of(buffer, variable->extents) : PTRDIFF_MAX,
                        m->options->fill,
                        es_range_of_type(buffer->type.scalar),
                        .pages.arena = &m->arena};
  if (memory->size > PTRDIFF_MAX && buffer->life != ES_ON_HEAP)
    end_run(m, ES_RUN_EXCLUDED, (es_fault){.span = buffer->span},
            "a buffer is larger than PTRDIFF_MAX bytes");
}

static void run_alias(es_machine *m, const es_ir_stmt *s) {
  const es_variable *target = &m->variables[s->aliased->id];
  if (!target->extents) es_machine_give_up(m, s->span, "a buffer has no declared extent");
  if (!evaluate_extents(m, s->var)) return;
  m->variables[s->var->id].memory = target->memory;
  es_fault fault = {ES_FAULT_ALIAS,
                    s,
                    s->span,
                    s->var,
                    .value = bytes_of(s->var, m->variables[s->var->id].extents),
                    .limit = bytes_of(s->aliased, target->extents)};
  if (fault.value > fault.limit) es_machine_fault(m, fault);
}

static void touch_all(es_machine *m, const es_ir_stmt *s, const es_ir_var *buffer, bool is_write) {
  const es_variable *variable = &m->variables[buffer->id];
  es_place place = {s, s->span, buffer->type.scalar, .memory = variable->memory};
  es_wide size = variable->extents && !m->has_ended ? bytes_of(buffer, variable->extents) : 0;
  for (; place.offset < size && es_machine_step(m, s->span);
       place.offset += es_bytes_of(place.type)) {
    uint64_t any = es_memory_filler(place.memory, place.offset / es_bytes_of(place.type));
    if (is_write)
      es_machine_write(m, &place, es_datum_of_bits(place.type, any));
    else
      es_machine_read(m, &place);
  }
}

static void run_external_call(es_machine *m, const es_ir_stmt *s) {
  const es_external_call *call = &s->call;
  for (size_t i = 0; i < call->scalar_count; i++)
    for (int32_t lane = 0; lane < call->scalars[i]->type.lanes; lane++)
      es_machine_evaluate(m, call->scalars[i], lane);
  for (size_t i = 0; i < call->buffer_count; i++) touch_all(m, s, call->buffers[i], false);
  for (size_t i = 0; i < call->result_count && !m->has_ended; i++) {
    if (call->allocates) es_machine_allocate(m, call->results[i]);
    touch_all(m, s, call->results[i], true);
  }
}

static void end_life(es_machine *m, const es_ir_var *buffer) {
  es_memory *memory = m->variables[buffer->id].memory;
  if (memory && memory->var == buffer) memory->is_dead = true;
}

static void end_scope_of(es_machine *m, const es_ir_stmt *s) {
  if (s->var && s->kind != ES_IR_FREE && s->kind != ES_IR_HEAP) end_life(m, s->var);
  for (size_t i = 0; s->call.allocates && i < s->call.result_count; i++)
    end_life(m, s->call.results[i]);
}

static next run_stmt(es_machine *m, const es_ir_stmt *s);

static next run_scope(es_machine *m, const es_ir_stmt *s) {
  next after = s ? run_stmt(m, s) : GO_ON;
  if (s) end_scope_of(m, s);
  return after;
}

static next run_block(es_machine *m, const es_ir_stmt *s) {
  next after = GO_ON;
  size_t count = 0;
  while (count < s->statements.count && after == GO_ON)
    after = run_stmt(m, s->statements.at[count++]);
  while (count) end_scope_of(m, s->statements.at[--count]);
  return after;
}

/* Gives a `for` loop's variable its next value; false if the loop is over. */
static bool count_up(es_machine *m, const es_ir_stmt *s, es_wide value, es_wide stop) {
  es_scalar type = s->var->type.scalar;
  if (!es_range_holds(es_range_of_type(type), value))
    es_machine_fault(m, (es_fault){ES_FAULT_ARITHMETIC, s, s->span, .type = type, .value = value});
  declare_scalar(m, s->var);
  assign(m, s->var, 0, (es_datum){.integer = value});
  return value < stop;
}

static next run_loop(es_machine *m, const es_ir_stmt *s) {
  bool counts = s->kind == ES_IR_FOR;
  es_wide value = counts ? es_machine_settle(m, s->start, 0).integer : 0;
  es_wide stop = counts ? es_machine_settle(m, s->stop, 0).integer : 0;
  bool may_thread = !s->when || es_machine_settle(m, s->when, 0).integer;
  es_running_loop loop = {m->loop,  s,        may_thread && s->mode != ES_SERIAL,
                          m->clock, m->clock, m->held};
  m->loop = &loop;
  m->parallel_depth += loop.is_parallel;
  next after = GO_ON;
  while (after != BREAK && after != STOP && es_machine_step(m, s->span) &&
         (counts ? count_up(m, s, value++, stop)
                 : es_machine_settle(m, s->condition, 0).integer != 0)) {
    loop.iteration_began = m->clock;
    after = run_scope(m, s->body);
    if (after == GO_ON || after == CONTINUE) after = run_scope(m, s->step);
  }
  m->parallel_depth -= loop.is_parallel;
  m->loop = loop.outer;
  return after == STOP ? STOP : GO_ON;
}

static next run_critical(es_machine *m, const es_ir_stmt *s) {
  es_held_lock lock = lock_named(m, s->lock);
  m->held = &lock;
  next after = run_scope(m, s->body);
  m->held = lock.outer;
  return after;
}

static void run_assertion(es_machine *m, const es_ir_stmt *s) {
  m->in_precondition = s->kind == ES_IR_REQUIRE;
  es_fault fault = {.cause = ES_FAULT_ASSERT, .site = s, .span = s->span, .words = s->reason};
  bool holds = es_machine_settle(m, s->condition, 0).integer;
  if (!holds && m->in_precondition) end_run(m, ES_RUN_EXCLUDED, fault, "a precondition is false");
  if (!holds) es_machine_fault(m, fault);
  m->in_precondition = false;
}

static void run_return(es_machine *m, const es_ir_stmt *s) {
  for (int32_t lane = s->value ? s->value->type.lanes : 0; lane-- > 0;) {
    es_datum datum = es_machine_evaluate(m, s->value, lane);
    m->run.returned = es_is_floating(s->value->type.scalar) ? datum.real : (double)datum.integer;
  }
}

static next run_stmt(es_machine *m, const es_ir_stmt *s) {
  if (!es_machine_step(m, s->span)) return STOP;
  switch (s->kind) {
  case ES_IR_BLOCK: return run_block(m, s);
  case ES_IR_LET:
  case ES_IR_ALLOCATE:
    if (s->var->is_buffer)
      es_machine_allocate(m, s->var);
    else
      run_let(m, s);
    break;
  case ES_IR_STORE:
  case ES_IR_ATOMIC_ADD: run_store(m, s); break;
  case ES_IR_IF:
    return run_scope(m, es_machine_settle(m, s->condition, 0).integer ? s->then : s->otherwise);
  case ES_IR_FOR:
  case ES_IR_WHILE: return run_loop(m, s);
  case ES_IR_BREAK: return BREAK;
  case ES_IR_CONTINUE: return CONTINUE;
  case ES_IR_RETURN: run_return(m, s); return STOP;
  case ES_IR_ASSERT:
  case ES_IR_REQUIRE: run_assertion(m, s); break;
  case ES_IR_FREE: end_life(m, s->var); break;
  case ES_IR_ALIAS: run_alias(m, s); break;
  case ES_IR_SYNC_THREADS: break;
  case ES_IR_HALT:
    end_run(m, ES_RUN_EXCLUDED, (es_fault){.span = s->span}, "the program ends");
    break;
  case ES_IR_HEAP: es_machine_run_heap(m, s); break;
  case ES_IR_RELEASE: es_machine_run_release(m, s); break;
  case ES_IR_BYTES: es_machine_run_bytes(m, s); break;
  case ES_IR_CRITICAL: return run_critical(m, s);
  case ES_IR_EXTERNAL_CALL: run_external_call(m, s); break;
  case ES_IR_FREE_EXTERNAL:
    for (size_t i = 0; i < s->call.buffer_count; i++) end_life(m, s->call.buffers[i]);
    break;
  case ES_IR_UNSUPPORTED: es_machine_give_up(m, s->span, s->reason); break;
  }
  return GO_ON;
}

void es_machine_set_parameter(es_machine *m, const es_ir_var *var, es_datum datum) {
  declare_scalar(m, var);
  assign(m, var, 0, datum);
}

void es_machine_run_body(es_machine *m) { run_scope(m, m->prepared->program->body); }
