/* Explores Python functions. Each path is run twice: on symbolic integers, and on the plain ints of
 * its point. Only the second run is judged. If the two do not correspond, the function can tell the
 * difference, and the path shrinks to that one point. everyshape/_watcher.py looks closer. */
#include "symbolic.h"
#include "trial.h"

enum { PATHS_PER_REPORT = 16 };

typedef struct {
  question q;
  PyObject *on_progress; /* Borrowed, or None. */
  PyObject *watcher;     /* The same. */
  /* A borrowed tuple of the starts of names that are no place to blame. */
  PyObject *internal_files;
  PyObject *caller; /* The frame that asked. */
  size_t runs;
  PyObject *failure;     /* The arguments and outputs of the smallest. */
  PyObject *first_error; /* Of a path on which nothing returns. */
  PyObject *mismatch;    /* (role, exception or None), for the first. */
  PyObject *fatal[3];    /* What ended the exploration, as PyErr_Fetch gives it. */
  char place[1024];
} exploration;

static bool is_internal(const exploration *e, PyObject *file) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(e->internal_files); i++)
    if (PyUnicode_Tailmatch(file, PyTuple_GetItem(e->internal_files, i), 0, PY_SSIZE_T_MAX, -1))
      return true;
  return false;
}

/* The innermost frame of the explored functions, if one of them is running. */
static const char *locate(void *data) {
  exploration *e = data;
  PyObject *pending[3];
  PyErr_Fetch(&pending[0], &pending[1], &pending[2]);
  e->place[0] = '\0';
  PyObject *frame = Py_XNewRef((PyObject *)PyEval_GetFrame());
  while (frame && frame != Py_None && frame != e->caller && !e->place[0]) {
    PyObject *code = (PyObject *)PyFrame_GetCode((PyFrameObject *)frame);
    PyObject *file = PyObject_GetAttrString(code, "co_filename");
    const char *name = file && !is_internal(e, file) ? PyUnicode_AsUTF8AndSize(file, NULL) : NULL;
    if (name)
      PyOS_snprintf(e->place, sizeof e->place, "%s:%d", name,
                    PyFrame_GetLineNumber((PyFrameObject *)frame));
    PyErr_Clear();
    PyObject *outer = PyObject_GetAttrString(frame, "f_back");
    Py_XDECREF(file);
    Py_DECREF(code);
    Py_DECREF(frame);
    frame = outer;
  }
  Py_XDECREF(frame);
  PyErr_Restore(pending[0], pending[1], pending[2]);
  return e->place[0] ? e->place : NULL;
}

static PyObject *or_none(PyObject *object) { return object ? object : Py_None; }

static PyObject *describe(reply r) {
  return Py_BuildValue("ON", or_none(r.value), PyBool_FromLong(r.has_raised));
}

static bool keep_failure(exploration *e, const trial *t) {
  PyObject *arguments = build_arguments(&e->q.in, true);
  if (!arguments) return false;
  Py_XDECREF(e->failure);
  e->failure =
      Py_BuildValue("NNN", arguments, describe(t->replies[FIRST]), describe(t->replies[SECOND]));
  return e->failure != NULL;
}

static bool abandon(const char *reason) {
  if (!PyErr_Occurred()) PyErr_SetString(path_abandoned, reason);
  return false;
}

/* Whether the run on ints has ended as another did. A failure is always run twice. */
static bool is_repeatable(exploration *e, trial *other, const trial *on_ints) {
  question *q = &e->q;
  bool has_failed = on_ints->outcome == ES_PATH_FAILS;
  if (!q->watcher && (!has_failed || q->is_second_test)) return true;
  if (!q->watcher && !run_trial(q, WARMING, other)) return false;
  if (other->outcome != on_ints->outcome)
    return abandon("two calls with the same arguments gave different outputs");
  if (has_failed && are_incomparable(q, other, on_ints))
    return abandon("the outputs do not even equal their own repeats; give `compare`");
  return !PyErr_Occurred();
}

/* ROLES if no function has told the symbolic integers from ints. */
static int first_that_tells(exploration *e, const trial *on_symbols, const trial *on_ints) {
  int role = first_mismatch(&e->q, on_symbols, on_ints);
  if (!e->q.watcher || PyErr_Occurred()) return role;
  PyObject *seen = PyObject_CallMethod(e->q.watcher, "end_path", NULL);
  if (seen && seen != Py_None && role == ROLES) role = (int)PyLong_AsLong(seen);
  Py_XDECREF(seen);
  return role;
}

static bool settle(exploration *e, const trial *on_symbols, const trial *on_ints) {
  context *home = e->q.in.home;
  /* The question itself is faulty if these raise. */
  for (int role = JUDGE; role < ROLES; role++) {
    reply r = on_ints->replies[role];
    if (!r.has_raised) continue;
    PyErr_SetObject((PyObject *)Py_TYPE(r.value), r.value);
    return false;
  }
  int role = first_that_tells(e, on_symbols, on_ints);
  if (PyErr_Occurred()) return false;
  if (role != ROLES) {
    reply r = on_symbols->replies[role];
    bool only_it_raised = r.has_raised && !on_ints->replies[role].has_raised;
    if (!e->mismatch) e->mismatch = Py_BuildValue("iO", role, only_it_raised ? r.value : Py_None);
    if (!e->mismatch) return false;
    fix_inputs(&e->q.in);
  }
  if (on_ints->outcome == ES_PATH_RAISES && !e->first_error)
    e->first_error = Py_NewRef(on_ints->replies[FIRST].value);
  if (!may_go_on(home)) return false;
  return on_ints->outcome != ES_PATH_FAILS || !es_is_smallest_yet(home->explorer) ||
         keep_failure(e, on_ints);
}

