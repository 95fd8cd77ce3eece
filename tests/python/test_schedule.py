"""es.Schedule: each step keeps the results, or is refused."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import everyshape as es

EXAMPLES = Path(__file__).parents[2] / "examples"

# Each kernel takes x[m][n] and y[m][n], and comes with what it does to y.
HEAD = "void f(int m, int n, const float x[m][n], float y[m][n]) {\n"
ROWS, COLUMNS = "for (int i = 0; i < m; i++)", "for (int j = 0; j < n; j++)"
ADD = f"{ROWS} {COLUMNS} y[i][j] += x[i][j];", lambda x, y: y + x
TWO_NESTS = f"{ADD[0]} {ROWS} {COLUMNS} y[i][j] *= 2;", lambda x, y: (y + x) * 2
TWO_STORES = f"{ROWS} {COLUMNS} {{ y[i][j] = 1; y[i][j] = x[i][j]; }}", lambda x, y: x
LOCAL = f"{ROWS} {COLUMNS} {{ float t = x[i][j]; y[i][j] += t; }}", lambda x, y: y + x
THRICE = f"{ROWS} {COLUMNS} for (int k = 0; k < 3; k++) y[i][j] += x[i][j];", lambda x, y: y + 3 * x
BORDER = (
    f"{ROWS} {COLUMNS} if (j >= 1) y[i][j] = x[i][j - 1];",
    lambda x, y: np.hstack([y[:, :1], x[:, :-1]]),
)
STAGES = (
    f"float t[m][n]; {ROWS} {COLUMNS} t[i][j] = 2 * x[i][j];"
    f"{ROWS} {COLUMNS} y[i][j] = t[i][j] + 1;",
    lambda x, y: 2 * x + 1,
)
SCAN = "void scan(long n, float x[n]) { for (long i = 1; i < n; i++) x[i] += x[i - 1]; }"

STEPS = {
    "split": (ADD, lambda s: s.split("j", 4), {"j_outer", "j_inner", "j_tail"}),
    "split with a mask": (ADD, lambda s: s.split("j", 4, "mask"), {"j_outer", "j_inner"}),
    "tile": (ADD, lambda s: s.tile("i", "j", 2, 4), {"i_outer", "j_outer", "i_inner", "j_inner"}),
    "reorder": (ADD, lambda s: s.reorder("j", "i"), {"i", "j"}),
    "fuse": (TWO_NESTS, lambda s: s.fuse("i", "i_1", delay=1), {"i"}),
    "distribute": (TWO_STORES, lambda s: s.distribute("j", 1), {"j", "j_1"}),
    "flatten": (ADD, lambda s: s.flatten("i", "j"), {"i_flat"}),
    "skew": (ADD, lambda s: s.skew("i", "j", 2), {"i", "j"}),
    "unroll": (THRICE, lambda s: s.unroll("k"), {"i", "j"}),
    "unroll_and_jam": (ADD, lambda s: s.unroll_and_jam("i", 2), set()),
    "expand_scalar": (LOCAL, lambda s: s.expand_scalar("t", "j"), {"i", "j"}),
    "keep_in_register": (THRICE, lambda s: s.keep_in_register("y", "j"), {"k"}),
    "peel_borders": (BORDER, lambda s: s.peel_borders("j"), {"i"}),
    "inline": (STAGES, lambda s: s.inline("t"), set()),
    "compute_at": (STAGES, lambda s: s.compute_at("t", "i_1"), set()),
    "pack": (ADD, lambda s: s.pack("x", "i"), {"i"}),
    "remove_dead_stores": (TWO_STORES, lambda s: s.remove_dead_stores(), {"i", "j"}),
    "vectorise": (ADD, lambda s: s.vectorise("j"), {"i"}),
    "parallelise": (ADD, lambda s: s.parallelise("i"), {"i", "j"}),
    "auto": (TWO_NESTS, lambda s: s.auto(), set()),
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVERYSHAPE_CACHE", str(tmp_path))


def schedule_of(kernel):
    return es.Schedule(HEAD + kernel[0] + "\n}", assume="m >= 1 && n >= 1")


@pytest.mark.parametrize("name", STEPS)
def test_a_step_keeps_the_results(name):
    kernel, step, loops = STEPS[name]
    schedule = schedule_of(kernel)
    before = str(schedule)
    assert step(schedule) is schedule
    compiled = schedule.compile()
    for shape in [(1, 1), (3, 4), (5, 37)]:
        x, y = np.random.default_rng(0).integers(-9, 9, (2, *shape)).astype(np.float32)
        expected = kernel[1](x, y)
        compiled(x, y)
        assert np.array_equal(y, expected)
    assert compiled.source == schedule.to_c()
    assert compiled.explanation.startswith(schedule.explanation)
    assert loops <= set(schedule.loops)
    assert str(schedule) != before


def test_steps_are_chained_and_listed():
    schedule = schedule_of(ADD)
    assert schedule.loops == ["i", "j"]
    schedule.reorder("j", "i").split("i", 8, tail="mask")
    assert schedule.loops == ["j", "i_outer", "i_inner"]
    assert schedule.explanation == "reorder j i\nsplit_with_mask i 8"
    assert es.check(str(schedule), language="te")


def test_a_kernel_outlives_its_schedule_and_later_steps():
    schedule = schedule_of(ADD)
    kernel = schedule.compile()
    assert schedule.compile().cached
    assert not schedule.reorder("j", "i").compile().cached
    del schedule
    x, y = np.ones((2, 2, 3), np.float32)
    kernel(x, y)
    assert (y == 2).all()


def test_an_illegal_step_is_refused_with_its_dependence():
    schedule = es.Schedule(SCAN)
    before = str(schedule)
    with pytest.raises(es.Refused) as caught:
        schedule.parallelise("i")
    refusal = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(refusal, es.Error)
    assert (refusal.kind, refusal.buffer, refusal.witness) == ("RAW", "x", {"n": 3})
    assert refusal.reason == str(refusal)
    assert (str(schedule), schedule.explanation) == (before, "")


def test_a_sum_is_vectorised_only_with_fast_math():
    source = "void f(int n, float x[n], float y[1]) { float s = 0;\n"
    source += "for (int i = 0; i < n; i++) s += x[i];\n y[0] = s; }"
    with pytest.raises(es.Refused):
        es.Schedule(source).vectorise("i")
    y = np.zeros(1, np.float32)
    es.Schedule(source, fast_math=True).vectorise("i").compile()(np.ones(99, np.float32), y)
    assert y[0] == 99


def test_bad_input_is_an_error_but_no_refusal():
    schedule = schedule_of(ADD)
    for step in [
        lambda: schedule.split("q", 4),
        lambda: schedule.split("i", 0),
        lambda: schedule.split("i", 2**40),
        lambda: schedule.split("i", 4, tail="none"),
    ]:
        with pytest.raises(es.Error) as caught:
            step()
        assert not isinstance(caught.value, es.Refused)
    for step in [lambda: schedule.split(0, 4), lambda: schedule.split("i", 2.5)]:
        with pytest.raises(TypeError):
            step()
    assert schedule.loops == ["i", "j"]


def test_a_function_that_fails_its_check_has_no_schedule():
    with pytest.raises(es.Error, match="smallest case: h = 1, w = 1"):
        es.Schedule(EXAMPLES / "blur.c")
