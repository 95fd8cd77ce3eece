/* Statements. Every loop becomes a `while` with a step. */
#include <string.h>

#include "cfront/openmp.h"

/* The statements of `cursor`, in a block of their own. */
static es_ir_stmt *lower_scope(es_lowering *l, CXCursor cursor) {
  es_ir_stmt *outer = es_lower_open_block(l);
  size_t visible = l->visible.count;
  bool is_compound = cursor.kind == CXCursor_CompoundStmt && !es_omp_stands_before(l, cursor);
  es_cursors children =
      is_compound ? es_unit_children(l->unit, cursor) : (es_cursors){&cursor, 1, 1};
  es_lower_sequence(l, children);
  l->visible.count = visible;
  return es_lower_close_block(l, outer);
}

void es_lower_statement_expr(es_lowering *l, CXCursor cursor, es_c_place result) {
  es_cursors children = es_unit_children(l->unit, cursor);
  children = children.count == 1 ? es_unit_children(l->unit, children.at[0]) : (es_cursors){0};
  bool has_value = es_place_is_known(result);
  if (has_value &&
      (!children.count || !l->clang->isExpression(children.at[children.count - 1].kind))) {
    es_lower_refuse(l, cursor, "this statement expression is not supported");
    return;
  }
  es_ir_stmt *outer = es_lower_open_block(l), *around_arms = l->around_arms;
  l->around_arms = NULL;
  l->whole->effects++;
  es_c_target barrier = {.kind = ES_TO_NOWHERE};
  es_lower_enter(l, &barrier);
  children.count -= has_value;
  es_lower_sequence(l, children);
  if (has_value) es_lower_initialise(l, result, children.at[children.count]);
  l->target = barrier.outer;
  l->around_arms = around_arms;
  es_ir_stmt *block = es_lower_close_block(l, outer);
  es_lower_emit(l, block);
}

static void lower_if(es_lowering *l, CXCursor cursor, es_cursors children) {
  es_ir_expr *condition = es_lower_condition(l, children.at[0]);
  es_ir_stmt *then = lower_scope(l, children.at[1]);
  es_ir_stmt *otherwise = children.count > 2 ? lower_scope(l, children.at[2]) : NULL;
  es_lower_at(l, cursor);
  es_lower_emit(l, es_ir_if(l->program, condition, then, otherwise));
}

/* NULL for a part that is left out. */
typedef struct {
  const CXCursor *init, *test, *step, *body;
  bool tests_last;
} loop_parts;

static void emit_exit_unless(es_lowering *l, es_ir_expr *condition) {
  es_lower_emit(l, es_ir_if(l->program, condition, NULL, es_ir_break(l->program)));
}

static bool is_lone_for(es_lowering *l, CXCursor cursor) {
  es_cursors children =
      cursor.kind == CXCursor_CompoundStmt ? es_unit_children(l->unit, cursor) : (es_cursors){0};
  return children.count == 1 ? is_lone_for(l, children.at[0]) : cursor.kind == CXCursor_ForStmt;
}

/* A test with effects moves into the body. */
static void lower_loop(es_lowering *l, CXCursor cursor, loop_parts parts) {
  es_omp_threads *threads = l->threads;
  size_t visible = l->visible.count;
  l->threads = NULL;
  es_ir_stmt *outer = parts.init ? es_lower_open_block(l) : NULL;
  if (parts.init) es_lower_stmt(l, *parts.init);
  if (parts.init && threads) es_omp_note_counters(threads, l->block);
  es_ir_stmt *around = es_lower_open_block(l);
  es_ir_expr *test = parts.test && !parts.tests_last ? es_lower_condition(l, *parts.test) : NULL;
  bool has_effects = l->block && l->block->statements.count;
  if (has_effects) emit_exit_unless(l, test);
  es_c_target target = {.kind = ES_TO_LOOP};
  size_t jumps = l->jump_count;
  l->loop_depth++;
  es_lower_enter(l, &target);
  if (threads) threads->loops_left--;
  if (threads && threads->loops_left && is_lone_for(l, *parts.body)) l->threads = threads;
  es_ir_stmt *inner = threads && !l->threads ? es_omp_lower_body(l, threads, *parts.body)
                                             : lower_scope(l, *parts.body);
  l->threads = NULL;
  l->target = target.outer;
  l->loop_depth--;
  if (has_effects) es_lower_emit(l, inner);
  es_ir_stmt *body = es_lower_close_block(l, around);

  around = es_lower_open_block(l);
  if (parts.step) es_lower_discard(l, *parts.step);
  if (parts.tests_last) emit_exit_unless(l, es_lower_condition(l, *parts.test));
  es_ir_stmt *step = es_lower_close_block(l, around);
  es_lower_at(l, cursor);
  if (has_effects || !test) test = es_ir_int(l->program, ES_INT32, 1);
  es_ir_stmt *loop = es_ir_while(l->program, test, has_effects ? body : inner,
                                 parts.step || parts.tests_last ? step : NULL);
  if (threads) es_omp_thread(l, threads, loop);
  es_lower_emit(l, loop);
  es_lower_pass_jumps_on(l, jumps);
  l->visible.count = visible;
  if (!parts.init) return;
  es_ir_stmt *whole = es_lower_close_block(l, outer);
  es_lower_emit(l, whole);
}

