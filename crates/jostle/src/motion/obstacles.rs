//! Which bodies can stand in the way of one.

use glam::DVec2;
use jostle_boxes::{BoxTree, Wanted};
use jostle_narrow::narrowed;

use super::footing::Footings;
use crate::bodies::{Bodies, Flags, Store};
use crate::rules::Rules;
use crate::{Aabb2, BodyId, Filter, Pose, Shape, Slide, Vec2};

/// What one-way bodies do to a mover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OneWay {
    Hold,
    /// It is noted that the mover is in them, and no more.
    LetThrough,
    Absent,
}

#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub bodies: &'a Bodies<Shape, 2>,
    rules: &'a Rules,
    /// The body in whose way they stand.
    pub id: BodyId,
    filter: &'a Filter<'a>,
    trees: [Option<&'a BoxTree<2>>; 3],
    pub one_way: OneWay,
    /// A further body to pass over.
    pub ignored: Option<BodyId>,
    /// If given, those who stand on the body are passed over too.
    pub riders: Option<&'a Footings>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn of_character(
        bodies: &'a Bodies<Shape, 2>,
        rules: &'a Rules,
        id: BodyId,
        slide: &'a Slide<'a>,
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
    pub(super) fn walls(bodies: &'a Bodies<Shape, 2>, rules: &'a Rules, id: BodyId) -> Self {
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

    pub(super) fn posed(&self, id: BodyId) -> (&'a Shape, &'a Pose) {
        self.bodies.store().record(id.slot).posed()
    }

    /// A unit vector, if the body is one-way.
    pub(super) fn solid_side(&self, id: BodyId) -> Option<DVec2> {
        let side = self.bodies.store().details(id.slot).solid_side;
        (side != Vec2::ZERO).then(|| side.as_dvec2().normalize())
    }

    /// Visits those whose boxes meet `region`, in no order.
    pub(super) fn for_each_in(&self, region: Region, mut visit: impl FnMut(BodyId)) {
        let region = region.rounded_outward();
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
        region: Region,
        motion: DVec2,
        mut visit: impl FnMut(BodyId) -> f64,
    ) {
        // The trees take the motion in `f32`, so they look along a line that is a little off.
        let rounded = narrowed(motion);
        let error = (motion - rounded.as_dvec2()).abs().max_element();
        let start = region.grown(error).rounded_outward();
        let mut limit = 1.0;
        for tree in self.trees() {
            tree.cast(
                &start,
                rounded.to_array(),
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

    /// What the trees can rule out by the filter's layers, or else by the body's own.
    fn wanted(&self) -> Wanted {
        let own = self.bodies.store().layers(self.id.slot);
        match self.filter.wanted() {
            Wanted::On(layers) if own.mask == u64::MAX => Wanted::On(layers),
            _ if self.bodies.store().has_layered_bodies() => Wanted::Meeting(own),
            other => other,
        }
    }

    fn trees(&self) -> impl Iterator<Item = &'a BoxTree<2>> {
        (self.trees.into_iter().flatten()).filter(|tree| !tree.is_empty())
    }

    fn accepted(&self, slot: u32) -> Option<BodyId> {
        let store = self.bodies.store();
        let other = store.id_at(slot);
        let own = self.id.slot;
        let blocks = slot != own
            && Some(other) != self.ignored
            && !self.riders.is_some_and(|riders| {
                riders.stands_on(other, store.record(slot).pose.position(), self.id)
            })
            && !store.record(slot).flags.contains(Flags::SENSOR)
            && !(self.one_way == OneWay::Absent && is_one_way(store, other))
            && self.filter.accepts_slot(store, slot)
            && store.may_meet([own.min(slot), own.max(slot)], self.rules);
        blocks.then_some(other)
    }
}

pub(super) fn is_one_way(store: &Store<Shape>, id: BodyId) -> bool {
    store.details(id.slot).solid_side != Vec2::ZERO
}

/// An upright box in `f64`.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub min: DVec2,
    pub max: DVec2,
}

impl Region {
    pub(super) fn around((shape, pose): (&Shape, &Pose)) -> Self {
        let bounds = shape.bounds(*pose);
        Self {
            min: bounds.min().as_dvec2(),
            max: bounds.max().as_dvec2(),
        }
    }

    pub(super) fn moved(self, motion: DVec2) -> Self {
        Self {
            min: self.min + motion,
            max: self.max + motion,
        }
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(super) fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The largest of its coordinates, without the sign.
    pub(super) fn magnitude(self) -> f64 {
        self.max.max(-self.min).max_element()
    }

    #[inline]
    fn rounded_outward(self) -> Aabb2 {
        let wider = self.grown(self.magnitude() * f64::from(f32::EPSILON));
        Aabb2::new(narrowed(wider.min), narrowed(wider.max))
    }
}
