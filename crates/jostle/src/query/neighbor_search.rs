//! The bodies whose positions lie near each other, by the searches of `Particles`.

use jostle_boxes::Layers;
use jostle_broad::balls::{BallSearch, Balls, Lists, Question, Settings, Space, new_search};
use jostle_broad::too_many_pairs;
use jostle_runtime::{Buffer, Collector, worth_threads};

use super::view::View;
use crate::dimension::{PointOps, VectorOps, WideOps};

use crate::{BodyId, Dimension, Error, ParticleError, Placement, Real};

/// So many slots make a task.
const CHUNK: usize = 4096;
/// Fewer bodies than this do not pay for the choice of a search.
const FEWEST_TO_SWEEP: usize = 256;

/// `R` is `f32`, or in a wide world `f64`.
pub(super) struct NeighborSearch<R: Real, const D: usize> {
    members: Buffer<Member<R, D>>,
    collector: Collector<Member<R, D>, ()>,
    coordinates: Vec<R>,
    search: Box<dyn BallSearch<D>>,
    space: Space<D>,
    lists: Lists,
    /// The radius, if the lists are those of the nearest wherever they are.
    radius_to_apply: Option<f32>,
}

/// A body that takes part.
#[derive(Clone, Copy)]
pub(super) struct Member<R, const D: usize> {
    pub id: BodyId,
    pub position: [R; D],
}

impl<R: Real, const D: usize> Default for Member<R, D> {
    fn default() -> Self {
        Self {
            id: BodyId::default(),
            position: [R::default(); D],
        }
    }
}

impl<R: Real, const D: usize> Default for NeighborSearch<R, D> {
    fn default() -> Self {
        Self {
            members: Buffer::default(),
            collector: Collector::default(),
            coordinates: Vec::new(),
            search: new_search(),
            space: Space::OPEN,
            lists: Lists::default(),
            radius_to_apply: None,
        }
    }
}

impl<R: Real, const D: usize> NeighborSearch<R, D> {
    /// The bodies that took part, by slot.
    pub(super) fn members(&self) -> &[Member<R, D>] {
        &self.members
    }

    pub(super) fn space(&self) -> &Space<D> {
        &self.space
    }

    #[inline]
    pub(super) fn position(&self, member: u32) -> [f64; D] {
        self.members[member as usize].position.map(Into::into)
    }

    /// For each member, the indices of some others. Only those that [`near`](Self::near) gives count.
    pub(super) fn lists(&self) -> &Lists {
        &self.lists
    }

    /// The indices of the members within the radius of one, or at least of the nearest among those.
    #[inline]
    pub(super) fn near(&self, owner: u32) -> &[u32] {
        let others = self.lists.of(owner as usize);
        let Some(radius) = self.radius_to_apply else {
            return others;
        };
        // These are sorted, the nearest first.

        let last = others.iter().rposition(|&other| {
            self.space
                .are_within(self.position(owner), self.position(other), radius.into())
        });
        &others[..last.map_or(0, |last| last + 1)]
    }

    /// With `most`, a list need have only so many of the nearest.
    pub(super) fn run<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        view: &View<'_, S, D, P>,
        radius: f32,
        most: Option<usize>,
    ) -> Result<(), Error> {
        let store = view.bodies.store();
        let rules = view.rules;
        // This checks the radius, and names it in the error.
        S::ball(radius)?;
        self.space = store.period().space();
        let too_short = self
            .space
            .periods
            .iter()
            .position(|&period| period <= 2.0 * f64::from(radius));
        if let (Some(axis), None) = (too_short, most) {
            let period = self.space.periods[axis];
            return Err(ParticleError::ReachTooLong {
                axis,
                reach: radius.into(),
                period,
            }
            .into());
        }
        self.radius_to_apply = None;
        self.list_members(view);
        let count = self.members.len();
        self.coordinates.clear();
        self.coordinates
            .extend(self.members.iter().flat_map(|member| member.position));
        let points = Balls {
            coordinates: R::as_numbers(&self.coordinates),
            radii: None,
            largest_radius: 0.0,
        };
        let question = Question {
            first: points,
            second: None,
            gap: radius.into(),
            space: self.space,
        };

        let nearest = most.map(|most| most.min(count.saturating_sub(1)));
        let nearest = nearest.filter(|nearest| nearest * count / 2 <= rules.pair_limit);
        let settings = Settings {
            simd: rules.simd,
            pair_limit: nearest.map_or(rules.pair_limit, |nearest| {
                rules
                    .pair_limit
                    .min(longest_worth_cutting(nearest).saturating_mul(count) / 2)
            }),
        };
        let is_swept = count >= FEWEST_TO_SWEEP
            && !store.is_charted()
            && !self.search.is_even(&question)
            && self
                .search
                .sweep_lists(&question, settings, &mut self.lists)
                .is_ok();
        if is_swept
            || (too_short.is_none()
                && self
                    .search
                    .find_lists(&question, settings, &mut self.lists)
                    .is_ok())
        {
            return Ok(());
        }
        let Some(nearest) = nearest else {
            let around = |index: usize| {
                let position = self.position(index as u32);
                let center = S::Vector::narrowed(WideOps::from_axes(|axis| position[axis]));
                (S::ball_bounds(center, radius / 2.0), Layers::ALL)
            };
            return Err(too_many_pairs(rules.pair_limit, count, around).into());
        };
        self.radius_to_apply = Some(radius);
        self.search.find_nearest(
            rules.simd,
            &self.space,
            points,
            None,
            nearest,
            &mut self.lists,
        );
        Ok(())
    }

    fn list_members<S: Dimension<D>, P: Placement<S>>(&mut self, view: &View<'_, S, D, P>) {
        let slots = view.bodies.store().slot_count();
        self.members.clear();
        self.collector.collect_ranges(
            worth_threads(slots),
            slots,
            CHUNK,
            &mut self.members,
            |own, (), members| {
                for slot in own {
                    if let Some((id, position)) = view.accepted(slot as u32) {
                        members.push(Member {
                            id,
                            position: position.to_wide().coordinates().map(R::rounded_from),
                        });
                    }
                }
            },
        );
        debug_assert!(self.members.is_sorted_by_key(|member| member.id));
    }
}

/// Up to this mean length, cutting down lists by the radius is quicker than a search for the `nearest`.
fn longest_worth_cutting(nearest: usize) -> usize {
    2 * nearest + 12
}
