//! Who rests. A world says so; for plain boxes it is found out by comparing them.

use jostle_boxes::Aabb;
use jostle_runtime::BitSet;

use super::resting::rest_pays;
use super::survey::Evidence;
use crate::cells::spread_indices;
use crate::work::Moved;

/// Fewer boxes than this are swept in less time than it takes to keep track of them.
const FEWEST_BOXES_TO_REST: usize = 256;
/// How many boxes are compared, so that a busy scene pays next to nothing for the watch.
const SAMPLE_SIZE: usize = 128;

#[derive(Clone)]
pub(super) struct Watch<const D: usize> {
    /// If the caller says who moves: all who have, since the current quiet spell began.
    moved: BitSet,
    /// If not: some boxes with their indices, as they were when it began.
    sample: Vec<(usize, Aabb<D>)>,
    /// And every box as it was when the rest began.
    remembered: Vec<Aabb<D>>,
}

impl<const D: usize> Watch<D> {
    pub(super) fn new() -> Self {
        Self {
            moved: BitSet::default(),
            sample: Vec::with_capacity(SAMPLE_SIZE),
            remembered: Vec::new(),
        }
    }

    /// Begins a quiet spell with this frame.
    pub(super) fn restart(&mut self, boxes: &[Aabb<D>], moved: Moved<'_>) {
        self.moved.clear();
        self.sample.clear();
        if matches!(moved, Moved::Unknown) && boxes.len() >= FEWEST_BOXES_TO_REST {
            let indices = spread_indices(boxes.len(), SAMPLE_SIZE.min(boxes.len() / 16));
            self.sample
                .extend(indices.map(|index| (index, boxes[index])));
        }
    }

    /// Whether so few boxes have moved since the spell began that a rest would pay.
    pub(super) fn is_still_quiet(&mut self, boxes: &[Aabb<D>], moved: Moved<'_>) -> bool {
        match moved {
            Moved::Most => false,
            Moved::Only { boxes: moved, .. } => {
                self.moved.union_with(moved);
                boxes.len() >= FEWEST_BOXES_TO_REST && rest_pays(self.moved.count(), boxes.len())
            }
            Moved::Unknown => {
                let differs = |(index, aabb): &&(usize, Aabb<D>)| boxes.get(*index) != Some(aabb);
                let differing = self.sample.iter().filter(differs).count();
                !self.sample.is_empty() && rest_pays(differing, self.sample.len())
            }
        }
    }

    /// Gets ready to give [`evidence`](Self::evidence) from the next frame on.
    pub(super) fn begin_rest(&mut self, boxes: &[Aabb<D>], moved: Moved<'_>) {
        self.remembered.clear();
        if matches!(moved, Moved::Unknown) {
            self.remembered.extend_from_slice(boxes);
        }
    }

    /// How to tell who has woken, unless too many have.
    pub(super) fn evidence<'a>(&'a self, moved: Moved<'a>) -> Option<Evidence<'a, D>> {
        match moved {
            Moved::Most => None,
            Moved::Only { boxes, .. } => Some(Evidence::Told(boxes)),
            Moved::Unknown => Some(Evidence::Remembered(&self.remembered)),
        }
    }
}
