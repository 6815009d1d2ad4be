"""Questions about bodies, which the present and the past both answer."""

# A tuple of numbers is both one point and an `ArrayLike`. The first overload that fits is the right one.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    ArrayLike,
    Batch,
    Booleans,
    Floats,
    Id,
    Integers,
    Point,
    integers,
    layer_bits,
    whole_number,
    wrong_shape,
)
from ._results import Bodies, Body, Hit, Hits, Rotation, Vector
from ._shapes import OneShape, Shape, Shapes, placed_shapes, wrapped
from ._tables import first_row, plain

_View: TypeAlias = _core.World | _core.Past


def _excluded(batch: Batch, exclude: ArrayLike) -> Integers:
    """One row of ids for all queries, or a row for each."""
    ids = integers("exclude", exclude)
    if ids.ndim > 2:
        raise wrong_shape("exclude", ids, "(), (n,) or (n, k)")
    if ids.ndim == 0 or (ids.ndim == 1 and batch.is_single):
        return ids.reshape(1, ids.size)
    if ids.ndim == 1 or len(ids) != 1:
        batch.has_rows("exclude", len(ids))
    return ids[:, None] if ids.ndim == 1 else ids


def _given(batch: Batch, ids: ArrayLike | None) -> Integers | None:
    """Without ids a call is about all bodies, which the native module lists while no thread can remove one."""
    batch.is_single = ids is not None
    return None if ids is None else batch.ids("ids", ids)


def _filter(batch: Batch, layers: int | None, exclude: ArrayLike | None, sensors: bool) -> Any:
    """The batch as the native module reads it. This comes last, when the count is settled."""
    excluded = None if exclude is None else _excluded(batch, exclude)
    return batch.count, layer_bits("layers", layers), excluded, bool(sensors)


def _found(batch: Batch, pairs: Integers) -> Integers:
    return pairs[:, 1].copy() if batch.is_single else pairs


def _first_hits(batch: Batch, columns: dict[str, NDArray[Any]]) -> Hit | Hits | None:
    if not batch.is_single:
        return Hits(**columns)
    return None if columns["id"][0] == -1 else first_row(Hit, columns)


def _rounded_outward(offsets: Floats, toward: float) -> Floats:
    with np.errstate(over="ignore"):
        nearest = offsets.astype(np.float32)
    falls_short = nearest < offsets if toward > 0 else nearest > offsets
    return np.where(falls_short, np.nextafter(nearest, np.float32(toward)), nearest)


