"""Turns what users pass into the arrays that the native module takes: in C's order, aligned, and of a few types."""

import numbers
import operator
import sys
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import numpy.typing
from numpy.typing import NDArray

from . import _core


class HasAxes(Protocol):
    """A vector such as pygame's, which NumPy reads as a sequence."""

    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    def __len__(self) -> int: ...


ArrayLike: TypeAlias = numpy.typing.ArrayLike | HasAxes | Sequence[HasAxes]

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.int64]
Booleans: TypeAlias = NDArray[np.bool_]
#: One point or vector.
Point: TypeAlias = Sequence[float] | HasAxes
#: The id of one body.
Id: TypeAlias = int | np.integer[Any]
Period: TypeAlias = float | Iterable[float | None] | None

_SINGLE = np.dtype(np.float32)
_DOUBLE = np.dtype(np.float64)
_INTEGER = np.dtype(np.int64)
_LEAST_INTEGER = -(2**63)


def _array(name: str, value: object) -> NDArray[Any]:
    if type(value) is np.ndarray:
        return value
    # `asarray` would drop the mask, and read what is under it.
    if isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked values")
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not a regular array: {error}") from None


def _wrong_type(name: str, value: object, array: NDArray[Any], wanted: str) -> TypeError:
    found = f"an array of {array.dtype}" if array.ndim else type(value).__name__
    return TypeError(f"{name} must be {wanted}, not {found}")


def _check_objects(name: str, array: NDArray[Any], kind: type, wanted: str) -> None:
    for place, item in np.ndenumerate(array):
        if not isinstance(item, kind):
            where = f"{name}[{place[0]}]" if place else name
            raise TypeError(f"{where} must be {wanted}, not {type(item).__name__}")


def _packed(array: NDArray[Any]) -> NDArray[Any]:
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy()


def floats(name: str, value: object) -> Floats:
    """In `float32` if it is that or narrower, and else in `float64`."""
    array = _array(name, value)
    dtype = array.dtype
    if dtype is _DOUBLE or dtype is _SINGLE:
        return _packed(array)
    if dtype.kind == "O":
        _check_objects(name, array, numbers.Real, "real numbers")
    elif dtype.kind not in "fiu":
        raise _wrong_type(name, value, array, "real numbers")
    is_narrow = dtype.kind == "f" and dtype.itemsize <= _SINGLE.itemsize
    try:
        return array.astype(_SINGLE if is_narrow else _DOUBLE, order="C")
    except OverflowError:
        raise ValueError(f"{name} is too large for float64") from None


def integers(name: str, value: object, *, are_bits: bool = False) -> Integers:
    """In `int64`. If they `are_bits`, those of `uint64` are taken too, and wrap."""
    array = _array(name, value)
    if array.dtype is _INTEGER:
        return _packed(array)
    if array.size == 0 or array.dtype.kind == "i":
        return array.astype(_INTEGER, order="C")
    # NumPy makes floats of a list in which some integers fit only `uint64`.
    if array.dtype.kind == "f" and isinstance(value, list | tuple):
        array = np.array(value, dtype=object)
    if array.dtype.kind == "O":
        _check_objects(name, array, numbers.Integral, "integers")
    elif array.dtype.kind != "u":
        raise _wrong_type(name, value, array, "integers")
    if int(array.min()) < _LEAST_INTEGER or int(array.max()) >= 2 ** (64 if are_bits else 63):
        raise ValueError(f"{name} does not fit in {'64 bits' if are_bits else 'int64'}")
    if array.dtype.kind == "O":
        array = np.array([int(item) % 2**64 for item in array.flat], np.uint64).reshape(array.shape)
    return array.astype(_INTEGER, order="C")


def booleans(name: str, value: object) -> NDArray[np.uint8]:
    """As bytes, since a NumPy boolean may hold any, and one of Rust only 0 or 1."""
    array = _array(name, value)
    if array.size and array.dtype.kind not in "biu":
        raise _wrong_type(name, value, array, "booleans")
    # Of a map's numbers, 0 may be a tile and -1 none.
    if array.size and array.dtype.kind != "b" and (array.min() < 0 or array.max() > 1):
        raise ValueError(f"{name} must be booleans, or 0 and 1; compare other numbers, as in `{name} > 0`")
    return array.astype(np.bool_, order="C").view(np.uint8)


def scalar(name: str, value: object) -> Floats:
    array = floats(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}")
    return array


def number(name: str, value: object) -> float:
    return value if type(value) is float else float(scalar(name, value))


