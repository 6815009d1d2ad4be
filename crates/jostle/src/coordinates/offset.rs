//! The exact way from one position to another, or to its images.

use jostle_boxes::two_sum;

use super::shifts::Shifts;
use crate::dimension::WideOps;

/// The way from one position to an image of another, as a sum that has lost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Offset<W> {
    pub rounded: W,
    pub lost: W,
}

impl<W: WideOps> Offset<W> {
    /// Straight from one position to another.
    #[inline(always)]
    pub(crate) fn between(from: W, to: W) -> Self {
        let (rounded, lost) = two_sum(to, -from);
        Self { rounded, lost }
    }

    #[inline]
    pub(crate) fn shifted(self, shift: W) -> Self {
        let (rounded, lost) = two_sum(self.rounded, shift);
        Self {
            rounded,
            lost: lost + self.lost,
        }
    }
}

/// The offsets to some images of one position.
pub(crate) enum Images<W> {
    /// It is none once that has been taken.
    Only(Option<Offset<W>>),
    /// From the nearest.
    Shifted(Offset<W>, Shifts<W>),
}

impl<W: WideOps> Iterator for Images<W> {
    type Item = Offset<W>;

    #[inline(always)]
    fn next(&mut self) -> Option<Offset<W>> {
        match self {
            Self::Only(offset) => offset.take(),
            Self::Shifted(nearest, shifts) => Some(nearest.shifted(shifts.next()?)),
        }
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Only(offset) => offset.iter().size_hint(),
            Self::Shifted(_, shifts) => shifts.size_hint(),
        }
    }
}

impl<W: WideOps> ExactSizeIterator for Images<W> {}