class Queries:
    """What a `World` and its `Past` have in common."""

    __slots__ = ("_dimensions", "_is_wide", "_view")
    _view: _View
    _dimensions: int
    _is_wide: bool

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._dimensions

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of positions and of all points that are reported."""
        return np.dtype(np.float64 if self._is_wide else np.float32)

    def __len__(self) -> int:
        return _core.count(self._view)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, int | np.integer) and 0 <= int(id) < 2**63 and self.contains(int(id))

    def ids(self) -> Integers:
        """Those of all bodies, in the order of their `jostle.index`."""
        return _core.all_ids(self._view)

    def _read(self, read: Callable[[_View, Any], NDArray[Any]], ids: ArrayLike | None) -> Any:
        batch = Batch()
        column = read(self._view, _given(batch, ids))
        return plain(column)[0] if batch.is_single else column

    @overload
    def contains(self, ids: Id) -> bool: ...
    @overload
    def contains(self, ids: ArrayLike) -> Booleans: ...
    def contains(self, ids: ArrayLike) -> Any:
        """Whether each id names a body here."""
        return self._read(_core.contains, ids)

    @overload
    def positions(self, ids: Id) -> Vector: ...
    @overload
    def positions(self, ids: ArrayLike | None = None) -> Floats: ...
    def positions(self, ids: ArrayLike | None = None) -> Any:
        """Where the bodies are; by default all of `ids()`.

        >>> world = World()
        >>> ids = world.insert(Shape.circle(1), [(0.1, 0), (5, 0)])
        >>> world.positions(ids[0]), world.positions().shape
        ((0.1, 0.0), (2, 2))
        """
        return self._read(_core.positions, ids)

    @overload
    def rotations(self, ids: Id) -> Rotation: ...
    @overload
    def rotations(self, ids: ArrayLike | None = None) -> Floats: ...
    def rotations(self, ids: ArrayLike | None = None) -> Any:
        """Their angles in 2D, and their unit quaternions (x, y, z, w) in 3D."""
        return self._read(_core.rotations, ids)

    @overload
    def tags(self, ids: Id) -> int: ...
    @overload
    def tags(self, ids: ArrayLike | None = None) -> Integers: ...
    def tags(self, ids: ArrayLike | None = None) -> Any:
        """Your own numbers for them."""
        return self._read(_core.tags, ids)

    @overload
    def shapes(self, ids: Id) -> Shape: ...
    @overload
    def shapes(self, ids: ArrayLike | None = None) -> list[Shape]: ...
    def shapes(self, ids: ArrayLike | None = None) -> Any:
        """Their shapes."""
        batch = Batch()
        cores = _core.shapes_of(self._view, _given(batch, ids))
        return wrapped(cores[0]) if batch.is_single else list(map(wrapped, cores))

    @overload
    def bodies(self, ids: Id) -> Body: ...
    @overload
    def bodies(self, ids: ArrayLike | None = None) -> Bodies: ...
    def bodies(self, ids: ArrayLike | None = None) -> Any:
        """All else that is known of them."""
        batch = Batch()
        columns = _core.properties(self._view, _given(batch, ids))
        return first_row(Body, columns) if batch.is_single else Bodies(**columns)

    def bodies_at(
        self, points: ArrayLike, *, layers: int | None = None, exclude: ArrayLike | None = None, sensors: bool = True
    ) -> Integers:
        """The bodies that hold a point.

        For one point this gives their ids. For many it gives pairs of shape (m, 2): the index of a point, and an id.
        Every query sees each change at once, without a `detect`, and takes these three:

        Parameters
        ----------
        layers
            Find only bodies on any of these layers.
        exclude
            Pass over these bodies, such as the one that asks. One query takes any ids. Many take one id for all or one
            for each, or several in the shape (1, k) or (n, k). An id that names no body does no harm.
        sensors
            Whether to find sensors.

        Examples
        --------
        >>> world = World()
        >>> world.insert(Shape.circle(1), [(0, 0), (1, 0)])
        array([0, 1])
        >>> world.bodies_at((0.5, 0))
        array([0, 1])
        >>> world.bodies_at([(9, 9), (1.5, 0)])
        array([[1, 1]])
        """
        return self.bodies_within(points, 0.0, layers=layers, exclude=exclude, sensors=sensors)

    def bodies_within(
        self,
        points: ArrayLike,
        radius: ArrayLike,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
    ) -> Integers:
        """The bodies whose shapes come within `radius` of a point, as `bodies_at` gives them."""
        batch = Batch()
        centers = batch.floats("points", points, (self._dimensions,))
        radii = batch.floats("radius", radius)
        return _found(batch, _core.bodies_within(self._view, _filter(batch, layers, exclude, sensors), centers, radii))

    def bodies_in_box(
        self,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
    ) -> Integers:
        """The bodies whose shapes meet the box between two corners, as `bodies_at` gives them."""
        batch = Batch()
        row = (self._dimensions,)
        low, high = np.broadcast_arrays(batch.floats("lower", lower, row), batch.floats("upper", upper, row))
        for fault, rows in (
            ("lower{} is not finite", ~np.isfinite(low)),
            ("upper{} is not finite", ~np.isfinite(high)),
            ("lower{0} lies past upper{0}", low > high),
        ):
            if rows.any():
                raise ValueError(fault.format("" if batch.is_single else f"[{np.argwhere(rows)[0, 0]}]"))
        # A box is a shape, and so in float32. Around its point that is nearest to zero, it loses no more than it must.
        anchors = np.clip(np.zeros(low.shape), low, high) if self._is_wide else np.zeros(low.shape)
        if self._is_wide:
            low, high = _rounded_outward(low - anchors, -np.inf), _rounded_outward(high - anchors, np.inf)
        queries = _filter(batch, layers, exclude, sensors)
        return _found(batch, _core.bodies_in_boxes(self._view, queries, anchors, low.copy(), high.copy()))

    def bodies_meeting(
        self,
        shapes: Shapes,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
    ) -> Integers:
        """The bodies that meet a shape, as `bodies_at` gives them. Shapes are placed as in `World.insert`."""
        batch = Batch()
        cores, places = placed_shapes(batch, self._dimensions, shapes, positions, is_wide=self._is_wide)
        turns = batch.rotations(rotations, self._dimensions)
        queries = _filter(batch, layers, exclude, sensors)
        return _found(batch, _core.bodies_meeting(self._view, queries, cores, places, turns))

    def nearest(
        self,
        points: ArrayLike,
        k: int,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
    ) -> tuple[Floats, Integers]:
        """The distances to the `k` nearest shapes, and their ids: of shape (k,) for one point, and (n, k) for many.

        Where there are too few bodies, the rest have the distance `inf` and the id -1.

        >>> world = World()
        >>> world.insert(Shape.circle(1), [(9, 0), (3, 0)])
        array([0, 1])
        >>> world.nearest((0, 0), 2)
        (array([2., 8.], dtype=float32), array([1, 0]))
        """
        batch = Batch()
        centers = batch.floats("points", points, (self._dimensions,))
        k = whole_number("k", k)
        distances, ids = _core.nearest(self._view, _filter(batch, layers, exclude, sensors), centers, k)
        shape = (k,) if batch.is_single else (batch.count, k)
        return distances.reshape(shape), ids.reshape(shape)

    @overload
    def distance(self, a: Id, b: Id) -> float: ...
    @overload
    def distance(self, a: ArrayLike, b: ArrayLike) -> Floats: ...
    def distance(self, a: ArrayLike, b: ArrayLike) -> Any:
        """The gap between the shapes of two bodies, which is 0 if they meet."""
        batch = Batch()
        first = batch.integers("a", a)
        second = batch.integers("b", b)
        distances = _core.distances(self._view, batch.count, first, second)
        return distances.item() if batch.is_single else distances

    def _rays(self, batch: Batch, origins: ArrayLike, directions: ArrayLike, max_t: ArrayLike) -> Any:
        row = (self._dimensions,)
        return (
            batch.floats("origins", origins, row),
            batch.floats("directions", directions, row),
            batch.floats("max_t", max_t),
        )

    @overload
    def cast_ray(
        self,
        origins: Point,
        directions: Point,
        max_t: float = ...,
        *,
        layers: int | None = ...,
        exclude: Id | None = ...,
        sensors: bool = ...,
        closing_only: bool = ...,
    ) -> Hit | None: ...
    @overload
    def cast_ray(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_t: ArrayLike = ...,
        *,
        layers: int | None = ...,
        exclude: ArrayLike | None = ...,
        sensors: bool = ...,
        closing_only: bool = ...,
    ) -> Hits: ...
    def cast_ray(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_t: ArrayLike = np.inf,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
        closing_only: bool = False,
    ) -> Hit | Hits | None:
        """The first body on the ray `origin + t * direction`, for `t` up to `max_t`.

        One ray gives a `Hit` or `None`, and many a row each. A direction keeps its length. A ray that starts in a body
        hits it at 0, and a graze is a hit, unless it is `closing_only`. The other options are those of `bodies_at`.
        Where the world wraps, a ray goes at most 16 periods far.

        >>> world = World()
        >>> me, you = world.insert(Shape.circle(0.5), [(0, 0), (4, 0)])
        >>> world.cast_ray((0, 0), (1, 0), exclude=me).point
        (3.5, 0.0)
        >>> world.cast_ray((0, 0), [(1, 0), (0, 1)], exclude=me).id
        array([ 1, -1])
        """
        batch = Batch()
        rays = self._rays(batch, origins, directions, max_t)
        queries = _filter(batch, layers, exclude, sensors)
        return _first_hits(batch, _core.cast_rays(self._view, queries, rays, bool(closing_only), False))

    def cast_ray_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_t: ArrayLike = np.inf,
        *,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
        closing_only: bool = False,
    ) -> Hits:
        """Where each ray first meets each body in its way, sorted by `query` and then by `t`."""
        batch = Batch()
        rays = self._rays(batch, origins, directions, max_t)
        queries = _filter(batch, layers, exclude, sensors)
        return Hits(**_core.cast_rays(self._view, queries, rays, bool(closing_only), True))

    def _sweeps(
        self, batch: Batch, shapes: Shapes, positions: ArrayLike, motions: ArrayLike, rotations: ArrayLike | None
    ) -> Any:
        cores, places = placed_shapes(batch, self._dimensions, shapes, positions)
        turns = batch.rotations(rotations, self._dimensions)
        return cores, places, turns, batch.floats("motions", motions, (self._dimensions,))

    @overload
    def sweep(
        self,
        shapes: OneShape,
        positions: Point,
        motions: Point,
        *,
        rotations: float | Point | None = ...,
        layers: int | None = ...,
        exclude: Id | None = ...,
        sensors: bool = ...,
        closing_only: bool = ...,
    ) -> Hit | None: ...
    @overload
    def sweep(
        self,
        shapes: Shapes,
        positions: ArrayLike,
        motions: ArrayLike,
        *,
        rotations: ArrayLike | None = ...,
        layers: int | None = ...,
        exclude: ArrayLike | None = ...,
        sensors: bool = ...,
        closing_only: bool = ...,
    ) -> Hits: ...
    def sweep(
        self,
        shapes: Shapes,
        positions: ArrayLike,
        motions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
        closing_only: bool = False,
    ) -> Hit | Hits | None:
        """The first body that a shape meets as it moves by `motion` without turning, as `cast_ray` gives it.

        >>> world = World()
        >>> wall = world.insert(Shape.segment((5, -9), (5, 9)))
        >>> world.sweep(Shape.circle(1), (0, 0), (8, 0)).t
        0.5
        """
        batch = Batch()
        sweeps = self._sweeps(batch, shapes, positions, motions, rotations)
        queries = _filter(batch, layers, exclude, sensors)
        return _first_hits(batch, _core.sweep(self._view, queries, sweeps, bool(closing_only), False))

    def sweep_all(
        self,
        shapes: Shapes,
        positions: ArrayLike,
        motions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        layers: int | None = None,
        exclude: ArrayLike | None = None,
        sensors: bool = True,
        closing_only: bool = False,
    ) -> Hits:
        """Where each swept shape first meets each body in its way, sorted by `query` and then by `t`."""
        batch = Batch()
        sweeps = self._sweeps(batch, shapes, positions, motions, rotations)
        queries = _filter(batch, layers, exclude, sensors)
        return Hits(**_core.sweep(self._view, queries, sweeps, bool(closing_only), True))


class Past(Queries):
    """A world as it was, from `World.at`. It answers all the queries of the present, and never changes."""

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError("a Past comes from World.at")

    def __repr__(self) -> str:
        return f"<Past of {len(self)} bodies in {self._dimensions}D>"
