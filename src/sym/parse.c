/* Reads formulas in Python's integer syntax. */
#include <string.h>

#include "base/source.h"
#include "base/stack.h"
#include "sym/rewrite.h"
#include "sym/verbatim.h"

typedef struct {
  es_ctx *cx;
  const es_operations *make;
  const es_source *source;
  const char *at;
  size_t depth;
  es_expr defined; /* Where all that has been read of the current operand has a value. */
} parser;

static es_expr expression(parser *p);
static es_expr unary(parser *p);

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static bool is_name_byte(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || (c & 0x80);
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (is_name_byte(at[length])) length++;
  return length;
}

static void advance(parser *p, size_t length) {
  p->at += length;
  while (is_space(*p->at)) p->at++;
}

static es_span here(const parser *p) {
  size_t length = word_length(p->at);
  return es_span_at(p->source, (size_t)(p->at - p->source->text), length ? length : 1);
}

static es_expr expected(parser *p, const char *what) {
  if (es_failed(p->cx)) return ES_INVALID;
  es_span place = here(p);
  if (!*p->at)
    es_fail_at(p->cx, ES_BAD_INPUT, place, "expected %s, found the end of the formula", what);
  else
    es_fail_at(p->cx, ES_BAD_INPUT, place, "expected %s, found `%.*s`", what, (int)place.length,
               p->at);
  return ES_INVALID;
}

static bool accept_rest(parser *p, const char *token) {
  size_t length = 1;
  for (; token[length]; length++)
    if (p->at[length] != token[length]) return false;
  if ((is_name_byte(*token) && is_name_byte(p->at[length])) || es_failed(p->cx)) return false;
  advance(p, length);
  return true;
}

static inline bool accept(parser *p, const char *token) {
  return *p->at == *token && accept_rest(p, token);
}

static es_expr integer(parser *p, es_expr e) {
  return e->kind < ES_TERM_GE ? e : es_as_integer(p->cx, e);
}

static es_expr negative(parser *p, es_expr e) {
  return p->make->add_scaled(p->cx, es_const(p->cx, 0), ES_SMALL(-1), e);
}

/* Reads one level deeper. */
static es_expr nested(parser *p, es_expr (*read)(parser *)) {
  if (es_is_too_deep(p->cx, p->depth + 1)) {
    if (!es_failed(p->cx)) es_fail_too_deep(p->cx, here(p), "the formula is nested");
    return ES_INVALID;
  }
  p->depth++;
  es_expr e = read(p);
  p->depth--;
  return e;
}

/* Reads an operand that Python evaluates only if `condition` is `when`. */
static es_expr guarded(parser *p, es_expr condition, bool when, es_expr (*read)(parser *)) {
  es_expr before = p->defined;
  p->defined = es_bool(p->cx, true);
  es_expr e = nested(p, read);
  if (!es_is_true(p->defined))
    before = es_and(p->cx, before,
                    es_or(p->cx, when ? es_not(p->cx, condition) : condition, p->defined));
  p->defined = before;
  return e;
}

static es_expr number(parser *p) {
  size_t length = word_length(p->at);
  es_int value;
  if (p->at[length] != '.' && es_int_parse(p->cx, p->at, length, 10, &value)) {
    advance(p, length);
    return es_const_int(p->cx, value);
  }
  bool hex = length > 2 && p->at[0] == '0' && (p->at[1] | 0x20) == 'x';
  es_arena_mark mark = es_arena_save(&p->cx->scratch);
  char *digits = ES_NEW(&p->cx->scratch, char, length);
  size_t count = 0;
  for (size_t i = hex ? 2 : 0; digits && i < length; i++)
    if (p->at[i] != '_') digits[count++] = p->at[i];
  bool valid = p->at[length] != '.' && es_int_parse(p->cx, digits, count, hex ? 16 : 10, &value);
  es_arena_restore(&p->cx->scratch, mark);
  if (!valid) return expected(p, "a whole number");
  advance(p, length);
  return es_const_int(p->cx, value);
}

static es_expr call(parser *p, es_expr (*combine)(es_ctx *, es_expr, es_expr)) {
  if (!accept(p, "(")) return expected(p, "`(`");
  es_expr result = integer(p, nested(p, expression));
  if (!combine) result = p->make->max(p->cx, result, negative(p, result));
  if (combine && *p->at != ',') return expected(p, "`,`");
  while (combine && accept(p, ","))
    result = combine(p->cx, result, integer(p, nested(p, expression)));
  return accept(p, ")") ? result : expected(p, "`)`");
}

