//! Worlds in which most bodies rest, and so keep their boxes, pairs and contacts.

use jostle::{Body, BroadError, Error, Options, Pose, Strategy, Vec2, World};
use jostle_scenes::Random;

use crate::plays::frames::mixed_bodies;
use crate::{assert_frame_is_right, ball, count, insert_all, on_threads, scattered};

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
fn a_few_changes_among_many_give_all_that_a_whole_frame_does() {
    let play = |redoes_all: bool| {
        let mut random = Random::new(7);
        let mut world = World::new();
        if redoes_all {
            world.set_pair_filter(|_, _| true);
        }
        let floor = ball(9.0, 30.0, 30.0).with_static(true);
        let mut ids = insert_all(
            &mut world,
            [floor]
                .into_iter()
                .chain(scattered(6000, 60.0, &mut random)),
        );
        ids.extend(insert_all(
            &mut world,
            (0..8).map(|_| ball(0.3, 20.0, random.between(0.0, 60.0)).with_fast(true)),
        ));
        let frame = |frame: usize| {
            let changes = if frame % 40 == 39 { 500 } else { frame % 4 };
            for _ in 0..changes {
                let index = [
                    random.below(ids.len()),
                    ids.len() - 1 - random.below(8),
                    random.below(40),
                ][random.below(3)];
                let id = ids[index];
                let position = world.pose(id).unwrap().position();
                match random.below(5) {
                    0 => {
                        let body = world.remove(id).unwrap();
                        ids[index] = world
                            .insert(body.with_pose(position + random.point(-1.0, 1.0)))
                            .unwrap();
                    }
                    1 => world.set_position(id, random.point(0.0, 60.0)).unwrap(),
                    2 => world
                        .update(id, |body| body.with_sensor(frame.is_multiple_of(2)))
                        .unwrap(),
                    _ => world
                        .set_position(id, position + random.point(-0.7, 0.7))
                        .unwrap(),
                }
            }
            world.detect().unwrap();
            let touched = world
                .events()
                .iter()
                .map(|event| event.b())
                .chain(ids[..40].iter().copied());
            let of_some: Vec<_> = touched.flat_map(|id| world.contacts_of(id)).collect();
            let hits: Vec<_> = ids[ids.len() - 8..]
                .iter()
                .map(|&id| world.first_hit(id))
                .collect();
            // In most frames nobody asks for all.
            let all = frame
                .is_multiple_of(7)
                .then(|| (world.contacts().to_vec(), world.previous_indices().to_vec()));
            if frame == 50 {
                world = world.clone();
            }
            (world.events().to_vec(), of_some, hits, all)
        };
        (0..130).map(frame).collect::<Vec<_>>()
    };
    for (frame, (found, expected)) in play(false).into_iter().zip(play(true)).enumerate() {
        assert!(found == expected, "frame {frame}");
    }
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
