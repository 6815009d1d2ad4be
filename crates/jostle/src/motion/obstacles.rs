//! Which bodies can stand in the way of one.

use std::ops::ControlFlow;

use jostle_boxes::{BoxTree, Wanted};
use jostle_narrow::Counting;

use super::footing::Footings;
use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Offset, Region, Site, Sweep};
use crate::dimension::{PointOps, PoseOps, VectorOps, Wide, WideOps};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Filter, Geometry, Hit, Placement, Slide};

/// What one-way bodies do to a mover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OneWay {
    Hold,
    /// It is noted that the mover is in them, and no more.
    LetThrough,
    Absent,
}

/// A body, or one of its images, in the mover's site.
#[derive(Clone)]
pub(super) struct Obstacle<'a, S: Geometry> {
    pub id: BodyId,
    pub shape: &'a S,
    pub pose: S::Pose,
    /// It lies so far past that pose, which is rounded. In a plain world this is zero.
    pub remainder: Wide<S>,
}

impl<'a, S: Geometry> Obstacle<'a, S> {
    #[inline(always)]
    pub(super) fn posed(&self) -> (&'a S, &S::Pose) {
        (self.shape, &self.pose)
    }

    /// A point of the site, moved so that it lies to the rounded pose as it does to the true one.
    pub(super) fn rounded_alike(&self, point: Wide<S>) -> S::Vector {
        S::Vector::narrowed(point - self.remainder)
    }

    /// Where a ray meets it.
    pub(super) fn cast_ray<const D: usize>(
        &self,
        origin: Wide<S>,
        direction: Wide<S>,
        max_t: f32,
    ) -> Option<Hit<S::Vector>>
    where
        S: Dimension<D>,
    {
        let origin = (&S::default(), &S::Pose::from(self.rounded_alike(origin)));
        S::cast(
            Counting::All,
            origin,
            S::Vector::narrowed(direction),
            max_t,
            self.posed(),
        )
    }
}

