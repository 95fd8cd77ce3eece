/* Statements, their layout, and the names of variables. */
#include "base/scan.h"
#include "emit/writer.h"
#include "ir/contract.h"
#include "ir/flow.h"

enum { WIDTH = 100, MAX_STACK_BYTES = 16 << 10 };

/* The space before `limit` that lies in the fewest brackets; 0 if there is none. */
static size_t break_in(const char *text, size_t limit) {
  size_t best = 0;
  int depth = 0, best_depth = INT32_MAX;
  for (size_t i = 0; text[i] && (i <= limit || !best); i++) {
    depth += (text[i] == '(' || text[i] == '[') - (text[i] == ')' || text[i] == ']');
    if (text[i] == ' ' && i > limit / 3 && strchr(",+-*/=&|?:;", text[i - 1]) &&
        depth <= best_depth) {
      best = i;
      best_depth = depth;
    }
  }
  return best;
}

void es_c_line(es_c_writer *w, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *text = es_vformat(w->cx, format, args);
  va_end(args);
  for (int margin = 2 * w->indent;; margin = 2 * w->indent + 4) {
    size_t room = margin < WIDTH - 40 ? (size_t)(WIDTH - margin) : 40, length = strlen(text);
    size_t end = length > room && break_in(text, room) ? break_in(text, room) : length;
    es_text_printf(&w->text, "%*s%.*s\n", margin, "", (int)end, text);
    if (end == length) return;
    text += end + 1;
  }
}

const char *es_c_identifier(es_ctx *cx, const char *name) {
  static const char reserved[] =
      " auto break case char const continue default do double else enum extern float for goto if "
      "inline int"
      " long register restrict return short signed sizeof static struct switch typedef union "
      "unsigned void"
      " volatile while asm typeof bool true false nullptr constexpr alignas alignof linux unix ";
  es_text text = {.arena = &cx->keep};
  if (!*name || es_is_digit(*name) || *name == '_' || !strncmp(name, "es_", 3) ||
      !strncmp(name, "ES_", 3) || !strncmp(name, "omp_", 4) ||
      strstr(reserved, es_format(cx, " %s ", name)))
    es_text_add(&text, "v_");
  for (; *name; name++) es_text_add_bytes(&text, es_is_word_byte(*name) ? name : "_", 1);
  return es_text_string(&text);
}

static bool is_in_scope(const es_c_writer *w, const char *name) {
  for (size_t i = 0; i < w->in_scope.count; i++)
    if (strcmp(w->in_scope.at[i], name) == 0) return true;
  return false;
}

const char *es_c_declare(es_c_writer *w, const es_ir_var *var) {
  const char *stem = es_c_identifier(w->cx, var->name), *name = stem;
  for (int number = 2; is_in_scope(w, name) && !es_failed(w->cx); number++)
    name = es_format(w->cx, "%s%d", stem, number);
  ES_PUSH(&w->cx->keep, w->in_scope, name);
  return w->names[var->id] = name;
}

const char *es_c_bytes(es_c_writer *w, const es_ir_var *buffer, const char *suffix) {
  es_text factors = {.arena = &w->cx->keep};
  es_wide constant = es_bytes_of(buffer->type.scalar);
  w->is_exact = true;
  for (size_t i = 0; i < buffer->rank; i++) {
    const es_ir_expr *e = buffer->extents[i];
    if (e->kind == ES_IR_INT && e->integer >= 0 && e->integer <= INT32_MAX && constant <= INT32_MAX)
      constant *= e->integer;
    else
      es_text_printf(&factors, " * %s", es_c_expr(w, e, ES_BINDS_CALL));
  }
  w->is_exact = false;
  return es_format(w->cx, "%s%s%s", es_wide_text(w->cx, constant), suffix,
                   es_text_string(&factors));
}

static bool is_of_parameters(const es_ir_expr *e) {
  for (size_t i = 0; i < e->count; i++)
    if (!is_of_parameters(e->operands[i])) return false;
  return !e->var || e->var->is_parameter;
}

static void declare_array(es_c_writer *w, const es_ir_var *array) {
  es_wide count = 1;
  for (size_t i = 0; i < array->rank; i++) {
    const es_ir_expr *extent = array->extents[i];
    count =
        es_saturating_mul(count, extent->kind == ES_IR_INT ? extent->integer : MAX_STACK_BYTES + 1);
    if (!is_of_parameters(extent))
      w->obstacle = es_format(w->cx, "the size of `%s` changes as the loops run", array->name);
  }
  const char *type = es_c_type_name(array->type.scalar), *name = es_c_declare(w, array);
  if (count <= MAX_STACK_BYTES / es_bytes_of(array->type.scalar)) {
    es_c_line(w, "_Alignas(64) %s %s[%d];", type, name, count > 0 ? (int)count : 1);
    return;
  }
  es_c_line(w, "%s *__restrict %s = (void *)(es_scratch + es_at[%zu]%s);", type, name,
            w->scratch.count, w->has_own_share ? " + es_thread() * es_share" : "");
  ES_PUSH(&w->cx->keep, w->scratch, (es_ir_var *)array);
}

