/* A .te file as a whole: its declarations, and what its names stand for. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "ir/comments.h"
#include "ir/te_reader.h"

static bool is_in_scope(const es_te_reader *r, const es_ir_var *var) {
  const es_word *bound = es_map_find(&r->in_scope, var->id);
  return var->is_parameter || (bound && bound->number);
}

static es_ir_var *last_meaning(const es_te_reader *r, const es_token *name) {
  const es_word *found = es_names_find(&r->names, name->text, name->span.length);
  return found ? found->pointer : NULL;
}

es_ir_var *es_te_find(es_te_reader *r, const es_token *name) {
  es_ir_var *var = last_meaning(r, name);
  return var && is_in_scope(r, var) ? var : NULL;
}

static void add_parameter(es_te_reader *r, es_ir_var *var) {
  if (!var) return;
  var->is_parameter = true;
  es_names_put(&r->names, var->name, (es_word){.pointer = var});
  ES_PUSH(&r->parser.cx->scratch, r->declared, var);
}

es_ir_var *es_te_use(es_te_reader *r, const es_token *name, bool is_buffer, size_t rank) {
  es_program *program = r->parser.program;
  es_ir_var *var = last_meaning(r, name);
  if (var) return var;
  const char *text = es_token_text(r->parser.cx, name);
  var = es_ir_scalar(program, text, (es_type){ES_NO_TYPE, 1});
  if (!var) return NULL;
  var->is_buffer = is_buffer;
  var->rank = rank;
  var->span = name->span;
  if (!r->has_declarations) add_parameter(r, var);
  return var;
}

es_ir_expr *es_te_resolve(es_parser *p, const es_token *name, es_ir_exprs indices,
                          bool is_indexed) {
  es_ir_var *var = es_te_use(p->data, name, is_indexed, indices.count ? indices.count : is_indexed);
  if (!var) return NULL;
  if (var->is_buffer && !var->extents && indices.count > var->rank && var->rank == 1)
    var->rank = indices.count; /* It was first seen with a flat index. */
  return is_indexed || (var->is_buffer && !var->rank)
             ? es_ir_load(p->program, var, indices.at, indices.count)
             : es_ir_use(p->program, var);
}

static void enter(es_te_reader *r, es_ir_var *var) {
  es_names_put(&r->names, var->name, (es_word){.pointer = var});
  es_map_put(&r->in_scope, var->id, (es_word){.number = 1});
  ES_PUSH(&r->parser.cx->scratch, r->bound, var);
}

es_ir_var *es_te_bind(es_te_reader *r, const es_token *name, es_ir_var *fresh) {
  es_ir_var *taken = es_te_find(r, name);
  if (fresh && !taken) enter(r, fresh);
  return taken ? taken : fresh;
}

es_ir_var *es_te_bind_made(es_te_reader *r, const es_token *name, es_ir_var *described) {
  es_ir_var *var = last_meaning(r, name);
  if (!var || !var->is_buffer || !var->extents || !(var->is_parameter || var->is_declared))
    return es_te_bind(r, name, described);
  var->is_parameter = false;
  var->is_declared = true;
  enter(r, var);
  return var;
}

void es_te_release(es_te_reader *r, const es_ir_var *buffer) {
  if (buffer) es_map_put(&r->in_scope, buffer->id, (es_word){.number = 0});
}

void es_te_leave_scope(es_te_reader *r, size_t bound_before) {
  while (r->bound.count > bound_before)
    es_map_put(&r->in_scope, r->bound.at[--r->bound.count]->id, (es_word){.number = 0});
}

void es_te_recover(es_te_reader *r, const es_token *first) {
  es_parser *p = &r->parser;
  if (!p->error) return;
  if (p->program->syntax_errors.count > ES_MAX_ERRORS)
    p->lexer.at = p->lexer.end;
  else
    ES_PUSH(&p->cx->keep, p->program->syntax_errors,
            (es_finding){.kind = ES_KIND_MALFORMED, .span = p->error_span, .message = p->error});
  p->error = NULL;
  if (p->lexer.token.text == first->text) es_lexer_advance(&p->lexer);
  while (p->lexer.token.kind != ES_TOKEN_END && p->lexer.token.span.line <= p->error_span.line) {
    bool ends_line = es_parser_peek(p, 1).span.line != p->lexer.token.span.line;
    if ((ends_line && es_parser_at(p, "{")) ||
        (es_parser_at(p, "}") && es_token_is(&p->lexer.previous, ";")))
      break;
    es_lexer_advance(&p->lexer);
  }
}

static void parse_variable(es_te_reader *r) {
  es_parser *p = &r->parser;
  bool is_table = es_parser_accept(p, "table");
  es_scalar type = es_parser_expect_type(p);
  es_token name = es_parser_expect_name(p, "a name");
  bool is_buffer = es_parser_accept(p, "["), is_open = is_buffer && es_parser_at(p, "?");
  es_ir_exprs extents = is_buffer && !is_open ? es_parse_ir_list(p, "]") : (es_ir_exprs){0};
  for (bool more = is_open; more; more = es_parser_accept(p, ","), extents.count++)
    es_parser_expect(p, "?");
  if (is_open) es_parser_expect(p, "]");
  if (p->error) extents = (es_ir_exprs){.count = 1};
  if (last_meaning(r, &name))
    es_parse_error(p, name.span, "`%s` is declared twice", es_token_text(p->cx, &name));
  es_program_set_place(p->program, name.span);
  const char *text = es_token_text(p->cx, &name);
  if (!last_meaning(r, &name))
    add_parameter(r, is_buffer ? es_ir_buffer(p->program, text, type, extents.at, extents.count)
                               : es_ir_scalar(p->program, text, (es_type){type, 1}));
  if (is_table) es_ir_make_table(last_meaning(r, &name));
}

