//! The pairs of movers with static bodies.

use jostle_boxes::{BoxTree, Wanted};
use jostle_runtime::Stamp;

use super::bounds::Span;
use super::job::{Job, Stop};
use super::lookup::{Index, Targets, look_up};
use super::sorter::PairSorter;
use crate::bodies::Flags;
use crate::dimension::PoseOps;
use crate::{Aabb, Dimension, Placement};

/// So many seekers show whether the boxes of the long bodies mislead.
const SAMPLES: usize = 16;
/// They do if each seeker lies in more than so many, on average.
const MOST_BOXES_A_SEEKER: usize = 16;

/// An index of the long static bodies by their rods, for where their boxes lie on one another.
#[derive(Default)]
pub(super) struct Statics<const D: usize> {
    long: Vec<u32>,
    index: Index<D>,
    /// Their stamp and the margin, when the index was made.
    indexed_for: Option<(Stamp, f32)>,
}

impl<const D: usize> Statics<D> {
    /// Hands the sorter the pairs of `seekers` with the static bodies that have no `unwanted` flag.
    pub(super) fn pair_up<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        seekers: &[u32],
        unwanted: Flags,
        sorter: &mut PairSorter,
    ) -> Result<(), Stop> {
        let bodies = job.bounds.bodies;
        let mut last = None;
        let mut accepts = move |_, aabb: &Aabb<D>, slot: u32| {
            let store = bodies.store();
            let record = store.record(slot);
            // Only a shape with gaps is worth its pose on the chart.
            let is_solid = store.is_charted() && record.shape.is_convex();
            !record.flags.intersects(unwanted)
                & (is_solid
                    || store.may_reach(
                        slot,
                        aabb,
                        &mut last,
                        #[inline(always)]
                        |shape, pose, region| shape.may_reach_into(pose, region),
                    ))
        };
        let [others, long] = bodies.static_trees();
        look_up(job, span, seekers, Targets::Tree(others), sorter, accepts)?;
        if !boxes_mislead(job, long, seekers) {
            return look_up(job, span, seekers, Targets::Tree(long), sorter, accepts);
        }

        let now = Some((bodies.long_statics_stamp(), job.bounds.margin));
        if self.indexed_for != now {
            self.long.clear();
            self.long.extend(long.items().map(|(slot, ..)| slot));
            self.index.rebuild(job, Span::End, &self.long, 0.0);
            self.indexed_for = now;
        }
        let long = &self.long[..];
        let targets = Targets::Index(&self.index, long);
        look_up(
            job,
            span,
            seekers,
            targets,
            sorter,
            move |seeker, aabb, index| accepts(seeker, aabb, long[index as usize]),
        )
    }
}

fn boxes_mislead<S: Dimension<D>, const D: usize, P: Placement<S>>(
    job: &Job<'_, S, D, P>,
    tree: &BoxTree<D>,
    seekers: &[u32],
) -> bool {
    // A few seekers do not pay for an index.
    if tree.len() <= MOST_BOXES_A_SEEKER || seekers.len() < 4 * SAMPLES {
        return false;
    }
    let mut boxes = 0;
    for sample in 0..SAMPLES {
        let slot = seekers[(2 * sample + 1) * seekers.len() / (2 * SAMPLES)];
        let center = job.bounds.bodies.store().pose_on_chart(slot).origin();
        tree.meeting(&S::ball_bounds(center, 0.0), Wanted::All, |_| boxes += 1);
    }
    boxes > MOST_BOXES_A_SEEKER * SAMPLES
}
