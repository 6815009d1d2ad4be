//! Characters, and crowds among walls.

use jostle::glam::{dvec2, dvec3, vec2};
use jostle::{
    Body, DVec2, Mask, Pose, Shape, Shape3, Slide, Slide3, Vec2, Vec3, WideWorld, WideWorld3,
    World, World3,
};
use jostle_scenes::{Random, hills};

use super::borders::torus;
use crate::ball;
use crate::stage::{SIDE, area, cube, heroes, line, map, slab, wall};

const FAR: DVec2 = dvec2(1e9, -4.5e6);
const PERIOD: f32 = 12.0;

/// Levels whose two ends fit together. Each has a step up at its border, or a flat floor there.
fn levels() -> Vec<Vec<Shape>> {
    let hill = [[0.0, 1.0], [3.0, 1.0], [5.0, 2.0], [8.0, 1.0], [12.0, 1.0]];
    let stairs = Mask::from_fn(48, 8, |x, y| {
        y < 4 || (y < 5 && x < 20) || (y < 6 && (4..12).contains(&x))
    });
    vec![
        vec![map("############", 1.0)],
        vec![Shape::tiles(stairs.unwrap(), Vec2::splat(0.25)).unwrap()],
        vec![line(&hill)],
        vec![area(&[&hill[..], &[[12.0, 0.0], [0.0, 0.0]]].concat())],
        vec![
            slab([0.0, 0.0], [4.1, 1.0]),
            slab([4.1, 0.0], [12.0, 1.0]),
            slab([11.0, 1.0], [13.0, 1.2]),
        ],
    ]
}

#[test]
fn a_character_walks_round_the_world_and_far_out_as_along_a_plain_level() {
    let slide = SIDE.with_step(0.3).with_ground_snap(0.3);
    for (number, level) in levels().into_iter().enumerate() {
        for (hero, pace) in heroes()
            .into_iter()
            .flat_map(|hero| [(hero.clone(), 0.1307), (hero, -0.3119)])
        {
            let start = vec2(9.5, 1.5);
            let mut plain = World::new();
            let mut wide = WideWorld::new();
            let mut round = World::new();
            round.set_period([Some(PERIOD), None]).unwrap();
            let mut both = WideWorld::new();
            both.set_period([Some(PERIOD.into()), None]).unwrap();
            let id = plain.insert(Body::new(hero.clone(), start)).unwrap();
            round.insert(Body::new(hero.clone(), start)).unwrap();
            for world in [&mut wide, &mut both] {
                world
                    .insert(Body::wide(hero.clone(), FAR + start.as_dvec2()))
                    .unwrap();
            }
            for solid in level.iter().cloned().map(wall) {
                for at in (-5..5).map(|image| Vec2::X * PERIOD * image as f32) {
                    plain.insert(solid.clone().with_pose(at)).unwrap();
                    wide.insert(solid.clone().with_wide_pose(FAR + at.as_dvec2()))
                        .unwrap();
                }
                both.insert(solid.clone().with_wide_pose(FAR)).unwrap();
                round.insert(solid).unwrap();
            }

            for step in 0..200 {
                let motion = vec2(pace, -0.05);
                let expected = plain.move_and_slide(id, motion, slide).unwrap();
                assert!(expected.on_floor() && (expected.motion().x - pace).abs() < 1e-3);
                let near = round.move_and_slide(id, motion, slide).unwrap();
                let far = [&mut wide, &mut both]
                    .map(|world| world.move_and_slide(id, motion, slide).unwrap());
                for (motion, on_floor, on_wall) in
                    [(near.motion(), near.on_floor(), near.on_wall())]
                        .into_iter()
                        .chain(
                            far.iter()
                                .map(|slid| (slid.motion(), slid.on_floor(), slid.on_wall())),
                        )
                {
                    assert!(
                        on_floor && !on_wall && motion.distance(expected.motion()) < 5e-3,
                        "level {number}, step {step}: {motion} for {}",
                        expected.motion()
                    );
                }
                let floor = far[0].floor().unwrap().point() - wide.pose(id).unwrap().position();
                assert!(floor.length() < 1.0);
                round
                    .set_position(id, round.wrapped(round.pose(id).unwrap().position()))
                    .unwrap();
            }
        }
    }
}

