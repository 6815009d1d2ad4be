"""The examples in the docstrings and the manual, the example programs, and the stubs."""

import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import jostle

PACKAGE = Path(__file__).parents[1]
PROJECT = PACKAGE.parents[1]


def documented():
    yield "jostle", jostle
    for name in jostle.__all__:
        item = getattr(jostle, name)
        yield name, item
        if isinstance(item, type):
            for member, value in inspect.getmembers(item):
                if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                    yield f"{name}.{member}", value


@pytest.mark.parametrize(("name", "item"), [pytest.param(name, item, id=name) for name, item in documented()])
def test_each_item_has_a_docstring_whose_examples_hold(name, item):
    assert item.__doc__
    names = {"jostle": jostle, "np": np, "Shape": jostle.Shape, "World": jostle.World}
    examples = doctest.DocTestParser().get_doctest(item.__doc__, names, name, None, None)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("page", [PROJECT / "README.md", PROJECT / "docs/python.md", PACKAGE / "README.md"], ids=str)
def test_the_code_of_the_manual_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    for block in blocks:
        exec(block, {})


@pytest.mark.parametrize(("example", "options"), [("flock", []), ("shooter", ["--demo"])])
def test_the_examples_reach_their_outcome_without_a_screen(example, options, tmp_path):
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "MPLBACKEND": "agg"}
    command = [sys.executable, PACKAGE / "examples" / f"{example}.py", *options]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)
    assert (tmp_path / f"{example}.png").stat().st_size > 1000
