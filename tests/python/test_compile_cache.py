"""The cache of es.compile, and the C compiler behind it."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import everyshape as es

SOURCE = "int triple(int x) { return 3 * x; }"
CLIENT = [sys.executable, "-c", f"import everyshape as es; print(es.compile({SOURCE!r})(5))"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVERYSHAPE_CACHE", str(tmp_path / "the cache"))
    return tmp_path / "the cache"


@pytest.fixture
def wrap_compiler(tmp_path, monkeypatch):
    """Makes CC a script that runs some lines first."""
    real = os.environ.get("CC") or "cc"

    def wrap(lines):
        script = tmp_path / "wrapper"
        script.write_text(f'#!/bin/sh\n{lines}\nexec {real} "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("CC", str(script))

    return wrap


def entries(cache):
    return sorted(cache.glob("*.kernel"))


def test_a_hit_runs_no_compiler(cache, tmp_path, wrap_compiler):
    wrap_compiler(f"echo run >> '{tmp_path}/log'")
    first = es.compile(SOURCE)
    log = (tmp_path / "log").read_text()
    second = es.compile(SOURCE)
    assert (first.cached, second.cached, second(2)) == (False, True, 6)
    assert (second.source, second.explanation) == (first.source, first.explanation)
    assert subprocess.check_output(CLIENT, text=True) == "15\n"
    assert (tmp_path / "log").read_text() == log
    assert not list((cache / "unfinished").iterdir())


def test_a_hit_loads_no_second_copy():
    def objects():
        return Path("/proc/self/maps").read_text().count("/everyshape-")

    es.compile(SOURCE)
    before = objects()
    es.compile(SOURCE)
    assert objects() == before


def test_options_and_the_compiler_are_in_the_key(wrap_compiler):
    source = "int f(int n, float *x) { return n * FACTOR; }"
    flags = ["-D", "FACTOR=2"]
    assert es.compile(source, clang_flags=flags)(1, memoryview(b"").cast("f")) == 2
    assert es.compile(source, clang_flags="-DFACTOR=3")(1, memoryview(b"").cast("f")) == 3
    for options in ({"fast_math": True}, {"assume": "n > 0"}, {"shape": "x[n]"}):
        assert not es.compile(source, clang_flags=flags, **options).cached
    for lines in ("true", "true; true"):
        wrap_compiler(lines)
        assert not es.compile(source, clang_flags=flags).cached
    assert es.compile(source, clang_flags=flags).cached


def test_headers_are_in_the_key(tmp_path):
    folder = tmp_path / "odd #$ name"
    (folder / "include").mkdir(parents=True)
    source, near, far = folder / "f.c", folder / "near.h", folder / "include" / "far.h"
    source.write_text('#include "near.h"\n#include <far.h>\nint f(void) { return NEAR + FAR; }')
    near.write_text("#define NEAR 1")
    far.write_text("#define FAR 10")

    def run():
        kernel = es.compile(source, clang_flags=f"-I{far.parent}")
        return kernel(), kernel.cached

    assert [run(), run()] == [(11, False), (11, True)]
    near.write_text("#define NEAR 2")
    assert run() == (12, False)
    far.write_text("#define FAR 10\n#pragma GCC optimize 1")  # Only the compiler sees a change.
    assert [run(), run()] == [(12, False), (12, True)]


def test_a_header_that_changes_meanwhile_leaves_no_entry(cache, tmp_path, wrap_compiler):
    (tmp_path / "f.c").write_text('#include "f.h"\nint f(void) { return 1; }')
    (tmp_path / "f.h").write_text("")
    wrap_compiler(f"sleep 0.05; echo >> '{tmp_path}/f.h'")
    assert es.compile(tmp_path / "f.c")() == 1
    assert not entries(cache)


def test_the_checksum_is_sha256(cache):
    es.compile(SOURCE)
    (entry,) = entries(cache)
    checksum, rest = entry.read_bytes().split(b"\0", 1)
    assert checksum.decode() == hashlib.sha256(entry.stem.encode() + b"\0" + rest).hexdigest()


def test_a_damaged_entry_is_replaced(cache):
    running = es.compile(SOURCE)
    (entry,) = entries(cache)
    whole = entry.read_bytes()
    es.compile("int triple(int x) { return 4 * x; }")
    (other,) = set(entries(cache)) - {entry}
    flipped = whole[:-900] + bytes([whole[-900] ^ 1]) + whole[-899:]
    for damaged in (b"", whole[:-1], flipped, other.read_bytes()):
        entry.write_bytes(damaged)
        kernel = es.compile(SOURCE)
        assert (kernel(1), kernel.cached, running(1)) == (3, False, 3)
        assert es.compile(SOURCE).cached
    shutil.rmtree(cache)
    assert running(1) == es.compile(SOURCE)(1) == 3


def test_an_entry_that_others_can_write_is_passed_over(cache):
    es.compile(SOURCE)
    entries(cache)[0].chmod(0o666)
    assert not es.compile(SOURCE).cached


def test_processes_share_the_cache(cache):
    clients = [subprocess.Popen(CLIENT, stdout=subprocess.PIPE, text=True) for _ in range(6)]
    assert [client.communicate()[0] for client in clients] == ["15\n"] * 6
    assert len(entries(cache)) == 1
    assert not list((cache / "unfinished").iterdir())


def test_threads_share_the_cache(cache):
    def work(i):
        return es.compile(f"int f(void) {{ return {i % 2}; }}")()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [0, 1] * 3
    assert len(entries(cache)) == 2


def test_a_killed_writer_does_no_harm(cache, tmp_path, wrap_compiler):
    pipe = tmp_path / "started"
    os.mkfifo(pipe)
    wrap_compiler(f"if [ -p '{pipe}' ]; then echo > '{pipe}'; sleep 60; fi")
    with subprocess.Popen(CLIENT) as client:
        pipe.read_text()
        client.kill()
    assert client.returncode == -signal.SIGKILL
    pipe.unlink()
    (left,) = (cache / "unfinished").iterdir()
    assert es.compile(SOURCE)(1) == 3
    assert left.exists()
    os.utime(left, (0, 0))
    es.compile(SOURCE, fast_math=True)
    assert not left.exists()


def test_a_cache_that_cannot_be_written_is_done_without(cache, tmp_path, monkeypatch):
    cache.write_text("a file")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    assert es.compile(SOURCE)(1) == 3
    assert not list((tmp_path / "tmp").iterdir())
    monkeypatch.setenv("TMPDIR", str(cache))
    with pytest.raises(es.Error, match="set EVERYSHAPE_CACHE to a folder that can be written"):
        es.compile(SOURCE)


def test_a_header_beside_the_cache_is_not_taken_for_that_of_the_source(cache, tmp_path):
    for folder in (cache / "unfinished", tmp_path):
        (folder / "src").mkdir(parents=True)
        (folder / "f.h").write_text("")
    (tmp_path / "src" / "f.c").write_text('#include "../f.h"\nint f(void) { return 1; }')
    with pytest.raises(es.Error, match=r"the header `\.\./f\.h` would be taken from"):
        es.compile(tmp_path / "src" / "f.c")
    (cache / "unfinished" / "f.h").unlink()
    assert es.compile(tmp_path / "src" / "f.c")() == 1


def test_the_default_folders(tmp_path, monkeypatch):
    monkeypatch.delenv("EVERYSHAPE_CACHE")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    es.compile(SOURCE)
    assert entries(tmp_path / "xdg" / "everyshape")
    monkeypatch.delenv("XDG_CACHE_HOME")
    es.compile(SOURCE)
    assert entries(tmp_path / "home" / ".cache" / "everyshape")


def test_a_missing_compiler_names_its_package(monkeypatch):
    monkeypatch.setenv("CC", "no-such-cc -g")
    with pytest.raises(es.Error, match="`no-such-cc` was not found: install the package gcc"):
        es.compile(SOURCE)


def test_a_compiler_that_fails_is_quoted(cache, wrap_compiler):
    wrap_compiler("echo out of order >&2; exit 3")
    with pytest.raises(es.Error, match="has failed:\nout of order\nexit status 3"):
        es.compile(SOURCE)
    assert not entries(cache)


def test_a_compiler_without_openmp_will_do(wrap_compiler):
    wrap_compiler('case "$*" in *-fopenmp*) exit 1;; esac')
    kernel = es.compile(SOURCE)
    assert kernel(1) == 3
    assert "it runs on one thread" in kernel.explanation
