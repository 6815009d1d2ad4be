//! Two people with different goals who stand face to face would block a narrow passage for ever. So the longer
//! that lasts, the more each does to get past.

use crate::scenario::{Parameters, STEP};

/// Over these seconds one turns sideways, and over these one stops dodging and heads straight on.
const TURNING: [f32; 2] = [6.0, 14.0];
const INSISTING: [f32; 2] = [10.0, 18.0];
/// The share of their radius that a person loses by turning sideways.
const SIDEWAYS: f32 = 0.5;
/// It counts up to this far beyond the standstill, which one only ever nears.
const SLACK: f32 = 0.08;

#[derive(Clone, Copy, Default)]
pub(super) struct Standoff {
    /// They run down again once it is over.
    seconds: f32,
}

impl Standoff {
    /// Two who are nearer than this stand face to face.
    pub(super) fn distance(model: &Parameters) -> f32 {
        model.standstill() + SLACK
    }

    pub(super) fn after_a_step(self, goes_on: bool) -> Self {
        let lapse = if goes_on { STEP } else { -STEP };
        Self {
            seconds: (self.seconds + lapse as f32).clamp(0.0, INSISTING[1]),
        }
    }

    pub(super) fn is_out_of_patience(self) -> bool {
        self.seconds > TURNING[0]
    }

    /// How much less than the usual radius the person's is.
    pub(super) fn slimming(self, model: &Parameters) -> f32 {
        model.radius * SIDEWAYS * self.share_of(TURNING)
    }

    /// From 0 to 1: how little they heed anything but their way.
    pub(super) fn insistence(self) -> f32 {
        self.share_of(INSISTING)
    }

    fn share_of(self, [from, until]: [f32; 2]) -> f32 {
        ((self.seconds - from) / (until - from)).clamp(0.0, 1.0)
    }
}
