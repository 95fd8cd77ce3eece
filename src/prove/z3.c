#include "prove/z3.h"

#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "base/process.h"
#include "everyshape/prove.h"
#include "prove/smt.h"

static const double processor_seconds = 2, deadline_seconds = 20;

void es_allow_z3(es_ctx *cx, bool allowed) { cx->z3_forbidden = !allowed; }

static bool is_installed(void) { return es_find_program("z3", &(es_path){0}); }

const char *es_z3_note_absence(es_ctx *cx, const char *reason) {
  if (cx->z3_forbidden || is_installed()) return reason;
  return es_format(cx, "%s (Z3 might decide it: install the package z3)", reason);
}

static void write_script(es_text *script, const es_tape *tape, const es_range *ranges,
                         es_exprs conditions) {
  es_text_add(script, "(push)\n"); /* Selects the incremental solver, which does best on these. */
  es_smt_write(script, tape, ranges, conditions);
  es_text_add(script, "(check-sat)\n");
  for (size_t slot = 0; slot < tape->count; slot++) {
    if (tape->steps[slot].kind != ES_TERM_VAR) continue;
    es_text_add(script, "(eval ");
    es_smt_name(script, tape, slot);
    es_text_add(script, " :completion true)\n");
  }
}

/* Reads one value, "12" or "(- 12)", for each variable. */
static void read_point(const es_tape *tape, const char *reply, es_model *point) {
  for (size_t slot = 0; slot < tape->count; slot++) {
    if (tape->steps[slot].kind != ES_TERM_VAR) continue;
    bool negative = false;
    for (; *reply && !isdigit((unsigned char)*reply); reply++) negative |= *reply == '-';
    size_t length = strspn(reply, "0123456789");
    es_int value;
    if (!es_int_parse(tape->cx, reply, length, 10, &value)) return;
    reply += length;
    ES_PUSH(&tape->cx->scratch, *point,
            (es_binding){tape->steps[slot].term, negative ? es_int_neg(value) : value});
  }
}

es_satisfiable es_z3_satisfy(es_ctx *cx, es_exprs conditions, es_model *point) {
  es_tape tape;
  if (cx->z3_forbidden || es_out_of_time(cx) ||
      !es_tape_build(cx, &tape, conditions.at, conditions.count))
    return ES_MAYBE;
  es_range *ranges = es_tape_ranges(&tape, conditions);
  if (!ranges) return ES_MAYBE;
  if (!es_tape_narrow(&tape, ranges, 8)) return ES_IMPOSSIBLE;
  if (!is_installed()) return ES_MAYBE;
  es_text script = {.arena = &cx->scratch}, reply = {.arena = &cx->scratch};
  write_script(&script, &tape, ranges, conditions);
  double deadline = es_now() + deadline_seconds;
  if (cx->deadline != 0 && cx->deadline < deadline) deadline = cx->deadline;
  static const char *const command[] = {"z3", "-in", "smt.arith.solver=6", "smt.arith.nl.delay=10",
                                        NULL};
  if (es_failed(cx) ||
      !es_run_program_within(command, &script, &reply, deadline, processor_seconds))
    return ES_MAYBE;
  const char *answer = es_text_string(&reply);
  if (strncmp(answer, "unsat\n", 6) == 0) return ES_IMPOSSIBLE;
  if (strncmp(answer, "sat\n", 4) != 0) return ES_MAYBE;
  read_point(&tape, answer, point);
  return ES_POSSIBLE;
}
