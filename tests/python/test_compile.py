"""es.compile and es.opt: what a kernel takes, and what it refuses."""

import array
import ctypes
import inspect
import os
import resource
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import everyshape as es

EXAMPLES = Path(__file__).parents[2] / "examples"

MATMUL = """
// everyshape: assume k >= 1
void matmul(int m, int n, int k, const float a[m][k], const float b[k][n], float c[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0.0f;
      for (int p = 0; p < k; p++) sum += a[i][p] * b[p][j];
      c[i][j] = sum;
    }
}
"""
AXPY = """
// everyshape: shape x[n], y[n]
void axpy(long n, double a, const double *x, double *y) {
  for (long i = 0; i < n; i++) y[i] += a * x[i];
}
"""
GATHER = """
// everyshape: values ids in 0 .. m - 1
void gather(int m, int n, const int ids[n], const int table[m], int out[n]) {
  for (int i = 0; i < n; i++) out[i] = table[ids[i]];
}
"""


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVERYSHAPE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def matmul():
    return es.compile(MATMUL)


@pytest.fixture(scope="module")
def axpy():
    return es.compile(AXPY)


def floats(*shape):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(sum(shape)).integers(-4, 5, shape).astype(np.float32)


def refuses(message, kernel, *args, **keywords):
    with pytest.raises(es.Error) as caught:
        kernel(*args, **keywords)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("m", "n", "k"), [(0, 3, 1), (2, 0, 2), (1, 1, 1), (7, 35, 5), (67, 131, 90)]
)
def test_one_kernel_serves_all_sizes(matmul, m, n, k):
    a, b, c = floats(m, k), floats(k, n), floats(m, n)
    assert matmul(a, b, c) is None
    assert np.array_equal(c, a @ b)


def test_results_equal_those_of_the_source_bit_for_bit(matmul):
    a, b = np.random.default_rng(0).standard_normal((2, 40, 40), np.float32)
    c, expected = np.zeros((2, 40, 40), np.float32)
    matmul(a, b, c)
    for p in range(40):
        expected += np.outer(a[:, p], b[p])
    assert np.array_equal(c, expected)


def test_arguments_go_in_order_or_by_keyword(matmul):
    a, b = floats(2, 3), floats(3, 4)
    for call in [
        lambda c: matmul(c=c, b=b, a=a),
        lambda c: matmul(a, b, c=c, k=np.int64(3)),
        lambda c: matmul(2, 4, 3, a, b, c),
        lambda c: matmul(None, 4, None, a, b, c),
    ]:
        c = floats(2, 4)
        call(c)
        assert np.array_equal(c, a @ b)


def test_a_call_that_is_spelled_wrong_is_a_type_error(matmul, axpy):
    a, x = floats(2, 2), np.ones(2)
    for message, call in {
        "needs the argument `c`": lambda: matmul(a, a),
        "takes 3 arguments, or 6 with its sizes, but was given 4": lambda: matmul(a, a, a, a),
        "has no parameter `d`": lambda: matmul(a, a, a, d=1),
        "was given `a` twice": lambda: matmul(a, a, a, a=a),
        "`b` must be an array": lambda: matmul(a, [[1.0]], a),
        "`c` must be an array": lambda: matmul(a, a, None),
        "`m` must be an integer": lambda: matmul(a, a, a, m=2.0),
        "`a` must be a number": lambda: axpy("2", x, x),
    }.items():
        with pytest.raises(TypeError, match=message):
            call()


def test_a_kernel_describes_itself(matmul):
    assert repr(matmul).startswith("<Kernel matmul(a: float32[m, k], b: float32[k, n], c: ")
    assert list(inspect.signature(matmul).parameters) == ["a", "b", "c", "m", "n", "k"]
    assert (matmul.name, matmul.writes) == ("matmul", ("c",))
    assert "void matmul(" in matmul.source
    assert matmul.explanation


