/* Listing the accesses, in elements of the buffer that owns the memory. */
#include "analysis/conflict.h"
#include "analysis/digits.h"
#include "analysis/walker.h"

enum { MAX_ALIGNED_DEPTH = 4 };

static bool is_listing(const es_walker *w) {
  return w->state.is_reached && !w->probe_depth && !es_failed(w->cx);
}

static es_access access_here(const es_walker *w, const void *site, es_span span, bool is_write) {
  return (es_access){site,    w->stmt,  span,     w->state.path,
                     w->loop, w->locks, is_write, .lane_range = es_bool(w->cx, true)};
}

const es_locks *es_with_lock(es_walker *w, const char *name) {
  return es_copy(w->arena, &(es_locks){name, w->locks}, 1, sizeof(es_locks));
}

static void list_scalar(es_walker *w, const void *site, es_span span, const es_ir_var *var,
                        bool is_write) {
  if (!w->lists_scalars || !is_listing(w) || !w->relevance->is_stored[var->id]) return;
  es_access access = access_here(w, site, span, is_write);
  access.var = var;
  access.home = w->homes[var->id];
  access.element = es_const(w->cx, 0);
  ES_PUSH(w->arena, w->analysis->accesses, access);
}

void es_list_scalar(es_walker *w, const es_ir_expr *e, bool is_write) {
  list_scalar(w, e, e->span, e->var, is_write);
}
void es_list_declaration(es_walker *w, const es_ir_stmt *s) {
  list_scalar(w, s, s->span, s->var, true);
}

void es_list_exit(es_walker *w) {
  if (is_listing(w))
    ES_PUSH(w->arena, w->analysis->exits,
            (es_exit){w->state.path, w->loop, w->analysis->accesses.count});
}

static es_expr add_lane(es_walker *w, es_access *access, es_expr count) {
  es_ctx *cx = w->cx;
  es_expr lane =
      es_symbol_new(&w->analysis->symbols, "lane", (es_symbol){.kind = ES_COUNTER}, ES_ANY_VALUE);
  ES_PUSH(w->arena, access->lanes, lane);
  access->lane_range = es_and(cx, access->lane_range, es_ge0(cx, lane));
  access->lane_range = es_and(cx, access->lane_range, es_lt(cx, lane, count));
  return lane;
}

/* In a vector, a symbol for data stands for one lane of it, which other lanes cannot share. */
static bool has_data(es_walker *w, es_expr offset) {
  es_exprs variables = es_variables_of(w->arena, &offset, 1);
  for (size_t i = 0; i < variables.count; i++)
    if (es_symbol_of(&w->analysis->symbols, variables.at[i])->kind > ES_COUNTER) return true;
  return false;
}

/* What a mask says whatever the data is. */
static es_expr without_data(es_walker *w, es_expr mask) {
  es_exprs parts = es_operands_of(&mask, ES_TERM_AND);
  es_expr known = es_bool(w->cx, true);
  for (size_t i = 0; i < parts.count; i++)
    if (!has_data(w, parts.at[i])) known = es_and(w->cx, known, parts.at[i]);
  return known;
}

/* NULL unless it is seen to be a whole number of units. */
static es_expr in_units(es_walker *w, es_expr bytes, es_expr unit) {
  es_ctx *cx = w->cx;
  es_division split = es_poly_divide(cx, bytes, unit);
  if (es_is_zero(split.rest)) return split.quotient;
  bool is_whole = !es_is_const(split.rest) && split.rest->depth <= MAX_ALIGNED_DEPTH &&
                  es_walker_proves(w, es_eq(cx, es_mod(cx, split.rest, unit), es_const(cx, 0)));
  return is_whole ? es_add(cx, split.quotient, es_div(cx, split.rest, unit)) : NULL;
}

/* For `bytes` at `offset`, in a buffer whose elements have `unit` bytes. */
static void place_bytes(es_walker *w, es_access *access, es_expr offset, es_expr bytes, int unit) {
  es_ctx *cx = w->cx;
  es_expr size = es_const(cx, unit), first = in_units(w, offset, size),
          count = first ? in_units(w, bytes, size) : NULL;
  access->is_partial = !count;
  if (access->is_partial)
    access->element = es_div(cx, es_add(cx, offset, add_lane(w, access, bytes)), size);
  else
    access->element =
        count == es_const(cx, 1) ? first : es_add(cx, first, add_lane(w, access, count));
}

