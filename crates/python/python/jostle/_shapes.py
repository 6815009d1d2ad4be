"""Shapes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    ArrayLike,
    Batch,
    Floats,
    booleans,
    floats,
    integers,
    rotation_shape,
    rows,
    scalar,
    vector,
    wrong_shape,
)
from ._geometries import Geometry, listed, mapping_of, shapes_of


@runtime_checkable
class PixelMask(Protocol):
    """pygame's. As an array it would give its packed words, and not its pixels."""

    def get_size(self) -> tuple[int, int]: ...
    def get_at(self, position: tuple[int, int], /) -> int: ...


class Shape:
    """A closed set of points in 2D or 3D, in its own coordinates, which a body places in a world.

    Make one with the class methods. It never changes, and any number of bodies can share it. Its numbers are `float32`,
    so keep it around its origin and leave the distance to the body's position. Either winding works.

    >>> Shape.rectangle((2, 1))
    <Shape: aabb in 2D, from (-1.0, -0.5) to (1.0, 0.5)>
    """

    __slots__ = ("_core",)
    _core: _core.Shape

    def __init__(self) -> None:
        raise TypeError("make a Shape with a class method, such as Shape.circle")

    @classmethod
    def circle(cls, radius: float) -> Shape:
        """A disc around the origin."""
        return _ball(2, radius)

    @classmethod
    def sphere(cls, radius: float) -> Shape:
        """A ball around the origin."""
        return _ball(3, radius)

    @classmethod
    def circles(cls, radii: ArrayLike) -> list[Shape]:
        """A `circle` for each radius."""
        return _balls(2, radii)

    @classmethod
    def spheres(cls, radii: ArrayLike) -> list[Shape]:
        """A `sphere` for each radius."""
        return _balls(3, radii)

    @classmethod
    def point(cls, point: ArrayLike) -> Shape:
        """A single point, in 2D or 3D."""
        return wrapped(_core.Shape.convex_hull(_stacked(point=point)))

    @classmethod
    def segment(cls, a: ArrayLike, b: ArrayLike) -> Shape:
        """The line from `a` to `b`, in 2D or 3D."""
        return cls.capsule(a, b, 0.0)

    @classmethod
    def capsule(cls, a: ArrayLike, b: ArrayLike, radius: float) -> Shape:
        """Every point within `radius` of the line from `a` to `b`, in 2D or 3D."""
        return wrapped(_core.Shape.capsule(_stacked(a=a, b=b), scalar("radius", radius)))

    @classmethod
    def rectangle(cls, size: ArrayLike) -> Shape:
        """A box in 2D of `size` (not half of it) around the origin."""
        return _centered_box(vector("size", size, 2))

    @classmethod
    def cuboid(cls, size: ArrayLike) -> Shape:
        """A box in 3D of `size` (not half of it) around the origin."""
        return _centered_box(vector("size", size, 3))

    @classmethod
    def aabb(cls, lower: ArrayLike, upper: ArrayLike) -> Shape:
        """A box from its least corner to its greatest, in 2D or 3D. It turns with its body, like any shape."""
        return wrapped(_core.Shape.aabb(_stacked(lower=lower, upper=upper)))

    @classmethod
    def triangle(cls, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Shape:
        """A triangle in 2D or 3D. It may be flat."""
        return wrapped(_core.Shape.convex_hull(_stacked(a=a, b=b, c=c)))

    @classmethod
    def convex_hull(cls, points: ArrayLike) -> Shape:
        """The smallest convex shape around points in 2D or 3D. Make cylinders and cones this way."""
        return wrapped(_core.Shape.convex_hull(rows("points", points, 2, 3)))

    @classmethod
    def polygon(cls, corners: ArrayLike, holes: Iterable[ArrayLike] = ()) -> Shape:
        """A polygon, convex or not. Its rings may touch at points, but must not cross.

        >>> Shape.polygon([(0, 0), (9, 0), (0, 9)], holes=[[(1, 1), (2, 1), (1, 2)]]).kind
        'polygon'
        """
        return wrapped(_core.Shape.polygon(rows("corners", corners, 2), _rings("holes", holes)))

    @classmethod
    def polygons(cls, corners: ArrayLike) -> list[Shape]:
        """A `polygon` for each row of an array of shape (n, k, 2). For one with fewer corners, repeat its last."""
        array = floats("corners", corners)
        if array.shape != (0,) and (array.ndim != 3 or array.shape[1] < 3 or array.shape[2] != 2):
            raise wrong_shape("corners", array, "(n, k, 2) with k at least 3")
        return list(map(wrapped, _core.Shape.polygons(array)))

    @classmethod
    def even_odd(cls, rings: Iterable[ArrayLike]) -> Shape:
        """What lies inside an odd number of `rings`, which may cross themselves and each other."""
        return wrapped(_core.Shape.even_odd(_rings("rings", rings)))

    @classmethod
    def polyline(cls, points: ArrayLike) -> Shape:
        """The line through points in 2D, such as a wall. To close it, repeat the first."""
        return wrapped(_core.Shape.polyline(rows("points", points, 2)))

    @classmethod
    def compound(cls, shapes: Iterable[Shape]) -> Shape:
        """Several shapes as one. They may overlap or lie apart; place each with `transformed`."""
        return wrapped(_core.Shape.compound([core_of(f"shapes[{i}]", shape) for i, shape in enumerate(shapes)]))

    @classmethod
    def mask(cls, solid: ArrayLike | PixelMask) -> Shape:
        """A sprite's pixels, as squares of side 1. `solid[y, x]` reaches from (x, y) to (x + 1, y + 1).

        A `pygame.Mask` serves too. pygame's arrays go by x first, so transpose those.

        >>> Shape.mask([[True, True, True], [False, False, True]]).bounds
        (0.0, 0.0, 3.0, 2.0)
        """
        return cls.tiles(solid, 1.0)

    @classmethod
    def tiles(cls, solid: ArrayLike | PixelMask, cell_size: ArrayLike) -> Shape:
        """A tile map, with no edges between its cells. `solid[y, x]` starts at `(x, y) * cell_size`.

        `cell_size` is a width and a height, or one number for both. With a negative height the rows go down.
        """
        if isinstance(solid, PixelMask):
            width, height = solid.get_size()
            solid = [[solid.get_at((x, y)) for x in range(width)] for y in range(height)]
        cells = booleans("solid", solid)
        if cells.ndim != 2:
            raise wrong_shape("solid", cells, "(rows, columns)")
        return wrapped(_core.Shape.tiles(cells, _pair("cell_size", cell_size)))

    @classmethod
    def mesh(cls, vertices: ArrayLike, triangles: ArrayLike) -> Shape:
        """Triangles in 2D or 3D, each three indices into `vertices`.

        In 3D it is a surface: what lies wholly inside a closed mesh does not meet it.

        >>> Shape.mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], [(0, 1, 2), (0, 1, 3)]).dimensions
        3
        """
        indices = integers("triangles", triangles)
        if indices.ndim != 2 or indices.shape[1] != 3:
            raise wrong_shape("triangles", indices, "(m, 3)")
        return wrapped(_core.Shape.mesh(rows("vertices", vertices, 2, 3), indices))

    @classmethod
    def height_field(cls, heights: ArrayLike, spacing: ArrayLike = 1.0) -> Shape:
        """Terrain: a mesh in which y is up, and `heights[z, x]` lies at `(x, z) * spacing`."""
        grid = floats("heights", heights)
        if grid.ndim != 2:
            raise wrong_shape("heights", grid, "(rows, columns)")
        return wrapped(_core.Shape.height_field(grid, _pair("spacing", spacing)))

    @classmethod
    def from_geo(cls, geometry: Geometry, origin: ArrayLike = (0.0, 0.0)) -> Shape:
        """A shape in 2D from anything with `__geo_interface__`, or from a mapping in the form of GeoJSON.

        `origin` is the point of the map that becomes the shape's origin. A third coordinate is ignored, and rings that
        cross are read by the `even_odd` rule. To put geometries where they are on the map, give them to `World.insert`
        as they are.

        >>> road = {"type": "LineString", "coordinates": [(500_000, 6_000_000), (500_003, 6_000_004)]}
        >>> Shape.from_geo(road, origin=(500_000, 6_000_000)).bounds
        (0.0, 0.0, 3.0, 4.0)
        """
        [core], _ = shapes_of("geometry", [geometry], vector("origin", origin, 2), is_single=True)
        return wrapped(core)

    def transformed(self, offset: ArrayLike | None = None, rotation: ArrayLike | None = None) -> Shape:
        """The same shape, turned about its origin and then moved. That is how a hitbox is set off from its body.

        >>> Shape.circle(1).transformed((5, 0)).bounds
        (4.0, -1.0, 6.0, 1.0)
        """
        offset = np.zeros(self.dimensions) if offset is None else offset
        return wrapped(self._core.transformed(one_pose(self.dimensions, "offset", offset, "rotation", rotation)))

    @property
    def dimensions(self) -> int:
        """2 or 3."""
        return self._core.dimensions

    @property
    def kind(self) -> str:
        """Its simplest name: a circle of radius zero is a `"point"`, and a rectangle an `"aabb"`."""
        return self._core.kind()

    @property
    def bounds(self) -> tuple[float, ...]:
        """The least corner of its box, and then the greatest."""
        # Adding zero takes the sign off a zero.
        return tuple(coordinate + 0.0 for coordinate in self._core.bounds())

    def __eq__(self, other: object) -> bool:
        return self._core == other._core if isinstance(other, Shape) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.bounds)

    def __getstate__(self) -> bytes:
        return self._core.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        self._core = _core.Shape.from_bytes(state)

    def __repr__(self) -> str:
        lower, upper = self.bounds[: self.dimensions], self.bounds[self.dimensions :]
        return f"<Shape: {self.kind} in {self.dimensions}D, from {lower} to {upper}>"


