//! The model's parameters. Lengths are metres.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Parameters {
    /// Of the disc which no wall or other person enters.
    pub radius: f32,
    /// Nobody heeds someone further away.
    pub sight: f32,
    /// The gap to the person in the way at which one stands still.
    pub standstill_gap: f32,
    /// T: the seconds that one keeps to that person, beyond that gap.
    pub time_gap: f32,
    /// Someone is in the way if one would pass them with less of a gap.
    pub passing_gap: f32,
    /// The speed at which one edges on past someone who lacks the right of way.
    pub creep: f32,
    /// a: a person's repulsion at the standstill gap, where the pull toward the goal is 1.
    pub repulsion: f32,
    /// D: the distance over which it falls by a factor of e.
    pub repulsion_range: f32,
    /// The same two for a wall, from where one touches it.
    pub wall_repulsion: f32,
    pub wall_repulsion_range: f32,
    /// How sharply one turns away from those ahead, when walking at 1 m/s or more.
    pub sidestep: f32,
    /// Someone oncoming is passed on the right unless they are further than this to that side.
    pub keep_right: f32,
    /// With someone quicker on their heels, a person makes up this share of the difference.
    pub hurry: f32,
    /// How many seconds of walking one would spend to save a second of waiting.
    pub wait_weight: f32,
    /// The seconds over which waits are averaged.
    pub wait_memory: f32,
}

/// They are fitted to the experiments that `docs/crowd.md` shows.
impl Default for Parameters {
    fn default() -> Self {
        Self {
            radius: 0.14,
            sight: 1.5,
            standstill_gap: 0.045,
            time_gap: 0.72,
            passing_gap: 0.1,
            creep: 0.25,
            repulsion: 0.6,
            repulsion_range: 0.11,
            wall_repulsion: 2.5,
            wall_repulsion_range: 0.03,
            sidestep: 1.1,
            keep_right: 0.3,
            hurry: 0.6,
            wait_weight: 1.2,
            wait_memory: 12.0,
        }
    }
}

impl Parameters {
    /// ℓ: the distance to the person in the way at which one stands still.
    pub fn standstill(&self) -> f32 {
        2.0 * self.radius + self.standstill_gap
    }

    /// To where a brisk walker has to slow down. With less, a longer time gap would change nothing.
    pub(super) fn widen_sight(&mut self) {
        const BRISK: f32 = 1.6;
        self.sight = self.sight.max(self.standstill() + self.time_gap * BRISK);
    }
}

/// A parameter as a scenario file sets it.
pub(super) struct Key {
    pub name: &'static str,
    pub range: RangeInclusive<f64>,
    pub field: fn(&mut Parameters) -> &mut f32,
}

const fn key(
    name: &'static str,
    range: RangeInclusive<f64>,
    field: fn(&mut Parameters) -> &mut f32,
) -> Key {
    Key { name, range, field }
}

#[rustfmt::skip]
pub(super) static KEYS: &[Key] = &[
    key("radius", 0.1..=0.35, |model| &mut model.radius),
    key("sight", 1.0..=6.0, |model| &mut model.sight),
    key("standstill_gap", 0.0..=0.5, |model| &mut model.standstill_gap),
    key("time_gap", 0.2..=3.0, |model| &mut model.time_gap),
    key("passing_gap", 0.0..=0.5, |model| &mut model.passing_gap),
    key("creep", 0.05..=1.0, |model| &mut model.creep),
    key("repulsion", 0.0..=20.0, |model| &mut model.repulsion),
    key("repulsion_range", 0.02..=0.5, |model| &mut model.repulsion_range),
    key("wall_repulsion", 0.0..=8.0, |model| &mut model.wall_repulsion),
    key("wall_repulsion_range", 0.01..=0.2, |model| &mut model.wall_repulsion_range),
    key("sidestep", 0.0..=5.0, |model| &mut model.sidestep),
    key("keep_right", -0.9..=0.9, |model| &mut model.keep_right),
    key("hurry", 0.0..=1.0, |model| &mut model.hurry),
    key("wait_weight", 0.0..=5.0, |model| &mut model.wait_weight),
    key("wait_memory", 2.0..=600.0, |model| &mut model.wait_memory),
];
