"""Bodies, frames, characters, history and saves, in each kind of world."""

import copy
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

import jostle
from jostle import Shape, World


def ball(world, radius):
    return (Shape.circle if world.dimensions == 2 else Shape.sphere)(radius)


def at(world, x, y=0.0):
    return (x, y, 0.0)[: world.dimensions]


def slab(world, lower, upper):
    return Shape.aabb((*lower, -9)[: world.dimensions], (*upper, 9)[: world.dimensions])


def pairs_of(table):
    return set(zip(table.a.tolist(), table.b.tolist(), strict=True))


@pytest.mark.parametrize("period", [None, 40])
def test_contacts_and_events_are_those_of_a_kd_tree(world, period, random):
    world.period = period
    ids = world.insert(ball(world, 0.25), np.zeros((7000, world.dimensions)), tag=-np.arange(7000))
    positions = random.uniform(0, 39.9, (7000, world.dimensions))
    before = set()
    for _ in range(3):
        positions = ((positions + random.uniform(-0.1, 0.1, positions.shape)) % 39.9).astype(world.dtype)
        world.set_positions(ids, positions)
        world.detect()
        contacts, events = world.contacts(), world.events()
        now = cKDTree(positions, boxsize=period).query_pairs(0.5)
        assert pairs_of(contacts) == now
        assert (pairs_of(events[events.began]), pairs_of(events[~events.began])) == (now - before, before - now)
        assert_array_equal([events.tag_a, events.tag_b], [-events.a, -events.b])
        ways = world.displacement(positions[contacts.a], positions[contacts.b])
        assert_allclose(contacts.normal * (0.5 - contacts.depth[:, None]), ways, atol=1e-5)
        before = now
    assert_array_equal(world.positions(), positions, strict=True)
    assert world.frame == 3


def test_one_body_takes_and_gives_plain_values(world):
    first = world.insert(ball(world, 1), at(world, 0), tag=5)
    second = world.insert(ball(world, 1), at(world, 9), sensor=True)
    world.set_positions(second, at(world, 1.5))
    world.detect()
    assert (type(first), world.positions(second), world.tags(first)) == (int, at(world, 1.5), 5)
    assert list(world.contacts(of=second)) == [jostle.Contact(second, first, at(world, -1), 0.5)]
    detailed = world.contacts(details=True)[-1]
    assert (detailed.points, detailed.overlapping, detailed.sensor) == ((at(world, 0.75),) * 2, True, True)
    assert np.isnan(detailed.time_of_impact)
    world.remove(first)
    assert (first in world, second in world, "x" in world, len(world)) == (False, True, False, 1)


def test_ids_are_never_reused_and_their_indices_are(world):
    old = world.insert(ball(world, 1), np.zeros((3, world.dimensions)))
    world.remove({*old[1:], old[1]})
    new = world.insert(ball(world, 1), np.ones((2, world.dimensions)))
    assert world.contains([*old, *new]).tolist() == [True, False, False, True, True]
    assert sorted(jostle.index(new)) == [1, 2]
    assert jostle.index(world.ids()).tolist() == [0, 1, 2]
    assert jostle.index(-1) == -1


def test_each_property_is_set_for_all_or_for_each(world):
    properties = {
        "tag": [-3, 2**62], "layers": [2**63, 1], "layer_mask": [6, 2**64 - 1], "mass": [np.inf, 0.5],
        "static": [True, False], "sensor": [False, True], "fast": [False, True], "swept_turns": [False, True],
        "active": [True, False], "one_way": [list(at(world, 0, 1)), list(at(world, 0))],
    }  # fmt: skip
    inserted = world.insert(ball(world, 1), **properties)
    updated = world.insert(ball(world, 1), np.zeros((2, world.dimensions)), layer_mask=~1)
    assert world.bodies(updated[0]).layer_mask == 2**64 - 2
    world.update(updated, ball(world, 2), **properties)
    for ids in (inserted, updated):
        assert {name: getattr(world.bodies(ids), name).tolist() for name in properties} == properties
    assert world.shapes() == [ball(world, radius) for radius in (1, 1, 2, 2)]


def test_layers_and_touching_decide_who_meets(dimensions, dtype):
    for touching_is_contact, expected in ((True, {(0, 1), (0, 2), (0, 3)}), (False, {(0, 1), (0, 2)})):
        world = World(dimensions, dtype=dtype, touching_is_contact=touching_is_contact)
        world.insert(ball(world, 1))
        world.insert(ball(world, 1), [at(world, x) for x in (1, 1, 2)], layers=2, layer_mask=~2)
        world.detect()
        assert pairs_of(world.contacts()) == expected


