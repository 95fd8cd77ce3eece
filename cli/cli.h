/* What the commands share. */
#ifndef EVERYSHAPE_CLI_H
#define EVERYSHAPE_CLI_H

#include <stdatomic.h>
#include <stdio.h>

#include "everyshape/everyshape.h"
#include "pool.h"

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

bool is_model(const char *path);
es_onnx_options model_options(const arguments *args);
/* Complains of an option of `check` that is for another kind of file than those given. */
exit_status expect_options_to_fit(const arguments *args);

typedef POOL_LIST(es_program *) program_list;

/* The files that a call is about, each with its flags. */
typedef struct {
  pool memory;
  es_project_files chosen;  /* Those to read. */
  es_project_files project; /* All of C that is known, chosen or not. */
  atomic_bool *is_applied;  /* For each --shape, --assume and --writes: it fits some function. */
} input_files;

/* False, after a message, if there are none. Their memory must be freed either way. */
bool list_inputs(const arguments *args, input_files *inputs);
/* Complains if the functions that were read, which have these names, are not those asked for. */
exit_status expect_functions(const arguments *args, const input_files *inputs, es_strings names);

/* Reads one of the chosen files. If they are several, it leaves out the clauses of the command line
 * that fit none of its functions. Threads may call it at once. */
es_programs read_input(es_ctx *cx, const arguments *args, const input_files *inputs, size_t index);
size_t count_clauses(const arguments *args);
/* Once all are read, complains of a clause that has fitted none. */
exit_status expect_clauses_applied(const arguments *args, const input_files *inputs);

/* Reads the files that the arguments name, and runs the job on their programs. */
exit_status with_programs(const arguments *args,
                          exit_status (*job)(es_ctx *, const arguments *, const program_list *));
/* STATUS_FAULT, after printing the errors, if the program is malformed. */
exit_status verify(es_ctx *cx, es_program *program);

/* The status of a call that met both: bad input, then a fault, then something unknown. */
exit_status worse(exit_status a, exit_status b);
bool wants_colour(FILE *stream);
/* These write to standard error and return STATUS_BAD_INPUT. */
exit_status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
exit_status report_failure(es_ctx *cx);
/* A context with the limits that the arguments ask for; NULL after a message. */
es_ctx *new_context(const arguments *args);

/* Whether both paths lead to one file or folder. */
bool is_same_file(const char *a, const char *b);
/* These return STATUS_BAD_INPUT, after a message, if they cannot write. */
exit_status write_file_with(const char *path, bool (*fill)(FILE *, const void *), const void *data);
exit_status write_file(const char *path, const char *text);
/* As FOLDER/NAME-NUMBER.smt2. It makes the folder. */
exit_status write_script(const char *folder, const char *name, size_t number, const char *script);

/* Writes the question's script, if the arguments ask for it. */
exit_status dump_question(es_ctx *cx, const arguments *args, size_t number,
                          const es_question *question, const es_answer *answer);
/* That the condition in the text holds. One that divides by zero does not. */
es_expr read_assumption(es_ctx *cx, const es_source *text);
exit_status status_of_answer(const es_answer *answer);
void print_answer_as_json(es_ctx *cx, const es_answer *answer);

#endif
