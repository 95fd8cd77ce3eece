/* What the commands share. */
#ifndef EVERYSHAPE_CLI_H
#define EVERYSHAPE_CLI_H

#include <stdio.h>

#include "everyshape/everyshape.h"
#include "pool.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum { STATUS_PROVED, STATUS_FAULT, STATUS_BAD_INPUT, STATUS_UNKNOWN } exit_status;

typedef enum {
  CHECK = 1,
  IR = 2,
  PROVE = 4,
  SIMPLIFY = 8,
  BOUNDS = 16,
  DEPS = 32,
  SHAPES = 64,
  OPT = 128
} command_bit;
enum { READERS = CHECK | IR | BOUNDS | DEPS | OPT };

typedef struct {
  es_strings operands, ranges;
  es_read_options read;
  es_check_options check;
  es_schedule_options schedule;
  const char *repro, *batch, *database, *smt_folder, *output, *at;
  double timeout;
  uint32_t line, threads;
  es_format_kind format;
  bool iteration, no_z3, allow_unknown, explain, help;
} arguments;

/* Reads the words after the command. False, after a message, if they make no sense. */
bool parse_arguments(const char *command, command_bit bit, char **words, size_t count, pool *memory,
                     arguments *parsed);
/* The help of a command, or for NULL of the program. */
const char *help_text(const char *command);

exit_status run_check(const arguments *args);
exit_status run_ir(const arguments *args);
exit_status run_bounds(const arguments *args);
exit_status run_deps(const arguments *args);
exit_status run_shapes(const arguments *args);
exit_status run_opt(const arguments *args);
exit_status run_prove(const arguments *args);
exit_status run_batch(const arguments *args);
exit_status run_simplify(const arguments *args);

/* The status of a call that met both: bad input, then a fault, then something unknown. */
exit_status worse(exit_status a, exit_status b);
/* With the limits that the arguments ask for. Never NULL. */
es_ctx *new_context(const arguments *args);

/* One that can do more than print lines. */
bool is_terminal(FILE *stream);
bool wants_colour(FILE *stream);
/* These write to standard error, from the main thread. Their status is STATUS_BAD_INPUT. */
exit_status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
exit_status report_failure(es_ctx *cx);
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_result(es_ctx *cx, const es_result *result);
/* The text must be printable already. */
void print_to_stderr(const char *text);

/* Writes the question's script, if the arguments ask for it. */
exit_status dump_question(es_ctx *cx, const arguments *args, size_t number,
                          const es_question *question, const es_answer *answer);
/* That the condition in the text holds. One that divides by zero does not. */
es_expr read_assumption(es_ctx *cx, const es_source *text);
exit_status status_of_answer(const es_answer *answer);
void print_answer_as_json(es_ctx *cx, const es_answer *answer);

/* Makes libclang parse on the thread that calls it. Call it before any thread starts. */
void parse_on_own_threads(void);
/* Lets libclang recover if it overflows the stack of this thread. */
void keep_spare_stack(void);

#endif
