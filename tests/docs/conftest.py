"""A user's machine: the project installed from EVERYSHAPE_BUILD or build/, and its examples."""

import os
import shutil
import subprocess

import pytest
from pages import ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("installed")
    build = os.environ.get("EVERYSHAPE_BUILD", ROOT / "build")
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    return prefix


@pytest.fixture
def as_a_user(prefix, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for package in prefix.glob("**/everyshape.pc"):
        monkeypatch.setenv("PKG_CONFIG_PATH", str(package.parent), prepend=os.pathsep)
        monkeypatch.setenv("LD_LIBRARY_PATH", str(package.parents[1]), prepend=os.pathsep)
