"""What a world reports. Each kind has a class for one row, and a table with a column for each of its fields."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import ClassVar, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import Booleans, Floats, Integers
from ._tables import Table, first_row

Vector: TypeAlias = tuple[float, ...]
#: An angle, or a quaternion.
Rotation: TypeAlias = float | tuple[float, ...]


@dataclass(slots=True, match_args=False)
class Contact:
    """Two bodies that meet.

    Attributes
    ----------
    a, b
        Their ids.
    normal
        A unit vector from `a` toward `b`.
    depth
        How far `b` must move along the normal to be only touching.
    """

    a: int
    b: int
    normal: Vector
    depth: float


@dataclass(slots=True, match_args=False, eq=False)
class Contacts(Table[Contact]):
    """A column for each field of `Contact`."""

    _row: ClassVar[type] = Contact
    a: Integers
    b: Integers
    normal: Floats
    depth: Floats


@dataclass(slots=True, match_args=False)
class DetailedContact:
    """A `Contact`, and where and when it is.

    Attributes
    ----------
    points
        The two ends of where they meet, midway between the surfaces. A lone point comes twice.
    overlapping
        Whether their interiors meet. If not, they only touch.
    sensor
        Whether either body is a sensor.
    time_of_impact
        If either is fast, when they met, from 0 at the last frame to 1 at this one. Otherwise it is NaN.
    """

    a: int
    b: int
    normal: Vector
    depth: float
    points: tuple[Vector, Vector]
    overlapping: bool
    sensor: bool
    time_of_impact: float


@dataclass(slots=True, match_args=False, eq=False)
class DetailedContacts(Table[DetailedContact]):
    """A column for each field of `DetailedContact`."""

    _row: ClassVar[type] = DetailedContact
    a: Integers
    b: Integers
    normal: Floats
    depth: Floats
    points: Floats
    overlapping: Booleans
    sensor: Booleans
    time_of_impact: Floats


@dataclass(slots=True, match_args=False)
class Manifold:
    """Where and how deeply two shapes meet.

    Attributes
    ----------
    normal
        A unit vector from the first shape toward the second.
    depth
        How far the second must move along the normal to be only touching.
    points
        The two ends of where they meet, midway between the surfaces. A lone point comes twice.
    overlapping
        Whether their interiors meet. If not, they only touch.
    """

    normal: Vector
    depth: float
    points: tuple[Vector, Vector]
    overlapping: bool


@dataclass(slots=True, match_args=False)
class Event:
    """A contact that this frame has and the last had not, or the other way round.

    Attributes
    ----------
    a, b
        The ids, the lower first. Either body may have been removed.
    began
        Whether it began. If not, it ended.
    tag_a, tag_b
        Their tags, also where they have been removed.
    sensor
        Whether either body is a sensor.
    """

    a: int
    b: int
    began: bool
    tag_a: int
    tag_b: int
    sensor: bool


@dataclass(slots=True, match_args=False, eq=False)
class Events(Table[Event]):
    """A column for each field of `Event`."""

    _row: ClassVar[type] = Event
    a: Integers
    b: Integers
    began: Booleans
    tag_a: Integers
    tag_b: Integers
    sensor: Booleans


@dataclass(slots=True, match_args=False)
class Hit:
    """Where a ray or a moving shape meets a body.

    Attributes
    ----------
    query
        The index of the ray or the shape, among those of the call.
    id
        The body.
    t
        When, as a multiple of the direction or of the motion. It is 0 if they start in contact.
    point
        Where, in the world.
    normal
        A unit vector out of the body.
    triangle
        Which triangle it is, on a mesh in 3D. Otherwise it is -1.
    """

    query: int
    id: int
    t: float
    point: Vector
    normal: Vector
    triangle: int


@dataclass(slots=True, match_args=False, eq=False)
class Hits(Table[Hit]):
    """A column for each field of `Hit`. A miss has the id -1, a `t` of `inf`, and NaN for the vectors."""

    _row: ClassVar[type] = Hit
    query: Integers
    id: Integers
    t: Floats
    point: Floats
    normal: Floats
    triangle: Integers


@dataclass(slots=True, match_args=False)
class Impact:
    """What stopped a fast body on its way to the last frame.

    Attributes
    ----------
    body
        The fast body.
    id
        The body that it hit.
    t
        When, from 0 at the last frame to 1 at this one.
    point
        Where, in the world.
    normal
        A unit vector out of the body that was hit.
    position
        Where the fast body was just before. To stop it, `teleport` it there.
    rotation
        How it was turned then.
    """

    body: int
    id: int
    t: float
    point: Vector
    normal: Vector
    position: Vector
    rotation: Rotation


@dataclass(slots=True, match_args=False, eq=False)
class Impacts(Table[Impact]):
    """A column for each field of `Impact`. Where nothing was hit, the id is -1, `t` is `inf`, and the rest NaN."""

    _row: ClassVar[type] = Impact
    body: Integers
    id: Integers
    t: Floats
    point: Floats
    normal: Floats
    position: Floats
    rotation: Floats


@dataclass(slots=True, match_args=False)
class Body:
    """All that is known of a body but its shape. The fields are those of `World.insert`."""

    id: int
    position: Vector
    rotation: Rotation
    tag: int
    layers: int
    layer_mask: int
    mass: float
    static: bool
    sensor: bool
    fast: bool
    swept_turns: bool
    active: bool
    one_way: Vector


@dataclass(slots=True, match_args=False, eq=False)
class Bodies(Table[Body]):
    """A column for each field of `Body`."""

    _row: ClassVar[type] = Body
    id: Integers
    position: Floats
    rotation: Floats
    tag: Integers
    layers: NDArray[np.uint64]
    layer_mask: NDArray[np.uint64]
    mass: Floats
    static: Booleans
    sensor: Booleans
    fast: Booleans
    swept_turns: Booleans
    active: Booleans
    one_way: Floats


@dataclass(slots=True, match_args=False, eq=False)
class SlideOutcome:
    """What happened in a `World.move_and_slide`.

    Attributes
    ----------
    position
        Where the character now is.
    velocity
        What is left of its velocity for the next step: no fall on a floor, and none into a wall or a ceiling.
    motion
        How far it really moved, with what it was carried or pushed out.
    on_floor, on_wall, on_ceiling
        Whether it now stands on a floor, and whether it ran into a wall or a ceiling.
    crushed
        Whether it is in something, and has no way out but through a wall.
    floor
        The id of the body that it stands on, or -1.
    hits
        All that it ran into, in order.
    """

    position: Vector
    velocity: Vector
    motion: Vector
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    crushed: bool
    floor: int
    hits: Hits


@dataclass(slots=True, match_args=False, eq=False)
class SlideOutcomes:
    """A column for each field of `SlideOutcome`, and a row for each character.

    `hits` has those of all, and its `query` says whose each is. An integer picks a row, and a loop goes through them.
    """

    position: Floats
    velocity: Floats
    motion: Floats
    on_floor: Booleans
    on_wall: Booleans
    on_ceiling: Booleans
    crushed: Booleans
    floor: Integers
    hits: Hits

    def __len__(self) -> int:
        return len(self.floor)

    def __getitem__(self, character: SupportsIndex) -> SlideOutcome:
        row = range(len(self))[operator.index(character)]
        columns = {
            field.name: getattr(self, field.name)[row : row + 1] for field in fields(self) if field.name != "hits"
        }
        start, end = np.searchsorted(self.hits.query, [row, row + 1])
        return first_row(SlideOutcome, columns, hits=self.hits[start:end])

    def __iter__(self) -> Iterator[SlideOutcome]:
        return (self[row] for row in range(len(self)))
