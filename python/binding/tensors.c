/* PyTorch's tensors, by their attributes: DLPack is slower, and refuses those that require grad. */
#include "arrays.h"

enum { IS_CPU, LAYOUT, REQUIRES_GRAD, DTYPE, SHAPE, IS_NEG, IS_CONTIGUOUS, DATA_PTR, FACT_COUNT };
enum { FIRST_METHOD = IS_NEG };

/* Looked up once the program has imported PyTorch, and then kept. */
static struct {
  PyObject *tensor_type, *strided, *increment_version;
  PyObject *dtypes[ES_POINTER]; /* NULL for those that it lacks. */
  PyObject *names[FACT_COUNT];
} torch;

/* NULL, with no exception, if it is not there. Releases `object`, which may be NULL. */
static PyObject *take_attribute(PyObject *object, const char *name) {
  PyObject *value = object ? PyObject_GetAttrString(object, name) : NULL;
  Py_XDECREF(object);
  if (!value) PyErr_Clear();
  return value;
}

static void find_torch(void) {
  static const char *const names[] = {"is_cpu", "layout", "requires_grad", "dtype",
                                      "shape",  "is_neg", "is_contiguous", "data_ptr"};
  PyObject *module = PyDict_GetItemString(PyImport_GetModuleDict(), "torch");
  PyObject *type = take_attribute(Py_XNewRef(module), "Tensor");
  if (!type || !PyType_Check(type)) {
    Py_XDECREF(type);
    return;
  }
  torch.strided = take_attribute(Py_NewRef(module), "strided");
  PyObject *graph = take_attribute(take_attribute(Py_NewRef(module), "autograd"), "graph");
  torch.increment_version = take_attribute(graph, "increment_version");
  for (es_scalar t = ES_BOOL; t < ES_POINTER; t++)
    if (es_native_type_name(t))
      torch.dtypes[t] = take_attribute(Py_NewRef(module), es_native_type_name(t));
  for (size_t i = 0; i < FACT_COUNT && !PyErr_Occurred(); i++)
    torch.names[i] = PyUnicode_InternFromString(names[i]);
  if (!PyErr_Occurred()) torch.tensor_type = type;
}

bool is_tensor(PyObject *object) {
  if (!torch.tensor_type) find_torch();
  return torch.tensor_type && PyObject_TypeCheck(object, (PyTypeObject *)torch.tensor_type);
}

/* NULL if there is none. */
static const char *objection_to(size_t fact, const PyObject *value, destination to) {
  if (fact == IS_CPU && value != Py_True) return "is not on the CPU";
  if (fact == LAYOUT && value != torch.strided) return "is not a dense tensor";
  if (fact == REQUIRES_GRAD && value == Py_True && to.parameter->is_written)
    return "requires grad, but the kernel writes it; pass its detach() if you mean that";
  return fact == IS_NEG && value == Py_True ? "is negated lazily; pass its resolve_neg()" : NULL;
}

static bool read_shape(PyObject *sizes, es_native_argument *argument, void **held) {
  Py_ssize_t rank = PyTuple_Size(sizes);
  if (rank < 0) return false;
  ptrdiff_t *shape = *held = PyMem_Calloc((size_t)rank, sizeof *shape);
  if (!shape) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < rank && !PyErr_Occurred(); i++)
    shape[i] = PyLong_AsSsize_t(PyTuple_GetItem(sizes, i));
  argument->rank = (size_t)rank;
  argument->shape = shape;
  return !PyErr_Occurred();
}

static bool fill(PyObject *const *facts, destination to, es_native_argument *argument,
                 void **held) {
  for (es_scalar t = ES_BOOL; t < ES_POINTER; t++)
    if (facts[DTYPE] == torch.dtypes[t]) argument->type = t;
  if (!argument->type) {
    PyErr_Format(input_error, "%s(): `%s` must hold %s, not %S", to.kernel, to.parameter->name,
                 es_native_type_name(to.parameter->type), facts[DTYPE]);
    return false;
  }
  argument->is_strided = facts[IS_CONTIGUOUS] != Py_True;
  argument->value.data = PyLong_AsVoidPtr(facts[DATA_PTR]);
  return (!PyErr_Occurred() && read_shape(facts[SHAPE], argument, held)) || blame_argument(to);
}

bool read_tensor(PyObject *tensor, destination to, es_native_argument *argument, void **held) {
  PyObject *facts[FACT_COUNT] = {0};
  bool is_sound = true;
  for (size_t i = 0; i < FACT_COUNT && is_sound; i++) {
    facts[i] = i < FIRST_METHOD ? PyObject_GetAttr(tensor, torch.names[i])
                                : PyObject_CallMethodObjArgs(tensor, torch.names[i], NULL);
    const char *objection = facts[i] ? objection_to(i, facts[i], to) : NULL;
    if (objection)
      PyErr_Format(input_error, "%s(): `%s` %s", to.kernel, to.parameter->name, objection);
    is_sound = facts[i] ? !objection : blame_argument(to);
  }
  is_sound = is_sound && fill(facts, to, argument, held);
  for (size_t i = 0; i < FACT_COUNT; i++) Py_XDECREF(facts[i]);
  return is_sound;
}

bool mark_tensor_written(PyObject *tensor) {
  if (!torch.increment_version) return true;
  PyObject *result = PyObject_CallFunctionObjArgs(torch.increment_version, tensor, NULL);
  Py_XDECREF(result);
  return result != NULL;
}
