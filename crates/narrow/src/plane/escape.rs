use glam::Vec2;
use jostle_geometry::{Pose, Shape};

use super::composite::{Pair, shortest_escape};
use crate::results::narrowed;

/// The shortest move after which `mover` overlaps none of `obstacles`, as if they were one shape.
///
/// All poses must be finite.
pub fn escape<'a>(
    mover: (&'a Shape, &'a Pose),
    obstacles: impl Iterator<Item = (&'a Shape, &'a Pose)>,
) -> Vec2 {
    let pairs: smallvec::SmallVec<[Pair<'_>; 4]> = obstacles
        .map(|obstacle| Pair::of(obstacle, mover))
        .collect();
    narrowed(shortest_escape(&pairs, false))
}
