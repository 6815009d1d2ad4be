//! Characters in space. The walks with random input are in the workspace's `tests/walking`.

use jostle::glam::Quat;
use jostle::{Aabb3, Body, Body3, BodyId, Pose3, Shape3, Slide3, Vec2, Vec3, World3};

const WALKING: Slide3<'static> = Slide3::walking(Vec3::Y);
const FALL: Vec3 = Vec3::new(0.0, -0.02, 0.0);

fn block(min: [f32; 3], max: [f32; 3]) -> Body3 {
    Body::new(Shape3::aabb(Aabb3::new(min, max)).unwrap(), Vec3::ZERO).with_static(true)
}

fn ground() -> Body3 {
    let field = Shape3::height_field(&[0.0; 41 * 41], 41, Vec2::ONE).unwrap();
    Body::new(field, Vec3::new(-20.0, 0.0, -20.0)).with_static(true)
}

/// A world for each kind of hero, whose feet are at its origin.
fn worlds(level: &[Body3], feet: Vec3) -> [(World3, BodyId); 2] {
    let capsule = Shape3::capsule(Vec3::Y * 0.4, Vec3::Y * 1.4, 0.4);
    [
        capsule,
        Shape3::aabb(Aabb3::new([-0.4, 0.0, -0.4], [0.4, 1.8, 0.4])),
    ]
    .map(|shape| {
        let mut world = World3::new();
        world.insert_many(level.iter().cloned()).unwrap();
        let hero = world.insert(Body::new(shape.unwrap(), feet)).unwrap();
        (world, hero)
    })
}

fn walk(world: &mut World3, hero: BodyId, motion: Vec3, slide: Slide3<'_>, frames: usize) -> Vec3 {
    (0..frames).for_each(|_| _ = world.move_and_slide(hero, motion, slide).unwrap());
    world.pose(hero).unwrap().position()
}

#[test]
fn it_slides_along_a_wall_of_bricks_and_stops_in_the_corner() {
    let brick = |index: u8| {
        let [x, y] = [index / 4, index % 4].map(f32::from);
        block([x - 1.0, y, 1.0], [x, y + 1.0, 2.0])
    };
    let level: Vec<_> = (0..44)
        .map(brick)
        .chain([ground(), block([9.0, 0.0, -9.0], [10.0, 4.0, 1.0])])
        .collect();
    for (mut world, hero) in worlds(&level, Vec3::new(0.0, 1.7, 0.0)) {
        let motion = Vec3::new(0.05, -0.02, 0.1);
        assert!(
            walk(&mut world, hero, motion, WALKING, 120)
                .abs_diff_eq(Vec3::new(6.0, 0.0, 0.6), 1e-4)
        );
        assert!(
            walk(&mut world, hero, motion, WALKING, 120)
                .abs_diff_eq(Vec3::new(8.6, 0.0, 0.6), 1e-5)
        );
        let slid = world.move_and_slide(hero, motion, WALKING).unwrap();
        assert!(
            slid.on_floor() && slid.on_wall() && slid.hits().len() == 3,
            "{slid:?}"
        );
        assert_eq!(slid.remaining(motion), Vec3::ZERO);

        let jump = motion.with_y(0.2);
        let slid = world.move_and_slide(hero, jump, WALKING).unwrap();
        assert!(
            slid.motion().abs_diff_eq(Vec3::Y * 0.2, 1e-6) && slid.remaining(jump) == Vec3::Y * 0.2
        );
    }
}

#[test]
fn stairs_are_walked_at_full_pace_aslant_and_beside_a_wall() {
    let step = |number: u8| {
        block(
            [1.0 + 0.5 * f32::from(number), 0.0, -9.0],
            [19.0, 0.25 * f32::from(number + 1), 19.0],
        )
    };
    let level: Vec<_> = (0..6)
        .map(step)
        .chain([ground(), block([-9.0, 0.0, -1.4], [19.0, 9.0, -0.4])])
        .collect();
    let slide = WALKING.with_step(0.3).with_ground_snap(0.3);
    for sideways in [0.0, 0.03, 0.15, -0.05] {
        for (mut world, hero) in worlds(&level, Vec3::ZERO) {
            let top = walk(
                &mut world,
                hero,
                Vec3::new(0.05, -0.02, sideways),
                slide,
                100,
            );
            assert!(
                top.abs_diff_eq(Vec3::new(5.0, 1.5, 100.0 * sideways.max(0.0)), 1e-3),
                "{sideways}: {top}"
            );
            for _ in 0..100 {
                let slid = world
                    .move_and_slide(hero, Vec3::new(-0.05, -0.002, -sideways.abs()), slide)
                    .unwrap();
                assert!(
                    slid.on_floor() && (slid.motion().x + 0.05).abs() < 1e-4,
                    "{sideways}: {slid:?}"
                );
            }
            assert!(walk(&mut world, hero, Vec3::new(0.05, -0.02, 0.0), WALKING, 100).x < 0.7);
        }
    }
}

