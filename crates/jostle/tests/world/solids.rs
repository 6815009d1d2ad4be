//! A world of shapes that turn in space.

use allocation_counter::measure;
use jostle::glam::Quat;
use jostle::{
    Body, Body3, BodyId, Error, Filter, Options, Pose3, Ray, Shape3, SimdLevel, Strategy, Vec2,
    Vec3, World3,
};
use jostle_scenes::{Digest, Random, Recipe, Solid, SolidScene, bumpy_ball, hills, space_frames};

use crate::{on_every_strategy, on_threads};

fn shape_of_any_kind(random: &mut Random) -> Shape3 {
    let size = random.point3(0.5, 1.5);
    let shape = match random.below(12) {
        0 => Shape3::sphere_at(size - 1.0, size.x * 0.5),
        1 => Shape3::capsule(Vec3::ZERO, size * 6.0, 0.05),
        2 => Shape3::triangle(size, -size, Vec3::X),
        3 => Ok(bumpy_ball(3)),
        4 => Shape3::compound(Solid::ALL.map(|kind| {
            kind.shape(random, size)
                .translated(random.direction3())
                .unwrap()
        })),
        5 => Shape3::cuboid(Vec3::new(12.0, 0.2, 0.2)),
        kind => Ok(Solid::ALL[kind % 3].shape(random, size)),
    };
    shape.unwrap()
}

/// Tumbling bodies over terrain. Each frame is handed to `check`.
fn play(options: Options, mut check: impl FnMut(&World3, &mut Random)) {
    let mut random = Random::new(1);
    let mut world = World3::with_options(options);
    world.set_manifold_margin(Some(0.05)).unwrap();
    world
        .insert(Body::new(hills(20), Vec3::NEG_Y * 2.0).with_static(true))
        .unwrap();
    let bodies = (0..300).map(|_| {
        Body::new(
            shape_of_any_kind(&mut random),
            Pose3::new(random.point3(0.0, 20.0), random.rotation()),
        )
    });
    let ids = world.insert_many(bodies).unwrap();
    for frame in 0..4 {
        for &id in ids.iter().step_by(1 + frame * 5) {
            // A turn alone must count as a change.
            let position = world.pose(id).unwrap().position()
                + random.point3(-0.5, 0.5) * random.below(2) as f32;
            world
                .set_pose(id, Pose3::new(position, random.rotation()))
                .unwrap();
        }
        world.detect().unwrap();
        check(&world, &mut random);
    }
}

#[test]
fn contacts_manifolds_and_queries_agree_with_brute_force() {
    on_every_strategy(|options| {
        play(options, |world, random| {
            let bodies: Vec<(BodyId, Body3)> = world.bodies().collect();
            let pairs = || {
                bodies
                    .iter()
                    .enumerate()
                    .flat_map(|(index, a)| bodies[index + 1..].iter().map(move |b| (a, b)))
            };
            let expected = pairs().filter_map(|((id_a, a), (id_b, b))| {
                let found = jostle::contact3(a.shape(), a.pose(), b.shape(), b.pose())?;
                Some((*id_a, *id_b, found.depth(), found.normal()))
            });
            let found: Vec<_> = world
                .contacts()
                .iter()
                .map(|c| (c.a(), c.b(), c.depth(), c.normal()))
                .collect();
            assert!(found.len() > 50);
            assert_eq!(found, expected.collect::<Vec<_>>());

            let is_near = |(a, b): &(&(BodyId, Body3), &(BodyId, Body3))| {
                !jostle::manifolds3(b.1.shape(), b.1.pose(), a.1.shape(), a.1.pose(), 0.05)
                    .is_empty()
            };
            let mut found: Vec<_> = world
                .manifolds()
                .iter()
                .map(|row| (row.a(), row.b()))
                .collect();
            found.dedup();
            assert_eq!(
                found,
                pairs()
                    .filter(is_near)
                    .map(|(a, b)| (a.0, b.0))
                    .collect::<Vec<_>>()
            );

            for _ in 0..20 {
                let probe = if random.below(2) == 0 {
                    Shape3::default()
                } else {
                    shape_of_any_kind(random)
                };
                let pose = Pose3::new(random.point3(0.0, 20.0), random.rotation());
                let motion = random.point3(-9.0, 9.0);
                let time = |(id, body): &(BodyId, Body3)| {
                    Some((
                        jostle::sweep3(&probe, pose, motion, body.shape(), body.pose())?.t(),
                        *id,
                    ))
                };
                let first = bodies
                    .iter()
                    .filter_map(time)
                    .min_by(|a, b| a.partial_cmp(b).unwrap());
                assert_eq!(
                    world
                        .sweep(&probe, pose, motion, Filter::ALL)
                        .map(|hit| (hit.t(), hit.id())),
                    first
                );

                let distance = |(_, body): &(BodyId, Body3)| {
                    jostle::distance3(&Shape3::default(), pose, body.shape(), body.pose())
                        .unwrap()
                        .distance()
                };
                let nearest = world.nearest(pose.position(), 1, Filter::ALL)[0];
                assert_eq!(
                    nearest.distance(),
                    bodies.iter().map(distance).fold(f32::MAX, f32::min)
                );
            }
        });
    });
}

