"""A full disk or Ctrl-C leaves no part of a cache entry, no temporary file and no process."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import everyshape as es

SOURCE = "int triple(int x) { return 3 * x; }"
CALL = f"import everyshape as es; print(es.compile({SOURCE!r})(5))"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    for name in ("EVERYSHAPE_CACHE", "TMPDIR"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))


def files_in(name):
    return [path for path in Path(os.environ[name]).rglob("*") if path.is_file()]


def set_compiler(folder, monkeypatch, lines):
    script = folder / "compiler"
    script.write_text(f'#!/bin/sh\n{lines}\nexec {os.environ.get("CC") or "cc"} "$@"\n')
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script))


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never came true")


def has_ended(process):
    try:
        return "\nState:\tZ" in Path(f"/proc/{process}/status").read_text()
    except OSError:
        return True


@pytest.mark.parametrize("step", ["source", "object", "entry"])
def test_a_write_that_fails_leaves_nothing(step):
    es.compile(SOURCE)
    (entry,) = files_in("EVERYSHAPE_CACHE")
    room = {"source": 16, "object": 8192, "entry": entry.stat().st_size - 100}[step]
    entry.unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        outcome = es.compile(SOURCE)(5)
    except es.Error as error:
        outcome = str(error)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    expected = {"source": "cannot write", "object": "has failed", "entry": "15"}[step]
    assert expected in str(outcome)
    assert files_in("EVERYSHAPE_CACHE") == files_in("TMPDIR") == []


def test_a_cache_on_a_full_disk_is_done_without():
    mount = 'mount -t tmpfs -o size=4k none "$EVERYSHAPE_CACHE" && "$@"'
    apart = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    if subprocess.run(["env", *apart, "true"], capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted")
    assert subprocess.check_output([*apart, sys.executable, "-c", CALL], text=True) == "15\n"
    assert files_in("TMPDIR") == []


def test_one_failure_of_the_compiler_does_not_cost_the_threads(tmp_path, monkeypatch):
    set_compiler(tmp_path, monkeypatch, f"mkdir '{tmp_path}/failed' && exit 1")
    assert "one thread" not in es.compile(SOURCE).explanation
    assert (tmp_path / "failed").exists()


@pytest.mark.parametrize("handler", ["default_int_handler", "SIG_DFL"])
def test_ctrl_c_leaves_a_whole_entry_or_none(handler, tmp_path, monkeypatch):
    """Python's handler lets the compiler finish. Without one, as in C, it ends with the process."""
    started, go_on = tmp_path / "started", tmp_path / "go on"
    set_compiler(
        tmp_path,
        monkeypatch,
        f"mktemp; echo $$ > '{started}'; until [ -e '{go_on}' ]; do sleep 0.05; done",
    )
    call = f"import signal; signal.signal(signal.SIGINT, signal.{handler}); {CALL}"
    with subprocess.Popen([sys.executable, "-c", call], stderr=subprocess.DEVNULL) as client:
        wait_until(lambda: started.exists() and started.read_text())
        client.send_signal(signal.SIGINT)
        if handler != "SIG_DFL":
            go_on.touch()
    assert client.returncode == -signal.SIGINT
    wait_until(lambda: has_ended(int(started.read_text())))
    assert files_in("TMPDIR") == []
    go_on.touch()
    kernel = es.compile(SOURCE)
    assert (kernel(5), kernel.cached) == (15, handler != "SIG_DFL")
