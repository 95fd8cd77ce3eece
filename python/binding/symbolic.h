/* The integers that an explored function is given, and the quotients of two. */
#ifndef BINDING_SYMBOLIC_H
#define BINDING_SYMBOLIC_H

#include "binding.h"

typedef struct {
  PyObject_HEAD
  context *home;
  size_t run;
  es_expr term;
} symbolic;

static inline bool is_symbolic(PyObject *object) { return Py_IS_TYPE(object, symbolic_type); }
/* Symbolic or plain; of a subclass of int, only if that leaves the operators as they are. */
bool is_integer(PyObject *object);

/* An int for a constant. */
PyObject *new_symbolic(context *home, es_expr term);
/* Whether the value belongs to the run that is going on, and that run may go on. */
bool is_current(const symbolic *value);
/* Raises if the run must end. */
bool may_go_on(context *home);
/* The plain number that a symbolic integer or quotient is from here on; any other object itself. */
PyObject *fixed(PyObject *object);
/* Applies an operation of Python's to the plain numbers. */
PyObject *apply_fixed(PyObject *a, PyObject *b, binaryfunc operation);
PyObject *compare_fixed(PyObject *a, PyObject *b, int comparison);
Py_hash_t hash_fixed(PyObject *number);
PyObject *round_fixed(PyObject *number, PyObject *args);
/* str, repr and format of both types. `home` is that of a symbolic integer within. */
PyObject *text_of_number(PyObject *number, context *home, PyObject *format);
/* Looks in the plain type for what the symbolic one lacks. */
PyObject *attribute_of_number(PyObject *number, PyObject *name, PyTypeObject *plain);
PyObject *as_array(PyObject *number, PyObject *args, PyObject *keywords);
#define ARRAY_METHOD \
  {"__array__", (PyCFunction)(void (*)(void))as_array, METH_VARARGS | METH_KEYWORDS}
PyObject *power_fixed(PyObject *a, PyObject *b, PyObject *modulus);
PyObject *return_self(PyObject *self, PyObject *unused);

/* a / b, for integers of which at least one is symbolic. */
PyObject *new_quotient(PyObject *a, PyObject *b);
PyObject *fixed_quotient(PyObject *self);

#endif
