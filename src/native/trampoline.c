/* The C that gives every kernel one signature. It tests the preconditions first, as a failed
 * `assert` would end the process. Its names have a prefix, as the source's macros are in force. */
#include <string.h>

#include "base/source.h"
#include "base/text.h"
#include "ir/flow.h"
#include "ir/operators.h"
#include "native/kernel.h"

typedef struct {
  es_native *kernel;
  const es_program *program;
  es_text text;
  es_span place; /* Of the statement that is being written. */
} writer;

static void add(writer *w, const char *text) { es_text_add(&w->text, text); }

static void give_up(writer *w) {
  es_fail_at(w->program->cx, ES_BAD_INPUT, w->place,
             "this cannot be tested before a call, so it cannot be among the preconditions of a "
             "compiled kernel");
}

static const char *c_type(writer *w, es_type type) {
  static const char *const names[ES_POINTER + 1] = {
      [ES_BOOL] = "_Bool",      [ES_INT8] = "signed char",      [ES_UINT8] = "unsigned char",
      [ES_INT16] = "short",     [ES_UINT16] = "unsigned short", [ES_INT32] = "int",
      [ES_UINT32] = "unsigned", [ES_INT64] = "long long",       [ES_UINT64] = "unsigned long long",
      [ES_FLOAT] = "float",     [ES_DOUBLE] = "double",         [ES_POINTER] = "char *"};
  if (type.lanes == 1 && names[type.scalar]) return names[type.scalar];
  give_up(w);
  return "";
}

static const char *field_of(es_scalar type) {
  return es_is_floating(type) ? "everyshape_real"
         : type == ES_UINT64  ? "everyshape_natural"
                              : "everyshape_integer";
}

static const char *argument(writer *w, const es_ir_var *var) {
  size_t position = 0;
  while (w->program->parameters.at[position] != var) position++;
  return es_format(w->program->cx, "everyshape_arguments[%zu].%s", position,
                   var->is_buffer ? "everyshape_data" : field_of(var->type.scalar));
}

/* Leaves the trampoline with the number of the precondition that comes next. */
static const char *refusal(writer *w) {
  return es_format(w->program->cx, "return %zu;", w->kernel->preconditions.count + 1);
}

/* A division by zero or an overflow breaks the precondition. */
static const char *integer_operation(writer *w, const es_ir_expr *e, const char *a, const char *b) {
  es_ctx *cx = w->program->cx;
  const char *wide = es_is_signed(e->type.scalar) ? "__int128" : "unsigned __int128";
  const char *fails = es_op_divides(e->op)  ? "!everyshape_b"
                      : es_op_shifts(e->op) ? "everyshape_b < 0 || everyshape_b > 63"
                                            : "0";
  const char *result =
      es_ops[e->op].binds != ES_BINDS_CALL
          ? es_format(cx, "everyshape_a %s everyshape_b", es_ops[e->op].text)
          : es_format(cx, "everyshape_a %c everyshape_b ? everyshape_a : everyshape_b",
                      es_op_is_min(e->op) ? '<' : '>');
  return es_format(cx,
                   "({ %s everyshape_a = %s, everyshape_b = %s; if (%s) %s everyshape_a = %s; "
                   "if (%d && everyshape_a != (%s)everyshape_a) %s everyshape_a; })",
                   wide, a, b, fails, refusal(w), result, es_can_overflow(e->type.scalar),
                   c_type(w, e->type), refusal(w));
}

/* NULL for what C cannot be asked before the call. */
static const char *uncast_value_of(writer *w, const es_ir_expr *e, const char *const *x) {
  es_ctx *cx = w->program->cx;
  bool is_argument = e->var && e->var->is_parameter;
  if (e->kind == ES_IR_INT) return es_format(cx, "%lluull", (unsigned long long)e->integer);
  if (e->kind == ES_IR_FLOAT)
    return es_format(cx, "(everyshape_value){.everyshape_natural = %lluull}.everyshape_real",
                     (unsigned long long)es_float_to_bits(ES_DOUBLE, e->real));
  if (e->kind == ES_IR_USE)
    return is_argument ? argument(w, e->var) : es_format(cx, "everyshape_%u", e->var->id);
  if (e->kind == ES_IR_BINARY && es_is_integer(e->type.scalar))
    return integer_operation(w, e, x[0], x[1]);
  if (e->kind == ES_IR_BINARY && e->op <= ES_OP_DIV)
    return es_format(cx, "%s %s %s", x[0], es_ops[e->op].text, x[1]);
  if (e->kind == ES_IR_COMPARE_SELECT)
    return es_format(cx, "%s %s %s ? %s : %s", x[0], es_relation_texts[e->relation], x[1], x[2],
                     x[3]);
  if (e->kind == ES_IR_IF_THEN_ELSE) return es_format(cx, "%s ? %s : %s", x[0], x[1], x[2]);
  if (e->kind == ES_IR_CAST || e->kind == ES_IR_WITHIN) return x[0];
  if (e->kind == ES_IR_ADDRESS) return is_argument ? argument(w, e->var) : e->var ? NULL : "0";
  if (e->kind == ES_IR_OFFSET) return es_format(cx, "%s + %s * %dll", x[0], x[1], e->amount);
  if (e->kind == ES_IR_DISTANCE) return es_format(cx, "%s - %s", x[0], x[1]);
  if (e->kind == ES_IR_LOAD && is_argument && e->count <= 1)
    return es_format(cx, "((%s *)%s)[%s]", c_type(w, e->type), argument(w, e->var),
                     e->count ? x[0] : "0");
  if (e->intrinsic && e->intrinsic->is_test)
    return es_format(cx, "!!__builtin_%s(%s)", e->name, x[0]);
  if (e->intrinsic && e->intrinsic->takes_integers)
    return es_format(cx, "__builtin_%s(%s)", es_is_floating(e->type.scalar) ? "fabs" : "llabs",
                     x[0]);
  return NULL;
}

