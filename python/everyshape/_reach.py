"""The objects that an explored function can get at, and whether a call has changed them."""

import collections
import functools
import gc
import io
import itertools
import os
import pickle
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import CellType, CodeType, FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import NamedTuple

from ._bytecode import Step, codes_in, steps_of
from ._places import is_users_class, is_users_code

_MAX_OBJECTS = 100_000
_HOLDERS = (dict, list, set, frozenset, tuple, collections.deque, CellType, SimpleNamespace)
_ATOMS = (int, float, str, bytes, type(None))
_WRITERS = ("append", "appendleft", "add", "extend")
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
_NEVER_THE_SAME = {id(getattr(time, name + unit)) for name in _CLOCKS for unit in ("", "_ns")}
_NEVER_THE_SAME.add(id(os.urandom))

Contents = list[tuple[object, list[object]]]


class _Names(NamedTuple):
    """What a function mentions, together with those that it defines."""

    globals: tuple[str, ...]
    attributes: tuple[str, ...]
    read: frozenset[str]
    """Its variables, less the uses that only log or count: `seen.append(n)`, `calls += 1`."""


def _only_writes(load: Step, after: Sequence[Step]) -> bool:
    if after[0].name == "attribute":
        return after[0].argument in _WRITERS
    is_stored_back = after[-1].name.startswith("STORE_") and after[-1].argument == load.argument
    return after[0].name == "constant" and is_stored_back


@functools.lru_cache(maxsize=4096)
def _names_in(code: CodeType) -> _Names:
    steps = [step for inner in codes_in(code) for step in steps_of(inner)]
    loads = [(i, step) for i, step in enumerate(steps) if step.name in ("local", "global")]
    return _Names(
        tuple(sorted({step.argument for step in steps if step.name == "global"})),
        tuple(sorted({step.argument for step in steps if step.name == "attribute"})),
        frozenset(
            load.argument for i, load in loads if not _only_writes(load, steps[i + 1 : i + 4])
        ),
    )


def _variables_of(function: FunctionType, only_if_read: bool) -> list[object]:
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount][::-1]
    named = [
        *zip(code.co_freevars, function.__closure__ or (), strict=True),
        *zip(parameters, (function.__defaults__ or ())[::-1], strict=False),
        *(function.__kwdefaults__ or {}).items(),
    ]
    if not is_users_code(code):
        return [vars(function), *(value for _, value in named)]
    names = _names_in(code)
    named += [(name, function.__globals__.get(name)) for name in names.globals]
    found = [value for name, value in named if name in names.read or not only_if_read]
    seen = set()
    for value in found:
        inner = _content_of_cell(value) if isinstance(value, CellType) else value
        if isinstance(inner, ModuleType) and inner not in seen:
            seen.add(inner)
            found += [vars(inner)[name] for name in names.attributes if name in vars(inner)]
    return [vars(function), *found]


def _content_of_cell(cell: CellType) -> object:
    return next(iter(gc.get_referents(cell)), None)


def _parts_of(value: object) -> list[object]:
    if isinstance(value, ModuleType | FrameType | CodeType):
        return []
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if is_users_class(value) else []
    if isinstance(value, FunctionType):
        return _variables_of(value, False)
    return gc.get_referents(value)


def _is_generator_of_numbers(value: object) -> bool:
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")


def _state_of(value: object) -> list[object]:
    """Its parts that the user's code may read. What a library keeps for itself is left out."""
    if type(value) in _HOLDERS:
        return gc.get_referents(value)
    if isinstance(value, FunctionType):
        return _variables_of(value, True)
    if id(value) in _NEVER_THE_SAME or isinstance(value, random.SystemRandom):
        return [object()]
    if _is_generator_of_numbers(value) and not callable(value):
        return [pickle.dumps(value)]
    if isinstance(value, _HOLDERS) or callable(value) or is_users_class(type(value)):
        if is_users_class(type(value)):
            getattr(value, "__dict__", None)  # Python may make it late, which is no change.
        return _parts_of(value)
    is_used_up = isinstance(value, Iterator) and not isinstance(value, io.IOBase)
    return [object()] if is_used_up else []


def _walk(roots: Iterable[object], parts_of: Callable[[object], list[object]]) -> Contents:
    waiting = list(roots)
    seen, found = set(map(id, waiting)), []
    for value in itertools.islice(waiting, _MAX_OBJECTS):
        found.append((value, parts_of(value)))
        for part in found[-1][1]:
            if not isinstance(part, _ATOMS) and id(part) not in seen:
                seen.add(id(part))
                waiting.append(part)
    return found


def users_functions(roots: Iterable[object]) -> list[FunctionType]:
    reached = (value for value, _ in _walk(roots, _parts_of))
    return [one for one in reached if isinstance(one, FunctionType) and is_users_code(one.__code__)]


def state_of(roots: Iterable[object]) -> Contents:
    return _walk(roots, _state_of)


def _is_same(a: object, b: object) -> bool:
    return a is b or (type(a) is type(b) and type(a) in _ATOMS and a == b)


def first_changed(state: Contents, allows_new_keys: bool = False) -> object | None:
    """The first object that no longer holds what it held."""
    for value, before in state:
        after = _state_of(value)
        may_grow = allows_new_keys and isinstance(value, dict)
        if (len(after) != len(before) and not may_grow) or not all(map(_is_same, before, after)):
            return value
    return None
