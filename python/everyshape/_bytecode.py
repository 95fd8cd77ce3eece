"""The instructions of a function, in a form that is the same in each version of Python."""

import builtins
import dis
import functools
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

_LOADS = {
    "FAST": "local",
    "DEREF": "local",
    "GLOBAL": "global",
    "NAME": "global",
    "CONST": "constant",
    "SMALL": "constant",
    "ATTR": "attribute",
    "METHOD": "attribute",
}


class Step(NamedTuple):
    offset: int
    line: int
    name: str
    """For a load: "local", "global", "constant" or "attribute". Else Python's own name."""
    argument: Any
    is_target: bool
    handler: int | None
    """The offset at which an exception from here is handled."""


def _handlers_of(code: CodeType) -> list[tuple[int, int, int]]:
    """The start, end and target of each protected range, the innermost first."""
    listing = dis.Bytecode(code)
    if hasattr(listing, "exception_entries"):
        return [(entry.start, entry.end, entry.target) for entry in listing.exception_entries]
    blocks = [one for one in listing if one.opname in ("SETUP_FINALLY", "SETUP_WITH")]
    return [(block.offset, block.argval, block.argval) for block in reversed(blocks)]


@functools.lru_cache(maxsize=4096)
def _steps_of(code: CodeType, _file: str) -> Sequence[Step]:
    starts, handlers = dict(dis.findlinestarts(code)), _handlers_of(code)
    line, steps = code.co_firstlineno, []
    for one in dis.get_instructions(code):
        line = starts.get(one.offset) or line
        handler = next((to for start, end, to in handlers if start <= one.offset < end), None)
        first, joint, second = one.opname.partition("_LOAD_")
        parts = zip((first, f"LOAD_{second}"), one.argval, strict=True) if joint else None
        for i, (name, argument) in enumerate(parts or [(one.opname, one.argval)]):
            if name.startswith("LOAD_"):
                name = _LOADS.get(name.split("_")[1], name)
            is_target = one.is_jump_target and not i
            steps.append(Step(one.offset, line, name, argument, is_target, handler))
    return steps


def steps_of(code: CodeType) -> Sequence[Step]:
    """An instruction that does the work of two gives two steps, at one offset."""
    return _steps_of(code, code.co_filename)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """It and the functions that it defines."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def global_named(scope: dict[str, Any], name: str) -> object:
    return scope.get(name, vars(builtins).get(name))
