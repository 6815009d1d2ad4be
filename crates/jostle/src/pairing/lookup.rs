//! The pairs of some bodies, the *seekers*, with those in a tree.

use std::mem;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use jostle_boxes::{BoxTree, Layers, Rod, RodTree, Wanted, empty_box};
use jostle_runtime::{retained, worth_threads};
use smallvec::SmallVec;

use super::bounds::{BATCH, Span};
use super::footprint::Footprint;
use super::job::{Job, Stop};
use super::sorter::PairSorter;
use crate::coordinates::Region;
use crate::dimension::WideOps;
use crate::{Aabb, Dimension, Placement};

const SEEKERS_A_TASK: usize = 4 * BATCH;
/// So many images across a border are looked up together.
const IMAGES_AT_ONCE: usize = 64;
/// A look-up takes about as long as this many bodies in the broad phase.
const COST_OF_A_LOOKUP: usize = 4;

/// Trees of the bodies in a list, by their indices there.
#[derive(Default)]
pub(super) struct Index<const D: usize> {
    upright: BoxTree<D>,
    slanted: RodTree<D>,
    layers: Layers,
    /// The box around them all.
    bounds: Aabb<D>,
    footprint: Footprint,
    /// Working memory: the indices of the slanted ones, and the boxes of all.
    aslant: Vec<u32>,
    boxes: Vec<Aabb<D>>,
}

impl<const D: usize> Index<D> {
    /// A body is slanted only if its box is many times `least_width` wide, and so would hold many seekers.
    pub(super) fn rebuild<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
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
        self.bounds = self
            .boxes
            .iter()
            .fold(empty_box(), |all, aabb| all.union(aabb));
        self.footprint.draw(&self.boxes, &self.bounds);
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
    /// An index, and the slots that it was made of.
    Index(&'a Index<D>, &'a [u32]),
}

impl<'a, const D: usize> Targets<'a, D> {
    /// The tree of their boxes. It lacks the slanted bodies of an index.
    fn tree(self) -> &'a BoxTree<D> {
        match self {
            Self::Tree(tree) => tree,
            Self::Index(index, _) => &index.upright,
        }
    }

    fn index(self) -> Option<&'a Index<D>> {
        match self {
            Self::Tree(_) => None,
            Self::Index(index, _) => Some(index),
        }
    }

    fn is_empty(self) -> bool {
        self.tree().is_empty() && self.index().is_none_or(|index| index.slanted.is_empty())
    }
}

/// A batch of seekers. Each array has the same order.
struct Seekers<const D: usize> {
    /// Their indices in the list of all.
    indices: [usize; BATCH],
    slots: [u32; BATCH],
    boxes: [Aabb<D>; BATCH],
    wanted: [Wanted; BATCH],
    /// How far each is from its own place on the chart, if they are further images. Else this is empty.
    shifts: SmallVec<[[f64; D]; IMAGES_AT_ONCE]>,
    len: usize,
}

