//! The layers that pictures of a world share, and their legend.

use jostle::BodyState;
use jostle::glam::DVec2;

use crate::Picture;
use crate::markup::{INK, Markup, PathData, width_of};
use crate::viewport::Viewport;

/// Each state's name and colour, in the order of drawing. The colours suit colour-blind eyes too.
const STATES: [(BodyState, &str, &str); 5] = [
    (BodyState::Inactive, "inactive", "#9aa5b1"),
    (BodyState::Free, "free", "#0072b2"),
    (BodyState::Touching, "touching", "#e69f00"),
    (BodyState::Overlapping, "overlapping", "#d5350f"),
    (BodyState::Sensor, "sensor", "#009e73"),
];
const REGION_COLOR: &str = "#b07cc6";
const BOX_COLOR: &str = "#7b8794";
const PERIOD_COLOR: &str = "#52606d";
const PATH_COLOR: &str = "#6a3d9a";

#[derive(Default)]
pub(crate) struct Canvas {
    pub markup: Markup,
    /// The name and colour of each thing that is shown.
    legend: Vec<(&'static str, &'static str)>,
}

/// The top left corner and the width of the room for bodies, in a picture of `width` pixels.
pub(crate) fn room_under(title: &str, width: u32) -> (DVec2, f64) {
    const MARGIN: f64 = 8.0;
    let top = if title.is_empty() { MARGIN } else { 34.0 };
    (DVec2::new(MARGIN, top), f64::from(width) - 2.0 * MARGIN)
}

impl Canvas {
    pub(crate) fn titled(title: &str) -> Self {
        let mut canvas = Self::default();
        canvas.markup.title(title);
        canvas
    }

