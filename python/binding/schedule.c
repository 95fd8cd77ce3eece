/* The state of an everyshape.Schedule. Calls let go of the GIL, so that class takes a lock. */
#include "request.h"

typedef struct {
  PyObject_HEAD
  context *home;
  es_program *program;
  es_schedule_options options;
  es_schedule *schedule;
} schedule_object;

/* The context has room only for a short message, so the check is asked for its report. */
static const char *why_not_proved(es_ctx *cx, es_program *program,
                                  const es_schedule_options *options) {
  es_ctx_clear(cx);
  es_result result = es_check(program, &(es_check_options){.advice = true});
  if (result.verdict != ES_CHECK_PROVED && result.verdict != ES_CHECK_CONDITIONAL)
    return es_report_text(cx, (es_results){&result, 1}, false);
  es_schedule_new(program, options); /* It has another cause, which this brings back. */
  return "the program cannot be scheduled";
}

static PyObject *new_schedule(PyTypeObject *type, PyObject *args, PyObject *keywords) {
  (void)keywords;
  reader r;
  PyObject *tuple = NULL;
  if (!PyArg_ParseTuple(args, "O", &tuple) || !open_private_reader(&r)) return NULL;
  loop_request request = read_request(&r, tuple);
  if (has_failed(&r)) return close_reader(&r, NULL);
  PyThreadState *thread = PyEval_SaveThread();
  es_program *program = es_read_one(r.cx, request.source, &request.read);
  es_schedule *schedule = program ? es_schedule_new(program, &request.options) : NULL;
  const char *report = program && es_ctx_status(r.cx) == ES_BAD_INPUT
                           ? why_not_proved(r.cx, program, &request.options)
                           : NULL;
  PyEval_RestoreThread(thread);
  if (has_failed(&r)) return close_reader(&r, NULL);
  if (report) return close_reader(&r, raise_report(report));
  schedule_object *self = (schedule_object *)PyType_GenericAlloc(type, 0);
  if (!self) return close_reader(&r, NULL);
  self->home = (context *)Py_NewRef((PyObject *)r.home);
  self->program = program;
  self->options = request.options;
  self->schedule = schedule;
  return close_reader(&r, (PyObject *)self);
}

static void free_schedule(PyObject *self) {
  Py_XDECREF(((schedule_object *)self)->home);
  free_object(self);
}

static es_schedule *open_on(reader *r, PyObject *self) {
  open_reader_on(r, ((schedule_object *)self)->home);
  return ((schedule_object *)self)->schedule;
}

static es_step take_step(es_schedule *s, const char *step, es_strings names,
                         const int32_t *numbers) {
  const char *a = names.count > 0 ? names.at[0] : "", *b = names.count > 1 ? names.at[1] : "";
  int32_t x = numbers[0], y = numbers[1];
  if (strcmp(step, "split") == 0) return es_split(s, a, x, ES_TAIL_LOOP);
  if (strcmp(step, "split_with_mask") == 0) return es_split(s, a, x, ES_TAIL_MASK);
  if (strcmp(step, "tile") == 0) return es_tile(s, a, b, x, y);
  if (strcmp(step, "reorder") == 0) return es_reorder(s, names);
  if (strcmp(step, "fuse") == 0) return es_fuse(s, a, b, x);
  if (strcmp(step, "distribute") == 0) return es_distribute(s, a, x);
  if (strcmp(step, "flatten") == 0) return es_flatten(s, a, b);
  if (strcmp(step, "skew") == 0) return es_skew(s, a, b, x);
  if (strcmp(step, "unroll") == 0) return es_unroll_loop(s, a, x);
  if (strcmp(step, "unroll_and_jam") == 0) return es_unroll_and_jam(s, a, x);
  if (strcmp(step, "expand_scalar") == 0) return es_expand_scalar(s, a, b);
  if (strcmp(step, "keep_in_register") == 0) return es_keep_in_register(s, a, b);
  if (strcmp(step, "peel_borders") == 0) return es_peel_borders(s, a);
  if (strcmp(step, "inline") == 0) return es_inline(s, a);
  if (strcmp(step, "compute_at") == 0) return es_compute_at(s, a, b);
  if (strcmp(step, "pack") == 0) return es_pack(s, a, b);
  if (strcmp(step, "remove_dead_stores") == 0) return es_remove_dead_stores(s);
  if (strcmp(step, "vectorise") == 0) return es_vectorise(s, a, x);
  if (strcmp(step, "parallelise") == 0) return es_parallelise(s, a);
  return (es_step){.reason = "there is no such step"};
}

