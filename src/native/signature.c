/* What a kernel takes, from the contract of its program. */
#include <string.h>

#include "base/source.h"
#include "base/text.h"
#include "cfront/cfront.h"
#include "ir/relevance.h"
#include "native/kernel.h"

const char *es_native_type_name(es_scalar type) {
  static const char *const names[] = {
      [ES_BOOL] = "bool",     [ES_INT8] = "int8",         [ES_UINT8] = "uint8",
      [ES_INT16] = "int16",   [ES_UINT16] = "uint16",     [ES_INT32] = "int32",
      [ES_UINT32] = "uint32", [ES_INT64] = "int64",       [ES_UINT64] = "uint64",
      [ES_HALF] = "float16",  [ES_BFLOAT16] = "bfloat16", [ES_FLOAT] = "float32",
      [ES_DOUBLE] = "float64"};
  return (size_t)type < ES_COUNT(names) ? names[type] : NULL;
}

const es_native_info *es_native_info_of(const es_native *kernel) {
  return kernel ? &kernel->info : NULL;
}

static es_scalar stored_type(const es_ir_var *var) {
  es_scalar type = var->type.scalar;
  return type == ES_QINT8 ? ES_INT8 : type == ES_QUINT8 ? ES_UINT8 : type;
}

void es_native_expect_callable(const es_program *program) {
  static const char rule[] = "only numbers and arrays of numbers can be passed";
  es_ctx *cx = program->cx;
  const es_c_function *origin = program->origin;
  for (size_t i = 0; origin && i < origin->parameter_count; i++)
    if (!origin->parameters[i].var)
      es_fail_at(cx, ES_BAD_INPUT, program->span, "`%s` cannot be given its parameter %zu: %s",
                 program->name, i + 1, rule);
  if (origin && origin->globals.count)
    es_fail_at(cx, ES_BAD_INPUT, program->span,
               "`%s` depends on the variable `%s`, which a call cannot set: make it a parameter",
               program->name, origin->globals.at[0]->name);
  for (size_t i = 0; i < program->parameters.count; i++) {
    const es_ir_var *var = program->parameters.at[i];
    if (var->is_table || var->record || var->type.lanes != 1 ||
        !es_native_type_name(stored_type(var)))
      es_fail_at(cx, ES_BAD_INPUT, var->span, "`%s` cannot be given its parameter `%s`: %s",
                 program->name, var->name, rule);
  }
  if (program->parameters.count > ES_MAX_NATIVE_PARAMETERS)
    es_fail_at(cx, ES_TOO_LARGE, program->span, "`%s` has more than %d parameters", program->name,
               ES_MAX_NATIVE_PARAMETERS);
}

/* The IR does not tell `float x[n]` from a pointer that has that extent by a directive. */
static bool is_declared_with_extent(const es_ir_var *buffer) {
  size_t length = 0, end = buffer->span.column - 1 + strlen(buffer->name);
  const char *line = es_span_line(buffer->span, &length);
  if (!line || end > length) return false;
  const char *after = line + end + strspn(line + end, " \t\r\n");
  return *after == '[' && !strchr("]?", after[1 + strspn(after + 1, " \t")]);
}

static bool multiplies_sizes(const es_native_formula *f) {
  for (size_t i = 0; i < f->count; i++)
    if (multiplies_sizes(&f->parts[i])) return true;
  return f->kind == ES_TERM_PRODUCT;
}

static es_native_array array_of(const es_program *program, const es_contract *contract,
                                size_t position, es_text *declaration) {
  es_ctx *cx = program->cx;
  const es_ir_var *var = program->parameters.at[position];
  /* One with no extent is never touched. One of rank 0 has one element. */
  bool has_extents = var->extents && var->rank;
  es_native_array array = {position, .rank = has_extents ? var->rank : 1};
  array.extents = ES_NEW(&cx->keep, es_native_formula, array.rank);
  for (size_t i = 0; array.extents && i < array.rank; i++) {
    es_expr extent =
        has_extents ? es_contract_term(cx, contract, var->extents[i]) : es_const(cx, !var->rank);
    array.extents[i] = es_native_formula_of(program, contract, extent);
    es_text_printf(declaration, "%s%s", i ? ", " : "[", es_print(cx, extent));
  }
  es_text_add(declaration, "]");
  array.is_flat =
      array.extents && array.rank == 1 &&
      (!has_extents || !is_declared_with_extent(var) || multiplies_sizes(array.extents));
  array.has_values = var->lowest != NULL;
  if (!array.has_values) return array;
  array.lowest =
      es_native_formula_of(program, contract, es_contract_term(cx, contract, var->lowest));
  array.highest =
      es_native_formula_of(program, contract, es_contract_term(cx, contract, var->highest));
  return array;
}

void es_native_describe(es_native *kernel, const es_program *program) {
  es_ctx *cx = program->cx;
  es_arena arena = {.cx = cx};
  es_contract contract = es_contract_of(program, &arena);
  es_relevance relevance = es_relevance_of(program, &arena);
  size_t count = program->parameters.count;
  es_native_parameter *parameters = ES_NEW(&cx->keep, es_native_parameter, count);
  es_native_set sizes = 0;
  for (size_t i = 0; i < count && !es_failed(cx); i++) {
    const es_ir_var *var = program->parameters.at[i];
    es_text declaration = {.arena = &cx->keep};
    es_text_add(&declaration, es_native_type_name(stored_type(var)));
    if (var->is_buffer) {
      es_native_array array = array_of(program, &contract, i, &declaration);
      for (size_t j = 0; array.extents && j < array.rank; j++) sizes |= array.extents[j].names;
      ES_PUSH(&cx->keep, kernel->arrays, array);
    }
    parameters[i] = (es_native_parameter){
        var->name, es_text_string(&declaration), var->is_buffer ? ES_TAKES_ARRAY : ES_TAKES_NUMBER,
        stored_type(var), var->is_buffer && relevance.is_stored[var->id]};
  }
  for (size_t i = 0; i < count && !es_failed(cx); i++)
    if (sizes & es_native_only(i)) parameters[i].role = ES_TAKES_SIZE;
  for (size_t i = 0; i < contract.facts.count && !es_failed(cx); i++)
    ES_PUSH(&cx->keep, kernel->facts,
            (es_native_fact){es_print(cx, contract.facts.at[i]),
                             es_native_formula_of(program, &contract, contract.facts.at[i])});
  kernel->info.name = program->name;
  kernel->info.parameters = parameters;
  kernel->info.parameter_count = count;
  es_arena_free(&arena);
}
