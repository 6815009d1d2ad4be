//! Turns the crossings of rings into corners.

use glam::Vec2;

use super::edge_pairs::{MOST_CROSSINGS, crossing_pairs};
use super::snap::snap_rounded;
use super::triangulate::{Fill, triangulate};
use crate::error::ShapeError;
use crate::plane::hull::edges_of;
use crate::plane::outline::by_position;

/// Rounding a crossing bends its edges a little, which can make new crossings.
const MOST_ROUNDS: usize = 16;

/// [`triangulate`] for rings that may cross. If they do, they get a corner at each crossing.
pub(crate) fn split_and_triangulate(
    rings: &mut Vec<Vec<Vec2>>,
    fill: Fill,
) -> Result<Vec<[Vec2; 3]>, ShapeError> {
    match triangulate(rings, fill) {
        Err(ShapeError::SelfCrossing { .. }) => {
            *rings = split_at_crossings(rings)?;
            triangulate(rings, fill)
        }
        other => other,
    }
}

/// The same rings with a corner, shared by both edges, wherever two edges cross.
fn split_at_crossings(rings: &[Vec<Vec2>]) -> Result<Vec<Vec<Vec2>>, ShapeError> {
    let mut split = rings.to_vec();
    let mut total = 0;
    for _ in 0..MOST_ROUNDS {
        let edges: Vec<[Vec2; 2]> = split.iter().flat_map(|ring| edges_of(ring)).collect();
        let Ok(crossings) = crossing_pairs(&edges) else {
            break;
        };
        total += crossings.len();
        if crossings.is_empty() {
            return Ok(split);
        } else if total > MOST_CROSSINGS {
            break;
        }
        let mut cuts = vec![Vec::new(); edges.len()];
        for [first, second] in crossings {
            let point = crossing(edges[first], edges[second]);
            cuts[first].push(point);
            cuts[second].push(point);
        }
        let mut cut_edges = edges.iter().zip(cuts);
        for ring in &mut split {
            *ring = cut_edges
                .by_ref()
                .take(ring.len())
                .flat_map(corners_along)
                .collect();
        }
    }
    // Crossings within a rounding error of each other can breed for ever. Snap rounding always ends,
    // but it moves the given corners too, so it comes last.
    snap_rounded(rings)
}

/// An edge's start, and then its cuts in order.
fn corners_along((&[from, to], mut cuts): (&[Vec2; 2], Vec<Vec2>)) -> Vec<Vec2> {
    let along =
        |cut: &Vec2| (cut.as_dvec2() - from.as_dvec2()).dot(to.as_dvec2() - from.as_dvec2());
    cuts.sort_by(|a, b| along(a).total_cmp(&along(b)).then(by_position(a, b)));
    cuts.insert(0, from);
    cuts.dedup();
    cuts
}

/// The point at which two edges cross, rounded and kept within the bounds of both.
fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Vec2 {
    let low = a.min(b).max(c.min(d));
    let high = a.max(b).min(c.max(d));
    let [a, b, c, d] = [a, b, c, d].map(|point| point.as_dvec2());
    let [before, after] = [a, b].map(|end| (d - c).perp_dot(end - c).abs() + f64::MIN_POSITIVE);
    (a + (b - a) * (before / (before + after)))
        .as_vec2()
        .clamp(low, high)
}