#[test]
fn a_platform_carries_its_rider_and_a_crate_is_pushed_across_the_border() {
    let mut world = torus(PERIOD);
    let raft = world
        .insert(Body::new(slab([-2.0, -0.5], [2.0, 0.0]), vec2(9.0, 3.0)).with_one_way(Vec2::Y))
        .unwrap();
    let rider = world.insert(Body::new(cube(), vec2(10.0, 3.5))).unwrap();
    world.insert(wall(slab([0.0, 0.0], [PERIOD, 1.0]))).unwrap();
    let [pusher, load] =
        [9.0, 10.0].map(|x| world.insert(Body::new(cube(), vec2(x, 1.5))).unwrap());
    let at = |world: &World, id| world.pose(id).unwrap().position();
    for step in 0..150 {
        assert!(
            world
                .move_and_slide(rider, vec2(0.0, -0.01), SIDE.with_carry(true))
                .unwrap()
                .on_floor()
        );
        assert!(
            world
                .displacement(at(&world, raft), at(&world, rider))
                .distance(vec2(1.0, 0.5))
                < 1e-3,
            "{step}"
        );
        assert_eq!(
            world
                .move_and_slide(pusher, vec2(0.2, -0.01), SIDE.with_push(1.0))
                .unwrap()
                .pushed(),
            [load]
        );
        assert!(
            world
                .displacement(at(&world, pusher), at(&world, load))
                .distance(Vec2::X)
                < 1e-3
        );
        world
            .set_position(raft, at(&world, raft) + vec2(0.17, 0.01))
            .unwrap();
        for id in [raft, rider, pusher, load] {
            world
                .set_position(id, world.wrapped(at(&world, id)))
                .unwrap();
        }
    }
}

/// Its position in the character's coordinates needs more than `f32`.
#[test]
fn a_character_rests_on_ground_whose_origin_is_far_off() {
    let mut world = WideWorld::new();
    let ground = slab([0.0, 0.0], [40_000.0, 30_000.0]);
    world.insert(wall(ground).with_wide_pose(FAR)).unwrap();
    let hero = world
        .insert(Body::wide(
            Shape::circle(0.1).unwrap(),
            FAR + dvec2(35_000.0, 30_000.234),
        ))
        .unwrap();
    for step in 0..100 {
        let slid = world
            .move_and_slide(hero, vec2(0.0123, -0.05), SIDE)
            .unwrap();
        let height = world.pose(hero).unwrap().position().y - FAR.y - 30_000.0;
        assert!(
            step < 3 || (slid.on_floor() && (height - 0.1).abs() < 1e-5),
            "{height}"
        );
    }
    world
        .set_position(hero, FAR + dvec2(35_000.0, 30_000.078))
        .unwrap();
    world.relax(1).unwrap();
    assert!((world.pose(hero).unwrap().position().y - FAR.y - 30_000.1).abs() < 1e-5);
}

