"""Tells where a value can only go into an error message, and so need not be enumerated."""

import functools
import sys
from types import CodeType, FrameType
from typing import Literal

from ._bytecode import steps_of
from ._places import is_users_code

_RAISES, _RETURNS = ("RAISE_VARARGS", "RERAISE"), ("RETURN_", "YIELD_")


def _is_branch(name: str) -> bool:
    return "JUMP" in name and "IF" in name


def _reach(code: CodeType, offset: int, takes_handlers: bool) -> set[int]:
    """The indices of the steps that can follow the one at `offset`, and its own."""
    steps = steps_of(code)
    index_of = {step.offset: i for i, step in reversed(list(enumerate(steps)))}
    waiting = [max((i for at, i in index_of.items() if at <= offset), default=0)]
    seen = set()
    while waiting:
        i = waiting.pop()
        if i in seen or i >= len(steps):
            continue
        seen.add(i)
        name, handler = steps[i].name, steps[i].handler
        if takes_handlers and handler is not None:
            waiting.append(index_of[handler])
        if "JUMP" in name or name == "FOR_ITER":
            waiting.append(index_of[steps[i].argument])
        if not name.startswith(_RAISES + _RETURNS) and ("JUMP" not in name or _is_branch(name)):
            waiting.append(i + 1)
    return seen


@functools.lru_cache(maxsize=4096)
def fate(code: CodeType, offset: int) -> Literal["raises", "returns", "branches"]:
    """Where the instructions from `offset` lead, with no choice but the end of a loop."""
    names = [steps_of(code)[i].name for i in _reach(code, offset, False)]
    raises = sum(name in _RAISES for name in names)
    returns = any(name.startswith(_RETURNS) for name in names)
    if any(map(_is_branch, names)) or raises + returns != 1:
        return "branches"
    return "returns" if returns else "raises"


@functools.lru_cache(maxsize=4096)
def _may_recover(code: CodeType, offset: int, is_onward: bool, trusts_with: bool) -> bool:
    """Whether the function may go on after an exception from that step, or from a later one."""
    steps = steps_of(code)
    ahead = _reach(code, offset, False)
    here = max((i for i, step in enumerate(steps) if step.offset <= offset), default=0)
    waiting, seen = [steps[i].handler for i in (ahead if is_onward else [here])], set()
    for handler in waiting:
        if handler is None or handler in seen:
            continue
        seen.add(handler)
        entry = [step for step in steps if step.offset >= handler][:2]
        if trusts_with and any(step.name == "WITH_EXCEPT_START" for step in entry):
            waiting.append(entry[-1].handler)
        elif any(steps[i].name.startswith(_RETURNS) for i in _reach(code, handler, True)):
            return True
    return False


def is_about_to_raise(trusts_with: bool) -> bool:
    """Whether the caller goes straight on to a `raise`, perhaps after it has returned, from which
    the user's code does not recover. With `trusts_with`, no context manager is taken to."""
    frame: FrameType | None = sys._getframe(1)
    has_raised = False
    while frame and frame.f_code.co_name != "_explore":
        code, offset = frame.f_code, frame.f_lasti
        has_raised = has_raised or code.co_name == "_text_for_an_error_of_cpp"
        if is_users_code(code) and _may_recover(code, offset, not has_raised, trusts_with):
            return False
        if not has_raised and fate(code, offset) == "branches":
            return False
        has_raised = has_raised or fate(code, offset) == "raises"
        frame = frame.f_back
    return has_raised
