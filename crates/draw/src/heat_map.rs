use std::hash::{DefaultHasher, Hash, Hasher};

use jostle::glam::DVec2;
use jostle::{Aabb2, Shape, Vec2};
use jostle_geometry::plane::{Border, trace};

use crate::Picture;
use crate::axes::{self, Axes};
use crate::marks::{self, Marks};
use crate::markup::{FAINT, Markup, PathData, hex, short, width_of};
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
    axes: Option<Axes>,
    marks: Vec<Marks>,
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
            axes: None,
            marks: Vec::new(),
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

    /// Adds axes, and puts `unit` on them and on the scale bar. They read `origin` at the position zero.
    #[must_use]
    pub fn with_axes(self, unit: impl Into<String>, origin: DVec2) -> Self {
        let unit = unit.into();
        Self {
            axes: Some(Axes { unit, origin }),
            ..self
        }
    }

    /// Adds marks of one `kind`, which the key explains: each a line through points, with a name that may be empty.
    ///
    /// ```
    /// # use jostle::{Aabb2, DVec2, Vec2};
    /// # use jostle_draw::HeatMap;
    /// let hall = Aabb2::new([0.0, 0.0], [20.0, 10.0]);
    /// let door = ("east".to_owned(), vec![Vec2::new(20.0, 4.0), Vec2::new(20.0, 6.0)]);
    /// let svg = HeatMap::from_fn(hall, 20, 10, |x, _| Some(x as f32))
    ///     .with_axes("m", DVec2::ZERO)
    ///     .with_marks("door", [0, 158, 115], [door])
    ///     .picture()
    ///     .to_svg();
    /// assert!(svg.contains(">east<") && svg.contains(">x, m<"));
    /// ```
    #[must_use]
    pub fn with_marks(
        mut self,
        kind: impl Into<String>,
        color: [u8; 3],
        marks: impl IntoIterator<Item = (String, Vec<Vec2>)>,
    ) -> Self {
        self.marks.push(Marks {
            kind: kind.into(),
            color,
            marks: marks.into_iter().collect(),
        });
        self
    }

    /// Where `point` lies in the [picture](Self::picture), in pixels from its top left corner.
    pub fn pixel(&self, point: Vec2) -> Vec2 {
        self.view().pixel(point).as_vec2()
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
        let view = self.view();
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

        marks::draw(&mut markup, &view, &self.marks);

        let at = match &self.axes {
            Some(axes) => {
                axes.draw(&mut markup, &view);
                view.draw_scale_bar_in(&mut markup, &axes.unit, axes::ROOM.y)
            }
            None => view.draw_scale_bar(&mut markup),
        };
        let at = self.draw_colors(&mut markup, at, top);
        let last_row = marks::draw_key(&mut markup, at, WIDTH, &self.marks);
        Picture {
            size: DVec2::new(WIDTH, last_row + 28.0),
            elements: markup.0,
        }
    }

    fn view(&self) -> Viewport {
        let left = self.axes.as_ref().map_or(8.0, |_| axes::ROOM.x);
        Viewport::fitting(
            self.region.into(),
            DVec2::new(left, 34.0),
            WIDTH - left - 8.0,
            self.y_points_down,
        )
    }

    /// Draws the scale of colours from `at` to the right, and says where the next thing may go.
    fn draw_colors(&self, markup: &mut Markup, mut at: DVec2, top: f32) -> DVec2 {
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
        at + DVec2::X * (34.0 + width_of(&self.unit))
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
    let color = HeatMap::color(level as f32 / (LEVELS - 1) as f32);
    format!(r#"fill="{}""#, hex(color))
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
