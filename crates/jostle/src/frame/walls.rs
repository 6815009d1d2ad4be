//! Static bodies that adjoin each other. Where two meet, neither has a surface.

use smallvec::SmallVec;

use crate::bodies::{Bodies, Flags};
use crate::dimension::{Posed, grown, rounding_at};
use crate::rules::Rules;
use crate::{Aabb, Dimension};

pub(super) type Neighbors<'a, S> = SmallVec<[Posed<'a, S>; 4]>;

/// The walls that may adjoin `wall` within `region`, as far as they stand in the way of `mover`.
pub(super) fn neighbors_of<'a, S: Dimension<D>, const D: usize>(
    bodies: &'a Bodies<S, D>,
    rules: &Rules,
    [mover, wall]: [u32; 2],
    region: impl FnOnce() -> Aabb<D>,
) -> Neighbors<'a, S> {
    let store = bodies.store();
    let is_wall = |slot: u32| {
        store.record(slot).flags & (Flags::STATIC | Flags::SENSOR) == Flags::STATIC
            && store.details(slot).solid_side == store.details(wall).solid_side
    };
    if !is_wall(wall) || store.record(mover).flags.contains(Flags::SENSOR) {
        return Neighbors::<S>::new();
    }
    let (shape, pose) = store.record(wall).posed();
    let bounds = shape.bounds_at(pose);
    let [lower, upper] = [bounds.lower(), bounds.upper()].map(|&corner| S::vector(corner));
    let bounds = grown(&bounds, rounding_at(lower).max(rounding_at(upper)));
    let region = region();
    let shared = Aabb::new(
        std::array::from_fn(|axis| bounds.lower()[axis].max(region.lower()[axis])),
        std::array::from_fn(|axis| bounds.upper()[axis].min(region.upper()[axis])),
    );
    let mut slots = SmallVec::<[u32; 8]>::new();
    if shared.is_valid() {
        bodies.static_tree().meeting(&shared, |slot| {
            if slot != wall
                && is_wall(slot)
                && store.may_meet([mover.min(slot), mover.max(slot)], rules)
            {
                slots.push(slot);
            }
        });
    }
    // The order in which the tree offers them depends on how it was built.
    slots.sort_unstable();
    slots
        .into_iter()
        .map(|slot| store.record(slot).posed())
        .collect()
}
