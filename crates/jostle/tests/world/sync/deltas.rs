use jostle::*;
use jostle_scenes::Random;

use crate::{ball, scattered};

/// A server with a history, and a client that has had its first delta.
fn pair(bodies: Vec<Body>) -> (World, Feed, World, Vec<BodyId>) {
    let mut server = World::new();
    server.keep_history(4);
    let ids = server.insert_many(bodies).unwrap();
    server.detect().unwrap();
    let mut feed = Feed::new(1);
    let mut client = World::new();
    client
        .follow(&server.delta(&mut feed, Filter::ALL).unwrap())
        .and(client.detect())
        .unwrap();
    (server, feed, client, ids)
}

fn next(server: &mut World, feed: &mut Feed) -> Delta {
    server
        .detect()
        .and(server.delta(feed, Filter::ALL))
        .unwrap()
}

fn map() -> Body {
    Body::new(
        Shape::mask(Mask::from_fn(2048, 2048, |x, y| x < y).unwrap()).unwrap(),
        Vec2::ZERO,
    )
    .with_static(true)
}

#[test]
fn a_moved_body_takes_at_most_16_bytes() {
    let mut random = Random::new(1);
    let mut bodies = scattered(2000, 300.0, &mut random);
    bodies[0] = bodies[0].clone().with_fast(true);
    let (mut server, mut feed, _, ids) = pair(bodies);
    assert!(next(&mut server, &mut feed).to_bytes().len() <= 25);
    for (angle, most) in [(0.0, 11), (1.0, 15)] {
        for &id in ids.iter().step_by(2) {
            let position = server.pose(id).unwrap().position() + random.point(-1.0, 1.0);
            server.set_pose(id, Pose::new(position, angle)).unwrap();
        }
        let len = next(&mut server, &mut feed).to_bytes().len();
        assert!(len <= 30 + 1000 * most, "{len}");
    }
}

#[test]
fn an_edited_map_is_not_sent_again() {
    let (mut server, mut feed, mut client, ids) = pair(vec![map()]);
    let mut send = |server: &mut World| {
        let delta = next(server, &mut feed);
        client.follow(&delta).unwrap();
        assert!(client.body(client.local_id(ids[0]).unwrap()) == server.body(ids[0]));
        delta.to_bytes().len()
    };
    let empty = send(&mut server);
    server.set_tile(ids[0], 2000, 2001, false).unwrap();
    assert_eq!(send(&mut server), empty + 8);
    (0..100).for_each(|x| server.set_tile(ids[0], 1000 + x, 2000, false).unwrap());
    assert!(send(&mut server) <= empty + 5 * 101);

    server
        .update(ids[0], |body| body.with_layers(4).with_pose(Vec2::X))
        .unwrap();
    server.set_tile(ids[0], 5, 0, true).unwrap();
    assert!(send(&mut server) < 70);
}

#[test]
fn a_shape_that_the_follower_has_is_not_sent_again() {
    let (mut server, mut feed, mut client, ids) = pair(vec![map(); 4]);
    let mut show = |server: &World, ids: &[BodyId]| {
        let delta = server.delta_of(&mut feed, ids).unwrap();
        client.follow(&delta).unwrap();
        assert!(
            ids.iter()
                .all(|&id| client.body(client.local_id(id).unwrap()) == server.body(id))
        );
        delta.to_bytes().len() > 100
    };
    assert_eq!(
        [&ids[3..], &ids[2..], &ids[1..3]].map(|ids| show(&server, ids)),
        [false; 3]
    );
    // The follower's copy would lack this edit.
    server.set_tile(ids[1], 9, 0, true).unwrap();
    server
        .set_shape(ids[0], server.shape(ids[1]).unwrap().clone())
        .unwrap();
    assert!(show(&server, &ids[..2]));
    assert_eq!(
        [&[], &ids[..1]].map(|ids| show(&server, ids)),
        [false, true]
    );
}

#[test]
fn a_teleport_to_a_pose_that_has_been_sent_is_not_interpolated() {
    let (mut server, mut feed, mut client, ids) = pair(vec![ball(1.0, 0.0, 0.0)]);
    client.keep_history(3);
    client.detect().unwrap();
    server.set_pose(ids[0], Vec2::X).unwrap();
    client
        .follow(&server.delta(&mut feed, Filter::ALL).unwrap())
        .unwrap();
    server.teleport(ids[0], Vec2::X).unwrap();
    client
        .follow(&next(&mut server, &mut feed))
        .and(client.detect())
        .unwrap();
    assert_eq!(
        client
            .at(2.5)
            .unwrap()
            .pose(client.local_id(ids[0]).unwrap()),
        Some(Pose::IDENTITY)
    );
}

#[test]
fn a_full_state_after_a_rollback_leaves_no_ghost_and_ends_no_contact() {
    let (mut server, mut feed, mut client, ids) = pair(vec![ball(1.0, 0.0, 0.0); 2]);
    let snapshot = server.clone();
    let ghost = server.insert(ball(1.0, 9.0, 0.0)).unwrap();
    client
        .follow(&next(&mut server, &mut feed))
        .and(client.detect())
        .unwrap();
    let kept = client.local_id(ids[1]);

    server = snapshot;
    let delta = next(&mut server, &mut feed);
    assert!(delta.is_full());
    client.follow(&delta).and(client.detect()).unwrap();
    assert_eq!(
        (
            client.len(),
            client.local_id(ghost),
            client.local_id(ids[1])
        ),
        (2, None, kept)
    );
    assert_eq!((client.contacts().len(), client.events()), (1, &[][..]));
}

