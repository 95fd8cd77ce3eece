"""Reads the kernels in c/, and runs them natively.

A label stands above each kernel, and its parameters are numbers, arrays or a pointer to a struct:

    // out-of-bounds at n = 0, ids[0] = 2: failed

The kernel has that fault, or is `harmless`, at those values; all others are 0. The last word is the
verdict that everyshape gives. Reads of unset memory are seen where the value reaches a buffer.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
KERNEL = re.compile(
    r"^// (?P<kind>[a-z-]+)(?: at (?P<values>.*))?: (?P<verdict>proved|failed|unknown)\n"
    r"(?P<contract>(?://.*\n)*)void (?P<name>\w+)\((?P<parameters>[^{]*)\) \{",
    re.MULTILINE,
)
PARAMETER = re.compile(r"(?:const )?(?P<type>.*?) (?P<star>\*?)(?P<name>\w+)(?P<extents>\[.*\])?")
SIGNS = {
    "out-of-bounds": r"AddressSanitizer: (?!FPE)|out of bounds|null pointer",
    "div-by-zero": r"division by zero|AddressSanitizer: FPE",
    "assert": r"Assertion|unreachable program point",
    "overflow": r"integer overflow|shift exponent",
    "race": r"ThreadSanitizer: data race",
    "uninit": r"an unset byte",
    "unwritten": r"an unset byte",
    "harmless": r"\Aend of run: status 0\n\Z",
}


@dataclass(frozen=True)
class Trap:
    file: Path
    name: str
    kind: str
    values: str
    verdict: str
    parameters: str
    contract: str


def traps_in(file):
    return [Trap(file, **found.groupdict("")) for found in KERNEL.finditer(file.read_text())]


def call(trap, values):
    """C that calls the kernel. Sizes are set before the buffers are made, and data after."""
    parameters = [PARAMETER.fullmatch(p) for p in re.split(r",\s+", trap.parameters) if p != "void"]
    declared, buffers = [], []
    for p in parameters:
        if p["extents"]:
            fill = "UNSET" if f"writes {p['name']}" in trap.contract else "0"
            memory = f"trap_buffer(sizeof({p['type']}{p['extents']}), {fill})"
            buffers.append(f"{p['type']} *{p['name']} = {memory}")
        else:
            declared.append(f"{p['type']} {p['name']}{'[1]' if p['star'] else ''} = {{0}}")
    assignments = values.split(", ") if values else []
    sizes = [a for a in assignments if "[" not in a]
    data = [a for a in assignments if "[" in a]
    arguments = ", ".join(("(void *)" if p["extents"] else "") + p["name"] for p in parameters)
    return "; ".join([*declared, *sizes, *buffers, *data, f"{trap.name}({arguments});"])


def run_natively(file, calls, folder):
    """What each call prints, when gcc has compiled the file with sanitizers."""
    lines = [f'#include "{HERE}/native_runs.h"', f'#include "{file}"']
    lines += [f"static void run_{i}(void) {{ {text} }}" for i, text in enumerate(calls)]
    lines += ["int main(void) {", *(f"trap_run(run_{i});" for i in range(len(calls))), "}"]
    (folder / "runs.c").write_text("\n".join(lines))
    has_threads = "omp " in file.read_text()
    sanitizers = "thread" if has_threads else "address,undefined"
    flags = f"-fsanitize={sanitizers} -fno-sanitize=vla-bound,alignment -fno-sanitize-recover=all"
    others = [str(other) for other in file.parent.glob(f"elsewhere/{file.name}")]
    command = ["gcc", "-w", "-fopenmp", "-ftrivial-auto-var-init=pattern", *flags.split()]
    subprocess.run([*command, "runs.c", *others, "-lm", "-o", "runs"], cwd=folder, check=True)
    printed = subprocess.run([folder / "runs"], capture_output=True, text=True, check=True).stderr
    return re.findall(r"(?s).*?end of run: status \d+\n", printed)


def shows(kind, printed):
    return re.search(SIGNS[kind], printed) is not None
