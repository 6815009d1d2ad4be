//! The results as CSV. A cell that has no value is empty.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use csv::{QuoteStyle, WriterBuilder};
use jostle::UVec2;

use super::run::{Run, rounded};

pub(super) fn people(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let mut table = table(
        run,
        file,
        "id,group,free_speed_m_s,due_s,entered_s,set_off_s,left_s,travel_time_s,distance_m,exit",
    )?;
    let now = rounded(run.simulation.time());
    for (id, journey) in run.simulation.journeys.iter().enumerate() {
        let departure = journey.departure;
        table.serialize((
            id,
            text(&run.scenario.groups[journey.group].label.name),
            rounded(journey.free_speed),
            rounded(journey.due),
            rounded(journey.entered),
            Some(rounded(journey.sets_off)).filter(|&time| time <= now),
            departure.map(|departure| rounded(departure.time)),
            journey.travel_time().map(rounded),
            departure.map(|departure| rounded(departure.walked)),
            departure
                .map(|departure| text(&run.scenario.goals[departure.exit as usize].label.name)),
        ))?;
    }
    Ok(table.flush()?)
}

pub(super) fn crossings(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let mut table = table(run, file, "line,time_s,id,group,direction")?;
    for line in &run.measurements.lines {
        for crossing in &line.crossings {
            let group = &run.scenario.groups[run.simulation.journeys[crossing.id].group];
            table.serialize((
                text(line.name),
                rounded(crossing.time),
                crossing.id,
                text(&group.label.name),
                if crossing.is_forward {
                    "forward"
                } else {
                    "backward"
                },
            ))?;
        }
    }
    Ok(table.flush()?)
}

pub(super) fn flows(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let mut table = table(
        run,
        file,
        "line,from_s,until_s,forward,backward,total_so_far,flow_per_s",
    )?;
    let interval = run.scenario.interval;
    let end = rounded(run.simulation.time());
    for line in &run.measurements.lines {
        let starts = (0..).map(|row| rounded(f64::from(row) * interval));
        let mut so_far = 0;
        for from in starts.take_while(|&from| from < end) {
            let until = rounded(from + interval).min(end);
            let total = line
                .crossings
                .partition_point(|crossing| rounded(crossing.time) <= until);
            let crossings = &line.crossings[so_far..total];
            let forward = crossings
                .iter()
                .filter(|crossing| crossing.is_forward)
                .count();
            let backward = crossings.len() - forward;
            let flow = rounded(crossings.len() as f64 / (until - from));
            table.serialize((text(line.name), from, until, forward, backward, total, flow))?;
            so_far = total;
        }
    }
    Ok(table.flush()?)
}

pub(super) fn areas(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let mut table = table(
        run,
        file,
        "area,from_s,until_s,people,density_per_m2,speed_m_s",
    )?;
    for area in &run.measurements.areas {
        let mut from = 0.0;
        for &(until, occupancy) in &area.intervals {
            table.serialize((
                text(area.name),
                rounded(from),
                rounded(until),
                rounded(occupancy.people()),
                rounded(area.density(occupancy)),
                occupancy.speed().map(rounded),
            ))?;
            from = until;
        }
    }
    Ok(table.flush()?)
}

/// The cells of the heat map in which anybody was.
pub(super) fn density(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let mut table = table(run, file, "x,y,density_per_m2")?;
    let map = &run.measurements.density;
    for y in 0..map.size.y {
        for x in 0..map.size.x {
            if let Some(density) = map.mean(x, y) {
                let middle = run.scenario.origin + map.middle(UVec2::new(x, y)).as_dvec2();
                table.serialize((rounded(middle.x), rounded(middle.y), rounded(density)))?;
            }
        }
    }
    Ok(table.flush()?)
}

fn table<'a>(
    run: &Run<'_>,
    file: &'a mut dyn Write,
    header: &str,
) -> Result<csv::Writer<&'a mut dyn Write>> {
    // A spreadsheet may part fields at a semicolon too, which alone gets no quotes.
    let has_semicolon = run.scenario.names().any(|name| name.contains(';'));
    let style = if has_semicolon {
        QuoteStyle::NonNumeric
    } else {
        QuoteStyle::Necessary
    };
    let mut table = WriterBuilder::new().quote_style(style).from_writer(file);
    table.write_record(header.split(','))?;
    Ok(table)
}

/// A name, with a `'` in front if a spreadsheet would run it as a formula.
fn text(name: &str) -> Cow<'_, str> {
    // An exit without a name of its own is called by its corners, which may begin with a minus.
    let is_corners =
        || name.contains(',') && name.split(',').all(|part| part.parse::<f64>().is_ok());
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_corners() {
        format!("'{name}").into()
    } else {
        name.into()
    }
}
