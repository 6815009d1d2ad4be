//! The heat map and the curves.

use std::io::Write;

use anyhow::Result;
use jostle::ShapeError;
use jostle_draw::{Chart, HeatMap, Picture};

use super::marks::marks;
use super::run::Run;
use super::tracks::TOP_DENSITY;
use crate::scenario::Scenario;

/// A curve is thinned to about this many points.
const MOST_POINTS: usize = 2000;

pub(super) fn density(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let density = &run.measurements.density;
    let cells = HeatMap::from_fn(density.region(), density.size.x, density.size.y, |x, y| {
        density.mean(x, y)
    });
    let title = format!("{}: the mean density that people met", run.scenario.name);
    let map = on_the_plan(cells, run.scenario)?.with_title(title);
    Ok(file.write_all(&map.picture().to_png()?)?)
}

/// Adds the floor, the axes, the marks and the scale of density.
pub(super) fn on_the_plan(cells: HeatMap, scenario: &Scenario) -> Result<HeatMap, ShapeError> {
    let mut map = cells
        .with_scale(TOP_DENSITY, "people/m²")
        .with_floor(scenario.floor.shape.clone())
        .with_y_down(scenario.y_points_down)
        .with_axes("m", scenario.origin);
    for kind in marks(scenario)? {
        map = map.with_marks(kind.kind, kind.color, kind.marks);
    }
    Ok(map)
}

/// The people inside, and beside them what was measured at lines and in areas.
pub(super) fn curves(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let Run {
        scenario,
        measurements,
        ..
    } = run;
    let chart = |title: &str, unit: &str| Chart::new(title, "seconds", unit);
    let mut inside = chart(&format!("{}: people inside", scenario.name), "people");
    for (number, group) in scenario.groups.iter().enumerate() {
        let points = measurements
            .inside
            .iter()
            .map(|(time, counts)| [*time, counts[number].into()]);
        inside = inside.with_line(&group.label.name, thinned(points));
    }
    if scenario.groups.len() > 1 {
        let total = |(time, counts): &(f64, Vec<u32>)| [*time, counts.iter().sum::<u32>().into()];
        inside = inside.with_line("in all", thinned(measurements.inside.iter().map(total)));
    }
    let mut charts = vec![inside];

    let mut crossings = chart("crossings of each line, either way", "people");
    for line in &measurements.lines {
        let points = line
            .crossings
            .iter()
            .zip(1..)
            .map(|(crossing, count)| [crossing.time, f64::from(count)]);
        let last = [run.simulation.time(), line.crossings.len() as f64];
        crossings = crossings.with_line(line.name, thinned(points.chain([last])));
    }
    if !measurements.lines.is_empty() {
        charts.push(crossings);
    }

    let mut densities = chart("density in each area", "people/m²");
    let mut speeds = chart("speed in each area", "m/s");
    for area in &measurements.areas {
        let intervals = area.intervals.iter();
        let density = intervals
            .clone()
            .map(|&(time, crowd)| [time, area.density(crowd)]);
        let speed = intervals.filter_map(|&(time, crowd)| Some([time, crowd.speed()?]));
        densities = densities.with_line(area.name, thinned(density));
        speeds = speeds.with_line(area.name, thinned(speed));
    }
    if !measurements.areas.is_empty() {
        charts.extend([densities, speeds]);
    }
    let pictures: Vec<_> = charts.iter().map(Chart::picture).collect();
    Ok(file.write_all(&Picture::sheet(&pictures, 2).to_png()?)?)
}

/// It keeps the last point.
fn thinned(points: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let points: Vec<_> = points.collect();
    let every = points.len().div_ceil(MOST_POINTS).max(1);
    points.iter().rev().step_by(every).rev().copied().collect()
}
