//! Finds the edges that cross.

use glam::Vec2;
use jostle_boxes::{Aabb2, BoxTree, Wanted};

use crate::error::ShapeError;
use crate::exact::orientation;

pub(super) const MOST_CROSSINGS: usize = 100_000;

/// The pairs of edges that cross at a point inside both.
pub(super) fn crossing_pairs(edges: &[[Vec2; 2]]) -> Result<Vec<[usize; 2]>, ShapeError> {
    let straddles = |[p, q]: [Vec2; 2], [r, s]: [Vec2; 2]| {
        orientation(p, q, r) as i8 * (orientation(p, q, s) as i8) < 0
    };
    let tree = BoxTree::new((0..).zip(edges.iter().map(bounds_of)));
    let mut pairs = Vec::new();
    for (first, &edge) in edges.iter().enumerate() {
        tree.meeting(&bounds_of(&edge), Wanted::All, |second| {
            let second = second as usize;
            if first < second && straddles(edge, edges[second]) && straddles(edges[second], edge) {
                pairs.push([first, second]);
            }
        });
        if pairs.len() > MOST_CROSSINGS {
            return Err(ShapeError::TooManyCrossings(MOST_CROSSINGS));
        }
    }
    Ok(pairs)
}

pub(super) fn bounds_of(&[from, to]: &[Vec2; 2]) -> Aabb2 {
    Aabb2::new(from.min(to), from.max(to))
}
