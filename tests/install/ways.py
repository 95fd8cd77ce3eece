"""Each way to install, from a copy of the working tree that is then deleted with its build."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEADS_TO_THE_CHECKOUT = ("PYTHONPATH", "LD_LIBRARY_PATH", "MAKEFLAGS", "MAKELEVEL", "GIT_DIR")


def run(*command, status=0, cwd=None, **variables):
    """All that the command prints. It must end with that status, unless that is None."""
    kept = {name: value for name, value in os.environ.items() if name not in LEADS_TO_THE_CHECKOUT}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=kept | {name: str(value) for name, value in variables.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=1200,
    )
    assert status in (None, done.returncode), (
        f"{command} ends with {done.returncode}:\n{done.stdout}"
    )
    return done.stdout


@contextmanager
def checkout(folder):
    source = folder / "checkout"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, source / name)
    yield source
    shutil.rmtree(source)


def pip_install(what, folder):
    run(sys.executable, "-m", "venv", folder / "prefix")
    run(folder / "prefix/bin/pip", "install", "--no-cache-dir", what, cwd=folder)
    return folder / "prefix"


def with_make(folder):
    """The prefix, which has been moved since, and the .deb of the same build."""
    with checkout(folder) as source:
        run("make", "install", "deb", f"DESTDIR={folder}", "PREFIX=/elsewhere", cwd=source)
        (package,) = source.glob("build/*.deb")
        return (folder / "elsewhere").rename(folder / "prefix"), package.rename(folder / "it.deb")


def from_deb(package, folder):
    run("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


def from_wheel(folder):
    with checkout(folder) as source:
        run(sys.executable, "-m", "pip", "wheel", "--wheel-dir", folder, ".", cwd=source)
    (wheel,) = folder.glob("everyshape-*-cp310-abi3-*.whl")
    return pip_install(wheel, folder)


def from_git(folder):
    author = ["-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=false"]
    with checkout(folder) as source:
        for step in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "All of it"]):
            run("git", *author, *step, cwd=source)
        return pip_install(f"git+{source.as_uri()}", folder)