static CXSourceLocation start_of(const es_lowering *l, CXCursor cursor) {
  return l->clang->getRangeStart(l->clang->getCursorExtent(cursor));
}

/* The offsets of the two semicolons in the head of a `for`, unless a macro hides them. */
static bool find_semicolons(es_lowering *l, CXCursor cursor, CXCursor body, size_t offsets[2]) {
  es_c_location start = es_unit_locate(l->unit, start_of(l, cursor));
  CXToken *tokens = NULL;
  unsigned count = 0, found = 0;
  es_c_location end = es_unit_locate(l->unit, start_of(l, body));
  if (!end.file) return false;
  /* The body may start in a macro, whose own place is where it is defined. */
  CXSourceLocation in_file =
      l->clang->getLocationForOffset(l->unit->tree, end.file->handle, (unsigned)end.offset);
  l->clang->tokenize(l->unit->tree, l->clang->getRange(start_of(l, cursor), in_file), &tokens,
                     &count);
  bool is_written_out =
      count &&
      es_unit_locate(l->unit, l->clang->getTokenLocation(l->unit->tree, tokens[0])).offset ==
          start.offset;
  for (unsigned i = 1, depth = 0; is_written_out && i < count && (depth || i == 1); i++) {
    const char *text = es_unit_text(l->unit, l->clang->getTokenSpelling(l->unit->tree, tokens[i]));
    depth += (unsigned)(strcmp(text, "(") == 0) - (unsigned)(strcmp(text, ")") == 0);
    is_written_out = strcmp(text, "#") != 0;
    if (depth == 1 && strcmp(text, ";") == 0 && found++ < 2)
      offsets[found - 1] =
          es_unit_locate(l->unit, l->clang->getTokenLocation(l->unit->tree, tokens[i])).offset;
  }
  l->clang->disposeTokens(l->unit->tree, tokens, count);
  return is_written_out && found == 2;
}

/* libclang leaves out the parts that are missing, and does not say which those are. */
static void lower_for(es_lowering *l, CXCursor cursor, es_cursors children) {
  const CXCursor *slots[3] = {0}, *body = &children.at[children.count - 1];
  size_t semicolons[2] = {0}, given = children.count - 1;
  bool is_clear = given == 3 || !given || find_semicolons(l, cursor, *body, semicolons);
  for (size_t i = 0; i < given && is_clear; i++) {
    size_t offset = es_unit_locate(l->unit, start_of(l, children.at[i])).offset;
    size_t slot = given == 3 ? i : (size_t)(offset > semicolons[0]) + (offset > semicolons[1]);
    is_clear = !slots[slot];
    slots[slot] = &children.at[i];
  }
  if (is_clear)
    lower_loop(l, cursor, (loop_parts){slots[0], slots[1], slots[2], body, false});
  else
    es_lower_refuse(l, cursor, "a `for` that a macro makes with a part left out is not supported");
}

