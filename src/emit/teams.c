/* Parallel loops. Entering OpenMP costs microseconds even for one thread, so each is also written
 * as a plain loop. Both call one function, whose pointers stay `restrict`. */
#include "emit/writer.h"
#include "ir/flow.h"

typedef struct {
  es_c_writer *w;
  es_ir_vars outside, written, own;
} captures;

static void capture(captures *c, const es_ir_expr *e) {
  if (!e) return;
  if (e->var && !es_ir_vars_hold(c->own, e->var) && !es_ir_vars_hold(c->outside, e->var))
    ES_PUSH(&c->w->cx->keep, c->outside, e->var);
  for (size_t i = 1; e->kind == ES_IR_LOAD && i < e->count; i++) capture(c, e->var->extents[i]);
  for (size_t i = 0; i < e->count; i++) capture(c, e->operands[i]);
}

static void capture_all(captures *c, const es_ir_stmt *s) {
  if (!s) return;
  es_arena *arena = &c->w->cx->keep;
  if (s->var) ES_PUSH(arena, c->own, s->var);
  const es_ir_expr *target = s->kind == ES_IR_STORE ? s->target : NULL;
  while (target && !target->var) target = target->operands[0];
  if (target) ES_PUSH(arena, c->written, target->var);
  for (size_t i = 0; i < (s->kind == ES_IR_FOR ? 2 : ES_COUNT(s->exprs)); i++)
    capture(c, s->exprs[i]);
  for (size_t i = 0; i < s->hints.prefetches.count; i++) capture(c, s->hints.prefetches.at[i]);
  for (size_t i = 0; i < es_ir_child_count(s); i++) capture_all(c, es_ir_child(s, i));
}

/* The last of the parallel loops directly inside each other whose bounds name none of them. */
static const es_ir_stmt *last_of_team(const es_ir_stmt *first, int *count) {
  const es_ir_stmt *last = first;
  for (*count = 1; last->body->statements.count == 1 && !last->hints.prefetches.count; ++*count) {
    const es_ir_stmt *next = last->body->statements.at[0];
    if (next->kind != ES_IR_FOR || next->mode != ES_PARALLEL) break;
    for (const es_ir_stmt *outer = first; outer != next; outer = outer->body->statements.at[0])
      if (es_ir_mentions(next->start, outer->var) || es_ir_mentions(next->stop, outer->var))
        return last;
    last = next;
  }
  return last;
}

typedef struct {
  const es_ir_stmt *first, *last;
  const char *call; /* Without its last arguments; NULL if the body is written out. */
  bool has_scratch;
} team;

static bool deserves_function(const captures *c, const es_ir_stmt *body) {
  for (size_t i = 0; i < c->outside.count; i++)
    if (!c->outside.at[i]->is_buffer && es_ir_vars_hold(c->written, c->outside.at[i])) return false;
  return es_ir_has(body, ES_IR_FOR);
}

static void write_function(es_c_writer *w, team *t) {
  es_ctx *cx = w->cx;
  captures c = {w};
  capture_all(&c, t->last->body);
  if (!deserves_function(&c, t->last->body)) return;
  es_c_writer part = *w;
  part.text = (es_text){.arena = &cx->keep};
  part.indent = 0;
  es_c_block(&part, t->last->body);
  t->has_scratch = part.scratch.count > w->scratch.count;
  es_text parameters = {.arena = &cx->keep}, arguments = {.arena = &cx->keep};
  for (size_t i = 0; i < c.outside.count; i++) {
    const es_ir_var *var = c.outside.at[i];
    const char *type = es_c_type_name(
        var->is_parameter && es_ir_is_integer_scalar(var) ? ES_INT64 : var->type.scalar);
    es_text_printf(&parameters, "%s%s%s %s%s", i ? ", " : "",
                   var->is_buffer && !es_ir_vars_hold(c.written, var) ? "const " : "", type,
                   var->is_buffer ? "*__restrict " : "", w->names[var->id]);
    es_text_printf(&arguments, "%s%s", i ? ", " : "", w->names[var->id]);
  }
  const char *name = es_format(cx, "%s_part%zu", w->name, ++w->part_count),
             *body = es_text_string(&part.text);
  part.text = (es_text){.arena = &cx->keep};
  es_c_line(&part, "static __attribute__((noinline)) void %s(%s%s) {", name,
            es_text_string(&parameters),
            t->has_scratch ? ", const es_long *es_at, char *es_scratch" : "");
  w->parts.arena = &cx->keep;
  es_text_printf(&w->parts, "%s%s}\n\n", es_text_string(&part.text), body);
  w->scratch = part.scratch;
  w->obstacle = part.obstacle;
  t->call = es_format(cx, "%s(%s", name, es_text_string(&arguments));
}

static void write_loops(es_c_writer *w, const team *t, const es_ir_stmt *loop, bool is_threaded) {
  es_c_loop_head(w, loop);
  if (loop == t->last && !t->call) {
    es_c_block(w, loop->body);
  } else {
    w->indent++;
    if (loop != t->last)
      write_loops(w, t, loop->body->statements.at[0], is_threaded);
    else
      es_c_line(w, "%s%s%s);", t->call, t->has_scratch ? ", es_at, es_scratch" : "",
                t->has_scratch && is_threaded ? " + es_thread() * es_share" : "");
    w->indent--;
  }
  es_c_line(w, "}");
}

void es_c_team(es_c_writer *w, const es_ir_stmt *loop) {
  int count = 0;
  team t = {loop, last_of_team(loop, &count)};
  size_t in_scope = w->in_scope.count;
  for (const es_ir_stmt *own = loop; own; own = own == t.last ? NULL : own->body->statements.at[0])
    es_c_declare(w, own->var);
  w->out->has_threads = w->is_in_team = true;
  write_function(w, &t);
  es_c_line(w, "if (es_thread_count() > 1%s%s) {", loop->when ? " && " : "",
            loop->when ? es_c_expr(w, loop->when, ES_BINDS_OR) : "");
  for (int is_threaded = 1; is_threaded >= 0; is_threaded--) {
    w->indent++;
    if (is_threaded)
      es_c_line(w, "ES_PARALLEL(schedule(%s)%s)", loop->hints.is_uneven ? "dynamic" : "static",
                count > 1 ? es_format(w->cx, " collapse(%d)", count) : "");
    w->has_own_share = is_threaded;
    write_loops(w, &t, loop, is_threaded);
    w->indent--;
    es_c_line(w, "%s", is_threaded ? "} else {" : "}");
  }
  w->is_in_team = false;
  w->in_scope.count = in_scope;
}
