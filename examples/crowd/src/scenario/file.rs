//! Reads a scenario file.

use std::fs;
use std::path::Path;

use jostle_io::{Document, Format, ReadOptions, TextDecoder};
use toml::Spanned;

use super::groups::read_group;
use super::map::scenario_of;
use super::parameters::KEYS;
use super::schema::{self, Named, Number, in_order};
use super::source::{Source, TIMES, start_of};
use super::{Goal, LONGEST_RUN, MOST_PEOPLE, STEP, Scenario};
use crate::console::warn;
use crate::error::SetupError;

pub fn read_file(path: &Path) -> Result<Scenario, SetupError> {
    let bytes = fs::read(path).map_err(|cause| SetupError::Unreadable {
        path: path.to_owned(),
        cause,
    })?;
    let mut text = String::new();
    let mut decoder = TextDecoder::new();
    decoder.decode(&bytes, true, &mut text);
    if let Some(warning) = decoder.warning() {
        warn(format_args!("{}:  {warning}", path.display()));
    }
    let source = Source::new(path, &text);
    let file = toml::from_str(&text).map_err(|error: toml::de::Error| {
        let at = error.span().unwrap_or_default().start;
        // These two are the parser's words for what TOML calls otherwise.
        let message = error.message().replace(
            "expected a sequence",
            r#"expected a list, as in ["a", "b"]"#,
        );
        source.invalid(
            at,
            message.replace(
                "expected a map",
                "expected a table of names, as in [groups.visitors] or [exits]",
            ),
        )
    })?;
    scenario(&source, &file)
}

fn scenario(source: &Source<'_>, file: &schema::File) -> Result<Scenario, SetupError> {
    let mut scenario = floor(source, &file.floor)?;
    scenario.sources.push(source.path.to_owned());
    let stem = source
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    scenario.name = match &file.name {
        Some(name) => source.label(name)?.name,
        None => stem.into(),
    };
    scenario.seed = file.seed.unwrap_or(scenario.seed);
    if let Some(seconds) = &file.seconds {
        scenario.seconds = source.number("seconds", seconds, TIMES)?;
    }
    if let Some(interval) = &file.interval {
        scenario.interval = read_interval(source, interval)?;
    }
    set_parameters(source, &mut scenario, &file.model)?;
    add_goals(source, &mut scenario, file)?;
    for (name, group) in in_order(&file.groups) {
        let group = read_group(source, &scenario, source.label(name)?, group.get_ref())?;
        scenario.groups.push(group);
        if scenario.people() > MOST_PEOPLE {
            let message = format!("the groups have more than {MOST_PEOPLE} people in all");
            return Err(source.invalid(start_of(name), message));
        }
    }
    if scenario.groups.is_empty() {
        return Err(source.invalid(0, "there is no group; add one as in [groups.visitors]"));
    }
    for (name, ends) in in_order(&file.lines) {
        let ends = source.line(&scenario, name.get_ref(), ends)?;
        scenario.lines.push((source.label(name)?, ends));
    }
    for (name, region) in in_order(&file.areas) {
        let shape = source.region(&scenario, format!("the area {name}"), region)?;
        scenario.areas.push((source.label(name)?, shape));
    }
    Ok(scenario)
}

fn floor(source: &Source<'_>, floor: &Spanned<schema::Floor>) -> Result<Scenario, SetupError> {
    match (&floor.get_ref().file, &floor.get_ref().wkt) {
        (Some(file), None) => {
            let path = source.path.with_file_name("").join(file.get_ref());
            let blame = |cause: SetupError| source.blame(start_of(file), cause);
            let document = Document::read(&path, &ReadOptions::new());
            scenario_of(&document.map_err(|error| blame(error.into()))?, &path).map_err(blame)
        }
        (None, Some(wkt)) => {
            // With blank lines in front, the reader of WKT counts the lines of this file. TOML
            // drops a line break right after the opening quotes.
            let after_quotes = source.text[wkt.span()].trim_start_matches(['"', '\'']);
            let dropped = usize::from(after_quotes.starts_with(['\r', '\n']));
            let blank = "\n".repeat(source.line_at(start_of(wkt)) - 1 + dropped);
            let options = ReadOptions::new().with_format(Format::Wkt);
            let document =
                Document::parse(source.path, (blank + wkt.get_ref()).as_bytes(), &options);
            let blame = |cause: SetupError| source.blame(start_of(wkt), cause);
            let document = document.map_err(|error| match error.line() {
                Some(_) => error.into(),
                None => blame(error.into()),
            })?;
            scenario_of(&document, source.path).map_err(blame)
        }
        _ => Err(source.invalid(start_of(floor), "the floor needs either `file` or `wkt`")),
    }
}

fn read_interval(source: &Source<'_>, interval: &Spanned<Number>) -> Result<f64, SetupError> {
    let seconds = source.number("interval", interval, STEP..=LONGEST_RUN)?;
    let steps = seconds / STEP;
    if (steps - steps.round()).abs() > 1e-6 {
        let message = format!("`interval` must be a multiple of the step, {STEP} s");
        return Err(source.invalid(start_of(interval), message));
    }
    Ok(seconds)
}

fn set_parameters(
    source: &Source<'_>,
    scenario: &mut Scenario,
    model: &Named<Number>,
) -> Result<(), SetupError> {
    for (name, value) in in_order(model) {
        let known = source.find("parameter", name, KEYS.iter().map(|key| (key, key.name)))?;
        let value = source.number(known.name, value, known.range.clone())?;
        *(known.field)(&mut scenario.model) = value as f32;
    }
    if !model.contains_key("sight") {
        scenario.model.widen_sight();
    }
    Ok(())
}

fn add_goals(
    source: &Source<'_>,
    scenario: &mut Scenario,
    file: &schema::File,
) -> Result<(), SetupError> {
    if !file.exits.is_empty() {
        // They replace the border of a grid map.
        scenario.goals.clear();
        scenario.has_named_exits = true;
    } else if scenario.goals.is_empty() {
        let message = "the floor has no exit; add one under [exits], as in door = [x0, y0, x1, y1]";
        return Err(source.invalid(start_of(&file.floor), message));
    }
    for (table, is_exit) in [(&file.exits, true), (&file.waypoints, false)] {
        for (name, corners) in in_order(table) {
            let area = source.area(scenario, start_of(corners), corners.get_ref())?;
            scenario.goals.push(Goal {
                label: source.label(name)?,
                area,
                is_exit,
            });
        }
    }
    Ok(())
}
