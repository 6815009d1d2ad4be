//! Tests a user's list of corners for being convex or simple, and makes a strictly convex ring of it.

use std::cmp::Ordering;

use glam::Vec2;
use smallvec::SmallVec;

use super::hull::edges_of;
use crate::chain::monotone_chain;
use crate::exact::orientation;

/// Up to so many corners, testing each edge against each is far quicker than a triangulation.
pub const MOST_SIMPLE_CORNERS: usize = 64;

type Ring = SmallVec<[Vec2; MOST_SIMPLE_CORNERS]>;

/// Orders points by x, then y. Along any one line, that is their order on the line.
pub(crate) fn by_position(a: &Vec2, b: &Vec2) -> Ordering {
    (a.x, a.y)
        .partial_cmp(&(b.x, b.y))
        .unwrap_or(Ordering::Equal)
}

/// Whether all of one or more finite `corners` lie on one line.
pub(crate) fn is_flat(corners: &[Vec2]) -> bool {
    let first = corners[0];
    let mut others = corners.iter().copied().filter(|&corner| corner != first);
    others
        .next()
        .is_none_or(|second| others.all(|third| orientation(first, second, third).is_eq()))
}

/// The corners of a ring, none of which repeats the one before.
fn without_repeats(corners: &[Vec2]) -> Ring {
    let mut ring = Ring::from_slice(corners);
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    ring
}

/// Whether finite `corners` that are not flat go once round a convex area, in either direction.
pub(crate) fn is_convex(corners: &[Vec2]) -> bool {
    as_convex(corners).is_some()
}

/// Their [`convex_hull`], if they [are convex](is_convex).
pub(crate) fn as_convex(corners: &[Vec2]) -> Option<Vec<Vec2>> {
    let ring = without_repeats(corners);
    let mut hull = Vec::with_capacity(ring.len());
    // The way in which it has turned so far, if it has.
    let mut winding = Ordering::Equal;
    let mut reversals = 0;
    let [.., mut a, mut b] = ring[..] else {
        return None;
    };
    for &c in &ring {
        let turn = orientation(a, b, c);
        let reverses = by_position(&a, &b) != by_position(&b, &c);
        let runs_back = turn.is_eq() && reverses;
        let turns_against = turn.is_ne() && turn == winding.reverse();
        if runs_back || turns_against {
            return None;
        }
        // A corner on a straight stretch is no corner of the hull.
        if turn.is_ne() {
            winding = turn;
            hull.push(b);
        }
        reversals += usize::from(reverses);
        (a, b) = (b, c);
    }
    // An outline that always turns one way goes round once if it reverses its x direction twice.
    if reversals != 2 {
        return None;
    }
    if winding.is_lt() {
        hull.reverse();
    }
    let leftmost = (0..hull.len()).min_by(|&a, &b| by_position(&hull[a], &hull[b]))?;
    hull.rotate_left(leftmost);
    debug_assert_eq!(hull, convex_hull(corners));
    Some(hull)
}

/// Whether finite `corners` are four to a few dozen, and make a ring in which only edges that follow each other meet.
pub(crate) fn is_short_and_simple(corners: &[Vec2]) -> bool {
    if corners.len() > MOST_SIMPLE_CORNERS {
        return false;
    }
    let ring = without_repeats(corners);
    let edges: SmallVec<[[Vec2; 2]; MOST_SIMPLE_CORNERS]> = edges_of(&ring).collect();
    // Of four or more edges, one that runs back along the last also meets one that is not next to it.
    edges.len() >= 4
        && (2..edges.len()).all(|later| {
            let is_last = later + 1 == edges.len();
            let earlier = &edges[usize::from(is_last)..later - 1];
            earlier
                .iter()
                .all(|&edge| !segments_meet(edge, edges[later]))
        })
}

fn segments_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let boxes_meet = (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all();
    // Segments on one line meet if their boxes do.
    let reaches = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [first, second] = ends.map(|end| orientation(from, to, end));
        first != second || first.is_eq()
    };
    boxes_meet && reaches([a, b], [c, d]) && reaches([c, d], [a, b])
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
