/* What --explain prints. */
#include <string.h>

#include "planner/planner.h"

static void add(es_planner *p, const es_nest *where, const char *words, bool is_step) {
  const char *text =
      where->span.line ? es_format(p->s->cx, "line %u: %s", where->span.line, words) : words;
  for (size_t i = 0; i < p->notes.count; i++)
    if (strcmp(p->notes.at[i].text, text) == 0) return;
  ES_PUSH(p->s->arena, p->notes, (es_plan_note){text, is_step});
}

void es_note_step(es_planner *p, const es_nest *where, const char *format, ...) {
  va_list args;
  va_start(args, format);
  add(p, where, es_vformat(p->s->cx, format, args), true);
  va_end(args);
}

const es_nest *es_note_refusal(es_planner *p, const es_nest *loop, const char *step) {
  const char *reason = p->s->refusal.reason;
  if (reason && !p->is_in_tail)
    add(p, loop, es_format(p->s->cx, "cannot %s `%s`: %s", step, loop->stem, reason), false);
  return NULL;
}
