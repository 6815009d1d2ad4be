"""Fast, exact and deterministic neighbour searches and collision detection, on NumPy arrays.

Round particles in arrays of your own need only a function:

>>> import jostle
>>> jostle.pairs_within([(0, 0), (1, 0), (5, 0)], 1.5)
array([[0, 1]])

Bodies of any `Shape` go into a `World`, which has contacts, events, rays and characters:

>>> world = jostle.World()
>>> world.insert(jostle.Shape.circle(1.0), [(0, 0), (1.5, 0), (5, 0)])
array([0, 1, 2])
>>> world.detect()
>>> world.contacts()[0]
Contact(a=0, b=1, normal=(1.0, 0.0), depth=0.5)
"""

from . import _core
from ._lists import NeighborLists
from ._particles import Particles
from ._queries import Past
from ._relations import contact, contains, distance, relate
from ._results import (
    Bodies,
    Body,
    Contact,
    Contacts,
    DetailedContact,
    DetailedContacts,
    Event,
    Events,
    Hit,
    Hits,
    Impact,
    Impacts,
    Manifold,
    SlideOutcome,
    SlideOutcomes,
)
from ._searches import (
    nearest,
    nearest_to,
    neighbors_within,
    pairs_between,
    pairs_meeting,
    pairs_of_boxes,
    pairs_touching,
    pairs_touching_between,
    pairs_within,
    spatial_order,
)
from ._shapes import Shape
from ._threads import get_num_threads, set_num_threads
from ._world import World, index

__version__: str = _core.VERSION
__all__ = [
    "Bodies",
    "Body",
    "Contact",
    "Contacts",
    "DetailedContact",
    "DetailedContacts",
    "Event",
    "Events",
    "Hit",
    "Hits",
    "Impact",
    "Impacts",
    "Manifold",
    "NeighborLists",
    "Particles",
    "Past",
    "Shape",
    "SlideOutcome",
    "SlideOutcomes",
    "World",
    "contact",
    "contains",
    "distance",
    "get_num_threads",
    "index",
    "nearest",
    "nearest_to",
    "neighbors_within",
    "pairs_between",
    "pairs_meeting",
    "pairs_of_boxes",
    "pairs_touching",
    "pairs_touching_between",
    "pairs_within",
    "relate",
    "set_num_threads",
    "spatial_order",
]

# Pickles name the module of a class, and must outlast any change to the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
