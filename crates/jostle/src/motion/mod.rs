//! Moving bodies so that they do not overlap: one character, or a whole world.

mod relax;
mod slide;

pub(crate) use relax::Relaxation;
pub use slide::{Slide, SlideOutcome};

use smallvec::SmallVec;

use crate::body::{Details, Flags};
use crate::{BodyId, Filter, Pose, Vec2, World};

/// How often the way out of obstacles is sought again because it led into further ones.
const MOST_ESCAPE_ROUNDS: usize = 8;

impl World {
    /// Whether `other` can stand in the way of `id`, by their layers and the pair filter.
    fn can_block(&self, id: BodyId, other: BodyId) -> bool {
        let ids = [id.min(other), id.max(other)];
        let [a, b]: [&Details<Vec2>; 2] = ids.map(|id| &self.store.details[id.index()]);
        other != id
            && !self.store.records[other.index()].flags.has(Flags::SENSOR)
            && self.rules.let_meet(ids, [a, b])
    }

    fn is_one_way(&self, id: BodyId) -> bool {
        self.store.details[id.index()].solid_side != Vec2::ZERO
    }

    /// The nearest position to that of `pose` where the body overlaps no obstacle. Obstacles count
    /// as one shape, so it is never squeezed sideways into a seam between two.
    fn freed<I: IntoIterator<Item = BodyId>>(
        &self,
        id: BodyId,
        pose: Pose,
        find_obstacles: impl Fn(&Pose) -> I,
    ) -> Vec2 {
        let shape = &self.store.records[id.index()].shape;
        let mut position = pose.position();
        let mut obstacles = SmallVec::<[BodyId; 8]>::new();
        for _ in 0..MOST_ESCAPE_ROUNDS {
            let known = obstacles.len();
            obstacles.extend(find_obstacles(&pose.with_position(position)));
            obstacles.sort_unstable();
            obstacles.dedup();
            if obstacles.len() == known {
                break;
            }
            let posed = obstacles
                .iter()
                .map(|other| self.store.records[other.index()].posed());
            position = moved(
                pose.position(),
                jostle_narrow::escape((shape, &pose), posed),
            );
        }
        position
    }
}

/// `position + motion`, kept within the range of `f32`.
fn moved(position: Vec2, motion: Vec2) -> Vec2 {
    (position + motion).clamp(Vec2::MIN, Vec2::MAX)
}

/// How deep a body at `position` can be in another just because that position was rounded.
fn rounding_at(position: Vec2) -> f32 {
    4.0 * f32::EPSILON * position.abs().max_element()
}

fn passes(filter: &Filter<'_>, world: &World, id: BodyId) -> bool {
    filter.accepts(
        id,
        world.store.records[id.index()].flags,
        &world.store.details[id.index()],
    )
}
