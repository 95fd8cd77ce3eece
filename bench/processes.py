"""The CPU time and the memory of a command."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A child's peak starts at its parent's, so a small process goes between.
_BETWEEN = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*command: str | Path) -> Cost:
    """Ends the benchmark unless the command reaches a verdict, so that giving up is no speed."""
    output = subprocess.check_output([sys.executable, "-S", "-c", _BETWEEN, *command], text=True)
    status, seconds, kilobytes = output.split()
    if status not in ("0", "1"):
        sys.exit(f"{' '.join(map(str, command))} ended with status {status}")
    return Cost(float(seconds), int(kilobytes) / 1e3)
