use std::f32::consts::TAU;

use glam::Vec2;
use jostle_geometry::{Aabb2, Pose, Shape};

use crate::Random;
use crate::scene::swing;

/// Which shapes a scene's boxes become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    /// Circles.
    Circles,
    /// Convex polygons of 3 to 8 corners, each its own, and turning as they move.
    Polygons,
    /// Half of each.
    Both,
}

impl Mix {
    /// What tables call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Circles => "circles",
            Self::Polygons => "polygons",
            Self::Both => "both",
        }
    }
}

/// Shapes, and their poses in each frame.
#[derive(Clone, Debug)]
pub struct ShapeScene {
    /// One for each body.
    pub shapes: Vec<Shape>,
    /// For each frame, one for each body.
    pub poses: Vec<Vec<Pose>>,
}

impl ShapeScene {
    /// A shape of about each box's size that follows it, for the bodies that every frame has.
    pub fn new(frames: &[Vec<Aabb2>], mix: Mix, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let bodies = frames.iter().map(Vec::len).min().unwrap_or(0);
        let mut poses = vec![Vec::with_capacity(bodies); frames.len()];
        let shapes = (0..bodies).map(|body| {
            let radius = frames[0][body].size().element_sum() / 4.0;
            let moves = frames.iter().any(|frame| frame[body] != frames[0][body]);
            let round = mix == Mix::Circles || (mix == Mix::Both && random.below(2) == 0);
            let (angle, spin) = if round {
                (0.0, 0.0)
            } else {
                (
                    random.between(0.0, TAU),
                    if moves {
                        random.between(-0.1, 0.1)
                    } else {
                        0.0
                    },
                )
            };
            for (number, (poses, frame)) in poses.iter_mut().zip(frames).enumerate() {
                poses.push(Pose::new(
                    frame[body].center(),
                    angle + spin * swing(number),
                ));
            }
            let corners = 3 + random.below(6);
            if round {
                Shape::circle(radius).unwrap_or_default()
            } else {
                random_polygon(&mut random, corners, 1.15 * radius)
            }
        });
        Self {
            shapes: shapes.collect(),
            poses,
        }
    }
}

/// An uneven convex polygon with its corners on a circle around the origin.
pub fn random_polygon(random: &mut Random, corners: usize, radius: f32) -> Shape {
    let corner = |index: usize| {
        let (sin, cos) =
            libm::sincosf((index as f32 + random.between(-0.3, 0.3)) * TAU / corners as f32);
        Vec2::new(cos, sin) * radius
    };
    Shape::convex_hull(&(0..corners).map(corner).collect::<Vec<_>>()).unwrap_or_default()
}