def test_rotations_turn_as_scipy_does_and_outlast_a_move(world):
    turn = Rotation.from_rotvec([0, 0, 0.5] if world.dimensions == 2 else [0.3, -0.4, 0.5])
    rotation = 0.5 if world.dimensions == 2 else turn.as_quat()
    tip = turn.apply([4, 0, 0])[: world.dimensions]
    point = Shape.point(at(world, 4))
    ids = [world.insert(point, at(world, 0), rotation), *world.insert([point, point], at(world, 0))]
    world.set_poses(ids[1], at(world, 0), rotation)
    world.teleport(ids[2], at(world, 0), rotation)
    world.set_positions(ids, at(world, 1))
    world.teleport(ids, at(world, 0))
    ids.append(world.insert(point.transformed(rotation=rotation)))
    assert world.bodies_within(tip, 1e-5).tolist() == ids
    assert_allclose(world.rotations(ids[:3]), [rotation] * 3, atol=1e-6)


CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
#: The top of each is at y = 1, above a point that is just off the origin.
SHAPES = [
    ("circle", Shape.circle(1)),
    ("circle", Shape.circles([3, 1])[1]),
    ("point", Shape.point((0, 1))),
    ("segment", Shape.segment((-1, 1), (1, 1))),
    ("capsule", Shape.capsule((-1, 0), (1, 0), 1)),
    ("aabb", Shape.rectangle((4, 2))),
    ("aabb", Shape.aabb((-1, -5), (2, 1))),
    ("polygon", Shape.triangle((-1, 1), (1, 1), (0, -1))),
    ("polygon", Shape.convex_hull([(-1, 1), (1, 1), (0, 0), (0, -1)])),
    ("polygon", Shape.polygon([(-1, 0), (1, 0), (1, 2), (0, 1), (-1, 2)])),
    ("polygon", Shape.polygon(SQUARE, [np.multiply(SQUARE, 0.5)])),
    ("polygon", Shape.polygons([[(-1, 1), (1, 1), (0, -1), (0, -1)]])[0]),
    ("polygon", Shape.even_odd([SQUARE, np.multiply(SQUARE, 0.5)])),
    ("polyline", Shape.polyline([(-1, 2), (0, 1), (1, 2)])),
    ("compound", Shape.compound([Shape.circle(1), Shape.circle(2).transformed((5, 0))])),
    ("tiles", Shape.mask([[True, True], [False, False], [False, True]])),
    ("tiles", Shape.tiles([[0, 1], [1, 0], [0, 1]], (3, 0.5))),
    ("mesh", Shape.mesh(SQUARE, [(0, 1, 2), (0, 2, 3)])),
    ("sphere", Shape.sphere(1)),
    ("sphere", Shape.spheres([1])[0]),
    ("point", Shape.point((0, 1, 0))),
    ("segment", Shape.segment((-1, 1, 0), (1, 1, 0))),
    ("capsule", Shape.capsule((0, 0, -1), (0, 0, 1), 1)),
    ("aabb", Shape.cuboid((4, 2, 6))),
    ("triangle", Shape.triangle((-1, 1, -1), (1, 1, -1), (0, 1, 1))),
    ("hull", Shape.convex_hull([*CUBE, (0, -3, 0)])),
    ("mesh", Shape.mesh(CUBE, np.array([(2, 3, 7), (2, 7, 6)], np.uint16))),
    ("mesh", Shape.height_field([[1, 2, 3], [4, 5, 6]], 2)),
    ("compound", Shape.compound([Shape.sphere(1), Shape.sphere(2).transformed((5, 0, 0))])),
]


@pytest.mark.parametrize(("kind", "shape"), SHAPES, ids=[kind for kind, _ in SHAPES])
def test_every_shape_is_where_it_should_be_also_after_a_pickle(kind, shape, dtype):
    world = World(shape.dimensions, dtype=dtype)
    loaded = pickle.loads(pickle.dumps(shape))
    world.insert(loaded)
    assert world.cast_ray(at(world, 0, 9), at(world, 0, -1)).t == pytest.approx(8)
    assert (loaded.kind, loaded, hash(loaded)) == (kind, shape, hash(shape))


