"""One contender at one number of threads, in a process of its own, so that no runtime is shared.

usage: worker.py MODULE CONTENDER THREADS
Each line of input is a call of a method of `Worker`, in JSON. Each gets one line in reply.
"""

import importlib
import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import with_gcc
from cases import CASES, Arrays, Case, Run, cached, fill

TOLERANCE = 1e-4  # Relative to the largest element.
TURN_SECONDS = 0.06
HOPELESS = 1.5  # A way that is so many times slower than the contender's best is dropped.


def expected(case: Case, arrays: Arrays) -> list[np.ndarray]:
    """What gcc makes of the source."""

    def compute(path: Path) -> None:
        fill(arrays)
        with_gcc.reference(case, arrays)()
        np.save(path, [arrays[name] for name in case.outputs])

    key = case, case.path.read_text(), Path(__file__).with_name("cases.py").read_text()
    return list(np.load(cached(f"result-{case.name}", ".npy", key, compute), mmap_mode="r"))


def agrees(got: np.ndarray, wanted: np.ndarray, exactly: bool) -> bool:
    if got.shape != wanted.shape or not got.flags.c_contiguous:
        return False
    if exactly:
        return np.array_equal(got.view(np.uint32), wanted.view(np.uint32))
    limit = TOLERANCE * max(wanted.max(), -wanted.min())
    parts = (np.array_split(a.reshape(-1), a.size // 100_000 + 1) for a in (got, wanted))
    return all(np.abs(a - b).max() <= limit for a, b in zip(*parts, strict=True))


def seconds(run: Run) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def wait_until_idle() -> None:
    """A pool spins for a while after its work, and would take a core from the next contender."""
    for _ in range(100):
        start = time.process_time()
        time.sleep(0.012)
        if time.process_time() - start < 0.001:
            return
    raise RuntimeError("its threads never rest")


class Worker:
    def __init__(self, module: str, contender: str) -> None:
        self.module, self.contender = importlib.import_module(module), contender
        self.arrays: Arrays = {}
        self.ways: dict[str, Run] = {}
        self.best: dict[str, float] = {}

    def version(self) -> str:
        return self.module.version() if hasattr(self.module, "version") else ""

    def prepare(self, name: str) -> bool:
        """Builds and checks each way to run the case, which also warms it up. False if none."""
        case = CASES[name]
        self.ways, self.best, self.arrays = {}, {}, case.allocate()
        results = expected(case, self.arrays)
        self.ways = getattr(self.module, self.contender)(case, self.arrays)
        for way, run in self.ways.items():
            fill(self.arrays)
            returned = run()
            for output, wanted in zip(case.outputs, results, strict=True):
                got = self.arrays[output] if returned is None else np.asarray(returned)
                if not agrees(got, wanted, exactly=self.contender == "exact"):
                    raise RuntimeError(f"`{output}` differs from gcc's ({way})")
        return bool(self.ways)

    def turn(self) -> tuple[float, str]:
        """Times each way for a moment. Gives the best time so far, and the way that took it."""
        seen_before = bool(self.best)
        for way, run in self.ways.items():
            times = [self.best.get(way, float("inf"))]
            end = time.perf_counter() + TURN_SECONDS
            while time.perf_counter() < end:
                times.append(seconds(run))
            self.best[way] = min(times)
        least, winner = min((best, way) for way, best in self.best.items())
        if seen_before:
            self.ways = {w: run for w, run in self.ways.items() if self.best[w] < HOPELESS * least}
        return least, winner


def main(module: str, contender: str, threads: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a library prints is not a reply.
    worker = None
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            worker = worker or Worker(module, contender)
            reply = {"value": getattr(worker, method)(*arguments)}
            if int(threads) > 1:
                wait_until_idle()
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
