"""Neighbour lists."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import SupportsIndex

import numpy as np

from ._arguments import Floats, Integers


class NeighborLists:
    """For each particle, the indices of its neighbours. `lists[i]` has those of one.

    All lists lie end to end in `indices`, as in a CSR matrix. So a sum over neighbours needs no loop:

    >>> lists = jostle.neighbors_within([(0, 0), (1, 0), (2, 0), (9, 0)], 1.0)
    >>> sorted(lists[1].tolist()), lists.counts
    ([0, 2], array([1, 2, 1, 0]))
    >>> charges = np.array([1.0, 10.0, 100.0, 1000.0])
    >>> np.bincount(lists.owners, charges[lists.indices], len(lists))
    array([ 10., 101.,  10.,   0.])
    """

    def __init__(self, offsets: Integers, indices: Integers, distances: Floats | None, displacements: Floats | None):
        #: Where each list starts in `indices`, and last where they all end.
        self.offsets = offsets
        #: All lists end to end.
        self.indices = indices
        self._distances = distances
        self._displacements = displacements

    @cached_property
    def counts(self) -> Integers:
        """The length of each list."""
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Integers:
        """For each of `indices`, the particle whose list it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int64), self.counts)

    @property
    def distances(self) -> Floats:
        """For each of `indices`, how far it is from its owner. It needs `return_distances=True`."""
        if self._distances is None:
            raise AttributeError("these lists have no distances: search with return_distances=True")
        return self._distances

    @property
    def displacements(self) -> Floats:
        """For each of `indices`, the way from its owner to it. It needs `return_displacements=True`."""
        if self._displacements is None:
            raise AttributeError("these lists have no displacements: search with return_displacements=True")
        return self._displacements

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, particle: SupportsIndex) -> Integers:
        owner = range(len(self))[operator.index(particle)]
        return self.indices[self.offsets[owner] : self.offsets[owner + 1]]

    def __iter__(self) -> Iterator[Integers]:
        return (self.indices[start:end] for start, end in pairwise(self.offsets.tolist()))

    def __repr__(self) -> str:
        return f"<NeighborLists of {len(self)} particles, with {len(self.indices)} entries>"
