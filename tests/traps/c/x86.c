/* Intrinsics, vector types and assembly. */
#include <emmintrin.h>
#include <stdint.h>

// out-of-bounds at n = 1: failed
void store_is_wider_than_its_name(int n, float x[n]) { if (n) _mm_store_sd((double *)x, _mm_setzero_pd()); }

// out-of-bounds at n = 1: failed
void one_value_goes_to_all_lanes(int n, float x[n]) { if (n) _mm_store1_ps(x, _mm_setzero_ps()); }

// out-of-bounds at n = 16: failed
void step_is_in_vectors(int n, int8_t x[n]) {
  if (n >= 16) _mm_storeu_si128((__m128i *)x + n / 16, _mm_setzero_si128());
}

// unwritten at x[0] = 1: unknown
// everyshape: writes y
void mask_is_data(const int8_t x[16], char y[16]) {
  _mm_maskmoveu_si128(_mm_setzero_si128(), _mm_loadu_si128((const __m128i *)x), y);
}

// unwritten: failed
// everyshape: writes y
void mask_needs_the_sign_bit(char y[16]) { _mm_maskmoveu_si128(_mm_setzero_si128(), _mm_set1_epi8(1), y); }

// unwritten: unknown
// everyshape: writes y
void mask_has_wider_lanes(char y[16]) { _mm_maskmoveu_si128(_mm_setzero_si128(), _mm_set1_epi16(-256), y); }

// unwritten: failed
// everyshape: writes y
void mask_wraps(char y[16]) {
  __m128i mask = _mm_add_epi8(_mm_set1_epi8(-128), _mm_set1_epi8(-1));
  _mm_maskmoveu_si128(_mm_setzero_si128(), mask, y);
}

// unwritten: unknown
// everyshape: writes y
void mask_is_assigned_through_extension(char y[16]) {
  __m128i mask = _mm_set1_epi8(-1);
  __extension__ mask = _mm_setzero_si128();
  _mm_maskmoveu_si128(mask, mask, y);
}

typedef int four __attribute__((vector_size(16)));
// div-by-zero at k = 0: failed
void one_lane_divides_by_zero(int k, four y[1]) { y[0] = y[0] / (four){1, 2, k, 4}; }

// out-of-bounds: failed
void true_lane_is_minus_one(float x[2]) { four v = {0}; x[(v == v)[0]] = 0; }

// out-of-bounds: unknown
void assembly_steps(float x[1]) { int k = 0; __asm__("incl %0" : "+r"(k)); x[k] = 0; }

// out-of-bounds: unknown
void empty_assembly_copies(float x[1]) { int k = 0; __asm__("" : "=r"(k) : "0"(1)); x[k] = 0; }

// out-of-bounds: unknown
void assembly_follows_empty_text(float x[1]) { int k = 0; __asm__("" "incl %0" : "+r"(k)); x[k] = 0; }

// out-of-bounds: unknown
void assembly_in_an_expression(float x[1]) { int k = 0; x[({ __asm__("incl %0" : "+r"(k)); k; })] = 0; }
