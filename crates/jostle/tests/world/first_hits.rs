//! What stops a fast body or a cast.

use std::f32::consts::{FRAC_PI_2, PI};

use jostle::{
    Aabb3, Body, Body3, Change, Error, Filter, Pose, Ray, Relation, Shape, Shape3, Vec2, Vec3,
    World, World3, glam::vec2, relate, response,
};
use jostle_scenes::Random;

use crate::model::random_shape;
use crate::stage::{Stage, area, assert_near, line, map, slab, wall};
use crate::{ball, insert_all, world_of};

#[test]
fn the_floor_hides_no_wall_of_the_same_map() {
    for from in [[2.5, 1.375], [2.5, 1.25], [2.5, 1.249], [0.5, 1.25]] {
        let mut world = World::new();
        let level = wall(map(".....#..../.....#..../..########", 1.0));
        let [level, shot] = insert_all(
            &mut world,
            [level, ball(0.25, from[0], from[1]).with_fast(true)],
        )[..] else {
            panic!()
        };
        let to = vec2(8.5, from[1]);
        world.set_position(shot, to).unwrap();
        world.detect().unwrap();
        let contact = world.contacts_of(shot).next().unwrap();
        assert_near(to - contact.normal() * contact.depth(), [4.75, from[1]]);
        let hit = world.first_hit(shot).unwrap();
        assert_eq!(
            (hit.id(), hit.normal(), Some(hit.t())),
            (level, Vec2::NEG_X, contact.time_of_impact())
        );
        assert_near(hit.pose().position(), [4.75, from[1]]);
        assert_eq!(world.first_hit(level), None);
        world.detect().unwrap();
        assert_eq!(world.first_hit(shot), None);
    }
}

#[test]
fn sensors_and_the_backs_of_one_way_bodies_stop_nothing() {
    let mut world = World::new();
    let gate = |x: f32| wall(line(&[[x, -1.0], [x, 1.0]]));
    let bodies = [
        gate(4.0),
        gate(3.0).with_one_way(Vec2::NEG_X),
        gate(2.0).with_one_way(Vec2::X),
        gate(1.0).with_sensor(true),
        ball(0.1, 0.0, 0.0).with_fast(true),
    ];
    let ids = insert_all(&mut world, bodies);
    world.set_position(ids[4], vec2(9.0, 0.0)).unwrap();
    world.detect().unwrap();
    assert_eq!(
        (
            world.contacts().len(),
            world.first_hit(ids[4]).unwrap().id()
        ),
        (4, ids[1])
    );
}

#[test]
fn the_guides_balls_stay_in_their_room() {
    let corners = [
        [-9.0, -9.0],
        [9.0, -7.0],
        [2.0, 0.0],
        [9.0, 9.0],
        [-9.0, 6.0],
        [-9.0, -9.0],
    ];
    let floor = area(&corners);
    for (walls, radius) in [
        (vec![line(&corners)], 0.2),
        (corners.windows(2).map(line).collect(), 0.2),
        (vec![line(&corners)], 0.0),
    ] {
        let mut world = World::new();
        insert_all(
            &mut world,
            walls.into_iter().map(|shape| wall(shape).with_layers(2)),
        );
        let mut random = Random::new(4);
        let mut velocities: Vec<Vec2> = (0..200)
            .map(|_| random.direction() * random.between(0.1, 60.0))
            .collect();
        let ids = insert_all(
            &mut world,
            (0..200).map(|_| ball(radius, -2.0, 0.0).with_fast(true).with_layer_mask(2)),
        );
        let mut bounces = 0;
        for _ in 0..300 {
            for (&id, velocity) in ids.iter().zip(&velocities) {
                world
                    .set_position(id, world.pose(id).unwrap().position() + velocity)
                    .unwrap();
            }
            world.detect().unwrap();
            for (&id, velocity) in ids.iter().zip(&mut velocities) {
                if let Some(hit) = world.first_hit(id) {
                    world.teleport(id, hit.pose()).unwrap();
                    *velocity = response::reflect(*velocity, hit.normal());
                    bounces += 1;
                }
                assert_eq!(
                    relate(
                        &floor,
                        Vec2::ZERO,
                        &Shape::default(),
                        world.pose(id).unwrap()
                    ),
                    Relation::Overlapping
                );
            }
        }
        assert!(bounces > 40_000, "{bounces}");
    }
}

