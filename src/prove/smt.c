#include "prove/smt.h"

#include "base/escape.h"
#include "base/scan.h"
#include "everyshape/prove.h"

enum { MAX_NAME = 40 };

/* Only letters and digits of a user's name reach the solver, and the slot keeps it apart. */
void es_smt_name(es_text *script, const es_tape *tape, size_t slot) {
  const char *name = tape->steps[slot].term->name;
  if (!name || !es_is_letter(*name)) es_text_add(script, "t");
  for (size_t i = 0; name && name[i] && name[i] != '#' && i < MAX_NAME; i++)
    es_text_add_bytes(script, es_is_word_byte(name[i]) ? name + i : "_", 1);
  es_text_printf(script, name ? "_%zu" : "%zu", slot);
}

static void write_integer(es_text *script, es_int value) {
  es_text_printf(script, value.bits < 0 ? " (- %s)" : " %s",
                 es_int_print(script->arena, es_int_abs(value)));
}

static void write_operand(es_text *script, const es_tape *tape, size_t slot) {
  es_expr term = tape->steps[slot].term;
  if (es_is_const(term)) {
    write_integer(script, term->constant);
    return;
  }
  es_text_add(script, " ");
  es_smt_name(script, tape, slot);
}

static void write_sum(es_text *script, const es_tape *tape, const es_step *step) {
  es_text_add(script, "(+");
  for (size_t i = 0; i < step->count; i++) {
    bool is_scaled = !es_int_is(step->term->parts[i].coefficient, 1);
    if (is_scaled) es_text_add(script, " (*");
    if (is_scaled) write_integer(script, step->term->parts[i].coefficient);
    write_operand(script, tape, step->operands[i].slot);
    if (is_scaled) es_text_add(script, ")");
  }
  if (step->count == 1 || step->term->constant.bits) write_integer(script, step->term->constant);
  es_text_add(script, ")");
}

static bool divides_by_positive(const es_step *step, const es_range *ranges) {
  if (step->kind != ES_TERM_DIV && step->kind != ES_TERM_MOD) return false;
  es_expr divisor = step->term->args[1];
  return es_is_const(divisor) ? divisor->constant.bits > 0
                              : ranges && ranges[step->operands[1].slot].lo > 0;
}

/* SMT-LIB's div and mod agree with ours for a positive divisor. */
static const char *function_of(const es_step *step, const es_range *ranges) {
  switch (step->kind) {
  case ES_TERM_INVALID:
  case ES_TERM_SUM:
  case ES_TERM_VAR: break;
  case ES_TERM_PRODUCT: return "*";
  case ES_TERM_DIV: return divides_by_positive(step, ranges) ? "div" : "floor-div";
  case ES_TERM_MOD: return divides_by_positive(step, ranges) ? "mod" : "floor-mod";
  case ES_TERM_MIN: return "lesser";
  case ES_TERM_MAX: return "greater";
  case ES_TERM_SELECT: return "ite";
  case ES_TERM_GE: return ">=";
  case ES_TERM_EQ: return "=";
  case ES_TERM_NE: return "distinct";
  case ES_TERM_AND: return step->count ? "and" : "not false";
  case ES_TERM_OR: return step->count ? "or" : "not true";
  }
  return "";
}

static void write_definition(es_text *script, const es_tape *tape, const es_range *ranges,
                             size_t slot) {
  const es_step *step = &tape->steps[slot];
  es_text_add(script, step->kind == ES_TERM_VAR ? "(declare-const " : "(define-fun ");
  es_smt_name(script, tape, slot);
  es_text_add(script, step->kind == ES_TERM_VAR          ? " Int"
                      : es_expr_is_condition(step->term) ? " () Bool "
                                                         : " () Int ");
  if (step->kind == ES_TERM_SUM) {
    write_sum(script, tape, step);
  } else if (step->kind != ES_TERM_VAR) {
    es_text_printf(script, "(%s", function_of(step, ranges));
    for (size_t i = 0; i < step->count; i++) write_operand(script, tape, step->operands[i].slot);
    es_text_add(script, es_is_comparison(step->term) ? " 0)" : ")");
  }
  es_text_add(script, ")\n");
}

static void write_assertion(es_text *script, const es_tape *tape, size_t slot, bool is_divisor) {
  es_text_add(script, is_divisor ? "(assert (< 0" : "(assert");
  write_operand(script, tape, slot);
  es_text_add(script, is_divisor ? "))\n" : ")\n");
}

void es_smt_write(es_text *script, const es_tape *tape, const es_range *ranges,
                  es_exprs conditions) {
  es_text_add(script, "(define-fun floor-div ((a Int) (b Int)) Int\n"
                      "  (ite (= b 0) 0 (ite (> b 0) (div a b) (div (- a) (- b)))))\n"
                      "(define-fun floor-mod ((a Int) (b Int)) Int (- a (* b (floor-div a b))))\n"
                      "(define-fun lesser ((a Int) (b Int)) Int (ite (< a b) a b))\n"
                      "(define-fun greater ((a Int) (b Int)) Int (ite (< a b) b a))\n");
  for (size_t slot = 0; slot < tape->count; slot++)
    if (!es_is_const(tape->steps[slot].term)) write_definition(script, tape, ranges, slot);
  for (size_t i = 0; i < conditions.count; i++)
    write_assertion(script, tape, (size_t)es_tape_slot(tape, conditions.at[i]), false);
  for (const es_step *step = tape->steps; step < tape->steps + tape->count; step++)
    if (divides_by_positive(step, ranges) && !es_is_const(step->term->args[1]))
      write_assertion(script, tape, step->operands[1].slot, true);
}

const char *es_smt_script(es_ctx *cx, es_exprs conditions, es_satisfiable answer,
                          const char *about) {
  static const char *const statuses[] = {
      [ES_MAYBE] = "unknown", [ES_IMPOSSIBLE] = "unsat", [ES_POSSIBLE] = "sat"};
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  es_text script = {.arena = &cx->scratch};
  es_tape tape;
  es_text_add(&script, "; ");
  es_text_add_comment(&script, about);
  es_text_printf(&script, "\n(set-info :status %s)\n(set-logic ALL)\n", statuses[answer]);
  if (es_tape_build(cx, &tape, conditions.at, conditions.count))
    es_smt_write(&script, &tape, NULL, conditions);
  es_text_add(&script, "(check-sat)\n");
  const char *kept =
      es_failed(cx) ? "" : es_copy_text(&cx->keep, es_text_string(&script), script.length);
  es_checkpoint_restore(cx, checkpoint);
  return kept;
}

const char *es_question_as_smt(es_ctx *cx, const es_question *question, const es_answer *answer) {
  es_expr defined = question->defined ? question->defined : es_bool(cx, true);
  es_expr claim = answer->has_witness ? es_implies(cx, defined, question->claim)
                                      : es_and(cx, defined, question->claim);
  es_expr conditions[] = {question->given, es_not(cx, claim)};
  if (!es_expect_condition(cx, question->given)) return "";
  return es_smt_script(cx, (es_exprs){conditions, 2},
                       answer->has_witness          ? ES_POSSIBLE
                       : answer->truth == ES_ALWAYS ? ES_IMPOSSIBLE
                                                    : ES_MAYBE,
                       "the assumptions hold, and the claim does not");
}
