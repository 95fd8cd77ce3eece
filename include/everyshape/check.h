/* Checking C functions and loop IR for every size. */
#ifndef EVERYSHAPE_CHECK_H
#define EVERYSHAPE_CHECK_H

#include "everyshape/ir.h"

ES_BEGIN_API

/* A list of strings, none of them NULL. */
typedef struct {
  const char *const *at;
  size_t count;
} es_strings;

/* A C file of a project, with the flags that it is compiled with. */
typedef struct {
  const char *path;
  es_strings clang_flags;
} es_project_file;

/* A list of those. */
typedef struct {
  const es_project_file *at;
  size_t count;
} es_project_files;

/* What a file holds. */
typedef enum { ES_NO_LANGUAGE, ES_LANGUAGE_C, ES_LANGUAGE_TE, ES_LANGUAGE_ONNX } es_language;

/* By the ending .c, .h, .te or .onnx, in any letter case; else ES_NO_LANGUAGE. */
es_language es_language_of_name(const char *name);
/* For input that has no name, such as a pipe. Never ES_NO_LANGUAGE. */
es_language es_language_of_bytes(const void *bytes, size_t size);

/* A list of sources. */
typedef struct {
  const es_source *at;
  size_t count;
} es_sources;

/* How to read a file. Zeroed memory gives the defaults. */
typedef struct {
  es_strings functions;                   /* The functions to read, if not all that stand alone. */
  es_strings shapes, assumptions, writes; /* Added to each contract, in the syntax of directives. */
  es_strings clang_flags;
  es_strings contract_files; /* The paths of side files, with more directives. */
  es_project_files project;  /* Where to look for the functions that the file only declares. */
  es_language language;      /* ES_NO_LANGUAGE takes it from the source's name. */
  es_sources contracts;      /* More side files, which have been read already. */
} es_read_options;

/* A list of programs. */
typedef struct {
  es_program *const *at;
  size_t count;
} es_programs;

/* The programs in a source of C or loop IR; none on failure, or if `source` is NULL. `options` may
 * be NULL; what it points to must last as long as the programs are used. A name in `functions` that
 * the source does not define selects nothing. Another language, C that does not compile and a
 * directive that cannot be read are ES_BAD_INPUT; without libclang, C is ES_UNAVAILABLE. Errors in
 * loop IR are left to es_ir_verify. */
es_programs es_read(es_ctx *cx, const es_source *source, const es_read_options *options);
/* As es_read, but it is ES_BAD_INPUT unless there is exactly one program. NULL on failure. */
es_program *es_read_one(es_ctx *cx, const es_source *source, const es_read_options *options);
/* Makes it ES_BAD_INPUT if a side file names a function that no file of `project` mentions. */
void es_expect_contracts_used(es_ctx *cx, const es_read_options *options);

/* What to look for, and what to give with the verdict. Zeroed memory gives the defaults. */
typedef struct {
  es_kinds kinds;  /* 0 is all of them. ES_KIND_MALFORMED is always on. */
  bool strict;     /* Overflow is an error, at every width and place. */
  bool reproducer; /* Fill in the result's reproducer, for a program that was read from C. */
  bool advice;     /* Fill in the advice of errors, and the result's remedy. */
  bool scripts;    /* Fill in the result's scripts. */
  bool proof_only; /* Look for no witness: the first claim that is not proved ends it as unknown. */
} es_check_options;

/* Proves the program free of the selected faults, or finds them. `options` may be NULL. A program
 * that es_ir_verify rejects has failed, with those findings, and one that is too large to check is
 * unknown. Assumptions that contradict each other are ES_BAD_INPUT. After any failure of the
 * context, and for a NULL program, the verdict is ES_CHECK_UNKNOWN. */
es_result es_check(es_program *program, const es_check_options *options);

ES_END_API
#endif
