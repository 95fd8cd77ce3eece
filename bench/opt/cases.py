"""A kernel at one size: its source, its parameters, and the data that every contender gets."""

import hashlib
import math
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

KERNELS = Path(__file__).resolve().parent / "kernels"
CACHE = KERNELS.parents[2] / "build-opt"

Arrays = dict[str, np.ndarray]
# One way to run a kernel. It returns the result, or None if that is in the kernel's own arrays.
Run = Callable[[], object]

NOISE = np.random.default_rng(0).uniform(-1, 1, 1_000_003).astype(np.float32)


@dataclass
class Parameter:
    name: str
    type: str
    constant: bool
    extents: list[str]


@dataclass
class Case:
    name: str
    kernel: str
    sizes: dict[str, int]

    @property
    def path(self) -> Path:
        return KERNELS / f"{self.kernel}.c"

    @property
    def signature(self) -> str:
        return re.findall(r"^void \w+\((.*?)\)\s*\{", self.path.read_text(), re.M | re.S)[0]

    @property
    def parameters(self) -> list[Parameter]:
        return [
            Parameter(name, kind, bool(constant), re.findall(r"\[(.*?)\]", extents))
            for constant, kind, name, extents in re.findall(
                r"(const )?(\w+) (\w+)([^,]*)", self.signature
            )
        ]

    @property
    def outputs(self) -> list[str]:
        scratch = re.findall(r"\w+", "".join(re.findall(r"scratch (.*)", self.path.read_text())))
        written = [p.name for p in self.parameters if p.extents and not p.constant]
        return [name for name in written if name not in scratch]

    def allocate(self) -> Arrays:
        return {
            p.name: aligned([eval(extent, {}, self.sizes) for extent in p.extents])
            for p in self.parameters
            if p.extents
        }


def aligned(shape: list[int]) -> np.ndarray:
    """Starts on a cache line, as PyTorch's and Halide's own buffers do."""
    count = math.prod(shape)
    block = np.empty(count + 16, np.float32)
    start = -block.ctypes.data % 64 // 4
    return block[start : start + count].reshape(shape)


def fill(arrays: Arrays) -> None:
    """The same numbers every time. They repeat with a prime period, since drawing is slow."""
    for number, array in enumerate(arrays.values()):
        flat, noise = array.reshape(-1), np.roll(NOISE, 77_777 * number)
        for start in range(0, flat.size, noise.size):
            flat[start : start + noise.size] = noise[: flat.size - start]


def cached(name: str, suffix: str, key: object, make: Callable[[Path], object]) -> Path:
    """The file that `make` writes for this key. An interrupted run leaves no half of one."""
    path = CACHE / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}{suffix}"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            make(draft := Path(folder, path.name))
            draft.replace(path)
    return path


def bench_case(path: Path) -> Case:
    sizes = re.findall(r"(\w+)=(\d+)", path.read_text().splitlines()[0])
    return Case(path.stem, path.stem, {name: int(size) for name, size in sizes})


BENCH_CASES = {path.stem: bench_case(path) for path in sorted(KERNELS.glob("*.c"))}
OTHER_SHAPES = {
    name: Case(name, "matmul", BENCH_CASES["matmul"].sizes | sizes)
    for name, sizes in {
        "matmul_1024": {"m": 1024, "n": 1024, "k": 1024},
        "matmul_m4": {"m": 4},
        "matmul_m4_1024": {"m": 4, "n": 1024, "k": 1024},
    }.items()
}
CASES = BENCH_CASES | OTHER_SHAPES
