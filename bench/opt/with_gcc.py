"""The contenders that are C: the source as it is, with every liberty, and as `opt` wrote it."""

import ctypes
import functools
import os
import platform
import re
import subprocess
from pathlib import Path

from cases import Arrays, Case, Run, cached

GCC = ["gcc", "-O3", "-march=native", "-fPIC", "-shared"]
EXACT = "-ffp-contract=off"


@functools.cache
def toolchain() -> str:
    """Differs between compilers and between CPUs."""
    return subprocess.check_output([*GCC, "-Q", "--help=target", "--version"], text=True)


def compiled(case: Case, arrays: Arrays, source: str, *flags: str) -> Run:
    def build(library: Path) -> None:
        command = [*GCC, *flags, "-xc", "-", "-lm", "-o", str(library)]
        subprocess.run(command, input=source, text=True, check=True)

    library = cached(f"gcc-{case.kernel}", ".so", (source, flags, toolchain()), build)
    function = ctypes.CDLL(str(library))[case.kernel]
    function.restype = None
    arguments = [
        ctypes.c_void_p(arrays[p.name].ctypes.data)
        if p.extents
        else getattr(ctypes, f"c_{p.type}")(case.sizes[p.name])
        for p in case.parameters
    ]
    return functools.partial(function, *arguments)


def reference(case: Case, arrays: Arrays) -> Run:
    return compiled(case, arrays, case.path.read_text(), EXACT)


def gcc(case: Case, arrays: Arrays) -> dict[str, Run]:
    return {"-O3": compiled(case, arrays, case.path.read_text())}


def fast(case: Case, arrays: Arrays) -> dict[str, Run]:
    """Under -ffast-math, glibc's headers and -lm bring in libmvec."""
    restricted = re.sub(r"(\w)\[", r"\1[restrict ", case.signature)
    source = case.path.read_text().replace(case.signature, restricted)
    ways = {"usual vectors": compiled(case, arrays, source, "-ffast-math")}
    if platform.machine() == "x86_64":
        widest = "-mprefer-vector-width=512"
        ways["widest vectors"] = compiled(case, arrays, source, "-ffast-math", widest)
    return ways


def optimised(case: Case, arrays: Arrays, mode: str, *flags: str) -> dict[str, Run]:
    source = Path(os.environ["OPTIMISED"], f"{case.kernel}.{mode}.c").read_text()
    return {"opt": compiled(case, arrays, source, "-fopenmp", *flags)}


def ours(case: Case, arrays: Arrays) -> dict[str, Run]:
    return optimised(case, arrays, "ours")


def exact(case: Case, arrays: Arrays) -> dict[str, Run]:
    return optimised(case, arrays, "exact", EXACT)