def test_a_map_is_indexed_by_row_and_then_column(random):
    solid = random.random((9, 14)) < 0.5
    world = World()
    level = world.insert(Shape.tiles(np.asfortranarray(solid), 2), static=True)
    solid[3, 11] ^= True
    world.set_tile(level, 11, 3, solid[3, 11])
    centers = 2 * np.argwhere(np.ones_like(solid))[:, ::-1] + 1
    assert_array_equal(world.bodies_at(centers)[:, 0], np.flatnonzero(solid))


def test_pygames_masks_meet_as_they_do_there(random):
    masks = [pygame.Mask(size) for size in ((70, 9), (5, 12))]
    for mask in masks:
        for pixel in np.argwhere(random.random(mask.get_size()) < 0.2):
            mask.set_at(pixel.tolist())
    offsets = [(x, y) for x in range(-6, 72) for y in range(-13, 11)]
    world = World(touching_is_contact=False)
    world.insert(Shape.mask(masks[0]), pygame.Vector2(0, 0), static=True)
    world.insert(Shape.mask(masks[1]), offsets, layers=2, layer_mask=1)
    world.detect()
    assert (world.contacts().b - 1).tolist() == [i for i, at in enumerate(offsets) if masks[0].overlap(masks[1], at)]


def test_the_columns_of_a_table_have_one_axis(world):
    world.insert(ball(world, 1), [at(world, 0), at(world, 0, 1)])
    world.detect()
    columns = world.contacts(details=True).columns()
    assert {column.shape for column in columns.values()} == {(1,)}
    assert (columns["normal_y"], columns["points_1_x"], columns["points_1_y"]) == (1, 0, 0.5)


def test_a_fast_body_hits_what_it_passes(world):
    wall = world.insert(slab(world, (5, -1), (5, 1)), static=True)
    bullets = world.insert(ball(world, 1), [at(world, 0), at(world, 0, 5)], fast=True)
    world.set_positions(bullets, [at(world, 16), at(world, 16, 5)])
    world.detect()
    hits = world.first_hit(bullets)
    assert (hits.body.tolist(), hits.id.tolist(), hits.t.tolist()) == (bullets.tolist(), [wall, -1], [0.25, np.inf])
    assert_allclose(hits.position, [at(world, 4), [np.nan] * world.dimensions], atol=1e-4)
    assert (world.first_hit(bullets[0]).normal, world.first_hit(bullets[1])) == (at(world, -1), None)
    assert world.contacts(details=True).time_of_impact.tolist() == [0.25]
    world.teleport(bullets[0], at(world, 0))
    world.detect()
    assert world.first_hit(bullets[0]) is None


@pytest.mark.parametrize(
    ("style", "end"), [({}, (0.567, 0.5)), ({"step": 0.3, "ground_snap": 0.3}, (4, 0.75)), ({"layers": 1}, (4, 0.5))]
)
def test_a_character_climbs_a_stair_if_it_may(world, style, end):
    world.insert([slab(world, (-9, -1), (9, 0)), slab(world, (1, 0), (9, 0.25))], static=True, layers=[1, 2])
    hero = world.insert(ball(world, 0.5), at(world, 0, 0.5))
    velocity = at(world, 0)
    for _ in range(60):
        slid = world.move_and_slide(hero, at(world, 4, velocity[1] - 0.5), 1 / 60, up=at(world, 0, 1), **style)
        velocity = slid.velocity
        assert slid.on_floor
    assert slid.position == world.positions(hero) == pytest.approx(at(world, *end), abs=1e-3)


def test_characters_push_drop_through_and_ride(world):
    up = at(world, 0, 1)
    lift = world.insert(slab(world, (-9, -1), (9, 0)), one_way=up, mass=np.inf)
    hero, crate = world.insert(slab(world, (-0.5, 0), (0.5, 1)), [at(world, 0), at(world, 1.5)], mass=3)
    assert world.move_and_slide(hero, at(world, 1, -1), up=up, push=2).on_wall
    assert world.move_and_slide(hero, at(world, 1, -1), up=up, push=3).floor == lift
    assert world.positions(crate) == pytest.approx(at(world, 2.5), abs=1e-4)
    world.set_positions(lift, at(world, -2))
    assert world.move_and_slide(hero, at(world, 0, -1), up=up, carry=True).motion == pytest.approx(
        at(world, -2), abs=1e-4
    )
    assert world.move_and_slide(hero, at(world, 0, -3), up=up, drop_through=True).position[1] == pytest.approx(
        -3, abs=1e-4
    )


