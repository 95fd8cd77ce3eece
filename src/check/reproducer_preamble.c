/* The part of a reproducer that stands before `main`. */
#include <sys/stat.h>

#include "base/escape.h"
#include "base/scan.h"
#include "check/reproducer.h"

static const char allocator[] =
    "/* Wide gaps between buffers, so that a stray access cannot land in another one. */\n"
    "const char *__asan_default_options(void) {\n"
    "  return \"redzone=2048:detect_leaks=0:allocator_may_return_null=1\";\n"
    "}\n"
    "void __asan_poison_memory_region(const volatile void *, __SIZE_TYPE__)\n"
    "    __attribute__((weak));\n"
    "int repro_memalign(void **, __SIZE_TYPE__, __SIZE_TYPE__) __asm__(\"posix_memalign\");\n"
    "\n"
    "static void *repro_buffer(__SIZE_TYPE__ repro_bytes) {\n"
    "  void *repro_start = repro_bytes > 1 << 20 ? __builtin_calloc(repro_bytes, 1) : 0;\n"
    "  if (!repro_start && repro_memalign(&repro_start, 64, repro_bytes + !repro_bytes))\n"
    "    __builtin_abort();\n"
    "  if (repro_bytes <= 1 << 20) __builtin_memset(repro_start, 0, repro_bytes);\n"
    "  if (!repro_bytes && __asan_poison_memory_region)\n"
    "    __asan_poison_memory_region(repro_start, 1);\n"
    "  return repro_start;\n"
    "}\n";

static const char fence[] =
    "/* Memory that starts, or else ends, at pages that cannot be touched. */\n"
    "void *repro_mmap(void *, __SIZE_TYPE__, int, int, int, long) __asm__(\"mmap\");\n"
    "int repro_mprotect(void *, __SIZE_TYPE__, int) __asm__(\"mprotect\");\n"
    "static void *repro_fenced(__SIZE_TYPE__ repro_bytes, int repro_at_start) {\n"
    "  const __SIZE_TYPE__ repro_gap = 1 << 24, repro_room = (repro_bytes | 65535) + 1;\n"
    "  char *repro_start = repro_mmap(0, repro_room + 2 * repro_gap, 0, 0x4022, -1, 0);\n"
    "  if (repro_mprotect(repro_start += repro_gap, repro_room, 3)) __builtin_abort();\n"
    "  return repro_at_start ? repro_start : repro_start + repro_room - repro_bytes;\n"
    "}\n";

static const char failing_allocators[] =
    "/* The allocation that the witness names fails. */\n"
    "static int repro_fails(void) {\n"
    "  static unsigned long long repro_count;\n"
    "  return ++repro_count == REPRO_FAILING_ALLOCATION;\n"
    "}\n"
    "void *repro_malloc(__SIZE_TYPE__ repro_n) {\n"
    "  return repro_fails() ? 0 : __builtin_malloc(repro_n);\n"
    "}\n"
    "void *repro_calloc(__SIZE_TYPE__ repro_n, __SIZE_TYPE__ repro_size) {\n"
    "  return repro_fails() ? 0 : __builtin_calloc(repro_n, repro_size);\n"
    "}\n"
    "void *repro_aligned_alloc(__SIZE_TYPE__ repro_to, __SIZE_TYPE__ repro_n) {\n"
    "  void *repro_start = 0;\n"
    "  return repro_fails() || repro_memalign(&repro_start, repro_to, repro_n) ? 0 : repro_start;\n"
    "}\n"
    "int repro_posix_memalign(void **repro_start, __SIZE_TYPE__ repro_to, __SIZE_TYPE__ repro_n) "
    "{\n"
    "  return repro_fails() ? 12 : repro_memalign(repro_start, repro_to, repro_n);\n"
    "}\n";

static const char call_checker[] =
    "/* The call that breaks its callee's contract is picked by its line, and checked. */\n"
    "void __assert_fail(const char *, const char *, unsigned, const char *);\n"
    "void *__asan_region_is_poisoned(void *, __SIZE_TYPE__) __attribute__((weak));\n"
    "static void repro_touch(const volatile void *repro_start, long long repro_bytes) {\n"
    "  const volatile char *repro_at = repro_start;\n"
    "  if (repro_bytes <= 0) return;\n"
    "  (void)repro_at[0];\n"
    "  if (__asan_region_is_poisoned)\n"
    "    repro_at = __asan_region_is_poisoned((void *)repro_start, repro_bytes);\n"
    "  if (repro_at) (void)repro_at[0];\n"
    "}\n"
    "#define REPRO_ASSERT(x) ((x) ? (void)0 : __assert_fail(#x, __FILE__, __LINE__, __func__))\n"
    "#define repro_min(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define repro_max(a, b) ((a) > (b) ? (a) : (b))\n"
    "#define repro_abs(a) ((a) < 0 ? -(a) : (a))\n"
    "#define REPRO_SECOND(a, b, ...) b\n"
    "#define REPRO_PICK(...) REPRO_SECOND(__VA_ARGS__)\n"
    "#define REPRO_AT(line, other) REPRO_PICK(repro_line_##line, other, )\n"
    "#define REPRO_HERE(line, other) REPRO_AT(line, other)\n";

