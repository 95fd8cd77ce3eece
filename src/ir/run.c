/* A run from its arguments to its outcome. */
#include "base/text.h"
#include "ir/machine.h"

es_prepared es_prepare(const es_program *program, es_arena *arena) {
  es_prepared prepared = {program, es_contract_of(program, arena), {0}};
  prepared.relevance = es_relevance_of(program, arena);
  return prepared;
}

bool es_is_steered_by_data(const es_prepared *prepared) {
  for (size_t i = 0; i < prepared->program->expr_count; i++)
    if (prepared->relevance.of_expr[i].reach && prepared->relevance.of_expr[i].is_data) return true;
  return false;
}

es_wide es_machine_contract_value(es_machine *m, const es_ir_expr *e) {
  es_expr term = es_contract_term(m->cx, &m->prepared->contract, e);
  return es_failed(m->cx)
             ? 0
             : es_int_clamp(m->cx, es_evaluate(m->cx, term, &m->arguments), ES_UNBOUNDED);
}

static void exclude(es_machine *m, const char *reason) {
  es_machine_give_up(m, m->prepared->program->span, reason);
  m->run.outcome = ES_RUN_EXCLUDED;
}

static void pass_scalars(es_machine *m) {
  const es_program *program = m->prepared->program;
  const es_contract *contract = &m->prepared->contract;
  for (size_t i = 0; i < program->parameters.count; i++) {
    const es_ir_var *var = program->parameters.at[i];
    es_datum datum = {.real = m->options->fill.first};
    if (es_ir_is_integer_scalar(var) && !es_failed(m->cx)) {
      int64_t argument = m->options->arguments[m->arguments.count];
      datum = (es_datum){.integer = var->type.scalar == ES_UINT64 ? (es_wide)(uint64_t)argument
                                                                  : argument};
      ES_PUSH(&m->arena, m->arguments,
              (es_binding){contract->symbol_of[var->id], es_int_from_wide(m->cx, datum.integer)});
    }
    if (!var->is_buffer) es_machine_set_parameter(m, var, datum);
  }
  if (!es_model_satisfies(m->cx, &m->arguments, contract->domains))
    exclude(m, "an argument does not fit its type");
  else if (!es_model_satisfies(m->cx, &m->arguments, contract->facts))
    exclude(m, "the arguments break the contract");
}

static void place_cell(es_machine *m, es_memory *memory, es_cell cell) {
  es_scalar type = memory->var->type.scalar;
  es_wide value = type == ES_UINT64 ? (es_wide)(uint64_t)cell.value : cell.value;
  es_wide offset = (es_wide)cell.element * es_bytes_of(type);
  if (offset < 0 || offset >= memory->size) return;
  if (!es_is_floating(type) && !es_range_holds(memory->values, value))
    exclude(m, "an element is outside the values of its buffer");
  es_datum datum = {.integer = value,
                    .real = es_is_floating(type) ? es_round_to(type, (double)value) : 0};
  es_memory_write(memory, offset, es_bytes_of(type), es_datum_bits(type, datum), false);
}

static void pass_buffer(es_machine *m, size_t position) {
  const es_ir_var *var = m->prepared->program->parameters.at[position];
  es_machine_allocate(m, var);
  if (m->has_ended) return;
  es_memory *memory = m->variables[var->id].memory;
  if (var->lowest) {
    es_wide lowest = es_machine_contract_value(m, var->lowest);
    memory->values = es_range_meet(memory->values,
                                   (es_range){lowest, es_machine_contract_value(m, var->highest)});
  }
  for (size_t i = 0; i < m->options->cell_count && !m->has_ended; i++)
    if (m->options->cells[i].parameter == position) place_cell(m, memory, m->options->cells[i]);
}

static void check_written(es_machine *m, es_memory *memory) {
  const es_ir_var *var = memory->var;
  int bytes = es_bytes_of(var->type.scalar);
  bool is_stored = true;
  es_wide offset = 0;
  for (; offset < memory->size && !es_failed(m->cx); offset++) {
    es_memory_read(memory, offset, 1, &is_stored);
    if (!is_stored && !es_memory_is_padding(memory, offset)) break;
  }
  if (offset >= memory->size || es_failed(m->cx)) return;
  es_fault fault = {ES_FAULT_UNWRITTEN, var, var->span, var, .value = offset / bytes};
  fault.element = es_element_text(var, memory->extents, fault.value);
  es_machine_fault(m, fault);
}