static PyObject *new_refusal(es_step step) {
  const es_hazard *hazard = step.dependence;
  if (!hazard) return Py_BuildValue("NzzO", str_of(step.reason), NULL, NULL, Py_None);
  PyObject *witness = hazard->has_witness ? PyList_New(0) : Py_NewRef(Py_None);
  for (size_t i = 0; hazard->has_witness && witness && i < hazard->witness.count; i++)
    append_new(&witness, Py_BuildValue("NN", str_of(hazard->witness.at[i].name),
                                       PyLong_FromString(hazard->witness.at[i].value, NULL, 10)));
  if (!witness) return NULL;
  return Py_BuildValue("NsNN", str_of(step.reason),
                       (const char *[]){"RAW", "WAR", "WAW"}[hazard->kind], str_of(hazard->name),
                       witness);
}

static int32_t read_factor(PyObject *object, const char *step) {
  int overflows = 0;
  long long value =
      !object || PyErr_Occurred() ? 0 : PyLong_AsLongLongAndOverflow(object, &overflows);
  if (overflows || value != (int32_t)value)
    PyErr_Format(input_error, "%S is out of range for `%s`", object, step);
  return (int32_t)value;
}

static PyObject *step(PyObject *self, PyObject *args) {
  const char *name = NULL;
  PyObject *list = NULL, *first = NULL, *second = NULL;
  if (!PyArg_ParseTuple(args, "sO|OO", &name, &list, &first, &second)) return NULL;
  reader r;
  es_schedule *schedule = open_on(&r, self);
  es_strings names = read_strings(&r, list);
  int32_t numbers[2] = {read_factor(first, name)};
  numbers[1] = read_factor(second, name);
  if (has_failed(&r)) return close_reader(&r, NULL);
  PyThreadState *thread = PyEval_SaveThread();
  es_step outcome = take_step(schedule, name, names, numbers);
  PyEval_RestoreThread(thread);
  if (has_failed(&r)) return close_reader(&r, NULL);
  return close_reader(&r, outcome.is_done ? Py_NewRef(Py_None) : new_refusal(outcome));
}

static PyObject *ask_lines(PyObject *self, es_strings (*ask)(es_schedule *)) {
  reader r;
  es_schedule *schedule = open_on(&r, self);
  PyThreadState *thread = PyEval_SaveThread();
  es_strings lines = ask(schedule);
  PyEval_RestoreThread(thread);
  return close_reader(&r, has_failed(&r) ? NULL : new_strings(lines));
}

static PyObject *loops(PyObject *self, PyObject *nothing) {
  (void)nothing;
  return ask_lines(self, es_schedule_loops);
}

static PyObject *automatically(PyObject *self, PyObject *nothing) {
  (void)nothing;
  return ask_lines(self, es_schedule_automatically);
}

static PyObject *text(PyObject *self, PyObject *as_c) {
  reader r;
  es_schedule *schedule = open_on(&r, self);
  PyThreadState *thread = PyEval_SaveThread();
  const char *printed =
      as_c == Py_True ? es_schedule_as_c(schedule) : es_ir_print(es_schedule_program(schedule));
  PyEval_RestoreThread(thread);
  return close_reader(&r, has_failed(&r) ? NULL : str_of(printed));
}

static PyObject *compile(PyObject *self, PyObject *nothing) {
  (void)nothing;
  const schedule_object *s = (schedule_object *)self;
  reader r;
  es_schedule *schedule = open_on(&r, self);
  PyThreadState *thread = PyEval_SaveThread();
  es_compiled compiled = es_compile_schedule(s->program, schedule, &s->options);
  PyEval_RestoreThread(thread);
  return close_reader(&r, new_native(&r, compiled));
}

static PyMethodDef methods[] = {{"step", step, METH_VARARGS},
                                {"loops", loops, METH_NOARGS},
                                {"automatically", automatically, METH_NOARGS},
                                {"text", text, METH_O},
                                {"compile", compile, METH_NOARGS},
                                {0}};
static PyType_Slot slots[] = {SLOT(Py_tp_new, new_schedule),
                              SLOT(Py_tp_dealloc, free_schedule),
                              {Py_tp_methods, methods},
                              {0}};
PyType_Spec schedule_spec = {"everyshape._core.Schedule", sizeof(schedule_object), 0,
                             Py_TPFLAGS_DEFAULT, slots};
