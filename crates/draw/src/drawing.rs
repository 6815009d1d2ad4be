use std::fmt;

use jostle::glam::DVec2;
use jostle::{Aabb2, Body, BodyId, BodyState, ShapeKind, Vec2, World};
use jostle_geometry::plane::{Border, trace};

use crate::Picture;
use crate::markup::{INK, LETTER, Markup, PathData};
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
const PATH_COLOR: &str = "#6a3d9a";
/// The radius, in pixels, of a point and of any body that would be smaller.
const DOT: f64 = 1.5;

/// What to show of a world. [`picture`](Self::picture) draws it.
pub struct Drawing<'a> {
    world: &'a World,
    title: String,
    width: u32,
    y_points_down: bool,
    shows_boxes: bool,
    shows_regions: bool,
    label: Option<Box<dyn Fn(BodyId, u64) -> String + 'a>>,
    paths: Vec<Vec<Vec2>>,
}

impl<'a> Drawing<'a> {
    /// The bodies coloured by state, the last frame's contacts, a legend and a scale bar.
    pub fn of(world: &'a World) -> Self {
        Self {
            world,
            title: String::new(),
            width: 1000,
            y_points_down: false,
            shows_boxes: false,
            shows_regions: false,
            label: None,
            paths: Vec::new(),
        }
    }

    /// A line of text above it.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Its width in pixels, at least 200; 1,000 by default.
    #[must_use]
    pub fn with_width(self, pixels: u32) -> Self {
        Self {
            width: pixels.max(200),
            ..self
        }
    }

    /// Whether y points down, as on a screen. By default it points up.
    #[must_use]
    pub fn with_y_down(self, y_points_down: bool) -> Self {
        Self {
            y_points_down,
            ..self
        }
    }

    /// Whether to show each body's bounding box.
    #[must_use]
    pub fn with_boxes(self, shows_boxes: bool) -> Self {
        Self {
            shows_boxes,
            ..self
        }
    }

    /// Whether to show the cells, leaves or strips of the world's strategy.
    #[must_use]
    pub fn with_regions(self, shows_regions: bool) -> Self {
        Self {
            shows_regions,
            ..self
        }
    }

    /// Writes on each body what `label` makes of its id and tag.
    #[must_use]
    pub fn with_labels(self, label: impl Fn(BodyId, u64) -> String + 'a) -> Self {
        Self {
            label: Some(Box::new(label)),
            ..self
        }
    }

