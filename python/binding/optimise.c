/* opt and compile. */
#include "request.h"

static PyObject *describe_all(es_ctx *cx, es_optimised optimised) {
  PyObject *list = PyList_New(0);
  for (size_t i = 0; list && i < optimised.count; i++) {
    const es_optimised_function *f = &optimised.functions[i];
    const char *report = f->check.verdict == ES_CHECK_FAILED
                             ? es_report_text(cx, (es_results){&f->check, 1}, false)
                             : NULL;
    append_new(&list, Py_BuildValue("NNNN", str_of(f->check.name), new_strings(f->explanation),
                                    str_of(f->why_left), str_of(report)));
  }
  return list;
}

static PyObject *optimise(PyObject *module, PyObject *tuple) {
  (void)module;
  reader r;
  if (!open_private_reader(&r)) return NULL;
  loop_request request = read_request(&r, tuple);
  if (has_failed(&r)) return close_reader(&r, NULL);
  PyThreadState *thread = PyEval_SaveThread();
  es_programs programs = es_read(r.cx, request.source, &request.read);
  es_optimised optimised =
      programs.count ? es_optimise(r.cx, programs, &request.options) : (es_optimised){0};
  PyEval_RestoreThread(thread);
  if (has_failed(&r)) return close_reader(&r, NULL);
  PyObject *functions = describe_all(r.cx, optimised);
  return close_reader(&r,
                      functions ? Py_BuildValue("NN", str_of(optimised.text), functions) : NULL);
}

static PyObject *compile(PyObject *module, PyObject *tuple) {
  (void)module;
  reader r;
  if (!open_private_reader(&r)) return NULL;
  loop_request request = read_request(&r, tuple);
  if (has_failed(&r)) return close_reader(&r, NULL);
  PyThreadState *thread = PyEval_SaveThread();
  es_compiled compiled =
      es_compile(es_read_one(r.cx, request.source, &request.read), &request.options);
  PyEval_RestoreThread(thread);
  return close_reader(&r, new_native(&r, compiled));
}

PyMethodDef optimise_functions[] = {
    {"optimise", optimise, METH_O}, {"compile", compile, METH_O}, {0}};
