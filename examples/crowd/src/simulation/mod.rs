//! The crowd, step by step.

mod model;
mod neighbors;
mod space;
mod start;
mod walker;

use std::time::{Duration, Instant};

use jostle::{BodyId, Strategy, Vec2};
use jostle_scenes::Random;
use rayon::prelude::*;

use crate::error::SetupError;
use crate::human::{RADIUS, SIGHT};
use crate::place::Place;
use crate::route::{Field, Lattice};
pub use model::STEP;
use model::{Stride, WALL_RANGE};
use neighbors::{Acquaintances, PEOPLE_A_TASK};
use space::{Meeting, Space};
use walker::Walker;

/// Neighbours are listed anew after this many steps, which is too short for anyone unlisted to matter.
const STEPS_A_LISTING: u64 = 2;

pub struct Simulation {
    space: Space,
    /// One for each group.
    fields: Vec<Field>,
    /// Everyone, also those who have left. A person's index here is their id in all output.
    walkers: Vec<Walker>,
    people: Vec<Person>,
    acquaintances: Vec<Acquaintances>,
    /// The bodies of those who are inside, in order, and where each means to step.
    bodies: Vec<BodyId>,
    targets: Vec<Vec2>,
    steps: u64,
    pub tally: Tally,
}

/// What others need not know about a person.
#[derive(Clone, Copy)]
pub struct Person {
    /// Where they were before the last step, and where after it.
    pub path: [Vec2; 2],
    pub stride: Stride,
    pub departure: Option<Departure>,
    walls: NearbyWalls,
}

/// What the engine has told of the walls around a person.
#[derive(Clone, Copy)]
struct NearbyWalls {
    /// The sum of their pushes.
    push: Vec2,
    /// None is nearer than this.
    distance: f32,
    /// A unit vector from the nearest, or zero if that is out of range.
    away: Vec2,
}

impl NearbyWalls {
    fn none_within(distance: f32) -> Self {
        Self {
            push: Vec2::ZERO,
            distance,
            away: Vec2::ZERO,
        }
    }

    fn add(&mut self, distance: f32, away: Vec2) {
        self.push += away * model::wall_repulsion(distance);
        if distance < self.distance {
            self.distance = distance;
            self.away = away;
        }
    }
}

#[derive(Clone, Copy)]
pub struct Departure {
    pub time: f64,
    /// An index into [`Place::exits`].
    pub exit: usize,
}

/// Sums over all steps.
#[derive(Default)]
pub struct Tally {
    /// How often two people came into contact.
    pub contacts: u64,
    pub step_time: Duration,
    /// The part of that spent on listing neighbours, moving bodies and resolving contacts.
    pub engine_time: Duration,
}

impl Simulation {
    pub fn new(place: &Place, seed: u64, strategy: Strategy) -> Result<Self, SetupError> {
        let lattice = Lattice::over(&place.floor);
        let fields = place
            .groups
            .iter()
            .map(|group| Field::new(place, group, &lattice));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        let mut simulation = Self {
            space: Space::new(&place.floor, lattice, &fields, strategy)?,
            fields,
            walkers: Vec::new(),
            people: Vec::new(),
            acquaintances: Vec::new(),
            bodies: Vec::new(),
            targets: Vec::new(),
            steps: 0,
            tally: Tally::default(),
        };
        let mut random = Random::new(seed);
        for (number, group) in place.groups.iter().enumerate() {
            let field = &simulation.fields[number];
            for position in start::positions(place, group, field, &simulation.space, &mut random)? {
                simulation.add_person(number, position, model::free_speed(&mut random))?;
            }
        }
        simulation.find_ways();
        Ok(simulation)
    }

    fn add_person(
        &mut self,
        group: usize,
        position: Vec2,
        free_speed: f32,
    ) -> Result<(), jostle::Error> {
        self.bodies.push(self.space.add_person(position, group)?);
        self.walkers.push(Walker {
            position,
            way_length: 0.0,
            free_speed,
            group: group as f32,
            clearance: 0.0,
            goal: Vec2::X,
        });
        self.people.push(Person {
            path: [position; 2],
            stride: Stride::default(),
            departure: None,
            walls: NearbyWalls::none_within(RADIUS),
        });
        Ok(())
    }

    pub fn time(&self) -> f64 {
        self.steps as f64 * STEP
    }

    /// Whether the time is a multiple of `seconds`, which is one of [`STEP`].
    pub fn is_at_multiple_of(&self, seconds: f64) -> bool {
        self.steps.is_multiple_of((seconds / STEP).round() as u64)
    }

    pub fn remaining(&self) -> usize {
        self.bodies.len()
    }

    pub fn people(&self) -> &[Person] {
        &self.people
    }

    /// Those who are inside, with their ids.
    pub fn inside(&self) -> impl Iterator<Item = (usize, &Person)> {
        let ids = self.bodies.iter().map(|&body| self.space.person_of(body));
        ids.map(|id| (id, &self.people[id]))
    }

