//! The crowd, step by step.

mod entrance;
mod model;
mod neighbors;
mod person;
mod space;
mod start;
mod walker;

use std::time::{Duration, Instant};

use jostle::glam::Vec4;
use jostle::{Error, Particles, Shape, Strategy, Vec2};
use jostle_scenes::Random;
use rayon::prelude::*;

use crate::error::SetupError;
use crate::route::Routes;
use crate::scenario::{STEP, Scenario};
use entrance::Entrance;
use model::{NearbyWalls, Stride};
use neighbors::{Acquaintances, PEOPLE_A_TASK, Surroundings};
use person::{Departure, retain_for};
pub use person::{Journey, Person};
use space::{Meeting, Space};
use start::Start;
use walker::Walker;

/// Neighbours are listed anew so often, which is too soon for anyone unlisted to matter.
const SECONDS_A_LISTING: f64 = 0.2;
/// People's progress is noted so often, to tell where the jams are.
const SECONDS_A_NOTE: f64 = 0.5;

pub struct Simulation<'a> {
    scenario: &'a Scenario,
    pub routes: Routes,
    space: Space,
    particles: Particles<f32, 2>,
    entrances: Vec<Entrance<'a>>,
    elbow_room: Shape,
    /// Those on the floor, in the order of their ids. The next three lists go with it, as do the bodies in `space`.
    people: Vec<Person>,
    walkers: Vec<Walker>,
    positions: Vec<[f32; 2]>,
    /// One for each run of people.
    acquaintances: Vec<Acquaintances>,
    /// For everyone who has come, by id.
    journeys: Vec<Journey>,
    steps: u64,
    pub tally: Tally,
}

/// Sums over all steps.
#[derive(Default)]
pub struct Tally {
    pub departures: usize,
    /// How often two people came into contact.
    pub contacts: usize,
    pub step_time: Duration,
    /// The part of that spent on listing neighbours, moving bodies and resolving contacts.
    pub engine_time: Duration,
}

impl<'a> Simulation<'a> {
    pub fn new(scenario: &'a Scenario, strategy: Strategy) -> Result<Self, SetupError> {
        for group in &scenario.groups {
            start::check_size(scenario, group).map_err(|cause| group.label.blame(cause))?;
        }
        let routes = Routes::new(scenario)?;
        let at_once = scenario
            .groups
            .iter()
            .filter(|group| group.inflow.is_none());
        let at_once = at_once.map(|group| group.people).sum();
        let mut particles = Particles::new();
        // People cannot overlap, which is limit enough.
        particles.set_pair_limit(usize::MAX);
        let mut simulation = Self {
            scenario,
            space: Space::new(scenario, &routes.goals, strategy)?,
            routes,
            particles,
            entrances: Vec::new(),
            elbow_room: start::elbow_room(scenario)?,
            people: Vec::with_capacity(at_once),
            walkers: Vec::with_capacity(at_once),
            positions: Vec::with_capacity(at_once),
            acquaintances: Vec::new(),
            journeys: Vec::with_capacity(scenario.people()),
            steps: 0,
            tally: Tally::default(),
        };
        simulation.bring_in_groups()?;
        simulation.look_around()?;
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
                space: &self.space,
                number,
            };
            let spots = start
                .spots(&mut random)
                .map_err(|cause| group.label.blame(cause))?;
            let mut entrance = Entrance::new(group, number, spots, &mut random);
            match group.inflow {
                Some(_) => self.entrances.push(entrance),
                None => self.admit(&mut entrance)?,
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
        self.tally.departures == self.scenario.people()
            || self.time() >= self.scenario.seconds - 1e-6
    }

    pub fn inside_count(&self) -> usize {
        self.journeys.len() - self.tally.departures
    }

