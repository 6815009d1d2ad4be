//! How a shape in space is stored. Free functions give the narrow phase its insides, since a method would be
//! a part of `jostle`'s API.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::Vec3;
use jostle_boxes::{Aabb3, BoxTree};

use super::piece::Piece;
use super::polytope::Polytope;
use super::pose::{Pose3, is_turned};

/// A closed set of points in space, in its own coordinates, which a [`Pose3`] places in the world.
/// The default is the point at the origin.
///
/// Constructors refuse NaN, infinity and negative sizes, so every shape is valid. A clone is cheap: it shares the
/// corners. There is no cylinder or cone: take the [hull](Self::convex_hull) of points on their rims.
#[derive(Clone)]
pub struct Shape3(Form);

// With a pose, a world's record of a body then fills one cache line.
const _: () = assert!(size_of::<Shape3>() <= 24);

impl Default for Shape3 {
    #[inline]
    fn default() -> Self {
        Self::of_piece(Piece::Sphere(Vec3::ZERO, 0.0))
    }
}

#[derive(Clone)]
enum Form {
    /// A box, a sphere, or a capsule around the origin. A box needs all 24 bytes, so its last number is kept with its
    /// bits flipped. The least values of that would be NaN, and are free to tell the others.
    InPlace([f32; 5], NonZeroU32),
    Shared(Shared),
}

const SPHERE: NonZeroU32 = NonZeroU32::MIN;
const CAPSULE: NonZeroU32 = SPHERE.saturating_add(1);

#[derive(Clone)]
pub(super) enum Shared {
    /// A triangle, or a capsule that lies elsewhere.
    Piece(Arc<Piece<'static>>),
    Hull(Arc<Polytope>),
    Composite(Arc<Composite>),
}

impl Shape3 {
    /// The piece must be valid, and in its simplest form.
    #[inline]
    pub(super) fn of_piece(piece: Piece<'static>) -> Self {
        let round = |point: Vec3, radius: f32| [point.x, point.y, point.z, radius, 0.0];
        Self(match piece {
            Piece::Sphere(center, radius) => Form::InPlace(round(center, radius), SPHERE),
            Piece::Capsule([from, to], radius) if from == -to => {
                Form::InPlace(round(to, radius), CAPSULE)
            }
            Piece::Box(aabb) => {
                let [min, max] = [aabb.min(), aabb.max()];
                let last = NonZeroU32::new(!max.z.to_bits()).expect("a box is finite");
                Form::InPlace([min.x, min.y, min.z, max.x, max.y], last)
            }
            _ => Form::Shared(Shared::Piece(Arc::new(piece))),
        })
    }

    pub(super) fn of_shared(shared: Shared) -> Self {
        Self(Form::Shared(shared))
    }
}

impl PartialEq for Shape3 {
    fn eq(&self, other: &Self) -> bool {
        piece_of(self) == piece_of(other)
    }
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

/// `shape` as one piece if it is convex, and else as what holds its pieces.
#[inline(always)]
pub fn piece_of(shape: &Shape3) -> Result<Piece<'_>, &Composite> {
    Ok(match shape.0 {
        Form::InPlace([x, y, z, radius, _], SPHERE) => Piece::Sphere(Vec3::new(x, y, z), radius),
        Form::InPlace([x, y, z, radius, _], CAPSULE) => {
            let end = Vec3::new(x, y, z);
            // A subtraction, unlike a negation, puts no sign on a zero.
            Piece::Capsule([Vec3::ZERO - end, end], radius)
        }
        Form::InPlace([x, y, z, max_x, max_y], last) => Piece::Box(Aabb3::new(
            [x, y, z],
            [max_x, max_y, f32::from_bits(!last.get())],
        )),
        Form::Shared(Shared::Piece(ref piece)) => **piece,
        Form::Shared(Shared::Hull(ref hull)) => Piece::Hull(hull),
        Form::Shared(Shared::Composite(ref composite)) => return Err(composite),
    })
}

/// The core and the radius of a sphere or a box that `pose` leaves upright.
#[inline(always)]
pub fn upright_core(shape: &Shape3, pose: &Pose3) -> Option<(Aabb3, f32)> {
    // This spares a look at shared shapes, and the merging of their cases.
    let Form::InPlace(..) = shape.0 else {
        return None;
    };
    match piece_of(shape).ok()? {
        Piece::Sphere(center, radius) if !is_turned(pose) || center == Vec3::ZERO => {
            Some((Aabb3::new(center, center), radius))
        }
        Piece::Box(aabb) if !is_turned(pose) => Some((aabb, 0.0)),
        _ => None,
    }
}

/// The radius, if `shape` is a ball around its origin.
#[inline(always)]
pub fn centered_radius(shape: &Shape3) -> Option<f32> {
    match shape.0 {
        Form::InPlace([0.0, 0.0, 0.0, radius, _], SPHERE) => Some(radius),
        _ => None,
    }
}

/// That of the corners which the clones of `shape` share, if it has any.
pub fn address_of(shape: &Shape3) -> Option<usize> {
    match &shape.0 {
        Form::InPlace(..) => None,
        Form::Shared(Shared::Piece(piece)) => Some(Arc::as_ptr(piece).addr()),
        Form::Shared(Shared::Hull(hull)) => Some(Arc::as_ptr(hull).addr()),
        Form::Shared(Shared::Composite(composite)) => Some(Arc::as_ptr(composite).addr()),
    }
}

/// Has the cache fetch what lies right behind the pointer of a hull.
#[inline(always)]
pub fn prefetch_hull(shape: &Shape3) {
    if let Form::Shared(Shared::Hull(hull)) = &shape.0 {
        jostle_runtime::prefetch(Arc::as_ptr(hull), size_of::<Polytope>());
    }
}

/// The same for the corners and the faces behind that, which should have arrived.
#[inline(always)]
pub fn prefetch_faces(shape: &Shape3) {
    if let Form::Shared(Shared::Hull(hull)) = &shape.0
        && let Some(small) = hull.small()
    {
        jostle_runtime::prefetch(small.corners.as_ptr(), size_of_val(&*small.corners));
        jostle_runtime::prefetch(small.planes.as_ptr(), size_of_val(&*small.planes));
        jostle_runtime::prefetch(
            small.faces_of_edges.as_ptr(),
            size_of_val(&*small.faces_of_edges),
        );
    }
}
