/* Running the statements that make, end, copy and fill memory. */
#include "ir/machine.h"

void es_machine_run_heap(es_machine *m, const es_ir_stmt *s) {
  es_machine_allocate(m, s->var);
  es_variable *buffer = &m->variables[s->var->id];
  if (m->has_ended || s->on_stack) return;
  if (++m->run.allocations == m->options->failing_allocation || buffer->memory->size > PTRDIFF_MAX)
    buffer->memory = NULL;
}

void es_machine_run_release(es_machine *m, const es_ir_stmt *s) {
  es_datum pointer = es_machine_settle(m, s->value, 0);
  es_memory *memory = pointer.memory;
  if (m->has_ended || (!memory && !pointer.integer)) return;
  if (memory && memory->var->is_parameter)
    es_machine_give_up(m, s->span, "it frees its caller's memory");
  else if (!memory || pointer.integer || memory->is_dead ||
           memory->var->life != (s->on_stack ? ES_ON_STACK : ES_ON_HEAP))
    es_machine_fault(m, (es_fault){ES_FAULT_RELEASE, s, s->span, memory ? memory->var : NULL});
  else
    memory->is_dead = true;
}

static es_place reach(es_machine *m, const es_ir_stmt *s, const es_ir_expr *first, es_datum pointer,
                      es_wide count) {
  es_fault fault = {s->reason || s->action == ES_BYTES_EXPECT ? ES_FAULT_EXTENT : ES_FAULT_INDEX,
                    first,
                    first->span,
                    .is_write = first == s->target && es_ir_writes_bytes(s),
                    .dimension = ES_FLAT,
                    .words = s->reason};
  return es_machine_reach(m, pointer, count, fault);
}

static es_place moved(es_place place, es_wide bytes) {
  place.offset += bytes;
  return place;
}

void es_machine_run_bytes(es_machine *m, const es_ir_stmt *s) {
  bool copies = s->action == ES_BYTES_COPY;
  es_datum to = es_machine_settle(m, s->target->operands[0], 0), value = {.is_opaque = true};
  if (s->value)
    value = copies ? es_machine_settle(m, s->value->operands[0], 0)
                   : es_machine_evaluate(m, s->value, 0);
  es_wide count = es_machine_settle(m, s->byte_count, 0).integer;
  if (!count || m->has_ended) return;
  es_place source = copies ? reach(m, s, s->value, value, count) : (es_place){0};
  es_place target = reach(m, s, s->target, to, count);
  if (s->action == ES_BYTES_EXPECT || (!source.memory && !target.memory)) return;
  bool goes_down = source.memory == target.memory && source.offset < target.offset;
  for (es_wide i = 0; i < count && es_machine_step(m, s->span); i++) {
    es_wide at = goes_down ? count - 1 - i : i;
    es_place from = moved(copies ? source : target, at), here = moved(target, at);
    from.is_padding = (s->is_field && !s->is_field[(size_t)at]) ||
                      (from.memory && es_memory_is_padding(from.memory, from.offset));
    if (copies || s->action == ES_BYTES_READ) value = es_machine_read(m, &from);
    if (s->action != ES_BYTES_READ) es_machine_write(m, &here, value);
  }
}
