//! The three views of a world in space, and where each goes.

use jostle::glam::{DVec2, DVec3};
use jostle::{Aabb2, Aabb3, Vec2, Vec3};

use crate::markup::{FAINT, Markup, PathData};
use crate::region::Region;
use crate::viewport::Viewport;

const MARGIN: f64 = 10.0;
/// The room above a panel, for its caption.
const CAPTION: f64 = 20.0;
const GAP: f64 = 8.0;
/// The width is that of a caption.
const LEAST_PANEL: DVec2 = DVec2::new(124.0, 40.0);

/// A direction to look from. None shows a mirror image.
pub(crate) struct Side {
    pub name: &'static str,
    caption: &'static str,
    /// The axes across the panel, along its height, and into it.
    pub axes: [usize; 3],
}

const FRONT: Side = Side {
    name: "front",
    caption: "x →, y ↑, from +z",
    axes: [0, 1, 2],
};
const LEFT: Side = Side {
    name: "left",
    caption: "z →, y ↑, from −x",
    axes: [2, 1, 0],
};
const TOP: Side = Side {
    name: "top",
    caption: "x →, z ↓, from +y",
    axes: [0, 2, 1],
};

impl Side {
    pub(crate) fn flat(&self, point: Vec3) -> Vec2 {
        Vec2::new(point[self.axes[0]], point[self.axes[1]])
    }

    pub(crate) fn flat_box(&self, aabb: Aabb3) -> Aabb2 {
        Aabb2::new(self.flat(aabb.min()), self.flat(aabb.max()))
    }

    pub(crate) fn draw_frame(&self, markup: &mut Markup, view: &Viewport) {
        let mut frame = PathData::default();
        frame.rectangle(view.corner, view.corner + view.size);
        markup.path(&frame, &format!(r#"fill="none" stroke="{FAINT}""#));
        markup.text(view.corner + DVec2::new(2.0, -5.0), "", self.caption);
    }
}

/// As in a technical drawing: the front, with the left side beside it and the top below it, so that what two
/// neighbours both show lines up.
pub(crate) struct Layout {
    pub panels: [(Side, Viewport); 3],
    /// All three, for the scale bar.
    pub whole: Viewport,
}

impl Layout {
    pub(crate) fn fitting(region: Region, corner: DVec2, width: f64) -> Self {
        let Region { low, high } = region;
        let extent = if low == high { DVec3::ONE } else { high - low };
        let scale = scale_for(extent, width);
        let needed = extent * scale + 2.0 * MARGIN;
        let widths = DVec2::new(needed.x, needed.z).max(DVec2::splat(LEAST_PANEL.x));
        let widths = widths + (width - GAP - widths.element_sum()) / 2.0;
        let heights = DVec2::new(needed.y, needed.z)
            .max(DVec2::splat(LEAST_PANEL.y))
            .ceil();

        let center = low.midpoint(high);
        let panel = |side: Side, column: usize, row: usize| {
            let step = DVec2::new(widths.x + GAP, heights.x + CAPTION + GAP);
            let view = Viewport {
                center: DVec2::new(center[side.axes[0]], center[side.axes[1]]),
                scale,
                y_points_down: row == 1,
                corner: corner + DVec2::Y * CAPTION + step * DVec2::new(column as f64, row as f64),
                size: DVec2::new(widths[column], heights[row]),
            };
            (side, view)
        };
        let panels = [panel(FRONT, 0, 0), panel(LEFT, 1, 0), panel(TOP, 0, 1)];
        let whole = Viewport {
            corner,
            size: DVec2::new(width, heights.element_sum() + 2.0 * CAPTION + GAP + 4.0),
            ..panels[0].1
        };
        Self { panels, whole }
    }
}

/// The greatest scale at which the panels fit a square of about `width`.
fn scale_for(extent: DVec3, width: f64) -> f64 {
    let room_for_two = width - GAP - 4.0 * MARGIN;
    let room_for_one = width - GAP - 2.0 * MARGIN - LEAST_PANEL.x;
    let for_two = room_for_two / (extent.x.max(extent.y) + extent.z);
    for_two.min(room_for_one / extent.x.max(extent.z))
}