static bool report_progress(exploration *e, const es_explorer *x) {
  if (PyErr_CheckSignals() < 0) return false;
  if (e->on_progress == Py_None || ++e->runs % PATHS_PER_REPORT) return true;
  es_path_counts counts = es_counts_so_far(x);
  PyObject *result = PyObject_CallFunction(e->on_progress, "nn", (Py_ssize_t)counts.paths,
                                           (Py_ssize_t)counts.waiting);
  Py_XDECREF(result);
  return result != NULL;
}

/* PathAbandoned ends one path, for the reason that it gives; any other exception ends them all. */
static void end_run(exploration *e, es_explorer *x) {
  bool is_fatal = !PyErr_ExceptionMatches(path_abandoned);
  PyErr_Fetch(&e->fatal[0], &e->fatal[1], &e->fatal[2]);
  if (is_fatal) {
    es_stop(x, "interrupted");
    return;
  }
  PyObject *reason = es_run_is_over(x) ? NULL : PyObject_Str(e->fatal[1]);
  const char *text = reason ? PyUnicode_AsUTF8AndSize(reason, NULL) : NULL;
  PyErr_Clear();
  if (!es_run_is_over(x)) es_give_up(x, text);
  Py_XDECREF(reason);
  for (size_t i = 0; i < COUNT(e->fatal); i++) Py_CLEAR(e->fatal[i]);
}

/* Once a path has shrunk to a point, its other points must be found to tell in the same way. */
static bool choose_to_watch(exploration *e) {
  if (e->watcher == Py_None) return true;
  PyObject *answer = PyObject_CallMethod(e->watcher, "begin_path", "i", e->mismatch != NULL);
  e->q.watcher = answer == Py_True ? e->watcher : NULL;
  Py_XDECREF(answer);
  return answer != NULL;
}

static es_path_outcome run_path(es_explorer *x, void *data) {
  exploration *e = data;
  context *home = e->q.in.home;
  home->explorer = x;
  home->run++;
  trial other = {0}, on_symbols = {0}, on_ints = {0};
  bool is_done = report_progress(e, x) && choose_to_watch(e) &&
                 (!e->q.watcher || run_trial(&e->q, WARMING, &other)) &&
                 run_trial(&e->q, ON_SYMBOLS, &on_symbols) && run_trial(&e->q, ON_INTS, &on_ints) &&
                 is_repeatable(e, &other, &on_ints) && settle(e, &on_symbols, &on_ints);
  if (!is_done) end_run(e, x);
  home->explorer = NULL;
  clear_trial(&other);
  clear_trial(&on_symbols);
  clear_trial(&on_ints);
  return on_ints.outcome;
}

static PyObject *report(const exploration *e, const es_explored *result) {
  const char *verdict = result->verdict == ES_PROVED    ? "holds"
                        : result->verdict == ES_REFUTED ? "fails"
                                                        : "unknown";
  return Py_BuildValue(
      "{ss sN sN sn sn sn sN sO sO sO}", "verdict", verdict, "reason", str_of(result->reason),
      "place", str_of(result->place), "paths", (Py_ssize_t)result->counts.paths, "returned",
      (Py_ssize_t)result->counts.returned, "skipped", (Py_ssize_t)result->counts.skipped,
      "smallest", PyBool_FromLong(result->smallest), "failure", or_none(e->failure), "first_error",
      or_none(e->first_error), "mismatch", or_none(e->mismatch));
}

static PyObject *run_exploration(exploration *e, const es_exploration *job, double seconds) {
  context *home = e->q.in.home;
  home->stand_ins = PyList_New(0);
  if (!home->stand_ins) return NULL;
  e->caller = (PyObject *)PyEval_GetFrame();
  es_ctx_limit_time(home->cx, seconds);
  es_explored result = es_explore(home->cx, job);
  Py_CLEAR(home->stand_ins);
  PyErr_Restore(e->fatal[0], e->fatal[1], e->fatal[2]);
  return is_ok(home->cx) && !PyErr_Occurred() ? report(e, &result) : NULL;
}

static PyObject *explore(PyObject *module, PyObject *args) {
  (void)module;
  exploration e = {0};
  question *q = &e.q;
  PyObject *plan = NULL, **functions = q->functions, *is_about_to_raise = NULL, *result = NULL;
  Py_ssize_t max_paths = 0, test_points = 0;
  double seconds = 0;
  if (!PyArg_ParseTuple(args, "O!(OOOO)(pp)nndOOOO!", &PyTuple_Type, &plan, &functions[FIRST],
                        &functions[SECOND], &functions[JUDGE], &functions[PRECONDITION],
                        &q->is_partial[FIRST], &q->is_partial[SECOND], &test_points, &max_paths,
                        &seconds, &e.on_progress, &is_about_to_raise, &e.watcher, &PyTuple_Type,
                        &e.internal_files))
    return NULL;
  for (int role = SECOND; role < ROLES; role++)
    if (functions[role] == Py_None) functions[role] = NULL;
  q->is_second_test = test_points > 0;
  es_exploration job = {run_path, &e, locate, (size_t)max_paths,
                        q->is_second_test ? (size_t)test_points - 1 : 0};
  context *home = new_context();
  if (!home) return NULL;
  home->is_about_to_raise = is_about_to_raise;
  if (read_inputs(&q->in, home, plan)) result = run_exploration(&e, &job, seconds);
  free_inputs(&q->in);
  Py_XDECREF(e.failure);
  Py_XDECREF(e.first_error);
  Py_XDECREF(e.mismatch);
  Py_DECREF(home);
  return result;
}

PyMethodDef exploration_functions[] = {{"explore", explore, METH_VARARGS}, {0}};
