#include "ir/directives.h"

#include "base/limits.h"
#include "base/scan.h"
#include "ir/contract.h"
#include "ir/flow.h"
#include "ir/parser.h"

static es_ir_var *find(es_parser *p, const es_token *name, es_ir_expr **constant) {
  const es_directive_scope *scope = p->data;
  const char *text = es_token_text(p->cx, name);
  es_ir_var *var = NULL;
  if (es_parser_is_stuck(p)) return NULL;
  if (scope->find) scope->find(scope->data, text, &var, constant);
  for (size_t i = 0; !scope->find && i < p->program->parameters.count; i++)
    if (es_token_is(name, p->program->parameters.at[i]->name)) var = p->program->parameters.at[i];
  if (var && var->type.scalar == ES_NO_TYPE) {
    es_parse_error(p, name->span, "the type of `%s` is not supported", text);
    p->is_unsupported = true;
  }
  if (!var && !*constant)
    es_parse_error(p, name->span, "`%s` is not a parameter of `%s`", text, p->program->name);
  return var;
}

static bool is_part(es_parser *p, const es_token *name) {
  const es_directive_scope *scope = p->data;
  if (scope->find) return scope->has_part(scope->data, es_token_text(p->cx, name));
  for (size_t i = 0; i < p->program->parameters.count; i++)
    if (strncmp(p->program->parameters.at[i]->name, name->text, name->span.length) == 0)
      return true;
  return false;
}

static es_ir_expr *resolve(es_parser *p, const es_token *name, es_ir_exprs indices,
                           bool is_indexed) {
  (void)indices;
  es_ir_expr *constant = NULL;
  es_ir_var *var = find(p, name, &constant);
  if (is_indexed) es_parse_error(p, name->span, "a contract cannot read an element; see `values`");
  return var ? es_ir_use(p->program, var) : constant;
}

static es_ir_expr *parse_integer(es_parser *p) {
  es_ir_expr *e = es_parse_ir_expr(p);
  const es_directive_scope *scope = p->data;
  const es_ir_expr *culprit = NULL;
  const char *objection = es_parser_is_stuck(p)
                              ? NULL
                              : es_contract_objection(p->cx, e, scope->at_call != NULL, &culprit);
  if (objection) es_parse_error(p, culprit->span, "%s", objection);
  return e;
}

/* In any letter case. */
static bool accept_word(es_parser *p, const char *word) {
  const es_token *token = &p->lexer.token;
  if (es_parser_is_stuck(p) || !es_is_nearly(token->text, token->span.length, word, 0))
    return false;
  es_lexer_advance(&p->lexer);
  return true;
}

static es_ir_var *parse_buffer(es_parser *p) {
  es_token name = es_parser_expect_path(p, "the name of a buffer");
  es_ir_var *var = find(p, &name, &(es_ir_expr *){NULL});
  if (!var || !var->is_buffer)
    es_parse_error(p, name.span, "`%s` is not a pointer to numbers, or an array of them",
                   es_token_text(p->cx, &name));
  return es_parser_is_stuck(p) ? NULL : var;
}

/* The inner extents of a C array belong to its type, so a clause can only repeat them. */
static bool keeps_inner_extents(const es_ir_var *buffer, es_ir_exprs extents) {
  if (!buffer->program->origin || buffer->rank == 1 || buffer->is_table)
    return (buffer->rank <= 1 && !buffer->record) || buffer->rank == extents.count;
  es_ir_expr *const *declared = buffer->extents ? buffer->extents : buffer->inner_extents;
  bool keeps = declared && buffer->rank == extents.count;
  for (size_t i = 1; keeps && i < extents.count; i++)
    keeps = es_ir_are_alike(declared[i], extents.at[i]);
  return keeps;
}

