use jostle::{
    Aabb2, BodyId, Change, Error, Filter, Neighbors, Pose, Ray, Shape, Strategy, Vec2, World,
};
use jostle_scenes::Random;

use crate::model::{random_body, random_pose, random_shape};
use crate::{ball, count, insert_all};

/// One frame of moves, spawns, removals and other changes.
fn step(world: &mut World, random: &mut Random) {
    for (id, body) in world.bodies().collect::<Vec<_>>() {
        // Most bodies have no tiles. Those that have are edited before and after their other changes.
        _ = world.set_tile(id, random.below(2) as u32, 0, random.below(2) == 0);
        match random.below(40) {
            0 => world.remove(id).map(drop),
            1 => world.update(id, |_| random_body(random)),
            2 => world.teleport(id, random_pose(random)),
            3 => world.update(id, |body| body.with_tag(5)),
            4..15 => world.set_position(id, body.pose().position() + random.point(-2.0, 2.0)),
            _ => Ok(()),
        }
        .unwrap();
        _ = world.set_tile(id, random.below(2) as u32, 0, random.below(2) == 0);
    }
    while world.len() < 80 {
        world
            .insert(random_body(random).with_fast(random.below(8) == 0))
            .unwrap();
    }
    world.detect().unwrap();
}

#[test]
fn the_past_answers_as_a_snapshot_does() {
    let mut world = World::new();
    let mut random = Random::new(1);
    let mut snapshots = Vec::new();
    world.keep_history(10);
    for _ in 0..25 {
        step(&mut world, &mut random);
        snapshots.push(world.clone());
    }
    let first = world.bodies().next().unwrap().0;
    world.set_pose(first, Vec2::splat(12.0)).unwrap();
    for snapshot in &snapshots[15..] {
        let past = world.at(snapshot.frame() as f64).unwrap();
        assert!(past.bodies().eq(snapshot.bodies()));
        assert_eq!(past.len(), snapshot.len());
        let ids = Vec::from_iter(snapshot.bodies().chain(world.bodies()).map(|(id, _)| id));
        for _ in 0..50 {
            let shape = random_shape(&mut random);
            let pose = random_pose(&mut random);
            let point = pose.position();
            let motion = random.point(-9.0, 9.0);
            let filter = Filter::layers(0b11);
            let ray = Ray::new(point, motion);
            let aabb = Aabb2::from_center(point, motion.abs());
            let [a, b] = [(); 2].map(|()| ids[random.below(ids.len())]);
            macro_rules! answers {
                ($of:expr) => {{
                    let mut neighbors = Neighbors::within(4.0);
                    $of.find_neighbors(filter, &mut neighbors).unwrap();
                    let mut hits = Vec::new();
                    $of.cast_rays(&[ray], 3.0, filter, &mut hits);
                    [
                        format!("{neighbors:?} {hits:?} {:?}", $of.distance(a, b)),
                        format!(
                            "{:?}",
                            (
                                $of.contains(a),
                                $of.pose(a),
                                $of.shape(a),
                                $of.tag(a),
                                $of.body(a)
                            )
                        ),
                        format!(
                            "{:?} {}",
                            $of.cast_ray_all(ray, 3.0, filter),
                            $of.cast_ray_any(ray, 3.0, filter)
                        ),
                        format!(
                            "{:?} {:?}",
                            $of.sweep(&shape, pose, motion, filter),
                            $of.sweep_all(&shape, pose, motion, filter)
                        ),
                        format!(
                            "{:?} {}",
                            $of.bodies_meeting(&shape, pose, filter),
                            $of.meets_any(&shape, pose, filter)
                        ),
                        format!(
                            "{:?} {:?}",
                            $of.bodies_at(point, filter),
                            $of.bodies_in_box(aabb, filter)
                        ),
                        format!(
                            "{:?} {:?}",
                            $of.bodies_within(point, 2.0, filter),
                            $of.nearest(point, 3, filter)
                        ),
                    ]
                }};
            }
            assert_eq!(answers!(past), answers!(snapshot));
        }
    }
    for time in [15.9, 25.1, f64::NAN] {
        assert!(matches!(
            world.at(time),
            Err(Error::NotInHistory {
                oldest: 16,
                newest: 25,
                ..
            })
        ));
    }
}

#[test]
fn the_past_is_right_where_each_frame_moves_some_of_the_bodies_of_the_one_before() {
    let mut world = World::new();
    let ids = insert_all(&mut world, vec![ball(1.0, 0.0, 0.0); 200]);
    let mut snapshots = Vec::new();
    world.keep_history(20);
    for (frame, stride) in (1_u8..).zip([3, 6, 6, 6, 2, 4, 130, 65, 1, 1, 7]) {
        for &id in ids.iter().step_by(stride) {
            world
                .set_position(id, Vec2::new(3.0 * id.index() as f32, frame.into()))
                .unwrap();
        }
        world.detect().unwrap();
        snapshots.push(world.clone());
        let is_right = |then: &World| {
            world
                .at(then.frame() as f64)
                .unwrap()
                .bodies()
                .eq(then.bodies())
        };
        assert!(snapshots.iter().all(is_right), "frame {frame}");
    }
}

