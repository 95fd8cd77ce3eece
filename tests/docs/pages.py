"""The manual's pages, and the fenced blocks in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(
    r"^(?:<!-- needs: (?P<needs>\w+) -->\n)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<text>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass
class Block:
    language: str
    text: str
    line: int
    needs: str | None  # A Python module without which the block cannot run.


def blocks_of(page):
    source = page.read_text(encoding="utf-8")
    for found in FENCE.finditer(source):
        text = re.sub(f"^{found['indent']}", "", found["text"], flags=re.MULTILINE)
        line = source.count("\n", 0, found.start("text")) + 1
        yield Block(found["language"], text, line, found["needs"])


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))
