//! A Verlet list: candidates that reach a skin further than asked, kept while they hold every pair.
//!
//! They do for as long as no particle's move and growth add up to half the skin.

use jostle_broad::balls::{BallSearch, PastLimit, Settings, Sifter, Space, are_same};
use jostle_runtime::{Buffer, SimdLevel};

use super::input::{Request, Set};
use crate::Real;

#[derive(Clone)]
pub(super) struct Skin<T, const D: usize> {
    pub width: f64,
    pub rebuilds: u64,
    /// What the candidates were found for; none if there are none.
    built: Option<Basis>,
    /// Each set as it was then.
    copies: [SetCopy<T, D>; 2],
    sifter: Sifter,
}

#[derive(Clone, Copy)]
struct Basis {
    distance: f64,
    has_radii: bool,
    has_two_sets: bool,
    /// Whether the sifter has other radii than the copies.
    is_resized: bool,
}

#[derive(Clone)]
struct SetCopy<T, const D: usize> {
    positions: Vec<[T; D]>,
    radii: Vec<T>,
    largest_radius: f64,
}

impl<T: Real, const D: usize> Skin<T, D> {
    pub(super) fn none() -> Self {
        let empty = || SetCopy {
            positions: Vec::new(),
            radii: Vec::new(),
            largest_radius: 0.0,
        };
        Self {
            width: 0.0,
            rebuilds: 0,
            built: None,
            copies: [empty(), empty()],
            sifter: Sifter::default(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.built = None;
    }

    /// Says whether the radii of `request` are those of the last rebuild. If so, they need no check.
    pub(super) fn recognize_radii(&self, simd: SimdLevel, request: &mut Request<'_, T, D>) -> bool {
        let are_known = self.built.is_some()
            && (request.sets().zip(&self.copies)).all(|(set, copy)| copy.has_radii_of(simd, set));
        if are_known {
            let sets = [&mut request.first].into_iter().chain(&mut request.second);
            for (set, copy) in sets
                .zip(&self.copies)
                .filter(|(set, _)| set.radii.is_some())
            {
                set.largest_radius = copy.largest_radius;
            }
        }
        are_known
    }

    /// Makes the candidates serve `request` if they can, and says whether they do. Its reach must have
    /// been checked, but not its positions: one that is not finite has moved too far.
    pub(super) fn try_reuse(
        &mut self,
        request: &Request<'_, T, D>,
        space: Space<D>,
        settings: Settings,
        search: &dyn BallSearch<D>,
        has_known_radii: bool,
    ) -> bool {
        let Some(built) = &mut self.built else {
            return false;
        };
        let sets = || request.sets().zip(&self.copies);
        let is_alike = built.has_radii == request.first.radii.is_some()
            && built.has_two_sets == request.second.is_some()
            && sets().all(|(set, copy)| set.positions.len() == copy.positions.len());
        if !is_alike {
            return false;
        }
        // Shrinking loses no pair, but counts too, so that the candidates never become far too many.
        let resized = sets()
            .filter(|_| !has_known_radii)
            .map(|(set, copy)| copy.greatest_resizing(set));
        let resized = resized.fold(0.0, f64::max);
        let used = resized + 0.5 * (request.distance - built.distance).abs();
        let limit = 0.5 * self.width * (1.0 - 1e-6) - used;
        let has_stayed = |(set, copy): (&Set<'_, T, D>, &SetCopy<T, D>)| {
            let both =
                [&copy.positions[..], set.positions].map(|all| T::as_numbers(all.as_flattened()));
            search.is_all_within(settings.simd, &space, both, limit)
        };
        if limit <= 0.0 || !sets().all(has_stayed) {
            return false;
        }
        if resized > 0.0 || built.is_resized {
            self.sifter.set_radii(request.question(space).radii());
            built.is_resized = resized > 0.0;
        }
        true
    }

    /// Finds new candidates for `request`, all of which must have been checked.
    pub(super) fn rebuild(
        &mut self,
        request: &Request<'_, T, D>,
        space: Space<D>,
        settings: Settings,
        search: &mut dyn BallSearch<D>,
    ) -> Result<(), PastLimit> {
        self.forget();
        let mut question = request.question(space);
        question.gap = (request.distance + self.width).next_up();
        if question.gap.is_infinite() {
            return Err(PastLimit);
        }
        search.find_pairs(&question, settings, &mut self.sifter.candidates)?;
        self.sifter.set_radii(question.radii());
        for (set, copy) in request.sets().zip(&mut self.copies) {
            set.positions.clone_into(&mut copy.positions);
            set.radii.unwrap_or_default().clone_into(&mut copy.radii);
            copy.largest_radius = set.largest_radius;
        }
        self.rebuilds += 1;
        self.built = Some(Basis {
            distance: request.distance,
            has_radii: request.first.radii.is_some(),
            has_two_sets: request.second.is_some(),
            is_resized: false,
        });
        Ok(())
    }

    /// Replaces `pairs` by the answer to `request`, which the candidates must serve.
    pub(super) fn sift(
        &mut self,
        request: &Request<'_, T, D>,
        space: Space<D>,
        settings: Settings,
        search: &dyn BallSearch<D>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        debug_assert!(self.built.is_some());
        search.sift(
            &mut self.sifter,
            &request.question(space),
            settings.simd,
            pairs,
        );
    }
}

impl<T: Real, const D: usize> SetCopy<T, D> {
    fn has_radii_of(&self, simd: SimdLevel, set: &Set<'_, T, D>) -> bool {
        set.radii.is_none_or(|radii| {
            radii.len() == set.positions.len()
                && are_same(simd, [&self.radii, radii].map(T::as_numbers))
        })
    }

    fn greatest_resizing(&self, set: &Set<'_, T, D>) -> f64 {
        let radii = self.radii.iter().zip(set.radii.unwrap_or_default());
        let changes = radii.map(|(&then, &now)| (now.into() - then.into()).abs());
        changes.fold(0.0, f64::max)
    }
}
