//! Turns the crossings of rings into corners.

use glam::Vec2;
use jostle_boxes::{Aabb2, BoxTree};

use crate::error::ShapeError;
use crate::exact::orientation;
use crate::plane::hull::edges_of;
use crate::plane::outline::by_position;

const MOST_CROSSINGS: usize = 100_000;
/// Rounding a crossing bends its edges a little, which can make new crossings.
const MOST_ROUNDS: usize = 16;

/// The same rings with a corner, shared by both edges, wherever two edges cross.
pub(crate) fn split_at_crossings(mut rings: Vec<Vec<Vec2>>) -> Result<Vec<Vec<Vec2>>, ShapeError> {
    let mut total = 0;
    for _ in 0..MOST_ROUNDS {
        let edges: Vec<[Vec2; 2]> = rings.iter().flat_map(|ring| edges_of(ring)).collect();
        let bounds = |&[a, b]: &[Vec2; 2]| Aabb2::new(a.min(b), a.max(b));
        let tree = BoxTree::new((0..).zip(edges.iter().map(bounds)));
        let mut cuts = vec![Vec::new(); edges.len()];
        for (first, edge) in edges.iter().enumerate() {
            tree.meeting(&bounds(edge), |second| {
                if first < second as usize
                    && let Some(point) = crossing(*edge, edges[second as usize])
                {
                    cuts[first].push(point);
                    cuts[second as usize].push(point);
                    total += 1;
                }
            });
            if total > MOST_CROSSINGS {
                return Err(ShapeError::TooManyCrossings(MOST_CROSSINGS));
            }
        }
        if cuts.iter().all(Vec::is_empty) {
            break;
        }
        let mut cut_edges = edges.iter().zip(cuts);
        for ring in &mut rings {
            *ring = cut_edges
                .by_ref()
                .take(ring.len())
                .flat_map(corners_along)
                .collect();
        }
    }
    Ok(rings)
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

/// The point at which two edges cross inside both.
fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    let straddles = |p, q, r, s| orientation(p, q, r) as i8 * (orientation(p, q, s) as i8) < 0;
    (straddles(a, b, c, d) && straddles(c, d, a, b)).then(|| {
        // The rounded point is kept within the bounds of both edges.
        let low = a.min(b).max(c.min(d));
        let high = a.max(b).min(c.max(d));
        let [a, b, c, d] = [a, b, c, d].map(|point| point.as_dvec2());
        let [before, after] = [a, b].map(|end| (d - c).perp_dot(end - c).abs() + f64::MIN_POSITIVE);
        (a + (b - a) * (before / (before + after)))
            .as_vec2()
            .clamp(low, high)
    })
}
