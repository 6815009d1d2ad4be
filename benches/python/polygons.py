"""Races jostle against Shapely's STRtree: which of 100,000 polygons meet, on one thread.

    pip install ./crates/python shapely && python benches/python/polygons.py

Shapely's tree is asked with a predicate, and also for boxes alone with `intersects` on each pair once.
The quicker counts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from turns import race, sorted_pairs

import jostle

POLYGONS = 100_000
SECONDS = 10.0

Points = NDArray[np.float64]
Pairs = NDArray[np.int64]


def outlines(random: np.random.Generator, corners: int, least_radius: float) -> Points:
    """Each lies around zero. It is convex if all its corners are at the radius 1."""
    angles = (np.arange(corners) + random.uniform(0, 0.8, (POLYGONS, corners))) * 2 * np.pi / corners
    radii = random.uniform(least_radius, 1, (POLYGONS, corners)) * random.uniform(0.35, 0.65, (POLYGONS, 1))
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=2)


def by_predicate(polygons: Any) -> Any:
    first, second = shapely.STRtree(polygons).query(polygons, "intersects")
    return np.column_stack([first, second])[first < second]


def by_boxes(polygons: Any) -> Any:
    pairs = shapely.STRtree(polygons).query(polygons).T
    pairs = pairs[pairs[:, 0] < pairs[:, 1]]
    return pairs[shapely.intersects(polygons[pairs[:, 0]], polygons[pairs[:, 1]])]


def contacts_in(world: jostle.World) -> Pairs:
    world.detect()
    contacts = world.contacts()
    return np.column_stack([contacts.a, contacts.b])


def compare(case: str, ours: Callable[[], Pairs], polygons: Callable[[], Any]) -> None:
    def theirs(join: Callable[[Any], Any]) -> Any:
        return join(polygons())

    times = race(
        {"jostle": ours, "predicate": partial(theirs, by_predicate), "boxes": partial(theirs, by_boxes)}, SECONDS
    )
    peer = min(times["predicate"], times["boxes"])
    print(
        f"  {case:<40} {peer / times['jostle']:5.2f}   ms: jostle {times['jostle'] * 1e3:.0f}; Shapely {peer * 1e3:.0f}"
    )


def run(kind: str, corners: int, least_radius: float) -> None:
    random = np.random.default_rng(corners)
    shapes = outlines(random, corners, least_radius)
    centers = random.uniform(0, np.sqrt(POLYGONS), (POLYGONS, 2))
    polygons = shapely.polygons(shapes + centers[:, None])
    expected = sorted_pairs(by_predicate(polygons))
    # A pair that is within the rounding to float32 of touching may go either way.
    differing = len({*map(tuple, expected)} ^ {*map(tuple, jostle.pairs_meeting(polygons))})
    print(f"{kind}: {len(expected)} pairs, of which {differing} differ")
    assert differing <= 1

    def moved() -> Points:
        return centers + random.uniform(-0.2, 0.2, centers.shape)

    def moved_polygons() -> Any:
        return shapely.polygons(shapes + moved()[:, None])

    compare("from Shapely's own objects", lambda: jostle.pairs_meeting(polygons), lambda: polygons)
    compare(
        "from arrays of corners", lambda: jostle.pairs_meeting(jostle.Shape.polygons(shapes), moved()), moved_polygons
    )
    kept = jostle.Shape.polygons(shapes)
    compare("again, after all have moved", lambda: jostle.pairs_meeting(kept, moved()), moved_polygons)

    world = jostle.World()
    ids = world.insert(kept, centers)

    def step() -> Pairs:
        world.set_positions(ids, moved())
        return contacts_in(world)

    compare("the same in a world, with contacts", step, moved_polygons)


def main() -> None:
    jostle.set_num_threads(1)
    run("convex hexagons", 6, 1.0)
    run("concave stars of 12 corners", 12, 0.5)


if __name__ == "__main__":
    main()
