#include "emit/templates.h"

#include <string.h>

#include "ir/operators.h"

const char es_basics_template[] =
    "#pragma GCC diagnostic ignored \"-Wpsabi\"\n"
    "#define ES_INLINE static inline __attribute__((always_inline, unused))\n"
    "typedef long long es_long __attribute__((may_alias));\n"
    "typedef unsigned long long es_ulong __attribute__((may_alias));\n"
    "__extension__ typedef __int128 es_exact;\n"
    "ES_INLINE int es_overlap(const void *a, es_ulong a_bytes, const void *b, es_ulong b_bytes) {\n"
    "  es_ulong gap = (__UINTPTR_TYPE__)b - (es_ulong)(__UINTPTR_TYPE__)a;\n"
    "  return a_bytes && b_bytes && (gap < a_bytes || -gap < b_bytes);\n"
    "}\n";

const char es_unrolling_template[] = "#ifdef __clang__\n"
                                     "#define ES_UNROLL _Pragma(\"unroll\")\n"
                                     "#define ES_ROLL _Pragma(\"nounroll\")\n"
                                     "#else\n"
                                     "#define ES_UNROLL _Pragma(\"GCC unroll 64\")\n"
                                     "#define ES_ROLL _Pragma(\"GCC unroll 1\")\n"
                                     "#endif\n";

const char es_threads_template[] =
    "#ifdef _OPENMP\n"
    "#define ES_PRAGMA(text) _Pragma(#text)\n"
    "#define ES_PARALLEL(clauses) ES_PRAGMA(omp parallel for clauses)\n"
    "extern int omp_get_max_threads(void), omp_get_thread_num(void);\n"
    "ES_INLINE es_long es_thread_count(void) { return omp_get_max_threads(); }\n"
    "ES_INLINE es_long es_thread(void) { return omp_get_thread_num(); }\n"
    "#else\n"
    "#define ES_PARALLEL(clauses)\n"
    "ES_INLINE es_long es_thread_count(void) { return 1; }\n"
    "ES_INLINE es_long es_thread(void) { return 0; }\n"
    "#endif\n";

const char es_scratch_template[] = "#define ES_TOO_MUCH (1LL << 40)\n"
                                   "ES_INLINE es_long es_room(double bytes) {\n"
                                   "  return bytes <= 0 ? 0 : bytes < ES_TOO_MUCH ? "
                                   "((es_long)bytes + 63) / 64 * 64 : ES_TOO_MUCH;\n"
                                   "}\n";

const char es_prefetch_template[] =
    "ES_INLINE void *es_ahead(const void *start, es_long index, es_ulong bytes) {\n"
    "  return (void *)((__UINTPTR_TYPE__)start + (es_ulong)index * bytes);\n"
    "}\n";

typedef struct {
  const char *name, *text;
} row;

static const row scalar_rows[] = {
    {"min", "ES_INLINE $T es_min_$V($T a, $T b) { return a < b ? a : b; }"},
    {"max", "ES_INLINE $T es_max_$V($T a, $T b) { return a > b ? a : b; }"},
    {"nan_min", "ES_INLINE $T es_nan_min_$V($T a, $T b) { return a < b || a != a ? a : b; }"},
    {"nan_max", "ES_INLINE $T es_nan_max_$V($T a, $T b) { return a > b || a != a ? a : b; }"},
    {"abs", "ES_INLINE $T es_abs_$V($T a) { return a < 0 ? -a : a; }"},
    {"quotient",
     "ES_INLINE es_exact es_quotient_$V(es_exact a, es_exact b) { return b ? a / b : 0; }"},
    {"rest", "ES_INLINE es_exact es_rest_$V(es_exact a, es_exact b) { return b ? a % b : a; }"},
    {"of_bits", "ES_INLINE $T es_of_bits_$V(const void *bits) {\n"
                "  $T value;\n"
                "  __builtin_memcpy(&value, bits, sizeof value);\n"
                "  return value;\n"
                "}"},
};

