"""A program that was written against a release keeps working: no name, argument or field of `released.json` goes.

That file only grows. To add what is new to it, run this one as a program.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import pytest

import jostle

FILE = Path(__file__).with_name("released.json")
RELEASED = json.loads(FILE.read_text(encoding="utf-8"))


def parameters(function):
    """As they would be written, with `*` before those that need their keyword."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) and "*" not in found:
            found.append("*")
        if parameter.kind == parameter.VAR_KEYWORD:
            keywords = function.__globals__[parameter.annotation.removeprefix("Unpack[").removesuffix("]")]
            found += [f"{keyword}=..." for keyword in keywords.__annotations__]
        else:
            found.append(str(parameter.replace(annotation=parameter.empty)))
    return found


def present():
    items = {}
    for name in jostle.__all__:
        item = getattr(jostle, name)
        if not isinstance(item, type):
            items[name] = parameters(item)
            continue
        items[name] = parameters(item) if name in ("Particles", "World") else []
        if dataclasses.is_dataclass(item):
            items |= {f"{name}.{field.name}": [] for field in dataclasses.fields(item)}
        for member, value in inspect.getmembers(item):
            if not member.startswith("_"):
                items[f"{name}.{member}"] = parameters(value) if callable(value) else []
    return {name: ", ".join(written) for name, written in items.items()}


def takes_every_call(now, then):
    def split(signature):
        by_place, _, by_keyword = (part.strip(", ") for part in signature.partition("*"))
        return by_place.split(", ") if by_place else [], set(by_keyword.split(", ")) - {""}

    (by_place, by_keyword), (then_by_place, then_by_keyword) = split(now), split(then)
    added = {*by_place[len(then_by_place) :], *by_keyword}
    return (
        by_place[: len(then_by_place)] == then_by_place
        and then_by_keyword <= added
        and all("=" in parameter for parameter in added - then_by_keyword)
    )


def test_every_released_item_takes_the_calls_that_it_took():
    now = present()
    assert [name for name, then in RELEASED.items() if name not in now or not takes_every_call(now[name], then)] == []


def test_every_item_is_recorded():
    assert present() == RELEASED


@pytest.mark.parametrize("now", ["a", "b, a", "a, b=2, *, c=0", "a, b=1", "a, b=1, *, c=0, d", "a, *, b=1, c=0"])
def test_a_break_is_noticed(now):
    assert takes_every_call("a, b=1, e=0, *, c=0, d=0", "a, b=1, *, c=0")
    assert not takes_every_call(now, "a, b=1, *, c=0")


if __name__ == "__main__":
    test_every_released_item_takes_the_calls_that_it_took()
    FILE.write_text(json.dumps(present(), indent=1) + "\n", encoding="utf-8")