static es_access access_to(es_walker *w, const void *site, es_span span, bool is_write,
                           const es_region *region) {
  es_access access = access_here(w, site, span, is_write);
  access.region = region->owner;
  access.var = region->owner->var;
  access.home = es_common_loop(region->owner->loop, w->loop); /* A pointer may leave the loop. */
  return access;
}

/* An atomic addition reads its target too. */
static void list_access(es_walker *w, es_access access) {
  if (access.is_write && w->stmt->kind == ES_IR_ATOMIC_ADD) {
    access.locks = es_with_lock(w, ES_ATOMIC_LOCK);
    es_access read = access;
    read.is_write = false;
    ES_PUSH(w->arena, w->analysis->accesses, read);
  }
  ES_PUSH(w->arena, w->analysis->accesses, access);
}

/* The row of a table stands as the first index. The table itself has no element, and takes -1. */
static void place_in_table(es_walker *w, es_access *access, const es_region *region) {
  es_expr *indices = ES_NEW(w->arena, es_expr, 2);
  if (!indices) return;
  indices[0] = region->row ? region->row : access->element;
  indices[1] = region->row ? access->element : es_const(w->cx, -1);
  access->indices = indices;
  access->element = NULL;
}

void es_list_range(es_walker *w, const es_reach_for *reach, es_value pointer, int32_t lanes) {
  es_ctx *cx = w->cx;
  if (!is_listing(w)) return;
  const es_region *region = pointer.region;
  es_access access =
      access_to(w, reach->fault.site, reach->fault.span, reach->fault.is_write, region);
  access.is_claim =
      (!lanes && w->stmt->action == ES_BYTES_EXPECT) || (region->var->is_table && !region->row);
  if (access.is_claim && w->analysis->lists_only) return;
  es_expr offset = pointer.term, bytes = reach->bytes;
  bool is_masked = lanes && !es_is_true(reach->when),
       is_unsure = is_masked && has_data(w, reach->when);
  es_expr when = is_unsure ? without_data(w, reach->when) : reach->when;
  if (is_masked && !es_is_true(when)) {
    es_expr lane = add_lane(w, &access, es_const(cx, lanes));
    access.lane_range =
        es_and(cx, access.lane_range,
               lanes > 1 ? es_replace(cx, when, es_lane_symbol(w, lanes), lane) : when);
    offset = es_add(cx, offset, es_mul(cx, bytes, lane));
  } else if (lanes) {
    bytes = es_scale(cx, ES_SMALL(lanes), bytes);
  }
  place_bytes(w, &access, offset, bytes, es_region_unit(region));
  access.is_partial |= is_unsure || (!lanes && w->stmt->action == ES_BYTES_SPOIL);
  if (region->var->is_table) place_in_table(w, &access, region);
  list_access(w, access);
}

void es_list_element(es_walker *w, const es_ir_expr *e, bool is_write, const es_region *region,
                     es_expr offset, const es_expr *indices) {
  if (!is_listing(w)) return;
  es_access access = access_to(w, e, e->span, is_write, region);
  if (offset && e->type.lanes > 1) {
    es_expr lane = add_lane(w, &access, es_const(w->cx, e->type.lanes));
    offset = has_data(w, offset)
                 ? NULL
                 : es_replace(w->cx, offset, es_lane_symbol(w, e->type.lanes), lane);
  }
  if (region == region->owner) access.indices = indices;
  if (offset && !access.indices)
    place_bytes(w, &access, offset, es_const(w->cx, es_bytes_of(e->type.scalar)),
                es_bytes_of(access.var->type.scalar));
  list_access(w, access);
}

void es_list_whole_buffer(es_walker *w, const es_ir_var *buffer, bool is_write) {
  es_ctx *cx = w->cx;
  const es_region *region = w->slots[buffer->id].value.region;
  es_expr *indices = ES_NEW(w->arena, es_expr, buffer->rank);
  if (!is_listing(w) || !region) return;
  es_access access = access_to(w, w->stmt, w->stmt->span, is_write, region);
  for (size_t i = 0; region->extents && i < buffer->rank; i++)
    indices[i] = add_lane(w, &access, region->extents[i]);
  int bytes = es_bytes_of(buffer->type.scalar);
  if (region->extents && region == region->owner && buffer->rank > 1)
    access.indices = indices;
  else if (region->extents)
    place_bytes(
        w, &access,
        es_scale(cx, ES_SMALL(bytes), es_flattened(cx, indices, region->extents, buffer->rank)),
        es_const(cx, bytes), es_region_unit(region->owner));
  ES_PUSH(w->arena, w->analysis->accesses, access);
}