#define CHOICE(name, test)                                                                         \
  {name, "ES_INLINE es_$V es_" name "_$V(es_$V a, es_$V b) {\n  return es_select_$V((es_$I)(" test \
         "), a, b);\n}"}

static const row vector_rows[] = {
    {"loose", "typedef es_$V es_loose_$V __attribute__((aligned(sizeof($T))));"},
    {"load", "ES_INLINE es_$V es_load_$V(const $T *p) { return *(const es_loose_$V *)p; }"},
    {"store", "ES_INLINE void es_store_$V($T *p, es_$V v) { *(es_loose_$V *)p = v; }"},
    {"select", "ES_INLINE es_$V es_select_$V(es_$I mask, es_$V a, es_$V b) {\n"
               "  return (es_$V)((mask & (es_$I)a) | (~mask & (es_$I)b));\n"
               "}"},
    {"ramp",
     "ES_INLINE es_$V es_ramp_$V($T base, $T step) {\n"
     "  return (es_$V)((es_$U)es_splat_$V(base) + (es_$U)es_splat_$V(step) * es_lanes_$U());\n"
     "}"},
    {"first", "ES_INLINE es_$V es_first_$V(es_long count) {\n"
              "  $T held = ($T)(count < 0 ? 0 : count > $N ? $N : count);\n"
              "  return (es_$V)(es_lanes_$V() < es_splat_$V(held));\n"
              "}"},
    {"scatter", "ES_INLINE void es_scatter_$V($T *p, es_long step, es_$V v) {\n"
                "  for (int lane = 0; lane < $N; lane++) p[lane * step] = v[lane];\n"
                "}"},
    CHOICE("min", "a < b"),
    CHOICE("max", "a > b"),
    CHOICE("nan_min", "(a < b) | (a != a)"),
    CHOICE("nan_max", "(a > b) | (a != a)"),
    CHOICE("fmin", "(a < b) | (b != b)"),
    CHOICE("fmax", "(a > b) | (b != b)"),
};

static const char *list_of(es_ctx *cx, int32_t lanes, const char *before, const char *after,
                           bool is_numbered) {
  es_text text = {.arena = &cx->keep};
  for (int32_t i = 0; i < lanes; i++) {
    es_text_printf(&text, "%s%s",
                   !i                                     ? ""
                   : is_numbered && *before && i % 4 == 0 ? ",\n      "
                                                          : ", ",
                   before);
    if (is_numbered) es_text_printf(&text, "%d%s", i, after);
  }
  return es_text_string(&text);
}

static const char *moving_template(es_ctx *cx, const char *name, es_type type) {
  int32_t lanes = type.lanes;
  if (strcmp(name, "splat") == 0)
    return es_format(cx, "ES_INLINE es_$V es_splat_$V($T x) {\n  return (es_$V){%s};\n}",
                     list_of(cx, lanes, "x", "", false));
  if (strcmp(name, "lanes") == 0)
    return es_format(cx, "ES_INLINE es_$V es_lanes_$V(void) {\n  return (es_$V){%s};\n}",
                     list_of(cx, lanes, "", "", true));
  if (strcmp(name, "gather") == 0)
    return es_format(cx,
                     "ES_INLINE es_$V es_gather_$V(const $T *p, es_long step) {\n  return "
                     "(es_$V){\n      %s};\n}",
                     list_of(cx, lanes, "p[", " * step]", true));
  return NULL;
}

