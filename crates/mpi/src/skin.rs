//! Whether the halo of the last rebuild still holds every pair.
//!
//! It does for as long as no particle's move and growth add up to half the skin. `Particles` goes by
//! the same rule, but each rank's would rebuild in a step of its own while all the others wait.

use bytemuck::{Pod, cast_slice};
use jostle::{Metric, Real};

/// A little under a half, to cover rounding and so that `Particles` never rebuilds first.
const USABLE_SHARE: f64 = 0.499;
const PARTICLES_A_BLOCK: usize = 64;

/// What has happened to a rank's particles since the last rebuild.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Moved,
    Resized,
    TooMuch,
}

pub(crate) struct Skin<T, const D: usize> {
    pub width: T,
    /// The own particles at the last rebuild.
    positions: Vec<[T; D]>,
    radii: Vec<T>,
    /// Whether the ghosts may have other radii than those.
    was_resized: bool,
}

impl<T: Real + Pod, const D: usize> Skin<T, D> {
    pub(crate) fn new(width: T) -> Self {
        Self {
            width,
            positions: Vec::new(),
            radii: Vec::new(),
            was_resized: false,
        }
    }

    pub(crate) fn remember(&mut self, positions: &[[T; D]], radii: &[T]) {
        if self.width.into() > 0.0 {
            positions.clone_into(&mut self.positions);
            radii.clone_into(&mut self.radii);
            self.was_resized = false;
        }
    }

    /// The particles must be those last remembered. A number that is not finite has changed too much.
    pub(crate) fn measure(
        &mut self,
        metric: Metric<T, D>,
        positions: &[[T; D]],
        radii: &[T],
    ) -> Change {
        let mut limit = USABLE_SHARE * self.width.into();
        if limit == 0.0 {
            return Change::TooMuch;
        }
        debug_assert_eq!(positions.len(), self.positions.len());
        self.was_resized |= cast_slice::<T, u8>(radii) != cast_slice::<T, u8>(&self.radii);
        if self.was_resized {
            let changes = (radii.iter().zip(&self.radii))
                .map(|(&now, &then)| (now.into() - then.into()).abs());
            limit -= changes.max_by(f64::total_cmp).unwrap_or(0.0);
        }
        if !(limit > 0.0 && self.has_stayed_within(metric, positions, limit)) {
            Change::TooMuch
        } else if self.was_resized {
            Change::Resized
        } else {
            Change::Moved
        }
    }

    fn has_stayed_within(&self, metric: Metric<T, D>, positions: &[[T; D]], limit: f64) -> bool {
        // As a share of the limit, a move's square neither overflows nor underflows where it matters.
        let scale = limit.recip();
        let is_plainly_within = |(from, to): (&[T; D], &[T; D])| {
            let share = |axis: usize| (to[axis].into() - from[axis].into()) * scale;
            (0..D).map(|axis| share(axis) * share(axis)).sum::<f64>() < 1.0
        };
        // A particle that was wrapped into the box has jumped by a period, and not moved.
        let is_image_within =
            |(from, to): (&[T; D], &[T; D])| metric.distance(*from, *to).into() < limit;

        let blocks = self.positions.chunks(PARTICLES_A_BLOCK);
        blocks
            .zip(positions.chunks(PARTICLES_A_BLOCK))
            .all(|(then, now)| {
                let mut moves = then.iter().zip(now);
                // With no early exit, this loop is vectorised.
                let is_plain = moves
                    .clone()
                    .fold(true, |all, ends| all & is_plainly_within(ends));
                is_plain || moves.all(is_image_within)
            })
    }
}
