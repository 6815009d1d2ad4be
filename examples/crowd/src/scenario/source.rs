//! Checks the values of a scenario file, and finds the line of each mistake.

use std::ops::RangeInclusive;
use std::path::Path;

use jostle::{Aabb2, DVec2, Shape, Vec2};
use toml::Spanned;

use super::schema::{Corners, Number, Region};
use super::spread::Spread;
use super::{LONGEST_RUN, Label, Scenario};
use crate::error::SetupError;

const LONGEST_NAME: usize = 100;
pub(super) const TIMES: RangeInclusive<f64> = 0.0..=LONGEST_RUN;

/// The file's text. A place in it, `at`, is a number of bytes.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub(super) fn new(path: &'a Path, text: &'a str) -> Self {
        Self {
            path,
            text,
            line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
        }
    }

    /// The thing with this name among those `known`.
    pub(super) fn find<'n, T>(
        &self,
        kind: &str,
        name: &Spanned<String>,
        known: impl Iterator<Item = (T, &'n str)> + Clone,
    ) -> Result<T, SetupError> {
        let found = known.clone().find(|(_, known)| known == name.get_ref());
        found.map(|(thing, _)| thing).ok_or_else(|| {
            let names: Vec<_> = known.map(|(_, name)| format!("`{name}`")).collect();
            let hint = match names.len() {
                0 => format!("and there are no [{kind}s]"),
                _ => format!("expected one of {}", names.join(", ")),
            };
            self.invalid(start_of(name), format!("unknown {kind} `{name}`, {hint}"))
        })
    }

    pub(super) fn line(
        &self,
        scenario: &Scenario,
        name: &str,
        ends: &Spanned<Corners>,
    ) -> Result<[Vec2; 2], SetupError> {
        let at = start_of(ends);
        let [from, to] = self
            .points(at, ends.get_ref())?
            .map(|end| scenario.local(end));
        if from == to {
            return Err(self.invalid(at, "the two ends of a line must differ"));
        }
        let check =
            || scenario.check_on_floor(format!("the line {name}"), &Shape::segment(from, to)?);
        check().map_err(|cause| self.blame(at, cause))?;
        Ok([from, to])
    }

    /// A box or a polygon, of which a part is on the floor.
    pub(super) fn region(
        &self,
        scenario: &Scenario,
        what: String,
        region: &Spanned<Region>,
    ) -> Result<Shape, SetupError> {
        let at = start_of(region);
        let shape = match region.get_ref() {
            Region::Box(corners) => {
                let area = self.area(scenario, at, corners)?;
                if area.size().min_element() == 0.0 {
                    return Err(self.invalid(at, format!("{what} has no area")));
                }
                Shape::aabb(area)
            }
            Region::Polygon(corners) => {
                let local = |&corner: &[f64; 2]| scenario.local(corner.into());
                Shape::polygon(&corners.iter().map(local).collect::<Vec<_>>())
            }
        };
        let shape = shape.map_err(|error| self.blame(at, error.into()))?;
        scenario
            .check_on_floor(what, &shape)
            .map_err(|cause| self.blame(at, cause))?;
        Ok(shape)
    }

    pub(super) fn area(
        &self,
        scenario: &Scenario,
        at: usize,
        corners: &Corners,
    ) -> Result<Aabb2, SetupError> {
        Ok(scenario.local_box(self.points(at, corners)?))
    }

    fn points(&self, at: usize, corners: &Corners) -> Result<[DVec2; 2], SetupError> {
        let points = match *corners {
            Corners::Flat([x0, y0, x1, y1]) => [[x0, y0], [x1, y1]],
            Corners::Nested(points) => points,
        };
        if points.as_flattened().iter().all(|part| part.abs() < 1e9) {
            Ok(points.map(DVec2::from))
        } else {
            Err(self.invalid(at, "a coordinate must be a number of metres within 10⁹"))
        }
    }

    pub(super) fn spread(
        &self,
        key: &str,
        given: &Spanned<Spread>,
        range: RangeInclusive<f64>,
    ) -> Result<Spread, SetupError> {
        let spread = *given.get_ref();
        let [least, most] = spread.ends();
        let allowed = *range.start() as f32..=*range.end() as f32;

        if least > most {
            let message = format!("`{key}` has the greater end first, or a negative deviation");
            return Err(self.invalid(start_of(given), message));
        }
        if allowed.contains(&least) && allowed.contains(&most) {
            return Ok(spread);
        }
        let cause = match spread {
            Spread::Normal { .. } => format!("2.5 deviations reach from {least:.2} to {most:.2}"),
            Spread::Uniform(_) => format!("it runs from {least} to {most}"),
            Spread::Fixed(value) => format!("it is {value}"),
        };
        let (low, high) = range.into_inner();
        Err(self.invalid(
            start_of(given),
            format!("`{key}` must be from {low} to {high}, but {cause}"),
        ))
    }

    pub(super) fn number(
        &self,
        key: &str,
        given: &Spanned<Number>,
        range: RangeInclusive<f64>,
    ) -> Result<f64, SetupError> {
        let Number::Of(number) = *given.get_ref();
        if range.contains(&number) {
            return Ok(number);
        }
        let (low, high) = range.into_inner();
        let written = &self.text[given.span()];
        Err(self.invalid(
            start_of(given),
            format!("`{key}` must be from {low} to {high}, but it is {written}"),
        ))
    }

    pub(super) fn label(&self, name: &Spanned<String>) -> Result<Label, SetupError> {
        let text = name.get_ref();
        if text.chars().count() > LONGEST_NAME || text.contains(char::is_control) {
            let message = format!("a name must be one line of at most {LONGEST_NAME} characters");
            return Err(self.invalid(start_of(name), message));
        }
        Ok(self.label_at(start_of(name), text))
    }

    fn label_at(&self, at: usize, name: &str) -> Label {
        Label {
            name: name.to_owned(),
            source: Some((self.path.to_owned(), self.line_at(at))),
        }
    }

    pub(super) fn line_at(&self, at: usize) -> usize {
        self.line_ends.partition_point(|&end| end < at) + 1
    }

    pub(super) fn blame(&self, at: usize, cause: SetupError) -> SetupError {
        self.label_at(at, "").blame(cause)
    }

    pub(super) fn invalid(&self, at: usize, message: impl Into<String>) -> SetupError {
        self.blame(at, SetupError::Invalid(message.into()))
    }
}

pub(super) fn start_of<T>(value: &Spanned<T>) -> usize {
    value.span().start
}
