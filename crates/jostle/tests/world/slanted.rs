//! Long bodies and long paths that lie aslant are paired by where they are, and not by their boxes.

use jostle::{Body, Options, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::{
    assert_frame_is_right, ball, count, insert_all, on_every_strategy, scattered, world_of,
};

fn line(x: f32) -> Body {
    Body::new(
        Shape::segment(Vec2::ZERO, Vec2::splat(1e3)).unwrap(),
        Vec2::new(x, 0.0),
    )
}

/// Small balls between the lines.
fn between_the_lines() -> impl Iterator<Item = Body> {
    (0..1000).map(|x| ball(0.1, x as f32 + 500.5, 500.0))
}

#[test]
fn parallel_diagonals_are_no_pairs() {
    on_every_strategy(|options| {
        for is_static in [false, true] {
            let lines = (0..1000).map(|x| line(x as f32).with_static(is_static));
            assert_eq!(
                count(&mut world_of(
                    options.clone().with_pair_limit(0),
                    lines.chain(between_the_lines())
                )),
                0
            );
        }
    });
}

#[test]
fn fast_bodies_on_parallel_diagonals_are_no_pairs() {
    let mut world = world_of(Options::default().with_pair_limit(0), between_the_lines());
    for x in 0..1000 {
        let id = world
            .insert(ball(0.1, x as f32, 0.0).with_fast(true))
            .unwrap();
        world
            .set_pose(id, Vec2::new(x as f32, 0.0) + 1000.0)
            .unwrap();
    }
    assert_eq!(count(&mut world), 0);
}

#[test]
fn long_bodies_of_each_kind_agree_with_brute_force() {
    let mut random = Random::new(1);
    let shapes = [
        Shape::segment(Vec2::ZERO, Vec2::X * 60.0),
        Shape::capsule(Vec2::splat(-20.0), Vec2::splat(20.0), 0.1),
        Shape::rectangle(Vec2::new(0.2, 50.0)),
        Shape::triangle(Vec2::ONE, Vec2::new(40.0, 30.0), Vec2::new(40.0, 30.5)),
        Shape::polyline(&[Vec2::ZERO, Vec2::new(20.0, 0.3), Vec2::new(45.0, 0.0)]),
    ];
    for (spread, statics_apart) in [(0.02, 7), (3.0, 7), (0.1, 1)] {
        let mut world = world_of(Options::default(), scattered(400, 80.0, &mut random));
        let mut pose = || {
            Pose::new(
                random.point(0.0, 80.0),
                0.6 + random.between(-spread, spread),
            )
        };
        let long = (0..300).map(|index| {
            Body::new(shapes[index % 5].clone().unwrap(), pose())
                .with_static(index % statics_apart == 0)
        });
        let ids = insert_all(&mut world, long);
        for &id in &ids[..6] {
            assert_frame_is_right(&mut world);
            world.set_pose(id, pose()).unwrap();
            if id.index() % 2 == 0 {
                // With this, every mover is looked up again.
                world.set_pair_filter(|_, _| true);
            }
        }
    }
}

#[test]
fn long_paths_meet_all_that_they_meet_two_by_two() {
    let mut random = Random::new(2);
    let shapes = [
        Shape::circle(0.3).unwrap(),
        Shape::rectangle(Vec2::new(0.4, 1.5)).unwrap(),
        Shape::default(),
    ];
    let mut trips: Vec<(Body, Vec2)> = Vec::new();
    for index in 0..240 {
        let body = Body::new(
            shapes[index % 3].clone(),
            Pose::new(random.point(0.0, 50.0), 0.4),
        );
        let (body, end) = match index % 4 {
            0 => (body.clone().with_static(true), body.pose().position()),
            1 => (
                body.clone(),
                body.pose().position() + random.point(-1.0, 1.0) * (index % 5 * 4) as f32,
            ),
            _ => (body.with_fast(true), random.point(0.0, 50.0)),
        };
        trips.push((body, end));
    }
    let contacts_among = |indices: &[usize]| {
        let mut world = World::new();
        for &index in indices {
            let id = world.insert(trips[index].0.clone()).unwrap();
            world.set_position(id, trips[index].1).unwrap();
        }
        world.detect().unwrap();
        world
            .contacts()
            .iter()
            .map(|contact| [contact.a(), contact.b()].map(|id| indices[id.index()]))
            .collect::<Vec<_>>()
    };
    let found = contacts_among(&Vec::from_iter(0..trips.len()));
    let mut expected = Vec::new();
    for (a, (first, end_a)) in trips.iter().enumerate() {
        for (b, (second, end_b)) in trips.iter().enumerate().skip(a + 1) {
            let motion = (end_a - first.pose().position()) - (end_b - second.pose().position());
            let meet = if first.is_fast() || second.is_fast() {
                jostle::sweep(
                    first.shape(),
                    first.pose(),
                    motion,
                    second.shape(),
                    second.pose(),
                )
                .is_some()
            } else {
                contacts_among(&[a, b]).len() == 1
            };
            expected.extend(meet.then_some([a, b]));
        }
    }
    assert!(expected.len() > 200);
    assert_eq!(found, expected);
}

#[test]
fn a_few_diagonals_that_move_among_many_are_followed() {
    let mut world = World::new();
    let ids = insert_all(&mut world, (0..200).map(|x| line(x as f32)));
    for frame in 0..5 {
        for x in (0..190).step_by(20) {
            world
                .set_position(ids[x], Vec2::X * (x + frame) as f32)
                .unwrap();
        }
        assert_frame_is_right(&mut world);
        assert_eq!(world.contacts().len(), if frame == 0 { 0 } else { 10 });
    }
}