static void declare(es_c_writer *w, const es_ir_var *var, const es_ir_expr *first) {
  if (var->is_buffer) {
    declare_array(w, var);
    return;
  }
  const char *value = first ? es_format(w->cx, " = %s", es_c_whole_expr(w, first)) : "";
  es_c_line(w, "%s %s%s;", es_c_type(w->out, var->type), es_c_declare(w, var), value);
}

void es_c_loop_head(es_c_writer *w, const es_ir_stmt *loop) {
  bool unrolls =
      loop->hints.is_unrolled && loop->stop->kind == ES_IR_INT && loop->mode == ES_SERIAL;
  bool rolls = loop->hints.is_rolled && loop->stop->kind == ES_IR_INT;
  w->out->has_unrolling |= unrolls || rolls;
  const char *start = es_c_whole_expr(w, loop->start), *name = w->names[loop->var->id],
             *stop = es_c_expr(w, loop->stop, ES_BINDS_SUM);
  es_c_line(w, "%sfor (es_long %s = %s; %s < %s; %s++) {",
            unrolls ? "ES_UNROLL "
            : rolls ? "ES_ROLL "
                    : "",
            name, start, name, stop, name);
  w->indent++;
  for (size_t i = 0; i < loop->hints.prefetches.count; i++) {
    const es_ir_expr *pointer = loop->hints.prefetches.at[i];
    w->out->has_prefetches = true;
    es_c_line(w, "__builtin_prefetch(es_ahead(%s, %s, %d)%s);",
              w->names[pointer->operands[0]->var->id], es_c_whole_expr(w, pointer->operands[1]),
              pointer->amount, loop->hints.fetches_far ? ", 0, 2" : "");
  }
  w->indent--;
}

static void write_loop(es_c_writer *w, const es_ir_stmt *loop) {
  const char *transposition = es_c_transposition(w, loop);
  size_t in_scope = w->in_scope.count;
  if (loop->mode == ES_PARALLEL && !w->is_in_team) {
    es_c_team(w, loop);
  } else if (transposition) {
    es_c_line(w, "%s;", transposition);
  } else {
    es_c_declare(w, loop->var);
    es_c_loop_head(w, loop);
    es_c_block(w, loop->body);
    es_c_line(w, "}");
  }
  w->in_scope.count = in_scope;
}

static void write_if(es_c_writer *w, const es_ir_stmt *s) {
  es_c_line(w, "if (%s) {", es_c_whole_expr(w, s->condition));
  es_c_block(w, s->then);
  if (s->otherwise) es_c_line(w, "} else {");
  es_c_block(w, s->otherwise);
  es_c_line(w, "}");
}

static void write_statement(es_c_writer *w, const es_ir_stmt *s) {
  if (es_failed(w->cx)) return;
  const char *value =
      s->kind == ES_IR_STORE || s->kind == ES_IR_RETURN ? es_c_whole_expr(w, s->value) : NULL;
  switch (s->kind) {
  case ES_IR_BLOCK:
    es_c_line(w, "{");
    es_c_block(w, s);
    es_c_line(w, "}");
    break;
  case ES_IR_LET: declare(w, s->var, s->value); break;
  case ES_IR_STORE:
    if (s->target->type.lanes > 1)
      es_c_line(w, "%s;", es_c_vector_store(w, s->target, value));
    else
      es_c_line(w, "%s = %s;", es_c_whole_expr(w, s->target), value);
    break;
  case ES_IR_IF: write_if(w, s); break;
  case ES_IR_FOR: write_loop(w, s); break;
  case ES_IR_RETURN: es_c_line(w, "*es_result = %s;", value); break;
  default: w->obstacle = "a statement has no form in C";
  }
}

/* Whether the first statement to name the scalar is a store in the same block. */
static bool is_stored_first(const es_ir_stmt *block, size_t let) {
  es_ir_stmts all = block->statements;
  const es_ir_var *var = all.at[let]->var;
  for (size_t i = let + 1; i < all.count && !var->is_buffer; i++) {
    if (es_ir_reads(all.at[i], var)) return false;
    if (es_ir_assigns(all.at[i], var)) return all.at[i]->kind == ES_IR_STORE;
  }
  return false;
}

/* A scalar has no name until it is declared, which its first store may do. */
void es_c_block(es_c_writer *w, const es_ir_stmt *body) {
  size_t in_scope = w->in_scope.count;
  w->indent++;
  if (body && body->kind != ES_IR_BLOCK) write_statement(w, body);
  for (size_t i = 0; body && i < body->statements.count && !es_failed(w->cx); i++) {
    const es_ir_stmt *s = body->statements.at[i];
    const es_ir_var *assigned = es_ir_assigned_scalar(s);
    if (s->kind == ES_IR_LET && is_stored_first(body, i))
      w->names[s->var->id] = NULL;
    else if (assigned && !w->names[assigned->id])
      declare(w, assigned, s->value);
    else
      write_statement(w, s);
  }
  w->indent--;
  w->in_scope.count = in_scope;
}
