/* Checking C functions and loop IR for every size. */
#ifndef EVERYSHAPE_CHECK_H
#define EVERYSHAPE_CHECK_H

#include "everyshape/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char *const *at;
  size_t count;
} es_strings;

typedef struct {
  const char *path;
  es_strings clang_flags;
} es_project_file;

typedef struct {
  const es_project_file *at;
  size_t count;
} es_project_files;

/* How to read a file. Zeroed memory gives the defaults. */
typedef struct {
  es_strings functions;                   /* The functions to read, if not all that stand alone. */
  es_strings shapes, assumptions, writes; /* Added to each contract, in the syntax of directives. */
  es_strings clang_flags;
  es_strings
      contract_files; /* The paths of side files, whose directives add to those in the code. */
  es_project_files project; /* Where to look for the functions that the file only declares. */
} es_read_options;

typedef struct {
  es_program *const *at;
  size_t count;
} es_programs;

/* The programs in a source whose name ends in .c, .h or .te. A name in `functions` that the source
 * does not define selects nothing. C that does not compile and a directive that cannot be read are
 * ES_BAD_INPUT; without libclang, C is ES_UNAVAILABLE. */
es_programs es_read(es_ctx *cx, const es_source *source, const es_read_options *options);

/* Zeroed memory gives the defaults. */
typedef struct {
  es_kinds kinds;  /* 0 is all of them. ES_KIND_MALFORMED is always on. */
  bool strict;     /* Overflow is an error, at every width and place. */
  bool reproducer; /* Fill in the result's reproducer, for a program that was read from C. */
  bool advice;     /* Fill in the advice of errors, and the result's remedy. */
  bool scripts;    /* Fill in the result's scripts. */
  bool proof_only; /* Look for no witness: the first claim that is not proved ends it as unknown. */
} es_check_options;

/* Proves the program free of the selected faults, or finds them. Assumptions that contradict each
 * other are ES_BAD_INPUT. After any failure of the context, the verdict is ES_CHECK_UNKNOWN. */
es_result es_check(es_program *program, const es_check_options *options);

#ifdef __cplusplus
}
#endif
#endif
