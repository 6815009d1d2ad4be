//! Finds out who rests, by comparing boxes.

use jostle_boxes::Aabb;

use super::resting::rest_pays;
use crate::cells::spread_indices;

/// Fewer boxes than this are swept in less time than it takes to keep track of them.
const FEWEST_BOXES_TO_REST: usize = 256;
/// How many boxes are compared, so that a busy scene pays next to nothing for the watch.
const SAMPLE_SIZE: usize = 128;

#[derive(Clone)]
pub(super) struct Watch<const D: usize> {
    /// Some boxes with their indices, as they were when the current quiet spell began.
    sample: Vec<(usize, Aabb<D>)>,
    /// Every box as it was when the rest began.
    remembered: Vec<Aabb<D>>,
}

impl<const D: usize> Watch<D> {
    pub(super) fn new() -> Self {
        Self {
            sample: Vec::with_capacity(SAMPLE_SIZE),
            remembered: Vec::new(),
        }
    }

    /// Begins a quiet spell with this frame.
    pub(super) fn restart(&mut self, boxes: &[Aabb<D>]) {
        self.sample.clear();
        if boxes.len() >= FEWEST_BOXES_TO_REST {
            let indices = spread_indices(boxes.len(), SAMPLE_SIZE.min(boxes.len() / 16));
            self.sample
                .extend(indices.map(|index| (index, boxes[index])));
        }
    }

    /// Whether so few boxes have moved since the spell began that a rest would pay.
    pub(super) fn is_still_quiet(&self, boxes: &[Aabb<D>]) -> bool {
        let differs = |(index, aabb): &&(usize, Aabb<D>)| boxes.get(*index) != Some(aabb);
        let differing = self.sample.iter().filter(differs).count();
        !self.sample.is_empty() && rest_pays(differing, self.sample.len())
    }

    pub(super) fn begin_rest(&mut self, boxes: &[Aabb<D>]) {
        boxes.clone_into(&mut self.remembered);
    }

    pub(super) fn remembered(&self) -> &[Aabb<D>] {
        &self.remembered
    }
}
