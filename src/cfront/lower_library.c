/* The functions of the C library that make, end, copy and fill memory, divide, or end the program.
 */
#include "cfront/calls.h"

static const es_type byte = {ES_UINT8, 1};

static es_ir_expr *as_size(es_lowering *l, es_ir_expr *e) {
  return es_lower_convert(l, e, ES_UINT64);
}

static bool has_pointers_first(const es_c_call *c, size_t pointers) {
  for (size_t i = 0; i < c->count; i++) {
    es_scalar type = es_c_type_of(c->l->unit, es_call_argument(c, i));
    if (i < pointers ? type != ES_POINTER : !es_is_integer(type)) return false;
  }
  return true;
}

/* The struct or number whose address is the argument, if the size is all of it. */
static es_c_variable *whole_variable(es_c_call *c, size_t index) {
  es_lowering *l = c->l;
  es_c_variable *v = es_lower_named_pointee(l, es_unit_bare(l->unit, es_call_argument(c, index)));
  es_wide bytes = 0;
  return v && es_lower_is_constant(l, es_call_argument(c, 2), &bytes) &&
                 bytes == l->clang->Type_getSizeOf(v->type)
             ? v
             : NULL;
}

/* These need not lie in memory, where their values would not be followed. */
static bool lower_on_variables(es_c_call *c, bool copies) {
  es_lowering *l = c->l;
  es_c_variable *to = c->is_used ? NULL : whole_variable(c, 0),
                *from = to && copies ? whole_variable(c, 1) : NULL;
  es_wide value = 1;
  if (to && !copies && es_lower_is_constant(l, es_call_argument(c, 1), &value) && !value) {
    es_lower_clear(l, c->cursor, es_place_of(to));
  } else if (from && es_c_are_alike(l->unit, to->type, from->type)) {
    es_lower_copy(l, c->cursor, es_place_of(to), es_place_of(from));
  } else if (from && from->scalar && to->scalar && from->scalar->type.lanes == 1 &&
             to->scalar->type.lanes == 1 && from->scalar->type.scalar != ES_POINTER &&
             to->scalar->type.scalar != ES_POINTER && to->scalar->type.scalar != ES_BOOL) {
    es_lower_at(l, c->cursor);
    es_lower_assign(
        l, es_ir_use(l->program, to->scalar),
        es_ir_bit_cast(l->program, to->scalar->type.scalar, es_ir_use(l->program, from->scalar)));
  } else {
    return false;
  }
  return true;
}

static void lower_bytes(es_c_call *c, es_bytes_action action) {
  es_lowering *l = c->l;
  l->whole->effects++;
  if (lower_on_variables(c, action == ES_BYTES_COPY)) return;
  es_ir_exprs args = es_lower_arguments(c);
  if (args.count != 3) return;
  if (c->is_used) c->value = args.at[0] = es_lower_keep(l, args.at[0]);
  es_ir_expr *value = action == ES_BYTES_FILL ? es_lower_fit(l, args.at[1], byte) : args.at[1];
  es_lower_emit(l, es_ir_bytes(l->program, action, args.at[0], value, as_size(l, args.at[2])));
}

static void lower_comparison(es_c_call *c) {
  es_ir_exprs args = es_lower_arguments(c);
  for (size_t i = 0; args.count == 3 && i < 2; i++)
    es_lower_emit(c->l, es_ir_bytes(c->l->program, ES_BYTES_READ, args.at[i], NULL,
                                    as_size(c->l, args.at[2])));
  es_lower_opaque_result(c, (es_ir_exprs){0});
}

static bool is_multiple(const es_ir_expr *e, int unit) {
  if (!e || e->kind == ES_IR_INT) return e && e->integer % unit == 0;
  if (e->kind == ES_IR_CAST)
    return es_is_integer(e->operands[0]->type.scalar) && is_multiple(e->operands[0], unit);
  if (e->kind != ES_IR_BINARY) return false;
  bool first = is_multiple(e->operands[0], unit), second = is_multiple(e->operands[1], unit);
  return e->op == ES_OP_MUL ? first || second
                            : (e->op == ES_OP_ADD || e->op == ES_OP_SUB) && first && second;
}

typedef struct {
  const char *name; /* Of what it is assigned to, or NULL. */
  CXType pointee;
  bool on_stack;
} allocation;

/* Its elements are those of the pointer that it is made for, if its size is a whole number of them.
 */