static void parse_shape(es_parser *p) {
  es_span span = p->lexer.token.span;
  es_ir_var *buffer = parse_buffer(p);
  es_ir_exprs extents = {0};
  es_parser_expect(p, "[");
  do {
    do ES_PUSH(&p->cx->keep, extents, parse_integer(p));
    while (es_parser_accept(p, ","));
    es_parser_expect(p, "]");
  } while (es_parser_accept(p, "["));
  if (es_parser_is_stuck(p) || !buffer) return;
  if (buffer->is_member)
    es_parse_error(p, span, "`%s` is an array, so its type gives its extent", buffer->name);
  es_ir_expr **last = &extents.at[extents.count - 1];
  es_program_set_place(p->program, (*last)->span);
  if (buffer->record)
    *last =
        es_ir_binary(p->program, ES_OP_MUL, *last, es_ir_int(p->program, ES_INT64, buffer->record));
  if (es_parser_is_stuck(p)) return;
  if (extents.count > ES_MAX_RANK || !keeps_inner_extents(buffer, extents)) {
    es_parse_error(p, span,
                   "`%s` has %zu dimensions: give each, the inner ones as they are declared",
                   buffer->name, buffer->rank);
    return;
  }
  buffer->extents = extents.at;
  buffer->rank = extents.count;
}

static void parse_assume(es_parser *p) {
  es_ir_expr *condition = parse_integer(p);
  bool is_whole =
      p->lexer.token.kind == ES_TOKEN_END || es_parser_at(p, ",") || es_parser_at(p, ";");
  const es_directive_scope *scope = p->data;
  if (es_parser_is_stuck(p) || !is_whole) return;
  if (scope->at_call)
    ES_PUSH(&p->cx->keep, *scope->at_call, condition);
  else
    es_program_assume(p->program, condition);
}

static void parse_writes(es_parser *p) { es_program_require_written(p->program, parse_buffer(p)); }

static void parse_scratch(es_parser *p) {
  es_ir_var *buffer = parse_buffer(p);
  if (buffer) buffer->is_scratch = true;
}

static void parse_values(es_parser *p) {
  es_span span = p->lexer.token.span;
  es_ir_var *buffer = parse_buffer(p);
  if (buffer && !es_is_integer(buffer->type.scalar))
    es_parse_error(p, span, "`%s` holds %s, not integers", buffer->name,
                   es_scalar_name(buffer->type.scalar));
  if (!accept_word(p, "in")) es_parser_expect(p, "in");
  es_ir_expr *lowest = parse_integer(p);
  es_parser_expect(p, "..");
  es_ir_expr *highest = parse_integer(p);
  if (!es_parser_is_stuck(p)) es_program_bound_values(p->program, buffer, lowest, highest);
}

#define AS_ROW(keyword) {#keyword, parse_##keyword},
static const struct {
  const char *keyword;
  void (*parse)(es_parser *);
} clauses[] = {ES_CLAUSES(AS_ROW)};

/* The row of the keyword, which is read unless it is given. The count of rows after an error. */
static size_t find_clause(es_parser *p, const char *keyword) {
  for (size_t i = 0; i < ES_COUNT(clauses); i++)
    if (keyword ? strcmp(keyword, clauses[i].keyword) == 0 : accept_word(p, clauses[i].keyword))
      return i;
  es_parse_expected(p, "one of shape, assume, writes, values and scratch");
  return ES_COUNT(clauses);
}

es_directive_outcome es_check_keyword(es_ctx *cx, const char *text, es_span span) {
  es_parser p = {cx, .lexer = es_lexer_new(text, span)};
  find_clause(&p, NULL);
  return (es_directive_outcome){p.error, p.error_span};
}

void es_add_clause_text(es_text *out, const char *text, size_t length) {
  es_text_add(out, "");
  for (size_t i = 0, blank = 0; i < length; i++) {
    if (!blank) blank = es_space_length(text + i);
    es_text_add_bytes(out, blank ? " " : text + i, 1);
    blank -= blank > 0;
  }
}

es_directive_outcome es_apply_directive(const es_directive_scope *scope, const char *keyword,
                                        const char *text, es_span span) {
  es_directive_scope copy = *scope;
  es_parser p = {scope->program->cx,  scope->program,     es_lexer_new(text, span),
                 .in_contract = true, .resolve = resolve, .is_part = is_part,
                 .data = &copy};
  size_t i = find_clause(&p, keyword);
  for (bool more = i < ES_COUNT(clauses); more; more = es_parser_accept(&p, ","))
    clauses[i].parse(&p);
  es_parser_accept(&p, ";");
  if (es_parser_at(&p, "and") || es_parser_at(&p, "or"))
    es_parse_error(&p, p.lexer.token.span, "a contract has C's syntax: write `&&` and `||`");
  if (p.lexer.token.kind != ES_TOKEN_END) es_parse_expected(&p, "the end of the line");
  return (es_directive_outcome){p.error, p.error_span, p.is_unsupported};
}
