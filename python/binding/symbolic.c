/* A stand-in for an int. Arithmetic builds terms, and a comparison forks and gives a plain bool. It
 * is no subclass of int, whose stored value C code would read unseen; isinstance is told that it is
 * one. */
#include "symbolic.h"

#include <math.h>

enum { MAX_EXPONENT = 16 };

PyObject *new_symbolic(context *home, es_expr term) {
  if (!may_go_on(home)) return NULL;
  if (es_expr_is_constant(term)) return int_of_term(home->cx, term);
  symbolic *value = PyObject_New(symbolic, symbolic_type);
  if (!value) return NULL;
  value->home = (context *)Py_NewRef((PyObject *)home);
  value->run = home->run;
  value->term = term;
  return (PyObject *)value;
}

bool is_integer(PyObject *object) {
  static const int operators[] = {
      Py_tp_richcompare, Py_nb_add,    Py_nb_subtract,    Py_nb_multiply, Py_nb_floor_divide,
      Py_nb_remainder,   Py_nb_divmod, Py_nb_true_divide, Py_nb_power,    Py_nb_lshift,
      Py_nb_rshift,      Py_nb_and,    Py_nb_or,          Py_nb_xor};
  if (is_symbolic(object) || PyLong_CheckExact(object) || PyBool_Check(object)) return true;
  if (!PyLong_Check(object)) return false;
  for (size_t i = 0; i < COUNT(operators); i++)
    if (PyType_GetSlot(Py_TYPE(object), operators[i]) != PyType_GetSlot(&PyLong_Type, operators[i]))
      return false;
  return true;
}

static void symbolic_free(PyObject *self) {
  Py_DECREF(((symbolic *)self)->home);
  free_object(self);
}

typedef struct {
  context *home;
  es_expr a, b;
} operands;

static bool read_operand(context *home, PyObject *object, es_expr *term) {
  if (!is_symbolic(object)) {
    *term = term_of_int(home->cx, object);
    return es_expr_is_valid(*term) || may_go_on(home);
  }
  const symbolic *value = (const symbolic *)object;
  *term = value->term;
  if (value->home == home) return is_current(value);
  es_give_up(home->explorer, "a value was kept from another exploration, as in a cache");
  return may_go_on(home);
}

/* For two integers. */
static bool read_operands(PyObject *a, PyObject *b, operands *o) {
  bool is_a_live = is_symbolic(a) && (!is_symbolic(b) || ((symbolic *)a)->home->explorer);
  const symbolic *first = (const symbolic *)(is_a_live ? a : b);
  o->home = first->home;
  return (o->home->explorer || is_current(first)) && read_operand(o->home, a, &o->a) &&
         read_operand(o->home, b, &o->b);
}

/* Other numbers know ints alone, so they get one. */
static PyObject *with_other(PyObject *a, PyObject *b, binaryfunc plain) {
  PyObject *other = is_symbolic(a) ? b : a;
  if (!PyNumber_Check(other) || Py_IS_TYPE(other, quotient_type)) Py_RETURN_NOTIMPLEMENTED;
  return apply_fixed(a, b, plain);
}

static PyObject *arithmetic(PyObject *a, PyObject *b, es_expr (*build)(es_ctx *, es_expr, es_expr),
                            binaryfunc plain) {
  operands o;
  if (!is_integer(a) || !is_integer(b)) return with_other(a, b, plain);
  if (!read_operands(a, b, &o)) return NULL;
  es_ctx *cx = o.home->cx;
  if ((build == es_div || build == es_mod) &&
      es_test(o.home->explorer, o.b, ES_EQ, es_const(cx, 0)))
    return PyErr_Format(PyExc_ZeroDivisionError, "integer division or modulo by zero");
  return new_symbolic(o.home, build(cx, o.a, o.b));
}

static PyObject *add(PyObject *a, PyObject *b) { return arithmetic(a, b, es_add, PyNumber_Add); }
static PyObject *subtract(PyObject *a, PyObject *b) {
  return arithmetic(a, b, es_sub, PyNumber_Subtract);
}
static PyObject *multiply(PyObject *a, PyObject *b) {
  return arithmetic(a, b, es_mul, PyNumber_Multiply);
}
static PyObject *floor_divide(PyObject *a, PyObject *b) {
  return arithmetic(a, b, es_div, PyNumber_FloorDivide);
}
static PyObject *modulo(PyObject *a, PyObject *b) {
  return arithmetic(a, b, es_mod, PyNumber_Remainder);
}

static PyObject *divide(PyObject *a, PyObject *b) {
  return is_integer(a) && is_integer(b) ? new_quotient(a, b)
                                        : with_other(a, b, PyNumber_TrueDivide);
}

