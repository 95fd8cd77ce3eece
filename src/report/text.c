/* Findings in the style of a compiler's messages. */
#include <string.h>

#include "base/escape.h"
#include "base/source.h"
#include "everyshape/findings.h"
#include "report/formats.h"

enum { CONTEXT_BYTES = 100 };

static const char bold[] = "\033[1m", red[] = "\033[1;31m", green[] = "\033[1;32m",
                  magenta[] = "\033[1;35m", cyan[] = "\033[1;36m", plain[] = "\033[0m";

typedef struct {
  es_text text;
  bool colour;
} page;

static void style(page *p, const char *escape) {
  if (p->colour) es_text_add(&p->text, escape);
}

static void add(page *p, const char *text) {
  es_text_add_printable(&p->text, text, strlen(text), 0);
}

static void add_after(page *p, const char *label, const char *text) {
  es_text_add(&p->text, label);
  add(p, text);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void add_excerpt(page *p, es_span span, const char *detail) {
  size_t length = 0;
  const char *line = es_span_line(span, &length);
  if (!line) return;
  size_t start = least(span.column ? span.column - 1 : 0, length);
  size_t marked = least(least(span.length, length - start), CONTEXT_BYTES);
  size_t from = es_start_of_character(line, start - least(start, CONTEXT_BYTES));
  marked = start + marked < length ? es_start_of_character(line + start, marked) : marked;
  size_t after = length - start - marked;
  size_t shown =
      after > CONTEXT_BYTES ? es_start_of_character(line + start + marked, CONTEXT_BYTES) : after;
  es_text_printf(&p->text, "%5u | %s", span.line, from ? "..." : "");
  size_t caret = es_text_add_printable(&p->text, line + from, start - from, from ? 3 : 0);
  size_t end = es_text_add_printable(&p->text, line + start, marked, caret);
  es_text_add_printable(&p->text, line + start + marked, shown, end);
  es_text_printf(&p->text, "%s\n      | %*s", after > CONTEXT_BYTES ? "..." : "", (int)caret, "");
  style(p, green);
  for (size_t column = caret; column == caret || column < end; column++)
    es_text_add(&p->text, column == caret ? "^" : "~");
  style(p, plain);
  if (detail) add_after(p, " ", detail);
  es_text_add(&p->text, "\n");
}

static void add_heading(page *p, es_span span, const char *file, const char *colour,
                        const char *severity, const char *message) {
  style(p, bold);
  add(p, span.source ? span.source->name : file);
  if (span.line) es_text_printf(&p->text, ":%u:%u", span.line, span.column);
  es_text_add(&p->text, ": ");
  style(p, colour);
  es_text_printf(&p->text, "%s: ", severity);
  style(p, plain);
  add(p, message);
}

static void add_values(page *p, const char *before, es_named_values values, const char *after) {
  for (size_t i = 0; i < values.count; i++) {
    add_after(p, i ? ", " : before, values.at[i].name);
    es_text_printf(&p->text, " = %s%s", values.at[i].value, i + 1 == values.count ? after : "");
  }
}

static void add_case(page *p, const char *label, const es_finding *f) {
  if (!f->witness.count && !f->data.count)
    es_text_add(&p->text, "  in a run with no sizes to choose");
  add_values(p, label, f->witness, "");
  add_values(p, f->witness.count ? " with " : "  a case: ", f->data, "");
  if (f->fill) es_text_printf(&p->text, ", with %sdata %s", f->data.count ? "other " : "", f->fill);
  add_values(p, " (at ", f->counters, ")");
  es_text_add(&p->text, "\n");
}

static void add_diagram(page *p, const char *lines) {
  while (*lines) {
    size_t length = strcspn(lines, "\n");
    es_text_add(&p->text, "    ");
    es_text_add_printable(&p->text, lines, length, 0);
    es_text_add(&p->text, "\n");
    lines += length + (lines[length] != '\0');
  }
}

static void add_condition(page *p, const es_finding *f) {
  if (strcmp(f->advice.condition, "True") == 0)
    es_text_add(&p->text, "  fails at every size");
  else
    add_after(p, f->advice.is_exact ? "  fails when: " : "  fails only if: ", f->advice.condition);
  es_text_add(&p->text, f->advice.is_exact && f->advice.needs_data ? ", for some data\n" : "\n");
}

static void add_labelled(page *p, const char *label, const char *text) {
  if (!text) return;
  add_after(p, label, text);
  es_text_add(&p->text, "\n");
}

static void add_node(page *p, const es_finding *f) {
  const es_node_evidence *node = &f->node;
  if (node->needs && strcmp(node->needs, "False") == 0)
    es_text_add(&p->text, "  fails at every size\n");
  else
    add_labelled(p, "  needs: ", node->needs);
  if (node->when && strcmp(node->when, "True") != 0) add_labelled(p, "  when: ", node->when);
  if (f->witness.count) add_case(p, f->smallest ? "  smallest case: " : "  a case: ", f);
  for (const es_node_operand *o = node->operands; o && o < node->operands + node->operand_count;
       o++) {
    add_after(p, "    ", o->name);
    add_after(p, o->elements ? " = " : ": ", o->elements ? o->elements : o->shape);
    if (strcmp(o->shape, o->shape_at_witness) != 0) add_after(p, ", there ", o->shape_at_witness);
    es_text_add(&p->text, "\n");
  }
  add_labelled(p, "  ", node->origin);
}

static void add_evidence(page *p, const es_finding *f) {
  const es_advice *advice = &f->advice;
  if (f->node.name) add_node(p, f);
  if (!f->has_witness || f->node.name) return;
  add_case(p, f->smallest ? "  smallest case: " : "  a case: ", f);
  if (advice->diagram) add_diagram(p, advice->diagram);
  if (advice->nonzero) add_case(p, "  with no size at 0: ", advice->nonzero);
  if (advice->condition && f->witness.count) add_condition(p, f);
  for (size_t i = 0; i < advice->negative_count; i++) {
    add_after(p, "  beware: `", advice->negative[i]);
    es_text_add(&p->text, "` is in no extent, so it may be negative\n");
  }
}

const char *es_evidence_text(es_ctx *cx, const es_finding *finding) {
  page p = {{.arena = &cx->keep}, false};
  add_evidence(&p, finding);
  return es_text_string(&p.text);
}

static void add_finding(page *p, const es_result *result, const es_finding *f) {
  add_heading(p, f->span, result->file, f->is_warning ? magenta : red,
              f->is_warning ? "warning" : "error", f->message);
  es_text_printf(&p->text, " [%s]\n", es_kind_name(f->kind));
  add_excerpt(p, f->span, f->detail);
  add_evidence(p, f);
}

static void add_silenced(page *p, const es_result *result, const es_finding *f) {
  add_heading(p, f->span, result->file, cyan, "silenced", f->message);
  es_text_printf(&p->text, " [%s]%s", es_kind_name(f->kind), *f->excuse ? ": " : "");
  add(p, f->excuse);
  es_text_add(&p->text, "\n");
}

static void add_line_to_paste(page *p, const es_result *result, const char *note,
                              const char *line) {
  add_heading(p, (es_span){0}, result->file, cyan, "note", note);
  es_text_add(&p->text, "\n");
  add(p, line);
  es_text_add(&p->text, "\n");
}

static void add_answer(page *p, const es_acceptance *a) {
  add_values(p, "at ", a->at, ": ");
  if (!a->runs_when)
    es_text_add(&p->text, "it is not known whether it runs");
  else if (strcmp(a->runs_when, "True") == 0)
    es_text_add(&p->text, "it runs");
  else if (strcmp(a->runs_when, "False") == 0)
    es_text_add(&p->text, "it does not run");
  else
    add_after(p, "it runs when ", a->runs_when);
  add_values(p, "; the nearest size that does is ", a->nearest, "");
  es_text_add(&p->text, "\n");
}

static void add_acceptance(page *p, const es_result *result) {
  const es_acceptance *a = result->acceptance;
  for (size_t i = 0; i < result->assumed_count; i++) {
    add_heading(p, (es_span){0}, result->file, cyan, "note", "assumed: ");
    add_labelled(p, "", result->assumed[i]);
  }
  bool is_free = strcmp(a->needs, "True") == 0;
  style(p, bold);
  if (a->accepts || !is_free)
    add_labelled(p, a->accepts ? "accepts: " : "needs, and may need more: ",
                 is_free                          ? "every size"
                 : strcmp(a->needs, "False") == 0 ? "no size"
                                                  : a->needs);
  style(p, plain);
  if (a->picture) add_diagram(p, a->picture);
  if (a->at.count) add_answer(p, a);
}

static void add_result(page *p, const es_result *result, bool names_file) {
  size_t errors = 0;
  for (size_t i = 0; i < result->finding_count; i++) {
    add_finding(p, result, &result->findings[i]);
    errors += !result->findings[i].is_warning;
  }
  for (size_t i = 0; i < result->silenced_count; i++) add_silenced(p, result, &result->silenced[i]);
  for (size_t i = 0; i < result->doubt_count; i++) {
    add_heading(p, result->doubts[i].span, result->file, cyan, "unknown", result->doubts[i].reason);
    es_text_add(&p->text, "\n");
    add_excerpt(p, result->doubts[i].span, NULL);
  }
  if (result->directive)
    add_line_to_paste(
        p, result,
        "checked with these inferred extents; paste the line to declare them:", result->directive);
  if (result->remedy.line)
    add_line_to_paste(p, result,
                      result->remedy.verdict == ES_CHECK_PROVED
                          ? "if every caller keeps to it, this line makes it proved:"
                          : "if every caller keeps to it, this line makes it conditional:",
                      result->remedy.line);
  if (result->acceptance) add_acceptance(p, result);
  if (names_file) {
    add(p, result->file);
    es_text_add(&p->text, ": ");
  }
  add(p, result->name);
  es_text_add(&p->text, ": ");
  style(p, result->verdict == ES_CHECK_FAILED    ? red
           : result->verdict == ES_CHECK_UNKNOWN ? cyan
                                                 : green);
  es_text_add(&p->text, es_check_verdict_name(result->verdict));
  style(p, plain);
  if (result->proviso) add_after(p, " ", result->proviso);
  es_text_printf(&p->text, " (%zu proved, %zu failed, %zu unknown)\n", result->proved_count, errors,
                 result->doubt_count);
}

static void write_result(es_text *out, const es_result *result, es_report_style chosen) {
  page p = {*out, chosen.colour};
  add_result(&p, result, chosen.names_file);
  *out = p.text;
}

static void write_whole(es_text *out, const char *results, const char *failures) {
  (void)failures;
  es_text_add(out, results);
}

const es_report_format es_text_format = {write_result, NULL, write_whole, ""};

const char *es_report_failure(es_ctx *cx, bool colour) {
  static const char no_memory[] = "everyshape: error: out of memory\n";
  page p = {{.arena = &cx->keep}, colour};
  if (!es_failed(cx)) return "";
  bool has_memory = cx->status != ES_NO_MEMORY;
  if (has_memory) {
    add_heading(&p, cx->place, "everyshape", red, "error", cx->message);
    es_text_add(&p.text, "\n");
    add_excerpt(&p, cx->place, NULL);
  }
  es_ctx_clear(cx);
  return p.text.length ? p.text.bytes : no_memory;
}
