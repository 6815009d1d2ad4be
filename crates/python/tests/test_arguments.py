"""What is accepted, what is refused, and that neither does harm."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jostle
from jostle import Shape, World

NAN = np.nan
TWO = [(0, 0), (1, 0)]
DISC = Shape.circle(1)


def read_only(array):
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b" " + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FORMS = {
    "list": np.ndarray.tolist,
    "objects": lambda array: array.astype(object),
    "int16": lambda array: array.astype(np.int16),
    "uint64": lambda array: array.astype(np.uint64),
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder()),
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "read-only": lambda array: read_only(array.copy()),
    "unaligned": unaligned,
    "unmasked": np.ma.masked_array,
    "memoryview": memoryview,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_form_of_an_array_gives_the_same(form, random):
    points = random.integers(0, 20, (100, 2)).astype(np.float64)
    radii = random.integers(0, 2, 100).astype(np.float64)
    assert_array_equal(jostle.pairs_touching(form(points), form(radii)), jostle.pairs_touching(points, radii))
    world = World()
    ids = world.insert(DISC, form(points))
    world.set_poses(form(ids), form(points + 1), form(radii))
    assert_array_equal(world.positions(form(ids)), points + 1)
    assert_array_equal(world.rotations(), radii)
    for some_ids, places in [(form(ids), points + 2), (ids, form(points + 3)), (ids, form(points.astype(np.float32)))]:
        world.set_positions(some_ids, places)
        assert_array_equal(world.positions(ids), np.asarray(places))


def test_masked_positions_move_no_body():
    world = World()
    ids = world.insert(DISC, TWO)
    with pytest.raises(ValueError, match="positions has masked"):
        world.set_positions(ids, np.ma.masked_equal([(5.0, 5.0), (6.0, 7.0)], 7))
    assert_array_equal(world.positions(ids), TWO)


REFUSALS = [
    (
        lambda: jostle.pairs_within([1, 2], 1),
        ValueError,
        r"positions must have shape \(n, 2\) or \(n, 3\), but has \(2,\)",
    ),
    (lambda: jostle.pairs_within(np.zeros((2, 5)), 1), ValueError, "positions must have shape"),
    (lambda: jostle.pairs_within([(0, 0), (1,)], 1), ValueError, "positions is not a regular array"),
    (lambda: jostle.pairs_within([(0, 0), (NAN, 0)], 1), ValueError, r"positions\[1\]"),
    (lambda: jostle.pairs_within([(0, 0), (None, 0)], 1), TypeError, r"positions\[1\].*NoneType"),
    (lambda: jostle.pairs_within([("0", "0")], 1), TypeError, "positions"),
    (lambda: jostle.pairs_within(np.zeros((2, 2), complex), 1), TypeError, "positions.*complex"),
    (lambda: jostle.pairs_within([(10**400, 0)], 1), ValueError, "positions"),
    (lambda: jostle.pairs_within(np.ma.masked_equal(TWO, 1), 1), ValueError, "positions has masked"),
    (lambda: jostle.pairs_within(TWO, -1), ValueError, "distance"),
    (lambda: jostle.pairs_within(TWO, [1, 2]), ValueError, "distance"),
    (lambda: jostle.pairs_within(TWO, "1"), TypeError, "distance"),
    (lambda: jostle.pairs_within(TWO, 1, period=[9, 9, 9]), ValueError, "period has 3 entries for 2 axes"),
    (lambda: jostle.pairs_within(TWO, 1, period=[9, 0]), ValueError, r"period\[1\] is 0.*None"),
    (lambda: jostle.pairs_within(TWO, 1, period=2), ValueError, "half the period"),
    (lambda: jostle.pairs_within(np.zeros((99, 2)), 1, pair_limit=9), ValueError, "`pair_limit`"),
    (lambda: jostle.pairs_touching(TWO, [1, -1]), ValueError, r"radii\[1\]"),
    (lambda: jostle.pairs_touching(TWO, [1, 1, 1]), ValueError, "radii has 3"),
    (lambda: jostle.pairs_between(TWO, [(0, 0, 0)], 1), ValueError, "second must have shape"),
    (lambda: jostle.pairs_between(TWO, [(0, np.inf)], 1), ValueError, r"second\[0\]"),
    (lambda: jostle.nearest(TWO, 1.5), TypeError, "k must be an integer"),
    (lambda: jostle.nearest(TWO, -1), ValueError, "k is -1"),
    (lambda: jostle.nearest(TWO, 10**12), ValueError, "k is"),
    (lambda: jostle.nearest_to(TWO, [(0, NAN)], 1), ValueError, r"queries\[0\]"),
    (lambda: jostle.pairs_of_boxes([(0, 0, 1, 1), (1, 0, 0, 1)]), ValueError, r"boxes\[1\] has a negative size"),
    (lambda: jostle.pairs_of_boxes([(0, 0, 1, NAN)]), ValueError, r"boxes\[0\] is not finite"),
    (lambda: jostle.Particles(skin=-1), ValueError, "skin"),
    (lambda: jostle.set_num_threads(0), ValueError, "threads"),
    (lambda: jostle.relate(DISC, (0, 0), Shape.sphere(1), (0, 0)), ValueError, "b is a shape in 3D"),
    (lambda: jostle.relate(DISC, (0, 0), DISC, (0, NAN)), ValueError, "position_b"),
    (lambda: jostle.relate(DISC, (0, 0), DISC, (0, 0), rotation_a=NAN), ValueError, "rotation_a"),
    (lambda: jostle.contains(Shape.sphere(1), (0, 0, 0), Shape.sphere(1), (0, 0, 0)), ValueError, "a is a shape in 3D"),
    (lambda: Shape.circle(-1), ValueError, "radius"),
    (lambda: Shape.circles([1, NAN]), ValueError, r"radii\[1\]"),
    (lambda: Shape.rectangle((1, -1)), ValueError, "size"),
    (lambda: Shape.segment((0, 0), (0, 0, 1)), ValueError, "b must have shape"),
    (lambda: Shape.convex_hull([]), ValueError, "point"),
    (lambda: Shape.polygon([(0, 0), (1, 1), (1, 0), (0, 1)]), ValueError, "crosses itself"),
    (lambda: Shape.polygon([(0, 0), (9, 0), (0, 9)], [[(1, 1), (2, 1), (1, NAN)]]), ValueError, r"holes\[0\]\[2\]"),
    (lambda: Shape.polygons([[(0, 0), (1, 0), (0, 1)], [(0, 0)] * 3]), ValueError, r"corners\[1\]"),
    (lambda: Shape.polygons([[(0, 0), (1, 0), (0, 1)], [(0, NAN)] * 3]), ValueError, r"corners\[1\]"),
    (lambda: Shape.height_field([[0, 0], [0, NAN]]), ValueError, r"heights\[1\]"),
    (lambda: Shape.mesh(np.eye(3), [(0, 1, 2), (0, 1, -1)]), ValueError, "triangle 1"),
    (lambda: Shape.mesh(np.eye(3), [(0, 1, 2.0)]), TypeError, "triangles"),
    (lambda: Shape.mask(np.ones((2, 2))), TypeError, "solid must be booleans"),
    (lambda: Shape.compound([DISC, Shape.sphere(1)]), ValueError, r"shapes\[1\]"),
    (lambda: Shape.tiles([[-1, 0]], 1), ValueError, "solid > 0"),
    (lambda: Shape.segment((0, 0), (1e39, 0)), ValueError, "b is too large"),
    (lambda: Shape.polygon([(0, 0), (1, 0), (0, 1)], None), TypeError, "holes"),
    (lambda: Shape.even_odd([[]]), ValueError, "area"),
    (lambda: jostle.Particles(period=-1), ValueError, "period"),
    (lambda: Shape(), TypeError, "Shape.circle"),
    (lambda: World(4), ValueError, "dimensions"),
    (lambda: World(dtype=int), TypeError, "dtype"),
    (lambda: World(dtype=np.float32).insert(DISC, [(0, 0), (1e300, 0)]), ValueError, r"positions\[1\].*float32"),
    (lambda: World(3).insert(Shape.sphere(1), None, [(0, 0, 0, 1), (0, 0, 0, 0)]), ValueError, r"rotations\[1\]"),
    (lambda: World.from_bytes(World().to_bytes()[:-1]), ValueError, "cut"),
    (lambda: World.from_bytes(b"jostle"), ValueError, "bytes"),
    (lambda: World.from_bytes(5), TypeError, "data"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


#: The world has the bodies 0 and 1, of which the second is a long static one. It has had 2, and its period is 20 by 8.
REFUSALS_OF_A_WORLD = [
    (lambda w: w.insert(DISC, [(0, 0), (NAN, 0)]), ValueError, r"positions\[1\] is not finite"),
    (lambda w: w.insert(DISC, (0, 0, 0)), ValueError, r"positions must have shape \(2,\) or \(n, 2\)"),
    (lambda w: w.insert([DISC] * 3, TWO), ValueError, "positions has 2 rows, but shapes has 3"),
    (lambda w: w.insert([DISC, 7]), TypeError, r"shapes\[1\]"),
    (lambda w: w.insert([DISC, w]), TypeError, r"shapes\[1\]"),
    (lambda w: w.insert([DISC, jostle.Particles()]), TypeError, r"shapes\[1\]"),
    (lambda w: w.insert("disc"), TypeError, "shapes.*str"),
    (lambda w: w.insert([DISC, Shape.sphere(1)]), ValueError, r"shapes\[1\] is a shape in 3D"),
    (lambda w: w.insert([DISC, Shape.circle(3)]), ValueError, r"shapes\[1\].*period"),
    (lambda w: w.insert(DISC, TWO, mass=[1, 0]), ValueError, r"mass\[1\]"),
    (lambda w: w.insert(DISC, tag=1.5), TypeError, "tag"),
    (lambda w: w.insert(DISC, tag=2**63), ValueError, "tag"),
    (lambda w: w.insert(DISC, layers=2**64), ValueError, "layers"),
    (lambda w: w.insert(DISC, static="no"), TypeError, "static"),
    (lambda w: w.insert(DISC, is_static=True), TypeError, "is_static"),
    (lambda w: w.remove([0, 2]), KeyError, r"ids\[1\] is 2"),
    (lambda w: w.remove([0, 1, 0]), ValueError, r"ids\[2\] repeats ids\[0\]"),
    (lambda w: w.remove([True, False]), TypeError, "ids"),
    (lambda w: w.remove(0.0), TypeError, "ids"),
    (lambda w: w.set_positions([0, -1], TWO), KeyError, r"ids\[1\] is -1"),
    (lambda w: w.set_positions([0, 1], [(5, 5), (0, np.inf)]), ValueError, r"positions\[1\]"),
    (lambda w: w.set_positions(0, TWO), ValueError, "positions has 2 rows, but ids is just one"),
    (lambda w: w.set_poses([0, 1], (5, 5), [1, NAN]), ValueError, r"rotations\[1\]"),
    (lambda w: w.set_poses([0, 1], (5, 5), 1.5), ValueError, r"ids\[1\].*period"),
    (lambda w: w.teleport([0, 1], (5, 5), 1.5), ValueError, r"ids\[1\].*period"),
    (lambda w: w.teleport([0, 2], (5, 5)), KeyError, r"ids\[1\]"),
    (lambda w: w.update([0, 1], tag=9, static=False), ValueError, r"ids\[1\].*period"),
    (lambda w: w.update(0, {"type": "Point", "coordinates": (1, 1)}), TypeError, "from_geo"),
    (lambda w: w.move_and_slide(0, (0, 1), 1e300), ValueError, "dt is"),
    (lambda w: w.cast_ray((-5, 0), (1e39, 0)), ValueError, "directions"),
    (lambda w: w.cast_ray(TWO, (1, 0), exclude=[0, 1, 2]), ValueError, "exclude has 3 rows"),
    (lambda w: w.update([0, 2], tag=9), KeyError, r"ids\[1\]"),
    (lambda w: w.move_and_slide([0, 0], [(0, 1), (1e3, 0)]), ValueError, r"ids\[1\].*16 periods"),
    (lambda w: w.move_and_slide([0, 2], (0, 1)), KeyError, r"ids\[1\]"),
    (lambda w: w.move_and_slide(0, (0, 1), step=-1), ValueError, "step"),
    (lambda w: w.move_and_slide(0, (0, 1), snap=1), TypeError, "'snap' is no option"),
    (lambda w: w.set_tile(0, 0, 0, True), ValueError, "no cell"),
    (lambda w: w.positions(2), KeyError, "ids is 2"),
    (lambda w: w.contacts(of=[2]), KeyError, r"of\[0\]"),
    (lambda w: w.first_hit(2), KeyError, "ids"),
    (lambda w: w.distance(0, [1, 2]), KeyError, r"b\[1\]"),
    (lambda w: w.cast_ray(TWO, [(1, 0), (NAN, 0)]), ValueError, r"directions\[1\]"),
    (lambda w: w.cast_ray(TWO, (1, 0), NAN), ValueError, "max_t"),
    (lambda w: w.bodies_within(TWO, [1, -1]), ValueError, r"radius\[1\]"),
    (lambda w: w.bodies_in_box(TWO, (0.5, 1)), ValueError, r"lower\[1\] lies past upper"),
    (lambda w: w.nearest((0, 0), 10**12), ValueError, "answers"),
    (lambda w: w.at(NAN), ValueError, "history"),
    (lambda w: setattr(w, "period", 3), ValueError, "period"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSALS_OF_A_WORLD)
def test_a_refused_call_changes_nothing(call, error, message, dtype):
    world = World(dtype=dtype, period=(20, 8))
    world.insert([DISC, Shape.rectangle((15, 1)), DISC], [(0, 3), (0, 0), (9, 3)], static=[False, True, False])
    world.remove(2)
    before = world.to_bytes()
    with pytest.raises(error, match=message):
        call(world)
    assert world.to_bytes() == before


def test_empty_batches_are_no_error(world):
    assert world.insert([], []).shape == (0,)
    world.set_positions([], [])
    world.remove([])
    world.update([], tag=1)
    world.detect()
    nothing = (0, world.dimensions)
    assert world.contacts().normal.shape == world.positions().shape == world.cast_ray([], []).point.shape == nothing
    assert world.move_and_slide([], []).position.shape == nothing
    assert world.bodies_at([]).shape == world.bodies_in_box([], []).shape == (0, 2)
    assert not world.events()
    assert jostle.pairs_meeting([], np.empty(nothing)).shape == (0, 2)


def test_no_returned_array_changes_later(random):
    particles, world = jostle.Particles(skin=0.3), World()
    ids = world.insert(DISC, np.zeros((300, 2)))

    def answers():
        points = random.uniform(0, 30, (300, 2))
        world.set_positions(ids, points)
        world.detect()
        lists = particles.neighbors_within(points, 2)
        searched = particles.pairs_within(points, 2), particles.nearest(points, 3), particles.spatial_order(points)
        return searched, lists, world.contacts(details=True), world.events(), world.positions(), world.ids()

    first = answers()
    before = pickle.dumps(first)
    answers()
    assert pickle.dumps(first) == before


def test_an_array_too_large_for_the_memory_raises():
    with pytest.raises(MemoryError):
        jostle.pairs_within(np.broadcast_to(0.0, (2**55, 2)), 1)