    /// Those who took part in the last step, even if they left in it.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    pub fn inside(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().filter(|person| !person.has_left)
    }

    pub fn journeys(&self) -> &[Journey] {
        &self.journeys
    }

    /// The distance from the person at `place` to each other in sight, and some that are far too great.
    pub fn distances_from(&self, place: usize) -> impl Iterator<Item = Vec4> {
        let acquaintances = &self.acquaintances[place / PEOPLE_A_TASK];
        let others = acquaintances.of(place % PEOPLE_A_TASK, &self.walkers[place], &self.walkers);
        others.map(|four| four.distance)
    }

    /// How far they see in evenly spread directions, if a wall may be within `range`.
    pub fn reaches_from(&self, place: usize, range: f32) -> Option<impl AsRef<[f32]>> {
        let me = &self.walkers[place];
        (me.clearance < range).then(|| self.space.reaches_from(me.position, range))
    }

    /// Everyone decides on the same picture of the crowd, so the order of threads cannot matter.
    pub fn step(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        self.look_around()?;
        self.steer();
        self.steps += 1;
        let began_moving = Instant::now();
        self.tally.contacts += self.space.move_people(&mut self.positions)?;
        self.tally.engine_time += began_moving.elapsed();
        self.follow_meetings();
        self.follow_pushes();
        self.weigh_waits();
        self.tally.step_time += began.elapsed();
        Ok(())
    }

    /// People come and go only when neighbours are listed, since the lists hold their places.
    fn look_around(&mut self) -> Result<(), Error> {
        if !self.is_at_multiple_of(SECONDS_A_LISTING) {
            self.find_ways();
            return Ok(());
        }
        self.drop_leavers()?;
        let mut entrances = std::mem::take(&mut self.entrances);
        entrances
            .iter_mut()
            .try_for_each(|entrance| self.admit(entrance))?;
        self.entrances = entrances;
        self.find_ways();
        self.list_neighbors()
    }

    fn drop_leavers(&mut self) -> Result<(), Error> {
        if self.people.len() == self.inside_count() {
            return Ok(());
        }
        self.space.remove_leavers(&self.people)?;
        retain_for(&self.people, &mut self.walkers);
        retain_for(&self.people, &mut self.positions);
        self.people.retain(|person| !person.has_left);
        Ok(())
    }

    /// Lets in all who are due and have room.
    fn admit(&mut self, entrance: &mut Entrance<'_>) -> Result<(), Error> {
        while let Some((journey, position)) = entrance.admit(self.time(), |spot| {
            !self.space.meets_a_person(&self.elbow_room, spot)
        }) {
            let [_, top_speed] = self.scenario.groups[journey.group].speed.ends();
            self.space.add_person(position)?;
            self.positions.push(position.to_array());
            self.people.push(Person {
                id: self.journeys.len(),
                path: [position; 2],
                is_waiting: true,
                has_left: false,
                leg: 0,
                walked: 0.0,
                stride: Stride::standing(top_speed),
                walls: NearbyWalls::none_within(self.scenario.model.radius),
            });
            self.walkers.push(Walker {
                position,
                direction: Vec2::ZERO,
                way_length: 0.0,
                free_speed: 0.0,
                field: self.routes.legs[journey.group][0] as f32,
                clearance: 0.0,
            });
            self.journeys.push(journey);
        }
        Ok(())
    }

    fn find_ways(&mut self) {
        let time = self.time();
        let lattice = &self.routes.lattice;
        let everyone = self.walkers.par_iter_mut().zip(&mut self.people);
        everyone
            .with_min_len(PEOPLE_A_TASK)
            .for_each(|(walker, person)| {
                let position = person.path[1];
                walker.position = position;
                walker.clearance = lattice.clearance_at(position).max(person.walls.distance);
                if person.is_waiting {
                    let journey = &self.journeys[person.id];
                    if journey.sets_off > time + 1e-6 {
                        return;
                    }
                    person.is_waiting = false;
                    walker.free_speed = journey.free_speed;
                    walker.direction = Vec2::X;
                }
                let sees = |node: Vec2| {
                    let is_near = position.distance(node) < self.scenario.model.sight;
                    is_near && lattice.walls_in_sight(position) < 2
                        || self.space.is_clear(position, node)
                };
                let field = &self.routes.fields[walker.field as usize];
                let way = field.way_from(lattice, position, sees);
                if let Some(way) = way.or_else(|| field.way_back(lattice, position, sees)) {
                    walker.direction = way.direction.normalize_or(walker.direction);
                    walker.way_length = way.length;
                }
            });
    }

    fn list_neighbors(&mut self) -> Result<(), Error> {
        let sight = self.scenario.model.sight;
        let began = Instant::now();
        let near = self.particles.neighbors_within(&self.positions, sight)?;
        self.tally.engine_time += began.elapsed();
        let around = Surroundings {
            near,
            sight,
            walkers: &self.walkers,
            lattice: &self.routes.lattice,
            space: &self.space,
        };
        Acquaintances::list_all(&mut self.acquaintances, &around);
        Ok(())
    }

    /// Sets `positions` to where each means to step.
    fn steer(&mut self) {
        let model = &self.scenario.model;
        let walkers = &self.walkers[..];
        let runs = (
            self.people.par_chunks_mut(PEOPLE_A_TASK),
            self.positions.par_chunks_mut(PEOPLE_A_TASK),
            walkers.par_chunks(PEOPLE_A_TASK),
            &self.acquaintances,
        );
        runs.into_par_iter()
            .for_each(|(people, targets, run, acquaintances)| {
                let mut others = Vec::new();
                for (index, (person, me)) in people.iter_mut().zip(run).enumerate() {
                    if !person.is_waiting {
                        others.clear();
                        others.extend(acquaintances.of(index, me, walkers));
                        person.stride = person.stride.next(model, me, &person.walls, &others);
                    }
                    let mut motion = person.stride.motion(model, &person.walls);
                    // That keeps them out of one wall, but may lead into a second.
                    if motion.length() > 0.9 * me.clearance {
                        motion *= self.space.free_share(me.position, motion);
                    }
                    person.path = [me.position, me.position + motion];
                    person.walls = NearbyWalls::none_within(NearbyWalls::range(model));
                    targets[index] = person.path[1].to_array();
                }
            });
    }

    fn follow_meetings(&mut self) {
        let time = self.time();
        for (place, meeting) in self.space.meetings() {
            let person = &mut self.people[place];
            match meeting {
                Meeting::Wall { distance, away } => {
                    person.walls.add(&self.scenario.model, distance, away)
                }
                Meeting::Goal(goal) => {
                    let walker = &mut self.walkers[place];
                    let is_own = self.routes.fields[walker.field as usize]
                        .goals
                        .contains(&goal);
                    if !is_own || person.is_waiting || person.has_left {
                        continue;
                    }
                    let journey = &mut self.journeys[person.id];
                    if let Some(&next) =
                        self.routes.legs[journey.group].get(person.leg as usize + 1)
                    {
                        person.leg += 1;
                        walker.field = next as f32;
                    } else {
                        person.has_left = true;
                        self.tally.departures += 1;
                        journey.departure = Some(Departure {
                            time,
                            exit: goal as u32,
                            walked: person.walked + person.path[0].distance(person.path[1]),
                        });
                    }
                }
            }
        }
    }

    /// Takes the positions at which the engine has left people.
    fn follow_pushes(&mut self) {
        let everyone = self.people.par_iter_mut().zip(&self.positions);
        everyone
            .with_min_len(PEOPLE_A_TASK)
            .for_each(|(person, &position)| {
                let position = Vec2::from(position);
                person.walls.distance -= position.distance(person.path[1]);
                person.walked += position.distance(person.path[0]);
                person.path[1] = position;
            });
    }

    fn weigh_waits(&mut self) {
        if self.scenario.model.wait_weight == 0.0 {
            return;
        }
        if self.is_at_multiple_of(SECONDS_A_NOTE) {
            let walking = self
                .people
                .iter()
                .zip(&self.walkers)
                .filter(|(person, _)| !person.is_waiting);
            self.routes.note_progress(walking.map(|(person, walker)| {
                let [from, to] = person.path;
                (
                    to,
                    (to - from).dot(walker.direction) / (walker.free_speed * STEP as f32),
                )
            }));
        }
        if self.is_at_multiple_of(self.routes.seconds_a_review()) {
            self.routes.review(&self.scenario.model);
        }
    }
}
