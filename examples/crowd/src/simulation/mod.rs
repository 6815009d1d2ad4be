//! A run, step by step: people come, walk from goal to goal, and leave.

mod crowd;
mod entrance;
mod honeycomb;
mod model;
mod neighbors;
mod person;
mod space;
mod standoff;
mod start;
mod walker;
mod walls;

use std::time::{Duration, Instant};

use jostle::{Error, Shape, Strategy};
use jostle_scenes::Random;

use crate::error::SetupError;
use crate::route::Routes;
use crate::scenario::{STEP, Scenario};
pub use crowd::Crowd;
use entrance::Entrance;
use person::Departure;
pub use person::{Journey, Person};
use space::Space;
use start::Start;

/// Neighbours are listed anew so often, which is too soon for anyone unlisted to matter.
const SECONDS_A_LISTING: f64 = 0.2;
/// People's progress is noted so often, to tell where the jams are.
const SECONDS_A_NOTE: f64 = 0.5;
/// So many seconds without anybody leaving are worth a warning.
const STALL: f64 = 600.0;
/// Nobody hurries to more than this many times their free speed.
const MOST_HURRY: f32 = 1.5;

pub struct Simulation<'a> {
    scenario: &'a Scenario,
    pub routes: Routes,
    pub crowd: Crowd,
    /// For everyone who has come, by id.
    pub journeys: Vec<Journey>,
    /// Those of the inflows.
    entrances: Vec<Entrance<'a>>,
    elbow_room: Shape,
    steps: u64,
    pub departures: usize,
    pub step_time: Duration,
    /// What looks like a mistake in the scenario, but does not stop the run.
    pub warnings: Vec<String>,
}

impl<'a> Simulation<'a> {
    pub fn new(scenario: &'a Scenario, strategy: Strategy) -> Result<Self, SetupError> {
        for group in &scenario.groups {
            start::check_size(scenario, group).map_err(|cause| group.label.blame(cause))?;
        }
        let routes = Routes::new(scenario)?;
        let space = Space::new(scenario, &routes.goals, strategy)?;
        let at_once = scenario
            .groups
            .iter()
            .filter(|group| group.inflow.is_none());
        let mut model = scenario.model;
        if scenario.y_points_down {
            // The plan is drawn mirrored, and people are to keep right in the picture.
            model.keep_right = -model.keep_right;
        }
        let mut simulation = Self {
            scenario,
            routes,
            crowd: Crowd::new(model, space, at_once.map(|group| group.people).sum()),
            journeys: Vec::with_capacity(scenario.people()),
            entrances: Vec::new(),
            elbow_room: start::elbow_room(scenario)?,
            steps: 0,
            departures: 0,
            step_time: Duration::ZERO,
            warnings: Vec::new(),
        };
        simulation.bring_in_groups()?;
        // The density at the start needs the lists of neighbours.
        simulation.prepare_step()?;
        Ok(simulation)
    }

    fn bring_in_groups(&mut self) -> Result<(), SetupError> {
        // Each group has random numbers of its own, so that a change to one leaves the others as they are.
        let mut random = Random::new(self.scenario.seed);
        let groups = self.scenario.groups.iter().enumerate();
        let mut groups: Vec<_> = groups
            .map(|(number, group)| (number, group, random.fork()))
            .collect();
        // An inflow finds its spots while nobody stands on them.
        groups.sort_by_key(|(_, group, _)| group.inflow.is_none());
        for (number, group, mut random) in groups {
            let start = Start {
                scenario: self.scenario,
                routes: &self.routes,
                space: &self.crowd.space,
                number,
            };
            let spots = start
                .spots(&mut random)
                .map_err(|cause| group.label.blame(cause))?;
            self.warnings.extend(start.warning());
            self.entrances
                .push(Entrance::new(group, number, spots, &mut random));
            if group.inflow.is_none() {
                while self.admit(self.entrances.len() - 1)? {}
                self.entrances.pop();
            }
        }
        Ok(())
    }

    pub fn time(&self) -> f64 {
        self.steps as f64 * STEP
    }

    /// Whether the time is a multiple of `seconds`, which is one of [`STEP`].
    pub fn is_at_multiple_of(&self, seconds: f64) -> bool {
        self.steps.is_multiple_of((seconds / STEP).round() as u64)
    }

