"""Reads the geometries of maps: anything with `__geo_interface__`, or a mapping in the form of GeoJSON."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._arguments import Floats, Integers, rows


class HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


Geometry: TypeAlias = HasGeoInterface | Mapping[str, Any]
#: The corners; and the offsets of geometries, of parts, the parts' dimensions, and the offsets of rings.
_Flat: TypeAlias = tuple[Floats, list[Integers]]

_DIMENSIONS = {"Point": 0, "LineString": 1, "LinearRing": 1, "Polygon": 2}
#: Shapely's number for a type is at least this if the type has parts.
_FIRST_MULTI_TYPE = 4
#: Further than so many of its sizes from its origin, a shape keeps under four digits of its own.
_FAR_SIZES = 1000


def mapping_of(geometry: object) -> Mapping[str, Any] | None:
    mapping = getattr(geometry, "__geo_interface__", geometry)
    return mapping if isinstance(mapping, Mapping) else None


def listed(name: str, items: Any) -> Any:
    if not isinstance(items, Sized):
        raise ValueError(f"{name} has {items!r} where a list is needed")
    return items


def _parts(name: str, geometry: object) -> Iterator[tuple[int, Sequence[Any]]]:
    """The dimension and the rings of each point, line and polygon in it."""
    mapping = mapping_of(geometry)
    if mapping is None:
        raise TypeError(f"{name} must be a Shape or have __geo_interface__, not {type(geometry).__name__}")
    kind = str(mapping.get("type"))
    if kind == "Feature":
        yield from _parts(name, mapping.get("geometry"))
    elif kind in ("FeatureCollection", "GeometryCollection"):
        for member in listed(name, mapping.get("features" if kind == "FeatureCollection" else "geometries", ())):
            yield from _parts(name, member)
    elif (dimension := _DIMENSIONS.get(kind.removeprefix("Multi"))) is not None:
        coordinates = mapping.get("coordinates", ())
        for part in listed(name, coordinates) if kind.startswith("Multi") else [coordinates]:
            if len(listed(name, part)):
                # A line is one ring, and a point a ring of one corner.
                yield dimension, {0: [[part]], 1: [part], 2: part}[dimension]
    else:
        raise ValueError(f"{name} has the type {kind!r}, which is no geometry")


def _offsets(counts: Any) -> Integers:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def _flattened(geometries: Sequence[object], names: Iterator[str]) -> _Flat:
    part_counts, ring_counts, dimensions = [], [], []
    all_rings: list[Floats] = []
    for name, geometry in zip(names, geometries, strict=False):
        parts = list(_parts(name, geometry))
        part_counts.append(len(parts))
        for dimension, rings in parts:
            dimensions.append(dimension)
            ring_counts.append(len(rings))
            all_rings.extend(rows(f"a ring of {name}", ring, 2, 3, 4)[:, :2] for ring in rings)
    corners = np.concatenate([np.empty((0, 2)), *all_rings])
    levels = [_offsets(part_counts), _offsets(ring_counts), np.array(dimensions, np.int64)]
    return np.ascontiguousarray(corners), [*levels, _offsets([len(ring) for ring in all_rings])]


def _flattened_by_shapely(shapely: Any, geometries: Any) -> _Flat:
    """The same with no loop in Python, which for many geometries is nearly all of the time."""
    parts = geometries
    owners = np.arange(len(geometries))
    while (shapely.get_type_id(parts) >= _FIRST_MULTI_TYPE).any():
        parts, wholes = shapely.get_parts(parts, return_index=True)
        owners = owners[wholes]
    has_corners = ~shapely.is_empty(parts)
    parts = parts[has_corners]
    part_counts = np.bincount(owners[has_corners], minlength=len(geometries))
    ring_counts = shapely.get_num_interior_rings(parts) + 1
    corner_counts = np.repeat(shapely.get_num_coordinates(parts), ring_counts)
    has_holes = ring_counts > 1
    corner_counts[np.repeat(has_holes, ring_counts)] = shapely.get_num_coordinates(shapely.get_rings(parts[has_holes]))
    dimensions = shapely.get_dimensions(parts).astype(np.int64)
    levels = [_offsets(part_counts), _offsets(ring_counts), dimensions, _offsets(corner_counts)]
    return shapely.get_coordinates(parts), levels


def _warn_of_far_shapes(name: str, shapes: list[_core.Shape]) -> None:
    for shape in shapes:
        low_x, low_y, high_x, high_y = bounds = shape.bounds()
        if 0 < _FAR_SIZES * max(high_x - low_x, high_y - low_y) < max(map(abs, bounds)):
            message = f"{name} lies so far from its origin that float32 rounds it coarsely; see Shape.from_geo"
            warnings.warn(message, stacklevel=4)
            return


def shapes_of(
    name: str, geometries: Sequence[object], origin: Floats | None, *, is_single: bool, is_wide: bool = False
) -> tuple[list[_core.Shape], Floats]:
    """Their shapes, and where the origin of each is. Without a shared `origin`, each gets one near itself."""

    def name_of(index: int) -> str:
        return name if is_single else f"{name}[{index}]"

    objects = np.fromiter(geometries, object, len(geometries))
    shapely = sys.modules.get("shapely")
    if shapely is not None and hasattr(shapely, "is_geometry") and shapely.is_geometry(objects).all():
        corners, levels = _flattened_by_shapely(shapely, objects)
    else:
        corners, levels = _flattened(geometries, map(name_of, range(len(geometries))))
    offsets, part_offsets, _, ring_offsets = levels
    first_corners = ring_offsets[part_offsets[offsets]]
    if (empty := np.flatnonzero(np.diff(first_corners) == 0)).size:
        raise ValueError(f"{name_of(empty[0])} is empty")
    if not np.isfinite(corners).all():
        corner = np.flatnonzero(~np.isfinite(corners).all(axis=1))[0]
        raise ValueError(f"{name_of(int(np.searchsorted(first_corners, corner, 'right')) - 1)} is not finite")
    shapes, origins = _core.shapes_of_geometries(corners, levels, origin, name, is_single, is_wide)
    if origin is not None:
        _warn_of_far_shapes(name, shapes)
    return shapes, origins