#[test]
fn every_level_and_thread_count_gives_the_same_bits() {
    let digest_on = |simd: SimdLevel, threads: usize| {
        let mut numbers = Vec::new();
        let record = |world: &World3, _: &mut Random| {
            for contact in world.contacts() {
                numbers.extend([
                    contact.normal(),
                    contact.points()[0],
                    Vec3::splat(contact.depth()),
                ]);
            }
            numbers.extend(
                world
                    .manifolds()
                    .iter()
                    .flat_map(|row| row.points())
                    .map(|point| point.position()),
            );
        };
        on_threads(threads, || play(Options::default().with_simd(simd), record));
        let mut digest = Digest::default();
        numbers
            .iter()
            .flat_map(Vec3::to_array)
            .for_each(|number| digest.add(number.to_bits().into()));
        digest
    };
    let expected = digest_on(SimdLevel::best(), 1);
    for (simd, threads) in SimdLevel::available()
        .into_iter()
        .zip([1, 3].into_iter().cycle())
    {
        assert_eq!(digest_on(simd, threads), expected, "{simd}");
    }
}

#[test]
fn a_warm_frame_of_convex_solids_allocates_nothing() {
    let scene = SolidScene::new(&space_frames(Recipe::new(2000)), &Solid::ALL, 30, 1);
    let mut world = World3::with_options(Strategy::Auto);
    let ids = world
        .insert_many(
            scene
                .shapes
                .iter()
                .map(|shape| Body::new(shape.clone(), Vec3::ZERO)),
        )
        .unwrap();
    let mut play = || {
        scene
            .poses
            .iter()
            .for_each(|poses| world.set_poses(&ids, poses).and(world.detect()).unwrap())
    };
    assert_eq!(
        on_threads(1, || (0..3).map(|_| measure(&mut play).count_total).last()),
        Some(0)
    );
}

#[test]
fn a_zero_quaternion_is_refused_by_name() {
    let mut world = World3::new();
    let bad = Pose3::new(Vec3::ZERO, Quat::from_array([0.0; 4]));
    let body = Body::new(Shape3::default(), Vec3::X);
    let id = world.insert(body.clone()).unwrap();
    let errors = [
        world.insert(body.clone().with_pose(bad)).unwrap_err(),
        world.insert_many([body.with_pose(bad)]).unwrap_err(),
        world.set_pose(id, bad).unwrap_err(),
    ];
    assert_eq!(errors[0], Error::InvalidRotation);
    assert!(
        errors
            .iter()
            .all(|error| error.to_string().contains("quaternion")),
        "{errors:?}"
    );
    assert_eq!((world.len(), world.pose(id)), (1, Some(Pose3::at(Vec3::X))));
}

