/* The commands `prove` and `simplify`. */
#include <string.h>

#include "output.h"

static const char *const truth_names[] = {[ES_UNDECIDED] = "unknown",
                                          [ES_ALWAYS] = "always",
                                          [ES_NEVER] = "never",
                                          [ES_SOMETIMES] = "sometimes"};

exit_status status_of_answer(const es_answer *answer) {
  if (answer->has_witness) return STATUS_FAULT;
  return answer->truth == ES_ALWAYS ? STATUS_PROVED : STATUS_UNKNOWN;
}

void print_answer_as_json(es_ctx *cx, const es_answer *answer) {
  printf("{\"answer\": \"%s\"", truth_names[answer->truth]);
  if (answer->reason) printf(", \"reason\": %s", es_json_string(cx, answer->reason));
  if (answer->has_witness) fputs(", \"witness\": {", stdout);
  for (size_t i = 0; i < answer->variable_count; i++)
    printf("%s%s: %s", i ? ", " : "", es_json_string(cx, es_print(cx, answer->variables[i])),
           es_print(cx, answer->values[i]));
  if (answer->has_witness) fputs(answer->smallest ? "}, \"smallest\": true" : "}", stdout);
  puts("}");
}

static void print_answer(es_ctx *cx, const es_answer *answer) {
  fputs(truth_names[answer->truth], stdout);
  if (answer->reason) printf(": %s", answer->reason);
  const char *heading =
      answer->smallest ? "\n  smallest counterexample: " : "\n  a counterexample: ";
  for (size_t i = 0; i < answer->variable_count; i++)
    printf("%s%s = %s", i ? ", " : heading, es_printable(cx, es_print(cx, answer->variables[i])),
           es_print(cx, answer->values[i]));
  putchar('\n');
}

static const es_source *source_of(es_ctx *cx, const char *name, const char *text) {
  return es_source_from_text(cx, name, text, strlen(text));
}

es_expr read_assumption(es_ctx *cx, const es_source *text) {
  es_expr defined = NULL, fact = es_parse_condition(cx, text, &defined);
  return es_and(cx, defined, fact);
}

static es_expr read_assumptions(es_ctx *cx, es_strings assumptions) {
  pool memory = {0};
  es_expr *facts = POOL_NEW(&memory, es_expr, assumptions.count);
  for (size_t i = 0; i < assumptions.count; i++)
    facts[i] = read_assumption(cx, source_of(cx, "--assume", assumptions.at[i]));
  es_expr given = es_all_of(cx, facts, assumptions.count);
  pool_free(&memory);
  return given;
}

exit_status dump_question(es_ctx *cx, const arguments *args, size_t number,
                          const es_question *question, const es_answer *answer) {
  if (!args->smt_folder) return STATUS_PROVED;
  const char *script = es_question_as_smt(cx, question, answer);
  if (es_ctx_status(cx) != ES_OK) return report_failure(cx);
  return write_script(args->smt_folder, "claim", number, script);
}

static exit_status prove(es_ctx *cx, const arguments *args) {
  es_question question = {.given = read_assumptions(cx, args->read.assumptions), .shrink = true};
  question.claim =
      es_parse_condition(cx, source_of(cx, "claim", args->operands.at[0]), &question.defined);
  es_answer answer = es_decide(cx, &question);
  if (es_ctx_status(cx) != ES_OK) return report_failure(cx);
  (args->format == ES_AS_JSON ? print_answer_as_json : print_answer)(cx, &answer);
  return worse(status_of_answer(&answer), dump_question(cx, args, 1, &question, &answer));
}

static exit_status simplify(es_ctx *cx, const arguments *args) {
  es_expr given = read_assumptions(cx, args->read.assumptions), defined = NULL;
  es_expr e = es_parse(cx, source_of(cx, "formula", args->operands.at[0]), &defined);
  const char *text = es_print(cx, es_simplify_formula(cx, given, e, defined));
  if (es_ctx_status(cx) != ES_OK) return report_failure(cx);
  if (args->format == ES_AS_JSON)
    printf("{\"formula\": %s}\n", es_json_string(cx, text));
  else
    puts(es_printable(cx, text));
  return STATUS_PROVED;
}

static exit_status with_one_formula(const arguments *args,
                                    exit_status (*run)(es_ctx *, const arguments *)) {
  if (args->operands.count != 1)
    return complain("expected one formula, in quotes, but found %zu", args->operands.count);
  es_ctx *cx = new_context(args);
  exit_status status = run(cx, args);
  es_ctx_free(cx);
  return status;
}

exit_status run_prove(const arguments *args) {
  return args->batch ? run_batch(args) : with_one_formula(args, prove);
}

exit_status run_simplify(const arguments *args) { return with_one_formula(args, simplify); }
