//! Static bodies near one another. To what meets them they are one solid, with no surface between.

use jostle_boxes::Wanted;
use smallvec::SmallVec;

use crate::bodies::{Bodies, Flags};
use crate::dimension::{NeighborShapes, Posed, grown, rounding_at};
use crate::rules::Rules;
use crate::{Aabb, Dimension, Geometry};

/// The walls besides one that stand in the way of a mover. There are none if that one is no wall.
pub(super) struct Walls<'a, S: Geometry> {
    shapes: SmallVec<[Posed<'a, S>; 4]>,
    before: usize,
}

impl<'a, S: Geometry> Walls<'a, S> {
    pub(super) fn within<const D: usize>(
        bodies: &'a Bodies<S, D>,
        rules: &Rules,
        [mover, wall]: [u32; 2],
        region: impl FnOnce() -> Aabb<D>,
    ) -> Self
    where
        S: Dimension<D>,
    {
        let store = bodies.store();
        let is_wall = |slot: u32| {
            store.record(slot).flags & (Flags::STATIC | Flags::SENSOR) == Flags::STATIC
                && store.details(slot).solid_side == store.details(wall).solid_side
        };
        let mut slots = SmallVec::<[u32; 8]>::new();
        let has_walls = is_wall(wall) && !store.record(mover).flags.contains(Flags::SENSOR);
        if let Some(region) = has_walls.then(region).filter(Aabb::is_valid) {
            for tree in bodies.static_trees() {
                tree.meeting(&region, Wanted::All, |slot| {
                    if slot != wall
                        && is_wall(slot)
                        && store.may_meet([mover.min(slot), mover.max(slot)], rules)
                    {
                        slots.push(slot);
                    }
                });
            }
        }
        // The order in which the tree offers them depends on how it was built.
        slots.sort_unstable();
        Self {
            shapes: slots
                .iter()
                .map(|&slot| store.record(slot).posed())
                .collect(),
            before: slots.partition_point(|&slot| slot < wall),
        }
    }

    /// Of those [within](Self::within) a region, the ones that may touch the wall itself.
    pub(super) fn adjoining<const D: usize>(
        bodies: &'a Bodies<S, D>,
        rules: &Rules,
        slots: [u32; 2],
        region: impl FnOnce() -> Aabb<D>,
    ) -> Self
    where
        S: Dimension<D>,
    {
        Self::within(bodies, rules, slots, || {
            let (shape, pose) = bodies.store().record(slots[1]).posed();
            let bounds = shape.bounds_at(pose);
            let [lower, upper] = [bounds.lower(), bounds.upper()].map(|&corner| S::vector(corner));
            let bounds = grown(&bounds, rounding_at(lower).max(rounding_at(upper)));
            let region = region();
            Aabb::new(
                std::array::from_fn(|axis| bounds.lower()[axis].max(region.lower()[axis])),
                std::array::from_fn(|axis| bounds.upper()[axis].min(region.upper()[axis])),
            )
        })
    }

    pub(super) fn as_neighbors(&self) -> NeighborShapes<'_, S> {
        NeighborShapes::<S> {
            shapes: &self.shapes,
            before: self.before,
        }
    }
}
