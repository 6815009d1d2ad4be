"""How many threads a call uses."""

import os

from . import _core
from ._arguments import whole_number

MOST_THREADS = 1024


def get_num_threads() -> int:
    """How many threads a large call is shared among.

    At first that is `RAYON_NUM_THREADS`, or else `OMP_NUM_THREADS`, or else one for each core.
    """
    return _core.get_num_threads()


def set_num_threads(threads: int) -> None:
    """Share large calls among so many threads, the calling one among them. No result depends on it.

    >>> before = jostle.get_num_threads()
    >>> jostle.set_num_threads(1)
    >>> jostle.get_num_threads()
    1
    >>> jostle.set_num_threads(before)
    """
    _core.set_num_threads(whole_number("threads", threads, 1, MOST_THREADS))


def _follow_the_environment() -> None:
    for variable in ("RAYON_NUM_THREADS", "OMP_NUM_THREADS"):
        value = os.environ.get(variable, "").strip()
        if value.isdecimal() and int(value) > 0:
            set_num_threads(min(int(value), MOST_THREADS))
            return


_follow_the_environment()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_core.before_fork, after_in_parent=_core.after_fork_in_parent, after_in_child=_core.after_fork_in_child
    )
