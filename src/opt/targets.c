/* The instruction sets that code is made for. */
#include "everyshape/schedule.h"

const char *es_target_name(es_target target) {
  static const char *const names[ES_TARGET_COUNT] = {"native", "sse2", "avx2", "avx512", "neon"};
  return (unsigned)target < ES_TARGET_COUNT ? names[target] : "";
}

es_target es_native_target(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
    return ES_TARGET_AVX512;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? ES_TARGET_AVX2
                                                                         : ES_TARGET_SSE2;
#else
  return ES_TARGET_NEON; /* Vectors of 16 bytes suit any other machine best. */
#endif
}
