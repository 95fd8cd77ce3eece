/* The files that a call is about, and the programs in them. */
#ifndef EVERYSHAPE_INPUTS_H
#define EVERYSHAPE_INPUTS_H

#include <stdatomic.h>

#include "cli.h"
#include "streams.h"

typedef struct {
  pool memory;
  POOL_LIST(input_file) chosen; /* Those to read. */
  es_project_files project;     /* All of C that is known, chosen or not. */
  POOL_LIST(es_source) contracts;
  atomic_bool *is_applied; /* For each --shape, --assume and --writes: it fits some function. */
} input_files;

/* inputs.c */
/* False, after a message, if there are none. Their memory must be freed either way. */
bool list_inputs(const arguments *args, input_files *inputs);
/* Complains if `path`, which is the value of that option, is one of them. */
exit_status expect_no_input_at(const arguments *args, const input_files *inputs, const char *option,
                               const char *path);
/* Complains if the functions that were read, which have these names, are not those asked for. */
exit_status expect_functions(const arguments *args, const input_files *inputs, es_strings names);

/* reading.c */
/* Reads one of the chosen files. If they are several, it leaves out the clauses of the command line
 * that fit none of its functions. Threads may call it at once. */
es_programs read_input(es_ctx *cx, const arguments *args, const input_files *inputs, size_t index);
size_t count_clauses(const arguments *args);
/* Once all are read, complains of a clause that has fitted none. */
exit_status expect_clauses_applied(const arguments *args, const input_files *inputs);

/* programs.c */
typedef POOL_LIST(es_program *) program_list;
/* Reads the files that the arguments name, and runs the job on their programs. */
exit_status with_programs(const arguments *args,
                          exit_status (*job)(es_ctx *, const arguments *, const program_list *));
/* STATUS_FAULT, after printing the errors, if the program is malformed. */
exit_status verify(es_ctx *cx, es_program *program);

/* models.c */
es_onnx_options model_options(const arguments *args);
size_t count_models(const input_files *inputs);
/* Complains of an option of `check` that is for another kind of file than those given. */
exit_status expect_options_to_fit(const arguments *args, const input_files *inputs);

#endif
