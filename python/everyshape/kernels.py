"""`check`, `bounds` and `deps` of C and loop IR. Results mirror the JSON of the commands.

A source is a path, or text. A string is a path if it is one line that ends in .c, .h or .te.
"""

import os
from dataclasses import dataclass
from typing import Any

from . import onnx
from ._core import Error, analyse
from ._reports import Checked, R, Report, Strings, report_of, strings_of
from ._request import Language, Paths, Source, expect_defined, locate, paths_of


@dataclass(frozen=True, repr=False)
class Bounds(Report):
    buffers: dict[str, dict[str, Any]]


@dataclass(frozen=True, repr=False)
class Dependences(Report):
    hazards: list[dict[str, Any]]
    loops: list[dict[str, Any]]


class Reports(list[R]):
    """A result for each function. True only if each of them is, so that it can be asserted."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))


def _run(
    command: str,
    kind: type[R],
    source: tuple[bytes, str | None],
    lists: tuple[Strings, ...],
    timeout: float | None,
    strict: bool = False,
    line: int | None = None,
    iteration: bool = False,
) -> Reports[R]:
    if iteration and not line:
        raise Error("`iteration` needs `line`, to say of which loop")
    *strings, checks = map(strings_of, lists)
    reports = Reports[R]()
    for data, text in analyse(
        command, *source, strings, checks, strict, timeout or 0, line or 0, iteration
    ):
        reports.append(report_of(kind, data, text))
    if not line:
        expect_defined(strings[0], [report.name for report in reports], source[0])
    if len(reports) == 0:
        cause = f"no statement starts on line {line}" if line else "there is no function to check"
        raise Error(f"{os.fsdecode(source[0])}: {cause}")
    return reports


def _is_model(source: Source | onnx.Model) -> bool:
    if not isinstance(source, str | os.PathLike):
        return True
    return "\n" not in os.fspath(source) and os.fspath(source).lower().endswith(".onnx")


def check(
    source: Source | onnx.Model,
    *,
    language: Language = "c",
    function: Strings = (),
    shape: Strings = (),
    assume: Strings = (),
    writes: Strings = (),
    clang_flags: Strings = (),
    contracts: Paths = (),
    checks: Strings = (),
    strict: bool = False,
    timeout: float | None = None,
) -> Reports[Checked]:
    """Proves each function for every size, or finds the smallest size that breaks it.

    A model goes to `everyshape.onnx.check`, which has more options.
    """
    if _is_model(source):
        if function or shape or writes or clang_flags or contracts or checks:
            raise Error("a model takes only `assume` and `timeout` here")
        return Reports[Checked]([onnx.check(source, assume=assume, timeout=timeout)])
    assert isinstance(source, str | os.PathLike)
    lists = (function, shape, assume, writes, clang_flags, paths_of(contracts), checks)
    return _run("check", Checked, locate(source, language), lists, timeout, strict)


def bounds(
    source: Source,
    *,
    language: Language = "c",
    function: Strings = (),
    shape: Strings = (),
    assume: Strings = (),
    clang_flags: Strings = (),
    contracts: Paths = (),
    line: int | None = None,
    iteration: bool = False,
    timeout: float | None = None,
) -> Reports[Bounds]:
    """What is read and written: in all, by the statement on `line`, or by one iteration of it."""
    lists = (function, shape, assume, (), clang_flags, paths_of(contracts), ())
    return _run("bounds", Bounds, locate(source, language), lists, timeout, False, line, iteration)


def deps(
    source: Source,
    *,
    language: Language = "c",
    function: Strings = (),
    shape: Strings = (),
    assume: Strings = (),
    clang_flags: Strings = (),
    contracts: Paths = (),
    timeout: float | None = None,
) -> Reports[Dependences]:
    """The hazards between statements, and which loops are parallel."""
    lists = (function, shape, assume, (), clang_flags, paths_of(contracts), ())
    return _run("deps", Dependences, locate(source, language), lists, timeout)
