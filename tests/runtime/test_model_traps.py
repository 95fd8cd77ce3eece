"""Models written to get a wrong `proved` or a wrong shape. onnxruntime checks each label."""

import pytest
from graphs import model_of
from oracle import compare, run_at

VECTORS = "float[a] x, float[b] y"
SIZES = "s = Shape(y); m = Squeeze(s); r = Range(#0, m, #1); f = Cast<to=1>(s);"
POINTS = [
    {"a": a, "b": b}
    for a in (1, 2, 3, 5, 8, 200, 3000)
    for b in (*range(1, 12), 127, 128, 129, 255, 256, 257, 300, 2049, 2051)
]


def branches(then, otherwise):
    return f"<then_branch = t () => (p) {{ {then} }}, else_branch = e () => (q) {{ {otherwise} }}>"


def loop(body, start="#[0]", count="m", goes=""):
    head = "(int64 i, bool go, int64[] v) => (on, w)"
    return f"t = Loop({count}, {goes}, {start}) <body = l {head} {{ {body} }}>"


# Each computes the indices `t` from the length of y. At some size they miss x.
INDICES = {
    "narrowed_to_a_byte": "n = Cast<to=3>(s); t = Cast<to=7>(n)",
    "narrowed_without_sign": "d = Sub(#[3], s); n = Cast<to=2>(d); t = Cast<to=7>(n)",
    "narrowed_to_a_truth": "d = Sub(s, #[1]); n = Cast<to=9>(d); t = Cast<to=7>(n)",
    "narrowed_range": "n = Cast<to=3>(r); t = Cast<to=7>(n)",
    "int32_product_wraps": "n = Cast<to=6>(s); k = Cast<to=6>(#[1073741824]); p = Mul(n, k);"
    "q = Div(p, k); t = Cast<to=7>(q)",
    "int64_product_wraps": "p = Mul(s, #[4611686018427387904]); t = Div(p, #[4611686018427387904])",
    "unsigned_difference_wraps": "n = Cast<to=12>(s); k = Cast<to=12>(#[3]); d = Sub(n, k);"
    "w = Cast<to=7>(d); t = Min(w, #[9])",
    "half_rounds": "h = Cast<to=10>(s); n = Cast<to=7>(h); d = Sub(n, s); t = Abs(d)",
    "float_absorbs": "g = Add(f, #33554432.0); h = Sub(g, #33554432.0); n = Cast<to=7>(h);"
    "t = Sub(n, s)",
    "float_product_is_inexact": "g = Mul(f, #0.1); h = Mul(g, #10.0); c = Ceil(h);"
    "t = Cast<to=7>(c)",
    "float_quotient_truncates": "g = Div(f, #-2.0); t = Cast<to=7>(g)",
    "round_goes_to_even": "g = Div(f, #2.0); h = Round(g); t = Cast<to=7>(h)",
    "square_root": "g = Sqrt(f); t = Cast<to=7>(g)",
    "reciprocal": "g = Reciprocal(f); t = Cast<to=7>(g)",
    "float_remainder": "g = Neg(f); h = Mod<fmod=1>(g, #4.0); t = Cast<to=7>(h)",
    "division_truncates": "d = Sub(#[3], s); t = Div(d, #[2])",
    "remainder_follows_divisor": "t = Mod(s, #[-4])",
    "remainder_follows_dividend": "d = Neg(s); t = Mod<fmod=1>(d, #[4])",
    "power": "t = Pow(s, #[2])",
    "negative_power": "t = Pow(s, #[-1])",
    "sign": "d = Sub(s, #[4]); t = Sign(d)",
    "bits": "d = BitwiseNot(s); t = BitwiseAnd(d, #[6])",
    "shift": 'n = Cast<to=13>(s); k = Cast<to=13>(#[63]); h = BitShift<direction="LEFT">(n, k);'
    'w = BitShift<direction="RIGHT">(h, k); t = Cast<to=7>(w)',
    "clip_with_crossed_ends": "t = Clip(s, m, #2)",
    "mean_truncates": "c = Concat<axis=0>(s, #[-4]); t = ReduceMean(c)",
    "sum_of_a_range": "t = ReduceSum(r)",
    "product_of_nothing": "e = Slice(s, #[1], #[1]); t = ReduceProd(e)",
    "reduction_that_does_nothing": "t = ReduceMin<noop_with_empty_axes=1>(r)",
    "least_of_a_reversed_range": "d = Sub(m, r); t = ReduceMin(d)",
    "running_sum": "o = Expand(#[1], s); t = CumSum<exclusive=1, reverse=1>(o, #0)",
    "square_is_not_monotone": "d = Sub(r, #2); t = Mul(d, d)",
    "distance_is_not_monotone": "d = Sub(r, m); e = Mul(d, r); t = Abs(e)",
    "where_picks_the_other": "c = Equal(r, #5); t = Where(c, #7, #0)",
    "padded_with_a_value": "t = Pad(#[0], #[0, 1], m)",
    "scattered_into": "t = ScatterND(#[0, 0], #[[1]], s)",
    "scattered_with_a_sum": 't = ScatterElements<reduction="add">(#[1], #[0], s)',
    "gathered_from_the_end": "c = Concat<axis=0>(#[0], s); t = Gather(c, #[-1])",
    "transposed_table": "c = Concat<axis=0>(#[0, 0], s, #[0]); g = Reshape(c, #[2, 2]);"
    "h = Transpose(g); t = Gather(h, #0)",
    "triangle_of_a_table": "g = Expand(m, #[2, 2]); h = Trilu(g); d = Sub(g, h); t = Gather(d, #1)",
    "sliced_backwards": "t = Slice(r, #[-1], #[-2], #[0], #[-1])",
    "shape_with_crossed_ends": "e = Shape<start=1, end=0>(y); n = Size(e); t = Sub(m, n)",
    "range_past_its_limit": "t = Range(m, #0, #-3)",
    "last_of_equal_values": "t = ArgMax<select_last_index=1>(y)",
    "positions_of_data": "t = NonZero(y)",
    "one_hot": "t = OneHot(#[0], m, #[0, 4])",
    "size_is_a_fill": "t = ConstantOfShape<value=int64[1] {4}>(s)",
    "branch_hides_a_size": "c = Greater(m, #4); t = If(c) "
    + branches("p = Identity(s)", "q = Sub(s, s)"),
    "loop_doubles": loop("on = Identity(go); d = Add(v, v); w = Min(d, #[99])", "#[1]"),
    "loop_alternates": loop("on = Identity(go); w = Sub(#[3], v)"),
    "loop_ends_early": loop("on = Less(i, #4); w = Sub(v, #[1])", "s", goes="#True"),
    "loop_never_starts": "k = Sub(#3, m);" + loop("on = Identity(go); w = Sub(v, v)", "s", "k"),
    "loop_changes_late": loop("on = Identity(go); d = Div(i, #8); w = Add(v, d)"),
    "sequence_from_the_end": "e = SequenceConstruct(#[0]); n = SequenceInsert(e, s, #0);"
    "t = SequenceAt(n, #-2)",
}  # fmt: skip

