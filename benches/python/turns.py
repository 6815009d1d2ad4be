"""Times contestants in turns, so that a busy moment of the machine hits them all."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

LEAST_TURNS = 5


def race(contestants: Mapping[str, Callable[[], object]], seconds: float) -> dict[str, float]:
    """The median of each one's times, in seconds. Freeing the answer counts too."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    deadline = time.perf_counter() + seconds
    turns = 0
    while turns < LEAST_TURNS or time.perf_counter() < deadline:
        for name, job in contestants.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
        turns += 1
    return {name: statistics.median(turns) for name, turns in times.items()}


def sorted_pairs(pairs: NDArray[np.int64]) -> NDArray[np.int64]:
    ordered = np.sort(pairs, axis=1)
    return ordered[np.lexsort(ordered.T)]


def print_tally(title: str, leads: Sequence[float]) -> None:
    print(f"{title}: {statistics.geometric_mean(leads):.2f} times as fast on average, {min(leads):.2f} at worst\n")
