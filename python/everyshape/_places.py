"""Tells the user's code from that of libraries, and finds the line to blame."""

import inspect
import os
import sys
import sysconfig
import traceback
from types import CodeType

PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = (PACKAGE, "<frozen ", *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


def is_users_file(file: str) -> bool:
    return not file.startswith(_LIBRARIES)


def is_users_code(code: CodeType) -> bool:
    return is_users_file(code.co_filename)


def is_users_class(kind: type) -> bool:
    if kind.__module__ in sys.builtin_module_names:
        return False
    return is_users_file(getattr(sys.modules.get(kind.__module__), "__file__", None) or "")


def place_of_function(function: object) -> str | None:
    code = getattr(inspect.unwrap(function) if callable(function) else None, "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else None


def place_of_exception(exception: BaseException, internal: tuple[str, ...]) -> str | None:
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in traceback.walk_tb(exception.__traceback__)
        if not frame.f_code.co_filename.startswith(internal)
    ]
    return places[-1] if places else None
