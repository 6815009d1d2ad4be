//! Turns a user's list of corners into a strictly convex, counter-clockwise ring.

use std::cmp::Ordering;

use glam::Vec2;

use crate::ShapeError;
use crate::exact::orientation;

/// A refused outline is searched for a crossing, to name the better cause, up to this many corners.
const MOST_CORNERS_TO_SEARCH: usize = 4096;

/// Orders points by x, then y. Along any one line, that is their order on the line.
fn by_position(a: &Vec2, b: &Vec2) -> Ordering {
    (a.x, a.y)
        .partial_cmp(&(b.x, b.y))
        .unwrap_or(Ordering::Equal)
}

/// Checks that finite `corners` outline a convex area, once round, in either direction.
pub(crate) fn check_convex(corners: &[Vec2]) -> Result<(), ShapeError> {
    if corners.len() < 3 {
        return Err(ShapeError::TooFewCorners(corners.len()));
    }
    let distinct: Vec<usize> = (0..corners.len())
        .filter(|&i| corners[i] != corners[(i + 1) % corners.len()])
        .collect();
    let count = distinct.len();
    let at = |i: usize| corners[distinct[i % count]];
    let turn_at = |i: usize| orientation(at(i + count - 1), at(i), at(i + 1));
    let reverses_at =
        |i: usize| by_position(&at(i + count - 1), &at(i)) != by_position(&at(i), &at(i + 1));
    let crossing = |i: usize| ShapeError::SelfCrossing {
        index: distinct[i],
        point: at(i),
    };

    let Some(first_turn) = (0..count).map(turn_at).find(|turn| turn.is_ne()) else {
        return Err(ShapeError::ZeroArea);
    };
    if let Some(spike) = (0..count).find(|&i| reverses_at(i) && turn_at(i).is_eq()) {
        return Err(crossing(spike));
    }
    // An outline that always turns one way goes round once if it reverses its x direction twice.
    let one_way = (0..count).all(|i| turn_at(i) != first_turn.reverse());
    let third_reversal = (0..count).filter(|&i| reverses_at(i)).nth(2);
    if one_way && third_reversal.is_none() {
        return Ok(());
    }

    let edge = |i: usize| [at(i), at(i + 1)];
    let crosses_another =
        |&i: &usize| (i + 2..count.min(i + count - 1)).any(|j| edges_meet(edge(i), edge(j)));
    if count <= MOST_CORNERS_TO_SEARCH
        && let Some(i) = (0..count).find(crosses_another)
    {
        return Err(crossing(i));
    }
    // The leftmost corner is convex in any simple outline, so it tells the winding.
    let leftmost = (0..count)
        .min_by(|&i, &j| by_position(&at(i), &at(j)))
        .unwrap_or(0);
    let inward = turn_at(leftmost).reverse();
    Err(match (0..count).find(|&i| turn_at(i) == inward) {
        Some(i) => ShapeError::Concave {
            index: distinct[i],
            point: at(i),
        },
        None => crossing(third_reversal.unwrap_or(0)),
    })
}

fn edges_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let straddles = |p, q, r, s| orientation(p, q, r) as i8 * orientation(p, q, s) as i8 <= 0;
    a.min(b).cmple(c.max(d)).all()
        && c.min(d).cmple(a.max(b)).all()
        && straddles(a, b, c, d)
        && straddles(c, d, a, b)
}

/// The corners of the convex hull, counter-clockwise from the leftmost, none of them collinear.
///
/// Points on one line give its two ends, and equal points give one.
pub(crate) fn convex_hull(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(by_position);
    sorted.dedup();
    if sorted.len() < 3 {
        return sorted;
    }
    let mut hull: Vec<Vec2> = Vec::with_capacity(sorted.len() + 1);
    for _lower_then_upper in 0..2 {
        let chain_start = hull.len();
        for &point in &sorted {
            while let [.., a, b] = hull[chain_start..]
                && orientation(a, b, point).is_le()
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        sorted.reverse();
    }
    hull
}
