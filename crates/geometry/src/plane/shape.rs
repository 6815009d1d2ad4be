//! How a shape is stored. Free functions give the narrow phase its insides, since a method would be
//! a part of `jostle`'s API.

use std::slice;
use std::sync::{Arc, OnceLock};

use glam::Vec2;
use jostle_boxes::Aabb2;

use super::composite::{AreaBorder, Fill, Pieces, Tiles, triangulate};
use super::hull::{Hull, box_around};
use super::polygon::{Polygon, SmallPolygon};
use crate::error::ShapeError;

/// A closed set of points in its own coordinates, which a [`Pose`](crate::Pose) places in the world.
///
/// Constructors refuse NaN, infinity and negative sizes, so every shape is valid. A clone is
/// cheap: it shares the corners or cells.
#[derive(Clone, PartialEq)]
pub struct Shape(pub(crate) Form);

/// The point at the origin.
impl Default for Shape {
    #[inline]
    fn default() -> Self {
        Self(Form::Circle {
            center: Vec2::ZERO,
            radius: 0.0,
        })
    }
}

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

/// That of the corners or cells which the clones of `shape` share, if it has any.
pub fn address_of(shape: &Shape) -> Option<usize> {
    match &shape.0 {
        Form::Circle { .. } | Form::Capsule { .. } | Form::Box(_) => None,
        Form::Polygon(polygon) => Some(Arc::as_ptr(polygon).addr()),
        Form::Composite(composite) => Some(Arc::as_ptr(composite).addr()),
        Form::Tiles(tiles) => Some(Arc::as_ptr(tiles).addr()),
    }
}

/// Has the cache fetch what a contact or a bounding box will read of `shape`.
#[inline(always)]
pub fn prefetch_corners(shape: &Shape) {
    jostle_runtime::prefetch(polygon_address(shape), size_of::<SmallPolygon>());
}

/// The same for the corners and normals of a small polygon alone.
#[inline(always)]
pub fn prefetch_edges(shape: &Shape) {
    jostle_runtime::prefetch(
        polygon_address(shape),
        std::mem::offset_of!(SmallPolygon, anchor),
    );
}

#[inline(always)]
fn polygon_address(shape: &Shape) -> *const Polygon {
    // Other shapes have nothing to fetch, and give their own address, which is cached. Picking an
    // address takes no branch, where skipping the prefetch would mispredict in a mix of shapes.
    match &shape.0 {
        Form::Polygon(polygon) => Arc::as_ptr(polygon),
        _ => std::ptr::from_ref(shape).cast(),
    }
}

/// `shape` as a hull, if it is convex.
#[inline]
pub fn hull_of(shape: &Shape) -> Option<Hull<'_>> {
    Some(match &shape.0 {
        Form::Circle { center, radius } => Hull::new(slice::from_ref(center), *radius),
        Form::Capsule { ends, radius } => Hull::new(ends, *radius),
        Form::Box(aabb) => Hull::of_box(aabb),
        Form::Polygon(polygon) => Hull::new(&polygon.corners, 0.0),
        Form::Composite(_) | Form::Tiles(_) => return None,
    })
}

/// A shape as it was given, and cut into pieces.
#[derive(Debug)]
pub struct Composite {
    pub(crate) source: Source,
    /// The box around all corners, and the greatest radius.
    pub(crate) outline: (Aabb2, f32),
    /// Whether it is an area within one short ring that nowhere touches itself.
    is_simple: bool,
    /// Those of a simple one are made on first use, which in a world is its insertion.
    pieces: OnceLock<Pieces>,
    /// Only an area has one, which is made on first use.
    pub(super) border: OnceLock<Box<AreaBorder>>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    /// What lies inside an odd number of these rings.
    Area(Vec<Vec<Vec2>>),
    Polyline(Vec<Vec2>),
    /// None of them is a compound itself.
    Compound(Vec<Shape>),
    Mesh(Vec<Vec2>, Vec<[u32; 3]>),
}

impl Composite {
    pub(crate) fn new<'a>(
        source: Source,
        hulls: impl Iterator<Item = Hull<'a>>,
    ) -> Result<Arc<Self>, ShapeError> {
        let pieces = Pieces::new(hulls).ok_or(ShapeError::Empty)?;
        Ok(Arc::new(Self {
            source,
            outline: pieces.outline,
            is_simple: false,
            pieces: pieces.into(),
            border: OnceLock::new(),
        }))
    }

    /// The area within a ring that [is simple](super::outline::is_short_and_simple).
    ///
    /// Cutting it up is nearly all the cost of making it, and most relations need only the ring.
    pub(crate) fn simple(ring: Vec<Vec2>) -> Arc<Self> {
        Arc::new(Self {
            outline: (box_around(&ring).unwrap_or_default(), 0.0),
            source: Source::Area(vec![ring]),
            is_simple: true,
            pieces: OnceLock::new(),
            border: OnceLock::new(),
        })
    }

    /// Its ring, if it is simple. Corners may repeat.
    #[inline]
    pub fn simple_ring(&self) -> Option<&[Vec2]> {
        match &self.source {
            Source::Area(rings) if self.is_simple => Some(&rings[0]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn pieces(&self) -> &Pieces {
        self.pieces.get_or_init(|| {
            let Source::Area(rings) = &self.source else {
                unreachable!("the others have their pieces from the start");
            };
            let triangles = triangulate(rings, Fill::EvenOdd).expect("a simple ring has an inside");
            let hulls = triangles.iter().map(|corners| Hull::new(corners, 0.0));
            Pieces::new(hulls).expect("an inside has a triangle")
        })
    }
}

impl PartialEq for Composite {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl From<Arc<Composite>> for Shape {
    fn from(composite: Arc<Composite>) -> Self {
        Self(Form::Composite(composite))
    }
}
