/* A function as a whole: its parameters, its contract and its body. */
#include "base/text.h"
#include "cfront/calls.h"
#include "cfront/openmp.h"
#include "ir/contract.h"
#include "ir/flow.h"

enum { MAX_ATTEMPTS = 16 };

typedef struct {
  es_c_names names;
  es_lowering lowering;
  es_ir_var **parameters; /* By position; NULL for a struct, and for a type that the IR lacks. */
  bool declares_extent;
} function;

static CXCursor parameter_of(const function *f, CXCursor declaration, size_t position) {
  return f->lowering.clang->Cursor_getArgument(declaration, (unsigned)position);
}

static es_span span_of_name(es_lowering *l, CXCursor cursor) {
  es_span span = es_unit_locate(l->unit, l->clang->getCursorLocation(cursor)).span;
  span.length = (uint32_t)strlen(es_unit_name(l->unit, cursor));
  return span;
}

static void add_scalars_and_structs(function *f) {
  es_lowering *l = &f->lowering;
  for (size_t i = 0; i < f->names.count; i++) {
    es_c_variable *v = f->names.arguments[i] =
        es_lower_variable(l, parameter_of(f, l->definition, i));
    if (!v || !*v->name) continue;
    es_scalar type = es_c_scalar(l->unit, v->type);
    es_program_set_place(l->program, span_of_name(l, v->declaration));
    v->is_input = type == ES_NO_TYPE || v->type.kind == CXType_Pointer;
    v->is_member = type == ES_NO_TYPE;
    if (v->is_input) es_lower_input(l, v);
    if (type == ES_NO_TYPE || type == ES_POINTER) continue;
    v->scalar = f->parameters[i] = es_ir_scalar(l->program, v->name, (es_type){type, 1});
    if (v->scalar) v->scalar->is_parameter = true;
  }
}

/* Extents that a contract cannot hold count as not given. */
static es_c_shape shape_in_contract(es_lowering *l, CXCursor parameter) {
  es_ir_stmt *outer = es_lower_open_block(l);
  es_c_shape shape = es_lower_shape(l, parameter, es_lower_type(l, parameter), true);
  es_lower_close_block(l, outer);
  for (size_t i = 0; i < shape.extents.count; i++) {
    const es_ir_expr *extent = shape.extents.at[i], *culprit = NULL;
    if (extent && es_contract_objection(l->cx, extent, false, &culprit)) shape.extents.at[i] = NULL;
    if (i && !shape.extents.at[i] && !shape.is_table) shape.storage.element = ES_NO_TYPE;
  }
  return shape;
}

static void add_buffer(function *f, CXCursor declaration, size_t position) {
  es_lowering *l = &f->lowering;
  CXCursor parameter = parameter_of(f, declaration, position);
  es_c_shape shape = shape_in_contract(l, parameter);
  es_c_variable *v = f->names.arguments[position];
  bool is_definition = l->clang->equalCursors(declaration, l->definition);
  if (es_failed(l->cx) || !*v->name || (!shape.extents.at[0] && (v->pointee || !is_definition)))
    return;
  if (v->pointee) es_lower_learn(l, v->pointee, false);
  es_program_set_place(l->program, span_of_name(l, parameter));
  es_ir_var *buffer = es_lower_buffer(l, v->name, shape);
  if (!buffer) return;
  f->declares_extent |= shape.extents.at[0] != NULL;
  if (!is_definition) {
    if (v->buffer && !v->buffer->extents[0]) v->buffer->extents[0] = buffer->extents[0];
    return;
  }
  v->buffer = f->parameters[position] = buffer;
  buffer->is_parameter = true;
  v->depth = buffer->record || buffer->is_table ? 0 : buffer->rank;
  if (!buffer->is_table) v->rows = (es_ir_exprs){shape.extents.at + 1, shape.extents.count - 1};
}

/* The definition's extents come first; a prototype gives those that it lacks. */
static void read_signature(function *f, CXCursor declaration) {
  es_lowering *l = &f->lowering;
  if (l->clang->Cursor_getNumArguments(declaration) != (int)f->names.count) return;
  for (size_t i = 0; i < f->names.count; i++) {
    es_c_variable *v = es_lower_variable(l, parameter_of(f, declaration, i));
    if (v && f->parameters[i] && !f->parameters[i]->is_buffer) v->scalar = f->parameters[i];
  }
  for (size_t i = 0; i < f->names.count && !es_failed(l->cx); i++)
    if (es_c_type_of(l->unit, parameter_of(f, declaration, i)) == ES_POINTER)
      add_buffer(f, declaration, i);
}

static void find_name(void *data, const char *name, es_ir_var **parameter, es_ir_expr **constant) {
  function *f = data;
  es_lowering *l = &f->lowering;
  bool is_parameter = false;
  const es_c_variable *v = es_find_place(&f->names, name, &is_parameter, constant).variable;
  if (v && v->pointee)
    es_lower_learn(l, v->pointee, false); /* With an extent, it points to several. */
  if (v && (!v->is_stored || v->is_input)) *parameter = v->buffer ? v->buffer : v->scalar;
  /* A field that is not found may be there, in a struct that lies in memory. */
  bool may_exist = v || (is_parameter && l->whole->lessons->count);
  if (!*parameter && may_exist)
    *parameter = es_ir_scalar(l->program, name, (es_type){ES_NO_TYPE, 1});
}

