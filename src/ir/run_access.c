/* Reads and writes, with the faults that they can meet. */
#include "ir/machine.h"

static bool is_inside(es_machine *m, es_fault fault) {
  if (fault.value >= 0 && fault.value < fault.limit) return true;
  es_machine_fault(m, fault);
  return false;
}

static void locate_element(es_machine *m, const es_ir_expr *e, int32_t lane, es_fault fault,
                           es_place *place) {
  const es_variable *buffer = &m->variables[e->var->id];
  es_wide offset = 0;
  bool inside = true, is_flat = e->count == 1;
  if (!buffer->extents && !is_flat)
    es_machine_give_up(m, e->span, "a buffer has no declared extent");
  fault.var = e->var;
  fault.limit = buffer->extents ? 1 : buffer->memory->size / es_bytes_of(place->type);
  for (size_t i = 0; buffer->extents && i < e->var->rank; i++)
    fault.limit = es_saturating_mul(fault.limit, es_wide_max(buffer->extents[i], 0));
  for (size_t i = 0; i < e->count && !m->has_ended; i++) {
    fault.value = es_machine_settle(m, e->operands[i], lane).integer;
    if (!is_flat) fault.dimension = (int)i;
    if (!is_flat) fault.limit = buffer->extents[i];
    inside &= is_inside(m, fault);
    offset = es_saturating_mul(offset, fault.limit) + fault.value;
  }
  if (m->has_ended || !inside) return;
  place->memory = buffer->memory;
  place->offset = offset * es_bytes_of(place->type);
}

enum { POINTER_BYTES = 8 };
/* What a row of a table, and the table, count as having while they have no extents. */
static const es_wide ample = (es_wide)1 << 28;

es_place es_machine_reach(es_machine *m, es_datum pointer, es_wide count, es_fault fault) {
  es_place place = {fault.site, fault.span, ES_UINT8};
  es_memory *memory = pointer.memory;
  if (m->has_ended) return place;
  fault.var = memory ? memory->var : NULL;
  if (!memory || memory->is_dead) {
    fault.cause = memory ? ES_FAULT_DANGLING : ES_FAULT_NULL;
    es_machine_fault(m, fault);
    return place;
  }
  place.is_entry = memory->var->is_table && !pointer.row;
  int unit = place.is_entry ? POINTER_BYTES : es_bytes_of(memory->var->type.scalar);
  fault.limit = memory->size / unit;
  if (memory->var->is_table) {
    fault.dimension = !place.is_entry;
    fault.limit = memory->extents ? memory->extents[fault.dimension] : ample;
  }
  bool starts_inside = pointer.integer >= 0 && pointer.integer < fault.limit * unit;
  fault.value =
      es_wide_floor_div(starts_inside || (pointer.integer >= 0 && fault.cause == ES_FAULT_EXTENT)
                            ? pointer.integer + count - 1
                            : pointer.integer,
                        unit);
  if (memory->var->is_member && (fault.value < 0 || fault.value >= fault.limit))
    es_machine_give_up(m, fault.span, "a pointer leaves its member of a struct");
  if (!is_inside(m, fault)) return place;
  place.memory = memory;
  place.offset = pointer.integer + (pointer.row ? (pointer.row - 1) * fault.limit * unit : 0);
  return place;
}

static bool is_on(es_machine *m, const es_ir_expr *mask, int32_t lane) {
  es_wide value = es_machine_settle(m, mask, lane).integer;
  return mask->type.lanes == 1 ? (value >> lane) & 1 : value != 0;
}

static void locate_pointee(es_machine *m, const es_ir_expr *e, int32_t lane, es_fault fault,
                           es_place *place) {
  es_datum pointer = es_machine_settle(m, e->operands[0], 0);
  if (e->count > 1 && !is_on(m, e->operands[1], lane)) return;
  int bytes = e->type.scalar == ES_POINTER ? POINTER_BYTES : es_bytes_of(place->type);
  pointer.integer += (es_wide)lane * bytes;
  *place = es_machine_reach(m, pointer, bytes, fault);
  place->type = e->type.scalar;
}

es_place es_machine_locate(es_machine *m, const es_ir_expr *e, int32_t lane, bool is_write) {
  es_place place = {.site = e, .span = e->span, .type = e->type.scalar};
  if (e->kind == ES_IR_USE) {
    place.scalar = e->var;
    place.offset = lane;
    return place;
  }
  es_fault fault = {ES_FAULT_INDEX, e, e->span, .is_write = is_write, .dimension = ES_FLAT};
  (e->kind == ES_IR_LOAD ? locate_element : locate_pointee)(m, e, lane, fault, &place);
  return place;
}

static void fault_at(es_machine *m, es_fault_cause cause, const es_place *place, bool is_write) {
  const es_memory *memory = place->memory;
  es_fault fault = {cause, place->site, place->span, memory ? memory->var : place->scalar,
                    .is_write = is_write};
  if (!es_machine_attends_to(m, &fault)) return;
  if (memory) fault.value = place->offset / es_bytes_of(fault.var->type.scalar);
  fault.element = es_element_text(fault.var, memory ? memory->extents : NULL, fault.value);
  es_machine_fault(m, fault);
}