static bool at_keyword(parser ahead) {
  return accept(&ahead, "and") || accept(&ahead, "or") || accept(&ahead, "not") ||
         accept(&ahead, "if") || accept(&ahead, "else");
}

static es_expr primary(parser *p) {
  if (is_digit(*p->at)) return number(p);
  if (accept(p, "(")) {
    es_expr e = nested(p, expression);
    return accept(p, ")") ? e : expected(p, "`)`");
  }
  if (accept(p, "min")) return call(p, p->make->min);
  if (accept(p, "max")) return call(p, p->make->max);
  if (accept(p, "abs")) return call(p, NULL);
  if (accept(p, "True")) return es_bool(p->cx, true);
  if (accept(p, "False")) return es_bool(p->cx, false);
  size_t length = word_length(p->at);
  if (!length || at_keyword(*p)) return expected(p, "a number, a name or `(`");
  if (p->at[length] == '(') return expected(p, "min, max or abs before `(`");
  es_expr variable = es_var_with_length(p->cx, p->at, length);
  advance(p, length);
  return variable;
}

static es_expr power(parser *p) {
  es_expr base = primary(p);
  if (!accept(p, "**")) return base;
  parser start = *p;
  int64_t exponent = 0;
  if (!es_expr_to_int64(p->cx, nested(p, unary), &exponent) || exponent < 0)
    return expected(&start, "a constant exponent that is not negative");
  es_expr result = es_const(p->cx, 1);
  for (base = integer(p, base); exponent; exponent /= 2) {
    if (exponent % 2) result = p->make->mul(p->cx, result, base);
    if (exponent > 1) base = p->make->mul(p->cx, base, base);
  }
  return result;
}

static es_expr unary(parser *p) {
  if (accept(p, "-")) return negative(p, integer(p, nested(p, unary)));
  if (accept(p, "+")) return integer(p, nested(p, unary));
  return power(p);
}

static es_expr product(parser *p) {
  es_ctx *cx = p->cx;
  for (es_expr a = unary(p);;) {
    bool quotient = accept(p, "//"), divides = quotient || accept(p, "%");
    if (!divides && *p->at == '/') return expected(p, "`//` for division");
    if (!divides && !accept(p, "*")) return a;
    a = integer(p, a);
    es_expr b = integer(p, unary(p));
    if (divides && (!es_is_const(b) || es_is_zero(b)))
      p->defined = es_and(cx, p->defined, es_as_condition(cx, b));
    a = (quotient ? p->make->div : divides ? p->make->mod : p->make->mul)(cx, a, b);
  }
}

/* A long sum is added up in runs, so that its partial sums do not fill the memory. */
static es_expr sum(parser *p) {
  enum { RUN = 64 };
  es_expr a = product(p), earlier = NULL;
  for (size_t count = 1;; count++) {
    bool plus = accept(p, "+");
    if (!plus && !accept(p, "-"))
      return earlier ? p->make->add_scaled(p->cx, earlier, ES_SMALL(1), a) : a;
    if (count % RUN == 0) {
      earlier = earlier ? p->make->add_scaled(p->cx, earlier, ES_SMALL(1), a) : a;
      a = es_const(p->cx, 0);
    }
    a = integer(p, a);
    a = p->make->add_scaled(p->cx, a, ES_SMALL(plus ? 1 : -1), integer(p, product(p)));
  }
}

static bool accept_relation(parser *p, es_relation *relation) {
  static const struct {
    const char *token;
    es_relation relation;
  } operators[] = {{"==", ES_EQ}, {"!=", ES_NE}, {"<=", ES_LE},
                   {">=", ES_GE}, {"<", ES_LT},  {">", ES_GT}};
  for (size_t i = 0; i < ES_COUNT(operators); i++) {
    *relation = operators[i].relation;
    if (accept(p, operators[i].token)) return true;
  }
  return false;
}

static es_expr comparison(parser *p) {
  es_expr left = sum(p), chain = NULL;
  for (es_relation relation; accept_relation(p, &relation);) {
    es_expr right = integer(p, chain ? guarded(p, chain, true, sum) : sum(p));
    es_expr link = p->make->compare(p->cx, integer(p, left), relation, right);
    chain = chain ? p->make->junction(p->cx, ES_TERM_AND, (es_expr[]){chain, link}, 2) : link;
    left = right;
  }
  return chain ? chain : left;
}

static es_expr negation(parser *p) {
  if (accept(p, "not")) return es_not(p->cx, es_as_condition(p->cx, nested(p, negation)));
  return comparison(p);
}

static es_expr joined(parser *p, es_term_kind kind, es_exprs run) {
  return run.count == 1 ? run.at[0] : p->make->junction(p->cx, kind, run.at, run.count);
}

