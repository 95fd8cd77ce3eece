#include "reader.h"

#include <stdalign.h>
#include <stddef.h>

typedef struct block {
  struct block *next;
  PyObject *owned;
  alignas(max_align_t) char bytes[];
} block;

void open_reader_on(reader *r, context *home) {
  *r = (reader){(context *)Py_NewRef((PyObject *)home), home->cx};
  r->domain = r->defined = es_bool(r->cx, true);
}

bool open_reader(reader *r) {
  context *home = shared_context();
  if (!home) return false;
  open_reader_on(r, home);
  Py_DECREF(home);
  return true;
}

bool has_failed(const reader *r) { return !is_ok(r->cx) || PyErr_Occurred(); }

PyObject *close_reader(reader *r, PyObject *result) {
  if (has_failed(r)) Py_CLEAR(result);
  while (r->blocks) {
    block *b = r->blocks;
    r->blocks = b->next;
    Py_XDECREF(b->owned);
    PyMem_Free(b);
  }
  Py_DECREF(r->home);
  return result;
}

void *take_memory(reader *r, size_t count, size_t size) {
  block *b = count < SIZE_MAX / 2 / size ? PyMem_Calloc(1, sizeof *b + count * size) : NULL;
  if (!b) return PyErr_NoMemory();
  b->next = r->blocks;
  r->blocks = b;
  return b->bytes;
}

static void reject(PyObject *object, const char *expected) {
  PyErr_Format(PyExc_TypeError, "expected %s, found %R", expected, object);
}

PyObject *const *read_items(reader *r, PyObject *iterable, const char *what, size_t *count) {
  *count = 0;
  if (has_failed(r)) return NULL;
  if (PyUnicode_Check(iterable) || PyBytes_Check(iterable) || !PySequence_Check(iterable)) {
    reject(iterable, what);
    return NULL;
  }
  PyObject *tuple = PySequence_Tuple(iterable);
  size_t size = tuple ? (size_t)PyTuple_Size(tuple) : 0;
  PyObject **items = tuple ? (PyObject **)take_memory(r, size, sizeof(PyObject *)) : NULL;
  if (!items) {
    Py_XDECREF(tuple);
    return NULL;
  }
  ((block *)r->blocks)->owned = tuple;
  for (size_t i = 0; i < size; i++) items[i] = PyTuple_GetItem(tuple, (Py_ssize_t)i);
  *count = size;
  return items;
}

static es_expr parse(reader *r, PyObject *formula, bool as_condition) {
  Py_ssize_t length = 0;
  const char *text = PyUnicode_AsUTF8AndSize(formula, &length);
  const es_source *source =
      text ? es_source_from_text(r->cx, "formula", text, (size_t)length) : NULL;
  if (!source) return NULL;
  es_expr defined = NULL;
  es_expr term = (as_condition ? es_parse_condition : es_parse)(r->cx, source, &defined);
  r->defined = es_and(r->cx, r->defined, defined);
  return term;
}

static es_expr read_any(reader *r, PyObject *object, bool as_condition) {
  if (PyBool_Check(object)) return es_bool(r->cx, object == Py_True);
  if (PyUnicode_Check(object)) return parse(r, object, as_condition);
  if (Py_IS_TYPE(object, expr_type)) {
    const expr_object *e = (const expr_object *)object;
    if (e->home != r->home) {
      PyErr_SetString(PyExc_TypeError, "an Expr cannot be mixed with the integers of a run");
      return NULL;
    }
    r->domain = es_and(r->cx, r->domain, e->domain);
    r->defined = es_and(r->cx, r->defined, e->defined);
    return e->term;
  }
  if (!PyIndex_Check(object)) reject(object, "an int, a formula or an Expr");
  PyObject *integer = PyErr_Occurred() ? NULL : PyNumber_Index(object);
  es_expr term = integer ? term_of_int(r->cx, integer) : NULL;
  Py_XDECREF(integer);
  return term;
}

/* What is returned after a failure: of the right sort, so that no second failure hides it. */
static es_expr or_placeholder(reader *r, es_expr term, bool as_condition) {
  if (!has_failed(r)) return term;
  return as_condition ? es_bool(r->cx, true) : es_const(r->cx, 0);
}

es_expr read_term(reader *r, PyObject *object) {
  return or_placeholder(r, has_failed(r) ? NULL : read_any(r, object, false), false);
}

