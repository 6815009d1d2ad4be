//! The summary as it is printed at the end.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use super::summary::{Flow, Summary};

const MOST_EXITS_LISTED: usize = 8;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self {
            scenario,
            people,
            inside,
            time_s,
            ..
        } = self;
        if self.left == *people {
            write!(f, "{scenario}: all {people} people left in {time_s:.1} s")?;
        } else {
            write!(
                f,
                "{scenario}: {inside} of {people} people are still inside after {time_s:.1} s"
            )?;
        }
        if self.yet_to_come > 0 {
            write!(f, ", and {} have yet to come", self.yet_to_come)?;
        }
        writeln!(f)?;
        self.write_exits(f)?;
        if self.groups.len() > 1 {
            self.write_groups(f)?;
        }
        self.write_measurements(f)?;
        self.write_totals(f)?;
        writeln!(f)?;
        self.files
            .iter()
            .try_for_each(|file| writeln!(f, "wrote {}", file.display()))
    }
}

impl Summary {
    fn write_exits(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut exits: Vec<_> = self.exits.iter().collect();
        // A user's own exits are all listed; a city's may be hundreds.
        let mut unlisted = Vec::new();
        if !self.has_named_exits && exits.len() > MOST_EXITS_LISTED {
            exits.sort_by_key(|exit| Reverse(exit.flow.people));
            unlisted = exits.split_off(MOST_EXITS_LISTED);
        }
        let listed = exits.iter().map(|exit| {
            let [people, flow] = cells(&exit.flow);
            [exit.name.clone(), people, flow]
        });
        let rest = (!unlisted.is_empty()).then(|| {
            let people: usize = unlisted.iter().map(|exit| exit.flow.people).sum();
            [
                format!("{} more", unlisted.len()),
                people.to_string(),
                String::new(),
            ]
        });
        table(f, ["exit", "people", "people/s"], listed.chain(rest))
    }

    fn write_groups(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.groups.iter().map(|group| {
            let times = group.travel_time_s.as_ref();
            [
                group.name.clone(),
                group.people.to_string(),
                group.left.to_string(),
                figure(times.map(|times| times.mean), 1),
                figure(times.map(|times| times.max), 1),
            ]
        });
        table(
            f,
            ["group", "people", "left", "mean travel, s", "longest"],
            rows,
        )
    }

    fn write_measurements(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = self.lines.iter().map(|line| {
            let [forward, forward_flow] = cells(&line.forward);
            let [backward, backward_flow] = cells(&line.backward);
            [
                line.name.clone(),
                forward,
                forward_flow,
                backward,
                backward_flow,
            ]
        });
        table(
            f,
            ["line", "forward", "people/s", "backward", "people/s"],
            lines,
        )?;
        let areas = self.areas.iter().map(|area| {
            [
                area.name.clone(),
                figure(Some(area.walkable_m2), 1),
                figure(Some(area.mean_density_per_m2), 2),
                figure(Some(area.peak_density_per_m2), 2),
                figure(area.mean_speed_m_s, 2),
            ]
        });
        table(f, ["area", "m²", "people/m²", "at the peak", "m/s"], areas)
    }

    fn write_totals(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(performance) = &self.performance else {
            return Ok(());
        };
        writeln!(f)?;
        if let Some(peak) = &self.peak {
            writeln!(
                f,
                "peak density  {:.1} people/m², at {:.1},{:.1} after {:.1} s",
                peak.density_per_m2, peak.x, peak.y, peak.time_s
            )?;
        }
        writeln!(f, "contacts      {} between people", self.contacts)?;
        write!(
            f,
            "speed         {:.1} times real time",
            performance.times_real_time
        )?;
        if let Some(slowest) = performance.in_the_slowest_second {
            write!(f, ", and {slowest:.1} in the slowest second")?;
        }
        writeln!(
            f,
            "\nengine        {:.0}% of a step",
            100.0 * performance.engine_share
        )
    }
}

fn cells(flow: &Flow) -> [String; 2] {
    [flow.people.to_string(), figure(flow.flow_per_s, 2)]
}

fn figure(number: Option<f64>, decimals: usize) -> String {
    number.map_or("-".to_owned(), |number| format!("{number:.decimals$}"))
}

/// Names to the left and figures to the right, after a blank line. Without rows it writes nothing.
fn table<const N: usize>(
    f: &mut Formatter<'_>,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let rows: Vec<_> = [header.map(str::to_owned)]
        .into_iter()
        .chain(rows)
        .collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    writeln!(f)?;
    for row in &rows {
        let mut line = format!("{:1$}", row[0], widths[0]);
        for (cell, width) in row.iter().zip(widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}
