/* `opt`: the source again, with fast loops in front of those that are proved. */
#include "inputs.h"
#include "output.h"

static exit_status report(es_ctx *cx, const arguments *args,
                          const es_optimised_function *function) {
  const es_result *check = &function->check;
  if (check->verdict != ES_CHECK_PROVED) report_result(cx, check);
  if (check->verdict == ES_CHECK_FAILED) return STATUS_FAULT;
  FILE *stream = args->output ? stdout : stderr;
  const char *name = es_printable(cx, check->name);
  if (args->explain) fprintf(stream, "%s:\n", name);
  for (size_t i = 0; args->explain && i < function->explanation.count; i++)
    fprintf(stream, "  %s\n", es_printable(cx, function->explanation.at[i]));
  flush_output();
  if (function->why_left)
    fprintf(stderr, "%s is left as it is: %s\n", name, es_printable(cx, function->why_left));
  return check->verdict == ES_CHECK_UNKNOWN ? STATUS_UNKNOWN : STATUS_PROVED;
}

static exit_status optimise_all(es_ctx *cx, const arguments *args, const program_list *programs) {
  if (!programs->count) return STATUS_PROVED;
  es_optimised result =
      es_optimise(cx, (es_programs){programs->at, programs->count}, &args->schedule);
  exit_status status = STATUS_PROVED;
  for (size_t i = 0; i < result.count; i++)
    status = worse(status, report(cx, args, &result.functions[i]));
  if (!result.text) return status;
  if (args->output) return worse(status, write_file(args->output, result.text));
  print_code(cx, result.text);
  return status;
}

exit_status run_opt(const arguments *args) {
  if (args->operands.count != 1)
    return complain("`opt` takes one file; see `everyshape opt --help`");
  return with_programs(args, optimise_all);
}
