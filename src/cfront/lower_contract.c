/* A call, held against its callee's contract. */
#include "base/text.h"
#include "cfront/calls.h"
#include "ir/contract.h"

/* What the contract says of one pointer. */
typedef struct {
  const es_c_variable *variable;
  const char *name;  /* In the callee's words. */
  es_ir_var *buffer; /* Stands in for it, to take the clauses. */
  es_ir_expr *pointer;
  es_ir_expr *bytes; /* Of its extent, once that has been demanded. */
} demand;

typedef struct {
  es_c_names names;
  es_c_call *call;
  ES_VECTOR(demand) demands;
  es_ir_exprs assumptions;
} contract;

/* Memory of the size of an array that is held in parts, and can stay so. */
static es_ir_expr *stand_in_for(es_lowering *l, const es_c_variable *array) {
  es_c_variable copy = {array->declaration, .name = array->name, array->type};
  es_lower_store(l, &copy);
  if (copy.buffer) es_lower_emit(l, es_ir_let(l->program, copy.buffer, NULL));
  return copy.buffer ? es_ir_address(l->program, copy.buffer) : NULL;
}

static demand *demand_on(contract *k, es_c_variable *v, const char *name, bool needs_contents) {
  es_lowering *l = k->names.l;
  for (size_t i = 0; i < k->demands.count; i++)
    if (k->demands.at[i].variable == v) return &k->demands.at[i];
  es_c_shape shape = es_lower_shape(
      l, v->is_member ? (CXCursor){CXCursor_InvalidFile} : v->declaration, v->type, true);
  const es_ir_expr *culprit = NULL;
  for (size_t i = 0; i < shape.extents.count; i++)
    if (shape.extents.at[i] && es_contract_objection(l->cx, shape.extents.at[i], true, &culprit))
      shape.extents.at[i] = NULL;
  es_ir_var *buffer = es_lower_buffer(l, name, shape);
  if (!buffer) return NULL;
  es_ir_expr *pointer = needs_contents ? NULL : stand_in_for(l, v->pointee);
  if (!pointer) pointer = es_lower_read(l, k->call->cursor, es_place_of(v));
  ES_PUSH(&l->unit->arena, k->demands, (demand){v, buffer->name, buffer, pointer});
  return es_failed(l->cx) ? NULL : &k->demands.at[k->demands.count - 1];
}

static void find_name(void *data, const char *name, es_ir_var **var, es_ir_expr **constant) {
  contract *k = data;
  es_lowering *l = k->names.l;
  bool is_parameter = false;
  es_c_variable *v = es_find_place(&k->names, name, &is_parameter, constant).variable;
  const demand *d =
      v && es_c_scalar(l->unit, v->type) == ES_POINTER ? demand_on(k, v, name, true) : NULL;
  if (is_parameter)
    *var = d                ? d->buffer
           : v && v->scalar ? v->scalar
                            : es_ir_scalar(l->program, name, (es_type){ES_NO_TYPE, 1});
}

static void note_check(contract *k, const void *site, const char *check) {
  es_lowering *l = k->names.l;
  const char **names = ES_NEW(&l->cx->keep, const char *, k->names.count);
  CXCursor named = k->names.directive.unit ? k->names.directive.declaration : l->definition;
  const char **types = ES_NEW(&l->cx->keep, const char *, k->names.count);
  for (size_t i = 0; names && types && i < k->names.count; i++) {
    CXCursor parameter = l->clang->Cursor_getArgument(named, (unsigned)i);
    names[i] = es_unit_name(l->unit, parameter);
    types[i] = es_is_integer(es_c_type_of(l->unit, parameter))
                   ? es_unit_text(l->unit, l->clang->getTypeSpelling(es_lower_type(l, parameter)))
                   : NULL;
  }
  ES_PUSH(&l->cx->keep, l->whole->origin->call_checks,
          (es_c_call_check){site,
                            l->call->span,
                            k->call->name,
                            {names, k->names.count},
                            {types, k->names.count},
                            check});
}

/* Faults of the call are placed at the call. */
static es_ir_expr *exact(contract *k, es_ir_expr *e) {
  es_program_set_place(k->names.l->program, k->names.l->call->span);
  return es_ir_exact(k->names.l->program, e);
}

static void demand_truth(contract *k, es_ir_expr *condition, const char *text) {
  es_lowering *l = k->names.l;
  es_ir_stmt *s = es_ir_assert(l->program, exact(k, condition));
  if (s) s->reason = es_format(l->cx, "`%s` in the contract of `%s`", text, k->call->name);
  es_lower_emit(l, s);
  note_check(k, s, es_format(l->cx, "REPRO_ASSERT(%s)", text));
}

static void demand_not_negative(contract *k, es_ir_expr *e) {
  es_lowering *l = k->names.l;
  if (e->kind == ES_IR_INT || (e->kind == ES_IR_USE && !es_is_signed(e->type.scalar))) return;
  demand_truth(k, es_lower_compare(l, ES_GE, e, es_lower_zero(l, ES_INT64)),
               es_format(l->cx, "%s >= 0", es_text_at(l->cx, e->span)));
}

