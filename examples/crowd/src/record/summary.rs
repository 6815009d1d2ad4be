//! The figures of a run, as `summary.json` has them.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::run::{Run, rounded};
use crate::measure::{Area, Crossing, Line};
use crate::scenario::Parameters;
use crate::simulation::Simulation;

#[derive(Serialize)]
pub struct Summary {
    pub(super) scenario: String,
    seed: u64,
    pub(super) time_s: f64,
    pub(super) people: usize,
    pub(super) left: usize,
    pub(super) inside: usize,
    pub(super) yet_to_come: usize,
    pub(super) groups: Vec<GroupFigures>,
    pub(super) exits: Vec<ExitFigures>,
    pub(super) lines: Vec<LineFigures>,
    pub(super) areas: Vec<AreaFigures>,
    pub(super) peak: Option<PeakFigures>,
    pub(super) contacts: usize,
    model: Parameters,
    /// Only this differs between two runs with one seed.
    pub(super) performance: Option<Performance>,
    #[serde(skip)]
    pub(super) has_named_exits: bool,
    #[serde(skip)]
    pub(super) files: Vec<PathBuf>,
}

#[derive(Serialize)]
pub(super) struct GroupFigures {
    pub name: String,
    pub people: usize,
    pub left: usize,
    /// Of those who left.
    pub travel_time_s: Option<TravelTimes>,
}

#[derive(Serialize)]
pub(super) struct TravelTimes {
    pub mean: f64,
    pub median: f64,
    pub max: f64,
}

#[derive(Serialize)]
pub(super) struct ExitFigures {
    pub name: String,
    #[serde(flatten)]
    pub flow: Flow,
}

#[derive(Serialize)]
pub(super) struct LineFigures {
    pub name: String,
    length_m: f64,
    pub forward: Flow,
    pub backward: Flow,
}

/// It is counted from the first person to the last.
#[derive(Serialize)]
pub(super) struct Flow {
    pub people: usize,
    first_s: Option<f64>,
    last_s: Option<f64>,
    pub flow_per_s: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct AreaFigures {
    pub name: String,
    pub walkable_m2: f64,
    pub mean_density_per_m2: f64,
    /// That of the densest interval.
    pub peak_density_per_m2: f64,
    pub mean_speed_m_s: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct PeakFigures {
    pub density_per_m2: f64,
    pub x: f64,
    pub y: f64,
    pub time_s: f64,
}

#[derive(Serialize)]
pub(super) struct Performance {
    pub times_real_time: f64,
    pub in_the_slowest_second: Option<f64>,
    pub engine_share: f64,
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

impl Summary {
    pub(super) fn new(run: &Run<'_>, pace: &Pace, files: Vec<PathBuf>) -> Self {
        let Run {
            scenario,
            simulation,
            measurements,
            ..
        } = run;
        let time = simulation.time();
        let Simulation {
            crowd, step_time, ..
        } = simulation;
        let peak = measurements.density.peak;
        let peak_at = peak.position.as_dvec2() + scenario.origin;
        Self {
            scenario: scenario.name.clone(),
            seed: scenario.seed,
            time_s: rounded(time),
            people: scenario.people(),
            left: simulation.departures,
            inside: simulation.inside_count(),
            yet_to_come: scenario.people() - simulation.journeys.len(),
            groups: groups(run),
            exits: exits(run),
            lines: measurements.lines.iter().map(LineFigures::of).collect(),
            areas: measurements.areas.iter().map(AreaFigures::of).collect(),
            peak: (peak.density > 0.0).then(|| PeakFigures {
                density_per_m2: rounded(peak.density),
                x: rounded(peak_at.x),
                y: rounded(peak_at.y),
                time_s: rounded(peak.time),
            }),
            contacts: crowd.contacts,
            model: scenario.model,
            performance: (time > 0.0).then(|| Performance {
                times_real_time: rounded(time / step_time.as_secs_f64()),
                in_the_slowest_second: (time >= 1.0)
                    .then(|| rounded(pace.slowest.as_secs_f64().recip())),
                engine_share: rounded(crowd.engine_time.div_duration_f64(*step_time)),
            }),
            has_named_exits: scenario.has_named_exits,
            files,
        }
    }
}

fn groups(run: &Run<'_>) -> Vec<GroupFigures> {
    let mut times = vec![Vec::new(); run.scenario.groups.len()];
    for journey in &run.simulation.journeys {
        times[journey.group].extend(journey.travel_time());
    }
    let groups = run.scenario.groups.iter().zip(times);
    let figures = groups.map(|(group, times)| GroupFigures {
        name: group.label.name.clone(),
        people: group.people,
        left: times.len(),
        travel_time_s: TravelTimes::of(times),
    });
    figures.collect()
}

fn exits(run: &Run<'_>) -> Vec<ExitFigures> {
    let mut times = vec![Vec::new(); run.scenario.goals.len()];
    for departure in run
        .simulation
        .journeys
        .iter()
        .filter_map(|journey| journey.departure)
    {
        times[departure.exit as usize].push(departure.time);
    }
    let figures = run.scenario.exits().map(|(number, exit)| ExitFigures {
        name: exit.label.name.clone(),
        flow: Flow::of(&times[number]),
    });
    figures.collect()
}

impl TravelTimes {
    fn of(mut times: Vec<f64>) -> Option<Self> {
        times.sort_by(f64::total_cmp);
        let count = times.len();
        Some(Self {
            max: rounded(*times.last()?),
            mean: rounded(times.iter().sum::<f64>() / count as f64),
            median: rounded(times[(count - 1) / 2].midpoint(times[count / 2])),
        })
    }
}

impl Flow {
    fn of(times: &[f64]) -> Self {
        let first = times.iter().copied().reduce(f64::min);
        let last = times.iter().copied().reduce(f64::max);
        let span = first.zip(last).map(|(first, last)| last - first);
        let flow = span
            .filter(|&span| span > 0.0)
            .map(|span| (times.len() - 1) as f64 / span);
        Self {
            people: times.len(),
            first_s: first.map(rounded),
            last_s: last.map(rounded),
            flow_per_s: flow.map(rounded),
        }
    }
}

impl LineFigures {
    fn of(line: &Line<'_>) -> Self {
        let flow = |is_forward: bool| {
            let time =
                |crossing: &Crossing| (crossing.is_forward == is_forward).then_some(crossing.time);
            Flow::of(&line.crossings.iter().filter_map(time).collect::<Vec<_>>())
        };
        Self {
            name: line.name.to_owned(),
            length_m: rounded(line.length()),
            forward: flow(true),
            backward: flow(false),
        }
    }
}

impl AreaFigures {
    fn of(area: &Area<'_>) -> Self {
        let whole = area.over_the_run();
        let densities = area.intervals.iter().map(|&(_, crowd)| area.density(crowd));
        Self {
            name: area.name.to_owned(),
            walkable_m2: rounded(area.walkable),
            mean_density_per_m2: rounded(area.density(whole)),
            peak_density_per_m2: rounded(densities.fold(0.0, f64::max)),
            mean_speed_m_s: whole.speed().map(rounded),
        }
    }
}
