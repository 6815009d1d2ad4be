use jostle::{Body, EventKind, Filter, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::{ball, block, count, insert_all, on_every_strategy};

#[test]
fn nothing_tunnels() {
    on_every_strategy(|options| {
        for (is_static, is_sensor) in [(true, false), (false, false), (true, true)] {
            let mut world = World::with_options(options.clone());
            let wall = block([50.0, -5.0], [50.05, 5.0])
                .with_static(is_static)
                .with_sensor(is_sensor);
            let ids = insert_all(&mut world, [ball(0.1, 0.0, 0.0).with_fast(true), wall]);
            world.set_pose(ids[0], Vec2::new(100.0, 0.0)).unwrap();
            assert_eq!(count(&mut world), 1);
            let contact = world.contacts()[0];
            assert_eq!(
                (contact.time_of_impact(), contact.normal(), contact.points()),
                (Some(0.499), Vec2::X, &[Vec2::new(50.0, 0.0)][..])
            );
            assert!((contact.depth() - 50.1).abs() < 1e-4);

            assert_eq!(
                (count(&mut world), world.events()[0].kind()),
                (0, EventKind::Ended)
            );
            world.teleport(ids[0], Vec2::ZERO).unwrap();
            assert_eq!(count(&mut world), 0);
        }
    });
}

#[test]
fn a_body_can_leave_where_it_hit() {
    let mut random = Random::new(27);
    for _ in 0..300 {
        let mut world = World::new();
        let scale = 10_f32.powi(random.below(7) as i32 - 3);
        let floor = world
            .insert(block([-50.0 * scale, -scale], [50.0 * scale, 0.3 * scale]).with_static(true))
            .unwrap();
        let start = random.point(2.0, 5.0) * scale;
        let fall = Vec2::new(random.between(-9.0, 9.0), -9.0) * scale;
        let shape = Shape::circle(0.7 * scale).unwrap();
        let closing = Filter::ALL.closing_only();
        let landed = start + fall * world.sweep(&shape, start, fall, closing).unwrap().t();
        for way in [Vec2::Y, Vec2::X, Vec2::NEG_X, Vec2::ONE] {
            assert_eq!(world.sweep(&shape, landed, way * scale, closing), None);
        }
        assert_eq!(
            world
                .sweep(&shape, landed, fall, closing)
                .map(|hit| (hit.id(), hit.normal())),
            Some((floor, Vec2::Y))
        );
    }
}

#[test]
fn a_fast_body_that_bounces_off_is_not_hit_again() {
    let mut world = World::new();
    let ids = insert_all(
        &mut world,
        [
            ball(1.0, 4.0, 0.0).with_fast(true),
            block([5.0, -9.0], [6.0, 9.0]),
        ],
    );
    world.set_pose(ids[0], Vec2::ZERO).unwrap();
    assert_eq!(count(&mut world), 0);
    world.teleport(ids[0], Vec2::new(5.5, 0.0)).unwrap();
    world.set_pose(ids[0], Vec2::ZERO).unwrap();
    assert_eq!(
        (count(&mut world), world.contacts()[0].time_of_impact()),
        (1, Some(0.0))
    );
}

#[test]
fn impacts_agree_with_sweeping_every_pair() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let mut random = Random::new(4);
        let body = |index: usize| {
            ball(0.3, 0.0, 0.0)
                .with_pose(random.point(0.0, 60.0))
                .with_fast(index.is_multiple_of(6))
                .with_static(index % 6 == 1)
        };
        insert_all(&mut world, (0..300).map(body).collect::<Vec<_>>());
        for frame in 0..20 {
            let before: Vec<(_, Body)> = world.bodies().collect();
            for (id, body) in before.iter().filter(|(_, body)| !body.is_static()) {
                if random.below(1 + frame % 8) == 0 {
                    world
                        .set_pose(*id, body.pose().position() + random.point(-8.0, 8.0))
                        .unwrap();
                }
            }
            world.detect().unwrap();
            let mut expected = Vec::new();
            for (index, (a, from_a)) in before.iter().enumerate() {
                for (b, from_b) in before[index + 1..]
                    .iter()
                    .filter(|(_, b)| !(from_a.is_static() && b.is_static()))
                {
                    let to_a = world.pose(*a).unwrap();
                    let to_b = world.pose(*b).unwrap();
                    let shape = from_a.shape();
                    let motion = (to_a.position() - from_a.pose().position())
                        - (to_b.position() - from_b.pose().position());
                    expected.extend(if from_a.is_fast() || from_b.is_fast() {
                        jostle::sweep(shape, from_a.pose(), motion, shape, from_b.pose())
                            .map(|hit| (*a, *b, Some(hit.t())))
                    } else {
                        jostle::contact(shape, to_a, shape, to_b).map(|_| (*a, *b, None))
                    });
                }
            }
            assert_eq!(
                world
                    .contacts()
                    .iter()
                    .map(|c| (c.a(), c.b(), c.time_of_impact()))
                    .collect::<Vec<_>>(),
                expected
            );
        }
    });
}

#[test]
fn a_touch_that_is_no_contact_does_not_hide_an_overlap() {
    let corners = [
        [0.0, 0.0],
        [3.0, 0.0],
        [3.0, 1.0],
        [1.0, 1.0],
        [1.0, 3.0],
        [0.0, 3.0],
    ];
    let room = Shape::polygon(&corners.map(Vec2::from)).unwrap();
    let mut world = World::new();
    world.set_touching_is_contact(false);
    world
        .insert(Body::new(room, Vec2::ZERO).with_static(true))
        .unwrap();
    let id = world
        .insert(ball(0.5, 1.625, 1.125).with_fast(true))
        .unwrap();
    world.detect().unwrap();
    // It is sunk in the floor, and slides just up to the wall.
    world.set_position(id, Vec2::new(1.5, 1.125)).unwrap();
    world.detect().unwrap();
    let depths: Vec<f32> = world
        .contacts()
        .iter()
        .map(|contact| contact.depth())
        .collect();
    assert_eq!((depths, world.events().len()), (vec![0.375], 0));
}
