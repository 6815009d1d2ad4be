//! A place as the simulation takes it, wherever it came from.

use jostle::glam::DVec2;
use jostle::{Aabb2, Pose, Shape};

use super::Floor;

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
    pub(super) fn new(name: impl Into<String>, floor: Floor, groups: Vec<Group>) -> Self {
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

    /// The box between two corners that the user wrote.
    pub fn local(&self, corners: [DVec2; 2]) -> Aabb2 {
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