OneShape: TypeAlias = Shape | Geometry
Shapes: TypeAlias = OneShape | Sequence[OneShape] | NDArray[np.object_]


def wrapped(core: _core.Shape) -> Shape:
    shape = object.__new__(Shape)
    shape._core = core
    return shape


def core_of(name: str, shape: object) -> _core.Shape:
    if not isinstance(shape, Shape):
        hint = "" if mapping_of(shape) is None else "; Shape.from_geo makes one"
        raise TypeError(f"{name} must be a Shape, not {type(shape).__name__}{hint}")
    return shape._core


def one_pose(
    dimensions: int, position_name: str, position: ArrayLike, rotation_name: str, rotation: ArrayLike | None
) -> tuple[Floats, Floats | None]:
    turn = None if rotation is None else floats(rotation_name, rotation)
    if turn is not None and turn.shape != rotation_shape(dimensions):
        raise wrong_shape(rotation_name, turn, str(rotation_shape(dimensions)))
    return vector(position_name, position, dimensions), turn


def _items_of(shapes: Any) -> tuple[Sequence[object], bool]:
    """The shapes or geometries, and whether just one was given."""
    if isinstance(shapes, list | tuple):
        return shapes, False
    # A column of a data frame has both this and `__geo_interface__`, which is far slower.
    if getattr(shapes, "ndim", None) == 1:
        return np.asarray(shapes).tolist(), False
    mapping = mapping_of(shapes)
    if mapping is not None:
        is_collection = mapping.get("type") == "FeatureCollection"
        return (listed("shapes", mapping.get("features", ())), False) if is_collection else ([mapping], True)
    if isinstance(shapes, Iterable) and not isinstance(shapes, str):
        return list(shapes), False
    return [shapes], True


