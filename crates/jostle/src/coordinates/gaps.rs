//! The empty *gaps* between far clusters along one axis, which a chart squeezes so that `f32` is fine in each cluster.

/// A gap is worth squeezing if it is so many fringes long.
const FRINGES_OF_A_GAP: f64 = 16.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Gaps {
    /// Where each begins and ends, in order.
    ends: Vec<f64>,
    /// What lies before, between and after those.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stretch {
    /// Its end nearer to the origin, and where that is on the chart. From there, a coordinate rounds no more than its
    /// result does.
    anchor: f64,
    anchor_on_chart: f64,
    /// The length on the chart for each unit of the world.
    pub scale: f64,
}

impl Stretch {
    #[inline(always)]
    pub(super) fn on_chart(&self, x: f64) -> f64 {
        self.anchor_on_chart + (x - self.anchor) * self.scale
    }
}

impl Gaps {
    /// Those between `sorted` coordinates, of which each is taken to reach a `fringe` further. On the chart each gap is
    /// one fringe long, and `origin`, which is one of the coordinates, is zero.
    pub(super) fn among(sorted: &[f64], origin: f64, fringe: f64) -> Self {
        let ends: Vec<f64> = (sorted.windows(2))
            .map(|pair| [pair[0] + fringe, pair[1] - fringe])
            .filter(|&[start, end]| {
                (FRINGES_OF_A_GAP * fringe..f64::MAX).contains(&(end - start))
                    && !(start..=end).contains(&origin)
            })
            .flatten()
            .collect();
        if ends.is_empty() {
            return Self::default();
        }
        let middle = ends.partition_point(|&end| end < origin);
        let around_the_origin = Stretch {
            anchor: origin,
            anchor_on_chart: 0.0,
            scale: 1.0,
        };
        let mut stretches = vec![around_the_origin; ends.len() + 1];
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
        Self { ends, stretches }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// There is none if there are no gaps.
    #[inline(always)]
    pub(super) fn stretch_around(&self, x: f64) -> Option<&Stretch> {
        self.stretches
            .get(self.ends.partition_point(|&end| end <= x))
    }

    pub(super) fn scale_at(&self, x: f64) -> f64 {
        self.stretch_around(x).map_or(1.0, |stretch| stretch.scale)
    }

    /// How far that scale holds, forward or backward.
    pub(super) fn room_from(&self, x: f64, is_forward: bool) -> f64 {
        let (before, after) = self
            .ends
            .split_at(self.ends.partition_point(|&end| end <= x));
        let end = if is_forward {
            after.first()
        } else {
            before.last()
        };
        end.map_or(f64::INFINITY, |end| (end - x).abs())
    }
}
