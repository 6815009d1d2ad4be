//! The pairs of some bodies, the *seekers*, with those in a tree.

use std::sync::atomic::{AtomicUsize, Ordering};

use jostle_boxes::{BoxTree, Layers, RodTree, Wanted};
use jostle_runtime::worth_threads;

use super::bounds::{BATCH, Span};
use super::job::{Job, Stop};
use super::sorter::PairSorter;
use crate::{Aabb, Dimension};

const SEEKERS_A_TASK: usize = 4 * BATCH;
/// So many go down a tree together, and between two looks at the pair limit.
const SEEKERS_AT_ONCE: usize = 64;
/// A look-up takes about as long as this many bodies in the broad phase.
const COST_OF_A_LOOKUP: usize = 4;

/// Trees of the bodies in a list, by their indices there.
#[derive(Default)]
pub(super) struct Index<const D: usize> {
    upright: BoxTree<D>,
    slanted: RodTree<D>,
    layers: Layers,
    /// Working memory: the indices of the slanted ones, and the boxes of all.
    aslant: Vec<u32>,
    boxes: Vec<Aabb<D>>,
}

impl<const D: usize> Index<D> {
    /// A body is slanted only if its box is many times `least_width` wide, and so would hold many seekers.
    pub(super) fn rebuild<S: Dimension<D>>(
        &mut self,
        job: &Job<'_, S, D>,
        span: Span,
        slots: &[u32],
        least_width: f32,
    ) {
        let bounds = &job.bounds;
        let store = bounds.bodies.store();
        let layers_of = |index: u32| store.layers(slots[index as usize]);
        let indices = || 0..slots.len() as u32;
        self.layers = indices()
            .map(layers_of)
            .fold(Layers::default(), Layers::union);

        self.aslant.clear();
        let rods = indices().filter_map(|index| {
            let rod = bounds.slanted_rod(span, slots[index as usize], least_width)?;
            self.aslant.push(index);
            Some((index, rod, layers_of(index)))
        });
        self.slanted.rebuild(rods);

        self.boxes.resize(slots.len(), Aabb::default());
        for (boxes, slots) in self.boxes.chunks_mut(BATCH).zip(slots.chunks(BATCH)) {
            bounds.find_boxes(span, 0.5 * bounds.margin, slots, boxes);
        }
        let mut aslant = self.aslant.iter().peekable();
        let upright = indices().filter(|index| aslant.next_if_eq(&index).is_none());
        self.upright.rebuild(
            job.rules.simd,
            upright.map(|index| (index, self.boxes[index as usize])),
            &layers_of,
        );
    }
}

