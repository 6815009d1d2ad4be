//! Changing the chart: for another period, or because a wide world's bodies have gone elsewhere.
//!
//! A *survey* looks at a sample of the bodies. It is due after a count of edits, so that the same calls give the same chart.

use smallvec::SmallVec;

use super::fit::check_fit;
use super::flags::Flags;
use super::movers::Movers;
use super::parts::Bodies;
use super::store::Store;
use crate::coordinates::{Chart, Period, sample_size};
use crate::dimension::{PointOps, Wide, WideOps};
use crate::error::invalid;
use crate::{BodyId, Dimension, Error, Geometry, Placement};

/// The periods whose squares and inverses the chart's `f32` can work with.
const PERIODS: std::ops::RangeInclusive<f64> = 1e-30..=1e30;
/// A new body counts as so many moves, since it is likelier to lie somewhere new.
pub(super) const MOVES_AN_INSERT: usize = 16;
/// Fewer edits than this do not pay for the smallest survey.
const FEW_EDITS: usize = 256;
/// A search for pairs is worth a survey after so many edits for each sample.
const EDITS_A_SAMPLE: usize = 4;
/// So many bodies show how wide a usual one is.
const SAMPLES_OF_WIDTH: usize = 15;

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    /// The period of these `lengths`, if a world can have it.
    pub(crate) fn checked_period(lengths: [Option<f64>; D]) -> Result<Period<Wide<S>>, Error> {
        for (axis, length) in lengths.into_iter().enumerate() {
            if let Some(period) = length.filter(|length| !PERIODS.contains(length)) {
                return Err(Error::InvalidPeriod { axis, period });
            }
        }
        Ok(Period::new(Wide::<S>::from_axes(|axis| {
            lengths[axis].unwrap_or(0.0)
        })))
    }

    /// The same for the lengths of a save or a delta, where zero leaves an axis open.
    pub(crate) fn read_period(lengths: Wide<S>) -> Result<Period<Wide<S>>, Error> {
        let lengths = lengths
            .coordinates()
            .map(|length| (length != 0.0).then_some(length));
        Self::checked_period(lengths).map_err(|_| invalid("the period is out of range"))
    }

    pub(crate) fn set_period(&mut self, lengths: [Option<f64>; D]) -> Result<(), Error> {
        self.wrap_at(Self::checked_period(lengths)?)
    }

    /// Whether each body that `stays` is small enough for `period`.
    pub(crate) fn check_period(
        &self,
        period: &Period<Wide<S>>,
        stays: impl Fn(BodyId) -> bool,
    ) -> Result<(), Error> {
        let slots = 0..self.store.slot_count() as u32;
        let bodies = slots.filter_map(|slot| self.store.body_in(slot));
        for body in bodies.filter(|body| stays(body.id)) {
            let is_static = body.flags.contains(Flags::STATIC);
            check_fit(
                period,
                Some(body.id),
                (body.shape, &body.pose.single()),
                is_static,
            )?;
        }
        Ok(())
    }

    pub(crate) fn wrap_at(&mut self, period: Period<Wide<S>>) -> Result<(), Error> {
        if period == *self.store.period() {
            return Ok(());
        }
        self.check_period(&period, |_| true)?;

        self.replace_chart(Chart::of_period(period));
        // Any body may now have other contacts.
        self.changes.are_only_moves = false;
        for slot in 0..self.store.slot_count() as u32 {
            if self.store.record(slot).flags.contains(Flags::PRESENT) {
                self.touch(slot);
                self.reindex(slot);
            }
        }
        if P::IS_WIDE {
            self.survey();
        }
        Ok(())
    }

    /// Has the chart suit the bodies before their pairs are searched.
    pub(crate) fn survey_for_a_search(&mut self) {
        if P::IS_WIDE && self.edits >= FEW_EDITS + EDITS_A_SAMPLE * sample_size(self.store.len()) {
            self.survey();
        }
    }

    /// Counts so many moves. A world that only answers queries needs a good chart too.
    #[inline(always)]
    pub(super) fn count_edits(&mut self, moves: usize) {
        if P::IS_WIDE {
            self.edits += moves;
            if self.edits >= FEW_EDITS + 2 * self.store.len() {
                self.survey();
            }
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn survey(&mut self) {
        self.edits = 0;
        let store = &self.store;
        let mut reaches = SmallVec::<[f32; 2 * SAMPLES_OF_WIDTH]>::new();
        reaches.extend(
            sample(store, &self.movers, |_| SAMPLES_OF_WIDTH)
                .map(|slot| store.record(slot).reach.min(f32::MAX)),
        );
        let middle = reaches.len() / 2;
        reaches.sort_unstable_by(f32::total_cmp);
        let width = reaches
            .get(middle)
            .map_or(0.0, |&reach| 2.0 * f64::from(reach));
        let add_positions = |size_of, positions: &mut Vec<_>| {
            positions.extend(
                sample(store, &self.movers, size_of).map(|slot| store.position(slot).to_wide()),
            );
        };
        match self
            .survey
            .better_chart(&store.chart, (store.len(), width), add_positions)
        {
            Some(chart) => self.replace_chart(chart),
            None => self.store.chart.set_width(width),
        }
    }

    fn replace_chart(&mut self, chart: Chart<Wide<S>>) {
        self.store.chart = chart;
        self.trees.outdate_all();
    }
}

/// The slots of some movers and some static bodies. `size_of` says how many to take of so many.
fn sample<'a, S: Geometry, P: Placement<S>>(
    store: &'a Store<S, P>,
    movers: &'a Movers,
    size_of: fn(usize) -> usize,
) -> impl Iterator<Item = u32> {
    let movers = movers.slots();
    let is_static = |&slot: &u32| {
        store
            .record(slot)
            .flags
            .contains(Flags::ACTIVE | Flags::STATIC)
    };
    let slots = if movers.len() < store.len() {
        store.slot_count()
    } else {
        0
    };
    let statics = spread_below(slots, size_of(slots))
        .map(|slot| slot as u32)
        .filter(is_static);
    spread_below(movers.len(), size_of(movers.len()))
        .map(|place| movers[place])
        .chain(statics)
}

/// Up to `size` of the indices below `count`. The steps are uneven, so that they fall in with no pattern of the ids.
fn spread_below(count: usize, size: usize) -> impl Iterator<Item = usize> {
    /// The golden ratio's multiples spread most evenly.
    const STEP: f64 = 0.618_033_988_749_895;
    let size = size.min(count);
    (0..size).map(move |number| {
        if size == count {
            number
        } else {
            ((number as f64 * STEP).fract() * count as f64) as usize
        }
    })
}
