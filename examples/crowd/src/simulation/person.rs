//! What only a person knows of themselves, and what is remembered of them.

use jostle::Vec2;

use super::model::Stride;
use super::walls::NearbyWalls;
use crate::scenario::STEP;

/// Someone who waits goes back to their spot by this share of the distance each second. So they make
/// room for one who edges past, but cannot be pushed along.
const RETURN: f32 = 0.6;
const QUICKEST_RETURN: f32 = 1.0;

/// Someone on the floor.
pub struct Person {
    /// Their number in all output, and that of their [`Journey`].
    pub id: usize,
    /// Where they were before the last step, and where after it.
    pub path: [Vec2; 2],
    /// Whether they still wait to set off.
    pub is_waiting: bool,
    /// Whoever has left walks on unseen until the neighbours are listed again.
    pub has_left: bool,
    /// How many waypoints they have passed.
    pub(super) leg: u32,
    /// The number of the field for the present leg.
    pub(super) field: usize,
    /// In metres. The journey gets it at the end.
    pub(super) walked: f32,
    pub(super) stride: Stride,
    pub(super) walls: NearbyWalls,
    /// How much less than the usual radius their body has. To `walls`, all seem that much further away.
    pub(super) slimming: f32,
    start: Vec2,
}

impl Person {
    /// One who has yet to set off, and has room for a body of this `radius`.
    pub(super) fn new(
        id: usize,
        position: Vec2,
        field: usize,
        radius: f32,
        top_speed: f32,
    ) -> Self {
        Self {
            id,
            path: [position; 2],
            is_waiting: true,
            has_left: false,
            leg: 0,
            field,
            walked: 0.0,
            stride: Stride::standing(top_speed),
            walls: NearbyWalls::none_within(radius),
            slimming: 0.0,
            start: position,
        }
    }

    pub(super) fn step_back_to_start(&self) -> Vec2 {
        let velocity = (self.start - self.path[1]) * RETURN;
        velocity.clamp_length_max(QUICKEST_RETURN) * STEP as f32
    }

    /// `position` differs from where they meant to step if they were pushed.
    pub(super) fn end_step_at(&mut self, position: Vec2) {
        let [from, target] = self.path;
        self.walls.distance -= position.distance(target);
        self.walked += position.distance(from);
        self.path[1] = position;
    }

    /// How fast they really moved in the last step.
    pub fn speed(&self) -> f32 {
        self.path[0].distance(self.path[1]) / STEP as f32
    }
}

/// Of `items`, which go with `people`, keeps those of the ones who have not left.
pub(super) fn retain_for<T>(people: &[Person], items: &mut Vec<T>) {
    debug_assert_eq!(people.len(), items.len());
    let mut people = people.iter();
    items.retain(|_| people.next().is_some_and(|person| !person.has_left));
}

/// All times are seconds from the beginning of the run.
pub struct Journey {
    pub group: usize,
    pub free_speed: f32,
    /// When they were to come. They enter later if the start has no room.
    pub due: f64,
    pub entered: f64,
    pub sets_off: f64,
    pub departure: Option<Departure>,
}

#[derive(Clone, Copy)]
pub struct Departure {
    pub time: f64,
    /// Its number among the scenario's goals.
    pub exit: u32,
    /// In metres.
    pub walked: f32,
}

impl Journey {
    /// From setting off to leaving.
    pub fn travel_time(&self) -> Option<f64> {
        Some(self.departure?.time - self.sets_off)
    }
}
