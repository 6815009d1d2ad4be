"""Tests on two shapes, without a world. The way from one position to the other is rounded to `float32`."""

from __future__ import annotations

from typing import Any, Literal

from . import _core
from ._arguments import ArrayLike
from ._results import Manifold
from ._shapes import Shape, core_of, one_pose
from ._tables import first_row


def _placed(
    a: Shape,
    position_a: ArrayLike,
    rotation_a: ArrayLike | None,
    b: Shape,
    position_b: ArrayLike,
    rotation_b: ArrayLike | None,
) -> tuple[Any, Any]:
    first = core_of("a", a)
    second = core_of("b", b)
    pose_a = one_pose(first.dimensions, "position_a", position_a, "rotation_a", rotation_a)
    pose_b = one_pose(first.dimensions, "position_b", position_b, "rotation_b", rotation_b)
    return (first, pose_a), (second, pose_b)


def relate(
    a: Shape,
    position_a: ArrayLike,
    b: Shape,
    position_b: ArrayLike,
    *,
    rotation_a: ArrayLike | None = None,
    rotation_b: ArrayLike | None = None,
) -> Literal["apart", "touching", "overlapping"]:
    """Whether two shapes are apart, share only a border, or overlap. Without a rotation that is exact.

    A rotation is an angle in radians in 2D, and a quaternion (x, y, z, w) in 3D. For many shapes, use a `World`.

    >>> jostle.relate(Shape.circle(1), (0, 0), Shape.rectangle((2, 2)), (2, 0))
    'touching'
    """
    return _core.relate(*_placed(a, position_a, rotation_a, b, position_b, rotation_b))


def contact(
    a: Shape,
    position_a: ArrayLike,
    b: Shape,
    position_b: ArrayLike,
    *,
    rotation_a: ArrayLike | None = None,
    rotation_b: ArrayLike | None = None,
) -> Manifold | None:
    """Where and how deeply two shapes meet, or `None` if they are apart.

    >>> found = jostle.contact(Shape.circle(1), (0, 0), Shape.circle(1), (1.5, 0))
    >>> found.normal, found.depth
    ((1.0, 0.0), 0.5)
    """
    columns = _core.contact(*_placed(a, position_a, rotation_a, b, position_b, rotation_b))
    return first_row(Manifold, columns) if len(columns["depth"]) else None


def distance(
    a: Shape,
    position_a: ArrayLike,
    b: Shape,
    position_b: ArrayLike,
    *,
    rotation_a: ArrayLike | None = None,
    rotation_b: ArrayLike | None = None,
) -> float:
    """The gap between two shapes, which is 0 if they meet.

    >>> jostle.distance(Shape.sphere(1), (0, 0, 0), Shape.sphere(1), (0, 3, 4))
    3.0
    """
    return _core.distance(*_placed(a, position_a, rotation_a, b, position_b, rotation_b))


def contains(
    a: Shape,
    position_a: ArrayLike,
    b: Shape,
    position_b: ArrayLike,
    *,
    rotation_a: ArrayLike | None = None,
    rotation_b: ArrayLike | None = None,
) -> bool:
    """Whether every point of `b` lies in `a` or on its border. It is for shapes in 2D.

    >>> jostle.contains(Shape.rectangle((2, 2)), (0, 0), Shape.circle(1), (0, 0))
    True
    """
    return _core.encloses(*_placed(a, position_a, rotation_a, b, position_b, rotation_b))
