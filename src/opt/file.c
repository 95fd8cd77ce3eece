/* The file that is written: the new functions, and then the source with a call at the top of each
 * old one. So the signatures, and the loops to fall back on, are the user's own text. */
#include "base/scan.h"
#include "cfront/cfront.h"
#include "cfront/flags.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "nest/touches.h"
#include "opt/opt.h"

static const char *plain_name(es_ctx *cx, const char *name) {
  es_text text = {.arena = &cx->keep};
  for (; *name; name++) es_text_add_bytes(&text, es_is_word_byte(*name) ? name : "_", 1);
  return es_text_string(&text);
}

static const bool *written_parameters(es_schedule *s) {
  es_ir_vars all = s->program->parameters;
  bool *is_written = ES_NEW(s->arena, bool, all.count + 1);
  for (size_t i = 0; is_written && i < all.count; i++)
    for (size_t j = 0; j < s->parameters.count; j++)
      is_written[i] |= s->parameters.at[j]->parameter == all.at[i] &&
                       (es_uses_of(s->original, s->parameters.at[j]) & ES_IS_WRITTEN);
  return is_written;
}

static const char *argument_name(es_schedule *s, size_t position) {
  const char *name = s->program->parameters.at[position]->name;
  if (s->program->origin) return name;
  const char *identifier = es_c_identifier(s->cx, name);
  return strcmp(identifier, name) == 0 ? name : es_format(s->cx, "es_%zu_%s", position, identifier);
}

static const char *infix_of(const es_program *program) {
  return program->origin ? es_free_infix(program->cx, program->origin->source->text) : "";
}

static const char *arguments_of(es_schedule *s, const bool *is_written, const char *infix) {
  es_text text = {.arena = s->arena};
  es_ir_vars all = s->program->parameters;
  for (size_t i = 0; i < all.count; i++) {
    es_text_add(&text, i ? ", " : "");
    if (all.at[i]->is_buffer)
      es_text_add(&text, !is_written || is_written[i] ? "(void *)" : "(const void *)");
    else if (all.at[i]->type.scalar == ES_UINT64)
      es_text_add(&text, "(long long)");
    es_text_add(&text, argument_name(s, i));
  }
  if (s->result) es_text_printf(&text, "%s&es%s_result", all.count ? ", " : "", infix);
  return es_text_string(&text);
}

static const char *call_of(es_schedule *s, const char *name, const bool *is_written) {
  es_ctx *cx = s->cx;
  const char *infix = infix_of(s->program);
  const char *call =
      es_format(cx, "%s(%s)", es_with_infix(cx, name, infix), arguments_of(s, is_written, infix));
  if (!s->result) return es_format(cx, "\n    if (%s) return;", call);
  return es_format(cx,
                   "\n    {\n        %s es%s_result;\n        if (%s) return es%s_result;\n    }",
                   es_with_infix(cx, es_c_type_name(s->result->type), infix), infix, call, infix);
}

static bool has_null_test(const es_ir_expr *e) {
  for (size_t i = 0; e && i < e->count; i++)
    if (has_null_test(e->operands[i])) return true;
  return e && e->kind == ES_IR_COMPARE_SELECT && es_ir_is_null(e->operands[1]);
}

static bool tests_pointers(const es_ir_stmt *s) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (tests_pointers(es_ir_child(s, i))) return true;
  for (size_t i = 0; s && i < ES_COUNT(s->exprs); i++)
    if (has_null_test(s->exprs[i])) return true;
  for (size_t i = 0; s && s->var && s->var->extents && i < s->var->rank; i++)
    if (has_null_test(s->var->extents[i])) return true;
  return false;
}

/* Loop IR has no text to fall back on, so its own loops are emitted too. */
static const char *add_entry(es_c_file_draft *draft, es_schedule *s, const char *name,
                             const char *fast_call) {
  const char *obstacle = NULL, *plain = es_format(s->cx, "es_plain_%s", name);
  es_schedule as_written = *s;
  as_written.facts = NULL; /* It runs where the contract does not hold. */
  const es_program *program = es_lower_nest(&as_written, s->original);
  const char *text =
      program ? es_emit_function(&draft->output, program, (es_c_entry){plain}, &obstacle) : NULL;
  if (!text) return obstacle ? obstacle : "memory ran out";
  es_text_printf(&draft->functions, "%s%s kernel_%s(", text,
                 s->result ? es_c_type_name(s->result->type) : "void", name);
  es_ir_vars all = s->program->parameters;
  for (size_t i = 0; i < all.count; i++)
    es_text_printf(&draft->functions, "%s%s %s%s", i ? ", " : "",
                   es_c_type_name(all.at[i]->type.scalar), all.at[i]->is_buffer ? "*" : "",
                   argument_name(s, i));
  es_text_printf(
      &draft->functions,
      "%s) {%s%s\n    __builtin_trap(); /* There is no memory for its temporaries. */\n}\n",
      all.count ? "" : "void", fast_call, call_of(s, plain, NULL));
  return NULL;
}