def test_a_wrong_array_is_named_and_nothing_is_written(matmul):
    a, b, c = floats(2, 3), floats(3, 4), floats(2, 4)
    frozen = c.copy()
    frozen.flags.writeable = False
    askew = np.zeros(49, np.uint8)[1:].view(np.float32).reshape(3, 4)
    for message, wrong in {
        "`b` has shape (12,), but float32[k, n] has rank 2": b.ravel(),
        "`b` has shape (5, 4), but float32[k, n] needs (3, 4), as n = 4 (from `b`), "
        "k = 3 (from `a`)": floats(5, 4),
        "`b` must hold float32, not float64": b.astype(np.float64),
        "`b` must hold float32, not int32": b.astype(np.int32),
        "`b` must hold float32, not complex numbers": b.astype(np.complex64),
        "`b` must hold float32, not another type": b.astype(object),
        "`b` cannot be passed: ": np.zeros((3, 4), "datetime64[s]"),
        "`b` is not in this machine's byte order": b.astype(b.dtype.newbyteorder()),
        "`b` is not aligned": askew,
        "`b` is not contiguous": floats(3, 8)[:, ::2],
        "`b` is not contiguous in row-major order": np.asfortranarray(b),
    }.items():
        refuses(f"matmul(): {message}", matmul, a, wrong, c)
    refuses("`c` is read-only", matmul, a, b, frozen)
    refuses("`a` has shape (2, 3), but float32[m, k] needs (1, 3)", matmul, a, b, c, m=1)
    assert np.array_equal(c, frozen)
    a.flags.writeable = False
    matmul(a, b, c)


def test_a_wrong_size_is_named(matmul):
    a, b, c = floats(2, 0), floats(0, 4), floats(2, 4)
    refuses("needs `k >= 1`, but k = 0 (from `a`)", matmul, a, b, c)
    refuses("needs `m >= 0`, but m = -1", matmul, a, b, c, m=-1)
    refuses("m = 2147483648 does not fit the type of `m`, int", matmul, a, b, c, m=2**31)
    refuses("m = 9223372036854775808 does not fit", matmul, a, b, c, m=2**63)
    refuses("`m` does not fit", matmul, a, b, c, m=-(2**70))
    refuses("m = 4294967296 (from `a`) does not fit", matmul, floats(2**32, 0), b, c)


def test_any_buffer_will_do(axpy):
    y = array.array("d", [1, 2])
    axpy(2, (ctypes.c_double * 2)(3, 4), y)
    axpy(np.float32(1), memoryview(np.ones(2).tobytes()).cast("d"), memoryview(y))
    assert y.tolist() == [8, 11]
    y.append(0)  # It would raise if a view of it were still held.


def test_a_pointer_takes_any_array_that_is_long_enough(axpy):
    y = np.zeros(7)
    axpy(1, np.ones((2, 3)), y)
    axpy(1, np.ones(9), y, n=2)
    assert y.tolist() == [2, 2, 1, 1, 1, 1, 0]
    refuses("`y` has shape (7,), but float64[n] needs at least 8 elements", axpy, 1, np.ones(8), y)


def test_arrays_may_overlap(axpy):
    y = np.ones(100)
    axpy(1, y[:-1], y[1:])
    assert y.tolist() == list(range(1, 101))


def test_sizes_are_solved_from_extents():
    kernel = es.compile("""
        long f(int h, int w, int n, int s, int t, const float in[h + 2][w - 2],
               const float pairs[2 * n], const float square[s * s], const float half[t / 2]) {
          return (((h * 100L + w) * 100 + n) * 100 + s) * 100 + t;
        }""")
    image, pairs, square, half = floats(5, 6), floats(8), floats(7, 7), floats(3)
    assert kernel(image, pairs, square, half, t=7) == 3_08_04_07_07
    assert kernel(in_=image, pairs=pairs, square=square, half=half, t=6) == 3_08_04_07_06
    refuses("the shapes do not decide `t`", kernel, image, pairs, square, half)
    refuses("`in` has shape (1, 6), which fits", kernel, floats(1, 6), pairs, square, half, t=6)
    refuses("`pairs` has shape (7,), which fits", kernel, image, floats(7), square, half, t=6)
    refuses("`pairs` has shape (2, 4), but", kernel, image, floats(2, 4), square, half, t=6)
    refuses("`square` has shape (8,), which fits", kernel, image, pairs, floats(8), half, t=6)


