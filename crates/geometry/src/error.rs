use glam::{Vec2, Vec3};
use jostle_boxes::{Aabb2, Aabb3};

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
    /// A ring of a polygon encloses nothing, as when all its corners lie on one line.
    #[error("a ring of the polygon encloses no area")]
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
    /// A hole is not inside the outline, or not outside the other holes.
    #[error("the hole at corner {index}, {point}, lies outside the outline or in another hole")]
    #[non_exhaustive]
    MisplacedHole {
        /// A corner of the hole.
        index: usize,
        /// Its position.
        point: Vec2,
    },
    /// Rings cross more often than this limit.
    #[error("the rings cross more than {0} times, which is the limit")]
    TooManyCrossings(usize),
    /// A hull, polyline, compound or mesh was given nothing.
    #[error("the shape has no points")]
    Empty,
    /// A triangle of a mesh has an index past the last vertex.
    #[error("triangle {triangle} names a vertex that the mesh does not have")]
    #[non_exhaustive]
    NoSuchVertex {
        /// The first such triangle.
        triangle: usize,
    },
    /// A mask is larger than [`Mask::MAX_SIDE`](crate::Mask::MAX_SIDE) or
    /// [`Mask::MAX_CELLS`](crate::Mask::MAX_CELLS) allows.
    #[error("a mask of {width} x {height} is past the limit of 2^24 cells a side and 2^32 in all")]
    #[non_exhaustive]
    MaskTooLarge {
        /// The columns.
        width: u32,
        /// The rows.
        height: u32,
    },
    /// A mask was not given one value for each cell.
    #[error("a mask of {width} x {height} cells was given {len} values")]
    #[non_exhaustive]
    MaskLength {
        /// The columns.
        width: u32,
        /// The rows.
        height: u32,
        /// The number of values.
        len: usize,
    },
    /// The cells of a tile map or a height field have no size, or do not fit the range or precision of `f32`.
    #[error("cells of size {0} are empty, not finite, or too small for where they lie")]
    InvalidCellSize(Vec2),
    /// A cell lies outside the mask, or the shape has no cells.
    #[error("the shape has no cell at column {x}, row {y}")]
    #[non_exhaustive]
    NoSuchCell {
        /// The column.
        x: u32,
        /// The row.
        y: u32,
    },
    /// The heights of a height field do not fill two or more rows of two or more columns.
    #[error("{len} heights in {columns} columns are not a full grid of at least 2 x 2")]
    #[non_exhaustive]
    InvalidGrid {
        /// The columns.
        columns: usize,
        /// The number of heights.
        len: usize,
    },
    /// A mesh or a compound in space has more triangles and convex members than this limit.
    #[error("the shape has more than {0} triangles and convex members, which is the limit")]
    TooManyPieces(usize),
}

pub(crate) fn check_points3(points: &[Vec3]) -> Result<(), ShapeError> {
    match points.iter().find(|point| !point.is_finite()) {
        Some(&point) => Err(ShapeError::NonFinitePoint3(point)),
        None => Ok(()),
    }
}

pub(crate) fn check_indices(triangles: &[[u32; 3]], vertices: usize) -> Result<(), ShapeError> {
    let is_dangling = |corners: &[u32; 3]| corners.iter().any(|&index| index as usize >= vertices);
    match triangles.iter().position(is_dangling) {
        Some(triangle) => Err(ShapeError::NoSuchVertex { triangle }),
        None => Ok(()),
    }
}

pub(crate) fn check_points(points: &[Vec2]) -> Result<(), ShapeError> {
    match points.iter().position(|point| !point.is_finite()) {
        Some(index) => Err(ShapeError::NonFinitePoint {
            index,
            point: points[index],
        }),
        None => Ok(()),
    }
}

/// The radius, with a minus zero made plain zero.
pub(crate) fn checked_radius(radius: f32) -> Result<f32, ShapeError> {
    if radius.is_finite() && radius >= 0.0 {
        Ok(radius.abs())
    } else {
        Err(ShapeError::InvalidRadius(radius))
    }
}
