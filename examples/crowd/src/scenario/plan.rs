//! A scenario as the simulation takes it, wherever it came from.

use std::path::PathBuf;

use jostle::{Aabb2, DVec2, Pose, Relation, Shape, Vec2};

use super::spread::Spread;
use super::{Floor, Label, Parameters};
use crate::error::SetupError;

/// The length of a step, in seconds.
pub const STEP: f64 = 0.1;
pub const LONGEST_RUN: f64 = 1e6;
pub const MOST_PEOPLE: usize = 10_000_000;

pub struct Scenario {
    pub name: String,
    pub floor: Floor,
    /// What to add to a position to get the map's own coordinates.
    pub origin: DVec2,
    pub y_points_down: bool,
    /// The exits, and then the waypoints.
    pub goals: Vec<Goal>,
    /// Whether the exits are the user's own. A map may bring hundreds.
    pub has_named_exits: bool,
    pub groups: Vec<Group>,
    pub lines: Vec<(Label, [Vec2; 2])>,
    pub areas: Vec<(Label, Shape)>,
    /// The seconds that one row of measurements covers.
    pub interval: f64,
    pub model: Parameters,
    pub seed: u64,
    /// When the run stops, if people are left.
    pub seconds: f64,
    /// The files that it was read from.
    pub sources: Vec<PathBuf>,
}

/// An exit or a waypoint. A person has reached it on touching it.
pub struct Goal {
    pub label: Label,
    pub area: Aabb2,
    pub is_exit: bool,
}

pub struct Group {
    pub label: Label,
    pub people: usize,
    /// `None` is anywhere.
    pub start: Option<Shape>,
    /// Without one, all are there from the beginning.
    pub inflow: Option<Inflow>,
    /// The free speed, in metres a second.
    pub speed: Spread,
    /// The seconds for which one stands before setting off.
    pub delay: Spread,
    /// The goals to pass, in order.
    pub waypoints: Vec<usize>,
    /// The goals of which any one ends the way.
    pub exits: Vec<usize>,
    /// Whether an exit that nobody can reach is a mistake.
    pub needs_each_exit: bool,
}

#[derive(Clone, Copy)]
pub struct Inflow {
    /// When the first person comes.
    pub from: f64,
    /// People a second.
    pub rate: f64,
}

impl Scenario {
    /// One without exits or people.
    pub(super) fn new(name: impl Into<String>, floor: Floor) -> Self {
        Self {
            name: name.into(),
            floor,
            origin: DVec2::ZERO,
            y_points_down: false,
            goals: Vec::new(),
            has_named_exits: false,
            groups: Vec::new(),
            lines: Vec::new(),
            areas: Vec::new(),
            interval: 1.0,
            model: Parameters::default(),
            seed: 1,
            seconds: 3600.0,
            sources: Vec::new(),
        }
    }

    /// Adds exits that are named by their corners, and gives their numbers.
    pub fn add_exits(&mut self, areas: impl IntoIterator<Item = Aabb2>) -> Vec<usize> {
        let first = self.goals.len();
        for area in areas {
            self.goals.push(Goal {
                label: Label::new(self.describe(area)),
                area,
                is_exit: true,
            });
        }
        (first..self.goals.len()).collect()
    }

    pub fn people(&self) -> usize {
        self.groups.iter().map(|group| group.people).sum()
    }

    /// Those of its goals, groups, lines and areas.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let goals = self.goals.iter().map(|goal| &goal.label);
        let groups = self.groups.iter().map(|group| &group.label);
        let lines = self.lines.iter().map(|(label, _)| label);
        let areas = self.areas.iter().map(|(label, _)| label);
        goals
            .chain(groups)
            .chain(lines)
            .chain(areas)
            .map(|label| &*label.name)
    }

    /// With their numbers among the goals.
    pub fn exits(&self) -> impl Iterator<Item = (usize, &Goal)> {
        self.goals
            .iter()
            .enumerate()
            .filter(|(_, goal)| goal.is_exit)
    }

    /// Refuses a start, a line or an area that has no part of the floor.
    pub fn check_on_floor(&self, what: String, shape: &Shape) -> Result<(), SetupError> {
        match self.floor.relation_to(shape) {
            Relation::Overlapping => Ok(()),
            _ => Err(SetupError::OffFloor {
                what,
                span: self.span(),
            }),
        }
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

    /// The position of a point that the user wrote.
    pub fn local(&self, point: DVec2) -> Vec2 {
        (point - self.origin).as_vec2()
    }

    /// The box between two corners that the user wrote.
    pub fn local_box(&self, corners: [DVec2; 2]) -> Aabb2 {
        let [a, b] = corners.map(|corner| self.local(corner));
        Aabb2::new(a.min(b), a.max(b))
    }
}

impl Goal {
    /// As a message names it.
    pub fn title(&self) -> String {
        let kind = if self.is_exit { "exit" } else { "waypoint" };
        format!("the {kind} {}", self.label.name)
    }
}

impl Group {
    /// Adults who start anywhere, at once, and go straight to an exit.
    pub(super) fn new(name: &str, people: usize, exits: Vec<usize>) -> Self {
        Self {
            label: Label::new(name),
            people,
            start: None,
            inflow: None,
            speed: Spread::Normal {
                mean: 1.34,
                deviation: 0.26,
            },
            delay: Spread::Fixed(0.0),
            waypoints: Vec::new(),
            exits,
            needs_each_exit: false,
        }
    }

    /// For each leg of the way, the goals of which any one ends it.
    pub fn legs(&self) -> impl Iterator<Item = &[usize]> {
        self.waypoints.chunks(1).chain([&self.exits[..]])
    }

    /// The box that holds all who start on `floor`.
    pub fn start_bounds(&self, floor: &Floor) -> Aabb2 {
        let start = self
            .start
            .as_ref()
            .map_or(floor.bounds, |start| start.bounds(Pose::IDENTITY));
        let within = |corner: Vec2| corner.clamp(floor.bounds.min(), floor.bounds.max());
        Aabb2::new(within(start.min()), within(start.max()))
    }
}
