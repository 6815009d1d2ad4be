//! Those who are on the floor, and the stages of their step.

use std::time::{Duration, Instant};

use jostle::glam::Vec4;
use jostle::{Error, Particles, Vec2};
use rayon::prelude::*;

use super::neighbors::{Acquaintances, PEOPLE_A_TASK, Surroundings};
use super::person::{Journey, Person, retain_for};
use super::space::{Meeting, Space};
use super::walker::Walker;
use super::walls::NearbyWalls;
use crate::route::{Lattice, Progress, Routes};
use crate::scenario::{Parameters, STEP};

/// A person's place is their index in `people`, `walkers` and `positions` alike, and among the bodies of `space`.
pub struct Crowd {
    model: Parameters,
    pub(super) space: Space,
    particles: Particles<f32, 2>,
    /// In the order of their ids.
    pub(super) people: Vec<Person>,
    walkers: Vec<Walker>,
    positions: Vec<[f32; 2]>,
    /// One for each run of people.
    acquaintances: Vec<Acquaintances>,
    /// How often two people have come into contact.
    pub contacts: usize,
    /// The time spent on listing neighbours, moving bodies and resolving contacts.
    pub engine_time: Duration,
}

impl Crowd {
    pub(super) fn new(model: Parameters, space: Space, capacity: usize) -> Self {
        let mut particles = Particles::new();
        // People cannot overlap, which is limit enough.
        particles.set_pair_limit(usize::MAX);
        Self {
            model,
            space,
            particles,
            people: Vec::with_capacity(capacity),
            walkers: Vec::with_capacity(capacity),
            positions: Vec::with_capacity(capacity),
            acquaintances: Vec::new(),
            contacts: 0,
            engine_time: Duration::ZERO,
        }
    }

    /// Those who took part in the last step, even if they left in it.
    pub fn people(&self) -> &[Person] {
        &self.people
    }

    pub fn inside(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().filter(|person| !person.has_left)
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

    /// The neighbours must then be listed anew.
    pub(super) fn add(&mut self, person: Person) -> Result<(), Error> {
        let position = person.path[1];
        self.space.add_person(position)?;
        self.people.push(person);
        self.walkers.push(Walker::standing(position));
        self.positions.push(position.to_array());
        Ok(())
    }

    /// The neighbours must then be listed anew.
    pub(super) fn drop_leavers(&mut self) -> Result<(), Error> {
        self.space.remove_leavers(&self.people)?;
        retain_for(&self.people, &mut self.walkers);
        retain_for(&self.people, &mut self.positions);
        self.people.retain(|person| !person.has_left);
        Ok(())
    }

    /// Brings each walker up to date, and sets off those whose `time` has come.
    pub(super) fn find_ways(&mut self, routes: &Routes, journeys: &[Journey], time: f64) {
        let lattice = &routes.lattice;
        let everyone = (&mut self.walkers, &mut self.people)
            .into_par_iter()
            .with_min_len(PEOPLE_A_TASK);
        everyone.for_each(|(walker, person)| {
            let position = person.path[1];
            walker.position = position;
            walker.field = person.field as f32;
            let to_the_wall = person.walls.distance - person.slimming;
            walker.clearance = lattice.clearance_at(position).max(to_the_wall);
            if person.is_waiting {
                let journey = &journeys[person.id];
                if journey.sets_off > time + 1e-6 {
                    return;
                }
                person.is_waiting = false;
                person.walked = 0.0;
                walker.free_speed = journey.free_speed;
                // Any unit vector will do for one who sets off within a goal, where the way has none.
                walker.direction = Vec2::X;
            }
            // To hide a node that leads out, walls must be crossed twice.
            let sees = |node: Vec2| {
                let is_near = position.distance(node) < self.model.sight;
                (is_near && lattice.walls_in_sight(position) < 2)
                    || self.space.is_clear(position, node)
            };
            let field = &routes.fields[person.field];
            let way = field.way_from(lattice, position, sees);
            if let Some(way) = way.or_else(|| field.way_back(lattice, position, sees)) {
                walker.direction = way.direction.normalize_or(walker.direction);
                walker.way_length = way.length;
            }
        });
    }

    pub(super) fn list_neighbors(&mut self, lattice: &Lattice) -> Result<(), Error> {
        let sight = self.model.sight;
        let began = Instant::now();
        let near = self.particles.neighbors_within(&self.positions, sight)?;
        self.engine_time += began.elapsed();
        let around = Surroundings {
            near,
            sight,
            walkers: &self.walkers,
            lattice,
            space: &self.space,
        };
        Acquaintances::list_all(&mut self.acquaintances, &around);
        Ok(())
    }

    /// Sets where each means to step. All decide on the same picture of the crowd, so the order of threads cannot matter.
    pub(super) fn steer(&mut self) {
        let model = &self.model;
        let walkers = &self.walkers[..];
        // With stale lists, the runs below would leave people out.
        debug_assert_eq!(
            self.acquaintances.len(),
            walkers.len().div_ceil(PEOPLE_A_TASK)
        );
        let runs = (
            self.people.par_chunks_mut(PEOPLE_A_TASK),
            self.positions.par_chunks_mut(PEOPLE_A_TASK),
            walkers.par_chunks(PEOPLE_A_TASK),
            &self.acquaintances,
        );
        let runs = runs.into_par_iter();
        runs.for_each(|(people, targets, run, acquaintances)| {
            let mut others = Vec::new();
            for (index, (person, me)) in people.iter_mut().zip(run).enumerate() {
                let wish = if person.is_waiting {
                    person.step_back_to_start()
                } else {
                    others.clear();
                    others.extend(acquaintances.of(index, me, walkers));
                    person.stride = person.stride.next(model, me, &person.walls, &mut others);
                    person.stride.motion()
                };
                let mut motion = person.walls.deflect(model, wish);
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

    /// Has the engine make the steps. Gives the place of everyone who touches a goal, with that goal.
    pub(super) fn walk(&mut self) -> Result<Vec<(usize, usize)>, Error> {
        let began = Instant::now();
        // Whoever has turned sideways in a standoff, or back again, gets a body of that size.
        for (place, person) in self.people.iter_mut().enumerate() {
            let slimming = person.stride.standoff.slimming(&self.model);
            if slimming != person.slimming {
                person.slimming = slimming;
                self.space.set_radius(place, self.model.radius - slimming)?;
            }
        }
        self.contacts += self.space.move_people(&mut self.positions)?;
        self.engine_time += began.elapsed();

        let mut at_goals = Vec::new();
        for (place, meeting) in self.space.meetings() {
            match meeting {
                Meeting::Wall { distance, away } => {
                    self.people[place].walls.add(&self.model, distance, away)
                }
                Meeting::Goal(goal) => at_goals.push((place, goal)),
            }
        }
        let everyone = (&mut self.people, &self.positions)
            .into_par_iter()
            .with_min_len(PEOPLE_A_TASK);
        everyone.for_each(|(person, &position)| person.end_step_at(position.into()));
        Ok(at_goals)
    }

    /// That of everyone who has set off, in the last step.
    pub(super) fn progress(&self) -> impl Iterator<Item = Progress> + Clone + Sync {
        let everyone = self.people.iter().zip(&self.walkers);
        let walking = everyone.filter(|(person, _)| !person.is_waiting);
        walking.map(|(person, walker)| {
            let [from, to] = person.path;
            let speed = (to - from).dot(walker.direction) / STEP as f32;
            Progress {
                field: person.field,
                position: to,
                direction: walker.direction,
                made: speed / walker.free_speed,
            }
        })
    }
}
