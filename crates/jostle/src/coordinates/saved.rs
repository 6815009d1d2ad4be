//! A wide world's chart in a save. This form must stay as it is.

use serde::{Deserialize, Serialize};

use super::chart::Chart;
use super::gaps::Gaps;
use super::period::Period;
use super::survey::FURTHEST;
use crate::Error;
use crate::dimension::WideOps;
use crate::error::ensure;

const WRONG: &str = "the chart is out of range";

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedChart<W: WideOps> {
    origin: W,
    middle: W,
    width: f64,
    /// Nothing, or for each axis the ends of its gaps and their length on the chart.
    gaps: Vec<(Vec<f64>, f64)>,
}

impl<W: WideOps> Chart<W> {
    pub(crate) fn save(&self) -> SavedChart<W> {
        let axes = if self.has_gaps() { W::AXES } else { 0 };
        SavedChart {
            origin: self.origin(),
            middle: self.middle,
            width: self.width(),
            gaps: self.gaps[..axes]
                .iter()
                .map(|gaps| (gaps.ends.clone(), gaps.fringe))
                .collect(),
        }
    }

    /// It is refused unless it is one that loses no pair.
    pub(crate) fn load(saved: SavedChart<W>, period: Period<W>) -> Result<Self, Error> {
        let lengths = period.lengths();
        let is_in_range = |axis: usize| {
            saved.origin[axis].abs() <= 2.0 * FURTHEST
                && saved.middle[axis].abs() <= 0.5 * lengths[axis]
        };
        ensure(
            (0..W::AXES).all(is_in_range) && (0.0..f64::MAX).contains(&saved.width),
            WRONG,
        )?;
        let chart = Self::new(period, saved.origin, saved.middle, saved.width);
        if saved.gaps.is_empty() {
            return Ok(chart);
        }

        ensure(saved.gaps.len() == W::AXES, WRONG)?;
        let origin = chart.origin_along_gaps();
        let [first, last] = chart.ends_of_the_window();
        let mut gaps = <[Gaps; 3]>::default();
        for (axis, (ends, fringe)) in saved.gaps.into_iter().enumerate() {
            let is_gap = |&[start, end]: &[f64; 2]| {
                let is_in_window =
                    lengths[axis] == 0.0 || (first[axis] <= start && end <= last[axis]);
                fringe > 0.0
                    && (fringe..f64::MAX).contains(&(end - start))
                    && !(start..=end).contains(&origin[axis])
                    && is_in_window
            };
            let (pairs, odd) = ends.as_chunks();
            ensure(
                odd.is_empty() && ends.is_sorted() && pairs.iter().all(is_gap),
                WRONG,
            )?;
            gaps[axis] = Gaps::new(ends, fringe, origin[axis]);
        }
        Ok(chart.with_gaps(gaps))
    }
}
