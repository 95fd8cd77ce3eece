/* The polynomials are our own weighted minimax fits, made for the error of the final result. Their
 * coefficients were rounded from the lowest up, and the rest fitted again after each.
 *
 * Adding `shift` rounds a number to an integer and leaves that, with the bias of an exponent, in
 * the low bits of the sum. No conversion is needed, which for doubles would be slow. */
#include "emit/vector_math.h"

#include <string.h>

/* Goes before a declaration that adds `shift` and takes it away again. */
#define KEEP_ROUNDING                                           \
  "#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__\n" \
  "  volatile /* Or the shift would be cancelled. */\n"         \
  "#endif\n"

/* clang-format off */
static const char exp_float[] =
  "/* exp(x) = exp(r) * 2^k * 2^k, where x = k log(4) + r. Only the last product can leave\n"
  " * the normal range. Where the result is 0, k is made -127, so that `scale` is 0 too. */\n"
  "ES_INLINE es_$V es_exp_$V(es_$V x) {\n"
  "  es_$I low = (es_$I)(x < -104.0f), high = (es_$I)(x > 89.0f);\n"
  "  x = es_select_$V(low, es_splat_$V(-176.0f), x);\n"
  "  x = es_select_$V(high, es_splat_$V(89.0f), x);\n"
  "  const float shift = 0x1p23f + 127;\n"
  KEEP_ROUNDING
  "  es_$V shifted = x * 0.7213475f + shift, k = shifted - shift;\n"
  "  es_$V r = x - k * 0x1.62e4p0f;\n"
  "  r = r - k * 2.8572135e-06f;\n"
  "  es_$V p = 0.00019629205f * r + 0.0014104676f;\n"
  "  p = p * r + 0.008335937f;\n"
  "  p = p * r + 0.041661233f;\n"
  "  p = p * r + 0.16666618f;\n"
  "  p = p * r + 0.50000036f;\n"
  "  p = p * r + 1.0f;\n"
  "  p = p * r + 1.0f;\n"
  "  es_$V scale = (es_$V)((es_$U)shifted << 23);\n"
  "  return p * scale * scale;\n"
  "}\n";

static const char exp_double[] =
  "/* exp(x) = exp(r) * 2^k * 2^k, where x = k log(4) + r. Only the last product can leave\n"
  " * the normal range. Where the result is 0, k is made -1023, so that `scale` is 0 too. */\n"
  "ES_INLINE es_$V es_exp_$V(es_$V x) {\n"
  "  es_$I low = (es_$I)(x < -746.0), high = (es_$I)(x > 710.0);\n"
  "  x = es_select_$V(low, es_splat_$V(-1418.0), x);\n"
  "  x = es_select_$V(high, es_splat_$V(710.0), x);\n"
  "  const double shift = 0x1p52 + 1023;\n"
  KEEP_ROUNDING
  "  es_$V shifted = x * 0.7213475204444817 + shift, k = shifted - shift;\n"
  "  es_$V r = x - k * 0x1.62e42fefa38p0;\n"
  "  r = r - k * 1.0995846037416742e-13;\n"
  "  es_$V p = 1.590686634929354e-10 * r + 2.1063390341265894e-09;\n"
  "  p = p * r + 2.5055598808110586e-08;\n"
  "  p = p * r + 2.755614299842054e-07;\n"
  "  p = p * r + 2.755729625905402e-06;\n"
  "  p = p * r + 2.4801590909142993e-05;\n"
  "  p = p * r + 0.00019841269909798696;\n"
  "  p = p * r + 0.0013888888883389569;\n"
  "  p = p * r + 0.008333333333235824;\n"
  "  p = p * r + 0.041666666666703975;\n"
  "  p = p * r + 0.16666666666667262;\n"
  "  p = p * r + 0.4999999999999992;\n"
  "  p = p * r + 0.9999999999999999;\n"
  "  p = p * r + 1.0;\n"
  "  es_$V scale = (es_$V)((es_$U)shifted << 52);\n"
  "  return p * scale * scale;\n"
  "}\n";

static const char log_float[] =
  "/* log(x) = k log(2) + 2 atanh(s), where x = 2^k (1 + f), 1 + f is within a factor of sqrt(2)\n"
  " * of 1, and s = f / (2 + f). The first term of the series, 2 s, is taken as f - s f. */\n"
  "ES_INLINE es_$V es_log_$V(es_$V x) {\n"
  "  const float shift = 0x1p23f + 127;\n"
  "  es_$I denormal = (es_$I)(x < 0x1p-126f);\n"
  "  es_$U bits = (es_$U)es_select_$V(denormal, x * 0x1p23f, x);\n"
  "  bits += 0x3f800000u - 0x3f3504f3u; /* 1 and sqrt(1/2) */\n"
  "  es_$V k = (es_$V)(bits >> 23 | 0x4b000000u); /* 2^23 + the exponent's field */\n"
  "  k -= es_select_$V(denormal, es_splat_$V(shift + 23), es_splat_$V(shift));\n"
  "  es_$V f = (es_$V)((bits & 0x007fffffu) + 0x3f3504f3u) - 1.0f;\n"
  "  es_$V s = f / (f + 2.0f), z = s * s;\n"
  "  es_$V p = 0.29870942f * z + 0.3997758f;\n"
  "  p = p * z + 0.66666776f;\n"
  "  es_$V y = k * 0.6931472f + (f - s * (f - z * p));\n"
  "  y = es_select_$V((es_$I)(x <= 0x1.fffffep127f), y, x);\n"
  "  y = es_select_$V((es_$I)(x == 0.0f), es_splat_$V(-__builtin_inff()), y);\n"
  "  return es_select_$V((es_$I)(x < 0.0f), es_splat_$V(__builtin_nanf(\"\")), y);\n"
  "}\n";

