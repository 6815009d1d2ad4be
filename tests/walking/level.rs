//! A walled yard full of things to catch on.

use jostle::glam::Quat;
use jostle::{Aabb3, Body, Body3, Pose3, Shape3, Vec2, Vec3};
use jostle_scenes::Random;

const HALF_WIDTH: f32 = 10.0;

fn block(min: [f32; 3], max: [f32; 3]) -> Shape3 {
    Shape3::aabb(Aabb3::new(min, max)).unwrap()
}

fn hull(points: impl IntoIterator<Item = Vec3>) -> Shape3 {
    Shape3::convex_hull(&Vec::from_iter(points)).unwrap()
}

/// Half of its ground is flat and half is bumpy. Its walls are of bricks.
pub fn generated(seed: u64) -> Vec<Body3> {
    let mut random = Random::new(seed);
    let heights: Vec<f32> = (0..21 * 21)
        .map(|index| {
            if index % 21 < 11 {
                0.0
            } else {
                random.between(-0.45, 0.45)
            }
        })
        .collect();
    let ground = Shape3::height_field(&heights, 21, Vec2::ONE).unwrap();
    let mut bodies = vec![Body::new(ground, Vec3::new(-HALF_WIDTH, 0.0, -HALF_WIDTH))];
    for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        for brick in 0..40_u8 {
            let along = side.cross(Vec3::Y) * (2.0 * f32::from(brick % 10) - 9.0);
            let center =
                side * (HALF_WIDTH + 1.0) + along + Vec3::Y * (2.0 * f32::from(brick / 10) - 0.5);
            bodies.push(Body::new(Shape3::cuboid(Vec3::splat(2.0)).unwrap(), center));
        }
    }
    for number in 0..24 {
        let spot = random.point3(-9.0, 9.0).with_y(0.0);
        let pose = match random.below(2) {
            0 => Pose3::at(spot.round()),
            _ => Pose3::new(spot, Quat::from_rotation_y(random.between(0.0, 6.3))),
        };
        bodies.extend(
            prop(number, &mut random)
                .into_iter()
                .map(|shape| Body::new(shape, pose)),
        );
    }
    bodies
}

fn prop(number: usize, random: &mut Random) -> Vec<Shape3> {
    let size = random.between(0.5, 1.5);
    match number % 6 {
        // Stairs, with a wall at their side.
        0 => {
            let step = |number: u8| {
                let number = f32::from(number);
                block(
                    [0.4 * number, -0.5, 0.0],
                    [0.4 * (number + 1.0), 0.2 * size * (number + 1.0), 2.0],
                )
            };
            (0..5)
                .map(step)
                .chain([block([-1.0, -0.5, 2.0], [2.0, 2.5, 2.1])])
                .collect()
        }
        // A ramp, which may be too steep.
        1 => {
            let profile = [[0.0, 0.0], [1.5, 0.0], [1.5, 1.5 * size]];
            vec![hull(
                profile
                    .into_iter()
                    .flat_map(|[x, y]| [0.0, 2.0].map(|z| Vec3::new(x, y, z))),
            )]
        }
        2 => {
            let rim = (0..12).map(|step| {
                Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_6) * 0.5 * size
            });
            vec![hull(rim.flat_map(|at| {
                [-0.5, 2.0 * size].map(|y| Vec3::new(at.x, y, at.y))
            }))]
        }
        3 => vec![hull((0..14).map(|_| random.direction3() * size))],
        // A leaning slab, to be wedged under.
        4 => {
            let lean = Pose3::new(Vec3::Y * size, random.rotation());
            vec![
                Shape3::cuboid(Vec3::new(3.0, 0.05, 2.0))
                    .unwrap()
                    .transformed(lean)
                    .unwrap(),
            ]
        }
        _ => vec![block([0.0, -0.5, 0.0], [size, size * size * 0.5, 1.0])],
    }
}

/// The triangles of all bodies, hidden ones too, as an editor would export them.
pub fn as_one_mesh(bodies: &[Body3]) -> Body3 {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for body in bodies {
        let mut shape = body.shape().clone();
        if shape.triangles().is_empty() {
            let bounds = shape.bounds(Vec3::ZERO);
            shape = hull((0..8).map(|bits| {
                Vec3::select(
                    [1, 2, 4].map(|bit| bits & bit != 0).into(),
                    bounds.max(),
                    bounds.min(),
                )
            }));
        }
        let first = vertices.len() as u32;
        triangles.extend(
            shape
                .triangles()
                .iter()
                .map(|triangle| triangle.map(|index| first + index)),
        );
        vertices.extend(
            shape
                .vertices()
                .iter()
                .map(|&vertex| body.pose().transform_point(vertex)),
        );
    }
    Body::new(Shape3::mesh(&vertices, &triangles).unwrap(), Vec3::ZERO)
}
