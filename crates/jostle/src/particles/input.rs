//! A search's arguments, and their checks.

use std::cmp::Ordering;

use jostle_broad::MAX_BODIES;
use jostle_broad::balls::{Balls, Question, Space, first_non_finite, largest_if_valid};
use jostle_geometry::exact::two_sum;
use jostle_runtime::SimdLevel;

use crate::{ParticleError, Real};

/// One set of particles, with the names that errors give its slices.
#[derive(Clone, Copy)]
pub(super) struct Set<'a, T, const D: usize> {
    pub positions: &'a [[T; D]],
    pub radii: Option<&'a [T]>,
    names: [&'static str; 2],
    /// Infinite until the radii are known to be valid.
    pub largest_radius: f64,
}

impl<'a, T: Real, const D: usize> Set<'a, T, D> {
    pub(super) fn points(name: &'static str, positions: &'a [[T; D]]) -> Self {
        Self {
            positions,
            radii: None,
            names: [name, ""],
            largest_radius: 0.0,
        }
    }

    pub(super) fn with_radii(self, name: &'static str, radii: &'a [T]) -> Self {
        Self {
            radii: Some(radii),
            names: [self.names[0], name],
            largest_radius: f64::INFINITY,
            ..self
        }
    }

    pub(super) fn balls(&self) -> Balls<'a, D> {
        Balls {
            coordinates: T::as_numbers(self.positions.as_flattened()),
            radii: self.radii.map(T::as_numbers),
            largest_radius: self.largest_radius,
        }
    }

    pub(super) fn check_positions(&self, simd: SimdLevel) -> Result<(), ParticleError> {
        let argument = self.names[0];
        if self.positions.len() > MAX_BODIES {
            return Err(ParticleError::TooManyParticles { argument });
        }
        match first_non_finite(simd, self.balls().coordinates) {
            None => Ok(()),
            Some(at) => Err(ParticleError::NonFinitePosition {
                argument,
                index: at / D,
            }),
        }
    }

    fn check_radii(&mut self, simd: SimdLevel) -> Result<(), ParticleError> {
        let argument = self.names[1];
        let Some(radii) = self.radii.filter(|_| self.largest_radius.is_infinite()) else {
            return Ok(());
        };
        if radii.len() != self.positions.len() {
            return Err(ParticleError::LengthMismatch {
                argument,
                positions: self.positions.len(),
                radii: radii.len(),
            });
        }
        let invalid = |index: usize| ParticleError::InvalidRadius {
            argument,
            index,
            radius: radii[index].into(),
        };
        self.largest_radius = largest_if_valid(simd, T::as_numbers(radii)).map_err(invalid)?;
        Ok(())
    }

    fn second_largest_radius(&self) -> f64 {
        let radii = self
            .radii
            .unwrap_or_default()
            .iter()
            .map(|&radius| radius.into());
        let keep_two = |[first, second]: [f64; 2], radius: f64| {
            [first.max(radius), second.max(first.min(radius))]
        };
        radii.fold([0.0; 2], keep_two)[1]
    }
}

/// A search for the pairs whose surfaces are at most `distance` apart.
#[derive(Clone, Copy)]
pub(super) struct Request<'a, T, const D: usize> {
    pub first: Set<'a, T, D>,
    pub second: Option<Set<'a, T, D>>,
    pub distance: f64,
}

impl<'a, T: Real, const D: usize> Request<'a, T, D> {
    pub(super) fn sets(&self) -> impl Iterator<Item = &Set<'a, T, D>> {
        [&self.first].into_iter().chain(&self.second)
    }

    pub(super) fn question(&self, space: Space<D>) -> Question<'a, D> {
        Question {
            first: self.first.balls(),
            second: self.second.as_ref().map(Set::balls),
            gap: self.distance,
            space,
        }
    }

    pub(super) fn check_positions(&self, simd: SimdLevel) -> Result<(), ParticleError> {
        self.sets().try_for_each(|set| set.check_positions(simd))
    }

    /// Checks the distance and the radii, also against the periods.
    pub(super) fn check_reach(
        &mut self,
        simd: SimdLevel,
        space: &Space<D>,
    ) -> Result<(), ParticleError> {
        check_length("distance", self.distance)?;
        self.first.check_radii(simd)?;
        if let Some(second) = &mut self.second {
            second.check_radii(simd)?;
        }
        let largest = self.first.largest_radius;
        let parts = match &self.second {
            _ if self.first.radii.is_none() => [self.distance, 0.0],
            Some(second) => [largest, second.largest_radius],
            // The second largest takes a pass of its own, which is seldom needed.
            None if check_half_period([largest; 2], space).is_ok() => return Ok(()),
            None => [largest, self.first.second_largest_radius()],
        };
        check_half_period(parts, space)
    }
}

pub(super) fn check_length(argument: &'static str, length: f64) -> Result<(), ParticleError> {
    if length.is_finite() && length >= 0.0 {
        Ok(())
    } else {
        Err(ParticleError::InvalidLength { argument, length })
    }
}

/// The reach is the sum of `parts`.
fn check_half_period<const D: usize>(
    parts: [f64; 2],
    space: &Space<D>,
) -> Result<(), ParticleError> {
    let (reach, lost) = two_sum(parts[0], parts[1]);
    for (axis, period) in space.periods.into_iter().enumerate() {
        let is_short = match (2.0 * reach).total_cmp(&period) {
            Ordering::Equal => lost < 0.0,
            order => order.is_lt(),
        };
        if period.is_finite() && !is_short {
            return Err(ParticleError::ReachTooLong {
                axis,
                reach,
                period,
            });
        }
    }
    Ok(())
}
