/* The buffer protocol is in the limited API from 3.11, and its ABI is the same in 3.10. */
#include <patchlevel.h>
#undef Py_LIMITED_API
#if PY_VERSION_HEX >= 0x030B0000
#define Py_LIMITED_API 0x030B0000
#endif

#include "arrays.h"

#include <string.h>

struct loan {
  loan *next;
  Py_buffer view;
  PyObject *written_tensor; /* Borrowed. */
  void *memory;
};

bool blame_argument(destination to) {
  if (!PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_MemoryError))
    return false;
  PyObject *type = NULL, *cause = NULL, *traceback = NULL;
  PyErr_Fetch(&type, &cause, &traceback);
  PyErr_NormalizeException(&type, &cause, &traceback);
  PyErr_Format(input_error, "%s(): `%s` cannot be passed: %S", to.kernel, to.parameter->name,
               cause);
  Py_XDECREF(type);
  Py_XDECREF(cause);
  Py_XDECREF(traceback);
  return false;
}

/* From a format of the `struct` module, without its byte order. */
static es_scalar type_of(const char *format, Py_ssize_t bytes) {
  static const struct {
    const char *letters;
    es_scalar by_bytes[9];
  } classes[] = {{"efd", {[2] = ES_HALF, [4] = ES_FLOAT, [8] = ES_DOUBLE}},
                 {"cbhilqn", {[1] = ES_INT8, [2] = ES_INT16, [4] = ES_INT32, [8] = ES_INT64}},
                 {"BHILQN", {[1] = ES_UINT8, [2] = ES_UINT16, [4] = ES_UINT32, [8] = ES_UINT64}},
                 {"?", {[1] = ES_BOOL}}};
  for (size_t i = 0; format[0] && !format[1] && (size_t)bytes <= 8 && i < COUNT(classes); i++)
    if (strchr(classes[i].letters, *format)) return classes[i].by_bytes[bytes];
  return ES_NO_TYPE;
}

static bool read_buffer(PyObject *object, destination to, es_native_argument *argument, loan *l) {
  if (PyObject_GetBuffer(object, &l->view, PyBUF_FULL_RO) < 0) return blame_argument(to);
  const Py_buffer *view = &l->view;
  const char *format = view->format ? view->format : "B";
  bool has_order = *format && strchr("@=<>!", *format);
  *argument = (es_native_argument){.value.data = view->buf,
                                   .type = type_of(format + has_order, view->itemsize),
                                   .type_name = format[has_order] == 'Z' ? "complex numbers" : NULL,
                                   .rank = (size_t)view->ndim,
                                   .shape = view->shape,
                                   .is_strided = !PyBuffer_IsContiguous(view, 'C'),
                                   .is_byte_swapped =
                                       has_order && strchr(PY_LITTLE_ENDIAN ? ">!" : "<", *format),
                                   .is_read_only = view->readonly};
  return true;
}

bool borrow_array(PyObject *object, destination to, es_native_argument *argument, loan **loans) {
  loan *l = PyMem_Calloc(1, sizeof *l);
  if (!l) return PyErr_NoMemory();
  l->next = *loans;
  *loans = l;
  if (PyObject_CheckBuffer(object)) return read_buffer(object, to, argument, l);
  if (is_tensor(object)) {
    if (to.parameter->is_written) l->written_tensor = object;
    return read_tensor(object, to, argument, &l->memory);
  }
  if (!PyErr_Occurred())
    PyErr_Format(PyExc_TypeError, "%s(): `%s` must be an array, %s, not %R", to.kernel,
                 to.parameter->name, to.parameter->declaration, (PyObject *)Py_TYPE(object));
  return false;
}

bool return_loans(loan *loans, bool has_run) {
  bool is_sound = true;
  for (loan *next = NULL; loans; loans = next) {
    next = loans->next;
    if (has_run && is_sound && loans->written_tensor)
      is_sound = mark_tensor_written(loans->written_tensor);
    PyBuffer_Release(&loans->view);
    PyMem_Free(loans->memory);
    PyMem_Free(loans);
  }
  return is_sound;
}