static es_ir_var *parse_declared_name(es_te_reader *r) {
  es_token name = es_parser_expect_name(&r->parser, "the name of a buffer");
  es_ir_var *var = last_meaning(r, &name);
  if (!var)
    es_parse_error(&r->parser, name.span, "`%s` is not declared",
                   es_token_text(r->parser.cx, &name));
  return var;
}

static void parse_clause(es_te_reader *r) {
  es_parser *p = &r->parser;
  if (es_parser_accept(p, "assume")) {
    es_ir_expr *condition = es_parse_ir_expr(p);
    if (!p->error) es_program_assume(p->program, condition);
  } else if (es_parser_accept(p, "writes")) {
    do es_program_require_written(p->program, parse_declared_name(r));
    while (es_parser_accept(p, ","));
  } else if (es_parser_accept(p, "values")) {
    es_ir_var *buffer = parse_declared_name(r);
    es_parser_expect(p, "in");
    es_ir_expr *lowest = es_parse_ir_expr(p);
    es_parser_expect(p, "..");
    es_ir_expr *highest = es_parse_ir_expr(p);
    if (!p->error) es_program_bound_values(p->program, buffer, lowest, highest);
  } else {
    parse_variable(r);
  }
}

static bool at_declaration(const es_parser *p) {
  es_token next = es_parser_peek(p, 1), after = es_parser_peek(p, 2);
  if (es_parser_at(p, "assume")) return !es_token_is(&next, "=") && !es_token_is(&next, "[");
  bool has_keyword = es_parser_at(p, "writes") || es_parser_at(p, "values") ||
                     es_parser_at(p, "table") ||
                     es_scalar_named(p->lexer.token.text, p->lexer.token.span.length);
  return has_keyword && next.kind == ES_TOKEN_NAME && !es_token_is(&after, "=");
}

static bool at_scalar_declaration(const es_parser *p) {
  es_token after = es_parser_peek(p, 2);
  return es_scalar_named(p->lexer.token.text, p->lexer.token.span.length) &&
         !es_token_is(&after, "[");
}

/* Reads either the scalars or all else, so that a size may be declared after its buffer. */
static void parse_declarations(es_te_reader *r, bool scalars) {
  es_parser *p = &r->parser;
  p->in_contract = true;
  while (at_declaration(p) && !es_failed(p->cx)) {
    es_token first = p->lexer.token;
    r->has_declarations = true;
    if (at_scalar_declaration(p) == scalars) {
      parse_clause(r);
      es_parser_expect(p, ";");
      es_te_recover(r, &first);
      continue;
    }
    while (p->lexer.token.kind != ES_TOKEN_END && !es_parser_at(p, "{") &&
           !es_parser_accept(p, ";"))
      es_lexer_advance(&p->lexer);
  }
  p->in_contract = false;
}

/* In the order of the file, whichever pass has read them. */
static void add_parameters(es_te_reader *r) {
  es_ir_vars all = r->declared;
  for (size_t i = 1; i < all.count; i++) {
    es_ir_var *var = all.at[i];
    size_t j = i;
    for (; j && all.at[j - 1]->span.line > var->span.line; j--) all.at[j] = all.at[j - 1];
    all.at[j] = var;
  }
  for (size_t i = 0; i < all.count; i++)
    if (all.at[i]->is_parameter) es_program_add_parameter(r->parser.program, all.at[i]);
}

static void parse_body(es_te_reader *r) {
  es_parser *p = &r->parser;
  es_token first = p->lexer.token;
  es_ir_stmt *body = es_te_parse_stmts(r, &first);
  while (es_parser_at(p, "}")) {
    first = p->lexer.token;
    es_parse_error(p, first.span, "this `}` closes nothing");
    es_te_recover(r, &first);
    es_te_parse_stmts(r, &first);
  }
  if (body && body->statements.count == 1 && body->statements.at[0]->kind == ES_IR_BLOCK) {
    body = body->statements.at[0];
    body->parent = NULL;
  } else if (body && !body->statements.count) {
    body = NULL;
  }
  es_program_set_body(p->program, body);
}

static const char *name_without_folder(es_ctx *cx, const char *path) {
  const char *name = path, *dot = NULL;
  for (const char *at = path; *at; at++) {
    if (*at == '/') name = at + 1;
    if (*at == '/' || *at == '.') dot = *at == '.' ? at : NULL;
  }
  return dot && dot > name ? es_copy_text(&cx->keep, name, (size_t)(dot - name)) : name;
}

es_program *es_ir_parse(es_ctx *cx, const es_source *source) {
  es_program *program = source ? es_program_new(cx, name_without_folder(cx, source->name)) : NULL;
  if (!program) return NULL;
  program->span = (es_span){source, 1, 1, 0};
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_te_reader r = {.names.map.arena = &cx->scratch, .in_scope.arena = &cx->scratch};
  r.parser = (es_parser){.cx = cx, .program = program, .resolve = es_te_resolve, .data = &r};
  for (int pass = 0; pass < 2; pass++) {
    r.parser.lexer = es_lexer_new(source->text, (es_span){source, 1, 1, (uint32_t)source->size});
    parse_declarations(&r, pass == 0);
  }
  parse_body(&r);
  add_parameters(&r);
  es_arena_restore(&cx->scratch, mark);
  if (es_failed(cx)) return NULL;
  es_type_by_use(program);
  if (!program->syntax_errors.count) es_apply_comments(program, source);
  return es_failed(cx) ? NULL : program;
}