es_expr read_integer(reader *r, PyObject *object) {
  es_expr term = read_term(r, object);
  if (!es_expr_is_condition(term)) return term;
  if (!PyBool_Check(object)) reject(object, "an integer");
  return es_const(r->cx, object == Py_True);
}

es_expr read_condition(reader *r, PyObject *object) {
  es_expr term = or_placeholder(r, has_failed(r) ? NULL : read_any(r, object, true), true);
  return es_expr_is_condition(term) ? term : es_ne(r->cx, term, es_const(r->cx, 0));
}

es_expr read_where(reader *r, PyObject *object, es_expr is_needed) {
  es_expr outside = r->defined;
  r->defined = es_bool(r->cx, true);
  es_expr term = read_term(r, object);
  r->defined = es_and(r->cx, outside, es_implies(r->cx, is_needed, r->defined));
  return term;
}

es_expr read_assumptions(reader *r, PyObject *conditions) {
  size_t count = 0;
  PyObject *const *items = read_items(r, conditions, "a list of conditions", &count);
  es_expr *facts = (es_expr *)take_memory(r, 2 * count, sizeof(es_expr)), defined = r->defined;
  for (size_t i = 0; facts && i < count; i++) {
    r->defined = es_bool(r->cx, true);
    facts[2 * i] = read_condition(r, items[i]);
    facts[2 * i + 1] = r->defined;
  }
  es_expr given = es_all_of(r->cx, facts, has_failed(r) ? 0 : 2 * count);
  r->defined = defined;
  return given;
}

const int64_t *read_ints(reader *r, PyObject *iterable, const char *what, size_t *count) {
  PyObject *const *items = read_items(r, iterable, what, count);
  int64_t *values = items ? take_memory(r, *count, sizeof *values) : NULL;
  for (size_t i = 0; values && i < *count && !PyErr_Occurred(); i++)
    values[i] = PyLong_AsLongLong(items[i]);
  if (PyErr_Occurred()) *count = 0;
  return values;
}

PyObject *new_expr(reader *r, es_expr term) {
  expr_object *e = has_failed(r) ? NULL : (expr_object *)PyType_GenericAlloc(expr_type, 0);
  if (!e) return NULL;
  e->home = (context *)Py_NewRef((PyObject *)r->home);
  e->term = term;
  e->domain = r->domain;
  e->defined = r->defined;
  return (PyObject *)e;
}

PyObject *new_value(reader *r, es_expr term) {
  int64_t value = 0;
  if (has_failed(r)) return NULL;
  if (!term) Py_RETURN_NONE;
  if (!es_expr_is_constant(term)) return new_expr(r, term);
  if (!es_expr_is_condition(term)) return int_of_term(r->cx, term);
  es_expr_to_int64(r->cx, term, &value);
  return PyBool_FromLong(value);
}

PyObject *new_truth(es_truth truth) {
  return Py_NewRef(truth == ES_ALWAYS ? Py_True : truth == ES_NEVER ? Py_False : Py_None);
}

es_strings read_strings(reader *r, PyObject *sequence) {
  size_t count = 0;
  PyObject *const *items = read_items(r, sequence, "a list of strings", &count);
  const char **strings = items ? (const char **)take_memory(r, count, sizeof(char *)) : NULL;
  for (size_t i = 0; strings && i < count && !PyErr_Occurred(); i++)
    PyArg_Parse(items[i], "s", &strings[i]);
  return (es_strings){strings, PyErr_Occurred() ? 0 : count};
}

es_read_options read_options(reader *r, PyObject *lists) {
  es_read_options options = {0};
  es_strings *fields[] = {&options.functions, &options.shapes,      &options.assumptions,
                          &options.writes,    &options.clang_flags, &options.contract_files};
  size_t count = 0;
  PyObject *const *items = read_items(r, lists, "lists of strings", &count);
  for (size_t i = 0; i < count && i < COUNT(fields); i++) *fields[i] = read_strings(r, items[i]);
  return options;
}

const es_source *read_source(reader *r, const char *name, const char *text, Py_ssize_t size) {
  if (has_failed(r)) return NULL;
  return text ? es_source_from_text(r->cx, name, text, (size_t)size)
              : es_source_from_file(r->cx, name);
}

bool open_private_reader(reader *r) {
  context *home = new_context();
  if (!home) return false;
  open_reader_on(r, home);
  Py_DECREF(home);
  return true;
}
