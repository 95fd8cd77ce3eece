/* everyshape._core. python/everyshape/_core.pyi lists what it holds. */
#include "binding.h"

PyTypeObject *context_type, *expr_type, *symbolic_type, *quotient_type, *native_type;
static PyTypeObject *prover_type, *schedule_type;
PyObject *input_error, *path_abandoned;

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type) {
  *type = (PyTypeObject *)PyType_FromSpec(spec);
  return *type && PyModule_AddType(module, *type) == 0;
}

static bool add_exception(PyObject *module, const char *name, const char *doc, PyObject *base,
                          PyObject **type) {
  *type = PyErr_NewExceptionWithDoc(name, doc, base, NULL);
  return *type && PyModule_AddType(module, (PyTypeObject *)*type) == 0;
}

static bool fill(PyObject *module) {
  PyMethodDef *const tables[] = {formula_functions,     box_functions,     shape_functions,
                                 stride_functions,      kernel_functions,  model_functions,
                                 exploration_functions, optimise_functions};
  for (size_t i = 0; i < COUNT(tables); i++)
    if (PyModule_AddFunctions(module, tables[i]) < 0) return false;
  return add_type(module, &context_spec, &context_type) &&
         add_type(module, &expr_spec, &expr_type) && add_type(module, &prover_spec, &prover_type) &&
         add_type(module, &symbolic_spec, &symbolic_type) &&
         add_type(module, &quotient_spec, &quotient_type) &&
         add_type(module, &native_spec, &native_type) &&
         add_type(module, &schedule_spec, &schedule_type) &&
         add_exception(module, "everyshape.Error", "Input that cannot be read, or is too large.",
                       PyExc_ValueError, &input_error) &&
         add_exception(module, "everyshape._core.PathAbandoned",
                       "Ends a run. It is no Exception, so that handlers let it pass.",
                       PyExc_BaseException, &path_abandoned) &&
         PyModule_AddStringConstant(module, "version", es_version()) == 0;
}

PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "everyshape._core", .m_size = -1};
  PyObject *module = PyModule_Create(&definition);
  if (module && !fill(module)) Py_CLEAR(module);
  return module;
}
