//! The Minkowski difference of two pieces: the moves of `b` after which it meets `a`.

use glam::DVec3;
use jostle_geometry::exact::difference_of_sums;
use jostle_geometry::space::Piece;

use super::core::Core;
use crate::tolerance::{DEEPEST_GRAZE, ROUNDING, sinking};

/// An anchor that is turned far from its shape's origin is off by a few epsilons of that distance. This share of it
/// counts toward the scale.
const SHARE_OF_ANCHORS: f64 = 1.0 / 64.0;

/// That of the cores, grown by a radius. Points of the pieces are relative to the anchor of `b`.
#[derive(Clone, Copy)]
pub(crate) struct Difference<'a> {
    pub a: &'a Core<'a>,
    pub b: &'a Core<'a>,
    /// The anchor of `a`.
    pub offset: DVec3,
    /// `a` is all that it covers on this way. It is mostly zero.
    sweep: DVec3,
    pub radius: f64,
    /// At least the distance of any point from the origin, and of all that went into one.
    pub scale: f64,
    /// Whether it is just that of the inputs, so that exact arithmetic applies.
    pub is_exact: bool,
}

/// A corner of the cores' difference.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub at: DVec3,
    pub on_b: DVec3,
    /// It tells the corners apart.
    pub key: u64,
}

impl<'a> Difference<'a> {
    #[inline]
    pub(crate) fn new(a: &'a Core<'a>, b: &'a Core<'a>) -> Self {
        let place = |core: &Core<'_>| [core.frame.position.as_dvec3(), core.anchor];
        let offset = difference_of_sums(place(a), place(b));
        let radius = a.radius + b.radius;
        let is_exact = a.is_exact() && b.is_exact();
        let mut scale = offset.abs().element_sum() + a.size + b.size + radius;
        if !is_exact {
            scale += SHARE_OF_ANCHORS * (a.anchor.abs() + b.anchor.abs()).element_sum();
        }
        Self {
            a,
            b,
            offset,
            sweep: DVec3::ZERO,
            radius,
            scale,
            is_exact,
        }
    }

    #[inline]
    pub(crate) fn with_a_moved(self, motion: DVec3) -> Self {
        Self {
            offset: self.offset + motion,
            scale: self.scale + motion.abs().element_sum(),
            is_exact: self.is_exact && motion == DVec3::ZERO,
            ..self
        }
    }

    /// With a radius added to `a`.
    #[inline]
    pub(crate) fn with_skin(self, skin: f64) -> Self {
        Self {
            radius: self.radius + skin,
            scale: self.scale + skin,
            is_exact: self.is_exact && skin == 0.0,
            ..self
        }
    }

    /// With `a` drawn out both ways along a unit vector, so far that its ends play no part.
    pub(super) fn with_a_drawn_out(self, direction: DVec3) -> Self {
        let half = direction * (2.0 * self.scale);
        Self {
            sweep: 2.0 * half,
            ..self.with_a_moved(-half)
        }
    }

    /// The corner that lies furthest along `direction`.
    #[inline(always)]
    pub(super) fn support(&self, direction: DVec3) -> Vertex {
        let (on_a, index_a) = self.a.support(direction);
        let (on_b, index_b) = self.b.support(-direction);
        let is_swept = u32::from(self.sweep.dot(direction) > 0.0);
        Vertex {
            at: (self.offset + self.sweep * f64::from(is_swept)) + (on_a - on_b),
            on_b,
            key: u64::from(index_a << 1 | is_swept) << 32 | u64::from(index_b),
        }
    }

    /// The gap along a unit vector from `a` toward `b`. The true gap is the greatest of all these.
    #[inline]
    pub(crate) fn gap_along(&self, normal: DVec3) -> f64 {
        -self.support(normal).at.dot(normal) - self.radius
    }

    /// A guess at the normal, of any length. Most triangles near a shape are parted from it by their own planes.
    #[inline]
    pub(super) fn first_guess(&self) -> DVec3 {
        let between = self.between_middles();
        let Some(triangle) = [self.b, self.a]
            .into_iter()
            .find(|core| matches!(core.piece, Piece::Triangle(_)))
        else {
            return between;
        };
        let normal = triangle.spans[0].cross(triangle.spans[1]);
        normal * normal.dot(between).signum()
    }

    /// From the middle of `a` to that of `b`.
    #[inline]
    pub(crate) fn between_middles(&self) -> DVec3 {
        self.b.middle - (self.offset + self.sweep * 0.5 + self.a.middle)
    }

    /// Bounds the rounding error of a length.
    #[inline]
    pub(crate) fn tolerance(&self) -> f64 {
        ROUNDING * self.scale
    }

    /// How far the pieces can be off because their corners and positions were rounded to `f32`, but no more than a
    /// small part of the smaller one.
    pub(crate) fn blur(&self) -> f64 {
        let sizes = [self.a, self.b].map(|core| core.size + 2.0 * core.radius);
        let smaller = match sizes[0].min(sizes[1]) {
            0.0 => sizes[0].max(sizes[1]),
            smaller => smaller,
        };
        let magnitude = |core: &Core<'_>| {
            f64::from(core.frame.position.abs().max_element()) + core.anchor.abs().max_element()
        };
        let blur = sinking(magnitude(self.a).max(magnitude(self.b)), 0.25 * smaller);
        blur.min(smaller * DEEPEST_GRAZE).max(self.tolerance())
    }
}