/* A static variable is looked at where it is named. */
static void lower_declarations(es_lowering *l, es_cursors children) {
  for (size_t i = 0; i < children.count; i++) {
    CXCursor declaration = children.at[i];
    CXType type = l->clang->getCursorType(declaration);
    if (declaration.kind == CXCursor_VarDecl &&
        !l->clang->Cursor_hasVarDeclGlobalStorage(declaration))
      es_lower_declaration(l, declaration);
    else if (es_c_has_variable_length(l->unit, type))
      es_lower_refuse_type(l, declaration, l->clang->getCanonicalType(type));
  }
}

/* An empty `asm` only keeps the compiler from optimising. libclang shows its text only in the print
 * of the whole function. */
static bool has_only_empty_assembly(es_lowering *l) {
  const char *text = es_unit_text(l->unit, l->clang->getCursorPrettyPrinted(l->definition, NULL));
  for (const char *at = strstr(text, " asm "); at; at = strstr(at + 1, " asm ")) {
    const char *start = strchr(at, '(');
    if (!start || strncmp(start, "(\"\"", 3) != 0 || start[3] == '"') return false;
  }
  return !strstr(text, "\"=") && !strstr(text, "asm goto");
}

static void refuse_kind(es_lowering *l, CXCursor cursor) {
  enum CXCursorKind kind = cursor.kind;
  const char *subject = kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt
                            ? "a `case` inside another statement"
                        : kind == CXCursor_IndirectGotoStmt ? "a computed `goto`"
                        : kind == CXCursor_GCCAsmStmt       ? "assembly"
                                                            : "this kind of statement";
  es_lower_refuse(l, cursor, "%s is not supported", subject);
}

static void lower_by_kind(es_lowering *l, CXCursor cursor) {
  enum CXCursorKind kind = cursor.kind;
  es_cursors children = es_unit_children(l->unit, cursor);
  const CXCursor *at = children.at;
  /* A pragma such as `unroll` wraps its loop in a statement that libclang does not expose. */
  bool is_hinted_loop = kind == CXCursor_UnexposedStmt && children.count == 1 &&
                        (at->kind == CXCursor_ForStmt || at->kind == CXCursor_WhileStmt ||
                         at->kind == CXCursor_DoStmt);
  bool is_fallthrough =
      kind == CXCursor_UnexposedStmt && children.count == 1 && at->kind == CXCursor_NullStmt;
  if (kind == CXCursor_CompoundStmt) {
    es_ir_stmt *block = lower_scope(l, cursor);
    es_lower_emit(l, block);
  } else if (kind == CXCursor_DeclStmt) {
    lower_declarations(l, children);
  } else if (kind == CXCursor_IfStmt && children.count >= 2) {
    lower_if(l, cursor, children);
  } else if (kind == CXCursor_ForStmt && children.count >= 1 && children.count <= 4) {
    lower_for(l, cursor, children);
  } else if ((kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt) && children.count == 2) {
    bool tests_last = kind == CXCursor_DoStmt;
    lower_loop(
        l, cursor,
        (loop_parts){.test = &at[tests_last], .body = &at[!tests_last], .tests_last = tests_last});
  } else if (kind == CXCursor_ReturnStmt || kind == CXCursor_BreakStmt ||
             kind == CXCursor_ContinueStmt || kind == CXCursor_GotoStmt) {
    es_lower_jump(l, cursor);
  } else if (kind == CXCursor_SwitchStmt && children.count == 2) {
    es_lower_switch(l, at[0], at[1]);
  } else if (kind == CXCursor_GCCAsmStmt && has_only_empty_assembly(l)) {
    es_lower_omits(l, cursor, "it has `%s`", "asm");
    for (size_t i = 0; i < children.count; i++) es_lower_discard(l, at[i]);
  } else if (is_hinted_loop || (kind == CXCursor_LabelStmt && children.count == 1)) {
    es_lower_stmt(l, at[0]);
  } else if (kind != CXCursor_NullStmt && !is_fallthrough) {
    refuse_kind(l, cursor);
  }
}

void es_lower_stmt(es_lowering *l, CXCursor cursor) {
  if (es_lower_descend(l, cursor) && !es_omp_lower(l, cursor)) {
    if (l->clang->isExpression(cursor.kind))
      es_lower_discard(l, cursor);
    else
      lower_by_kind(l, cursor);
  }
  l->depth--;
}
