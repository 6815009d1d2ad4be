"""Searches on plain arrays, as functions."""

from __future__ import annotations

from typing import Any, overload

from . import _core
from ._arguments import ArrayLike, Batch, Floats, Integers, Period, limit_of, rows
from ._lists import NeighborLists
from ._particles import Particles
from ._shapes import Shapes, placed_shapes


@overload
def pairs_within(
    positions: ArrayLike, distance: float, *, period: Period = ..., pair_limit: int | None = ...
) -> Integers: ...
@overload
def pairs_within(
    positions: ArrayLike,
    distance: float,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
    return_distances: bool = ...,
    return_displacements: bool = ...,
) -> Any: ...
def pairs_within(
    positions: ArrayLike,
    distance: float,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_distances: bool = False,
    return_displacements: bool = False,
) -> Any:
    """Each pair of positions that are at most `distance` apart, once, with the lower index first.

    The answer is exact for the numbers given. Pairs come in no useful order, but in the same one on every run.

    Parameters
    ----------
    positions
        Of shape (n, 2) or (n, 3).
    distance
        One that equals it counts. It must be under half of each period.
    period
        A length or `None` for each axis, or one length for all. Pairs then go by the nearest image. Positions
        may lie outside the box.
    pair_limit
        More pairs raise `ValueError` before they fill the memory. By default it is 50 million, or 32 for each
        particle if that is more.
    return_distances, return_displacements
        Also give each pair's distance, and the way from its first particle to its second. They are `float32` if
        the positions are.

    Returns
    -------
    Indices of shape (m, 2), or a tuple of those, the distances and the displacements, as far as asked for.

    Examples
    --------
    >>> positions = [(0.5, 0.0), (19.5, 0.0), (3.0, 0.0)]
    >>> jostle.pairs_within(positions, 1.5, period=[20, None])
    array([[0, 1]])
    >>> pairs, ways = jostle.pairs_within(positions, 1.5, period=20, return_displacements=True)
    >>> ways
    array([[-1.,  0.]])
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.pairs_within(
        positions, distance, return_distances=return_distances, return_displacements=return_displacements
    )


@overload
def pairs_touching(
    positions: ArrayLike, radii: ArrayLike, *, period: Period = ..., pair_limit: int | None = ...
) -> Integers: ...
@overload
def pairs_touching(
    positions: ArrayLike,
    radii: ArrayLike,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
    return_distances: bool = ...,
    return_displacements: bool = ...,
) -> Any: ...
def pairs_touching(
    positions: ArrayLike,
    radii: ArrayLike,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_distances: bool = False,
    return_displacements: bool = False,
) -> Any:
    """Each pair of balls that touch or overlap, once, with the lower index first.

    `radii` has one for each ball, or is one for all. They may differ by any factor. The rest is as for
    `pairs_within`, and distances are between centres.

    >>> jostle.pairs_touching([(0, 0), (3, 0), (9, 0)], [1.0, 2.0, 3.0])
    array([[0, 1]])
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.pairs_touching(
        positions, radii, return_distances=return_distances, return_displacements=return_displacements
    )


@overload
def pairs_between(
    first: ArrayLike, second: ArrayLike, distance: float, *, period: Period = ..., pair_limit: int | None = ...
) -> Integers: ...
@overload
def pairs_between(
    first: ArrayLike,
    second: ArrayLike,
    distance: float,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
    return_distances: bool = ...,
    return_displacements: bool = ...,
) -> Any: ...
def pairs_between(
    first: ArrayLike,
    second: ArrayLike,
    distance: float,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_distances: bool = False,
    return_displacements: bool = False,
) -> Any:
    """Each index into `first`, with one into `second`, whose positions are at most `distance` apart.

    The rest is as for `pairs_within`.

    >>> wolves, sheep = [(0, 0), (9, 9)], [(9, 8), (5, 5)]
    >>> jostle.pairs_between(wolves, sheep, 1.0, return_distances=True)
    (array([[1, 0]]), array([1.]))
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.pairs_between(
        first, second, distance, return_distances=return_distances, return_displacements=return_displacements
    )


@overload
def pairs_touching_between(
    first: ArrayLike,
    first_radii: ArrayLike,
    second: ArrayLike,
    second_radii: ArrayLike,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
) -> Integers: ...
@overload
def pairs_touching_between(
    first: ArrayLike,
    first_radii: ArrayLike,
    second: ArrayLike,
    second_radii: ArrayLike,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
    return_distances: bool = ...,
    return_displacements: bool = ...,
) -> Any: ...
def pairs_touching_between(
    first: ArrayLike,
    first_radii: ArrayLike,
    second: ArrayLike,
    second_radii: ArrayLike,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_distances: bool = False,
    return_displacements: bool = False,
) -> Any:
    """Each index into `first`, with one into `second`, whose balls touch or overlap.

    The rest is as for `pairs_touching`.

    >>> jostle.pairs_touching_between([(0, 0)], 0.1, [(9, 0), (2, 0)], [1.0, 2.0])
    array([[0, 1]])
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.pairs_touching_between(
        first,
        first_radii,
        second,
        second_radii,
        return_distances=return_distances,
        return_displacements=return_displacements,
    )


