//! Reads a scenario file, and finds the line of each mistake.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use jostle::{Aabb2, DVec2, Shape, Vec2};
use jostle_io::{Document, Format, ReadOptions, TextDecoder};
use toml::Spanned;

use super::map::scenario_of;
use super::parameters::KEYS;
use super::schema::{self, Corners, Named, Number, Region, in_order};
use super::spread::Spread;
use super::{Goal, Group, Inflow, LONGEST_RUN, Label, MOST_PEOPLE, STEP, Scenario};
use crate::console::tell;
use crate::error::SetupError;

/// In metres a second.
const SPEEDS: RangeInclusive<f64> = 0.05..=3.0;
const TIMES: RangeInclusive<f64> = 0.0..=LONGEST_RUN;

pub fn read_file(path: &Path) -> Result<Scenario, SetupError> {
    let bytes = fs::read(path).map_err(|cause| SetupError::Unreadable {
        path: path.to_owned(),
        cause,
    })?;
    let mut text = String::new();
    let mut decoder = TextDecoder::new();
    decoder.decode(&bytes, true, &mut text);
    if let Some(warning) = decoder.warning() {
        tell(format_args!("warning: {}: {warning}", path.display()));
    }
    let source = Source {
        path,
        text: &text,
        line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
    };
    let file = toml::from_str(&text).map_err(|error: toml::de::Error| {
        let at = error.span().unwrap_or_default().start;
        source.invalid(at, error.message())
    })?;
    source.scenario(&file)
}

/// The file's text. A place in it, `at`, is a number of bytes.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    line_ends: Vec<usize>,
}