#[test]
fn the_deltas_of_an_old_feed_do_not_keep_a_follower_from_the_new_one() {
    let (mut server, mut old, mut client, _) = pair(vec![ball(1.0, 0.0, 0.0)]);
    let taken = next(&mut server, &mut old);
    client.follow(&taken).unwrap();
    old.restart();
    let delayed = next(&mut server, &mut old);

    let mut new = Feed::new(2);
    let first = next(&mut server, &mut new);
    let second = next(&mut server, &mut new);
    assert!(matches!(
        client.follow(&second),
        Err(Error::MissedDelta { number: 2, .. })
    ));
    client.follow(&first).and(client.follow(&second)).unwrap();
    assert!(matches!(
        client.follow(&taken),
        Err(Error::LateDelta { .. })
    ));

    // Nothing tells this one from the start of a third connection.
    client.follow(&delayed).unwrap();
    assert!(matches!(
        client.follow(&next(&mut server, &mut new)),
        Err(Error::MissedDelta { .. })
    ));
    new.restart();
    client.follow(&next(&mut server, &mut new)).unwrap();
    assert!(matches!(
        client.follow(&delayed),
        Err(Error::LateDelta { .. })
    ));
    assert_eq!(client.leader_frame(), Some(server.frame()));
}

#[test]
fn the_delta_of_another_game_is_refused_though_its_feed_and_its_number_fit() {
    let (_, _, mut client, _) = pair(vec![ball(1.0, 0.0, 0.0)]);
    let (mut other, mut feed, _, _) = pair(vec![ball(1.0, 9.0, 0.0)]);
    let delta = next(&mut other, &mut feed);
    assert_eq!((delta.feed_id(), delta.number()), (1, 2));
    assert_eq!(Feed::<Shape>::new(7).id(), 7);
    assert!(matches!(
        client.follow(&delta),
        Err(Error::MissedDelta { .. })
    ));
}

#[test]
fn a_feed_that_the_history_does_not_reach_is_refused_until_it_restarts() {
    let (mut server, mut feed, mut client, ids) = pair(vec![ball(1.0, 0.0, 0.0)]);
    let stale = BodyId::from_bits(u64::MAX);
    assert_eq!(
        server.delta_of(&mut feed, &[ids[0], stale]),
        Err(Error::StaleId(stale))
    );
    (0..4).for_each(|_| server.detect().unwrap());
    assert!(matches!(
        server.delta(&mut feed, Filter::ALL),
        Err(Error::HistoryTooShort { frames: 5, .. })
    ));
    feed.restart();
    server.keep_history(0);
    let delta = next(&mut server, &mut feed);
    assert_eq!(
        (delta.number(), client.follow(&delta)),
        (2, Ok(ViewChanges::default()))
    );
    assert!(matches!(
        server.delta(&mut feed, Filter::ALL),
        Err(Error::HistoryTooShort { frames: 2, .. })
    ));
}

#[test]
fn a_follower_that_has_changed_the_leaders_bodies_is_told_and_mended_by_a_full_state() {
    let damages: [fn(&mut World, BodyId); 2] = [
        |world, id| drop(world.remove(id)),
        |world, id| world.set_shape(id, Shape::default()).unwrap(),
    ];
    for damage in damages {
        let (mut server, mut feed, mut client, ids) = pair(vec![ball(1.0, 0.0, 0.0), map()]);
        let local = client.local_id(ids[1]).unwrap();
        damage(&mut client, local);
        let before = client.to_bytes();
        server
            .set_pose(ids[0], Vec2::X)
            .and(server.set_tile(ids[1], 9, 0, true))
            .unwrap();
        assert_eq!(
            client.follow(&next(&mut server, &mut feed)),
            Err(Error::OutOfStep(ids[1]))
        );
        assert!(client.to_bytes() == before);

        feed.restart();
        client.follow(&next(&mut server, &mut feed)).unwrap();
        assert!(
            ids.iter()
                .all(|&id| client.body(client.local_id(id).unwrap()) == server.body(id))
        );
    }
}

#[test]
fn a_period_that_a_local_body_does_not_fit_changes_nothing() {
    let (mut server, mut feed, mut client, _) = pair(vec![ball(1.0, 0.0, 0.0)]);
    let giant = client.insert(ball(50.0, 0.0, 0.0)).unwrap();
    server.set_period([Some(10.0), None]).unwrap();
    let delta = next(&mut server, &mut feed);
    assert!(
        matches!(client.follow(&delta), Err(Error::TooLargeForPeriod { id, .. }) if id == Some(giant))
    );
    assert_eq!((client.len(), client.period()), (2, [None; 2]));
    client.remove(giant).and(client.follow(&delta)).unwrap();
    assert_eq!((client.len(), client.period()), (1, server.period()));
}

#[test]
fn a_small_view_of_a_large_world_takes_little_memory() {
    let (server, _, _, ids) = pair(scattered(50_000, 900.0, &mut Random::new(1)));
    let mut client = World::new();
    let used = allocation_counter::measure(|| {
        let delta = server.delta_of(&mut Feed::new(0), &ids[49_990..]).unwrap();
        client.follow(&delta).unwrap();
    });
    assert_eq!(client.len(), 10);
    assert!(used.bytes_max < 100_000, "{}", used.bytes_max);
}
