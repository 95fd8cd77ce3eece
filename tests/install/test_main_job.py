"""Each way to install gives a command that works, and pip gives the Python package too."""

import re

import pytest
from ways import ROOT, run

VERSION = re.search(r"everyshape VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[1]
every_way = pytest.mark.parametrize("prefix", ["make", "deb", "wheel", "git"], indirect=True)

SCRIPT = """
import array, importlib.metadata, pathlib
import everyshape as es
print(es.__file__)
print(es.__version__, importlib.metadata.version("everyshape"))
print(*[es.check(pathlib.Path(name))[0].verdict for name in ("matmul.c", "loop.te", "unet.onnx")])
x = array.array("f", [1, 2])
es.compile("void twice(long n, float x[n]) { for (long i = 0; i < n; i++) x[i] *= 2; }")(x)
print(*x)
"""


@every_way
def test_the_command_checks_each_kind_of_file(prefix):
    command = prefix / "bin/everyshape"
    assert run(command, "--version") == f"everyshape {VERSION}\n"
    assert "matmul: proved" in run(command, "check", "matmul.c")
    assert "smallest case: h = 1, w = 1" in run(command, "check", "blur.c", status=1)
    assert "smallest case: n = 0" in run(command, "check", "loop.te", status=1)
    rule = "accepts: height % 8 == 0 and width % 8 == 0"
    assert rule in run(command, "check", "unet.onnx", status=1)


@every_way
def test_the_man_page_and_the_completions_are_where_they_are_looked_for(prefix):
    assert "EXIT STATUS" in run("man", "everyshape", MANPATH=prefix / "share/man")
    assert (prefix / "share/bash-completion/completions/everyshape").is_file()
    assert (prefix / "share/fish/vendor_completions.d/everyshape.fish").is_file()
    folder = "vendor-completions" if prefix.name == "usr" else "site-functions"
    assert (prefix / "share/zsh" / folder / "_everyshape").is_file()


@pytest.mark.parametrize("prefix", ["wheel", "git"], indirect=True)
def test_the_package_checks_and_compiles(prefix):
    place, versions, verdicts, doubled = run(prefix / "bin/python", "-c", SCRIPT).splitlines()
    assert place.startswith(str(prefix))
    assert versions == f"{VERSION} {VERSION}"
    assert (verdicts, doubled) == ("proved failed failed", "2.0 4.0")
    (folder,) = prefix.glob("lib/*/site-packages/everyshape")
    assert (folder / "py.typed").exists() and (folder / "_core.pyi").exists()
    assert run("nm", "-Dj", "--defined-only", folder / "_core.abi3.so") == "PyInit__core\n"


def test_the_deb_names_what_it_needs(package):
    def field(name):
        entries = run("dpkg-deb", "--field", package, name).split(",")
        return {entry.split()[0] for entry in entries}

    needed = " ".join(field("Depends"))
    for name in ("libclang1-", "libclang-common-", "libisl", "libgmp", "libjansson", "libc6-dev"):
        assert name in needed
    assert field("Recommends") == {"z3", "gcc"}
    assert f"Inst everyshape ({VERSION} " in run("apt-get", "install", "--simulate", package)
