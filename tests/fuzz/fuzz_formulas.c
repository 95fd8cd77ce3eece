/* An input is a formula, perhaps followed by `;` and an assumption. Every answer is compared, at
 * some points, with the value of the text as it is written. */
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "sym/rewrite.h"
#include "sym/verbatim.h"
#include "target.h"

enum { POINTS = 48 };

typedef struct {
  es_ctx *cx;
  const char *text;
  es_expr term, defined, given;
  es_expr written, written_given; /* In no normal form. */
  es_exprs variables, constants;
} formula;

static const es_source *source_of(es_ctx *cx, const char *text) {
  return es_source_from_text(cx, "formula", text, strlen(text));
}

/* Small numbers, and those around the constants of the text. */
static es_model point_of(const formula *f, es_random *random) {
  es_model point = {0};
  uint64_t spread = es_random_below(random, 2) ? 3 : 12;
  for (size_t i = 0; i < f->variables.count; i++) {
    es_int value = ES_SMALL((int64_t)es_random_below(random, spread) - (int64_t)spread / 3);
    if (f->constants.count && !es_random_below(random, 3))
      value = es_int_add(f->cx, value,
                         f->constants.at[es_random_below(random, f->constants.count)]->constant);
    if (!es_random_below(random, 8)) value = es_int_neg(value);
    ES_PUSH(&f->cx->keep, point, (es_binding){f->variables.at[i], value});
  }
  return point;
}

static bool holds(const formula *f, es_expr e, const es_model *point) {
  return es_evaluate(f->cx, e, point).bits != 0;
}

static void demand_at(const formula *f, bool holds_there, const char *property, es_expr shown,
                      const es_model *point) {
  if (holds_there) return;
  es_text text = {.arena = &f->cx->keep};
  es_text_printf(&text, "%s\n%s\n", f->text, es_print(f->cx, shown));
  for (size_t i = 0; i < point->count; i++)
    es_text_printf(&text, "%s = %s\n", point->at[i].variable->name,
                   es_int_print(text.arena, point->at[i].value));
  demand(f->cx, false, property, es_text_string(&text));
}

static void demand_equal(const formula *f, es_expr e, const char *property, const es_model *point) {
  es_int expected = es_evaluate(f->cx, f->written, point);
  demand_at(f, es_int_equal(es_evaluate(f->cx, e, point), expected), property, e, point);
}

static void try_witness(const formula *f, const es_answer *answer) {
  es_model point = {0};
  for (size_t i = 0; i < answer->variable_count; i++)
    ES_PUSH(&f->cx->keep, point, (es_binding){answer->variables[i], answer->values[i]->constant});
  demand_at(f, holds(f, f->written_given, &point) && !holds(f, f->written, &point),
            "a witness breaks the claim", f->term, &point);
}

static void try_formula(const formula *f) {
  es_ctx *cx = f->cx;
  es_expr again = es_parse(cx, source_of(cx, es_print(cx, f->term)), NULL);
  demand(cx, es_expr_is_valid(again), "a printed formula reads back", f->text);
  es_expr simpler = es_simplify_formula(cx, f->given, f->term, f->defined);
  es_bounds bounds =
      es_expr_is_condition(f->term) ? (es_bounds){0} : es_expr_bounds(cx, f->given, f->term);
  es_question question = {f->given, es_as_condition(cx, f->term), f->defined, .shrink = true};
  es_answer answer = es_decide(cx, &question);
  bool is_contradictory = es_ctx_status(cx) == ES_BAD_INPUT;
  if (is_contradictory) es_ctx_clear(cx);
  if (answer.has_witness) try_witness(f, &answer);
  es_random random = {0};
  for (int i = 0; i < POINTS && !es_failed(cx); i++) {
    es_model point = point_of(f, &random);
    if (!holds(f, f->defined, &point)) continue;
    demand_equal(f, f->term, "the normal form keeps the value", &point);
    demand_equal(f, again, "printing keeps the value", &point);
    if (!holds(f, f->written_given, &point)) continue;
    demand_at(f, !is_contradictory, "assumptions that are refused never hold", f->given, &point);
    demand_equal(f, simpler, "simplifying keeps the value", &point);
    demand_at(f, answer.truth != (holds(f, f->written, &point) ? ES_NEVER : ES_ALWAYS),
              "the answer is true", f->term, &point);
    if (bounds.lowest)
      demand_at(f, holds(f, es_ge(cx, f->term, bounds.lowest), &point), "the lower bound holds",
                bounds.lowest, &point);
    if (bounds.highest)
      demand_at(f, holds(f, es_le(cx, f->term, bounds.highest), &point), "the upper bound holds",
                bounds.highest, &point);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  es_ctx *cx = limited_context();
  const char *whole = es_copy_text(&cx->keep, (const char *)data, size), *end = strchr(whole, ';');
  const char *claim = end ? es_copy_text(&cx->keep, whole, (size_t)(end - whole)) : whole;
  const char *assumption = end ? end + 1 : "True";
  formula f = {cx, whole};
  f.given = es_parse_condition(cx, source_of(cx, assumption), NULL);
  f.term = es_parse(cx, source_of(cx, claim), &f.defined);
  if (!es_failed(cx)) {
    f.written = es_parse_verbatim(cx, claim);
    f.written_given = es_parse_verbatim(cx, assumption);
    es_subterms all = {.seen.arena = &cx->keep};
    es_collect(&all, f.written);
    es_collect(&all, f.written_given);
    for (size_t i = 0; i < all.found.count; i++) {
      if (all.found.at[i]->kind == ES_TERM_VAR) ES_PUSH(&cx->keep, f.variables, all.found.at[i]);
      if (es_is_const(all.found.at[i])) ES_PUSH(&cx->keep, f.constants, all.found.at[i]);
    }
  }
  if (!es_failed(cx)) try_formula(&f);
  finish(cx);
  return 0;
}