static void report_stores(const es_machine *m, size_t position, es_memory *memory) {
  es_scalar type = memory->var->type.scalar;
  int bytes = es_bytes_of(type);
  for (size_t i = 0; i < memory->page_starts.count; i++) {
    es_wide start = memory->page_starts.at[i];
    for (es_wide offset = start; offset < start + ES_PAGE_BYTES && offset < memory->size;
         offset += bytes) {
      bool is_stored = false;
      es_datum datum = es_datum_of_bits(type, es_memory_read(memory, offset, bytes, &is_stored));
      if (is_stored)
        m->options->report_element(m->options->data, position, (int64_t)(offset / bytes),
                                   es_is_floating(type) ? datum.real : (double)datum.integer);
    }
  }
}

static void run_once(es_machine *m) {
  es_ir_vars parameters = m->prepared->program->parameters;
  m->arena = (es_arena){.cx = m->cx};
  m->variables = ES_NEW(&m->arena, es_variable, m->prepared->program->variables.count);
  if (es_machine_step(m, m->prepared->program->span)) pass_scalars(m);
  for (size_t i = 0; i < parameters.count && !m->has_ended; i++)
    if (parameters.at[i]->is_buffer) pass_buffer(m, i);
  es_machine_run_body(m);
  for (size_t i = 0; i < parameters.count && !m->has_ended; i++)
    if (parameters.at[i]->must_be_written && parameters.at[i]->extents &&
        es_machine_looks_for(m, ES_KIND_UNWRITTEN))
      check_written(m, m->variables[parameters.at[i]->id].memory);
  if (es_failed(m->cx)) es_machine_give_up(m, m->prepared->program->span, "the context has failed");
  if (!m->has_ended) m->run.outcome = ES_RUN_FINISHED;
  for (size_t i = 0; i < parameters.count && !m->has_ended && m->options->report_element; i++)
    if (parameters.at[i]->is_buffer) report_stores(m, i, m->variables[parameters.at[i]->id].memory);
  es_arena_free(&m->arena);
}

const char *es_counters_text(es_ctx *cx, es_counter_values counters) {
  es_text text = {.arena = &cx->keep};
  for (size_t i = 0; i < counters.count; i++)
    es_text_printf(&text, "%s%s = %s", i ? ", " : "", counters.at[i].var->name,
                   es_wide_text(cx, counters.at[i].value));
  return es_text_string(&text);
}

/* A race is reported at the access that writes, with the other one in words. */
static es_run join_rivals(es_ctx *cx, es_run earlier, es_run later) {
  es_run writer = later.fault.is_write ? later : earlier;
  const es_run *other = later.fault.is_write ? &earlier : &later;
  es_text text = {.arena = &cx->keep};
  es_text_printf(&text, "also %s", other->fault.is_write ? "written" : "read");
  if (other->fault.span.line != writer.fault.span.line)
    es_text_printf(&text, " on line %u", other->fault.span.line);
  if (other->counters.count) es_text_printf(&text, " at %s", es_counters_text(cx, other->counters));
  writer.fault.rival = es_text_string(&text);
  return writer;
}

es_run es_execute(const es_prepared *prepared, const es_run_options *options,
                  const es_fault *focus) {
  es_machine fresh = {
      .cx = prepared->program->cx, .prepared = prepared, .options = options, .focus = focus};
  es_machine first = fresh;
  run_once(&first);
  if (first.run.outcome != ES_RUN_FAULTED || first.run.fault.cause != ES_FAULT_RACE)
    return first.run;
  fresh.wanted_time =
      first.rival_time; /* Memory keeps only times, so a second run finds the access. */
  run_once(&fresh);
  return fresh.run.outcome == ES_RUN_FAULTED ? join_rivals(fresh.cx, fresh.run, first.run)
                                             : fresh.run;
}

es_run_result es_ir_run(es_program *program, const es_run_options *options) {
  es_run_result failure = {.message = "the context has failed"};
  if (!es_ir_expect_verified(program)) return failure;
  es_ctx *cx = program->cx;
  es_arena arena = {.cx = cx};
  es_prepared prepared = es_prepare(program, &arena);
  if (prepared.contract.symbols.count && !options->arguments)
    es_fail(cx, ES_BAD_INPUT, "`%s` has integer parameters, but no arguments were given",
            program->name);
  es_run run = es_failed(cx) ? (es_run){0} : es_execute(&prepared, options, NULL);
  es_arena_free(&arena);
  if (es_failed(cx)) return failure;
  bool faulted = run.outcome == ES_RUN_FAULTED;
  return (es_run_result){run.outcome, es_kind_of_fault(run.fault.cause), run.fault.span,
                         faulted ? es_fault_message(cx, &run.fault) : run.reason, run.returned};
}