    /// Cuts off what `draw` adds at zero and at the length of each axis that has one, and marks those borders.
    pub(crate) fn within_period(
        &mut self,
        view: &Viewport,
        lengths: [Option<f64>; 2],
        draw: impl FnOnce(&mut Self),
    ) {
        if lengths == [None; 2] {
            return draw(self);
        }
        let from = view.clamped(
            lengths
                .map(|length| length.map_or(f64::MIN, |_| 0.0))
                .into(),
        );
        let to = view.clamped(lengths.map(|length| length.unwrap_or(f64::MAX)).into());
        let corner = from.min(to);
        let size = (to - from).abs();
        // An inner `svg` clips with no id, which would clash among the pictures of a sheet.
        let [x, y] = corner.to_array();
        let [width, height] = size.max(DVec2::ONE).to_array();
        self.markup.add(format_args!(
            r#"<svg x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" viewBox="{x:.2} {y:.2} {width:.2} {height:.2}">"#
        ));
        draw(self);
        self.markup.add(format_args!("</svg>"));

        let mut borders = PathData::default();
        for axis in (0..2).filter(|&axis| lengths[axis].is_some()) {
            let across = size * DVec2::AXES[axis];
            borders.line([corner, corner + size - across]);
            borders.line([corner + across, corner + size]);
        }
        let style =
            format!(r#"class="period" fill="none" stroke="{PERIOD_COLOR}" stroke-dasharray="6 4""#);
        self.markup.path(&borders, &style);
        self.explain("wraps around", PERIOD_COLOR);
    }

    /// Calls `draw` for each body, within a group that has the colours of its state.
    pub(crate) fn bodies<B>(
        &mut self,
        bodies: impl Iterator<Item = (Option<BodyState>, B)> + Clone,
        mut draw: impl FnMut(&mut Markup, B),
    ) {
        for (state, name, color) in STATES {
            let mut members = bodies
                .clone()
                .filter(|(its, _)| *its == Some(state))
                .peekable();
            if members.peek().is_none() {
                continue;
            }
            let dashes = if matches!(state, BodyState::Sensor | BodyState::Inactive) {
                r#" stroke-dasharray="4 3""#
            } else {
                ""
            };
            self.markup.add(format_args!(r#"<g class="{name}" fill="{color}" fill-opacity="0.3" fill-rule="evenodd" stroke="{color}"{dashes}>"#));
            members.for_each(|(_, body)| draw(&mut self.markup, body));
            self.markup.add(format_args!("</g>"));
            self.explain(name, color);
        }
    }

    pub(crate) fn bounds(&mut self, view: &Viewport, boxes: impl IntoIterator<Item = [DVec2; 2]>) {
        self.boxes(view, boxes, "bounds", BOX_COLOR);
    }

    pub(crate) fn cells(&mut self, view: &Viewport, boxes: impl IntoIterator<Item = [DVec2; 2]>) {
        self.boxes(view, boxes, "cells", REGION_COLOR);
    }

    fn boxes(
        &mut self,
        view: &Viewport,
        boxes: impl IntoIterator<Item = [DVec2; 2]>,
        name: &'static str,
        color: &'static str,
    ) {
        let mut path = PathData::default();
        for [low, high] in boxes {
            path.rectangle(view.clamped(low), view.clamped(high));
        }
        self.markup.path(
            &path,
            &format!(r#"class="{name}" fill="none" stroke="{color}" stroke-width="0.7""#),
        );
        self.explain(name, color);
    }

    pub(crate) fn track(&mut self, view: &Viewport, points: impl Iterator<Item = DVec2>) {
        self.markup.line(
            points.map(|point| view.pixel(point)),
            &format!(r#"fill="none" stroke="{PATH_COLOR}" stroke-width="1.5""#),
        );
    }

    /// `marks` are the points of `count` contacts, each with its normal.
    pub(crate) fn contacts(
        &mut self,
        view: &Viewport,
        count: usize,
        marks: impl Iterator<Item = [DVec2; 2]>,
    ) {
        if count == 0 {
            return;
        }
        // Marks shrink as they multiply, or they would hide the bodies.
        let length = (0.25 * (view.size.element_product() / count as f64).sqrt()).clamp(1.0, 14.0);
        let mut points = PathData::default();
        let mut normals = PathData::default();
        for [point, normal] in marks {
            let at = view.pixel(point);
            points.line([at, at + 0.01]);
            normals.line([at, at + view.direction(normal) * length]);
        }
        for (path, class, width) in [
            (normals, "normals", (length / 12.0).max(0.3)),
            (points, "contacts", (length / 3.0).max(0.6)),
        ] {
            let style =
                format!(r#"class="{class}" fill="none" stroke="{INK}" stroke-width="{width:.2}""#);
            self.markup.path(&path, &style);
        }
        self.explain("contact, normal", INK);
    }

    pub(crate) fn label(&mut self, view: &Viewport, point: DVec2, text: &str) {
        let at = view.pixel(point) + DVec2::new(0.0, 3.5);
        self.markup
            .text(at, r#"font-size="10" text-anchor="middle""#, text);
    }

    fn explain(&mut self, name: &'static str, color: &'static str) {
        if !self.legend.contains(&(name, color)) {
            self.legend.push((name, color));
        }
    }

    /// Adds the scale bar and the legend below `view`, on as many lines as they need.
    pub(crate) fn finish(mut self, view: &Viewport, width: u32) -> Picture {
        let mut at = view.draw_scale_bar(&mut self.markup);
        for (name, color) in self.legend {
            let width = 30.0 + width_of(name);
            if at.x + width > view.corner.x + view.size.x + 12.0 {
                at = DVec2::new(view.corner.x + 12.0, at.y + 18.0);
            }
            self.markup.circle(
                at + DVec2::new(5.0, -3.5),
                if color == INK { 2.5 } else { 5.0 },
                &format!(r#"fill="{color}""#),
            );
            self.markup.text(at + DVec2::new(15.0, 1.0), "", name);
            at.x += width;
        }
        Picture {
            size: DVec2::new(width.into(), at.y + 14.0),
            elements: self.markup.0,
        }
    }
}
