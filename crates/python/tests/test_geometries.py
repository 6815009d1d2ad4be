"""Relations and the geometries of maps, against Shapely."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose

import jostle
from jostle import Shape, World

UTM = np.array([512_345.678, 6_712_345.678])


def random_geometry(random):
    """On a small lattice, so that very many only touch."""
    x, y = corner = random.integers(0, 14, 2)
    width, height = random.integers(1, 4, 2)
    box = shapely.box(x, y, x + width, y + height)
    return [
        shapely.Point(corner),
        shapely.LineString([corner, (x + width, y + height)]),
        box,
        shapely.Polygon([corner, (x + width, y), (x, y + height)]),
        shapely.box(x, y, x + 4, y + 4) - box,
        shapely.box(x - 1, y - 1, x + 4, y + 4) - box,
        shapely.MultiPolygon([box, shapely.box(x + 5, y, x + 6, y + 1)]),
        shapely.MultiPoint([corner, corner + 2]),
    ][random.integers(8)]


@pytest.fixture
def geometries(random):
    return np.array([random_geometry(random) for _ in range(150)])


def pairs_in(world):
    world.detect()
    return {(contact.a, contact.b) for contact in world.contacts()}


def pairs_by_shapely(geometries):
    return {(a, b) for a, b in shapely.STRtree(geometries).query(geometries, "intersects").T.tolist() if a < b}


def test_relations_distances_and_containment(geometries):
    shapes = [Shape.from_geo(geometry) for geometry in geometries]
    seen = set()
    for a, first in zip(shapes, geometries, strict=True):
        for b, second in zip(shapes[:50], geometries[:50], strict=True):
            placed = (a, (0, 0), b, (0, 0))
            relation = jostle.relate(*placed)
            assert (relation != "apart") == first.intersects(second) == (jostle.contact(*placed) is not None)
            # Points and lines have an interior for Shapely, and so overlap more often there.
            if first.area or second.area:
                assert (relation == "touching") == first.touches(second), (first, second)
            assert jostle.distance(*placed) == pytest.approx(first.distance(second), abs=1e-6)
            assert jostle.contains(*placed) == first.covers(second), (first, second)
            seen.add((relation, first.covers(second)))
    assert len(seen) == 5


def test_turned_shapes(random):
    outline = shapely.Polygon([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)])
    shape = Shape.from_geo(outline)
    for position, angle in zip(random.uniform(-4, 4, (200, 2)), random.uniform(-4, 4, 200), strict=True):
        other = shapely.affinity.translate(shapely.affinity.rotate(outline, angle, (0, 0), True), *position)
        gap = jostle.distance(shape, UTM, shape, UTM + position, rotation_b=angle)
        assert gap == pytest.approx(outline.distance(other), abs=1e-5)


class Foreign:
    def __init__(self, geometry):
        self.__geo_interface__ = geometry.__geo_interface__


@pytest.mark.parametrize(
    "form",
    [
        lambda geometries: geometries,
        list,
        lambda geometries: map(Foreign, geometries),
        lambda geometries: [geometry.__geo_interface__ for geometry in geometries],
        lambda geometries: {
            "type": "FeatureCollection",
            "features": [{"type": "Feature", "geometry": geometry.__geo_interface__} for geometry in geometries],
        },
        shapely.force_3d,
        lambda geometries: [
            shapely.GeometryCollection([shapely.Point(), shapely.GeometryCollection([one])]) for one in geometries
        ],
    ],
)
def test_a_world_finds_the_pairs_of_an_strtree(geometries, form, dtype):
    world = World(dtype=dtype)
    world.insert(form(geometries))
    assert pairs_in(world) == pairs_by_shapely(geometries)
    assert sorted(map(tuple, jostle.pairs_meeting(form(geometries)).tolist())) == sorted(pairs_by_shapely(geometries))


def test_pairs_among_many_turned_stars(random):
    angles = np.arange(10) * np.pi / 5
    stars = random.uniform(0.1, 1, (3000, 10)) * random.choice([0.1, 1, 3], (3000, 1)) * np.exp(1j * angles)
    centers, turns = UTM + random.uniform(0, 80, (3000, 2)), random.uniform(-4, 4, 3000)
    placed = stars * np.exp(1j * turns[:, None])
    polygons = shapely.polygons(np.stack([placed.real, placed.imag], axis=2) + centers[:, None])
    pairs = jostle.pairs_meeting(Shape.polygons(np.stack([stars.real, stars.imag], axis=2)), centers, turns)
    assert set(map(tuple, pairs.tolist())) == pairs_by_shapely(polygons)


def test_pairs_among_spheres_are_those_of_particles(random):
    centers, radii = random.uniform(0, 9, (500, 3)), random.uniform(0, 0.5, 500)
    pairs = jostle.pairs_meeting(Shape.spheres(radii), centers)
    assert sorted(pairs.tolist()) == sorted(jostle.pairs_touching(centers, radii).tolist())


def test_geometries_as_queries(geometries):
    world = World()
    world.insert(geometries[:100])
    expected = shapely.STRtree(geometries[:100]).query(geometries[100:], "intersects").T
    assert world.bodies_meeting(geometries[100:]).tolist() == sorted(expected.tolist())
    assert world.bodies_meeting(geometries[100]).tolist() == sorted(expected[expected[:, 0] == 0, 1])


def test_parcels_far_out_keep_their_borders(random, dtype):
    sites = shapely.multipoints(UTM + random.uniform(0, 30, (200, 2)) ** 2)
    parcels = shapely.get_parts(shapely.voronoi_polygons(sites))
    world = World(dtype=dtype)
    world.insert(parcels)
    assert pairs_in(world) == pairs_by_shapely(parcels) == set(map(tuple, jostle.pairs_meeting(parcels).tolist()))
    assert not world.contacts(details=True).overlapping.any()


def test_small_things_far_apart_keep_their_precision():
    boxes = [shapely.box(*corner, *corner + 1) for corner in (UTM, UTM + np.array([1.001, 0]), -UTM)]
    world = World()
    a, b, _ = world.insert(boxes)
    assert world.distance(a, b) == pytest.approx(0.001, abs=1e-6)
    assert_allclose(world.positions(a), UTM + 0.5, rtol=0, atol=0.3)


@pytest.mark.parametrize(
    "sliver",
    [
        shapely.Polygon([(0, 0), (1000, 1000), (500, 500.00001)]),
        shapely.box(0, 0, 1e4, 1e4) - shapely.box(9000, 9000, 9000.0001, 9000.0001),
        shapely.MultiPolygon([shapely.box(-9000, 500, -8999.99999, 500.00001), shapely.box(400, 400, 600, 600)]),
        {"type": "Polygon", "coordinates": [[(0, 0), (1000, 1000)], []]},
    ],
)
def test_a_ring_that_rounding_flattens_is_no_error(sliver):
    assert jostle.pairs_meeting([sliver, shapely.box(490, 490, 510, 510), shapely.Point(-1, 5)]).tolist() == [[0, 1]]


def test_a_point_is_just_where_it_was_put(random):
    points = UTM * random.choice([0, 1], (100, 1)) + random.uniform(0, 9, (100, 2))
    world = World()
    world.insert(shapely.points(points))
    assert world.positions().tolist() == points.tolist()
    assert world.bodies_at(points).tolist() == [[index, index] for index in range(100)]


def test_with_a_position_a_geometry_is_in_its_own_coordinates():
    world = World()
    ids = world.insert(shapely.box(1, 1, 2, 2), [(0, 0), (10, 0)])
    assert world.bodies_at((11.5, 1.5)).tolist() == [ids[1]]


def test_a_shape_far_from_its_origin_is_warned_of():
    house = shapely.box(*UTM, *UTM + 10)
    with pytest.warns(UserWarning, match="origin"):
        Shape.from_geo(house)
    with pytest.warns(UserWarning, match="origin"):
        World().insert(house, (0, 0))
    assert Shape.from_geo(house, origin=UTM).bounds == (0, 0, 10, 10)


def test_an_outline_that_crosses_itself_is_read_by_the_even_odd_rule():
    world = World()
    world.insert(shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)]))
    assert world.bodies_at([(0.25, 1), (1, 0.25), (1.75, 1)])[:, 0].tolist() == [0, 2]


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        (shapely.Polygon(), ValueError, r"shapes\[1\] is empty"),
        ({"type": "MultiPoint", "coordinates": []}, ValueError, r"shapes\[1\] is empty"),
        (shapely.Point(np.inf, 0), ValueError, r"shapes\[1\] is not finite"),
        ({"type": "GeometryCollection", "geometries": 3}, ValueError, r"shapes\[1\] has 3"),
        (None, TypeError, r"shapes\[1\].*NoneType"),
        ({"type": "Feature", "geometry": None}, TypeError, r"shapes\[1\].*NoneType"),
        ({"type": "Circle"}, ValueError, r"shapes\[1\].*Circle"),
        ({"type": "LineString", "coordinates": [1, 2]}, ValueError, r"shapes\[1\].*shape"),
        ({"type": "MultiPolygon", "coordinates": [1, 2]}, ValueError, r"shapes\[1\]"),
        ({"type": "Point", "coordinates": None}, ValueError, r"shapes\[1\]"),
    ],
)
def test_a_bad_geometry_is_named(bad, error, message):
    world = World()
    with pytest.raises(error, match=message):
        world.insert([shapely.Point(0, 0), bad])
    assert len(world) == 0
