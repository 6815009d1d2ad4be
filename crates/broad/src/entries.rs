//! Boxes with their [keys](crate::kernel), as cells hold them.

use jostle_boxes::Aabb;

/// Boxes, each with its key.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a, const D: usize> {
    pub boxes: &'a [Aabb<D>],
    pub keys: &'a [u32],
}

impl<const D: usize> Entries<'_, D> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        debug_assert!(self.keys.len() >= self.boxes.len());
        self.boxes.len()
    }
}

/// Owns what [`Entries`] borrows.
#[derive(Clone, Default)]
pub(crate) struct EntryList<const D: usize> {
    pub boxes: Vec<Aabb<D>>,
    pub keys: Vec<u32>,
}

impl<const D: usize> EntryList<D> {
    pub(crate) fn entries(&self) -> Entries<'_, D> {
        Entries {
            boxes: &self.boxes,
            keys: &self.keys,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.boxes.clear();
        self.keys.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, aabb: Aabb<D>, key: u32) {
        self.boxes.push(aabb);
        self.keys.push(key);
    }
}
