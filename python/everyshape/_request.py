"""How a source and its options are handed to the extension."""

import os
from collections.abc import Sequence
from typing import Literal, TypeAlias

from ._core import Error
from ._reports import Strings, strings_of

Source: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Source | Sequence[Source]
Language: TypeAlias = Literal["c", "te"]
Target: TypeAlias = Literal["native", "sse2", "avx2", "avx512", "neon"]
Request: TypeAlias = tuple[bytes, str | None, tuple[Sequence[str], ...], bool, str]


def paths_of(value: Paths) -> Sequence[str]:
    paths = [value] if isinstance(value, str | os.PathLike) else value
    return [os.fspath(path) for path in paths]


def locate(source: Source, language: Language) -> tuple[bytes, str | None]:
    """Its name, and its text unless it is a path."""
    if language not in ("c", "te"):
        raise Error(f"the language is 'c' or 'te', not {language!r}")
    if isinstance(source, str) and (
        "\n" in source or not source.lower().endswith((".c", ".h", ".te"))
    ):
        return f"source.{language}".encode(), source
    return os.fsencode(source), None


def expect_defined(wanted: Strings, found: Sequence[str], file: bytes) -> None:
    for name in strings_of(wanted):
        if name not in found:
            raise Error(f"no function `{name}` is defined in {os.fsdecode(file)}")


def request_of(
    source: Source,
    language: Language,
    function: Strings | None,
    shape: Strings,
    assume: Strings,
    clang_flags: Strings,
    contracts: Paths,
    fast_math: bool,
    target: Target,
) -> Request:
    lists = (function or (), shape, assume, (), clang_flags, paths_of(contracts))
    return *locate(source, language), tuple(map(strings_of, lists)), fast_math, target