static const char log_double[] =
  "/* log(x) = k log(2) + 2 atanh(s), where x = 2^k (1 + f), 1 + f is within a factor of sqrt(2)\n"
  " * of 1, and s = f / (2 + f). The first term of the series, 2 s, is taken as f - s f. */\n"
  "ES_INLINE es_$V es_log_$V(es_$V x) {\n"
  "  const double shift = 0x1p52 + 1023;\n"
  "  es_$I denormal = (es_$I)(x < 0x1p-1022);\n"
  "  es_$U bits = (es_$U)es_select_$V(denormal, x * 0x1p52, x);\n"
  "  bits += 0x3ff0000000000000u - 0x3fe6a09e667f3bcdu; /* 1 and sqrt(1/2) */\n"
  "  es_$V k = (es_$V)(bits >> 52 | 0x4330000000000000u); /* 2^52 + the exponent's field */\n"
  "  k -= es_select_$V(denormal, es_splat_$V(shift + 52), es_splat_$V(shift));\n"
  "  es_$V f = (es_$V)((bits & 0x000fffffffffffffu) + 0x3fe6a09e667f3bcdu) - 1.0;\n"
  "  es_$V s = f / (f + 2.0), z = s * s;\n"
  "  es_$V p = 0.147959869198266 * z + 0.15314053184444984;\n"
  "  p = p * z + 0.18183563928976984;\n"
  "  p = p * z + 0.22222198587824082;\n"
  "  p = p * z + 0.28571428742155414;\n"
  "  p = p * z + 0.399999999994163;\n"
  "  p = p * z + 0.6666666666666734;\n"
  "  es_$V y = k * 0.6931471805599453 + (f - s * (f - z * p));\n"
  "  y = es_select_$V((es_$I)(x <= 0x1.fffffffffffffp1023), y, x);\n"
  "  y = es_select_$V((es_$I)(x == 0.0), es_splat_$V(-__builtin_inf()), y);\n"
  "  return es_select_$V((es_$I)(x < 0.0), es_splat_$V(__builtin_nan(\"\")), y);\n"
  "}\n";

static const char tanh_float[] =
  "/* The addition formula for |x| = k log(2) / 2 + r, whose first part has the tanh\n"
  " * (2^k - 1) / (2^k + 1). */\n"
  "ES_INLINE es_$V es_tanh_$V(es_$V x) {\n"
  "  es_$U sign = (es_$U)x & 0x80000000u;\n"
  "  es_$V a = (es_$V)((es_$U)x ^ sign);\n"
  "  a = es_select_$V((es_$I)(a > 10.0f), es_splat_$V(10.0f), a);\n"
  "  const float shift = 0x1p23f + 127;\n"
  KEEP_ROUNDING
  "  es_$V shifted = a * 2.88539f + shift, k = shifted - shift;\n"
  "  es_$V r = a - k * 0.3465736f, z = r * r;\n"
  "  es_$V p = 0.13110745f * z - 0.33331275f;\n"
  "  es_$V t = r + r * (z * p);\n"
  "  es_$V power = (es_$V)((es_$U)shifted << 23);\n"
  "  es_$V less = power - 1.0f, more = power + 1.0f;\n"
  "  return (es_$V)((es_$U)((less + more * t) / (more + less * t)) | sign);\n"
  "}\n";

static const char tanh_double[] =
  "/* The addition formula for |x| = k log(2) / 2 + r, whose first part has the tanh\n"
  " * (2^k - 1) / (2^k + 1). */\n"
  "ES_INLINE es_$V es_tanh_$V(es_$V x) {\n"
  "  es_$U sign = (es_$U)x & 0x8000000000000000u;\n"
  "  es_$V a = (es_$V)((es_$U)x ^ sign);\n"
  "  a = es_select_$V((es_$I)(a > 20.0), es_splat_$V(20.0), a);\n"
  "  const double shift = 0x1p52 + 1023;\n"
  KEEP_ROUNDING
  "  es_$V shifted = a * 2.8853900817779268 + shift, k = shifted - shift;\n"
  "  es_$V r = a - k * 0.34657359027997264, z = r * r;\n"
  "  es_$V p = 0.003444884533176027 * z - 0.0088573128892358;\n"
  "  p = p * z + 0.02186937084952619;\n"
  "  p = p * z - 0.05396825278401273;\n"
  "  p = p * z + 0.13333333332785036;\n"
  "  p = p * z - 0.3333333333333249;\n"
  "  es_$V t = r + r * (z * p);\n"
  "  es_$V power = (es_$V)((es_$U)shifted << 52);\n"
  "  es_$V less = power - 1.0, more = power + 1.0;\n"
  "  return (es_$V)((es_$U)((less + more * t) / (more + less * t)) | sign);\n"
  "}\n";

