"""Measures each kind of input at its usual size, and at ten times that.

usage: scale.py EVERYSHAPE
"""

import gzip
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from onnx_shapes import SOURCE, repeated
from processes import Cost, cost_of

import onnx

ROUNDS = 3
MOST_GROWTH = 20


def functions(count: int) -> str:
    return "".join(
        f"// everyshape: shape a[m * n + {k}], y[m]\n"
        f"void sums{k}(long m, long n, const float *a, float *y) {{\n"
        "  for (long i = 0; i < m; i++)\n"
        f"    for (long j = 0; j < n; j++) y[i] += a[i * n + j + {k}];\n}}\n"
        for k in range(count)
    )


def loops(count: int) -> str:
    body = "".join(
        f"  for (long i = {k}; i < n; i++) y[i] += x[i - {k}] * {k + 1};\n" for k in range(count)
    )
    return f"void taps(long n, const float x[n], float y[n]) {{\n{body}}}\n"


def unrolled(count: int) -> str:
    body = "".join(f"    y[i + {k}] = x[i + {k}] * {k + 1};\n" for k in range(count))
    return (
        "void scale(long n, const float x[n], float y[n]) {\n"
        f"  for (long i = 0; i + {count} <= n; i += {count}) {{\n{body}  }}\n}}\n"
    )


def statements(count: int) -> str:
    body = "".join(
        f"for (int64_t i = 0ll; i < n; i++) {{ B[{k}ll, i] = A[i + {k}ll]; }}\n"
        for k in range(count)
    )
    return f"int64_t n;\nfloat A[n + {count}ll];\nfloat B[{count}ll, n];\n{{\n{body}}}\n"


def questions(count: int) -> str:
    line = '{{"vars": {{"i": [0, null], "j": [0, null], "m": [1, null], "n": [1, null]}}, '
    line += '"assume": ["i < m", "j < n"], "claim": "i * (n + {k}) + j < m * (n + {k})"}}\n'
    return "".join(line.format(k=k) for k in range(count))


def llamas(count: int) -> bytes:
    model = onnx.load_from_string(gzip.decompress(SOURCE.read_bytes()))
    return bytes(repeated(model, count).SerializeToString())


class Job(NamedTuple):
    command: str
    unit: str
    usual: int
    extension: str
    make: Callable[[int], str | bytes]


JOBS = [
    Job("check", "functions of a C file", 30, "c", functions),
    Job("check", "loops of a C function", 20, "c", loops),
    Job("check", "statements of a C loop", 32, "c", unrolled),
    Job("check", "loops of a .te file", 100, "te", statements),
    Job("bounds", "loops of a .te file", 100, "te", statements),
    Job("deps", "functions of a C file", 30, "c", functions),
    Job("opt", "functions of a C file", 10, "c", functions),
    Job("prove --batch", "questions", 1000, "jsonl", questions),
    Job("check", "Llama of 7,433 nodes", 1, "onnx", llamas),
    Job("shapes", "Llama of 7,433 nodes", 1, "onnx", llamas),
]


def measure(program: str, job: Job, count: int, folder: Path) -> Cost:
    path, content = folder / f"input.{job.extension}", job.make(count)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return min(cost_of(program, *job.command.split(), path) for _ in range(ROUNDS))


def main(program: str, folder: Path) -> bool:
    print(f"\n{'':46}{'usual':>18}{'ten times':>18}  growth; limit {MOST_GROWTH}")
    is_met = True
    for job in JOBS:
        usual, large = (measure(program, job, job.usual * times, folder) for times in (1, 10))
        growths = [after / before for before, after in zip(usual, large, strict=True)]
        missed = "  MISSED" * (max(growths) > MOST_GROWTH)
        is_met &= not missed
        costs = "".join(f"{c.seconds * 1e3:8.0f} ms{c.megabytes:4.0f} MB" for c in (usual, large))
        name = f"{job.command}, {job.usual} {job.unit}"
        print(f"{name:46}{costs}  {growths[0]:5.1f} {growths[1]:4.1f}{missed}", flush=True)
    return is_met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(sys.argv[1], Path(scratch)))
