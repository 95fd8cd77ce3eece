/* Compiling a kernel for this machine, and calling it on arrays. docs/python.md has the rules. */
#ifndef EVERYSHAPE_NATIVE_H
#define EVERYSHAPE_NATIVE_H

#include "everyshape/optimise.h"

ES_BEGIN_API

/* A compiled kernel. It lives as long as the context, and its machine code stays loaded until the
 * process ends. */
typedef struct es_native es_native;

/* A kernel, or why there is none. Zeroed on failure, and for a NULL program. */
typedef struct {
  const es_native *kernel;
  /* Where there is no kernel, and the context has not failed: the report of a check that did not
   * prove the program, or the messages of the C compiler. */
  const char *refusal;
} es_compiled;

/* Runs es_optimise and the C compiler, which is $CC or `cc`, unless the cache on disk has their
 * result. The program keeps the extents that were inferred for it. `options` may be NULL. A
 * parameter that is neither a number nor an array of numbers is ES_BAD_INPUT, and so is a target
 * that this machine lacks. A missing compiler is ES_UNAVAILABLE. */
es_compiled es_compile(es_program *program, const es_schedule_options *options);
/* The same for the loops of a schedule that was made of this program with these options. */
es_compiled es_compile_schedule(es_program *program, es_schedule *schedule,
                                const es_schedule_options *options);

/* What a call gives for a parameter. */
typedef enum {
  ES_TAKES_ARRAY,
  ES_TAKES_NUMBER,
  ES_TAKES_SIZE, /* An integer in the extent of an array. A call may leave it out. */
} es_native_role;

/* A parameter of a kernel. */
typedef struct {
  const char *name;
  const char *declaration; /* Such as "float32[m, n]". */
  es_native_role role;
  es_scalar type; /* Of an array: that of one element. */
  bool is_written;
} es_native_parameter;

/* What a kernel takes and gives, and how it was made. */
typedef struct {
  const char *name;
  const char *source;      /* The C that was emitted. */
  const char *explanation; /* A line for each step that was taken or refused. */
  const es_native_parameter *parameters;
  size_t parameter_count;
  es_scalar returns; /* ES_NO_TYPE, unless it returns a number. */
  bool was_cached;
} es_native_info;

/* NULL for NULL. */
const es_native_info *es_native_info_of(const es_native *kernel);
/* The static name that NumPy and PyTorch use, such as "float32". NULL if they have no such type. */
const char *es_native_type_name(es_scalar type);

/* A number of any width, or the address of the first element of an array. */
typedef union {
  int64_t integer;
  uint64_t natural;
  double real;
  void *data;
} es_native_value;

/* What a call gives for one parameter. Flags that are zeroed describe plain C data. */
typedef struct {
  es_native_value value;
  bool is_left_out; /* Of a size. */
  bool is_natural;  /* Of an integer: `natural` holds it. */

  /* Of an array */
  es_scalar type;
  const char *type_name; /* For messages, where `type` is ES_NO_TYPE. */
  size_t rank;
  const ptrdiff_t *shape;
  bool is_strided; /* Its elements do not follow each other in row-major order. */
  bool is_byte_swapped, is_read_only;
} es_native_argument;

/* What a call has come to. */
typedef struct {
  es_native_value returned; /* `natural` for ES_UINT64, and `real` for any float. */
  char message[512];        /* Why the kernel was not run. It names the argument. */
} es_native_outcome;

/* Takes one argument for each parameter, and runs the kernel if they meet its contract. False, with
 * a message, if they do not or the kernel is NULL. It does not touch the context, so any number of
 * threads may call at once. */
bool es_native_call(const es_native *kernel, const es_native_argument *arguments,
                    es_native_outcome *outcome);

ES_END_API
#endif
