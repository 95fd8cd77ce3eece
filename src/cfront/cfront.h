/* C to loop IR, through libclang. */
#ifndef ES_CFRONT_CFRONT_H
#define ES_CFRONT_CFRONT_H

#include "ir/comments.h"
#include "ir/options.h"

typedef struct {
  const es_ir_var *var; /* NULL for a struct, and for a type that the IR lacks. */
  const char *filler;   /* In that case, C for the argument. Struct k is at `repro_struct_k`. */
} es_c_parameter;

/* A field of a struct that the caller provides. */
typedef struct {
  size_t holder;        /* The struct's number. */
  int64_t offset;       /* In bytes. */
  const es_ir_var *var; /* A number, an array, or what a pointer points to; NULL for a struct. */
  size_t pointee;       /* In that case, the number of the struct that the field points to. */
} es_c_field;

/* What a call must meet of its callee's contract. */
typedef struct {
  const void *site; /* Of the fault. */
  es_span span;     /* Of the call. */
  const char *callee;
  es_strings parameters;
  es_strings types;  /* Of those that are integers; else NULL. */
  const char *check; /* A C statement on those. */
} es_c_call_check;

/* What it takes to call a function from a new program. */
typedef struct es_c_function {
  const es_source *source;
  es_strings flags;
  const es_c_parameter *parameters;
  size_t parameter_count;
  es_strings undefined; /* What the file declares for another to define. */
  ES_VECTOR(int64_t) struct_sizes;
  ES_VECTOR(es_c_field) fields;
  es_ir_vars globals; /* Those among its parameters. */
  ES_VECTOR(es_c_call_check) call_checks;
  ES_VECTOR(es_project_file) other_files; /* Those that define its callees. */
  ES_VECTOR(const char *) bodiless;       /* The callees that it knows only by their contracts. */
  es_silencers silencers;                 /* Of all the files that were read. */
  bool uses_vectors;
  /* If it has a reason: what the function does that the IR, though sound for checks, leaves out. */
  es_doubt omission;
  size_t body_offset; /* Of the byte after its opening brace; 0 unless `source` spells that out. */
} es_c_function;

es_programs es_read_c(es_ctx *cx, const es_source *source, const es_read_options *options,
                      es_option_clauses *clauses);

/* A stretch of the source between the lines of an `#if` that has more than hints in it. */
typedef struct {
  size_t offset; /* Of its first token that counts. */
  bool is_taken; /* By clang, as it read the function. */
} es_c_branch;
typedef ES_VECTOR(es_c_branch) es_c_branches;
es_c_branches es_c_branches_of(es_ctx *cx, const es_c_function *function);

#endif
