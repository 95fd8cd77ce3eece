/* Taking tokens, and numbers. */
#include "ir/parser.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/integer.h"
#include "base/stack.h"
#include "base/text.h"

void es_parse_error(es_parser *p, es_span span, const char *format, ...) {
  if (es_parser_is_stuck(p)) return;
  va_list args;
  va_start(args, format);
  p->error = es_vformat(p->cx, format, args);
  p->error_span = span;
  va_end(args);
}

const char *es_token_text(es_ctx *cx, const es_token *token) {
  return es_copy_text(&cx->keep, token->text, token->span.length);
}

void es_parse_expected(es_parser *p, const char *wanted) {
  const es_token *token = &p->lexer.token, *previous = &p->lexer.previous;
  es_span after = previous->span;
  after.column += after.length;
  after.length = 0;
  if (token->kind == ES_TOKEN_END)
    es_parse_error(p, after, "expected %s, but the text ends", wanted);
  else if (es_token_is(token, "/*"))
    es_parse_error(p, token->span, "a comment is not closed");
  else
    es_parse_error(p, token->span.line > after.line && *wanted == '`' ? after : token->span,
                   "expected %s, not `%.40s`", wanted, es_token_text(p->cx, token));
}

bool es_parser_accept(es_parser *p, const char *text) {
  if (!es_parser_at(p, text)) return false;
  es_lexer_advance(&p->lexer);
  return true;
}

void es_parser_expect(es_parser *p, const char *text) {
  if (!es_parser_accept(p, text) && !es_parser_is_stuck(p))
    es_parse_expected(p, es_format(p->cx, "`%s`", text));
}

es_token es_parser_expect_name(es_parser *p, const char *wanted) {
  es_token name = p->lexer.token;
  if (name.kind != ES_TOKEN_NAME) es_parse_expected(p, wanted);
  if (!es_parser_is_stuck(p)) es_lexer_advance(&p->lexer);
  return name;
}

es_scalar es_parser_expect_type(es_parser *p) {
  es_scalar type = es_scalar_named(p->lexer.token.text, p->lexer.token.span.length);
  if (type == ES_NO_TYPE) es_parse_expected(p, "a type");
  es_parser_expect_name(p, "a type");
  return type;
}

es_token es_parser_peek(const es_parser *p, size_t distance) {
  es_lexer ahead = p->lexer;
  while (distance--) es_lexer_advance(&ahead);
  return ahead.token;
}

bool es_parser_descend(es_parser *p) {
  if (es_is_too_deep(p->cx, ++p->depth))
    es_fail_too_deep(p->cx, p->lexer.token.span, "the text nests");
  return !es_parser_is_stuck(p);
}

void es_parser_place(es_parser *p, const es_token *first) {
  const es_token *last = &p->lexer.previous;
  es_span span = first->span;
  if (last->text > first->text)
    span.length = (uint32_t)(last->text - first->text) + last->span.length;
  es_program_set_place(p->program, span);
}

/* strtod follows the locale, which a program that embeds the library may have set. */
static double read_real(es_ctx *cx, const char *text, const char **suffix) {
  locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
  if (!plain) {
    es_fail(cx, ES_NO_MEMORY, "out of memory");
    return 0;
  }
  locale_t before = uselocale(plain);
  char *end = NULL;
  double value = strtod(text, &end);
  uselocale(before);
  freelocale(plain);
  *suffix = end;
  return value;
}

static es_ir_expr *parse_real(es_parser *p, const char *text, bool negative) {
  const char *suffix = "";
  double value = read_real(p->cx, text, &suffix);
  if (p->in_contract || (*suffix && strcmp(suffix, "f") != 0)) return NULL;
  return es_ir_float(p->program, *suffix ? ES_FLOAT : ES_NO_TYPE, negative ? -value : value);
}

static es_ir_expr *parse_integer(es_parser *p, const char *text, bool is_hex, bool negative) {
  static const struct {
    const char *text;
    es_scalar type;
  } suffixes[] = {{"", ES_NO_TYPE},  {"ll", ES_INT64},  {"l", ES_INT64},    {"u", ES_UINT32},
                  {"ul", ES_UINT64}, {"lu", ES_UINT64}, {"ull", ES_UINT64}, {"llu", ES_UINT64}};
  const char *digits = text + (is_hex ? 2 : 0);
  size_t length = strcspn(digits, "uUlL");
  int base = is_hex ? 16 : *digits == '0' ? 8 : 10;
  es_int magnitude;
  if (length > 100 || !es_int_parse(p->cx, digits, length, base, &magnitude)) return NULL;
  es_wide value = es_int_clamp(p->cx, magnitude, ES_UNBOUNDED);
  for (size_t i = 0; i < ES_COUNT(suffixes) && value < ES_UNBOUNDED; i++)
    if (strcasecmp(digits + length, suffixes[i].text) == 0)
      return es_ir_wide(p->program, p->in_contract ? ES_INT64 : suffixes[i].type,
                        negative ? -value : value);
  return NULL;
}

es_ir_expr *es_parse_ir_number(es_parser *p) {
  es_token first = p->lexer.token;
  bool negative = es_parser_accept(p, "-");
  const char *text = es_token_text(p->cx, &p->lexer.token);
  es_lexer_advance(&p->lexer);
  es_parser_place(p, &first);
  bool is_hex = strncasecmp(text, "0x", 2) == 0;
  es_ir_expr *e = !is_hex && strpbrk(text, ".eE") ? parse_real(p, text, negative)
                                                  : parse_integer(p, text, is_hex, negative);
  if (!e)
    es_parse_error(p, p->lexer.previous.span, "`%.40s` is not %s that can be read", text,
                   p->in_contract ? "an integer" : "a number");
  return e;
}