#[test]
fn a_spinning_blade_hits_on_request() {
    for (is_swept, is_teleported) in [(true, false), (false, false), (true, true)] {
        let mut leader = World::new();
        leader.keep_history(4);
        let blade = Body::new(line(&[[0.0, 0.0], [4.0, 0.0]]), Vec2::ZERO)
            .with_fast(true)
            .with_swept_turns(is_swept);
        let ids = insert_all(
            &mut leader,
            [wall(Shape::point(vec2(2.0, 2.0)).unwrap()), blade],
        );
        leader.detect().unwrap();
        let turned = Pose::new(Vec2::ZERO, FRAC_PI_2);
        if is_teleported {
            leader.teleport(ids[1], turned)
        } else {
            leader.set_pose(ids[1], turned)
        }
        .unwrap();
        leader.detect().unwrap();
        let hit = leader.first_hit(ids[1]);
        assert_eq!(hit.is_some(), is_swept && !is_teleported);
        if let Some(hit) = hit {
            assert!(
                (hit.t() - 0.5).abs() < 1e-3
                    && (PI / 4.0 - 1e-3..PI / 4.0).contains(&hit.pose().angle()),
                "{hit:?}"
            );
            assert!(
                hit.point().distance(vec2(2.0, 2.0)) < 1e-3
                    && hit.normal().distance(vec2(1.0, -1.0).normalize()) < 1e-3
            );
        }
        let mut follower = World::new();
        follower.apply(&leader.changes_since(0).unwrap()).unwrap();
        follower.detect().unwrap();
        assert_eq!(follower.contacts(), leader.contacts());
    }
}

#[test]
fn swept_turns_agree_with_many_small_steps() {
    let mut random = Random::new(6);
    let mut hits = 0;
    for case in 0..600 {
        let (blade, target) = (random_shape(&mut random), random_shape(&mut random));
        let from = Pose::new(random.point(-2.0, 2.0), random.between(-3.0, 3.0));
        let (motion, turn) = (
            random.direction() * [0.0, 1.0, 8.0][case % 3],
            random.between(-3.0, 3.0),
        );
        let pose_at = |t: f32| Pose::new(from.position() + motion * t, from.angle() + turn * t);
        let gap_at = |t: f32| {
            jostle::distance(&blade, pose_at(t), &target, Vec2::ZERO)
                .unwrap()
                .distance()
        };
        let depth_at = |t: f32| {
            jostle::contact(&blade, pose_at(t), &target, Vec2::ZERO)
                .map_or(0.0, |found| found.depth())
        };
        if gap_at(0.0) == 0.0 {
            continue;
        }
        let mut world = World::new();
        let ids = insert_all(
            &mut world,
            [
                wall(target.clone()),
                Body::new(blade.clone(), from).with_swept_turns(true),
            ],
        );
        world.set_pose(ids[1], pose_at(1.0)).unwrap();
        world.detect().unwrap();
        let hit = world.first_hit(ids[1]).map(|hit| hit.t());
        let mut before = (0..1000).map(|step| step as f32 / 1000.0 * hit.unwrap_or(1.0));
        assert_eq!(
            before.find(|&t| depth_at(t) > 0.02),
            None,
            "case {case} hits at {hit:?}"
        );
        assert!(hit.is_none_or(|t| gap_at(t) < 1e-3), "case {case}");
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 40, "{hits}");
}

#[test]
fn a_closing_ray_from_within_hits_the_next_wall() {
    let trough = area(&[
        [0.0, -1.0],
        [6.0, -1.0],
        [6.0, 3.0],
        [5.0, 3.0],
        [5.0, 0.0],
        [1.0, 0.0],
        [1.0, 3.0],
        [0.0, 3.0],
    ]);
    for level in [map("#....#/#....#/#....#", 1.0), trough] {
        let world = world_of(Default::default(), [wall(level)]);
        for y in [1.5, 2.0] {
            let ray = Ray::new(vec2(0.75, y), Vec2::X);
            assert_eq!(world.cast_ray(ray, 9.0, Filter::ALL).unwrap().t(), 0.0);
            let hit = world
                .cast_ray(ray, 9.0, Filter::ALL.closing_only())
                .unwrap();
            assert_eq!(
                (hit.t(), hit.point(), hit.normal()),
                (4.25, vec2(5.0, y), Vec2::NEG_X)
            );
            assert_eq!(world.cast_ray(ray, 4.125, Filter::ALL.closing_only()), None);
        }
    }
}

