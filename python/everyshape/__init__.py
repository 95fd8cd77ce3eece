"""Proves tensor code for every size, or finds the smallest size that breaks it.

PyTorch's symbolic integers and meta tensors are in `everyshape.torch`, which is not imported here.
"""

from . import boxes, onnx, shapes, strides
from ._core import Error, Expr
from ._core import version as __version__
from .boxes import compare, overlap, subtract
from .compiler import Kernel, compile, opt
from .equivalence import always, assert_always, assert_equivalent, equivalent
from .formulas import Answer, Prover, maximum, minimum, prove, simplify, variables, where
from .kernels import bounds, check, deps
from .result import Budget, Raised, Result
from .schedule import Refused, Schedule
from .shapes import broadcast, dim
from .spec import Choice, Int, Tensor
from .strides import Layout

__all__ = [
    "Answer",
    "Budget",
    "Choice",
    "Error",
    "Expr",
    "Int",
    "Kernel",
    "Layout",
    "Prover",
    "Raised",
    "Refused",
    "Result",
    "Schedule",
    "Tensor",
    "__version__",
    "always",
    "assert_always",
    "assert_equivalent",
    "bounds",
    "boxes",
    "broadcast",
    "check",
    "compare",
    "compile",
    "deps",
    "dim",
    "equivalent",
    "maximum",
    "minimum",
    "onnx",
    "opt",
    "overlap",
    "prove",
    "shapes",
    "simplify",
    "strides",
    "subtract",
    "variables",
    "where",
]
