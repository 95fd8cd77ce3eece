/* The clauses that add to a contract: `shape`, `assume`, `writes`, `values` and `scratch`. */
#ifndef ES_IR_DIRECTIVES_H
#define ES_IR_DIRECTIVES_H

#include "base/text.h"
#include "ir/lexer.h"
#include "ir/node.h"

#define ES_CLAUSES(X) X(shape) X(assume) X(writes) X(values) X(scratch)

/* What the names in a clause stand for. */
typedef struct {
  es_program *program;
  /* Unless NULL, is asked first. It gives a parameter or a constant, or neither. */
  void (*find)(void *data, const char *name, es_ir_var **parameter, es_ir_expr **constant);
  void *data;
  /* With `find`: whether a name that ends in an index, such as `t->dims[0]`, is a thing of its own.
   */
  bool (*has_part)(void *data, const char *name);
  /* Unless NULL, the clause is a callee's: it may name any scalar, and this takes its assumptions.
   */
  es_ir_exprs *at_call;
} es_directive_scope;

typedef struct {
  const char *error; /* NULL if the clause was applied. */
  es_span span;
  bool is_unsupported; /* The clause is sound, but speaks of what the IR cannot hold. */
} es_directive_outcome;

/* Applies the clause at `text`, which has the place and the length `span`. It starts with its
 * keyword, unless that is given. */
es_directive_outcome es_apply_directive(const es_directive_scope *scope, const char *keyword,
                                        const char *text, es_span span);

/* Looks only at its keyword, for a clause that may never be applied. */
es_directive_outcome es_check_keyword(es_ctx *cx, const char *text, es_span span);
/* Adds a clause as it is written, with plain spaces for the bytes of any other. */
void es_add_clause_text(es_text *out, const char *text, size_t length);

#endif