#[test]
fn no_ray_leaks_through_a_corner() {
    let square = line(&[[2.0, 4.0], [2.0, 2.0], [4.0, 2.0], [4.0, 4.0], [2.0, 4.0]]);
    let straight = line(&[[0.0, 4.0], [2.0, 2.0], [4.0, 0.0]]);
    for solid in [
        slab([2.0; 2], [4.0; 2]),
        map("..##/..##/..../....", 1.0),
        square,
        straight,
    ] {
        let world = world_of(Default::default(), [wall(solid)]);
        for filter in [Filter::ALL, Filter::ALL.closing_only()] {
            assert_eq!(
                world
                    .cast_ray(Ray::new(Vec2::ZERO, Vec2::ONE), 9.0, filter)
                    .map(|hit| hit.t()),
                Some(2.0)
            );
        }
    }
}

#[test]
fn a_cast_into_an_inside_corner_reports_one_of_its_faces() {
    for level in [
        map("...#/...#/...#/####", 1.0),
        line(&[[0.0, 1.0], [3.0, 1.0], [3.0, 4.0]]),
    ] {
        for hero in crate::stage::heroes() {
            let world = Stage::new([level.clone()], Shape::default(), [-9.0; 2]).world;
            for (motion, normal) in [(vec2(2.0, -1.0), Vec2::NEG_X), (vec2(1.0, -2.0), Vec2::Y)] {
                for (back, filter) in [
                    (0.5, Filter::ALL),
                    (0.0, Filter::ALL),
                    (0.0, Filter::ALL.closing_only()),
                ] {
                    let hit = world
                        .sweep(&hero, vec2(2.5, 1.5) - motion * back, motion, filter)
                        .unwrap();
                    assert_eq!((hit.t(), hit.normal()), (back, normal));
                }
            }
        }
    }
}

#[test]
fn a_box_slides_over_a_floor_of_cubes() {
    for (side, height) in [(1.0, 1.0), (1.0, 1.8), (0.3, 0.7)] {
        let mut world = World3::new();
        for x in (0..9).map(|x| x as f32) {
            let cube = Shape3::aabb(Aabb3::new(
                [x * side, 0.0, 0.0],
                [(x + 1.0) * side, side, side],
            ))
            .unwrap();
            world
                .insert(Body3::new(cube, Vec3::ZERO).with_static(true))
                .unwrap();
        }
        let hero = Shape3::cuboid(Vec3::new(side / 2.0, height, side / 2.0)).unwrap();
        let sweep =
            |from: Vec3, motion: Vec3| world.sweep(&hero, from, motion, Filter::ALL.closing_only());
        for drop in 0..50 {
            let (from, fall) = (
                Vec3::new(side / 2.0, 3.0 + drop as f32 * 0.1, side / 2.0),
                Vec3::Y * -10.0,
            );
            assert_eq!(
                sweep(
                    from + fall * sweep(from, fall).unwrap().t(),
                    Vec3::X * 6.0 * side
                ),
                None
            );
        }
    }
}

#[test]
fn a_fast_point_does_not_slip_between_two_corners() {
    let boxes = vec![slab([2.0, 1.0], [3.0, 2.0]), slab([1.0, 2.0], [2.0, 3.0])];
    for level in [boxes, vec![map("...#/.#../..#./....", 1.0)]] {
        for y in [1.0, 1.0_f32.next_up(), 1.0_f32.next_down()] {
            let mut world = world_of(Default::default(), level.iter().cloned().map(wall));
            let shot = world.insert(ball(0.0, 1.0, y).with_fast(true)).unwrap();
            world.set_position(shot, Vec2::splat(9.0)).unwrap();
            world.detect().unwrap();
            assert_near(world.first_hit(shot).unwrap().pose().position(), [2.0, 2.0]);
        }
    }
}

#[test]
fn a_turn_that_does_not_fit_is_refused() {
    let blade = ball(1.0, 0.0, 0.0).with_swept_turns(true);
    assert!(blade.has_swept_turns() && !blade.clone().with_fast(false).has_swept_turns());
    let changes = world_of(Default::default(), [blade])
        .changes_since(0)
        .unwrap();
    let [inserted, turned @ Change::Turned { id, .. }] = &changes[..] else {
        panic!()
    };
    let mut follower = World::new();
    assert_eq!(
        follower.apply(std::slice::from_ref(turned)),
        Err(Error::OutOfStep(*id))
    );
    let lost = Change::Turned {
        id: *id,
        from: Vec2::NAN.into(),
    };
    assert_eq!(
        follower.apply(&[inserted.clone(), lost]),
        Err(Error::NonFinitePose(*id))
    );
    assert!(follower.is_empty());
}
