"""The world."""

# A tuple of numbers is both one point and an `ArrayLike`. The first overload that fits is the right one.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

import math
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import (
    ArrayLike,
    Batch,
    Floats,
    Id,
    Integers,
    Period,
    Point,
    checked_period,
    integers,
    layer_bits,
    lengths_of,
    limit_of,
    number,
    vector,
    whole_number,
)
from ._queries import Past, Queries
from ._results import Contacts, DetailedContacts, Events, Hits, Impact, Impacts, SlideOutcome, SlideOutcomes, Vector
from ._shapes import OneShape, Shape, Shapes, placed_shapes, shapes_for
from ._tables import first_row, plain

if TYPE_CHECKING:
    from typing_extensions import Unpack

AnyWorld = TypeVar("AnyWorld", bound="World")

#: A notebook shows a larger world as text, since the picture would stall the browser.
_MOST_BODIES_SHOWN = 10_000
_INDEX_BITS = 2**32 - 1
_LARGEST_SINGLE = float(np.finfo(np.float32).max)
#: Just under a right angle, also in float32.
_STEEPEST_SLOPE = 1.5707


class Properties(TypedDict, total=False):
    tag: ArrayLike
    layers: ArrayLike
    layer_mask: ArrayLike
    mass: ArrayLike
    static: ArrayLike
    sensor: ArrayLike
    fast: ArrayLike
    swept_turns: ArrayLike
    active: ArrayLike
    one_way: ArrayLike


class Style(TypedDict, total=False):
    up: ArrayLike | None
    max_slope: float
    step: float
    ground_snap: float
    constant_speed: bool
    carry: bool
    push: float
    drop_through: bool
    layers: int | None


@overload
def index(ids: Id) -> int: ...
@overload
def index(ids: ArrayLike) -> Integers: ...
def index(ids: ArrayLike) -> Any:
    """For each id, a small number that no other present body has, to index your own arrays by.

    Until a world reuses the place of a removed body, that is the id itself. The id -1 of a miss stays -1.

    >>> world = World()
    >>> world.remove(world.insert(Shape.circle(1)))
    >>> second = world.insert(Shape.circle(1))
    >>> second, jostle.index(second)
    (4294967296, 0)
    """
    array = integers("ids", ids)
    indices = np.where(array == -1, array, array & _INDEX_BITS)
    return indices if array.ndim else int(indices)


def _length(name: str, value: object, most: float = _LARGEST_SINGLE) -> float:
    length = number(name, value)
    if not 0 <= length <= most:
        raise ValueError(f"{name} is {length}, but must be from 0 to {most:.5g}")
    return length


def _style(dimensions: int, given: Style) -> dict[str, object]:
    """With all its options, as the native module reads it."""
    if unknown := given.keys() - Style.__annotations__.keys():
        raise TypeError(f"{unknown.pop()!r} is no option of a move; those are {', '.join(Style.__annotations__)}")
    up = given.get("up")
    return {
        "up": None if up is None else vector("up", up, dimensions),
        "max_slope": _length("max_slope", given.get("max_slope", 0.8), _STEEPEST_SLOPE),
        "step": _length("step", given.get("step", 0.0)),
        "snap": _length("ground_snap", given.get("ground_snap", 0.0)),
        "constant_speed": bool(given.get("constant_speed")),
        "carry": bool(given.get("carry")),
        "push": _length("push", given.get("push", 0.0), math.inf),
        "drop_through": bool(given.get("drop_through")),
        "layers": layer_bits("layers", given.get("layers")),
    }