def test_many_characters_move_in_one_call(world):
    wall = world.insert(slab(world, (3, -9), (4, 1)), static=True)
    ids = world.insert(ball(world, 0.5), [at(world, 0, 5), at(world, 0)])
    slid = world.move_and_slide(ids, at(world, 6))
    assert_allclose(slid.position, [at(world, 6, 5), at(world, 2.5)], atol=1e-4)
    assert_allclose(slid.velocity, [at(world, 6), at(world, 0)])
    assert (slid.on_wall.tolist(), slid.hits.query.tolist(), slid.hits.id.tolist()) == ([False, True], [1], [wall])
    assert [(row.on_wall, row.hits.id.tolist()) for row in slid] == [(False, []), (True, [wall])]


def test_relax_frees_a_crowd(world, random):
    world.insert(ball(world, 0.5), random.uniform(0, 8, (40, world.dimensions)))
    world.relax(200)
    assert not cKDTree(world.positions()).query_pairs(0.999)


def test_the_past_stays_as_it_was(world):
    world.keep_history(3)
    runner = world.insert(ball(world, 0.5))
    for x in range(5):
        world.set_positions(runner, at(world, 10 * x))
        world.detect()
    past = world.at(3.5)
    world.remove(runner)
    world.detect()
    assert (len(past), past.positions(runner), len(world)) == (1, at(world, 25), 0)
    assert past.cast_ray(at(world, 25, 9), at(world, 0, -1)).id == runner
    with pytest.raises(ValueError, match="holds frames 4 to 6"):
        world.at(1)
    with pytest.raises(ValueError, match="keep_history"):
        World().at(1)


@pytest.mark.parametrize(
    "snapshot", [World.copy, copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))]
)
def test_a_snapshot_plays_on_alike(world, snapshot, random):
    world.period = 12
    world.keep_history(2)
    ids = world.insert(ball(world, 0.5), random.uniform(0, 12, (200, world.dimensions)))
    world.remove(ids[:9])
    world.detect()
    twin = snapshot(world)
    moves = random.uniform(0, 12, (191, world.dimensions))
    for one in (world, twin):
        assert one.frame == 1
        one.set_positions(ids[9:], moves)
        one.insert(ball(world, 1))
        one.detect()
    assert (twin.dtype, twin.period, list(twin.events())) == (world.dtype, world.period, list(world.events()))
    assert twin.to_bytes() == world.to_bytes()


class Level(World):
    pass


@pytest.mark.parametrize("snapshot", [Level.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_subclass_keeps_its_attributes(snapshot):
    level = Level()
    level.name = "caves"
    assert (type(snapshot(level)), snapshot(level).name) == (Level, "caves")


def test_pickles_name_nothing_private():
    assert b"jostle._" not in pickle.dumps([World(), Shape.circle(1), jostle.Particles(), World().contacts()], 2)


def test_a_pickle_of_the_first_release_opens():
    world, shape, particles = pickle.loads((Path(__file__).parent / "first.pickle").read_bytes())
    assert list(world.contacts()) == [jostle.Contact(0, 1, (1.0, 0.0), 0.5)]
    assert (shape, particles.skin, particles.period) == (Shape.cuboid((1, 2, 3)), 0.5, (9, None))


def test_the_saves_of_rust_open():
    saves = list((Path(__file__).parents[2] / "jostle/tests/saves/1").glob("*.save"))
    kinds = {(world.dimensions, world.dtype) for save in saves if len(world := World.from_bytes(save.read_bytes()))}
    assert len(kinds) == 4


def test_a_world_shows_itself(world):
    world.insert(ball(world, 1), [at(world, 0), at(world, 1)])
    world.detect()
    assert ElementTree.fromstring(world._repr_svg_()).tag.endswith("svg")
    texts = list(ElementTree.fromstring(world.to_svg(title="<b> & co", labels=True)).itertext())
    assert {"<b> & co", "0", "1"} <= set(texts)
    lines, ids = world.debug_lines()
    assert_allclose(np.linalg.norm(lines - world.positions(ids)[:, None], axis=2), 1, rtol=1e-5)
    world.insert(ball(world, 1), np.zeros((20_000, world.dimensions)))
    assert world._repr_svg_() is None
