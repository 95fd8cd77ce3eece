#include "request.h"

static es_target target_named(const char *name) {
  if (strcmp(name, "native") == 0) return ES_TARGET_NATIVE;
  char known[128] = "native";
  for (es_target target = ES_TARGET_NATIVE + 1; target < ES_TARGET_COUNT; target++) {
    if (strcmp(name, es_target_name(target)) == 0) return target;
    snprintf(known + strlen(known), sizeof known - strlen(known), ", %s", es_target_name(target));
  }
  PyErr_Format(input_error, "`%s` is no target; there are %s", name, known);
  return ES_TARGET_NATIVE;
}

loop_request read_request(reader *r, PyObject *tuple) {
  loop_request request = {0};
  const char *name = NULL, *text = NULL, *target = NULL;
  Py_ssize_t size = 0;
  PyObject *lists = NULL;
  int fast_math = 0;
  if (!PyArg_ParseTuple(tuple, "yz#Ops", &name, &text, &size, &lists, &fast_math, &target))
    return request;
  request.options = (es_schedule_options){target_named(target), fast_math};
  request.read = read_options(r, lists);
  request.source = read_source(r, name, text, size);
  return request;
}

PyObject *raise_report(const char *text) {
  PyObject *whole = str_of(text);
  PyObject *message = whole ? PyObject_CallMethod(whole, "rstrip", NULL) : NULL;
  if (message) PyErr_SetObject(input_error, message);
  Py_XDECREF(whole);
  Py_XDECREF(message);
  return NULL;
}

PyObject *new_strings(es_strings strings) {
  PyObject *list = PyList_New(0);
  for (size_t i = 0; list && i < strings.count; i++) append_new(&list, str_of(strings.at[i]));
  return list;
}
