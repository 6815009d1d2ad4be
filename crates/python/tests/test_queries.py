"""Regions, rays and sweeps among balls, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from jostle import Shape, World

BALLS = 150
#: Enough to be shared among threads.
QUERIES = 500


class Scene:
    def __init__(self, world, random, is_past):
        self.centers = random.uniform(0, 16, (BALLS, world.dimensions)).astype(np.float32)
        self.radii = random.uniform(0.1, 0.6, BALLS).astype(np.float32)
        self.balls = Shape.circles if world.dimensions == 2 else Shape.spheres
        self.points = random.uniform(0, 16, (QUERIES, world.dimensions)).astype(np.float32)
        directions = random.normal(size=self.points.shape)
        self.directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        self.gaps = cdist(self.points, self.centers) - self.radii
        world.keep_history(2)
        self.ids = world.insert(
            self.balls(self.radii), self.centers, layers=1 << np.arange(BALLS) % 2, sensor=np.arange(BALLS) < 30
        )
        self.view = world
        if is_past:
            world.detect()
            world.set_positions(self.ids, self.centers[::-1])
            world.detect()
            self.view = world.at(1)

    def times(self, radius=0.0):
        """When each ray, as thick as that, meets each ball."""
        ways = self.centers - self.points[:, None].astype(np.float64)
        along = (ways * self.directions[:, None]).sum(axis=2)
        squares = (self.radii + radius) ** 2 - (ways**2).sum(axis=2) + along**2
        entries = np.where((squares >= 0) & (along > 0), along - np.sqrt(np.abs(squares)), np.inf)
        return np.where(self.gaps <= radius, 0, entries)


@pytest.fixture(params=["present", "past"])
def scene(request, world, random):
    return Scene(world, random, request.param == "past")


def test_regions(scene, random):
    view, points = scene.view, scene.points
    radii = random.uniform(0, 2, QUERIES)
    assert_array_equal(view.bodies_at(points), np.argwhere(scene.gaps <= 0))
    assert_array_equal(view.bodies_within(points, radii), np.argwhere(scene.gaps <= radii[:, None]))
    assert_array_equal(view.bodies_meeting(scene.balls(radii), points), np.argwhere(scene.gaps <= radii[:, None]))
    assert_array_equal(view.bodies_within(tuple(points[7]), 3), np.flatnonzero(scene.gaps[7] <= 3))
    lower, upper = points - 3, points + radii[:, None]
    nearest = np.clip(scene.centers, lower[:, None], upper[:, None])
    expected = np.linalg.norm(nearest - scene.centers, axis=2) <= scene.radii
    assert_array_equal(view.bodies_in_box(lower, upper), np.argwhere(expected))
    assert_array_equal(view.bodies_in_box(lower[0], upper[0]), np.flatnonzero(expected[0]))


def test_filters(scene):
    own = scene.gaps.argmin(axis=1)
    expected = (scene.gaps <= 2) & (scene.ids % 2 == 1) & (scene.ids >= 30) & (scene.ids != own[:, None])
    assert_array_equal(
        scene.view.bodies_within(scene.points, 2, layers=~1, exclude=own, sensors=False), np.argwhere(expected)
    )


def test_several_bodies_can_be_passed_over(scene):
    nearest = scene.gaps.argsort(axis=1)
    ask = scene.view.bodies_within
    assert_array_equal(ask(scene.points[0], 99, exclude=nearest[0, 1:]), nearest[0, :1])
    assert_array_equal(ask(scene.points, 99, exclude=nearest[:, 1:])[:, 1], nearest[:, 0])
    assert_array_equal(ask(scene.points, 99, exclude=[scene.ids[1:]])[:, 1], np.zeros(QUERIES))
    assert len(ask(scene.points[0], 99, exclude=[])) == BALLS


def test_nearest_and_distances(scene):
    distances, ids = scene.view.nearest(scene.points, 3)
    gaps = np.maximum(scene.gaps, 0)
    assert_allclose(distances, np.sort(gaps)[:, :3], atol=1e-5)
    assert_allclose(distances, np.take_along_axis(gaps, ids, 1), atol=1e-5)
    distances, ids = scene.view.nearest(scene.points[0], BALLS + 1)
    assert (distances[-1], ids[-1]) == (np.inf, -1)
    expected = np.linalg.norm(scene.centers - scene.centers[0], axis=1) - scene.radii - scene.radii[0]
    assert_allclose(scene.view.distance(0, scene.ids), np.maximum(expected, 0), atol=1e-5)
    assert scene.view.distance(0, 1) == pytest.approx(max(expected[1], 0), abs=1e-5)


def assert_first_hits(hits, times):
    first = times.min(axis=1)
    assert 0 < np.isinf(first).sum() < len(first)
    assert_allclose(hits.t, first, atol=1e-3)
    assert_array_equal(hits.id, np.where(np.isinf(first), -1, times.argmin(axis=1)))
    assert_array_equal(hits.query, np.arange(len(first)))
    assert_array_equal(np.isnan(hits.point).all(axis=1), np.isinf(first))


def assert_all_hits(hits, times):
    assert len(hits) == np.isfinite(times).sum()
    assert_allclose(hits.t, times[hits.query, hits.id], atol=1e-3)
    assert_array_equal(np.lexsort([hits.t, hits.query]), np.arange(len(hits)))


def test_rays(scene, random):
    reaches = random.uniform(0, 9, QUERIES)
    times = np.where(scene.times() <= reaches[:, None], scene.times(), np.inf)
    hits = scene.view.cast_ray(scene.points, scene.directions, reaches)
    assert_first_hits(hits, times)
    assert_all_hits(scene.view.cast_ray_all(scene.points, scene.directions, reaches), times)
    outer = hits[(hits.t > 0) & (hits.id >= 0)]
    assert_allclose(outer.point, scene.centers[outer.id] + outer.normal * scene.radii[outer.id, None], atol=1e-4)
    for query in range(20):
        hit = scene.view.cast_ray(tuple(scene.points[query]), tuple(scene.directions[query]), reaches[query])
        assert (hit is None) if hits.id[query] == -1 else (hit.id, hit.point) == (hits[query].id, hits[query].point)


def test_sweeps(scene):
    times = scene.times(0.25) / 4
    times[times > 1] = np.inf
    sweeps = (scene.balls([0.25])[0], scene.points, 4 * scene.directions)
    assert_first_hits(scene.view.sweep(*sweeps), times)
    assert_all_hits(scene.view.sweep_all(*sweeps), times)


def test_a_slide_along_a_floor_is_no_closing_hit():
    world = World()
    world.insert(Shape.aabb((-9, -1), (9, 0)))
    for closing_only in (False, True):
        assert (world.cast_ray((0, 0), (1, 0), closing_only=closing_only) is None) == closing_only
        assert (world.sweep(Shape.circle(1), (0, 1), (1, 0), closing_only=closing_only) is None) == closing_only


def test_a_ray_names_the_triangle_of_a_mesh(dtype):
    world = World(3, dtype=dtype)
    world.insert(Shape.mesh([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)]))
    assert world.cast_ray([(0.2, 0.8, 1), (0.8, 0.2, 1), (5, 5, 1)], (0, 0, -1)).triangle.tolist() == [1, 0, -1]


def test_a_box_holds_its_own_corners_far_out_too(random):
    world = World()
    points = 1e9 + random.uniform(0, 1, (50, 2))
    world.insert(Shape.point((0, 0)), points)
    assert len(world.bodies_in_box(points.min(axis=0), points.max(axis=0))) == 50
    assert len(world.bodies_in_box(points.min(axis=0) + 1e-6, points.max(axis=0) - 1e-6)) < 50
