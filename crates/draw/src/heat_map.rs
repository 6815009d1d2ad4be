use std::hash::{DefaultHasher, Hash, Hasher};

use jostle::glam::DVec2;
use jostle::{Aabb2, Shape, Vec2};
use jostle_geometry::plane::{Border, trace};

use crate::Picture;
use crate::markup::{FAINT, Markup, PathData, short};
use crate::viewport::Viewport;

const WIDTH: f64 = 1000.0;
const LEVELS: usize = 10;
/// From light to dark, so that it reads without colour too.
const RAMP: [[u8; 3]; 5] = [
    [255, 240, 170],
    [250, 170, 60],
    [222, 72, 60],
    [130, 30, 115],
    [25, 12, 70],
];

/// A number for each cell of a grid, as colours.
#[derive(Clone, Debug)]
pub struct HeatMap {
    region: Aabb2,
    columns: usize,
    values: Vec<Option<f32>>,
    title: String,
    top: Option<f32>,
    unit: String,
    floor: Option<Shape>,
    y_points_down: bool,
}

impl HeatMap {
    /// Divides `region` into cells, of which (0, 0) is at its least corner. One without a `value` is blank.
    pub fn from_fn(
        region: Aabb2,
        columns: u32,
        rows: u32,
        mut value: impl FnMut(u32, u32) -> Option<f32>,
    ) -> Self {
        let cells = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
        Self {
            region: if region.is_valid() {
                region
            } else {
                Aabb2::default()
            },
            columns: columns.max(1) as usize,
            values: cells
                .map(|(x, y)| value(x, y).filter(|value| value.is_finite()))
                .collect(),
            title: String::new(),
            top: None,
            unit: String::new(),
            floor: None,
            y_points_down: false,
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

    /// Has the colours run from 0 to `top`, and not to the greatest value.
    #[must_use]
    pub fn with_scale(self, top: f32, unit: impl Into<String>) -> Self {
        Self {
            top: Some(top).filter(|top| *top > 0.0 && top.is_finite()),
            unit: unit.into(),
            ..self
        }
    }

    /// Shows the cells only on `floor`, and greys out the rest.
    #[must_use]
    pub fn with_floor(self, floor: Shape) -> Self {
        Self {
            floor: Some(floor),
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

    /// Red, green and blue at `share` of the scale, from 0 to 1.
    pub fn color(share: f32) -> [u8; 3] {
        let along = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
        let stop = (along as usize).min(RAMP.len() - 2);
        [0, 1, 2].map(|channel| {
            let [from, to] = [stop, stop + 1].map(|stop| f32::from(RAMP[stop][channel]));
            (from + (to - from) * (along - stop as f32)).round() as u8
        })
    }

    /// Draws it.
    pub fn picture(&self) -> Picture {
        let view = Viewport::fitting(
            self.region.into(),
            DVec2::new(8.0, 34.0),
            WIDTH - 16.0,
            self.y_points_down,
        );
        let greatest = || {
            self.values
                .iter()
                .flatten()
                .copied()
                .fold(f32::MIN_POSITIVE, f32::max)
        };
        let top = self.top.unwrap_or_else(greatest);
        let mut markup = Markup::default();
        markup.title(&self.title);
        let clip = self
            .floor
            .as_ref()
            .map(|floor| draw_floor(&mut markup, &view, floor))
            .unwrap_or_default();
        markup.add(format_args!(r#"<g shape-rendering="crispEdges" {clip}>"#));
        for (level, cells) in self.cells_by_level(&view, top).iter().enumerate() {
            markup.path(cells, &fill_of(level));
        }
        markup.add(format_args!("</g>"));

        let mut at = view.draw_scale_bar(&mut markup);
        for level in 0..=LEVELS {
            if level % 2 == 0 {
                let tick = short(f64::from(top) * level as f64 / LEVELS as f64);
                markup.text(at + DVec2::new(0.0, 16.0), r#"text-anchor="middle""#, &tick);
            }
            if level < LEVELS {
                let mut swatch = PathData::default();
                swatch.rectangle(at, at + DVec2::new(36.0, -10.0));
                markup.path(&swatch, &fill_of(level));
                at.x += 36.0;
            }
        }
        markup.text(at + DVec2::new(10.0, 0.0), "", &self.unit);
        Picture {
            size: DVec2::new(WIDTH, at.y + 28.0),
            elements: markup.0,
        }
    }

    /// Cells of one level that follow each other in a row become one rectangle.
    fn cells_by_level(&self, view: &Viewport, top: f32) -> [PathData; LEVELS] {
        let level = |value: &Option<f32>| {
            value.map(|value| ((value / top * LEVELS as f32) as usize).min(LEVELS - 1))
        };
        let count = Vec2::new(
            self.columns as f32,
            (self.values.len() / self.columns) as f32,
        );
        let corner = |x: usize, y: usize| {
            let share = Vec2::new(x as f32, y as f32) / count;
            view.pixel(self.region.min() * (1.0 - share) + self.region.max() * share)
        };
        let mut paths: [PathData; LEVELS] = Default::default();
        for (y, row) in self.values.chunks(self.columns).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| level(a) == level(b)) {
                if let Some(level) = level(&run[0]) {
                    paths[level].rectangle(corner(x, y), corner(x + run.len(), y + 1));
                }
                x += run.len();
            }
        }
        paths
    }
}

fn fill_of(level: usize) -> String {
    let [red, green, blue] = HeatMap::color(level as f32 / (LEVELS - 1) as f32);
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##)
}

/// Gives the attribute that clips to the floor.
fn draw_floor(markup: &mut Markup, view: &Viewport, floor: &Shape) -> String {
    let mut parts = Vec::new();
    for border in trace(floor) {
        if let Border::Rings(rings) = border {
            let mut path = PathData::default();
            rings
                .iter()
                .for_each(|ring| path.ring(ring.iter().map(|&point| view.pixel(point))));
            parts.push(path);
        }
    }
    let mut all = PathData::default();
    all.rectangle(view.corner, view.corner + view.size);
    markup.path(&all, &format!(r#"fill="{FAINT}""#));
    // Filling after stroking hides the seams between the parts.
    for style in [
        r##"fill="none" stroke="#52606d" stroke-width="1.6""##,
        r##"fill="#fff" fill-rule="evenodd" stroke="#fff" stroke-width="0.3""##,
    ] {
        parts.iter().for_each(|part| markup.path(part, style));
    }
    // Named by its content, since several heat maps may share a sheet.
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    let id = format!("floor{:x}", hasher.finish());
    markup.add(format_args!(r#"<clipPath id="{id}">"#));
    parts
        .iter()
        .for_each(|part| markup.path(part, r#"clip-rule="evenodd""#));
    markup.add(format_args!("</clipPath>"));
    format!(r#"clip-path="url(#{id})""#)
}
