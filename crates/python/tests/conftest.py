import numpy as np
import pytest

import jostle


@pytest.fixture
def random():
    return np.random.default_rng(21)


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param


@pytest.fixture(params=[2, 3])
def dimensions(request):
    return request.param


@pytest.fixture
def world(dimensions, dtype):
    """An empty one of each of the four kinds."""
    return jostle.World(dimensions, dtype=dtype)