def whole_number(name: str, value: Any, least: int = 0, most: int = sys.maxsize) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not least <= whole <= most:
        bounds = f"at least {least}" if most == sys.maxsize and whole < least else f"from {least} to {most}"
        raise ValueError(f"{name} is {whole}, but must be {bounds}")
    return whole


def limit_of(pair_limit: int | None) -> int:
    return _core.DEFAULT_PAIR_LIMIT if pair_limit is None else whole_number("pair_limit", pair_limit)


def layer_bits(name: str, value: Any) -> int | None:
    """The 64 bits as a signed number, so that `~WALLS` works too."""
    if value is None:
        return None
    bits = whole_number(name, value, _LEAST_INTEGER, 2**64 - 1)
    return bits - 2**64 if bits >= 2**63 else bits


def wrong_shape(name: str, array: NDArray[Any], wanted: str) -> ValueError:
    return ValueError(f"{name} must have shape {wanted}, but has {array.shape}")


def vector(name: str, value: object, *widths: int) -> Floats:
    """One finite point or vector, of any of these widths."""
    array = floats(name, value)
    if array.ndim != 1 or len(array) not in widths:
        raise wrong_shape(name, array, " or ".join(f"({width},)" for width in widths))
    if not np.isfinite(array).all():
        raise ValueError(f"{name} is not finite")
    return array


def rows(name: str, value: object, *widths: int) -> Floats:
    """Any number of rows, of any of these widths. An empty list has the first."""
    array = floats(name, value)
    if array.shape == (0,):
        return array.reshape(0, widths[0])
    if array.ndim != 2 or array.shape[1] not in widths:
        raise wrong_shape(name, array, " or ".join(f"(n, {width})" for width in widths))
    return array


def _period_length(name: str, value: object) -> float:
    length = number(name, value)
    if not 0 < length < np.inf:
        raise ValueError(f"{name} is {length}, but must be finite and above zero, or None for an open axis")
    return length


def checked_period(period: Period) -> float | tuple[float | None, ...] | None:
    if period is None:
        return None
    if not np.iterable(period):
        return _period_length("period", period)
    return tuple(None if one is None else _period_length(f"period[{axis}]", one) for axis, one in enumerate(period))


def lengths_of(period: float | tuple[float | None, ...] | None, dimensions: int) -> list[float | None]:
    """A length or `None` for each axis."""
    if not isinstance(period, tuple):
        return [period] * dimensions
    if len(period) != dimensions:
        raise ValueError(f"period has {len(period)} entries for {dimensions} axes")
    return list(period)


def rotation_shape(dimensions: int) -> tuple[int, ...]:
    """That of an angle, or of a quaternion."""
    return () if dimensions == 2 else (4,)


class Batch:
    """The arguments of one call, each of which has one value for all items or a row for each."""

    __slots__ = ("_leader", "count", "is_single")

    def __init__(self) -> None:
        self.count = 1
        self.is_single = True
        #: The argument that has settled the count.
        self._leader: str | None = None

    def has_rows(self, name: str, count: int) -> None:
        if self._leader is None:
            self._leader = name
            self.count = count
            self.is_single = False
        elif self.is_single:
            raise ValueError(f"{name} has {count} rows, but {self._leader} is just one")
        elif count != self.count:
            raise ValueError(f"{name} has {count} rows, but {self._leader} has {self.count}")

    def _fitted(self, name: str, array: NDArray[Any], row: tuple[int, ...]) -> NDArray[Any]:
        shape = array.shape
        if shape == row:
            return array
        if shape == (0,):
            array = array.reshape(0, *row)
        elif shape[1:] != row:
            raise wrong_shape(name, array, f"{row} or (n, {row[0]})" if row else "() or (n,)")
        self.has_rows(name, shape[0])
        return array

    def ids(self, name: str, value: ArrayLike) -> Integers:
        """The bodies that the call is about. They settle the count, also if there is just one."""
        array = self.integers(name, value)
        self._leader = name
        return array

    def floats(self, name: str, value: object, row: tuple[int, ...] = ()) -> Floats:
        return self._fitted(name, floats(name, value), row)

    def integers(self, name: str, value: object, *, are_bits: bool = False) -> Integers:
        return self._fitted(name, integers(name, value, are_bits=are_bits), ())

    def booleans(self, name: str, value: object) -> NDArray[np.uint8]:
        return self._fitted(name, booleans(name, value), ())

    def rotations(self, value: object, dimensions: int) -> Floats | None:
        return None if value is None else self.floats("rotations", value, rotation_shape(dimensions))