/// Where seekers look.
#[derive(Clone, Copy)]
pub(super) enum Targets<'a, const D: usize> {
    /// One of the bodies' own trees, whose items are slots.
    Tree(&'a BoxTree<D>),
    Index(&'a Index<D>),
}

/// Hands the sorter each pair of a seeker with a target that it may meet.
///
/// `accept` gets the seeker's index and box and the target's item. It returns the target's slot, if it wants the pair.
pub(super) fn look_up<S: Dimension<D>, const D: usize>(
    job: &Job<'_, S, D>,
    span: Span,
    seekers: &[u32],
    targets: Targets<'_, D>,
    sorter: &mut PairSorter,
    accept: impl Fn(usize, &Aabb<D>, u32) -> Option<u32> + Sync,
) -> Result<(), Stop> {
    let is_empty = match targets {
        Targets::Tree(tree) => tree.is_empty(),
        Targets::Index(index) => index.boxes.is_empty(),
    };
    if is_empty || seekers.is_empty() {
        return Ok(());
    }
    let has_rods = job.bounds.has_rods(span);
    let total = AtomicUsize::new(sorter.len());
    let parallel = worth_threads(COST_OF_A_LOOKUP * seekers.len());
    sorter.add(
        parallel,
        (0..seekers.len()).step_by(SEEKERS_A_TASK),
        |first, buckets| {
            for start in (first..seekers.len().min(first + SEEKERS_A_TASK)).step_by(SEEKERS_AT_ONCE)
            {
                // Tasks stop early only once the total has passed the limit. So whether a search is refused does
                // not depend on the order in which they ran.
                if total.load(Ordering::Relaxed) > job.limit {
                    return;
                }
                let batch = &seekers[start..seekers.len().min(start + SEEKERS_AT_ONCE)];
                let mut found = 0;
                for_each_meeting(job, span, batch, targets, &mut |seeker, aabb, item| {
                    let pair =
                        accept(start + seeker, aabb, item).map(|target| [batch[seeker], target]);
                    if let Some(pair) = pair.filter(|&pair| {
                        job.involves(pair) && (!has_rods || job.bounds.may_meet(pair))
                    }) {
                        buckets.push(pair);
                        found += 1;
                    }
                });
                total.fetch_add(found, Ordering::Relaxed);
            }
        },
    );
    job.room_after(total.into_inner()).map(drop)
}

/// Calls `visit` with the index and the box of each of a few `seekers`, and each item that it may meet.
#[inline(always)]
fn for_each_meeting<S: Dimension<D>, const D: usize>(
    job: &Job<'_, S, D>,
    span: Span,
    seekers: &[u32],
    targets: Targets<'_, D>,
    visit: &mut impl FnMut(usize, &Aabb<D>, u32),
) {
    let bounds = &job.bounds;
    let store = bounds.bodies.store();
    // The boxes of an index have half the margin already.
    let (tree, index, growth) = match targets {
        Targets::Tree(tree) => (tree, None, bounds.margin),
        Targets::Index(index) => (&index.upright, Some(index), 0.5 * bounds.margin),
    };
    let all_layers = index.map_or_else(|| tree.all_layers(), |index| index.layers);

    // Those whose layers rule out every target need no box.
    let mut numbers = [0; SEEKERS_AT_ONCE];
    let mut slots = [0; SEEKERS_AT_ONCE];
    let mut wanted = [Wanted::All; SEEKERS_AT_ONCE];
    let mut len = 0;
    for (number, &slot) in seekers.iter().enumerate() {
        numbers[len] = number;
        slots[len] = slot;
        if store.has_layered_bodies() {
            wanted[len] = Wanted::Meeting(store.layers(slot));
        }
        len += usize::from(wanted[len].admits(&all_layers));
    }
    let mut boxes = [Aabb::default(); SEEKERS_AT_ONCE];
    bounds.find_boxes(span, growth, &slots[..len], &mut boxes);

    if let Some(index) = index.filter(|index| !index.slanted.is_empty()) {
        for at in 0..len {
            index
                .slanted
                .meeting(&bounds.rod(span, slots[at]), wanted[at], &mut |item| {
                    if index.boxes[item as usize].intersects(&boxes[at]) {
                        visit(numbers[at], &boxes[at], item);
                    }
                });
        }
    }
    if bounds.has_rods(span) {
        // A slanted seeker is cast along its length, and leaves the list.
        for at in (0..len).rev() {
            let rod = bounds.slanted_rod(span, slots[at], 0.0);
            if let Some((start, motion)) =
                rod.and_then(|rod| rod.grown(0.5 * bounds.margin).as_moving_box())
            {
                tree.cast(&start, motion, wanted[at], 1.0, &mut |item| {
                    if index.is_none_or(|index| index.boxes[item as usize].intersects(&boxes[at])) {
                        visit(numbers[at], &boxes[at], item);
                    }
                    1.0
                });
                len -= 1;
                numbers[at] = numbers[len];
                wanted[at] = wanted[len];
                boxes[at] = boxes[len];
            }
        }
    }
    tree.meeting_each(&boxes[..len], &wanted[..len], &mut |at, item| {
        visit(numbers[at], &boxes[at], item)
    });
}
