use jostle::glam::DVec2;
use jostle::{Aabb2, Vec2};

/// Takes a part of the world to a part of the picture, at one scale on both axes.
pub(crate) struct Viewport {
    center: DVec2,
    /// Pixels for each unit of the world.
    pub scale: f64,
    y_points_down: bool,
    pub corner: DVec2,
    pub size: DVec2,
}

impl Viewport {
    /// As high as `region` needs at `width`, within reason.
    pub(crate) fn fitting(region: Aabb2, corner: DVec2, width: f64, y_points_down: bool) -> Self {
        const MARGIN: f64 = 12.0;
        let (low, high) = (region.min().as_dvec2(), region.max().as_dvec2());
        let extent = if low == high { DVec2::ONE } else { high - low };
        let scale = (width - 2.0 * MARGIN) / extent.max_element();
        let size = DVec2::new(
            width,
            (extent.y * scale + 2.0 * MARGIN).max(width / 8.0).ceil(),
        );
        Self {
            center: low.midpoint(high),
            scale,
            y_points_down,
            corner,
            size,
        }
    }

    pub(crate) fn direction(&self, vector: DVec2) -> DVec2 {
        vector * DVec2::new(1.0, if self.y_points_down { 1.0 } else { -1.0 })
    }

    pub(crate) fn pixel(&self, point: Vec2) -> DVec2 {
        self.corner + self.size / 2.0 + self.direction(point.as_dvec2() - self.center) * self.scale
    }

    /// The nearest pixel within the view.
    pub(crate) fn clamped(&self, point: Vec2) -> DVec2 {
        self.pixel(point)
            .clamp(self.corner, self.corner + self.size)
    }
}