/* Each round swaps blocks of one size between pairs of rows. */
static const char *transposing_template(es_ctx *cx, int32_t lanes) {
  es_text text = {.arena = &cx->keep};
  es_text_add(&text,
              "#ifndef ES_SHUFFLE\n"
              "#ifdef __clang__\n"
              "#define ES_SHUFFLE(type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)\n"
              "#else\n"
              "#define ES_SHUFFLE(type, a, b, ...) __builtin_shuffle(a, b, (type){__VA_ARGS__})\n"
              "#endif\n"
              "#endif\n"
              "ES_INLINE void es_transpose_$V($T *to, const $T *from) {\n"
              "  es_$V r[$N];\n"
              "  ES_UNROLL for (int i = 0; i < $N; i++) r[i] = es_load_$V(from + $N * i);\n");
  for (int32_t block = 1; block < lanes; block *= 2) {
    es_text_printf(&text,
                   "  ES_UNROLL for (int k = 0; k < $N / 2; k++) {\n    int i = k + k / %d * %d;\n"
                   "    es_$V a = r[i], b = r[i + %d];\n",
                   block, block, block);
    for (int32_t half = 0; half < 2; half++) {
      es_text_printf(&text, "    r[i + %d] = ES_SHUFFLE(es_$I, a, b", half * block);
      for (int32_t i = 0; i < lanes; i++)
        es_text_printf(&text, ", %d", (i & block ? lanes + i - block : i) + half * block);
      es_text_add(&text, ");\n");
    }
    es_text_add(&text, "  }\n");
  }
  es_text_add(&text, "  ES_UNROLL for (int i = 0; i < $N; i++) es_store_$V(to + $N * i, r[i]);\n}");
  return es_text_string(&text);
}

/* Vector extensions have no masked accesses. On x86, GCC and Clang share builtins for them. */
static const char *masked_template(es_ctx *cx, bool stores, bool is_first, es_type type) {
  int element = es_bytes_of(type.scalar), bytes = element * type.lanes;
  const char *kind = element == 8 ? "pd" : "ps", *real = element == 8 ? "double" : "float";
  es_text text = {.arena = &cx->keep};
  es_text_printf(&text, "ES_INLINE %s es_%s_%s_$V(%s$T *p, %s%s) {\n", stores ? "void" : "es_$V",
                 stores ? "store" : "load", is_first ? "first" : "masked", stores ? "" : "const ",
                 is_first ? "es_long count" : "es_$I mask", stores ? ", es_$V v" : "");
  bool has_512 = element >= 4 && bytes == 64,
       has_avx = element >= 4 && (bytes == 16 || bytes == 32) && !is_first;
  if (has_512) {
    es_text_printf(&text,
                   "#ifdef __AVX512F__\n  unsigned %s on = ", element == 8 ? "char" : "short");
    if (is_first)
      es_text_printf(&text, "(unsigned %s)(count >= $N ? ~0u : count > 0 ? ~(~0u << count) : 0);\n",
                     element == 8 ? "char" : "short");
    else
      es_text_printf(&text, "__builtin_ia32_cmp%s512_mask(mask, (es_$I){0}, 4, 0x%s);\n",
                     element == 8 ? "q" : "d", element == 8 ? "ff" : "ffff");
    es_text_printf(&text,
                   stores ? "  __builtin_ia32_storeu%s512_mask((%s *)p, (es_$F)v, on);\n#else\n"
                          : "  return (es_$V)__builtin_ia32_loadu%s512_mask((const %s *)p, "
                            "(es_$F){0}, on);\n#else\n",
                   kind, real);
  }
  if (has_avx)
    es_text_printf(&text,
                   stores ? "#ifdef __AVX__\n  __builtin_ia32_maskstore%s%s((es_$F *)(void *)p, "
                            "mask, (es_$F)v);\n#else\n"
                          : "#ifdef __AVX__\n  return (es_$V)__builtin_ia32_maskload%s%s((const "
                            "es_$F *)(const void *)p, mask);\n#else\n",
                   kind, bytes == 32 ? "256" : "");
  es_text_add(
      &text,
      is_first && stores ? "  if (count >= $N) es_store_$V(p, v);\n  else if (count > 0) "
                           "es_store_masked_$V(p, es_first_$I(count), v);\n"
      : is_first
          ? "  return count >= $N ? es_load_$V(p) : es_load_masked_$V(p, es_first_$I(count));\n"
      : stores ? "  for (int lane = 0; lane < $N; lane++)\n    if (mask[lane]) p[lane] = v[lane];\n"
               : "  es_$V v = {0};\n  for (int lane = 0; lane < $N; lane++)\n    if (mask[lane]) "
                 "v[lane] = p[lane];\n  return v;\n");
  es_text_add(&text, has_512 || has_avx ? "#endif\n}" : "}");
  return es_text_string(&text);
}