static void read_contract(function *f) {
  es_lowering *l = &f->lowering;
  add_scalars_and_structs(f);
  es_cursors declarations =
      es_failed(l->cx) ? (es_cursors){0} : es_unit_declarations(l->unit, l->program->name);
  if (!es_failed(l->cx)) read_signature(f, l->definition);
  for (size_t i = 0; i < declarations.count; i++)
    if (!l->clang->equalCursors(declarations.at[i], l->definition))
      read_signature(f, declarations.at[i]);
  es_c_directives directives = {0};
  es_add_comment_directives(l, l->unit, l->program->name, &directives);
  es_add_side_directives(l, l->definition, &directives);
  for (size_t i = 0; i < directives.count; i++)
    f->declares_extent |=
        strncmp(directives.at[i].text + strspn(directives.at[i].text, " \t"), "shape", 5) == 0;
  es_apply_directives(&f->names, &(es_directive_scope){l->program, find_name, f, es_has_part},
                      directives);
  f->names.directive = (es_c_directive){.unit = l->unit, .declaration = l->definition};
}

/* Only an argument that is never assigned is sure to keep its value. */
static bool may_change(const function *f, const es_ir_expr *extent) {
  bool is_fixed = !extent || !extent->var;
  for (size_t i = 0; !is_fixed && i < f->names.count; i++)
    is_fixed = extent->var == f->parameters[i] && !f->names.arguments[i]->is_assigned;
  for (size_t i = 0; extent && i < extent->count; i++)
    is_fixed &= !may_change(f, extent->operands[i]);
  return !is_fixed;
}

/* A pointer parameter that moves becomes a local pointer into its buffer, and a number whose
 * address is needed is copied to memory. */
static void declare_own_copies(function *f) {
  es_lowering *l = &f->lowering;
  es_ir_stmt *outer = l->block;
  l->block = l->prologue;
  for (size_t i = 0; i < f->names.count; i++) {
    es_c_variable *v = f->names.arguments[i];
    es_ir_var *own = f->parameters[i];
    ES_PUSH(&l->unit->arena, l->visible, v);
    if (v->pointee && v->is_assigned) es_lower_learn(l, v->pointee, false);
    if (!own) continue;
    es_program_set_place(l->program, own->span);
    for (size_t j = 0; j < v->rows.count; j++)
      if (may_change(f, v->rows.at[j])) v->rows.at[j] = es_lower_keep(l, v->rows.at[j]);
    if (own->is_buffer ? !v->is_assigned : !es_lower_has_learnt(l, v, false)) continue;
    v->scalar = v->buffer = NULL;
    v->depth = 0;
    es_lower_declare(l, v,
                     own->is_buffer ? es_ir_address(l->program, own) : es_ir_use(l->program, own));
  }
  l->block = outer;
}

/* Returns how many statements the leading assertions were. */
static size_t lower_preconditions(es_lowering *l, es_cursors statements) {
  size_t count = 0;
  for (CXCursor condition; count < statements.count && !es_failed(l->cx); count++) {
    if (statements.at[count].kind == CXCursor_NullStmt) continue;
    if (!es_is_assertion(l, statements.at[count], &condition)) break;
    es_ir_stmt *outer = es_lower_open_block(l);
    es_ir_expr *e = es_lower_asserted(l, condition);
    es_lower_at(l, statements.at[count]);
    es_ir_stmt *block = es_lower_close_block(l, outer);
    if (es_failed(l->cx)) break;
    if (es_assigned_in(&l->unit->arena, block).count)
      es_lower_refuse(l, statements.at[count],
                      "a precondition that has an effect is not supported");
    bool is_simple = !block->statements.count;
    es_ir_append(l->program, is_simple ? l->block : block, es_ir_require(l->program, e));
    if (!is_simple) es_lower_emit(l, block);
  }
  return count;
}

static bool lies_within(es_span place, es_c_location start, es_c_location end) {
  return place.source == start.span.source && place.line >= start.span.line &&
         place.line <= end.span.line;
}

static void refuse_unsequenced(es_lowering *l) {
  CXSourceRange range = l->clang->getCursorExtent(l->definition);
  es_c_location start = es_unit_locate(l->unit, l->clang->getRangeStart(range));
  es_c_location end = es_unit_locate(l->unit, l->clang->getRangeEnd(range));
  for (size_t i = 0; i < l->unit->unsequenced.count; i++) {
    if (!lies_within(l->unit->unsequenced.at[i], start, end)) continue;
    es_program_set_place(l->program, l->unit->unsequenced.at[i]);
    es_lower_emit(l, es_ir_unsupported(l->program, "C does not define the order of these effects"));
  }
}

