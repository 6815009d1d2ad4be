//! What a study measures: the density everywhere, crossings of lines, and the crowd in areas.

mod area;
mod density;
mod line;

use rayon::prelude::*;

use crate::console::warn;
use crate::error::SetupError;
use crate::scenario::Scenario;
use crate::simulation::Simulation;
pub use area::Area;
pub use density::DensityMap;
pub use line::{Crossing, Line};

pub struct Measurements<'a> {
    pub density: DensityMap,
    pub lines: Vec<Line<'a>>,
    pub areas: Vec<Area<'a>>,
    /// For each whole second from zero, and for the end, how many of each group were inside.
    pub inside: Vec<(f64, Vec<u32>)>,
    scenario: &'a Scenario,
}

impl<'a> Measurements<'a> {
    pub fn new(scenario: &'a Scenario, simulation: &Simulation<'_>) -> Result<Self, SetupError> {
        let lines: Vec<_> = scenario
            .lines
            .iter()
            .map(|(label, ends)| Line::new(&label.name, *ends))
            .collect();
        for line in &lines {
            for (number, exit) in scenario.exits() {
                if line.comes_within(scenario.model.radius, simulation.routes.goals[number])? {
                    warn(format_args!(
                        "people leave on touching {}, and so may never cross the line {}; move the two apart",
                        exit.title(),
                        line.name
                    ));
                }
            }
        }
        let areas = scenario.areas.par_iter().map(|(label, shape)| {
            Area::new(&label.name, shape, &scenario.floor).map_err(|cause| label.blame(cause))
        });
        Ok(Self {
            density: DensityMap::over(scenario.floor.bounds),
            lines,
            // In two steps, so that the first mistake is the one reported.
            areas: areas
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Result<_, _>>()?,
            inside: Vec::new(),
            scenario,
        })
    }

    /// Takes the start, and then each step.
    pub fn observe(&mut self, simulation: &Simulation<'_>) {
        let time = simulation.time();
        if time > 0.0 {
            let people = simulation.crowd.people();
            let ends_interval =
                simulation.is_at_multiple_of(self.scenario.interval) || simulation.is_over();
            self.lines
                .par_iter_mut()
                .for_each(|line| line.observe(simulation));
            self.areas.par_iter_mut().for_each(|area| {
                area.observe(people);
                if ends_interval {
                    area.end_interval(time);
                }
            });
        }
        if simulation.is_at_multiple_of(1.0) {
            self.density.observe(simulation, self.scenario.model.sight);
        }
        if simulation.is_at_multiple_of(1.0) || simulation.is_over() {
            let mut counts = vec![0; self.scenario.groups.len()];
            for person in simulation.crowd.inside() {
                counts[simulation.journeys[person.id].group] += 1;
            }
            self.inside.push((time, counts));
        }
        if simulation.is_over() {
            self.lines.iter_mut().for_each(Line::finish);
        }
    }
}
