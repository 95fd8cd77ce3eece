/* A callee's body stands in for the call, with variables of its own for each call. */
#include "base/limits.h"
#include "cfront/calls.h"
#include "cfront/openmp.h"
#include "cfront/project.h"
#include "ir/flow.h"

static void note_other_file(es_lowering *l, const es_unit *unit) {
  es_c_function *origin = l->whole->origin;
  for (size_t i = 0; i < origin->other_files.count; i++)
    if (origin->other_files.at[i].path == unit->source->name) return;
  if (unit->source != origin->source)
    ES_PUSH(&l->cx->keep, origin->other_files, (es_project_file){unit->source->name, unit->flags});
}

/* The lowering of the callee, whose definition is only a declaration if it has no body. */
static es_lowering callee_of(es_c_call *c) {
  es_lowering *l = c->l;
  es_lowering callee = {l->cx,
                        l->unit,
                        l->clang,
                        l->program,
                        l->whole,
                        l,
                        l->clang->getCursorDefinition(c->callee),
                        .prologue = l->prologue,
                        .depth = l->depth,
                        .assigned_name = l->assigned_name,
                        .wanted_pointee = l->wanted_pointee};
  if (l->clang->Cursor_isNull(callee.definition)) {
    bool is_library = l->clang->Location_isInSystemHeader(l->clang->getCursorLocation(c->callee));
    es_unit *other =
        is_library ? NULL : es_project_find(l->unit->project, c->name, &callee.definition);
    if (other)
      callee.unit = other;
    else
      callee.definition = c->callee;
  }
  callee.variables.arena = &callee.unit->arena;
  es_call call = {es_lower_span(l, c->cursor), es_unit_name(l->unit, l->definition), c->name};
  callee.call = es_copy(&l->cx->keep, &call, 1, sizeof call);
  return callee;
}

static const char *objection_to(const es_c_call *c, const es_lowering *callee) {
  const es_clang *clang = c->l->clang;
  for (const es_lowering *at = c->l; at; at = at->caller)
    if (at->unit == callee->unit && clang->equalCursors(at->definition, callee->definition))
      return "is recursive";
  if (clang->isCursorDefinition(callee->definition) &&
      es_unit_is_replaceable(callee->unit, callee->definition))
    return "may go to another definition";
  if (clang->Cursor_getNumArguments(callee->definition) != (int)c->count ||
      clang->Cursor_isVariadic(callee->definition))
    return "has a varying number of arguments";
  for (size_t i = 0; i < c->count; i++) {
    CXType given = es_lower_type(c->l, es_call_argument(c, i)),
           taken = es_lower_type(c->l, clang->Cursor_getArgument(callee->definition, (unsigned)i));
    bool is_pointer = es_c_scalar(c->l->unit, taken) == ES_POINTER;
    if (is_pointer ? es_c_scalar(c->l->unit, given) != ES_POINTER
                   : !es_c_are_alike(c->l->unit, given, taken))
      return "is declared here with other types than it is defined with";
  }
  return c->l->program->stmt_count > ES_MAX_INLINED_STATEMENTS ? "makes the function too large"
                                                               : NULL;
}

/* What an argument is, before any parameter has been declared. */
typedef struct {
  es_ir_expr *value;
  es_c_place place; /* Of a struct. */
} argument;

static argument evaluate(es_c_call *c, es_lowering *callee, es_c_variable *v, CXCursor cursor) {
  es_lowering *l = c->l;
  if (v->type.kind == CXType_Record) {
    es_c_place place = es_lower_locate(l, cursor, true);
    place.address = es_lower_keep(l, place.address);
    return (argument){.place = place};
  }
  if (es_c_scalar(l->unit, v->type) == ES_POINTER && !v->is_assigned) {
    v->pointee = es_lower_named_pointee(l, cursor);
    if (v->pointee && v->pointee->parts && !v->pointee->fields.count) return (argument){0};
    if (v->pointee && es_c_is_array(callee->unit, v->type)) v->pointee = NULL;
    if (v->pointee || es_lower_row(l, cursor, v)) return (argument){0};
  }
  return (argument){es_lower_expr(l, cursor)};
}

