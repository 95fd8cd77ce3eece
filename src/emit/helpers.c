/* The types and small functions that emitted code calls. Only those that it needs are written. */
#include <string.h>

#include "base/scan.h"
#include "emit/templates.h"
#include "emit/vector_math.h"
#include "emit/writer.h"

const char *es_c_type_name(es_scalar type) {
  static const char *const names[ES_POINTER + 1] = {
      [ES_BOOL] = "_Bool",      [ES_INT8] = "signed char",      [ES_UINT8] = "unsigned char",
      [ES_INT16] = "short",     [ES_UINT16] = "unsigned short", [ES_INT32] = "int",
      [ES_UINT32] = "unsigned", [ES_INT64] = "es_long",         [ES_UINT64] = "es_ulong",
      [ES_FLOAT] = "float",     [ES_DOUBLE] = "double"};
  return names[type] ? names[type] : "void";
}

static es_type integers_like(es_type type, bool is_signed) {
  int bytes = es_bytes_of(type.scalar);
  es_scalar scalar = bytes == 1   ? ES_INT8
                     : bytes == 2 ? ES_INT16
                     : bytes == 4 ? ES_INT32
                                  : ES_INT64;
  return (es_type){(es_scalar)(scalar + !is_signed), type.lanes};
}
es_type es_mask_type(es_type type) { return integers_like(type, true); }
es_type es_unsigned_type(es_type type) { return integers_like(type, false); }

static const char *suffix_of(es_ctx *cx, es_type type) {
  const char *kind = es_is_floating(type.scalar) ? "f" : es_is_signed(type.scalar) ? "i" : "u";
  int bits = 8 * es_bytes_of(type.scalar);
  return type.lanes > 1 ? es_format(cx, "%s%dx%d", kind, bits, type.lanes)
                        : es_format(cx, "%s%d", kind, bits);
}

/* True the first time. */
static bool note_need(es_c_output *out, const char *name, es_type type) {
  for (size_t i = 0; i < out->needs.count; i++)
    if (strcmp(out->needs.at[i].name, name) == 0 && es_same_type(out->needs.at[i].type, type))
      return false;
  ES_PUSH(&out->cx->keep, out->needs, (es_c_need){name, type});
  out->helpers.arena = &out->cx->keep;
  return !es_failed(out->cx);
}

const char *es_c_type(es_c_output *out, es_type type) {
  if (type.lanes == 1) return es_c_type_name(type.scalar);
  const char *name = es_format(out->cx, "es_%s", suffix_of(out->cx, type));
  int bytes = es_bytes_of(type.scalar);
  const char *element = type.scalar == ES_INT64    ? "long long"
                        : type.scalar == ES_UINT64 ? "unsigned long long"
                                                   : es_c_type_name(type.scalar);
  if (note_need(out, "type", type))
    es_text_printf(&out->helpers, "typedef %s %s __attribute__((vector_size(%d)%s));\n", element,
                   name, bytes * type.lanes,
                   bytes == 8 && es_is_integer(type.scalar) ? ", may_alias" : "");
  return name;
}

/* The type that a letter after `$` stands for. */
static es_type type_for(char letter, es_type type) {
  if (letter == 'F')
    return (es_type){es_bytes_of(type.scalar) == 8 ? ES_DOUBLE : ES_FLOAT, type.lanes};
  return letter == 'I' ? es_mask_type(type) : letter == 'U' ? es_unsigned_type(type) : type;
}

/* Where `text` ends in `es_` or `es_name_`, what follows is that type or helper. */
static void need_what_ends(es_c_output *out, const es_text *text, const char *own, es_type type) {
  const char *end = es_text_string(text) + text->length, *start = end;
  while (start > es_text_string(text) && es_is_word_byte(start[-1])) start--;
  if (end - start < 3 || strncmp(start, "es_", 3) != 0) return;
  const char *name =
      end - start > 4 ? es_copy_text(&out->cx->keep, start + 3, (size_t)(end - start - 4)) : NULL;
  if (!name)
    es_c_type(out, type);
  else if (strcmp(name, own) != 0)
    es_c_helper(out, name, type);
}

static void write_template(es_c_output *out, const char *name, const char *template, es_type type) {
  es_ctx *cx = out->cx;
  es_text text = {.arena = &cx->keep};
  for (const char *at = template; *at; at++) {
    if (*at != '$') {
      es_text_add_bytes(&text, at, 1);
    } else if (*++at == 'T') {
      es_text_add(&text, es_c_type_name(type.scalar));
    } else if (*at == 'N') {
      es_text_printf(&text, "%d", type.lanes);
    } else {
      need_what_ends(out, &text, name, type_for(*at, type));
      es_text_add(&text, suffix_of(cx, type_for(*at, type)));
    }
  }
  es_text_printf(&out->helpers, "%s%s", es_text_string(&text),
                 text.length && text.bytes[text.length - 1] == '\n' ? "" : "\n");
}

const char *es_c_helper(es_c_output *out, const char *name, es_type type) {
  if (note_need(out, name, type)) {
    bool is_approximated =
        out->fast_math && type.lanes > 1 && es_has_vector_math(name, type.scalar);
    write_template(out, name,
                   is_approximated ? es_vector_math_text(name, type.scalar)
                                   : es_template_of(out->cx, name, type),
                   type);
  }
  return es_format(out->cx, "es_%s_%s", name, suffix_of(out->cx, type));
}

const char *es_emit_prelude(es_c_output *out) {
  es_text text = {.arena = &out->cx->keep};
  es_text_add(&text, es_basics_template);
  if (out->has_unrolling) es_text_add(&text, es_unrolling_template);
  if (out->has_threads) es_text_add(&text, es_threads_template);
  if (out->has_scratch) es_text_add(&text, es_scratch_template);
  if (out->has_prefetches) es_text_add(&text, es_prefetch_template);
  es_text_add(&text, es_text_string(&out->helpers));
  return es_text_string(&text);
}