static PyObject *divide_with_rest(PyObject *a, PyObject *b) {
  if (!is_integer(a) || !is_integer(b)) return with_other(a, b, PyNumber_Divmod);
  PyObject *quotient = floor_divide(a, b);
  return quotient ? Py_BuildValue("NN", quotient, modulo(a, b)) : NULL;
}

static PyObject *plain_power(PyObject *a, PyObject *b) { return PyNumber_Power(a, b, Py_None); }

static PyObject *power(PyObject *a, PyObject *b, PyObject *modulus) {
  if (modulus != Py_None) return power_fixed(a, b, modulus);
  if (!is_integer(a) || !is_integer(b)) return with_other(a, b, plain_power);
  PyObject *exponent = fixed(b);
  if (!exponent) return NULL;
  int overflows = 0;
  long count = PyLong_AsLongAndOverflow(exponent, &overflows);
  Py_DECREF(exponent);
  if (!is_symbolic(a) || count < 0 || count > MAX_EXPONENT) return apply_fixed(a, b, plain_power);
  const symbolic *base = (const symbolic *)a;
  if (!is_current(base)) return NULL;
  es_expr product = es_const(base->home->cx, 1);
  while (count--) product = es_mul(base->home->cx, product, base->term);
  return new_symbolic(base->home, product);
}

static PyObject *shift(PyObject *a, PyObject *b, binaryfunc scale, binaryfunc plain) {
  if (!is_integer(a) || !is_integer(b)) return with_other(a, b, plain);
  if (!is_symbolic(a)) return apply_fixed(a, b, plain);
  PyObject *one = PyLong_FromLong(1), *factor = one ? apply_fixed(one, b, PyNumber_Lshift) : NULL;
  PyObject *result = factor ? scale(a, factor) : NULL;
  Py_XDECREF(one);
  Py_XDECREF(factor);
  return result;
}

static PyObject *shift_left(PyObject *a, PyObject *b) {
  return shift(a, b, multiply, PyNumber_Lshift);
}
static PyObject *shift_right(PyObject *a, PyObject *b) {
  return shift(a, b, floor_divide, PyNumber_Rshift);
}

/* a | b is a + b - (a & b), and a ^ b is a + b - 2 * (a & b). `overlaps` is that factor, or 0 for
 * a & b itself. Of two symbolic operands, the second is fixed. */
static PyObject *bitwise(PyObject *a, PyObject *b, int overlaps, binaryfunc plain) {
  operands o;
  if (!is_integer(a) || !is_integer(b)) return with_other(a, b, plain);
  if (!is_symbolic(a)) return bitwise(b, a, overlaps, plain);
  if (!read_operands(a, b, &o)) return NULL;
  es_ctx *cx = o.home->cx;
  es_expr constant = es_fix(o.home->explorer, o.b);
  int64_t mask = 0;
  es_expr low_bits = o.a;
  if (!es_expr_to_int64(cx, constant, &mask)) {
    es_expr half = es_const(cx, INT64_C(1) << 32), word = es_mul(cx, half, half);
    if (!es_expr_to_int64(cx, es_sub(cx, constant, word), &mask) || mask >= 0)
      return apply_fixed(a, b, plain);
    low_bits = es_mod(cx, o.a, word);
  }
  es_expr both = es_mask(cx, low_bits, mask), sum = es_add(cx, o.a, constant);
  return new_symbolic(o.home,
                      overlaps ? es_sub(cx, sum, es_mul(cx, es_const(cx, overlaps), both)) : both);
}

static PyObject *bit_and(PyObject *a, PyObject *b) { return bitwise(a, b, 0, PyNumber_And); }
static PyObject *bit_or(PyObject *a, PyObject *b) { return bitwise(a, b, 1, PyNumber_Or); }
static PyObject *bit_xor(PyObject *a, PyObject *b) { return bitwise(a, b, 2, PyNumber_Xor); }

static PyObject *subtract_from(int64_t constant, PyObject *object) {
  const symbolic *self = (const symbolic *)object;
  es_ctx *cx = self->home->cx;
  if (!is_current(self)) return NULL;
  return new_symbolic(self->home, es_sub(cx, es_const(cx, constant), self->term));
}

static PyObject *negate(PyObject *self) { return subtract_from(0, self); }
static PyObject *invert(PyObject *self) { return subtract_from(-1, self); }

/* -1 if it has raised. */
static int test_sign(PyObject *object, es_relation relation) {
  const symbolic *self = (const symbolic *)object;
  if (!is_current(self)) return -1;
  bool holds = es_test(self->home->explorer, self->term, relation, es_const(self->home->cx, 0));
  return may_go_on(self->home) ? holds : -1;
}