    pub fn is_over(&self) -> bool {
        self.departures == self.scenario.people() || self.time() >= self.scenario.seconds - 1e-6
    }

    pub fn inside_count(&self) -> usize {
        self.journeys.len() - self.departures
    }

    /// If people have been on their way for long, and nobody has left in that time.
    pub fn stall_warning(&self) -> Option<String> {
        let departures = self.journeys.iter().filter_map(|journey| journey.departure);
        let last = departures
            .map(|departure| departure.time)
            .fold(0.0, f64::max);
        let is_overdue =
            |person: &&Person| self.time() - self.journeys[person.id].sets_off.max(last) > STALL;
        let person = self.crowd.inside().find(is_overdue)?;
        let [x, y] = (self.scenario.origin + person.path[1].as_dvec2()).to_array();
        Some(format!(
            "nobody has left since {last:.1} s, so people may be stuck, such as id {} at {x:.1},{y:.1}",
            person.id
        ))
    }

    pub fn step(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        self.prepare_step()?;
        self.crowd.steer();
        let at_goals = self.crowd.walk()?;
        self.steps += 1;
        for (place, goal) in at_goals {
            self.reach(place, goal);
        }
        self.weigh_waits();
        self.step_time += began.elapsed();
        Ok(())
    }

    fn prepare_step(&mut self) -> Result<(), Error> {
        // People come and go only when neighbours are listed, since the lists hold their places.
        let lists_anew = self.is_at_multiple_of(SECONDS_A_LISTING);
        if lists_anew {
            if self.crowd.people.len() > self.inside_count() {
                self.crowd.drop_leavers()?;
            }
            self.admit_inflows()?;
        }
        self.crowd
            .find_ways(&self.routes, &self.journeys, self.time());
        if lists_anew {
            self.crowd.list_neighbors(&self.routes.lattice)?;
        }
        Ok(())
    }

    /// Whoever was due first comes first, so that inflows which share a start share its room.
    fn admit_inflows(&mut self) -> Result<(), Error> {
        let mut open: Vec<usize> = (0..self.entrances.len()).collect();
        loop {
            let due =
                |&entrance: &usize| Some((self.entrances[entrance].due_by(self.time())?, entrance));
            let Some((_, first)) = open
                .iter()
                .filter_map(due)
                .min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return Ok(());
            };
            if !self.admit(first)? {
                open.retain(|&entrance| entrance != first);
            }
        }
    }

    /// Lets in the next person of an entrance, and says whether one was due and had room.
    fn admit(&mut self, entrance: usize) -> Result<bool, Error> {
        let time = self.time();
        let is_free = |spot| !self.crowd.space.meets_a_person(&self.elbow_room, spot);
        let Some((journey, position)) = self.entrances[entrance].next_person(time, is_free) else {
            return Ok(false);
        };
        let [_, fastest] = self.scenario.groups[journey.group].speed.ends();
        let top_speed = fastest.min(MOST_HURRY * journey.free_speed);
        let field = self.routes.legs[journey.group][0];
        let radius = self.scenario.model.radius;
        self.crowd.add(Person::new(
            self.journeys.len(),
            position,
            field,
            radius,
            top_speed,
        ))?;
        self.journeys.push(journey);
        Ok(true)
    }

    /// The person at `place` touches a `goal`, which may end a leg of their way.
    fn reach(&mut self, place: usize, goal: usize) {
        let time = self.time();
        let person = &mut self.crowd.people[place];
        let is_own = self.routes.fields[person.field].goals.contains(&goal);
        if !is_own || person.is_waiting || person.has_left {
            return;
        }
        let journey = &mut self.journeys[person.id];
        if let Some(&next) = self.routes.legs[journey.group].get(person.leg as usize + 1) {
            person.leg += 1;
            person.field = next;
        } else {
            person.has_left = true;
            self.departures += 1;
            journey.departure = Some(Departure {
                time,
                exit: goal as u32,
                walked: person.walked,
            });
        }
    }

    fn weigh_waits(&mut self) {
        if self.scenario.model.wait_weight == 0.0 {
            return;
        }
        if self.is_at_multiple_of(SECONDS_A_NOTE) {
            self.routes.note_progress(self.crowd.progress());
        }
        if self.is_at_multiple_of(self.routes.seconds_a_review()) {
            self.routes.review(&self.scenario.model);
        }
    }
}