# Whole models, each of which fails at some size.
MODELS = {
    "dead_node_still_runs": "d = Add(x, y); z = Relu(x)",
    "zero_copies_a_size": "d = Sub(s, #[1]); z = Reshape(x, d)",
    "minus_one_is_inferred": "d = Sub(s, #[2]); t = Concat<axis=0>(d, #[-1]); z = Reshape(x, t)",
    "slice_clamps": "u = Slice(x, #[0], s); z = Add(u, y)",
    "squeeze_takes_every_one": "u = Squeeze(x); z = Gather(u, #0)",
    "fault_in_a_rare_branch": "c = Equal(m, #7); z = If(c) "
    + branches("p = Gather(x, #[4])", "q = Identity(x)"),
    "fault_in_a_late_turn": loop(
        "on = Identity(go); d = Div(i, #6); e = Gather(x, d); w = Identity(v)"
    ),
    "turns_give_other_shapes": "z = Loop(m, #True) <body = l (int64 i, bool go) => (on, e) {"
    "on = Identity(go); d = Div(i, #5); e = Range(#0, d, #1) }>",
    "more_than_there_are": "v, z = TopK(x, s)",
}  # fmt: skip

# What looks like a trap, and runs at every size.
HARMLESS = {
    "minus_one_is_an_index": "d = Min(s, #[1]); t = Neg(d); z = Gather(x, t)",
    "slice_takes_any_end": "d = Mul(s, #[-7]); z = Slice(x, d, s)",
    "branch_guards": "n = Size(x); c = Less(m, n); z = If(c) "
    + branches("p = Gather(x, s)", "q = Gather(x, #[0])"),
}

TRAPS = {name: f"{body}; z = Gather(x, t)" for name, body in INDICES.items()} | MODELS


@pytest.mark.parametrize("name", TRAPS)
def test_a_model_that_fails_is_not_proved(name):
    model = model_of(VECTORS, SIZES + TRAPS[name], opset=19)
    outcomes = run_at(model, POINTS, {})
    assert None in outcomes and any(outcomes), "the label is wrong"
    checked, _, _ = compare(model, points=POINTS)
    assert checked.verdict != "proved"


@pytest.mark.parametrize("name", HARMLESS)
def test_a_model_that_always_runs_is_proved(name):
    checked, runs, _ = compare(model_of(VECTORS, SIZES + HARMLESS[name]), points=POINTS)
    assert (checked.verdict, runs) == ("proved", len(POINTS))


