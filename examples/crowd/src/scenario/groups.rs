//! Reads a group of a scenario file.

use std::ops::RangeInclusive;

use toml::Spanned;

use super::schema::{self, Number};
use super::source::{Source, TIMES, start_of};
use super::{Group, Inflow, LONGEST_RUN, Label, MOST_PEOPLE, Scenario};
use crate::error::SetupError;

/// In metres a second.
const SPEEDS: RangeInclusive<f64> = 0.05..=3.0;

pub(super) fn read_group(
    source: &Source<'_>,
    scenario: &Scenario,
    label: Label,
    given: &schema::Group,
) -> Result<Group, SetupError> {
    let all_exits = scenario.exits().map(|(number, _)| number).collect();
    let mut group = Group::new("", 0, all_exits);
    let invalid = |message: &str| label.blame(SetupError::Invalid(message.to_owned()));
    match (&given.count, &given.inflow) {
        (Some(count), None) => group.people = read_count(source, count)?,
        (None, Some(_)) if given.start.is_none() => {
            return Err(invalid("an inflow needs a `start`"));
        }
        (None, Some(inflow)) => {
            let (inflow, people) = read_inflow(source, inflow.get_ref())?;
            group.inflow = Some(inflow);
            group.people = people;
        }
        _ => return Err(invalid("a group needs either `count` or `inflow`")),
    }
    if let Some(start) = &given.start {
        let what = format!("the start of {}", label.name);
        group.start = Some(source.region(scenario, what, start)?);
    }
    if let Some(speed) = &given.speed {
        group.speed = source.spread("speed", speed, SPEEDS)?;
    }
    if let Some(delay) = &given.delay {
        group.delay = source.spread("delay", delay, TIMES)?;
    }
    group.waypoints = goals(source, scenario, &given.via, false)?;
    if let Some(exits) = &given.exits {
        group.exits = goals(source, scenario, exits.get_ref(), true)?;
        group.exits.sort_unstable();
        group.exits.dedup();
        group.needs_each_exit = group.start.is_some();
        if group.exits.is_empty() {
            return Err(source.invalid(
                start_of(exits),
                "`exits` is empty; leave it out to allow all",
            ));
        }
    }
    Ok(Group { label, ..group })
}

fn read_count(source: &Source<'_>, count: &Spanned<Number>) -> Result<usize, SetupError> {
    let people = source.number("count", count, 0.0..=MOST_PEOPLE as f64)?;
    if people.fract() != 0.0 {
        return Err(source.invalid(start_of(count), "`count` must be a whole number"));
    }
    Ok(people as usize)
}

/// With the number of people that it brings.
fn read_inflow(source: &Source<'_>, given: &schema::Inflow) -> Result<(Inflow, usize), SetupError> {
    let rate = source.number("rate", &given.rate, 0.001..=1e5)?;
    let from = given
        .from
        .as_ref()
        .map(|from| source.number("from", from, TIMES));
    let from = from.transpose()?.unwrap_or(0.0);
    let until = source.number("until", &given.until, from..=LONGEST_RUN)?;
    // Whoever is due just at the end does not come, however the product rounds.
    let people = (rate * (until - from) - 1e-6).ceil() as usize;
    Ok((Inflow { from, rate }, people))
}

/// The numbers of the exits or the waypoints with these names.
fn goals(
    source: &Source<'_>,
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
        .map(|name| source.find(kind, name, known.clone()))
        .collect()
}
