//! Where the crowd is: a floor, and who goes from where to where on it.

mod file;
mod floor;
mod scenes;

use jostle::glam::DVec2;
use jostle::{Aabb2, Pose, Relation, Shape};

use crate::args::{Args, Rectangle};
use crate::error::SetupError;
pub use floor::{Floor, holds};
pub use scenes::Scene;

const PEOPLE_ON_A_MAP: usize = 100;

pub struct Place {
    pub name: String,
    pub floor: Floor,
    pub groups: Vec<Group>,
    /// What to add to a position to get the map's own coordinates.
    pub origin: DVec2,
    pub y_points_down: bool,
    /// Whether the user named the exits, so that one which nobody can reach is a mistake.
    pub has_named_exits: bool,
}

/// People who share their exits.
pub struct Group {
    pub people: usize,
    /// `None` is anywhere.
    pub start: Option<Shape>,
    pub exits: Vec<Aabb2>,
}

impl Place {
    pub fn from_args(args: &Args) -> Result<Self, SetupError> {
        let mut place = match &args.map {
            Some(path) => file::read(path, args.agents.unwrap_or(PEOPLE_ON_A_MAP))?,
            None => args.scene.build(args.agents)?,
        };
        if args.start.is_some() || !args.exit.is_empty() {
            let people = place.people();
            place.groups.truncate(1);
            place.groups[0].people = people;
        }
        if let Some(start) = args.start.map(|corners| place.local(corners)) {
            let shape = Shape::aabb(start)?;
            if place.floor.relation_to(&shape) != Relation::Overlapping {
                return Err(SetupError::StartOffFloor(
                    place.describe(start),
                    place.span(),
                ));
            }
            place.groups[0].start = Some(shape);
        }
        if !args.exit.is_empty() {
            place.groups[0].exits = args
                .exit
                .iter()
                .map(|&corners| place.local(corners))
                .collect();
            place.has_named_exits = true;
        }
        if place.groups[0].exits.is_empty() {
            Err(SetupError::NoExit)
        } else {
            Ok(place)
        }
    }

    fn new(name: impl Into<String>, floor: Floor, groups: Vec<Group>) -> Self {
        Self {
            name: name.into(),
            floor,
            groups,
            origin: DVec2::ZERO,
            y_points_down: false,
            has_named_exits: false,
        }
    }

    pub fn people(&self) -> usize {
        self.groups.iter().map(|group| group.people).sum()
    }

    /// The exits of all groups, in order.
    pub fn exits(&self) -> impl Iterator<Item = Aabb2> {
        self.groups
            .iter()
            .flat_map(|group| group.exits.iter().copied())
    }

    /// A box as the user would write it.
    pub fn describe(&self, aabb: Aabb2) -> String {
        let [low, high] = [aabb.min(), aabb.max()]
            .map(|corner| ((corner.as_dvec2() + self.origin) * 100.0).round() / 100.0 + 0.0);
        format!("{},{},{},{}", low.x, low.y, high.x, high.y)
    }

    /// The floor's bounds as the user would write them.
    pub fn span(&self) -> String {
        self.describe(self.floor.bounds)
    }

    fn local(&self, corners: Rectangle) -> Aabb2 {
        let [a, b] = corners.map(|corner| (corner - self.origin).as_vec2());
        Aabb2::new(a.min(b), a.max(b))
    }
}

impl Group {
    /// The box that holds all who start on `floor`.
    pub fn start_bounds(&self, floor: &Floor) -> Aabb2 {
        let start = self
            .start
            .as_ref()
            .map_or(floor.bounds, |start| start.bounds(Pose::IDENTITY));
        let within = |corner: jostle::Vec2| corner.clamp(floor.bounds.min(), floor.bounds.max());
        Aabb2::new(within(start.min()), within(start.max()))
    }
}