static es_ir_expr *allocate(es_c_call *c, allocation a, es_ir_expr *bytes, bool is_whole) {
  es_lowering *l = c->l;
  es_program *p = l->program;
  es_c_storage storage = a.pointee.kind == CXType_Invalid ? (es_c_storage){ES_NO_TYPE}
                                                          : es_c_storage_of(l->unit, a.pointee);
  if (storage.element == ES_NO_TYPE || storage.element == ES_BOOL ||
      (!is_whole && !is_multiple(bytes, es_bytes_of(storage.element))))
    storage = (es_c_storage){ES_UINT8};
  int unit = es_bytes_of(storage.element);
  es_ir_expr *extent = unit > 1 ? es_ir_binary(p, ES_OP_DIV, bytes, es_lower_size(l, unit)) : bytes;
  es_ir_var *buffer = es_ir_buffer(p, a.name ? a.name : c->name, storage.element, &extent, 1);
  if (buffer) es_c_describe_records(c->l->unit, buffer, storage);
  es_lower_emit(l, es_ir_heap(p, buffer, a.on_stack));
  return es_ir_address(p, buffer);
}

static void lower_calloc(es_c_call *c, allocation a) {
  es_lowering *l = c->l;
  es_program *p = l->program;
  es_ir_exprs args = es_lower_arguments(c);
  if (args.count != 2) return;
  es_scalar element =
      a.pointee.kind == CXType_Invalid ? ES_NO_TYPE : es_c_storage_of(l->unit, a.pointee).element;
  bool is_whole = element != ES_NO_TYPE && (is_multiple(args.at[0], es_bytes_of(element)) ||
                                            is_multiple(args.at[1], es_bytes_of(element)));
  es_ir_expr *count = es_lower_keep(l, as_size(l, args.at[0])),
             *size = es_lower_keep(l, as_size(l, args.at[1]));
  es_ir_expr *bytes = es_lower_keep(l, es_ir_binary(p, ES_OP_MUL, count, size));
  es_ir_expr *fits =
      es_ir_exact(p, es_lower_compare(l, ES_LE, es_ir_binary(p, ES_OP_MUL, count, size),
                                      es_lower_size(l, PTRDIFF_MAX)));
  es_ir_var *result = es_lower_temporary(l, (es_type){ES_POINTER, 1}, es_lower_zero(l, ES_POINTER));
  c->value = es_ir_use(p, result);
  es_ir_stmt *outer = es_lower_open_block(l);
  es_lower_assign(l, c->value, allocate(c, a, bytes, is_whole));
  es_ir_stmt *block = es_lower_close_block(l, outer);
  es_lower_emit(l, es_ir_if(p, fits, block, NULL));
  es_lower_emit(l,
                es_ir_if(p, es_lower_compare(l, ES_NE, c->value, es_lower_zero(l, ES_POINTER)),
                         es_ir_bytes(p, ES_BYTES_FILL, c->value, es_lower_zero(l, ES_UINT8), bytes),
                         NULL));
}

/* In a call, the memory ends as the call does. */
static void lower_malloc(es_c_call *c, allocation a, size_t size_at) {
  es_lowering *l = c->l;
  es_ir_exprs args = es_lower_arguments(c);
  if (args.count <= size_at) return;
  if (args.count == 2) es_lower_keep(l, args.at[1 - size_at]);
  c->value = allocate(c, a, as_size(l, args.at[size_at]), false);
  if (!a.on_stack || !l->caller) return;
  if (l->loop_depth)
    es_lower_refuse(l, c->cursor, "`alloca` in a loop of a helper is not supported");
  es_ir_var *pointer = es_lower_declare_first(l, l->frame, es_lower_zero(l, ES_POINTER));
  ES_PUSH(&l->unit->arena, l->stack_memory, pointer);
  es_lower_assign(l, es_ir_use(l->program, pointer), c->value);
}

