"""What all answers in columns can do."""

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row")
AnyTable = TypeVar("AnyTable", bound="Table[Any]")


def plain(values: NDArray[Any]) -> list[Any]:
    """Each row as a number, or as a tuple."""
    if values.ndim == 1:
        return values.tolist()  # type: ignore[no-any-return]
    if values.ndim == 2:
        return list(map(tuple, values.tolist()))
    return [tuple(map(tuple, row)) for row in values.tolist()]


def first_row(row_type: Callable[..., Row], columns: Mapping[str, NDArray[Any]], **more: object) -> Row:
    return row_type(**{name: plain(column)[0] for name, column in columns.items()}, **more)


class Table(Generic[Row]):
    """Arrays of one length, one for each field.

    An integer picks a row, whose values are plain numbers and tuples. A slice, a mask or an array of indices picks a
    smaller table. A loop goes through the rows.
    """

    __slots__ = ()
    _row: ClassVar[type]

    def _fields(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in self._row.__dataclass_fields__}  # type: ignore[attr-defined]

    def columns(self) -> dict[str, NDArray[Any]]:
        """The arrays by their names, each with one axis, as `pandas.DataFrame` takes them.

        >>> list(World().contacts().columns())
        ['a', 'b', 'normal_x', 'normal_y', 'depth']
        """
        columns = {}
        for name, array in self._fields().items():
            for place in np.ndindex(array.shape[1:]):
                suffixes = [*map(str, place[:-1]), *("xyzw"[axis] for axis in place[-1:])]
                columns["_".join([name, *suffixes])] = array[(slice(None), *place)]
        return columns

    def __len__(self) -> int:
        return len(next(iter(self._fields().values())))

    @overload
    def __getitem__(self, which: int | np.integer[Any]) -> Row: ...
    @overload
    def __getitem__(self: AnyTable, which: slice | list[int] | NDArray[Any]) -> AnyTable: ...
    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, int | np.integer):
            return next(iter(self[[operator.index(which)]]))
        if isinstance(which, str):
            raise TypeError(f"a column is an attribute, such as .{which}")
        return type(self)(**{name: column[which] for name, column in self._fields().items()})

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, *map(plain, self._fields().values()))
