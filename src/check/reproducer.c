/* A C program that calls a function at a witness. */
#include "check/reproducer.h"

#include <string.h>

#include "base/escape.h"

enum { UNDECLARED_EXTENT = 1 << 20, UNDECLARED_ROWS = 1 << 6 };

static const char *c_type(es_scalar type) {
  static const char *const names[ES_POINTER] = {
      [ES_BOOL] = "_Bool",      [ES_INT8] = "signed char",          [ES_UINT8] = "unsigned char",
      [ES_INT16] = "short",     [ES_UINT16] = "unsigned short",     [ES_UINT32] = "unsigned",
      [ES_INT64] = "long long", [ES_UINT64] = "unsigned long long", [ES_HALF] = "_Float16",
      [ES_BFLOAT16] = "__bf16"};
  return names[type] ? names[type] : es_scalar_name(type);
}

static const char *literal(es_ctx *cx, es_wide value) {
  if (value == INT64_MIN) return "(-9223372036854775807 - 1)";
  return es_format(cx, "%s%s", es_wide_text(cx, value), value > INT64_MAX ? "u" : "");
}

static const char *remark(es_ctx *cx, const char *text) {
  es_text out = {.arena = &cx->keep};
  es_text_add_comment(&out, text);
  return es_text_string(&out);
}

/* As the interpreter fills it. */
static void add_fill(es_repro_writer *w, const es_ir_var *buffer, size_t position,
                     const char *count) {
  es_ctx *cx = w->c->cx;
  es_fill fill = w->witness->fill;
  if (!fill.first && !fill.step && !buffer->lowest) return;
  es_text_printf(&w->text, "  for (long long repro_k = 0; repro_k < %s; repro_k++) {\n", count);
  es_text_printf(&w->text, "    repro_%zu[repro_k] = (%s)(%d + %d * (repro_k", position,
                 c_type(buffer->type.scalar), fill.first, fill.step);
  if (fill.period) es_text_printf(&w->text, " %% %u", fill.period);
  es_text_add(&w->text, "));\n");
  es_range type = es_range_of_type(buffer->type.scalar);
  for (int side = 0; buffer->lowest && side < 2; side++) {
    es_wide bound =
        es_contract_value_at(w->c, side ? buffer->highest : buffer->lowest, w->witness->arguments);
    const char *text = literal(cx, es_wide_clamp(bound, type.lo, type.hi));
    es_text_printf(&w->text, "    if (repro_%zu[repro_k] %c %s) repro_%zu[repro_k] = %s;\n",
                   position, side ? '>' : '<', text, position, text);
  }
  es_text_add(&w->text, "  }\n");
}

static es_wide extent_of(const es_repro_writer *w, const es_ir_var *buffer, size_t dimension) {
  if (buffer->extents)
    return es_contract_value_at(w->c, buffer->extents[dimension], w->witness->arguments);
  return buffer->is_table && !dimension   ? UNDECLARED_ROWS
         : buffer->is_table || !dimension ? UNDECLARED_EXTENT
                                          : 1;
}

static const char *allocation(const es_repro_writer *w, const es_ir_var *buffer,
                              const char *bytes) {
  const es_fault *fault = &w->witness->fault;
  if (fault->var != buffer || !es_repro_needs_fence(w))
    return es_format(w->c->cx, "repro_buffer(%s)", bytes);
  return es_format(w->c->cx, "repro_fenced(%s, %d)", bytes, fault->value < 0);
}

/* Each row gets memory of its own. */
static void add_table(es_repro_writer *w, const es_ir_var *buffer, size_t position) {
  es_ctx *cx = w->c->cx;
  const char *rows = es_wide_text(cx, extent_of(w, buffer, 0));
  const char *bytes = es_wide_text(cx, extent_of(w, buffer, 1) * es_bytes_of(buffer->type.scalar));
  es_text_printf(&w->text, "  void **repro_table_%zu = repro_buffer(%s * sizeof(void *));\n",
                 position, rows);
  es_text_printf(&w->text, "  for (long long repro_k = 0; repro_k < %s; repro_k++)\n", rows);
  es_text_printf(&w->text,
                 "    repro_table_%zu[repro_k] = __builtin_memcpy(%s, (char *)repro_%zu + repro_k "
                 "* %s, %s);\n",
                 position, allocation(w, buffer, bytes), position, bytes, bytes);
}

static const char *size_of(const es_repro_writer *w, const es_ir_var *buffer) {
  es_wide size = 1;
  for (size_t i = 0; i < buffer->rank; i++) size = es_saturating_mul(size, extent_of(w, buffer, i));
  return es_wide_text(w->c->cx, size);
}

static void add_buffer(es_repro_writer *w, const es_ir_var *buffer, size_t position) {
  es_ctx *cx = w->c->cx;
  const char *type = c_type(buffer->type.scalar), *count = size_of(w, buffer);
  es_text_printf(&w->text, "  %s *repro_%zu = %s; // %s\n", type, position,
                 allocation(w, buffer, es_format(cx, "%s * sizeof(%s)", count, type)),
                 remark(cx, buffer->name));
  add_fill(w, buffer, position, count);
  for (size_t i = 0; i < w->witness->cells.count; i++) {
    es_cell cell = w->witness->cells.at[i];
    if (cell.parameter == position)
      es_text_printf(&w->text, "  repro_%zu[%s] = %s;\n", position, es_wide_text(cx, cell.element),
                     literal(cx, es_wrap_to(buffer->type.scalar, cell.value)));
  }
  if (buffer->is_table) add_table(w, buffer, position);
}