/* Python's `and` and `or` give one of their operands, which matters when those are integers. */
static es_expr short_circuit(parser *p, es_term_kind kind, es_expr a, es_expr b,
                             es_expr b_defined) {
  es_ctx *cx = p->cx;
  es_expr test = es_as_condition(cx, a);
  p->defined =
      es_and(cx, p->defined, es_or(cx, kind == ES_TERM_AND ? es_not(cx, test) : test, b_defined));
  if (es_expr_is_condition(a) && es_expr_is_condition(b))
    return joined(p, kind, (es_exprs){(es_expr[]){a, b}, 2});
  a = integer(p, a);
  b = integer(p, b);
  return kind == ES_TERM_AND ? es_select(cx, test, b, es_const(cx, 0)) : es_select(cx, test, a, b);
}

static bool accept_junctor(parser *p, es_term_kind kind) {
  return kind == ES_TERM_AND ? accept(p, "and") || accept(p, "&&")
                             : accept(p, "or") || accept(p, "||");
}

/* Conditions that always have a value are joined all at once. */
static es_expr junction(parser *p, es_term_kind kind, es_expr (*read)(parser *)) {
  es_expr first = read(p);
  es_exprs run = {&first, 1, 1};
  while (accept_junctor(p, kind)) {
    es_expr before = p->defined;
    p->defined = es_bool(p->cx, true);
    es_expr next = nested(p, read), next_defined = p->defined;
    p->defined = before;
    if (es_is_true(next_defined) && es_expr_is_condition(next) && es_expr_is_condition(run.at[0])) {
      ES_PUSH(&p->cx->scratch, run, next);
    } else {
      run.at[0] = short_circuit(p, kind, joined(p, kind, run), next, next_defined);
      run.count = 1;
    }
  }
  return joined(p, kind, run);
}

static es_expr conjunction(parser *p) { return junction(p, ES_TERM_AND, negation); }
static es_expr disjunction(parser *p) { return junction(p, ES_TERM_OR, conjunction); }

static es_expr expression(parser *p) {
  es_ctx *cx = p->cx;
  es_expr before = p->defined;
  p->defined = es_bool(cx, true);
  es_expr a = disjunction(p), a_defined = p->defined;
  p->defined = before;
  if (!accept(p, "if")) {
    if (!es_is_true(a_defined)) p->defined = es_and(cx, before, a_defined);
    return a;
  }
  es_expr test = es_as_condition(cx, disjunction(p));
  p->defined = es_and(cx, p->defined, es_implies(cx, test, a_defined));
  if (!accept(p, "else")) return expected(p, "`else`");
  es_expr b = guarded(p, test, false, expression);
  if (es_expr_is_condition(a) != es_expr_is_condition(b)) {
    a = integer(p, a);
    b = integer(p, b);
  }
  return p->make->select(cx, test, a, b);
}

static es_expr parse(es_ctx *cx, const es_operations *make, const es_source *source,
                     es_expr *defined) {
  if (defined) *defined = ES_INVALID;
  if (!source) es_fail(cx, ES_BAD_INPUT, "there is no formula to read");
  if (!source || es_failed(cx)) return ES_INVALID;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  parser p = {cx, make, source, source->text, 0, es_bool(cx, true)};
  advance(&p, 0);
  es_expr e = expression(&p);
  es_arena_restore(&cx->scratch, mark);
  if (p.at != source->text + source->size) expected(&p, "an operator");
  if (es_failed(cx)) {
    if (!cx->place.source) cx->place = here(&p);
    return ES_INVALID;
  }
  if (defined) *defined = p.defined;
  return e;
}

/* x + -x % 4 is a multiple of 4, which no longer shows once it is multiplied out. */
static es_expr multiply(es_ctx *cx, es_expr a, es_expr b) {
  if (!a->variables || !b->variables) return es_mul(cx, a, b);
  a = es_cancel_remainder(cx, a);
  return es_mul(cx, a, es_cancel_remainder(cx, b));
}

es_expr es_parse(es_ctx *cx, const es_source *source, es_expr *defined) {
  static const es_operations normal = {es_add_scaled, multiply,   es_div,      es_mod,   es_min,
                                       es_max,        es_compare, es_junction, es_select};
  return parse(cx, &normal, source, defined);
}

es_expr es_parse_verbatim(es_ctx *cx, const char *text) {
  return parse(cx, &es_verbatim_operations, es_source_from_text(cx, "rule", text, strlen(text)),
               NULL);
}

es_expr es_parse_condition(es_ctx *cx, const es_source *source, es_expr *defined) {
  return es_as_condition(cx, es_parse(cx, source, defined));
}
