//! Two boxes without rotation, by their intervals.

use glam::{DVec2, Vec2};
use jostle_geometry::Aabb2;
use jostle_geometry::exact::difference_of_sums;

use crate::{Manifold, Relation};

pub(crate) fn contact(a: &Aabb2, at_a: Vec2, b: &Aabb2, at_b: Vec2) -> Manifold {
    debug_assert!(a.is_valid() && b.is_valid());
    let placed = |corner: Vec2, at: Vec2| [corner.as_dvec2(), at.as_dvec2()];
    // How far `b` must move up, and down, on each axis to be clear. The signs are exact.
    let up = difference_of_sums(placed(a.max(), at_a), placed(b.min(), at_b));
    let down = difference_of_sums(placed(b.max(), at_b), placed(a.min(), at_a));
    let overlap = up.min(down);
    let depth = overlap.min_element();
    if depth < 0.0 {
        return Manifold::default();
    }
    let axis = overlap.min_position();
    let mut normal = DVec2::ZERO;
    normal[axis] = if up[axis] <= down[axis] { 1.0 } else { -1.0 };

    // The points lie at the two sides of the overlap, midway between the faces that the normal parts.
    let world = |corner: Vec2, at: Vec2| corner.as_dvec2() + at.as_dvec2();
    let mut low = world(a.min(), at_a).max(world(b.min(), at_b));
    let mut high = world(a.max(), at_a).min(world(b.max(), at_b));
    let faces = if normal[axis] > 0.0 {
        world(a.max(), at_a) + world(b.min(), at_b)
    } else {
        world(a.min(), at_a) + world(b.max(), at_b)
    };
    let middle = faces[axis] * 0.5;
    low[axis] = middle;
    high[axis] = middle;
    let relation = if depth > 0.0 {
        Relation::Overlapping
    } else {
        Relation::Touching
    };
    Manifold::rounded(relation, normal, depth, [low, high])
}
