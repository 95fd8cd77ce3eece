"""Halide's two CPU autoschedulers, given the true sizes as estimates. Compiled ahead of time."""

import ctypes
import functools
import importlib.metadata
import inspect
import multiprocessing
import os
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import halide as hl
import halide_pipelines
import numpy as np
from cases import Arrays, Case, Run, cached

SCHEDULERS = ["Adams2019", "Mullapudi2016"]
FLOAT32 = (2, 32, 1, 0)


class Buffer(ctypes.Structure):
    """halide_buffer_t."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type", ctypes.c_uint8 * 4),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.POINTER(ctypes.c_int32)),
        ("padding", ctypes.c_void_p),
    )


def version() -> str:
    return importlib.metadata.version("halide")


def buffer(array: np.ndarray) -> object:
    axes = zip(array.shape[::-1], array.strides[::-1], strict=True)
    fields = [field for extent, stride in axes for field in (0, extent, stride // 4, 0)]
    dim = (ctypes.c_int32 * len(fields))(*fields)
    return ctypes.byref(
        Buffer(host=array.ctypes.data, type=FLOAT32, dimensions=array.ndim, dim=dim)
    )


def build(
    kernel: str, shapes: list[tuple[int, ...]], scheduler: str, threads: str, library: Path
) -> None:
    plugins = Path(hl.install_dir()).glob(f"lib*/libautoschedule_{scheduler.lower()}.*")
    hl.load_plugin(str(next(plugins)))
    *estimates, whole = [[hl.Range(0, extent) for extent in shape[::-1]] for shape in shapes]
    images = [hl.ImageParam(hl.Float(32), len(box), f"in{i}") for i, box in enumerate(estimates)]
    for image, box in zip(images, estimates, strict=True):
        image.set_estimates(box)
        for axis in range(len(box)):
            image.dim(axis).set_min(0)
    result = halide_pipelines.algorithm(kernel)(*images)
    result.set_estimates(whole)
    pipeline, target = hl.Pipeline(result), hl.get_host_target()
    settings = hl.AutoschedulerParams(scheduler, {"parallelism": threads})
    pipeline.apply_autoscheduler(target, settings)
    code = str(library.with_suffix(".o"))
    pipeline.compile_to_object(code, images, "kernel", target)
    subprocess.run(["gcc", "-shared", code, "-lm", "-pthread", "-o", library], check=True)


def build_apart(*arguments: object) -> None:
    """A search can take gigabytes, which only the end of its process gives back."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(build, *arguments).result()


def scheduled(case: Case, calls: list[list[np.ndarray]], scheduler: str) -> Run:
    recipe = case.kernel, [a.shape for a in calls[0]], scheduler, os.environ["HL_NUM_THREADS"]
    sources = inspect.getsource(build), inspect.getsource(halide_pipelines)
    key = recipe, sources, version(), str(hl.get_host_target())
    library = cached(f"halide-{case.kernel}", ".so", key, functools.partial(build_apart, *recipe))
    function = ctypes.CDLL(str(library)).kernel
    buffers = [[buffer(array) for array in call] for call in calls]

    def run() -> None:
        for arguments in buffers:
            function(*arguments)

    return run


def halide(case: Case, arrays: Arrays) -> dict[str, Run]:
    if "steps" in case.sizes:
        a, b = arrays.values()
        calls = [[a, b[1:-1, 1:-1]], [b, a[1:-1, 1:-1]]] * case.sizes["steps"]
    else:
        names = [p.name for p in case.parameters if p.constant] + case.outputs
        calls = [[arrays[name] for name in names]]
    return {scheduler: scheduled(case, calls, scheduler) for scheduler in SCHEDULERS}
