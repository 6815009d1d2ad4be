//! What can stand in a body's way, and the way out of it.

use smallvec::SmallVec;

use crate::bodies::{Flags, Store};
use crate::rules::Rules;
use crate::{BodyId, Pose, Shape, Vec2};

/// How often the way out of obstacles is sought again because it led into further ones.
const MOST_ESCAPE_ROUNDS: usize = 8;

/// Whether `other` can stand in the way of `id`, by their layers and the pair filter.
pub(super) fn can_block(store: &Store<Shape>, rules: &Rules, id: BodyId, other: BodyId) -> bool {
    other != id
        && !store.record(other.slot).flags.contains(Flags::SENSOR)
        && store.may_meet([id.slot.min(other.slot), id.slot.max(other.slot)], rules)
}

pub(super) fn is_one_way(store: &Store<Shape>, id: BodyId) -> bool {
    store.details(id.slot).solid_side != Vec2::ZERO
}

/// The nearest position to that of `pose` where `shape` overlaps no obstacle. Obstacles count as one
/// shape, so it is never squeezed sideways into a seam between two.
pub(super) fn nearest_free_position<I: IntoIterator<Item = BodyId>>(
    store: &Store<Shape>,
    shape: &Shape,
    pose: Pose,
    obstacles_at: impl Fn(&Pose) -> I,
) -> Vec2 {
    let mut position = pose.position();
    let mut obstacles = SmallVec::<[BodyId; 8]>::new();
    for _ in 0..MOST_ESCAPE_ROUNDS {
        let known = obstacles.len();
        obstacles.extend(obstacles_at(&pose.with_position(position)));
        obstacles.sort_unstable();
        obstacles.dedup();
        if obstacles.len() == known {
            break;
        }
        // Each round starts again from the first pose, with all obstacles met so far.
        let posed = obstacles
            .iter()
            .map(|other| store.record(other.slot).posed());
        position = moved(
            pose.position(),
            jostle_narrow::escape((shape, &pose), posed),
        );
    }
    position
}

/// `position + motion`, kept within the range of `f32`.
pub(super) fn moved(position: Vec2, motion: Vec2) -> Vec2 {
    (position + motion).clamp(Vec2::MIN, Vec2::MAX)
}
