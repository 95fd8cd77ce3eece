/* Reports of `bounds` and `deps` as JSON. */
#include <string.h>

#include "base/map.h"
#include "report/json.h"
#include "report/regions.h"

static void add_string_or_null(es_text *out, const char *text) {
  if (text)
    es_text_add_json(out, text);
  else
    es_text_add(out, "null");
}

static void add_formula(es_text *out, const char *before, es_expr e) {
  es_text_add(out, before);
  add_string_or_null(out, e ? es_print(out->arena->cx, e) : NULL);
}

static void add_footprint(es_text *out, const char *key, es_footprint footprint) {
  es_text_printf(out, "\"%s\": %s", key, footprint.is_touched ? "[" : "null");
  for (size_t i = 0; i < footprint.box.rank; i++) {
    add_formula(out, i ? ", [" : "[", footprint.box.at[i].first);
    add_formula(out, ", ", footprint.box.at[i].last);
    es_text_add(out, "]");
  }
  es_text_add(out, footprint.is_touched ? "], " : ", ");
}

static void add_buffer(es_text *out, es_names *seen, const es_buffer_bounds *b, size_t index) {
  bool is_repeated =
      es_names_find(seen, b->name, strlen(b->name)); /* Local arrays may share one. */
  es_names_put(seen, b->name, (es_word){0});
  es_text_add(out, index ? ",\n      " : "\n      ");
  es_text_add_json(out,
                   is_repeated ? es_format(out->arena->cx, "%s#%zu", b->name, index) : b->name);
  es_text_add(out, ": {");
  add_footprint(out, "read", b->read);
  add_footprint(out, "write", b->written);
  es_text_printf(out, "\"exact\": %s, \"kind\": \"%s\", \"extents\": %s",
                 es_json_boolean(b->read.is_exact && b->written.is_exact),
                 b->kind == ES_MUTATE ? "mutate"
                 : b->kind == ES_LOAD ? "load"
                                      : "store",
                 b->extents ? "[" : "null");
  for (size_t i = 0; b->extents && i < b->merged.box.rank; i++)
    add_formula(out, i ? ", " : "", b->extents[i]);
  es_text_add(out, b->extents ? "]}" : "}");
}

static void add_hazard(es_text *out, const es_hazard *h) {
  es_text_printf(out, "\n      {\"kind\": \"%s\", \"buffer\": ", es_hazard_name(h->kind));
  es_text_add_json(out, h->name);
  es_text_printf(out, ", \"from\": %u, \"to\": %u, \"carried_by\": ", h->from.line, h->to.line);
  es_text_add(out, h->carrier ? es_format(out->arena->cx, "%u", h->carrier_line) : "null");
  es_text_add(out, ", \"distance\": [");
  for (size_t i = 0; i < h->distance_count; i++) {
    const char *quote = h->distances[i].is_constant ? "" : "\"";
    es_text_printf(out, "%s%s%s%s", i ? ", " : "", quote,
                   es_distance_text(out->arena->cx, h->distances[i]), quote);
  }
  es_text_printf(out, "], \"reduction\": %s", es_json_boolean(h->is_reduction));
  if (!h->has_witness) {
    es_text_add(out, ", \"witness\": null}");
    return;
  }
  es_json_add_values(out, "witness", h->witness);
  es_json_add_values(out, "from_at", h->from_counters);
  es_json_add_values(out, "to_at", h->to_counters);
  es_text_add(out, ", \"element\": ");
  add_string_or_null(out, h->element);
  es_text_add(out, "}");
}

static void add_names(es_text *out, const char *key, es_name_list names) {
  es_text_printf(out, ", \"%s\": ", key);
  es_json_add_strings(out, names.at, names.count);
}

static void add_loop(es_text *out, const es_loop_report *loop) {
  es_text_printf(out, "\n      {\"line\": %u, \"parallel\": %s, \"reason\": ", loop->span.line,
                 loop->is_parallel == ES_UNKNOWN ? "null"
                                                 : es_json_boolean(loop->is_parallel == ES_PROVED));
  add_string_or_null(out, loop->reason);
  add_names(out, "private", loop->privates);
  add_names(out, "reductions", loop->reductions);
  es_text_printf(out, ", \"only_reduces\": %s}", es_json_boolean(loop->only_reduces));
}

static void add_dependences(es_text *out, const es_dependences *d) {
  es_text_add(out, ",\n   \"hazards\": [");
  for (size_t i = 0; i < d->hazards.count; i++) {
    es_text_add(out, i ? "," : "");
    add_hazard(out, &d->hazards.at[i]);
  }
  es_text_add(out, "],\n   \"loops\": [");
  for (size_t i = 0; i < d->loop_count; i++) {
    es_text_add(out, i ? "," : "");
    add_loop(out, &d->loops[i]);
  }
  es_text_add(out, "]");
}

void es_regions_as_json(es_text *out, const es_region_report *report) {
  es_text_add(out, "\n  {\"file\": ");
  es_text_add_json(out, report->file);
  es_text_add(out, ", \"name\": ");
  es_text_add_json(out, report->name);
  es_text_add(out, ", ");
  es_json_add_doubts(out, report->doubts.at, report->doubts.count, report->file);
  if (report->dependences) add_dependences(out, report->dependences);
  if (report->bounds) {
    es_names seen = {.map.arena = &out->arena->cx->scratch};
    es_text_add(out, ",\n   \"buffers\": {");
    for (size_t i = 0; i < report->bounds->count; i++)
      add_buffer(out, &seen, &report->bounds->at[i], i);
    es_text_add(out, "}");
  }
  es_text_add(out, "}");
}