#[test]
fn between_frames_poses_are_interpolated_but_jumps_are_not() {
    let mut world = World::new();
    world.keep_history(3);
    let ids = insert_all(
        &mut world,
        vec![ball(1.0, 0.0, 0.0).with_pose(Pose::new(Vec2::ZERO, 0.1)); 2],
    );
    world.detect().unwrap();
    let there = Pose::new(Vec2::new(8.0, 0.0), std::f32::consts::TAU - 0.3);
    world
        .set_pose(ids[0], there)
        .and(world.teleport(ids[1], there))
        .and(world.detect())
        .unwrap();
    let past = world.at(1.25).unwrap();
    assert_eq!(
        ids.iter()
            .map(|&id| past.pose(id).unwrap().position().x)
            .collect::<Vec<_>>(),
        [2.0, 0.0]
    );
    assert!(past.pose(ids[0]).unwrap().angle().abs() < 1e-6);
}

#[test]
fn a_restored_clone_replays_bit_for_bit() {
    let mut world = World::new();
    let mut random = Random::new(2);
    (0..5).for_each(|_| step(&mut world, &mut random));
    let saved = world.clone();
    let replay = |world: &mut World, mut random: Random| {
        let frames = (0..20).map(|_| {
            step(world, &mut random);
            world.relax(1).unwrap();
            format!("{:?} {:?}", world.contacts(), world.events())
        });
        frames.collect::<Vec<_>>()
    };
    let first = replay(&mut world, random.clone());
    world.clone_from(&saved);
    assert_eq!(replay(&mut world, random), first);
}

#[test]
fn followers_reach_the_same_contacts() {
    let mut server = World::new();
    let mut random = Random::new(3);
    server.keep_history(8);
    let mut clients = [1, 3, 7].map(|lag| (lag, 0, World::with_options(Strategy::Grid)));
    for _ in 0..60 {
        step(&mut server, &mut random);
        for (_, acknowledged, client) in clients
            .iter_mut()
            .filter(|(lag, ..)| server.frame().is_multiple_of(*lag))
        {
            let changes = server.changes_since(*acknowledged).unwrap();
            client
                .apply(&changes)
                .and(client.apply(&changes))
                .and(client.detect())
                .unwrap();
            assert!(client.bodies().eq(server.bodies()));
            assert_eq!(client.contacts(), server.contacts());
            *acknowledged = server.frame();
        }
    }
}

#[test]
fn changes_that_do_not_fit_are_refused_whole() {
    let mut server = World::new();
    server.keep_history(4);
    let ids = insert_all(&mut server, [ball(1.0, 0.0, 0.0), ball(1.0, 0.0, 0.0)]);
    server
        .detect()
        .and(server.set_shape(ids[0], Shape::default()))
        .and(server.set_pose(ids[1], Vec2::X))
        .unwrap();
    let mut client = World::new();
    assert_eq!(
        client.apply(&server.changes_since(1).unwrap()),
        Err(Error::OutOfStep(ids[1]))
    );
    let far = BodyId::from_bits(u64::MAX);
    assert_eq!(
        client.apply(&[Change::Removed { id: far }]),
        Err(Error::OutOfStep(far))
    );
    assert!(client.is_empty());
}

#[test]
fn a_static_body_keeps_its_contacts_when_its_move_comes_twice() {
    let mut leader = World::new();
    leader.keep_history(1);
    // Enough bodies at rest that a frame tests only what has changed.
    let balls = insert_all(&mut leader, (0..10).map(|x| ball(1.0, 5.0 * x as f32, 0.0)));
    let door = leader
        .insert(ball(1.0, 0.0, 9.0).with_static(true))
        .unwrap();
    leader.detect().unwrap();
    let mut follower = World::new();
    follower.apply(&leader.changes_since(0).unwrap()).unwrap();

    leader.set_pose(door, Vec2::Y).unwrap();
    let changes = leader.changes_since(1).unwrap();
    for _ in 0..2 {
        follower.apply(&changes).unwrap();
        assert_eq!(count(&mut follower), 1);
        assert_eq!(follower.contacts()[0].a(), balls[0]);
    }
}

#[test]
fn a_teleport_stays_one_through_a_list_of_changes() {
    let mut leader = World::new();
    let mut follower = World::new();
    let bodies =
        [false, false, false, true].map(|is_static| ball(1.0, 0.0, 0.0).with_static(is_static));
    let ids = insert_all(&mut leader, bodies);
    follower.apply(&leader.changes_since(0).unwrap()).unwrap();
    for world in [&mut leader, &mut follower] {
        world.keep_history(9);
        world.detect().unwrap();
    }
    for &id in &ids[1..] {
        leader.teleport(id, Vec2::X * 100.0).unwrap();
    }
    leader.set_pose(ids[0], Vec2::X * 8.0).unwrap();
    leader
        .update(ids[2], |body| body.with_pose(Vec2::X * 101.25))
        .unwrap();
    // After this frame, the body that has only moved has no path either.
    leader.detect().and(leader.detect()).unwrap();
    // A user's codec may round the moves.
    let mut changes = leader.changes_since(1).unwrap();
    for change in &mut changes {
        if let Change::Moved { pose, .. } = change {
            *pose = pose.position().round().into();
        }
    }
    follower.apply(&changes).and(follower.detect()).unwrap();

    let past = follower.at(1.5).unwrap();
    assert_eq!(
        Vec::from_iter(past.bodies().map(|(_, body)| body.pose().position().x)),
        [4.0, 0.0, 0.0, 0.0]
    );
}
