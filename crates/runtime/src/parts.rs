//! Hands tasks their parts of a buffer, where the parts differ in length.

use std::mem;
use std::ops::Range;

/// Cuts `whole` into parts, of which the `n`th is `bounds[n]..bounds[n + 1]`.
///
/// `take_front` cuts so many items off the front of what it is given, and returns them. So `whole`
/// may be several slices side by side.
pub fn parts<W>(
    whole: W,
    bounds: &[u32],
    take_front: impl Fn(&mut W, usize) -> W,
) -> impl DoubleEndedIterator<Item = W> + ExactSizeIterator {
    debug_assert!(bounds.is_sorted() && bounds.first() == Some(&0));
    Parts {
        rest: whole,
        left: 0..bounds.len() - 1,
        bounds,
        take_front,
    }
}

struct Parts<'a, W, F> {
    rest: W,
    /// The parts that `rest` holds.
    left: Range<usize>,
    bounds: &'a [u32],
    take_front: F,
}

impl<W, F: Fn(&mut W, usize) -> W> Iterator for Parts<'_, W, F> {
    type Item = W;

    fn next(&mut self) -> Option<W> {
        let part = self.left.next()?;
        let len = self.bounds[part + 1] - self.bounds[part];
        Some((self.take_front)(&mut self.rest, len as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<W, F: Fn(&mut W, usize) -> W> DoubleEndedIterator for Parts<'_, W, F> {
    fn next_back(&mut self) -> Option<W> {
        let part = self.left.next_back()?;
        let len_before = self.bounds[part] - self.bounds[self.left.start];
        let front = (self.take_front)(&mut self.rest, len_before as usize);
        Some(mem::replace(&mut self.rest, front))
    }
}

impl<W, F: Fn(&mut W, usize) -> W> ExactSizeIterator for Parts<'_, W, F> {}

/// Cuts the first `len` items off `slice`, and returns them.
#[inline]
pub fn take_front<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    let (front, back) = mem::take(slice).split_at_mut(len);
    *slice = back;
    front
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_come_from_both_ends() {
        let mut items = [0, 1, 2, 3, 4, 5];
        let mut parts = parts(&mut items[..], &[0, 1, 1, 4, 6], take_front);
        assert_eq!(parts.next().unwrap(), [0]);
        assert_eq!(parts.next_back().unwrap(), [4, 5]);
        assert_eq!(parts.next_back().unwrap(), [1, 2, 3]);
        assert!(parts.next().unwrap().is_empty());
        assert!(parts.next().is_none());
    }
}
