/* Wrap-around, narrowing and conversions. */
#include <assert.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// out-of-bounds at n = 1, k = -1: failed
void signed_guard(int n, int k, float x[n]) { if (k < n) x[k] = 0; }

// harmless at n = 1, k = -1: proved
void unsigned_guard(int n, int k, float x[n]) { if (k < (unsigned)n) x[k] = 0; }

// out-of-bounds at n = 1, k = -1: failed
void guard_widened_past_unsigned(unsigned n, long k, float x[n]) { if (k < n) x[k] = 0; }

// out-of-bounds at n = 1, k = -1: failed
void short_promotes_to_signed(unsigned short n, short k, float x[n]) { if (k < n) x[k] = 0; }

// out-of-bounds at k = -1: failed
void negative_is_above_sizeof(int k, float x[4]) { if (k >= sizeof(float)) x[k - 4 < 0 ? 4 : 0] = 0; }

// out-of-bounds at n = 1, at = 4294967295u, count = 1: failed
void sum_wraps_in_guard(unsigned n, unsigned at, unsigned count, float x[n]) {
  if (count && at + count <= n) x[at + count - 1] = 0;
}

// out-of-bounds at n = 129: failed
void counter_of_a_byte(int n, float x[n]) { for (int8_t i = 0; i < n; i++) x[i] = 0; }

// out-of-bounds at k = 256: failed
void guard_sees_low_byte(int k, float x[4]) { if ((uint8_t)k < 4) x[k] = 0; }

// out-of-bounds at k = 0: failed
void complement_is_promoted(uint8_t k, float x[256]) { x[~k] = 0; }

// out-of-bounds at k = -1: failed
void remainder_keeps_sign(int k, float x[4]) { x[k % 4] = 0; }

// harmless at k = -1: proved
void remainder_made_unsigned(int k, float x[4]) { x[k % 4u] = 0; }

// out-of-bounds at k = -1: failed
void shift_rounds_down(int k, float x[1]) { if (k / 2 == 0) x[k >> 1] = 0; }

// out-of-bounds at k = 256: failed
void truth_is_not_low_bit(int k, float x[1]) { _Bool b = k & ~255; x[b] = 0; }

// out-of-bounds: failed
void truth_counts_down_to_one(float x[1]) { _Bool b = 0; b--; x[b] = 0; }

// out-of-bounds at k = 100: failed
void compound_assignment_narrows(int8_t k, float x[256]) { if (k >= 0) k += 100, x[k] = 0; }

// out-of-bounds at k = -2: failed
void compound_division_is_unsigned(int k, float x[2]) { if (k == -2) k /= 2u, x[k == -1 ? 0 : 2] = 0; }

// out-of-bounds at k = 0: failed
void assignment_has_narrow_value(int k, float x[256]) { int8_t c; x[c = (k & 127) + 128] = 0; }

// out-of-bounds at k = 1: failed
void choice_is_unsigned(int k, float x[2]) { x[(k ? -1 : 0u) > 0 ? 2 : 0] = 0; }

// out-of-bounds at n = 3: failed
void through_floating_point(int n, float x[n]) { if (n) x[(int)(n * 0.5f + 0.5f) + n / 2] = 0; }

// div-by-zero at k = 65536: failed
void square_wraps_to_zero(unsigned k, unsigned y[1]) { if (k == 65536) y[0] = 1 / (k * k); }

// div-by-zero at k = 256: failed
void divisor_is_narrowed(int k, int y[1]) { if (k > 0) y[0] = 1 / (uint8_t)k; }

enum side { LEFT, RIGHT };
// out-of-bounds at side = 2: failed
void enumeration_holds_more(enum side side, float x[2]) { x[side] = 0; }

// out-of-bounds: failed
void literal_of_high_bit(float x[1]) { x[-0x80000000 > 0] = 0; }

typedef int tiny __attribute__((mode(QI)));
// out-of-bounds at k = 128: failed
void type_with_a_mode(int k, float x[256]) { if (k >= 0 && k < 256) x[(tiny)k] = 0; }

// out-of-bounds at k = 1: unknown
void wider_than_a_word(int k, float x[1]) { x[(int)(((__int128)(k & 1) << 64) >> 64)] = 0; }

// out-of-bounds at n = 256: failed
void extent_is_narrowed(int n, float x[(uint8_t)n]) { for (int i = 0; i < n; i++) x[i] = 0; }

// overflow at n = 0: unknown
void every_run_overflows(int n, float x[n]) { int k = INT_MAX; k += n + 1; x[k] = 0; }

// overflow at n = 0: unknown
void every_run_overflows_a_word(int n, float x[n]) { long k = LONG_MAX; k += n + 1L; x[k] = 0; }

// overflow at n = 0: unknown
void every_shift_is_too_far(int n, float x[n]) { x[1ul << (n % 4 + 64)] = 0; }

// out-of-bounds at k = 9223372036854775808u: unknown
void address_passes_sign_bit(size_t k, float x[1]) {
  if ((uintptr_t)x + k >= (uintptr_t)x) x[k >> 63] = 0;
}