static const char *root_shortcut(es_ctx *cx, es_type type) {
  int bytes = es_bytes_of(type.scalar) * type.lanes;
  const char *kind = type.scalar == ES_DOUBLE ? "pd" : "ps";
  if (bytes == 64)
    return es_format(cx,
                     "#if defined(__AVX512F__) && !defined(__clang__)\n  return "
                     "__builtin_ia32_sqrt%s512_mask(a, a, 0x%s, 4);\n#endif\n",
                     kind, type.scalar == ES_DOUBLE ? "ff" : "ffff");
  if (bytes != 16 && bytes != 32) return "";
  return es_format(
      cx, "#if defined(%s) && !defined(__clang__)\n  return __builtin_ia32_sqrt%s%s(a);\n#endif\n",
      bytes == 32 ? "__AVX__" : "__SSE2__", kind, bytes == 32 ? "256" : "");
}

/* A function of <math.h>, or one of NNC's, on each lane. */
static const char *function_template(es_ctx *cx, const char *name, es_type type) {
  const es_intrinsic *intrinsic = es_intrinsic_named(name, strlen(name));
  size_t arity = intrinsic ? intrinsic->arity : 1;
  const char *f = type.scalar == ES_FLOAT ? "f" : "", *lane = type.lanes > 1 ? "[lane]" : "",
             *value_type = type.lanes > 1 ? "es_$V" : "$T";
  es_text parameters = {.arena = &cx->keep}, arguments = {.arena = &cx->keep};
  for (size_t i = 0; i < arity; i++) {
    es_text_printf(&parameters, "%s%s %c", i ? ", " : "", value_type, (char)('a' + i));
    es_text_printf(&arguments, "%s%c%s", i ? ", " : "", (char)('a' + i), lane);
  }
  const char *a = es_text_string(&arguments);
  const char *call =
      strcmp(name, "rsqrt") == 0     ? es_format(cx, "1 / __builtin_sqrt%s(%s)", f, a)
      : strcmp(name, "sigmoid") == 0 ? es_format(cx, "1 / (1 + __builtin_exp%s(-%s))", f, a)
      : strcmp(name, "frac") == 0    ? es_format(cx, "%s - __builtin_trunc%s(%s)", a, f, a)
                                     : es_format(cx, "__builtin_%s%s(%s)", name, f, a);
  if (type.lanes == 1)
    return es_format(cx, "ES_INLINE $T es_%s_$V(%s) { return %s; }", name,
                     es_text_string(&parameters), call);
  return es_format(
      cx,
      "ES_INLINE es_$V es_%s_$V(%s) {\n%s  $T all[$N];\n"
      "  for (int lane = 0; lane < $N; lane++) all[lane] = %s;\n  return es_load_$V(all);\n}",
      name, es_text_string(&parameters), strcmp(name, "sqrt") == 0 ? root_shortcut(cx, type) : "",
      call);
}

static const char *row_named(const row *rows, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(rows[i].name, name) == 0) return rows[i].text;
  return NULL;
}

const char *es_template_of(es_ctx *cx, const char *name, es_type type) {
  const char *text = type.lanes == 1 ? row_named(scalar_rows, ES_COUNT(scalar_rows), name)
                                     : row_named(vector_rows, ES_COUNT(vector_rows), name);
  if (!text && type.lanes > 1) text = moving_template(cx, name, type);
  if (text) return text;
  if (strcmp(name, "transpose") == 0) return transposing_template(cx, type.lanes);
  if (strstr(name, "_first") || strstr(name, "_masked"))
    return masked_template(cx, *name == 's', strstr(name, "_first") != NULL, type);
  if (strcmp(name, "abs") == 0)
    return es_is_floating(type.scalar)
               ? "ES_INLINE es_$V es_abs_$V(es_$V a) { return (es_$V)((es_$U)a << 1 >> 1); }"
               : "ES_INLINE es_$V es_abs_$V(es_$V a) { return es_max_$V(a, (es_$V)-(es_$U)a); }";
  return function_template(cx, name, type);
}
