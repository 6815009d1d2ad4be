use std::fmt;
use std::ops::{Deref, DerefMut};

/// The first `len` items of `storage`, which grows if it must and never shrinks.
///
/// The items hold whatever an earlier use left there. Growth leaves headroom, so that a length
/// which wavers from frame to frame stops allocating.
#[inline]
pub fn grown<T: Clone + Default>(storage: &mut Vec<T>, len: usize) -> &mut [T] {
    if storage.len() < len {
        grow(storage, len);
    }
    &mut storage[..len]
}

#[cold]
fn grow<T: Clone + Default>(storage: &mut Vec<T>, len: usize) {
    if storage.capacity() < len {
        storage.reserve_exact(len + len / 4 + 64 - storage.len());
    }
    // Only a little of the headroom is initialised, so that untouched pages cost no memory.
    storage.resize(storage.capacity().min(len + 1024), T::default());
}

/// Moves the items that `keep` accepts to the front, without a branch on each, and returns them.
#[inline(always)]
pub fn retained<T: Copy>(items: &mut [T], mut keep: impl FnMut(&T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        // Write always, advance by a bool: the next item overwrites one that was not kept.
        let item = items[index];
        items[kept] = item;
        kept += usize::from(keep(&item));
    }
    &mut items[..kept]
}

/// A list whose spare room stays initialised, so that safe code can write a whole vector past the
/// end and keep only a part of it, and threads can fill parts side by side.
#[derive(Default)]
pub struct Buffer<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Buffer<T> {
    /// `count` places after the end. [`advance`](Self::advance) keeps what was written there.
    #[inline]
    pub fn room(&mut self, count: usize) -> &mut [T] {
        &mut grown(&mut self.storage, self.len + count)[self.len..]
    }

    /// Moves the end over `count` places of the last [`room`](Self::room).
    #[inline]
    pub fn advance(&mut self, count: usize) {
        debug_assert!(self.len + count <= self.storage.len(), "past the room");
        self.len += count;
    }

    /// Adds one item.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.room(1)[0] = item;
        self.len += 1;
    }

    /// Adds all of `items`.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.room(items.len()).copy_from_slice(items);
        self.len += items.len();
    }

    /// Adds the items that `keep` accepts, without a branch on each.
    #[inline]
    pub fn extend_where(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        keep: impl Fn(&T) -> bool,
    ) {
        let room = self.room(items.len());
        let mut kept = 0;
        for item in items {
            // Write always, advance by a bool: the next item overwrites one that was not kept.
            room[kept] = item;
            kept += usize::from(keep(&item));
        }
        self.len += kept;
    }

    /// Drops the items that `keep` does not accept, without a branch on each.
    #[inline]
    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.len = retained(&mut self[..], keep).len();
    }

    /// Drops the items from `len` on.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Drops every item.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[..self.len]
    }
}

impl<T: Clone> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self {
            storage: self.to_vec(),
            len: self.len,
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// Working memory that carries nothing from one frame to the next, so a clone starts empty.
#[derive(Default)]
pub struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
