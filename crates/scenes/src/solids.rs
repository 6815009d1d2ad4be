//! Shapes in space: turning solids, and meshes.

use std::f32::consts::{PI, TAU};

use glam::{DQuat, Vec2, Vec3};
use jostle_geometry::{Aabb3, Pose3, Shape3};

use crate::Random;
use crate::scene::swing;

/// A kind of convex shape in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solid {
    /// A box of uneven sides.
    Box,
    /// A capsule.
    Capsule,
    /// An uneven hull of sixteen corners.
    Hull,
}

impl Solid {
    /// All kinds.
    pub const ALL: [Self; 3] = [Self::Box, Self::Capsule, Self::Hull];

    /// One of about the volume of a box of `size`, around its origin.
    pub fn shape(self, random: &mut Random, size: Vec3) -> Shape3 {
        let end = Vec3::Y * (0.5 * size.y);
        let shape = match self {
            Self::Box => Shape3::cuboid(size),
            Self::Capsule => Shape3::capsule(-end, end, 0.2 * (size.x + size.z)),
            Self::Hull => {
                Shape3::convex_hull(&[(); 16].map(|()| random.direction3() * size * 0.75))
            }
        };
        shape.unwrap_or_default()
    }
}

/// Solids, and their poses in each frame.
#[derive(Clone, Debug)]
pub struct SolidScene {
    /// One for each body.
    pub shapes: Vec<Shape3>,
    /// For each frame, one for each body.
    pub poses: Vec<Vec<Pose3>>,
}

impl SolidScene {
    /// A solid of one of the `kinds` that follows each box and tumbles. There are so many `distinct` shapes, which the
    /// other bodies share.
    pub fn new(frames: &[Vec<Aabb3>], kinds: &[Solid], distinct: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut shapes: Vec<Shape3> = Vec::new();
        let mut poses = vec![Vec::new(); frames.len()];
        for (body, first) in frames[0].iter().enumerate() {
            shapes.push(if body < distinct {
                kinds[body % kinds.len()].shape(&mut random, first.size())
            } else {
                shapes[random.below(distinct)].clone()
            });
            let start = random.rotation();
            let spin = random.direction3() * 0.05;
            for (number, (poses, frame)) in poses.iter_mut().zip(frames).enumerate() {
                // A product of two `Quat`s rounds differently from one platform to the next.
                let turn = DQuat::from_vec4((spin * swing(number)).extend(1.0).as_dvec4());
                let rotation = (turn * start.as_dquat()).as_quat();
                poses.push(Pose3::new(frame[body].center(), rotation));
            }
        }
        Self { shapes, poses }
    }
}

/// Rolling hills of so many cells a side, each of size 1 and two triangles.
pub fn hills(cells: usize) -> Shape3 {
    let height = |index: usize| {
        let [x, z] = [index % (cells + 1), index / (cells + 1)].map(|at| at as f32);
        8.0 * libm::sinf(0.05 * x) * libm::cosf(0.04 * z) + libm::sinf(0.4 * x + 0.3 * z)
    };
    let heights: Vec<f32> = (0..(cells + 1).pow(2)).map(height).collect();
    Shape3::height_field(&heights, cells + 1, Vec2::ONE).unwrap_or_default()
}

/// A closed, bumpy ball of a radius from 0.8 to 1.2, with `4 * rings * rings` triangles. Half of those at its poles
/// have no area.
pub fn bumpy_ball(rings: u32) -> Shape3 {
    let around = 2 * rings;
    let vertex = |index: u32| {
        let ring = index / around;
        let tilt = PI * ring as f32 / rings as f32;
        let (sin, cos) = libm::sincosf(TAU * (index % around) as f32 / around as f32);
        let width = if ring == rings { 0.0 } else { libm::sinf(tilt) };
        let way = Vec3::new(width * cos, libm::cosf(tilt), width * sin);
        way * (1.0 + 0.2 * libm::sinf(7.0 * way.x) * libm::cosf(5.0 * way.y + 6.0 * way.z))
    };
    let halves = |at: u32| {
        let next = at - at % around + (at + 1) % around;
        [[at, next, at + around], [next, next + around, at + around]]
    };
    let vertices: Vec<Vec3> = (0..around * (rings + 1)).map(vertex).collect();
    let triangles: Vec<[u32; 3]> = (0..around * rings).flat_map(halves).collect();
    Shape3::mesh(&vertices, &triangles).unwrap_or_default()
}
