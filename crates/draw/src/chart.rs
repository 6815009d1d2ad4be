use jostle::glam::DVec2;

use crate::Picture;
use crate::markup::{FAINT, INK, Markup, round_step, short, width_of};

const COLORS: [&str; 8] = [
    "#0072b2", "#d5350f", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#6a3d9a", "#7b8794",
];
const SIZE: DVec2 = DVec2::new(560.0, 360.0);
/// The plot's corners in the picture: where both axes are least, and where they are greatest.
const PLOT: [DVec2; 2] = [DVec2::new(64.0, 310.0), DVec2::new(536.0, 44.0)];
/// A line of up to this many points has each one marked.
const MOST_MARKED: usize = 16;

/// Lines or points over two axes, which fit themselves to the data.
#[derive(Clone, Debug)]
pub struct Chart {
    title: String,
    labels: [String; 2],
    is_logarithmic: [bool; 2],
    series: Vec<Series>,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    points: Vec<[f64; 2]>,
    is_joined: bool,
}

impl Chart {
    /// An empty chart. Its axes include zero.
    pub fn new(
        title: impl Into<String>,
        x_label: impl Into<String>,
        y_label: impl Into<String>,
    ) -> Self {
        Self {
            title: title.into(),
            labels: [x_label.into(), y_label.into()],
            is_logarithmic: [false; 2],
            series: Vec::new(),
        }
    }

    /// Whether each axis is logarithmic. Points that are not above zero on such an axis are left out.
    #[must_use]
    pub fn with_log_axes(self, x: bool, y: bool) -> Self {
        Self {
            is_logarithmic: [x, y],
            ..self
        }
    }

    /// Adds a line through `points`.
    #[must_use]
    pub fn with_line(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        self.with_series(name.into(), points.into_iter().collect(), true)
    }

    /// Adds `points` that are not joined.
    #[must_use]
    pub fn with_points(
        self,
        name: impl Into<String>,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        self.with_series(name.into(), points.into_iter().collect(), false)
    }

    fn with_series(mut self, name: String, points: Vec<[f64; 2]>, is_joined: bool) -> Self {
        self.series.push(Series {
            name,
            points,
            is_joined,
        });
        self
    }

    /// Draws it.
    pub fn picture(&self) -> Picture {
        let is_shown = |point: &&[f64; 2]| {
            (0..2).all(|axis| {
                point[axis].abs() < 1e30 && (!self.is_logarithmic[axis] || point[axis] > 1e-30)
            })
        };
        let values = |axis: usize| {
            self.series
                .iter()
                .flat_map(|series| &series.points)
                .filter(is_shown)
                .map(move |point| point[axis])
        };
        let axes = [0, 1].map(|axis| Axis::around(values(axis), self.is_logarithmic[axis]));
        let pixel = |point: &[f64; 2]| {
            PLOT[0]
                + (PLOT[1] - PLOT[0]) * DVec2::new(axes[0].share(point[0]), axes[1].share(point[1]))
        };

        let mut markup = Markup::default();
        let grid = format!(r#"stroke="{FAINT}""#);
        markup.title(&self.title);
        for &tick in &axes[0].ticks {
            let at = pixel(&[tick, axes[1].ticks[0]]);
            markup.line([at, at.with_y(PLOT[1].y)], &grid);
            markup.text(
                at + DVec2::new(0.0, 17.0),
                r#"text-anchor="middle""#,
                &short(tick),
            );
        }
        for &tick in &axes[1].ticks {
            let at = pixel(&[axes[0].ticks[0], tick]);
            markup.line([at, at.with_x(PLOT[1].x)], &grid);
            markup.text(
                at + DVec2::new(-6.0, 4.0),
                r#"text-anchor="end""#,
                &short(tick),
            );
        }
        markup.line(
            [
                PLOT[0].with_y(PLOT[1].y),
                PLOT[0],
                PLOT[0].with_x(PLOT[1].x),
            ],
            &format!(r#"fill="none" stroke="{INK}""#),
        );
        let middle = PLOT[0].midpoint(PLOT[1]);
        markup.text(
            middle.with_y(PLOT[0].y + 36.0),
            r#"text-anchor="middle""#,
            &self.labels[0],
        );
        markup.text(
            DVec2::new(-middle.y, 16.0),
            r#"text-anchor="middle" transform="rotate(-90)""#,
            &self.labels[1],
        );

        let mut key = DVec2::new(PLOT[0].x, SIZE.y + 6.0);
        for (series, color) in self.series.iter().zip(COLORS.iter().cycle()) {
            let points: Vec<DVec2> = series.points.iter().filter(is_shown).map(pixel).collect();
            let fill = format!(r#"fill="{color}""#);
            if series.is_joined {
                markup.line(
                    points.iter().copied(),
                    &format!(r#"fill="none" stroke="{color}" stroke-width="2""#),
                );
            }
            if !series.is_joined || points.len() <= MOST_MARKED {
                points
                    .iter()
                    .for_each(|&point| markup.circle(point, 3.5, &fill));
            }
            let width = 32.0 + width_of(&series.name);
            if key.x + width > SIZE.x + 12.0 {
                key = DVec2::new(PLOT[0].x, key.y + 18.0);
            }
            markup.circle(key + DVec2::new(5.0, -4.0), 5.0, &fill);
            markup.text(key + DVec2::new(15.0, 0.0), "", &series.name);
            key.x += width;
        }
        Picture {
            size: SIZE.with_y(key.y + 14.0),
            elements: markup.0,
        }
    }
}

struct Axis {
    /// Two or more, of which the first and the last are its ends.
    ticks: Vec<f64>,
    is_logarithmic: bool,
}

impl Axis {
    fn around(values: impl Iterator<Item = f64>, is_logarithmic: bool) -> Self {
        let range = values.fold(None, |range: Option<(f64, f64)>, value| {
            Some(range.map_or((value, value), |(low, high)| {
                (low.min(value), high.max(value))
            }))
        });
        let (low, high) = range.unwrap_or((1.0, 1.0));
        let (low, high, step) = if is_logarithmic {
            (
                low.log10(),
                high.log10(),
                ((high / low).log10() / 8.0).ceil().max(1.0),
            )
        } else {
            (
                low.min(0.0),
                high.max(0.0),
                round_step((high.max(0.0) - low.min(0.0)).max(1e-30) / 4.0),
            )
        };
        let first = (low / step + 1e-9).floor() as i64;
        let steps = (first..=((high / step - 1e-9).ceil() as i64).max(first + 1))
            .map(|number| number as f64 * step);
        let ticks = steps
            .map(|tick| {
                if is_logarithmic {
                    10_f64.powf(tick)
                } else {
                    tick
                }
            })
            .collect();
        Self {
            ticks,
            is_logarithmic,
        }
    }

    fn share(&self, value: f64) -> f64 {
        let place = |value: f64| {
            if self.is_logarithmic {
                value.log10()
            } else {
                value
            }
        };
        let low = place(self.ticks[0]);
        let high = place(self.ticks[self.ticks.len() - 1]);
        (place(value) - low) / (high - low)
    }
}