static const char memory_checker[] =
    "void __msan_poison(const volatile void *, __SIZE_TYPE__) __attribute__((weak));\n"
    "void __msan_check_mem_is_initialized(const volatile void *, __SIZE_TYPE__)\n"
    "    __attribute__((weak));\n"
    "#define REPRO_UNSET(...) if (__msan_poison) __msan_poison(__VA_ARGS__)\n"
    "#define REPRO_EXPECT_SET(...) if (__msan_poison) "
    "__msan_check_mem_is_initialized(__VA_ARGS__)\n";

/* A contract's `min`, `max` and `abs` are not C's. */
static void add_check_text(es_text *out, const char *check) {
  for (const char *at = check; *at; at++) {
    bool starts_word = at == check || !es_is_word_byte(at[-1]);
    if (starts_word &&
        (es_starts_with(at, "min(") || es_starts_with(at, "max(") || es_starts_with(at, "abs(")))
      es_text_add(out, "repro_");
    es_text_add_bytes(out, at, 1);
  }
}

static void add_call_check(es_repro_writer *w, const es_c_call_check *check) {
  es_text *out = &w->text;
  es_strings names = check->parameters;
  es_text_printf(out, "%s#define repro_checked(", call_checker);
  for (size_t i = 0; i < names.count; i++)
    es_text_printf(out, "%srepro_given_%zu", i ? ", " : "", i);
  es_text_add(out, ") ({ \\\n");
  for (size_t i = 0; i < names.count; i++)
    es_text_printf(out, "  __auto_type repro_value_%zu = (repro_given_%zu); \\\n", i, i);
  es_text_add(out, "  { \\\n");
  for (size_t i = 0; i < names.count; i++)
    if (*names.at[i] && check->types.at[i])
      es_text_printf(out, "    __int128 %s = (%s)repro_value_%zu; \\\n", names.at[i],
                     check->types.at[i], i);
    else if (*names.at[i])
      es_text_printf(out, "    __auto_type %s = repro_value_%zu; \\\n", names.at[i], i);
  es_text_add(out, "    ");
  add_check_text(out, check->check);
  es_text_printf(out, "; \\\n  } \\\n  (%s)(", check->callee);
  for (size_t i = 0; i < names.count; i++)
    es_text_printf(out, "%srepro_value_%zu", i ? ", " : "", i);
  es_text_printf(out, "); })\n#define repro_line_%u ~, repro_checked\n", check->span.line);
  es_text_printf(out, "#define %s(...) REPRO_HERE(__LINE__, %s)(__VA_ARGS__)\n", check->callee,
                 check->callee);
}

/* A callee that is known only by its contract does nothing. */
static void add_missing_functions(es_repro_writer *w) {
  const es_c_function *origin = w->origin;
  for (size_t i = 0; i < origin->bodiless.count; i++)
    es_text_printf(
        &w->text,
        "long repro_absent_%zu(void) __asm__(\"%s\");\nlong repro_absent_%zu(void) { return 0; }\n",
        i, origin->bodiless.at[i], i);
  for (size_t i = 0; i < origin->undefined.count; i++)
    es_text_printf(&w->text, "#pragma weak %s\n", origin->undefined.at[i]);
}

bool es_repro_can_include(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISREG(about.st_mode) && !es_starts_with(path, "/dev/fd/") &&
         !strpbrk(path, "\"\\?") && es_is_printable(path);
}

static void add_source(es_repro_writer *w) {
  const es_source *source = w->origin->source;
  const char *path = es_repro_absolute(w->c->cx, source->name);
  es_text_add(&w->text, "#undef NDEBUG\n#define main repro_renamed_main\n");
  if (es_repro_can_include(path)) {
    es_text_printf(&w->text, "#include \"%s\"\n", path);
  } else {
    es_text_add(&w->text, "#line 1 ");
    es_text_add_c_string(&w->text, source->name);
    es_text_printf(&w->text, "\n%s\n\n#line 1 \"the reproducer\"\n", source->text);
  }
  es_text_add(&w->text, "#undef main\n\n");
}

void es_repro_add_preamble(es_repro_writer *w) {
  es_text *out = &w->text;
  const es_c_function *origin = w->origin;
  uint64_t failing = w->witness->failing_allocation;
  const es_c_call_check *check = NULL;
  for (size_t i = 0; i < origin->call_checks.count; i++)
    if (origin->call_checks.at[i].site == w->witness->fault.site)
      check = &origin->call_checks.at[i];
  es_repro_add_heading(w);
  if (check) add_call_check(w, check);
  for (size_t i = 0; failing && i < ES_COUNT(es_repro_allocators); i++)
    es_text_printf(out, "#define %s repro_%s\n", es_repro_allocators[i], es_repro_allocators[i]);
  add_source(w);
  es_text_printf(out, "%s\n", allocator);
  if (es_repro_is_about_unset_memory(w)) es_text_printf(out, "%s\n", memory_checker);
  if (es_repro_needs_fence(w)) es_text_printf(out, "%s\n", fence);
  if (failing)
    es_text_printf(out, "#define REPRO_FAILING_ALLOCATION %llu\n%s\n", (unsigned long long)failing,
                   failing_allocators);
  add_missing_functions(w);
}
