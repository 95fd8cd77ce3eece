/* A program as two functions: its loops, and the tests that let them run. */
#include <string.h>

#include "base/scan.h"
#include "emit/writer.h"

es_scalar es_returned_type(const es_program *program) {
  es_ir_stmts all = program->body->statements;
  const es_ir_stmt *last = all.count ? all.at[all.count - 1] : NULL;
  return last && last->kind == ES_IR_RETURN ? last->value->type.scalar : ES_NO_TYPE;
}

static const char *parameters_of(es_c_writer *w, const bool *is_written, const char *qualifier,
                                 bool has_types) {
  es_text text = {.arena = &w->cx->keep};
  es_ir_vars all = w->program->parameters;
  for (size_t i = 0; i < all.count; i++) {
    const es_ir_var *var = all.at[i];
    const char *type = es_c_type_name(es_ir_is_integer_scalar(var) ? ES_INT64 : var->type.scalar);
    es_text_add(&text, i ? ", " : "");
    if (has_types && var->is_buffer)
      es_text_printf(&text, "%s%s *%s", !is_written || is_written[i] ? "" : "const ", type,
                     qualifier);
    if (has_types && !var->is_buffer) es_text_printf(&text, "%s ", type);
    es_text_add(&text, w->names[var->id]);
  }
  es_scalar result = es_returned_type(w->program);
  if (result != ES_NO_TYPE)
    es_text_printf(&text, "%s%s%ses_result", all.count ? ", " : "",
                   has_types ? es_c_type_name(result) : "", has_types ? " *" : "");
  return text.length || !has_types ? es_text_string(&text) : "void";
}

/* All temporaries are had before anything is written, each thread's side by side. */
static void allocate_scratch(es_c_writer *w) {
  size_t count = w->scratch.count;
  w->out->has_scratch = w->out->has_threads = true;
  es_c_line(w, "es_long es_at[%zu] = {0};", count + 1);
  for (size_t i = 0; i < count; i++) {
    const es_ir_var *array = w->scratch.at[i];
    es_c_line(w, "es_at[%zu] = es_at[%zu] + es_room(%s);", i + 1, i, es_c_bytes(w, array, ".0"));
  }
  es_c_line(w, "const es_long es_share = es_at[%zu];", count);
  es_c_line(w, "if (es_share >= ES_TOO_MUCH) return 0;");
  es_c_line(w,
            "char *es_memory = __builtin_malloc((es_ulong)(es_share * es_thread_count() + 64));");
  es_c_line(w, "if (!es_memory) return 0;");
  es_c_line(w, "char *es_scratch = es_memory + -(__UINTPTR_TYPE__)es_memory %% 64;");
}

static bool has_name(const char *text, const char *name) {
  for (const char *at = strstr(text, name); at && *name; at = strstr(at + 1, name))
    if ((at == text || !es_is_word_byte(at[-1])) && !es_is_word_byte(at[strlen(name)])) return true;
  return false;
}

static void write_loops(es_c_writer *w, const char *name, const bool *is_written) {
  es_text head = w->text;
  w->text = (es_text){.arena = &w->cx->keep};
  w->indent = 0;
  es_c_block(w, w->program->body);
  const char *body = es_text_string(&w->text);
  w->text = head;
  es_text_add(&w->text, es_text_string(&w->parts));
  w->indent = 0;
  es_c_line(w, "static int %s(%s) {", name,
            parameters_of(w, is_written, is_written ? "__restrict " : "", true));
  w->indent = 1;
  for (size_t i = 0; i < w->program->parameters.count; i++) {
    const char *parameter = w->names[w->program->parameters.at[i]->id];
    if (!has_name(body, parameter)) es_c_line(w, "(void)%s;", parameter);
  }
  if (w->scratch.count && !w->obstacle) allocate_scratch(w);
  es_text_add(&w->text, body);
  if (w->scratch.count) es_c_line(w, "__builtin_free(es_memory);");
  es_text_add(&w->text, "  return 1;\n}\n\n");
}

static void write_tests(es_c_writer *w, es_c_entry entry) {
  es_ir_vars all = w->program->parameters;
  const bool *is_written = entry.is_written;
  for (size_t i = 0; i < all.count; i++) {
    const char *name = w->names[all.at[i]->id];
    if (all.at[i]->is_buffer && entry.refuses_null) es_c_line(w, "if (!%s) return 0;", name);
    if (!all.at[i]->is_buffer && all.at[i]->type.scalar == ES_UINT64)
      es_c_line(w, "if (%s < 0) return 0;", name);
  }
  w->is_exact = true;
  for (size_t i = 0; i < w->program->assumptions.count; i++)
    es_c_line(w, "if (!(%s)) return 0;", es_c_whole_expr(w, w->program->assumptions.at[i]));
  w->is_exact = false;
  for (size_t k = 0; k < all.count * all.count; k++) {
    size_t i = k / all.count, j = k % all.count;
    const es_ir_var *a = all.at[i], *b = all.at[j];
    if (i >= j || !a->is_buffer || !b->is_buffer || !(is_written[i] || is_written[j])) continue;
    const char *first = es_c_bytes(w, a, "ull");
    es_c_line(w, "if (es_overlap(%s, %s, %s, %s)) return 0;", w->names[a->id], first,
              w->names[b->id], es_c_bytes(w, b, "ull"));
  }
}

const char *es_emit_function(es_c_output *out, const es_program *program, es_c_entry entry,
                             const char **obstacle) {
  es_ctx *cx = out->cx;
  es_c_writer w = {cx,
                   out,
                   program,
                   {.arena = &cx->keep},
                   .names = ES_NEW(&cx->keep, const char *, program->variables.count)};
  for (size_t i = 0; w.names && i < program->parameters.count; i++)
    es_c_declare(&w, program->parameters.at[i]);
  if (es_failed(cx)) return NULL;
  const char *loops = entry.is_written ? es_format(cx, "%s_loops", entry.name) : entry.name;
  w.name = entry.name;
  write_loops(&w, loops, entry.is_written);
  if (entry.is_written) {
    w.indent = 0;
    es_c_line(&w, "static int %s(%s) {", entry.name, parameters_of(&w, entry.is_written, "", true));
    w.indent = 1;
    write_tests(&w, entry);
    es_c_line(&w, "return %s(%s);", loops, parameters_of(&w, NULL, "", false));
    es_text_add(&w.text, "}\n\n");
  }
  *obstacle = w.obstacle;
  return w.obstacle || es_failed(cx) ? NULL : es_text_string(&w.text);
}
