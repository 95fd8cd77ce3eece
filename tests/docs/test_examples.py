"""Runs the examples of each page in order, in a folder that holds a copy of examples/.

A block whose first line is a comment that holds only a file's name is saved under that name.
Otherwise its language says what it is:

    console   `$ command` lines, each followed by its output, in which `...` stands for any text
    pycon     a doctest
    python    statements; a page's Python blocks share their names
    c, te     a file that the C compiler, or `everyshape ir`, accepts
    json      a value
    sh        commands that build or install, which CI runs as they stand
    text      no example
"""

import doctest
import importlib.util
import json
import re
import subprocess
from pathlib import Path

import pytest
from pages import PAGES, blocks_of

FILE_NAME = re.compile(r"(?://|#) ([\w.-]+\.\w+)\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def shell(command, given=""):
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        input=given,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    )


def shows(expected, output):
    pattern = re.sub(r"^ *\.\.\.\n", "...", expected, flags=re.MULTILINE)
    return doctest.OutputChecker().check_output(pattern, output, doctest.ELLIPSIS)


def run_console(text, place):
    assert text.startswith("$ "), f"{place}: a console block starts with a command"
    for command, expected in COMMAND.findall(text):
        done = shell(command)
        assert shows(expected, done.stdout), f"{place}: `{command}` prints\n{done.stdout}"
        if expected.strip() in ("", "..."):
            assert done.returncode == 0, f"{place}: `{command}` fails unseen\n{done.stdout}"


def run_doctest(text, place, names):
    test = doctest.DocTestParser().get_doctest(text, names, place, place, 0)
    assert test.examples, f"{place}: a pycon block has a `>>>` line"
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


def expect_accepted(command, text, place):
    done = shell(command, text)
    assert done.returncode == 0, f"{place}: {done.stdout}"


def run_block(block, place, names):
    if saved := FILE_NAME.match(block.text):
        Path(saved[1]).write_text(block.text, encoding="utf-8")
    match block.language:
        case "console":
            run_console(block.text, place)
        case "pycon":
            run_doctest(block.text, place, names)
        case "python" if not saved:
            exec(compile(block.text, place, "exec"), names)
        case "c" if not saved:
            flags = "$(pkg-config --cflags everyshape) -Werror=implicit -fopenmp"
            expect_accepted(f"cc {flags} -fsyntax-only -x c -", block.text, place)
        case "te" if not saved:
            expect_accepted("cat > block.te && everyshape ir block.te", block.text, place)
        case "json":
            json.loads(block.text)
        case other:
            assert saved or other in ("sh", "text"), f"{place}: a block of unknown kind `{other}`"


@pytest.mark.usefixtures("as_a_user")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run_as_shown(page):
    names = {"__name__": "__main__"}
    for block in blocks_of(page):
        if not block.needs or importlib.util.find_spec(block.needs):
            run_block(block, f"{page.name}:{block.line}", names)


@pytest.mark.parametrize(
    "text", ["$ echo a\nb\n", "$ echo a\n", "$ false\n", "$ echo a; false\n...\n", "echo a\n"]
)
def test_a_wrong_example_is_noticed(text):
    with pytest.raises(AssertionError):
        run_console(text, "")