const char *es_add_function(es_c_file_draft *draft, es_schedule *s, const es_program *fast) {
  es_ctx *cx = s->cx;
  const char *obstacle = NULL, *stem = plain_name(cx, s->program->name), *call = "";
  const char *name =
      es_format(cx, "es_fast%s_%s",
                draft->calls.count ? es_format(cx, "%zu", draft->calls.count + 1) : "", stem);
  const bool *is_written = written_parameters(s);
  draft->functions.arena = &cx->keep;
  if (fast && is_written) {
    es_c_entry entry = {name, is_written, tests_pointers(s->program->body)};
    const char *text = es_emit_function(&draft->output, fast, entry, &obstacle);
    if (!text) return obstacle ? obstacle : "memory ran out";
    es_text_add(&draft->functions, text);
    if (s->program->origin && !draft->calls.count)
      draft->branches = es_c_branches_of(cx, s->program->origin);
    if (draft->branches.count) name = es_format(cx, "es_is_read_alike() && %s", name);
    call = call_of(s, name, is_written);
  }
  if (!s->program->origin) return add_entry(draft, s, stem, call);
  ES_PUSH(&cx->keep, draft->calls, (es_insertion){s->program->origin->body_offset, call});
  return NULL;
}

/* The new loops are made of one reading of the source, which other macros might change. So each
 * branch leaves a mark. Returns the test of the marks, to follow the source. */
static const char *mark_branches(es_c_file_draft *draft, const char *infix) {
  es_ctx *cx = draft->output.cx;
  es_text test = {.arena = &cx->keep};
  for (size_t i = 0; i < draft->branches.count; i++) {
    es_c_branch branch = draft->branches.at[i];
    const char *mark = es_format(cx, "ES%s_BRANCH_%zu", infix, i + 1);
    ES_PUSH(&cx->keep, draft->calls,
            (es_insertion){branch.offset, es_format(cx, "#define %s", mark)});
    es_text_printf(&test, "%s %sdefined(%s)", i ? " && \\\n   " : "#if", branch.is_taken ? "" : "!",
                   mark);
  }
  return es_format(
      cx,
      "\nstatic int es%s_is_read_alike(void) {\n%s\n    return 1;\n#else\n#warning \"The "
      "new loops are off: give `everyshape opt` the same -D and -m flags.\"\n"
      "    return 0;\n#endif\n}\n",
      infix, es_text_string(&test));
}

static void add_source(es_text *text, es_c_file_draft *draft, const es_source *source) {
  size_t done = 0;
  for (size_t left = draft->calls.count; left; left--) {
    es_insertion *next = NULL;
    for (size_t i = 0; i < draft->calls.count; i++)
      if (draft->calls.at[i].offset > done && (!next || draft->calls.at[i].offset < next->offset))
        next = &draft->calls.at[i];
    if (!next) break;
    es_text_add_bytes(text, source->text + done, next->offset - done);
    es_text_add(text, next->text);
    done = next->offset;
    if (source->text[done] != '\n') es_text_add(text, "\n   ");
  }
  es_text_add_bytes(text, source->text + done, source->size - done);
  if (source->text[source->size - 1] != '\n') es_text_add(text, "\n");
}

const char *es_finish_file(es_c_file_draft *draft, const es_program *program) {
  static const char *const flags[ES_TARGET_COUNT] = {"", "", " -march=x86-64-v3",
                                                     " -march=x86-64-v4", ""};
  es_ctx *cx = draft->output.cx;
  es_text text = {.arena = &cx->keep};
  if (draft->functions.length) {
    bool is_fast = draft->output.fast_math;
    es_text_printf(&text,
                   "/* Written by everyshape %s for %s. Change the source, not this file.\n"
                   " * Compile it with GCC or Clang: -O3%s -fopenmp -ffp-contract=%s\n * %s */\n",
                   es_version(), es_target_name(draft->target), flags[draft->target],
                   is_fast ? "fast" : "off",
                   is_fast ? "Sums may be reordered, and exp, log, tanh and erf are within 3 ULP."
                           : "Its results are then those of the source, bit for bit.");
    if (draft->branches.count)
      es_text_add(&draft->functions, "static int es_is_read_alike(void);\n\n");
    const char *all =
        es_format(cx, "%s\n%s", es_emit_prelude(&draft->output), es_text_string(&draft->functions));
    es_text_add(&text, es_with_infix(cx, all, infix_of(program)));
  }
  if (program->origin && draft->functions.length)
    es_text_add(&text,
                "/* The source. A function runs its own loops where the new ones decline. */\n");
  /* The new loops have the values that the macros had, so the old ones must have them too. */
  if (program->origin) es_add_macro_flags(&text, program->origin->flags);
  const char *test = draft->branches.count ? mark_branches(draft, infix_of(program)) : "";
  if (program->origin) add_source(&text, draft, program->origin->source);
  es_text_add(&text, test);
  return es_failed(cx) ? NULL : es_text_string(&text);
}
