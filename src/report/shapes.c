/* The shapes of a model's tensors, as a table or as JSON. */
#include <string.h>

#include "base/map.h"
#include "everyshape/onnx.h"
#include "report/json.h"

enum { MAX_COLUMN = 48 };

typedef struct {
  es_ctx *cx;
  es_text out;
  bool is_json;
  es_map printed; /* By the address of a term. */
} sheet;

static const char *text_of(sheet *s, es_expr e) {
  const es_word *known = es_map_find(&s->printed, (uintptr_t)e);
  const char *text = known
                         ? known->constant
                         : (s->is_json ? es_json_string : es_printable)(s->cx, es_print(s->cx, e));
  if (!known) es_map_put(&s->printed, (uintptr_t)e, (es_word){.constant = text});
  return text;
}

static void add_dims(sheet *s, const es_expr *dims, size_t count) {
  es_text_add(&s->out, "[");
  for (size_t i = 0; i < count; i++) {
    if (i) es_text_add(&s->out, ", ");
    es_text_add(&s->out, dims[i] ? text_of(s, dims[i]) : s->is_json ? "null" : "?");
  }
  es_text_add(&s->out, "]");
}

static void add_json_tensor(sheet *s, const es_tensor_shape *t) {
  es_text_add_json(&s->out, t->name);
  es_text_add(&s->out, ": {\"dtype\": ");
  if (t->dtype) es_text_add_json(&s->out, t->dtype);
  es_text_add(&s->out, t->dtype ? ", \"shape\": " : "null, \"shape\": ");
  if (t->has_shape)
    add_dims(s, t->dims, t->rank);
  else
    es_text_add(&s->out, "null");
  es_json_add_text(&s->out, "unknown", t->unknown);
  es_text_add(&s->out, "}");
}

static void add_json(sheet *s, const es_onnx_shapes *shapes) {
  es_text *out = &s->out;
  es_text_add(out, "\n  {\"file\": ");
  es_text_add_json(out, shapes->file);
  es_json_add_text(out, "name", shapes->name);
  es_text_add(out, ", \"dims\": ");
  es_json_add_strings(out, shapes->dims.at, shapes->dims.count);
  es_text_add(out, ",\n   \"assumed\": ");
  es_json_add_strings(out, shapes->assumed.at, shapes->assumed.count);
  es_text_add(out, ",\n   ");
  es_json_add_doubts(out, shapes->doubts, shapes->doubt_count, shapes->file);
  es_text_add(out, ",\n   \"data_dims\": {");
  for (size_t i = 0; i < shapes->data_dim_count; i++) {
    const es_data_dim *dim = &shapes->data_dims[i];
    es_text_printf(out, "%s\n    %s: {\"range\": ", i ? "," : "", es_json_string(s->cx, dim->name));
    add_dims(s, (es_expr[]){dim->lowest, dim->highest}, 2);
    es_json_add_text(out, "node", dim->node);
    es_text_add(out, "}");
  }
  es_text_add(out, "},\n   \"tensors\": {");
  for (size_t i = 0; i < shapes->tensor_count; i++) {
    es_text_add(out, i ? ",\n    " : "\n    ");
    add_json_tensor(s, &shapes->tensors[i]);
  }
  es_text_add(out, "}}");
}

static void widen(int *width, const char *text) {
  size_t length = text ? strlen(text) : 0;
  if (length > (size_t)*width && length <= MAX_COLUMN) *width = (int)length;
}

static bool is_listed(const es_tensor_shape *t) {
  return t->is_input || (t->op && strcmp(t->op, "Constant") != 0);
}

static void add_table(sheet *s, const es_onnx_shapes *shapes) {
  es_ctx *cx = s->cx;
  int names = 6, ops = 5, types = 4;
  for (size_t i = 0; i < shapes->tensor_count; i++) {
    if (!is_listed(&shapes->tensors[i])) continue;
    widen(&names, shapes->tensors[i].name);
    widen(&ops, shapes->tensors[i].op);
    widen(&types, shapes->tensors[i].dtype);
  }
  es_text_printf(&s->out, "%-*s  %-*s  %-*s  shape\n", names, "tensor", ops, "from", types, "type");
  for (size_t i = 0; i < shapes->tensor_count; i++) {
    const es_tensor_shape *t = &shapes->tensors[i];
    if (!is_listed(t)) continue;
    es_text_printf(&s->out, "%-*s  %-*s  %-*s  ", names, es_printable(cx, t->name), ops,
                   es_printable(cx, t->op ? t->op : "input"), types, t->dtype ? t->dtype : "?");
    if (t->has_shape) add_dims(s, t->dims, t->rank);
    es_text_printf(&s->out, t->has_shape ? "%s\n" : "? (%s)\n",
                   t->has_shape ? "" : es_printable(cx, t->unknown));
  }
}

static void add_text(sheet *s, const es_onnx_shapes *shapes) {
  es_ctx *cx = s->cx;
  const char *file = es_printable(cx, shapes->file);
  add_table(s, shapes);
  for (size_t i = 0; i < shapes->data_dim_count; i++) {
    const es_data_dim *dim = &shapes->data_dims[i];
    es_text_printf(&s->out, "%s depends on the data", es_printable(cx, dim->name));
    if (dim->node) es_text_printf(&s->out, " at `%s`", es_printable(cx, dim->node));
    if (dim->lowest) es_text_printf(&s->out, ", from %s", text_of(s, dim->lowest));
    if (dim->highest) es_text_printf(&s->out, " up to %s", text_of(s, dim->highest));
    es_text_add(&s->out, "\n");
  }
  for (size_t i = 0; i < shapes->assumed.count; i++)
    es_text_printf(&s->out, "%s: note: assumed: %s\n", file,
                   es_printable(cx, shapes->assumed.at[i]));
  for (size_t i = 0; i < shapes->doubt_count; i++)
    es_text_printf(&s->out, "%s: unknown: %s\n", file, es_printable(cx, shapes->doubts[i].reason));
}

const char *es_report_shapes(es_ctx *cx, const es_onnx_shapes *shapes, size_t count,
                             es_format_kind format) {
  es_arena_mark mark = es_arena_save(&cx->scratch);
  sheet s = {cx, {.arena = &cx->keep}, format == ES_AS_JSON, {&cx->keep}};
  if (format == ES_AS_JSON) es_text_add(&s.out, "{\"version\": 1, \"results\": [");
  for (size_t i = 0; i < count; i++) {
    if (format == ES_AS_JSON && i) es_text_add(&s.out, ",");
    if (format != ES_AS_JSON && count > 1)
      es_text_printf(&s.out, "%s%s:\n", i ? "\n" : "", es_printable(cx, shapes[i].file));
    (format == ES_AS_JSON ? add_json : add_text)(&s, &shapes[i]);
  }
  if (format == ES_AS_JSON) es_text_add(&s.out, "]}\n");
  es_arena_restore(&cx->scratch, mark);
  return es_text_string(&s.out);
}
