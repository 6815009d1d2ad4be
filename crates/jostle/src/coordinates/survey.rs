//! Chooses the chart of a wide world, from a sample of its bodies' positions.

use std::array;

use super::chart::{Chart, MOST_PERIODS_AWAY};
use super::gaps::Gaps;
use super::period::Period;
use crate::dimension::WideOps;

/// A body is charted sharply if its box is off by less than this share of a usual body's width.
const SHARP: f64 = 1.0 / 128.0;
/// Another chart has the trees refitted, so it must be so many times sharper.
const LEAST_GAIN: f64 = 4.0;
/// A cluster is taken to reach on past its outermost sample by so many usual spacings of the samples, and by at least
/// so many bodies. Evenly spread samples have no gap that wide.
const SPACINGS_OF_A_FRINGE: f64 = 32.0;
const WIDTHS_OF_A_FRINGE: f64 = 256.0;
/// A period of up to so many bodies is sharp from end to end.
const WIDTHS_OF_A_SHORT_PERIOD: f64 = 65_536.0;

/// How many of so many bodies a survey takes. A cluster that it misses has few pairs, even if it is charted as one point.
pub(crate) fn sample_size(bodies: usize) -> usize {
    (2 * bodies.isqrt()).max(16)
}

/// A chart for bodies of some `width` at these `positions`, if it is much better than the `present` one.
pub(crate) fn better_chart<W: WideOps>(
    present: &Chart<W>,
    positions: &[W],
    width: f64,
    sorted: &mut [Vec<f64>; 3],
) -> Option<Chart<W>> {
    let is_sharp = |&position: &W| blur_at(present, position) <= SHARP * width;
    if positions.is_empty() || (!present.has_gaps() && positions.iter().all(is_sharp)) {
        return None;
    }
    for (axis, sorted) in sorted.iter_mut().enumerate().take(W::AXES) {
        sorted.clear();
        sorted.extend(positions.iter().map(|position| position[axis]));
        sorted.sort_unstable_by(f64::total_cmp);
    }
    let period = present.period();
    let origin = W::from_axes(|axis| origin_among(&sorted[axis], period.lengths()[axis], width));
    let mut chart = Chart::new(*period, origin, Default::default(), width);
    if !positions
        .iter()
        .all(|&position| blur_at(&chart, position) <= SHARP * width)
    {
        chart = Chart::new(
            *period,
            origin,
            gaps_among(sorted, period, origin, width),
            width,
        );
    }

    let blur_on = |chart: &Chart<W>| {
        positions
            .iter()
            .map(|&position| blur_at(chart, position))
            .sum::<f64>()
    };
    let has_needless_gaps = present.has_gaps() && !chart.has_gaps();
    (has_needless_gaps || blur_on(present) > LEAST_GAIN * blur_on(&chart)).then_some(chart)
}

/// How far apart in the world two points around `position` can be that the chart does not tell apart.
fn blur_at<W: WideOps>(chart: &Chart<W>, position: W) -> f64 {
    let relative = position - chart.origin();
    // It is as sharp there as anywhere, but slow.
    if chart.period().periods_in(relative) > MOST_PERIODS_AWAY {
        return relative.largest_magnitude();
    }
    let scales = chart.district_around(position).scale;
    let scale = (0..W::AXES).map(|axis| scales[axis]).fold(1.0, f64::min);
    f64::from(chart.rounding(chart.at(position).largest_magnitude() as f32)) / scale
}

/// The median, or the middle of the box that it lies in if the axis has a short period. Few bodies cross that box's border.
fn origin_among(sorted: &[f64], period: f64, width: f64) -> f64 {
    /// No finite position is infinitely far from an origin within this.
    const FURTHEST: f64 = 1e290;
    let median = sorted[sorted.len() / 2].clamp(-FURTHEST, FURTHEST);
    if period > 0.0 && period <= WIDTHS_OF_A_SHORT_PERIOD * width {
        median - median.rem_euclid(period) + 0.5 * period
    } else {
        median
    }
}

fn gaps_among<W: WideOps>(
    sorted: &[Vec<f64>; 3],
    period: &Period<W>,
    origin: W,
    width: f64,
) -> [Gaps; 3] {
    let spacing = sorted
        .iter()
        .map(|sorted| usual_spacing(sorted))
        .fold(0.0, f64::max);
    let fringe = (SPACINGS_OF_A_FRINGE * spacing).max(WIDTHS_OF_A_FRINGE * width);
    array::from_fn(|axis| {
        if axis < W::AXES && period.lengths()[axis] == 0.0 && fringe > 0.0 {
            Gaps::among(&sorted[axis], origin[axis], fringe)
        } else {
            Gaps::default()
        }
    })
}

/// The median of the distances between neighbours.
fn usual_spacing(sorted: &[f64]) -> f64 {
    let mut spacings: Vec<f64> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let middle = spacings.len().saturating_sub(1) / 2;
    spacings.sort_unstable_by(f64::total_cmp);
    spacings.get(middle).copied().unwrap_or(0.0)
}
