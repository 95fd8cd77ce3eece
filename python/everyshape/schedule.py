"""Transforming loops, one proved step at a time.

A loop is named by its counter. Where several have one counter, the later ones are `i_1`, `i_2` and
so on.
"""

import threading
from typing import Literal

from . import _core
from ._core import Error
from ._reports import Strings
from ._request import Language, Paths, Source, Target, request_of
from .compiler import Kernel


class Refused(Error):
    """A step that is not proved to keep the results. The schedule is as it was."""

    def __init__(
        self,
        reason: str,
        kind: Literal["RAW", "WAR", "WAW"] | None = None,
        buffer: str | None = None,
        witness: dict[str, int] | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.kind = kind
        """Of the dependence that the step would break, if that is the reason."""
        self.buffer = buffer
        self.witness = witness
        """Sizes that show the dependence; None if it is only not ruled out."""


class Schedule:
    """The loops of one function. Each step changes it and returns it, or raises `Refused`."""

    def __init__(
        self,
        source: Source,
        *,
        function: str | None = None,
        shape: Strings = (),
        assume: Strings = (),
        clang_flags: Strings = (),
        contracts: Paths = (),
        language: Language = "c",
        fast_math: bool = False,
        target: Target = "native",
    ) -> None:
        request = request_of(
            source, language, function, shape, assume, clang_flags, contracts, fast_math, target
        )
        self._state = _core.Schedule(request)
        self._lock = threading.Lock()
        self._steps: list[str] = []

    @property
    def loops(self) -> list[str]:
        """Their names, in the order of the text."""
        with self._lock:
            return self._state.loops()

    @property
    def explanation(self) -> str:
        """A line for each step so far."""
        return "\n".join(self._steps)

    def __str__(self) -> str:
        with self._lock:
            return self._state.text(False)

    def __repr__(self) -> str:
        return f"<Schedule of the loops {self.loops}>"

    def to_c(self) -> str:
        """The source, with these loops in front of the original ones."""
        with self._lock:
            return self._state.text(True)

    def compile(self) -> Kernel:
        """Of the loops as they are now. Later steps do not change it."""
        with self._lock:
            return Kernel(self._state.compile(), "".join(f"{step}\n" for step in self._steps))

    def _step(self, step: str, names: tuple[str, ...], *numbers: int) -> "Schedule":
        with self._lock:
            refusal = self._state.step(step, names, *numbers)
            if refusal is None:
                self._steps.append(" ".join([step, *names, *map(str, numbers)]))
                return self
        reason, kind, buffer, witness = refusal
        raise Refused(reason, kind, buffer, None if witness is None else dict(witness))

    def split(self, loop: str, factor: int, tail: Literal["loop", "mask"] = "loop") -> "Schedule":
        """Makes `i_outer` and `i_inner` of `i`. What is left over runs in `i_tail`, or masked."""
        if tail not in ("loop", "mask"):
            raise Error(f"the tail is 'loop' or 'mask', not {tail!r}")
        return self._step("split" if tail == "loop" else "split_with_mask", (loop,), factor)

    def tile(self, outer: str, inner: str, outer_factor: int, inner_factor: int) -> "Schedule":
        """Makes `i_outer`, `j_outer`, `i_inner`, `j_inner` of `i` and the `j` directly inside."""
        return self._step("tile", (outer, inner), outer_factor, inner_factor)

    def reorder(self, *loops: str) -> "Schedule":
        """Puts loops that lie directly inside each other in that order, from the outermost."""
        return self._step("reorder", loops)

    def fuse(self, first: str, second: str, delay: int = 0) -> "Schedule":
        """Joins neighbours, under the first name. The second runs `delay` iterations behind."""
        return self._step("fuse", (first, second), delay)

    def distribute(self, loop: str, count: int = 1) -> "Schedule":
        """Ends the loop after `count` statements of its body, and puts the rest in a second one."""
        return self._step("distribute", (loop,), count)

    def flatten(self, outer: str, inner: str) -> "Schedule":
        """Makes one loop, `i_flat`, of `i` and the loop directly inside it."""
        return self._step("flatten", (outer, inner))

    def skew(self, outer: str, inner: str, factor: int = 1) -> "Schedule":
        """Adds factor * `outer` to the counter of `inner`."""
        return self._step("skew", (outer, inner), factor)

    def unroll(self, loop: str, factor: int = 0) -> "Schedule":
        """Writes the body out `factor` times; with 0, as often as a constant loop runs."""
        return self._step("unroll", (loop,), factor)

    def unroll_and_jam(self, loop: str, factor: int) -> "Schedule":
        """Runs `factor` iterations side by side through the loops inside."""
        return self._step("unroll_and_jam", (loop,), factor)

    def expand_scalar(self, local: str, loop: str) -> "Schedule":
        """Gives a local of the loop's body one element for each iteration."""
        return self._step("expand_scalar", (local, loop))

    def keep_in_register(self, buffer: str, loop: str) -> "Schedule":
        """Holds the one element of the buffer that an iteration writes in a scalar."""
        return self._step("keep_in_register", (buffer, loop))

    def peel_borders(self, loop: str) -> "Schedule":
        """Moves the iterations at which a test of the counter fails into loops before and after."""
        return self._step("peel_borders", (loop,))

    def inline(self, buffer: str) -> "Schedule":
        """Replaces each read of a buffer by the expression that was stored there."""
        return self._step("inline", (buffer,))

    def compute_at(self, buffer: str, loop: str) -> "Schedule":
        """Computes, in each iteration, the part of the buffer that it reads, into a temporary."""
        return self._step("compute_at", (buffer, loop))

    def pack(self, buffer: str, loop: str) -> "Schedule":
        """Copies what an iteration reads of the buffer into a temporary, in the order of reads."""
        return self._step("pack", (buffer, loop))

    def remove_dead_stores(self) -> "Schedule":
        """Removes the stores that are proved to be overwritten unread, or that nothing reads."""
        return self._step("remove_dead_stores", ())

    def vectorise(self, loop: str, lanes: int = 0) -> "Schedule":
        """With 0 lanes, as many as the target has. Sums of floats need `fast_math`."""
        return self._step("vectorise", (loop,), lanes)

    def parallelise(self, loop: str) -> "Schedule":
        """Shares the iterations out among threads."""
        return self._step("parallelise", (loop,))

    def auto(self) -> "Schedule":
        """Takes the steps that `opt` would. `explanation` lists them, and those it refused."""
        with self._lock:
            self._steps += self._state.automatically()
        return self
