/* The driver of tests/scripts/vector_math.sh: compares kernels that apply one function to an array
 * with the C library at a higher precision. Usage: vector_math [SAMPLES] */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ULPS = 3 }; /* As src/emit/vector_math.h promises. */

typedef void float_kernel(int n, const float *x, float *y);
typedef void double_kernel(int n, const double *x, double *y);
float_kernel all_expf, all_logf, all_tanhf, all_erff;
double_kernel all_exp, all_log, all_tanh, all_erf;

typedef struct {
  const char *name;
  float_kernel *on_floats;
  double_kernel *on_doubles;
  long double (*exact)(long double);
} function;

static const function functions[] = {
    {"exp", all_expf, all_exp, expl},
    {"log", all_logf, all_log, logl},
    {"tanh", all_tanhf, all_tanh, tanhl},
    {"erf", all_erff, all_erf, erfl},
};

/* Each is tried with both signs. After the limits of the types come the places where exp overflows,
 * turns denormal and vanishes, and those where a function changes its method. */
static const double specials[] = {
    0,     INFINITY, NAN,    FLT_TRUE_MIN, FLT_MIN, FLT_MAX, DBL_TRUE_MIN, DBL_MIN, DBL_MAX,
    1e-40, 1e9,      1e-310, 1e30,         88.72,   88.73,   87.34,        103.9,   104.1,
    176,   709.78,   709.79, 708.4,        745.1,   746.1,   1418,         0.1733,  0.999,
    1,     4,        6,      10,           20};

/* A multiple of every vector's length, so that no argument is left to a scalar loop. */
enum { BATCH = 1024, SPECIALS = sizeof specials / sizeof *specials };

/* In [0, 1). */
static double uniform(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (double)(*seed >> 11) * 0x1p-53;
}

/* By turns: of any size, within the range of exp, of a moderate size, and close to 1. */
static double argument(uint64_t *seed, int turn, bool single) {
  double sign = uniform(seed) < 0.5 ? -1 : 1, u = uniform(seed), v = uniform(seed);
  switch (turn % 4) {
  case 0: return sign * ldexp(1 + u, single ? (int)(v * 277) - 149 : (int)(v * 2098) - 1074);
  case 1: return sign * u * (single ? 110 : 750);
  case 2: return sign * ldexp(1 + u, (int)(v * 10) - 5);
  default: return 1 + sign * ldexp(u, -(int)(v * 20));
  }
}

/* The error in units of the last place. Infinite if a special value or a sign is wrong. */
static double error_of(double got, long double exact, bool single) {
  double rounded = single ? (float)exact : (double)exact;
  if (isnan(rounded) || isnan(got)) return isnan(rounded) && isnan(got) ? 0 : INFINITY;
  if (!signbit(got) != !signbit(rounded)) return INFINITY;
  if (isinf(rounded) || exact == 0 || fabsl(exact) == 1) return got == rounded ? 0 : INFINITY;
  int exponent = ilogbl(fmaxl(fabsl(exact), single ? FLT_MIN : DBL_MIN));
  return (double)ldexpl(fabsl(got - exact), (single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1 - exponent);
}

/* For floats, rounds `x` to the arguments that were used. */
static void apply(const function *f, bool single, double x[BATCH], double y[BATCH]) {
  if (!single) {
    f->on_doubles(BATCH, x, y);
    return;
  }
  float in[BATCH], out[BATCH];
  for (int i = 0; i < BATCH; i++) in[i] = (float)x[i];
  f->on_floats(BATCH, in, out);
  for (int i = 0; i < BATCH; i++) x[i] = in[i], y[i] = out[i];
}

static bool is_accurate(const function *f, bool single, long samples) {
  uint64_t seed = 1;
  double worst = 0, worst_at = 0, x[BATCH], y[BATCH];
  for (long done = 0; done < samples; done += BATCH) {
    for (int i = 0; i < BATCH; i++) x[i] = argument(&seed, i, single);
    if (!done)
      for (int i = 0; i < 2 * SPECIALS; i++) x[i] = i % 2 ? -specials[i / 2] : specials[i / 2];
    apply(f, single, x, y);
    for (int i = 0; i < BATCH; i++) {
      double error = error_of(y[i], f->exact(x[i]), single);
      if (error > worst) worst = error, worst_at = x[i];
    }
  }
  printf("%s%s: %.2f ULP at %a%s\n", f->name, single ? "f" : "", worst, worst_at,
         worst <= (double)MOST_ULPS ? "" : ", which is too much");
  return worst <= (double)MOST_ULPS;
}

int main(int argc, char **argv) {
  long samples = argc > 1 ? strtol(argv[1], NULL, 10) : 50000;
  bool passed = true;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    passed &= is_accurate(&functions[i], true, samples);
    passed &= is_accurate(&functions[i], false, samples);
  }
  return !passed;
}