#[test]
fn no_fast_body_leaves_a_closed_mesh() {
    let mut random = Random::new(2);
    let mut world = World3::new();
    let cave = Pose3::new(Vec3::ZERO, random.rotation());
    world
        .insert(Body::new(bumpy_ball(8), cave).with_static(true))
        .unwrap();
    let shot = |index: usize| {
        let shape = Solid::ALL.get(index % 4).map_or(Shape3::default(), |kind| {
            kind.shape(&mut random, Vec3::splat(0.1))
        });
        Body::new(shape, Pose3::new(Vec3::ZERO, random.rotation()))
            .with_fast(true)
            .with_layers(2)
            .with_layer_mask(1)
    };
    let ids = world.insert_many((0..100).map(shot)).unwrap();
    let mut velocities: Vec<Vec3> = ids.iter().map(|_| random.direction3() * 3.0).collect();
    for frame in 0..40 {
        for (&id, &velocity) in ids.iter().zip(&velocities) {
            let pose = world.pose(id).unwrap();
            world
                .set_pose(id, pose.with_position(pose.position() + velocity))
                .unwrap();
        }
        world.detect().unwrap();
        for (&id, velocity) in ids.iter().zip(&mut velocities) {
            let impact = world
                .first_hit(id)
                .unwrap_or_else(|| panic!("{id} is out in frame {frame}"));
            *velocity = velocity.reflect(impact.normal());
            world.teleport(id, impact.pose()).unwrap();
        }
    }
}

#[test]
fn a_fast_box_that_rests_on_tiles_hits_the_wall_and_no_seam() {
    let mut world = World3::new();
    let cube = Shape3::cuboid(Vec3::ONE).unwrap();
    let tile = |at: Vec3| Body::new(cube.clone(), at).with_static(true);
    world
        .insert_many((0..10_u8).map(|x| tile(Vec3::X * f32::from(x))))
        .unwrap();
    let wall = world.insert(tile(Vec3::new(9.0, 1.0, 0.0))).unwrap();
    for (sunk, turn) in [(0.0, 0.0), (0.01, 0.0), (0.01, 0.3)] {
        let pose = Pose3::new(Vec3::Y * (0.75 - sunk), Quat::from_rotation_y(turn));
        let id = world
            .insert(Body::new(Shape3::cuboid(Vec3::splat(0.5)).unwrap(), pose).with_fast(true))
            .unwrap();
        world
            .set_pose(id, pose.with_position(pose.position() + Vec3::X * 20.0))
            .and(world.detect())
            .unwrap();
        let impact = world.first_hit(id).unwrap();
        assert_eq!(
            (impact.id(), impact.normal()),
            (wall, Vec3::NEG_X),
            "{sunk} deep"
        );
        world.remove(id).unwrap();
    }
}

#[test]
fn a_box_across_a_seam_of_static_bodies_has_no_normal_from_it() {
    let mut world = World3::new();
    world.set_manifold_margin(Some(0.05)).unwrap();
    let cube = Shape3::cuboid(Vec3::ONE).unwrap();
    world
        .insert_many([Vec3::ZERO, Vec3::X].map(|at| Body::new(cube.clone(), at).with_static(true)))
        .unwrap();
    let id = world.insert(Body::new(cube, Vec3::ZERO)).unwrap();
    for x in [-0.02, 0.005, 0.5] {
        world
            .set_pose(id, Vec3::new(x, 0.98, 0.0))
            .and(world.detect())
            .unwrap();
        assert!(
            !world.manifolds().is_empty()
                && world.manifolds().iter().all(|row| row.normal() == Vec3::Y),
            "{:?}",
            world.manifolds()
        );
    }
}

#[test]
fn a_blade_that_swings_about_a_slanted_axis_hits_when_it_gets_there() {
    let mut world = World3::new();
    let tilt = Quat::from_rotation_x(0.7);
    let blade = Body::new(
        Shape3::segment(Vec3::ZERO, Vec3::X * 3.0).unwrap(),
        Pose3::new(Vec3::ZERO, tilt),
    );
    let blade = world.insert(blade.with_swept_turns(true)).unwrap();
    let target = tilt * Quat::from_rotation_y(1.0) * (Vec3::X * 2.0);
    world
        .insert(Body::new(Shape3::sphere(0.2).unwrap(), target).with_static(true))
        .unwrap();
    world.detect().unwrap();
    world
        .set_pose(
            blade,
            Pose3::new(Vec3::ZERO, -(tilt * Quat::from_rotation_y(2.0))),
        )
        .and(world.detect())
        .unwrap();
    let expected = (1.0 - 0.1_f32.asin()) / 2.0;
    assert!((world.first_hit(blade).unwrap().t() - expected).abs() < 1e-3);
}

