"""Every search, against scipy's k-d tree or brute force."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

import jostle

SIDE = 20.0


@pytest.fixture(params=["open", "periodic", "slab"])
def period(request, dimensions):
    return {"open": None, "periodic": SIDE, "slab": [SIDE] * (dimensions - 1) + [None]}[request.param]


@pytest.fixture
def points(random, dimensions, dtype):
    """Enough to be shared among threads, half of them in a clump across the border."""
    clump = random.normal(0, 2.5, (4000, dimensions))
    return (np.concatenate([random.uniform(0, SIDE, (4000, dimensions)), clump]) % (SIDE - 1e-3)).astype(dtype)


@pytest.fixture
def others(random, dimensions, dtype):
    return random.uniform(0, SIDE - 1e-3, (700, dimensions)).astype(dtype)


def box_of(period):
    """scipy marks an open axis with 0."""
    return [length or 0 for length in period] if isinstance(period, list) else period


def tree_of(points, period):
    return cKDTree(points, boxsize=box_of(period))


def ways(starts, ends, period):
    way = ends.astype(np.float64) - starts
    box = np.broadcast_to(box_of(period) or 0.0, way.shape[-1:])
    return way - box * np.round(way / np.where(box, box, 1))


def in_order(pairs):
    return pairs[np.lexsort(pairs.T[::-1])]


def pairs_of_lists(lists):
    return np.array([(owner, index) for owner, indices in enumerate(lists) for index in indices])


def assert_measured(distances, displacements, starts, ends, period):
    expected = ways(starts, ends, period)
    assert distances.dtype == displacements.dtype == starts.dtype
    tolerance = {"rtol": 4 * np.finfo(starts.dtype).eps, "atol": 1e-14}
    assert_allclose(displacements, expected, **tolerance)
    assert_allclose(distances, np.linalg.norm(expected, axis=-1), **tolerance)


BOTH = {"return_distances": True, "return_displacements": True}


def test_pairs_within(points, period):
    pairs, distances, displacements = jostle.pairs_within(points, 0.7, period=period, **BOTH)
    assert pairs.dtype == np.int64
    assert_array_equal(in_order(pairs), in_order(tree_of(points, period).query_pairs(0.7, output_type="ndarray")))
    assert_measured(distances, displacements, points[pairs[:, 0]], points[pairs[:, 1]], period)
    assert_array_equal(jostle.pairs_within(points, 0.7, period=period), pairs)
    assert_array_equal(jostle.pairs_within(points, 0.7, period=period, return_displacements=True)[1], displacements)


def test_pairs_touching(points, period, random):
    radii = random.uniform(0, 0.4, len(points)).astype(points.dtype)
    near = tree_of(points, period).query_pairs(0.8, output_type="ndarray")
    gaps = np.linalg.norm(ways(points[near[:, 0]], points[near[:, 1]], period), axis=1)
    expected = near[gaps <= radii[near].sum(axis=1, dtype=np.float64)]
    pairs, distances, displacements = jostle.pairs_touching(points, radii, period=period, **BOTH)
    assert_array_equal(in_order(pairs), in_order(expected))
    assert_measured(distances, displacements, points[pairs[:, 0]], points[pairs[:, 1]], period)
    assert_array_equal(in_order(jostle.pairs_touching(points, 0.4, period=period)), in_order(near))


def test_pairs_between(points, others, period):
    expected = pairs_of_lists(tree_of(points, period).query_ball_tree(tree_of(others, period), 0.9))
    pairs, distances, displacements = jostle.pairs_between(points, others, 0.9, period=period, **BOTH)
    assert_array_equal(in_order(pairs), in_order(expected))
    assert_measured(distances, displacements, points[pairs[:, 0]], others[pairs[:, 1]], period)


def test_pairs_touching_between(points, others, period, random):
    radii = random.uniform(0, 1, len(others))
    expected = pairs_of_lists(tree_of(points, period).query_ball_point(others, radii + 0.25))
    pairs = jostle.pairs_touching_between(others, radii, points, 0.25, period=period)
    assert_array_equal(in_order(pairs), in_order(expected))


def test_neighbor_lists(points, period):
    points = np.concatenate([points, (points[:1000] + 0.125) % (SIDE - 1)])
    lists = jostle.neighbors_within(points, 0.4, period=period, **BOTH)
    expected = tree_of(points, period).query_ball_point(points, 0.4, return_sorted=True)
    assert [sorted([owner, *found]) for owner, found in enumerate(lists)] == expected.tolist()
    assert_array_equal(np.column_stack([lists.owners, lists.indices]), pairs_of_lists(lists))
    assert_array_equal(lists[-1], lists[len(points) - 1])
    assert_measured(lists.distances, lists.displacements, points[lists.owners], points[lists.indices], period)


def test_nearest(points, period):
    distances, indices, displacements = jostle.nearest(points, 6, period=period, return_displacements=True)
    assert_array_equal(indices, tree_of(points, period).query(points, 7)[1][:, 1:])
    assert_measured(distances, displacements, points[:, None], points[indices], period)


def test_nearest_to(points, others, period):
    distances, indices, displacements = jostle.nearest_to(points, others, 3, period=period, return_displacements=True)
    assert_array_equal(indices, tree_of(points, period).query(others, 3)[1])
    assert_measured(distances, displacements, others[:, None], points[indices], period)


def test_too_few_neighbors_are_padded_as_scipy_does():
    points = [(0, 0), (1, 0), (3, 0)]
    for found, expected in zip(jostle.nearest(points, 4), cKDTree(points).query(points, 5), strict=True):
        assert_array_equal(found, expected[:, 1:])
    for found, expected in zip(jostle.nearest_to(points, [(9, 0)], 5), cKDTree(points).query([(9, 0)], 5), strict=True):
        assert_array_equal(found, expected)


def test_one_query_gives_one_row_as_in_scipy(others):
    assert_array_equal(jostle.nearest_to(others, others[0] + 1, 3)[1], cKDTree(others).query(others[0] + 1, 3)[1])


def test_a_point_is_not_its_own_neighbor_even_among_its_twins():
    assert jostle.nearest(np.zeros((3, 2)), 2)[1].tolist() == [[1, 2], [0, 2], [0, 1]]


def test_spatial_order_puts_neighbors_together(points):
    order = jostle.spatial_order(points)
    assert_array_equal(np.sort(order), np.arange(len(points)))
    ordered, given = (np.linalg.norm(np.diff(path, axis=0), axis=1).mean() for path in (points[order], points))
    assert ordered < given / 3


def test_a_skin_never_changes_the_pairs(points, period, random):
    particles = jostle.Particles(period=period, skin=0.2)
    for _ in range(12):
        points = points + random.uniform(-0.01, 0.01, points.shape).astype(points.dtype)
        expected = jostle.pairs_within(points, 0.3, period=period)
        assert_array_equal(in_order(particles.pairs_within(points, 0.3)), in_order(expected))
    assert 1 <= particles.skin_rebuilds <= 3

    particles.skin = 0.1
    with pytest.raises(ValueError, match="skin"):
        particles.skin = -1
    assert_array_equal(in_order(particles.pairs_within(points, 0.3)), in_order(expected))
    assert (particles.skin, particles.skin_rebuilds) == (0.1, 1)


def test_particles_take_another_period_and_survive_a_pickle():
    particles = jostle.Particles(skin=0.1, pair_limit=5)
    points = [(0.25, 0), (9.75, 0)]
    assert len(particles.pairs_within(points, 1)) == 0
    particles.period = (10, None)
    copy = pickle.loads(pickle.dumps(particles))
    assert particles.pairs_within(points, 1).tolist() == copy.pairs_within(points, 1).tolist() == [[0, 1]]
    with pytest.raises(ValueError, match="more than 5 pairs"):
        copy.pairs_within(np.zeros((4, 2)), 1)


def test_precision_is_kept():
    assert jostle.pairs_within([(1e9, 0), (1e9 + 1, 0), (1e9 + 2.0001, 0)], 1).tolist() == [[0, 1]]
    # The float32 nearest to a tenth is more than the float64 is.
    tenth = np.array([(0, 0), (0.1, 0)], np.float32)
    assert len(jostle.pairs_within(tenth, 0.1)) == len(cKDTree(tenth).query_pairs(0.1)) == 0
    assert len(jostle.pairs_within(tenth, np.float32(0.1))) == 1


@pytest.mark.parametrize("nothing", [[], np.empty((0, 3))])
def test_no_points_have_no_pairs(nothing):
    some = np.ones((2, 3))
    assert jostle.pairs_within(nothing, 1, period=[9, 9, None]).shape == (0, 2)
    assert jostle.pairs_touching(nothing, []).shape == (0, 2)
    assert jostle.pairs_between(nothing, some, 1).shape == jostle.pairs_between(some, nothing, 1).shape == (0, 2)
    assert jostle.nearest(nothing, 4)[1].shape == (0, 4)
    assert jostle.nearest(some, 0)[1].shape == (2, 0)
    assert jostle.nearest_to(nothing, some, 1)[0].tolist() == [[np.inf], [np.inf]]
    assert list(jostle.neighbors_within(nothing, 1)) == []


def brute_force_boxes(lower, upper):
    meet = ((lower[:, None] <= upper) & (lower <= upper[:, None])).all(axis=2)
    return np.argwhere(np.triu(meet, 1))


@pytest.mark.parametrize("far", [0, 1e12, 1e300])
def test_pairs_of_boxes(random, dimensions, far):
    lower = random.integers(0, 60, (900, dimensions)) + random.choice([0, 1e-9], (900, dimensions))
    lower[:30] += far
    upper = lower + random.integers(0, 6, lower.shape)
    assert_array_equal(in_order(jostle.pairs_of_boxes(np.hstack([lower, upper]))), brute_force_boxes(lower, upper))


def test_the_limit_of_boxes_counts_no_pairs_that_only_float32_would_make(random):
    lower = random.uniform(0, 50, (900, 2)) + random.choice([-1e12, 0, 1e12], (900, 1))
    expected = brute_force_boxes(lower, lower + 1)
    boxes = np.hstack([lower, lower + 1])
    assert_array_equal(in_order(jostle.pairs_of_boxes(boxes, pair_limit=len(expected))), expected)
    with pytest.raises(ValueError, match="pair_limit"):
        jostle.pairs_of_boxes(boxes, pair_limit=len(expected) - 1)
