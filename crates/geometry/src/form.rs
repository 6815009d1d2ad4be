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

/// Has the cache fetch what a contact or a bounding box will read of `shape`.
#[inline(always)]
pub fn prefetch_corners(shape: &Shape) {
    // Another shape names itself, which spares a branch that a mix of shapes would mispredict.
    let address: *const Polygon = match &shape.0 {
        Form::Polygon(polygon) => Arc::as_ptr(polygon),
        _ => std::ptr::from_ref(shape).cast(),
    };
    jostle_runtime::prefetch(address, size_of::<Option<SmallPolygon>>());
}

/// A shape in space as a box, and the radius by which that is grown.
#[inline(always)]
pub fn core_of(shape: &Shape3) -> (&Aabb3, f32) {
    (&shape.core, shape.radius)
}

/// The cosine and sine of the pose's angle.
#[inline(always)]
pub fn rotation_of(pose: &Pose) -> DVec2 {
    pose.precise_rotation()
}

/// The same in `f32`, which is enough for what lies around the shape's origin.
#[inline(always)]
pub fn rounded_rotation_of(pose: &Pose) -> Vec2 {
    pose.rotation
}

/// The corners of a box, counter-clockwise from the least.
#[inline]
pub fn corners_of(aabb: &Aabb2) -> [Vec2; 4] {
    let min = aabb.min();
    let max = aabb.max();
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// A strictly convex polygon.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct Polygon {
    /// The polygon again, if it has few enough corners and a moderate size.
    pub small: Option<SmallPolygon>,
    /// The box around the corners.
    pub bounds: Aabb2,
    /// Counter-clockwise.
    pub corners: Box<[Vec2]>,
}

impl Polygon {
    pub(crate) fn new(corners: Vec<Vec2>) -> Self {
        let boxes = corners.iter().map(|&corner| Aabb2::new(corner, corner));
        let bounds = boxes.reduce(|a, b| a.union(&b)).unwrap_or_default();
        Self {
            small: SmallPolygon::new(&corners, anchor_in(&bounds)),
            bounds,
            corners: corners.into(),
        }
    }
}

/// A convex polygon with one corner, and the edge that leaves it, in each lane of a vector.
///
/// Spare lanes repeat the first, so every edge ends at the next lane's corner. The numbers are
/// rounded, so they decide only what is clear by more than that.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct SmallPolygon {
    /// The point of its bounds that is nearest to the shape's origin. Mostly that is the origin.
    pub anchor: Vec2,
    /// No corner's two coordinates add up to more than this.
    pub reach: f32,
    /// The x and the y of each corner, from the anchor.
    pub corners: [[f32; Self::LANES]; 2],
    /// The x and the y of each edge's outward unit normal.
    pub normals: [[f32; Self::LANES]; 2],
}

impl SmallPolygon {
    /// The most corners that it holds.
    pub const LANES: usize = 8;
    /// Between this and its inverse, `f32` can square both a length and that length's rounding error.
    pub const LONGEST_REACH: f32 = 1e12;

    fn new(corners: &[Vec2], anchor: Vec2) -> Option<Self> {
        if corners.len() > Self::LANES {
            return None;
        }
        let real = |lane: usize| if lane < corners.len() { lane } else { 0 };
        let corner = |lane: usize| corners[real(lane)];
        let edge = |lane: usize| corner(real(lane) + 1).as_dvec2() - corner(lane).as_dvec2();
        let reach = corners
            .iter()
            .map(|&corner| (corner - anchor).abs().element_sum());
        Self {
            anchor,
            reach: reach.fold(0.0, f32::max),
            corners: [0, 1].map(|axis| array::from_fn(|lane| (corner(lane) - anchor)[axis])),
            normals: [0, 1].map(|axis| {
                array::from_fn(|lane| (-edge(lane).perp() / edge(lane).length())[axis] as f32)
            }),
        }
        .if_moderate()
    }

    /// A box with an area, as a polygon, if its size is moderate.
    #[inline(always)]
    pub fn from_box(aabb: &Aabb2) -> Option<Self> {
        let anchor = anchor_in(aabb);
        let min = aabb.min() - anchor;
        let max = aabb.max() - anchor;
        Self {
            anchor,
            reach: max.max(-min).element_sum(),
            corners: [
                [min.x, max.x, max.x, min.x, min.x, min.x, min.x, min.x],
                [min.y, min.y, max.y, max.y, min.y, min.y, min.y, min.y],
            ],
            normals: [
                [0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0],
                [-1.0, 0.0, 1.0, 0.0, -1.0, -1.0, -1.0, -1.0],
            ],
        }
        .if_moderate()
    }

    #[inline(always)]
    fn if_moderate(self) -> Option<Self> {
        (Self::LONGEST_REACH.recip()..Self::LONGEST_REACH)
            .contains(&self.reach)
            .then_some(self)
    }
}

#[inline(always)]
fn anchor_in(bounds: &Aabb2) -> Vec2 {
    // Adding zero gets rid of a minus zero.
    Vec2::ZERO.clamp(bounds.min(), bounds.max()) + 0.0
}

/// Whether both coordinates are plus zero. Comparing bits takes one branch.
#[inline(always)]
pub fn is_origin(point: Vec2) -> bool {
    point.x.to_bits() | point.y.to_bits() == 0
}
