/* The arguments of an explored function, from the plan that everyshape/_plan.py makes of a spec. */
#ifndef BINDING_INPUTS_H
#define BINDING_INPUTS_H

#include "binding.h"

typedef struct {
  es_expr variable, lowest, highest; /* All NULL for a choice. */
  size_t drawn_in;                   /* The last run that used it. */
  size_t choice;
} leaf;

typedef struct {
  context *home;
  PyObject *names, *nodes; /* Borrowed tuples, one entry for each parameter. */
  leaf *leaves;
  size_t leaf_count;
} inputs;

/* It must be freed even if this fails. */
bool read_inputs(inputs *in, context *home, PyObject *plan);
void free_inputs(inputs *in);
/* A new dict of keyword arguments. The first of a run declares the variables. */
PyObject *build_arguments(inputs *in, bool is_plain);
/* Narrows the path to the point of the run. */
void fix_inputs(const inputs *in);

#endif