/// Hands the sorter each pair of a seeker with a target that it may meet.
///
/// `accepts` gets the seeker's index and box and the target's item, and says whether it wants the pair. Each task
/// has a clone of it.
pub(super) fn look_up<S: Dimension<D>, const D: usize, P: Placement<S>>(
    job: &Job<'_, S, D, P>,
    span: Span,
    slots: &[u32],
    targets: Targets<'_, D>,
    sorter: &mut PairSorter,
    accepts: impl FnMut(usize, &Aabb<D>, u32) -> bool + Clone + Sync,
) -> Result<(), Stop> {
    if targets.is_empty() || slots.is_empty() {
        return Ok(());
    }
    let total = AtomicUsize::new(sorter.len());
    let parallel = worth_threads(COST_OF_A_LOOKUP * slots.len());
    sorter.add(
        parallel,
        (0..slots.len()).step_by(SEEKERS_A_TASK),
        |first, buckets| {
            let mut accepts = accepts.clone();
            let mut take = |seekers: &Seekers<D>, found: &mut [[u32; 2]]| {
                let found = retained(found, |&[at, item]| {
                    accepts(
                        seekers.indices[at as usize],
                        &seekers.boxes[at as usize],
                        item,
                    )
                });
                for pair in found.iter_mut() {
                    pair[0] = seekers.slots[pair[0] as usize];
                    if let Targets::Index(_, slots) = targets {
                        pair[1] = slots[pair[1] as usize];
                    }
                }
                let pairs = job.sift(span, found);
                pairs.iter().for_each(|&pair| buckets.push(pair));
                // Tasks stop early only once the total has passed the limit. So whether a search is refused
                // does not depend on the order in which they ran.
                if total.fetch_add(pairs.len(), Ordering::Relaxed) > job.limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let mut seekers = Seekers::new();
            let mut images = None;
            let flow = (first..slots.len().min(first + SEEKERS_A_TASK))
                .step_by(BATCH)
                .try_for_each(|start| {
                    seekers.load(job, span, slots, start, targets);
                    if job.bounds.bodies.store().period().wraps() {
                        seekers.add_images(job, span, targets, &mut images, &mut take)?;
                    }
                    seekers.search(job, span, targets, &mut take)
                });
            if let Some(images) = images.as_mut().filter(|_| flow.is_continue()) {
                let _ = images.search(job, span, targets, &mut take);
            }
        },
    );
    job.room_after(total.into_inner()).map(drop)
}

/// Takes pairs of a place among some seekers and an item.
type Visit<'a, const D: usize> = dyn FnMut(&Seekers<D>, &mut [[u32; 2]]) -> ControlFlow<()> + 'a;

impl<const D: usize> Seekers<D> {
    fn new() -> Self {
        Self {
            indices: [0; BATCH],
            slots: [0; BATCH],
            boxes: [Aabb::default(); BATCH],
            wanted: [Wanted::All; BATCH],
            shifts: SmallVec::new(),
            len: 0,
        }
    }

    /// Takes a batch of `slots` from `start` on, without those whose layers rule out every target.
    fn load<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        start: usize,
        targets: Targets<'_, D>,
    ) {
        let store = job.bounds.bodies.store();
        // The boxes of an index have half the margin already.
        let (all_layers, growth) = match targets {
            Targets::Tree(tree) => (tree.all_layers(), job.bounds.margin),
            Targets::Index(index, _) => (index.layers, 0.5 * job.bounds.margin),
        };
        let has_layers = store.has_layered_bodies();
        let mut len = 0;
        for (index, &slot) in (start..).zip(&slots[start..]).take(BATCH) {
            // Write always, advance by a bool. `% BATCH` changes nothing, but spares a bounds check.
            self.indices[len % BATCH] = index;
            self.slots[len % BATCH] = slot;
            if has_layers {
                self.wanted[len % BATCH] = Wanted::Meeting(store.layers(slot));
            }
            len += usize::from(!has_layers || store.layers(slot).meets(all_layers));
        }
        job.bounds
            .find_boxes(span, growth, &self.slots[..len], &mut self.boxes);
        self.len = len;
    }

    /// Adds to `images` each further image of theirs that may meet a target, and searches with those once they are many.
    fn add_images<S: Dimension<D>, P: Placement<S>>(
        &self,
        job: &Job<'_, S, D, P>,
        span: Span,
        targets: Targets<'_, D>,
        images: &mut Option<Self>,
        visit: &mut Visit<'_, D>,
    ) -> ControlFlow<()> {
        let chart = job.bounds.bodies.store().chart();
        let bounds = match targets {
            Targets::Tree(tree) => tree.bounds(),
            Targets::Index(index, _) => index.bounds,
        };
        let interior = chart.interior(&bounds);
        for at in (0..self.len).filter(|&at| !interior.contains(&self.boxes[at])) {
            let region = Region::of(&self.boxes[at]);
            for shift in chart
                .shifts_into(region, Region::of(&bounds))
                .filter(|&shift| shift != WideOps::ZERO)
            {
                let images = images.get_or_insert_with(Self::new);
                images.indices[images.len] = self.indices[at];
                images.slots[images.len] = self.slots[at];
                images.boxes[images.len] = region.moved(shift).rounded_outward();
                images.wanted[images.len] = self.wanted[at];
                images.shifts.push(shift.coordinates());
                images.len += 1;
                if images.len == IMAGES_AT_ONCE {
                    images.search(job, span, targets, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// This leaves the batch empty.
    fn search<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        targets: Targets<'_, D>,
        visit: &mut Visit<'_, D>,
    ) -> ControlFlow<()> {
        if let Some(index) = targets.index() {
            for at in 0..mem::take(&mut self.len) {
                let is_near = index.footprint.may_meet(&self.boxes[at]);
                self.copy(at, self.len);
                self.len += usize::from(is_near);
            }
        }
        self.search_by_rods(job, span, targets, visit)?;
        targets.tree().meeting_each(
            &self.boxes[..self.len],
            &self.wanted[..self.len],
            &mut |found| visit(self, found),
        )?;
        self.len = 0;
        self.shifts.clear();
        ControlFlow::Continue(())
    }

    /// Finds the pairs with slanted targets, and all those of slanted seekers, which then leave the batch.
    #[inline(always)]
    fn search_by_rods<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        targets: Targets<'_, D>,
        visit: &mut Visit<'_, D>,
    ) -> ControlFlow<()> {
        let bounds = &job.bounds;
        let tree = targets.tree();
        let index = targets.index();
        // Pairs that are found by a rod must have boxes that meet too, as those of a broad phase have.
        let mut flow = ControlFlow::Continue(());
        let mut offer = |seekers: &Self, at: usize, item: u32| {
            if flow.is_continue()
                && index
                    .is_none_or(|index| index.boxes[item as usize].intersects(&seekers.boxes[at]))
            {
                flow = visit(seekers, &mut [[at as u32, item]]);
            }
        };
        if let Some(index) = index.filter(|index| !index.slanted.is_empty()) {
            for at in 0..self.len {
                index.slanted.meeting(
                    &self.shifted(at, bounds.rod(span, self.slots[at])),
                    self.wanted[at],
                    &mut |item| offer(self, at, item),
                );
            }
        }
        if bounds.has_rods(span) {
            // A slanted seeker is cast along its length.
            for at in (0..self.len).rev() {
                let rod = bounds.slanted_rod(span, self.slots[at], 0.0);
                if let Some((start, motion)) = rod.and_then(|rod| {
                    self.shifted(at, rod)
                        .grown(0.5 * bounds.margin)
                        .as_moving_box()
                }) {
                    tree.cast(&start, motion, self.wanted[at], 1.0, &mut |item| {
                        offer(self, at, item);
                        1.0
                    });
                    self.len -= 1;
                    self.copy(self.len, at);
                }
            }
        }
        flow
    }

    /// The rod of a seeker's body, moved to that image of it.
    #[inline(always)]
    fn shifted(&self, at: usize, rod: Rod<D>) -> Rod<D> {
        self.shifts.get(at).map_or(rod, |&shift| rod.moved(shift))
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        // The `%` changes nothing, but spares the bounds checks.
        let [from, to] = [from % BATCH, to % BATCH];
        self.indices[to] = self.indices[from];
        self.slots[to] = self.slots[from];
        self.boxes[to] = self.boxes[from];
        self.wanted[to] = self.wanted[from];
        if !self.shifts.is_empty() {
            self.shifts[to] = self.shifts[from];
        }
    }
}
