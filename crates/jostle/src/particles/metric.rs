use std::array;
use std::marker::PhantomData;

use jostle_broad::balls::Space;

use crate::Real;

/// Measures between two positions, by the nearest image where an axis wraps.
///
/// It comes from [`Particles::metric`](crate::Particles::metric), and borrows nothing. So take it
/// before a search, and use it on the pairs or lists of any.
///
/// ```
/// let mut particles = jostle::Particles::<f64, 2>::new();
/// particles.set_period([Some(10.0), None])?;
/// let metric = particles.metric();
///
/// let positions = [[0.5, 0.0], [9.75, 1.0]];
/// for &[a, b] in particles.pairs_within(&positions, 2.0)? {
///     let (from, to) = (positions[a as usize], positions[b as usize]);
///     assert_eq!(metric.displacement(from, to), [-0.75, 1.0]);
///     assert_eq!(metric.distance(from, to), 1.25);
/// }
/// # Ok::<(), jostle::ParticleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric<T, const D: usize> {
    space: Space<D>,
    precision: PhantomData<T>,
}

impl<T: Real, const D: usize> Metric<T, D> {
    pub(super) fn new(space: Space<D>) -> Self {
        Self {
            space,
            precision: PhantomData,
        }
    }

    /// The vector from `from` to the nearest image of `to`.
    ///
    /// It is worked out exactly and then rounded, so it is as precise across the border, or far from
    /// the origin, as anywhere else.
    #[inline(always)]
    pub fn displacement(&self, from: [T; D], to: [T; D]) -> [T; D] {
        let vector = self.vector(from, to);
        array::from_fn(|axis| T::rounded_from(vector[axis]))
    }

    /// The length of the [`displacement`](Self::displacement).
    #[inline(always)]
    pub fn distance(&self, from: [T; D], to: [T; D]) -> T {
        let vector = self.vector(from, to);
        let square: f64 = vector.iter().map(|x| x * x).sum();
        // `hypot` is slow, but neither overflows nor underflows.
        T::rounded_from(if (1e-290..1e290).contains(&square) {
            square.sqrt()
        } else {
            vector.into_iter().fold(0.0, libm::hypot)
        })
    }

    /// The image of `position` that lies from zero up to, but not at, the period.
    ///
    /// No search needs that. It keeps positions fine, and is for output.
    #[inline]
    pub fn wrapped(&self, position: [T; D]) -> [T; D] {
        array::from_fn(|axis| {
            let period = self.space.periods[axis];
            let coordinate: f64 = position[axis].into();
            if (0.0..period).contains(&coordinate)
                || !(period.is_finite() && coordinate.is_finite())
            {
                return position[axis];
            }
            // Just below zero, the image rounds to the period itself.
            let image = T::rounded_from(coordinate.rem_euclid(period));
            if image.into() < period {
                image
            } else {
                T::default()
            }
        })
    }

    #[inline(always)]
    fn vector(&self, from: [T; D], to: [T; D]) -> [f64; D] {
        let wide = |point: [T; D]| array::from_fn(|axis| point[axis].into());
        self.space.displacement(wide(from), wide(to))
    }
}
