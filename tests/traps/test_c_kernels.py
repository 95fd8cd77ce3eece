"""C that is written to get a wrong verdict. Labels and witnesses are both checked by execution."""

import json
import os
import platform
import subprocess
from dataclasses import dataclass, field

import pytest
from traps import HERE, call, run_natively, shows, traps_in

FILES = [
    file
    for file in sorted(HERE.glob("c/*.c"))
    if platform.machine() == "x86_64" or not file.stem.startswith("x86")
]
TRAPS = [trap for file in FILES for trap in traps_in(file)]


@dataclass
class Outcome:
    result: dict
    at_label: str = ""
    at_witness: list = field(default_factory=list)


def errors_of(result):
    return [finding for finding in result["findings"] if finding["severity"] == "error"]


def witnesses_of(result):
    """That of the first error, if it is all in the numbers that it names."""
    for error in errors_of(result)[:1]:
        if "fill" not in error and "allocation" not in error.get("detail", ""):
            values = error["witness"] | error.get("data", {})
            yield ", ".join(f"{name} = {value}" for name, value in values.items())


def outcomes_of(file, folder):
    command = [os.environ["EVERYSHAPE"], "check", file, "--format=json", "--no-advice"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1, 3), done.stderr
    results = {result["name"]: result for result in json.loads(done.stdout)["results"]}
    traps = traps_in(file)
    witnesses = [(trap, values) for trap in traps for values in witnesses_of(results[trap.name])]
    runs = [(trap, trap.values) for trap in traps] + witnesses
    printed = iter(run_natively(file, [call(*run) for run in runs], folder))
    outcomes = {trap: Outcome(results[trap.name], next(printed)) for trap in traps}
    for trap, _ in witnesses:
        outcomes[trap].at_witness.append(next(printed))
    return outcomes


@pytest.fixture(scope="module")
def outcomes():
    return {}


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: f"{trap.file.stem}/{trap.name}")
def test_the_verdict_agrees_with_execution(trap, outcomes, tmp_path):
    if trap not in outcomes:
        outcomes |= outcomes_of(trap.file, tmp_path)
    outcome = outcomes[trap]
    assert shows(trap.kind, outcome.at_label), f"the label is wrong:\n{outcome.at_label}"
    assert trap.verdict != ("failed" if trap.kind == "harmless" else "proved")
    assert outcome.result["verdict"] == trap.verdict, outcome.result["unknown"]
    for error in errors_of(outcome.result):
        assert error["replayed"]
    for printed in outcome.at_witness:
        assert shows(errors_of(outcome.result)[0]["kind"], printed), f"no fault:\n{printed}"


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_kernel_has_a_label(file):
    heads = [line for line in file.read_text().splitlines() if line.startswith("void ")]
    assert len(traps_in(file)) == sum("{" in head for head in heads)
