//! Worlds in which most bodies rest, and so keep their boxes, pairs and contacts.

use jostle::{Body, BroadError, Error, Options, Pose, Strategy, Vec2, World};
use jostle_scenes::Random;

use crate::determinism::mixed_bodies;
use crate::{assert_frame_is_right, ball, count, insert_all, on_threads};

#[test]
fn edits_that_leave_a_box_as_it_was_are_seen() {
    let mut world = World::new();
    let mut random = Random::new(5);
    let mut ids = insert_all(&mut world, mixed_bodies(600));
    for frame in 0..60 {
        let index = random.below(ids.len());
        let id = ids[index];
        let body = world.body(ids[index]).unwrap();
        let position = body.pose().position();
        match frame % 6 {
            0 => world.update(id, |body| body.with_layer_mask(0)),
            1 => world.set_pose(id, Pose::new(position, random.between(0.1, 3.0))),
            2 => world.set_position(id, position + random.point(-0.5, 0.5)),
            // The last mover takes the place of one that leaves.
            3 => world.remove(ids.swap_remove(index)).map(drop),
            4 => world.insert(body).map(|twin| ids.push(twin)),
            _ => world.update(id, |body| body.with_layers(2)),
        }
        .unwrap();
        assert_frame_is_right(&mut world);
    }
}

#[test]
fn a_large_resting_world_agrees_with_one_that_keeps_no_pairs() {
    let play = |strategy: Strategy| {
        let mut world = World::with_options(strategy);
        let mut random = Random::new(6);
        let mut ids = insert_all(&mut world, mixed_bodies(40_000));
        let frame = |_| {
            for _ in 0..20 {
                world
                    .remove(ids.swap_remove(random.below(ids.len())))
                    .unwrap();
            }
            for &id in ids.iter().step_by(15) {
                let position = world.pose(id).unwrap().position();
                world
                    .set_position(id, position + random.point(-0.2, 0.2))
                    .unwrap();
            }
            world.detect().unwrap();
            world.contacts().to_vec()
        };
        (0..8).map(frame).collect::<Vec<_>>()
    };
    assert!(on_threads(3, || play(Strategy::Auto)) == on_threads(1, || play(Strategy::Grid)));
}

#[test]
fn resting_pairs_count_toward_the_limit() {
    let mut world = World::with_options(Options::default().with_pair_limit(1000));
    insert_all(&mut world, (0..=1000).map(|x| ball(0.6, x as f32, 0.0)));
    let extra = world.insert(ball(0.6, 0.0, 9.0)).unwrap();
    (0..5).for_each(|_| assert_eq!(count(&mut world), 1000));
    world.set_position(extra, Vec2::NEG_X).unwrap();
    assert!(matches!(
        world.detect(),
        Err(Error::Broad(BroadError::TooManyPairs { limit: 1000, .. }))
    ));
    world.set_position(extra, Vec2::splat(9.0)).unwrap();
    assert_eq!(count(&mut world), 1000);
}

#[test]
fn boxes_that_round_lose_no_contact() {
    for far in [3e5, 4e6, 1.7e7] {
        let mut world = World::new();
        let moved = |body: Body| {
            let pose = body.pose();
            body.with_pose(pose.with_position(pose.position() + far))
        };
        insert_all(&mut world, mixed_bodies(500).into_iter().map(moved));
        assert_frame_is_right(&mut world);
        assert!(world.contacts().len() > 100);
    }
}
