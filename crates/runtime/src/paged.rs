use std::array;
use std::ops::{Index, IndexMut};

// Unlike that of `std` it has no weak references, so a write checks for sharing with a plain load.
use triomphe::Arc;

use crate::{Table, prefetch};

/// The items of a page. The table of pages then stays in the cache, and a page is still quick to copy.
pub const PAGE: usize = 512;

/// A part of a [`Paged`] list.
#[derive(Clone)]
pub struct Page<T>(Arc<[T; PAGE]>);

impl<T: Clone> Page<T> {
    /// Its items, which are first copied if a clone shares them.
    #[inline(always)]
    pub fn to_write(&mut self) -> &mut [T; PAGE] {
        if !self.0.is_unique() {
            return self.copied();
        }
        Arc::get_mut(&mut self.0).expect("nothing else can clone it")
    }

    /// Has the cache fetch so many items from its start, and the count of its owners, which lies before them.
    #[inline(always)]
    pub fn prefetch_first(&self, count: usize) {
        prefetch(
            self.0.as_ptr().cast::<T>().wrapping_sub(1),
            (count + 1) * size_of::<T>(),
        );
    }

    /// Out of line, since a page passes through the stack.
    #[cold]
    #[inline(never)]
    fn copied(&mut self) -> &mut [T; PAGE] {
        Arc::make_mut(&mut self.0)
    }
}

/// A list in pages, which its clones share until they write to them.
#[derive(Clone, Default)]
pub struct Paged<T> {
    pages: Vec<Page<T>>,
    len: usize,
}

impl<T> Paged<T> {
    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a default item.
    pub fn push_default(&mut self)
    where
        T: Default,
    {
        if self.len.is_multiple_of(PAGE) {
            self.pages
                .push(Page(Arc::new(array::from_fn(|_| T::default()))));
        }
        self.len += 1;
    }

    /// Past the end this is nothing or a default item, which spares a comparison.
    #[inline(always)]
    pub fn get_or_spare(&self, index: usize) -> Option<&T> {
        self.pages
            .get(index / PAGE)
            .map(|page| &page.0[index % PAGE])
    }

    /// Its pages, so that threads can each write some.
    pub fn pages_mut(&mut self) -> &mut [Page<T>] {
        &mut self.pages
    }
}

impl<T> Table<T> for Paged<T> {
    #[inline(always)]
    fn prefetch(&self, index: usize) {
        if let Some(item) = self.get_or_spare(index) {
            prefetch(item, size_of::<T>());
        }
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        &self.pages[index / PAGE].0[index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        &mut self.pages[index / PAGE].to_write()[index % PAGE]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_shares_the_pages_that_neither_has_written() {
        let mut list = Paged::default();
        for index in 0..3 * PAGE {
            list.push_default();
            list[index] = index;
        }
        let clone = list.clone();
        list[1] = 0;
        list.pages_mut()[2].to_write()[5] = 0;

        assert_eq!([list[1], list[2], list[2 * PAGE + 5]], [0, 2, 0]);
        assert!((0..3 * PAGE).all(|index| clone[index] == index));
        let is_shared = |page: usize| std::ptr::eq(&list[page * PAGE], &clone[page * PAGE]);
        assert_eq!([0, 1, 2].map(is_shared), [false, true, false]);
    }
}
