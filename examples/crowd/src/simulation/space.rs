//! All that the crowd asks of a world: lines of sight, walls, contacts and goals.

use std::f32::consts::TAU;

use jostle::{
    Aabb2, Body, BodyId, Error, EventKind, Filter, Pose, Ray, Shape, ShapeKind, Strategy, Vec2,
    World,
};

use super::person::{Person, retain_for};
use super::walls::NearbyWalls;
use crate::scenario::Scenario;

const WALLS: u64 = 1 << 0;
/// The goals, and a margin around each wall, whose contacts say how near the wall is and where.
const SENSORS: u64 = 1 << 1;
const PEOPLE: u64 = 1 << 2;
const MOST_PUSHES: usize = 10;
const RAYS_AROUND: usize = 32;

pub(super) struct Space {
    /// It holds the goals, then the walls and then the people, whose ids ascend in that order.
    world: World,
    goals: usize,
    first_person: usize,
    /// The body of each person, in the simulation's order.
    bodies: Vec<BodyId>,
    /// The other way round: for each body from the first person's on, its place in `bodies`.
    places: Vec<u32>,
    disc: Shape,
    radius: f32,
    wall_range: f32,
    directions: [Vec2; RAYS_AROUND],
}

/// What a person is in contact with, other people aside.
pub(super) enum Meeting {
    Wall { distance: f32, away: Vec2 },
    Goal(usize),
}

impl Space {
    pub(super) fn new(
        scenario: &Scenario,
        goals: &[Aabb2],
        strategy: Strategy,
    ) -> Result<Self, Error> {
        let radius = scenario.model.radius;
        let wall_range = NearbyWalls::range(&scenario.model);
        let fixed = |shape: Shape| Body::new(shape, Pose::IDENTITY).with_static(true);
        let sensor = |shape: Shape| fixed(shape).with_layers(SENSORS).with_sensor(true);
        let mut world = World::with_options(strategy);
        for &goal in goals {
            world.insert(sensor(Shape::aabb(goal)?))?;
        }
        for &[from, to] in &scenario.floor.walls {
            world.insert(fixed(Shape::segment(from, to)?).with_layers(WALLS))?;
            world.insert(sensor(Shape::capsule(from, to, wall_range - radius)?))?;
        }
        // Half a step off the axes, so that none runs along the usual wall.
        let direction = |ray: usize| {
            let (sin, cos) = libm::sincosf(TAU * (ray as f32 + 0.5) / RAYS_AROUND as f32);
            Vec2::new(cos, sin)
        };
        Ok(Self {
            goals: goals.len(),
            first_person: world.len(),
            world,
            bodies: Vec::new(),
            places: Vec::new(),
            disc: Shape::circle(radius)?,
            radius,
            wall_range,
            directions: std::array::from_fn(direction),
        })
    }

    pub(super) fn add_person(&mut self, position: Vec2) -> Result<(), Error> {
        let body = self
            .world
            .insert(Body::new(self.disc.clone(), position).with_layers(PEOPLE))?;
        let slot = body.index() - self.first_person;
        if slot == self.places.len() {
            self.places.push(0);
        }
        self.places[slot] = self.bodies.len() as u32;
        self.bodies.push(body);
        Ok(())
    }

    /// Removes the bodies of those `people` who have left. The others keep their order.
    pub(super) fn remove_leavers(&mut self, people: &[Person]) -> Result<(), Error> {
        let everyone = people.iter().zip(&self.bodies);
        let leavers = everyone
            .filter(|(person, _)| person.has_left)
            .map(|(_, &body)| body);
        self.world.remove_many(&leavers.collect::<Vec<_>>())?;
        retain_for(people, &mut self.bodies);
        for (place, body) in self.bodies.iter().enumerate() {
            self.places[body.index() - self.first_person] = place as u32;
        }
        Ok(())
    }

    pub(super) fn set_radius(&mut self, place: usize, radius: f32) -> Result<(), Error> {
        self.world
            .set_shape(self.bodies[place], Shape::circle(radius)?)
    }

