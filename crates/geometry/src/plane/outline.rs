//! Tests a user's list of corners for convexity, and makes a strictly convex ring of it.

use std::cmp::Ordering;

use glam::Vec2;

use crate::chain::monotone_chain;
use crate::exact::orientation;

/// Orders points by x, then y. Along any one line, that is their order on the line.
pub(crate) fn by_position(a: &Vec2, b: &Vec2) -> Ordering {
    (a.x, a.y)
        .partial_cmp(&(b.x, b.y))
        .unwrap_or(Ordering::Equal)
}

/// Whether all of one or more finite `corners` lie on one line.
pub(crate) fn is_flat(corners: &[Vec2]) -> bool {
    let other = corners.iter().find(|&&corner| corner != corners[0]);
    other.is_none_or(|&other| {
        corners
            .iter()
            .all(|&corner| orientation(corners[0], other, corner).is_eq())
    })
}

/// Whether finite `corners` that are not flat go once round a convex area, in either direction.
pub(crate) fn is_convex(corners: &[Vec2]) -> bool {
    let mut ring = corners.to_vec();
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    // Whether it has turned right, gone straight, and turned left.
    let mut turns = [false; 3];
    let mut reversals = 0;
    for index in 0..ring.len() {
        let [a, b, c] = [0, 1, 2].map(|step| ring[(index + step) % ring.len()]);
        let turn = orientation(a, b, c);
        let reverses = by_position(&a, &b) != by_position(&b, &c);
        if reverses && turn.is_eq() {
            return false;
        }
        turns[(turn as i8 + 1) as usize] = true;
        reversals += usize::from(reverses);
    }
    // An outline that always turns one way goes round once if it reverses its x direction twice.
    !(turns[0] && turns[2]) && reversals == 2
}

/// The corners of the convex hull, counter-clockwise from the leftmost, none of them collinear.
///
/// Points on one line give its two ends, and equal points give one.
pub(crate) fn convex_hull(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(by_position);
    sorted.dedup();
    monotone_chain(&sorted, orientation).into_vec()
}
