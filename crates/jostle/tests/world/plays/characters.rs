//! Characters that wander over slopes, steps, lifts and crates. Each move starts where the last ended, so one wrong
//! bit shows in all that follow.

use jostle::{Body, Mask, Shape, Shape3, SimdLevel, Slide, Slide3, Vec2, Vec3, World, World3};
use jostle_scenes::{Digest, Random, hills};

use super::{note, options};

const FRAMES: usize = 300;
const FALL: f32 = 0.01;

pub fn play(simd: SimdLevel) -> u64 {
    let mut digest = Digest::default();
    in_the_plane(simd, &mut digest);
    in_space(simd, &mut digest);
    digest.0
}

fn in_the_plane(simd: SimdLevel, digest: &mut Digest) {
    let mut random = Random::new(4);
    let mut world = World::with_options(options(simd));
    let stairs = Mask::from_fn(40, 8, |x, y| y <= x % 20 / 4).unwrap();
    let crest = (0..=20_u8).map(|x| Vec2::new(-f32::from(x), random.between(0.2, 1.2)));
    let outline = Vec::from_iter(crest.chain([Vec2::new(-20.0, -1.0), Vec2::NEG_Y]));
    let walls = [[-19.0, 9.0], [-19.0, 0.0], [19.0, 0.0], [19.0, 9.0]].map(Vec2::from);
    for level in [
        Shape::tiles(stairs, Vec2::new(0.5, 0.25)),
        Shape::polygon(&outline),
        Shape::polyline(&walls),
    ] {
        world
            .insert(Body::new(level.unwrap(), Vec2::ZERO).with_static(true))
            .unwrap();
    }
    let plank = Body::new(Shape::rectangle(Vec2::new(6.0, 0.2)).unwrap(), [0.0, 2.0]);
    let lift = world
        .insert(plank.with_mass(f32::INFINITY).with_one_way(Vec2::Y))
        .unwrap();
    let shapes = [
        Shape::capsule(Vec2::ZERO, Vec2::Y, 0.3),
        Shape::rectangle(Vec2::ONE),
        Shape::circle(0.4),
    ];
    let bodies = (-6..6_i8)
        .zip(shapes.iter().flatten().cycle())
        .map(|(x, shape)| Body::new(shape.clone(), [2.5 * f32::from(x), 4.0]));
    let walkers = world.insert_many(bodies).unwrap();

    let slide = Slide::side_view(Vec2::Y)
        .with_step(0.3)
        .with_ground_snap(0.3);
    let slide = slide.with_carry(true).with_push(2.0);
    let mut velocities = vec![Vec2::ZERO; walkers.len()];
    for frame in 0..FRAMES {
        let share = frame as f32 / FRAMES as f32;
        world
            .set_pose(lift, ([3.0 * share, 2.0 + share], 0.4 * share))
            .unwrap();
        for (&id, velocity) in walkers.iter().zip(&mut velocities) {
            *velocity += Vec2::new(random.between(-0.04, 0.04), -FALL);
            let slid = world.move_and_slide(id, *velocity, slide).unwrap();
            *velocity = slid.remaining(*velocity);
            note(digest, (slid, world.pose(id)));
        }
    }
}

fn in_space(simd: SimdLevel, digest: &mut Digest) {
    let mut random = Random::new(5);
    let mut world = World3::with_options(options(simd));
    world
        .insert(Body::new(hills(24), [-12.0, -8.0, -12.0]).with_static(true))
        .unwrap();
    for index in 0..40 {
        let block = Shape3::cuboid(random.point3(0.5, 3.0)).unwrap();
        let position = random.point3(-6.0, 6.0).with_y(-3.5).to_array();
        let turn = if index % 2 == 0 {
            random.rotation()
        } else {
            Default::default()
        };
        world
            .insert(Body::new(block, (position, turn.to_array())).with_static(true))
            .unwrap();
    }
    let shapes = [
        Shape3::capsule(Vec3::ZERO, Vec3::Y, 0.3),
        Shape3::cuboid(Vec3::ONE),
        Shape3::sphere(0.4),
    ];
    let bodies = (-3..3_i8)
        .zip(shapes.iter().flatten().cycle())
        .map(|(x, shape)| Body::new(shape.clone(), [1.5 * f32::from(x), 0.0, 0.0]));
    let walkers = world.insert_many(bodies).unwrap();

    let slide = Slide3::walking(Vec3::Y)
        .with_step(0.3)
        .with_ground_snap(0.3);
    let slide = slide.with_constant_speed(true).with_push(2.0);
    let mut velocities = vec![Vec3::ZERO; walkers.len()];
    for _ in 0..FRAMES {
        for (&id, velocity) in walkers.iter().zip(&mut velocities) {
            *velocity += random.point3(-0.02, 0.02).with_y(-FALL);
            let slid = world.move_and_slide(id, *velocity, slide).unwrap();
            *velocity = slid.remaining(*velocity);
            note(digest, (slid, world.pose(id)));
        }
    }
}