pub(super) struct Obstacles<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub bodies: &'a Bodies<S, D, P>,
    pub rules: &'a Rules,
    /// The body in whose way they stand.
    pub id: BodyId,
    /// The coordinates of all regions, points and obstacles.
    pub site: Site<S>,
    filter: &'a Filter<'a>,
    trees: [Option<&'a BoxTree<D>>; 3],
    pub one_way: OneWay,
    /// A further body to pass over.
    pub ignored: Option<BodyId>,
    /// If given, those who stand on the body are passed over too.
    pub riders: Option<&'a Footings<S, P>>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Clone for Obstacles<'_, S, D, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Copy for Obstacles<'_, S, D, P> {}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Obstacles<'a, S, D, P> {
    pub(super) fn of_character(
        bodies: &'a Bodies<S, D, P>,
        rules: &'a Rules,
        id: BodyId,
        slide: &'a Slide<'a, S::Vector>,
    ) -> Self {
        Self {
            bodies,
            rules,
            id,
            site: Site::of::<P>(bodies.store().position(id.slot)),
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

    /// The static bodies that are solid all round, for a body that sets out from `start`.
    pub(super) fn walls(
        bodies: &'a Bodies<S, D, P>,
        rules: &'a Rules,
        id: BodyId,
        start: P::Point,
    ) -> Self {
        let statics = bodies.static_trees();
        Self {
            bodies,
            rules,
            id,
            site: Site::of::<P>(start),
            filter: &Filter::ALL,
            trees: [Some(statics[0]), Some(statics[1]), None],
            one_way: OneWay::Absent,
            ignored: None,
            riders: None,
        }
    }

    /// That of the body in whose way they stand.
    pub(super) fn own_shape(&self) -> &'a S {
        &self.bodies.store().record(self.id.slot).shape
    }

    /// The image of a present body whose box lies nearest to `point`.
    pub(super) fn nearest_to(&self, id: BodyId, point: Wide<S>) -> Obstacle<'a, S> {
        let store = self.bodies.store();
        if !store.is_charted() {
            return self.as_it_lies(id);
        }
        let body = store.located(id.slot);
        let offset = store.period().offset(self.site.anchor, body.position);
        let middle =
            self.site.at.widened() + offset.rounded + body.rough_region(store.period()).center();
        self.image(
            id,
            offset.shifted(store.period().nearest_shift(point - middle)),
        )
    }

    /// The same image of that body when it had an earlier `pose`, and how far it has moved since.
    pub(super) fn earlier(&self, now: &Obstacle<'a, S>, pose: P) -> (Obstacle<'a, S>, Wide<S>) {
        let store = self.bodies.store();
        let shift = store.period().displacement(
            pose.position().to_wide(),
            store.position(now.id.slot).to_wide(),
        );
        // No move is longer than `f32` can say.
        let shift = shift.map(|x| x.clamp(2.0 * f64::from(f32::MIN), 2.0 * f64::from(f32::MAX)));
        if !store.is_charted() {
            return (
                Obstacle {
                    pose: pose.single(),
                    ..*now
                },
                shift,
            );
        }
        let exact = now.pose.origin().widened() + now.remainder - shift;
        let rounded = S::Vector::narrowed(exact);
        let before = Obstacle {
            pose: pose.single().placed_at(rounded),
            remainder: exact - rounded.widened(),
            ..*now
        };
        (before, shift)
    }

    #[inline(always)]
    fn as_it_lies(&self, id: BodyId) -> Obstacle<'a, S> {
        let (shape, &pose) = self.bodies.store().record(id.slot).posed();
        Obstacle {
            id,
            shape,
            pose,
            remainder: WideOps::ZERO,
        }
    }

    #[inline]
    fn image(&self, id: BodyId, offset: Offset<Wide<S>>) -> Obstacle<'a, S> {
        let (shape, turned) = self.bodies.store().record(id.slot).posed();
        let (position, remainder) = self.site.local(offset);
        Obstacle {
            id,
            shape,
            pose: turned.placed_at(position),
            remainder,
        }
    }

    /// Those of the body in `slot`, if it is accepted, that may meet a `region` which is relative to the site's anchor.
    #[inline]
    fn images_in(
        &self,
        slot: u32,
        region: Region<Wide<S>>,
    ) -> impl Iterator<Item = Obstacle<'a, S>> {
        let store = self.bodies.store();
        self.accepted(slot).into_iter().flat_map(move |id| {
            let offsets = store
                .located(slot)
                .images(store.period(), self.site.anchor, region);
            offsets.map(move |offset| self.image(id, offset))
        })
    }

    /// A unit vector, if the body is one-way.
    pub(super) fn solid_side(&self, id: BodyId) -> Option<Wide<S>> {
        let details = self.bodies.store().details(id.slot);
        (details.is_one_way()).then(|| details.solid_side.widened().try_normalize())?
    }

    pub(super) fn is_one_way(&self, id: BodyId) -> bool {
        self.bodies.store().details(id.slot).is_one_way()
    }

    /// Visits those whose boxes meet `region`, in no order.
    pub(super) fn for_each_in(
        &self,
        region: Region<Wide<S>>,
        mut visit: impl FnMut(&Obstacle<'a, S>),
    ) {
        let store = self.bodies.store();
        let is_charted = store.is_charted();
        for tree in self.trees() {
            if is_charted {
                let region = self.site.relative(region);
                let _ = store.chart().meeting(
                    tree,
                    (self.site.anchor, region),
                    self.wanted(),
                    &mut |slot| {
                        self.images_in(slot, region).for_each(|image| visit(&image));
                        ControlFlow::Continue(())
                    },
                );
            } else {
                tree.meeting(&region.rounded_outward(), self.wanted(), |slot| {
                    self.accepted(slot)
                        .inspect(|&id| visit(&self.as_it_lies(id)));
                });
            }
        }
    }

    /// Visits those that `region` may meet as it moves by a share of `motion`, early ones mostly first.
    /// `visit` returns the greatest share that is still of interest.
    pub(super) fn for_each_in_the_way(
        &self,
        region: Region<Wide<S>>,
        motion: Wide<S>,
        mut visit: impl FnMut(&Obstacle<'a, S>) -> f64,
    ) {
        let store = self.bodies.store();
        let mut limit = 1.0_f32;
        if store.is_charted() {
            for tree in self.trees() {
                let region = self.site.relative(region);
                let sweep = Sweep {
                    position: self.site.anchor,
                    region,
                    motion,
                    limit: limit.min(1.0).into(),
                };
                store
                    .chart()
                    .cast(tree, &sweep, self.wanted(), &mut |slot, &passed| {
                        self.images_in(slot, passed)
                            .for_each(|image| limit = (visit(&image) as f32).next_up());
                        limit
                    });
            }
            return;
        }
        // The trees take the motion in `f32`, so they look along a line that is a little off.
        let rounded = S::Vector::narrowed(motion);
        let error = (motion - rounded.widened()).largest_magnitude();
        let start = region.grown(error).rounded_outward();
        for tree in self.trees() {
            tree.cast(
                &start,
                S::coordinates(rounded),
                self.wanted(),
                limit,
                &mut |slot| {
                    if let Some(other) = self.accepted(slot) {
                        limit = (visit(&self.as_it_lies(other)) as f32).next_up();
                    }
                    limit
                },
            );
        }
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
                riders.stands_on(other, store.position(slot), store.period(), self.id)
            })
            && !store.record(slot).flags.contains(Flags::SENSOR)
            && !(self.one_way == OneWay::Absent && self.is_one_way(other))
            && self.filter.accepts_slot(store, slot)
            && store.may_meet([own.min(slot), own.max(slot)], self.rules);
        blocks.then_some(other)
    }
}
