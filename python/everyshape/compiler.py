"""Naive loops in; fast C, or a function on arrays, out."""

import keyword
import os
from inspect import Parameter, Signature
from typing import Any

from . import _core
from ._core import Error
from ._reports import Strings
from ._request import Language, Paths, Source, Target, expect_defined, request_of


def _python_name(name: str, taken: set[str]) -> str:
    """`in_` for `in`, which Python cannot spell."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    name = "".join(c if f"_{c}".isidentifier() else "_" for c in name) + "_"
    while name in taken:
        name += "_"
    return name


class Kernel:
    """A compiled function, for all sizes. It works in place on the arrays that it is given.

    It takes its arrays and other numbers in order or by keyword. Sizes come from the shapes, or by
    keyword. It also takes all the arguments of the C function, in order.
    """

    name: str
    source: str
    """The C that was emitted."""
    explanation: str
    """A line for each step that was taken, and for why others were not."""
    writes: tuple[str, ...]
    """The arrays that it may store to."""
    cached: bool
    """Whether its code was found in the cache."""

    def __init__(self, native: _core.Native, steps: str = "") -> None:
        self.name, self.source, explanation, parameters, returns, self.cached = native.describe()
        self.explanation = (steps + explanation).rstrip("\n")
        self.writes = tuple(name for name, _, _, is_written in parameters if is_written)
        self.__name__ = self.name
        self._call = native.call
        self._positions = {name: i for i, (name, *_) in enumerate(parameters)}
        taken = set(self._positions)
        self._names = [_python_name(name, taken) for name, *_ in parameters]
        self._positions |= {name: i for i, name in enumerate(self._names)}
        self._required = [i for i, (_, _, is_size, _) in enumerate(parameters) if not is_size]
        self._counts = (len(self._required), len(parameters))
        self._orders: dict[tuple[object, ...], list[int]] = {}
        shown = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=declaration)
            if is_size
            else Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=declaration)
            for name, (_, declaration, is_size, _) in zip(self._names, parameters, strict=True)
        ]
        shown.sort(key=lambda parameter: parameter.kind)
        self.__signature__ = Signature(shown, return_annotation=returns)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if not keywords and len(args) in self._counts:
            return self._call(args)
        form = (len(args), *keywords)
        order = self._orders.get(form)
        if order is None:
            order = self._orders[form] = self._order_of(len(args), list(keywords))
        given = (*args, *keywords.values(), None)
        return self._call(tuple([given[i] for i in order]))

    def _order_of(self, count: int, keywords: list[str]) -> list[int]:
        """For each parameter, which argument of such a call it is; -1 for a size left out."""
        least, most = self._counts
        if least < count != most:
            raise TypeError(
                f"{self.name}() takes {least} arguments"
                + (f", or {most} with its sizes" if most > least else "")
                + f", but was given {count}"
            )
        given = list(range(most)) if count == most else self._required[:count]
        for name in keywords:
            if name not in self._positions:
                raise TypeError(f"{self.name}() has no parameter `{name}`")
            if self._positions[name] in given:
                raise TypeError(f"{self.name}() was given `{name}` twice")
            given.append(self._positions[name])
        for position in self._required:
            if position not in given:
                raise TypeError(f"{self.name}() needs the argument `{self._names[position]}`")
        return [given.index(position) if position in given else -1 for position in range(most)]

    def __repr__(self) -> str:
        return f"<Kernel {self.name}{self.__signature__}>".replace("'", "")


class Optimised(str):
    """The text of a C file."""

    explanation: str
    """For each function, the steps that were taken, and why others were not."""


def compile(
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
) -> Kernel:
    """Proves one function, optimises it and compiles it, or finds all that in the cache on disk."""
    request = request_of(
        source, language, function, shape, assume, clang_flags, contracts, fast_math, target
    )
    return Kernel(_core.compile(request))


def opt(
    source: Source,
    *,
    function: Strings | None = None,
    shape: Strings = (),
    assume: Strings = (),
    clang_flags: Strings = (),
    contracts: Paths = (),
    language: Language = "c",
    fast_math: bool = False,
    target: Target = "native",
) -> Optimised:
    """A C file that takes the place of the source, as `everyshape opt` writes it."""
    request = request_of(
        source, language, function, shape, assume, clang_flags, contracts, fast_math, target
    )
    text, functions = _core.optimise(request)
    expect_defined(function or (), [name for name, *_ in functions], request[0])
    if not functions:
        raise Error(f"{os.fsdecode(request[0])}: there is no function to optimise")
    if text is None:
        raise Error("".join(report for *_, report in functions if report).rstrip())
    lines = []
    for name, steps, why_left, _ in functions:
        lines.append(f"{name}: left as it was: {why_left}" if why_left else f"{name}:")
        lines += [f"  {step}" for step in steps]
    result = Optimised(text)
    result.explanation = "\n".join(lines)
    return result
