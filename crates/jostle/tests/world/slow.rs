//! Worlds whose bodies all move slowly, and so keep their candidates.

use jostle::{Body, Body3, Pose, Shape, Shape3, Strategy, Vec2, Vec3, World, World3};
use jostle_scenes::Random;

use crate::insert_all;
use crate::plays::frames::mixed_bodies;

#[test]
fn drifting_and_turning_bodies_have_the_contacts_of_a_new_search() {
    let play = |strategy: Strategy| {
        let mut random = Random::new(1);
        let mut world = World::with_options(strategy);
        let beam = Shape::rectangle(Vec2::new(12.0, 0.1)).unwrap();
        let beams: Vec<_> = (0..20)
            .map(|_| Body::new(beam.clone(), random.point(0.0, 30.0)))
            .collect();
        let ids = insert_all(&mut world, mixed_bodies(600).into_iter().chain(beams));
        let speeds: Vec<_> = ids
            .iter()
            .map(|_| (random.point(-0.006, 0.006), random.between(-0.001, 0.001)))
            .collect();
        let mut frames = Vec::new();
        for frame in 0..260 {
            for (&id, &(velocity, spin)) in ids.iter().zip(&speeds) {
                if let Some(body) = world.body(id).filter(|body| !body.is_static()) {
                    // For a while they only turn.
                    let velocity = if (200..240).contains(&frame) {
                        velocity * 0.0
                    } else {
                        velocity
                    };
                    world
                        .set_pose(
                            id,
                            Pose::new(
                                body.pose().position() + velocity,
                                body.pose().angle() + 3.0 * spin * (frame / 200) as f32 + spin,
                            ),
                        )
                        .unwrap();
                }
            }
            let id = ids[frame];
            match frame {
                21 => world.set_position(id, random.point(0.0, 30.0)).unwrap(),
                97 => world.set_shape(id, Shape::circle(3.0).unwrap()).unwrap(),
                110 => _ = world.remove(id).unwrap(),
                130 => world.set_touching_is_contact(false),
                _ => {}
            }
            world.detect().unwrap();
            frames.push(world.contacts().to_vec());
        }
        frames
    };
    assert!(play(Strategy::Auto) == play(Strategy::Sweep));
}

#[test]
fn spheres_have_the_contacts_of_their_boxes() {
    for (speed, is_lattice) in [(0.005, false), (0.2, false), (0.0, true)] {
        let play = |strategy: Strategy| {
            let mut random = Random::new(2);
            let mut world = World3::with_options(strategy);
            let mut point =
                |side: f32| Vec3::from_array(std::array::from_fn(|_| random.between(-side, side)));
            let in_lattice = |index: usize| {
                Vec3::new(
                    (index % 13) as f32,
                    (index / 13 % 13) as f32,
                    (index / 169) as f32,
                )
            };
            let trips: Vec<_> = (0..2197)
                .map(|index| {
                    (
                        if is_lattice {
                            in_lattice(index)
                        } else {
                            point(7.0)
                        },
                        point(speed),
                    )
                })
                .collect();
            let sphere = |(index, &(start, _)): (usize, &(Vec3, Vec3))| {
                Body3::new(Shape3::sphere(0.5).unwrap(), start).with_sensor(index % 9 == 0)
            };
            let ids = world
                .insert_many(trips.iter().enumerate().map(sphere))
                .unwrap();
            let frame = |frame: u8| {
                let positions: Vec<_> = trips
                    .iter()
                    .map(|&(start, velocity)| start + velocity * f32::from(frame))
                    .collect();
                world.set_poses(&ids, &positions).unwrap();
                world.detect().unwrap();
                world.contacts().to_vec()
            };
            (0..30).map(frame).collect::<Vec<_>>()
        };
        let frames = play(Strategy::Auto);
        assert!(frames[0].len() > 2000 && frames == play(Strategy::Sweep));
    }
}
