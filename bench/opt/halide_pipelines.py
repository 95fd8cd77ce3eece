"""The kernels as Halide algorithms, without schedules. Halide lists the innermost axis first."""

from collections.abc import Callable

import halide as hl

x, y, z, w = (hl.Var(name) for name in "xyzw")
Image = hl.ImageParam


def define(axes: tuple[hl.Var, ...], value: hl.Expr) -> hl.Func:
    function = hl.Func()
    function[axes] = value
    return function


def total(axes: tuple[hl.Var, ...], term: hl.Expr) -> hl.Func:
    function = define(axes, hl.f32(0))
    function[axes] += term
    return function


def along(image: Image, axis: int) -> hl.RVar:
    return hl.RDom([(0, image.dim(axis).extent())]).x


def blur(image: Image) -> hl.Func:
    third = hl.f32(1) / 3
    rows = define((x, y), (image[x, y] + image[x + 1, y] + image[x + 2, y]) * third)
    return define((x, y), (rows[x, y] + rows[x, y + 1] + rows[x, y + 2]) * third)


def bmm_nt(a: Image, b: Image) -> hl.Func:
    p = along(a, 0)
    transposed = define((x, y, z), b[y, x, z])
    return define((x, y, z), total((x, y, z), a[p, y, z] * transposed[x, p, z])[x, y, z])


def colsum(a: Image) -> hl.Func:
    return define((x,), total((x,), a[x, along(a, 1)])[x])


def conv2d(image: Image, weight: Image) -> hl.Func:
    r = hl.RDom([(0, 3), (0, 3), (0, image.dim(2).extent())])
    sums = total((x, y, z, w), image[x + r.x, y + r.y, r.z, w] * weight[r.x, r.y, r.z, z])
    return define((x, y, z, w), sums[x, y, z, w])


def depthwise(image: Image, weight: Image) -> hl.Func:
    plane = [(0, image.width()), (0, image.height())]
    padded = hl.BoundaryConditions.constant_exterior(image, hl.f32(0), plane)
    taps = [
        padded[x + i - 1, y + j - 1, z, w] * weight[i, j, z] for j in range(3) for i in range(3)
    ]
    return define((x, y, z, w), sum(taps[1:], taps[0]))


def gelu_chain(image: Image, bias: Image, scale: Image) -> hl.Func:
    """Halide's tanh calls the C library for each lane, so this goes through its vector exp."""
    t = image[x, y] + bias[x]
    inner = hl.f32(0.7978845608) * (t + hl.f32(0.044715) * t * t * t)
    return define((x, y), t / (1 + hl.exp(-2 * inner)) * scale[y])


def jacobi2d(a: Image) -> hl.Func:
    """One sweep. Point (0, 0) of the result is the first one inside the border."""
    around = a[x + 1, y] + a[x, y + 1] + a[x + 1, y + 1] + a[x + 2, y + 1] + a[x + 1, y + 2]
    return define((x, y), hl.f32(0.2) * around)


def layernorm(image: Image, gain: Image, bias: Image) -> hl.Func:
    j, n = along(image, 0), hl.f32(image.width())
    mean = define((y,), total((y,), image[j, y])[y] / n)
    squares = total((y,), (image[j, y] - mean[y]) * (image[j, y] - mean[y]))
    scale = define((y,), 1 / hl.sqrt(squares[y] / n + hl.f32(1e-5)))
    return define((x, y), (image[x, y] - mean[y]) * scale[y] * gain[x] + bias[x])


def product(a: Image, b: Image) -> hl.Expr:
    p = along(a, 0)
    return total((x, y), a[p, y] * b[x, p])[x, y]


def matmul(a: Image, b: Image) -> hl.Func:
    return define((x, y), product(a, b))


def matmul_bias_relu(a: Image, b: Image, bias: Image) -> hl.Func:
    return define((x, y), hl.max(product(a, b) + bias[x], 0))


def softmax(image: Image) -> hl.Func:
    j = along(image, 0)
    top = define((y,), hl.Float(32).min())
    top[y] = hl.max(top[y], image[j, y])
    powers = define((x, y), hl.exp(image[x, y] - top[y]))
    return define((x, y), powers[x, y] / total((y,), powers[j, y])[y])


def transpose(a: Image) -> hl.Func:
    return define((x, y), a[y, x])


def algorithm(kernel: str) -> Callable[..., hl.Func]:
    return globals()[kernel]