es_cursors es_lower_begin_body(es_lowering *l) {
  es_cursors children = es_unit_children(l->unit, l->definition);
  refuse_unsequenced(l);
  es_omp_find(l, l->definition);
  for (size_t i = 0; i < children.count; i++)
    if (children.at[i].kind == CXCursor_CompoundStmt)
      return es_unit_children(l->unit, children.at[i]);
  es_lower_refuse(l, l->definition, "clang gives no body for this function");
  return (es_cursors){0};
}

static size_t offset_after_brace(es_lowering *l) {
  es_cursors children = es_unit_children(l->unit, l->definition);
  for (size_t i = 0; i < children.count; i++) {
    size_t offset = 0;
    if (children.at[i].kind == CXCursor_CompoundStmt &&
        es_unit_holds(l->unit, children.at[i], &offset) && offset < l->unit->source->size &&
        l->unit->source->text[offset] == '{')
      return offset + 1;
  }
  return 0;
}

static void note_omissions_of_head(es_lowering *l) {
  CXType result = l->clang->getCanonicalType(l->clang->getCursorResultType(l->definition));
  if (result.kind != CXType_Void && es_c_scalar(l->unit, result) == ES_NO_TYPE)
    es_lower_omits(l, l->definition, "it returns the type `%s`",
                   es_unit_text(l->unit, l->clang->getTypeSpelling(result)));
  if (l->clang->Cursor_isFunctionInlined(l->definition) &&
      l->clang->getCursorLinkage(l->definition) == CXLinkage_External)
    es_lower_omits(l, l->definition, "it is `%s` but not static, so it may call nothing static",
                   "inline");
}

static void lower_body(function *f) {
  es_lowering *l = &f->lowering;
  note_omissions_of_head(l);
  es_lower_find_assignments(l);
  es_cursors statements = es_lower_begin_body(l);
  declare_own_copies(f);
  size_t done = lower_preconditions(l, statements);
  if (done < statements.count)
    es_lower_sequence(l, (es_cursors){statements.at + done, statements.count - done});
  for (size_t i = 0; l->whole->calls_unseen_code && i < l->whole->global_sizes.count; i++)
    es_lower_learn(l, l->whole->global_sizes.at[i], false);
  if (l->whole->must_retry)
    l->program->standing_doubt =
        (es_doubt){l->program->span, "the addresses of too many variables are taken"};
  for (size_t i = 0; !es_failed(l->cx) && i < l->block->statements.count; i++)
    es_ir_append(l->program, l->prologue, l->block->statements.at[i]);
  es_program_set_body(l->program, l->prologue);
  es_omp_finish(l);
}

/* `whole` starts with its lessons alone. */
static es_program *attempt(es_unit *unit, CXCursor definition, bool is_chosen,
                           es_option_clauses *clauses, es_c_whole *whole) {
  es_program *program = es_program_new(unit->cx, es_unit_name(unit, definition));
  int count = unit->clang->Cursor_getNumArguments(definition);
  function f = {{&f.lowering, .count = count > 0 ? (size_t)count : 0},
                {unit->cx, unit, unit->clang, program, whole, .definition = definition,
                 .variables.arena = &unit->arena}};
  es_lowering *l = &f.lowering;
  whole->statics.arena = whole->externals.map.arena = &unit->arena;
  whole->origin = es_copy(&unit->cx->keep,
                          &(es_c_function){unit->source, unit->flags, .undefined = unit->undefined},
                          1, sizeof *whole->origin);
  f.parameters = ES_NEW(&unit->arena, es_ir_var *, f.names.count);
  f.names.arguments = ES_NEW(&unit->arena, es_c_variable *, f.names.count);
  l->block = es_ir_block(program, NULL, 0);
  l->prologue = es_ir_block(program, NULL, 0);
  if (es_failed(unit->cx)) return NULL;
  program->span = span_of_name(l, definition);
  program->origin = whole->origin;
  whole->origin->body_offset = offset_after_brace(l);

  read_contract(&f);
  if (es_failed(unit->cx) || (!is_chosen && !f.declares_extent &&
                              unit->clang->getCursorLinkage(definition) == CXLinkage_Internal))
    return NULL;
  es_apply_options(clauses, &(es_directive_scope){program, find_name, &f, es_has_part});
  if (!es_failed(unit->cx)) lower_body(&f);
  es_lower_list_inputs(l, f.names.arguments, f.parameters, f.names.count);
  return es_failed(unit->cx) ? NULL : program;
}

es_program *es_lower_function(es_unit *unit, CXCursor definition, bool is_chosen,
                              es_option_clauses *clauses) {
  es_map lessons = {.arena = &unit->arena};
  for (int attempts = 1;; attempts++) {
    es_c_whole whole = {.lessons = &lessons};
    es_program *program = attempt(unit, definition, is_chosen, clauses, &whole);
    if (!program || !whole.must_retry || attempts == MAX_ATTEMPTS) return program;
  }
}
