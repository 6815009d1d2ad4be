use glam::{DVec2, Vec2};

use crate::Aabb2;

/// Covers the rounding in fitting a box, as a share of the coordinates.
const PADDING: f64 = 16.0 * f64::EPSILON;

/// A box at any angle. Thin triangles lie every way, and upright boxes around them would overlap
/// so much that a search had to visit most.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrientedBox {
    /// The middle.
    pub center: DVec2,
    /// The unit vector along its first side.
    pub axis: DVec2,
    /// Half its size along the axis, and across.
    pub half: DVec2,
}

impl OrientedBox {
    /// The box along `axis` around discs, given by centre and radius.
    pub(super) fn fitted(axis: DVec2, discs: impl Iterator<Item = (Vec2, f32)>) -> Self {
        let mut low = DVec2::MAX;
        let mut high = DVec2::MIN;
        for (center, radius) in discs {
            let seen = DVec2::new(
                axis.dot(center.as_dvec2()),
                axis.perp_dot(center.as_dvec2()),
            );
            low = low.min(seen - f64::from(radius));
            high = high.max(seen + f64::from(radius));
        }
        Self {
            center: axis.rotate(low.midpoint(high)),
            axis,
            half: (high - low) * 0.5 + PADDING * low.abs().max(high.abs()).element_sum(),
        }
    }

    pub(super) fn upright(aabb: &Aabb2) -> Self {
        Self::fitted(DVec2::X, [(aabb.min(), 0.0), (aabb.max(), 0.0)].into_iter())
    }

    /// How far it reaches from its middle along a unit vector.
    #[inline]
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.half.x * self.axis.dot(direction).abs()
            + self.half.y * self.axis.perp_dot(direction).abs()
    }

    /// A bound on its distance from the origin of its coordinates.
    pub fn extent(&self) -> f64 {
        self.center.abs().element_sum() + self.half.element_sum()
    }

    #[inline]
    pub(super) fn is_near(&self, point: DVec2, margin: f64) -> bool {
        let from_center = point - self.center;
        let seen = DVec2::new(self.axis.dot(from_center), self.axis.perp_dot(from_center));
        seen.abs().cmple(self.half + margin).all()
    }
}