    /// Moves everyone, and then pushes them out of each other and of the walls, which changes `positions`.
    /// Says how many pairs of people came into contact.
    pub(super) fn move_people(&mut self, positions: &mut [[f32; 2]]) -> Result<usize, Error> {
        self.world.set_positions(&self.bodies, positions)?;
        self.world.detect()?;
        if self
            .world
            .contacts()
            .iter()
            .any(|contact| !contact.is_sensor())
        {
            // A slight overlap is left to the next step.
            for _ in 0..MOST_PUSHES {
                if self.world.relax(1)? < self.radius / 4.0 {
                    break;
                }
            }
            self.world.read_positions(&self.bodies, positions)?;
        }
        let events = self.world.events().iter();
        let began = events.filter(|event| event.kind() == EventKind::Began);
        Ok(began
            .filter(|event| event.a().index() >= self.first_person)
            .count())
    }

    /// Who was near which wall or in which goal, before the pushes.
    pub(super) fn meetings(&self) -> impl Iterator<Item = (usize, Meeting)> {
        let sensed = self
            .world
            .contacts()
            .iter()
            .filter(|contact| contact.is_sensor());
        sensed.map(|contact| {
            let meeting = match contact.a().index() {
                goal if goal < self.goals => Meeting::Goal(goal),
                _ => Meeting::Wall {
                    distance: self.wall_range - contact.depth(),
                    away: contact.normal(),
                },
            };
            let place = self.places[contact.b().index() - self.first_person];
            (place as usize, meeting)
        })
    }

    pub(super) fn has_people(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub(super) fn meets_a_wall(&self, shape: &Shape, position: Vec2) -> bool {
        self.world.meets_any(shape, position, Filter::layers(WALLS))
    }

    pub(super) fn meets_a_person(&self, shape: &Shape, position: Vec2) -> bool {
        self.world
            .meets_any(shape, position, Filter::layers(PEOPLE))
    }

    /// Whether no wall stands between two points.
    pub(super) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self
            .world
            .cast_ray_any(Ray::new(from, to - from), 1.0, Filter::layers(WALLS))
    }

    /// Says whether someone at `eye` sees a point within `sight`. It casts a ray only to one that lies
    /// beyond the line of a nearby wall.
    pub(super) fn sight_from(&self, eye: Vec2, sight: f32) -> impl Fn(Vec2) -> bool {
        // A point of each wall, and the direction along it that has the eye on its left.
        let line = |[from, to]: [Vec2; 2]| (from, (to - from) * (to - from).perp_dot(eye - from));
        let lines: Vec<_> = self.walls_within(eye, sight).map(line).collect();
        move |point| {
            let is_before = |&(from, along): &(Vec2, Vec2)| along.perp_dot(point - from) > 0.0;
            lines.iter().all(is_before) || self.is_clear(eye, point)
        }
    }

    /// How far one sees from `eye` in evenly spread directions, up to `range`.
    pub(super) fn reaches_from(&self, eye: Vec2, range: f32) -> [f32; RAYS_AROUND] {
        let mut reaches = [range; RAYS_AROUND];
        // Finding the few walls once is quicker than casting each ray into the world.
        for [from, to] in self.walls_within(eye, range) {
            let offset = from - eye;
            let along = to - from;
            for (reach, direction) in reaches.iter_mut().zip(self.directions) {
                // Solves eye + distance · direction = from + share · along. A parallel wall gives no finite share.
                let per_sine = direction.perp_dot(along).recip();
                let distance = offset.perp_dot(along) * per_sine;
                let share = offset.perp_dot(direction) * per_sine;
                let is_hit = (distance > 0.0) & (0.0..=1.0).contains(&share);
                *reach = reach.min(if is_hit { distance } else { range });
            }
        }
        reaches
    }

    /// The share of `motion` that a person's centre can make and stay well this side of every wall.
    pub(super) fn free_share(&self, from: Vec2, motion: Vec2) -> f32 {
        let hit = self
            .world
            .cast_ray(Ray::new(from, motion), 2.0, Filter::layers(WALLS));
        hit.map_or(1.0, |hit| hit.t() / 2.0)
    }

    fn walls_within(&self, point: Vec2, distance: f32) -> impl Iterator<Item = [Vec2; 2]> {
        let walls = self
            .world
            .bodies_within(point, distance, Filter::layers(WALLS));
        walls
            .into_iter()
            .filter_map(|wall| match self.world.shape(wall)?.kind() {
                ShapeKind::Segment(ends) => Some(ends),
                _ => None,
            })
    }
}
