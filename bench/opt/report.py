"""The table of times, and the ratios that are held against targets."""

import statistics
from collections.abc import Iterator

from cases import BENCH_CASES
from contenders import OURS, SERIAL

# Seconds by case, contender and number of threads.
Times = dict[tuple[str, str, int], float]

LEAST_OVER_PEERS = 1.2
LEAST_OVER_OPENBLAS = {"matmul": 0.9, "matmul_1024": 0.9, "matmul_m4": 0.7, "matmul_m4_1024": 0.7}
LEAST_SCALING = 1.7
COMPUTE_BOUND = ("matmul", "matmul_bias_relu", "bmm_nt", "conv2d")
MOST_OPT_SECONDS = 1


def best_peer(times: Times, case: str, threads: int) -> tuple[float, str] | None:
    """A peer may leave threads unused, if it is faster so."""
    peers = [
        (seconds, name)
        for (of, name, used), seconds in times.items()
        if of == case and name not in OURS and used <= threads
    ]
    return min(peers, default=None)


def over_peers(times: Times, case: str, name: str, threads: int) -> float | None:
    peer, ours = best_peer(times, case, threads), times.get((case, name, threads))
    return peer[0] / ours if peer and ours else None


def cell(value: float | None, digits: int = 2) -> str:
    return f"{value:9.{digits}f}" if value else f"{'-':>9}"


def heading(names: list[str]) -> str:
    columns = "".join(f"{name:>9}" for name in names)
    return f"{'ms':17}threads{columns}  best peer over exact, ours"


def row(times: Times, case: str, names: list[str], threads: int) -> str:
    cells = [times.get((case, name, 1 if name in SERIAL else threads), 0) * 1e3 for name in names]
    peer = best_peer(times, case, threads)
    text = f"{case:17}{threads:7}" + "".join(cell(ms, 2 if ms >= 1 else 3) for ms in cells)
    ratios = "".join(cell(over_peers(times, case, name, threads)) for name in OURS)
    return f"{text}  {peer[1] if peer else '-':8}{ratios}"


def ratios(times: Times, threads: int) -> Iterator[tuple[str, float, float]]:
    """Each ratio that was measured: what it compares, its value and its target."""
    on = "one thread" if threads == 1 else "two threads"
    gains = [gain for case in BENCH_CASES if (gain := over_peers(times, case, "ours", threads))]
    if gains:
        what = f"the best peer, geometric mean over {len(gains)} of {len(BENCH_CASES)}, {on}"
        yield what, statistics.geometric_mean(gains), LEAST_OVER_PEERS
    for case, least in LEAST_OVER_OPENBLAS.items():
        peer, ours = (times.get((case, name, threads)) for name in ("openblas", "ours"))
        if peer and ours:
            yield f"OpenBLAS on {case}, {on}", peer / ours, least
    for case in COMPUTE_BOUND if threads > 1 else ():
        one, two = (times.get((case, "ours", used)) for used in (1, threads))
        if one and two:
            yield f"one thread on {case}, with two", one / two, LEAST_SCALING


def targets(times: Times, counts: list[int], opt_seconds: dict[str, float]) -> dict[str, bool]:
    met = {
        f"{ratio:.2f} times {what}; target {least}": ratio >= least
        for threads in counts
        for what, ratio, least in ratios(times, threads)
    }
    if opt_seconds:
        most, kernel = max((seconds, kernel) for kernel, seconds in opt_seconds.items())
        text = f"{most:.2f} s for `opt` on {kernel}, its slowest; limit {MOST_OPT_SECONDS}"
        met[text] = most < MOST_OPT_SECONDS
    return met
