use jostle::glam::DVec2;

use crate::markup::{INK, Markup, round_step, short, width_of};
use crate::region::Region;

/// Takes a part of the world to a part of the picture, at one scale on both axes.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    pub center: DVec2,
    /// Pixels for each unit of the world.
    pub scale: f64,
    pub y_points_down: bool,
    pub corner: DVec2,
    pub size: DVec2,
}

impl Viewport {
    /// As high as `region` needs at `width`, within reason.
    pub(crate) fn fitting(region: Region, corner: DVec2, width: f64, y_points_down: bool) -> Self {
        const MARGIN: f64 = 12.0;
        let low = region.low.truncate();
        let high = region.high.truncate();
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

    /// The same view for points that are measured from `origin`.
    pub(crate) fn around(&self, origin: DVec2) -> Self {
        Self {
            center: self.center - origin,
            ..*self
        }
    }

    pub(crate) fn direction(&self, vector: DVec2) -> DVec2 {
        vector * DVec2::new(1.0, if self.y_points_down { 1.0 } else { -1.0 })
    }

    pub(crate) fn pixel(&self, point: impl Into<DVec2>) -> DVec2 {
        self.corner + self.size / 2.0 + self.direction(point.into() - self.center) * self.scale
    }

    /// Draws a bar of a round length below the view, and says where the next thing may go.
    pub(crate) fn draw_scale_bar(&self, markup: &mut Markup) -> DVec2 {
        self.draw_scale_bar_in(markup, "", 0.0)
    }

    /// The same with a `unit`, and `lower` by so many pixels.
    pub(crate) fn draw_scale_bar_in(&self, markup: &mut Markup, unit: &str, lower: f64) -> DVec2 {
        let at = self.corner + DVec2::new(12.0, self.size.y + 16.0 + lower);
        let length = round_step(self.size.x.min(600.0) / 5.0 / self.scale);
        let end = at + DVec2::X * length * self.scale;
        let tick = DVec2::new(0.0, -6.0);
        markup.line(
            [at + tick, at, end, end + tick],
            &format!(r#"class="scale" fill="none" stroke="{INK}""#),
        );
        let label = format!("{} {unit}", short(length));
        let label = label.trim_end();
        markup.text(end + DVec2::new(6.0, 1.0), "", label);
        end + DVec2::X * (30.0 + width_of(label))
    }

    /// The nearest pixel within the view.
    pub(crate) fn clamped(&self, point: DVec2) -> DVec2 {
        self.pixel(point)
            .clamp(self.corner, self.corner + self.size)
    }
}
