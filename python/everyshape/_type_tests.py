"""Finds a test of a value's type in the user's code. Its effect need not show in any run."""

import builtins
from collections import defaultdict
from collections.abc import Iterable
from types import CodeType
from typing import Any

from ._bytecode import codes_in, global_named, steps_of
from ._raising import fate
from ._reach import users_functions

_COMPARISONS = {"IS_OP", "COMPARE_OP", "CONTAINS_OP"}
_NUMBERS = {"int", "float", "bool"}
_WATCHED = {id(getattr(builtins, name)): name for name in ("type", "id", "isinstance", *_NUMBERS)}


def _words_by_line(code: CodeType, scope: dict[str, Any]) -> dict[int, list[str]]:
    """Names and operations, less each `type` of `self` or inside an error message."""
    lines: dict[int, list[str]] = defaultdict(list)
    for step in steps_of(code):
        words, word = lines[step.line], step.argument
        if step.name == "global":
            word = _WATCHED.get(id(global_named(scope, word)), word)
        if step.name == "local" and word == "self" and words[-1:] == ["type"]:
            words.pop()
        if step.name not in ("global", "attribute"):
            words.append(step.name)
        elif word != "type" or (step.name == "global" and fate(code, step.offset) != "raises"):
            words.append(word)
    return lines


def _line_that_tells(code: CodeType, scope: dict[str, Any], has_symints: bool) -> int | None:
    lines = _words_by_line(code, scope)
    names_int = any("int" in words for words in lines.values())
    for line, words in lines.items():
        is_compared = bool(_COMPARISONS.intersection(words))
        classes = {word for word in words if isinstance(global_named(scope, word), type)}
        is_about_others = classes - {"type"} and not classes & _NUMBERS
        if "type" in words and not is_about_others and (is_compared or names_int):
            return line
        if "id" in words and is_compared:
            return line
        if has_symints and "isinstance" in words and ("int" in words) != ("SymInt" in words):
            return line
    return None


def find_type_test(roots: Iterable[object], has_symints: bool) -> str | None:
    """The place of one, in the functions that the roots reach."""
    for function in users_functions(roots):
        for code in codes_in(function.__code__):
            if line := _line_that_tells(code, function.__globals__, has_symints):
                return f"{code.co_filename}:{line}"
    return None
