"""The man page and the completions say what the command itself does."""

import re
from pathlib import Path

import pytest
import shells
from ways import run

each_shell = pytest.mark.parametrize("offered", [shells.bash, shells.zsh, shells.fish])
OPTION = r"(?<![\w-])--?[a-zA-Z][\w-]*"


@pytest.fixture(scope="module")
def options(make):
    """For each command, the options in its help."""

    def listed(command):
        text = run(make / "bin/everyshape", command, "--help")
        heads = re.findall(r"^  (-\S+(?: -\S+)*)", text, re.MULTILINE)
        return set(re.findall(OPTION, " ".join(heads)))

    usage = run(make / "bin/everyshape", "--help").split("Examples:")[0]
    commands = re.findall(r"^  everyshape ([a-z]+)", usage, re.MULTILINE)
    assert "check" in commands
    return {command: listed(command) for command in commands}


@pytest.fixture(scope="module")
def choices(make, options):
    """For each option with a fixed list of values, those that its refusal of another names."""

    def named(command, option):
        refusal = run(make / "bin/everyshape", command, option, "?", status=2)
        return set(re.findall(r"(?:`|^  )([a-z][\w-]*)(?:`|$)", refusal, re.MULTILINE))

    return {
        (command, option): named(command, option)
        for command in options
        for option in options[command] & {"--format", "--target", "--checks"}
    }


@pytest.fixture(scope="module")
def page(make):
    return (make / "share/man/man1/everyshape.1").read_text().replace("\\-", "-")


def section(page, title):
    return page.split(f"\n.SH {title}\n")[1].split("\n.SH ")[0]


def heads(text):
    return re.findall(r"^\.TP\n\.B\w? (.*)", text, re.MULTILINE)


def test_the_man_page_has_each_command_and_option(page, options):
    assert [head.split()[0] for head in heads(section(page, "COMMANDS"))] == list(options)
    described = {command: set() for command in options}
    for group in section(page, "OPTIONS").split("\n.SS ")[1:]:
        for command in group.splitlines()[0].split(", "):
            described[command] |= set(re.findall(OPTION, " ".join(heads(group))))
    assert described == options


def test_the_man_page_has_each_value(page, choices):
    for (_, option), values in choices.items():
        (entry,) = [text for text in page.split("\n.TP\n") if text.startswith(f".BI {option} ")]
        assert values and values <= set(re.findall(r"[\w-]+", entry))


def test_the_man_page_is_well_formed(make):
    page = make / "share/man/man1/everyshape.1"
    assert run("groff", "-man", "-Tutf8", "-ww", "-z", page) == ""


@each_shell
def test_commands_and_options_are_completed(make, options, offered):
    assert offered(make, "everyshape ") - {"--help", "--version"} == set(options)
    assert offered(make, "everyshape --") == {"--help", "--version"}
    for command in options:
        assert offered(make, f"everyshape {command} -") == options[command] | {"--help"}, command


@each_shell
def test_values_are_completed(make, choices, offered):
    for (command, option), values in choices.items():
        assert offered(make, f"everyshape {command} {option} ") == values
    assert {"race", "assert,race"} & offered(make, "everyshape check --checks assert,ra")


@each_shell
def test_files_are_completed(make, offered):
    Path("build").mkdir()
    assert {"blur.c", "loop.te", "unet.onnx"} <= offered(make, "everyshape check ")
    assert "unet.onnx" in offered(make, "everyshape shapes u")
    assert offered(make, "everyshape check -p b") in ({"build"}, {"build/"})
    assert not offered(make, "everyshape check --assume b")
