//! Brings in the people of one group.

use jostle::Vec2;
use jostle_scenes::Random;

use super::person::Journey;
use crate::scenario::{Group, STEP};

/// If so many spots in a row are taken, the next person of an inflow waits outside.
const TRIES: usize = 8;

pub(super) struct Entrance<'a> {
    group: &'a Group,
    number: usize,
    spots: Vec<Vec2>,
    entered: usize,
    /// Where people enter draws on other numbers than who they are, so a jam outside changes nobody's speed.
    for_spots: Random,
    for_people: Random,
}

impl<'a> Entrance<'a> {
    pub(super) fn new(
        group: &'a Group,
        number: usize,
        spots: Vec<Vec2>,
        random: &mut Random,
    ) -> Self {
        Self {
            group,
            number,
            spots,
            entered: 0,
            for_spots: random.fork(),
            for_people: random.fork(),
        }
    }

    /// When the next person was to come, if one is due by `time`.
    pub(super) fn due_by(&self, time: f64) -> Option<f64> {
        let inflow = self.group.inflow;
        let due = inflow.map_or(0.0, |inflow| {
            inflow.from + self.entered as f64 / inflow.rate
        });
        (self.entered < self.group.people && due <= time + 1e-6).then_some(due)
    }

    /// That person and their spot, if they are due by `time` and have room.
    pub(super) fn next_person(
        &mut self,
        time: f64,
        is_free: impl Fn(Vec2) -> bool,
    ) -> Option<(Journey, Vec2)> {
        let due = self.due_by(time)?;
        let spot = match self.group.inflow {
            None => self.spots[self.entered],
            Some(_) => {
                let mut tries =
                    (0..TRIES).map(|_| self.spots[self.for_spots.below(self.spots.len())]);
                tries.find(|&spot| is_free(spot))?
            }
        };
        self.entered += 1;
        let free_speed = self.group.speed.draw(&mut self.for_people);
        let delay = f64::from(self.group.delay.draw(&mut self.for_people));
        let journey = Journey {
            group: self.number,
            free_speed,
            due,
            entered: time,
            sets_off: time + (delay / STEP).round() * STEP,
            departure: None,
        };
        Some((journey, spot))
    }
}
