"""Compiled kernels on PyTorch's tensors."""

import subprocess
import sys

import numpy as np
import pytest
import torch

import everyshape as es

ADD = """
void add(int m, int n, const TYPE x[m][n], TYPE y[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) y[i][j] += x[i][j];
}
"""


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EVERYSHAPE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def add():
    return es.compile(ADD, clang_flags="-DTYPE=float")


@pytest.mark.parametrize("shape", [(0, 3), (1, 1), (5, 37), (900, 1100)])
def test_tensors_are_used_in_place(add, shape):
    x, whole = torch.randn(shape), torch.randn(2, *shape)
    expected = torch.stack([whole[0], whole[1] + x])
    add(x, whole[1])
    assert torch.equal(whole, expected)


@pytest.mark.parametrize(
    ("declared", "dtype"),
    [("double", torch.float64), ("long", torch.int64), ("unsigned char", torch.uint8)],
)
def test_other_types(declared, dtype):
    y = torch.ones(2, 3, dtype=dtype)
    es.compile(ADD, clang_flags=f"-DTYPE={declared}")(y.clone(), y)
    assert (y == 2).all()


def test_tensors_mix_with_arrays_and_parameters(add):
    y = np.ones((2, 3), np.float32)
    add(torch.nn.Parameter(torch.ones(2, 3)), y)
    assert (y == 2).all()
    with torch.inference_mode():
        z = torch.ones(2, 3)
        add(y, z)
    assert (z == 3).all()


def emptied():
    tensor = torch.ones(2, 3)
    tensor.untyped_storage().resize_(0)
    return tensor


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: torch.ones(2, 4), "has shape (2, 4), but"),
        (lambda: torch.ones(()), "has shape (), but float32[m, n] has rank 2"),
        (lambda: torch.ones(2, 3).bfloat16(), "must hold float32, not bfloat16"),
        (lambda: torch.ones(2, 3).cfloat(), "must hold float32, not torch.complex64"),
        (lambda: torch.ones(3, 2).t(), "is not contiguous"),
        (lambda: torch.ones(3).expand(2, 3), "is not contiguous"),
        (lambda: torch.ones(2, 3, device="meta"), "is not on the CPU"),
        (lambda: torch.ones(2, 3).to_sparse(), "is not a dense tensor"),
        (lambda: torch.ones(2, 3, requires_grad=True), "requires grad, but the kernel writes it"),
        (lambda: torch.ones(2, 3)._neg_view(), "is negated lazily"),
        (emptied, "has no memory"),
    ],
)
def test_a_wrong_tensor_is_named(add, make, message):
    with pytest.raises(es.Error) as caught:
        add(torch.ones(2, 3), make())
    assert f"add(): `y` {message}" in str(caught.value)


def test_a_tensor_with_no_address_is_named(add):
    with pytest.raises(es.Error, match="`x` cannot be passed"):
        torch.vmap(lambda x: add(x, torch.ones(2, 3)))(torch.ones(4, 2, 3))


def test_autograd_learns_of_a_write(add):
    weight, saved = torch.ones(2, 3, requires_grad=True), torch.ones(2, 3)
    loss = (weight * saved).sum()
    add(saved, torch.ones(2, 3))
    loss.backward(retain_graph=True)
    add(torch.ones(2, 3), saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_neither_torch_nor_numpy_is_imported():
    script = """if True:
        import array, sys, everyshape as es
        es.compile("void f(int x[1]) { x[0] = 1; }")(array.array("i", [0]))
        assert not {"torch", "numpy"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)
