"""The kernels in PyTorch: as formulas for Inductor, and as eager calls into given outputs."""

import functools
from collections.abc import Callable

import torch
import torch.nn.functional as F
from cases import Arrays, Case, Run
from torch import Tensor
from torch._inductor.utils import run_and_get_code

torch.set_grad_enabled(False)
THIRD = 1 / 3


def version() -> str:
    return f"{torch.__version__}, {torch.backends.cpu.get_cpu_capability()}"


def blur(image: Tensor) -> Tensor:
    rows = (image[:, :-2] + image[:, 1:-1] + image[:, 2:]) * THIRD
    return (rows[:-2] + rows[1:-1] + rows[2:]) * THIRD


def neighbours(a: Tensor) -> list[Tensor]:
    return [a[:-2, 1:-1], a[1:-1, :-2], a[1:-1, 1:-1], a[1:-1, 2:], a[2:, 1:-1]]


def sweep(a: Tensor, b: Tensor) -> None:
    b[1:-1, 1:-1] = 0.2 * sum(neighbours(a))


def swept(a: Tensor, b: Tensor) -> None:
    """Stores whole rows, borders included, which spares Inductor a temporary."""
    inside = F.pad(torch.ones_like(a[1:-1, 1:-1], dtype=torch.bool), (1, 1, 1, 1))
    b.copy_(torch.where(inside, F.pad(0.2 * sum(neighbours(a)), (1, 1, 1, 1)), b))


def depthwise(image: Tensor, weight: Tensor) -> Tensor:
    return F.conv2d(image, weight[:, None], padding=1, groups=len(weight))


def layernorm_by_steps(x: Tensor, gain: Tensor, bias: Tensor) -> Tensor:
    centred = x - x.mean(1, keepdim=True)
    return centred * torch.rsqrt((centred * centred).mean(1, keepdim=True) + 1e-5) * gain + bias


def gelu(x: Tensor) -> Tensor:
    return F.gelu(x, approximate="tanh")


# From the inputs to the result. Where there are several, the fastest counts.
FORMULAS: dict[str, list[Callable[..., Tensor | None]]] = {
    "blur": [blur],
    "bmm_nt": [lambda a, b: torch.bmm(a, b.mT)],
    "colsum": [lambda a: a.sum(0), lambda a: a.new_ones(len(a)) @ a],
    "conv2d": [lambda image, weight: F.conv2d(image, weight)],
    "depthwise": [depthwise],
    "gelu_chain": [lambda x, bias, scale: gelu(x + bias) * scale[:, None]],
    "jacobi2d": [sweep, swept],
    "layernorm": [
        lambda x, gain, bias: F.layer_norm(x, gain.shape, gain, bias),
        layernorm_by_steps,
    ],
    "matmul": [lambda a, b: a @ b],
    "matmul_bias_relu": [lambda a, b, bias: torch.addmm(bias, a, b).relu_()],
    "softmax": [lambda x: x.softmax(1)],
    "transpose": [lambda a: a.T.contiguous()],
}


def scaled_sum(terms: list[Tensor], factor: float, out: Tensor) -> Tensor:
    torch.add(terms[0], terms[1], out=out)
    for term in terms[2:]:
        out.add_(term)
    return out.mul_(factor)


def blur_into(image: Tensor, tmp: Tensor, out: Tensor) -> Tensor:
    scaled_sum([image[:, :-2], image[:, 1:-1], image[:, 2:]], THIRD, tmp)
    return scaled_sum([tmp[:-2], tmp[1:-1], tmp[2:]], THIRD, out)


def gelu_into(x: Tensor, bias: Tensor, scale: Tensor, *rest: Tensor) -> Tensor:
    y = torch.add(x, bias, out=rest[-1])
    return torch.ops.aten.gelu_(y, approximate="tanh").mul_(scale[:, None])


# The same without allocating, from all of the kernel's arrays.
IN_PLACE: dict[str, Callable[..., Tensor]] = {
    "blur": blur_into,
    "bmm_nt": lambda a, b, c: torch.bmm(a, b.mT, out=c),
    "colsum": lambda a, s: torch.sum(a, 0, out=s),
    "gelu_chain": gelu_into,
    "jacobi2d": lambda a, b: scaled_sum(neighbours(a), 0.2, b[1:-1, 1:-1]),
    "matmul": lambda a, b, c: torch.mm(a, b, out=c),
    "matmul_bias_relu": lambda a, b, bias, c: torch.addmm(bias, a, b, out=c).relu_(),
    "softmax": lambda x, y: torch.softmax(x, 1, out=y),
    "transpose": lambda a, b: b.copy_(a.T),
}


def bound(case: Case, function: Callable[..., object], tensors: list[Tensor]) -> Run:
    """A kernel with time steps is given as one sweep from its first array into its second."""

    def sweeps() -> None:
        for _ in range(case.sizes["steps"]):
            function(*tensors)
            function(*reversed(tensors))

    return sweeps if "steps" in case.sizes else functools.partial(function, *tensors)


def inputs(case: Case, arrays: Arrays) -> list[Tensor]:
    names = [p.name for p in case.parameters if p.constant] or list(arrays)
    return [torch.from_numpy(arrays[name]) for name in names]


def eager(case: Case, arrays: Arrays) -> dict[str, Run]:
    formulas = [] if "steps" in case.sizes else FORMULAS[case.kernel]
    ways = {f"formula {i}": bound(case, f, inputs(case, arrays)) for i, f in enumerate(formulas)}
    if case.kernel in IN_PLACE:
        tensors = [torch.from_numpy(array) for array in arrays.values()]
        ways["in place"] = bound(case, IN_PLACE[case.kernel], tensors)
    return ways


def inductor(case: Case, arrays: Arrays) -> dict[str, Run]:
    tensors, ways = inputs(case, arrays), {}
    for i, formula in enumerate(FORMULAS[case.kernel]):
        function = torch.compile(formula, dynamic=True, fullgraph=True)
        code = "".join(run_and_get_code(function, *tensors)[1])
        # When its test of the compiler fails, Inductor emits scalar loops without a word.
        if "cpp_fused" in code and "at::vec" not in code:
            raise RuntimeError("Inductor's loops are not vectorised")
        ways[f"formula {i}"] = bound(case, function, tensors)
    return ways
