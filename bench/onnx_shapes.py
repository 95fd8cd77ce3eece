"""Times `shapes` and `check` on a Llama, against onnx's and onnxruntime's shape inference.

usage: onnx_shapes.py EVERYSHAPE
everyshape is charged its whole process: reading the file, and writing the JSON of every tensor.
The peers are charged one call, on a model that is loaded already.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference
from processes import cost_of

import onnx

ROUNDS = 5
SOURCE = Path(__file__).parent / "llama.onnx.gz"
LEAST_SPEEDUPS = {"onnx": 3, "onnxruntime": 30}
MOST_CHECK_SECONDS, MOST_GROWTH, MOST_MEGABYTES = 1, 12, 100


def repeated(model: onnx.ModelProto, times: int) -> onnx.ModelProto:
    """So many copies of the nodes and the weights, side by side on the same inputs."""
    whole = onnx.ModelProto()
    whole.CopyFrom(model)
    for i in range(1, times):
        copy = onnx.compose.add_prefix_graph(model.graph, f"c{i}", rename_inputs=False)
        whole.graph.node.extend(copy.node)
        whole.graph.initializer.extend(copy.initializer)
    return whole


def write_heavy_model(path: Path) -> None:
    """A chain of 500 products, whose weights come to 2 GB."""

    make = onnx.helper
    nodes = [make.make_node("MatMul", [f"x{i}", f"w{i}"], [f"x{i + 1}"]) for i in range(500)]
    ends = [[make.make_tensor_value_info(f"x{i}", 1, ["batch", 1024])] for i in (0, 500)]
    model = make.make_model(make.make_graph(nodes, "heavy", *ends))
    for i in range(500):
        model.graph.initializer.add(
            name=f"w{i}", dims=[1024, 1024], data_type=1, raw_data=bytes(4 << 20)
        )
    path.write_bytes(model.SerializeToString())


def call(function: Callable[[], object]) -> float:
    start = time.process_time()
    function()
    return time.process_time() - start


def main(program: str, folder: Path) -> bool:
    model = onnx.load_from_string(gzip.decompress(SOURCE.read_bytes()))
    usual, large, heavy = (folder / f"{name}.onnx" for name in ("usual", "large", "heavy"))
    onnx.save(model, usual)
    onnx.save(repeated(model, 10), large)
    jobs: dict[str, Callable[[], float]] = {
        "shapes": lambda: cost_of(program, "shapes", usual, "--format", "json").seconds,
        "check": lambda: cost_of(program, "check", usual).seconds,
        "shapes, ten times the nodes": lambda: cost_of(
            program, "shapes", large, "--format", "json"
        ).seconds,
        "onnx": lambda: call(lambda: onnx.shape_inference.infer_shapes(model, data_prop=True)),
        "onnxruntime": lambda: call(
            lambda: SymbolicShapeInference.infer_shapes(model, auto_merge=True)
        ),
    }
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(ROUNDS)]
    best = {name: min(one[name] for one in rounds) for name in jobs}
    print(f"\nA Llama of {len(model.graph.node)} nodes")
    for name, seconds in best.items():
        print(f"{name:30}{seconds * 1e3:8.1f} ms")
    met = {f"`check` takes under {MOST_CHECK_SECONDS} s": best["check"] < MOST_CHECK_SECONDS}
    for peer, least in LEAST_SPEEDUPS.items():
        ratio = best[peer] / best["shapes"]
        met[f"{ratio:.1f} times faster than {peer}; target {least}"] = ratio >= least
    growth = best["shapes, ten times the nodes"] / best["shapes"]
    met[f"{growth:.1f} times the time for ten times the nodes; limit {MOST_GROWTH}"] = (
        growth <= MOST_GROWTH
    )
    write_heavy_model(heavy)
    peak = cost_of(program, "shapes", heavy, "-o", folder / "copy.onnx").megabytes
    met[f"{peak:.0f} MB to annotate a model of 2 GB; limit {MOST_MEGABYTES}"] = (
        peak < MOST_MEGABYTES
    )
    print(*(f"{'met' if ok else 'MISSED':8}{text}" for text, ok in met.items()), sep="\n")
    return all(met.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(sys.argv[1], Path(scratch)))
