"""Puts one question to the extension, and words its answer."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from . import _core
from ._places import PACKAGE, place_of_exception, place_of_function
from ._plan import Planner
from ._progress import ProgressBar, is_on_terminal
from ._raising import is_about_to_raise
from ._reach import first_changed, state_of
from ._type_tests import find_type_test
from ._watcher import Watcher, name_of
from .result import Budget, Raised, Result, Verdict, first_line

Function: TypeAlias = Callable[..., Any]
Partial: TypeAlias = Literal["f", "g", "both"] | bool

_ROLES = ("f", "g", "compare", "assume")


@dataclass
class Question:
    f: Function
    g: Function | None
    """None if `f` is a property."""
    compare: Function | None
    assume: Function | None
    partial: Partial
    budget: Budget | int | None
    progress: bool | None
    test_points: int = 0
    """Unless 0, `g` is run on plain inputs only: at up to this many points of each path."""
    planner: Planner = field(default_factory=Planner)
    internal_files: tuple[str, ...] = (PACKAGE,)

    @property
    def functions(self) -> tuple[Function | None, ...]:
        return self.f, self.g, self.compare, self.assume


def expect_function(role: str, function: object, names: Mapping[str, object] | None) -> None:
    if not callable(function):
        raise TypeError(f"`{role}` must be a function, not {function!r}")
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return  # Some functions written in C do not tell.
    try:
        signature.bind(None, None) if names is None else signature.bind(**names)
    except TypeError as error:
        wanted = "two outputs" if names is None else "the parameters of the spec"
        raise TypeError(f"`{role}` does not take {wanted}: {error}") from None


def _explore(question: Question, spec: Mapping[str, object]) -> dict[str, Any]:
    plan = question.planner.plan(spec)
    for role, function in zip(_ROLES, question.functions, strict=True):
        if function is not None or role == "f":
            expect_function(role, function, None if role == "compare" else spec)
    if question.partial not in ("f", "g", "both", True, False):
        raise _core.Error(f"`partial` is 'f', 'g' or 'both', not {question.partial!r}")
    partial = question.partial in ("f", "both", True), question.partial in ("g", "both", True)
    budget = question.budget if isinstance(question.budget, Budget) else Budget(question.budget)
    shows_progress = is_on_terminal() if question.progress is None else question.progress
    bar = ProgressBar() if shows_progress else None
    watcher, constants = Watcher(question.functions, budget.seconds), state_of([*spec.values()])
    try:
        found = _core.explore(
            plan,
            question.functions,
            partial,
            question.test_points,
            budget.paths or 0,
            budget.seconds or 0,
            bar,
            functools.partial(is_about_to_raise, question.planner.makes_symints),
            None if question.test_points else watcher,
            question.internal_files,
        )
    finally:
        if bar:
            bar.close()
    changed = first_changed(constants, allows_new_keys=True)
    if changed is not None and not watcher.doubt:
        watcher.doubt = f"a call has changed a constant of the spec, in {name_of(changed)}"
    return found | {"doubt": watcher.doubt, "watched_place": watcher.place}


def _explain(question: Question, found: dict[str, Any]) -> tuple[str, str | None]:
    reason, place = found["reason"], found["place"]
    if reason == "a run did not end":
        place = found["watched_place"] or place
    elif place is None and found["mismatch"]:
        role, error = found["mismatch"]
        effect = "goes another way" if found["watched_place"] else "gives another result"
        effect = f"raises {first_line(error)}" if error else effect
        reason += f", because on symbolic integers `{_ROLES[role]}` {effect}"
        place = error and place_of_exception(error, question.internal_files)
        place = place or found["watched_place"] or place_of_function(question.functions[role])
    elif place is None and found["first_error"] and not found["returned"]:
        reason += f"; the first raised {first_line(found['first_error'])}"
        place = place_of_exception(found["first_error"], question.internal_files)
    elif place is None and ("comparison" in reason or "enumerated" in reason):
        reason += ", in judging the outputs"
        place = place_of_function(question.f)
    elif place is None and ("output" in reason or "call" in reason):
        place = place_of_function(question.f)
    return reason, place


def _name_of(role: str, function: object) -> str:
    name = getattr(function, "__name__", None)
    return name if isinstance(name, str) and name.isidentifier() else role


def ask(question: Question, spec: Mapping[str, object]) -> Result:
    found = _explore(question, spec)
    names = tuple(map(_name_of, _ROLES, [question.f, question.g][: 2 if question.g else 1]))
    common = found["paths"], found["returned"], found["skipped"], names
    if found["verdict"] == "fails":
        witness, *replies = found["failure"]
        outputs = tuple(Raised(value) if raised else value for value, raised in replies)
        smallest = found["smallest"] and not question.test_points
        verdict: Verdict = "differ" if question.g else "fails"
        return Result(verdict, *common, witness, outputs[: len(names)], smallest)
    if found["verdict"] == "unknown":
        reason, place = _explain(question, found)
        return Result("unknown", *common, reason=reason, place=place)
    if question.test_points:
        return Result("tested", *common)
    if found["doubt"]:
        return Result(
            "unknown", *common, reason=found["doubt"], place=place_of_function(question.f)
        )
    if place := find_type_test([*question.functions, spec], question.planner.makes_symints):
        reason = "this test can tell a symbolic integer from an int; " + (
            "write isinstance(x, (int, torch.SymInt))"
            if question.planner.makes_symints
            else "write isinstance(x, int)"
        )
        return Result("unknown", *common, reason=reason, place=place)
    return Result("equivalent" if question.g else "always", *common)
