//! What is printed at the end.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::density::Peak;
use crate::place::Place;
use crate::simulation::Simulation;

const MOST_EXITS_LISTED: usize = 8;

pub struct Summary<'a> {
    pub(super) place: &'a Place,
    pub(super) simulation: &'a Simulation,
    pub(super) peak: Peak,
    pub(super) pace: Pace,
    pub(super) files: Vec<PathBuf>,
}

/// Finds the simulated second that took longest.
#[derive(Default)]
pub(super) struct Pace {
    so_far: Duration,
    slowest: Duration,
}

impl Pace {
    pub(super) fn end_second(&mut self, so_far: Duration) {
        self.slowest = self.slowest.max(so_far - self.so_far);
        self.so_far = so_far;
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            place,
            simulation,
            peak,
            ..
        } = self;
        let name = &place.name;
        let people = place.people();
        let time = simulation.time();
        match simulation.remaining() {
            0 => writeln!(f, "{name}: all {people} people left in {time:.1} s")?,
            left => writeln!(
                f,
                "{name}: {left} of {people} people are still inside after {time:.1} s"
            )?,
        }
        self.write_exits(f)?;
        if time > 0.0 {
            let at = peak.position.as_dvec2() + place.origin;
            let tally = &simulation.tally;
            write!(f, "\npeak density  {:.1} people/m²", peak.density)?;
            if peak.density > 0.0 {
                write!(f, ", at {:.1},{:.1} after {:.1} s", at.x, at.y, peak.time)?;
            }
            writeln!(f, "\ncontacts      {} between people", tally.contacts)?;
            write!(
                f,
                "speed         {:.1} times real time",
                time / tally.step_time.as_secs_f64()
            )?;
            if time >= 1.0 {
                write!(
                    f,
                    ", and {:.1} in the slowest second",
                    self.pace.slowest.as_secs_f64().recip()
                )?;
            }
            let share = tally.engine_time.div_duration_f64(tally.step_time);
            writeln!(f, "\nengine        {:.0}% of a step", 100.0 * share)?;
        }
        writeln!(f)?;
        self.files
            .iter()
            .try_for_each(|file| writeln!(f, "wrote {}", file.display()))
    }
}

impl Summary<'_> {
    /// An exit's flow is counted from its first person to its last.
    fn write_exits(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut exits: Vec<_> = self
            .place
            .exits()
            .map(|exit| (self.place.describe(exit), Vec::new()))
            .collect();
        for departure in self
            .simulation
            .people()
            .iter()
            .filter_map(|person| person.departure)
        {
            exits[departure.exit].1.push(departure.time);
        }
        // A user's own exits are all listed; a city's may be hundreds.
        let mut unlisted = Vec::new();
        if !self.place.has_named_exits && exits.len() > MOST_EXITS_LISTED {
            exits.sort_by_key(|(_, times)| std::cmp::Reverse(times.len()));
            unlisted = exits.split_off(MOST_EXITS_LISTED);
        }
        let width = exits.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        writeln!(f, "\n{:width$}  people  people/s", "exit")?;
        for (name, times) in &mut exits {
            times.sort_by(f64::total_cmp);
            let flow = match times[..] {
                [first, .., last] if last > first => {
                    format!("{:.2}", (times.len() - 1) as f64 / (last - first))
                }
                _ => "-".to_owned(),
            };
            writeln!(f, "{name:width$}  {:6}  {flow:>8}", times.len())?;
        }
        if !unlisted.is_empty() {
            let people: usize = unlisted.iter().map(|(_, times)| times.len()).sum();
            writeln!(
                f,
                "{:width$}  {people:6}",
                format!("{} more", unlisted.len())
            )?;
        }
        Ok(())
    }
}