def test_a_leading_dimension_follows_from_the_other_factor():
    source = """
        void sums(long m, long n, long lda, const float *a, float y[m]) {
          for (long i = 0; i < m; i++)
            for (long j = 0; j < n; j++) y[i] += a[i * lda + j];
        }"""
    sums = es.compile(source, shape="a[m * lda]", assume="lda >= n")
    a, y = floats(3, 5), np.zeros(3, np.float32)
    sums(4, a, y)
    assert np.array_equal(y, a[:, :4].sum(1))
    refuses("but n = 6, lda = 5 (from `a`)", sums, 6, a, y)
    refuses("the shapes do not decide `lda`", sums, 0, a[:0], y[:0])
    refuses("`a` has shape (3, 5), but", sums, 4, a, y, lda=2**62)


def test_inferred_extents_are_checked_also_after_a_hit():
    source = "void d(int n, float *x, float *y) { for (int i = 0; i < n; i++) y[i] = x[i + 2]; }"
    for cached in (False, True):
        kernel, x, y = es.compile(source), floats(6), floats(4)
        assert kernel.cached == cached
        kernel(x, y)
        assert np.array_equal(y, x[2:])
        refuses("`x` has shape (6,), but", kernel, x, floats(5), n=5)


def test_values_are_checked():
    gather = es.compile(GATHER)
    table, out = np.int32([5, 6, 7]), np.int32([0, 0])
    gather(np.int32([2, 0]), table, out)
    assert out.tolist() == [7, 5]
    message = "element 1 of `ids` is 3, but its values must be in 0 .. 2, as m = 3 (from `table`)"
    refuses(message, gather, np.int32([2, 3]), table, out)
    refuses("element 0 of `ids` is -1", gather, np.int32([-1, 0]), table, out)
    out[:] = 0
    refuses("`ids` has a range of values, so it may not overlap `out`", gather, out, table, out)


def test_leading_assertions_raise():
    kernel = es.compile("""#include <assert.h>
        #include <stddef.h>
        float f(int n, int step, float eps, const int x[n]) {
          assert(x != NULL);
          assert(n > 0 && step > 0);
          assert(n % step == 0 && step * 1000 > n);
          assert(eps > 0);
          assert(x[0] == 0);
          return eps;
        }""")
    x = np.zeros(4, np.int32)
    assert kernel(2, 0.5, x) == 0.5
    refuses("source.c:5, `assert(n > 0 && step > 0);`, does not hold", kernel, 2, 1, x[:0])
    refuses("does not hold, as n = 4 (from `x`), step = 3", kernel, 3, 1, x)
    refuses("`assert(eps > 0);`", kernel, 2, float("nan"), x)
    refuses("`assert(x[0] == 0);`", kernel, 2, 1, x + 1)


def test_a_precondition_that_cannot_be_tested_is_refused():
    source = "#include <assert.h>\nint ready(void);\nvoid f(int n) {\n  assert(ready());\n}"
    refuses("source.c:4:", es.compile, source)
    refuses("cannot be tested before a call", es.compile, source)


