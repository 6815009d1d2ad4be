//! What a search is asked. It hides the type of the numbers, so that no caller compiles a search of its own.

use std::array;

use super::exact::compare_lengths;
use super::space::Space;

/// A slice of either precision.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    /// Of `f32`.
    Single(&'a [f32]),
    /// Of `f64`.
    Double(&'a [f64]),
}

impl Numbers<'_> {
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        match self {
            Self::Single(numbers) => numbers.len(),
            Self::Double(numbers) => numbers.len(),
        }
    }

    /// The `index`th group of `N` numbers.
    #[inline(always)]
    fn group<const N: usize>(self, index: usize) -> [f64; N] {
        match self {
            Self::Single(numbers) => {
                let group: &[f32; N] = &numbers.as_chunks().0[index];
                array::from_fn(|at| group[at].into())
            }
            Self::Double(numbers) => numbers.as_chunks().0[index],
        }
    }
}

/// A set of balls, all of whose numbers are finite.
#[derive(Clone, Copy)]
pub struct Balls<'a, const D: usize> {
    /// The centres, `D` numbers each.
    pub coordinates: Numbers<'a>,
    /// None for points. No radius is negative.
    pub radii: Option<Numbers<'a>>,
    /// No radius is greater.
    pub largest_radius: f64,
}

impl<const D: usize> Balls<'_, D> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.coordinates.len() / D
    }

    #[inline(always)]
    pub(super) fn position(&self, index: u32) -> [f64; D] {
        self.coordinates.group(index as usize)
    }

    #[inline(always)]
    pub(super) fn radius(&self, index: u32) -> f64 {
        (self.radii).map_or(0.0, |radii| radii.group::<1>(index as usize)[0])
    }
}

/// All the balls of a set, or some of them.
#[derive(Clone, Copy)]
pub(super) struct Subset<'a, const D: usize> {
    pub balls: Balls<'a, D>,
    /// In ascending order. None for all.
    pub indices: Option<&'a [u32]>,
}

impl<'a, const D: usize> Subset<'a, D> {
    pub(super) fn all(balls: Balls<'a, D>) -> Self {
        Self {
            balls,
            indices: None,
        }
    }

    pub(super) fn of(balls: Balls<'a, D>, indices: &'a [u32]) -> Self {
        let radii = indices.iter().map(|&index| balls.radius(index));
        Self {
            balls: Balls {
                largest_radius: radii.fold(0.0, f64::max),
                ..balls
            },
            indices: Some(indices),
        }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.indices.map_or(self.balls.len(), <[u32]>::len)
    }

    /// The index in the whole set of the `at`th ball.
    #[inline(always)]
    pub(super) fn index(&self, at: usize) -> u32 {
        self.indices.map_or(at as u32, |indices| indices[at])
    }
}

/// Which balls have surfaces at most `gap` apart?
#[derive(Clone, Copy)]
pub struct Question<'a, const D: usize> {
    /// The balls.
    pub first: Balls<'a, D>,
    /// If given, the pairs are those of one of `first` with one of these. Both or neither have radii.
    pub second: Option<Balls<'a, D>>,
    /// It is finite and not negative.
    pub gap: f64,
    /// Where the balls are.
    pub space: Space<D>,
}

impl<'a, const D: usize> Question<'a, D> {
    /// Those of each side of a pair.
    pub fn radii(&self) -> [Option<Numbers<'a>>; 2] {
        self.sides().map(|balls| balls.radii)
    }

    /// The sets to which the two indices of a pair refer.
    #[inline(always)]
    pub(super) fn sides(&self) -> [Balls<'a, D>; 2] {
        [self.first, self.second.unwrap_or(self.first)]
    }

    /// The exact answer for one pair.
    pub(super) fn holds(&self, [a, b]: [u32; 2]) -> bool {
        let [first, second] = self.sides();
        let offset = self.space.offset(first.position(a), second.position(b));
        let reach = [first.radius(a), second.radius(b), self.gap];
        compare_lengths(&offset, &[reach]).is_le()
    }
}
