//! The contacts for a solver, and what links them to the frame before.

use jostle::{
    Body, Body3, BodyId, Error, Options, Pose, Shape, Shape3, Vec2, Vec3, World, World3,
    glam::vec2, manifolds,
};
use jostle_scenes::Random;

use crate::model::random_shape;
use crate::stage::{Stage, assert_near, cube, disc, line, map, slab};
use crate::{insert_all, on_threads};

#[test]
fn an_inside_corner_is_two_surfaces_and_each_point_has_its_depth() {
    for level in [
        map("...#/...#/...#/####", 1.0),
        line(&[[0.0, 1.0], [3.0, 1.0], [3.0, 4.0]]),
    ] {
        let mut found = manifolds(&level, Vec2::ZERO, &disc(), vec2(2.625, 1.25), 0.0);
        found.sort_by(|a, b| a.depth().total_cmp(&b.depth()));
        let summary = Vec::from_iter(
            found
                .iter()
                .map(|each| (each.normal(), each.depth(), each.points()[0].position())),
        );
        assert_eq!(
            summary,
            [
                (Vec2::NEG_X, 0.125, vec2(3.0625, 1.25)),
                (Vec2::Y, 0.25, vec2(2.625, 0.875))
            ]
        );

        let tilted = Pose::new(vec2(1.3, 1.5), 0.1);
        let depths = |margin: f32| {
            let [floor] = manifolds(&level, Vec2::ZERO, &cube(), tilted, margin)[..] else {
                panic!()
            };
            let mut depths = Vec::from_iter(floor.points().iter().map(|point| point.depth()));
            depths.sort_by(|a, b| b.total_cmp(a));
            depths
        };
        let depth_of = |x: f32| 1.0 - tilted.transform_point(vec2(x, -0.5)).y;
        assert_eq!(depths(0.0).len(), 1);
        assert_near(
            Vec2::from_slice(&depths(0.1)),
            [depth_of(-0.5), depth_of(0.5)],
        );
    }
}

#[test]
fn a_margin_reports_near_misses_and_changes_no_contact() {
    let mut stage = Stage::new([slab([-9.0, -1.0], [9.0, 0.0])], disc(), [0.0, 0.75]);
    stage.add(Body::new(disc(), vec2(0.0, 1.875)));
    for (margin, gaps) in [
        (Some(0.25), &[0.25, 0.125][..]),
        (Some(0.2), &[0.125]),
        (Some(0.0), &[]),
        (Some(0.2), &[0.125]),
        (None, &[]),
    ] {
        stage.world.set_manifold_margin(margin).unwrap();
        stage.world.detect().unwrap();
        assert_eq!(
            Vec::from_iter(
                stage
                    .world
                    .manifolds()
                    .iter()
                    .map(|row| -row.points()[0].depth())
            ),
            gaps
        );
        assert!(stage.world.contacts().is_empty());
    }
    for margin in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(
            stage.world.set_manifold_margin(Some(margin)),
            Err(Error::OutOfRange(_))
        ));
    }
    assert!(manifolds(&disc(), Vec2::ZERO, &disc(), Vec2::ZERO, f32::NAN).is_empty());
    assert!(manifolds(&disc(), Vec2::NAN, &disc(), Vec2::ZERO, 0.0).is_empty());
}

#[test]
fn ids_last_while_a_box_rocks_and_slides_over_seams() {
    let zigzag = (0..=20)
        .map(|x| [x as f32, 1.0])
        .chain((0..=7).rev().map(|x| [x as f32 * 3.0, -((x % 2) as f32)]));
    for level in [
        map(&"#".repeat(20), 1.0),
        crate::stage::area(&Vec::from_iter(zigzag)),
        slab([0.0; 2], [20.0, 1.0]),
    ] {
        let mut stage = Stage::new([level], cube(), [1.0, 1.5]);
        stage.world.set_manifold_margin(Some(0.05)).unwrap();
        let mut first = None;
        for frame in 0..400 {
            let pose = Pose::new(
                vec2(1.0 + frame as f32 * 0.04, 1.499),
                0.01 * (frame % 3 - 1) as f32,
            );
            stage.world.set_pose(stage.hero, pose).unwrap();
            stage.world.detect().unwrap();
            let [row] = stage.world.manifolds() else {
                panic!("{:?}", stage.world.manifolds())
            };
            assert_eq!(row.previous_index(), (frame > 0).then_some(0));
            let ids = Vec::from_iter(
                row.points()
                    .iter()
                    .map(|point| (point.position().x < pose.position().x, point.id())),
            );
            assert_ne!(ids[0].1, ids[1].1);
            assert_eq!(first.get_or_insert(ids.clone()), &ids);
        }
    }
}