static bool lower_memalign(es_c_call *c) {
  es_lowering *l = c->l;
  es_program *p = l->program;
  CXCursor address = es_unit_bare(l->unit, es_call_argument(c, 0));
  for (es_cursors inner; address.kind == CXCursor_CStyleCastExpr &&
                         (inner = es_unit_operands(l->unit, address)).count;)
    address = es_unit_bare(l->unit, inner.at[inner.count - 1]);
  es_c_variable *v = es_lower_named_pointee(l, address);
  if (!v || !v->scalar || v->scalar->type.scalar != ES_POINTER) return false;
  es_c_operands operands = es_lower_operands(l);
  es_lower_discard(l, es_call_argument(c, 1));
  es_lower_add_operand(l, &operands, NULL);
  es_ir_expr *bytes =
      es_lower_add_operand(l, &operands, as_size(l, es_lower_expr(l, es_call_argument(c, 2))));
  es_lower_expect_no_order(l, c->cursor, &operands);
  es_lower_at(l, c->cursor);
  es_ir_expr *made =
      allocate(c, (allocation){v->name, es_c_pointee(l->unit, v->type)}, bytes, false);
  es_ir_expr *has_failed =
      es_lower_keep(l, es_lower_compare(l, ES_EQ, made, es_lower_zero(l, ES_POINTER)));
  es_lower_emit(l, es_ir_if(p, has_failed, NULL, es_ir_store(p, es_ir_use(p, v->scalar), made)));
  enum { NO_MEMORY = 12 };
  c->value = es_ir_binary(p, ES_OP_MUL, has_failed, es_ir_int(p, ES_INT32, NO_MEMORY));
  return true;
}

static void lower_div(es_c_call *c) {
  es_lowering *l = c->l;
  es_ir_exprs args = es_lower_arguments(c);
  if (args.count != 2) return;
  es_ir_expr *a = es_lower_keep(l, args.at[0]), *b = es_lower_keep(l, args.at[1]);
  c->result = es_lower_unnamed(l, c->cursor, es_lower_type(l, c->cursor));
  for (size_t i = 0; c->result && i < 2; i++) {
    es_c_place part = es_lower_path(l, c->result, i ? ".rem" : ".quot");
    if (!es_place_is_known(part)) es_lower_refuse(l, c->cursor, "this result is not supported");
    es_lower_assign(l, es_lower_target(l, c->cursor, part),
                    es_ir_binary(l->program, i ? ES_OP_MOD : ES_OP_DIV, a, b));
  }
}

static bool is(const es_c_call *c, const char *name, size_t pointers, size_t count) {
  return c->count == count && strcmp(c->name, name) == 0 && has_pointers_first(c, pointers);
}

bool es_lower_library(es_c_call *c) {
  es_lowering *l = c->l;
  allocation a = {l->assigned_name, l->wanted_pointee, is(c, "alloca", 0, 1)};
  if (is(c, "posix_memalign", 1, 3)) return lower_memalign(c);
  if (is(c, "memcpy", 2, 3) || is(c, "memmove", 2, 3)) {
    lower_bytes(c, ES_BYTES_COPY);
  } else if (is(c, "memset", 1, 3)) {
    lower_bytes(c, ES_BYTES_FILL);
  } else if (is(c, "memcmp", 2, 3)) {
    lower_comparison(c);
  } else if (is(c, "calloc", 0, 2)) {
    lower_calloc(c, a);
  } else if (a.on_stack || is(c, "malloc", 0, 1) || is(c, "_mm_malloc", 0, 2) ||
             is(c, "aligned_alloc", 0, 2)) {
    lower_malloc(c, a, is(c, "aligned_alloc", 0, 2));
  } else if (is(c, "free", 1, 1) || is(c, "_mm_free", 1, 1)) {
    es_ir_exprs args = es_lower_arguments(c);
    if (args.count) es_lower_emit(l, es_ir_release(l->program, args.at[0], false));
  } else if (ES_IS_AMONG(c->name, "div", "ldiv", "lldiv", "imaxdiv") && is(c, c->name, 0, 2) &&
             es_lower_type(l, c->cursor).kind == CXType_Record) {
    es_lower_omits(l, c->cursor, "it calls `%s`, whose body it does not have", c->name);
    lower_div(c);
  } else if (ES_IS_AMONG(c->name, "__assert_fail", "__assert", "__assert_rtn", "__assert_func")) {
    es_lower_at(l, c->cursor);
    es_lower_emit(l, es_ir_assert(l->program, es_lower_zero(l, ES_INT32)));
  } else if (ES_IS_AMONG(c->name, "exit", "_Exit", "_exit", "quick_exit", "abort") ||
             (c->is_built_in && strcmp(c->name, "trap") == 0)) {
    for (size_t i = 0; i < c->count; i++) es_lower_discard(l, es_call_argument(c, i));
    es_lower_at(l, c->cursor);
    es_lower_emit(l, es_ir_halt(l->program));
  } else {
    return false;
  }
  return true;
}
