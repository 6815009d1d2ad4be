//! The broad phase alone.

use anyhow::{Result, anyhow};
use jostle::{Aabb, BroadError, BroadPhase, Options, Strategy};

use super::measure::{Entrant, Pairs};

pub struct Boxes<'a, const D: usize> {
    frames: &'a [Vec<Aabb<D>>],
    strategy: Strategy,
    broad: BroadPhase<D>,
}

impl<'a, const D: usize> Boxes<'a, D> {
    pub fn new(frames: &'a [Vec<Aabb<D>>], strategy: Strategy, pair_limit: usize) -> Self {
        Self {
            frames,
            strategy,
            broad: BroadPhase::with_options(Options::new(strategy).with_pair_limit(pair_limit)),
        }
    }
}

impl<const D: usize> Entrant for Boxes<'_, D> {
    fn name(&self) -> String {
        self.strategy.to_string()
    }

    fn step(&mut self, frame: usize, check: bool) -> Result<Option<Pairs>> {
        self.broad.update(&self.frames[frame]).map_err(explained)?;
        Ok(check.then(|| Pairs::of(self.broad.pairs().iter().copied())))
    }
}

/// The error without its advice to programmers.
pub fn explained(error: BroadError) -> anyhow::Error {
    match error {
        BroadError::TooManyPairs { limit, near, .. } => anyhow!(
            "more than {limit} pairs of boxes overlap, which is the limit, most densely near {near}"
        ),
        other => other.into(),
    }
}
