//! The points of contact between a face and the incident edge: that of the other shape which faces it.

use glam::DVec2;

/// The edge whose outward `normal` is the contact's, up to its sign.
pub(super) struct Face {
    pub ends: [DVec2; 2],
    pub normal: DVec2,
    pub radius: f64,
}

impl Face {
    /// The ends of the part of the other shape's `edge` that lies over the face and in contact with
    /// it, each moved midway between the surfaces. If just one is in contact, it comes twice.
    #[inline(always)]
    pub(super) fn contact_points(
        &self,
        edge: [DVec2; 2],
        edge_radius: f64,
        tolerance: f64,
    ) -> [DVec2; 2] {
        debug_assert!(self.normal.is_normalized());
        let tangent = self.normal.perp();
        let from = tangent.dot(edge[0]);
        let along = tangent.dot(edge[1] - edge[0]);
        let limits = DVec2::new(tangent.dot(self.ends[0]), tangent.dot(self.ends[1]));
        // An edge that stands upright on the face counts whole.
        let shares = if along == 0.0 {
            DVec2::Y
        } else {
            ((limits - from) / along).clamp(DVec2::ZERO, DVec2::ONE)
        };
        let [first, second] = [shares.x, shares.y].map(|share| {
            let point = edge[0] + (edge[1] - edge[0]) * share;
            let gap = self.normal.dot(point - self.ends[0]) - self.radius - edge_radius;
            (point - self.normal * (edge_radius + gap * 0.5), gap)
        });
        // The deeper point always counts, and stands in for the other where that is clear.
        let pick = |own: (DVec2, f64), other: (DVec2, f64)| {
            std::hint::select_unpredictable(
                (own.1 <= tolerance) | (own.1 <= other.1),
                own.0,
                other.0,
            )
        };
        [pick(first, second), pick(second, first)]
    }
}
