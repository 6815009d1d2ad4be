//! Who crosses a measurement line, and when.

use std::collections::BTreeMap;

use jostle::{Aabb2, Pose, Shape, ShapeError, Vec2};

use crate::scenario::STEP;
use crate::simulation::{Person, Simulation};

/// Whoever steps back before they are this far from the line has only swayed in a queue, and not crossed.
const SWAY: f32 = 0.3;

pub struct Line<'a> {
    pub name: &'a str,
    ends: [Vec2; 2],
    /// In the order of time, once the run is over.
    pub crossings: Vec<Crossing>,
    /// By id, the crossings of those who are still within [`SWAY`].
    unsure: BTreeMap<usize, Crossing>,
}

#[derive(Clone, Copy)]
pub struct Crossing {
    pub time: f64,
    pub id: usize,
    /// From left to right, for one who looks from the line's first end to its second where y points up.
    pub is_forward: bool,
}

impl<'a> Line<'a> {
    pub(super) fn new(name: &'a str, ends: [Vec2; 2]) -> Self {
        Self {
            name,
            ends,
            crossings: Vec::new(),
            unsure: BTreeMap::new(),
        }
    }

    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    pub(super) fn comes_within(&self, distance: f32, area: Aabb2) -> Result<bool, ShapeError> {
        let near = Shape::capsule(self.ends[0], self.ends[1], distance)?;
        Ok(jostle::contact(&near, Pose::IDENTITY, &Shape::aabb(area)?, Pose::IDENTITY).is_some())
    }

    /// Takes the last step.
    pub(super) fn observe(&mut self, simulation: &Simulation<'_>) {
        let time = simulation.time();
        let [first, second] = self.ends;
        let along = second - first;
        let left = along.perp().normalize();
        // No step is a metre long.
        let near = Aabb2::new(
            first.min(second) - SWAY - 1.0,
            first.max(second) + SWAY + 1.0,
        );
        let is_near = |person: &&Person| near.contains(&Aabb2::new(person.path[1], person.path[1]));
        // The step in which someone leaves still counts.
        let was_inside = |person: &&Person| {
            simulation.journeys[person.id]
                .departure
                .is_none_or(|left| left.time == time)
        };
        for person in simulation
            .crowd
            .people()
            .iter()
            .filter(is_near)
            .filter(was_inside)
        {
            let [from, to] = person.path;
            let [before, after] = person.path.map(|point| left.dot(point - first));
            let place_along = |point: Vec2| along.dot(point - first) / along.length_squared();
            let share = before / (before - after);
            if (before > 0.0) != (after > 0.0)
                && (0.0..=1.0).contains(&place_along(from.lerp(to, share)))
            {
                self.note(Crossing {
                    time: time - STEP * f64::from(1.0 - share),
                    id: person.id,
                    is_forward: before > 0.0,
                });
            }
            if to.distance(first + along * place_along(to).clamp(0.0, 1.0)) > SWAY {
                self.crossings.extend(self.unsure.remove(&person.id));
            }
        }
    }

    fn note(&mut self, crossing: Crossing) {
        // One who goes back around an end and crosses again has still crossed once.
        let last = self.unsure.insert(crossing.id, crossing);
        if last.is_some_and(|last| last.is_forward != crossing.is_forward) {
            self.unsure.remove(&crossing.id);
        }
    }

    pub(super) fn finish(&mut self) {
        self.crossings
            .extend(std::mem::take(&mut self.unsure).into_values());
        self.crossings.sort_by(|a, b| a.time.total_cmp(&b.time));
    }
}