#[test]
fn teeth_are_surfaces_of_their_own_and_a_buried_shape_has_its_way_out() {
    let found = manifolds(
        &map("#.#.#/#####", 1.0),
        Vec2::ZERO,
        &slab([0.0, 0.0], [5.0, 1.0]),
        vec2(0.0, 1.99),
        0.0,
    );
    let mut ids = Vec::from_iter(
        found
            .iter()
            .flat_map(|each| each.points())
            .map(|point| point.id()),
    );
    ids.sort_unstable();
    ids.dedup();
    assert_eq!((found.len(), ids.len()), (3, 6));

    let rock = Shape::compound((0..49).map(|k| {
        slab([0.0; 2], [1.0; 2])
            .translated(vec2((k % 7) as f32, (k / 7) as f32))
            .unwrap()
    }))
    .unwrap();
    let [way_out] = manifolds(&rock, Vec2::ZERO, &disc(), vec2(3.5, 4.5), 0.0)[..] else {
        panic!()
    };
    assert_eq!((way_out.normal(), way_out.depth()), (Vec2::Y, 3.0));
}

#[test]
fn convex_shapes_have_the_manifold_of_their_contact() {
    let mut random = Random::new(8);
    let mut met = 0;
    for _ in 0..20_000 {
        let [a, b] = [0; 2].map(|_| random_shape(&mut random));
        let [here, there] =
            [0; 2].map(|_| Pose::new(random.point(-1.0, 1.0), random.between(-3.0, 3.0)));
        let found = manifolds(&a, here, &b, there, 0.0);
        let contact = jostle::contact(&a, here, &b, there);
        assert_eq!(found.is_empty(), contact.is_none());
        let is_convex = |shape: &Shape| jostle_geometry::plane::hull_of(shape).is_some();
        if let Some(contact) = contact.filter(|_| is_convex(&a) && is_convex(&b)) {
            assert!(
                found.len() == 1 && (found[0].depth() - contact.depth()).abs() < 1e-5,
                "{found:?} {contact:?}"
            );
            met += 1;
        }
    }
    assert!(met > 1000, "{met}");
}

/// Plays random edits, and returns every frame's table.
fn tables(checks_each_frame: bool) -> String {
    let mut random = Random::new(9);
    let mut world = World::with_options(Options::default());
    world.set_manifold_margin(Some(0.1)).unwrap();
    let body = |random: &mut Random| {
        Body::new(
            random_shape(random),
            Pose::new(random.point(0.0, 45.0), random.between(-3.0, 3.0)),
        )
    };
    let mut ids = insert_all(
        &mut world,
        (0..900).map(|k| {
            body(&mut random)
                .with_sensor(k % 50 == 0)
                .with_static(k % 9 == 0)
        }),
    );
    let mut printed = String::new();
    for frame in 0..12 {
        let (contacts, rows) = (world.contacts().to_vec(), world.manifolds().to_vec());
        for _ in 0..[0, 5, 400][frame % 3] {
            let index = 1 + 9 * random.below(100) + random.below(if frame < 8 { 8 } else { 1 })
                - usize::from(frame >= 8);
            if random.below(10) == 0 {
                world.remove(ids[index]).unwrap();
                ids[index] = world.insert(body(&mut random)).unwrap();
            } else {
                let at = world.pose(ids[index]).unwrap().position();
                world
                    .set_position(ids[index], at + random.point(-0.1, 0.1))
                    .unwrap();
            }
        }
        world.detect().unwrap();
        printed += &format!("{:?}", world.manifolds());
        if checks_each_frame {
            assert_is_linked(&world, &contacts, &rows);
            let mut fresh = World::new();
            fresh.set_manifold_margin(Some(0.1)).unwrap();
            fresh.apply(&world.changes_since(0).unwrap()).unwrap();
            fresh.detect().unwrap();
            let rows = |world: &World| {
                Vec::from_iter(
                    world
                        .manifolds()
                        .iter()
                        .map(|row| (row.a(), row.b(), row.normal(), row.points().to_vec())),
                )
            };
            assert!(rows(&world).len() > 300 && rows(&world) == rows(&fresh));
            assert_has_every_pair_of_movers(&world);
        }
    }
    printed
}

fn assert_is_linked(world: &World, contacts: &[jostle::Contact], rows: &[jostle::BodyManifold]) {
    let index_of = |now: &jostle::Contact| {
        contacts
            .iter()
            .position(|old| (old.a(), old.b()) == (now.a(), now.b()))
            .map(|index| index as u32)
    };
    assert_eq!(
        world.previous_indices(),
        Vec::from_iter(world.contacts().iter().map(index_of))
    );
    for now in world.manifolds() {
        let shares_an_id = |old: &jostle::BodyManifold| {
            old.points()
                .iter()
                .any(|a| now.points().iter().any(|b| a.id() == b.id()))
        };
        assert_eq!(
            now.previous_index().map(|index| index as usize),
            rows.iter()
                .position(|old| (old.a(), old.b()) == (now.a(), now.b()) && shares_an_id(old))
        );
    }
}

