//! Ticks and numbers along two edges of a view.

use jostle::glam::DVec2;

use crate::markup::{INK, Markup, round_step};
use crate::viewport::Viewport;

/// The pixels that they take to the left of the view, and below it.
pub(crate) const ROOM: DVec2 = DVec2::new(72.0, 40.0);
/// Ticks are at most this many pixels apart, and no less than two fifths of it.
const WIDEST_GAP: f64 = 170.0;

#[derive(Clone, Debug)]
pub(crate) struct Axes {
    pub unit: String,
    /// What the numbers say at the world's zero.
    pub origin: DVec2,
}

impl Axes {
    pub(crate) fn draw(&self, markup: &mut Markup, view: &Viewport) {
        let stroke = format!(r#"fill="none" stroke="{INK}""#);
        let corner = view.corner + DVec2::Y * view.size.y;
        markup.line([view.corner, corner, view.corner + view.size], &stroke);
        for (x, label) in self.ticks(view, 0) {
            let at = corner.with_x(x);
            markup.line([at, at + DVec2::Y * 4.0], &stroke);
            markup.text(at + DVec2::Y * 17.0, r#"text-anchor="middle""#, &label);
        }
        for (y, label) in self.ticks(view, 1) {
            let at = corner.with_y(y);
            markup.line([at, at - DVec2::X * 4.0], &stroke);
            markup.text(at + DVec2::new(-7.0, 4.0), r#"text-anchor="end""#, &label);
        }
        let middle = view.corner + view.size / 2.0;
        markup.text(
            middle.with_y(corner.y + 33.0),
            r#"text-anchor="middle""#,
            &self.title("x"),
        );
        markup.text(
            DVec2::new(-middle.y, 14.0),
            r#"text-anchor="middle" transform="rotate(-90)""#,
            &self.title("y"),
        );
    }

    fn title(&self, axis: &str) -> String {
        match &*self.unit {
            "" => axis.to_owned(),
            unit => format!("{axis}, {unit}"),
        }
    }

    /// The pixel and the number of each tick on an axis.
    fn ticks(&self, view: &Viewport, axis: usize) -> impl Iterator<Item = (f64, String)> {
        // A low view still gets two ticks.
        let step = round_step(WIDEST_GAP.min(view.size[axis] / 2.0) / view.scale);
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let middle = view.center[axis] + self.origin[axis];
        let reach = view.size[axis] / 2.0 / view.scale;
        let first = ((middle - reach) / step).ceil();
        // Counted, since far from zero a step may be lost to rounding.
        let values =
            (0..=(2.0 * reach / step) as u32).map(move |tick| (first + f64::from(tick)) * step);
        values
            .filter(move |value| (value - middle).abs() <= reach)
            .map(move |value| {
                let pixel = view.pixel(DVec2::splat(value) - self.origin)[axis];
                (pixel, format!("{:.decimals$}", value + 0.0))
            })
    }
}
