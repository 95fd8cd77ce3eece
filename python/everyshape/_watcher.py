"""Holds the explored functions to what a proof takes for granted: that they run the same
instructions on symbolic integers as on ints, and that a call leaves nothing for the next to read.

A path that is watched is run on ints to fill any cache, on symbolic integers, and on ints again.
"""

import sys
import time
from collections.abc import Callable, Iterable
from types import CodeType, FrameType, FunctionType
from typing import Any, TypeAlias

from ._bytecode import steps_of
from ._core import PathAbandoned
from ._identity import Probe, probes_of
from ._places import PACKAGE, is_users_code, is_users_file
from ._reach import Contents, first_changed, state_of

Tracer: TypeAlias = Callable[[FrameType, str, Any], Any]

WARMING, ON_SYMBOLS, ON_INTS = range(3)
MAX_STEPS = 2**22
"""Of one call, unless there is a time limit."""

# A watched instruction takes some thirty times as long, so a long exploration watches a sample.
_FREE_STEPS, _STEPS_PER_PATH, _STEPS_PER_OBJECT = 250_000, 10, 20
_STEPS_PER_LOOK = 2**12
_TELLS = "tells"


class Watcher:
    def __init__(self, functions: Iterable[object], seconds: float | None) -> None:
        self.doubt: str | None = None
        """Unless None, why nothing is proved."""
        self.place: str | None = None
        """Of the first step at which a call went another way, or did not end."""
        self._functions = list(functions)
        self._deadline = time.monotonic() + seconds if seconds else None
        self._allowance = _FREE_STEPS
        self._tracers: dict[int, tuple[CodeType, Tracer | None]] = {}
        self._traces: dict[tuple[int, int], list[str]] = {}
        self._trace: list[str] = []
        self._stage = WARMING
        self._state: Contents | None = None
        self._is_endless = False

    def begin_path(self, insists: bool) -> bool:
        """Whether this one is to be watched."""
        self._allowance += _STEPS_PER_PATH
        self._traces.clear()
        self._state = None
        return bool(insists) or self._allowance > 0

    def call(self, stage: int, role: int, function: Any, arguments: dict[str, Any]) -> object:
        if stage == ON_INTS and self._state is None and not self.doubt:
            self._state = state_of(self._functions)
            self._allowance -= _STEPS_PER_OBJECT * len(self._state)
        self._stage, self._is_endless = stage, False
        self._trace = self._traces[stage, role] = []
        outer = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Else Python 3.12 reports none in any frame.
        sys.settrace(self._enter)
        try:
            return function(**arguments)
        finally:
            sys.settrace(outer)
            self._allowance -= len(self._trace)
            if self._is_endless:
                raise PathAbandoned("a run did not end")

    def end_path(self) -> int | None:
        """The first role whose function has told symbolic integers from ints."""
        changed = first_changed(self._state or [])
        if changed is not None:
            self.doubt = f"a call depends on earlier ones, or on chance, through {name_of(changed)}"
        for (stage, role), trace in self._traces.items():
            plain = self._traces.get((ON_INTS, role), trace)
            if stage == ON_SYMBOLS and trace != plain:
                pairs = enumerate(zip(trace, plain, strict=False))
                common = next((i for i, (a, b) in pairs if a != b), min(len(trace), len(plain)))
                self.place = self.place or (_place_of(trace[common - 1]) if common else None)
                return role
        return None

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Tracer | None:
        code = frame.f_code
        if id(code) not in self._tracers:
            probes = probes_of(code, frame.f_globals) if _is_users(frame) else None
            self._tracers[id(code)] = code, None if probes is None else self._tracer(code, probes)
        tracer = self._tracers[id(code)][1]
        if tracer:
            frame.f_trace = tracer  # From Python 3.13 on, it must come first.
            frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return tracer

    def _tracer(self, code: CodeType, probes: dict[int, Probe]) -> Tracer:
        marks = {s.offset: f"{code.co_filename}:{s.line}:{s.offset}" for s in steps_of(code)}

        def note(frame: FrameType, event: str, _argument: Any) -> Tracer:
            offset, trace = frame.f_lasti, self._trace
            if event == "opcode" and offset in marks:
                trace.append(marks[offset])
                if offset in probes and self._stage == ON_SYMBOLS:
                    trace += [_TELLS] * probes[offset].may_tell(frame)
                elif not len(trace) % _STEPS_PER_LOOK:
                    self._expect_an_end()
            return note

        return note

    def _expect_an_end(self) -> None:
        if time.monotonic() > self._deadline if self._deadline else len(self._trace) > MAX_STEPS:
            self._is_endless = True
            self.place = self.place or _place_of(self._trace[-1])
            raise PathAbandoned


def _is_users(frame: FrameType) -> bool:
    """Code that has no file, as a dataclass's, belongs to its module, or else to its caller."""
    while frame.f_code.co_filename == "<string>" and frame.f_globals.get("__name__") != "__main__":
        if file := frame.f_globals.get("__file__"):
            return is_users_file(file)
        if str(frame.f_globals.get("__name__")).startswith("namedtuple_"):
            return False
        if not frame.f_back or frame.f_back.f_code.co_filename.startswith(PACKAGE):
            return True
        frame = frame.f_back
    return is_users_code(frame.f_code)


def _place_of(mark: str) -> str:
    return mark.rpartition(":")[0]


def name_of(value: object) -> str:
    """For a message about an object that has changed."""
    if isinstance(value, FunctionType):
        return f"a global variable of `{value.__name__}`"
    kind = type(value).__name__
    return f"`{getattr(value, '__name__', kind)}`" if callable(value) else f"a `{kind}`"
