"""A prefix for each way to install, made on first use, and a folder of inputs to work in."""

import shutil
from pathlib import Path

import pytest
import ways

LOOP = """int64_t n;
float A[n];
{
  for (int64_t i = 0ll; i < n + 1ll; i++) {
    A[i] = 0.f;
  }
}
"""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return ways.with_make(tmp_path_factory.mktemp("make"))


@pytest.fixture(scope="session")
def make(built):
    return built[0]


@pytest.fixture(scope="session")
def package(built):
    return built[1]


@pytest.fixture(scope="session")
def deb(package, tmp_path_factory):
    return ways.from_deb(package, tmp_path_factory.mktemp("deb"))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return ways.from_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="session")
def git(tmp_path_factory):
    return ways.from_git(tmp_path_factory.mktemp("git"))


@pytest.fixture
def prefix(request):
    """That of the way which the test's parameter names."""
    return request.getfixturevalue(request.param)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    for name in ("matmul.c", "blur.c", "unet.onnx"):
        shutil.copy(ways.ROOT / "examples" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EVERYSHAPE_CACHE", str(tmp_path / "cache"))
    Path("loop.te").write_text(LOOP)