static void demand_sizes_in(contract *k, es_ir_expr *e) {
  for (size_t i = 0; i < e->count; i++) demand_sizes_in(k, e->operands[i]);
  if (e->kind == ES_IR_USE) demand_not_negative(k, e);
}

static es_ir_stmt *act(contract *k, const demand *d, es_bytes_action action, es_ir_expr *pointer,
                       es_ir_expr *bytes) {
  es_lowering *l = k->names.l;
  es_ir_expr *count = es_lower_convert(l, exact(k, bytes), ES_UINT64);
  es_ir_stmt *s = es_ir_bytes(l->program, action, pointer,
                              es_ir_opaque(l->program, (es_type){ES_UINT8, 1}, NULL, 0), count);
  if (s)
    s->reason = es_format(l->cx, "the extent that `%s` declares for `%s`", k->call->name, d->name);
  return s;
}

static es_ir_expr *times(es_lowering *l, es_ir_expr *a, es_ir_expr *b) {
  return es_ir_binary(l->program, ES_OP_MUL, a, b);
}

static es_ir_stmt *for_each(contract *k, es_ir_var *counter, es_ir_expr *count, es_ir_stmt *body) {
  es_lowering *l = k->names.l;
  if (counter) counter->is_temporary = true;
  return es_ir_for(l->program, counter, es_lower_zero(l, ES_INT64), exact(k, count), ES_SERIAL,
                   body);
}

static void demand_values(contract *k, const demand *d, es_ir_expr *count) {
  es_lowering *l = k->names.l;
  es_program *p = l->program;
  const es_ir_var *buffer = d->buffer;
  es_ir_var *counter = es_ir_scalar(p, "element", (es_type){ES_INT64, 1});
  es_ir_stmt *outer = es_lower_open_block(l);
  es_ir_expr *value =
      es_lower_keep(l, es_ir_deref(p, buffer->type,
                                   es_ir_offset(p, d->pointer, es_ir_use(p, counter),
                                                es_bytes_of(buffer->type.scalar))));
  es_ir_expr *is_inside = es_ir_if_then_else(p, es_lower_compare(l, ES_GE, value, buffer->lowest),
                                             es_lower_compare(l, ES_LE, value, buffer->highest),
                                             es_lower_zero(l, ES_INT32));
  es_ir_stmt *s = es_ir_assert(p, exact(k, is_inside));
  const char *lowest = es_text_at(l->cx, buffer->lowest->span),
             *highest = es_text_at(l->cx, buffer->highest->span);
  if (s)
    s->reason = es_format(l->cx, "`values %s in %s .. %s` in the contract of `%s`", d->name, lowest,
                          highest, k->call->name);
  es_lower_emit(l, s);
  note_check(k, s,
             es_format(l->cx,
                       "for (long long repro_k = 0; repro_k < (%s); repro_k++) "
                       "REPRO_ASSERT(%s[repro_k] >= (%s) && %s[repro_k] <= (%s))",
                       es_text_at(l->cx, count->span), d->name, lowest, d->name, highest));
  es_ir_stmt *body = es_lower_close_block(l, outer);
  es_lower_emit(l, for_each(k, counter, count, body));
}

static const char *extent_text(es_lowering *l, const es_ir_var *buffer, size_t dimension) {
  const es_ir_expr *e = buffer->extents[dimension];
  if (e->kind == ES_IR_INT) return es_wide_text(l->cx, e->integer);
  bool is_scaled = buffer->record && dimension + 1 == buffer->rank;
  return es_format(l->cx, "(long long)(%s) * %d",
                   es_text_at(l->cx, (is_scaled ? e->operands[0] : e)->span),
                   is_scaled ? buffer->record : 1);
}

static void demand_extent(contract *k, demand *d) {
  es_lowering *l = k->names.l;
  const es_ir_var *buffer = d->buffer;
  es_ir_expr *count = NULL;
  const char *text = "1";
  for (size_t i = 0; i < buffer->rank; i++) {
    demand_sizes_in(k, buffer->extents[i]);
    if (buffer->extents[i]->count) demand_not_negative(k, buffer->extents[i]);
    count = count ? times(l, count, buffer->extents[i]) : buffer->extents[i];
    text = es_format(l->cx, "%s * %s", text, extent_text(l, buffer, i));
  }
  int unit = es_bytes_of(buffer->type.scalar);
  d->bytes = times(l, count, es_ir_int(l->program, ES_INT64, unit));
  es_ir_stmt *check = act(k, d, ES_BYTES_EXPECT, d->pointer, d->bytes);
  es_lower_emit(l, check);
  if (check)
    note_check(k, check->target, es_format(l->cx, "repro_touch(%s, %s * %d)", d->name, text, unit));
  if (buffer->lowest) demand_values(k, d, count);
}

static bool is_output(const demand *d) {
  return d->buffer->must_be_written || d->buffer->is_scratch;
}

/* The callee may read what it is not told to write, and write what is not const. Its arguments may
 * overlap, so all reads come first. */
