"""Searches that keep their memory, and a skin, from step to step."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, overload

import numpy as np

from . import _core
from ._arguments import (
    ArrayLike,
    Floats,
    Integers,
    Period,
    checked_period,
    floats,
    lengths_of,
    limit_of,
    number,
    rows,
    whole_number,
    wrong_shape,
)
from ._lists import NeighborLists


@dataclass(slots=True)
class _Sets:
    """What a search is about, as the native module reads it."""

    period: list[float | None]
    first: Floats
    second: Floats | None = None
    first_radii: Floats | None = None
    second_radii: Floats | None = None

    def measures(self, distances: bool, displacements: bool) -> _Measures:
        are_single = [positions.dtype == np.float32 for positions in (self.first, self.second) if positions is not None]
        return _Measures(bool(distances), bool(displacements), all(are_single))


@dataclass(slots=True)
class _Measures:
    """What to measure for each pair, as the native module reads it."""

    distances: bool
    displacements: bool
    is_single: bool


def _radii(name: str, value: ArrayLike, count: int) -> Floats:
    radii = floats(name, value)
    if radii.ndim > 1:
        raise wrong_shape(name, radii, "() or (n,)")
    return radii if radii.ndim else np.full(count, radii)


class Particles:
    """The searches, with a skin and with memory that last from step to step.

    With a `skin`, the `pairs_` searches look that much further and keep the result as candidates: a Verlet list.
    Later calls test only those, until some particle has moved or grown by half the skin. That is noticed for you.
    A skin changes the speed and the order of the pairs, never their set. Start with a sixth of the reach. The
    candidates are those of one search, so keep a `Particles` for each.

    `period` and `pair_limit` are as for `jostle.pairs_within`. The period and the skin may be assigned between two
    searches.

    >>> particles = jostle.Particles(period=10.0, skin=0.5)
    >>> positions = np.array([(0.25, 5.0), (9.5, 5.0), (4.0, 5.0)])
    >>> for step in range(3):
    ...     positions[1, 0] -= 0.1
    ...     print(particles.pairs_within(positions, 1.0).tolist())
    [[0, 1]]
    [[0, 1]]
    []
    >>> particles.skin_rebuilds
    1
    """

    __slots__ = ("_core", "_pair_limit", "_period", "_skin")

    def __init__(self, *, period: Period = None, skin: float = 0.0, pair_limit: int | None = None) -> None:
        self._pair_limit = None if pair_limit is None else whole_number("pair_limit", pair_limit)
        self.skin = skin
        self.period = period

    @property
    def period(self) -> Period:
        """A length for all axes, a length or `None` for each, or `None`."""
        return self._period

    @period.setter
    def period(self, period: Period) -> None:
        self._period = checked_period(period)

    @property
    def skin(self) -> float:
        """How much further the `pairs_` searches look."""
        return self._skin

    @skin.setter
    def skin(self, skin: float) -> None:
        width = number("skin", skin)
        self._core = _core.Particles(width, self._pair_limit)
        self._skin = width

    @property
    def skin_rebuilds(self) -> int:
        """How often the candidates have been found since the skin was set. Widen it if that is every few steps."""
        return self._core.skin_rebuilds()

    @overload
    def pairs_within(self, positions: ArrayLike, distance: float) -> Integers: ...
    @overload
    def pairs_within(
        self, positions: ArrayLike, distance: float, *, return_distances: bool = ..., return_displacements: bool = ...
    ) -> Any: ...
    def pairs_within(
        self,
        positions: ArrayLike,
        distance: float,
        *,
        return_distances: bool = False,
        return_displacements: bool = False,
    ) -> Any:
        """As `jostle.pairs_within`."""
        sets = self._one_set(positions)
        return self._pairs(sets, distance, return_distances, return_displacements)

    @overload
    def pairs_touching(self, positions: ArrayLike, radii: ArrayLike) -> Integers: ...
    @overload
    def pairs_touching(
        self, positions: ArrayLike, radii: ArrayLike, *, return_distances: bool = ..., return_displacements: bool = ...
    ) -> Any: ...
    def pairs_touching(
        self,
        positions: ArrayLike,
        radii: ArrayLike,
        *,
        return_distances: bool = False,
        return_displacements: bool = False,
    ) -> Any:
        """As `jostle.pairs_touching`."""
        sets = self._one_set(positions)
        sets.first_radii = _radii("radii", radii, len(sets.first))
        return self._pairs(sets, 0.0, return_distances, return_displacements)

    @overload
    def pairs_between(self, first: ArrayLike, second: ArrayLike, distance: float) -> Integers: ...
    @overload
    def pairs_between(
        self,
        first: ArrayLike,
        second: ArrayLike,
        distance: float,
        *,
        return_distances: bool = ...,
        return_displacements: bool = ...,
    ) -> Any: ...
    def pairs_between(
        self,
        first: ArrayLike,
        second: ArrayLike,
        distance: float,
        *,
        return_distances: bool = False,
        return_displacements: bool = False,
    ) -> Any:
        """As `jostle.pairs_between`."""
        sets = self._two_sets("first", first, "second", second)
        return self._pairs(sets, distance, return_distances, return_displacements)

    @overload
    def pairs_touching_between(
        self, first: ArrayLike, first_radii: ArrayLike, second: ArrayLike, second_radii: ArrayLike
    ) -> Integers: ...
    @overload
    def pairs_touching_between(
        self,
        first: ArrayLike,
        first_radii: ArrayLike,
        second: ArrayLike,
        second_radii: ArrayLike,
        *,
        return_distances: bool = ...,
        return_displacements: bool = ...,
    ) -> Any: ...
    def pairs_touching_between(
        self,
        first: ArrayLike,
        first_radii: ArrayLike,
        second: ArrayLike,
        second_radii: ArrayLike,
        *,
        return_distances: bool = False,
        return_displacements: bool = False,
    ) -> Any:
        """As `jostle.pairs_touching_between`."""
        sets = self._two_sets("first", first, "second", second)
        assert sets.second is not None
        sets.first_radii = _radii("first_radii", first_radii, len(sets.first))
        sets.second_radii = _radii("second_radii", second_radii, len(sets.second))
        return self._pairs(sets, 0.0, return_distances, return_displacements)

    def neighbors_within(
        self,
        positions: ArrayLike,
        distance: float,
        *,
        return_distances: bool = False,
        return_displacements: bool = False,
    ) -> NeighborLists:
        """As `jostle.neighbors_within`. The skin plays no part."""
        sets = self._one_set(positions)
        measures = sets.measures(return_distances, return_displacements)
        offsets, indices, *measured = self._core.neighbors(sets, number("distance", distance), measures)
        distances = measured[0] if return_distances else None
        displacements = measured[-1] if return_displacements else None
        return NeighborLists(offsets, indices, distances, displacements)

    @overload
    def nearest(self, positions: ArrayLike, k: int) -> tuple[Floats, Integers]: ...
    @overload
    def nearest(self, positions: ArrayLike, k: int, *, return_displacements: bool) -> Any: ...
    def nearest(self, positions: ArrayLike, k: int, *, return_displacements: bool = False) -> Any:
        """As `jostle.nearest`. The skin plays no part."""
        return self._nearest(self._one_set(positions), k, return_displacements)

    @overload
    def nearest_to(self, positions: ArrayLike, queries: ArrayLike, k: int) -> tuple[Floats, Integers]: ...
    @overload
    def nearest_to(self, positions: ArrayLike, queries: ArrayLike, k: int, *, return_displacements: bool) -> Any: ...
    def nearest_to(
        self, positions: ArrayLike, queries: ArrayLike, k: int, *, return_displacements: bool = False
    ) -> Any:
        """As `jostle.nearest_to`. The skin plays no part."""
        points = floats("queries", queries)
        is_single = points.ndim == 1 and points.size > 0
        sets = self._two_sets("positions", positions, "queries", points[None] if is_single else points)
        answers = self._nearest(sets, k, return_displacements)
        return tuple(answer[0] for answer in answers) if is_single else answers

    def spatial_order(self, positions: ArrayLike) -> Integers:
        """As `jostle.spatial_order`."""
        return self._core.spatial_order(self._one_set(positions))

    def _one_set(self, positions: ArrayLike) -> _Sets:
        array = rows("positions", positions, *self._widths())
        return _Sets(lengths_of(self._period, array.shape[1]), array)

    def _two_sets(self, first_name: str, first: ArrayLike, second_name: str, second: ArrayLike) -> _Sets:
        first = floats(first_name, first)
        second = rows(second_name, second, *(first.shape[1:2] if first.shape[1:] in ((2,), (3,)) else self._widths()))
        first = rows(first_name, first, second.shape[1])
        return _Sets(lengths_of(self._period, first.shape[1]), first, second)

    def _widths(self) -> tuple[int, int]:
        """Those that positions may have. An empty list gets the first, which must suit the period."""
        return (3, 2) if isinstance(self._period, tuple) and len(self._period) == 3 else (2, 3)

    def _pairs(self, sets: _Sets, distance: float, distances: bool, displacements: bool) -> Any:
        arrays = self._core.pairs(sets, number("distance", distance), sets.measures(distances, displacements))
        return tuple(arrays) if len(arrays) > 1 else arrays[0]

    def _nearest(self, sets: _Sets, k: int, displacements: bool) -> Any:
        k = whole_number("k", k)
        count = len(sets.first)
        queries = count if sets.second is None else len(sets.second)
        found = min(k, max(count - 1, 0) if sets.second is None else count)
        limit = limit_of(self._pair_limit)
        if found < k and max(queries, 1) * k > limit:
            raise ValueError(f"k is {k}, which gives more than {limit} pairs; `pair_limit` raises that limit")
        _, indices, distances, *ways = self._core.nearest(sets, k, sets.measures(True, displacements))

        def table(entries: Any, missing: float) -> Any:
            entries = entries.reshape(queries, found, *entries.shape[1:])
            if found == k:
                return entries
            padded = np.full((queries, k, *entries.shape[2:]), missing, entries.dtype)
            padded[:, :found] = entries
            return padded

        return (table(distances, np.inf), table(indices, count), *(table(way, np.nan) for way in ways))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), period=self._period, skin=self._skin, pair_limit=self._pair_limit), ()

    def __repr__(self) -> str:
        return f"Particles(period={self._period!r}, skin={self._skin!r})"
