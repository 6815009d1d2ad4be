//! The density and the speed in a measurement area, over time.

use jostle::{Aabb2, DVec2, Pose, Shape};

use crate::error::SetupError;
use crate::scenario::{Floor, holds};
use crate::simulation::Person;

const SAMPLES: u32 = 20_000;
/// Its multiples fill the unit square evenly: the powers -1 and -2 of the plastic number.
const SAMPLE_STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

pub struct Area<'a> {
    pub name: &'a str,
    shape: &'a Shape,
    bounds: Aabb2,
    /// The square metres of it that are floor.
    pub walkable: f64,
    /// The end of each interval, and the crowd during it.
    pub intervals: Vec<(f64, Occupancy)>,
    current: Occupancy,
}

/// Sums over some steps.
#[derive(Clone, Copy, Default)]
pub struct Occupancy {
    steps: u64,
    people: u64,
    speeds: f64,
}

impl<'a> Area<'a> {
    pub(super) fn new(name: &'a str, shape: &'a Shape, floor: &Floor) -> Result<Self, SetupError> {
        let bounds = shape.bounds(Pose::IDENTITY);
        // Only what lies over the floor is sampled, however far the area reaches.
        let low = bounds.min().max(floor.bounds.min());
        let size = bounds.max().min(floor.bounds.max()) - low;
        let samples = (1..=SAMPLES)
            .map(|sample| low + (SAMPLE_STEP * f64::from(sample)).fract().as_vec2() * size);
        let hits = samples
            .filter(|&point| holds(shape, point) && floor.holds(point))
            .count();
        if hits == 0 {
            return Err(SetupError::Invalid(format!(
                "the area {name} has next to no floor"
            )));
        }
        Ok(Self {
            name,
            shape,
            bounds,
            walkable: f64::from(size.element_product()) * hits as f64 / f64::from(SAMPLES),
            intervals: Vec::new(),
            current: Occupancy::default(),
        })
    }

    pub(super) fn observe(&mut self, people: &[Person]) {
        self.current.steps += 1;
        for person in people {
            let position = person.path[1];
            if self.bounds.contains(&Aabb2::new(position, position))
                && !person.has_left
                && holds(self.shape, position)
            {
                self.current.people += 1;
                self.current.speeds += f64::from(person.speed());
            }
        }
    }

    pub(super) fn end_interval(&mut self, time: f64) {
        self.intervals
            .push((time, std::mem::take(&mut self.current)));
    }

    pub fn density(&self, occupancy: Occupancy) -> f64 {
        occupancy.people() / self.walkable
    }

    pub fn over_the_run(&self) -> Occupancy {
        let mut total = Occupancy::default();
        for (_, interval) in &self.intervals {
            total.steps += interval.steps;
            total.people += interval.people;
            total.speeds += interval.speeds;
        }
        total
    }
}

impl Occupancy {
    /// The mean number of people.
    pub fn people(self) -> f64 {
        self.people as f64 / self.steps.max(1) as f64
    }

    /// Their mean speed, if there were any.
    pub fn speed(self) -> Option<f64> {
        (self.people > 0).then(|| self.speeds / self.people as f64)
    }
}