fn assert_has_every_pair_of_movers(world: &World) {
    let movers: Vec<(BodyId, Body)> = world
        .bodies()
        .filter(|(_, body)| !body.is_static() && !body.is_sensor())
        .collect();
    let mut expected = Vec::new();
    for (index, (id_a, a)) in movers.iter().enumerate() {
        for (id_b, b) in movers[index + 1..]
            .iter()
            .filter(|(_, b)| b.pose().position().distance(a.pose().position()) < 9.0)
        {
            expected.extend(
                manifolds(a.shape(), a.pose(), b.shape(), b.pose(), 0.1)
                    .iter()
                    .map(|each| (*id_a, *id_b, each.points().to_vec())),
            );
        }
    }
    let is_static = |id: BodyId| world.body(id).unwrap().is_static();
    let rows = world
        .manifolds()
        .iter()
        .filter(|row| !is_static(row.a()) && !is_static(row.b()));
    assert!(
        rows.map(|row| (row.a(), row.b(), row.points().to_vec()))
            .eq(expected)
    );
}

#[test]
fn the_table_is_that_of_a_fresh_world_on_any_threads() {
    assert!(on_threads(1, || tables(true)) == on_threads(4, || tables(false)));
}

#[test]
fn boxes_in_space_meet_in_four_points() {
    let mut world = World3::new();
    world.set_manifold_margin(Some(0.5)).unwrap();
    let cuboid = Shape3::cuboid(Vec3::splat(2.0)).unwrap();
    world
        .insert(Body3::new(cuboid.clone(), Vec3::ZERO))
        .unwrap();
    world
        .insert(Body3::new(cuboid, Vec3::new(0.5, 1.75, -1.0)))
        .unwrap();
    world
        .insert(Body3::new(
            Shape3::sphere(1.0).unwrap(),
            Vec3::new(0.0, -2.25, 0.0),
        ))
        .unwrap();
    world.detect().unwrap();
    let points = |index: usize| {
        Vec::from_iter(
            world.manifolds()[index]
                .points()
                .iter()
                .map(|point| (point.position().to_array(), point.depth())),
        )
    };
    assert_eq!(
        points(0),
        [[-0.5, -1.0], [1.0, -1.0], [-0.5, 0.0], [1.0, 0.0]].map(|[x, z]| ([x, 0.875, z], 0.25))
    );
    assert_eq!(points(1), [([0.0, -1.125, 0.0], -0.25)]);
    assert_eq!(
        Vec::from_iter(world.manifolds().iter().map(|row| row.normal())),
        [Vec3::Y, Vec3::NEG_Y]
    );
}

#[test]
fn the_cracks_of_a_floor_that_was_laid_by_sums_are_no_surfaces() {
    let mut stage = Stage::new([], cube(), [0.0; 2]);
    for x in (0..133).map(|index| index as f32 * 0.3 - 20.0) {
        stage.add(
            Body::new(Shape::rectangle(Vec2::splat(0.3)).unwrap(), vec2(x, -0.15))
                .with_static(true),
        );
    }
    stage.world.set_manifold_margin(Some(0.1)).unwrap();
    for frame in 0..1000 {
        stage
            .world
            .set_position(stage.hero, vec2(frame as f32 * 0.037 - 19.0, 0.499))
            .unwrap();
        stage.world.detect().unwrap();
        let rows = stage.world.manifolds();
        assert!(
            rows.iter().all(|row| row.normal() == Vec2::NEG_Y),
            "{rows:?}"
        );
        assert_eq!(rows.iter().map(|row| row.points().len()).sum::<usize>(), 2);
    }
}

#[test]
fn the_free_function_in_space_has_a_margin_and_two_sides() {
    let cuboid = Shape3::cuboid(Vec3::splat(2.0)).unwrap();
    let near_miss =
        |margin: f32| jostle::manifolds3(&cuboid, Vec3::ZERO, &cuboid, Vec3::X * 2.25, margin);
    assert!(
        [0.0, 0.2, -1.0, f32::NAN]
            .map(near_miss)
            .iter()
            .all(Vec::is_empty)
    );
    let [found] = near_miss(0.25)[..] else {
        panic!()
    };
    assert_eq!(
        (found.normal(), found.depth(), found.points().len()),
        (Vec3::X, -0.25, 4)
    );
    assert_eq!(
        (found.flipped().normal(), found.flipped().points()),
        (Vec3::NEG_X, found.points())
    );
}