impl Source<'_> {
    fn scenario(&self, file: &schema::File) -> Result<Scenario, SetupError> {
        let mut scenario = self.floor(&file.floor)?;
        scenario.sources.push(self.path.to_owned());
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        scenario.name = file.name.clone().unwrap_or(stem.into());
        scenario.seed = file.seed.unwrap_or(scenario.seed);
        if let Some(seconds) = &file.seconds {
            scenario.seconds = self.number("seconds", seconds, TIMES)?;
        }
        if let Some(interval) = &file.interval {
            scenario.interval = self.interval(interval)?;
        }
        self.set_parameters(&mut scenario, &file.model)?;
        self.add_goals(&mut scenario, file)?;
        for (name, group) in in_order(&file.groups) {
            let group = self.group(&scenario, self.label(name), group.get_ref())?;
            scenario.groups.push(group);
            if scenario.people() > MOST_PEOPLE {
                let message = format!("the groups have more than {MOST_PEOPLE} people in all");
                return Err(self.invalid(start_of(name), message));
            }
        }
        if scenario.groups.is_empty() {
            return Err(self.invalid(0, "there is no group; add one as in [groups.visitors]"));
        }
        for (name, ends) in in_order(&file.lines) {
            let ends = self.line(&scenario, name.get_ref(), ends)?;
            scenario.lines.push((self.label(name), ends));
        }
        for (name, region) in in_order(&file.areas) {
            let shape = self.region(&scenario, format!("the area {name}"), region)?;
            scenario.areas.push((self.label(name), shape));
        }
        Ok(scenario)
    }

    fn floor(&self, floor: &Spanned<schema::Floor>) -> Result<Scenario, SetupError> {
        match (&floor.get_ref().file, &floor.get_ref().wkt) {
            (Some(file), None) => {
                let path = self.path.with_file_name("").join(file.get_ref());
                let blame = |cause: SetupError| self.blame(start_of(file), cause);
                let document = Document::read(&path, &ReadOptions::new());
                scenario_of(&document.map_err(|error| blame(error.into()))?, &path).map_err(blame)
            }
            (None, Some(wkt)) => {
                // With blank lines in front, the reader of WKT counts the lines of this file. TOML
                // drops a line break right after the opening quotes.
                let after_quotes = self.text[wkt.span()].trim_start_matches(['"', '\'']);
                let dropped = usize::from(after_quotes.starts_with(['\r', '\n']));
                let blank = "\n".repeat(self.line_at(start_of(wkt)) - 1 + dropped);
                let options = ReadOptions::new().with_format(Format::Wkt);
                let document =
                    Document::parse(self.path, (blank + wkt.get_ref()).as_bytes(), &options)?;
                scenario_of(&document, self.path).map_err(|cause| self.blame(start_of(wkt), cause))
            }
            _ => Err(self.invalid(start_of(floor), "the floor needs either `file` or `wkt`")),
        }
    }

    fn interval(&self, interval: &Spanned<Number>) -> Result<f64, SetupError> {
        let seconds = self.number("interval", interval, STEP..=LONGEST_RUN)?;
        let steps = seconds / STEP;
        if (steps - steps.round()).abs() > 1e-6 {
            let message = format!("`interval` must be a multiple of the step, {STEP} s");
            return Err(self.invalid(start_of(interval), message));
        }
        Ok(seconds)
    }

    fn set_parameters(
        &self,
        scenario: &mut Scenario,
        model: &Named<Number>,
    ) -> Result<(), SetupError> {
        for (name, value) in in_order(model) {
            let known = self.find("parameter", name, KEYS.iter().map(|key| (key, key.name)))?;
            let value = self.number(known.name, value, known.range.clone())?;
            *(known.field)(&mut scenario.model) = value as f32;
        }
        Ok(())
    }

    fn add_goals(&self, scenario: &mut Scenario, file: &schema::File) -> Result<(), SetupError> {
        if !file.exits.is_empty() {
            // They replace the border of a grid map.
            scenario.goals.clear();
            scenario.has_named_exits = true;
        } else if scenario.goals.is_empty() {
            let message =
                "the floor has no exit; add one under [exits], as in door = [x0, y0, x1, y1]";
            return Err(self.invalid(start_of(&file.floor), message));
        }
        for (table, is_exit) in [(&file.exits, true), (&file.waypoints, false)] {
            for (name, corners) in in_order(table) {
                let area = self.area(scenario, start_of(corners), corners.get_ref())?;
                scenario.goals.push(Goal {
                    label: self.label(name),
                    area,
                    is_exit,
                });
            }
        }
        Ok(())
    }

    fn group(
        &self,
        scenario: &Scenario,
        label: Label,
        given: &schema::Group,
    ) -> Result<Group, SetupError> {
        let all_exits = scenario.exits().map(|(number, _)| number).collect();
        let mut group = Group::new("", 0, all_exits);
        let invalid = |message: &str| label.blame(SetupError::Invalid(message.to_owned()));
        match (&given.count, &given.inflow) {
            (Some(count), None) => group.people = self.count(count)?,
            (None, Some(_)) if given.start.is_none() => {
                return Err(invalid("an inflow needs a `start`"));
            }
            (None, Some(inflow)) => {
                let (inflow, people) = self.inflow(inflow.get_ref())?;
                group.inflow = Some(inflow);
                group.people = people;
            }
            _ => return Err(invalid("a group needs either `count` or `inflow`")),
        }
        if let Some(start) = &given.start {
            let what = format!("the start of {}", label.name);
            group.start = Some(self.region(scenario, what, start)?);
        }
        if let Some(speed) = &given.speed {
            group.speed = self.spread("speed", speed, SPEEDS)?;
        }
        if let Some(delay) = &given.delay {
            group.delay = self.spread("delay", delay, TIMES)?;
        }
        group.waypoints = self.goals(scenario, &given.via, false)?;
        if let Some(exits) = &given.exits {
            group.exits = self.goals(scenario, exits.get_ref(), true)?;
            group.exits.sort_unstable();
            group.exits.dedup();
            group.needs_each_exit = group.start.is_some();
            if group.exits.is_empty() {
                return Err(self.invalid(
                    start_of(exits),
                    "`exits` is empty; leave it out to allow all",
                ));
            }
        }
        Ok(Group { label, ..group })
    }

    fn count(&self, count: &Spanned<Number>) -> Result<usize, SetupError> {
        let people = self.number("count", count, 0.0..=MOST_PEOPLE as f64)?;
        if people.fract() != 0.0 {
            return Err(self.invalid(start_of(count), "`count` must be a whole number"));
        }
        Ok(people as usize)
    }

    /// With the number of people that it brings.
    fn inflow(&self, given: &schema::Inflow) -> Result<(Inflow, usize), SetupError> {
        let rate = self.number("rate", &given.rate, 0.001..=1e5)?;
        let from = given
            .from
            .as_ref()
            .map(|from| self.number("from", from, TIMES));
        let from = from.transpose()?.unwrap_or(0.0);
        let until = self.number("until", &given.until, from..=LONGEST_RUN)?;
        // Whoever is due just at the end does not come, however the product rounds.
        let people = (rate * (until - from) - 1e-6).ceil() as usize;
        Ok((Inflow { from, rate }, people))
    }

    /// The numbers of the exits or the waypoints with these names.
    fn goals(
        &self,
        scenario: &Scenario,
        names: &[Spanned<String>],
        is_exit: bool,
    ) -> Result<Vec<usize>, SetupError> {
        let kind = if is_exit { "exit" } else { "waypoint" };
        let known = (scenario.goals.iter().enumerate())
            .filter(|(_, goal)| goal.is_exit == is_exit)
            .map(|(number, goal)| (number, &*goal.label.name));
        names
            .iter()
            .map(|name| self.find(kind, name, known.clone()))
            .collect()
    }

    /// The thing with this name among those `known`.
    fn find<'a, T>(
        &self,
        kind: &str,
        name: &Spanned<String>,
        known: impl Iterator<Item = (T, &'a str)> + Clone,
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

    fn line(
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
    fn region(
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

    fn area(&self, scenario: &Scenario, at: usize, corners: &Corners) -> Result<Aabb2, SetupError> {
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

    fn spread(
        &self,
        key: &str,
        given: &Spanned<Spread>,
        range: RangeInclusive<f64>,
    ) -> Result<Spread, SetupError> {
        let spread = *given.get_ref();
        let [least, most] = spread.ends();
        let allowed = *range.start() as f32..=*range.end() as f32;
        if least <= most && allowed.contains(&least) && allowed.contains(&most) {
            return Ok(spread);
        }
        let cause = match spread {
            Spread::Normal { deviation, .. } if deviation < 0.0 => {
                "its deviation is negative".to_owned()
            }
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

    fn number(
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

    fn label(&self, name: &Spanned<String>) -> Label {
        Label {
            name: name.get_ref().clone(),
            source: Some((self.path.to_owned(), self.line_at(start_of(name)))),
        }
    }

    fn line_at(&self, at: usize) -> usize {
        self.line_ends.partition_point(|&end| end < at) + 1
    }

    fn blame(&self, at: usize, cause: SetupError) -> SetupError {
        SetupError::InFile {
            path: self.path.to_owned(),
            line: self.line_at(at),
            cause: Box::new(cause),
        }
    }

    fn invalid(&self, at: usize, message: impl Into<String>) -> SetupError {
        self.blame(at, SetupError::Invalid(message.into()))
    }
}

fn start_of<T>(value: &Spanned<T>) -> usize {
    value.span().start
}