static void bind(es_lowering *callee, es_c_variable *v, argument a, CXCursor call) {
  es_lower_at(callee, v->declaration);
  if (a.place.variable && a.place.variable->parts && !es_lower_has_learnt(callee, v, true) &&
      !es_lower_has_learnt(callee, v, false)) {

    v->pointee = a.place.variable;
  } else if (v->type.kind == CXType_Record) {
    es_lower_declare(callee, v, NULL);
    es_lower_copy(callee, call, es_place_of(v), a.place);
  } else if (a.value) {
    es_lower_declare(callee, v, a.value);
  }
}

/* A struct is passed with the values that these have, so no other argument may change them. */
static void list_scalars(es_lowering *l, const es_c_variable *v, es_ir_exprs *list) {
  for (size_t i = 0; v && i < v->part_count; i++) list_scalars(l, v->parts[i], list);
  if (v && v->scalar && v->scalar->type.lanes == 1)
    ES_PUSH(&l->unit->arena, *list, es_ir_use(l->program, v->scalar));
}

static es_c_names pass_arguments(es_c_call *c, es_lowering *callee, argument *arguments) {
  es_lowering *l = c->l;
  es_c_names names = {callee, ES_NEW(&l->unit->arena, es_c_variable *, c->count), c->count};
  es_c_operands operands = es_lower_operands(l);
  l->assigned_name = NULL;
  for (size_t i = 0; i < c->count && !es_failed(l->cx); i++) {
    names.arguments[i] =
        es_lower_variable(callee, l->clang->Cursor_getArgument(callee->definition, (unsigned)i));
    if (names.arguments[i])
      arguments[i] = evaluate(c, callee, names.arguments[i], es_call_argument(c, i));
    es_ir_exprs fields = {0};
    list_scalars(l, arguments[i].place.variable, &fields);
    es_lower_add_operand(
        l, &operands,
        fields.count ? es_ir_opaque(l->program, (es_type){ES_INT32, 1}, fields.at, fields.count)
                     : arguments[i].value);
  }
  es_lower_expect_no_order(l, c->cursor, &operands);
  return names;
}

static bool may_change(const es_ir_stmt *body, const es_c_variable *v) {
  for (size_t i = 0; v && i < v->part_count; i++)
    if (may_change(body, v->parts[i])) return true;
  return v && (v->is_stored || (v->scalar && es_ir_assigns(body, v->scalar)));
}

static void lower_body(es_c_call *c, es_lowering *callee) {
  es_program *p = callee->program;
  es_c_target caller = {.kind = ES_TO_CALLER};
  es_lower_enter(callee, &caller);
  es_cursors statements = es_lower_begin_body(callee);
  es_ir_stmt *outer = es_lower_open_block(callee);
  es_lower_sequence(callee, statements);
  es_ir_stmt *body = es_lower_close_block(callee, outer);
  es_lower_emit(callee, body);
  es_omp_finish(callee);
  for (size_t i = 0; i < callee->stack_memory.count; i++)
    es_lower_emit(callee, es_ir_release(p, es_ir_use(p, callee->stack_memory.at[i]), true));
  if (!callee->result ||
      (statements.count && statements.at[statements.count - 1].kind == CXCursor_ReturnStmt))
    return;
  es_lower_at(c->l, c->cursor);
  es_ir_stmt *refusal = es_ir_unsupported(p, "the callee may end without returning a value");
  es_lower_emit(callee,
                caller.flag ? es_ir_if(p, es_ir_use(p, caller.flag), NULL, refusal) : refusal);
}

/* A loop forgets a scalar that is not set before it. */
static void preset_result(es_lowering *l, const es_ir_var *result) {
  for (size_t i = l->block->statements.count; result->type.lanes == 1 && i-- > 0;)
    if (l->block->statements.at[i]->var == result) {
      l->block->statements.at[i]->value = es_lower_zero(l, result->type.scalar);
      return;
    }
}