#[test]
fn a_gentle_slope_is_stood_on_and_a_steep_one_slid_down() {
    for (angle, is_floor) in [(0.7, true), (0.9, false)] {
        let turn = Quat::from_rotation_y(0.5) * Quat::from_rotation_z(angle);
        let slope = ground().with_pose(Pose3::new(turn * Vec3::new(-20.0, 0.0, -20.0), turn));
        let uphill = (turn * Vec3::X).with_y(0.0).normalize();
        for (mut world, hero) in worlds(&[slope], Vec3::Y * 1.5) {
            let landed = walk(&mut world, hero, FALL, WALKING, 100);
            let later = walk(&mut world, hero, FALL, WALKING, 50);
            assert_eq!(later.distance(landed) < 1e-5, is_floor);
            let pace = uphill.rotate_y(0.6) * 0.05;
            let made = walk(&mut world, hero, pace + FALL, WALKING, 40) - later;
            assert_eq!(made.y > 0.0, is_floor);
            if is_floor {
                assert!(made.with_y(0.0).abs_diff_eq(pace * 40.0, 1e-3), "{made}");
                let slid = world
                    .move_and_slide(hero, pace + FALL, WALKING.with_constant_speed(true))
                    .unwrap();
                assert!((slid.motion().length() - 0.05).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn a_turntable_carries_it_round() {
    let table = Body::new(
        Shape3::cuboid(Vec3::new(9.0, 1.0, 9.0)).unwrap(),
        Vec3::NEG_Y * 0.5,
    );
    for (mut world, hero) in worlds(&[table], Vec3::X * 3.0) {
        let table = world.bodies().next().unwrap().0;
        for frame in 0..=50_u8 {
            let share = f32::from(frame) / 50.0;
            world
                .set_pose(
                    table,
                    Pose3::new(Vec3::Y * (share - 0.5), Quat::from_rotation_y(share)),
                )
                .unwrap();
            assert!(
                world
                    .move_and_slide(hero, FALL, WALKING.with_carry(true))
                    .unwrap()
                    .on_floor()
            );
        }
        let at = world.pose(hero).unwrap().position();
        assert!(
            at.abs_diff_eq((Vec3::X * 3.0).rotate_y(1.0) + Vec3::Y, 1e-3),
            "{at}"
        );
    }
}

#[test]
fn it_pushes_a_crate_square_to_its_face_and_up_to_a_wall() {
    let level = [
        block([1.0, 0.0, -3.0], [2.0, 1.0, 3.0]).with_static(false),
        ground(),
        block([4.0, 0.0, -9.0], [5.0, 4.0, 9.0]),
    ];
    for (mut world, hero) in worlds(&level, Vec3::ZERO) {
        let end = walk(
            &mut world,
            hero,
            Vec3::new(0.1, -0.02, 0.02),
            WALKING.with_push(5.0),
            60,
        );
        assert!(end.abs_diff_eq(Vec3::new(2.6, 0.0, 1.2), 1e-4), "{end}");
        assert!(
            world
                .bodies()
                .next()
                .unwrap()
                .1
                .pose()
                .position()
                .abs_diff_eq(Vec3::X * 2.0, 1e-4)
        );
    }
}

#[test]
fn it_jumps_through_a_one_way_platform_and_lands_on_it() {
    let level = [
        ground(),
        block([-2.0, 2.0, -2.0], [2.0, 2.2, 2.0]).with_one_way(Vec3::Y),
    ];
    for (mut world, hero) in worlds(&level, Vec3::ZERO) {
        assert!((walk(&mut world, hero, Vec3::Y * 0.1, WALKING, 30).y - 3.0).abs() < 1e-4);
        assert!((walk(&mut world, hero, FALL, WALKING, 100).y - 2.2).abs() < 1e-5);
    }
}

#[test]
fn one_that_is_put_down_in_a_floor_of_tiles_leaves_it_upward() {
    let level: Vec<_> = (-3..3_i8)
        .map(f32::from)
        .map(|x| block([x, -2.0, -5.0], [x + 1.0, 0.0, 5.0]))
        .collect();
    for (mut world, hero) in worlds(&level, Vec3::new(0.05, -0.7, 0.0)) {
        assert!(walk(&mut world, hero, Vec3::ZERO, WALKING, 1).abs_diff_eq(Vec3::X * 0.05, 1e-5));
    }
}

#[test]
fn nothing_that_floats_leaves_a_closed_mesh_at_any_scale() {
    let ball = jostle_scenes::bumpy_ball(6);
    for scale in [1e-4, 1.0, 1e5] {
        let vertices: Vec<Vec3> = ball
            .vertices()
            .iter()
            .map(|vertex| vertex * scale)
            .collect();
        let cave = Body::new(
            Shape3::mesh(&vertices, ball.triangles()).unwrap(),
            Vec3::ZERO,
        )
        .with_static(true);
        let size = Vec3::splat(0.1 * scale);
        for shape in [
            Ok(Shape3::default()),
            Shape3::segment(-size, size),
            Shape3::sphere(size.x),
            Shape3::cuboid(size),
        ] {
            let mut world = World3::new();
            world.insert(cave.clone()).unwrap();
            let hero = world
                .insert(Body::new(shape.clone().unwrap(), Vec3::ZERO))
                .unwrap();
            let mut random = jostle_scenes::Random::new(1);
            let mut distance = 0.0;
            for _ in 0..300 {
                let aim = [
                    vertices[random.below(vertices.len())],
                    random.direction3() * scale,
                ][random.below(2)];
                let motion = (aim - world.pose(hero).unwrap().position()) * 3.0;
                distance += world
                    .move_and_slide(hero, motion, Slide3::FLOATING)
                    .unwrap()
                    .motion()
                    .length();
                assert!(
                    world.pose(hero).unwrap().position().length() < 1.21 * scale,
                    "{shape:?}"
                );
            }
            assert!(distance > 200.0 * scale, "{shape:?}");
        }
    }
}
