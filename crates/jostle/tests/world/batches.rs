//! Calls on many bodies at once, and queries that allocate nothing.

use jostle::{Aabb2, Body, BodyId, Error, Filter, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::plays::frames::mixed_bodies;
use crate::{assert_frame_is_right, ball, insert_all, on_threads, scattered};

#[test]
fn a_batch_does_what_single_calls_do() {
    for (threads, is_shuffled) in [(1, false), (3, false), (1, true)] {
        let mut random = Random::new(1);
        let bodies = mixed_bodies(30_000);
        let mut singly = World::new();
        let mut batched = World::new();
        let mut ids = batched.insert_many(bodies.clone()).unwrap();
        assert_eq!(ids, insert_all(&mut singly, bodies));
        if is_shuffled {
            random.shuffle(&mut ids);
        }
        for step in [1, 50, 1] {
            let mut positions = vec![[0.0; 2]; ids.len()];
            batched.read_positions(&ids, &mut positions).unwrap();
            positions
                .iter_mut()
                .step_by(step)
                .for_each(|position| position[0] += random.between(-1.0, 1.0));
            on_threads(threads, || batched.set_positions(&ids, &positions)).unwrap();
            ids.iter()
                .zip(&positions)
                .for_each(|(&id, &at)| singly.set_position(id, at.into()).unwrap());
            let gone = ids.split_off(ids.len() - 100);
            batched.remove_many(&gone).unwrap();
            gone.iter().for_each(|&id| drop(singly.remove(id).unwrap()));

            let mut poses = vec![Pose::IDENTITY; ids.len()];
            batched.read_poses(&ids, &mut poses).unwrap();
            assert!(ids.iter().map(|&id| singly.pose(id).unwrap()).eq(poses));
            let region = Aabb2::new([0.0; 2], [60.0; 2]);
            assert_eq!(
                on_threads(threads, || batched.bodies_in_box(region, Filter::ALL)),
                singly.bodies_in_box(region, Filter::ALL)
            );
            batched.detect().and(singly.detect()).unwrap();
            assert!(batched.contacts() == singly.contacts() && batched.events() == singly.events());
        }
    }
}

#[test]
fn a_refused_batch_changes_nothing() {
    let mut world = World::new();
    let ids = insert_all(&mut world, scattered(5, 2.0, &mut Random::new(1)));
    let before: Vec<_> = world.bodies().collect();
    let stale = [ids[0], BodyId::default()];
    let good = ball(1.0, 0.0, 0.0);
    for (bad, cause) in [
        (ball(1.0, f32::NAN, 0.0), "pose"),
        (good.clone().with_mass(0.0), "mass"),
    ] {
        let error = world.insert_many([good.clone(), bad]).unwrap_err();
        assert!(
            matches!(error, Error::InvalidBody { index: 1, .. })
                && error.to_string().contains(cause)
        );
    }
    assert_eq!(world.remove_many(&stale), Err(Error::StaleId(stale[1])));
    assert_eq!(
        world.remove_many(&[ids[1], ids[2], ids[1]]),
        Err(Error::RepeatedId(ids[1]))
    );
    assert_eq!(
        world.set_positions(&ids[..2], &[[0.0; 2], [0.0, f32::INFINITY]]),
        Err(Error::NonFinitePose(ids[1]))
    );
    let mut positions = [Vec2::MAX; 2];
    assert_eq!(
        world.read_positions(&stale, &mut positions),
        Err(Error::StaleId(stale[1]))
    );
    assert!(matches!(
        world.read_positions(&ids, &mut positions),
        Err(Error::LengthMismatch {
            ids: 5,
            poses: 2,
            ..
        })
    ));
    assert!(positions == [Vec2::MAX; 2] && world.bodies().eq(before));
    assert_frame_is_right(&mut world);
}

#[test]
fn queries_into_a_buffer_and_for_any_agree_with_brute_force() {
    let mut random = Random::new(2);
    let mut world = World::new();
    let mut found = vec![BodyId::default()];
    for body in mixed_bodies(400) {
        let probe = Shape::circle(random.between(0.0, 2.0)).unwrap();
        let center = random.point(0.0, 30.0);
        let meeting = |shape: &Shape| {
            let meets = |body: &Body| {
                body.is_active()
                    && jostle::contact(shape, center, body.shape(), body.pose()).is_some()
            };
            world
                .bodies()
                .filter(|(_, body)| meets(body))
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        };
        world.bodies_meeting_into(&probe, center, Filter::ALL, &mut found);
        assert_eq!(found, meeting(&probe));
        assert_eq!(
            world.meets_any(&probe, center, Filter::ALL),
            !found.is_empty()
        );
        world.bodies_at_into(center, Filter::ALL, &mut found);
        assert_eq!(found, meeting(&Shape::default()));
        world.bodies_within_into(center, 3.0, Filter::ALL, &mut found);
        assert_eq!(found, meeting(&Shape::circle(3.0).unwrap()));
        world.bodies_within_into(center, -1.0, Filter::ALL, &mut found);
        assert_eq!(found, []);
        let region = Aabb2::from_center(center, [4.0; 2]);
        world.bodies_in_box_into(region, Filter::ALL, &mut found);
        assert_eq!(found, world.bodies_in_box(region, Filter::ALL));
        world.insert(body).unwrap();
    }
}
