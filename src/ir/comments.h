/* The directives in the comments of C, or of loop IR. */
#ifndef ES_IR_COMMENTS_H
#define ES_IR_COMMENTS_H

#include "base/text.h"
#include "everyshape/ir.h"

/* `ignore KIND REASON` */
typedef struct {
  es_kind kind;
  uint32_t line; /* The comment's own, if code stands before it; else that of the next code. */
  const char *reason;
  size_t reason_length;
  es_span span;
} es_silencer;

typedef ES_VECTOR(es_silencer) es_silencers;

/* Any other directive, or one that cannot be read. */
typedef struct {
  const char *error; /* Unless NULL, there is no text, and the span is the error's. */
  es_text text;      /* For es_apply_directive. Its lines and columns are those of the source. */
  es_span span;
  size_t comment_end; /* In bytes. */
  bool follows_code;  /* On its line. */
} es_directive_line;

typedef struct {
  ES_VECTOR(es_directive_line) lines;
  es_silencers silencers;
} es_comments;

/* Errors live as long as the context, and all else is in `arena`. */
es_comments es_read_comments(es_arena *arena, const es_source *source);

/* For loop IR, where a directive may stand anywhere. What is wrong with one is a syntax error. */
void es_apply_comments(es_program *program, const es_source *source);

#endif