static uint32_t locks_since(const es_machine *m, const es_held_lock *outer) {
  uint32_t bits = 0;
  for (const es_held_lock *lock = m->held; lock != outer; lock = lock->outer) bits |= lock->bit;
  return bits;
}

/* Whether an earlier iteration of a parallel loop that still runs, and shares `var`, made the
 * access, with none of the locks that this iteration has taken. */
static bool is_concurrent(const es_machine *m, const es_ir_var *var, es_touch touch) {
  for (const es_running_loop *loop = m->loop; loop && touch.time; loop = loop->outer)
    if (loop->is_parallel && loop->began < touch.time && touch.time <= loop->iteration_began &&
        !es_ir_is_private(loop->stmt, var) && !(touch.locks & locks_since(m, loop->held)))
      return true;
  return false;
}

/* Of the accesses of one kind, the one that is kept is concurrent whenever any of them is. */
static void touch_one(es_machine *m, es_touches *touches, const es_place *place, bool is_write) {
  const es_ir_var *var = place->scalar ? place->scalar : place->memory->var;
  for (size_t i = is_write ? 0 : 2; i < 4 && !m->has_ended && !m->wanted_time; i++) {
    es_touch other = touches->by[i / 2][i % 2];
    if (!is_concurrent(m, var, other)) continue;
    m->rival_time = other.time;
    fault_at(m, ES_FAULT_RACE, place, is_write);
  }
  es_touch *own = &touches->by[is_write][m->held != NULL];
  if (!is_concurrent(m, var, (es_touch){own->time}))
    *own = (es_touch){m->clock, locks_since(m, NULL)};
}

static void touch(es_machine *m, const es_place *place, bool is_write) {
  if (!m->parallel_depth || !es_machine_looks_for(m, ES_KIND_RACE)) return;
  if (++m->clock == UINT32_MAX) es_machine_give_up(m, place->span, "the run is too long");
  if (m->clock == m->wanted_time) fault_at(m, ES_FAULT_RACE, place, is_write);
  if (place->scalar) touch_one(m, &m->variables[place->scalar->id].touches, place, is_write);
  for (int i = 0; place->memory && i < es_bytes_of(place->type); i++) {
    es_page *page = es_memory_page(place->memory, place->offset + i);
    if (page && !page->touches) page->touches = ES_NEW(&m->arena, es_touches, ES_PAGE_BYTES);
    if (page && page->touches)
      touch_one(m, &page->touches[(size_t)(place->offset + i) % ES_PAGE_BYTES], place, is_write);
  }
}

es_datum es_machine_read(es_machine *m, const es_place *place) {
  es_datum datum = {0};
  bool is_set = true;
  if (m->has_ended) return datum;
  if (place->scalar) {
    const es_variable *variable = &m->variables[place->scalar->id];
    datum = variable->lanes[(size_t)place->offset];
    is_set = variable->is_set;
  } else if (place->memory && (place->is_entry || place->type == ES_POINTER)) {
    if (!place->is_entry || place->type != ES_POINTER)
      es_machine_give_up(m, place->span, "memory is read as a pointer, or a pointer as a number");
    if (place->offset % POINTER_BYTES) {
      es_machine_fault(m, (es_fault){ES_FAULT_TORN, place->site, place->span, place->memory->var});
      return (es_datum){.is_opaque = true};
    }
    return (es_datum){.memory = place->memory, .row = (int64_t)(place->offset / POINTER_BYTES) + 1};
  } else if (place->memory) {
    datum = es_datum_of_bits(place->type, es_memory_read(place->memory, place->offset,
                                                         es_bytes_of(place->type), &is_set));
    datum.is_opaque = es_memory_is_opaque(place->memory, place->offset, es_bytes_of(place->type));
    is_set |= place->memory->var->is_parameter || place->memory->var->is_constant;
    datum.is_opaque |= !is_set;
  }
  touch(m, place, false);
  if (!is_set && !place->is_padding && es_machine_looks_for(m, ES_KIND_UNINIT))
    fault_at(m, ES_FAULT_UNINIT, place, false);
  return datum;
}

void es_machine_write(es_machine *m, const es_place *place, es_datum datum) {
  if (place->memory && (place->is_entry || place->memory->var->is_constant))
    es_machine_give_up(m, place->span, "a table is written to");
  if (m->has_ended) return;
  touch(m, place, true);
  if (place->scalar) {
    m->variables[place->scalar->id].lanes[(size_t)place->offset] = datum;
    m->variables[place->scalar->id].is_set = true;
  } else if (place->memory) {
    es_memory_write(place->memory, place->offset, es_bytes_of(place->type),
                    es_datum_bits(place->type, datum), true);
    es_memory_set_opaque(place->memory, place->offset, es_bytes_of(place->type), datum.is_opaque);
  }
}
