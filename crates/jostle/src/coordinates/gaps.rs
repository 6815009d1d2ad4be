//! The empty *gaps* between far clusters along one axis, which a chart squeezes so that `f32` is fine in each cluster.

use crate::dimension::WideOps;

/// A cluster is taken to reach on past its outermost sample by a *fringe*: so many usual spacings of the samples, and at
/// least so many bodies.
const SPACINGS_OF_A_FRINGE: f64 = 32.0;
const WIDTHS_OF_A_FRINGE: f64 = 32.0;
/// Where the axis would then be longer than so many bodies, the fringe is shorter, down to so many.
const WIDTHS_OF_A_CHART: f64 = (1 << 20) as f64;
const WIDTHS_OF_THE_SHORTEST_FRINGE: f64 = 4.0;
/// A gap is worth squeezing if it is so many fringes long.
const FRINGES_OF_A_GAP: f64 = 4.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Gaps {
    /// Where each begins and ends, in order.
    pub ends: Vec<f64>,
    /// The length of each on the chart.
    pub fringe: f64,
    /// What lies before, between and after those.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Stretch {
    /// Its end nearer to the origin, and where that is on the chart. From there, a coordinate rounds no more than its
    /// result does.
    anchor: f64,
    anchor_on_chart: f64,
    /// The length on the chart for each unit of the world.
    scale: f64,
}

impl Stretch {
    fn from_origin(origin: f64) -> Self {
        Self {
            anchor: origin,
            anchor_on_chart: 0.0,
            scale: 1.0,
        }
    }

    fn on_chart(&self, x: f64) -> f64 {
        self.anchor_on_chart + (x - self.anchor) * self.scale
    }
}

impl Gaps {
    /// Those between the `sorted` coordinates of bodies of some `width`. On the chart each gap is one fringe long, and
    /// `origin`, which is one of the coordinates, is zero.
    pub(super) fn among(sorted: &[f64], origin: f64, width: f64) -> Self {
        let fringe = fringe_for(sorted, width);
        let ends: Vec<f64> = (sorted.windows(2))
            .map(|pair| [pair[0] + fringe, pair[1] - fringe])
            .filter(|&[start, end]| {
                (FRINGES_OF_A_GAP * fringe..f64::MAX).contains(&(end - start))
                    && !(start..=end).contains(&origin)
            })
            .flatten()
            .collect();
        Self::new(ends, fringe, origin)
    }

    /// The `ends` must ascend, and `origin` lie in no gap.
    pub(super) fn new(ends: Vec<f64>, fringe: f64, origin: f64) -> Self {
        if ends.is_empty() {
            return Self::default();
        }
        let middle = ends.partition_point(|&end| end < origin);
        let mut stretches = vec![Stretch::from_origin(origin); ends.len() + 1];
        // Both sides are laid out from the origin on, where the chart is sharpest.
        let upward = (middle + 1..stretches.len()).map(|index| (index, index - 1, ends[index - 1]));
        let downward = (0..middle)
            .rev()
            .map(|index| (index, index + 1, ends[index]));
        for (index, inner, anchor) in upward.chain(downward) {
            let is_gap = index % 2 == 1;
            stretches[index] = Stretch {
                anchor,
                anchor_on_chart: stretches[inner].on_chart(anchor),
                scale: if is_gap {
                    fringe / (ends[index] - ends[index - 1])
                } else {
                    1.0
                },
            };
        }
        Self {
            ends,
            fringe,
            stretches,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// That around a coordinate, and where it begins and ends. There is none if there are no gaps.
    #[inline(always)]
    fn stretch_around(&self, x: f64) -> Option<(&Stretch, [f64; 2])> {
        let index = self.ends.partition_point(|&end| end <= x);
        let start = self
            .ends
            .get(index.wrapping_sub(1))
            .unwrap_or(&f64::NEG_INFINITY);
        let end = self.ends.get(index).unwrap_or(&f64::INFINITY);
        Some((self.stretches.get(index)?, [*start, *end]))
    }
}

fn fringe_for(sorted: &[f64], width: f64) -> f64 {
    let all = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let mut spacings: Vec<f64> = all.filter(|&spacing| spacing > 0.0).collect();
    if spacings.is_empty() {
        return f64::INFINITY;
    }
    let quartile = spacings.len() / 4;
    let usual = *spacings.select_nth_unstable_by(quartile, f64::total_cmp).1;
    // Points have no width, but must stay apart all the same.
    let width = if width > 0.0 { width } else { usual };
    let longest = WIDTHS_OF_A_CHART * width;
    let length_with = |fringe: f64| {
        let on_chart = |&spacing: &f64| {
            if spacing < (2.0 + FRINGES_OF_A_GAP) * fringe {
                spacing
            } else {
                3.0 * fringe
            }
        };
        spacings.iter().map(on_chart).sum::<f64>()
    };
    let mut fringe = (SPACINGS_OF_A_FRINGE * usual)
        .max(WIDTHS_OF_A_FRINGE * width)
        .min(longest);
    while fringe > WIDTHS_OF_THE_SHORTEST_FRINGE * width
        && fringe.is_finite()
        && length_with(fringe) > longest
    {
        fringe *= 0.5;
    }
    fringe
}

/// A box in which each axis keeps to one stretch. The default holds no point.
#[derive(Clone, Copy, Default)]
pub(crate) struct District<W> {
    pub(super) start: W,
    pub(super) end: W,
    pub(super) scale: W,
    anchor: W,
    anchor_on_chart: W,
}

impl<W: WideOps> District<W> {
    /// That around `point`, on a chart with these `gaps` and this `origin`.
    #[inline(always)]
    pub(super) fn around(point: W, gaps: &[Gaps; 3], origin: W) -> Self {
        let mut found = [(
            Stretch::from_origin(0.0),
            [f64::NEG_INFINITY, f64::INFINITY],
        ); 3];
        for (axis, (stretch, ends)) in found.iter_mut().enumerate().take(W::AXES) {
            stretch.anchor = origin[axis];
            if let Some(around) = gaps[axis].stretch_around(point[axis]) {
                (*stretch, *ends) = (*around.0, around.1);
            }
        }
        Self {
            start: W::from_axes(|axis| found[axis].1[0]),
            end: W::from_axes(|axis| found[axis].1[1]),
            scale: W::from_axes(|axis| found[axis].0.scale),
            anchor: W::from_axes(|axis| found[axis].0.anchor),
            anchor_on_chart: W::from_axes(|axis| found[axis].0.anchor_on_chart),
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, point: W) -> bool {
        (0..W::AXES).fold(true, |all, axis| {
            all & (self.start[axis] <= point[axis]) & (point[axis] < self.end[axis])
        })
    }

    /// Where a point that it holds is on the chart.
    #[inline(always)]
    pub(super) fn on_chart(&self, point: W) -> W {
        W::from_axes(|axis| {
            self.anchor_on_chart[axis] + (point[axis] - self.anchor[axis]) * self.scale[axis]
        })
    }
}
