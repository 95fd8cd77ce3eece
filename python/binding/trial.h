/* One evaluation of a question about Python functions: on symbolic inputs, or on plain ones. */
#ifndef BINDING_TRIAL_H
#define BINDING_TRIAL_H

#include "inputs.h"

enum { FIRST, SECOND, JUDGE, PRECONDITION, ROLES };
/* As in everyshape/_watcher.py. All but ON_SYMBOLS take the plain ints of the run's point. */
typedef enum { WARMING, ON_SYMBOLS, ON_INTS } stage;

typedef struct {
  inputs in;
  /* Borrowed; NULL if there is none. With no SECOND, FIRST is a property. JUDGE replaces `==`. */
  PyObject *functions[ROLES];
  int is_partial[2];   /* Its None means that the question does not apply. */
  bool is_second_test; /* SECOND takes plain inputs only. */
  PyObject *watcher;   /* Borrowed. It makes the calls of a run that is watched; else NULL. */
} question;

typedef struct {
  PyObject *value; /* What it returned or raised; NULL if it was not called. */
  bool has_raised;
} reply;

typedef struct {
  reply replies[ROLES];
  es_path_outcome outcome;
} trial;

/* False for what ends the run: an exception that is no Exception, or one from building an input. */
bool run_trial(question *q, stage at, trial *t);
void clear_trial(trial *t);
/* The first role whose replies do not correspond at the point of the run; ROLES if all do. */
int first_mismatch(const question *q, const trial *earlier, const trial *on_ints);
/* Whether `==` is false of each side's outputs in two trials on ints, so that it says nothing. */
bool are_incomparable(const question *q, const trial *a, const trial *b);

#endif
