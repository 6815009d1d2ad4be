//! Whether the halo of the last rebuild still holds every pair.
//!
//! It does for as long as no particle's move and growth add up to half the skin. `Particles` goes by
//! the same rule, but each rank's would rebuild in a step of its own while all the others wait.

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use jostle::{Metric, Real};

use crate::columns::Columns;

/// A little under a half, to cover rounding and so that `Particles` never rebuilds first.
const USABLE_SHARE: f64 = 0.499;
const PARTICLES_A_BLOCK: usize = 64;

pub(crate) struct Skin<T, const D: usize> {
    pub width: T,
    /// The own particles at the last rebuild.
    positions: Vec<[T; D]>,
    radii: Vec<T>,
    /// The most that one of those radii has changed.
    growth: f64,
}

impl<T: Real + Pod, const D: usize> Skin<T, D> {
    pub(crate) fn new(width: T) -> Self {
        Self {
            width,
            positions: Vec::new(),
            radii: Vec::new(),
            growth: 0.0,
        }
    }

    pub(crate) fn remember<P: Pod>(&mut self, columns: &Columns<T, D, P>) {
        self.growth = 0.0;
        if self.width.into() > 0.0 {
            columns.own_positions().clone_into(&mut self.positions);
            columns.own_radii().clone_into(&mut self.radii);
        }
    }

    /// The particles must be those last remembered. A number that is not finite has changed too much.
    ///
    /// It keeps the growth, since later steps read no radii unless one is set again.
    pub(crate) fn holds<P: Pod>(
        &mut self,
        metric: Metric<T, D>,
        columns: &Columns<T, D, P>,
    ) -> bool {
        if columns.is_resized.get() {
            let radii = columns.own_radii().iter().zip(&self.radii);
            let changes = radii.map(|(&now, &then)| (now.into() - then.into()).abs());
            // In this order, NaN is the greatest.
            self.growth = changes.max_by(f64::total_cmp).unwrap_or(0.0);
        }
        let limit = USABLE_SHARE * self.width.into() - self.growth;
        limit > 0.0 && self.has_stayed_within(metric, columns.own_positions(), limit)
    }

    fn has_stayed_within(&self, metric: Metric<T, D>, positions: &[[T; D]], limit: f64) -> bool {
        debug_assert_eq!(positions.len(), self.positions.len());
        // As a share of the limit, a move's square neither overflows nor underflows where it matters.
        let scale = limit.recip();
        let is_plainly_within = |(from, to): (&[T; D], &[T; D])| {
            let share = |axis: usize| (to[axis].into() - from[axis].into()) * scale;
            (0..D).map(|axis| share(axis) * share(axis)).sum::<f64>() < 1.0
        };
        // A particle that was wrapped into the box has jumped by a period, and not moved.
        let is_image_within =
            |(from, to): (&[T; D], &[T; D])| metric.distance(*from, *to).into() < limit;

        let blocks = self
            .positions
            .chunks(PARTICLES_A_BLOCK)
            .zip(positions.chunks(PARTICLES_A_BLOCK));
        dispatch!(Level::new(), _ => {
            for (then, now) in blocks {
                let mut moves = then.iter().zip(now);
                // With no early exit, this loop is vectorised.
                let is_plain = moves.clone().fold(true, |all, ends| all & is_plainly_within(ends));
                if !is_plain && !moves.all(is_image_within) {
                    return false;
                }
            }
            true
        })
    }
}
