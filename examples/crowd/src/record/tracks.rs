//! A sample of the run that is small enough to replay, however large the crowd or long the run.

use jostle::{Aabb2, Vec2};

use super::density::TOP_OF_SCALE;
use crate::simulation::Simulation;

/// At five bytes each in Base64, they make 10 MB.
const MOST_SAMPLES: usize = 1_500_000;
/// A browser draws this many without stutter.
const MOST_PEOPLE: usize = 20_000;
/// With longer gaps people would be seen cutting through corners, so fewer are shown instead.
const LONGEST_INTERVAL: f64 = 1.6;
/// In metres a second: where the colours end.
pub(super) const TOP_SPEED: f32 = 1.6;
/// Speed and density are each kept as one of this many levels.
pub(super) const LEVELS: u8 = 16;

pub(super) struct Tracks {
    bounds: Aabb2,
    /// The seconds between two samples.
    pub interval: f64,
    /// Only those whose id is a multiple of this have a track.
    pub every: usize,
    /// Each from the start until its person left.
    pub tracks: Vec<Vec<Sample>>,
    samples: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub position: [u16; 2],
    pub speed: u8,
    pub density: u8,
}

impl Tracks {
    pub(super) fn new(bounds: Aabb2, people: usize) -> Self {
        let every = people.div_ceil(MOST_PEOPLE).max(1);
        Self {
            bounds,
            interval: 0.2,
            every,
            tracks: vec![Vec::new(); people.div_ceil(every)],
            samples: 0,
        }
    }

    /// The metres in one unit of a [packed](Self::pack) position.
    pub(super) fn unit(&self) -> f32 {
        self.bounds.size().max_element() / f32::from(u16::MAX)
    }

    pub(super) fn pack(&self, point: Vec2) -> [u16; 2] {
        let scaled = (point.min(self.bounds.max()) - self.bounds.min()) / self.unit();
        scaled.round().to_array().map(|units| units as u16)
    }

    pub(super) fn unpack(&self, position: [u16; 2]) -> Vec2 {
        self.bounds.min() + Vec2::from(position.map(f32::from)) * self.unit()
    }

    pub(super) fn observe(&mut self, simulation: &Simulation) {
        if !simulation.is_at_multiple_of(self.interval) {
            return;
        }
        let level =
            |value: f32, top: f32| ((value / top * f32::from(LEVELS)) as u8).min(LEVELS - 1);
        for (track, person) in simulation.people().iter().step_by(self.every).enumerate() {
            if person.departure.is_none() {
                let sample = Sample {
                    position: self.pack(person.path[1]),
                    speed: level(person.speed(), TOP_SPEED),
                    density: level(person.stride.density, TOP_OF_SCALE),
                };
                self.tracks[track].push(sample);
                self.samples += 1;
            }
        }
        if self.samples > MOST_SAMPLES {
            self.halve();
        }
    }

    fn halve(&mut self) {
        if self.interval < LONGEST_INTERVAL {
            self.interval *= 2.0;
            self.tracks.iter_mut().for_each(drop_every_second);
        } else {
            self.every *= 2;
            drop_every_second(&mut self.tracks);
        }
        self.samples = self.tracks.iter().map(Vec::len).sum();
    }
}

fn drop_every_second<T>(items: &mut Vec<T>) {
    *items = items.drain(..).step_by(2).collect();
}
