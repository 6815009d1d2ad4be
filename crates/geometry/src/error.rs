use glam::{Vec2, Vec3};

use crate::{Aabb2, Aabb3};

/// Why a shape cannot be made. Corners are counted from 0, in the order given.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A coordinate is NaN or infinite.
    #[error("point {index} of the shape, {point}, is not finite")]
    #[non_exhaustive]
    NonFinitePoint {
        /// Which corner, end or centre.
        index: usize,
        /// Its value.
        point: Vec2,
    },
    /// A radius is negative, NaN or infinite.
    #[error("the radius is {0}, but must be finite and not negative")]
    InvalidRadius(f32),
    /// A box's least corner lies past its greatest.
    #[error("the box from {} to {} has a negative size", .0.min(), .0.max())]
    NegativeSize(Aabb2),
    /// A coordinate of a shape in space is NaN or infinite.
    #[error("the point {0} of the shape is not finite")]
    NonFinitePoint3(Vec3),
    /// The least corner of a box in space lies past its greatest.
    #[error("the box from {} to {} has a negative size", .0.min(), .0.max())]
    NegativeSize3(Aabb3),
    /// A polygon was given this many corners, fewer than three.
    #[error("a polygon needs at least 3 corners, but has {0}")]
    TooFewCorners(usize),
    /// All corners of a polygon lie on one line.
    #[error("the polygon has no area: all its corners lie on one line")]
    ZeroArea,
    /// A polygon's outline crosses itself or runs back along itself.
    #[error("the polygon's outline crosses itself at the edge from corner {index}, {point}")]
    #[non_exhaustive]
    SelfCrossing {
        /// The corner where the offending edge starts.
        index: usize,
        /// Its position.
        point: Vec2,
    },
    /// A polygon's outline bends inward.
    #[error("the polygon is concave at corner {index}, {point}; split it into convex parts")]
    #[non_exhaustive]
    Concave {
        /// A corner where it does.
        index: usize,
        /// Its position.
        point: Vec2,
    },
}
