"""Verdicts, witnesses and options of `equivalent` and `always`."""

import collections
import functools
import inspect
import math

import elementwise_strides
import pytest

import everyshape as es

SIZE, POSITIVE = es.Int(0), es.Int(1)


def ceil_div(n, k):
    return (n + k - 1) // k


def line_of(function, offset):
    return f"{__file__}:{inspect.getsourcelines(function)[1] + offset}"


@pytest.mark.parametrize(
    ("rank", "least", "verdict"),
    [
        (1, 0, "differ"),
        (2, 0, "equivalent"),
        (3, 1, "equivalent"),
        (3, 0, "differ"),
        (4, 1, "equivalent"),
        (4, 0, "differ"),
    ],
)
def test_the_contiguous_shortcut(rank, least, verdict):
    result = elementwise_strides.explore(rank, least)
    assert result.verdict == verdict
    if (rank, least) == (3, 0):
        assert result.smallest
        assert result.witness["size"] == (0, 2, 2)
        assert {result.witness["a"], result.witness["b"]} == {(0, 0, 0), (1, 0, 1)}


def test_the_channels_last_shortcut():
    assert elementwise_strides.explore(4, 1, is_channels_last=True).verdict == "equivalent"


def test_a_lone_large_witness_is_found_and_replays():
    def chunks(n):
        return ceil_div(n, ceil_div(n, 64))

    def hopeful(n):
        return 64 if n >= 63 * 63 else chunks(n)

    result = es.equivalent(chunks, hopeful, {"n": POSITIVE})
    assert (result.verdict, result.witness, result.smallest) == ("differ", {"n": 3969}, True)
    assert type(result.witness["n"]) is int
    assert result.outputs == (63, 64)
    assert repr(result).splitlines()[1:] == [
        "  smallest case: n=3969",
        "  chunks returns 63",
        "  hopeful returns 64",
    ]


def test_witnesses_may_pass_64_bits():
    result = es.equivalent(lambda n: n % 2**70, lambda n: n, {"n": SIZE})
    assert (result.witness, result.smallest) == ({"n": 2**70}, True)


