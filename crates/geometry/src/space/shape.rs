//! How a shape in space is stored. Free functions give the narrow phase its insides, since a method would be
//! a part of `jostle`'s API.

use std::sync::Arc;

use glam::Vec3;
use jostle_boxes::{Aabb3, BoxTree};

use super::piece::Piece;
use super::polytope::Polytope;

/// A closed set of points in space, in its own coordinates, which a [`Pose3`](crate::Pose3) places in the world.
/// The default is the point at the origin.
///
/// Constructors refuse NaN, infinity and negative sizes, so every shape is valid. A clone is cheap: it shares the
/// corners. There is no cylinder or cone: take the [hull](Self::convex_hull) of points on their rims.
#[derive(Clone, PartialEq)]
pub struct Shape3(pub(crate) Form);

// With a pose, a world's record of a body then fills one cache line.
const _: () = assert!(size_of::<Shape3>() <= 24);

impl Default for Shape3 {
    #[inline]
    fn default() -> Self {
        Self(Form::Sphere {
            center: Vec3::ZERO,
            radius: 0.0,
        })
    }
}

/// A valid shape in its simplest form.
#[derive(Clone, PartialEq)]
pub enum Form {
    /// A sphere, or a point where the radius is zero.
    Sphere {
        /// The centre.
        center: Vec3,
        /// Not negative.
        radius: f32,
    },
    /// A capsule or a segment around the origin.
    Capsule {
        /// The second end, and the opposite of the first.
        end: Vec3,
        /// Not negative.
        radius: f32,
    },
    /// A box around the origin, by its greatest corner.
    Box(Vec3),
    /// A triangle, or a capsule or box that lies elsewhere, and so has too many numbers to be held in place.
    Indirect(Arc<Piece<'static>>),
    /// Any other convex shape.
    Hull(Arc<Polytope>),
    /// A mesh or a compound.
    Composite(Arc<Composite>),
}

/// A shape as it was given, and a tree of its pieces.
pub struct Composite {
    pub(super) source: Source,
    pub(super) tree: BoxTree<3>,
    pub(super) bounds: Aabb3,
    pub(super) reach: f64,
    /// The least and the greatest of any piece.
    pub(super) thicknesses: [f64; 2],
}

#[derive(PartialEq)]
pub(super) enum Source {
    Mesh {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        /// Those of each triangle, so that fetching one waits for memory only once.
        corners: Vec<[Vec3; 3]>,
    },
    Compound {
        /// None of them is a compound itself.
        members: Vec<Shape3>,
        /// For each piece, its member and its number there.
        pieces: Vec<[u32; 2]>,
    },
}

impl PartialEq for Composite {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

/// How `shape` is stored.
#[inline(always)]
pub fn form_of(shape: &Shape3) -> &Form {
    &shape.0
}

/// `shape` as one piece if it is convex, and else as what holds its pieces.
#[inline(always)]
pub fn piece_of(shape: &Shape3) -> Result<Piece<'_>, &Composite> {
    Ok(match &shape.0 {
        &Form::Sphere { center, radius } => Piece::Sphere(center, radius),
        // A subtraction, unlike a negation, puts no sign on a zero.
        &Form::Capsule { end, radius } => Piece::Capsule([Vec3::ZERO - end, end], radius),
        &Form::Box(max) => Piece::Box(Aabb3::new(Vec3::ZERO - max, max)),
        Form::Indirect(piece) => **piece,
        Form::Hull(hull) => Piece::Hull(hull),
        Form::Composite(composite) => return Err(composite),
    })
}
