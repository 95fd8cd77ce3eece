/* The arguments of one call, as terms. After a failure each step does nothing, so that a call needs
 * one check, in close_reader. */
#ifndef BINDING_READER_H
#define BINDING_READER_H

#include "binding.h"

typedef struct {
  PyObject_HEAD
  context *home;
  es_expr term;
  es_expr domain;  /* What is known of its variables. */
  es_expr defined; /* Where it divides by no zero. */
} expr_object;

typedef struct {
  context *home;
  es_ctx *cx;
  es_expr domain, defined; /* Of all that was read. */
  void *blocks;
} reader;

/* On the shared context. */
bool open_reader(reader *r);
void open_reader_on(reader *r, context *home);
/* On a context of its own, which ends when it is closed. */
bool open_private_reader(reader *r);
bool has_failed(const reader *r);
/* Returns `result`; or releases it and raises, if anything has failed. */
PyObject *close_reader(reader *r, PyObject *result);

/* Zeroed memory until the reader is closed. NULL on failure. */
void *take_memory(reader *r, size_t count, size_t size);
/* The items of an iterable that is not text, borrowed until the reader is closed. */
PyObject *const *read_items(reader *r, PyObject *iterable, const char *what, size_t *count);

/* From an int, a bool, a formula or an Expr. */
es_expr read_term(reader *r, PyObject *object);
/* The same for one that may divide by zero where it is not needed. */
es_expr read_where(reader *r, PyObject *object, es_expr is_needed);
es_expr read_integer(reader *r, PyObject *object);
es_expr read_condition(reader *r, PyObject *object);
/* The conjunction of a list of conditions. One that divides by zero does not hold. */
es_expr read_assumptions(reader *r, PyObject *conditions);
const int64_t *read_ints(reader *r, PyObject *iterable, const char *what, size_t *count);

/* An Expr with the reader's domain. */
PyObject *new_expr(reader *r, es_expr term);
/* The same, but an int or a bool for a constant. None for NULL. */
PyObject *new_value(reader *r, es_expr term);
/* True, False or None. */
PyObject *new_truth(es_truth truth);

es_strings read_strings(reader *r, PyObject *sequence);
/* From the lists of functions, shapes, assumptions, writes, clang's flags and side files. */
es_read_options read_options(reader *r, PyObject *lists);
/* With NULL `text`, the file of that name. NULL on failure. */
const es_source *read_source(reader *r, const char *name, const char *text, Py_ssize_t size);

#endif
