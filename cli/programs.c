/* Reading the programs that a call names; and `ir`, which only prints one. */
#include "inputs.h"
#include "output.h"

/* A file that cannot be read does not keep the others from being read. */
static exit_status read_files(es_ctx *cx, const arguments *args, input_files *inputs,
                              program_list *all) {
  exit_status status = STATUS_PROVED;
  word_list names = {0};
  for (size_t i = 0; i < inputs->chosen.count; i++) {
    es_programs read = read_input(cx, args, inputs, i);
    if (es_ctx_status(cx) != ES_OK) {
      status = report_failure(cx);
      continue;
    }
    for (size_t j = 0; j < read.count; j++) {
      POOL_PUSH(&inputs->memory, *all, read.at[j]);
      POOL_PUSH(&inputs->memory, names, es_program_name(read.at[j]));
    }
  }
  return status == STATUS_PROVED ? expect_functions(args, inputs, strings_of(names)) : status;
}

exit_status with_programs(const arguments *args,
                          exit_status (*job)(es_ctx *, const arguments *, const program_list *)) {
  input_files inputs = {0};
  es_ctx *cx = new_context(args);
  exit_status status = list_inputs(args, &inputs)
                           ? expect_no_input_at(args, &inputs, "-o", args->output)
                           : STATUS_BAD_INPUT;
  if (status == STATUS_PROVED) {
    es_ctx_limit_time(cx, args->timeout); /* A pipe may have kept us waiting. */
    program_list programs = {0};
    status = read_files(cx, args, &inputs, &programs);
    status = worse(status, job(cx, args, &programs));
    if (es_ctx_status(cx) != ES_OK) status = report_failure(cx);
  }
  es_ctx_free(cx);
  pool_free(&inputs.memory);
  return status;
}

exit_status verify(es_ctx *cx, es_program *program) {
  es_findings errors = es_ir_verify(program);
  if (!errors.count) return STATUS_PROVED;
  es_result result = {es_program_file(program), es_program_name(program), ES_CHECK_FAILED,
                      .findings = errors.at, .finding_count = errors.count};
  report_result(cx, &result);
  return STATUS_FAULT;
}

static exit_status print_all(es_ctx *cx, const arguments *args, const program_list *programs) {
  (void)args;
  if (programs->count > 1)
    return complain("a .te file holds one program, and there are %zu functions; choose one, as in "
                    "--function %s",
                    programs->count, es_program_name(programs->at[0]));
  exit_status status = programs->count ? verify(cx, programs->at[0]) : STATUS_PROVED;
  if (programs->count && status == STATUS_PROVED) print_code(cx, es_ir_print(programs->at[0]));
  return status;
}

exit_status run_ir(const arguments *args) { return with_programs(args, print_all); }
