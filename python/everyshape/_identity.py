"""The instructions whose result may depend on which object holds a number, or on its exact type:
`a is b`, `id(a)`, and an operator's method called by name, as in `k.__eq__(a)`."""

import inspect
import operator
import sys
from collections.abc import Sequence
from types import CodeType, FrameType, GetSetDescriptorType, MemberDescriptorType
from typing import TypeAlias

from ._bytecode import Step, global_named, steps_of

Chain: TypeAlias = Sequence[Step]
"""A variable or a constant, then its attributes. Empty for any other expression."""

_STARTS = ("local", "global", "constant")
_TAKING_TWO = (
    "eq ne lt le gt ge add sub mul floordiv truediv mod divmod pow lshift rshift and or xor"
)
_METHODS = {f"__{side}{name}__" for name in _TAKING_TWO.split() for side in ("", "r")}
_INSPECTORS = {id(one) for one in (id, operator.is_, operator.is_not, sys.getsizeof)}
_UNKNOWN = object()


def _chain_before(steps: Sequence[Step], end: int) -> Chain:
    start = end - 1
    while start > 0 and steps[start].name == "attribute":
        start -= 1
    is_straight = not any(step.is_target for step in steps[start + 1 : end + 1])
    return steps[start:end] if start >= 0 and steps[start].name in _STARTS and is_straight else ()


def _only_argument(steps: Sequence[Step], start: int) -> Chain:
    start += steps[start].name == "PUSH_NULL"
    end = next(i for i in range(start + 1, len(steps) + 1) if i == len(steps) or _ends(steps[i]))
    is_call = end < len(steps) and "CALL" in steps[end].name and steps[end].argument == 1
    return _chain_before(steps, end) if is_call else ()


def _ends(step: Step) -> bool:
    return step.name != "attribute"


def _value_of(chain: Chain, frame: FrameType) -> object:
    """It runs none of the user's code."""
    if not chain:
        return _UNKNOWN
    value = chain[0].argument
    if chain[0].name == "local":
        value = frame.f_locals.get(value, _UNKNOWN)
    elif chain[0].name == "global":
        value = global_named(frame.f_globals, value)
    for step in chain[1:]:
        found = inspect.getattr_static(value, step.argument, _UNKNOWN)
        if isinstance(found, GetSetDescriptorType | MemberDescriptorType):
            found = getattr(value, step.argument, _UNKNOWN)
        elif hasattr(type(found), "__get__") and not callable(found):
            return _UNKNOWN
        value = found
    return value


def _may_be_number(value: object) -> bool:
    return value is _UNKNOWN or type(value) in (int, float) or _stands_in(value)


def _stands_in(value: object) -> bool:
    return type(value).__name__ in ("Symbolic", "Quotient", "SymInt", "SymFloat", "SymBool")


class Probe:
    """One such instruction, or one that may load a function which does the same."""

    def __init__(self, operands: Sequence[Chain], function: Chain = ()) -> None:
        self._operands, self._function = operands, function

    def may_tell(self, frame: FrameType) -> bool:
        """Whether, as it is about to run, it may treat a symbolic integer unlike an int."""
        if self._function and id(_value_of(self._function, frame)) not in _INSPECTORS:
            return False
        values = [_value_of(chain, frame) for chain in self._operands]
        is_all_plain = len(values) > 1 and all(type(value) in (int, float) for value in values)
        return all(map(_may_be_number, values)) and not is_all_plain


def probes_of(code: CodeType, scope: dict[str, object]) -> dict[int, Probe]:
    """By offset."""
    steps, probes = steps_of(code), {}
    for i, step in enumerate(steps):
        if step.name == "IS_OP":
            right = _chain_before(steps, i)
            left = _chain_before(steps, i - len(right)) if right else ()
            probes[step.offset] = Probe([left, right])
        elif step.name == "attribute" and step.argument in _METHODS:
            if owner := _chain_before(steps, i):
                probes[step.offset] = Probe([owner])
        elif (step.name == "attribute" and step.argument in ("is_", "is_not", "getsizeof")) or (
            step.name == "global" and id(global_named(scope, step.argument)) in _INSPECTORS
        ):
            if function := _chain_before(steps, i + 1):
                probes[step.offset] = Probe([_only_argument(steps, i + 1)], function)
    return probes