static void lower_frame(es_c_call *c, es_lowering *callee, es_c_directives directives,
                        bool has_body) {
  es_lowering *l = c->l;
  argument *arguments = ES_NEW(&l->unit->arena, argument, c->count);
  callee->block = l->block;
  if (has_body) es_lower_find_assignments(callee);
  es_c_names names = pass_arguments(c, callee, arguments);
  if (has_body && c->is_used && es_lower_type(l, c->cursor).kind != CXType_Void)
    callee->result = es_lower_unnamed(l, c->cursor, es_lower_type(l, c->cursor));
  es_ir_stmt *outer = es_lower_open_block(callee);
  callee->frame = callee->block;
  for (size_t i = 0; i < c->count && !es_failed(l->cx); i++) {
    bind(callee, names.arguments[i], arguments[i], c->cursor);
    if (!has_body && arguments[i].place.variable && names.arguments[i]->pointee)
      es_lower_read_whole(callee, c->cursor, arguments[i].place);
    if (arguments[i].value) es_lower_keep_rows(callee, names.arguments[i]);
    ES_PUSH(&l->unit->arena, callee->visible, names.arguments[i]);
  }
  if (!es_failed(l->cx)) es_lower_contract(c, names, directives, has_body);
  if (has_body) lower_body(c, callee);
  es_ir_stmt *frame = es_lower_close_block(callee, outer);
  if (es_failed(l->cx)) return;
  for (size_t i = 0; i < c->count; i++)
    if (arguments[i].place.variable && names.arguments[i]->pointee &&
        may_change(frame, arguments[i].place.variable))
      es_lower_learn(l, names.arguments[i], true);
  if (callee->returns_from_loop && callee->result && callee->result->scalar)
    preset_result(l, callee->result->scalar);
  es_lower_emit(l, frame);
}

/* Those of the caller's file, less what a header gives to both. */
static void add_own_directives(es_c_call *c, es_c_directives *list) {
  es_lowering *l = c->l;
  es_c_directives own = {0};
  es_add_comment_directives(l, l->unit, c->name, &own);
  for (size_t i = 0, known = list->count; i < own.count; i++) {
    bool is_new = true;
    for (size_t j = 0; j < known; j++)
      is_new &= strcmp(list->at[j].text, own.at[i].text) != 0 ||
                list->at[j].span.line != own.at[i].span.line;
    if (is_new) ES_PUSH(&l->unit->arena, *list, own.at[i]);
  }
}

bool es_lower_inline(es_c_call *c) {
  es_lowering *l = c->l, callee = callee_of(c);
  if (es_failed(l->cx)) return true;
  bool has_body = l->clang->isCursorDefinition(callee.definition);
  es_c_directives directives = {0};
  es_add_comment_directives(l, callee.unit, c->name, &directives);
  if (callee.unit != l->unit) add_own_directives(c, &directives);
  es_add_side_directives(&callee, callee.definition, &directives);
  if (!has_body && !directives.count && !es_declares_extent(l, callee.definition)) return false;
  const char *objection = objection_to(c, &callee);
  if (objection) {
    c->value = es_lower_refuse(l, c->cursor, "the call of `%s` %s, which is not supported", c->name,
                               objection);
    return true;
  }
  l->whole->effects++;
  l->whole->calls_unseen_code |= !has_body;
  note_other_file(l, callee.unit);
  es_c_function *origin = l->whole->origin;
  if (!has_body && !es_is_among(c->name, origin->bodiless.at, origin->bodiless.count))
    ES_PUSH(&l->cx->keep, origin->bodiless, c->name);
  lower_frame(c, &callee, directives, has_body);
  if (!has_body)
    es_lower_opaque_result(c, (es_ir_exprs){0});
  else if (callee.result && callee.result->type.kind == CXType_Record)
    c->result = callee.result;
  else if (callee.result)
    c->value = es_lower_read(l, c->cursor, es_place_of(callee.result));
  return true;
}
