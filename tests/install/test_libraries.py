"""The installed libraries and headers, as another project uses them."""

import re
import shlex
from pathlib import Path

import pytest
from ways import run

CLIENT = Path(__file__).parent / "client"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
with_libraries = pytest.mark.parametrize("prefix", ["make", "deb"], indirect=True)


def library_folder(prefix):
    (static,) = prefix.glob("**/libeveryshape.a")
    return static.parent


def pkg_config(prefix, *options):
    folder = library_folder(prefix) / "pkgconfig"
    return shlex.split(run("pkg-config", *options, "everyshape", PKG_CONFIG_LIBDIR=folder))


def expect_to_work(client, soname, **variables):
    """`soname` is that of the everyshape which it loads, or None."""
    loaded = re.search(r"NEEDED +(libeveryshape\S*)", run("objdump", "-p", client))
    assert (loaded and loaded[1]) == soname
    assert run(client, "matmul.c", **variables) == "proved\n"
    assert run(client, "loop.te", **variables) == "failed\n"


def release_of(prefix):
    major, minor, _ = pkg_config(prefix, "--modversion")[0].split(".")
    return f"{major}.{minor}"


@with_libraries
@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_a_client_links_the_shared_library_through_pkg_config(prefix, compiler):
    flags = pkg_config(prefix, "--cflags", "--libs")
    run(compiler, *STRICT, CLIENT / "client.c", *flags, "-o", "client")
    soname = f"libeveryshape.so.{release_of(prefix)}"
    expect_to_work("./client", soname, LD_LIBRARY_PATH=library_folder(prefix))


@with_libraries
def test_a_client_links_the_static_library_through_pkg_config(prefix):
    flags = pkg_config(prefix, "--static", "--cflags", "--libs")
    flags[flags.index("-leveryshape")] = "-l:libeveryshape.a"
    run("cc", CLIENT / "client.c", *flags, "-o", "client")
    expect_to_work("./client", None)


@with_libraries
def test_a_client_links_both_through_cmake(prefix):
    configure = ["cmake", "-G", "Ninja", "-S", CLIENT, "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}"]
    run(*configure, f"-DWANTED={release_of(prefix)}")
    assert f"everyshape_DIR:PATH={prefix}/" in Path("b/CMakeCache.txt").read_text()
    run("cmake", "--build", "b")
    expect_to_work("b/shared", f"libeveryshape.so.{release_of(prefix)}")
    expect_to_work("b/static", None)
    assert "compatible" in run(*configure, "-DWANTED=0.0", status=1)


def test_the_shared_library_exports_exactly_what_the_headers_declare(make):
    headers = sorted(make.glob("include/everyshape/*.h"))
    listing = ["-fsyntax-only", "-aux-info", "declared", f"-I{make}/include", "-x", "c"]
    run("gcc", *listing, make / "include/everyshape/everyshape.h")
    text = Path("declared").read_text()
    declared = re.findall(r"/everyshape/\w+\.h:.*? extern .*?(\w+) \(", text)
    library = library_folder(make) / "libeveryshape.so"
    assert set(run("nm", "-Dj", "--defined-only", library).split()) == set(declared)
    assert all(name.startswith("es_") for name in declared)
    assert all(f"/{header.name}:" in text for header in headers if header.stem != "everyshape")
    assert "undefined symbol" not in run("ldd", "-r", library)


def test_the_static_library_defines_no_name_outside_its_prefix(make):
    listed = run("nm", "-g", "--defined-only", library_folder(make) / "libeveryshape.a")
    names = re.findall(r"^\w+ \w (\S+)$", listed, re.MULTILINE)
    assert "es_check" in names
    assert [name for name in names if not name.startswith("es_")] == []


@pytest.mark.parametrize("dialect", ["c11", "c++11", "c++20"])
def test_each_header_compiles_alone(make, dialect):
    headers = sorted(make.glob("include/everyshape/*.h"))
    for header in headers:
        Path(f"use_{header.stem}").write_text(f"#include <everyshape/{header.name}>\n" * 2)
    language = ["-x", dialect.rstrip("0123456789"), f"-std={dialect}"]
    users = [f"use_{header.stem}" for header in headers]
    run("cc", *language, *STRICT, "-fsyntax-only", f"-I{make}/include", *users)