MS = "com.microsoft."
PARTS = "float[a, b] x", "s = SplitToSequence<keepdims=0>(x, #1); e = SequenceAt(s, #0);"
LABELS = "float[a, b] x", "s = Shape<end=1>(x); m = Squeeze(s); r = Range(#0, m, #1);"
EMPTY = "float[1, 2, a] x, float[2] g", "e = Slice(x, #[1], #[99], #[2]);"
STEPS = "float[a, 1, 2] x, float[1, 9, 2] w, float[1, 9, 3] r", "e = Slice(x, #[1], #[99]);"
HEADS = "float[1, 2, a, 4] q, float[1, 2, b, 4] k"
INDICES_AND_DATA = "float[2] x, int64[a] o", "s = Shape(o); m = Squeeze(s);"
LENGTHS = "t = Shape<start=1, end=2>(q); n = Cast<to=6>(t); d = Sub(t, #[1]); l = Cast<to=6>(d);"

# Inputs, nodes to start with, and one more. onnxruntime refuses each at some size, or crashes.
OPERATORS = [
    (*PARTS, "u = Gather(e, #0); z = Gather(u, #0)"),
    (*PARTS, "z = Gather(e, #1)"),
    (*LABELS, "z = SoftmaxCrossEntropyLoss(x, r)"),
    (*LABELS, "z = NegativeLogLikelihoodLoss<ignore_index=-100>(x, r)"),
    (*LABELS, "z = NegativeLogLikelihoodLoss<ignore_index=1>(x, r)"),
    (*EMPTY, "z = InstanceNormalization(e, g, g)"),
    (*EMPTY, "z = LpNormalization(e)"),
    (*EMPTY, 'z = Einsum<equation="abc,abc->ab">(e, e)'),
    (*EMPTY, "i = Cast<to=7>(e); z = OneHot(i, #3, g)"),
    (*EMPTY, f"t = Transpose<perm=[0, 2, 1]>(e); z = {MS}MultiHeadAttention<num_heads=1>(t, t, t)"),
    (*STEPS, "y, z = GRU<hidden_size=3>(e, w, r)"),
    (*INDICES_AND_DATA, "t = Pad(o, #[0, 1], m); z = Gather(x, t)"),
    (*INDICES_AND_DATA, "v, t = TopK(o, s); u = Add(t, o); z = Gather(x, u)"),
    (*INDICES_AND_DATA, "d = Sub(s, #2); p = Add(o, #1); e = Mul(d, p); z = Div(#[4], e)"),
    (HEADS + ", float[1, 1, 1, b] m", "", "z = Attention(q, k, k, m)"),
    (HEADS + ", float[b] m", "", "z = Attention(q, k, k, m)"),
    (HEADS, "", "z = Attention(q, q, q, , k, k)"),
    (HEADS, "e = Slice(k, #[1], #[99], #[2]);", "z = Attention(q, e, e)"),
    ("float[1, 1, a, 4] x, int64[1, a] p, float[2, 2] r", "", "z = RotaryEmbedding(x, r, r, p)"),
    ("float[1, 1, 1, a] x, float[1, 1, 1] r", "", "z = RotaryEmbedding(x, r, r)"),
    ("float[1, a, b, 3] x", "", 'z = Resize<mode="cubic">(x, , , #[1, 2, 2, 3])'),
    ("float[a, 4, 4] x", "", "z = LRN<size=3>(x)"),
    ("float[1, 1, 5] x, float[1, 1, a] k", "", "z = Conv<kernel_shape=[3]>(x, k)"),
    ("float[1, a, 3] x, float[a, 1, 2] k", "", "z = ConvTranspose<group=2>(x, k)"),
    (
        "float[1, 1, a] x, float[1, 1, 1] k, float[1, 1, b] y", "",
        f'z = {MS}FusedConv<activation="Relu">(x, k, , y)',
    ),
    ("uint8[a, 2] x, uint8[2, 3] w, uint8[a] p", "", "z = MatMulInteger(x, w, p)"),
    ("float[a, b] x", "", 'z = Einsum<equation="aB">(x)'),
    (
        "float[1, a, 8] q, float[1, a, 4] k", LENGTHS,
        f"z, u, v = {MS}GroupQueryAttention<num_heads=2, kv_num_heads=1>(q, k, k, , , l, n)",
    ),
    ("float[a] x, float[b] y", "", "z = BatchNormalization(x, y, y, y, y)"),
]  # fmt: skip


@pytest.mark.parametrize(("inputs", "start", "last"), OPERATORS, ids=lambda text: text[-30:])
def test_what_an_operator_refuses_is_not_proved(inputs, start, last):
    model = model_of(inputs, start + last, opset=23)
    points = [{"a": a, "b": b} for a in (1, 2, 3) for b in (1, 2, 3)]
    checked, runs, _ = compare(model, points=points)
    assert runs < len(points), "the label is wrong"
    assert checked.verdict != "proved"
