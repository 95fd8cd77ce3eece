/* Reports of `bounds` and `deps`, for people and for Graphviz. */
#include "report/regions.h"

#include <inttypes.h>
#include <string.h>

#include "base/escape.h"
#include "base/map.h"
#include "base/source.h"

enum { MAX_LABEL_BYTES = 80 };

const char *es_hazard_name(es_hazard_kind kind) {
  return (const char *[]){"RAW", "WAR", "WAW"}[kind];
}

const char *es_distance_text(es_ctx *cx, es_distance d) {
  if (d.is_constant) return es_format(cx, "%" PRId64, d.iterations);
  if (d.may_be_earlier == d.may_be_later) return d.may_be_later ? "*" : "0";
  return es_format(cx, "%s%s", d.may_be_same ? "0" : "", d.may_be_later ? "+" : "-");
}

static void add_footprint(es_text *out, const char *name, const char *verb,
                          es_footprint footprint) {
  es_ctx *cx = out->arena->cx;
  if (!footprint.is_touched) return;
  es_text_printf(out, "  %-6s %s[", verb, es_printable(cx, name));
  for (size_t i = 0; i < footprint.box.rank; i++) {
    es_interval interval = footprint.box.at[i];
    es_text_printf(out, "%s%s", i ? ", " : "",
                   interval.first ? es_printable(cx, es_print(cx, interval.first)) : "?");
    if (!interval.first || interval.first != interval.last)
      es_text_printf(out, " .. %s",
                     interval.last ? es_printable(cx, es_print(cx, interval.last)) : "?");
  }
  es_text_add(out, footprint.is_exact ? "]\n" : "] at most\n");
}

static void add_values(es_text *out, const char *before, es_named_values values) {
  for (size_t i = 0; i < values.count; i++)
    es_text_printf(out, "%s%s = %s", i ? ", " : before,
                   es_printable(out->arena->cx, values.at[i].name), values.at[i].value);
}

static void add_distances(es_text *out, const es_hazard *h) {
  for (size_t i = 0; h->carrier && i < h->distance_count; i++)
    es_text_printf(out, "%s%s%s", i ? ", " : " (",
                   es_distance_text(out->arena->cx, h->distances[i]),
                   i + 1 == h->distance_count ? ")" : "");
}

static void add_hazard(es_text *out, const es_hazard *h) {
  es_ctx *cx = out->arena->cx;
  es_text_printf(out, "  %s%s on `%s` from %u:%u to %u:%u", h->has_witness ? "" : "possible ",
                 es_hazard_name(h->kind), es_printable(cx, h->name), h->from.line, h->from.column,
                 h->to.line, h->to.column);
  if (h->carrier) es_text_printf(out, ", carried by the loop on line %u", h->carrier_line);
  add_distances(out, h);
  es_text_add(out, "\n");
  if (!h->has_witness || !(h->element || h->witness.count)) return;
  es_text_printf(out, "      %s", es_printable(cx, h->element ? h->element : h->name));
  add_values(out, " with ", h->witness);
  add_values(out, ": first at ", h->from_counters);
  add_values(out, "; then at ", h->to_counters);
  es_text_add(out, "\n");
}

static void add_names(es_text *out, const char *before, es_name_list names) {
  for (size_t i = 0; i < names.count; i++)
    es_text_printf(out, "%s`%s`", i ? ", " : before, es_printable(out->arena->cx, names.at[i]));
}

static void add_loop(es_text *out, const es_loop_report *loop) {
  es_ctx *cx = out->arena->cx;
  es_text_printf(out, "  loop on line %u", loop->span.line);
  if (loop->counter) es_text_printf(out, " over `%s`", es_printable(cx, loop->counter));
  if (loop->is_parallel == ES_PROVED || loop->only_reduces) {
    es_text_add(out, ": parallel");
    add_names(out, " only as a reduction into ", loop->reductions);
    add_names(out, ", with private ", loop->privates);
  } else {
    es_text_printf(out, ": %s: %s", loop->is_parallel == ES_REFUTED ? "not parallel" : "unknown",
                   es_printable(cx, loop->reason));
  }
  es_text_add(out, "\n");
}