static const char *value_of(writer *w, const es_ir_expr *e) {
  const char *operands[4] = {0};
  if (es_failed(w->program->cx)) return "";
  for (size_t i = 0; i < e->count && i < ES_COUNT(operands); i++)
    operands[i] = value_of(w, e->operands[i]);
  const char *value = uncast_value_of(w, e, operands);
  if (!value) give_up(w);
  return value ? es_format(w->program->cx, "((%s)(%s))", c_type(w, e->type), value) : "";
}

static void add_precondition(writer *w, const es_ir_stmt *s) {
  es_ctx *cx = w->program->cx;
  es_text_printf(&w->text, "  if (!%s) %s\n", value_of(w, s->condition), refusal(w));
  es_native_precondition precondition = {"a precondition"};
  size_t length = 0;
  const char *line = es_span_line(s->span, &length);
  size_t indent = line ? strspn(line, " \t") : 0;
  if (line)
    precondition.text = es_format(cx, "the precondition at %s:%u, `%.*s`,", s->span.source->name,
                                  s->span.line, (int)(length - indent), line + indent);
  for (size_t i = 0; i < w->program->parameters.count; i++)
    if (es_ir_mentions(s->condition, w->program->parameters.at[i]))
      precondition.names |= es_native_only(i);
  ES_PUSH(&cx->keep, w->kernel->preconditions, precondition);
}

/* Writes what comes before the last precondition. `is_followed` says that one comes after `s`.
 * Statements on local buffers are left out, as no value that reads one can be written. */
static void add_statement(writer *w, const es_ir_stmt *s, bool is_followed) {
  if (!s || (!is_followed && !es_ir_has(s, ES_IR_REQUIRE))) return;
  w->place = s->span;
  const es_ir_var *assigned = es_ir_assigned_scalar(s);
  if (s->kind == ES_IR_REQUIRE) {
    add_precondition(w, s);
  } else if (s->kind == ES_IR_BLOCK) {
    size_t end = s->statements.count;
    while (!is_followed && !es_ir_has(s->statements.at[end - 1], ES_IR_REQUIRE)) end--;
    for (size_t i = 0; i < end; i++)
      add_statement(w, s->statements.at[i], is_followed || i + 1 < end);
  } else if (s->kind == ES_IR_IF) {
    es_text_printf(&w->text, "  if (%s) {\n", value_of(w, s->condition));
    add_statement(w, s->then, is_followed);
    add(w, "  } else {\n");
    add_statement(w, s->otherwise, is_followed);
    add(w, "  }\n");
  } else if (s->kind == ES_IR_LET && !s->var->is_buffer) {
    es_text_printf(&w->text, "  %s everyshape_%u = %s;\n", c_type(w, s->var->type), s->var->id,
                   s->value ? value_of(w, s->value) : "0");
  } else if (assigned && s->kind == ES_IR_STORE && !assigned->is_parameter) {
    es_text_printf(&w->text, "  everyshape_%u = %s;\n", assigned->id, value_of(w, s->value));
  } else if (assigned) {
    give_up(w);
  }
}

static es_scalar type_returned_in(const es_ir_stmt *s) {
  if (!s) return ES_NO_TYPE;
  if (s->kind == ES_IR_RETURN && s->value && s->value->type.lanes == 1 &&
      es_native_type_name(s->value->type.scalar))
    return s->value->type.scalar;
  es_scalar type = ES_NO_TYPE;
  for (size_t i = 0; !type && i < es_ir_child_count(s); i++)
    type = type_returned_in(es_ir_child(s, i));
  return type;
}

static const char *function_name(const es_program *program) {
  static const char name_bytes[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  if (program->origin) return program->name;
  es_text name = {.arena = &program->cx->keep};
  es_text_add(&name, "kernel_");
  for (const char *at = program->name; *at; at++)
    es_text_add_bytes(&name, strchr(name_bytes, *at) ? at : "_", 1);
  return es_text_string(&name);
}

const char *es_native_trampoline(es_native *kernel, const es_program *program) {
  writer w = {kernel, program, {.arena = &program->cx->keep}};
  const char *name = function_name(program);
  /* The declaration makes an `inline` function link. */
  es_text_printf(&w.text, "\n\nextern __typeof__(%s) %s;\n", name, name);
  add(&w,
      "typedef union {\n  long long everyshape_integer;\n"
      "  unsigned long long everyshape_natural;\n  double everyshape_real;\n"
      "  void *everyshape_data;\n} everyshape_value;\n"
      "__attribute__((__visibility__(\"default\"))) int " ES_TRAMPOLINE_NAME "(\n"
      "    const everyshape_value *everyshape_arguments, everyshape_value *everyshape_result) {\n");
  add_statement(&w, program->body, false);
  kernel->info.returns = program->origin ? type_returned_in(program->body) : ES_NO_TYPE;
  if (kernel->info.returns)
    es_text_printf(&w.text, "  everyshape_result->%s =\n", field_of(kernel->info.returns));
  es_text_printf(&w.text, "  %s(", name);
  for (size_t i = 0; i < program->parameters.count; i++)
    es_text_printf(&w.text, "%s%s", i ? ", " : "", argument(&w, program->parameters.at[i]));
  add(&w, ");\n  return 0;\n}\n");
  return es_text_string(&w.text);
}
