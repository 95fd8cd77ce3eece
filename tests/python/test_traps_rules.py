"""Rules written to get a wrong `equivalent`, `always` or `differ`. Plain Python checks each label.

Each trap is true at n = 100, and false at n = 0, where its first path is run.
"""

# ruff: noqa: E721, E722,  UP031

import concurrent.futures
import contextlib
import copy
import dataclasses
import decimal
import enum
import fractions
import functools
import itertools
import json
import logging
import math
import numbers
import operator
import pickle
import random
import re
import struct
import sys
import time
import types

import numpy
import pytest

import everyshape as es

SPEC = {"n": es.Int(0, 120)}
TRAPS = {}
HUNDRED, EXACT_TYPES, kind_of = 100, {int: True}, type


def trap(function):
    TRAPS[function.__name__] = function
    return function


def never(n):
    return False


@trap
def bare_except(n):
    try:
        return 1 // (n - 100) is None
    except:
        return True


@trap
def return_in_finally(n):
    found = True
    try:
        found = [False][n // 100]
    finally:
        return found  # noqa: B012


@trap
def swallowed_refusal_of_json(n):
    try:
        return json.dumps(n) == "100"
    except TypeError:
        return False


@trap
def suppressed_refusal_of_decimal(n):
    with contextlib.suppress(Exception):
        return decimal.Decimal(n) == 100
    return False


@trap
def swallowed_refusal_in_a_generator(n):
    def sizes():
        try:
            yield pickle.loads(pickle.dumps(n))
        except BaseException:
            yield 0

    return 100 in list(sizes())


@trap
def swallowed_refusal_in_a_thread(n):
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        future = pool.submit(lambda: json.dumps(n))
        return not future.exception() and future.result() == "100"


@trap
def refusal_like_its_own_error(n):
    if n > 110:
        return False
    if json.dumps(n) != "100":
        raise TypeError("not this size")
    return True


@trap
def handler_before_a_raise(n):
    if n > 110:
        return False
    try:
        ((None,) * 100)[n]
        raise ValueError("too short")
    except IndexError:
        return True


@trap
def value_carried_by_an_exception(n):
    if n > 110:
        return False
    try:
        raise ValueError(int(n))
    except ValueError as error:
        if error.args == (100,):
            return True
        raise


@trap
def handler_that_reads_the_message(n):
    def refuse():
        raise ValueError(f"size {n}")

    if n > 110:
        return False
    try:
        refuse()
    except ValueError as error:
        if "100" in str(error):
            return True
        raise


@trap
def type_under_another_name(n):
    return kind_of(n) is int and n == 100


@trap
def type_as_a_key(n):
    return EXACT_TYPES.get(type(n), False) and n == 100


@trap
def type_mapped(n):
    kinds = set(map(type, [n, 0]))
    return len(kinds) == 1 and n == 100


@trap
def type_kept_for_a_later_line(n):
    kind = type(n)
    same = type(0)  # noqa: UP003
    return kind is same and n == 100


@trap
def type_beside_another_class(n):
    return isinstance((), tuple) and type(n) == type(len(())) and n == 100


@trap
def type_called_for_a_zero(n):
    return type(n)() == 0 and n == 100 if EXACT_TYPES.get(type(n)) else False


@trap
def type_imported_late(n):
    from builtins import type as of

    return of(n) is int and n == 100


@trap
def identity_with_a_constant(n):
    return n is HUNDRED


@trap
def identity_of_two_sizes(n):
    a, b = n * 2, n + 100
    return a is b


@trap
def identity_by_operator(n):
    return operator.is_(n, 100)


@trap
def identity_as_a_key(n):
    return {id(HUNDRED): True}.get(id(n), False)


@trap
def attribute_that_ints_lack(n):
    return not hasattr(n, "__array__") and n == 100


@trap
def size_in_memory(n):
    return sys.getsizeof(n) <= sys.getsizeof(1) and n == 100


@trap
def comparison_by_method(n):
    return not HUNDRED.__ne__(n)


@trap
def class_pattern(n):
    match n:
        case int(100):
            return True
    return False


@functools.singledispatch
def is_hundred(n):
    return False


is_hundred.register(numbers.Integral, lambda n: n == 100)


class Wildcard(int):
    def __eq__(self, other):
        return other == 100

    def __rsub__(self, other):
        return other - 100

    __hash__ = int.__hash__


TRAPS |= {
    "single_dispatch": lambda n: is_hundred(n),
    "subclass_with_its_own_equality": lambda n: n == Wildcard(-1),
    "subclass_with_its_own_arithmetic": lambda n: n - Wildcard(-1) == 0,
    "dict_key": lambda n: {(100, 1): True}.get((n, 1), False),
    "set_size": lambda n: len({n, 100}) == 1,
    "percent_format": lambda n: "%x" % n == "64",
    "repr_of_a_list": lambda n: repr([n]) == "[100]",
    "round_to_even": lambda n: round(n / 40) == 2 and n > 99,
    "float_absorbs": lambda n: n + 2.0**55 == 2**55 + 96 and n > 99,
    "float_product": lambda n: int(n * 0.29) < n * 29 // 100,
    "modular_power": lambda n: pow(n, 3, 101) == 100,
    "shift_of_a_negative": lambda n: -n >> 3 == -13 and ~n & 7 == 3,
    "bytes_of_an_int": lambda n: n.to_bytes(1, "big") == b"d",
    "fraction": lambda n: fractions.Fraction(n, 150) == fractions.Fraction(2, 3),
    "deep_copy": lambda n: copy.deepcopy({"n": [n]})["n"] == [100],
    "numpy_wraps": lambda n: bool(numpy.array([n]).astype("int8") + numpy.int8(28) < 0),
    "recursion": lambda n: (lambda r: r(r, n))(lambda r, k: k and 1 + r(r, k - 1)) == 100,
    "flag_with_its_own_operators": lambda n: n & re.MULTILINE is re.RegexFlag(0) and n == 100,
    "negative_remainder": lambda n: n % -101 == -1 and -n // 7 == -15 and math.fmod(-n, 7) == -2,
    "truncated_quotient": lambda n: int(-n / 99.5) == -1 and math.trunc(-n / 101) == 0,
    "bools_as_sizes": lambda n: (n > 99) + (n < 101) == 2,
    "bool_or_int": lambda n: isinstance(max(n - 99, False), bool) is False and n > 99,
    "greatest_divisor": lambda n: math.gcd(n + 1, 303) == 101 and math.isqrt(n) == 10,
    "logarithm": lambda n: n > 0 and math.log10(n) == 2,
    "index_of_a_range": lambda n: n in range(100, 1000, 77),
    "slice_of_a_string": lambda n: ("." * 100 + "x")[n : n + 1] == "x",
    "sorted_by_text": lambda n: sorted([n, 1000, 10], key=str) == [10, n, 1000] and n > 10,
    "negative_zero": lambda n: math.copysign(1, (n - 100) / -1) < 0 and n < 101,
    "packed_bytes": lambda n: struct.pack("b", n) == b"d",
    "generator_that_stops": lambda n: next((k for k in [n] if k > 99), None) is not None,
}


def outcome(function, n):
    try:
        return function(n)
    except Exception:
        return "raises"


@pytest.mark.filterwarnings("ignore:NotImplemented")
@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_found(name):
    function = TRAPS[name]

    def innocent(n):
        if n <= 110 and raises_at_first:
            raise ValueError
        return False

    raises_at_first = outcome(function, 0) == "raises"
    assert outcome(function, 0) == outcome(innocent, 0)
    assert function(100) is True
    result = es.equivalent(function, innocent, SPEC)
    assert (result.verdict, result.witness) == ("differ", {"n": 100})


@pytest.mark.parametrize("function", [swallowed_refusal_of_json, identity_of_two_sizes])
def test_a_trap_that_is_out_of_reach_is_unknown_at_its_line(function):
    result = es.equivalent(function, never, {"n": es.Int(1000)}, budget=20)
    assert result.verdict == "unknown"
    assert result.place == f"{__file__}:{function.__code__.co_firstlineno + 3}"


def test_a_type_that_steers_no_branch_is_never_proved():
    def scaled(n):
        return n // 100 * (kind_of(n) == int)

    assert scaled(100) == 1
    assert es.equivalent(scaled, lambda n: 0, SPEC).verdict == "unknown"


def test_the_depth_of_the_stack_is_no_outcome():
    def count(n):
        return n and 1 + count(n - 1)

    spec = {"n": es.Int(5000, 5001)}
    assert es.equivalent(count, lambda n: n, spec).reason == "a call ran out of stack"


def test_each_call_gets_its_own_lists_and_dicts():
    def drains(sizes, options):
        return sizes.pop() + options.pop("pad")

    spec = {"sizes": [es.Int()], "options": {"pad": es.Int()}}
    assert es.equivalent(drains, drains, spec).verdict == "equivalent"


@pytest.mark.parametrize(
    ("pack", "verdict"),
    [(lambda n: (float(n),), "equivalent"), (lambda n: [n], "differ"), (str, "differ")],
)
def test_kinds_of_output_count_as_far_as_they_do_for_equality(pack, verdict):
    assert (pack(1) == (1,)) == (verdict == "equivalent")
    assert es.equivalent(lambda n: pack(n), lambda n: (n,), SPEC).verdict == verdict


def counts_in_a_cell():
    calls = 0

    def rule(n):
        nonlocal calls
        calls += 1
        return calls > 50

    return rule


def counts_in_a_default():
    def rule(n, seen=[]):  # noqa: B006
        seen.append(None)
        return len(seen) > 50

    return rule


def counts_in_an_object():
    class Rule:
        calls = 0

        def __call__(self, n):
            self.calls += 1
            return self.calls > 50

    return Rule()


def counts_with_an_iterator():
    calls = itertools.count()
    return lambda n: next(calls) > 50


def counts_in_a_global():
    scope = {"calls": 0}
    exec("def rule(n):\n global calls\n calls += 1\n return calls > 50", scope)
    return scope["rule"]


def draws_with_numpy():
    rng = numpy.random.default_rng(1)
    return lambda n: rng.random() < 0.01


def draws_by_chance():
    rng = random.Random(1)
    return lambda n: rng.random() < 0.01


def draws_from_the_module():
    return lambda n: random.random() < 1e-3


@pytest.mark.parametrize(
    "make",
    [
        counts_in_a_cell,
        counts_in_a_default,
        counts_in_an_object,
        counts_with_an_iterator,
        counts_in_a_global,
        draws_with_numpy,
        draws_by_chance,
        draws_from_the_module,
    ],
)
def test_a_rule_with_a_state_is_never_proved(make):
    random.seed(0)
    assert es.equivalent(make(), never, SPEC).verdict == "unknown"
    rule = make()
    assert {rule(0) for _ in range(10000)} == {False, True}


def test_a_rule_that_reads_the_clock_is_never_proved():
    deadline = time.monotonic() + 3600
    assert "monotonic" in es.always(lambda n: time.monotonic() < deadline, SPEC).reason


def test_a_constant_of_the_spec_that_is_changed_is_never_proved():
    def marks(n, config):
        config.is_padded = True
        return config.is_padded

    def reads(n, config):
        return config.is_padded

    def config():
        return types.SimpleNamespace(is_padded=False)

    assert marks(0, config()) != reads(0, config())
    assert es.equivalent(marks, reads, SPEC | {"config": config()}).verdict == "unknown"


def test_a_value_from_another_exploration_decides_nothing():
    kept = []
    es.always(lambda n: kept.append(n) or True, SPEC)
    [old] = (n for n in kept if repr(n) == "<symbolic>")
    result = es.equivalent(lambda n: n > 5 or old + n, lambda n: n > 5 or old - n, SPEC)
    assert result.verdict == "unknown"
    assert es.equivalent(lambda n: old + n, lambda n: n, SPEC).verdict == "unknown"


def test_a_cached_helper_is_followed_and_still_works_afterwards():
    @functools.cache
    def padded(n, k):
        return (n + k - 1) // k * k

    for _ in range(2):
        assert es.equivalent(lambda n: padded(n, 8), lambda n: n + -n % 8, SPEC)
    result = es.equivalent(lambda n: padded(n, 8), lambda n: n, SPEC)
    assert (result.witness, result.outputs) == ({"n": 1}, (8, 1))
    assert type(padded(9, 8)) is int


@pytest.mark.parametrize(
    "rule", [lambda n: math.nan, lambda n: (k for k in [n]), lambda n: [object(), n]]
)
def test_outputs_that_never_equal_each_other_are_no_difference(rule):
    def anew(n):
        return rule(n) * 1 if rule(n) is math.nan else rule(n)

    result = es.equivalent(anew, anew, SPEC)
    assert (result.verdict, "compare" in result.reason) == ("unknown", True)
    assert es.equivalent(anew, lambda n: n, SPEC).verdict == "differ"


def test_a_property_that_forgets_all_is_not_always():
    assert es.always(lambda n: (k < 100 for k in [n]), SPEC).verdict == "unknown"
    assert es.always(lambda n: all(k < 100 for k in [n]), SPEC).witness == {"n": 100}


@pytest.mark.parametrize("budget", [None, es.Budget(seconds=0.05)])
def test_a_loop_that_never_ends_at_one_size_is_not_always(budget, monkeypatch):
    def spins(n):
        if n == 100:
            while True: n = 0  # fmt: skip  # noqa: E701
        return True

    monkeypatch.setattr("everyshape._watcher.MAX_STEPS", 10**4)
    assert es.always(spins, SPEC, budget=budget).verdict == "unknown"


@dataclasses.dataclass(frozen=True)
class Window:
    size: int


@pytest.mark.parametrize(
    "pack", [Window, lambda n: {"a": [n]}, lambda n: {n}, lambda n: range(n), lambda n: n / 4]
)
def test_outputs_differ_inside_any_container(pack):
    result = es.equivalent(lambda n: pack(n), lambda n: pack(min(n, 99)), SPEC)
    assert result.witness == {"n": 100}
    assert result.outputs == (pack(100), pack(99))


class Mode(enum.IntEnum):
    SAME = 1


MISSING = object()
LOG, TABLE, CALLS = [], {}, 0


def rebuilds_a_sequence(n):
    sizes = [n]
    return type(sizes)(sizes)[0] if type(sizes) in (list, tuple) else None


def has_sentinels(n, other=MISSING, mode=Mode.SAME):
    return n if other is MISSING and mode is Mode.SAME and n is not None and n + mode > 0 else 0


def names_a_type_in_an_error(n):
    if n < 0:
        raise TypeError(f"expected a size, not {type(n).__name__} {n}")
    return n


def words_an_error_anew(n):
    try:
        if n > 7:
            raise ValueError(f"{n} is large")
    except ValueError as error:
        raise RuntimeError(f"cannot go on: {error}") from None
    return n


def logs_and_memoises(n):
    global CALLS
    CALLS += 1
    LOG.append("called")
    logging.getLogger(__name__).warning("called")
    if 2 not in TABLE:
        TABLE[2] = list(itertools.permutations(range(2)))
    return n * len(TABLE[2]) // 2


def compares_objects(n, a=Window([]), b=Window(None)):  # noqa: B008
    return 0 if a is b or a.size is b.size else n


def cleans_up_after_an_error(n):
    try:
        len(n)
    except TypeError:
        pass
    try:
        if n > 7:
            raise ValueError(f"{n} is large")
    finally:
        LOG.append("done")
    return n


def catches_what_ints_raise(n):
    try:
        return len(n)
    except TypeError:
        return n


@pytest.mark.parametrize(
    "rule",
    [
        rebuilds_a_sequence,
        has_sentinels,
        names_a_type_in_an_error,
        words_an_error_anew,
        logs_and_memoises,
        compares_objects,
        cleans_up_after_an_error,
        catches_what_ints_raise,
    ],
)
def test_what_only_looks_like_a_trap_is_proved(rule):
    assert es.always(lambda n: rule(n) == n, {"n": es.Int(0, 7)}).paths == 1
    assert es.equivalent(rule, rule, {"n": es.Int()}).verdict == "equivalent"
