use glam::{DVec2, Vec2};
use jostle_boxes::Aabb2;

/// Covers the rounding in fitting a box, as a share of the coordinates: two rotations of three
/// roundings each, and an axis whose length is 1 only within rounding.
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
    pub(crate) fn fitted(axis: DVec2, discs: impl Iterator<Item = (Vec2, f32)>) -> Self {
        debug_assert!(axis.is_normalized());
        let mut low = DVec2::MAX;
        let mut high = DVec2::MIN;
        for (center, radius) in discs {
            let local = DVec2::new(
                axis.dot(center.as_dvec2()),
                axis.perp_dot(center.as_dvec2()),
            );
            low = low.min(local - f64::from(radius));
            high = high.max(local + f64::from(radius));
        }
        Self {
            center: axis.rotate(low.midpoint(high)),
            axis,
            half: (high - low) * 0.5 + PADDING * low.abs().max(high.abs()).element_sum(),
        }
    }

    #[inline]
    pub(crate) fn upright(aabb: &Aabb2) -> Self {
        let low = aabb.min().as_dvec2();
        let high = aabb.max().as_dvec2();
        Self {
            center: (low + high) * 0.5,
            axis: DVec2::X,
            half: (high - low) * 0.5 + PADDING * high.max(-low).element_sum(),
        }
    }

    /// Half the length of its projection onto a unit vector.
    #[inline]
    pub fn radius_along(&self, direction: DVec2) -> f64 {
        self.half.x * self.axis.dot(direction).abs()
            + self.half.y * self.axis.perp_dot(direction).abs()
    }

    /// A bound on its distance from the origin of its coordinates.
    pub fn extent(&self) -> f64 {
        self.center.abs().element_sum() + self.half.element_sum()
    }

    /// The four axes on which two boxes can be apart, each with the sum of their radii along it.
    #[inline]
    pub fn separating_axes(&self, other: &Self) -> [(DVec2, f64); 4] {
        [self.axis, self.axis.perp(), other.axis, other.axis.perp()]
            .map(|axis| (axis, self.radius_along(axis) + other.radius_along(axis)))
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        let overlap =
            |(axis, radii): (DVec2, f64)| axis.dot(other.center - self.center).abs() <= radii;
        self.separating_axes(other).into_iter().all(overlap)
    }

    #[inline]
    pub(crate) fn is_near(&self, point: DVec2, margin: f64) -> bool {
        let from_center = point - self.center;
        let local = DVec2::new(self.axis.dot(from_center), self.axis.perp_dot(from_center));
        local.abs().cmple(self.half + margin).all()
    }
}
