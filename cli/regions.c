/* The commands `bounds` and `deps`. */
#include "inputs.h"
#include "output.h"

typedef struct {
  es_bounds_list bounds;
  es_dependences dependences;
} answers;

typedef void (*query)(es_accesses *, const es_ir_stmt *, const arguments *, answers *,
                      es_region_report *);

static void ask_bounds(es_accesses *accesses, const es_ir_stmt *statement, const arguments *args,
                       answers *room, es_region_report *report) {
  room->bounds = (args->iteration ? es_bounds_of_iteration : es_bounds_of)(accesses, statement);
  report->bounds = &room->bounds;
}

static void ask_dependences(es_accesses *accesses, const es_ir_stmt *statement,
                            const arguments *args, answers *room, es_region_report *report) {
  (void)statement;
  (void)args;
  room->dependences = es_dependences_of(accesses);
  report->dependences = &room->dependences;
}

static exit_status report_all(es_ctx *cx, const arguments *args, const program_list *programs,
                              query ask) {
  pool memory = {0};
  es_region_report *reports = POOL_NEW(&memory, es_region_report, programs->count);
  answers *rooms = POOL_NEW(&memory, answers, programs->count);
  exit_status status = STATUS_PROVED;
  size_t count = 0;
  for (size_t i = 0; i < programs->count; i++) {
    es_program *program = programs->at[i];
    const es_ir_stmt *statement = args->line ? es_program_statement_at(program, args->line) : NULL;
    exit_status verified = verify(cx, program);
    status = worse(status, verified);
    if (verified != STATUS_PROVED || (args->line && !statement)) continue;
    es_ctx_limit_time(cx, args->timeout);
    es_accesses *accesses = es_accesses_of(program);
    reports[count] = (es_region_report){es_program_file(program), es_program_name(program),
                                        es_accesses_doubts(accesses)};
    ask(accesses, statement, args, &rooms[count], &reports[count]);
    if (es_ctx_status(cx) != ES_OK)
      status = report_failure(cx);
    else if (reports[count++].doubts.count)
      status = worse(status, STATUS_UNKNOWN);
  }
  const char *text = count ? es_report_regions(cx, reports, count, args->format) : "";
  if (es_ctx_status(cx) == ES_OK) print(text);
  if (!count && programs->count && status == STATUS_PROVED)
    status = complain("no statement starts on line %u", args->line);
  pool_free(&memory);
  return status;
}

static exit_status report_bounds(es_ctx *cx, const arguments *args, const program_list *programs) {
  return report_all(cx, args, programs, ask_bounds);
}

static exit_status report_dependences(es_ctx *cx, const arguments *args,
                                      const program_list *programs) {
  return report_all(cx, args, programs, ask_dependences);
}

exit_status run_bounds(const arguments *args) {
  if (args->iteration && !args->line)
    return complain("--iteration needs --line, to say of which loop");
  return with_programs(args, report_bounds);
}

exit_status run_deps(const arguments *args) { return with_programs(args, report_dependences); }
