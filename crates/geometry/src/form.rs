//! How shapes and poses are stored, for the narrow phase. `jostle` does not re-export this.

use std::array;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use crate::composite::{Composite, Tiles};
use crate::{Aabb2, Aabb3, Pose, Shape, Shape3};

/// A valid shape in its simplest form: a flat box is a segment, and a short segment a point.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A circle, or a point where the radius is zero.
    Circle {
        /// The centre.
        center: Vec2,
        /// Not negative.
        radius: f32,
    },
    /// A capsule, or a segment where the radius is zero.
    Capsule {
        /// Two different points.
        ends: [Vec2; 2],
        /// Not negative.
        radius: f32,
    },
    /// A box with an area.
    Box(Aabb2),
    /// A convex polygon with an area.
    Polygon(Arc<Polygon>),
    /// A concave polygon, a polyline, a compound or a mesh.
    Composite(Arc<Composite>),
    /// A tile map or a mask.
    Tiles(Arc<Tiles>),
}

/// How `shape` is stored.
#[inline(always)]
pub fn form_of(shape: &Shape) -> &Form {
    &shape.0
}

/// A shape in space as a box, and the radius by which that is grown.
#[inline(always)]
pub fn core_of(shape: &Shape3) -> (&Aabb3, f32) {
    (&shape.core, shape.radius)
}

/// The cosine and sine of the pose's angle.
#[inline(always)]
pub fn rotation_of(pose: &Pose) -> DVec2 {
    pose.rotation
}

/// The corners of a box, counter-clockwise from the least.
#[inline]
pub fn corners_of(aabb: &Aabb2) -> [Vec2; 4] {
    let (min, max) = (aabb.min(), aabb.max());
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// A strictly convex polygon.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct Polygon {
    /// The polygon again, if it has few enough corners.
    pub small: Option<SmallPolygon>,
    /// The box around the corners.
    pub bounds: Aabb2,
    /// Counter-clockwise.
    pub corners: Box<[Vec2]>,
}

impl Polygon {
    pub(crate) fn new(corners: Vec<Vec2>) -> Self {
        let boxes = corners.iter().map(|&corner| Aabb2::new(corner, corner));
        Self {
            small: (corners.len() <= SmallPolygon::LANES).then(|| SmallPolygon::new(&corners)),
            bounds: boxes.reduce(|a, b| a.union(&b)).unwrap_or_default(),
            corners: corners.into(),
        }
    }
}

/// A convex polygon with one corner, and the edge that leaves it, in each lane of a vector.
///
/// Spare lanes repeat the first corner, so every edge ends at the next lane's corner.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct SmallPolygon {
    /// The x of each corner.
    pub x: [f32; Self::LANES],
    /// The y of each corner.
    pub y: [f32; Self::LANES],
    /// One over the length of each edge, and zero in spare lanes.
    pub inverse_length: [f64; Self::LANES],
}

impl SmallPolygon {
    /// The most corners that it holds.
    pub const LANES: usize = 8;

    fn new(corners: &[Vec2]) -> Self {
        let corner = |lane: usize| *corners.get(lane).unwrap_or(&corners[0]);
        Self {
            x: array::from_fn(|lane| corner(lane).x),
            y: array::from_fn(|lane| corner(lane).y),
            inverse_length: array::from_fn(|lane| {
                let length = corner(lane)
                    .as_dvec2()
                    .distance(corner(lane + 1).as_dvec2());
                if length > 0.0 { length.recip() } else { 0.0 }
            }),
        }
    }

    /// A box with an area, as a polygon.
    #[inline(always)]
    pub fn from_box(aabb: &Aabb2) -> Self {
        let (min, max) = (aabb.min(), aabb.max());
        let inverse = (max.as_dvec2() - min.as_dvec2()).recip();
        Self {
            x: [min.x, max.x, max.x, min.x, min.x, min.x, min.x, min.x],
            y: [min.y, min.y, max.y, max.y, min.y, min.y, min.y, min.y],
            inverse_length: [
                inverse.x, inverse.y, inverse.x, inverse.y, 0.0, 0.0, 0.0, 0.0,
            ],
        }
    }
}