@pytest.mark.parametrize(
    ("declared", "given", "too_large"),
    [
        ("_Bool", True, 2),
        ("signed char", -128, 128),
        ("unsigned", 2**32 - 1, -1),
        ("long", -(2**63), 2**63),
        ("unsigned long", 2**64 - 1, 2**64),
        ("double", 0.1, 10**400),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers_go_in_and_come_out(declared, given, too_large):
    same = es.compile(
        f"static inline {declared} index({declared} x) {{ return x; }}", function="index"
    )
    assert same(given) == given
    assert type(same(given)) is type(given)
    refuses("does not fit", same, too_large)


def test_the_result_has_the_declared_type():
    source = """
        static int helper(int x) { if (x) return 3; return 1; }
        inline float f(_Bool x) { int y = helper(x); if (!x) return y; return y / 2.0f; }"""
    kernel = es.compile(source.replace("inline", "static"), function="f")
    assert (kernel(np.True_), kernel(False)) == (1.5, 1.0)
    assert es.compile("inline int one(void) { return 1; }")() == 1


def test_loop_ir_is_compiled():
    source = """int64_t n; float A[n]; float B[n];
        { require(n != 3ll); for (int64_t i = 0ll; i < n; i++) { B[i] = A[i] * 2.f; } }"""
    kernel, a, b = es.compile(source, language="te"), floats(37), floats(37)
    kernel(a, b)
    assert np.array_equal(b, 2 * a)
    refuses("does not hold, as n = 3", kernel, a[:3], b[:3])


def test_a_function_is_chosen():
    refuses("several functions, so name one: `matmul`, `axpy`", es.compile, MATMUL + AXPY)
    refuses("no function `f` is defined", es.compile, AXPY, function="f")
    refuses("has no function", es.compile, "int x;")
    source = "void elsewhere(void);\nvoid other(void) { elsewhere(); }\n" + AXPY
    assert es.compile(source, function="axpy").name == "axpy"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (EXAMPLES / "blur.c", "smallest case: h = 1, w = 1"),
        ("void g(float *);\nvoid f(float x[2]) { g(x); }", "unknown"),
        ("void f(int n) { n +; }", "source.c:1:20: error"),
        ("struct s { int n; };\nvoid f(int k, struct s *t) {}", "cannot be given its parameter 2"),
        ("// everyshape: shape r[2][2]\nvoid f(float **r) {}", "cannot be given its parameter `r`"),
        ("int n;\nint f(void) { return n; }\nstatic void g(void) { n++; }", "the variable `n`"),
        ("int nowhere(int);\nint f(int x) { return nowhere(x); }", "nowhere"),
    ],
)
def test_a_kernel_that_cannot_be_called_safely_is_refused(source, message):
    refuses(message, es.compile, source)


def test_malformed_loop_ir_is_refused():
    refuses("source.te:1:", es.compile, "float A[2]; { A[0] = ; }", language="te")


def test_targets():
    refuses("`mmx` is no target; there are native, sse2", es.compile, AXPY, target="mmx")
    near, far = ("neon", "sse2") if os.uname().machine == "aarch64" else ("sse2", "neon")
    refuses(f"code for {far} would not run on this machine", es.compile, AXPY, target=far)
    y = np.ones(9)
    es.compile(AXPY, target=near, fast_math=True)(2, np.ones(9), y)
    assert (y == 3).all()


def test_threads_call_at_once(matmul):
    def work(m):
        a, b, c = floats(m, 9), floats(9, 20), floats(m, 20)
        for _ in range(50):
            matmul(a, b, c)
        return np.array_equal(c, a @ b)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(16)))


def test_other_threads_run_during_a_call():
    source = """
        double spin(long n) {
          double x = 1;
          for (long i = 0; i < n; i++) x = 1 / (x + 1);
          return x;
        }"""
    worker = threading.Thread(target=es.compile(source), args=(30_000_000,))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # Now the worker keeps the GIL until it lets go.
    try:
        worker.start()
        assert worker.is_alive()
    finally:
        sys.setswitchinterval(interval)
        worker.join()


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
def test_calls_take_no_memory(matmul):
    a, c, wrong = floats(2, 2), floats(2, 2), floats(3, 3)

    def resident_pages():
        for _ in range(20_000):
            matmul(a, a, c)
            matmul(a, a, c=c, m=2)
            try:
                matmul(a, wrong, c)
            except es.Error:
                continue
        return int(Path("/proc/self/statm").read_text().split()[1])

    before, references = resident_pages(), sys.getrefcount(a)
    assert (resident_pages() - before) * resource.getpagesize() < 256 << 10
    assert sys.getrefcount(a) == references


def test_opt_gives_the_text_and_the_explanation():
    text = es.opt(MATMUL + AXPY, target="avx2")
    assert "void matmul(" in text
    assert "void axpy(" in text
    assert text.explanation.startswith("matmul:")
    assert "\naxpy:" in text.explanation
    assert "axpy" not in es.opt(MATMUL + AXPY, function="matmul").explanation
    refuses("smallest case: h = 1, w = 1", es.opt, EXAMPLES / "blur.c")
    refuses("no function `f` is defined", es.opt, AXPY, function="f")
    refuses("there is no function to optimise", es.opt, "int x;")
