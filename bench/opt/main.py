"""Times the output of `opt` against gcc, OpenBLAS, PyTorch and Halide, by the wall clock.

Contenders take turns, and each result is compared with gcc's. They are:
  gcc       -O3 -march=native
  fast      the same with -ffast-math, restrict and libmvec
  openblas  where it has a routine
  eager     PyTorch
  inductor  torch.compile with dynamic=True
  halide    the better of its autoschedulers, if it installs
  exact     `opt`, which must give gcc's bits under -ffp-contract=off
  ours      `opt --fast-math`
The exit status is 1 if a target is missed or a contender fails.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from cases import BENCH_CASES, CASES
from contenders import MODULES, OURS, SERIAL, Contender, Failure, halide_installs

import report

OPT_FLAGS = {"exact": [], "ours": ["--fast-math"]}


def some_of(known: Iterable[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(known):
            raise argparse.ArgumentTypeError(f"`{unknown.pop()}` is not one of {', '.join(known)}")
        return [name for name in known if name in text.split(",")]

    return names


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("everyshape")
    parser.add_argument("-k", "--kernels", type=some_of(CASES), default=list(CASES), metavar="A,B")
    parser.add_argument(
        "-c", "--contenders", type=some_of(MODULES), default=list(MODULES), metavar="A,B"
    )
    parser.add_argument("-t", "--threads", type=int, choices=(1, 2), help="only this many")
    parser.add_argument("-r", "--rounds", type=int, default=6, help="turns for each contender")
    parser.add_argument("-v", "--verbose", action="store_true", help="name each fastest way")
    return parser.parse_args()


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.times: report.Times = {}
        self.opt_seconds: dict[str, float] = {}
        self.failures: list[str] = []

    def optimise(self, kernel: str, mode: str) -> None:
        output = self.folder / f"{kernel}.{mode}.c"
        command = [self.options.everyshape, "opt", CASES[kernel].path, "-o", output]
        start = time.perf_counter()
        if status := subprocess.run([*command, *OPT_FLAGS[mode]]).returncode:
            self.failures.append(f"{kernel}, {mode}: `opt` ended with status {status}")
        seconds = time.perf_counter() - start
        self.opt_seconds[kernel] = max(seconds, self.opt_seconds.get(kernel, 0))

    def ask(self, contenders: list[Contender], about: str, *call: str) -> dict[Contender, Any]:
        """These work on the call at the same time. One that fails has no answer."""
        answers = {}
        for contender in contenders:
            contender.send(*call)
        for contender in contenders:
            try:
                answers[contender] = contender.receive()
            except Failure as failure:
                self.failures.append(f"{about}, {contender.name} on {contender.threads}: {failure}")
        return answers

    def time_case(self, case: str, contenders: list[Contender]) -> None:
        if case not in BENCH_CASES:
            contenders = [c for c in contenders if c.name in ("openblas", *OURS)]
        # The first goes alone, so that the expected result is computed once.
        ready = self.ask(contenders[:1], case, "prepare", case)
        ready |= self.ask(contenders[1:], case, "prepare", case)
        best = {}
        for _ in range(self.options.rounds):
            for contender in [c for c, applies in ready.items() if applies]:
                answer = self.ask([contender], case, "turn")
                ready[contender] = bool(answer)
                best |= answer
        for contender, (seconds, way) in best.items():
            self.times[case, contender.name, contender.threads] = seconds
            if self.options.verbose:
                print(f"  {contender.name} on {contender.threads}: {way}")

    def run(self) -> bool:
        names, cases = self.options.contenders, self.options.kernels
        counts = [self.options.threads] if self.options.threads else [1, 2]
        if "halide" in names and not halide_installs():
            print("halide: absent, since it did not install")
            names.remove("halide")
        for kernel in dict.fromkeys(CASES[case].kernel for case in cases):
            for mode in set(names) & set(OURS):
                self.optimise(kernel, mode)
        with contextlib.ExitStack() as stack:
            contenders = []
            for name in names:
                for threads in [1] if name in SERIAL else counts:
                    contenders.append(Contender(name, threads, self.folder))
                    stack.callback(contenders[-1].stop)
            versions = self.ask(contenders, "start", "version")
            print(*{f"\n{c.name}: {text}": 0 for c, text in versions.items() if text}, sep="")
            print(report.heading(names))
            for case in cases:
                self.time_case(case, list(versions))
                for threads in counts:
                    print(report.row(self.times, case, names, threads), flush=True)
        if self.opt_seconds:
            print("\nSeconds in `opt`, in the slower mode")
            print(*(f"{name:17}{took:7.2f}" for name, took in self.opt_seconds.items()), sep="\n")
        met = report.targets(self.times, counts, self.opt_seconds)
        print(*(f"{'met' if ok else 'MISSED':8}{text}" for text, ok in met.items()), sep="\n")
        for failure in self.failures:
            print(f"{'FAILED':8}{failure}")
        return all(met.values()) and not self.failures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not Bench(parse_options(), Path(scratch)).run())
