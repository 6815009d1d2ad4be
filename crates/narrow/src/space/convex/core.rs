//! A piece as it lies in the world.

use std::hint::select_unpredictable;

use glam::{DMat3, DVec3, Vec3};
use jostle_geometry::Pose3;
use jostle_geometry::space::{Piece, is_turned, rotation_of};

/// A finite pose with its rotation worked out, which all pieces of a shape share.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub position: Vec3,
    pub rotation: DMat3,
    pub is_turned: bool,
}

impl Frame {
    pub(crate) const WORLD: Self = Self {
        position: Vec3::ZERO,
        rotation: DMat3::IDENTITY,
        is_turned: false,
    };

    #[inline]
    pub(crate) fn of(pose: &Pose3) -> Self {
        debug_assert!(pose.is_finite());
        Self {
            position: pose.position(),
            rotation: rotation_of(pose),
            is_turned: is_turned(pose),
        }
    }

    /// A vector of the shape, along the world's axes.
    #[inline(always)]
    pub(crate) fn turned(&self, vector: DVec3) -> DVec3 {
        if self.is_turned {
            self.rotation * vector
        } else {
            vector
        }
    }

    /// A vector of the world, along the shape's axes.
    #[inline(always)]
    pub(crate) fn unturned(&self, vector: DVec3) -> DVec3 {
        if self.is_turned {
            self.rotation.transpose_mul_vec3(vector)
        } else {
            vector
        }
    }
}

/// A piece, turned. Its points are relative to its first corner, the *anchor*, so that they are as precise as it is
/// small, wherever it lies.
#[derive(Clone, Copy)]
pub(crate) struct Core<'a> {
    pub piece: Piece<'a>,
    /// Which piece of its shape it is.
    pub number: u32,
    pub frame: &'a Frame,
    /// From the shape's origin.
    pub anchor: DVec3,
    /// The edges that leave the anchor. A segment or a triangle has zeros for the rest, and a hull for all.
    pub spans: [DVec3; 3],
    /// A point in the midst of it.
    pub middle: DVec3,
    pub radius: f64,
    /// No corner is further from the anchor.
    pub size: f64,
}

impl<'a> Core<'a> {
    #[inline]
    pub(crate) fn new(piece: Piece<'a>, number: u32, frame: &'a Frame) -> Self {
        let first = piece.corner(0).as_dvec3();
        let span_to = |corner: Vec3| frame.turned(corner.as_dvec3() - first);
        let mut spans = [DVec3::ZERO; 3];
        let (middle, extent) = match piece {
            Piece::Sphere(..) => (DVec3::ZERO, DVec3::ZERO),
            Piece::Capsule([_, end], _) => {
                spans[0] = span_to(end);
                (spans[0] * 0.5, spans[0].abs())
            }
            Piece::Triangle([_, second, third]) => {
                spans[0] = span_to(second);
                spans[1] = span_to(third);
                (
                    (spans[0] + spans[1]) * (1.0 / 3.0),
                    spans[0].abs().max(spans[1].abs()),
                )
            }
            Piece::Box(aabb) => {
                let size = aabb.max().as_dvec3() - first;
                let axes = &frame.rotation;
                spans = [
                    axes.x_axis * size.x,
                    axes.y_axis * size.y,
                    axes.z_axis * size.z,
                ];
                ((spans[0] + spans[1] + spans[2]) * 0.5, size)
            }
            Piece::Hull(hull) => {
                let size = hull.bounds().max().as_dvec3() - hull.bounds().min().as_dvec3();
                (frame.turned(hull.middle()), size)
            }
        };
        Self {
            piece,
            number,
            frame,
            anchor: frame.turned(first),
            spans,
            middle,
            radius: piece.radius().into(),
            size: extent.element_sum(),
        }
    }

    /// The point at the world's origin.
    pub(crate) fn origin() -> Self {
        Self::new(Piece::Sphere(Vec3::ZERO, 0.0), 0, &Frame::WORLD)
    }

    /// The corner that lies furthest along `direction`, and its index.
    #[inline(always)]
    pub(crate) fn support(&self, direction: DVec3) -> (DVec3, u32) {
        let [u, v, w] = &self.spans;
        match self.piece {
            Piece::Sphere(..) => (DVec3::ZERO, 0),
            Piece::Capsule(..) => {
                let index = u32::from(u.dot(direction) > 0.0);
                (*u * f64::from(index), index)
            }
            Piece::Triangle(_) => {
                let heights = [u.dot(direction), v.dot(direction)];
                let higher = u32::from(heights[1] > heights[0]);
                let index = select_unpredictable(heights[0].max(heights[1]) > 0.0, higher + 1, 0);
                (self.spans[(index as usize + 2) % 3], index)
            }
            Piece::Box(_) => {
                let [x, y, z] = [u, v, w].map(|span| u32::from(span.dot(direction) > 0.0));
                (
                    *u * f64::from(x) + *v * f64::from(y) + *w * f64::from(z),
                    x | y << 1 | z << 2,
                )
            }
            Piece::Hull(hull) => {
                let index = hull.support(self.frame.unturned(direction));
                (self.frame.turned(hull.offsets()[index]), index as u32)
            }
        }
    }

    /// How far it reaches from its anchor along a unit vector, with its radius.
    #[inline]
    pub(crate) fn reach(&self, direction: DVec3) -> f64 {
        self.support(direction).0.dot(direction) + self.radius
    }

    pub(crate) fn corner(&self, index: usize) -> DVec3 {
        self.frame
            .turned(self.piece.corner(index).as_dvec3() - self.piece.corner(0).as_dvec3())
    }

    /// Where one of its points lies in the world.
    #[inline]
    pub(crate) fn in_world(&self, point: DVec3) -> DVec3 {
        (self.frame.position.as_dvec3() + self.anchor) + point
    }

    /// Whether it is a point, with or without a radius.
    #[inline]
    pub(crate) fn is_ball(&self) -> bool {
        matches!(self.piece, Piece::Sphere(..))
    }

    /// Whether its corners are where the inputs say, with no rounding.
    #[inline]
    pub(crate) fn is_exact(&self) -> bool {
        !self.frame.is_turned || matches!(self.piece, Piece::Sphere(Vec3::ZERO, _))
    }
}
