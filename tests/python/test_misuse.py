"""Every misuse is a Python exception, and a long run can be watched and stopped."""

import copy
import gc
import itertools
import os
import pty
import signal
import subprocess
import sys
import threading

import pytest

import everyshape as es

SPEC = {"n": es.Int(0)}


def same(n):
    return n


@pytest.mark.parametrize(
    ("error", "cause", "misuse"),
    [
        (es.Error, "empty", lambda: es.Int(2, 1)),
        (TypeError, "float", lambda: es.Int(0.5)),
        (es.Error, "option", lambda: es.Choice()),
        (es.Error, "needs a rank", lambda: es.Tensor()),
        (es.Error, "start at 0", lambda: es.Tensor(2, size=es.Int())),
        (es.Error, "disagree", lambda: es.Tensor(2, size=(1, 2, 3))),
        (es.Error, "no earlier Tensor", lambda: es.always(same, {"n": es.Tensor(size="x")})),
        (es.Error, "positive", lambda: es.always(same, SPEC, budget=0)),
        (es.Error, "partial", lambda: es.equivalent(same, same, SPEC, partial="h")),
        (TypeError, "instance", lambda: es.always(same, {"n": es.Int})),
        (TypeError, "maps the names", lambda: es.always(same, [es.Int()])),
        (TypeError, "must be a function", lambda: es.equivalent(same, None, SPEC)),
        (TypeError, "parameters of the spec", lambda: es.equivalent(same, lambda m: m, SPEC)),
        (TypeError, "two outputs", lambda: es.equivalent(same, same, SPEC, compare=same)),
        (ZeroDivisionError, "zero", lambda: es.always(same, SPEC, assume=lambda n: 1 // n)),
        (es.Error, r"formula:1:4", lambda: es.prove("n +")),
        (es.Error, "contradict", lambda: es.prove("n > 0", ["n > 1", "n < 1"])),
        (TypeError, "truth value", lambda: max(es.Expr("n"), 1)),
        (es.Error, "expected a condition", lambda: es.Expr("n") & es.Expr("m")),
        (es.Error, "4096 terms", lambda: es.Expr("a + b + c + d + e") ** 40),
        (TypeError, "a range", lambda: es.overlap([(1, 2, 3)], [(1, 2)])),
        (es.Error, "dimensions", lambda: es.overlap([(1, 2)], [(1, 2), (3, 4)])),
        (es.Error, "not one of", lambda: es.compare((0, 1), "=<", (0, 1))),
    ],
)
def test_misuse_is_named(error, cause, misuse):
    with pytest.raises(error, match=cause):
        misuse()
    assert es.prove("n < n + 1")


def test_no_argument_crashes():
    n = es.dim("n", 1)
    layout = es.Layout((n, 2))
    odd = [None, -1, 2**80, 0.5, "", "n <", "\0", "\udc80", n, n > 1, layout, (), (None,), [n] * 40]
    odd += [[(0, n)], [("n", None)], (1, -1), [[]]]
    modules = es.boxes, es.shapes, es.strides, es.formulas
    functions = [
        value
        for module in modules
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
    ]
    functions += [layout.view, layout.reshape, layout.permute, layout.expand, layout.slice, es.Expr]
    answers = 0
    for function, count in itertools.product(filter(callable, functions), (1, 2)):
        for arguments in itertools.product(odd, repeat=count):
            try:
                repr(function(*arguments))
                answers += 1
            except (TypeError, ValueError, OverflowError, AttributeError):
                pass
    assert answers > 500


def test_a_symbolic_integer_that_escapes_is_harmless():
    kept = []
    es.always(lambda n: kept.append(copy.deepcopy(n)) or True, SPEC)
    gc.collect()
    [escaped] = (n for n in kept if repr(n) == "<symbolic>")
    for use in (lambda n: n + 1, lambda n: 1 < n, int, hash, abs, lambda n: es.Layout([n])):
        with pytest.raises(RuntimeError, match="after its exploration"):
            use(escaped)


def test_explorations_nest_and_run_in_threads():
    def outer(n):
        return n >= 0 and es.always(lambda m: m * m >= 0, {"m": es.Int()})

    results = []
    threads = [
        threading.Thread(target=lambda: results.append(es.always(outer, SPEC))) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [result.verdict for result in results] == ["always"] * 4


def test_importing_loads_neither_torch_nor_numpy():
    code = (
        "import sys; sys.modules.update(torch=None, numpy=None); import everyshape as es;"
        "print(es.always(lambda n: n >= 0, {'n': es.Int(0)}).verdict)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "always\n"


def test_a_long_run_shows_a_bar_on_a_terminal_and_stops_at_ctrl_c():
    code = "import everyshape as es; es.always(lambda x: sorted(x), {'x': [es.Int(0)] * 12})"
    screen, terminal = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", code], stderr=terminal) as child:
        os.close(terminal)
        shown = b""
        while b" waiting" not in shown:
            shown += os.read(screen, 4096)
        child.send_signal(signal.SIGINT)
        while b"KeyboardInterrupt" not in shown:
            shown += os.read(screen, 4096)
        assert child.wait() == -signal.SIGINT
    os.close(screen)