def test_two_that_raise_agree_and_one_alone_differs():
    def checked(n, k):
        if k == 0:
            raise ValueError(f"cannot split {n} by {k:>3}")
        return -(-n // k)

    result = es.equivalent(ceil_div, checked, {"n": SIZE, "k": SIZE})
    assert (result.verdict, result.paths, result.returned) == ("equivalent", 2, 1)
    result = es.equivalent(ceil_div, lambda n, k: k and checked(n, k), {"n": SIZE, "k": SIZE})
    assert isinstance(result.outputs[0].exception, ZeroDivisionError)
    assert result.outputs[1] == 0


def test_no_returning_path_is_unknown():
    def broken(n):
        return n.shape

    result = es.equivalent(broken, broken, {"n": SIZE})
    assert (result.verdict, result.returned, result.place) == ("unknown", 0, line_of(broken, 1))
    assert "AttributeError" in result.reason
    assert es.always(lambda n: True, {"n": SIZE}, assume=lambda n: n < 0).verdict == "unknown"


def test_an_enumeration_is_complete_only_if_it_ends():
    def counted(n):
        return sum(1 for _ in range(n))

    assert es.equivalent(counted, lambda n: n, {"n": es.Int(0, 1500)}).paths == 1501
    result = es.equivalent(counted, lambda n: n, {"n": SIZE})
    assert (result.verdict, result.place) == ("unknown", line_of(counted, 1))
    assert es.equivalent(counted, lambda n: min(n, 99), {"n": SIZE}).witness == {"n": 100}


def test_a_loop_without_end_is_unknown():
    def drain(n):
        while n > 0:
            n -= 1
        return n

    result = es.equivalent(drain, lambda n: 0, {"n": SIZE})
    assert (result.verdict, result.place) == ("unknown", line_of(drain, 1))


def test_preconditions_comparisons_and_partial_functions():
    spec = {"n": SIZE, "k": POSITIVE}

    def floor_div(n, k):
        return n // k

    def exact(n, k):
        return None if n % k else n // k

    assert es.equivalent(ceil_div, floor_div, spec).verdict == "differ"
    assert es.equivalent(ceil_div, floor_div, spec, assume=lambda n, k: n % k == 0)
    assert es.equivalent(ceil_div, floor_div, spec, compare=lambda a, b: 0 <= a - b <= 1)
    assert es.equivalent(ceil_div, exact, spec, partial="g").skipped == 1
    assert es.equivalent(exact, ceil_div, spec, partial="both")
    assert es.equivalent(ceil_div, exact, spec, partial="f").verdict == "differ"


def test_budgets():
    spec = {"items": [SIZE] * 4}
    assert es.always(lambda items: sorted(items), spec).paths >= math.factorial(4)
    assert es.always(lambda items: sorted(items), spec, budget=5).paths == 5
    result = es.always(lambda items: sorted(items), spec, budget=es.Budget(seconds=1e-9))
    assert (result.verdict, result.reason) == ("unknown", "the time limit was reached")


def test_a_property_fails_by_a_false_value_or_by_raising():
    assert es.always(lambda n: n * n >= n, {"n": es.Int()}).verdict == "always"
    result = es.always(lambda n: n + 3, {"n": es.Int()})
    assert (result.verdict, result.witness) == ("fails", {"n": -3})
    assert es.always(lambda n: [1] * 5 and (0, 1, 1)[n] >= 0, {"n": SIZE}).witness == {"n": 3}


def test_choices_and_containers():
    pair = collections.namedtuple("pair", "low high")
    spec = {
        "mode": es.Choice("floor", "ceil"),
        "kernel": es.Choice(POSITIVE, (POSITIVE, POSITIVE)),
        "options": {"pad": pair(SIZE, 1), "steps": [SIZE]},
    }

    def is_usual(mode, kernel, options):
        options["steps"].append(0)
        area = kernel * kernel if isinstance(kernel, int) else math.prod(kernel)
        return len(options["steps"]) == 2 and (mode == "floor" or area + options["pad"].low != 3)

    result = es.always(is_usual, spec)
    assert result.witness == {
        "mode": "ceil",
        "kernel": result.witness["kernel"],
        "options": {"pad": pair(2, 1), "steps": [0]},
    }
    assert result.witness["kernel"] == 1


def test_tensors_over_a_range_of_ranks():
    spec = {"a": es.Tensor(range(4), stride=SIZE), "b": es.Tensor(size="a", dtype=es.Choice(1, 2))}
    assert es.always(lambda a, b: a.shape == b.shape and b.is_contiguous(), spec)
    result = es.always(lambda a, b: a.is_contiguous() == a.is_dense(), spec)
    assert (result.witness["a"].shape, result.smallest) == ((2, 2), True)
    assert result.witness["a"].stride() == (1, 2)


def test_true_division_is_exact_as_far_as_floats_are():
    def by_float(n, k):
        return math.ceil(n / k)

    assert es.equivalent(by_float, ceil_div, {"n": es.Int(0, 2**53), "k": es.Int(1, 2**40)})
    assert es.equivalent(by_float, ceil_div, {"n": SIZE, "k": 1}).witness["n"] == 2**53 + 1
    small = {"n": es.Int(-(2**31), 2**31), "k": es.Int(1, 99)}
    assert es.equivalent(lambda n, k: math.floor(n / k + 1), lambda n, k: n // k + 1, small)


def differs_at_100_by(test):
    return es.equivalent(lambda n: test(n) and n == 100, lambda n: False, {"n": SIZE})


@pytest.mark.parametrize(
    "test",
    [
        lambda n: isinstance(n, int),
        lambda n: len(str(n)) == 3,
        lambda n: f"{n}".endswith("00"),
        lambda n: n in {100, 200},
        lambda n: n * 0.5 == 50,
        lambda n: n > 99.5,
        lambda n: n == 100 + 0j,
        lambda n: n.bit_length() == 7,
        lambda n: round(n, -2) == 100,
    ],
)
def test_a_function_cannot_hide_behind_what_is_not_symbolic(test):
    assert differs_at_100_by(test).witness == {"n": 100}


def test_text_that_is_no_error_message_is_real():
    def is_short(n):
        if len(str(n)) < 3:
            raise ValueError(f"{n} is short")
        return 1

    def refuses(n):
        raise ValueError

    assert es.equivalent(is_short, refuses, {"n": SIZE}).witness == {"n": 100}


def test_text_that_steers_a_function_is_real_even_if_it_is_quoted():
    def by_key(n):
        return {"conv1d": 1, "conv3d": 3}[f"conv{n}d"]

    def by_test(n):
        key = f"conv{n}d"
        if key not in ("conv1d", "conv3d"):
            raise ValueError(key)
        return 1

    assert es.equivalent(by_key, by_test, {"n": es.Int(0, 5)}).witness == {"n": 3}


def test_error_messages_fix_no_value():
    def refuse(message):
        raise ValueError(message())

    def checked(n):
        if n > 9:
            text = ", ".join(str(part) for part in (n, n + 1))
            raise ValueError("%d: %s, %s" % (n, text, type(n).__name__))  # noqa: UP031
        if n > 5:
            refuse(lambda: f"{[n, n]}")
        return int(n > 0)

    assert es.equivalent(checked, checked, {"n": SIZE}).paths == 4


def test_handlers_see_no_error_that_ints_would_not_raise():
    def guarded(n):
        try:
            return abs(+(n / 2)) ** 2 > divmod(n / 1, 100)[0] + 9
        except TypeError:
            return False

    assert es.equivalent(guarded, lambda n: False, {"n": es.Int(0, 99)}).witness == {"n": 7}


def test_wide_masks_and_equal_quotients_stay_symbolic():
    assert es.equivalent(lambda n: n & 2**64 - 4, lambda n: n % 2**64 // 4 * 4, {"n": es.Int()})
    assert es.equivalent(lambda n: n / 2, lambda n: (n + 0) / 2, {"n": es.Int(0, 2**31)})


def stretches_ints(n):
    return n + n // 100 * (type(n) is int)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda h: (lambda n, table={"h": h}: table["h"](n)),
        lambda h: functools.partial(lambda n, h: h(n), h=h),
        lambda h: type("Rule", (), {"run": lambda self, n: h(n)})().run,
    ],
)
def test_a_test_of_the_type_is_found_wherever_it_is_kept(wrap):
    result = es.equivalent(wrap(stretches_ints), lambda n: n, {"n": SIZE})
    assert (result.verdict, result.place) == ("unknown", line_of(stretches_ints, 1))


def test_a_test_for_another_type_is_harmless():
    def first(shape):
        return later if type(shape) is list else shape[0]

    assert es.equivalent(first, lambda shape: shape[0], {"shape": (SIZE,)})
    later = None


def test_a_branch_on_the_type_is_followed_on_ints():
    def helper(n):
        return type(n) is int and n == 100

    result = es.equivalent(lambda n: helper(n), lambda n: False, {"n": SIZE})
    assert result.witness == {"n": 100}


def test_what_takes_only_ints_is_enumerated():
    def by_method(n):
        return int.__add__(n, 1)

    assert es.equivalent(by_method, lambda n: n + 1, {"n": es.Int(0, 20)}).paths == 21
    result = es.equivalent(by_method, lambda n: n + 1, {"n": SIZE})
    assert (result.verdict, result.place) == ("unknown", line_of(by_method, 1))
    assert "TypeError" in result.reason


def test_state_between_calls_is_never_proved():
    @functools.cache
    def cached(flag, holder=[]):  # noqa: B006
        return holder

    def remembers(n):
        cached(True).append(n)
        return cached(True)[0] >= 0 and (n > 3 or n <= 3)

    assert es.always(remembers, {"n": SIZE}).verdict == "unknown"


def test_a_bare_except_cannot_swallow_the_end_of_a_path():
    def blows_up(n, m):
        try:
            for _ in range(10):
                n = n * n + m
        except:  # noqa: E722
            pass
        return True

    assert es.always(blows_up, {"n": SIZE, "m": SIZE}).verdict == "unknown"


def test_assertion_helpers():
    es.assert_equivalent(ceil_div, lambda n, k: -(-n // k), {"n": SIZE, "k": POSITIVE})
    with pytest.raises(AssertionError, match="smallest case: n=1, k=2"):
        es.assert_equivalent(ceil_div, lambda n, k: n // k, {"n": SIZE, "k": POSITIVE})
    with pytest.raises(AssertionError, match="unknown"):
        es.assert_always(lambda n: len(range(n)) == n, {"n": SIZE})
