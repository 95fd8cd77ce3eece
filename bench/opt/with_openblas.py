"""The kernels that OpenBLAS has a routine for. OPENBLAS names the library."""

import ctypes
import functools
import os
from pathlib import Path

import numpy as np
from cases import Arrays, Case, Run

ROW_MAJOR, AS_IS, TRANSPOSED = 101, 111, 112
BEST_CORES = {
    "avx512vl": {"SkylakeX", "Cooperlake", "SapphireRapids"},
    "avx2": {"Haswell", "Zen"},
}

BLAS = ctypes.CDLL(os.environ["OPENBLAS"])
BLAS.openblas_get_corename.restype = BLAS.openblas_get_config.restype = ctypes.c_char_p


def version() -> str:
    """Fails if the library fell back on the routines of an older CPU."""
    core = BLAS.openblas_get_corename().decode()
    features = Path("/proc/cpuinfo").read_text().split()
    best = next((cores for feature, cores in BEST_CORES.items() if feature in features), {core})
    if core not in best:
        raise RuntimeError(f"OpenBLAS chose {core}; set OPENBLAS_CORETYPE to one of {best}")
    return f"{BLAS.openblas_get_config().decode().split()[1]}, {core}"


def bound(routine: str, *arguments: int | float | np.ndarray) -> Run:
    """Converts the arguments once. A matrix stands for its address and its leading dimension."""
    converted: list[object] = [ROW_MAJOR]
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            converted += [ctypes.c_void_p(argument.ctypes.data), argument.strides[0] // 4]
        else:
            converted.append(ctypes.c_float(argument) if isinstance(argument, float) else argument)
    function = BLAS[f"cblas_{routine}"]
    function.restype = None
    return functools.partial(function, *converted)


def gemm(a: np.ndarray, b: np.ndarray, c: np.ndarray, b_is: int = AS_IS, beta: float = 0.0) -> Run:
    return bound("sgemm", AS_IS, b_is, *c.shape, a.shape[1], 1.0, a, b, beta, c)


def in_turn(*steps: Run) -> Run:
    def run() -> None:
        for step in steps:
            step()

    return run


def matmul_bias_relu(a: np.ndarray, b: np.ndarray, bias: np.ndarray, c: np.ndarray) -> Run:
    zeros = np.zeros_like(bias)  # NumPy's maximum is slower against a scalar.
    return in_turn(
        lambda: np.copyto(c, bias), gemm(a, b, c, beta=1.0), lambda: np.maximum(c, zeros, out=c)
    )


def bmm_nt(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> Run:
    return in_turn(*(gemm(*matrices, TRANSPOSED) for matrices in zip(a, b, c, strict=True)))


def transpose(a: np.ndarray, b: np.ndarray) -> Run:
    return bound("somatcopy", TRANSPOSED, *a.shape, 1.0, a, b)


def colsum(a: np.ndarray, s: np.ndarray) -> Run:
    ones = np.ones(len(a), np.float32)
    product = bound("sgemv", TRANSPOSED, *a.shape, 1.0, a, ones, 0.0, s)
    return lambda alive=ones: product()


ROUTINES = {
    "matmul": gemm,
    "matmul_bias_relu": matmul_bias_relu,
    "bmm_nt": bmm_nt,
    "transpose": transpose,
    "colsum": colsum,
}


def openblas(case: Case, arrays: Arrays) -> dict[str, Run]:
    routine = ROUTINES.get(case.kernel)
    return {"cblas": routine(*arrays.values())} if routine else {}