/* C for what the witness gives a parameter. */
static const char *value_of(const es_repro_writer *w, const es_ir_var *var) {
  es_ctx *cx = w->c->cx;
  es_ir_vars parameters = w->c->prepared.program->parameters;
  const int64_t *argument = w->witness->arguments;
  size_t position = 0;
  for (; parameters.at[position] != var; position++)
    argument += es_ir_is_integer_scalar(parameters.at[position]);
  if (var->is_buffer)
    return es_format(cx, "(void *)repro_%s%zu", var->is_table ? "table_" : "", position);
  return es_format(cx, "/* %s */ %s", remark(cx, var->name),
                   literal(cx, es_is_integer(var->type.scalar)
                                   ? es_wrap_to(var->type.scalar, *argument)
                                   : w->witness->fill.first));
}

/* By offsets, as a field may be const, and the struct may have no name. */
static void add_field(es_repro_writer *w, es_c_field field) {
  es_ctx *cx = w->c->cx;
  const es_ir_var *var = field.var;
  const char *place =
      es_format(cx, "repro_struct_%zu + %lld", field.holder, (long long)field.offset);
  if (var && var->is_member) {
    es_wide bytes = es_bytes_of(var->type.scalar);
    for (size_t i = 0; i < var->rank; i++) bytes *= extent_of(w, var, i);
    es_text_printf(&w->text, "  __builtin_memcpy(%s, %s, %s);\n", place, value_of(w, var),
                   es_wide_text(cx, bytes));
    return;
  }
  const char *type = var && !var->is_buffer ? c_type(var->type.scalar) : "void *";
  es_text_printf(&w->text, "  __builtin_memcpy(%s, &(%s){%s}, sizeof(%s));\n", place, type,
                 var ? value_of(w, var) : es_format(cx, "repro_struct_%zu", field.pointee), type);
}

/* Tells MemorySanitizer what counts as unset before the call, or must be set after it. */
static void add_memory_checks(es_repro_writer *w, bool is_after) {
  const es_fault *fault = &w->witness->fault;
  es_ir_vars parameters = w->c->prepared.program->parameters;
  const char *macro = is_after ? "REPRO_EXPECT_SET" : "REPRO_UNSET";
  for (size_t i = 0; es_repro_is_about_unset_memory(w) && i < parameters.count; i++) {
    const es_ir_var *var = parameters.at[i];
    if (!var->is_buffer || var->is_temporary || var->is_table || var->is_member) continue;
    if (fault->cause == ES_FAULT_UNWRITTEN && fault->var == var)
      es_text_printf(&w->text, "  %s(repro_%zu + %s, sizeof *repro_%zu);\n", macro, i,
                     es_wide_text(w->c->cx, fault->value), i);
    if (fault->cause == ES_FAULT_UNINIT && is_after && !var->is_scratch)
      es_text_printf(&w->text, "  %s(repro_%zu, %s * sizeof *repro_%zu);\n", macro, i,
                     size_of(w, var), i);
  }
}

const char *es_reproducer(const es_checker *c, const es_witness *witness) {
  const es_program *program = c->prepared.program;
  const es_c_function *origin = program->origin;
  es_repro_writer w = {c, witness, origin, {.arena = &c->cx->keep}};
  es_repro_add_preamble(&w);
  const char *name = strcmp(program->name, "main") == 0 ? "repro_renamed_main" : program->name;
  /* Without this, an `inline` definition is not linked. */
  es_text_printf(&w.text, "extern __typeof__(%s) %s;\n", name, name);
  for (size_t i = 0; i < origin->globals.count; i++)
    for (size_t j = 0; j < origin->undefined.count; j++)
      if (strcmp(origin->globals.at[i]->name, origin->undefined.at[j]) == 0)
        es_text_printf(&w.text, "__typeof__(%s) %s;\n", origin->undefined.at[j],
                       origin->undefined.at[j]);
  es_text_add(&w.text, "\nint main(void) {\n");
  for (size_t i = 0; i < origin->globals.count; i++)
    es_text_printf(&w.text, "  %s = %s;\n", origin->globals.at[i]->name,
                   value_of(&w, origin->globals.at[i]));
  for (size_t i = 0; i < program->parameters.count; i++)
    if (program->parameters.at[i]->is_buffer && !program->parameters.at[i]->is_temporary)
      add_buffer(&w, program->parameters.at[i], i);
  for (size_t i = 0; i < origin->struct_sizes.count; i++)
    es_text_printf(&w.text, "  char *repro_struct_%zu = repro_buffer(%lld);\n", i,
                   (long long)origin->struct_sizes.at[i]);
  for (size_t i = 0; i < origin->fields.count; i++) add_field(&w, origin->fields.at[i]);
  add_memory_checks(&w, false);
  es_text_printf(&w.text, "  %s(", name);
  for (size_t i = 0; i < origin->parameter_count; i++) {
    es_c_parameter parameter = origin->parameters[i];
    es_text_printf(&w.text, "%s%s", i ? ", " : "",
                   parameter.var ? value_of(&w, parameter.var) : parameter.filler);
  }
  es_text_add(&w.text, ");\n");
  add_memory_checks(&w, true);
  es_text_add(&w.text, "  return 0;\n}\n");
  return es_text_string(&w.text);
}