def neighbors_within(
    positions: ArrayLike,
    distance: float,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_distances: bool = False,
    return_displacements: bool = False,
) -> NeighborLists:
    """For each position, all others that are at most `distance` away, in no useful order.

    The arguments are as for `pairs_within`. What is measured becomes an attribute of the lists.

    >>> lists = jostle.neighbors_within([(0, 0), (3, 4), (20, 0)], 5.0, return_distances=True)
    >>> lists[0], lists[2], lists.distances
    (array([1]), array([], dtype=int64), array([5., 5.]))
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.neighbors_within(
        positions, distance, return_distances=return_distances, return_displacements=return_displacements
    )


@overload
def nearest(
    positions: ArrayLike, k: int, *, period: Period = ..., pair_limit: int | None = ...
) -> tuple[Floats, Integers]: ...
@overload
def nearest(
    positions: ArrayLike, k: int, *, period: Period = ..., pair_limit: int | None = ..., return_displacements: bool
) -> Any: ...
def nearest(
    positions: ArrayLike,
    k: int,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_displacements: bool = False,
) -> Any:
    """For each position, the distances and the indices of the `k` nearest others, each of shape (n, k).

    They come nearest first, and ties go to the lower index. A point is never its own neighbour. Where there are too
    few others, the rest have the distance `inf` and the index n. With `return_displacements` a third array has the
    way to each. The other arguments are as for `pairs_within`.

    >>> distances, indices = jostle.nearest([(0, 0), (1, 0), (3, 0)], 2)
    >>> distances[2], indices[2]
    (array([2., 3.]), array([1, 0]))
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.nearest(positions, k, return_displacements=return_displacements)


@overload
def nearest_to(
    positions: ArrayLike, queries: ArrayLike, k: int, *, period: Period = ..., pair_limit: int | None = ...
) -> tuple[Floats, Integers]: ...
@overload
def nearest_to(
    positions: ArrayLike,
    queries: ArrayLike,
    k: int,
    *,
    period: Period = ...,
    pair_limit: int | None = ...,
    return_displacements: bool,
) -> Any: ...
def nearest_to(
    positions: ArrayLike,
    queries: ArrayLike,
    k: int,
    *,
    period: Period = None,
    pair_limit: int | None = None,
    return_displacements: bool = False,
) -> Any:
    """For each of `queries`, the `k` nearest of `positions`, as `nearest` gives them. One point gives one row.

    >>> jostle.nearest_to([(0, 0), (1, 0), (3, 0)], [(3, 4)], 1)
    (array([[4.]]), array([[2]]))
    """
    particles = Particles(period=period, pair_limit=pair_limit)
    return particles.nearest_to(positions, queries, k, return_displacements=return_displacements)


def spatial_order(positions: ArrayLike, *, period: Period = None) -> Integers:
    """Each index once, such that particles near in this order are near in space.

    Put all your arrays in this order every few hundred steps. Indexing them by pairs then misses the cache less.

    >>> positions = np.array([(9.0, 0.0), (0.0, 0.0), (5.0, 0.0)])
    >>> order = jostle.spatial_order(positions)
    >>> positions = positions[order]
    >>> sorted(order.tolist())
    [0, 1, 2]
    """
    return Particles(period=period).spatial_order(positions)


def pairs_of_boxes(boxes: ArrayLike, *, pair_limit: int | None = None) -> Integers:
    """Each pair of boxes that touch or overlap, once, with the lower index first. It is exact.

    A row of `boxes` has the least corner and then the greatest, as `shapely.bounds` gives them. So their shape is
    (n, 4) or (n, 6). More than `pair_limit` pairs, by default 50 million, raise `ValueError`.

    >>> jostle.pairs_of_boxes([(0, 0, 1, 1), (1, 1, 2, 2), (5, 0, 6, 1)])
    array([[0, 1]])
    """
    return _core.pairs_of_boxes(rows("boxes", boxes, 4, 6), limit_of(pair_limit))


def pairs_meeting(
    shapes: Shapes,
    positions: ArrayLike | None = None,
    rotations: ArrayLike | None = None,
    *,
    pair_limit: int | None = None,
) -> Integers:
    """Each pair of shapes that touch or overlap, once, with the lower index first.

    They are placed as in `World.insert`, and may be the geometries of a map. A pair is decided as `relate` does. There
    are no depths or normals, which makes it far quicker than a world for concave polygons. More than `pair_limit`
    pairs of boxes, by default 50 million, raise `ValueError`.

    >>> jostle.pairs_meeting(Shape.rectangle((2, 2)), [(0, 0), (2, 0), (9, 0)])
    array([[0, 1]])
    """
    batch = Batch()
    cores, places = placed_shapes(batch, None, shapes, positions)
    turns = batch.rotations(rotations, places.shape[-1])
    return _core.pairs_meeting(batch.count, cores, places, turns, limit_of(pair_limit))
