"""What is missing is named with its package, and the rest goes on working."""

import shutil
from pathlib import Path

import pytest
from ways import ROOT, run

# Makes dlopen miss each library whose name matches the pattern in $HIDDEN.
HIDER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
void *dlopen(const char *name, int flags) {
  void *(*real)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
  return real(name && fnmatch(getenv("HIDDEN"), name, 0) == 0 ? "absent.so" : name, flags);
}
"""
FERMAT = """
// everyshape: shape a[1]
// everyshape: assume 0 < x && x < 100000 && 0 < y && y < 100000 && 0 < z && z < 100000
void f(long x, long y, long z, float *a) { if (x * x * x + y * y * y == z * z * z) a[1] = 0; }
"""


@pytest.fixture
def command(make):
    return make / "bin/everyshape"


@pytest.fixture
def hider(tmp_path):
    Path("hider.c").write_text(HIDER)
    run("cc", "-shared", "-fPIC", "hider.c", "-o", "hider.so", "-ldl")
    return tmp_path / "hider.so"


def test_without_libclang_only_c_is_refused(command, hider):
    without = {"LD_PRELOAD": hider, "HIDDEN": "*libclang*"}
    refusal = run(command, "check", "matmul.c", status=2, **without)
    assert "none was found: install the packages libclang1-" in refusal
    assert "smallest case" in run(command, "check", "loop.te", status=1, **without)
    assert "accepts:" in run(command, "check", "unet.onnx", status=1, **without)
    assert "always" in run(command, "prove", "n * n >= n", **without)


def test_without_libclang_the_package_raises_and_goes_on(wheel, hider):
    script = """
import everyshape as es
try:
    es.check("void f(void) {}")
except es.Error as error:
    print(error)
print(es.check("int n; float A[n]; { A[0] = 0.f; }", language="te")[0].verdict)
"""
    printed = run(wheel / "bin/python", "-c", script, LD_PRELOAD=hider, HIDDEN="*libclang*")
    assert "install the packages libclang1-" in printed and printed.endswith("\nfailed\n")


def test_libclang_is_found_by_name_where_the_build_had_it_elsewhere(command, hider):
    assert "proved" in run(command, "check", "matmul.c", LD_PRELOAD=hider, HIDDEN="/*libclang*")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"EVERYSHAPE_LIBCLANG": "./absent.so"}, "it cannot be loaded (./absent.so"),
        ({"EVERYSHAPE_LIBCLANG": "libm.so.6"}, "libm.so.6 lacks clang_"),
        ({"EVERYSHAPE_CLANG_HEADERS": "."}, "were not found (libclang-common-"),
    ],
)
def test_a_libclang_that_will_not_do_is_explained(command, variables, cause):
    assert cause in run(command, "check", "matmul.c", status=2, **variables)


def test_without_z3_what_stays_open_names_it(command, tmp_path):
    Path("fermat.c").write_text(FERMAT)
    claim = "x*x*x + y*y*y != z*z*z or x*y*z == 0"
    for call in (["prove", claim], ["check", "fermat.c"]):
        assert "install the package z3" in run(command, *call, status=3, PATH=tmp_path)
        assert "z3" not in run(command, *call, "--no-z3", status=3, PATH=tmp_path)
    assert "z3" not in run(command, "check", "matmul.c", PATH=tmp_path).lower()


def test_without_a_c_compiler_only_compiling_is_refused(wheel, tmp_path):
    without = {"PATH": tmp_path, "CC": ""}
    script = "import everyshape as es; f = 'void f(void) {}'; print(es.check(f)); es.compile(f)"
    printed = run(wheel / "bin/python", "-c", script, status=1, **without)
    assert "f: proved" in printed and "`cc` was not found: install the package gcc" in printed
    assert "void matmul(" in run(wheel / "bin/everyshape", "opt", "matmul.c", **without)


def test_a_build_names_the_packages_that_it_lacks(tmp_path):
    configure = ["cmake", "-G", "Ninja", "-S", ROOT, "-B", "b"]
    printed = run(*configure, status=1, PKG_CONFIG_LIBDIR=tmp_path, PKG_CONFIG_PATH="")
    assert "apt install libisl-dev libgmp-dev libjansson-dev" in printed
    Path("clang-c").mkdir()
    Path("clang-c/Index.h").write_text("/* Too old. */")
    printed = run(*configure, f"-DLIBCLANG_INCLUDE_DIR={tmp_path}", status=1)
    assert "apt install libclang-19-dev" in printed
    no_python = ["-DEVERYSHAPE_PYTHON=ON", f"-DPython_EXECUTABLE={shutil.which('false')}"]
    assert "apt install python3-dev" in run(*configure, *no_python, status=1)
