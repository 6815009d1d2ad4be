//! Convex polygons, laid out for the narrow phase.

use std::array;
use std::sync::OnceLock;

use glam::Vec2;
use jostle_boxes::Aabb2;

use super::composite::{AreaBorder, Pieces};
use super::hull::{Hull, box_around};

/// A strictly convex polygon.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Polygon {
    /// A placeholder unless `is_small`. It comes first, so that its corners and normals fill two cache lines.
    small: SmallPolygon,
    is_small: bool,
    /// The box around the corners.
    pub bounds: Aabb2,
    /// Counter-clockwise.
    pub corners: Box<[Vec2]>,
    /// It is made on first use.
    triangles: OnceLock<Box<Triangles>>,
}

#[derive(Debug)]
pub(super) struct Triangles {
    pub pieces: Pieces,
    /// Few questions need it, so it is made on first use too.
    pub border: OnceLock<AreaBorder>,
}

impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        self.corners == other.corners
    }
}

impl Polygon {
    pub(crate) fn new(corners: Vec<Vec2>) -> Self {
        debug_assert!(corners.len() >= 3);
        let bounds = box_around(&corners).unwrap_or_default();
        let small = SmallPolygon::new(&corners, anchor_in(&bounds));
        Self {
            is_small: small.is_some(),
            small: small.unwrap_or(SmallPolygon::NONE),
            bounds,
            corners: corners.into(),
            triangles: OnceLock::new(),
        }
    }

    /// The polygon again, if it has few enough corners and a moderate size.
    #[inline(always)]
    pub fn small(&self) -> Option<&SmallPolygon> {
        self.is_small.then_some(&self.small)
    }

    /// The same for one that is known to be small, which spares a third cache line.
    #[inline(always)]
    pub fn known_small(&self) -> &SmallPolygon {
        debug_assert!(self.is_small);
        &self.small
    }

    /// Each triangle halves the run of corners over its base, so that few are long.
    pub(super) fn triangles(&self) -> &Triangles {
        self.triangles.get_or_init(|| {
            let mut triangles = Vec::new();
            let mut runs = vec![[0, self.corners.len() - 1]];
            while let Some([first, last]) = runs.pop() {
                let middle = first.midpoint(last);
                if middle > first {
                    triangles.push([first, middle, last].map(|corner| self.corners[corner]));
                    runs.extend([[first, middle], [middle, last]]);
                }
            }
            let pieces = Pieces::new(triangles.iter().map(|corners| Hull::new(corners, 0.0)));
            let pieces = pieces.expect("a polygon has three corners");
            Box::new(Triangles {
                pieces,
                border: OnceLock::new(),
            })
        })
    }
}

/// A convex polygon with one corner, and the edge that leaves it, in each lane of a vector.
///
/// Spare lanes repeat the first, so every edge ends at the next lane's corner. The numbers are
/// rounded, so they decide only what is clear by more than that.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct SmallPolygon {
    /// The x and the y of each corner, from the anchor.
    pub corners: [[f32; Self::LANES]; 2],
    /// The x and the y of each edge's outward unit normal.
    pub normals: [[f32; Self::LANES]; 2],
    /// The point of its bounds that is nearest to the shape's origin. Mostly that is the origin.
    pub anchor: Vec2,
    /// The greatest Manhattan distance of a corner from the anchor.
    pub extent: f32,
}

impl SmallPolygon {
    /// The most corners that it holds.
    pub const LANES: usize = 8;
    /// Between this and its inverse, `f32` can square both a length and that length's rounding error.
    pub const MAX_EXTENT: f32 = 1e12;
    /// A placeholder.
    pub const NONE: Self = Self {
        corners: [[0.0; _]; 2],
        normals: [[0.0; _]; 2],
        anchor: Vec2::ZERO,
        extent: 0.0,
    };

    fn new(corners: &[Vec2], anchor: Vec2) -> Option<Self> {
        if corners.len() > Self::LANES {
            return None;
        }
        // Lanes past the last corner stand for the first.
        let real = |lane: usize| if lane < corners.len() { lane } else { 0 };
        let corner = |lane: usize| corners[real(lane)];
        let edge = |lane: usize| corner(real(lane) + 1).as_dvec2() - corner(lane).as_dvec2();
        let extent = corners
            .iter()
            .map(|&corner| (corner - anchor).abs().element_sum());
        Self {
            anchor,
            extent: extent.fold(0.0, f32::max),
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
            extent: max.max(-min).element_sum(),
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
        (Self::MAX_EXTENT.recip()..Self::MAX_EXTENT)
            .contains(&self.extent)
            .then_some(self)
    }
}

#[inline(always)]
fn anchor_in(bounds: &Aabb2) -> Vec2 {
    // Adding zero turns a minus zero into a plus zero, which `is_origin` needs.
    Vec2::ZERO.clamp(bounds.min(), bounds.max()) + 0.0
}

/// Whether both coordinates are plus zero. Comparing bits takes one branch.
#[inline(always)]
pub fn is_origin(point: Vec2) -> bool {
    point.x.to_bits() | point.y.to_bits() == 0
}