static void stand_in_for_body(contract *k) {
  es_lowering *l = k->names.l;
  for (size_t i = 0; i < k->demands.count; i++) {
    const demand *d = &k->demands.at[i];
    if (d->bytes && !is_output(d)) es_lower_emit(l, act(k, d, ES_BYTES_READ, d->pointer, d->bytes));
  }
  for (size_t i = 0; i < k->demands.count; i++) {
    const demand *d = &k->demands.at[i];
    if (d->bytes &&
        (is_output(d) || !es_lower_is_read_only(l, es_c_pointee(l->unit, d->variable->type))))
      es_lower_emit(l, act(k, d, d->buffer->must_be_written ? ES_BYTES_FILL : ES_BYTES_SPOIL,
                           d->pointer, d->bytes));
  }
}

static bool has_extents(const demand *d) {
  for (size_t i = 0; d && i < d->buffer->rank; i++)
    if (!d->buffer->extents[i]) return false;
  return d != NULL;
}

static void demand_rows(contract *k, const demand *d) {
  es_lowering *l = k->names.l;
  es_program *p = l->program;
  const es_ir_var *table = d->buffer;
  for (size_t i = 0; i < 2; i++) demand_sizes_in(k, table->extents[i]);
  es_ir_var *counter = es_ir_scalar(p, "row", (es_type){ES_INT64, 1});
  es_ir_expr *row =
      es_ir_deref(p, (es_type){ES_POINTER, 1},
                  es_ir_offset(p, d->pointer, es_ir_use(p, counter), (int32_t)sizeof(void *)));
  es_ir_stmt *check =
      act(k, d, ES_BYTES_EXPECT, row,
          times(l, table->extents[1], es_ir_int(p, ES_INT64, es_bytes_of(table->type.scalar))));
  es_lower_emit(l, for_each(k, counter, table->extents[0], check));
}

bool es_declares_extent(es_lowering *l, CXCursor declaration) {
  for (int i = 0; i < l->clang->Cursor_getNumArguments(declaration); i++) {
    enum CXTypeKind kind =
        es_lower_type(l, l->clang->Cursor_getArgument(declaration, (unsigned)i)).kind;
    if (kind == CXType_ConstantArray || kind == CXType_VariableArray) return true;
  }
  return false;
}

static bool has_own_extent(const es_lowering *l, const es_c_variable *parameter) {
  return es_c_is_array(l->unit, parameter->type) && parameter->type.kind != CXType_IncompleteArray;
}

void es_lower_contract(es_c_call *c, es_c_names names, es_c_directives directives, bool has_body) {
  es_lowering *l = names.l;
  contract k = {names, c};
  for (size_t i = 0; i < names.count; i++) {
    es_c_variable *v = names.arguments[i];
    if (has_own_extent(l, v) && !v->pointee) demand_on(&k, v, v->name, true);
  }
  es_apply_directives(&k.names,
                      &(es_directive_scope){l->program, find_name, &k, es_has_part, &k.assumptions},
                      directives);
  for (size_t i = 0; has_body && i < names.count; i++)
    if (has_own_extent(l, names.arguments[i]) && names.arguments[i]->pointee)
      demand_on(&k, names.arguments[i], names.arguments[i]->name, false);
  for (size_t i = 0; i < k.assumptions.count && !es_failed(l->cx); i++)
    demand_truth(&k, k.assumptions.at[i], es_text_at(l->cx, k.assumptions.at[i]->span));
  for (size_t i = 0; !has_body && i < names.count && !es_failed(l->cx); i++) {
    es_c_variable *v = names.arguments[i];
    bool is_pointer = es_c_scalar(l->unit, v->type) == ES_POINTER;
    const demand *d = is_pointer && !v->pointee ? demand_on(&k, v, v->name, true) : NULL;
    bool hides_pointers =
        es_c_holds_pointer(l->unit, is_pointer ? es_c_pointee(l->unit, v->type) : v->type);
    if (hides_pointers || (is_pointer && !has_extents(d)))
      es_lower_refuse(c->l, c->cursor,
                      hides_pointers
                          ? "`%s` has no body here, and may follow the pointers in `%s`"
                          : "`%s` has no body here, and its contract gives `%s` no extent",
                      c->name, v->name);
  }
  for (size_t i = 0; i < k.demands.count && !es_failed(l->cx); i++) {
    demand *d = &k.demands.at[i];
    if (d->buffer->lowest && (!has_extents(d) || d->buffer->is_table))
      es_lower_refuse(c->l, c->cursor,
                      "`values %s` of `%s` cannot be checked without a flat extent", d->name,
                      c->name);
    else if (has_extents(d) && d->buffer->is_table)
      demand_rows(&k, d);
    else if (has_extents(d))
      demand_extent(&k, d);
  }
  if (!has_body && !es_failed(l->cx)) stand_in_for_body(&k);
  for (size_t i = 0; i < k.demands.count; i++) {
    es_ir_var *used = k.demands.at[i].buffer;
    *used = (es_ir_var){l->program, used->id, used->name, .type = used->type};
  }
}
