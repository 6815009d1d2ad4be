//! A sample of the run that is small enough to replay, however large the crowd or long the run.

use jostle::{Aabb2, Vec2};

use crate::measure::DensityMap;
use crate::simulation::Simulation;

/// At five bytes each in Base64, they make 10 MB.
const MOST_SAMPLES: usize = 1_500_000;
/// A browser draws this many without stutter.
const MOST_PEOPLE: usize = 20_000;
/// With longer gaps people would be seen cutting through corners, so fewer are shown instead.
const LONGEST_INTERVAL: f64 = 1.6;
/// Where the colours end, in metres a second and in people a square metre.
pub(super) const TOP_SPEED: f32 = 1.6;
pub(super) const TOP_DENSITY: f32 = 7.5;
/// Speed and density are each kept as one of this many levels.
pub(super) const LEVELS: u8 = 16;

pub(super) struct Tracks {
    bounds: Aabb2,
    /// The seconds between two samples.
    pub interval: f64,
    /// Only those whose id is a multiple of this have a track.
    pub every: usize,
    pub tracks: Vec<Track>,
    samples: usize,
}

/// One person, from when they came until they left.
#[derive(Clone, Default)]
pub(super) struct Track {
    /// How many intervals passed before the first sample.
    pub first: usize,
    pub samples: Vec<Sample>,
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
            tracks: vec![Track::default(); people.div_ceil(every)],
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

    pub(super) fn observe(&mut self, simulation: &Simulation<'_>, density: &DensityMap) {
        if !simulation.is_at_multiple_of(self.interval) {
            return;
        }
        let level =
            |value: f32, top: f32| ((value / top * f32::from(LEVELS)) as u8).min(LEVELS - 1);
        let now = (simulation.time() / self.interval).round() as usize;
        for person in simulation
            .crowd
            .inside()
            .filter(|person| person.id.is_multiple_of(self.every))
        {
            let sample = Sample {
                position: self.pack(person.path[1]),
                speed: level(person.speed(), TOP_SPEED),
                density: level(density.latest(person.id), TOP_DENSITY),
            };
            let track = &mut self.tracks[person.id / self.every];
            if track.samples.is_empty() {
                track.first = now;
            }
            track.samples.push(sample);
            self.samples += 1;
        }
        if self.samples > MOST_SAMPLES {
            self.halve();
        }
    }

    fn halve(&mut self) {
        if self.interval < LONGEST_INTERVAL {
            self.interval *= 2.0;
            for track in &mut self.tracks {
                keep_every_second(&mut track.samples, track.first % 2);
                track.first = track.first.div_ceil(2);
            }
        } else {
            self.every *= 2;
            keep_every_second(&mut self.tracks, 0);
        }
        self.samples = self.tracks.iter().map(|track| track.samples.len()).sum();
    }
}

impl Track {
    /// The sample after so many intervals of the run.
    pub(super) fn at(&self, intervals: usize) -> Option<Sample> {
        self.samples
            .get(intervals.checked_sub(self.first)?)
            .copied()
    }
}

fn keep_every_second<T>(items: &mut Vec<T>, first: usize) {
    *items = items.drain(..).skip(first).step_by(2).collect();
}
