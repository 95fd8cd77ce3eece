"""All that everyshape uses of PyTorch's private API. Tried with PyTorch 2.10, 2.13 and 2.14.

`torch.SymInt` and its kin forward every operation to a node, which Python and C++ reach by
attribute name. Every guard on ours forks, the "or false" and "statically known" ones too, so that a
rule does on a path just what it does on plain ints.
"""

import math
import operator
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from types import SimpleNamespace
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.sym_node import SymNode

_ROOT = os.path.dirname(torch.__file__)
FORWARDING_FILES = (
    os.path.join(_ROOT, "__init__.py"),
    os.path.join(_ROOT, "fx", "experimental", "sym"),
)
"""A line in these only passes on what its caller asked."""


def python_rules() -> AbstractContextManager[None]:
    """Without this, views of meta tensors go to C++ that takes no symbolic sizes."""
    rules: AbstractContextManager[None] = enable_python_dispatcher()
    return rules


class _Environment:
    """Stands in for a ShapeEnv. A node is its own `expr`."""

    def _maybe_evaluate_static(self, expr: "Node", **_: object) -> Any:
        return expr.value

    def evaluate_sym_node(self, node: "Node", *_: object, **__: object) -> Any:
        return node.value

    def bound_sympy(self, _: "Node") -> SimpleNamespace:
        return SimpleNamespace(is_singleton=lambda: True)


class Node:
    """A number, or a condition. A condition is put off until it is asked for, as PyTorch builds
    many that it never tests."""

    __slots__ = ("_pending", "_value", "pytype")

    shape_env = _Environment()
    constant = None
    # What sympy's walks look at: to them, a node has no symbols.
    args = ()
    is_Symbol = False
    free_symbols: frozenset[object] = frozenset()

    def __init__(self, value: Any, pending: Callable[[], bool] | None = None) -> None:
        self._value = value
        self._pending = pending
        is_condition = pending or isinstance(value, bool)
        self.pytype = bool if is_condition else int if isinstance(value, int) else float

    @property
    def value(self) -> Any:
        if self._pending:
            self._value, self._pending = bool(self._pending()), None
        return self._value

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """torch.sym_ite insists on it."""
        return SymNode

    @property
    def expr(self) -> "Node":
        return self

    @property
    def hint(self) -> Any:
        return self.pytype(self.value)

    _hint = hint

    def is_int(self) -> bool:
        return self.pytype is int

    def is_bool(self) -> bool:
        return self.pytype is bool

    def is_float(self) -> bool:
        return self.pytype is float

    def has_hint(self) -> bool:
        return True

    is_symbolic = has_hint

    def is_constant(self) -> bool:
        return False

    is_nested_int = is_constant

    def maybe_as_int(self) -> int | None:
        return self._value if type(self._value) is int else None

    def maybe_as_bool(self) -> bool | None:
        return self._value if type(self._value) is bool else None

    def clone(self) -> "Node":
        return self

    def wrap_int(self, value: Any) -> "Node":
        return Node(value)

    wrap_bool = wrap_float = wrap_int

    def _guard(self, *_: object) -> Any:
        return self.hint

    bool_ = int_ = require_hint = guard_bool = guard_int = guard_float = _guard
    expect_true = expect_size = guard_or_false = guard_or_true = _guard
    guard_size_oblivious = statically_known_true = _guard

    def _graph_repr(self) -> str:
        return "<condition>" if self._pending else repr(self._value)

    __repr__ = _graph_repr

    def _text_for_an_error_of_cpp(self) -> str:
        """_raising.py knows it by this name."""
        return self._graph_repr()

    def sym_and(self, other: "Node") -> "Node":
        return Node(None, lambda: self.value and other.value)

    def sym_or(self, other: "Node") -> "Node":
        return Node(None, lambda: self.value or other.value)

    def sym_not(self) -> "Node":
        return Node(None, lambda: not self.value)

    and_, or_ = sym_and, sym_or

    def sym_ite(self, then: "Node", otherwise: "Node") -> "Node":
        return then if self.value else otherwise

    def sym_sum(self, nodes: Sequence["Node"]) -> "Node":
        return Node(sum(node.value for node in nodes))

    def round(self, digits: int | None = None) -> "Node":
        return Node(round(self.value, digits))


def _computing(operation: Callable[..., Any]) -> Callable[..., Node]:
    return lambda *nodes: Node(operation(*(node.value for node in nodes)))


def _comparing(relation: Callable[[Any, Any], bool]) -> Callable[[Node, Node], Node]:
    return lambda a, b: Node(None, lambda: relation(a.value, b.value))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in "add sub mul mod neg pos abs".split()},
    **dict.fromkeys(("floordiv", "int_floordiv"), operator.floordiv),
    **dict.fromkeys(("truediv", "int_truediv", "float_truediv"), operator.truediv),
    **dict.fromkeys(("pow", "float_pow", "pow_by_natural"), operator.pow),
    **{name: getattr(math, name) for name in ("floor", "ceil", "trunc")},
    **{f"sym_{name}": getattr(math, name) for name in ("sqrt", "log2")},
    "lshift": operator.lshift,
    "rshift": operator.rshift,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "sym_min": min,
    "sym_max": max,
    "sym_float": float,
    "is_integer": lambda value: float(value).is_integer(),
}
for _name, _operation in _OPERATIONS.items():
    setattr(Node, _name, _computing(_operation))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Node, _name, _comparing(getattr(operator, _name)))
# In the class, this name would hide the type.
setattr(Node, "str", Node._text_for_an_error_of_cpp)  # noqa: B010


def to_symint(value: Any) -> Any:
    """A plain int stays one."""
    return value if type(value) is int else torch.SymInt(Node(value))


def from_symbolic(value: Any) -> Any:
    """What a SymInt, SymBool or SymFloat stands for; any other value itself."""
    node = getattr(value, "node", None)
    return node.value if type(node) is Node else value