static const char erf_float[] =
  "/* An odd polynomial below 1. From there on 1 - exp(q), where q fits log(erfc(|x|)). */\n"
  "ES_INLINE es_$V es_erf_$V(es_$V x) {\n"
  "  es_$U sign = (es_$U)x & 0x80000000u;\n"
  "  es_$V a = (es_$V)((es_$U)x ^ sign);\n"
  "  a = es_select_$V((es_$I)(a > 4.0f), es_splat_$V(4.0f), a);\n"
  "  es_$V z = a * a, t = a - 1.0f;\n"
  "  es_$V p = -0.00056312163f * z + 0.004917484f;\n"
  "  p = p * z - 0.026711227f;\n"
  "  p = p * z + 0.11280175f;\n"
  "  p = p * z - 0.37612325f;\n"
  "  p = p * z + 0.12837912f;\n"
  "  es_$V q = -0.0011524928f * t + 0.009035359f;\n"
  "  q = q * t - 0.041038394f;\n"
  "  q = q * t - 0.8432207f;\n"
  "  q = q * t - 2.6389596f;\n"
  "  q = q * t - 1.8496056f;\n"
  "  es_$V y = es_select_$V((es_$I)(a < 1.0f), a + a * p, 1.0f - es_exp_$V(q));\n"
  "  return (es_$V)((es_$U)y | sign);\n"
  "}\n";

static const char erf_double[] =
  "/* An odd polynomial below 1. From there on 1 - exp(q), where q fits log(erfc(|x|)). */\n"
  "ES_INLINE es_$V es_erf_$V(es_$V x) {\n"
  "  es_$U sign = (es_$U)x & 0x8000000000000000u;\n"
  "  es_$V a = (es_$V)((es_$U)x ^ sign);\n"
  "  a = es_select_$V((es_$I)(a > 6.0), es_splat_$V(6.0), a);\n"
  "  es_$V z = a * a, t = a - 1.0;\n"
  "  es_$V p = -7.583003123106659e-10 * z + 1.3604882507075697e-08;\n"
  "  p = p * z - 1.618160187984921e-07;\n"
  "  p = p * z + 1.6443883259702629e-06;\n"
  "  p = p * z - 1.4924447561701673e-05;\n"
  "  p = p * z + 0.00012055279738717855;\n"
  "  p = p * z - 0.0008548325465596928;\n"
  "  p = p * z + 0.005223977596449328;\n"
  "  p = p * z - 0.026866170641937633;\n"
  "  p = p * z + 0.11283791670936891;\n"
  "  p = p * z - 0.37612638903183343;\n"
  "  p = p * z + 0.12837916709551256;\n"
  "  es_$V q = -4.948051372327775e-12 * t + 1.2115140362954414e-10;\n"
  "  q = q * t - 1.3371406261912553e-09;\n"
  "  q = q * t + 8.624802780797746e-09;\n"
  "  q = q * t - 3.380499104170985e-08;\n"
  "  q = q * t + 5.9143901564870346e-08;\n"
  "  q = q * t + 2.02572624591894e-07;\n"
  "  q = q * t - 2.1286906266241097e-06;\n"
  "  q = q * t + 9.667900042887617e-06;\n"
  "  q = q * t - 2.7196236957606303e-05;\n"
  "  q = q * t + 2.6294761119529516e-05;\n"
  "  q = q * t + 0.00023731707424314578;\n"
  "  q = q * t - 0.0019779013966348814;\n"
  "  q = q * t + 0.010033825212959781;\n"
  "  q = q * t - 0.041561098028987796;\n"
  "  q = q * t - 0.8431072563591642;\n"
  "  q = q * t - 2.638967514234783;\n"
  "  q = q * t - 1.8496055099332482;\n"
  "  es_$V y = es_select_$V((es_$I)(a < 1.0), a + a * p, 1.0 - es_exp_$V(q));\n"
  "  return (es_$V)((es_$U)y | sign);\n"
  "}\n";
/* clang-format on */

typedef struct {
  const char *name, *for_float, *for_double;
} vector_function;

static const vector_function functions[] = {
    {"exp", exp_float, exp_double},
    {"log", log_float, log_double},
    {"tanh", tanh_float, tanh_double},
    {"erf", erf_float, erf_double},
};

static const vector_function *find(const char *name) {
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, name) == 0) return &functions[i];
  return NULL;
}

bool es_has_vector_math(const char *function, es_scalar type) {
  return es_vector_math_text(function, type) != NULL;
}

const char *es_vector_math_text(const char *function, es_scalar type) {
  const vector_function *found = find(function);
  if (!found) return NULL;
  return type == ES_FLOAT ? found->for_float : type == ES_DOUBLE ? found->for_double : NULL;
}
