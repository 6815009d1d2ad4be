//! All that the crowd asks of the engine: neighbours, lines of sight, walls, contacts and exits.

use jostle::{
    Body, BodyId, Error, EventKind, Filter, Neighbors, Pose, Ray, Shape, ShapeKind, Strategy, Vec2,
    World,
};

use super::model::WALL_RANGE;
use crate::human::{RADIUS, SIGHT};
use crate::place::Floor;
use crate::route::{Field, Lattice};

const WALLS: u64 = 1 << 0;
/// A sensor around each wall, whose contacts say how near the wall is and where.
const WALL_MARGINS: u64 = 1 << 1;
const EXITS: u64 = 1 << 2;
/// Each group has one of the remaining layers, and an exit meets only that of its own.
const FIRST_GROUP: u64 = 1 << 3;
const PEOPLE: u64 = !(FIRST_GROUP - 1);
const MOST_PUSHES: usize = 6;

pub(super) struct Space {
    pub lattice: Lattice,
    /// It holds the exits, then the walls and then the people, whose ids ascend in that order.
    world: World,
    exits: usize,
    first_person: usize,
    bodies: Vec<BodyId>,
    neighbors: Neighbors,
}

/// What a person is in contact with, other people aside.
pub(super) enum Meeting {
    Wall { distance: f32, away: Vec2 },
    Exit(usize),
}

impl Space {
    pub(super) fn new(
        floor: &Floor,
        lattice: Lattice,
        fields: &[Field],
        strategy: Strategy,
    ) -> Result<Self, Error> {
        let mut world = World::with_options(strategy);
        let fixed = |shape: Shape, layer: u64| {
            Body::new(shape, Pose::IDENTITY)
                .with_static(true)
                .with_layers(layer)
        };
        for (group, field) in fields.iter().enumerate() {
            for &exit in &field.exits {
                world.insert(
                    fixed(Shape::aabb(exit)?, EXITS)
                        .with_sensor(true)
                        .with_layer_mask(FIRST_GROUP << group),
                )?;
            }
        }
        let exits = world.len();
        for &[from, to] in &floor.walls {
            world.insert(fixed(Shape::segment(from, to)?, WALLS))?;
            world.insert(
                fixed(Shape::capsule(from, to, WALL_RANGE - RADIUS)?, WALL_MARGINS)
                    .with_sensor(true),
            )?;
        }
        Ok(Self {
            lattice,
            exits,
            first_person: world.len(),
            world,
            bodies: Vec::new(),
            neighbors: Neighbors::within(SIGHT),
        })
    }

    pub(super) fn add_person(&mut self, position: Vec2, group: usize) -> Result<BodyId, Error> {
        let body = Body::new(Shape::circle(RADIUS)?, position).with_layers(FIRST_GROUP << group);
        let id = self.world.insert(body)?;
        self.bodies.push(id);
        Ok(id)
    }

    pub(super) fn remove_person(&mut self, person: usize) -> Result<(), Error> {
        self.world.remove(self.bodies[person]).map(drop)
    }

    pub(super) fn person_of(&self, body: BodyId) -> usize {
        body.index() - self.first_person
    }

    pub(super) fn holds(&self, body: BodyId) -> bool {
        self.world.contains(body)
    }

    /// `None` once they have left.
    pub(super) fn position_of(&self, person: usize) -> Option<Vec2> {
        Some(self.world.pose(self.bodies[person])?.position())
    }

    /// Whether a person at `position` would touch neither a wall nor an exit.
    pub(super) fn has_room_at(&self, position: Vec2) -> bool {
        self.world
            .bodies_within(position, RADIUS + 0.01, Filter::layers(WALLS | EXITS))
            .is_empty()
    }

    /// Whether no wall stands between two points.
    pub(super) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self
            .world
            .cast_ray_any(Ray::new(from, to - from), 1.0, Filter::layers(WALLS))
    }

    /// Says whether someone at `eye` sees a point in [`SIGHT`]. It casts a ray only to one that lies
    /// beyond the line of a nearby wall.
    pub(super) fn sight_from(&self, eye: Vec2) -> impl Fn(Vec2) -> bool {
        let walls = self
            .world
            .bodies_within(eye, SIGHT, Filter::layers(WALLS))
            .into_iter();
        let lines: Vec<_> = (walls.filter_map(|wall| match self.world.shape(wall)?.kind() {
            ShapeKind::Segment([from, to]) => {
                Some((from, (to - from) * (to - from).perp_dot(eye - from)))
            }
            _ => None,
        }))
        .collect();
        move |point| {
            lines
                .iter()
                .all(|&(from, along)| along.perp_dot(point - from) > 0.0)
                || self.is_clear(eye, point)
        }
    }

    /// The share of `motion` that a person's centre can make and stay well this side of every wall.
    pub(super) fn free_share(&self, from: Vec2, motion: Vec2) -> f32 {
        let hit = self
            .world
            .cast_ray(Ray::new(from, motion), 2.0, Filter::layers(WALLS));
        hit.map_or(1.0, |hit| hit.t() / 2.0)
    }

    pub(super) fn list_neighbors(&mut self) -> Result<(), Error> {
        self.world
            .find_neighbors(Filter::layers(PEOPLE), &mut self.neighbors)
    }

    /// Those who were in [`SIGHT`] at the last listing, walls aside, and how far away.
    pub(super) fn neighbors_of(&self, person: usize) -> impl Iterator<Item = (usize, f32)> {
        let neighbors = self.neighbors.of(self.bodies[person]).iter();
        neighbors.map(|neighbor| (self.person_of(neighbor.id()), neighbor.distance()))
    }

    /// Says how many pairs of people came into contact.
    pub(super) fn move_people(
        &mut self,
        bodies: &[BodyId],
        targets: &[Vec2],
    ) -> Result<u64, Error> {
        self.world.set_poses(bodies, targets)?;
        self.world.detect()?;
        let began = self
            .world
            .events()
            .iter()
            .filter(|event| event.kind() == EventKind::Began);
        Ok(began
            .filter(|event| event.a().index() >= self.first_person)
            .count() as u64)
    }

    /// Pushes people out of each other and of the walls. A slight overlap is left to the next step.
    pub(super) fn resolve_contacts(&mut self) -> Result<(), Error> {
        for _ in 0..MOST_PUSHES {
            if self.world.relax(1)? < RADIUS / 2.0 {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn put_back(&mut self, person: usize, position: Vec2) -> Result<(), Error> {
        self.world.set_position(self.bodies[person], position)
    }

    /// Who is near which wall or in which exit.
    pub(super) fn meetings(&self) -> impl Iterator<Item = (usize, Meeting)> {
        let sensed = self
            .world
            .contacts()
            .iter()
            .filter(|contact| contact.is_sensor());
        sensed.map(|contact| {
            let meeting = match contact.a().index() {
                exit if exit < self.exits => Meeting::Exit(exit),
                _ => Meeting::Wall {
                    distance: WALL_RANGE - contact.depth(),
                    away: contact.normal(),
                },
            };
            (self.person_of(contact.b()), meeting)
        })
    }
}