static int is_true(PyObject *self) { return test_sign(self, ES_NE); }

static PyObject *absolute(PyObject *self) {
  int is_negative = test_sign(self, ES_LT);
  return is_negative < 0 ? NULL : is_negative ? negate(self) : Py_NewRef(self);
}

static PyObject *compare(PyObject *a, PyObject *b, int comparison);

/* Python compares an int with a float exactly. */
static PyObject *compare_with_float(PyObject *a, PyObject *b, int comparison) {
  double value = PyFloat_AsDouble(b);
  bool is_equation = comparison == Py_EQ || comparison == Py_NE;
  bool rounds_up = comparison == Py_LT || comparison == Py_GE;
  bool is_settled = !isfinite(value) || (is_equation && value != floor(value));
  PyObject *integer = PyLong_FromDouble(is_settled ? 0 : rounds_up ? ceil(value) : floor(value));
  if (!integer) return NULL;
  PyObject *result =
      is_settled ? PyObject_RichCompare(integer, b, comparison) : compare(a, integer, comparison);
  Py_DECREF(integer);
  return result;
}

static PyObject *compare(PyObject *a, PyObject *b, int comparison) {
  operands o;
  if (!is_integer(b)) {
    if (PyFloat_CheckExact(b)) return compare_with_float(a, b, comparison);
    if (!PyNumber_Check(b) || Py_IS_TYPE(b, quotient_type)) Py_RETURN_NOTIMPLEMENTED;
    return compare_fixed(a, b, comparison);
  }
  if (!read_operands(a, b, &o)) return NULL;
  bool holds = es_test(o.home->explorer, o.a, relation_of(comparison), o.b);
  return may_go_on(o.home) ? Py_NewRef(holds ? Py_True : Py_False) : NULL;
}

static PyObject *to_float(PyObject *self) {
  PyObject *plain = fixed(self), *result = plain ? PyNumber_Float(plain) : NULL;
  Py_XDECREF(plain);
  return result;
}

static PyObject *round_to(PyObject *self, PyObject *args) {
  return PyTuple_Size(args) ? round_fixed(self, args) : Py_NewRef(self);
}

static PyObject *format(PyObject *self, PyObject *specification) {
  return text_of_number(self, ((symbolic *)self)->home, specification);
}
static PyObject *represent(PyObject *self) { return format(self, NULL); }

static PyObject *attribute(PyObject *self, PyObject *name) {
  return attribute_of_number(self, name, &PyLong_Type);
}

static PyMethodDef methods[] = {{"__format__", format, METH_O},
                                ARRAY_METHOD,
                                {"__round__", round_to, METH_VARARGS},
                                {"__floor__", return_self, METH_NOARGS},
                                {"__ceil__", return_self, METH_NOARGS},
                                {"__trunc__", return_self, METH_NOARGS},
                                {"__copy__", return_self, METH_NOARGS},
                                {"__deepcopy__", return_self, METH_O},
                                {0}};

static PyType_Slot slots[] = {SLOT(Py_tp_dealloc, symbolic_free),
                              SLOT(Py_tp_richcompare, compare),
                              SLOT(Py_tp_hash, hash_fixed),
                              SLOT(Py_tp_repr, represent),
                              SLOT(Py_tp_getattro, attribute),
                              SLOT(Py_nb_add, add),
                              SLOT(Py_nb_subtract, subtract),
                              SLOT(Py_nb_multiply, multiply),
                              SLOT(Py_nb_floor_divide, floor_divide),
                              SLOT(Py_nb_remainder, modulo),
                              SLOT(Py_nb_divmod, divide_with_rest),
                              SLOT(Py_nb_true_divide, divide),
                              SLOT(Py_nb_power, power),
                              SLOT(Py_nb_lshift, shift_left),
                              SLOT(Py_nb_rshift, shift_right),
                              SLOT(Py_nb_and, bit_and),
                              SLOT(Py_nb_or, bit_or),
                              SLOT(Py_nb_xor, bit_xor),
                              SLOT(Py_nb_negative, negate),
                              SLOT(Py_nb_positive, Py_NewRef),
                              SLOT(Py_nb_invert, invert),
                              SLOT(Py_nb_absolute, absolute),
                              SLOT(Py_nb_bool, is_true),
                              SLOT(Py_nb_index, fixed),
                              SLOT(Py_nb_int, fixed),
                              SLOT(Py_nb_float, to_float),
                              {Py_tp_methods, methods},
                              {0}};

PyType_Spec symbolic_spec = {"everyshape._core.Symbolic", sizeof(symbolic), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
