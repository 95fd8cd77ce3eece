"""The limits as the header states them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

HEADER = (ROOT / "src/base/limits.h").read_text()
LIMITS = {name: eval(value) for name, value in re.findall(r"ES_MAX_(\w+) = ([^,]+),", HEADER)}
