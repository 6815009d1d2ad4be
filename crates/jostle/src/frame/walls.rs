//! Static bodies near one another. To what meets them they are one solid, with no surface between. Where the world
//! wraps, that goes for the images of one body too.

use std::ops::ControlFlow;

use jostle_boxes::Wanted;
use smallvec::SmallVec;

use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Region, Site};
use crate::dimension::{NeighborShapes, PoseOps, Posed, VectorOps, WideOps, grown, rounding_at};
use crate::rules::Rules;
use crate::{Aabb, Dimension, Geometry, Placement};

/// A mover and a body that it meets, which may be a wall.
pub(super) struct Encounter<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub bodies: &'a Bodies<S, D, P>,
    pub rules: &'a Rules,
    pub slots: [u32; 2],
    /// The coordinates of all regions and poses, and the second body's pose in them.
    pub site: Site<S>,
    pub second_pose: S::Pose,
}

/// The walls besides one that stand in the way of a mover. There are none if that one is no wall.
pub(super) struct Walls<'a, S: Geometry> {
    shapes: SmallVec<[(&'a S, S::Pose); 4]>,
    before: usize,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Encounter<'a, S, D, P> {
    pub(super) fn walls_within(&self, region: impl FnOnce() -> Aabb<D>) -> Walls<'a, S> {
        let store = self.bodies.store();
        let [mover, wall] = self.slots;
        let is_wall = |slot: u32| {
            store.record(slot).flags & (Flags::STATIC | Flags::SENSOR) == Flags::STATIC
                && store.details(slot).solid_side == store.details(wall).solid_side
        };
        let mut walls = Walls::none();
        let has_walls = is_wall(wall) && !store.record(mover).flags.contains(Flags::SENSOR);
        let Some(region) = has_walls.then(region).filter(Aabb::is_valid) else {
            return walls;
        };

        let around_the_anchor = || {
            self.site
                .relative(Region::of(&region).grown(rounding_in::<S, D>(&region).into()))
        };
        let mut slots = SmallVec::<[u32; 8]>::new();
        let mut add = |slot: u32| {
            let is_another = slot != wall || store.period().wraps();
            if is_another
                && is_wall(slot)
                && store.may_meet([mover.min(slot), mover.max(slot)], self.rules)
            {
                slots.push(slot);
            }
            ControlFlow::Continue(())
        };
        for tree in self
            .bodies
            .static_trees()
            .into_iter()
            .filter(|tree| !tree.is_empty())
        {
            let _ = if store.is_charted() {
                store.chart().meeting(
                    tree,
                    (self.site.anchor, around_the_anchor()),
                    Wanted::All,
                    &mut add,
                )
            } else {
                tree.try_meeting(&region, Wanted::All, &mut add)
            };
        }
        // The order in which the tree offers them depends on how it was built.
        slots.sort_unstable();
        for slot in slots {
            let located = store.located(slot);
            if !store.is_charted() {
                walls.shapes.push((located.shape, *located.turned));
                walls.before += usize::from(slot < wall);
                continue;
            }
            for offset in located.images(store.period(), self.site.anchor, around_the_anchor()) {
                let pose = located.turned.placed_at(self.site.local(offset).0);
                let shift = store
                    .period()
                    .nearest_shift(pose.origin().widened() - self.second_pose.origin().widened());
                // The shifts count up with the last axis slowest.
                let mut rank = (slot, shift.coordinates::<D>());
                rank.1.reverse();
                let rank_of_wall = (wall, [0.0; D]);
                // What else the chart offers depends on earlier calls.
                if rank != rank_of_wall && located.shape.bounds_at(&pose).intersects(&region) {
                    walls.shapes.push((located.shape, pose));
                    walls.before += usize::from(rank < rank_of_wall);
                }
            }
        }
        walls
    }

    /// Of those [within](Self::walls_within) a region, the ones that may touch the wall itself.
    pub(super) fn adjoining_walls(&self, region: impl FnOnce() -> Aabb<D>) -> Walls<'a, S> {
        self.walls_within(|| {
            let bounds = self
                .bodies
                .store()
                .record(self.slots[1])
                .shape
                .bounds_at(&self.second_pose);
            let bounds = grown(&bounds, rounding_in::<S, D>(&bounds));
            let region = region();
            Aabb::new(
                std::array::from_fn(|axis| bounds.lower()[axis].max(region.lower()[axis])),
                std::array::from_fn(|axis| bounds.upper()[axis].min(region.upper()[axis])),
            )
        })
    }
}

fn rounding_in<S: Dimension<D>, const D: usize>(aabb: &Aabb<D>) -> f32 {
    rounding_at(S::vector(*aabb.lower())).max(rounding_at(S::vector(*aabb.upper())))
}

impl<S: Geometry> Walls<'_, S> {
    pub(super) fn none() -> Self {
        Self {
            shapes: SmallVec::new(),
            before: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Calls `work` with them, as the narrow phase takes them.
    #[inline]
    pub(super) fn as_neighbors<R>(&self, work: impl FnOnce(NeighborShapes<'_, S>) -> R) -> R {
        let shapes: SmallVec<[Posed<'_, S>; 4]> = self
            .shapes
            .iter()
            .map(|(shape, pose)| (*shape, pose))
            .collect();
        work(NeighborShapes::<S> {
            shapes: &shapes,
            before: self.before,
        })
    }
}
