#include "schedule_runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "nest/nest.h"

static const int64_t sizes[][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1},  {0, 3}, {3, 0}, {1, 2},
                                   {2, 1}, {2, 2}, {1, 3}, {3, 1},  {2, 3}, {3, 2}, {3, 3},
                                   {4, 4}, {5, 9}, {7, 5}, {1, 18}, {17, 3}};
static const es_fill fill = {0, 1, 11};

typedef struct {
  size_t parameter;
  int64_t element;
  double value;
} cell;

typedef struct {
  const es_program *program;
  es_arena *arena;
  es_run_result result;
  ES_VECTOR(cell) changes; /* Sorted, and without the elements that end as they began. */
} run;

struct run_record {
  es_program *original;
  run runs[COUNT(sizes)];
};

static bool are_same(double a, double b) {
  return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

static void note_element(void *data, size_t parameter, int64_t element, double value) {
  run *r = data;
  double initial = (double)(fill.first + fill.step * (element % fill.period));
  if (!r->program->parameters.at[parameter]->is_scratch && !are_same(value, initial))
    ES_PUSH(r->arena, r->changes, (cell){parameter, element, value});
}

static int by_place(const void *left, const void *right) {
  const cell *a = left, *b = right;
  if (a->parameter != b->parameter) return a->parameter < b->parameter ? -1 : 1;
  return (a->element > b->element) - (a->element < b->element);
}

static run run_at(es_program *program, const int64_t *arguments, es_arena *arena) {
  run r = {program, arena};
  r.result = es_ir_run(program, &(es_run_options){arguments, fill, .kinds = ES_ALL_KINDS,
                                                  .max_steps = 10000000,
                                                  .report_element = note_element, .data = &r});
  if (r.changes.count) qsort(r.changes.at, r.changes.count, sizeof(cell), by_place);
  return r;
}

const run_record *record_runs(es_program *original) {
  run_record *record = ES_NEW(&original->cx->keep, run_record, 1);
  record->original = original;
  for (size_t i = 0; i < COUNT(sizes); i++) {
    record->runs[i] = run_at(original, sizes[i], &original->cx->keep);
    if (record->runs[i].result.outcome != ES_RUN_EXCLUDED &&
        record->runs[i].result.outcome != ES_RUN_FINISHED)
      fail_msg("%s\n%s", es_ir_print(original), record->runs[i].result.message);
  }
  return record;
}

static const char *difference_of(const run *expected, const run *got) {
  if (got->result.outcome != ES_RUN_FINISHED) return got->result.message;
  if (!are_same(expected->result.returned, got->result.returned)) return "it returns another value";
  if (expected->changes.count != got->changes.count) return "it changes other elements";
  for (size_t i = 0; i < got->changes.count; i++) {
    const cell *a = &expected->changes.at[i], *b = &got->changes.at[i];
    if (by_place(a, b) != 0) return "it changes other elements";
    if (!are_same(a->value, b->value)) return "it leaves another value";
  }
  return NULL;
}

/* Whether the sizes pass the tests that the schedule has added to the contract. */
static bool passes_guards(es_schedule *s, const int64_t *arguments) {
  es_model model = {0};
  for (size_t i = 0; i < s->program->parameters.count; i++) {
    const es_ir_var *var = s->program->parameters.at[i];
    if (es_ir_is_integer_scalar(var))
      ES_PUSH(s->arena, model,
              (es_binding){s->contract.symbol_of[var->id], ES_SMALL(*arguments++)});
  }
  return es_model_satisfies(s->cx, &model, s->guards);
}

const char *difference_from(const run_record *record, es_schedule *s) {
  es_ctx *cx = record->original->cx;
  es_program *program = es_schedule_program(s);
  if (!program) return es_ctx_message(cx);
  es_findings errors = es_ir_verify(program);
  if (errors.count) return es_format(cx, "malformed: %s", errors.at->message);
  const char *why = NULL;
  for (size_t i = 0; !why && i < COUNT(sizes); i++) {
    if (record->runs[i].result.outcome == ES_RUN_EXCLUDED || !passes_guards(s, sizes[i])) continue;
    run got = run_at(program, sizes[i], &cx->keep);
    why = difference_of(&record->runs[i], &got);
    if (why)
      why = es_format(cx, "%s (at %d, %d)\n%s", why, (int)sizes[i][0], (int)sizes[i][1],
                      es_ir_print(program));
  }
  return why;
}

bool admits_witness(es_program *program, const es_hazard *dependence) {
  int64_t arguments[2] = {0};
  size_t count = 0;
  for (size_t i = 0; i < program->parameters.count; i++) {
    const es_ir_var *var = program->parameters.at[i];
    if (!es_ir_is_integer_scalar(var)) continue;
    es_named_values witness = dependence->witness;
    size_t at = 0;
    while (at < witness.count && strcmp(witness.at[at].name, var->name) != 0) at++;
    if (at == witness.count) return false;
    arguments[count++] = strtoll(witness.at[at].value, NULL, 10);
  }
  return es_ir_run(program, &(es_run_options){arguments, fill, .max_steps = 1}).outcome !=
         ES_RUN_EXCLUDED;
}
