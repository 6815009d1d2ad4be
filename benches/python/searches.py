"""Races the searches against scipy and vesin, from arrays to arrays on one thread.

    pip install ./crates/python scipy vesin && python benches/python/searches.py

scipy builds its tree both ways, and the quicker counts. vesin keeps its object and copies no answer. It has only 3D,
so it gets a third column of zeros, which is not timed.
"""

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import vesin
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from turns import print_tally, race, sorted_pairs

import jostle

POINTS = 200_000
NEAREST = 7
SECONDS = 6.0
TREES = {"scipy": {}, "scipy, unbalanced": {"balanced_tree": False, "compact_nodes": False}}

Points = NDArray[np.float64]


def gas(dimensions: int) -> tuple[Points, float]:
    """One point for each unit of volume, and the side of their box."""
    side = POINTS ** (1 / dimensions)
    return np.random.default_rng(dimensions).uniform(0, side, (POINTS, dimensions)), side


def reach_for(pairs_a_point: int, dimensions: int) -> float:
    unit_ball = math.pi if dimensions == 2 else 4 / 3 * math.pi
    return float((2 * pairs_a_point / unit_ball) ** (1 / dimensions))


def pair_finders(points: Points, reach: float, side: float, wraps: bool) -> dict[str, Callable[[], Any]]:
    period = side if wraps else None
    dimensions = points.shape[1]
    padded = np.pad(points, [(0, 0), (0, 3 - dimensions)])
    box = np.diag([side, side, side if dimensions == 3 else reach])
    periodic = [wraps, wraps, wraps and dimensions == 3]
    cells = vesin.NeighborList(cutoff=reach, full_list=False, n_threads=1)

    def by_tree(options: Any) -> Any:
        return cKDTree(points, boxsize=period, **options).query_pairs(reach, output_type="ndarray")

    return {
        "jostle": lambda: jostle.pairs_within(points, reach, period=period),
        "vesin": lambda: cells.compute(padded, box, periodic, "P", copy=False)[0],
        **{name: partial(by_tree, options) for name, options in TREES.items()},
    }


def measuring_finders(points: Points, reach: float, side: float) -> dict[str, Callable[[], Any]]:
    """Pairs in a periodic box in 3D, with their distances and displacements, as a force needs them."""
    cells = vesin.NeighborList(cutoff=reach, full_list=False, n_threads=1)
    both = {"return_distances": True, "return_displacements": True}
    return {
        "jostle": lambda: jostle.Particles(period=side).pairs_within(points, reach, **both)[0],
        "vesin": lambda: cells.compute(points, side * np.eye(3), True, "PdD", copy=False)[0],
    }


def nearest_finders(points: Points, period: float | None) -> dict[str, Callable[[], Any]]:
    def by_tree(options: Any) -> Any:
        return cKDTree(points, boxsize=period, **options).query(points, NEAREST + 1)[1][:, 1:]

    return {
        "jostle": lambda: jostle.nearest(points, NEAREST, period=period)[1],
        **{name: partial(by_tree, options) for name, options in TREES.items()},
    }


def lead(case: str, finders: dict[str, Callable[[], Any]], normal_form: Callable[[Any], Any]) -> float:
    ours, *others = (normal_form(find()) for find in finders.values())
    assert all(np.array_equal(ours, other) for other in others), case
    times = race(finders, SECONDS)
    ratio = min(seconds for name, seconds in times.items() if name != "jostle") / times["jostle"]
    each = "; ".join(f"{name} {seconds / POINTS * 1e9:.0f}" for name, seconds in times.items())
    print(f"{case:<24} {ratio:5.2f}   ns a point: {each}")
    return ratio


def main() -> None:
    jostle.set_num_threads(1)
    leads = []
    for dimensions, pairs, wraps in itertools.product((2, 3), (1, 15), (False, True)):
        points, side = gas(dimensions)
        finders = pair_finders(points, reach_for(pairs, dimensions), side, wraps)
        leads.append(lead(f"{dimensions}D, {pairs} pairs, {'periodic' if wraps else 'open'}", finders, sorted_pairs))
    print_tally("Pairs", leads)

    points, side = gas(3)
    leads = [
        lead(f"3D, {pairs} pairs, periodic", measuring_finders(points, reach_for(pairs, 3), side), sorted_pairs)
        for pairs in (1, 15)
    ]
    print_tally("Pairs with distances and displacements", leads)

    leads = []
    for dimensions, wraps in itertools.product((2, 3), (False, True)):
        points, side = gas(dimensions)
        finders = nearest_finders(points, side if wraps else None)
        leads.append(lead(f"{dimensions}D, {'periodic' if wraps else 'open'}", finders, np.asarray))
    print_tally(f"The {NEAREST} nearest", leads)


if __name__ == "__main__":
    main()
