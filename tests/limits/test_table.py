"""The header, the table and the code agree."""

import re

from stated import LIMITS, ROOT

UNITS = {"": 1, " MiB": 1 << 20}


def test_the_table_has_each_limit_with_its_value():
    page = (ROOT / "docs/limits.md").read_text()
    rows = re.findall(r"^\| .* \| ([\d,]+)( MiB|) \| .* \| `(\w+)` \|$", page, re.MULTILINE)
    assert {name: int(n.replace(",", "")) * UNITS[unit] for n, unit, name in rows} == LIMITS


def test_the_code_uses_each_limit():
    code = "".join(path.read_text() for path in ROOT.glob("src/*/*.[ch]"))
    assert [name for name in LIMITS if len(re.findall(rf"ES_MAX_{name}\b", code)) < 2] == []
