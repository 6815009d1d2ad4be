use jostle::{Body, Filter, Neighbors, Ray, Shape3, Vec3, World3};
use jostle_scenes::Random;

use crate::on_every_strategy;

fn point(random: &mut Random, low: f32, high: f32) -> Vec3 {
    random.point(low, high).extend(random.between(low, high))
}

#[test]
fn a_world_in_space_agrees_with_brute_force() {
    on_every_strategy(|options| {
        let mut world = World3::with_options(options);
        let mut random = Random::new(3);
        let shapes = [
            Shape3::sphere(1.0),
            Shape3::cuboid(Vec3::new(2.0, 1.0, 4.0)),
            Shape3::point(Vec3::ZERO),
        ]
        .map(Result::unwrap);
        let ids: Vec<_> = (0..600)
            .map(|index| {
                world
                    .insert(Body::new(shapes[index % 3].clone(), Vec3::ZERO))
                    .unwrap()
            })
            .collect();
        for _ in 0..3 {
            let positions: Vec<Vec3> = ids
                .iter()
                .map(|_| point(&mut random, 0.0, 20.0).round())
                .collect();
            let before = world.contacts().len() as isize;
            world
                .set_poses(&ids, &positions)
                .and(world.detect())
                .unwrap();
            let contact = |a: usize, b: usize| {
                jostle::contact3(&shapes[a % 3], positions[a], &shapes[b % 3], positions[b])
            };
            let expected = (0..600).flat_map(|a| {
                (a + 1..600).filter_map(move |b| Some((a, b, contact(a, b)?.depth())))
            });
            assert!(
                world
                    .contacts()
                    .iter()
                    .map(|c| (c.a().index(), c.b().index(), c.depth()))
                    .eq(expected)
            );
            let gained = world.events().iter().map(|event| {
                if event.kind() == jostle::EventKind::Began {
                    1
                } else {
                    -1
                }
            });
            assert_eq!(
                before + gained.sum::<isize>(),
                world.contacts().len() as isize
            );

            for _ in 0..50 {
                let ray = Ray::new(
                    point(&mut random, 0.0, 20.0).round(),
                    point(&mut random, -2.0, 2.0).round(),
                );
                let hits = (0..600).filter_map(|index| {
                    Some((
                        jostle::cast_ray3(ray, 9.0, &shapes[index % 3], positions[index])?.t(),
                        index,
                    ))
                });
                assert_eq!(
                    world
                        .cast_ray(ray, 9.0, Filter::ALL)
                        .map(|hit| (hit.t(), hit.id().index())),
                    hits.min_by(|a, b| a.partial_cmp(b).unwrap())
                );
            }
            let mut neighbors = Neighbors::within(3.0);
            world.find_neighbors(Filter::ALL, &mut neighbors).unwrap();
            for (&id, own) in ids.iter().zip(&positions) {
                assert_eq!(
                    neighbors.of(id).len() + 1,
                    positions
                        .iter()
                        .filter(|other| own.distance_squared(**other) <= 9.0)
                        .count()
                );
            }
        }
    });
}

#[test]
fn a_fast_sphere_does_not_tunnel() {
    let mut world = World3::new();
    let bullet = world
        .insert(Body::new(Shape3::sphere(0.5).unwrap(), Vec3::ZERO).with_fast(true))
        .unwrap();
    world
        .insert(
            Body::new(
                Shape3::cuboid(Vec3::new(9.0, 9.0, 0.0)).unwrap(),
                Vec3::Z * 25.5,
            )
            .with_static(true),
        )
        .unwrap();
    world
        .set_pose(bullet, Vec3::Z * 100.0)
        .and(world.detect())
        .unwrap();
    assert_eq!(
        (
            world.contacts()[0].time_of_impact(),
            world.contacts()[0].normal()
        ),
        (Some(0.25), Vec3::Z)
    );
}