    /// Everyone decides on the same picture of the crowd, so the order of threads cannot matter.
    pub fn step(&mut self) -> Result<(), jostle::Error> {
        let began = Instant::now();
        if self.steps.is_multiple_of(STEPS_A_LISTING) {
            timed(&mut self.tally.engine_time, || self.space.list_neighbors())?;
            Acquaintances::list_all(&mut self.acquaintances, &self.space, &self.walkers);
        }
        self.steer();
        self.steps += 1;
        self.tally.contacts += timed(&mut self.tally.engine_time, || {
            let contacts = self.space.move_people(&self.bodies, &self.targets)?;
            self.space.resolve_contacts().map(|()| contacts)
        })?;
        self.follow_meetings()?;
        self.follow_pushes()?;
        self.find_ways();
        self.tally.step_time += began.elapsed();
        Ok(())
    }

    fn steer(&mut self) {
        let space = &self.space;
        let walkers = &self.walkers[..];
        let runs =
            (self.people.par_chunks_mut(PEOPLE_A_TASK)).zip(walkers.par_chunks(PEOPLE_A_TASK));
        runs.zip(&self.acquaintances)
            .for_each(|((people, run), acquaintances)| {
                for (index, (person, me)) in people.iter_mut().zip(run).enumerate() {
                    if me.is_inside() {
                        person.stride = model::stride(
                            me,
                            person.stride,
                            person.walls.push,
                            acquaintances.of(index, me, walkers),
                        );
                        let mut motion = model::along_wall(
                            person.stride.motion(),
                            person.walls.away,
                            person.walls.distance,
                        );
                        // That keeps them out of one wall, but may lead into a second.
                        if motion.length() > 0.9 * me.clearance
                            && space.lattice.walls_in_sight(me.position) > 1
                        {
                            motion *= space.free_share(me.position, motion);
                        }
                        person.path = [me.position, me.position + motion];
                        person.walls = NearbyWalls::none_within(WALL_RANGE);
                    }
                }
            });
        self.targets.clear();
        self.targets.extend(
            self.bodies
                .iter()
                .map(|&body| self.people[space.person_of(body)].path[1]),
        );
    }

    fn follow_meetings(&mut self) -> Result<(), jostle::Error> {
        let time = self.time();
        let mut leavers = Vec::new();
        for (id, meeting) in self.space.meetings() {
            let person = &mut self.people[id];
            match meeting {
                Meeting::Wall { distance, away } => person.walls.add(distance, away),
                Meeting::Exit(exit) if person.departure.is_none() => {
                    person.departure = Some(Departure { time, exit });
                    leavers.push(id);
                }
                Meeting::Exit(_) => {}
            }
        }
        for &id in &leavers {
            self.walkers[id].position = Walker::GONE;
            self.space.remove_person(id)?;
        }
        if !leavers.is_empty() {
            self.bodies.retain(|&body| self.space.holds(body));
        }
        Ok(())
    }

    /// Takes the positions of those whom the engine has pushed. Whoever was squeezed through a
    /// wall stays where they were.
    fn follow_pushes(&mut self) -> Result<(), jostle::Error> {
        let space = &self.space;
        let people = self
            .people
            .par_iter_mut()
            .enumerate()
            .with_min_len(PEOPLE_A_TASK);
        let squeezed = people.filter_map(|(id, person)| {
            let [from, target] = person.path;
            let to = space.position_of(id).filter(|&to| to != target)?;
            let crosses = !space.is_clear(from, to);
            person.path[1] = if crosses { from } else { to };
            person.walls.distance -= target.distance(person.path[1]);
            crosses.then_some((id, from))
        });
        let squeezed: Vec<_> = squeezed.collect();
        squeezed
            .into_iter()
            .try_for_each(|(id, position)| self.space.put_back(id, position))
    }

    fn find_ways(&mut self) {
        let space = &self.space;
        let fields = &self.fields;
        let walkers = self
            .walkers
            .par_iter_mut()
            .zip(&self.people)
            .with_min_len(PEOPLE_A_TASK);
        walkers
            .filter(|(walker, _)| walker.is_inside())
            .for_each(|(walker, person)| {
                let field = &fields[walker.group as usize];
                let position = person.path[1];
                let clearance = space
                    .lattice
                    .clearance_at(position)
                    .max(person.walls.distance);
                walker.position = position;
                walker.clearance = clearance;
                let sees = |node: Vec2| {
                    space.lattice.walls_in_sight(position) < 2 && position.distance(node) < SIGHT
                        || space.is_clear(position, node)
                };
                let way = field.way_from(&space.lattice, position, sees);
                if let Some(way) = way.or_else(|| field.way_back(&space.lattice, position, sees)) {
                    walker.goal = way.direction.normalize_or(walker.goal);
                    walker.way_length = way.length;
                }
            });
    }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *total += began.elapsed();
    result
}

impl Person {
    /// How fast they really moved in the last step.
    pub fn speed(&self) -> f32 {
        self.path[0].distance(self.path[1]) / STEP as f32
    }
}
