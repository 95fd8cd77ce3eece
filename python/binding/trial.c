#include "trial.h"

#include "symbolic.h"

enum { MAX_COMPARED_DEPTH = 32 };

void clear_trial(trial *t) {
  for (int role = 0; role < ROLES; role++) Py_CLEAR(t->replies[role].value);
}

/* Where these are raised depends on the caller and the machine, and not on the function. */
static bool catch_exception(reply *r) {
  if (PyErr_ExceptionMatches(PyExc_RecursionError))
    PyErr_SetString(path_abandoned, "a call ran out of stack");
  if (PyErr_ExceptionMatches(PyExc_MemoryError))
    PyErr_SetString(path_abandoned, "a call ran out of memory");
  if (!PyErr_ExceptionMatches(PyExc_Exception)) return false;
  PyObject *type = NULL, *traceback = NULL;
  PyErr_Fetch(&type, &r->value, &traceback);
  PyErr_NormalizeException(&type, &r->value, &traceback);
  if (traceback) PyException_SetTraceback(r->value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  r->has_raised = true;
  return true;
}

/* Releases `value`. */
static PyObject *truth_of(PyObject *value) {
  if (value && PyIter_Check(value))
    PyErr_SetString(path_abandoned, "an output is an iterator, and so always true; use all()");
  int truth = PyErr_Occurred() ? -1 : PyObject_IsTrue(value);
  Py_XDECREF(value);
  return truth < 0 ? NULL : PyBool_FromLong(truth);
}

static PyObject *judge(const question *q, const trial *t) {
  PyObject *a = t->replies[FIRST].value, *b = t->replies[SECOND].value;
  if (!q->functions[SECOND]) return Py_NewRef(a);
  if (!q->functions[JUDGE]) return PyObject_RichCompare(a, b, Py_EQ);
  return PyObject_CallFunctionObjArgs(q->functions[JUDGE], a, b, NULL);
}

static PyObject *apply(const question *q, int role, stage at, PyObject *keywords) {
  if (q->watcher)
    return PyObject_CallMethod(q->watcher, "call", "iiOO", at, role, q->functions[role], keywords);
  PyObject *nothing = PyTuple_New(0);
  PyObject *value = nothing ? PyObject_Call(q->functions[role], nothing, keywords) : NULL;
  Py_XDECREF(nothing);
  return value;
}

static bool call_once(question *q, int role, stage at, trial *t) {
  reply *r = &t->replies[role];
  Py_CLEAR(r->value);
  r->has_raised = false;
  if (role == JUDGE) {
    r->value = truth_of(judge(q, t));
  } else {
    PyObject *keywords = build_arguments(&q->in, at != ON_SYMBOLS);
    if (!keywords) return false;
    r->value = apply(q, role, at, keywords);
    Py_DECREF(keywords);
    if (role == PRECONDITION) r->value = truth_of(r->value);
  }
  return (r->value || catch_exception(r)) && may_go_on(q->in.home);
}

static bool are_all_in_message(PyObject *stand_ins, const reply *r) {
  Py_ssize_t count = PyList_Size(stand_ins);
  PyObject *message = r->has_raised ? PyObject_Str(r->value) : NULL;
  bool are_in = message != NULL;
  for (Py_ssize_t i = 0; are_in && i < count; i++)
    are_in = PyUnicode_Contains(message, PyList_GetItem(stand_ins, i)) > 0;
  Py_XDECREF(message);
  if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
  return are_in;
}

static bool call(question *q, int role, stage at, trial *t) {
  context *home = q->in.home;
  if (!call_once(q, role, at, t)) return false;
  PyObject *stand_ins = home->stand_ins;
  if (!PyList_Size(stand_ins)) return true;
  bool is_harmless = are_all_in_message(stand_ins, &t->replies[role]);
  if (PyErr_Occurred() || PyList_SetSlice(stand_ins, 0, PY_SSIZE_T_MAX, NULL) < 0) return false;
  home->stand_ins = NULL;
  bool goes_on = is_harmless || call_once(q, role, at, t);
  home->stand_ins = stand_ins;
  return goes_on;
}

static bool conclude(question *q, stage at, trial *t) {
  const reply *a = &t->replies[FIRST], *b = &t->replies[SECOND];
  if (q->functions[SECOND] && !b->value) return true;
  if (a->has_raised || b->has_raised) {
    t->outcome = a->has_raised && b->has_raised ? ES_PATH_RAISES : ES_PATH_FAILS;
    return true;
  }
  if (!call(q, JUDGE, at, t)) return false;
  t->outcome = t->replies[JUDGE].value == Py_True ? ES_PATH_HOLDS : ES_PATH_FAILS;
  return true;
}

bool run_trial(question *q, stage at, trial *t) {
  t->outcome = ES_PATH_SKIPPED;
  if (q->functions[PRECONDITION]) {
    if (!call(q, PRECONDITION, at, t)) return false;
    if (t->replies[PRECONDITION].value != Py_True) return true;
  }
  /* A partial function goes first, to spare the paths of the other where it does not apply. */
  int start = q->is_partial[SECOND] && !q->is_partial[FIRST] ? SECOND : FIRST;
  for (int i = 0; i < 2; i++) {
    int role = (start + i) % 2;
    if (!q->functions[role] || (role == SECOND && q->is_second_test && at == ON_SYMBOLS)) continue;
    if (!call(q, role, at, t)) return false;
    if (q->is_partial[role] && t->replies[role].value == Py_None) return true;
  }
  return conclude(q, at, t);
}

static bool corresponds(context *home, PyObject *a, PyObject *plain, int depth);

static bool have_corresponding_values(context *home, PyObject *a, PyObject *plain, int depth) {
  PyObject *x = NULL, *y = NULL;
  bool all_do = PyDict_Size(a) == PyDict_Size(plain);
  for (Py_ssize_t i = 0, j = 0;
       all_do && PyDict_Next(a, &i, NULL, &x) && PyDict_Next(plain, &j, NULL, &y);)
    all_do = corresponds(home, x, y, depth);
  return all_do;
}

/* Runs no code of the user's: objects that it cannot look into need only have one type. */
static bool corresponds(context *home, PyObject *a, PyObject *plain, int depth) {
  if (a == plain || depth == MAX_COMPARED_DEPTH) return true;
  if (is_symbolic(a))
    return PyLong_Check(plain) && ((symbolic *)a)->home == home &&
           es_peek(home->explorer, ((symbolic *)a)->term) == term_of_int(home->cx, plain);
  if (Py_IS_TYPE(a, quotient_type)) return PyFloat_Check(plain);
  if (Py_TYPE(a) != Py_TYPE(plain)) return false;
  if (PyLong_CheckExact(a) || PyBool_Check(a) || PyUnicode_CheckExact(a))
    return PyObject_RichCompareBool(a, plain, Py_EQ) > 0;
  if (PyDict_Check(a)) return have_corresponding_values(home, a, plain, depth + 1);
  if (!PyTuple_Check(a) && !PyList_Check(a)) return true;
  PyObject *(*item)(PyObject *, Py_ssize_t) = PyTuple_Check(a) ? PyTuple_GetItem : PyList_GetItem;
  if (Py_SIZE(a) != Py_SIZE(plain)) return false;
  for (Py_ssize_t i = 0; i < Py_SIZE(a); i++)
    if (!corresponds(home, item(a, i), item(plain, i), depth + 1)) return false;
  return true;
}

int first_mismatch(const question *q, const trial *earlier, const trial *on_ints) {
  static const int in_order[] = {PRECONDITION, FIRST, SECOND, JUDGE};
  for (size_t i = 0; i < COUNT(in_order); i++) {
    int role = in_order[i];
    reply a = earlier->replies[role], b = on_ints->replies[role];
    if (!a.value || !b.value) continue; /* If only one is missing, another role is the cause. */
    if (a.has_raised != b.has_raised || !corresponds(q->in.home, a.value, b.value, 0)) return role;
  }
  return ROLES;
}

bool are_incomparable(const question *q, const trial *a, const trial *b) {
  if (!q->functions[SECOND] || q->functions[JUDGE]) return false;
  for (int role = FIRST; role <= SECOND; role++) {
    reply x = a->replies[role], y = b->replies[role];
    if (x.has_raised || y.has_raised || !x.value || !y.value) return false;
    PyObject *equal = truth_of(PyObject_RichCompare(x.value, y.value, Py_EQ));
    Py_XDECREF(equal);
    if (equal != Py_False) return false;
  }
  return true;
}
