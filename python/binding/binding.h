/* What the parts of the extension share. A function that returns NULL or false has raised. */
#ifndef BINDING_H
#define BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "everyshape/everyshape.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* ISO C has no conversion from a function to the void pointer of a slot. */
#define SLOT(id, function) {id, __extension__(void *)(function)}

/* Keeps an es_ctx alive for the objects that hold its terms. */
typedef struct {
  PyObject_HEAD
  es_ctx *cx;

  /* While a function is explored */
  es_explorer *explorer;
  size_t run;
  PyObject *stand_ins; /* A list of the texts given out for error messages; NULL to give none. */
  PyObject *is_about_to_raise; /* A borrowed function. */
} context;

extern PyTypeObject *context_type, *expr_type, *symbolic_type, *quotient_type, *native_type;
extern PyType_Spec context_spec, expr_spec, symbolic_spec, quotient_spec, prover_spec, native_spec,
    schedule_spec;
extern PyObject *input_error, *path_abandoned;
extern PyMethodDef formula_functions[], box_functions[], shape_functions[], stride_functions[],
    kernel_functions[], model_functions[], exploration_functions[], optimise_functions[];

context *new_context(void);
/* The one that all Expr objects are in. It is freed with the last of them. */
context *shared_context(void);
/* The end of every tp_dealloc. */
void free_object(PyObject *self);

/* Raises the failure of the context and clears it. True if there is none. */
bool is_ok(es_ctx *cx);
/* Undecodable bytes become escapes. None for NULL. */
PyObject *str_of(const char *text);
/* For an int. An invalid term if it has raised. */
es_expr term_of_int(es_ctx *cx, PyObject *integer);
PyObject *int_of_term(es_ctx *cx, es_expr constant);
es_relation relation_of(int rich_comparison);

/* Appends and releases `item`; on failure, clears `*list`. Either may be NULL. */
void append_new(PyObject **list, PyObject *item);
/* Releases the list. */
PyObject *tuple_of_list(PyObject *list);

#endif