void es_regions_as_text(es_text *out, const es_region_report *report) {
  es_ctx *cx = out->arena->cx;
  es_text_printf(out, "%s:\n", es_printable(cx, report->name));
  size_t length = out->length;
  for (size_t i = 0; report->bounds && i < report->bounds->count; i++) {
    add_footprint(out, report->bounds->at[i].name, "reads", report->bounds->at[i].read);
    add_footprint(out, report->bounds->at[i].name, "writes", report->bounds->at[i].written);
  }
  const es_dependences *d = report->dependences;
  for (size_t i = 0; d && i < d->loop_count; i++) add_loop(out, &d->loops[i]);
  for (size_t i = 0; d && i < d->hazards.count; i++) add_hazard(out, &d->hazards.at[i]);
  for (size_t i = 0; i < report->doubts.count; i++)
    es_text_printf(out, "  unknown at line %u: %s\n", report->doubts.at[i].span.line,
                   es_printable(cx, report->doubts.at[i].reason));
  if (out->length == length)
    es_text_add(out, d ? "  no hazard and no loop\n" : "  touches no buffer\n");
}

/* A node for each line, the first time that a hazard names it. */
static void add_node(es_text *out, es_map *seen, es_span span) {
  size_t length = 0;
  if (es_map_find(seen, span.line)) return;
  es_map_put(seen, span.line, (es_word){0});
  const char *line = es_span_line(span, &length);
  size_t indent = line ? strspn(line, " \t") : 0;
  es_text_printf(out, "  line%u [label=\"%u: ", span.line, span.line);
  if (line)
    es_text_add_dot(out, es_copy_text(seen->arena, line + indent,
                                      length - indent <= MAX_LABEL_BYTES
                                          ? length - indent
                                          : es_start_of_character(line + indent, MAX_LABEL_BYTES)));
  es_text_add(out, "\"];\n");
}

void es_regions_as_dot(es_text *out, const es_region_report *report) {
  es_hazards hazards = report->dependences ? report->dependences->hazards : (es_hazards){0};
  es_map seen = {.arena = &out->arena->cx->scratch};
  es_text_add(out, "digraph \"");
  es_text_add_dot(out, report->name);
  es_text_add(out, "\" {\n  node [shape=box];\n");
  for (size_t i = 0; i < hazards.count; i++) {
    const es_hazard *h = &hazards.at[i];
    add_node(out, &seen, h->from);
    add_node(out, &seen, h->to);
    es_text_printf(out, "  line%u -> line%u [label=\"%s ", h->from.line, h->to.line,
                   es_hazard_name(h->kind));
    es_text_add_dot(out, h->name);
    add_distances(out, h);
    es_text_printf(out, "\"%s];\n", h->has_witness ? "" : ", style=dashed");
  }
  for (size_t i = 0; i < report->doubts.count; i++) {
    es_text_printf(out, "  unknown%zu [style=dashed, label=\"%u: ", i,
                   report->doubts.at[i].span.line);
    es_text_add_dot(out, report->doubts.at[i].reason);
    es_text_add(out, "\"];\n");
  }
  es_text_add(out, "}\n");
}

const char *es_report_regions(es_ctx *cx, const es_region_report *reports, size_t count,
                              es_format_kind format) {
  es_text out = {.arena = &cx->keep};
  es_arena_mark mark = es_arena_save(&cx->scratch);
  if (format == ES_AS_JSON) es_text_add(&out, "{\"version\": 1, \"results\": [");
  for (size_t i = 0; i < count; i++) {
    if (format == ES_AS_JSON && i) es_text_add(&out, ",");
    (format == ES_AS_JSON  ? es_regions_as_json
     : format == ES_AS_DOT ? es_regions_as_dot
                           : es_regions_as_text)(&out, &reports[i]);
  }
  if (format == ES_AS_JSON) es_text_add(&out, "]}\n");
  es_arena_restore(&cx->scratch, mark);
  return es_text_string(&out);
}
