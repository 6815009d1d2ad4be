//! Which bodies can stand in the way of one.

use jostle_boxes::{BoxTree, Wanted};
use jostle_narrow::Counting;

use super::footing::Footings;
use super::region::Region;
use crate::bodies::{Bodies, Flags, Store};
use crate::dimension::{PoseOps, Posed, VectorOps, Wide, WideOps};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Filter, Geometry, Hit, Slide};

/// What one-way bodies do to a mover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OneWay {
    Hold,
    /// It is noted that the mover is in them, and no more.
    LetThrough,
    Absent,
}

pub(super) struct Obstacles<'a, S: Dimension<D>, const D: usize> {
    pub bodies: &'a Bodies<S, D>,
    pub rules: &'a Rules,
    /// The body in whose way they stand.
    pub id: BodyId,
    filter: &'a Filter<'a>,
    trees: [Option<&'a BoxTree<D>>; 3],
    pub one_way: OneWay,
    /// A further body to pass over.
    pub ignored: Option<BodyId>,
    /// If given, those who stand on the body are passed over too.
    pub riders: Option<&'a Footings<S>>,
}

impl<S: Dimension<D>, const D: usize> Clone for Obstacles<'_, S, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Dimension<D>, const D: usize> Copy for Obstacles<'_, S, D> {}

impl<'a, S: Dimension<D>, const D: usize> Obstacles<'a, S, D> {
    pub(super) fn of_character(
        bodies: &'a Bodies<S, D>,
        rules: &'a Rules,
        id: BodyId,
        slide: &'a Slide<'a, S::Vector>,
    ) -> Self {
        Self {
            bodies,
            rules,
            id,
            filter: &slide.filter,
            trees: bodies.trees_for(slide.filter.wanted()),
            one_way: if slide.drops_through {
                OneWay::LetThrough
            } else {
                OneWay::Hold
            },
            ignored: None,
            riders: None,
        }
    }

    /// The static bodies that are solid all round.
    pub(super) fn walls(bodies: &'a Bodies<S, D>, rules: &'a Rules, id: BodyId) -> Self {
        let statics = bodies.static_trees();
        Self {
            bodies,
            rules,
            id,
            filter: &Filter::ALL,
            trees: [Some(statics[0]), Some(statics[1]), None],
            one_way: OneWay::Absent,
            ignored: None,
            riders: None,
        }
    }

    pub(super) fn posed(&self, id: BodyId) -> Posed<'a, S> {
        self.bodies.store().record(id.slot).posed()
    }

    /// A unit vector, if the body is one-way.
    pub(super) fn solid_side(&self, id: BodyId) -> Option<Wide<S>> {
        let side = self.bodies.store().details(id.slot).solid_side;
        (side != S::Vector::default()).then(|| side.widened().try_normalize())?
    }

    /// Visits those whose boxes meet `region`, in no order.
    pub(super) fn for_each_in(&self, region: Region<Wide<S>>, mut visit: impl FnMut(BodyId)) {
        let region = region.rounded_outward::<S, D>();
        for tree in self.trees() {
            tree.meeting(&region, self.wanted(), |slot| {
                self.accepted(slot).map_or((), &mut visit)
            });
        }
    }

    /// Visits those that `region` may meet as it moves by a share of `motion`, early ones mostly first.
    /// `visit` returns the greatest share that is still of interest.
    pub(super) fn for_each_in_the_way(
        &self,
        region: Region<Wide<S>>,
        motion: Wide<S>,
        mut visit: impl FnMut(BodyId) -> f64,
    ) {
        // The trees take the motion in `f32`, so they look along a line that is a little off.
        let rounded = S::Vector::narrowed(motion);
        let error = (motion - rounded.widened()).largest_magnitude();
        let start = region.grown(error).rounded_outward::<S, D>();
        let mut limit = 1.0;
        for tree in self.trees() {
            tree.cast(
                &start,
                S::coordinates(rounded),
                self.wanted(),
                limit,
                &mut |slot| {
                    if let Some(other) = self.accepted(slot) {
                        limit = (visit(other) as f32).next_up();
                    }
                    limit
                },
            );
        }
    }

    /// Where a ray meets one of them.
    pub(super) fn cast_ray(
        &self,
        origin: Wide<S>,
        direction: Wide<S>,
        max_t: f32,
        id: BodyId,
    ) -> Option<Hit<S::Vector>> {
        let origin = (&S::default(), &S::Pose::from(S::Vector::narrowed(origin)));
        S::cast(
            Counting::All,
            origin,
            S::Vector::narrowed(direction),
            max_t,
            self.posed(id),
        )
    }

    /// What the trees can rule out by the filter's layers, or else by the body's own.
    fn wanted(&self) -> Wanted {
        let own = self.bodies.store().layers(self.id.slot);
        match self.filter.wanted() {
            Wanted::On(layers) if own.mask == u64::MAX => Wanted::On(layers),
            _ if self.bodies.store().has_layered_bodies() => Wanted::Meeting(own),
            other => other,
        }
    }

    fn trees(&self) -> impl Iterator<Item = &'a BoxTree<D>> {
        (self.trees.into_iter().flatten()).filter(|tree| !tree.is_empty())
    }

    fn accepted(&self, slot: u32) -> Option<BodyId> {
        let store = self.bodies.store();
        let other = store.id_at(slot);
        let own = self.id.slot;
        let blocks = slot != own
            && Some(other) != self.ignored
            && !self.riders.is_some_and(|riders| {
                riders.stands_on(other, store.record(slot).pose.origin(), self.id)
            })
            && !store.record(slot).flags.contains(Flags::SENSOR)
            && !(self.one_way == OneWay::Absent && is_one_way(store, other))
            && self.filter.accepts_slot(store, slot)
            && store.may_meet([own.min(slot), own.max(slot)], self.rules);
        blocks.then_some(other)
    }
}

pub(super) fn is_one_way<S: Geometry>(store: &Store<S>, id: BodyId) -> bool {
    store.details(id.slot).solid_side != S::Vector::default()
}
