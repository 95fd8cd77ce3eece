/* The compiled code of an everyshape.Kernel. */
#include "arrays.h"
#include "request.h"

typedef struct {
  PyObject_HEAD
  context *home;
  const es_native *kernel;
} native_object;

PyObject *new_native(reader *r, es_compiled compiled) {
  if (has_failed(r)) return NULL;
  if (!compiled.kernel) return raise_report(compiled.refusal);
  native_object *self = (native_object *)PyType_GenericAlloc(native_type, 0);
  if (!self) return NULL;
  self->home = (context *)Py_NewRef((PyObject *)r->home);
  self->kernel = compiled.kernel;
  return (PyObject *)self;
}

static void free_native(PyObject *self) {
  Py_XDECREF(((native_object *)self)->home);
  free_object(self);
}

static bool is_real(es_scalar type) { return type >= ES_HALF && type <= ES_DOUBLE; }

static bool read_whole_number(PyObject *object, bool is_flag, es_native_argument *argument) {
  /* NumPy's bool is no index. */
  bool is_truth =
      is_flag && !PyIndex_Check(object) && PyNumber_Check(object) && !PyFloat_Check(object);
  PyObject *integer = is_truth ? PyNumber_Long(object) : PyNumber_Index(object);
  int overflow = 0;
  if (integer) argument->value.integer = PyLong_AsLongLongAndOverflow(integer, &overflow);
  if (overflow) argument->value.natural = PyLong_AsUnsignedLongLong(integer);
  argument->is_natural = overflow != 0;
  Py_XDECREF(integer);
  return !PyErr_Occurred();
}

static bool read_number(PyObject *object, destination to, es_native_argument *argument) {
  es_scalar type = to.parameter->type;
  argument->is_left_out = object == Py_None && to.parameter->role == ES_TAKES_SIZE;
  if (argument->is_left_out) return true;
  if (is_real(type))
    argument->value.real = PyFloat_AsDouble(object);
  else
    read_whole_number(object, type == ES_BOOL, argument);
  if (!PyErr_Occurred()) return true;
  bool is_too_large = PyErr_ExceptionMatches(PyExc_OverflowError);
  if (!is_too_large && !PyErr_ExceptionMatches(PyExc_TypeError)) return blame_argument(to);
  PyErr_Clear();
  if (is_too_large)
    PyErr_Format(input_error, "%s(): `%s` does not fit its type, %s", to.kernel, to.parameter->name,
                 to.parameter->declaration);
  else
    PyErr_Format(PyExc_TypeError, "%s(): `%s` must be %s, not %R", to.kernel, to.parameter->name,
                 is_real(type) ? "a number" : "an integer", (PyObject *)Py_TYPE(object));
  return false;
}

static PyObject *new_number(es_scalar type, es_native_value value) {
  if (type == ES_NO_TYPE) Py_RETURN_NONE;
  if (type == ES_BOOL) return PyBool_FromLong(value.integer);
  if (is_real(type)) return PyFloat_FromDouble(value.real);
  return type == ES_UINT64 ? PyLong_FromUnsignedLongLong(value.natural)
                           : PyLong_FromLongLong(value.integer);
}

/* The tuple has an item for each parameter, or for each but the sizes. */
static bool read_arguments(const es_native_info *info, PyObject *tuple,
                           es_native_argument *arguments, loan **loans) {
  Py_ssize_t count = PyTuple_Size(tuple), next = 0;
  for (size_t i = 0; count >= 0 && i < info->parameter_count; i++) {
    destination to = {info->name, &info->parameters[i]};
    bool is_skipped = to.parameter->role == ES_TAKES_SIZE && (size_t)count < info->parameter_count;
    PyObject *object = is_skipped ? Py_None : PyTuple_GetItem(tuple, next++);
    if (!object ||
        !(to.parameter->role == ES_TAKES_ARRAY ? borrow_array(object, to, &arguments[i], loans)
                                               : read_number(object, to, &arguments[i])))
      return false;
  }
  return count >= 0;
}

static PyObject *call(PyObject *self, PyObject *tuple) {
  const es_native *kernel = ((native_object *)self)->kernel;
  const es_native_info *info = es_native_info_of(kernel);
  es_native_argument *arguments = PyMem_Calloc(info->parameter_count, sizeof *arguments);
  if (!arguments) return PyErr_NoMemory();
  loan *loans = NULL;
  es_native_outcome outcome;
  bool is_read = read_arguments(info, tuple, arguments, &loans), has_run = false;
  if (is_read) {
    PyThreadState *thread = PyEval_SaveThread();
    has_run = es_native_call(kernel, arguments, &outcome);
    PyEval_RestoreThread(thread);
  }
  PyMem_Free(arguments);
  if (!return_loans(loans, has_run) || !is_read) return NULL;
  return has_run ? new_number(info->returns, outcome.returned) : raise_report(outcome.message);
}

static PyObject *describe(PyObject *self, PyObject *nothing) {
  (void)nothing;
  const es_native_info *info = es_native_info_of(((native_object *)self)->kernel);
  PyObject *list = PyList_New(0);
  for (size_t i = 0; list && i < info->parameter_count; i++) {
    const es_native_parameter *p = &info->parameters[i];
    append_new(&list, Py_BuildValue("NNNN", str_of(p->name), str_of(p->declaration),
                                    PyBool_FromLong(p->role == ES_TAKES_SIZE),
                                    PyBool_FromLong(p->is_written)));
  }
  if (!list) return NULL;
  return Py_BuildValue("NNNNzN", str_of(info->name), str_of(info->source),
                       str_of(info->explanation), list, es_native_type_name(info->returns),
                       PyBool_FromLong(info->was_cached));
}

static PyMethodDef methods[] = {{"call", call, METH_O}, {"describe", describe, METH_NOARGS}, {0}};
static PyType_Slot slots[] = {SLOT(Py_tp_dealloc, free_native), {Py_tp_methods, methods}, {0}};
PyType_Spec native_spec = {"everyshape._core.Native", sizeof(native_object), 0,
                           Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