class World(Queries):
    """Bodies of any shape, and what touches what.

    A frame is: move bodies, call `detect`, and read `contacts` or `events`. There is no size or cell to set.

    A call on many bodies takes and returns arrays, and any argument may be one value for all. The same call on one
    body takes and returns plain numbers and tuples. An id is an integer, and a new world counts from 0; see
    `jostle.index`. A rotation is an angle in radians in 2D, and a quaternion (x, y, z, w) in 3D. A call that raises
    has changed nothing.

    Parameters
    ----------
    dimensions
        2 or 3.
    dtype
        That of positions. `float64` makes a wide world, which is as fine on a map or in orbit as at the origin.
        `float32` is quicker. Shapes, normals, depths and times are `float32` in both.
    period
        A length or `None` for each axis, or one length for all: the world wraps around after it.
    touching_is_contact
        Whether bodies that share only a border are in contact, and are found by queries for a point or a region.
    pair_limit
        `detect` raises `ValueError` if more pairs may meet; by default 50 million.

    Examples
    --------
    >>> world = World()
    >>> wedge = world.insert(Shape.polygon([(0, 0), (1, 0), (0, 1)]), static=True)
    >>> ball = world.insert(Shape.circle(0.5), (-3, 0.5))
    >>> world.set_positions(ball, (-0.25, 0.5))
    >>> world.detect()
    >>> world.contacts().depth
    array([0.25], dtype=float32)
    """

    __slots__ = ("__weakref__",)
    _view: _core.World

    def __init__(
        self,
        dimensions: int = 2,
        *,
        dtype: DTypeLike = np.float64,
        period: Period = None,
        touching_is_contact: bool = True,
        pair_limit: int | None = None,
    ) -> None:
        dimensions = whole_number("dimensions", dimensions, 2, 3)
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise TypeError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
        limit = limit_of(pair_limit)
        self._hold(_core.World(dimensions, np.dtype(dtype) == np.float64, bool(touching_is_contact), limit))
        if period is not None:
            self.period = period

    def _hold(self: AnyWorld, core: _core.World) -> AnyWorld:
        self._view = core
        self._dimensions = core.dimensions
        self._is_wide = core.is_wide
        return self

    def _given(self, batch: Batch, properties: Properties) -> dict[str, NDArray[Any] | None]:
        given: dict[str, NDArray[Any] | None] = dict.fromkeys(Properties.__annotations__)
        for name, value in properties.items():
            if name not in given:
                raise TypeError(f"{name!r} is no property of a body; those are {', '.join(given)}")
            if name in ("tag", "layers", "layer_mask"):
                given[name] = batch.integers(name, value, are_bits=name != "tag")
            elif name in ("mass", "one_way"):
                given[name] = batch.floats(name, value, (self._dimensions,) if name == "one_way" else ())
            else:
                given[name] = batch.booleans(name, value)
        return given

    @overload
    def insert(
        self,
        shapes: OneShape,
        positions: Point | None = ...,
        rotations: float | Point | None = ...,
        **properties: Unpack[Properties],
    ) -> int: ...
    @overload
    def insert(
        self,
        shapes: Shapes,
        positions: ArrayLike | None = ...,
        rotations: ArrayLike | None = ...,
        **properties: Unpack[Properties],
    ) -> Integers: ...
    def insert(
        self,
        shapes: Shapes,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        **properties: Unpack[Properties],
    ) -> Any:
        """Add bodies, and return their ids. Each argument is one value for all, or has one for each.

        Parameters
        ----------
        shapes
            A `Shape`, anything with `__geo_interface__`, or a sequence of either. A feature collection is a sequence.
        positions, rotations
            A body is turned about its shape's origin, which is then put at the position; by default at zero.
            Without positions a geometry stays where it is on the map. Its position is then a point near
            its middle, or zero if that is near.
        tag
            A number of your own, which comes back in events; 0 by default.
        layers, layer_mask
            The layers that it is on and those that it meets, one bit each of 64; by default the first, and all. Two
            bodies meet if each one's mask has a layer of the other. `~COINS` is all but those.
        mass
            Its weight in `relax` and when it is pushed; 1 by default. An infinite one stays put.
        static
            It never meets another static body, and is never pushed. Mark all that does not move.
        sensor
            It has contacts and events, but neither pushes nor blocks.
        fast
            It is tested along its whole path since the last frame, and so cannot tunnel. See `first_hit`.
        swept_turns
            It is fast, and is swept as it turns too.
        active
            An inactive body keeps its id, but has no contacts and no query finds it.
        one_way
            It stops characters only from the side to which this vector points.

        Examples
        --------
        >>> world = World()
        >>> world.insert(Shape.aabb((-9, -1), (9, 0)), static=True)
        0
        >>> world.insert(Shape.circles([0.5, 0.25]), [(0, 1), (2, 1)], tag=[7, 8], layers=0b10)
        array([1, 2])
        """
        batch = Batch()
        cores, places = placed_shapes(batch, self._dimensions, shapes, positions, is_wide=self._is_wide)
        turns = batch.rotations(rotations, self._dimensions)
        given = self._given(batch, properties)
        ids = _core.insert(self._view, batch.count, cores, places, turns, given)
        return ids.item() if batch.is_single else ids

    def remove(self, ids: ArrayLike | Set[int]) -> None:
        """Take bodies out, each once. Their contacts end with the next frame, and their ids never name another."""
        _core.remove(self._view, Batch().ids("ids", sorted(ids) if isinstance(ids, Set) else ids))

    def set_positions(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Move bodies to these positions. Each keeps its rotation. It is quickest while the ids ascend."""
        # This is in every frame, and for a thousand bodies a `Batch` would be a good part of that.
        if _core.are_ready(ids, positions, self._dimensions):
            _core.set_positions(self._view, ids, positions)  # type: ignore[arg-type]
        else:
            _core.set_positions(self._view, *self._poses(ids, positions, None)[:2])

    def set_poses(self, ids: ArrayLike, positions: ArrayLike, rotations: ArrayLike) -> None:
        """Move bodies to these positions, and turn them to these rotations."""
        bodies, places, turns = self._poses(ids, positions, rotations)
        if turns is None:
            raise TypeError("rotations must be given; set_positions keeps them")
        _core.set_poses(self._view, bodies, places, turns)

    def teleport(self, ids: ArrayLike, positions: ArrayLike, rotations: ArrayLike | None = None) -> None:
        """Put bodies somewhere without passing through what lies between.

        A fast body then hits nothing on the way, and the history does not interpolate.
        """
        _core.teleport(self._view, *self._poses(ids, positions, rotations))

    def _poses(
        self, ids: ArrayLike, positions: ArrayLike, rotations: ArrayLike | None
    ) -> tuple[Integers, Floats, Floats | None]:
        batch = Batch()
        bodies = batch.ids("ids", ids)
        places = batch.floats("positions", positions, (self._dimensions,))
        return bodies, places, batch.rotations(rotations, self._dimensions)

    def update(
        self, ids: ArrayLike, shapes: Shape | Sequence[Shape] | None = None, **properties: Unpack[Properties]
    ) -> None:
        """Give bodies other shapes, or change any of the properties of `insert`. They keep their ids.

        >>> world = World()
        >>> ghost = world.insert(Shape.circle(1))
        >>> world.update(ghost, Shape.circle(2), sensor=True)
        >>> world.bodies(ghost).sensor
        True
        """
        batch = Batch()
        bodies = batch.ids("ids", ids)
        cores = None if shapes is None else shapes_for(batch, shapes)
        _core.update(self._view, bodies, cores, self._given(batch, properties))

    def set_tile(self, id: Id, x: int, y: int, solid: bool) -> None:
        """Make the cell in column `x` and row `y` of a body's tile map or mask solid or empty."""
        column = whole_number("x", x, 0, _INDEX_BITS)
        row = whole_number("y", y, 0, _INDEX_BITS)
        _core.set_tile(self._view, integers("id", id), column, row, bool(solid))

    def detect(self) -> None:
        """Find this frame's contacts and events. The cost follows what has changed since the last."""
        _core.detect(self._view)

    @property
    def frame(self) -> int:
        """How many frames have been detected, which is the number of the last."""
        return self._view.frame()

    @overload
    def contacts(self, of: ArrayLike | None = ..., *, details: Literal[False] = ...) -> Contacts: ...
    @overload
    def contacts(self, of: ArrayLike | None = ..., *, details: Literal[True]) -> DetailedContacts: ...
    def contacts(self, of: ArrayLike | None = None, *, details: bool = False) -> Contacts | DetailedContacts:
        """The contacts of the last `detect`, each once, sorted by the `jostle.index` of `a` and then of `b`.

        With the ids `of` some bodies it gives just theirs, each turned so that the body is `a`. With `details` it also
        gives where and when they are.

        >>> world = World()
        >>> ids = world.insert(Shape.circle(1), [(0, 0), (1.5, 0), (3.5, 0)])
        >>> world.detect()
        >>> contacts = world.contacts()
        >>> contacts.a, contacts.b, contacts[contacts.depth > 0].b
        (array([0, 1]), array([1, 2]), array([1]))
        >>> world.contacts(of=2, details=True)[0].points[0]
        (2.5, 0.0)
        """
        columns = _core.contacts(self._view, None if of is None else Batch().ids("of", of), bool(details))
        return DetailedContacts(*columns) if details else Contacts(*columns)

    def events(self) -> Events:
        """The contacts that began or ended with the last `detect`, each once.

        >>> world = World()
        >>> player, coin = world.insert(Shape.circle(1), [(0, 0), (1, 0)], tag=[7, 99])
        >>> world.detect()
        >>> for event in world.events():
        ...     print(event.began, event.tag_a, event.tag_b)
        True 7 99
        """
        return Events(**_core.events(self._view))

    @overload
    def first_hit(self, ids: Id) -> Impact | None: ...
    @overload
    def first_hit(self, ids: ArrayLike) -> Impacts: ...
    def first_hit(self, ids: ArrayLike) -> Impact | Impacts | None:
        """The first surface that blocked a fast body on its way to the last frame. The body itself has gone on.

        One body gives an `Impact` or `None`, and many a row each. Sensors do not count, nor what it only brushed.

        >>> world = World()
        >>> wall = world.insert(Shape.segment((5, -9), (5, 9)), static=True)
        >>> bullet = world.insert(Shape.circle(1), fast=True)
        >>> world.set_positions(bullet, (16, 0))
        >>> world.detect()
        >>> hit = world.first_hit(bullet)
        >>> hit.id == wall, hit.t
        (True, 0.25)
        >>> world.teleport(bullet, hit.position)
        """
        batch = Batch()
        columns = _core.first_hits(self._view, batch.ids("ids", ids))
        if not batch.is_single:
            return Impacts(**columns)
        return None if columns["id"][0] == -1 else first_row(Impact, columns)

    @overload
    def move_and_slide(
        self, ids: Id, velocities: ArrayLike, dt: float = ..., **style: Unpack[Style]
    ) -> SlideOutcome: ...
    @overload
    def move_and_slide(
        self, ids: ArrayLike, velocities: ArrayLike, dt: float = ..., **style: Unpack[Style]
    ) -> SlideOutcomes: ...
    def move_and_slide(self, ids: ArrayLike, velocities: ArrayLike, dt: float = 1.0, **style: Unpack[Style]) -> Any:
        """Move characters by `velocities * dt` as far as they can go, sliding along what is in their way.

        They move one after another, and never through a wall. It needs no `detect`.

        Parameters
        ----------
        up
            The way from the ground; (0, -1) on a screen. By default there is none, and every surface is a wall.
        max_slope
            The steepest floor, in radians; by default 0.8, a little over 45 degrees.
        step
            It walks up onto anything this high.
        ground_snap
            If it was on the ground, it drops onto a floor this far below. So it keeps to slopes and stairs.
        constant_speed
            Whether it covers a slope at the speed that it has on the flat.
        carry
            Whether it goes with the platform that it stands on. Move the platform first.
        push
            It pushes bodies that are not static, up to this mass in a row.
        drop_through
            Whether it passes through one-way bodies from their solid side too.
        layers
            Only bodies on these layers block it, of those that it meets.

        Examples
        --------
        >>> world = World()
        >>> ground = world.insert(Shape.aabb((-9, -1), (9, 0)), static=True)
        >>> hero = world.insert(Shape.circle(0.5), (0, 1.5))
        >>> slid = world.move_and_slide(hero, (6, -4), dt=0.5, up=(0, 1))
        >>> slid.motion, slid.velocity, slid.on_floor
        ((3.0, -1.0), (6.0, 0.0), True)
        """
        batch = Batch()
        bodies = batch.ids("ids", ids)
        speeds = batch.floats("velocities", velocities, (self._dimensions,))
        outcomes, hits = _core.move_and_slide(
            self._view, bodies, speeds, _length("dt", dt), _style(self._dimensions, style)
        )
        if batch.is_single:
            return first_row(SlideOutcome, outcomes, hits=Hits(**hits))
        return SlideOutcomes(**outcomes, hits=Hits(**hits))

    def relax(self, rounds: int) -> float:
        """Push overlapping bodies apart, the lighter ones further, and never through a static one.

        It takes up to `rounds` passes, and returns the greatest depth that the last one met. It makes no frame.

        >>> world = World()
        >>> ids = world.insert(Shape.circle(1), [(0, 0), (1, 0)])
        >>> world.relax(1)
        1.0
        >>> world.positions(ids).round(3)[:, 0]
        array([-0.5,  1.5])
        """
        return _core.relax(self._view, whole_number("rounds", rounds))

    def keep_history(self, frames: int) -> None:
        """From the next frame on, keep the last `frames` frames for `at`. By default none is kept."""
        self._view.keep_history(whole_number("frames", frames))

    def at(self, time: float) -> Past:
        """The world as it was at `time`, counted in frames. Between two frames, poses are interpolated.

        Keep the result for all queries of that time. If you still hold it at the next change, that copies the world.

        >>> world = World()
        >>> world.keep_history(60)
        >>> runner = world.insert(Shape.circle(0.5))
        >>> for x in (0, 10, 20):
        ...     world.set_positions(runner, (x, 0))
        ...     world.detect()
        >>> world.at(1.5).positions(runner)
        (5.0, 0.0)
        """
        past = object.__new__(Past)
        past._view = _core.Past(self._view, number("time", time))
        past._dimensions = self._dimensions
        past._is_wide = self._is_wide
        return past

    @property
    def period(self) -> tuple[float | None, ...]:
        """The length after which each axis wraps around, or `None`. It can be assigned.

        Positions stay as you set them. A body that moves must be under half a period wide, and a static one at most
        a whole.
        """
        return tuple(self._view.period())

    @period.setter
    def period(self, period: Period) -> None:
        self._view.set_period(lengths_of(checked_period(period), self._dimensions))

    @overload
    def wrapped(self, points: Point) -> Vector: ...
    @overload
    def wrapped(self, points: ArrayLike) -> Floats: ...
    def wrapped(self, points: ArrayLike) -> Any:
        """The images of points that lie from zero up to the period.

        >>> World(period=(10, None)).wrapped((-1, -1))
        (9.0, -1.0)
        """
        batch = Batch()
        images = self._view.wrapped(batch.floats("points", points, (self._dimensions,)))
        return plain(images)[0] if batch.is_single else images

    @overload
    def displacement(self, starts: Point, ends: Point) -> Vector: ...
    @overload
    def displacement(self, starts: ArrayLike, ends: ArrayLike) -> Floats: ...
    def displacement(self, starts: ArrayLike, ends: ArrayLike) -> Any:
        """The short way from one point to another, which may lead across the border.

        >>> World(period=10).displacement((1, 0), (9, 0))
        (-2.0, 0.0)
        """
        batch = Batch()
        first = batch.floats("starts", starts, (self._dimensions,))
        second = batch.floats("ends", ends, (self._dimensions,))
        ways = self._view.displacements(batch.count, first, second)
        return plain(ways)[0] if batch.is_single else ways

    def copy(self: AnyWorld) -> AnyWorld:
        """A snapshot, which replays bit for bit. It shares most of its memory, and so is quick."""
        twin = object.__new__(type(self))._hold(self._view.copy())
        # Only a subclass has a `__dict__`.
        if hasattr(self, "__dict__"):
            vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def to_bytes(self) -> bytes:
        """All of the world, in the format that every later release opens, and Rust too. `pickle` uses it.

        >>> world = World(3)
        >>> ball = world.insert(Shape.sphere(1), (1, 2, 3))
        >>> World.from_bytes(world.to_bytes()).positions(ball)
        (1.0, 2.0, 3.0)
        """
        return self._view.to_bytes()

    @classmethod
    def from_bytes(cls: type[AnyWorld], data: bytes | bytearray | memoryview) -> AnyWorld:
        """The world that `to_bytes` made these of. Bytes that are cut, altered or foreign raise `ValueError`."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"data must be bytes, not {type(data).__name__}")
        return object.__new__(cls)._hold(_core.World.from_bytes(bytes(data)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),), getattr(self, "__dict__", None)

    def to_svg(self, *, title: str | None = None, width: int = 1000, y_down: bool = False, labels: bool = False) -> str:
        """A picture of the bodies and the last frame's contacts, as a notebook shows it. 3D is drawn from three sides.

        `width` is in pixels, `y_down` draws 2D as on a screen, and `labels` writes each body's id on it.

        >>> World().to_svg(title="Empty").startswith("<svg")
        True
        """
        return _core.svg(self._view, title, whole_number("width", width, 1, 100_000), bool(y_down), bool(labels))

    def debug_lines(self) -> tuple[Floats, Integers]:
        """The outlines of all bodies for any renderer: lines of shape (m, 2, dimensions), and the id of each."""
        return _core.debug_lines(self._view)

    def _repr_svg_(self) -> str | None:
        return self.to_svg(width=700) if len(self) <= _MOST_BODIES_SHOWN else None

    def __repr__(self) -> str:
        return f"<World of {len(self)} bodies in {self._dimensions}D, {self.dtype}, at frame {self.frame}>"