#[test]
fn the_past_and_a_follower_have_a_door_as_it_was_turned() {
    let mut world = World3::new();
    world.keep_history(4);
    let door = world
        .insert(Body::new(
            Shape3::height_field(&[0.0; 4], 2, Vec2::splat(4.0)).unwrap(),
            Vec3::ZERO,
        ))
        .unwrap();
    world.detect().unwrap();
    let mut follower = world.clone();
    world
        .set_pose(door, Pose3::new(Vec3::ZERO, Quat::from_rotation_z(1.0)))
        .and(world.detect())
        .unwrap();

    let ray = Ray::new(Vec3::new(1.0, 5.0, 1.0), Vec3::NEG_Y);
    for (time, angle) in [(1.0, 0.0_f32), (1.5, 0.5), (2.0, 1.0)] {
        let hit = world
            .at(time)
            .unwrap()
            .cast_ray(ray, 9.0, Filter::ALL)
            .unwrap();
        assert!(
            (hit.point().y - angle.tan()).abs() < 1e-5 && hit.mesh_point().unwrap().triangle() == 0,
            "{hit:?}"
        );
    }
    follower.apply(&world.changes_since(1).unwrap()).unwrap();
    assert_eq!(follower.pose(door), world.pose(door));
}

#[test]
fn relaxing_keeps_grains_in_a_hopper_and_frees_them() {
    let corners = [
        Vec3::ZERO,
        Vec3::new(4.0, 6.0, 4.0),
        Vec3::new(-4.0, 6.0, 4.0),
        Vec3::new(-4.0, 6.0, -4.0),
        Vec3::new(4.0, 6.0, -4.0),
    ];
    let hopper = Shape3::mesh(&corners, &[[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]]).unwrap();
    let mut random = Random::new(3);
    let mut world = World3::new();
    world
        .insert(Body::new(hopper, Vec3::ZERO).with_static(true))
        .unwrap();
    let grain = |index: usize| {
        let shape = Solid::ALL
            .get(index % 6)
            .map_or(Shape3::sphere(0.2).unwrap(), |kind| {
                kind.shape(&mut random, Vec3::splat(0.35))
            });
        Body::new(
            shape,
            Pose3::new(random.point3(-1.0, 1.0) + Vec3::Y * 4.0, random.rotation()),
        )
    };
    let ids = world.insert_many((0..120).map(grain)).unwrap();
    let poses: Vec<Pose3> = ids.iter().map(|&id| world.pose(id).unwrap()).collect();
    for _ in 0..60 {
        for &id in &ids {
            let pose = world.pose(id).unwrap();
            world
                .set_pose(id, pose.with_position(pose.position() - Vec3::Y * 0.05))
                .unwrap();
        }
        world.relax(4).unwrap();
    }
    assert!(world.relax(400).unwrap() < 0.005);
    for (&id, before) in ids.iter().zip(poses) {
        let pose = world.pose(id).unwrap();
        let at = pose.position();
        assert!(
            at.y < 4.5
                && at.x.abs().max(at.z.abs()) < at.y * 4.0 / 6.0
                && pose.rotation() == before.rotation(),
            "{at}"
        );
    }
}

#[test]
fn debug_lines_lie_on_their_bodies() {
    let mut random = Random::new(4);
    for _ in 0..60 {
        let mut world = World3::new();
        let body = Body::new(
            shape_of_any_kind(&mut random),
            Pose3::new(random.point3(-5.0, 5.0), random.rotation()),
        );
        world.insert(body.clone()).unwrap();
        let lines = world.debug_lines();
        assert!(lines.len() >= 3);
        for end in lines.iter().flat_map(|line| line.ends()) {
            assert!(
                jostle::distance3(&Shape3::default(), end, body.shape(), body.pose())
                    .unwrap()
                    .distance()
                    < 1e-5
            );
        }
    }
    let mut world = World3::new();
    world
        .insert(Body::new(
            Shape3::cuboid(Vec3::ONE)
                .unwrap()
                .transformed(Pose3::new(Vec3::X, random.rotation()))
                .unwrap(),
            Vec3::ZERO,
        ))
        .unwrap();
    assert_eq!(world.debug_lines().len(), 12);
}
