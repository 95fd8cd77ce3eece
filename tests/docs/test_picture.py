"""The README's picture is what the program prints on a terminal. UPDATE=1 draws it again."""

import os
import re
import subprocess
from xml.sax.saxutils import escape

import pytest
from pages import ROOT

COMMAND = "everyshape check examples/blur.c"
COLOURS = {"31": "#ff7b72", "32": "#7ee787", "33": "#e3b341", "35": "#d2a8ff", "36": "#79c0ff"}
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.4, 20, 16


def on_a_terminal(command):
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    done = subprocess.run(
        ["script", "-qc", f"{command} 2> /dev/null", "/dev/null"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env=environment,
    )
    return done.stdout.splitlines()


def words_of(line):
    """Gives (column, style, text). Each is placed on its own, so any font lines up."""
    column, style = 0, ""
    for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
        for word in re.finditer(r"\S+", text):
            yield column + word.start(), style, word[0]
        column += len(text)
        if not text:
            colour = COLOURS.get(codes.rpartition(";")[2])
            style = ' font-weight="bold"' if codes.startswith("1") else ""
            style += f' fill="{colour}"' if colour else ""


def picture_of(lines):
    words = [(row, *word) for row, line in enumerate(lines) for word in words_of(line)]
    columns = max(column + len(text) for _, column, _, text in words)
    width, height = round(columns * CELL_WIDTH) + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    texts = "".join(
        f'<text x="{MARGIN + column * CELL_WIDTH:.1f}" y="{MARGIN + row * LINE_HEIGHT + 14}"'
        f' textLength="{len(text) * CELL_WIDTH:.1f}"{style}>{escape(text)}</text>\n'
        for row, column, style, text in words
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}"\n'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14"'
        ' fill="#e6edf3">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#161b22"/>\n{texts}</svg>\n'
    )


@pytest.mark.usefixtures("as_a_user")
def test_the_picture_shows_a_real_finding():
    picture = picture_of([f"$ {COMMAND}", *on_a_terminal(COMMAND)])
    assert COLOURS["31"] in picture
    path = ROOT / "docs" / "finding.svg"
    if os.environ.get("UPDATE"):
        path.write_text(picture, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == picture