#[test]
fn thin_walls_hold_on_the_border_and_far_out() {
    let random = &mut Random::new(1);
    let pen = line(&[
        [-2.0, 0.0],
        [0.1, -2.3],
        [2.0, 0.0],
        [0.0, 2.0],
        [-2.0, 0.0],
    ]);
    let is_in_pen = |way: Vec2| way.x.abs() + way.y.abs() < 2.5;
    for shape in [
        Shape::default(),
        Shape::circle(0.2).unwrap(),
        slab([-0.2, -0.1], [0.2, 0.1]),
    ] {
        let mut round = torus(PERIOD);
        let mut wide = WideWorld::new();
        let turn = Pose::new(Vec2::ZERO, 0.01);
        round.insert(wall(pen.clone()).with_pose(turn)).unwrap();
        wide.insert(
            wall(pen.clone()).with_wide_pose(jostle::WidePose::from(turn).with_position(FAR)),
        )
        .unwrap();
        let hero = round.insert(Body::new(shape.clone(), Vec2::ZERO)).unwrap();
        wide.insert(Body::wide(shape, FAR)).unwrap();
        for _ in 0..1500 {
            let motion = random.point(-3.0, 3.0);
            round.move_and_slide(hero, motion, Slide::TOP_DOWN).unwrap();
            wide.move_and_slide(hero, motion, Slide::TOP_DOWN).unwrap();
            let position = round.wrapped(round.pose(hero).unwrap().position());
            round.set_position(hero, position).unwrap();
            assert!(is_in_pen(round.displacement(Vec2::ZERO, position)));
            assert!(is_in_pen(
                wide.pose(hero).unwrap().relative_to(FAR).position()
            ));
        }

        // Far too many for the pen.
        let crowd: Vec<_> = (0..150).map(|_| random.point(-0.7, 0.7)).collect();
        let ids = round
            .insert_many(
                crowd
                    .iter()
                    .map(|&at| ball(0.25, 0.0, 0.0).with_pose(at.rem_euclid(Vec2::splat(PERIOD)))),
            )
            .unwrap();
        wide.insert_many(
            crowd
                .iter()
                .map(|at| ball(0.25, 0.0, 0.0).with_wide_pose(FAR + at.as_dvec2())),
        )
        .unwrap();
        round.relax(30).unwrap();
        wide.relax(30).unwrap();
        let near: Vec<_> = ids
            .iter()
            .map(|&id| round.displacement(Vec2::ZERO, round.pose(id).unwrap().position()))
            .collect();
        let far: Vec<_> = ids
            .iter()
            .map(|&id| wide.pose(id).unwrap().relative_to(FAR).position())
            .collect();
        for ways in [near, far] {
            assert!(
                ways.iter().all(|&way| is_in_pen(way)) && ways.iter().any(|way| way.length() > 1.5)
            );
        }
    }
}

#[test]
fn a_character_in_space_walks_over_hills_far_out_and_across_a_border() {
    let far = dvec3(1e9, 2e7, -3e8);
    let hero = Shape3::capsule(Vec3::ZERO, Vec3::Y, 0.3).unwrap();
    let start = Vec3::new(3.0, 4.0, 3.0);
    let mut plain = World3::new();
    let mut wide = WideWorld3::new();
    let mut round = World3::new();
    round.set_period([Some(10.0), None, Some(10.0)]).unwrap();
    let id = plain.insert(Body::new(hero.clone(), start)).unwrap();
    wide.insert(Body::wide(hero.clone(), far + start.as_dvec3()))
        .unwrap();
    round
        .insert(Body::new(hero, Vec3::new(3.0, 0.3, 3.0)))
        .unwrap();
    plain
        .insert(Body::new(hills(20), Vec3::ZERO).with_static(true))
        .unwrap();
    wide.insert(Body::wide(hills(20), far).with_static(true))
        .unwrap();
    let corners = [
        [0.0, 0.0, 0.0],
        [10.0, 0.0, 0.0],
        [10.0, 0.0, 10.0],
        [0.0, 0.0, 10.0],
    ]
    .map(Vec3::from);
    let floor = Shape3::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
    round
        .insert(Body::new(floor, Vec3::ZERO).with_static(true))
        .unwrap();

    let slide = Slide3::walking(Vec3::Y)
        .with_max_slope(1.3)
        .with_ground_snap(0.5);
    for _ in 0..120 {
        let motion = Vec3::new(0.1, -0.2, 0.07);
        plain.move_and_slide(id, motion, slide).unwrap();
        wide.move_and_slide(id, motion, slide).unwrap();
        assert!(
            wide.pose(id)
                .unwrap()
                .relative_to(far)
                .position()
                .distance(plain.pose(id).unwrap().position())
                < 5e-3
        );
        let slid = round.move_and_slide(id, motion * 3.0, slide).unwrap();
        assert!(slid.on_floor() && slid.motion().distance(motion.with_y(0.0) * 3.0) < 1e-4);
    }
    assert!(
        plain
            .move_and_slide(id, Vec3::NEG_Y * 0.1, slide)
            .unwrap()
            .on_floor()
    );
}
