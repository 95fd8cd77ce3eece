"""Installs the contenders, and starts and questions their workers."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from cases import CACHE

HERE = Path(__file__).resolve().parent
TOOLS = HERE.parents[1] / "tools"
# Each contender is the function of its name in this module.
MODULES = {
    "gcc": "with_gcc",
    "fast": "with_gcc",
    "openblas": "with_openblas",
    "eager": "with_torch",
    "inductor": "with_torch",
    "halide": "with_halide",
    "exact": "with_gcc",
    "ours": "with_gcc",
}
OURS = ("exact", "ours")
SERIAL = ("gcc", "fast")

# For the peers that allocate, as PyTorch's tuning guide advises: no page faults after a warm-up.
JEMALLOC = {
    "LD_PRELOAD": "libjemalloc.so.2",
    "MALLOC_CONF": "thp:always,oversize_threshold:0,dirty_decay_ms:-1,muzzy_decay_ms:-1",
}


class Failure(Exception):
    pass


@functools.cache
def installed(script: str) -> str:
    """The path that a script of tools/ prints."""
    return subprocess.check_output([TOOLS / script], text=True).strip()


def halide_installs() -> bool:
    steps = [TOOLS / "venv.sh", "halide"], [sys.executable, "-c", "import halide"]
    return all(subprocess.run(step).returncode == 0 for step in steps)


class Contender:
    def __init__(self, name: str, threads: int, optimised: Path) -> None:
        self.name, self.threads = name, threads
        python, module = sys.executable, MODULES[name]
        pools = ("OMP", "MKL", "OPENBLAS", "HL")
        settings = {f"{pool}_NUM_THREADS": str(threads) for pool in pools}
        settings["OPTIMISED"] = str(optimised)
        if module in ("with_torch", "with_halide"):
            settings |= JEMALLOC
        if module == "with_openblas":
            settings["OPENBLAS"] = installed("openblas.sh")
        if module == "with_torch":
            python = installed("pytorch.sh")
            settings["TORCHINDUCTOR_CACHE_DIR"] = str(CACHE / f"inductor-{threads}")
            settings["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
            settings["KMP_BLOCKTIME"] = "20"  # Milliseconds: longer than any gap within a turn.
            # Without it, conda-forge's Inductor cannot load its trial of vector code.
            if (sleef := Path(python).parents[1] / "lib/libsleef.so").exists():
                settings["LD_PRELOAD"] += f":{sleef}"
        self.command = [python, str(HERE / "worker.py"), module, name, str(threads)]
        self.environment = os.environ | settings
        self.start()

    def start(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdin=pipe, stdout=pipe, text=True
        )

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, *call: str) -> None:
        print(json.dumps(call), file=self.process.stdin, flush=True)

    def receive(self) -> Any:
        """A worker that crashed is replaced, so the other kernels are still timed."""
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            status = self.process.wait()
            self.start()
            raise Failure(f"ended with status {status}")
        reply = json.loads(line)
        if "error" in reply:
            raise Failure(reply["error"])
        return reply["value"]