def shapes_for(batch: Batch, shapes: Shape | Sequence[Shape]) -> list[_core.Shape]:
    """For a call that takes no geometries."""
    if not isinstance(shapes, list | tuple | np.ndarray):
        return [core_of("shapes", shapes)]
    batch.has_rows("shapes", len(shapes))
    return [core_of(f"shapes[{index}]", shape) for index, shape in enumerate(shapes)]


def placed_shapes(
    batch: Batch, dimensions: int | None, shapes: Shapes, positions: ArrayLike | None, *, is_wide: bool = True
) -> tuple[list[_core.Shape], Floats]:
    """The shapes of a call and their positions. Without any, a geometry stays where it is on the map.

    The `dimensions` are the first shape's, unless they are given.
    """
    name = "shapes"
    items, is_single = ([shapes], True) if isinstance(shapes, Shape) else _items_of(shapes)
    if not is_single:
        batch.has_rows(name, len(items))
    origins = None
    if not items or isinstance(items[0], Shape):
        cores = [item._core for item in items if isinstance(item, Shape)]
        if len(cores) < len(items):
            cores = [core_of(f"{name}[{index}]", item) for index, item in enumerate(items)]
    else:
        shared_origin = None if positions is None else np.zeros(2)
        cores, origins = shapes_of(name, items, shared_origin, is_single=is_single, is_wide=is_wide)
    if dimensions is None:
        dimensions = (
            cores[0].dimensions if cores else rows("positions", [] if positions is None else positions, 2, 3).shape[1]
        )
    if positions is not None:
        return cores, batch.floats("positions", positions, (dimensions,))
    return cores, np.zeros(dimensions) if origins is None else origins


def _pair(name: str, value: ArrayLike) -> Floats:
    array = floats(name, value)
    return vector(name, array if array.ndim else [array, array], 2)


def _stacked(**points: ArrayLike) -> Floats:
    """Points of one dimension, as rows."""
    first = vector(*next(iter(points.items())), 2, 3)
    return np.array([_single(name, vector(name, point, len(first))) for name, point in points.items()])


def _single(name: str, numbers: Floats) -> Floats:
    if np.abs(numbers).max() > np.finfo(np.float32).max:
        raise ValueError(f"{name} is too large for float32")
    return numbers


def _rings(name: str, rings: Iterable[ArrayLike]) -> list[Floats]:
    if not isinstance(rings, Iterable):
        raise TypeError(f"{name} must be a sequence of rings, not {type(rings).__name__}")
    return [rows(f"{name}[{index}]", ring, 2) for index, ring in enumerate(rings)]


def _centered_box(size: Floats) -> Shape:
    if (_single("size", size) < 0).any():
        raise ValueError("size must not be negative")
    return wrapped(_core.Shape.aabb(np.array([-size / 2, size / 2])))


def _ball(dimensions: int, radius: float) -> Shape:
    return wrapped(_core.Shape.balls(dimensions, scalar("radius", radius))[0])


def _balls(dimensions: int, radii: ArrayLike) -> list[Shape]:
    array = floats("radii", radii)
    if array.ndim != 1:
        raise wrong_shape("radii", array, "(n,)")
    return list(map(wrapped, _core.Shape.balls(dimensions, array)))