    /// Adds a line through `points`, such as a ray or a body's track. Those not finite are left out.
    #[must_use]
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.paths.push(
            points
                .into_iter()
                .filter(|point| point.is_finite())
                .collect(),
        );
        self
    }

    /// Draws it.
    pub fn picture(&self) -> Picture {
        let bodies: Vec<_> = self
            .world
            .bodies()
            .map(|(id, body)| (id, self.world.state(id), body))
            .collect();
        let bounds = |body: &Body| body.shape().bounds(body.pose());
        let on_paths = self
            .paths
            .iter()
            .flatten()
            .map(|&point| Aabb2::new(point, point));
        let region = bodies
            .iter()
            .map(|(.., body)| bounds(body))
            .chain(on_paths)
            .reduce(|a, b| a.union(&b));
        let corner = DVec2::new(8.0, if self.title.is_empty() { 8.0 } else { 34.0 });
        let view = Viewport::fitting(
            region.unwrap_or_default(),
            corner,
            f64::from(self.width) - 16.0,
            self.y_points_down,
        );

        let mut markup = Markup::default();
        let mut legend = Vec::new();
        markup.title(&self.title);
        for (state, name, color) in STATES {
            let mut members = bodies
                .iter()
                .filter(|(_, its, _)| *its == Some(state))
                .peekable();
            if members.peek().is_some() {
                let dashes = if matches!(state, BodyState::Sensor | BodyState::Inactive) {
                    r#" stroke-dasharray="4 3""#
                } else {
                    ""
                };
                markup.add(format_args!(r#"<g class="{name}" fill="{color}" fill-opacity="0.3" fill-rule="evenodd" stroke="{color}"{dashes}>"#));
                members.for_each(|(.., body)| draw_body(&mut markup, &view, body));
                markup.add(format_args!("</g>"));
                legend.push((name, color));
            }
        }
        let boxes = self
            .shows_boxes
            .then(|| bodies.iter().map(|(.., body)| bounds(body)).collect());
        for (boxes, name, color) in [
            (boxes, "bounds", BOX_COLOR),
            (
                self.shows_regions.then(|| self.world.regions()),
                "cells",
                REGION_COLOR,
            ),
        ] {
            let Some(boxes) = boxes else { continue };
            let mut path = PathData::default();
            boxes.iter().for_each(|aabb| {
                path.rectangle(view.clamped(aabb.min()), view.clamped(aabb.max()))
            });
            markup.path(
                &path,
                &format!(r#"class="{name}" fill="none" stroke="{color}" stroke-width="0.7""#),
            );
            legend.push((name, color));
        }
        for path in &self.paths {
            markup.line(
                path.iter().map(|&point| view.pixel(point)),
                &format!(r#"fill="none" stroke="{PATH_COLOR}" stroke-width="1.5""#),
            );
        }
        self.draw_contacts(&mut markup, &view);
        if let Some(label) = &self.label {
            for (id, _, body) in &bodies {
                let at = view.pixel(bounds(body).center()) + DVec2::new(0.0, 3.5);
                markup.text(
                    at,
                    r#"font-size="10" text-anchor="middle""#,
                    &label(*id, body.tag()),
                );
            }
        }
        legend.extend((!self.world.contacts().is_empty()).then_some(("contact, normal", INK)));
        let height = draw_footer(&mut markup, &view, &legend);
        Picture {
            size: DVec2::new(self.width.into(), height),
            elements: markup.0,
        }
    }

    fn draw_contacts(&self, markup: &mut Markup, view: &Viewport) {
        let contacts = self.world.contacts();
        // Marks shrink as they multiply, or they would hide the bodies.
        let length =
            (0.25 * (view.size.element_product() / contacts.len() as f64).sqrt()).clamp(1.0, 14.0);
        let mut points = PathData::default();
        let mut normals = PathData::default();
        for contact in contacts {
            for at in contact.points().iter().map(|&point| view.pixel(point)) {
                points.line([at, at + 0.01]);
                normals.line([
                    at,
                    at + view.direction(contact.normal().as_dvec2()) * length,
                ]);
            }
        }
        markup.path(
            &normals,
            &format!(
                r#"class="normals" fill="none" stroke="{INK}" stroke-width="{:.2}""#,
                (length / 12.0).max(0.3)
            ),
        );
        markup.path(
            &points,
            &format!(
                r#"class="contacts" fill="none" stroke="{INK}" stroke-width="{:.2}""#,
                (length / 3.0).max(0.6)
            ),
        );
    }
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawing")
            .field("world", self.world)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}

fn draw_body(markup: &mut Markup, view: &Viewport, body: &Body) {
    let pixel = |point: &Vec2| view.pixel(body.pose().transform_point(*point));
    let bounds = body.shape().bounds(body.pose());
    if view.pixel(bounds.min()).distance(view.pixel(bounds.max())) < 2.0 * DOT {
        return markup.circle(
            view.pixel(bounds.center()),
            DOT,
            r#"fill-opacity="1" stroke="none""#,
        );
    }
    if let ShapeKind::Circle(center, radius) = body.shape().kind() {
        return markup.circle(pixel(&center), f64::from(radius) * view.scale, "");
    }
    for border in trace(body.shape()) {
        match border {
            Border::Line(points) if points.len() == 1 => {
                markup.circle(pixel(&points[0]), DOT, r#"fill-opacity="1""#)
            }
            Border::Line(points) => {
                markup.line(points.iter().map(pixel), r#"fill="none" stroke-width="2""#)
            }
            Border::Rings(rings) => {
                let mut path = PathData::default();
                rings
                    .iter()
                    .for_each(|ring| path.ring(ring.iter().map(pixel)));
                markup.path(&path, "");
            }
        }
    }
}

/// The scale bar and the legend, on as many lines as they need. Gives the picture's height.
fn draw_footer(markup: &mut Markup, view: &Viewport, legend: &[(&str, &str)]) -> f64 {
    let mut at = view.draw_scale_bar(markup);
    for (name, color) in legend {
        let width = 30.0 + LETTER * name.len() as f64;
        if at.x + width > view.corner.x + view.size.x + 12.0 {
            at = DVec2::new(view.corner.x + 12.0, at.y + 18.0);
        }
        markup.circle(
            at + DVec2::new(5.0, -3.5),
            if *color == INK { 2.5 } else { 5.0 },
            &format!(r#"fill="{color}""#),
        );
        markup.text(at + DVec2::new(15.0, 1.0), "", name);
        at.x += width;
    }
    at.y + 14.0
}
