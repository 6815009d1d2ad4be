//! The candidates that the broad phase does not see. Two trees give them:
//!
//! - **Static bodies** are indexed once, and stay out of the broad phase. A mover is looked up among
//!   them if it is to be tested again, or if one of them has changed.
//! - **Paths.** In the broad phase a fast body has the box of its whole path, and an ordinary body
//!   only the box of where it ends. If that body has crossed a path and left it again, the pair is
//!   missed. So an ordinary body that has moved looks up its own path among those of the fast ones.
//!
//! Path boxes for all bodies would make the second tree needless, but bodies that jump across the
//! world would then all be candidates of each other.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use jostle_boxes::BoxTree;
use jostle_broad::too_many_pairs;
use jostle_runtime::{Buffer, Collector, worth_threads};

use super::boxes::path_box;
use super::plan::Plan;
use crate::bodies::{Bodies, Flags};
use crate::rules::Rules;
use crate::{Aabb, BroadError, Dimension};

/// So many movers make a task.
const CHUNK: usize = 1024;
/// So many are looked up together, and between two looks at the pair limit.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct OutsidePairs<const D: usize> {
    /// The paths of the fast bodies, by place.
    paths: BoxTree<D>,
    collector: Collector<[u32; 2], ()>,
    pairs: Buffer<[u32; 2]>,
}

impl<const D: usize> OutsidePairs<D> {
    /// The candidates, as slots with the lower first. `so_far` other pairs count toward the limit.
    pub(super) fn find<S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        plan: &Plan<'_, S::Vector>,
        boxes: &[Aabb<D>],
        so_far: usize,
    ) -> Result<&[[u32; 2]], BroadError> {
        debug_assert!(so_far <= rules.pair_limit);
        self.pairs.clear();
        let statics = bodies.static_tree();
        if statics.is_unused() && !plan.follows_paths {
            return Ok(&self.pairs);
        }
        if plan.follows_paths {
            let slots = bodies.movers().slots();
            let all = (0..).zip(boxes.iter().copied());
            let fast = all.filter(|&(place, _)| has_path(bodies, slots[place as usize]));
            self.paths.rebuild(rules.simd, fast);
        }
        let search = Search {
            bodies,
            plan,
            boxes,
            statics,
            paths: &self.paths,
        };

        let total = AtomicUsize::new(so_far);
        let len = boxes.len();
        let parallel = worth_threads(len);
        let tasks = len.div_ceil(CHUNK);
        (self.collector).collect(parallel, tasks, &mut self.pairs, |task, (), pairs| {
            let before = pairs.len();
            let allowed = (rules.pair_limit).saturating_sub(total.load(Ordering::Relaxed));
            for first in (task * CHUNK..len.min((task + 1) * CHUNK)).step_by(BATCH) {
                search.run(first..len.min(first + BATCH), pairs);
                // A task stops early only once the total is sure to pass the limit. So whether the
                // frame is refused does not depend on the order in which the tasks ran.
                if pairs.len() - before > allowed {
                    break;
                }
            }
            total.fetch_add(pairs.len() - before, Ordering::Relaxed);
        });
        if total.into_inner() > rules.pair_limit {
            return Err(too_many_pairs(rules.pair_limit));
        }
        Ok(&self.pairs)
    }
}

struct Search<'a, S: Dimension<D>, const D: usize> {
    bodies: &'a Bodies<S, D>,
    plan: &'a Plan<'a, S::Vector>,
    boxes: &'a [Aabb<D>],
    statics: &'a BoxTree<D>,
    paths: &'a BoxTree<D>,
}

impl<S: Dimension<D>, const D: usize> Search<'_, S, D> {
    /// Appends the candidates of the movers at `places`.
    fn run(&self, places: Range<usize>, pairs: &mut Buffer<[u32; 2]>) {
        debug_assert!(places.len() <= BATCH);
        let plan = self.plan;
        let mover_slots = self.bodies.movers().slots();
        let mut add = |a: u32, b: u32| pairs.push([a.min(b), a.max(b)]);

        // Gather the movers that may have a new pair with a static body.
        let mut slots = [0; BATCH];
        let mut boxes = [Aabb::default(); BATCH];
        let mut len = 0;
        for place in places {
            let slot = mover_slots[place];
            // Write always, advance by a bool.
            slots[len] = slot;
            boxes[len] = self.boxes[place];
            len += usize::from(plan.statics_changed | plan.retests(slot));
            if plan.follows_paths {
                self.cross_paths(place, slot, |fast| add(slot, mover_slots[fast]));
            }
        }
        // They go down the tree together, so that their waits for memory overlap.
        self.statics.meeting_each(&boxes[..len], |index, fixed| {
            // A pair of two unchanged bodies keeps its contact, and must not get a second.
            if plan.retests(slots[index]) || plan.retests(fixed) {
                add(slots[index], fixed);
            }
        });
    }

    /// Visits the place of each fast body whose path the mover has crossed and left.
    #[inline]
    fn cross_paths(&self, place: usize, slot: u32, mut visit: impl FnMut(usize)) {
        let has_moved = self.bodies.changes().slots().contains(slot as usize);
        if !has_moved || has_path(self.bodies, slot) {
            // Its box in the broad phase covers all of its motion.
            return;
        }
        self.paths.meeting(&path_box(self.bodies, slot), |fast| {
            // If it ends on that path, the broad phase has the pair already.
            if !self.boxes[fast as usize].intersects(&self.boxes[place]) {
                visit(fast as usize);
            }
        });
    }
}

#[inline(always)]
fn has_path<S: Dimension<D>, const D: usize>(bodies: &Bodies<S, D>, slot: u32) -> bool {
    bodies.store().record(slot).flags.contains(Flags::HAS_PATH)
}
