/* `opt`: the source again, with fast loops in front of those that are proved. */
#include "cli.h"

static void print_report(es_ctx *cx, const es_result *check) {
  fputs(es_report_text(cx, (es_results){check, 1}, wants_colour(stderr)), stderr);
}

static exit_status report(es_ctx *cx, const arguments *args,
                          const es_optimised_function *function) {
  const es_result *check = &function->check;
  if (check->verdict != ES_CHECK_PROVED) print_report(cx, check);
  if (check->verdict == ES_CHECK_FAILED) return STATUS_FAULT;
  FILE *stream = args->output ? stdout : stderr;
  if (args->explain) fprintf(stream, "%s:\n", check->name);
  for (size_t i = 0; args->explain && i < function->explanation.count; i++)
    fprintf(stream, "  %s\n", function->explanation.at[i]);
  fflush(stream);
  if (function->why_left)
    fprintf(stderr, "%s is left as it is: %s\n", check->name, function->why_left);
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
  fputs(result.text, stdout);
  return status;
}

exit_status run_opt(const arguments *args) {
  if (args->operands.count != 1)
    return complain("`opt` takes one file; see `everyshape opt --help`");
  if (args->output && is_same_file(args->output, args->operands.at[0]))
    return complain("-o would overwrite the source, %s", args->output);
  return with_programs(args, optimise_all);
}
